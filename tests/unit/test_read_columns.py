import itertools
import math
import random
import tracemalloc

import numpy as np
import pytest

from judge_calibrator.errors import InputError
from judge_calibrator.read import cells, read_columns
from reading import read, rows_of


class NAType:
    """Named as pandas names the type of its missing value."""


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["pass", " pass ", None, math.nan, NAType()], ["pass", "pass", "", "", ""]),
        ([True, 1, 1.0, 0, False, [1]], ["true", "1", "1", "0", "false", "[1]"]),
        (np.array([1.0, np.nan, -0.0, 0.0, 2.5]), ["1", "", "0", "0", "2.5"]),
        (np.array([0.7], np.float32), ["0.7"]),
        (np.ma.array([0.7, 0], np.float32, mask=[False, True]), ["0.7", ""]),
        (np.array([2**53 + 1, -1], np.int64), ["9007199254740993", "-1"]),
        (np.array([True, False]), ["true", "false"]),
        (np.array(["a", "b"]), ["a", "b"]),
        (np.ma.array([1, 0], mask=[False, True]), ["1", ""]),
        (np.array(["2024-01-02", "NaT"], "datetime64[ns]"), ["2024-01-02 00:00:00", ""]),
        (range(2), ["0", "1"]),
    ],
)
def test_cells_are_spelled_as_text(column, expected):
    assert [row[0] for row in rows_of(read_columns({"v": column}))] == ["v", *expected]


def test_a_column_of_lists_is_written_out_only_where_it_is_asked_for():
    written = set()

    class Costly:
        def __str__(self):
            written.add(id(self))
            return "x"

    table = read_columns({"vector": [[Costly()] for _ in range(20_000)]})
    assert table.cells("vector", [19_999]) == ['["x"]']
    assert len(written) < 2_000


def test_a_list_of_dicts_may_nest_and_hold_numpy_values():
    records = [{"id": np.int64(1), "m": {"ok": np.True_}}, {"id": 2, "late": np.float64("nan")}]
    table = read_columns(records)
    assert rows_of(table) == [["id", "m.ok", "late"], ["1", "true", ""], ["2", "", ""]]
    assert table.row_numbers.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"a": [1], "b": [1, 2]}, "'a' has 1 cells but 'b' has 2"),
        ({"a": "pass"}, "'a' is not a list"),
        ({"a": np.zeros((2, 2))}, "'a' is not a list"),
        ({"a": []}, "no rows"),
        ([], "no rows"),
        (3.5, "float is not a table"),
    ],
)
def test_errors_name_the_data_and_the_cause(data, message):
    with pytest.raises(InputError, match=f"Cannot read labels: .*{message}"):
        read_columns(data, name="labels")


@pytest.mark.parametrize("mixer", [cells._MIXER, np.uint64(0)], ids=["hashed", "hashes collide"])
@pytest.mark.parametrize("form", ["{}", "item-{:09}", "{:05}-and-the-same-end", "{}" + "x" * 50])
@pytest.mark.parametrize("spellings", [["{}"], ['"{}"'], ["{}", " {}", '"{}"', "{}\u00a0"]])
def test_many_ids_get_one_code_each_in_order_of_appearance(monkeypatch, mixer, form, spellings):
    monkeypatch.setattr(cells, "_MIXER", mixer)
    monkeypatch.setattr(cells, "_FEW", 64)
    rng = random.Random(3)
    ids = [form.format(rng.randrange(1 + row)) for row in range(600)]
    written = [rng.choice(spellings).format(text) for text in ids]
    column = read("\n".join(["id", *written])).columns["id"]
    assert list(column.values) == list(dict.fromkeys(ids))
    assert [column.values[code] for code in column.codes] == ids


@pytest.mark.parametrize("blank_share", [0, 0.3, 0.97, 1])
@pytest.mark.parametrize("longest", [3, 8, 20, 60])
@pytest.mark.parametrize("kinds", [2, 40, 1000])
def test_any_column_is_encoded_as_a_dict_would(monkeypatch, blank_share, longest, kinds):
    for name, small in (("_BATCH", 64), ("_FEW", 8), ("_WINDOW", 500)):
        monkeypatch.setattr(cells, name, small)
    rng = random.Random(kinds + longest)
    words = ["".join(rng.choices("ab1", k=rng.randint(1, longest))) for _ in range(kinds)]
    written = ["" if rng.random() < blank_share else rng.choice(words) for _ in range(400)]
    table = read("\r\n".join(["n,word", *(f"{n},{word}" for n, word in enumerate(written))]))
    distinct = list(dict.fromkeys(written))
    for column in (table.columns["word"], table.columns["word"]):  # made, then kept
        assert list(column.values) == distinct
        assert column.codes.dtype == np.int32
        assert column.codes.tolist() == list(map(distinct.index, written))
        assert "" not in distinct or column.values.index("") == distinct.index("")
    assert table.cells("word", [399, 0]) == [written[399], written[0]]


def test_ids_that_are_quoted_only_later_in_the_file_are_the_same_ids(monkeypatch):
    monkeypatch.setattr(cells, "_BATCH", 50)
    monkeypatch.setattr(cells, "_FEW", 8)
    ids = [f"item-{number}" for number in range(50)]
    for first, second in itertools.permutations([ids, [f'"{one}"' for one in ids]]):
        assert list(read("\n".join(["id", *first, *second])).columns["id"].values) == ids


def test_a_table_lets_go_of_its_file_once_every_column_is_encoded():
    text = "id,verdict\n" + "".join(f"prompt-{row // 10},pass\n" for row in range(50_000))
    read(text).columns["id"]  # so that nothing is imported while memory is traced
    tracemalloc.start()
    table = read(text)
    assert [len(column.values) for column in table.columns.values()] == [5000, 1]
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < len(text)
