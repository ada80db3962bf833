"""Data in memory that has Arrow's interface, and Hugging Face's datasets."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import pyarrow as pa

from judge_calibrator.errors import InputError
from judge_calibrator.read import limits
from judge_calibrator.read.assemble import Stored
from judge_calibrator.read.columnar import arrow
from judge_calibrator.read.columnar.columns import columns_of
from judge_calibrator.read.columnar.vectors import Budget, Contents, Field, Vector
from judge_calibrator.read.memory import as_table
from judge_calibrator.read.table import Table

_GROUP_ROWS = 1 << 16


def read(data: Any, name: str, records: tuple[str, ...]) -> Table:
    with _guard():
        stream = pa.RecordBatchReader.from_stream(data)
        limits.check_count(len(stream.schema), limits.COLUMNS, "columns")
        batches, size = [], 0
        for batch in stream:
            batches.append(batch)
            limits.check_rows(size := size + batch.num_rows)
        if not size and not hasattr(data, "__len__"):
            raise limits.Unreadable(
                "it has no rows. A stream can be read only once: to use it again, keep it as a "
                "table, with pyarrow.table(stream)."
            )
        columns = _columns(pa.Table.from_batches(batches, stream.schema), name, records)
        return as_table(name, columns, size, records)


def read_dataset(dataset: Any, name: str, records: tuple[str, ...]) -> Table:
    """Its own table also holds the rows that select, filter and shuffle have set aside."""
    if dataset.format["type"] == "custom":
        raise limits.Unreadable(
            "it has a transform, which changes its rows only as they are taken. Apply that with "
            "map, or drop it with with_format(None)."
        )
    limits.check_rows(len(dataset))
    parts = [part.combine_chunks() for part in dataset.with_format("arrow").iter(_GROUP_ROWS >> 4)]
    schema = dataset.features.arrow_schema
    table = pa.concat_tables(parts or [schema.empty_table()])
    return read(table.replace_schema_metadata(schema.metadata), name, records)


def column(title: str, cells: Any, name: str, records: tuple[str, ...]) -> list[tuple[str, Stored]]:
    """One array or series, which is several columns if it holds structs."""
    with _guard():
        array = pa.chunked_array(cells) if hasattr(cells, "__arrow_c_stream__") else pa.array(cells)
        return _columns(pa.Table.from_arrays([array], [title]), name, records)


def _columns(table: Any, name: str, records: tuple[str, ...]) -> list[tuple[str, Stored]]:
    fields = [
        Field(path, shape, partial(_read, table.column(places[0]), places[1:]))
        for path, places, shape, _ in arrow.fields_of(table.schema)
    ]
    groups = [min(_GROUP_ROWS, len(table) - start) for start in range(0, len(table), _GROUP_ROWS)]
    metadata: Mapping[str, str] = arrow.texts_of(table.schema.metadata)
    return columns_of(name, Contents(fields, groups, metadata), _guard, records)


def _read(column: Any, places: tuple[int, ...], group: int, rows: int, _: Budget) -> Vector:
    parts = [
        arrow.field_at(part, places) for part in column.slice(group * _GROUP_ROWS, rows).chunks
    ]
    return arrow.vector(pa.concat_arrays(parts) if len(parts) > 1 else parts[0])


@contextmanager
def _guard() -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        reason = str(error).partition("\n")[0].rstrip(".")
        raise limits.Unreadable(f"it is not a table that pyarrow can read ({reason}).") from error
