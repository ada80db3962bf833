"""Keeping the rows that meet some conditions, and counting the others as left out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data.arrange.places import file_meant
from judge_calibrator.data.codes import Mask, distinct
from judge_calibrator.errors import InputError, did_you_mean
from judge_calibrator.read import Table
from judge_calibrator.read.derived import Part, changed, taken
from judge_calibrator.spellings import NULLS, Value, fold, joined, listing, quote, value_of

LEFT_OUT = "the filter does not keep it"
_MOST_LISTED = 12
_SAME: dict[str, Value] = {"true": 1.0, "false": 0.0, **dict.fromkeys(NULLS, "")}


@dataclass
class _Condition:
    """On one column: a cell is any of `wanted`, if there are any, and none of `unwanted`."""

    column: str
    wanted: list[str] = field(default_factory=list)
    unwanted: list[str] = field(default_factory=list)
    met: set[Value] = field(default_factory=set)
    """Those of `wanted` that some file has."""

    def keeps(self, table: Table, column: str) -> tuple[Mask, bool]:
        """With whether it turns down any value but a blank."""
        codes, spellings = table.columns[column]
        wanted, unwanted = (
            {_meant(text, True) for text in own} for own in (self.wanted, self.unwanted)
        )
        values = [_meant(text, table.decimal_comma) for text in spellings]
        self.met |= wanted.intersection(values)
        passes = [(v in wanted or not wanted) and v not in unwanted for v in values]
        is_choosy = any(v != "" and not kept for v, kept in zip(values, passes, strict=True))
        return np.array(passes, np.bool_)[codes], is_choosy

    def __str__(self) -> str:
        said = [
            f"{verb} {' or '.join(quote(v) if v else 'blank' for v in own)}"
            for verb, own in (("is", self.wanted), ("is not", self.unwanted))
            if own
        ]
        return f"{quote(self.column)} {joined(said)}"


def filtered(tables: Sequence[Table], where: Sequence[str]) -> list[Table]:
    """A file that lacks a condition's column keeps its rows, and `unfiltered` says so."""
    conditions: dict[str, _Condition] = {}
    for text in where:
        column, is_wanted, value = _parse(text, tables, where)
        if column == "file":
            value = file_meant(value, tables)
        condition = conditions.setdefault(fold(column), _Condition(column))
        (condition.wanted if is_wanted else condition.unwanted).append(value)
    found = [changed(table, partial(_kept, [*conditions.values()])) for table in tables]
    for condition in conditions.values():
        for value in condition.wanted:
            if _meant(value, True) not in condition.met:
                raise _not_found(tables, condition.column, value)
    if not any(len(table.row_numbers) for table in found):
        raise InputError("no row meets all of these conditions.", "where")
    return found


def _meant(text: str, decimal_comma: bool) -> Value:
    """Digits that a number would not keep, as in 007, 1.10 or a long id, make a name."""
    value = value_of(text, decimal_comma)
    if isinstance(value, str):
        return _SAME.get(value, value)
    is_name = (len(text) > 15 and text.isdigit()) or (text[0] == "0" and text[1:2].isdigit())
    return text if is_name or (text[-1] == "0" and not value.is_integer()) else value


def _parse(text: str, tables: Sequence[Table], where: Sequence[str]) -> tuple[str, bool, str]:
    """A name and a value may each hold "=", so the first that follows a column's name counts."""
    for at in (at for at, letter in enumerate(text) if letter == "="):
        is_wanted = text[at - 1] != "!"
        name = text[: at - (not is_wanted)].strip()
        if column := next(filter(None, (_column(table, name) for table in tables)), None):
            return column, is_wanted, text[at + 1 :].removeprefix("=").strip()
    name = text.partition("=")[0].removesuffix("!").strip()
    columns = dict.fromkeys(column for table in tables for column in table.columns)
    raise InputError(
        f"there is no column {quote(name)}.{did_you_mean(name, columns)} "
        f"The columns are {listing(columns, most=20)}.",
        "where",
        [Answer("Go on without it", where=[one for one in where if one != text] or None)],
    )


def _column(table: Table, name: str) -> str | None:
    """In an export, "topic" will do for "metadata.topic"."""
    if name in table.columns:
        return name
    alike = [column for column in table.columns if fold(column) == fold(name)]
    if table.origin and not alike:
        alike = [c for c in table.columns if fold(c.partition(".")[2]) == fold(name)]
    return alike[0] if len(alike) == 1 else None


def _kept(conditions: Iterable[_Condition], table: Table) -> Table:
    kept = np.ones(len(table.row_numbers), np.bool_)
    said, unfiltered, filtered_by = [], [], []
    for condition in conditions:
        if column := _column(table, condition.column):
            meets, is_choosy = condition.keeps(table, column)
            kept &= meets
            filtered_by += [column] * is_choosy
            said.append(str(condition))
        else:
            unfiltered.append(condition.column)
    numbers = table.row_numbers[~kept]
    if table.origin:  # An export's record may make several rows, and is counted once.
        numbers = distinct(numbers[~np.isin(numbers, table.row_numbers[kept])])
    numbers = np.append(table.unreadable.get(LEFT_OUT, numbers[:0]), numbers)  # a draw's own
    readings = [f"Only rows where {joined(said)} were kept."] * bool(said)
    return replace(
        table if kept.all() else taken(table, np.flatnonzero(kept)),
        unreadable={**table.unreadable, **({LEFT_OUT: numbers} if len(numbers) else {})},
        readings=(*table.readings, *readings),
        filtered_out=lambda name: Part(table, name, np.flatnonzero(~kept)).encode(),
        unfiltered=unfiltered,
        filtered_by=filtered_by,
    )


def _not_found(tables: Sequence[Table], name: str, value: str) -> InputError:
    columns = (table.columns[own] for table in tables if (own := _column(table, name)))
    held = dict.fromkeys(v for column in columns for v in column.values[:_MOST_LISTED] if v)
    return InputError(
        f"no row has {quote(value) if value else 'a blank'} under {quote(name)}. It holds values "
        f"such as {listing([*held][:_MOST_LISTED], _MOST_LISTED)}.",
        "where",
    )
