"""Criteria in columns: each row becomes a row for each criterion."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from judge_calibrator.data.cues import REASONS, names_a_judges_reply, names_a_note
from judge_calibrator.data.finding import find_column
from judge_calibrator.data.headings import suggests
from judge_calibrator.data.keys import MAX_GROUPS
from judge_calibrator.data.subjects import marks_failed_calls
from judge_calibrator.errors import InputError
from judge_calibrator.read import Table, limits
from judge_calibrator.read.assemble import Stored
from judge_calibrator.read.derived import Constant, EndToEnd, Part, free_name, rebuilt
from judge_calibrator.spellings import fold, listing, name_words, quote

_LONGEST_PATH = 5
_Side = dict[str, Mapping[int, str]]
"""The verdicts, or one person's labels: by criterion, the column in each table that has it."""


def in_rows(
    tables: Sequence[Table], criteria: Mapping[str, Sequence[str]]
) -> tuple[list[Table], dict[str, Any]]:
    """With the roles of the new columns. A side whose criteria are rows already stays as it is."""
    _check_size(tables, len(criteria))
    sides: list[_Side] = [{} for _ in range(max(map(len, criteria.values())))]
    for criterion, references in criteria.items():
        for side, reference in zip(sides, references, strict=False):
            side[criterion] = find_column(tables, "criteria", reference).where
    _part_namesakes(tables, sides)
    in_long_form = _in_long_form(tables, sides, criteria)
    plain = ["judge", *(f"rater {n}" if len(sides) > 2 else "human" for n in range(1, len(sides)))]
    names = [
        next((w[i] for w in side.values() for i in in_long_form if i in w), None)
        or free_name(name, *tables)
        for name, side in zip(plain, sides, strict=True)
    ]
    criterion = next(iter(in_long_form.values()), None) or free_name("criterion", *tables)
    found = []
    for index, table in enumerate(tables):
        own = {
            name: {one: where[index] for one, where in side.items() if index in where}
            for name, side in zip(names, sides, strict=True)
        }
        is_wide = any(own.values()) and index not in in_long_form
        found.append(_melted(table, criterion, [*criteria], own) if is_wide else table)
    judge, *people = names
    labels = {"rater": people} if len(people) > 1 else {"human": people[0]} if people else {}
    return found, {"criterion": criterion, "judge": judge, **labels}


def _check_size(tables: Sequence[Table], criteria: int) -> None:
    if criteria > MAX_GROUPS["criterion"]:
        raise InputError(f"give at most {MAX_GROUPS['criterion']}.", "criteria")
    if criteria * max(len(table.row_numbers) for table in tables) > limits.ROWS_WITH_BLANKS:
        most = f"{limits.ROWS_WITH_BLANKS:,}"
        raise InputError(f"rows times criteria may be at most {most}.", "criteria")


def _part_namesakes(tables: Sequence[Table], sides: Sequence[_Side]) -> None:
    """Where a name fits both sides, a FILE:COL on one side leaves the rest to the other."""
    judge, *people = sides
    for side in people:
        for criterion, theirs in side.items():
            ours = judge[criterion]
            if ours == theirs:
                name = next(iter(ours.values()))
                example = f"{tables[max(ours)].name}:{name}"
                raise InputError(
                    f"{quote(name)} cannot hold both the human labels and the judge's verdicts."
                    + f" Put the file before each, as in {example}." * (len(ours) > 1),
                    "criteria",
                )
            if ours.items() < theirs.items():
                side[criterion] = dict(theirs.items() - ours.items())
            elif theirs.items() < ours.items():
                judge[criterion] = dict(ours.items() - theirs.items())


def _in_long_form(
    tables: Sequence[Table], sides: Sequence[_Side], criteria: Collection[str]
) -> dict[int, str]:
    """The tables in which one column serves every criterion, and the column that names those."""
    wanted, found = set(map(fold, criteria)), {}
    for index, table in enumerate(tables):
        used = [[where[index] for where in side.values() if index in where] for side in sides]
        shared = [own[0] for own in used if len(set(own)) == 1 and len(own) == len(criteria)]
        if not shared or len(shared) < sum(map(bool, used)):
            continue
        headed = [name for name in table.columns if suggests(name, "criterion")]
        for name in headed + [*table.columns] * (len(criteria) > 1):
            values = table.columns[name].values
            if len(values) <= MAX_GROUPS["slice"] and wanted.intersection(map(fold, values)):
                found[index] = name
                break
        else:
            if len(criteria) > 1:
                raise InputError(
                    f"{quote(shared[0])} is given for every criterion, but no column of "
                    f"{quote(table.name)} holds their names. Call them what that file does.",
                    "criteria",
                )
    return found


def _melted(
    table: Table, criterion: str, criteria: Sequence[str], sides: Mapping[str, Mapping[str, str]]
) -> Table:
    """`sides` has, for each new column, the old one of each criterion."""
    size = len(table.row_numbers)
    present = [one for one in criteria if any(one in columns for columns in sides.values())]
    used = {column for columns in sides.values() for column in columns.values()}
    again = np.tile(np.arange(size), len(present))

    def in_turn(columns: Mapping[str, str]) -> Stored:
        return EndToEnd(
            [Part(table, columns[one]) if one in columns else Constant("", size) for one in present]
        )

    stored: dict[str, Stored] = {criterion: EndToEnd([Constant(one, size) for one in present])}
    stored |= {name: in_turn(columns) for name, columns in sides.items() if columns}
    gone = used | {n for n in table.columns if fold(n) in map(fold, (criterion, *sides))}
    stored |= {name: Part(table, name, again) for name in table.columns if name not in gone}
    for kind, columns in _companions(table, present, sides).items():
        # Whichever of them a role names, each criterion gets its own.
        stored |= dict.fromkeys(columns.values(), in_turn(columns))
        stored.setdefault(kind, in_turn(columns))
    headings = {(name, fold(one)): old for name, own in sides.items() for one, old in own.items()}
    said = [
        f"Criterion {quote(one)} was read from "
        f"{listing(columns[one] for columns in sides.values() if one in columns)}."
        for one in present
    ]
    return rebuilt(
        table,
        stored,
        table.row_numbers[again],
        headings=headings,
        rows_as_saved=size,
        readings=(*table.readings, *said),
        origin=None,
        drawn_from=table.origin,
    )


def _companions(
    table: Table, criteria: Sequence[str], sides: Mapping[str, Mapping[str, str]]
) -> dict[str, dict[str, str]]:
    """The errors, reasons and notes of one criterion, as "tone_error", by the rest of the name."""
    used = {one: [own[one] for own in sides.values() if one in own] for one in criteria}
    words = {one: {*name_words(" ".join([one, *used[one]]))} for one in criteria}
    uses = Counter(chain(*words.values()))
    owners = {word: one for one in criteria for word in words[one] if uses[word] == 1}
    taken = {*chain(*used.values())}
    found: dict[str, dict[str, str]] = {}
    for column in (name for name in table.columns if name not in taken and len(criteria) > 1):
        own = name_words(column)
        named = {owners[word] for word in own if word in owners}
        rest = [word for word in own if word not in owners]
        kinds = ("_".join(rest[at:]) for at in range(min(len(rest), _LONGEST_PATH)))
        kind = next((k for k in kinds if marks_failed_calls(k) or k in REASONS), None)
        if names_a_note(column) or names_a_judges_reply(column):  # Each rater may have one.
            kind = "_".join(rest)
        if kind and len(named) == 1:
            found.setdefault(kind, {}).setdefault(named.pop(), column)
    return found
