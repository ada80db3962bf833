"""Data that is already in Python: a dict of columns, a list of dicts or a DataFrame."""

from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.frozen import frozen
from judge_calibrator.read import limits
from judge_calibrator.read.assemble import Stored, assemble
from judge_calibrator.read.cells import Column, group_keys, merge_spellings, number, spell_value
from judge_calibrator.read.table import Table

_MISSING_TYPES = {"NAType", "NaTType"}
_PLAIN_TYPES = {"str", "NoneType", "NAType"}


@frozen
class _ArrayColumn:
    cells: NDArray[Any]

    def encode(self) -> Column:
        if self.cells.dtype.kind in "biuf" and self.cells.itemsize <= 8:
            codes, firsts = group_keys(self.cells.view(f"u{self.cells.itemsize}"))
            if self.cells.dtype.kind in "iu":  # as ids often are, and each has its own spelling
                return Column(codes, list(map(str, self.cells[firsts].tolist())))
            return merge_spellings(codes, map(_spell, self.cells[firsts]))
        cells = self.cells.tolist() if self.cells.dtype == object else list(self.cells)
        kinds = {kind.__name__ for kind in set(map(type, cells))}
        # Otherwise True and 1 would share a code, and a list could have none.
        if not (kinds <= _PLAIN_TYPES | {"int", "float"} or kinds <= _PLAIN_TYPES | {"bool"}):
            cells = list(map(_spell, cells))
        codes, distinct = number(cells)
        if kinds == {"str"} and list(map(spell_value, distinct)) == distinct:
            return Column(codes, distinct)
        return merge_spellings(codes, map(_spell, distinct))

    def texts(self, rows: NDArray[np.intp]) -> list[str]:
        return list(map(_spell, self.cells[rows]))


def _spell(value: object) -> str:
    if isinstance(value, str):
        return spell_value(value)
    if isinstance(value, np.floating):
        value = float(str(value))  # a 32-bit 0.7 stays 0.7, not 0.699999988
    elif isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]").item()
    elif isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return "" if type(value).__name__ in _MISSING_TYPES else spell_value(value)


def read(data: object, name: str, records: tuple[str, ...] = ()) -> Table:
    if isinstance(data, list | tuple) and all(isinstance(row, Mapping) for row in data):
        return _read_records(data, name)
    pairs = _named_columns(data)
    arrays = [(str(title), _as_array(title, cells)) for title, cells in pairs]
    size = len(arrays[0][1]) if arrays else 0
    columns: list[tuple[str, Stored]] = []
    for title, cells in arrays:
        if len(cells) != size:
            raise limits.Unreadable(
                f"column {arrays[0][0]!r} has {size:,} cells but {title!r} has {len(cells):,}. "
                "Give each column a cell per row, with None where there is no value."
            )
        columns.append((title, _ArrayColumn(cells)))
    return assemble(name, columns, np.arange(1, size + 1, dtype=np.int32))


def _named_columns(data: Any) -> list[tuple[object, Any]]:
    if isinstance(data, Mapping):
        return list(data.items())
    if hasattr(data, "iloc") and hasattr(data, "columns"):  # pandas; a named index is data too
        index = data.index
        levels = [
            (n, index.get_level_values(i)) for i, n in enumerate(index.names) if n is not None
        ]
        return [*(level for level in levels if level[0] not in data.columns), *data.items()]
    if hasattr(data, "get_columns"):  # polars
        return [(column.name, column) for column in data.get_columns()]
    raise limits.Unreadable(
        f"a {type(data).__name__} is not a table. "
        "Give a dict of columns, a list of dicts or a DataFrame."
    )


def _read_records(records: Sequence[Mapping[Any, Any]], name: str) -> Table:
    from judge_calibrator.read.records import RecordColumns

    columns = RecordColumns(spell_other=_spell)
    columns.add_records([row if type(row) is dict else dict(row) for row in records])
    return assemble(name, columns.finish(), np.arange(1, len(records) + 1, dtype=np.int32))


def _as_array(title: object, cells: Any) -> NDArray[Any]:
    """A copy, so that later changes to the caller's data do not reach the table."""
    is_series = hasattr(cells, "__len__") and getattr(cells, "ndim", 1) == 1
    if not is_series or isinstance(cells, str | bytes | Mapping | Set):
        raise limits.Unreadable(f"column {title!r} is not a list. Give it one cell per row.")
    limits.check_rows(len(cells))
    dtype = getattr(cells, "dtype", None)
    is_masked = type(cells).__name__ == "MaskedArray"
    if isinstance(dtype, np.dtype) and dtype.kind in "biufM" and not is_masked:
        return np.array(cells)
    values = cells.tolist() if hasattr(cells, "tolist") else cells
    if "float32" in str(dtype).lower():  # a nullable column hands these over as 64-bit
        values = (np.float32(value) if isinstance(value, float) else value for value in values)
    return np.fromiter(values, object, len(cells))
