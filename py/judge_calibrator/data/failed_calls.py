"""Rows on which the judge's call failed, so that the verdict beside it is only a fallback."""

import re
from collections.abc import Iterator

import numpy as np

from judge_calibrator.data.codes import Mask
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.cues import REASONS
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.headings import plain_words
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.subjects import marks_failed_calls
from judge_calibrator.data.vocabulary import Vocabulary
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import ANSWER_PAIRS, DASHES, NULLS, value_of
from judge_calibrator.stats.clusters import counts_at

CODE = "error_column"
_NO_ERROR = (
    NULLS
    | DASHES
    | {no for _, no in ANSWER_PAIRS}
    | {"", "none", "ok", "success", "no error", "{}", "[]", 200.0}
)
_ERROR_MESSAGE = (
    r"(?i)\W{0,3}((judge|grader|evaluator|llm|api|pars(e|ing))[ _]?(call[ _])?"
    r"(error|failed|timeout)(\s?[:(\]]|\.?$)|error code:? [45]\d\d\b|ratelimiterror)"
)
_FALLBACK_SHARE = 0.9
_PROBED_REASONS = 2_000
_GOLDEN_RATIO = (1 + 5**0.5) / 2


@frozen
class FailedCalls:
    column: Pick
    rows: Mask
    certain: bool
    """Whether the user named the column, or its heading and the verdicts leave no doubt."""
    among_reasons: bool
    """Whether the column holds the judge's reasons, so that only its error messages count."""


def failed_calls(rows: Rows, judges: Vocabulary, roles: Roles) -> FailedCalls | None:
    if roles.error and (
        not rows.judges or rows.find("error", roles.error).where == rows.judges[0].where
    ):
        raise InputError("this goes with another column, which holds the verdicts.", "error")
    if roles.error:
        column = rows.find("error", roles.error)
        among_reasons = bool(_some_reasons(rows, column))
        return FailedCalls(column, _marked(rows, column, among_reasons), True, among_reasons)
    if CODE in roles.confirm or not rows.judges:
        return None
    return max(_unnamed(rows, judges), key=lambda found: found.certain, default=None)


def _unnamed(rows: Rows, judges: Vocabulary) -> Iterator[FailedCalls]:
    """An export's reader has already dealt with its tool's errors."""
    chosen = {name for pick in (*rows.human_side, *judges.picks) for name in pick.where.values()}
    tables = [table for at in rows.judges[0].where if not (table := rows.tables[at]).origin]
    # Within a list, only a field of the verdict's own element speaks of the judge's call.
    element = rows.judges[0].name.rpartition(".")[0] or None
    names = (
        name
        for table in tables
        for name in table.columns
        if name not in table.nesting.derived or name.rpartition(".")[0] == element
    )
    for name in dict.fromkeys(names):
        if name in chosen or not ((how := marks_failed_calls(name)) or _names_reasons(name)):
            continue
        column = rows.find("error", name)
        if not (how or any(map(re.compile(_ERROR_MESSAGE).match, _some_reasons(rows, column)))):
            continue
        marked, verdicts = _marked(rows, column, not how), judges.codes[0]
        filled = judges.filled(verdicts)
        said = verdicts[marked & filled]
        if not len(said) or len(said) == np.count_nonzero(filled):
            continue
        uses = np.bincount(said, counts_at(rows.count, marked & filled))
        is_fallback = uses.max() >= _FALLBACK_SHARE * uses.sum()
        if is_fallback or how == "plainly":
            certain = bool(is_fallback and how == "plainly" and len(rows.judges) == 1)
            yield FailedCalls(column, marked, certain, not how)


def _names_reasons(heading: str) -> bool:
    return plain_words(heading).endswith(REASONS) and not marks_failed_calls(heading)


def _some_reasons(rows: Rows, pick: Pick) -> list[str]:
    """A sample, as they are long. Empty if most say nothing, as in a column of errors."""
    if not _names_reasons(pick.name):
        return []
    at = rows.of_tables([*pick.where])
    # An even step could pass over every row of a criterion.
    some = np.sort(np.arange(_PROBED_REASONS) * _GOLDEN_RATIO % 1) * len(at)
    cells = rows.cells(pick, at if len(at) <= _PROBED_REASONS else at[some.astype(np.intp)])
    said = sum(value_of(cell[:20], False) not in _NO_ERROR for cell in cells)
    return cells if 2 * said > len(cells) else []


def _marked(rows: Rows, pick: Pick, among_reasons: bool) -> Mask:
    marked = np.zeros(rows.size, np.bool_)
    for index, column in rows.columns(pick).items():
        comma = rows.tables[index].decimal_comma
        if among_reasons:
            is_error = [*map(bool, map(re.compile(_ERROR_MESSAGE).match, column.values))]
        else:
            is_error = [value_of(cell, comma) not in _NO_ERROR for cell in column.values]
        marked[rows.of_table(index)] = np.array(is_error, np.bool_)[column.codes]
    return marked
