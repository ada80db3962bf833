"""Sheets: a row for each item, which a rater fills in, and which comes back as steps of the log."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from judge_calibrator.errors import InputError
from judge_calibrator.labelling import log
from judge_calibrator.labelling.log import Entry, Kind, Line, Step
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.read import Table
from judge_calibrator.read.tools import DRAWN_ITEM
from judge_calibrator.spellings import Value, fold, quote

RATER = "rater"
SECOND_RATER = "second rater"
"""Whose labels a column `second_label` holds."""
_UNNAMED = "(unnamed)"
_KINDS: tuple[Kind, ...] = ("label", "note", "final_label", "reason")
_OURS = re.compile(r"(item|rater|allowed|rubric|note|reason|(second_|final_)?label)( ?:.*)?")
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
    """Whether the sheet has a place for the rater's name."""


def heading(name: str, criterion: str) -> str:
    return f"{name}: {criterion}" if criterion else name


def blind(run: Run, record: DrawRecord, names: Sequence[str]) -> dict[str, list[str]]:
    """The items' names, and what a rater reads of them, under headings that are not ours."""
    read = run.to_read(record, names).items()
    return {"item": [*names]} | {
        f"(run) {n}" if _OURS.fullmatch(fold(n)) else n: c for n, c in read
    }


def blank(run: Run, record: DrawRecord, names: Sequence[str]) -> dict[str, list[str]]:
    """The columns that follow what is read: for labels, notes and a name, and how to fill them."""
    to_fill: dict[str, list[str]] = {}
    guide: dict[str, list[str]] = {}
    for criterion in record.criteria or [""]:
        is_asked = [criterion in record.asked[name] for name in names]
        allowed = f"{', '.join(run.choices(criterion))} or {log.UNSURE}"
        to_fill[heading("label", criterion)] = ["" if one else "n/a" for one in is_asked]
        to_fill[heading("note", criterion)] = [""] * len(names)
        guide[heading("allowed", criterion)] = [allowed * one for one in is_asked]
        if rubric := record.rubric_of(criterion):
            guide[heading("rubric", criterion)] = [rubric * one for one in is_asked]
    return to_fill | {RATER: [""] * len(names)} | guide


def of_log(record: DrawRecord, steps: Sequence[Step]) -> dict[str, list[str]]:
    """The whole log as one sheet, with a row for each item and rater."""
    said, nothing = log.said(steps), log.Said()
    # Rows without a name come first, or they would be read as more of the named rater's work.
    raters = sorted(log.raters(steps), key=bool) or [""]
    criteria = record.criteria or [""]
    is_settled = any(one.final or one.reason for one in said.values())
    fields = [(name, kind) for name in criteria for kind in _KINDS[: 4 if is_settled else 2]]
    rows = []
    for item in record.asked:
        for place, rater in enumerate(raters):
            cells = [
                said.get((item, name), nothing).by(rater, kind) * (kind in _KINDS[:2] or not place)
                for name, kind in fields
            ]
            if any(cells) or not place:
                rows.append((item, *cells, rater or _UNNAMED * (len(raters) > 1)))
    headings = ["item", *(heading(kind, name) for name, kind in fields), RATER]
    return dict(zip(headings, map(list, zip(*rows, strict=True)), strict=True))


def item_column(table: Table) -> str | None:
    """The column that makes a table a sheet."""
    named = [name for name in table.columns if fold(name) in ("item", "data.item")]
    return next(
        (n for n in named if any(DRAWN_ITEM.fullmatch(fold(c)) for c in table.head[n][:20])), None
    )


def item_names(sheet: Table) -> list[str]:
    return list(map(fold, sheet.cells(item_column(sheet) or "", range(len(sheet.row_numbers)))))


def read_sheet(sheet: Table, record: DrawRecord, run: Run | None = None) -> list[Step]:
    """With the run, labels come in the draw's own words."""
    return [one.step for one in parts(sheet, record, run)]


def parts(
    sheet: Table, record: DrawRecord, run: Run | None, as_they_are: Collection[Value] = ()
) -> list[Filled]:
    """An item's second row by one rater starts another part, as where two sheets were pasted."""
    names = checked_names(sheet, record)
    who = next((n for n in sheet.columns if fold(n) == RATER and n not in record.show), None)
    # With columns that only our sheets have, it is one, whatever else it holds.
    headings = {*map(fold, sheet.columns)}
    is_ours = who or {"final_label", "second_label"} & headings
    if is_export := not is_ours and any(own <= headings for own in _LABEL_STUDIO):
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
        if lines := _in_own_words(lines, run, as_they_are) if run else lines:
            places = {name: entry.place for name, entry in own.items()}
            found.append(Filled(Step(rater, lines, sheet.name), places, bool(who) or is_export))
    return found


def _entries(sheet: Table, record: DrawRecord, who: str | None) -> Iterator[Entry]:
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
    for line in (line for step in steps for line in step.lines if line.kind.endswith("label")):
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
    spelled: dict[str, str] = {fold(_UNNAMED): ""}
    found, last = [], next(filter(None, raters), _UNNAMED)
    for name in raters:
        last = name or last
        found.append(spelled.setdefault(fold(last), _GUARDED.sub("", " ".join(last.split()))))
    return found


def _in_own_words(lines: Sequence[Line], run: Run, as_they_are: Collection[Value]) -> list[Line]:
    from judge_calibrator.labelling.words import in_own_words

    written: dict[str, set[str]] = {}
    for line in lines:
        if line.kind.endswith("label"):
            written.setdefault(line.criterion, set()).add(line.text)
    meant = {n: in_own_words(own, run.criteria[n], as_they_are) for n, own in written.items()}
    found = (
        line._replace(text=meant[line.criterion][line.text])
        if line.kind.endswith("label")
        else line
        for line in lines
    )
    return [line for line in found if line.text]


def _fields(sheet: Table, record: DrawRecord) -> dict[str, Fields]:
    """By rater. For "", the rows say who."""
    columns = {_plain(name): name for name in sheet.columns}
    criteria = record.criteria or [""]

    def fields(headed: Mapping[str, Kind]) -> Fields:
        return {
            (criterion, kind): column
            for criterion in criteria
            for name, kind in headed.items()
            if (column := columns.get(_plain(heading(name, criterion))))
        }

    own = fields({kind: kind for kind in _KINDS})
    if not any(kind == "label" for _, kind in own):
        raise InputError(
            f"{quote(sheet.name)} has no column called “{heading('label', criteria[0])}”."
        )
    return {"": own, SECOND_RATER: fields({"second_label": "label"})}


def _plain(name: str) -> str:
    return re.sub(" ?: ?", ":", fold(name), count=1)
