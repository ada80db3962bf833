"""Files and sheets that lie beside the data, and whose rows would count twice or are no items."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import Codes, Mask, combine, repeated
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.copies import RELATED_ROWS, cell_width, compared, item_ids, same_kind
from judge_calibrator.data.finding import Pick
from judge_calibrator.errors import InputError
from judge_calibrator.read import Table
from judge_calibrator.read.cells import number
from judge_calibrator.spellings import quote
from judge_calibrator.stats.arrays import Floats

_ROWS_COMPARED = 2_000
_PAIRS_COMPARED = 1_000
_TELLING = 20
_MOST_CHANGED = 0.02
_FEWEST_EXTRACTED = 10
_RARE = 0.25
_LONGEST_SUMMARY = 12

_Repeat = tuple[int, str]
"""A table, and what its rows repeat."""


def check_strays(cells: Cells, kept: Mask) -> None:
    """`kept` is without the exact copies. Which of two versions is right, only the user knows."""
    rows = cells.rows
    if len(rows.tables) == 1 or RELATED_ROWS in cells.roles.confirm:
        return
    thinned = set(rows.holding(~kept))
    for kind in same_kind(cells, kept):
        whole = [index for index in kind if index not in thinned]
        parts = [index for index in whole if "/" in rows.files[index]]
        repeats = _edited(cells, parts if item_ids(cells, kind) else whole)
        if len(parts) > 1 and not any(rows.tables[index].origin for index in parts):
            repeats = chain(repeats, _extracted(cells, parts), _gathered(cells, parts))
        for index, original in repeats:
            raise InputError(
                f"{quote(rows.files[index])} repeats the rows of {original}, so labels would count "
                f"twice. Keep only one.{how_to_leave_out(rows.tables[index])}",
                answers=[cells.roles.confirming(RELATED_ROWS, "They hold different items")],
                see=["system", "rater_name"] * (index in parts),
            )
    for index in _summaries(cells, rows.holding(kept)):
        raise InputError(
            f"{quote(rows.files[index])} has a row for each verdict, so it looks like a summary."
            + how_to_leave_out(rows.tables[index]),
            answers=[cells.roles.confirming(RELATED_ROWS, "Its rows are items")],
        )


def how_to_leave_out(table: Table) -> str:
    """A sentence to follow another, for one of a folder's files or of several sheets."""
    for place in ("sheet", "file"):
        if place in table.places and "/" in table.name:
            condition = quote(f"{place}!={table.cells(place, [0])[0]}")
            return f" To leave out {quote(table.name)}, give where {condition}."
    return ""


