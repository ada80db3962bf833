"""CSV and its kin: cells separated by commas, tabs, semicolons, pipes or spaces."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.read import header as headers
from judge_calibrator.read import limits, separator
from judge_calibrator.read.assemble import assemble
from judge_calibrator.read.cells import gather
from judge_calibrator.read.grid import SPACE, Grid, GridColumn, byte_table, split
from judge_calibrator.read.header import Header
from judge_calibrator.read.likeness import Row
from judge_calibrator.read.no_items import SUMMARY_ROW, TITLE_ROW, UNITS_ROW, summary_rows
from judge_calibrator.read.source import Source
from judge_calibrator.read.table import Table
from judge_calibrator.spellings import listing

TOO_MANY_CELLS = "more cells than the header has names, so its columns may have shifted"
TOO_FEW_CELLS = "fewer cells than the header has names, so its columns may have shifted"

_DECLARED_SEPARATOR = re.compile(rb'"?sep=([\t -!#-~])"?[\t;,]*(?=[\r\n])', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"(?=.*(?:---|:-|-:))[-:]++")
_MOST_ABOVE_RULE = 4
_DECIMAL_COMMA = re.compile(r"[-+]?(?:0,\d+|\d+,(?:\d{1,2}|\d{4,}))")

Numbers = NDArray[np.int32]


def read(source: Source) -> Table:
    if declared := _DECLARED_SEPARATOR.match(source.data):
        grid = split(source.data, declared[1][0], source.progress)
        return tabulate(source.name, grid, source.header, first_row=1)
    found, may_be_spaced = separator.find(source.data)
    if may_be_spaced and b" " in source.data:
        from judge_calibrator.read import spaced

        if by_spaces := spaced.read_grid(source.data, source.progress):
            return tabulate(source.name, by_spaces, source.header)
    return tabulate(source.name, split(source.data, found, source.progress), source.header)


def tabulate(name: str, grid: Grid, has_header: bool | None, first_row: int = 0) -> Table:
    """The items within a grid. `has_header` is what the user has said, if anything."""
    rows = first_row + np.flatnonzero(~grid.blank_from(0)[first_row:]).astype(np.int32)
    sample = [grid.row(row) for row in rows[: separator.SAMPLE_ROWS]]
    if not any(map(any, sample)):
        raise limits.Unreadable("it is empty.")
    # Markdown draws a line under the header.
    for place, row in enumerate(sample[1:_MOST_ABOVE_RULE], 1):
        if _MARKDOWN_RULE.fullmatch("".join(row)) and (len(row) > 1 or sample.count(row) == 1):
            rows = np.delete(rows, place)
            del sample[place]
            break
    header = headers.find(sample, (rows[: len(sample)] + 1).tolist(), has_header)
    limits.check_count(len(header.names), limits.COLUMNS, "columns")
    items_under = partial(_items, name, grid, rows, sample, has_header)
    table = replace(items_under(header), readings=_readings(name, header, rows, has_header))
    if header.end != header.rows.start + 1 or SUMMARY_ROW in table.unreadable:
        alone = Header(sample[header.main], range(header.main, header.main + 1))
        return replace(table, earlier_reading=partial(items_under, alone, only_named_totals=True))
    return table


def _items(
    name: str,
    grid: Grid,
    rows: Numbers,
    sample: Sequence[Row],
    has_header: bool | None,
    header: Header,
    only_named_totals: bool = False,
) -> Table:
    rows, left_out = _under(header, grid, rows, sample, has_header)
    names, sample = header.names, sample[header.end :]
    limits.check_rows(len(rows))

    too_many, too_few = _ragged(_body(grid, rows), _width(names, sample))
    left_out |= {TOO_MANY_CELLS: rows[too_many], TOO_FEW_CELLS: rows[too_few]}
    rows = rows[~(too_many | too_few)]
    items = len(rows) - summary_rows(_body(grid, rows), sample, only_named_totals)
    rows, left_out[SUMMARY_ROW] = rows[:items], rows[items:]
    body = _body(grid, rows)
    columns = [
        (title, GridColumn(body, place))
        for place, title in enumerate(names)
        if title or _has_cells(body, place)
    ]
    decimal_comma = grid.separator == ord(";") or any(
        _DECIMAL_COMMA.fullmatch(cell) for row in sample for cell in row if "," in cell
    )
    numbered = {reason: places + 1 for reason, places in left_out.items()}
    return assemble(name, columns, rows + 1, numbered, decimal_comma)


def _under(
    header: Header, grid: Grid, rows: Numbers, sample: Sequence[Row], has_header: bool | None
) -> tuple[Numbers, dict[str, Numbers]]:
    """The rows below the header, less its repeats, and the rows around it that are no items."""
    below = rows[header.end :]
    if not header.rows:
        return below, {TITLE_ROW: rows[: header.end]}
    again = [
        _repeated_headers(_body(grid, below), below, sample[place])
        for place in range(header.rows.start, header.end)
        if header.is_plain or not has_header
    ]
    if any(again) and not header.is_plain:
        raise headers.either_way(header.names, rows[header.rows.start] + 1)
    units = [rows[header.rows.stop : header.end], *(below[at] for at in again[len(header.rows) :])]
    return np.delete(below, [*chain(*again)]), {UNITS_ROW: np.sort(np.concatenate(units))}


def _readings(name: str, header: Header, rows: Numbers, has_header: bool | None) -> list[str]:
    if not header.rows:
        return [
            f"{name} has no header, so row {rows[header.end] + 1:,} is an item, and columns are "
            'named by their place, as in "column 1".'
        ]
    first, last = rows[header.rows[0]] + 1, rows[header.rows[-1]] + 1
    names = listing(filter(None, header.names))
    if last > first:
        return [f"{name} names its columns in rows {first:,} to {last:,} together: {names}."]
    is_in_doubt = has_header is False or not header.is_plain
    return [f"{name} names its columns in row {first:,}, which is no item: {names}."] * is_in_doubt


def _body(grid: Grid, rows: Numbers) -> Grid:
    """These rows, which ascend. Nearly always they have no gap, and so need no copy."""
    unbroken = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
    return grid.take(slice(rows[0], rows[-1] + 1) if unbroken else rows)


def _has_cells(grid: Grid, place: int) -> bool:
    cells = grid.column(place)
    return any(cells[np.flatnonzero(cells.ends > cells.starts)])


def _width(names: Sequence[str], sample: Sequence[Row]) -> int:
    """How many cells a sound row has. Some programs add a separator to all but the header."""
    widths = Counter(len(names) if any(row[len(names) :]) else len(row) for row in sample)
    return max(len(names), max(widths, key=widths.__getitem__, default=0))


def _ragged(grid: Grid, width: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which rows have too many cells to be trusted, and which too few."""
    too_many, too_few = grid.widths > width, grid.widths < width
    if grid.separator == SPACE:  # any cell could be the missing one
        if (too_many | too_few).sum() > max(1, len(grid) / 20):
            raise separator.uneven_spaces()
    elif too_many.any() or too_few.any():
        # Where a sound row can end in a blank cell, a missing or extra blank means a shift.
        # Elsewhere it means only that blank cells at the end were left off or added.
        blank_end = grid.blank_from(width - 1)[grid.widths == width].any()
        if not blank_end:
            too_many &= ~grid.blank_from(width)
            if too_few.sum() > max(1, len(grid) / 20):  # a habit, not an accident
                too_few &= (grid.widths == 1) & (width > 2)
    return too_many, too_few


