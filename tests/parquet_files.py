"""Made-up Parquet files as pyarrow, pandas, polars and DuckDB write them, with their right rows."""

import io
import json
import math
import random
import tempfile
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from functools import cache, partial
from pathlib import Path
from uuid import UUID

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import parquet

MOMENT = datetime(2024, 1, 2, 3, 4, 5)
IN_DELHI = MOMENT.replace(tzinfo=timezone(timedelta(hours=5, minutes=30)))
ID = "123e4567-e89b-12d3-a456-426614174000"
VERDICT = pa.struct([("ok", pa.bool_()), ("score", pa.float32())])

# A type, two values, and their texts. A null follows them.
TYPES = {
    "bool": (pa.bool_(), [True, False], ["true", "false"]),
    "int8": (pa.int8(), [-128, 0], ["-128", "0"]),
    "uint32": (pa.uint32(), [2**32 - 1, 1], ["4294967295", "1"]),
    "int64": (pa.int64(), [2**53 + 1, -(2**63)], ["9007199254740993", "-9223372036854775808"]),
    "uint64": (pa.uint64(), [2**64 - 1, 32], ["18446744073709551615", "32"]),
    "float16": (pa.float16(), [np.float16(0.7), np.float16(2)], ["0.7", "2"]),
    "float32": (pa.float32(), [0.7, math.nan], ["0.7", ""]),
    "float64": (pa.float64(), [0.1 + 0.2, -0.0], ["0.30000000000000004", "0"]),
    "extremes": (pa.float64(), [-math.inf, 1e-7], ["-inf", "1e-07"]),
    "decimal": (pa.decimal128(5, 2), [Decimal("0.70"), Decimal("-100.00")], ["0.7", "-100"]),
    "wide decimal": (pa.decimal128(38, 0), [10**37 + 1, 0], [f"1{'0' * 36}1", "0"]),
    "text": (pa.string(), [" pass\n", '"né" 👍'], ["pass", '"né" 👍']),
    "large text": (pa.large_string(), ["", "007"], ["", "007"]),
    "viewed text": (pa.string_view(), ["a", "longer than twelve"], ["a", "longer than twelve"]),
    "category": (pa.dictionary(pa.int8(), pa.string()), ["low", "high"], ["low", "high"]),
    "binary": (pa.binary(), [b"pass", b"\xff\xfe"], ["pass", "0xfffe"]),
    "fixed binary": (pa.binary(2), [b"\0\1", b"\1\0"], ["0x0001", "0x0100"]),
    "uuid": (pa.uuid(), [UUID(ID).bytes] * 2, [ID, ID]),
    "null": (pa.null(), [None, None], ["", ""]),
    "date": (pa.date32(), [date(2024, 1, 2), date(1969, 12, 31)], ["2024-01-02", "1969-12-31"]),
    "date64": (pa.date64(), [date(2024, 1, 2), date(1, 1, 1)], ["2024-01-02", "0001-01-01"]),
    "time": (pa.time64("us"), [time(3, 4, 5), time(0, 0, 0, 1)], ["03:04:05", "00:00:00.000001"]),
    "duration": (pa.duration("s"), [90, -1], ["90", "-1"]),
    "seconds": (pa.timestamp("s"), [MOMENT, -1], ["2024-01-02 03:04:05", "1969-12-31 23:59:59"]),
    "nanoseconds": (
        pa.timestamp("ns"),
        [1, -1000],
        ["1970-01-01 00:00:00.000000001", "1969-12-31 23:59:59.999999"],
    ),
    "zoned": (
        pa.timestamp("ms", "Asia/Kolkata"),
        [IN_DELHI, MOMENT.replace(microsecond=500_000, tzinfo=UTC)],
        ["2024-01-01 21:34:05+00:00", "2024-01-02 03:04:05.500000+00:00"],
    ),
    "list": (pa.list_(pa.float32()), [[0.7, None, math.nan], []], ["[0.7,null,null]", "[]"]),
    "pairs": (pa.list_(pa.int8(), 2), [[1, 2], [3, 4]], ["[1,2]", "[3,4]"]),
    "lists": (
        pa.large_list(pa.list_(pa.string())),
        [[["a", ""], None, []], [[None]]],
        ['[["a",""],null,[]]', "[[null]]"],
    ),
    "structs": (
        pa.list_(VERDICT),
        [[{"ok": True, "score": 0.7}, None], [{}]],
        ['[{"ok":true,"score":0.7},null]', '[{"ok":null,"score":null}]'],
    ),
    "maps": (
        pa.list_(pa.map_(pa.int8(), pa.date32())),
        [[[(1, date(2024, 1, 2))], []], [None]],
        ['[{"1":"2024-01-02"},{}]', "[null]"],
    ),
}
NESTED = pa.table(
    {
        "judge": pa.array(
            [{"tone": {"ok": True, "score": 0.7}, "tags": ["a"]}, {"tags": []}, None],
            pa.struct([("tone", VERDICT), ("tags", pa.list_(pa.string()))]),
        ),
        "human": pa.array(
            [[("tone", 1)], None, [("facts", 0), ("tone", None)]], pa.map_(pa.string(), pa.int8())
        ),
        "a.b": [1, 2, 3],
    }
)
NESTED_COLUMNS = {
    "judge.tone.ok": ["true", "", ""],
    "judge.tone.score": ["0.7", "", ""],
    "judge.tags": ['["a"]', "[]", ""],
    "human.tone": ["1", "", ""],
    "human.facts": ["", "", "0"],
    "a.b": ["1", "2", "3"],
}
CODECS = ("none", "snappy", "gzip", "zstd", "brotli", "lz4")
ENCODINGS = {
    "id": "DELTA_BYTE_ARRAY",
    "verdict": "DELTA_LENGTH_BYTE_ARRAY",
    "number": "DELTA_BINARY_PACKED",
    "score": "BYTE_STREAM_SPLIT",
    "ok": "RLE",
}


