"""Files that align row by row: each row's position becomes its id."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data.keys import LazyNames
from judge_calibrator.errors import InputError
from judge_calibrator.read import Column, Table
from judge_calibrator.read.derived import free_name
from judge_calibrator.spellings import quote

_FEWEST_KEYS = 5


def numbered(tables: Sequence[Table]) -> tuple[list[Table], str]:
    """With the new column's name. In folders, a file aligns with its namesakes."""
    if len(tables) < 2:
        raise InputError("this takes two files or more.", "join", [Answer("Leave it", join=None)])
    namesakes: dict[str, list[Table]] = {}
    for table in tables:
        namesakes.setdefault(_file(table), []).append(table)
    if "" in namesakes or min(map(len, namesakes.values())) < 2:
        namesakes = {"": list(tables)}
    for group in namesakes.values():
        for one, other in pairwise(group):
            _check_align(one, other)
    name = free_name("position", *tables)
    found = [_with_position(t, name, f"{_file(t)} " * (len(namesakes) > 1)) for t in tables]
    return found, name


def _file(table: Table) -> str:
    return "".join(table.head["file"][:1]) if "file" in table.places else ""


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
            if rows[0] < table.row_numbers[-1]:
                problem = f"row {rows[0]:,} of {quote(table.name)} is left out ({reason})"
                raise InputError(f"{problem}, so later rows may be out of step. {mend}", "join")
    sizes = len(one.row_numbers), len(other.row_numbers)
    if sizes[0] != sizes[1]:
        raise InputError(
            f"{names} have {sizes[0]:,} and {sizes[1]:,} rows, so they do not align. Blank lines "
            f"do not count: write NA where an item has no value. {mend}",
            "join",
        )
    steps = [np.diff(table.row_numbers) > 1 for table in (one, other)]
    if all(step.any() and not step.all() for step in steps) and (steps[0] != steps[1]).any():
        raise InputError(f"{names} have blank lines in different places. {mend}", "join")
    for name in (name for name in one.columns if name in other.columns):
        if len(set(one.head[name])) >= max(_FEWEST_KEYS, 0.9 * len(one.head[name])):
            _check_order(one, other, name)


def _check_order(one: Table, other: Table, name: str) -> None:
    """A column that tells rows apart, in both files, shows whether they are in one order."""
    ours, theirs = (table.columns[name].texts(slice(None)) for table in (one, other))
    in_both = set(ours).intersection(theirs)
    moved = sum(cell != own and cell in in_both for cell, own in zip(ours, theirs, strict=True))
    if moved and 2 * len(in_both) > len(ours):
        raise InputError(
            f"{quote(name)} is in another order in {quote(one.name)} than in {quote(other.name)}, "
            "so their rows do not align.",
            "join",
            [Answer(f"Match the rows by {quote(name)}", join=None, id=name)],
        )