def _repeated_headers(body: Grid, rows: Numbers, header: Sequence[str]) -> list[int]:
    """Where in `rows` the header comes again, as it does in files joined end to end."""
    named = {place: name for place, name in enumerate(header) if name}
    names = list(named.values())
    if len(rows) < separator.SAMPLE_ROWS and any(
        body.data.count(n.encode()) == 1 for n in names[:2]
    ):
        return []  # as in nearly all of a folder's small files
    forms = ("{}", '"{}"', " {}", " {} ")
    spellings = [form.format(name).encode() for name in names for form in forms]
    beginnings = np.sort(np.array(spellings, "S8").view("<u8"))
    may_begin = byte_table(bytes(spelling[0] for spelling in spellings))
    data, suspects, grid = np.frombuffer(body.data, np.uint8), np.arange(len(rows)), body
    # Not the first column, which may begin with the next file's byte-order mark.
    for place in list(named)[1:5] or named:
        cells = grid.column(place)
        alike = np.flatnonzero(gather(may_begin, data.take(cells.starts, mode="clip")))
        words = cells[alike].words(cells.ends[alike] - cells.starts[alike], 1)[:, 0]
        alike = alike[beginnings.take(beginnings[:-1].searchsorted(words)) == words]
        suspects, grid = suspects[alike], grid.take(alike)
    repeats = []
    for index in suspects.tolist():
        row = {place: cell for place, cell in enumerate(body.row(index)) if cell}
        if row == named:
            repeats.append(index)
        elif sorted(row.values()) == sorted(names):
            raise limits.Unreadable(
                f"row {rows[index] + 1:,} repeats the column names in another order. "
                "Give the joined files separately, or put their columns in one order."
            )
    return repeats
