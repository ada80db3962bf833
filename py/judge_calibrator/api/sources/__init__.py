"""From what the user gives to tables, and from tools' exports to the roles of their columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from judge_calibrator.answers import Answer
from judge_calibrator.api.sources.roles import Sources
from judge_calibrator.errors import InputError
from judge_calibrator.options import PARTS
from judge_calibrator.read import Table, read_columns, read_tables
from judge_calibrator.read.folders import Member
from judge_calibrator.spellings import fold, listing, quote

__all__ = ["Sources", "load_tables"]


def load_tables(data: object, chosen: Mapping[str, Any]) -> list[Table]:
    """`data` has had its folders `opened`, and `chosen` holds parsed keywords."""
    parts = {name: chosen[name] for name in PARTS if name in chosen}
    lists = parts.get("records", ())
    sources = data if isinstance(data, list | tuple) and not _is_records(data, lists) else [data]
    tables: list[Table] = []
    passed_over: list[str] = []
    for number, source in enumerate(sources, 1):
        if isinstance(source, Member):
            tables += read_tables(source, source.name, **parts)
            passed_over += source.passed_over
        elif isinstance(source, str | PathLike):
            tables += read_tables(source, **parts)
        else:
            name = "data" if len(sources) == 1 else f"data{number}"
            tables.append(read_columns(source, name, records=lists))
    check_parts(tables, parts)
    if tables and passed_over:
        said = f"Not read, as they hold no data: {listing(passed_over)}."
        tables[0] = replace(tables[0], readings=(*tables[0].readings, said))
    return tables


def check_parts(tables: Sequence[Table], parts: Mapping[str, Any]) -> None:
    """Each file takes the sheets or the list that it has, but some file must have each."""
    sheets = [table.sheet for table in tables if table.sheet]
    lists = [table.records for table in tables if table.records]
    # Saved settings may name a sheet, and the next run come as CSV.
    for name in _lacking(parts.get("sheet", ()), sheets) if sheets else ():
        raise InputError(f"there is no sheet named {quote(name)}.", "sheet")
    for name in _lacking(parts.get("records", ()), lists):
        known = list(dict.fromkeys(path for table in tables for path in table.lists))
        answers = [Answer(f"A row for each of {quote(path)}", records=path) for path in known[:20]]
        answers.append(Answer("Read the files as they are", records=None))
        raise InputError(f"no file has a list {quote(name)}.", "records", answers)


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
