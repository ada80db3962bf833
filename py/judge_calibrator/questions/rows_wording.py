"""The user's rows in words: the account of them all."""

from collections.abc import Mapping, Sequence
from itertools import islice

from judge_calibrator.answers import Answer
from judge_calibrator.data.model import WrittenForm
from judge_calibrator.document.blocks import Block, Bullets, Choices, Section, Sentence, Table
from judge_calibrator.document.numbers import counted
from judge_calibrator.questions.account import Note, RowAccount
from judge_calibrator.spellings import listing, quote
from judge_calibrator.study.refusals import OPENED

_ROW_NUMBERS_SHOWN = 12
_FILES_SHOWN, _NOTES_SHOWN, _SHEETS_SHOWN = 12, 30, 3


def describe_account(finding: RowAccount, answers: Sequence[Answer] = ()) -> Section:
    """`answers` stand beneath the readings that they would undo."""
    used = f"{finding.left_out:,} left out" if finding.left_out else "none left out"
    # An item counts once for each of its criteria.
    unit = "verdict" if "criterion" in finding.columns else "item"
    said = (
        f"{counted(finding.read, 'row')} read, {used}: {counted(finding.labelled, unit)} with a "
        f"human label and {finding.unlabelled:,} without."
    )
    if counts := finding.columns.get("count"):
        said += f" Each row stands for as many items as {listing(counts, most=3)} says."
    elif finding.labelled + finding.unlabelled > finding.read:
        said += " A row can hold a verdict for each criterion."
    if finding.shared:
        given = counted(finding.labelled - finding.shared, "label")
        took = counted(finding.shared, unit)
        said += f" People gave {given}, and {took} took that of an identical response."
    if finding.unshared:
        said += (
            f" {counted(finding.unshared, unit)} did not take the label of an identical response:"
            " rows were labelled singly, so copies would favour the common responses. Label whole"
            " prompts to share them."
        )
    if finding.unscored:
        said += f" {counted(finding.unscored, 'has', 'have')} no usable verdict."
    if finding.development:
        aside = counted(finding.development, "development label serves", "development labels serve")
        said += f" Another {aside} only to tune the judge."
    if finding.challenge:
        aside = counted(finding.challenge, "challenge item stays", "challenge items stay")
        said += f" {aside} out of every figure."
    details: list[Block] = [Bullets([*_files(finding.files), *finding.readings])]
    if answers:
        details.append(Choices(answers))
    if finding.forms:
        columns = ("Column", "Form", "For example", "Count", "Read as")
        details.append(
            Table("How values were written", columns, list(map(_form_row, finding.forms)))
        )
    if finding.notes:
        head = ("What", "Rows", "Where", "For example")
        details.append(Table("Rows that need a word", head, _note_rows(finding.notes)))
    fold = Section("How the rows were read", details, "rows-detail", folded=True)
    summary = Sentence(f"{said} {_used(finding)}", "note")
    caveats = [Sentence(" ".join(finding.caveats), "notice")] * bool(finding.caveats)
    caveats += [Sentence(OPENED, "notice")] * bool(finding.holdout_opened)
    return Section("The rows", [summary, *caveats, fold], "rows")


def _used(finding: RowAccount) -> str:
    parts = {role: listing(names, most=3) for role, names in finding.columns.items()}
    if finding.judge and (len(finding.columns["judge"]) > 1 or "judge_name" in finding.columns):
        parts["judge"] += f", reporting on {quote(finding.judge)}"
    said = [f"{role.replace('_', ' ')} {names}" for role, names in parts.items()]
    sheets = [
        f" Sheet {quote(sheet)} of {file}."
        for file, sheet in finding.sheets.items()
        if not file.endswith(f"/{sheet}")
    ]
    if more := sheets[_SHEETS_SHOWN:]:
        sheets[_SHEETS_SHOWN:] = [f" And {counted(len(more), 'more sheet')}."]
    return f"Columns: {'; '.join(said)}.{''.join(sheets)}"


def _form_row(form: WrittenForm) -> tuple[str, ...]:
    return form.column, form.form, form.example, f"{form.count:,}", form.value or "unclear"


def _files(files: Mapping[str, int]) -> list[str]:
    said = [f"{file}: {counted(n, 'row')}." for file, n in islice(files.items(), _FILES_SHOWN)]
    if more := [*files.values()][_FILES_SHOWN:]:
        said.append(f"And {counted(len(more), 'more file')}, with {counted(sum(more), 'row')}.")
    return said


def _note_rows(notes: Sequence[Note]) -> list[tuple[str, ...]]:
    """Past the first few, those of many files are summed by their reason."""
    alike: dict[tuple[bool, str], list[Note]] = {}
    for note in notes[_NOTES_SHOWN:]:
        alike.setdefault((note.left_out, note.reason), []).append(note)
    return [_note_row(some) for some in (*([one] for one in notes[:_NOTES_SHOWN]), *alike.values())]


def _note_row(notes: Sequence[Note]) -> tuple[str, ...]:
    note = notes[0]
    numbers = ", ".join(map(str, note.row_numbers[:_ROW_NUMBERS_SHOWN]))
    more = " and more" * (note.count > _ROW_NUMBERS_SHOWN)
    fate = "Left out" if note.left_out else "Kept"
    where = f"{note.file}: {numbers}{more}" if len(notes) == 1 else f"{len(notes):,} more files"
    rows = sum(one.count for one in notes)
    items = sum(one.count if one.items is None else one.items for one in notes)
    size = f"{rows:,}" if items in (0, rows) else f"{rows:,} ({counted(items, 'item')})"
    return f"{fate}: {note.reason}", size, where, "; ".join(note.examples)
