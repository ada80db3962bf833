"""Which of a table's first rows name its columns, if any does, and where its items begin."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from judge_calibrator.answers import Answer
from judge_calibrator.frozen import frozen
from judge_calibrator.read import limits
from judge_calibrator.read.likeness import (
    KEY,
    Look,
    Row,
    column,
    has_digit,
    is_heading,
    is_number,
    looks,
)
from judge_calibrator.read.no_items import rows_of_units
from judge_calibrator.spellings import listing

_OFTEN = 3
_INDEX_ROWS = 6
_MOST_TITLES = 3


@frozen
class Header:
    """Rows are places in the sample."""

    names: Sequence[str]
    """All blank where the table has none."""
    rows: range
    main: int = 0
    """The one of them that reaches the last column, or else the first item."""
    units: int = 0
    """How many rows after them describe the columns."""
    is_plain: bool = True
    """Whether its cells are sure to be no item, here or where they come again."""

    @property
    def end(self) -> int:
        return self.rows.stop + self.units


class _Evidence(NamedTuple):
    """How many of a row's cells have each look."""

    values: int
    doubtful: int
    neutral: int
    unlike: int
    headings: int

    @staticmethod
    def of(row: Row, below: Sequence[Row]) -> "_Evidence":
        found = looks(row, below)
        if _is_numbered(row) and all(
            is_number(row[place]) or look is not Look.VALUE for place, look in found.items()
        ):
            has_index = _has_index([row, *below], 0)
            for place in [place for place in found if is_number(row[place])]:
                is_unlike = has_index or not any(map(is_number, column(below, place)))
                found[place] = Look.UNLIKE if is_unlike else Look.DOUBTFUL
        tally = Counter(found.values())
        # A name is often a word that its column holds, such as "pass", but seldom an id.
        tally[Look.VALUE] += sum(has_digit(row[p]) for p in found if found[p] is Look.VALUE)
        return _Evidence(*(tally[look] for look in Look))

    @property
    def for_names(self) -> int:
        return self.unlike + self.headings

    @property
    def are_names(self) -> bool:
        if not self.values:
            return bool(self.for_names or not self.doubtful)
        return self.for_names + bool(self.headings) > self.values

    @property
    def is_item(self) -> bool:
        return not self.for_names and self.values > bool(self.neutral)


def find(rows: Sequence[Row], numbers: Sequence[int], said: bool | None) -> Header:
    """From rows that are not blank, their numbers, and whether the user says there is a header."""
    top, header, found = _likeliest(rows)
    # One answer holds for all files, some of which may have a header that nobody could doubt.
    is_evident = found.headings and not found.values
    is_under_item = header.rows.start and _Evidence.of(rows[top - 1], rows[top:]).is_item
    are_names = found.are_names and bool(found.headings or not is_under_item)
    if said or (are_names and (said is None or is_evident)):
        is_plain = found.headings or (found.unlike and len(header.names) > 1)
        return replace(header, is_plain=are_names and bool(is_plain))
    if said is None and not found.is_item:
        raise either_way(rows[top], numbers[top])
    top = next((above for above in range(top) if _is_sparse_item(rows[above], rows[top:])), top)
    widths = Counter(map(len, rows[top:]))
    usual = max(width for width, count in widths.items() if 10 * count >= max(widths.values()))
    return Header([""] * usual, range(top, top), top)


def either_way(row: Row, number: int) -> limits.Unreadable:
    return limits.Unreadable(
        f"row {number:,} ({listing(filter(None, row), 4)}) could be the columns' names, "
        "or the first item.",
        "header",
        [
            Answer(f"Row {number:,} is an item", header="no"),
            Answer(f"Row {number:,} names the columns", header="yes"),
        ],
    )


def _likeliest(rows: Sequence[Row]) -> tuple[int, Header, _Evidence]:
    """The row that is the header if any is, that header, and what its cells say."""
    filled = [[place for place, cell in enumerate(row) if cell] for row in rows]
    uses = Counter(place for places in filled for place in places)
    usual = [place for place, used in uses.items() if 3 * used >= len(rows)] or [0]
    fewest = min(max(2, len(usual) / 2), max(map(len, filled)))
    wide = [i for i, places in enumerate(filled) if len(places) >= fewest or _has_index(rows, i)]
    # A title or note can have several cells too, but stops short of the table's last column.
    full = (i for i in wide if filled[i][-1] >= max(usual) and not rows[i][0].startswith("# "))
    first = next(full, wide[0])
    top, header, found = best = _tried(rows, first)
    if _has_row_names(rows, first - 1) or _has_row_names(rows, first):
        top -= _has_row_names(rows, first - 1)
        return _tried([*rows[:top], ["", *rows[top]], *rows[top + 1 :]], top)
    if found.headings and found.are_names:
        return best
    if header.end == first + 1 < len(rows) and sum(map(is_heading, rows[first + 1])) > 1:
        under = _tried(rows, first + 1)
        if under[2].headings > 1 and not (
            under[2].values or found.values
        ):  # a title as wide as the table
            return under
    # A header whose last column has no name stops short too.
    for index in [i for i in wide if i < first and not _is_note(rows[i])][::-1][:_MOST_TITLES]:
        above = _tried(rows, index)
        if above[2].are_names and (above[2].headings or not found.are_names):
            return above
    return best


