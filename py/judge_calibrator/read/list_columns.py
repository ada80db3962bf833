"""Columns whose cells are lists, and the columns that paths into them make when asked for."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from judge_calibrator.frozen import frozen
from judge_calibrator.read.assemble import Stored
from judge_calibrator.read.cells import Column, merge_spellings, spell_value
from judge_calibrator.read.json_text import too_deep
from judge_calibrator.read.paths import Steps, paths_in, values_at
from judge_calibrator.read.table import HEAD_ROWS

_CELLS_SEEN = 200
_TEXT_SEEN = 1 << 16
_PATHS_LISTED = 100
_DECODER = msgspec.json.Decoder()


class ListColumn:
    """Only its first few cells are read before a path or `records` names it."""

    def __init__(self, stored: Stored, sample: Sequence[Any]) -> None:
        self.stored, self.sample = stored, sample
        self._last_read: tuple[bytes, dict[Steps, list[str]]] = b"", {}

    @staticmethod
    def of(stored: Stored) -> "ListColumn | None":
        """A stored column says that it holds lists by the JSON text of some, in `list_cells()`."""
        sample, size = [], 0
        for cell in islice(getattr(stored, "list_cells", tuple)(), _CELLS_SEEN):
            sample.append(decoded(cell))
            if (size := size + len(cell)) > _TEXT_SEEN:
                break
        return ListColumn(stored, sample) if sample else None

    @cached_property
    def paths(self) -> list[Steps]:
        """Those that are listed as columns."""
        return paths_in(self.sample, _PATHS_LISTED)

    def texts(self, steps: Steps, rows: NDArray[np.intp]) -> list[str]:
        """A preview asks every path for the same few rows, so those are decoded once for all."""
        if len(rows) > HEAD_ROWS or steps not in self.paths:
            return list(_texts_at(steps, self.stored.texts(rows)))
        if self._last_read[0] != rows.tobytes():
            found: dict[Steps, list[str]] = {path: [] for path in self.paths}
            for cell in self.stored.texts(rows):
                values = values_at(decoded(cell), self.paths)
                for texts, value in zip(found.values(), values, strict=True):
                    texts.append(_text(value))
            self._last_read = rows.tobytes(), found
        return list(self._last_read[1].get(steps, ()))


@frozen
class PathColumn:
    lists: ListColumn
    steps: Steps

    def encode(self) -> Column:
        return column_at(self.lists.stored, self.steps)

    def texts(self, rows: NDArray[np.intp]) -> list[str]:
        return self.lists.texts(self.steps, rows)


def column_at(lists: Stored, steps: Steps) -> Column:
    cells = lists.encode()
    return merge_spellings(cells.codes, _texts_at(steps, cells.values))


def decoded(cell: str) -> Any:
    """The list or object in a cell, or None. Text that only looks like one may be of any depth."""
    if not cell.startswith(("[", "{")):
        return None
    text = cell.encode()
    if too_deep(text):
        return None
    try:
        return _DECODER.decode(text)
    except ValueError:
        return None


def _texts_at(steps: Steps, cells: Iterable[str]) -> Iterator[str]:
    return (_text(*values_at(decoded(cell), [steps])) for cell in cells)


def _text(value: Any) -> str:
    is_nested = isinstance(value, list | dict)
    return msgspec.json.encode(value).decode() if is_nested else spell_value(value)