def saved(table, **options):
    file = io.BytesIO()
    parquet.write_table(table, file, **options)
    return file.getvalue()


def every_type():
    arrays = {name: pa.array([*values, None], kind) for name, (kind, values, _) in TYPES.items()}
    return pa.table(arrays), {name: [*texts, ""] for name, (_, _, texts) in TYPES.items()}


@cache
def long_run(size=2500):
    """Longer than a table's head, with blanks here and there."""
    rng = random.Random(size)
    makers = {
        "id": lambda row: f"item-{row}",
        "verdict": lambda _: rng.choice(["pass", "fail"]),
        "number": lambda _: rng.randrange(-(10**12), 10**12),
        "score": lambda _: rng.randrange(1, 100) / 100,
        "ok": lambda _: rng.random() < 0.5,
        "turns": lambda _: [{"role": rng.choice("ab")} for _ in range(rng.randrange(4))],
    }
    cells = {
        name: [None if rng.random() < 0.1 else make(row) for row in range(size)]
        for name, make in makers.items()
    }
    dump = partial(json.dumps, separators=(",", ":"))
    texts = {
        name: ["" if cell is None else dump(cell).strip('"') for cell in column]
        for name, column in cells.items()
    }
    return pa.table(cells), texts


def _by_pyarrow(made, **options):
    table, texts = made()
    return saved(table, **options), texts


def _by_polars(codec):
    table, texts = long_run()
    file = io.BytesIO()
    frame = pl.from_arrow(table).with_columns(pl.col("verdict").cast(pl.Categorical))
    frame.write_parquet(file, compression=codec, row_group_size=1500)
    return file.getvalue(), texts


def _by_duckdb(query, texts, options=""):
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        path = Path(folder, "made.parquet")
        database.register("run", long_run()[0])
        database.execute(f"COPY ({query}) TO '{path}' (FORMAT parquet{options})")
        return path.read_bytes(), texts or long_run()[1]


def _by_pandas(index, texts):
    verdicts = pd.Categorical(["pass", None], ["unused", "pass"])
    frame = pd.DataFrame({"verdict": verdicts, "n": pd.array([1, None], "Int64")}, index)
    return frame.to_parquet(), texts | {"verdict": ["pass", ""], "n": ["1", ""]}


def _as_spark():
    """Times in 96 bits, decimals as integers, checksums, and no Arrow schema."""
    table = pa.table({"at": [MOMENT, datetime(9999, 1, 1)], "d": [Decimal("-0.50"), None]})
    options = {"store_decimal_as_integer": True, "write_page_checksum": True}
    texts = {"at": ["2024-01-02 03:04:05", "9999-01-01 00:00:00"], "d": ["-0.5", ""]}
    return saved(table, flavor="spark", store_schema=False, **options), texts


