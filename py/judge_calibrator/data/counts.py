"""The column that says how many items each row stands for."""

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from judge_calibrator.errors import InputError
from judge_calibrator.options.numbers import MAX_COUNT
from judge_calibrator.spellings import NULLS, fold, number_in, quote
from judge_calibrator.stats.arrays import Codes, Flags, Floats

if TYPE_CHECKING:
    from judge_calibrator.data.columns import Rows
    from judge_calibrator.data.finding import Pick

_THOUSANDS = r"[1-9]\d{0,2}(?:[,.\s'’_]\d{3})+"


def row_counts(rows: "Rows") -> Floats | None:
    """For each row: 1 where it gives no count. None without such a column."""
    if not (pick := rows.one("count")):
        return None
    used = (*rows.human_side, *rows.judges, *rows.ids, *rows.lengths)
    if other := next((one for one in used if pick.where.items() & one.where.items()), None):
        problem = f"{quote(pick.name)} cannot be both the count and the {other.role}."
        raise InputError(f"{problem} Choose a different column for each.", "count")
    counts = counts_in(rows, pick)
    for faulty, problem in (
        (
            np.isnan(counts),
            "is not a whole number from 0 up, or its separator is unclear. Write plain digits",
        ),
        (counts > MAX_COUNT, f"is over the limit of {MAX_COUNT:,}"),
    ):
        if faulty.any():
            cell = quote(rows.cells(pick, np.flatnonzero(faulty)[:1])[0])
            raise InputError(f"{cell} in {first_place(rows, faulty)} {problem}.", "count")
    return counts


def are_grouped(rows: "Rows") -> bool:
    return rows.count is not None and bool((rows.count > 1).any())


def item_counts(rows: "Rows", home: Codes) -> Floats | None:
    """For the entries of one criterion, in these rows. None where each is one item."""
    if rows.count is None or ((counts := rows.count[home]) == 1).all():
        return None
    if (total := counts.sum()) > MAX_COUNT:
        problem = f"the counts add up to {total:,.0f}, and the limit is {MAX_COUNT:,}."
        raise InputError(problem, "count")
    return counts


def counts_in(rows: "Rows", pick: "Pick") -> Floats:
    """NaN for a cell that holds no count."""
    counts = np.ones(rows.size)
    for index, column in rows.columns(pick).items():
        distinct = counts_of(column.values, rows.tables[index].decimal_comma)
        counts[rows.of_table(index)] = distinct[column.codes]
    return counts


def blank_cells(rows: "Rows", pick: "Pick") -> Flags:
    """The rows whose file has this column, with nothing in it."""
    blank = np.zeros(rows.size, np.bool_)
    for index, column in rows.columns(pick).items():
        distinct = np.array(list(map(_is_blank, column.values)), np.bool_)
        blank[rows.of_table(index)] = distinct[column.codes]
    return blank


def first_place(rows: "Rows", marked: Flags) -> str:
    """The first of these rows, as the user would find it."""
    at = int(marked.argmax())
    index = int(np.searchsorted(rows.starts, at, "right")) - 1
    number = rows.tables[index].row_numbers[at - rows.starts[index]]
    return f"row {number} of {rows.files[index]}"


def _is_blank(cell: str) -> bool:
    return not cell or (not cell.isdigit() and fold(cell) in NULLS | {"none"})


def counts_of(cells: Sequence[str], decimal_comma: bool) -> Floats:
    """For cells of one column: NaN where one holds no count, and 1 where it is blank."""
    written = [cell for cell in cells if not (cell.isdigit() or _is_blank(cell))]
    marks = {".,"[decimal_comma]}
    # A database writes a decimal type with points, whatever parts the cells.
    if all(cell.endswith(".000") for cell in written):
        marks.add(".")
    are_decimals = any(re.fullmatch(r"\d{4,}\.0+", cell) for cell in written)

    def count(cell: str) -> float:
        if _is_blank(cell):
            return 1.0
        if not (cell.isdigit() or are_decimals) and re.fullmatch(_THOUSANDS, cell):
            # With a decimal mark, "5.000" may be five or five thousand.
            is_unclear = cell[-4] in marks and cell[:-4].isdigit()
            return math.nan if is_unclear else float(re.sub(r"\D", "", cell))
        number = number_in(cell, decimal_comma)
        return number if number >= 0 and number % 1 == 0 else math.nan

    return np.array(list(map(count, cells)), np.float64)


def items_filtered_out(rows: "Rows", index: int) -> int | None:
    """How many the rows stand for that `where` dropped from this file, if they say."""
    name, table = rows.one("count").where.get(index), rows.tables[index]
    if not (name and table.filtered_out):
        return None
    column = table.filtered_out(name)
    items = counts_of(column.values, table.decimal_comma)[column.codes].sum()
    return int(items) if items <= MAX_COUNT else None
