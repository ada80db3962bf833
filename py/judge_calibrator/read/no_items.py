"""Rows that lie among a table's items and are none: titles, units and totals."""

import math
import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.read.grid import Grid
from judge_calibrator.read.likeness import (
    Look,
    Row,
    amount,
    column,
    has_digit,
    is_number,
    looks,
    mostly,
)
from judge_calibrator.spellings import NULLS

TITLE_ROW = "a title or note above the table, not an item"
UNITS_ROW = "units or descriptions under the header, not an item"
SUMMARY_ROW = "a total or average under the table, not an item"
NO_ITEMS = (TITLE_ROW, UNITS_ROW, SUMMARY_ROW)

_MOST_ROWS = 3
_LONGEST_UNIT = 60
_NO_UNIT = frozenset("-–—")
_UNIT = re.compile(
    r"(in )?([%#$€£]|ms|s|secs?|(milli)?seconds|mins?|minutes|tokens|words|chars|characters|points"
    r"|pts|percent|usd|eur|gbp|cents)|out of \d+|-?\d+ ?= ?\w.*|yyyy.mm.dd.*"
)
_TYPE = re.compile(
    r"(u?int|float|double)\d*|integer|number|numeric|decimal|real|dbl|[iuf](8|16|32|64)|str(ing)?"
    r"|(free )?text|(var)?char(acter)?(\(\d+)?|chr|object|bool(ean)?|logical|lgl|binary|factor|fct"
    r"|categor(y|ical)|enum|ordinal|nominal|date(time)?(64\[\w+)?|timestamp"
)
_RANGE = re.compile(r"(?:[a-z]+ \(?)?(-?\d+(?:\.\d+)?) ?(?:[-–—]|\.{2,3}|to) ?(\d+(?:\.\d+)?)")
_OR = re.compile(r" ?[/|] ?| or ")
_SUMMARY = re.compile(
    r"\**(?:grand )?(?:totals?|sum|average|avg|mean|overall)"
    r"(?: (?:rows|items|count|pass(?:e[sd])?))?(?: ?\((?:n ?= ?)?\d+ ?\w*\))?(?:: ?[\d.,%]*)?\**",
    re.IGNORECASE,
)
_TALLY = re.compile(r"(\d++)(?:(?: ?/ ?| of )\d++| [a-z]++)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})++")
_FEWEST_ITEMS = 5
_BEYOND_CHANCE = 20
"""With this many items, one does not equal the others' sum or exact mean by chance."""


def rows_of_units(names: Row, rows: Sequence[Row]) -> int:
    """How many of these rows, which follow the header, only describe the columns."""
    rows = list(takewhile(names.__ne__, rows))  # Joined files repeat their units too.
    for count, row in enumerate(rows[:2], 1):
        if any(cell.startswith('{"ImportId":') for cell in row):  # Qualtrics, after its questions
            return count
    for count in range(min(_MOST_ROWS, len(rows) - 1), 0, -1):
        if all(_describes(names, row, rows[count:]) for row in rows[:count]):
            return count
    return 0


def _describes(names: Row, row: Row, items: Sequence[Row]) -> bool:
    cells = {p: cell for p, cell in enumerate(row) if cell and cell not in _NO_UNIT}
    lacks_id = len(row) > 1 and cells.get(0, "(")[0] == "(" and _are_ids(items, 0)
    if not cells:
        return lacks_id
    bare = {p: cell[:_LONGEST_UNIT].lower().strip("()[]<> ") for p, cell in cells.items()}
    units = {p for p in cells if _is_unit(bare[p], partial(column, items, p))}
    types = {p for p in cells if _TYPE.fullmatch(bare[p])}
    letters = {p: _letters(name[:_LONGEST_UNIT]) for p, name in enumerate(names)}
    restated = {p for p in cells if _letters(bare[p]) == (letters.get(p) or None)}
    if not (units or len(types) > 1 or len(restated) > 1 or lacks_id):
        return False
    found = {p: look for p, look in looks(row, items).items() if p in cells}
    named = {p for p, look in found.items() if look in (Look.UNLIKE, Look.HEADING)}
    if Look.VALUE in found.values():
        return False
    if len(restated & named) > 1:
        return True
    aside = {p for p, cell in cells.items() if cell[0] in "([" and found[p] is Look.NEUTRAL}
    if cells.keys() - units - types - named - aside:
        return False
    # Words under names that repeat or are missing may be the rest of the header.
    is_named = len({letters.get(p) for p in cells} - {None, ""}) == len(cells)
    is_remark = len(cells) > 1 or row[min(cells)][0] == "("
    return bool(
        units or (len(types) > 1 and types & named) or (lacks_id and is_named and is_remark)
    )


def _are_ids(items: Sequence[Row], place: int) -> bool:
    cells = set(column(items, place))
    return len(cells) == len(items) > 2 and mostly(has_digit, cells)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name)).lower()


def _is_unit(text: str, below: Callable[[], list[str]]) -> bool:
    if _UNIT.fullmatch(text):
        return 2 * sum(map(is_number, below())) >= len(below())
    if ends := _RANGE.fullmatch(text):
        low, high = map(float, ends.groups())
        within = [low <= amount(cell) <= high for cell in below()]
        return low < high and 10 * sum(within) >= 9 * len(within)
    if len(choices := set(_OR.split(text))) < 2 or text in ("n/a", "#n/a"):
        return False
    return 10 * sum(cell.lower() in choices for cell in below()) >= 7 * len(below())


