"""Rows on which the judge's call failed, so that the verdict beside it is only a fallback."""

from collections.abc import Iterator

import numpy as np

from judge_calibrator.data.codes import Mask
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.finding import Pick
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
_FALLBACK_SHARE = 0.9


@frozen
class FailedCalls:
    column: Pick
    rows: Mask
    certain: bool
    """Whether the user named the column, or its heading and the verdicts leave no doubt."""


def failed_calls(rows: Rows, judges: Vocabulary, roles: Roles) -> FailedCalls | None:
    if roles.error and (
        not rows.judges or rows.find("error", roles.error).where == rows.judges[0].where
    ):
        raise InputError("this goes with another column, which holds the verdicts.", "error")
    if roles.error:
        column = rows.find("error", roles.error)
        return FailedCalls(column, _marked(rows, column), True)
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
        if name in chosen or not (how := marks_failed_calls(name)):
            continue
        column = rows.find("error", name)
        marked, verdicts = _marked(rows, column), judges.codes[0]
        filled = judges.filled(verdicts)
        said = verdicts[marked & filled]
        if not len(said) or len(said) == np.count_nonzero(filled):
            continue
        uses = np.bincount(said, counts_at(rows.count, marked & filled))
        is_fallback = uses.max() >= _FALLBACK_SHARE * uses.sum()
        if is_fallback or how == "plainly":
            alone = len(rows.judges) == 1
            yield FailedCalls(column, marked, bool(is_fallback and how == "plainly" and alone))


def _marked(rows: Rows, pick: Pick) -> Mask:
    marked = np.zeros(rows.size, np.bool_)
    for index, column in rows.columns(pick).items():
        comma = rows.tables[index].decimal_comma
        is_error = np.array([value_of(cell, comma) not in _NO_ERROR for cell in column.values])
        marked[rows.of_table(index)] = is_error[column.codes]
    return marked
