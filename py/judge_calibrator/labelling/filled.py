"""A filled sheet, read as steps of the log."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from judge_calibrator.errors import InputError
from judge_calibrator.labelling import log
from judge_calibrator.labelling.log import Entry, Kind, Line, Step
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import SIDES, Run
from judge_calibrator.labelling.sheets import (
    KINDS,
    RATER,
    SECOND_RATER,
    SKIPPED,
    UNNAMED,
    heading,
    plain_heading,
)
from judge_calibrator.labelling.words import Wording
from judge_calibrator.read import Table
from judge_calibrator.read.tools import item_column
from judge_calibrator.spellings import fold, quote

_GUARDED = re.compile(r"^'(?=\s*[=+\-@\uff1d\uff0b\uff0d\uff20])")
_LABEL_STUDIO = {"data.item", "annotations"}, {"item", "annotator", "annotation_id"}
"""Columns of its full and its flat exports."""

Fields = Mapping[tuple[str, Kind], str]
"""One rater's columns, by criterion and kind."""


class Filled(NamedTuple):
    """One rater's part of a sheet."""

    step: Step
    places: Mapping[str, int]
    """Each item's place among the sheet's rows."""
    asked_who: bool
    """Whether the sheet came with a place for the rater's name."""


def item_names(sheet: Table) -> list[str]:
    return list(map(fold, sheet.cells(item_column(sheet) or "", range(len(sheet.row_numbers)))))


def read_sheet(sheet: Table, record: DrawRecord, run: Run) -> list[Step]:
    """Its labels come in the draw's own words."""
    return [one.step for one in parts(sheet, record, run, {})]


def parts(sheet: Table, record: DrawRecord, run: Run, chosen: Mapping[str, Any]) -> list[Filled]:
    """An item's second row by one rater starts another part, as where two sheets were pasted."""
    names = checked_names(sheet, record)
    who = _rater_column(sheet, names, record, run)
    asked_who = bool(who) or any(fold(name).startswith("allowed") for name in sheet.columns)
    if is_export := _is_export(sheet):
        from judge_calibrator.labelling.label_studio import exports

        entries: Iterable[Entry] = exports.entries(sheet, names, record)
    else:
        entries = _entries(sheet, record, who)
    turns: dict[tuple[str, int], dict[str, Entry]] = {}
    seen: dict[tuple[str, str], int] = {}
    for entry in entries:
        rater, name = entry.rater, names[entry.place]
        turn = seen[rater, name] = seen.get((rater, name), -1) + 1
        turns.setdefault((rater, turn), {})[name] = entry
    found = []
    for (rater, _), own in turns.items():
        lines = [
            Line(name, criterion, kind, text)
            for name, entry in own.items()
            for (criterion, kind), text in entry.cells.items()
            if criterion in record.asked[name]
        ]
        if (step := in_own_words(Step(rater, lines, sheet.name), run, record, chosen)).lines:
            places = {name: entry.place for name, entry in own.items()}
            found.append(Filled(step, places, asked_who or is_export))
    return found


def _entries(sheet: Table, record: DrawRecord, who: str) -> Iterator[Entry]:
    every = range(len(sheet.row_numbers))
    named = _filled_down(sheet.cells(who, every)) if who else [""] * len(every)
    for given, fields in _fields(sheet, record).items():
        cells = {field: sheet.cells(column, every) for field, column in fields.items()}
        for at in every:
            filled = {f: _GUARDED.sub("", own[at].strip()) for f, own in cells.items() if own[at]}
            yield Entry(at, given or named[at], filled)


def unknown_words(steps: Iterable[Step], run: Run) -> dict[str, list[str]]:
    """By criterion, the labels that are none of the allowed words."""
    allowed = {name: {*run.choices(name), log.UNSURE, ""} for name in run.criteria}
    found: dict[str, dict[str, None]] = {}
    for line in (line for step in steps for line in step.lines if line.is_a_label):
        if line.text not in allowed[line.criterion]:
            found.setdefault(line.criterion, {})[line.text] = None
    return {criterion: [*words] for criterion, words in found.items()}


