"""From what the user gives to tables, and from tools' exports to the roles of their columns."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from judge_calibrator.answers import Answer
from judge_calibrator.api.sources.roles import Sources
from judge_calibrator.errors import InputError
from judge_calibrator.options import PARTS
from judge_calibrator.read import Table, read_columns, read_tables
from judge_calibrator.read.folders import Member
from judge_calibrator.read.tools import DRAWN_ITEM
from judge_calibrator.spellings import fold, listing, quote

__all__ = ["Sources", "load_tables", "with_earlier_file"]


def load_tables(data: object, chosen: Mapping[str, Any]) -> list[Table]:
    """`data` has had its folders `opened`, and `chosen` holds parsed keywords."""
    parts = {name: chosen[name] for name in PARTS if name in chosen}
    lists = parts.get("records", ())
    sources = data if isinstance(data, list | tuple) and not _is_records(data, lists) else [data]
    tables: list[Table] = []
    passed_over: list[str] = []
    for number, source in enumerate(sources, 1):
        if isinstance(source, Member):
            found = [t for t in read_tables(source, source.name, **parts) if not _is_own_output(t)]
            tables += found
            passed_over += [*source.passed_over, *[source.name] * (not found)]
        elif isinstance(source, str | PathLike):
            tables += read_tables(source, **parts)
        else:
            name = "data" if len(sources) == 1 else f"data{number}"
            tables.append(read_columns(source, name, records=lists))
    check_parts(tables, parts)
    if tables and passed_over:
        said = f"Not read, as they hold no data of their own: {listing(passed_over)}."
        tables[0] = replace(tables[0], readings=(*tables[0].readings, said))
    return tables


def with_earlier_file(data: object, before: Sequence[str]) -> object:
    """`before` may name a file or a folder that is not among the data."""
    given = [*data] if isinstance(data, list | tuple) and not _is_records(data, ()) else [data]
    known = [Path(one).resolve() for one in given if isinstance(one, str | PathLike)]
    for name in (own for one in before for own in (one, one.rpartition(":")[0]) if own):
        # A bare word is a column, whichever files lie about.
        if (Path(name).suffix or "/" in name) and os.path.exists(name):  # noqa: PTH110
            path = Path(name).resolve()
            is_given = any(
                path.is_relative_to(one) or path.name == one.name == name for one in known
            )
            return data if is_given else [name, *given]
    return data


def check_parts(tables: Sequence[Table], parts: Mapping[str, Any]) -> None:
    """Each file takes the sheets or the list that it has, but some file must have each."""
    sheets = [table.sheet for table in tables if table.sheet]
    lists = [table.records for table in tables if table.records]
    # Saved settings may name a sheet, and the next run come as CSV.
    for name in _lacking(parts.get("sheet", ()), sheets) if sheets else ():
        raise InputError(f"there is no sheet named {quote(name)}, or it has no rows.", "sheet")
    for name in _lacking(parts.get("records", ()), lists):
        known = list(dict.fromkeys(path for table in tables for path in table.lists))
        answers = [Answer(f"A row for each of {quote(path)}", records=path) for path in known[:20]]
        answers.append(Answer("Read the files as they are", records=None))
        raise InputError(f"no file has a list {quote(name)}.", "records", answers)


def _is_own_output(table: Table) -> bool:
    """A report's disagreements, or a draw's tasks before a labelling tool has added to them."""
    if all(name in table.columns for name in ("row", "kind", "human", "judge")):
        return table.cells("kind", [0])[0] in ("false pass", "false fail", "other class")
    is_bare = "data.item" in table.columns and all(n.startswith("data.") for n in table.columns)
    return is_bare and bool(DRAWN_ITEM.fullmatch(table.cells("data.item", [0])[0]))


def _lacking(wanted: Sequence[str], read: Sequence[str]) -> list[str]:
    found = set(map(fold, read))
    return [name for name in wanted if fold(name) not in found]


def _is_records(data: list[Any] | tuple[Any, ...], lists: Sequence[str]) -> bool:
    """A list of rows, as opposed to a list of dicts of columns."""
    if not data or not isinstance(data[0], Mapping):
        return not data
    # A column of lists would hold lists of lists.
    held = (data[0].get(path.partition(".")[0]) for path in lists)
    if any(isinstance(one, list) and list not in map(type, one[:20]) for one in held):
        return True
    return any(isinstance(cell, str) or not hasattr(cell, "__len__") for cell in data[0].values())
