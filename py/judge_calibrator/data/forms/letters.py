"""Letters that well-known prompts ask for, unless the labels give them another meaning."""

from collections.abc import Collection

from judge_calibrator.data.forms.column import Entries, Entry
from judge_calibrator.data.forms.tokens import Form

_INSPECT_GRADES = {"c": "correct", "i": "incorrect", "p": "partial"}


def spelled_out(column: Entries, labels: Collection[str]) -> Entries:
    """Inspect AI asks for "GRADE: C", I or P, and MT-Bench for [[A]], [[B]], or [[C]] for a tie."""
    letters = {word for word in column.words if len(word) == 1}
    is_graded = "i" in letters or any("GRADE" in one.cell for one in column.entries)
    if is_graded and letters <= _INSPECT_GRADES.keys() and letters.isdisjoint(labels):
        return column.where(_graded)
    if "c" not in labels and {"c"} < letters <= {"a", "b", "c"}:
        return column.where(_tied)
    return column


def _graded(entry: Entry) -> Entry | None:
    word = entry.form is not Form.PLAIN and _INSPECT_GRADES.get(str(entry.value).casefold())
    return entry._replace(value=word) if word else None


def _tied(entry: Entry) -> Entry | None:
    return entry._replace(value="tie") if entry[:2] == (Form.BRACKETS, "C") else None