def checked_names(sheet: Table, record: DrawRecord) -> list[str]:
    if sheet.unreadable:
        reason, rows = next(iter(sheet.unreadable.items()))
        raise InputError(f"Row {rows[0]} of {quote(sheet.name)} cannot be read: {reason}.")
    names = item_names(sheet)
    for name, row in zip(names, sheet.row_numbers.tolist(), strict=True):
        if name not in record.asked:
            raise InputError(
                f"{quote(sheet.name)} belongs to another draw: its item {quote(name)}, in row "
                f"{row}, is not in this draw's record. Use the newest record of the same run."
            )
    return names


def _filled_down(raters: Sequence[str]) -> list[str]:
    """People write their name once, and each name holds until the next."""
    spelled: dict[str, str] = {fold(UNNAMED): ""}
    found, last = [], next(filter(None, raters), UNNAMED)
    for name in raters:
        last = name or last
        found.append(spelled.setdefault(fold(last), _GUARDED.sub("", " ".join(last.split()))))
    return found


def in_own_words(step: Step, run: Run, record: DrawRecord, chosen: Mapping[str, Any]) -> Step:
    written: dict[str, set[str]] = {}
    for line in step.lines:
        if line.is_a_label:
            written.setdefault(line.criterion, set()).add(line.text)
    return step.reworded(
        {
            (key, word): meant
            for key, own in written.items()
            for word, meant in Wording(run, record, key, chosen).of(own).items()
        }
    )


def _rater_column(sheet: Table, names: Sequence[str], record: DrawRecord, run: Run) -> str:
    """On a sheet from before there was one, a column of that name is the run's own."""
    who = next((name for name in sheet.columns if fold(name) == RATER), "")
    if who in run.shown:
        shown = run.table.cells(who, [record.rows[name] for name in names])
        if [*map(fold, shown)] == [*map(fold, sheet.cells(who, range(len(names))))]:
            return ""
    return who


def is_without_items(table: Table) -> bool:
    """Whether it is a sheet whose column "item" was deleted or renamed."""
    return {"label", "allowed"} <= {plain_heading(name).partition(":")[0] for name in table.columns}


def unread(sheet: Table, record: DrawRecord, run: Run) -> list[str]:
    """The columns that a rater added or renamed, and wrote in."""
    if _is_export(sheet):
        return []
    read = [column for fields in _fields(sheet, record).values() for column in fields.values()]
    ours = "item", RATER, "row", SKIPPED, *SIDES
    known = {*map(fold, (*read, *ours))}
    return [
        name
        for name, column in sheet.columns.items()
        if fold(name) not in known and not re.search(r"\(run\)|^allowed|^rubric", fold(name))
        if not (name in run.table.columns or sheet.is_within_another(name)) and any(column.values)
    ]


def _is_export(sheet: Table) -> bool:
    """Whether it is Label Studio's. With columns that only our sheets have, it is not."""
    headings = {*map(fold, sheet.columns)}
    is_ours = {"final_label", "second_label"} & headings or {RATER, "note"} <= headings
    return not is_ours and any(own <= headings for own in _LABEL_STUDIO)


def _fields(sheet: Table, record: DrawRecord) -> dict[str, Fields]:
    """By rater. For "", the rows say who."""
    columns = {plain_heading(name): name for name in sheet.columns}
    criteria = record.logged_criteria

    def fields(headed: Mapping[str, Kind]) -> Fields:
        return {
            (criterion, kind): column
            for criterion in criteria
            for name, kind in headed.items()
            if (column := columns.get(plain_heading(heading(name, criterion))))
        }

    own = fields({kind: kind for kind in KINDS})
    if not any(kind == "label" for _, kind in own):
        raise InputError(
            f"{quote(sheet.name)} has no column called “{heading('label', criteria[0])}”."
        )
    return {"": own, SECOND_RATER: fields({"second_label": "label"})}
