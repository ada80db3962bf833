"""The counts and headings of a pasted 2×2, however the program that it came from lays one out."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from judge_calibrator.errors import InputError
from judge_calibrator.options.numbers import Count
from judge_calibrator.spellings import NULLS, fold

Grid = list[list[str]]

_LONGEST = 2000
_RULE = re.compile(r"[\s|:+=-]*|Name: .*|dtype: .*")
_SEPARATORS = (r"\|", r";", r"\s{2,}", r"\s+", r",\s*")
_TOTAL = re.compile(r"(grand )?totals?|all|sum", re.IGNORECASE)
_UNLABELLED = NULLS | {"(blank)", "(empty)"}
# What a pivot table counted, as in "Count of human". It says nothing of rows or columns.
_CAPTION = re.compile(r"^(count[a-z]*|sum)\b|\b(of|von|van|de|di)\b", re.IGNORECASE)
# CSV, Markdown, and R with the columns' name above. A notebook's corner names the columns.
_CORNER_NAMES_ROWS = re.compile(r"\s*\S.*[,;|]|\n* +\S+ *\r?\n")
_NOT_A_TABLE = "That is not two rows of two counts, so nothing was changed."


class Axis(NamedTuple):
    name: str
    labels: Sequence[str]


class Table(NamedTuple):
    counts: Grid
    rows: Axis
    columns: Axis
    left_out: bool = False
    """Whether it had a row or column for items without a label or a verdict."""
    corner: str = ""
    """A lone name that may be the rows' or the columns'."""


def readings(pasted: str) -> list[Table]:
    """There may be several, as a space can part two cells or the words of one."""
    found = []
    names_rows = "\t" not in pasted and bool(_CORNER_NAMES_ROWS.match(pasted))
    for grid in _grids(pasted) if len(pasted) <= _LONGEST else ():
        with suppress(InputError):
            found.append(_from_list(grid) or _from_square(grid, names_rows))
    if not found:
        raise InputError(_NOT_A_TABLE)
    return found


def transposed(grid: Grid) -> Grid:
    return [list(column) for column in zip(*grid, strict=True)]


def _grids(pasted: str) -> Iterator[Grid]:
    """Each way to split the text into cells. A spreadsheet's tabs leave no doubt."""
    lines = [line for line in pasted.splitlines() if not _RULE.fullmatch(line)]
    if "\t" in pasted:
        grid = [[cell.strip() for cell in line.split("\t")] for line in lines]
        while grid and not any(row[-1] for row in grid):
            grid = [row[:-1] for row in grid]
        yield grid
        return
    bare = [re.sub(r"^array|[][()\"]", " ", line).strip().removesuffix(",") for line in lines]
    for separator in _SEPARATORS:
        edge = "|" * (separator == _SEPARATORS[0])
        yield [[c.strip() for c in re.split(separator, line.strip(edge))] for line in bare if line]


def _from_list(grid: Grid) -> Table | None:
    """A line for each of the four outcomes, as `value_counts` and `GROUP BY` give them."""
    if len(grid) != 5 or len(grid[0]) < 2 or not all(_is_count(row[-1]) for row in grid[1:]):
        return None
    counts, first = {}, ""
    for row in grid[1:]:
        if len(row) not in (2, 3):
            return None
        # pandas leaves out a label that repeats the one above.
        first = (row[0] if len(row) == 3 else "") or first
        counts[first, row[-2]] = row[-1]
    rows, columns = (list(dict.fromkeys(labels)) for labels in zip(*counts, strict=True))
    if (len(counts), len(rows), len(columns)) != (4, 2, 2):
        return None
    square = [[counts[row, column] for column in columns] for row in rows]
    return Table(square, Axis(grid[0][0], rows), Axis(grid[0][1], columns))


