"""A row for each element of a list, level by level along a path."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.frozen import frozen
from judge_calibrator.read import limits
from judge_calibrator.read.assemble import Stored
from judge_calibrator.read.cells import Column, group_keys, number
from judge_calibrator.read.derived import Numbers
from judge_calibrator.read.list_columns import ListColumn, decoded
from judge_calibrator.read.paths import EVERY, element, index_of
from judge_calibrator.read.records import RecordColumns
from judge_calibrator.spellings import quote

Rows = NDArray[np.int32]

_BATCH_TEXT = 1 << 18
_MOST_OUT_OF_STEP = 0.1
_ODD_ONES = 20


@frozen
class Field:
    title: str
    stored: Stored
    lists: ListColumn | None = None
    derived: bool = False
    """See `Nesting`, as for the next."""
    inherited: bool = False


def fields_of(columns: Sequence[tuple[str, Stored]], derived: bool = False) -> list[Field]:
    return [Field(title, stored, ListColumn.of(stored), derived) for title, stored in columns]


@frozen
class Level:
    """The records of a file, or the elements of one list in each row of the level above."""

    path: str
    """What the titles of its own fields begin with."""
    fields: Sequence[Field]
    parents: Rows
    """For each of its rows, the row of the level above."""
    place: Field | None = None
    """Each element's position or key."""
    is_keyed: bool = False
    in_step: Sequence[str] = ()
    """Its parents' other lists that have an element for each of its own."""


@frozen
class Repeated:
    """A parent's column, in the rows of its elements. They share each text, however long."""

    stored: Stored
    parents: Rows

    def encode(self) -> Column:
        column = self.stored.encode()
        codes, firsts = group_keys(column.codes[self.parents])
        return Column(codes, column.texts(self.parents[firsts]))

    def texts(self, rows: NDArray[np.intp]) -> list[str]:
        parents, places = np.unique(self.parents[rows].astype(np.intp), return_inverse=True)
        return Column(places.astype(np.int32), self.stored.texts(parents)).texts(slice(None))


@frozen
class _Keys:
    column: Column

    def encode(self) -> Column:
        return self.column

    def texts(self, rows: NDArray[np.intp]) -> list[str]:
        return self.column.texts(rows)


def levels_along(top: Level, path: str) -> list[Level] | None:
    """From the top to the list that the path names, or None if there is no such list."""
    levels, goes_on = [top], True
    while goes_on:
        above = levels[-1]
        holders = [f for f in above.fields if f.lists and f"{path}.".startswith(f"{f.title}.")]
        if not holders:
            return levels if above.path == path else None
        holder = max(holders, key=lambda field: len(field.title))
        others = [field for field in above.fields if field is not holder]
        step = path[len(holder.title) + 1 :].partition(".")[0]
        level = _elements(holder, step, path, others)
        replaced = {field.title for field in level.fields}
        levels[-1:] = replace(above, fields=[f for f in others if f.title not in replaced]), level
        # What a key, a place or a star leads to may be a list in its turn.
        goes_on = holder.title != path or level.is_keyed
    return levels


def _elements(holder: Field, step: str, path: str, others: Sequence[Field]) -> Level:
    assert holder.lists
    index = index_of(step)
    own = f"{holder.title}.{step}" if step == EVERY or index is not None else holder.title
    is_keyed = not any(isinstance(cell, list) for cell in holder.lists.sample)
    columns = RecordColumns(records=[path] if own != path else [])
    sizes: list[int] = []
    keys: list[str] = []
    for cells in _decoded_batches(holder.stored):
        values: list[Any] = []
        for cell in cells:
            if is_keyed and isinstance(cell, dict):
                keys += cell
                found = list(cell.values())
            elif is_keyed or not cell:
                found = []
            else:
                found = cell if isinstance(cell, list) else [cell]
                found = found if index is None else [element(found, index)]
            sizes.append(len(found))
            values += found
        limits.check_count(
            columns.size + len(values), limits.ROWS, f"elements in {quote(holder.title)}"
        )
        columns.add_columns(len(values), [(own, values)])
    parents = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    fields, name = fields_of(columns.finish()), without_stars(holder.title)
    if is_keyed:
        return Level(own, fields, parents, Field(f"{name}.key", _Keys(Column(*number(keys)))), True)
    if index is not None:
        return Level(own, fields, parents)
    places = (np.arange(len(parents)) - np.searchsorted(parents, parents)).astype(np.int32)
    beside = {other.title: _in_step(other, sizes, parents) for other in others}
    return Level(
        own,
        [*fields, *chain(*beside.values())],
        parents,
        Field(f"{name}.position", Numbers(places)),
        in_step=[title for title, found in beside.items() if found],
    )


def without_stars(path: str) -> str:
    return path.replace(f".{EVERY}", "")


def _in_step(field: Field, sizes: Sequence[int], parents: Rows) -> list[Field]:
    """The elements of a second list, if in nearly every parent it is as long as the first."""
    sample = field.lists.sample if field.lists else ()
    if {len(cell) for cell in sample if isinstance(cell, list)}.isdisjoint(sizes):
        return []
    columns, remaining = RecordColumns(), iter(sizes)
    matched = unmatched = 0
    for cells in _decoded_batches(field.stored):
        values: list[Any] = []
        for cell, size in zip(cells, remaining, strict=False):
            if not (cell and size):
                values += [None] * size
            elif isinstance(cell, list) and len(cell) == size:
                values += cell
                matched += 1
            else:  # Which goes with which is unknown, and the account lists this as no label.
                values += [f"list of {len(cell)} beside {size}"] * size
                unmatched += 1
        if unmatched > matched + _ODD_ONES:
            return []
        columns.add_columns(len(values), [(field.title, values)])
    if not matched or unmatched > _MOST_OUT_OF_STEP * (matched + unmatched):
        return []
    # Plain elements take the name of their list, and paths still lead into the whole of it.
    whole = ListColumn(Repeated(field.stored, parents), sample)
    return [
        replace(one, lists=one.lists or whole) if one.title == field.title else one
        for one in fields_of(columns.finish(), derived=True)
    ]


def _decoded_batches(stored: Stored) -> Iterator[list[Any]]:
    column = stored.encode()
    batch, size = [], 0
    for code in column.codes.tolist():
        cell = column.values[code]
        batch.append(decoded(cell))
        if (size := size + len(cell) + 1) > _BATCH_TEXT:
            yield batch
            batch, size = [], 0
    yield batch
