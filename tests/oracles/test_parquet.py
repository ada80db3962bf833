"""Parquet files, as other libraries write them."""

import pandas as pd
import pyarrow as pa
import pytest

import judge_calibrator as jc
from buildtools.workspace import ROOT
from judge_calibrator.errors import InputError
from judge_calibrator.read import limits, read_columns, read_file
from judge_calibrator.read.tools import parsing
from parquet_cells import outcome
from parquet_files import FILES, REFUSALS, REFUSED, check_damaged_files, saved


@pytest.fixture
def read(tmp_path):
    def from_bytes(data):
        (tmp_path / "upload").write_bytes(data)
        return outcome(tmp_path / "upload")

    return from_bytes


@pytest.mark.parametrize("name", FILES)
def test_every_type_codec_and_writer_gives_the_right_cells(read, name):
    data, texts = FILES[name]()
    assert read(data) == list(map(list, texts.items()))


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_its_cause(read, name):
    make, words = REFUSED[name]
    assert words in read(make())


def test_a_damaged_file_is_read_or_refused(read):
    check_damaged_files(read)


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("name", ["phoenix_hallucination.csv", "mlflow_systems.csv.gz"])
def test_a_tools_table_is_known_as_its_csv_is(tmp_path, name, nested):
    def as_in_the_tool(cell):
        return parsing.nested(cell) if nested and str(cell).startswith(("[", "{")) else cell

    def verdicts(table):
        return table.origin.tool, [table.columns[n].texts(slice(None)) for n in table.origin.judges]

    export = ROOT / "tests" / "unit" / "exports" / name
    frame = pd.read_csv(export).map(as_in_the_tool)
    frame.to_parquet(tmp_path / "data")
    expected = verdicts(read_file(export))
    assert verdicts(read_file(tmp_path / "data")) == verdicts(read_columns(frame)) == expected


def test_parts_of_a_folder_give_the_report_of_the_whole(tmp_path):
    verdicts = ["pass"] * 3 + ["fail"]
    table = pa.table(
        {"id": range(400), "judge": verdicts * 100, "human": (verdicts + [None] * 4) * 50}
    )
    for number, part in enumerate([table[:150], table[:0], table[150:]]):
        (tmp_path / f"part-0000{number}-c000.snappy.parquet").write_bytes(saved(part))
    (tmp_path / "_SUCCESS").touch()
    (tmp_path / ".part-00000-c000.snappy.parquet.crc").write_bytes(b"crc\0")
    roles = {"judge": "judge", "human": "human", "sampling": "random"}
    assert jc.report(tmp_path, **roles).pass_rate == jc.report(table.to_pydict(), **roles).pass_rate


def test_a_column_that_nobody_asks_for_stays_packed(tmp_path):
    options = {"compression": "none", "write_page_checksum": True, "write_statistics": False}
    data = saved(pa.table({"verdict": ["pass"], "essay": ["long"]}), **options)
    (tmp_path / "data").write_bytes(data.replace(b"long", b"lost"))
    table = read_file(tmp_path / "data")
    assert table.columns["verdict"].values == ["pass"]
    with pytest.raises(InputError, match=r"Cannot read data: .* damaged"):
        table.columns["essay"]


def test_a_heading_that_begins_like_parquet_is_text(read):
    assert read(b"PAR1,PAR2\nx,y\n") == [["PAR1", ["x"]], ["PAR2", ["y"]]]


def test_a_list_too_large_for_rows_is_not_called_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LIST_VALUES", 1000)
    (tmp_path / "data").write_bytes(saved(pa.table({"votes": [[1]] * 2000})))
    with pytest.raises(InputError, match=r"^Cannot read data: it has more than 1,000 values"):
        read_file(tmp_path / "data", records=["votes"])
