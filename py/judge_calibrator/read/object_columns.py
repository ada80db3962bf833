"""A column of Python's lists, arrays or dicts. Its cells are written as JSON when asked for."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.read import limits, reading
from judge_calibrator.read.assemble import Stored
from judge_calibrator.read.cells import Column, batches
from judge_calibrator.read.scalars import as_json
from judge_calibrator.spellings import quote

Columns = list[tuple[str, Stored]]

_MOST_KEYS = limits.COLUMNS // 4


def columns_of(title: str, cells: NDArray[Any], has_dicts: bool, records: Sequence[str]) -> Columns:
    if not has_dicts:
        return [(title, _Lists(title, cells))]
    found = within_width(partial(_unpacked, title, cells), title, records)
    by_key = [column for column in found if column[0] != title]
    return [(title, _Whole(title, cells)), *by_key] if by_key else found


def within_width(
    unpacked: Callable[[Sequence[str]], Columns], title: str, records: Sequence[str]
) -> Columns:
    """A column for each key. Where keys are data, as a tokenizer's are, each cell stays whole."""
    try:
        if len(found := unpacked(records)) <= _MOST_KEYS:
            return found
    except limits.Unreadable as error:
        if error.field != "records":
            raise
    return unpacked([*records, title])


class _Whole:
    def __init__(self, title: str, cells: NDArray[Any]) -> None:
        self._title, self._cells = title, cells

    def encode(self) -> Column:
        return self._written(self._cells).encode()

    def texts(self, rows: NDArray[np.intp]) -> list[str]:
        return self._written(self._cells[rows]).texts(np.arange(len(rows))) if len(rows) else []

    def _written(self, cells: NDArray[Any]) -> Stored:
        with reading(f"the column {quote(self._title)}"):
            return _unpacked("cell", cells, ["cell"])[0][1]


class _Lists(_Whole):
    def list_cells(self) -> Iterator[str]:
        """Those that are not empty. The reader stops asking once it has seen enough."""
        for row, cell in enumerate(self._cells):
            is_list = isinstance(cell, list | tuple) or (isinstance(cell, np.ndarray) and cell.ndim)
            if is_list and len(cell):
                yield from self.texts(np.array([row]))


def _unpacked(title: str, cells: NDArray[Any], records: Sequence[str]) -> Columns:
    from judge_calibrator.read.records import RecordColumns

    columns = RecordColumns(as_json, records)
    for batch in batches(len(cells)):
        columns.add_columns(len(cells[batch]), [(title, cells[batch].tolist())])
    return columns.finish()
