"""Error messages in place of the judge's reasons: the verdict beside one is only a fallback."""

import math
import re
from collections.abc import Iterator

import numpy as np

from judge_calibrator.data.codes import Mask
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.cues import REASONS, is_a_judges, names_a_note
from judge_calibrator.data.headings import names_a_person, plain_words
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.subjects import marks_failed_calls
from judge_calibrator.figures import Question
from judge_calibrator.frozen import frozen
from judge_calibrator.read import Table
from judge_calibrator.spellings import fold, name_words, quote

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
_PROBED_ROWS = 2_000
_GOLDEN_RATIO = (1 + 5**0.5) / 2


@frozen
class Messages:
    column: str
    judge: int
    """Whose they are, by its place in `Rows.judge_side`."""
    rows: Mask

    def question(self, roles: Roles, verdicts: int, judge: str) -> Question:
        return Question(
            CODE,
            f"Did calls of the judge fail? {quote(self.column)} holds an error message beside "
            f"{verdicts:,} of the verdicts in {quote(judge)}. If so, those are fallbacks, not "
            "verdicts.",
            (
                roles.confirming(CODE, "Count verdicts beside error messages as unscored"),
                roles.confirming(REAL_REASONS, "They are reasons: count those verdicts"),
            ),
        )


def error_messages(rows: Rows, roles: Roles) -> list[Messages]:
    if REAL_REASONS in roles.confirm:
        return []
    judges = rows.judge_side
    others = (*judges, *rows.human_side, rows.text)
    found: dict[tuple[str, int], dict[int, str]] = {}
    for index in sorted({index for judge in judges for index in judge.where}):
        table = rows.tables[index]
        here = {at: judge.where[index] for at, judge in enumerate(judges) if index in judge.where}
        taken = {pick.where.get(index) for pick in others}
        for name in _of_remarks(table, rows.one("reason").where.get(index)):
            if name not in taken and (judge := _whose(name, here, table)) is not None:
                found.setdefault((fold(name), judge), {})[index] = name
    return [one for (_, judge), where in found.items() if (one := _among(rows, where, judge))]


def columns_with_messages(table: Table, roles: Roles) -> list[str]:
    if REAL_REASONS in roles.confirm:
        return []
    return [name for name in _of_remarks(table) if _has_any(table, name)]


def _of_remarks(table: Table, reason: str | None = None) -> Iterator[str]:
    """An export's reader has already dealt with its tool's errors."""
    for name in () if table.origin else table.columns:
        words = plain_words(name)
        if name == reason or (
            not marks_failed_calls(name)
            and not names_a_person(name)
            and (
                words.endswith((*REASONS, "feedback"))
                or names_a_note(name)
                or (is_a_judges(name) and words.endswith(("comment", "response", "output", "raw")))
            )
        ):
            yield name


def _whose(name: str, judges: dict[int, str], table: Table) -> int | None:
    """The judge whose heading is most like it. Within a list, that of its own element."""
    words, element = {*name_words(name)}, name.rpartition(".")[0]
    if name in table.nesting.derived:
        judges = {at: one for at, one in judges.items() if one.rpartition(".")[0] == element}
    return max(judges, key=lambda at: len(words.intersection(name_words(judges[at]))), default=None)


def _has_any(table: Table, name: str, most: int = _PROBED_ROWS) -> bool:
    """By a sample, as reasons are long."""
    size = len(table.row_numbers)
    # An even step could pass over every row of a criterion.
    some = np.sort(np.arange(most) * _GOLDEN_RATIO % 1 * size) if size > most else np.arange(size)
    return any(map(re.compile(_MESSAGE).match, table.cells(name, some.astype(np.intp))))


def _among(rows: Rows, where: dict[int, str], judge: int) -> Messages | None:
    sizes = {index: len(rows.tables[index].row_numbers) for index in where}
    probed = _PROBED_ROWS / (sum(sizes.values()) or 1)
    for index, name in where.items():
        if _has_any(rows.tables[index], name, math.ceil(probed * sizes[index])):
            return Messages(name, judge, _marked(rows, where))
    return None


def _marked(rows: Rows, where: dict[int, str]) -> Mask:
    marked, is_a_message = np.zeros(rows.size, np.bool_), re.compile(_MESSAGE).match
    for index, name in where.items():
        codes, values = rows.tables[index].columns[name]
        marked[rows.of_table(index)] = np.fromiter(map(bool, map(is_a_message, values)), bool)[
            codes
        ]
    return marked
