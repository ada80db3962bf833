"""Tables of pyarrow, polars, DuckDB, pandas and Hugging Face, given in Python."""

import json
from unittest.mock import ANY

import datasets
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import judge_calibrator as jc
from judge_calibrator.errors import InputError
from judge_calibrator.read import limits, read_columns, read_file
from judge_calibrator.read.columnar import stream, vectors
from parquet_cells import columns_of
from parquet_files import NESTED, NESTED_COLUMNS, every_type, long_run, saved
from reading import left_out

ROLES = {"judge": "verdict", "human": "label", "sampling": "random"}
RUN = {
    "verdict": ["pass"] * 300 + ["fail"] * 100,
    "label": ["pass"] * 50 + ["fail"] * 10 + [None] * 300 + ["fail"] * 36 + ["pass"] * 4,
}
HOLDERS = {
    "Table": lambda table: table,
    "RecordBatch": lambda table: table.combine_chunks().to_batches()[0],
    "RecordBatchReader": lambda table: table.to_reader(max_chunksize=333),
    "arrays": lambda table: dict(zip(table.column_names, table.columns, strict=True)),
    "DuckDB": lambda table: duckdb.connect().from_arrow(table),
    "DataFrame": pl.from_arrow,
    "LazyFrame": lambda table: pl.from_arrow(table).lazy(),
    "pandas": lambda table: table.to_pandas(integer_object_nulls=True),
    "Dataset": datasets.Dataset,
}


def read(data):
    return columns_of(read_columns(data))


@pytest.mark.parametrize("holder", HOLDERS)
def test_every_holder_gives_the_same_cells_and_report(monkeypatch, holder):
    monkeypatch.setattr(stream, "_GROUP_ROWS", 1200)
    table, texts = long_run()
    assert read(HOLDERS[holder](table)) == texts
    found = jc.report(HOLDERS[holder](pa.table(RUN)), **ROLES)
    assert found.pass_rate == jc.report(RUN, **ROLES).pass_rate


@pytest.mark.parametrize("start", [0, 1, 2, 10])
def test_every_type_is_spelled_as_in_parquet_from_any_offset(start):
    for table, texts in (every_type(), (NESTED, NESTED_COLUMNS)):
        repeated = pa.concat_tables([table] * 5).combine_chunks()
        assert read(repeated[start:]) == {name: (own * 5)[start:] for name, own in texts.items()}


def test_a_dataframe_spells_values_as_parquet_does():
    table, texts = every_type()
    names = ["bool", "float32", "decimal", "category", "binary", "date", "time", "nanoseconds"]
    names += ["zoned", "list"]
    assert read(table.select(names).to_pandas()) == {name: texts[name] for name in names}


def test_types_that_parquet_lacks():
    columns = {
        "runs": pa.RunEndEncodedArray.from_arrays([2, 3], ["a", None]),
        "views": pa.array([[1], None, [2, 3]], pa.list_view(pa.int8())),
        "coded": pa.DictionaryArray.from_arrays(pa.array([200, None, 0], "uint8"), range(201)),
        "union": pa.UnionArray.from_sparse(
            pa.array([0, 1, 0], "int8"), [pa.array([1, 2, 3]), pa.array(["a", "b", "c"])]
        ),
    }
    assert list(read(pa.table(columns)).values()) == [
        *(["a", "a", ""], ["[1]", "", "[2,3]"], ["200", "", "0"], ["1", "b", "3"])
    ]


def test_a_column_too_long_to_join_is_encoded_alike(monkeypatch):
    monkeypatch.setattr(stream, "_GROUP_ROWS", 1200)
    monkeypatch.setattr(vectors, "_LONGEST_DATA", 10)
    assert read(long_run()[0]) == long_run()[1]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, dict])
def test_dicts_in_cells_give_dotted_paths(frame):
    data = frame({"judge": [{"ok": True, "by": {"model": "elm"}}, None, {"ok": False}]})
    whole = {"judge": ['{"ok":true,"by":{"model":"elm"}}', "", '{"ok":false}']}
    by_key = {"judge.ok": ["true", "", "false"], "judge.by.model": ["elm", "", ""]}
    assert read(data) == (by_key if frame is pl.DataFrame else whole | by_key)


@pytest.mark.parametrize("keys", [limits.COLUMNS - 1, limits.COLUMNS + 1])
def test_keys_that_are_data_do_not_cost_the_table(tmp_path, keys):
    cells = [{f"token{n}": n} for n in range(keys)]
    maps = pa.array([[*cell.items()] for cell in cells], pa.map_(pa.string(), pa.int32()))
    (path := tmp_path / "run").write_bytes(saved(pa.table({"a": maps, "b": maps})))
    for table in (read_file(path), read_columns(pd.DataFrame({"a": cells, "b": cells}))):
        assert table.cells("a", [7]) == ['{"token7":7}']
        assert table.cells("b.token900", [0, 900]) == ["", "900"]


