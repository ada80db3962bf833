"""Columns that name or group rows: ids, clusters, text, systems, slices."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from typing import overload

import numpy as np

from judge_calibrator.data.codes import ABSENT, Codes, Mask, combine, compact, first_of
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.cues import is_key
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.roles import MAX_JUDGES
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.read.cells import gather, number, places_as_written
from judge_calibrator.spellings import Value, fold, quote, value_of

MAX_GROUPS = {
    "criterion": 200,
    "system": 200,
    "judge_name": MAX_JUDGES,
    "rater_name": 1000,
    "stratum": 1000,
    "slice": 1000,
    "split": 20,
    "probe": 200,
}
_SPELLINGS_PER_GROUP = 10
_MOST_INTERPRETED = 50_000
_DECIMALS_KEPT = 8
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0+")


class LazyNames(Sequence[str]):
    """Names worked out when asked for, since there may be millions."""

    def __init__(self, size: int, name: Callable[[int], str]) -> None:
        self._positions = range(size)
        self._name = name

    def __len__(self) -> int:
        return len(self._positions)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self._name(position) for position in self._positions[index]]
        return self._name(self._positions[index])


@frozen
class Key:
    """A code for each row, into names of which at most one is blank."""

    codes: Codes
    names: Sequence[str]

    @cached_property
    def empty(self) -> Mask:
        """The rows whose cell is blank, or whose file lacks the column."""
        try:
            blank = self.names.index("")
        except ValueError:
            blank = ABSENT
        return np.asarray((self.codes == blank) | (self.codes == ABSENT))

    def name_at(self, row: int) -> str:
        return "" if self.codes[row] == ABSENT else self.names[self.codes[row]]


@frozen
class _CompoundKey(Key):
    parts: Sequence[Key]

    @cached_property
    def empty(self) -> Mask:
        return np.asarray(np.logical_and.reduce([part.empty for part in self.parts]))


def exact_key(rows: Rows, pick: Pick) -> Key:
    """Ids keep their letter case. One file's are not even looked at."""
    columns = rows.columns(pick)
    if len(columns) > 1:
        if (where := tuple(pick.where.items())) not in rows.keys:
            merged, ids = _merged_ids(rows, pick)
            rows.keys[where] = Key(_recoded(rows, pick, merged), ids)
        key: Key = rows.keys[where]
        return key
    ((index, column),) = columns.items()
    return Key(rows.end_to_end({index: column.codes}), column.values)


def verbatim_key(rows: Rows, pick: Pick) -> Key:
    """Codes that are equal only where the cells are, letter for letter."""
    if len(pick.where) == 1:
        return exact_key(rows, pick)
    merged, cells = number(_spellings(rows, pick))
    return Key(_recoded(rows, pick, merged), cells)


def _merged_ids(rows: Rows, pick: Pick) -> tuple[Codes, Sequence[str]]:
    first, *others = (column.values for column in rows.columns(pick).values())
    if len(others) == 1 and (places := places_as_written(others[0], first)) is not None:
        return np.concatenate([np.arange(len(first), dtype=np.int32), places]), first
    return number(_as_resaved(_spellings(rows, pick)))


def meant_codes(rows: Rows, pick: Pick) -> Codes:
    """Codes that are equal where cells are, less what saving a file again does to them."""
    columns = rows.columns(pick)
    found = sum(len(column.values) for column in columns.values())
    if len(columns) == 1 or found > _MOST_INTERPRETED or is_key(pick.name):
        return exact_key(rows, pick).codes
    merged, _ = number(
        _as_meant(cell, rows.tables[index].decimal_comma)
        for index, column in columns.items()
        for cell in column.values
    )
    return _recoded(rows, pick, merged)


def _as_meant(cell: str, decimal_comma: bool) -> Value:
    value = value_of(cell, decimal_comma)
    if isinstance(value, str):
        return {"true": 1.0, "false": 0.0}.get(value, value)
    return round(value, _DECIMALS_KEPT)


def id_key(rows: Rows) -> Key | None:
    parts = [exact_key(rows, pick) for pick in rows.ids]
    if len(parts) < 2:
        return parts[0] if parts else None
    codes, used, _ = compact(combine([part.codes for part in parts]))
    first = first_of(codes, np.arange(rows.size), len(used))

    def name(code: int) -> str:
        cells = [part.name_at(first[code]) for part in parts]
        return " / ".join(cells) if any(cells) else ""

    return _CompoundKey(codes, LazyNames(len(used), name), parts)


def text_key(rows: Rows, pick: Pick) -> Key:
    """Each row is its own code, so that no text is read until it is asked for."""
    starts = rows.starts.tolist()

    def name(row: int) -> str:
        index = bisect_right(starts, row) - 1
        return rows.tables[index].cells(pick.where[index], [row - starts[index]])[0]

    codes = rows.end_to_end({index: rows.of_tables([index]) for index in pick.where})
    return Key(codes, LazyNames(rows.size, name))


def group_key(rows: Rows, pick: Pick) -> Key:
    """Groups ignore letter case and spacing, and are few."""
    most = MAX_GROUPS[pick.role]
    found = max(len(column.values) for column in rows.columns(pick).values())
    if found <= most * _SPELLINGS_PER_GROUP:
        spellings = _spellings(rows, pick)
        merged, names = number(_without_zero_decimals(fold(cell)) for cell in spellings)
        found = sum(map(bool, names))
        if found <= most:
            first = first_of(merged, np.arange(len(spellings)), len(names))
            return Key(_recoded(rows, pick, merged), [spellings[at] for at in first.tolist()])
    raise InputError(
        f"{quote(pick.name)} has {found:,} different values, and the limit is {most:,}. "
        "Choose a column that sorts the rows into fewer groups.",
        pick.role,
    )


def _as_resaved(ids: list[str]) -> list[str]:
    """Ids less what a trip through another program adds or takes: ".0", and opening quotes."""
    together = "".join(ids)
    if '"' not in together and ".0" not in together and ",0" not in together:
        return ids
    return [
        cell.replace('"', "") if cell[:1] == '"' else _without_zero_decimals(cell) for cell in ids
    ]


def _without_zero_decimals(cell: str) -> str:
    whole = cell.endswith("0") and _WHOLE_NUMBER.fullmatch(cell)
    return whole[1] if whole else cell


def _recoded(rows: Rows, pick: Pick, merged: Codes) -> Codes:
    """The rows' codes, given a new code for every spelling of each file in turn."""
    parts, start = {}, 0
    for index, column in rows.columns(pick).items():
        parts[index] = gather(merged[start:], column.codes)
        start += len(column.values)
    return rows.end_to_end(parts)


def _spellings(rows: Rows, pick: Pick) -> list[str]:
    return list(chain.from_iterable(column.values for column in rows.columns(pick).values()))
