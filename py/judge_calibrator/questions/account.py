"""The account of all rows: used, or left out and why."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from judge_calibrator.data.model import UNSURE, Dataset, Items, RowNote, WrittenForm
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.listing import may_be_text
from judge_calibrator.study.study import Study, holdout_opened

_ROW_NUMBERS_KEPT = 10_000
_LONGEST_STRAY_VALUE = 20


@frozen
class Note:
    """Some rows of one file that need a word."""

    file: str
    """Its name."""
    reason: str
    """What is the matter with them."""
    left_out: bool
    """Whether they stay out of every figure."""
    count: int
    """How many there are."""
    row_numbers: Sequence[int]
    """Of the first 10,000."""
    examples: Sequence[str]
    """Some of their values, without any that may be an item's text unless that was asked for."""
    items: int | None
    """With `count`: how many items they stand for."""


@frozen
class RowAccount:
    """Each item is `labelled`, `unlabelled`, `development` or `challenge`, and may span rows."""

    read: int
    """Rows in all files."""
    left_out: int
    """Rows that stay out of every figure."""
    labelled: int
    """Items with a human label that counts."""
    unlabelled: int
    """Items without one."""
    unscored: int
    """Items with no usable verdict."""
    unsure: int
    """Labelled items with no settled label."""
    files: Mapping[str, int]
    """The rows read from each."""
    notes: Sequence[Note]
    """On rows that were left out, or kept despite a fault."""
    readings: Sequence[str]
    """How the values were understood."""
    forms: Sequence[WrittenForm]
    """How values that are not plain were read, such as "PASS: because…" and "4/5"."""
    development: int
    """Items whose label serves only to tune the judge."""
    challenge: int
    """Items that were made to be hard, and stay out of every figure."""
    judge: str | None
    """The judge reported on."""
    columns: Mapping[str, Sequence[str]]
    """The columns in use, by their role."""
    sheets: Mapping[str, str]
    """The sheet that was read from each workbook."""
    caveats: Sequence[str]
    """How an export falls short of the whole run."""
    holdout_opened: bool | None = None
    """With a split: whether the holdout's errors have been open to reading."""
    shared: int | None = None
    """With identical responses: the labelled items that took their label from another."""
    unshared: int | None = None
    """And those left without one, as copies would have bent a draw of single rows."""


def account(dataset: Dataset, studies: Sequence[Study], with_text: bool) -> RowAccount:
    notes = [_note(note, with_text) for note in dataset.notes]
    labelled = sum(study.items.labels for study in studies)
    splits = [study.splits for study in studies if study.splits]
    development = sum(one.run.tally(one.tuning_labels) for one in splits)
    items = sum((s.splits.run if s.splits else s.items).size for s in studies)
    twinned = [s.items for s in studies if s.items.twins is not None or s.items.copied is not None]
    return RowAccount(
        read=sum(dataset.rows_read.values()),
        left_out=sum(note.count for note in notes if note.left_out),
        labelled=labelled,
        unlabelled=items - labelled - development,
        unscored=sum(study.items.tally(study.items.judge.level < 0) for study in studies),
        unsure=sum(s.items.tally(s.items.human.level == UNSURE) for s in studies),
        files=dataset.rows_read,
        notes=notes,
        readings=dataset.readings,
        forms=[replace(one, example=full) if with_text else one for one, full in dataset.forms],
        development=development,
        challenge=sum(one.challenge.size for one in splits),
        judge=next((name for study in studies for name in study.items.judges), None),
        columns=dataset.columns,
        sheets=dataset.sheets,
        caveats=dataset.caveats,
        holdout_opened=holdout_opened(studies),
        shared=sum(one.labels - one.labels_given for one in twinned) if twinned else None,
        unshared=sum(map(_beside_a_label, twinned)) if twinned else None,
    )


def _beside_a_label(items: Items) -> int:
    """How many unlabelled items have a labelled twin."""
    if items.twins is None:
        return 0
    return items.tally(np.isin(items.twins, items.twins[items.labelled]) & ~items.labelled)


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
        note.items,
    )
