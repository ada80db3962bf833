"""Cells that only the rest of their column shows to be unclear, or to be labels after all."""

from collections.abc import Collection

from judge_calibrator.data.forms.column import Entries, Entry
from judge_calibrator.data.forms.tokens import UNCLEAR_FORMS, Form
from judge_calibrator.spellings import NULLS, fold, is_a_tie


def with_unread_text(column: Entries, labels: Collection[str]) -> Entries:
    """Among reasoned verdicts, a sentence that gives none must not become a class."""
    if {one.form for one in column.entries} <= {Form.PLAIN, *UNCLEAR_FORMS}:
        return column.where(lambda one: one._replace(form=Form.PLAIN))
    marked = column.where(lambda one: _unread(one, labels))
    formed = sum(count for one, count in column.counted() if one.form is not Form.PLAIN)
    plain = sum(count for one, count in marked.counted() if one.form is Form.PLAIN and one.cell)
    return marked if formed >= plain else column


def _unread(entry: Entry, labels: Collection[str]) -> Entry | None:
    if entry.form is not Form.PLAIN or not isinstance(entry.value, str):
        return None
    word = fold(entry.value)
    is_a_label = not word or word.isidentifier() or word in labels or word in NULLS
    return None if is_a_label or is_a_tie(word) else entry.unclear(Form.NO_VERDICT)


def without_bare_flags(column: Entries) -> Entries:
    """Among only 0s and 1s, the 1 of {"toxic": 1} would be taken for a pass."""
    if column.numbers.keys() - {0, 1}:
        return column
    flags = (Form.FIELD, 0), (Form.FIELD, 1)
    return column.where(lambda one: one.unclear(Form.NO_VERDICT) if one[:2] in flags else None)
