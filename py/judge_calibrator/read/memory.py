"""Data already in Python: a dict of columns, a list of dicts, or another library's table."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.frozen import frozen
from judge_calibrator.read import limits
from judge_calibrator.read.assemble import Stored, assemble
from judge_calibrator.read.cells import (
    Column,
    group_keys,
    merge_spellings,
    number,
    spell_value,
)
from judge_calibrator.read.scalars import as_json, printed, spell
from judge_calibrator.read.table import Table

_NESTED = (dict, list, np.ndarray)
_PLAIN_TYPES = {"str", "NoneType", "NAType"}


@frozen
class _ArrayColumn:
    cells: NDArray[Any]
    spell: Callable[[object], str]

    def encode(self) -> Column:
        if self.cells.dtype.kind in "biuf" and self.cells.itemsize <= 8:
            codes, firsts = group_keys(self.cells.view(f"u{self.cells.itemsize}"))
            if self.cells.dtype.kind in "iu":  # as ids often are, and each has its own spelling
                return Column(codes, list(map(str, self.cells[firsts].tolist())))
            return merge_spellings(codes, map(self.spell, self.cells[firsts]))
        cells = self.cells.tolist() if self.cells.dtype == object else list(self.cells)
        kinds = {kind.__name__ for kind in set(map(type, cells))}
        # Otherwise True and 1 would share a code, and a list could have none.
        if not (kinds <= _PLAIN_TYPES | {"int", "float"} or kinds <= _PLAIN_TYPES | {"bool"}):
            cells = list(map(self.spell, cells))
        codes, distinct = number(cells)
        if kinds == {"str"} and list(map(spell_value, distinct)) == distinct:
            return Column(codes, distinct)
        return merge_spellings(codes, map(self.spell, distinct))

    def texts(self, rows: NDArray[np.intp]) -> list[str]:
        return list(map(self.spell, self.cells[rows]))


def read(data: Any, name: str, records: tuple[str, ...] = ()) -> Table:
    if isinstance(data, list | tuple) and all(isinstance(row, Mapping) for row in data):
        return replace(
            _read_records(data, name, records, as_json),
            earlier_reading=partial(_read_records, data, name, (), printed),
        )
    if _is_from(data, "datasets"):
        return cast(Table, _arrow().read_dataset(_one_dataset(data), name, records))
    if hasattr(data, "collect_schema") and hasattr(data, "collect"):  # a polars LazyFrame
        data = data.head(limits.ROWS + 1).collect()
    pairs = _named_columns(data)
    if pairs is None:
        return cast(Table, _arrow().read(data, name, records))
    sizes = [_size(title, cells) for title, cells in pairs]
    columns: list[tuple[str, Stored]] = []
    for (title, cells), size in zip(pairs, sizes, strict=True):
        if size != sizes[0]:
            raise limits.Unreadable(
                f"column {pairs[0][0]!r} has {sizes[0]:,} cells but {title!r} has {size:,}. "
                "Give each column a cell per row, with None where there is no value."
            )
        if _is_arrow(cells):
            columns += _arrow().column(title, cells, name, records)
        else:
            columns += _columns_of(title, _as_array(cells), records)
    table = as_table(name, columns, max(sizes, default=0), records)
    return replace(table, earlier_reading=partial(_as_printed, name, pairs, sizes[0]))


def _as_printed(name: str, pairs: Sequence[tuple[str, Any]], size: int) -> Table:
    columns = [(title, _ArrayColumn(_as_array(cells), printed)) for title, cells in pairs]
    return as_table(name, columns, size, ())


def as_table(
    name: str, columns: Sequence[tuple[str, Stored]], size: int, records: Sequence[str]
) -> Table:
    """Rows are numbered by their place. Plain columns import nothing more."""
    numbers = np.arange(1, size + 1, dtype=np.int32)
    if not any(hasattr(column, "list_cells") for _, column in columns):
        return assemble(name, columns, numbers)
    from judge_calibrator.read.nested import assemble_nested

    return assemble_nested(name, columns, numbers, records)


def _named_columns(data: Any) -> list[tuple[str, Any]] | None:
    """None for a stream."""
    pairs: Iterable[tuple[object, Any]]
    if isinstance(data, Mapping):
        pairs = data.items()
    elif hasattr(data, "iloc") and hasattr(data, "columns"):  # pandas; a named index is data too
        index = data.index
        levels = [
            (n, index.get_level_values(i)) for i, n in enumerate(index.names) if n is not None
        ]
        pairs = [*(level for level in levels if level[0] not in data.columns), *data.items()]
    elif hasattr(data, "get_columns"):  # polars
        pairs = ((column.name, column) for column in data.get_columns())
    elif hasattr(data, "__arrow_c_stream__"):
        return None
    else:
        raise limits.Unreadable(
            f"a {type(data).__name__} is not a table. "
            "Give a dict of columns, a list of dicts, a DataFrame or an Arrow table."
        )
    return [(str(title), cells) for title, cells in pairs]


def _one_dataset(data: Any) -> Any:
    if isinstance(data, Mapping):
        if len(data) == 1:
            return _one_dataset(*data.values())
        raise limits.Unreadable(
            f"it has the splits {', '.join(map(str, data))}. Give one, as in "
            f'data["{next(iter(data), "test")}"], or all of them, as list(data.values()).'
        )
    if not hasattr(data, "num_rows"):
        raise limits.Unreadable(
            f"a Hugging Face {type(data).__name__} is not a table of known length. Load it without "
            "streaming, or give Dataset.from_list(list(data), data.features)."
        )
    return data


def _is_from(data: object, package: str) -> bool:
    return any(kind.__module__.partition(".")[0] == package for kind in type(data).__mro__)


def _is_arrow(cells: Any) -> bool:
    if _is_from(cells, "polars"):  # Arrow has no such types, and would show an object's address.
        return not any(kind in str(cells.dtype) for kind in ("Object", "Int128"))
    return _is_from(cells, "pyarrow")


def _arrow() -> Any:
    """By name, as the page has no pyarrow."""
    return import_module("judge_calibrator.read.columnar.stream")


def _columns_of(
    title: str, cells: NDArray[Any], records: Sequence[str]
) -> list[tuple[str, Stored]]:
    kinds = set(map(type, cells.tolist())) if cells.dtype == object else ()
    if not any(issubclass(kind, _NESTED) for kind in kinds):
        return [(title, _ArrayColumn(cells, spell))]
    from judge_calibrator.read.object_columns import columns_of

    return columns_of(title, cells, any(issubclass(kind, dict) for kind in kinds), records)


def _read_records(
    rows: Sequence[Mapping[Any, Any]],
    name: str,
    records: Sequence[str],
    other: Callable[[Any], Any],
) -> Table:
    from judge_calibrator.read.records import RecordColumns

    columns = RecordColumns(other, records)
    columns.add_records([row if type(row) is dict else dict(row) for row in rows])
    return as_table(name, columns.finish(), len(rows), records)


def _size(title: str, cells: Any) -> int:
    is_series = hasattr(cells, "__len__") and getattr(cells, "ndim", 1) == 1
    if not is_series or isinstance(cells, str | bytes | Mapping | Set):
        raise limits.Unreadable(f"column {title!r} is not a list. Give it one cell per row.")
    limits.check_rows(len(cells))
    return len(cells)


def _as_array(cells: Any) -> NDArray[Any]:
    """A copy, so that later changes to the caller's data do not reach the table."""
    dtype = getattr(cells, "dtype", None)
    is_masked = type(cells).__name__ == "MaskedArray"
    if isinstance(dtype, np.dtype) and dtype.kind in "biufM" and not is_masked:
        return np.array(cells)
    values = cells.tolist() if hasattr(cells, "tolist") else cells
    if "float32" in str(dtype).lower():  # a nullable column hands these over as 64-bit
        values = (np.float32(value) if isinstance(value, float) else value for value in values)
    return np.fromiter(values, object, len(cells))