def _tried(rows: Sequence[Row], top: int) -> tuple[int, Header, _Evidence]:
    header, cells = _header_at(rows, top), set(rows[top])
    below = [row for row in rows[header.end :] if row[0] not in cells or set(row) != cells]
    above = [r for r in rows[: header.rows.start] if len(r) == len(rows[top]) and not _is_note(r)]
    found = _Evidence.of(rows[top], below + above)
    # Joined files repeat their header, but not often.
    again = len(rows) - header.end - len(below)
    is_common_word = len(cells) == 1 and not found.headings and 10 * again > len(below)
    if again >= _OFTEN and (is_common_word or not found.for_names):
        found = _Evidence.of(rows[top], rows[header.end :])
    return top, header, found


def _header_at(rows: Sequence[Row], top: int) -> Header:
    names, start, stop = rows[top], top, top + 1
    if top and _repeated(names) and (joined := _joined(rows[top - 1], names)):
        names, start = joined, top - 1
    elif _has_second_row(rows, top) and (joined := _joined(names, rows[stop])):
        names, stop = joined, stop + 1
    # pandas gives the index's name a row of its own.
    if stop < len(rows) - 1 and not (names[0] or any(rows[stop][1:])):
        look = looks(rows[stop], rows[stop + 1 :]).get(0)
        if look is Look.HEADING or (look is Look.UNLIKE and stop - start > 1):
            names, stop = [rows[stop][0], *names[1:]], stop + 1
    return Header(names, range(start, stop), top, rows_of_units(names, rows[stop:]))


def _has_second_row(rows: Sequence[Row], top: int) -> bool:
    """Whether some of this row's names span columns, which the next row tells apart."""
    upper, below = rows[top], rows[top + 1 :]
    if len(below) < 2:
        return False
    lower = below[0]
    spans = any(name and not above for above, name in zip(upper[1:], lower[1:], strict=False))
    if not (_repeated(upper) or spans) or rows_of_units(upper, below):
        return False
    found, repeated = _Evidence.of(lower, below[1:]), len(_repeated(lower))
    is_set_off = not found.neutral and found.unlike > 1 and (repeated or not lower[0])
    return not (found.values or found.doubtful) and bool(
        found.headings or repeated > 1 or is_set_off
    )


def _joined(upper: Row, lower: Row) -> list[str] | None:
    """The names that two rows make, if no two are the same. The lower may be enough."""
    names, repeated, group = [], _repeated(lower), ""
    is_enough = not (repeated or _repeated(upper))
    for above, name in zip_longest(upper, lower, fillvalue=""):
        group = above or group
        parts = [name or above] if is_enough else [group if name in repeated else above, name]
        names.append(" ".join(dict.fromkeys(filter(None, parts))))
    return None if _repeated(names) or _is_note(upper) else names


def _repeated(row: Row) -> set[str]:
    return {cell for cell, count in Counter(row).items() if cell and count > 1}


def _is_sparse_item(row: Row, below: Sequence[Row]) -> bool:
    found = set(looks(row, below).values())
    is_in_line = len(row) == len(below[0]) and found.isdisjoint([Look.UNLIKE, Look.HEADING])
    return not _is_note(row) and (Look.VALUE in found or is_in_line)


def _is_note(row: Row) -> bool:
    return row[0].startswith("# ") or row[0].endswith(":")


def _is_numbered(row: Row) -> bool:
    """As pandas numbers columns, or people their raters."""
    numbers = [cell for cell in row if is_number(cell)]
    from_zero = [str(place) for place in range(len(numbers) + 1)]
    if len(numbers) == 1:
        return [cell for cell in row if cell] == ["0"]
    return numbers in (from_zero[:-1], from_zero[1:])


def _has_index(rows: Sequence[Row], top: int) -> bool:
    """pandas numbers the rows from 0, under a blank cell."""
    first = rows[top : top + _INDEX_ROWS]
    place = not any(row[0] for row in first)  # Markdown begins with a separator.
    cells = ["".join(row[place : place + 1]) for row in first]
    return len(first) > 2 and cells == ["", *map(str, range(len(first) - 1))]


def _has_row_names(rows: Sequence[Row], top: int) -> bool:
    """R writes the number of each row, and no cell above them."""
    below = rows[top + 1 :]
    if top < 0 or not below or any(len(row) != len(rows[top]) + 1 or not row[-1] for row in below):
        return False
    firsts = [row[0] for row in below]
    if not all(map(str.isdecimal, firsts)) or len(set(firsts)) < len(firsts):
        return False
    # Otherwise they are the ids, and it is the last column that has no name.
    has_other_ids = len({row[1] for row in below}) == len(below) > 2
    is_count = firsts == [str(n) for n in range(1, len(below) + 1)]
    return has_other_ids if KEY.fullmatch(rows[top][0]) else is_count and len(rows[top]) > 1