def _with_classes():
    label = {"names": ["fail", "pass"], "_type": "ClassLabel"}
    features = {"label": label, "votes": {"feature": {"by": label}, "_type": "List"}}
    note = {"huggingface": json.dumps({"info": {"features": features}})}
    table = pa.table({"label": [1, -1], "votes": [[{"by": 0}], []]}, metadata=note)
    return saved(table), {"label": ["pass", ""], "votes": ['[{"by":"fail"}]', "[]"]}


def _required():
    fields = [pa.field(name, pa.int8(), nullable=False) for name in "ab"]
    schema = pa.schema([fields[0], pa.field("s", pa.struct(fields[1:]), nullable=False)])
    table = pa.table({"a": [1, 2], "s": [{"b": 3}, {"b": 4}]}, schema)
    return table, {"a": ["1", "2"], "s.b": ["3", "4"]}


def _many_floats():
    """Too many to be spelled one by one. NumPy prints each in the fewest digits."""
    rng = np.random.default_rng(0)
    sizes = rng.normal(size=5000) * 10.0 ** rng.integers(-6, 9, 5000)
    numbers = np.concatenate([sizes, sizes.round(2), 2.0 ** np.arange(-20, 30), [np.inf, np.nan]])
    columns = {"narrow": numbers.astype(np.float32), "wide": numbers}
    texts = {
        name: [repr(float(str(one)) + 0).removesuffix(".0").replace("nan", "") for one in column]
        for name, column in columns.items()
    }
    return pa.table(columns), texts


_SMALL_PAGES = {"data_page_size": 500, "write_batch_size": 70, "row_group_size": 1800}
_DUCKDB_TYPES = f"""select 0.70::decimal(4, 2) d, 12::decimal(18, 3) e, 0.7::float f,
    '{ID}'::uuid u, 'low'::enum('low') n, '{{"a": 1}}'::json j, 255::utinyint t,
    '2024-01-02 03:04:05+02'::timestamptz z, '03:04:05'::time c, map {{'k': [1]}} m"""
_DUCKDB_TEXTS = {
    **{"d": "0.7", "e": "12", "f": "0.7", "u": ID, "n": "low", "j": '{"a": 1}', "t": "255"},
    **{"z": "2024-01-02 01:04:05+00:00", "c": "03:04:05", "m.k": "[1]"},
}
FILES = {
    "every type": partial(_by_pyarrow, every_type),
    "every type, plain": partial(_by_pyarrow, every_type, use_dictionary=False, store_schema=False),
    "every type, second version": partial(_by_pyarrow, every_type, data_page_version="2.0"),
    "every type, a row a group": partial(_by_pyarrow, every_type, row_group_size=1),
    "nested": partial(_by_pyarrow, lambda: (NESTED, NESTED_COLUMNS)),
    "many floats": partial(_by_pyarrow, _many_floats),
    "required": partial(_by_pyarrow, _required),
    **{
        f"{codec}, pages {version}": partial(
            _by_pyarrow, long_run, compression=codec, data_page_version=version, **_SMALL_PAGES
        )
        for codec in CODECS
        for version in ("1.0", "2.0")
    },
    "a dictionary that fills": partial(
        _by_pyarrow, long_run, dictionary_pagesize_limit=9000, **_SMALL_PAGES
    ),
    "deltas": partial(
        _by_pyarrow, long_run, use_dictionary=False, column_encoding=ENCODINGS, **_SMALL_PAGES
    ),
    **{f"polars, {codec}": partial(_by_polars, codec) for codec in CODECS[1:]},
    **{
        f"DuckDB, {codec}": partial(_by_duckdb, "from run", None, f", COMPRESSION {codec}")
        for codec in CODECS[1:]
    },
    "DuckDB, second version": partial(_by_duckdb, "from run", None, ", PARQUET_VERSION v2"),
    "DuckDB's types": partial(
        _by_duckdb, _DUCKDB_TYPES, {name: [text] for name, text in _DUCKDB_TEXTS.items()}
    ),
    "pandas": partial(_by_pandas, None, {}),
    "pandas, filtered": partial(_by_pandas, pd.Index([7, 3]), {}),
    "pandas, by id": partial(_by_pandas, pd.Index(["x", "y"], name="id"), {"id": ["x", "y"]}),
    "pandas, by range": partial(_by_pandas, pd.RangeIndex(5, 9, 2, name="k"), {"k": ["5", "7"]}),
    "pandas, by unnamed ids": partial(
        _by_pandas, pd.Index(["x", "y"]), {"__index_level_0__": ["x", "y"]}
    ),
    "as Spark": _as_spark,
    "Hugging Face": _with_classes,
}