def _from_square(grid: Grid, names_rows: bool) -> Table:
    width = max(map(len, grid), default=0)
    # A heading row often lacks its corner cell; a title or a name stands alone at the left.
    grid = [r + [""] * (width - 1) if len(r) == 1 else [""] * (width - len(r)) + r for r in grid]
    grid, spare_row = _without_margins(grid)
    if len(grid) < 2 or width < 2:
        raise InputError(_NOT_A_TABLE)
    above, body = grid[:-2], grid[-2:]
    # pandas gives the rows' name a line of its own, and then the corner names the columns.
    rows_name = above.pop()[0] if len(above) > 1 and not any(above[-1][1:]) else None
    titles, head = above[:-1], above[-1] if above and any(above[-1][1:]) else [""] * width
    columns, spare_column = _without_margins(transposed([head, *body]), anywhere=True)
    if len(columns) < 2:
        raise InputError(_NOT_A_TABLE)
    beside, counted = columns[:-2], columns[-2:]
    over = [{cell for cell in row[len(beside) :] if cell} for row in titles]
    if any(len(cells) > 1 for cells in over) or any(_is_count(c[1]) for c in beside[1:]):
        raise InputError(_NOT_A_TABLE)  # It has a third class.
    # A pivot table leaves an empty cell for zero.
    zero = "0" * bool(beside and any(head))
    counts = transposed([[cell or zero for cell in column[1:]] for column in counted])
    if not all(map(_is_count, counts[0] + counts[1])):
        raise InputError(_NOT_A_TABLE)
    corner, *row_labels = (" ".join(filter(None, (c[at] for c in beside))) for at in range(3))
    corner = "" if _CAPTION.search(corner) else corner
    lone = ""
    if rows_name is not None:
        names = rows_name, corner
    else:
        down, across = _named_in(corner)
        names = down, " ".join([across, *(cell for cells in over for cell in cells)])
        if down == corner and not (names_rows or any(over)):
            names, lone = ("", ""), corner
    column_labels = [column[0] for column in counted]
    if any(column_labels) != all(column_labels):
        raise InputError(_NOT_A_TABLE)
    axes = Axis(names[0], row_labels), Axis(names[1], column_labels)
    return Table(counts, *axes, spare_row or spare_column, lone)


def _without_margins(lines: Grid, anywhere: bool = False) -> tuple[Grid, bool]:
    """Rows or columns, less their total and the one for blanks. Says whether that had counts."""
    if len(lines) > 2 and _is_total(lines):
        lines = lines[:-1]

    def is_spare(place: int) -> bool:
        heading = fold(lines[place][0])
        # Google Sheets gives the blanks a column with no heading, before the others.
        unheaded = anywhere and not heading and place == 1 and len(lines) == 4 and lines[0][0]
        return heading in _UNLABELLED or bool(unheaded)

    spare = set(filter(is_spare, range(len(lines))))
    has_counts = any(cell not in ("", "0") for place in spare for cell in lines[place][1:])
    return [line for place, line in enumerate(lines) if place not in spare], has_counts


def _is_total(lines: Grid) -> bool:
    """By its name, or in another language by its sums."""
    *_, first, second, last = lines
    if any(map(_TOTAL.fullmatch, last)):
        return True
    if len(lines) < 4 or _is_count(last[0]) or not last[0]:
        return False
    triples = [[cell or "0" for cell in line[-2:]] for line in (first, second, last)]
    if not all(_is_count(cell) for line in triples for cell in line):
        return False
    a, b, total = ([Count().parse(cell) for cell in line] for line in triples)
    return [a[0] + b[0], a[1] + b[1]] == total


def _named_in(corner: str) -> tuple[str, str]:
    """The names of the rows and of the columns. Without arrows, the rows come first."""
    if arrows := {arrow: name for name, arrow in re.findall(r"([^↓→]*)([↓→])", corner)}:
        return arrows.get("↓", ""), arrows.get("→", "")
    down, _, across = corner.replace("/", "\\").partition("\\")
    return down, across


def _is_count(cell: str) -> bool:
    try:
        Count().parse(cell)
    except InputError:
        return False
    return True
