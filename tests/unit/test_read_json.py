import json
import math
import random

import pytest

from judge_calibrator.errors import InputError
from judge_calibrator.read import json_document, jsonl
from judge_calibrator.read.derived import as_saved
from reading import left_out, read, rows_of

RECORDS = [
    {"id": "a", "score": 1.0, "ok": True},
    {"id": "b", "score": math.nan, "ok": False},
    {"id": "c", "score": 0.5, "ok": None},
]
ROWS = [["id", "score", "ok"], ["a", "1", "true"], ["b", "", "false"], ["c", "0.5", ""]]
COLUMNS = {key: [record[key] for record in RECORDS] for key in RECORDS[0]}


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


SHAPES = {
    "list": json.dumps(RECORDS),
    "indented list": json.dumps(RECORDS, indent=2),
    "a record per line in a list": "[\n" + lines(RECORDS).replace("}\n{", "},\n{") + "]",
    "wrapped": json.dumps({"model": "m", "tags": ["x"], "results": RECORDS}),
    "wrapped twice": json.dumps({"version": 1, "run": {"rows": RECORDS}}, indent=1),
    "columns": json.dumps(COLUMNS),
    "pandas columns": json.dumps({key: dict(enumerate(cells)) for key, cells in COLUMNS.items()}),
    "pandas index": json.dumps(dict(enumerate(RECORDS))),
    "pandas split": json.dumps({"columns": ROWS[0], "data": [[*r.values()] for r in RECORDS]}),
    "indented stream": "".join(json.dumps(r, indent=2) for r in RECORDS).replace("NaN", "null"),
    "fenced": f"```json\n{json.dumps(RECORDS)}\n```",
    "lines": lines(RECORDS),
    "lines, CRLF and blanks": lines(RECORDS).replace("\n", "\r\n\r\n"),
    "lines, CR": lines(RECORDS).replace("\n", "\r"),
    "lines, UTF-16": lines(RECORDS).encode("utf-16"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_table(shape):
    table = read(SHAPES[shape])
    assert rows_of(as_saved(table)) == ROWS
    assert not table.unreadable


def test_records_keyed_by_id_keep_the_id():
    table = read(json.dumps({"q1": {"v": "pass"}, "q2": {"v": "fail"}}))
    assert rows_of(table) == [["key", "v"], ["q1", "pass"], ["q2", "fail"]]


def test_nested_fields_are_named_by_dotted_path():
    table = read(lines([{"a": {"b": {"c": 1}}, "l": [1, "x"]}, {"a": None}, {"a": {"b": "flat"}}]))
    assert rows_of(as_saved(table)) == [
        ["a.b", "a.b.c", "l"],
        ["", "1", '[1,"x"]'],
        ["", "", ""],
        ["flat", "", ""],
    ]


def test_a_dotted_key_does_not_overwrite_a_nested_one():
    table = read(json.dumps([{"a.b": 1, "a": {"b": 2}}]))
    assert rows_of(table) == [["a.b (1)", "a.b (2)"], ["1", "2"]]


def test_true_one_and_zero_keep_their_own_meanings():
    column = read(lines({"v": v} for v in [True, 1, 1.0, "1", " 1 ", 0, False, None])).columns["v"]
    assert list(column.values) == ["true", "1", "0", "false", ""]
    assert column.codes.tolist() == [0, 1, 1, 1, 1, 2, 3, 4]


def test_broken_lines_are_counted_by_line_number():
    table = read('{"v": 1}\n{"v": \n\n[1]\n{"v": 2}\n{"v": "cut sho')
    assert table.row_numbers.tolist() == [1, 5]
    assert left_out(table) == {jsonl.BROKEN_LINE: [2, 4, 6]}


def test_entries_that_are_not_records_are_counted():
    table = read('[{"v": 1}, null, {"v": 2}]')
    assert table.row_numbers.tolist() == [1, 3]
    assert left_out(table) == {json_document.NOT_A_RECORD: [2]}


@pytest.mark.parametrize("nested", [False, True])
def test_long_files_agree_with_the_json_module_line_by_line(monkeypatch, nested):
    monkeypatch.setattr(jsonl, "_FIRST_BLOCK", 100)
    monkeypatch.setattr(jsonl, "_BLOCK", 400)
    rng = random.Random(2)
    texts = ["pass", 'a": NaN, b', "é\nè", "{[", "\\", math.nan, None]
    content, expected, broken = [], {}, []
    for number in range(1, 1500):
        flat = {"id": f"q{number}", "v": rng.choice(texts)}
        record = dict(flat)
        if rng.random() < 0.05:
            late = f"late{rng.randrange(number // 100 + 1)}"
            flat[late] = record[late] = "x"
        if nested and rng.random() < 0.7:
            record["m"] = {"w": (cell := rng.choice(texts))}
            flat["m.w"] = cell
        fate = rng.random()
        if fate < 0.01:
            content.append(json.dumps(record)[:-1])
            broken.append(number)
        elif fate < 0.02:
            content.append("")
        else:
            content.append(json.dumps(record))
            expected[number] = {key: v for key, v in flat.items() if isinstance(v, str)}
    table = read("\n".join(content))
    names, *rows = rows_of(table)
    found = [{name: cell for name, cell in zip(names, row, strict=True) if cell} for row in rows]
    assert dict(zip(table.row_numbers.tolist(), found, strict=True)) == expected
    assert left_out(table) == {jsonl.BROKEN_LINE: broken}


def test_half_an_emoji_does_not_cost_the_row():
    assert rows_of(read('{"t": "cut \\ud83d"}\n{"t": "ok"}\n')) == [["t"], ["cut ?"], ["ok"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[\n{"a": 1},\n{"a" 2}]', "broken at line 3"),
        ('// note\n[\n{"a": 1}\n]', "broken at line 1"),
        ("[]", "no rows of data"),
        ("{}", "no rows of data"),
        ('{"a": [1], "b": [1, 2]}', "differ in length"),
        ('{"train": [{"a": 1}], "test": [{"a": 2}]}', "several lists .*train.*test"),
    ],
)
def test_errors_name_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)