def _edited(cells: Cells, tables: Sequence[int]) -> Iterator[_Repeat]:
    """A sheet that was changed or extended, and then added again."""
    rows = cells.rows
    long = [index for index in tables if len(rows.tables[index].row_numbers) >= _TELLING]
    # Among very many, a file's other version is next to it by name.
    reach = max(1, _PAIRS_COMPARED // max(1, len(long)))
    labels = {name for pick in rows.human_side for name in pick.where.values()}
    for place, index in enumerate(long):
        for other in long[max(0, place - reach) : place]:
            if any(_differ(rows, other, index, codes) for codes in cells.judges.codes[:1]):
                continue
            picks = [pick for pick in compared(rows, [other, index]) if pick.name not in labels]
            if picks and _nearly_repeats(rows, other, index, picks):
                yield index, f"{quote(rows.files[other])}, with some changed or added"


def _differ(rows: Rows, one: int, other: int, verdicts: Codes) -> bool:
    """The verdicts are encoded already, and tell nearly all files apart."""
    ours, theirs = (verdicts[rows.of_table(index)][:_ROWS_COMPARED] for index in (one, other))
    size = min(len(ours), len(theirs))
    return int(np.count_nonzero(ours[:size] != theirs[:size])) > _MOST_CHANGED * size


def _nearly_repeats(rows: Rows, one: int, other: int, picks: Sequence[Pick]) -> bool:
    size = min(_ROWS_COMPARED, *(len(rows.tables[index].row_numbers) for index in (one, other)))

    def codes(pick: Pick) -> Codes:
        own = (rows.tables[index].cells(name, range(size)) for index, name in pick.where.items())
        return number(chain.from_iterable(own))[0]

    ours, theirs = np.split(combine([*map(codes, picks)]), 2)
    by_chance = size * (1 - float(((np.bincount(ours) / size) ** 2).sum()))
    is_telling = min(by_chance, int(np.count_nonzero(np.diff(ours)))) >= _TELLING
    return is_telling and int(np.count_nonzero(ours != theirs)) <= min(
        by_chance / 10, _MOST_CHANGED * size
    )


def _extracted(cells: Cells, tables: Sequence[int]) -> Iterator[_Repeat]:
    """A file whose labelled rows are all in other files too."""
    rows, people = cells.rows, cells.people
    is_labelled = np.zeros(rows.size, np.bool_)
    for codes in people.codes:
        is_labelled |= people.filled(codes)
    at = rows.of_tables(tables, is_labelled)
    file = rows.starts.searchsorted(at, "right") - 1
    labelled = np.bincount(file)
    if labelled.max(initial=0) < _FEWEST_EXTRACTED:
        return
    key: Codes = np.zeros(len(at), np.int32)
    for pick in sorted(compared(rows, tables), key=lambda pick: cell_width(rows, pick)):
        key = combine([key, number(rows.cells(pick, at))[0]])
        again = repeated(key)
        at, file, key = at[again], file[again], key[again]
        if not len(at):
            return
    _, firsts, own = np.unique(combine([key, file]), return_index=True, return_counts=True)
    elsewhere = np.bincount(key)[key[firsts]] - own

    def by_file(weights: Codes | Mask) -> Floats:
        return np.bincount(file[firsts], weights, len(labelled)).astype(np.float64)

    # How often the other files' rows equal each other shows how often that happens by chance.
    chance = (len(at) - labelled - by_file(elsewhere == 1)) / (labelled.sum() - labelled + 1)
    is_held = (by_file(own * (elsewhere > 0)) == labelled) & (by_file(own > 0) >= _FEWEST_EXTRACTED)
    found = np.flatnonzero(is_held & (chance < _RARE)).tolist()
    for index in sorted(found, key=lambda one: labelled[one] < len(rows.tables[one].row_numbers)):
        holders = np.unique(file[np.isin(key, key[file == index]) & (file != index)])
        yield index, rows.named(holders.tolist())


def _gathered(cells: Cells, tables: Sequence[int]) -> Iterator[_Repeat]:
    """A file that is all the others together, or a folder that is another over again."""
    rows = cells.rows
    said = combine([*cells.judges.codes, *cells.people.codes])

    def is_telling(codes: Codes) -> bool:
        return int(np.count_nonzero(np.diff(codes))) >= _TELLING

    *others, largest = sorted(tables, key=lambda index: len(rows.tables[index].row_numbers))
    ours, theirs = said[rows.of_table(largest)], said[rows.of_tables(others)]
    is_as_long = len(others) > 1 and len(ours) == len(theirs)
    if is_as_long and is_telling(ours) and np.array_equal(np.sort(ours), np.sort(theirs)):
        yield largest, rows.named(sorted(others))
    if any(pick.name == "folder" for pick in chain(*rows.picks.values(), rows.ids)):
        return
    folders: dict[str, list[int]] = {}
    for index in tables:
        folders.setdefault(rows.files[index].rpartition("/")[0], []).append(index)
    met: dict[bytes, str] = {}
    for folder, own in folders.items():
        if len(own) > 1 and is_telling(codes := said[rows.of_tables(own)]):
            first = met.setdefault(codes.tobytes(), folder)
            if first != folder:
                raise InputError(
                    f"the folder {quote(folder)} repeats the verdicts and labels of "
                    f"{quote(first)}, so they would count twice. Give only one.",
                    answers=[cells.roles.confirming(RELATED_ROWS, "They hold different items")],
                )


def _summaries(cells: Cells, tables: Sequence[int]) -> Iterator[int]:
    """A pivot table has the heading of the verdicts, each of them once, and columns of its own."""
    rows = cells.rows
    if not rows.judges or rows.count is not None:
        return
    judge = rows.judges[0]
    for index in (index for index in tables if index in judge.where and "/" in rows.files[index]):
        table = rows.tables[index]
        if 1 < len(table.row_numbers) <= _LONGEST_SUMMARY and len(tables) > 1:
            others = [one for one in rows.every_column if index in one.where]
            others = [one for one in others if one.where[index] != judge.where[index]]
            is_each_once = len(table.columns[judge.where[index]].values) == len(table.row_numbers)
            if is_each_once and others and all(len(one.where) == 1 for one in others):
                yield index
