import gzip

import pytest

from judge_calibrator.api.sources.columns import by_output
from judge_calibrator.errors import InputError
from reading import read, rows_of, workbook, zipped

SHEET = {"B2": "Results", "B4": "id", "C4": "score", "D4": "ok"} | {
    "B5": "a, b",
    "C5": 1.0,
    "D5": True,
    "B7": "two\nlines",
    "C7": 0.25,
}
ROWS = [["id", "score", "ok"], ["a, b", "1", "true"], ["two\nlines", "0.25", ""]]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_one_filled_sheet_is_read_with_its_own_row_numbers(pack):
    table = read(pack(workbook({"Empty": {}, "Data": SHEET})))
    assert rows_of(table) == ROWS
    assert table.row_numbers.tolist() == [5, 7]


@pytest.mark.parametrize("sheet", [None, "Missing"])
def test_among_several_sheets_the_user_chooses(sheet):
    content = workbook({"Notes": {"A1": "note"}, "Data": SHEET})
    with pytest.raises(InputError, match="'Notes', 'Data'") as caught:
        read(content, sheet=sheet)
    assert caught.value.field == "sheet"
    assert rows_of(read(content, sheet="Data")) == ROWS


def test_a_cell_merged_down_belongs_to_each_of_its_rows():
    cells = {"A1": "system", "B1": "v", "A2": "m1", "B2": "pass", "B3": "fail"}
    table = read(workbook({"Data": cells}, merged="A2:A3"))
    assert rows_of(table)[1:] == [["m1", "pass"], ["m1", "fail"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (workbook({"Data": SHEET})[:-30], "damaged"),
        (workbook({"Data": {}}), "is empty"),
        (workbook({"Data": {"A1": "v", "XFD1048576": "stray"}}), "cells from A1"),
        (zipped({"results.csv": "id\n1\n"}), "zip archive but no xlsx"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "old .xls"),
    ],
    ids=lambda value: value if isinstance(value, str) else "file",
)
def test_errors_name_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_table_knows_its_sheet_even_as_a_tools_export():
    assert read(workbook({"Blank": {}, "Data": SHEET})).sheet == "Data"
    assert read("id,v\n1,pass\n").sheet is None
    scores = {"A1": "span_id", "B1": "annotation_name", "C1": "annotator_kind"} | {
        "D1": "result.label",
        "A2": "s",
        "B2": "ok",
        "C2": "LLM",
        "D2": "pass",
    }
    export = read(workbook({"Notes": {"A1": "note"}, "Scores": scores}), sheet="Scores")
    assert (export.origin.tool, export.sheet) == ("Phoenix", "Scores")
    assert by_output(export).sheet == "Scores"
