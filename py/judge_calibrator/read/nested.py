"""Put columns that may hold lists together as a table, with a row for each record or element."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

import numpy as np

from judge_calibrator.read import limits
from judge_calibrator.read.assemble import Stored, assemble
from judge_calibrator.read.derived import Numbers
from judge_calibrator.read.explode import (
    Field,
    Level,
    Repeated,
    Rows,
    fields_of,
    levels_along,
    without_stars,
)
from judge_calibrator.read.list_columns import PathColumn
from judge_calibrator.read.nesting import Nesting
from judge_calibrator.read.paths import Steps, lists_in
from judge_calibrator.read.table import Table
from judge_calibrator.spellings import listing, quote

Placed = tuple[Field, Rows | None]
"""A field, and for each of the table's rows its own row, if that is a parent's."""

MOST_LISTS = 50
_MOST_PATHS = 300
_ID = re.compile(r"(?i)(.*[\W_])?(id|idx|uu?id)")


def assemble_nested(
    name: str,
    columns: Sequence[tuple[str, Stored]],
    row_numbers: Rows,
    records: Sequence[str] = (),
    unreadable: Mapping[str, Rows] | None = None,
    around: Sequence[Field] = (),
) -> Table:
    """As `assemble`, with columns for paths into lists, and the first list of `records` as rows.

    `around` are the fields of a document around these rows.
    """
    top = Level("", fields_of(columns), np.zeros(len(row_numbers), np.int32))
    if not (around or any(field.lists or "." in field.title for field in top.fields)):
        return assemble(name, columns, row_numbers, unreadable)
    lists = list(islice(lists_in([_outline(top.fields)]), MOST_LISTS))
    taken = {field.title.casefold() for field in top.fields}
    outer = [
        replace(field, title=f"parent.{field.title}") if field.title.casefold() in taken else field
        for field in around
    ]
    top = replace(top, fields=[*top.fields, *outer])
    for path in records:
        if levels := levels_along(top, path):
            table = _exploded(name, levels, row_numbers, dict(unreadable or {}))
            return as_read_from(replace(table, lists=lists), path)
    own = [(field, None) for field in top.fields]
    return replace(_table(name, own, row_numbers, unreadable), lists=lists)


def _outline(fields: Sequence[Field]) -> dict[str, Any]:
    """One record that has every field, and in each list the longest that was seen."""
    record: dict[str, Any] = {}
    for field in fields:
        *parents, key = field.title.split(".")
        holder = record
        for parent in parents:
            if not isinstance(holder.get(parent), dict):
                holder[parent] = {}
            holder = holder[parent]
        holder.setdefault(
            key, field.lists and max(filter(None, field.lists.sample), key=len, default=None)
        )
    return record


def _exploded(
    name: str, levels: Sequence[Level], numbers: Rows, unreadable: dict[str, Rows]
) -> Table:
    identities = [Field("record", Numbers(numbers, f"{name} row "), derived=True)]
    for above, level in pairwise(levels):
        childless = np.bincount(level.parents, minlength=len(numbers)) == 0
        reason = f"{quote(without_stars(level.path))} is empty or missing"
        unreadable[reason] = np.append(unreadable.get(reason, numbers[:0]), numbers[childless])
        if above is not levels[0]:
            places = Numbers(np.arange(1, len(numbers) + 1, dtype=np.int32), f"{name} part ")
            identities.append(Field(f"record.{without_stars(above.path)}", places, derived=True))
        numbers = numbers[level.parents]

    owners: list[Rows | None] = [None]
    for level in levels[:0:-1]:
        owners.insert(0, level.parents if owners[0] is None else level.parents[owners[0]])
    fields = [(field, owners[depth]) for depth, field in _renamed(levels)]
    table = _table(name, fields, numbers, unreadable, list(zip(identities, owners, strict=False)))
    in_step = [title for level in levels for title in level.in_step]
    said = f"The elements of {listing(in_step)} were matched to the rows by position."
    return replace(table, readings=[said] if in_step else [])


def as_read_from(table: Table, path: str) -> Table:
    """The table of a list that the user chose."""
    return replace(table, records=path, lists=list(dict.fromkeys([*table.lists, path])))


def _renamed(levels: Sequence[Level]) -> Iterator[tuple[int, Field]]:
    """An element's fields go by their own names, and by their paths where those would clash.

    The bare name then picks neither, unless it is the record's id, which cannot mislead.
    """
    names = [[_own_name(field.title, levels) for field in level.fields] for level in levels]
    uses = Counter(name for own in names for name in set(map(str.casefold, own)))
    for depth, (level, own) in enumerate(zip(levels, names, strict=True)):
        for field, name in zip(level.fields, own, strict=True):
            is_id = not (depth or field.derived) and _ID.fullmatch(name)
            if uses[name.casefold()] > 1 and not is_id:
                name = without_stars(field.title) if depth else f"parent.{name}"
            yield depth, replace(field, title=name)
        if level.place:
            yield depth, level.place


def _own_name(title: str, levels: Sequence[Level]) -> str:
    for level in levels[:0:-1]:
        if title == level.path:
            return without_stars(title).rpartition(".")[2]
        if title.startswith(f"{level.path}."):
            return title[len(level.path) + 1 :]
    return title


def _table(
    name: str,
    fields: Sequence[Placed],
    row_numbers: Rows,
    unreadable: Mapping[str, Rows] | None,
    parents: Sequence[Placed] = (),
) -> Table:
    """Derived columns come last, and never take the name or the room of the file's own."""
    own = [one for one in fields if not one[0].derived]
    taken = {field.title.casefold() for field, _ in own}

    def is_free(title: str) -> bool:
        was_taken = title.casefold() in taken
        taken.add(title.casefold())
        return not was_taken

    parents = [
        (replace(f, title=f.title if is_free(f.title) else f"{f.title}_"), at) for f, at in parents
    ]
    added = [one for one in fields if one[0].derived and is_free(one[0].title)]
    paths = (
        (_path_field(field, steps), at)
        for field, at in (*own, *added)
        for steps in (field.lists.paths if field.lists else ())
    )
    added += islice((one for one in paths if is_free(one[0].title)), _MOST_PATHS)
    placed = [*own, *parents, *added[: max(limits.COLUMNS - len(own) - len(parents), 0)]]
    table = assemble(
        name, [(f.title, _in_rows(f, at)) for f, at in placed], row_numbers, unreadable
    )
    named = dict(zip(table.columns, placed, strict=True))
    nesting = Nesting(
        derived={title for title, (field, _) in named.items() if field.derived},
        inherited={title for title, (f, at) in named.items() if f.inherited or at is not None},
        parents=list(named)[len(own) :][: len(parents)],
    )
    return replace(table, nesting=nesting)


def _path_field(field: Field, steps: Steps) -> Field:
    assert field.lists
    title = ".".join([field.title, *steps])
    return Field(title, PathColumn(field.lists, steps), derived=True, inherited=field.inherited)


def _in_rows(field: Field, owners: Rows | None) -> Stored:
    return field.stored if owners is None else Repeated(field.stored, owners)
