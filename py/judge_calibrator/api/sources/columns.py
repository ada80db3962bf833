"""Finding columns in exports, and laying exports out so that their rows can be matched."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from judge_calibrator.data.columns import Rows
from judge_calibrator.data.headings import side_of
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.options import COLUMNS
from judge_calibrator.read import Column, Table
from judge_calibrator.read.table import REVIEWER_NOTE
from judge_calibrator.spellings import Value, fold, value_of


def columns_named(roles: Roles) -> dict[str, list[str]]:
    given = {role: getattr(roles, role) for role in COLUMNS if role != "before"}  # or a file
    return {role: [one] if isinstance(one, str) else [*one] for role, one in given.items() if one}


def holders(tables: Sequence[Table], name: str | None) -> list[Table]:
    try:
        return [tables[place] for place in Rows(tables, Roles(judge=(name or "",))).judges[0].where]
    except InputError:
        return []


def column_meant(tables: Sequence[Table], role: str, name: str) -> str | None:
    """The column meant: "topic" will do for "metadata.topic", and "tone" for "judge.tone"."""
    if holders(tables, name):
        return name
    file, _, short = name.rpartition(":")
    wanted = "repeat" if short == "epoch" else fold(re.sub(r"^(feedback|scores)\.", "", short))
    other_side: tuple[str, ...] = ("human.", "rater.") if role == "judge" else ("judge.",)
    if short.startswith("scores.") and role != "judge":  # Braintrust keeps reviews among them
        other_side = ()
    found = {
        column
        for table in tables
        for column in (table.columns if table.origin else ())
        if fold(column.partition(".")[2] or column) == wanted
        and not column.startswith(("judge_", REVIEWER_NOTE, *other_side))
    }
    found = {column for column in found if column.startswith(f"{role}.")} or found
    return f"{file}:{min(found)}".removeprefix(":") if len(found) == 1 else None


def values_in(tables: Sequence[Table], name: str) -> set[str]:
    return {v for table in tables if name in table.columns for v in table.columns[name].values} - {
        ""
    }


def values_of(tables: Sequence[Table], names: Iterable[str]) -> set[Value]:
    """In columns named as COL or FILE:COL. A judge's own name may hold a colon."""
    columns = {column for name in names for column in (name, name.partition(":")[2])}
    return {value_of(cell) for column in columns for cell in values_in(tables, column)}


def people_of(roles: Roles) -> list[str]:
    return [name for name in (roles.human, *roles.rater) if name]


def mapped(roles: Roles) -> set[Value]:
    return {value_of(key.rpartition(":")[2]) for key in roles.value_map}


def beside_verdicts(judge: str, kind: str) -> str | None:
    """The column of an export with this judge's "judge_reason" or "judge_score"."""
    own = re.search(r"(?:^|:)judge(?:_score)?(\..+)?$", judge)
    return kind + (own[1] or "") if own else None


def is_numeric(tables: Sequence[Table], names: Iterable[str]) -> bool:
    return any(not isinstance(value, str) for value in values_of(tables, names) - {0, 1})


def criteria_of(exports: Sequence[Table], roles: Roles) -> set[str]:
    """Those in use, whether they are rows or columns."""
    in_columns = {name.rpartition(":")[2].partition(".")[2] for name in roles.judge}
    return values_in(exports, "criterion") or in_columns


def other_scores(table: Table) -> list[str]:
    return [name for name in table.columns if table.origin and name.startswith("scores.")]


def called_human(tables: Sequence[Table]) -> list[str]:
    """The user's own columns whose names say that people filled them."""
    names = {
        name: 0
        for table in tables
        for name in table.columns
        if not (table.origin and name.partition(".")[0] == "human")
    }
    return [n for n in names if re.search("human", n, re.IGNORECASE) and side_of(n) == "human"]


def by_output(table: Table) -> Table:
    if table.origin and table.origin.by_output:
        return replace(
            table.origin.by_output(), decimal_comma=table.decimal_comma, sheet=table.sheet
        )
    return table


def with_columns_named(tables: Sequence[Table], given: Roles) -> Sequence[Table]:
    """The user may name a criterion, or a column that the file has as it was written."""
    wanted = [(role, name) for role, names in columns_named(given).items() for name in names]

    def fit(tables: Sequence[Table]) -> bool:
        return all(column_meant(tables, *one) for one in wanted)

    if fit(tables):
        return tables
    if fit(wide := list(map(by_output, tables))):
        return wide
    plain = list(map(_as_plain, tables))
    return plain if fit(plain) else wide


def _as_plain(table: Table) -> Table:
    """Not once its rows were rearranged, which reading it again would undo."""
    with suppress(InputError):
        earlier = table.origin and not table.readings and table.origin.earlier_reading
        if earlier and not (plain := earlier()).origin:
            return plain
    return table


def for_joining(tables: Sequence[Table], judged: Sequence[int]) -> list[Table]:
    """Rows match by criterion where the files name the same ones. Otherwise those are columns."""
    criteria = [values_in([table], "criterion") for table in tables]
    if not (set.intersection(*criteria) and len(set.union(*criteria)) > 1):
        several = len(set.union(*(criteria[place] for place in judged))) > 1
        tables = [
            t if at in judged and not several else by_output(t) for at, t in enumerate(tables)
        ]
    if len(values_in([tables[place] for place in judged if tables[place].origin], "repeat")) > 1:
        return [table if "repeat" in table.columns else _with_repeat(table) for table in tables]
    return list(tables)


def _with_repeat(table: Table) -> Table:
    first = Column(np.zeros(len(table.row_numbers), np.int32), ["1"])
    return table.with_columns({"repeat": table.columns.get("epoch", first)})
