"""Files that align row by row: each row's position becomes its id."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data.headings import names_an_item, suggests
from judge_calibrator.data.keys import LazyNames
from judge_calibrator.errors import InputError
from judge_calibrator.read import Column, Table
from judge_calibrator.read.derived import free_name
from judge_calibrator.spellings import fold, quote

_FEWEST_KEYS = 5
_MOST_OPINIONS = 11
_OF_ITEMS = ("system", "criterion", "slice", "text")


def numbered(tables: Sequence[Table]) -> tuple[list[Table], str]:
    """With the new column's name. In folders, a file aligns with its namesakes."""
    if len(tables) < 2:
        raise InputError("this takes two files or more.", "join", [Answer("Leave it", join=None)])
    keys = _namesakes(tables)
    groups: dict[str, list[Table]] = {}
    for key, table in zip(keys, tables, strict=True):
        groups.setdefault(key, []).append(table)
    for group in groups.values():
        if len(group) == 1:
            problem = "has no partner of the same name to align with. Add that, or take it out."
            raise InputError(f"{quote(group[0].name)} {problem}", "join")
        for one, other in pairwise(group):
            _check_align(one, other)
    name = free_name("position", *tables)
    return [_with_position(t, name, key) for key, t in zip(keys, tables, strict=True)], name


def _namesakes(tables: Sequence[Table]) -> list[str]:
    """Each file's path within its side's folder. All are blank if each side is a single file."""
    paths = [
        (*table.cells("folder", [0])[0].partition("/")[::2], table.cells("file", [0])[0])
        for table in tables
        if "file" in table.places and "folder" in table.places and len(table.row_numbers)
    ]
    if len(paths) < len(tables) or len({side for side, *_ in paths}) == len(tables):
        return [""] * len(tables)
    # The sides are the outer folders, or the inner ones (task/judge), or else the files.
    ways = (
        [f"{folder}/{file} ".lstrip("/") for _, folder, file in paths],
        [f"{top}/{file} " for top, _, file in paths],
        [f"{top}/{folder}".rstrip("/") + " " for top, folder, _ in paths],
    )
    return next((keys for keys in ways if _pair_up(tables, keys)), ways[0])


def _pair_up(tables: Sequence[Table], keys: Sequence[str]) -> bool:
    """Whether any key has files with different columns."""
    shapes = {(key, frozenset(table.columns)) for key, table in zip(keys, tables, strict=True)}
    return len(shapes) > len(set(keys))


def _with_position(table: Table, name: str, prefix: str) -> Table:
    size = len(table.row_numbers)
    positions = LazyNames(size, lambda at: f"{prefix}{at + 1}")
    return replace(
        table.with_columns({name: Column(np.arange(size, dtype=np.int32), positions)}),
        readings=(*table.readings, "The files' rows were matched by their position."),
    )


def _check_align(one: Table, other: Table) -> None:
    """One row out of step would pair every later verdict with another item's label."""
    names = f"{quote(one.name)} and {quote(other.name)}"
    mend = "Mend that, or match the rows by a column with id."
    for table in (one, other):
        for reason, rows in table.unreadable.items():
            if rows[0] < table.row_numbers.max(initial=0):
                problem = f"row {rows[0]:,} of {quote(table.name)} is left out ({reason})"
                raise InputError(f"{problem}, so later rows may be out of step. {mend}", "join")
    sizes = len(one.row_numbers), len(other.row_numbers)
    if sizes[0] != sizes[1]:
        raise InputError(
            f"{names} have {sizes[0]:,} and {sizes[1]:,} rows, so they do not align. Blank lines "
            f"do not count: write NA where an item has no value. {mend}",
            "join",
        )
    steps = [np.diff(table.row_numbers) for table in (one, other)]
    gaps, within = [step > 1 for step in steps], [step == 0 for step in steps]
    if all(gap.any() and not gap.all() for gap in gaps) and (gaps[0] != gaps[1]).any():
        raise InputError(f"{names} have blank lines in different places. {mend}", "join")
    if all(map(np.any, within)) and len(apart := np.flatnonzero(within[0] != within[1])):
        row = one.row_numbers[apart[0]]
        raise InputError(f"{names} have lists of different lengths at row {row:,}. {mend}", "join")
    ours, theirs = _own(one), _own(other)
    pairs = [(name, theirs[folded]) for folded, name in ours.items() if folded in theirs]
    ids = [[name for name in own.values() if names_an_item(name)] for own in (ours, theirs)]
    if len(ids[0]) == len(ids[1]) == 1:
        pairs.append((ids[0][0], ids[1][0]))
    for name, namesake in dict.fromkeys(pairs):
        _check_order(one, other, name, namesake)


def _own(table: Table) -> dict[str, str]:
    added = {*table.places, *table.nesting.derived}
    return {fold(name): name for name in table.columns if name not in added}


def _check_order(one: Table, other: Table, name: str, namesake: str) -> None:
    """A column of both files shows whether they are in one order, unless it holds their opinions.

    Those have few values, and hardly ever each as often on both sides.
    """
    ours, theirs = one.columns[name].texts(slice(None)), other.columns[namesake].texts(slice(None))
    in_both = set(ours).intersection(theirs)
    moved = sum(cell != own and cell in in_both for cell, own in zip(ours, theirs, strict=True))
    is_key = len(set(ours)) >= max(_FEWEST_KEYS, 0.9 * len(ours))
    is_shuffled = any(suggests(name, role) for role in _OF_ITEMS) or len(in_both) > _MOST_OPINIONS
    if moved and (
        2 * len(in_both) > len(ours) if is_key else is_shuffled and Counter(ours) == Counter(theirs)
    ):
        ids = name if fold(name) == fold(namesake) else [name, namesake]
        raise InputError(
            f"{quote(name)} is in another order in {quote(one.name)} than in {quote(other.name)}, "
            "so their rows do not align.",
            "join",
            [Answer(f"Match the rows by {quote(name)}", join=None, id=ids)] * is_key,
        )
