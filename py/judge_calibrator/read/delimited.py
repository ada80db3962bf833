"""CSV and its kin: cells separated by commas, tabs, semicolons or pipes."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.read import layout, limits
from judge_calibrator.read.assemble import assemble
from judge_calibrator.read.cells import gather
from judge_calibrator.read.grid import Grid, GridColumn, byte_table, split
from judge_calibrator.read.source import Source
from judge_calibrator.read.table import Table

TOO_MANY_CELLS = "more cells than the header has names, so its columns may have shifted"
TOO_FEW_CELLS = "fewer cells than the header has names, so its columns may have shifted"
SUMMARY_ROW = "a total or average under the table, not an item"

_DECLARED_SEPARATOR = re.compile(rb'"?sep=([\t -!#-~])"?[\t;,]*(?=[\r\n])', re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"(?::?-{2,}:?)+")
_SUMMARY = re.compile(
    r"\**(?:grand )?(?:totals?|sum|average|avg|mean|overall)"
    r"(?: (?:rows|items|count|pass(?:e[sd])?))?(?: ?\((?:n ?= ?)?\d+ ?\w*\))?(?:: ?[\d.,%]*)?\**",
    re.IGNORECASE,
)
_DECIMAL_COMMA = re.compile(r"[-+]?(?:0,\d+|\d+,(?:\d{1,2}|\d{4,}))")


def read(source: Source) -> Table:
    declared = _DECLARED_SEPARATOR.match(source.data)
    separator = declared[1][0] if declared else layout.find_separator(source.data)
    grid = split(source.data, separator, source.progress)
    return tabulate(source.name, grid, first_row=1 if declared else 0)


def tabulate(name: str, grid: Grid, first_row: int = 0) -> Table:
    """The table within a grid: what is under the header, less blank and damaged rows."""
    rows = first_row + np.flatnonzero(~grid.blank_from(0)[first_row:]).astype(np.int32)
    sample = [grid.row(row) for row in rows[: layout.SAMPLE_ROWS]]
    if not any(map(any, sample)):
        raise limits.Unreadable("it is empty.")
    header = layout.find_header(sample)
    layout.check_names(sample, header, rows[header] + 1)
    names, sample, rows = sample[header], sample[header + 1 :], rows[header + 1 :]
    limits.check_count(len(names), limits.COLUMNS, "columns")
    if sample and _MARKDOWN_RULE.fullmatch("".join(sample[0])):
        rows = rows[1:]
    rows = np.delete(rows, _repeated_headers(_body(grid, rows), rows, names))
    limits.check_rows(len(rows))

    too_many, too_few = _ragged(_body(grid, rows), _width(names, sample))
    unreadable = {TOO_MANY_CELLS: rows[too_many] + 1, TOO_FEW_CELLS: rows[too_few] + 1}
    rows = rows[~(too_many | too_few)]
    items = len(rows) - _summary_rows(_body(grid, rows))
    rows, unreadable[SUMMARY_ROW] = rows[:items], rows[items:] + 1
    body = _body(grid, rows)
    columns = [
        (title, GridColumn(body, place))
        for place, title in enumerate(names)
        if title or _has_cells(body, place)
    ]
    decimal_comma = grid.separator == ord(";") or any(
        _DECIMAL_COMMA.fullmatch(cell) for row in sample for cell in row if "," in cell
    )
    return assemble(name, columns, rows + 1, unreadable, decimal_comma)


def _body(grid: Grid, rows: NDArray[np.int32]) -> Grid:
    """These rows, which ascend. Nearly always they have no gap, and so need no copy."""
    unbroken = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
    return grid.take(slice(rows[0], rows[-1] + 1) if unbroken else rows)


def _has_cells(grid: Grid, place: int) -> bool:
    cells = grid.column(place)
    return any(cells[np.flatnonzero(cells.ends > cells.starts)])


def _width(names: Sequence[str], sample: Sequence[layout.Row]) -> int:
    """How many cells a sound row has. Some programs add a separator to all but the header."""
    widths = Counter(len(names) if any(row[len(names) :]) else len(row) for row in sample)
    return max(len(names), max(widths, key=widths.__getitem__, default=0))


def _ragged(grid: Grid, width: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which rows have too many cells to be trusted, and which too few."""
    too_many, too_few = grid.widths > width, grid.widths < width
    if too_many.any() or too_few.any():
        # Where a sound row can end in a blank cell, a missing or extra blank means a shift.
        # Elsewhere it means only that blank cells at the end were left off or added.
        blank_end = grid.blank_from(width - 1)[grid.widths == width].any()
        if not blank_end:
            too_many &= ~grid.blank_from(width)
            if too_few.sum() > max(1, len(grid) / 20):  # a habit, not an accident
                too_few &= (grid.widths == 1) & (width > 2)
    return too_many, too_few


def _summary_rows(grid: Grid) -> int:
    """How many of the last rows begin with a word such as "Total" that no item has there."""
    for count in range(min(len(grid), 4)):
        row = grid.row(len(grid) - 1 - count)
        place, label = next(((i, cell) for i, cell in enumerate(row) if cell), (0, ""))
        if not _SUMMARY.fullmatch(label):
            return count
        codes = grid.column(place).encode().codes
        if np.count_nonzero(codes == codes[-1 - count]) > 1:
            return count
    return 0


def _repeated_headers(body: Grid, rows: NDArray[np.int32], header: Sequence[str]) -> list[int]:
    """Where in `rows` the header comes again, as it does in files joined end to end."""
    named = {place: name for place, name in enumerate(header) if name}
    names = list(named.values())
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