def test_polars_types_that_arrow_lacks():
    objects = pl.Series("a", [np.float32(0.7), "x"], pl.Object)
    frame = pl.DataFrame([objects, pl.Series("b", [2**100, 1], pl.Int128)])
    assert read(frame) == {"a": ["0.7", "x"], "b": [str(2**100), "1"]}


@pytest.fixture
def dataset():
    label = datasets.ClassLabel(names=["fail", "pass"])
    features = datasets.Features({"n": datasets.Value("int8"), "label": label})
    return datasets.Dataset.from_dict({"n": range(6), "label": [1, 0, -1] * 2}, features)


def test_a_dataset_has_its_own_rows_and_its_classes_names(dataset):
    chosen = dataset.select(range(1, 6)).filter(lambda row: row["n"] != 4).shuffle(seed=2)
    order = list(chosen["n"])
    assert sorted(order) == [1, 2, 3, 5] != order
    labels = [("pass", "fail", "")[n % 3] for n in order]
    expected = {"n": list(map(str, order)), "label": labels}
    for data in (chosen, chosen.with_format("numpy"), datasets.DatasetDict(test=chosen)):
        assert read(data) == expected


def test_splits_are_several_tables():
    whole = datasets.Dataset.from_dict(RUN | {"id": range(400)})
    splits = whole.train_test_split(0.5, seed=1)
    with pytest.raises(InputError, match=r'splits train, test. Give one, as in data\["train"\]'):
        jc.report(splits, **ROLES)
    assert jc.report(list(splits.values()), **ROLES).pass_rate == jc.report(RUN, **ROLES).pass_rate


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: data.to_iterable_dataset(), "IterableDataset is not a table of known length"),
        (lambda data: data.with_transform(dict), "it has a transform"),
        (lambda data: data.select([]), "no rows of data"),
        (lambda data: data.data.table["n"], "not a table that pyarrow can read"),
    ],
)
def test_what_is_no_table_is_refused(dataset, change, words):
    with pytest.raises(InputError, match=words):
        read_columns(change(dataset))


def test_a_stream_is_never_read_as_empty():
    def once():
        return pa.table(RUN).to_reader()

    assert jc.gate(once(), **ROLES, min_pass_rate=0.3).passed
    used = once()
    jc.report(used, **ROLES)
    for call in (
        lambda: jc.report(used, **ROLES),
        lambda: jc.gate(used, **ROLES, min_pass_rate=0.3),
        lambda: jc.report([once()] * 2, **ROLES),
    ):
        with pytest.raises(InputError, match="A stream can be read only once"):
            call()


def test_an_endless_stream_is_stopped_at_the_limit():
    batch = pa.record_batch({"a": pa.nulls(limits.ROWS // 10)})
    endless = pa.RecordBatchReader.from_batches(batch.schema, iter(lambda: batch, None))
    with pytest.raises(InputError, match="more than 5,000,000 rows"):
        read_columns(endless)


GAMES = [
    {"id": 1, "rounds": [], "votes": {"ann": "A", "bo": "B"}},
    *({"id": n, "rounds": [], "votes": {"ann": "A"}} for n in range(2, 1200)),
    {"id": 0, "rounds": [{"pick": "A", "notes": ["x"]}, {"pick": "B", "notes": []}], "votes": None},
]


@pytest.mark.parametrize("records", ["", "rounds", "rounds.notes", "votes"])
@pytest.mark.parametrize("holder", ["Parquet", "Table", "DataFrame", "pandas", "dicts"])
def test_lists_are_read_as_in_json(tmp_path, holder, records):
    def cells(table):
        return {name: column.texts(slice(None)) for name, column in table.columns.items()}

    chosen, table = [records] * bool(records), pa.Table.from_pylist(GAMES)
    (tmp_path / "data").write_text("\n".join(map(json.dumps, GAMES)))
    expected = read_file(tmp_path / "data", records=chosen)
    assert expected.records == (records or None)
    if holder == "Parquet":
        (tmp_path / "data").write_bytes(saved(table, row_group_size=1100))
        found = read_file(tmp_path / "data", records=chosen)
    else:
        data = {"dicts": GAMES, "pandas": pd.DataFrame(GAMES)}.get(holder)
        found = read_columns(HOLDERS[holder](table) if data is None else data, records=chosen)
    assert records or cells(found)["rounds.1.pick"][-1] == "B"
    whole = {"votes": ANY} if holder == "pandas" and records != "votes" else {}
    assert (cells(found), found.lists) == (cells(expected) | whole, expected.lists)
    assert left_out(found) == left_out(expected)