def _repeated(text, size):
    return pa.DictionaryArray.from_arrays(np.zeros(size, np.int8), [text])


def _deep(levels):
    array = pa.array([1])
    for _ in range(levels):
        array = pa.StructArray.from_arrays([array], ["a"])
    return saved(pa.table({"a": array}), store_schema=False)


def _with_size_declared(size):
    """A column's size is found in the footer as a varint, and replaced."""

    def varint(number):
        rest = number >> 7
        return bytes([number & 127 | 128]) + varint(rest) if rest else bytes([number])

    data = saved(pa.table({"a": ["x" * 5000]}), compression="zstd", write_statistics=False)
    footer = parquet.read_metadata(io.BytesIO(data))
    start = len(data) - 8 - footer.serialized_size
    true = varint(2 * footer.row_group(0).column(0).total_uncompressed_size)
    changed = data[start:-8].replace(true, varint(2 * size))
    return data[:start] + changed + len(changed).to_bytes(4, "little") + b"PAR1"


def _with_long_prefixes():
    texts = pa.chunked_array([pa.array([_MB * 2] * 50)] * 11)
    options = {"use_dictionary": False, "column_encoding": {"a": "DELTA_BYTE_ARRAY"}}
    return saved(pa.table({"a": texts}), write_statistics=False, **options)


def _with_a_wrong_checksum():
    options = {"compression": "none", "write_page_checksum": True, "write_statistics": False}
    return saved(pa.table({"a": ["pass"]}), **options).replace(b"pass", b"fail")


def _feather():
    file = io.BytesIO()
    with pa.ipc.new_file(file, NESTED.schema) as writer:
        writer.write(NESTED)
    return file.getvalue()


_MB = "x" * 2**20
# What makes each file, and the words with which it or a column of it is refused.
REFUSED = {
    "rows": (lambda: saved(pa.table({"a": pa.nulls(5_000_001)})), "more than 5,000,000 rows"),
    "columns": (
        lambda: saved(pa.table({str(n): [1] for n in range(2001)})),
        "more than 2,000 columns",
    ),
    "unpacked": (partial(_with_size_declared, 2**40), "more than 1,000 MB of data once unpacked"),
    "dictionary": (
        lambda: saved(pa.table({"a": _repeated(_MB * 2, 10**6)}), store_schema=False),
        "more than 1,000 MB of data in one column",
    ),
    "dictionary in a list": (
        lambda: saved(pa.table({"a": pa.ListArray.from_arrays([0, 9999], _repeated(_MB, 9999))})),
        "more than 1,000 MB of data in one column",
    ),
    "deltas": (_with_long_prefixes, "more than 1,000 MB of data in one column"),
    "nesting": (partial(_deep, 99), "more than 100 levels"),
    "no rows": (lambda: saved(NESTED[:0]), "no rows"),
    "cut": (lambda: saved(NESTED)[:-100], "cut short or damaged"),
    "no middle": (lambda: saved(NESTED)[:60] + saved(NESTED)[200:], "cut short or damaged"),
    "checksum": (_with_a_wrong_checksum, "cut short or damaged"),
    "Feather": (_feather, "Arrow or Feather file. Save it as Parquet"),
}
# Reaching that limit takes a gigabyte.
REFUSALS = [pytest.param(name, marks=[pytest.mark.slow] * (name == "deltas")) for name in REFUSED]


def check_damaged_files(read):
    """Each is read, if only its values have changed, or refused by name."""
    refusals = [found for found in map(read, _damaged(150)) if isinstance(found, str)]
    assert len(refusals) > 50
    assert all(refusal.startswith("Cannot read data: ") for refusal in refusals)


def _damaged(count):
    rng, table = random.Random(count), long_run(40)[0]
    whole = [saved(table, compression=codec, store_schema=False) for codec in CODECS]
    whole.append(saved(table, compression="none", use_dictionary=False, column_encoding=ENCODINGS))
    for _ in range(count):
        data = bytearray(rng.choice(whole))
        for _ in range(rng.choice([1, 1, 5])):
            data[rng.randrange(5, len(data))] = rng.choice([0, 255, rng.randrange(256)])
        yield bytes(data)