def summary_rows(grid: Grid, sample: Sequence[Row], only_named: bool) -> int:
    """How many of the last rows sum up the others. `sample` holds the first ones."""
    last = [grid.row(row) for row in range(max(0, len(grid) - _MOST_ROWS), len(grid))]
    for count in range(len(last), 0, -1):
        items, first = grid.take(slice(-count)), sample[: len(grid) - count]
        unnamed = (row for row in last[-count:] if not _is_named(row, items))
        if all(not only_named and _sums_up(row, items, first) for row in unnamed):
            return count
    return 0


def _is_named(row: Row, items: Grid) -> bool:
    """Whether it begins with a word such as "Total" that no item has there."""
    place, label = next(((place, cell) for place, cell in enumerate(row) if cell), (0, ""))
    return bool(_SUMMARY.fullmatch(label)) and label not in items.column(place).encode().values


def _sums_up(row: Row, items: Grid, sample: Sequence[Row]) -> bool:
    """Whether it has no id, and holds figures of the columns above that no item could hold."""
    cells = {place: cell for place, cell in enumerate(row) if cell and cell.lower() not in NULLS}
    cells = {place: _plain(cell, sample, place) for place, cell in cells.items()}
    if not has_digit(cells.get(0, "0")) and cells[0] not in column(sample, 0):
        del cells[0]  # such as "Pass rate"
    if len(items) < _FEWEST_ITEMS or not cells or not all(map(is_number, cells.values())):
        return False
    unnamed = any(
        _is_full(items, place)
        for place, cell in enumerate(row)
        if not cell and (not any(row[:place]) or _are_ids(sample, place))
    )
    # An item may hold half a point.
    is_foreign = partial(_is_foreign, finer=1 if unnamed else 2)
    # The sample spares nearly every table a look at whole columns.
    if not unnamed and not (
        len(items) >= (_BEYOND_CHANCE if len(cells) == 1 else 2 * _FEWEST_ITEMS)
        and all(is_foreign(cell, column(sample, place)) for place, cell in cells.items())
    ):
        return False
    whole = cache(lambda place: items.column(place).encode())
    figures = {p for p, cell in cells.items() if _is_figure_of(cell, *whole(p))}
    foreign = {p for p, cell in cells.items() if is_foreign(cell, whole(p).values)}
    if not unnamed:
        return len(figures & foreign) == len(cells)
    digits = sum(len(re.sub(r"\D", "", cells[p]).strip("0")) for p in figures if "." in cells[p])
    return len(figures | foreign) == len(cells) and bool(figures & foreign or digits > 3)


def _plain(cell: str, sample: Sequence[Row], place: int) -> str:
    """The number in "15/20" or "15 pass" under words, and in "6,000" under plain numbers."""
    if tally := _TALLY.fullmatch(cell):
        return cell if any(map(has_digit, column(sample, place))) else tally[1]
    is_grouped = _THOUSANDS.fullmatch(cell) and "," not in "".join(column(sample, place))
    return cell.replace(",", "") if is_grouped else cell


def _is_full(items: Grid, place: int) -> bool:
    cells = items.column(place)
    return bool((cells.ends > cells.starts).all())


def _decimals(cell: str) -> int:
    return len(cell.replace(",", ".").partition(".")[2].rstrip("% "))


def _is_foreign(cell: str, others: Sequence[str], finer: int) -> bool:
    """Whether it is a number among words, beyond the others, or written more finely."""
    numbers = [other for other in others if is_number(other)]
    if not numbers or (cell.endswith("%") and not any(n.endswith("%") for n in numbers)):
        return True
    return amount(cell) > max(map(amount, numbers)) or (
        amount(cell) % 1 > 0 and _decimals(cell) >= finer + max(map(_decimals, numbers))
    )


def _is_figure_of(cell: str, codes: NDArray[np.int32], values: Sequence[str]) -> bool:
    """Whether it is the column's sum or mean, or the count or share of one value, as rounded."""
    counts = np.bincount(codes, minlength=len(values)) * [bool(value) for value in values]
    amounts = np.array([amount(value) for value in values])
    numeric, filled = ~np.isnan(amounts), counts.sum()
    if filled < _FEWEST_ITEMS:
        return False
    if numeric.any():
        total, count = float(counts[numeric] @ amounts[numeric]), counts[numeric].sum()
        figures = np.array([total, total / count])
    else:
        figures = np.concatenate([counts, counts / filled, counts / len(codes), [filled]])
    if cell.endswith("%"):
        figures = np.concatenate([100 * figures[figures <= 1], figures[1:] * numeric.any()])
    rounding = 0.5 * 10.0 ** -min(_decimals(cell), 9) * (1 + 1e-9)
    slack = min(rounding, abs(amount(cell)) / 8)  # 1 is not 0.5, rounded
    return bool(math.isfinite(figures.sum()) and (abs(figures - amount(cell)) <= slack).any())
