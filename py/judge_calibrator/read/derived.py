"""Tables made from others. Their columns, too, are encoded only when asked for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.frozen import frozen
from judge_calibrator.read.assemble import Stored, on_demand
from judge_calibrator.read.cells import Cells, Column, gather, group_keys, merge_spellings
from judge_calibrator.read.nesting import FLAT
from judge_calibrator.read.table import Table
from judge_calibrator.spellings import fold

OWN_ROW = "row in its file"


@frozen
class Part:
    """A column of a table, or some of its rows."""

    table: Table
    name: str
    rows: NDArray[np.intp] | None = None

    def __len__(self) -> int:
        return len(self.table.row_numbers if self.rows is None else self.rows)

    def encode(self) -> Column:
        codes, values = whole = self.table.columns[self.name]
        if self.rows is None:
            return whole
        codes = gather(codes, self.rows)
        own, firsts = group_keys(codes)
        used = codes[firsts]
        return Column(own, values[used] if isinstance(values, Cells) else _at(values, used))

    def texts(self, rows: NDArray[np.intp]) -> list[str]:
        return self.table.cells(self.name, rows if self.rows is None else self.rows[rows])


def _at(values: Sequence[str], codes: NDArray[np.int32]) -> list[str]:
    return [values[code] for code in codes.tolist()]


@frozen
class Constant:
    text: str
    size: int

    def __len__(self) -> int:
        return self.size

    def encode(self) -> Column:
        return Column(np.zeros(self.size, np.int32), [self.text][: self.size])

    def texts(self, rows: NDArray[np.intp]) -> list[str]:
        return [self.text] * len(rows)


@frozen
class Numbers:
    """Whole numbers, which are spelled only when they are asked for."""

    values: NDArray[np.int32]
    prefix: str = ""

    def encode(self) -> Column:
        codes, firsts = group_keys(self.values)
        return Column(codes, self.texts(firsts))

    def texts(self, rows: NDArray[np.intp]) -> list[str]:
        return [f"{self.prefix}{value}" for value in self.values[rows].tolist()]


@frozen
class EndToEnd:
    parts: Sequence[Part | Constant]

    def encode(self) -> Column:
        columns = [part.encode() for part in self.parts]
        offsets = np.cumsum([0, *(len(column.values) for column in columns)]).tolist()
        codes = np.concatenate([c.codes + at for c, at in zip(columns, offsets, strict=False)])
        return merge_spellings(codes, chain.from_iterable(column.values for column in columns))

    def texts(self, rows: NDArray[np.intp]) -> list[str]:
        starts = np.cumsum([0, *map(len, self.parts)])
        found = np.empty(len(rows), object)
        for index, own in by_span(starts, rows):
            found[own] = self.parts[index].texts(rows[own] - starts[index])
        return list(found)


def by_span(
    starts: NDArray[np.integer], rows: NDArray[np.integer]
) -> list[tuple[int, NDArray[np.intp]]]:
    """Each span that has any of these rows, and which they are. `starts` ends with the last end."""
    if len(starts) == 2:
        return [(0, own)] if len(own := np.flatnonzero(rows >= 0)) else []
    spans = starts.searchsorted(rows, "right").astype(np.int16)  # sorted by radix, in linear time
    order = np.argsort(spans, kind="stable")
    ends = np.bincount(spans, minlength=len(starts)).cumsum()
    return [(at, order[ends[at] : ends[at + 1]]) for at in np.flatnonzero(np.diff(ends)).tolist()]


def rebuilt(
    table: Table, stored: Mapping[str, Stored], row_numbers: NDArray[np.int32], **changes: Any
) -> Table:
    """With other columns and rows."""
    columns, head, fetch = on_demand(stored, len(row_numbers))
    return replace(
        table, columns=columns, head=head, fetch=fetch, row_numbers=row_numbers, **changes
    )


def whole(table: Table) -> dict[str, Stored]:
    return {name: Part(table, name) for name in table.columns}


def as_saved(table: Table) -> Table:
    """Without the columns that were derived from its lists."""
    own = {name: part for name, part in whole(table).items() if name not in table.nesting.derived}
    return rebuilt(table, own, table.row_numbers, nesting=FLAT)


def taken(table: Table, rows: NDArray[np.intp]) -> Table:
    stored = {name: Part(table, name, rows) for name in table.columns}
    return rebuilt(table, stored, table.row_numbers[rows])


def stacked(tables: Sequence[Table]) -> Table:
    """One after another. Its rows are numbered through, and a column that one lacks is blank."""
    if len(tables) == 1:
        return tables[0]

    def part(table: Table, name: str) -> Part | Constant:
        own = name if name in table.columns else folded[id(table)].get(fold(name))
        return Part(table, own) if own else Constant("", len(table.row_numbers))

    folded = {id(table): {fold(name): name for name in table.columns} for table in tables}
    names = {fold(name): name for table in tables[::-1] for name in table.columns}.values()
    stored: dict[str, Stored] = {n: EndToEnd([part(table, n) for table in tables]) for n in names}
    numbers = np.concatenate([table.row_numbers for table in tables])
    stored[OWN_ROW] = Numbers(numbers)
    return rebuilt(
        tables[0],
        stored,
        np.arange(1, len(numbers) + 1, dtype=np.int32),
        name=f"{tables[0].name} and {len(tables) - 1:,} more",
        unreadable={f"{why} ({t.name})": at for t in tables for why, at in t.unreadable.items()},
        decimal_comma=any(table.decimal_comma for table in tables),
        sheet=None,
        places=[*tables[0].places, OWN_ROW],
    )


def changed(table: Table, change: Callable[[Table], Table]) -> Table:
    """An export may yet be made again with its criteria as columns, and is then changed too."""
    found = change(table)
    if not (found.origin and (again := found.origin.by_output)):
        return found
    return replace(found, origin=replace(found.origin, by_output=lambda: change(again())))


def free_name(name: str, *tables: Table) -> str:
    """For a column to be added."""
    taken = {column.casefold() for table in tables for column in table.columns}
    while name.casefold() in taken:
        name += "_"
    return name
