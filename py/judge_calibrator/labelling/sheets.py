"""Sheets: a row for each item, which a rater fills in, and which comes back as steps of the log."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from judge_calibrator.errors import InputError
from judge_calibrator.labelling import log
from judge_calibrator.labelling.log import Entry, Kind, Line, Step
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import SIDES, Run
from judge_calibrator.read import Table
from judge_calibrator.read.tools import DRAWN_ITEM
from judge_calibrator.spellings import fold, quote

RATER = "rater"
SECOND_RATER = "second rater"
"""Whose labels a column `second_label` holds."""
SKIPPED = "counted as unsure"
"""The column of downloaded labels that marks the items which were passed over."""
_UNNAMED = "(unnamed)"
_KINDS: tuple[Kind, ...] = ("label", "note", "final_label", "reason")
_OURS = re.compile(r"(item|rater|allowed|rubric|note|reason|(second_|final_)?label)(:.*)?")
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


def heading(name: str, criterion: str) -> str:
    return f"{name}: {criterion}" if criterion else name


def blind(run: Run, record: DrawRecord, names: Sequence[str]) -> dict[str, list[str]]:
    """The items' names, and what a rater reads of them, under headings that are not ours."""
    read = run.to_read(record, names).items()
    return {"item": [*names]} | {
        f"(run) {n}" if _OURS.fullmatch(_plain(n)) else n: c for n, c in read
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
    return [one.step for one in parts(sheet, record, run, {})]


def parts(
    sheet: Table, record: DrawRecord, run: Run | None, chosen: Mapping[str, Any]
) -> list[Filled]:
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
        step = Step(rater, lines, sheet.name)
        if (step := in_own_words(step, run, record, chosen) if run else step).lines:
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


def in_own_words(step: Step, run: Run, record: DrawRecord, chosen: Mapping[str, Any]) -> Step:
    from judge_calibrator.labelling.words import Wording

    written: dict[str, set[str]] = {}
    for line in step.lines:
        if line.kind.endswith("label"):
            written.setdefault(line.criterion, set()).add(line.text)
    meant = {key: Wording(run, record, key, chosen).of(own) for key, own in written.items()}
    found = (
        line._replace(text=meant[line.criterion][line.text])
        if line.kind.endswith("label")
        else line
        for line in step.lines
    )
    return step._replace(lines=[line for line in found if line.text])


def _rater_column(sheet: Table, names: Sequence[str], record: DrawRecord, run: Run | None) -> str:
    """On a sheet from before there was one, a column of that name is the run's own."""
    who = next((name for name in sheet.columns if fold(name) == RATER), "")
    if run and who in run.shown:
        shown = run.table.cells(who, [record.rows[name] for name in names])
        if [*map(fold, shown)] == [*map(fold, sheet.cells(who, range(len(names))))]:
            return ""
    return who


def is_without_items(table: Table) -> bool:
    """Whether it is a sheet whose column "item" was deleted or renamed."""
    return {"label", "allowed"} <= {_plain(name).partition(":")[0] for name in table.columns}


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
    """So that "Final label : tone" is "final_label: tone"."""
    kind, colon, criterion = fold(name).partition(":")
    return "_".join(kind.split()) + colon + criterion.strip()
