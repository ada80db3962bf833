"""Error messages in place of the judge's reasons: the verdict beside one is only a fallback."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from judge_calibrator.data.codes import Codes, Mask
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.cues import (
    REASONS,
    names_a_judges_reply,
    names_a_note,
    names_reasons,
    names_tags,
)
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.headings import holds_no_verdicts, names_a_person
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.subjects import marks_failed_calls
from judge_calibrator.data.vocabulary import Vocabulary
from judge_calibrator.figures import Question
from judge_calibrator.frozen import frozen
from judge_calibrator.read import Table
from judge_calibrator.spellings import fold, listing, name_words

CODE = "error_messages"
REAL_REASONS = "real_reasons"
_CALLER = r"(judge|judging|grader|grading|eval(uator|uation)?|llm|api|openai|anthropic)"
_FAULT = r"(error|exception|failed|failure|timeout|timed out)"
_MESSAGE = (
    rf"(?i)\W{{0,3}}((error|exception)\W{{1,3}})?("
    rf"({_CALLER}|(json[ _])?pars(e|ing)|connection|request)[ _]?(call[ _])?{_FAULT}"
    r"(\s?[:(\]]| -|\.?$| after \d)"
    rf"|(error|exception) (during|in|while|calling|from) (the )?{_CALLER}( call)?(:|\.?$)"
    r"|(failed to|could not|unable to) parse (the )?"
    rf"({_CALLER}('s)?\b|(json|response|output|verdict|score)(:|\.?$))"
    r"|error code:? [45]\d\d\b|rate.limit (reached|exceeded)"
    r"|(\w+\.){0,3}(ratelimit|api\w{0,10}|jsondecode|badrequest)error(:|\(|$)"
    r"|(error|exception)\W{0,3}$)"
)
_OF_ANY_JUDGE = {*REASONS, "reasons", "comment", "note", "notes", "judge", "llm", "raw", "verdict"}
_PROBED_ROWS = 2_000
_GOLDEN_RATIO = (1 + 5**0.5) / 2


@frozen
class Messages:
    column: Pick
    judge: int
    """Whose they are, by its place in `Rows.judge_side`."""
    rows: Mask


def error_messages(rows: Rows, judges: Vocabulary, roles: Roles) -> list[Messages]:
    if REAL_REASONS in roles.confirm:
        return []
    others, reason = (*judges.picks, *rows.human_side, rows.text, rows.response), rows.one("reason")
    columns: dict[str, dict[int, str]] = {}
    for index in sorted({index for judge in judges.picks for index in judge.where}):
        taken = {pick.where.get(index) for pick in others}
        for name in _of_remarks(rows.tables[index], reason.where.get(index)):
            if name not in taken:
                columns.setdefault(fold(name), {})[index] = name
    found = []
    for where in columns.values():
        column = Pick("reason", next(iter(where.values())), where)
        if _has_any([(rows.tables[at], name) for at, name in where.items()]):
            marked, owners = _marked(rows, column), _owners(rows, column)
            if owners or where == reason.where:
                # A fallback is always the same verdict.
                evenness = {at: _evenness(judges.codes[at][marked]) for at in owners or [0]}
                found.append(Messages(column, max(evenness, key=evenness.__getitem__), marked))
    return found


def question(found: Iterable[Messages], judges: Vocabulary, roles: Roles) -> Question | None:
    """About error messages beside verdicts that still count."""
    counting = [one for one in found if judges.filled(judges.codes[one.judge][one.rows]).any()]
    if not counting:
        return None
    columns = listing(one.column.name for one in counting)
    whose = listing(dict.fromkeys(judges.picks[one.judge].name for one in counting))
    return Question(
        CODE,
        f"Did calls of the judge fail? There are error messages in {columns}, beside verdicts in "
        f"{whose}. If so, those are fallbacks, not verdicts.",
        (
            roles.confirming(CODE, "Count verdicts beside error messages as unscored"),
            roles.confirming(REAL_REASONS, "They are reasons: count those verdicts"),
        ),
    )


def columns_with_messages(table: Table, roles: Roles) -> list[str]:
    if REAL_REASONS in roles.confirm:
        return []
    return [name for name in _of_remarks(table, None) if _has_any([(table, name)])]


def _of_remarks(table: Table, reason: str | None) -> list[str]:
    """An export's reader has already dealt with its tool's errors."""
    return [] if table.origin else [n for n in table.columns if n == reason or _is_of_remarks(n)]


def _is_of_remarks(heading: str) -> bool:
    is_prose = names_reasons(heading) or names_a_note(heading) or names_a_judges_reply(heading)
    return is_prose and not (
        marks_failed_calls(heading) or names_a_person(heading) or names_tags(heading)
    )


def _owners(rows: Rows, column: Pick) -> list[int]:
    """The judges whose headings are most like it. None, if one that was not chosen is more so."""
    index, name = next(iter(column.where.items()))
    table, words = rows.tables[index], {*name_words(name)} - _OF_ANY_JUDGE
    judges = {at: one.where[index] for at, one in enumerate(rows.judge_side) if index in one.where}
    if name in table.nesting.derived:  # Within a list, it speaks of its own element.
        element = name.rpartition(".")[0]
        return [at for at, one in judges.items() if one.rpartition(".")[0] == element]

    def likeness(heading: str) -> tuple[int, int]:
        theirs = {*name_words(heading)} - _OF_ANY_JUDGE
        return (len(words & theirs), -len(theirs - words)) if words & theirs else (0, 0)

    best = max(map(likeness, judges.values()))
    used = {pick.where.get(index) for pick in chain(rows.human_side, *rows.picks.values())}
    for rival in (one for one in table.columns if one not in used and likeness(one) > best):
        if not (holds_no_verdicts(rival) or names_a_person(rival) or _is_about_a_call(rival)):
            return []
    return [at for at, one in judges.items() if likeness(one) == best]


def _is_about_a_call(heading: str) -> bool:
    return bool(_is_of_remarks(heading) or marks_failed_calls(heading))


def _evenness(verdicts: Codes) -> int:
    return int(np.unique(verdicts, return_counts=True)[1].max(initial=0))


def _has_any(columns: Sequence[tuple[Table, str]]) -> bool:
    """By a sample, as reasons are long."""
    total = sum(len(table.row_numbers) for table, _ in columns)
    for table, name in columns:
        some = np.arange(size := len(table.row_numbers))
        if total > _PROBED_ROWS:
            # An even step could pass over every row of a criterion.
            steps = np.arange(math.ceil(_PROBED_ROWS * size / total)) * _GOLDEN_RATIO
            some = np.sort(steps % 1 * size).astype(np.intp)
        if any(map(re.compile(_MESSAGE).match, table.cells(name, some))):
            return True
    return False


def _marked(rows: Rows, column: Pick) -> Mask:
    marked = np.zeros(rows.size, np.bool_)
    for index, (codes, values) in rows.columns(column).items():
        is_a_message = np.fromiter(map(bool, map(re.compile(_MESSAGE).match, values)), np.bool_)
        marked[rows.of_table(index)] = is_a_message[codes]
    return marked
