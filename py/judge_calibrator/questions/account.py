"""The account of all rows: used, or left out and why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from judge_calibrator.data.model import UNSURE, Dataset, RowNote
from judge_calibrator.data.spellings import listing, quote
from judge_calibrator.document.blocks import Block, Bullets, Section, Sentence, Table
from judge_calibrator.document.numbers import counted
from judge_calibrator.questions.listing import may_be_text
from judge_calibrator.study.study import Study

_ROW_NUMBERS_SHOWN = 12
_ROW_NUMBERS_KEPT = 10_000
_LONGEST_STRAY_VALUE = 20


@dataclass(frozen=True)
class Note:
    file: str
    reason: str
    left_out: bool
    count: int
    row_numbers: Sequence[int]
    examples: Sequence[str]


@dataclass(frozen=True)
class RowAccount:
    """`read` and `left_out` count rows. The rest count items, which may each span several rows.

    Each item is `labelled`, `unlabelled`, `development` (with a label set aside) or `challenge`.
    """

    read: int
    left_out: int
    labelled: int
    unlabelled: int
    unscored: int
    unsure: int
    files: Mapping[str, int]
    notes: Sequence[Note]
    readings: Sequence[str]
    development: int
    challenge: int
    judge: str | None
    """The judge reported on."""
    columns: Mapping[str, Sequence[str]]
    """The columns in use, by their role."""
    sheets: Mapping[str, str]
    """The sheet that was read from each workbook."""
    caveats: Sequence[str]
    """How an export falls short of the whole run."""

    def describe(self) -> Section:
        used = f"{self.left_out:,} left out" if self.left_out else "none left out"
        said = (
            f"{counted(self.read, 'row')} read, {used}: {counted(self.labelled, 'item')} with a "
            f"human label and {self.unlabelled:,} without."
        )
        if self.labelled + self.unlabelled > self.read:
            said += " A row can hold an item for each criterion."
        if self.unscored:
            said += f" {counted(self.unscored, 'has', 'have')} no usable verdict."
        if self.development:
            aside = counted(
                self.development, "development label serves", "development labels serve"
            )
            said += f" Another {aside} only to choose a threshold."
        if self.challenge:
            aside = counted(self.challenge, "challenge item stays", "challenge items stay")
            said += f" {aside} out of every figure."
        details: list[Block] = [
            Bullets(
                [
                    *(f"{file}: {counted(n, 'row')}." for file, n in self.files.items()),
                    *self.readings,
                ]
            )
        ]
        if self.notes:
            head = ("What", "Rows", "Where", "For example")
            details.append(Table("Rows that need a word", head, [_row(n) for n in self.notes]))
        fold = Section("How the rows were read", details, "rows-detail", folded=True)
        summary = Sentence(f"{said} {self._used()}", "note")
        caveats = [Sentence(" ".join(self.caveats), "notice")] * bool(self.caveats)
        return Section("The rows", [summary, *caveats, fold], "rows")

    def _used(self) -> str:
        parts = {role: listing(names, most=3) for role, names in self.columns.items()}
        if self.judge and (len(self.columns["judge"]) > 1 or "judge_name" in self.columns):
            parts["judge"] += f", reporting on {quote(self.judge)}"
        said = [f"{role.replace('_', ' ')} {names}" for role, names in parts.items()]
        sheets = [f" Sheet {quote(sheet)} of {file}." for file, sheet in self.sheets.items()]
        return f"Columns: {'; '.join(said)}.{''.join(sheets)}"


def _row(note: Note) -> tuple[str, ...]:
    numbers = ", ".join(map(str, note.row_numbers[:_ROW_NUMBERS_SHOWN]))
    more = " and more" * (note.count > _ROW_NUMBERS_SHOWN)
    fate = "Left out" if note.left_out else "Kept"
    where = f"{note.file}: {numbers}{more}"
    return f"{fate}: {note.reason}", f"{note.count:,}", where, "; ".join(note.examples)


def account(dataset: Dataset, studies: Sequence[Study], with_text: bool) -> RowAccount:
    notes = [_note(note, with_text) for note in dataset.notes]
    labelled = sum(study.labels for study in studies)
    splits = [study.splits for study in studies if study.splits]
    development = sum(int(np.count_nonzero(one.tuning_labels)) for one in splits)
    items = sum(len((s.splits.run if s.splits else s.items).row_numbers) for s in studies)
    return RowAccount(
        read=sum(dataset.rows_read.values()),
        left_out=sum(note.count for note in notes if note.left_out),
        labelled=labelled,
        unlabelled=items - labelled - development,
        unscored=sum(int(np.count_nonzero(study.judge.level < 0)) for study in studies),
        unsure=sum(int(np.count_nonzero(s.items.human.level == UNSURE)) for s in studies),
        files=dataset.rows_read,
        notes=notes,
        readings=dataset.readings,
        development=development,
        challenge=sum(len(one.challenge.row_numbers) for one in splits),
        judge=next((name for study in studies for name in study.items.judges), None),
        columns=dataset.columns,
        sheets=dataset.sheets,
        caveats=dataset.caveats,
    )


def _note(note: RowNote, with_text: bool) -> Note:
    def is_harmless(example: str) -> bool:
        return not may_be_text(example) if note.left_out else len(example) <= _LONGEST_STRAY_VALUE

    return Note(
        note.file,
        note.reason,
        note.left_out,
        len(note.row_numbers),
        note.row_numbers[:_ROW_NUMBERS_KEPT].tolist(),
        [example for example in note.examples if with_text or is_harmless(example)],
    )
