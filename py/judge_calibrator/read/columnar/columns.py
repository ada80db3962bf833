"""Fields as a table's columns, each unpacked only as far as it is asked for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.read import reading
from judge_calibrator.read.assemble import Stored
from judge_calibrator.read.cells import Column, batches
from judge_calibrator.read.columnar import annotations, vectors
from judge_calibrator.read.columnar.vectors import Budget, Contents, Field, Lists, Values, Vector
from judge_calibrator.read.object_columns import within_width
from judge_calibrator.read.table import HEAD_ROWS

Rows = NDArray[np.intp]
Path = tuple[str, ...]
Guard = Callable[[], AbstractContextManager[None]]
"""Turns what a library raises for bad data into `Unreadable`."""

_LISTS_AT_ONCE = 16


def columns_of(
    name: str, contents: Contents, guard: Guard, records: Path
) -> list[tuple[str, Stored]]:
    @contextmanager
    def guarded() -> Iterator[None]:
        with reading(name), guard():
            yield

    def holder(field: Field) -> Path:
        """The field itself, unless `records` takes a struct around it as a list."""
        around = (field.path[:depth] for depth in range(1, len(field.path)))
        return next((path for path in around if ".".join(path) in taken_whole), field.path)

    taken_whole = {path.partition(".*")[0] for path in records}
    columns: list[tuple[str, Stored]] = []
    bounds = np.cumsum([0, *contents.groups])
    for path, fields in groupby(annotations.applied(contents), holder):
        title, members = ".".join(path), {}
        for field in fields:
            groups = _Groups(field, bounds)
            if field.path != path or field.shape == "map":
                members[field.path[len(path) :]] = groups
            else:
                kind = _Flat if field.shape == "value" else _Listed
                columns.append((title, kind(groups, guarded)))
        if members:  # Their columns cannot be named before they are read.
            unpacked = partial(_as_records, title, members, np.arange(bounds[-1]))
            columns += within_width(unpacked, title, records)
    return columns


class _Groups:
    """A field's row groups. What has been unpacked of each is kept."""

    def __init__(self, field: Field, bounds: NDArray[np.integer]) -> None:
        self.size = int(bounds[-1])
        self._field, self._bounds, self._budget = field, bounds, Budget()
        self._sizes: list[int] = np.diff(bounds).tolist()
        self._kept: dict[int, tuple[int, Vector]] = {}

    def every(self) -> list[Vector]:
        return [self._read(group, size) for group, size in enumerate(self._sizes) if size]

    def holding(self, rows: Rows) -> Iterator[tuple[Vector, Rows]]:
        """For rows in order, each group that has some, and their places in it."""
        cuts = np.searchsorted(rows, self._bounds)
        for group in np.flatnonzero(np.diff(cuts)).tolist():
            own = rows[cuts[group] : cuts[group + 1]] - self._bounds[group]
            size = self._sizes[group]
            yield self._read(group, min(size, HEAD_ROWS) if own[-1] < HEAD_ROWS else size), own

    def _read(self, group: int, rows: int) -> Vector:
        if group not in self._kept or self._kept[group][0] < rows:
            budget = self._budget if rows == self._sizes[group] else Budget()
            vector = self._field.read(group, rows, budget)
            if len(vector.codes if isinstance(vector, Values) else vector.present) < rows:
                raise ValueError("a column has fewer rows than its row group")
            self._kept[group] = rows, vector
        return self._kept[group][1]


class _Flat:
    def __init__(self, groups: _Groups, guard: Guard) -> None:
        self._groups, self._guard = groups, guard

    def encode(self) -> Column:
        with self._guard():
            return vectors.encode([one for one in self._groups.every() if isinstance(one, Values)])

    def texts(self, rows: Rows) -> list[str]:
        distinct, places = np.unique(rows % self._groups.size, return_inverse=True)
        with self._guard():
            texts = self._texts(distinct)
        return list(map(texts.__getitem__, places.tolist()))

    def _texts(self, rows: Rows) -> list[str]:
        budget, texts = Budget(), []
        for vector, own in self._groups.holding(rows):
            assert isinstance(vector, Values)
            texts += vector.texts(own, budget)
        return texts


class _Listed(_Flat):
    """Each list is one cell, as in a JSON file."""

    def encode(self) -> Column:
        with self._guard():
            return self._stored(np.arange(self._groups.size)).encode()

    def list_cells(self) -> Iterator[str]:
        """Those that are not empty. The reader stops asking once it has seen enough."""
        size = self._groups.size
        for start, stop in ((0, min(size, HEAD_ROWS)), (HEAD_ROWS, size)):
            for lists, own in self._groups.holding(np.arange(start, stop)):
                assert isinstance(lists, Lists)
                filled = start + np.flatnonzero(lists.sizes(own))
                start += len(own)
                for first in range(0, len(filled), _LISTS_AT_ONCE):
                    yield from self._texts(filled[first : first + _LISTS_AT_ONCE])

    def _texts(self, rows: Rows) -> list[str]:
        return self._stored(rows).texts(np.arange(len(rows))) if len(rows) else []

    def _stored(self, rows: Rows) -> Stored:
        [(_, stored)] = _as_records("", {(): self._groups}, rows, ())
        return stored


def _as_records(
    title: str, members: Mapping[Path, _Groups], rows: Rows, records: Sequence[str]
) -> list[tuple[str, Stored]]:
    """`members` go by their paths in the column: an empty one, unless it is a struct."""
    from judge_calibrator.read.records import RecordColumns

    found, budget = RecordColumns(records=records), Budget()
    for batch in batches(len(rows)):
        values = {
            path: [
                one
                for part, own in groups.holding(rows[batch])
                for one in part.objects(own, budget)
            ]
            for path, groups in members.items()
        }
        cells = values.get(()) or [_struct(values, row) for row in range(len(rows[batch]))]
        found.add_columns(len(cells), [(title, cells)])
    return found.finish()


def _struct(values: Mapping[Path, list[Any]], row: int) -> dict[str, Any]:
    """Without its nulls, which are how a struct says that a row lacks a key."""
    struct: dict[str, Any] = {}
    for (*parents, key), own in values.items():
        if own[row] is not None:
            inner = struct
            for parent in parents:
                inner = inner.setdefault(parent, {})
            inner[key] = own[row]
    return struct
