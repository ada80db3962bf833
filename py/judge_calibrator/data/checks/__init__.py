"""The one place where a reading of the labels and verdicts is held against the data.

Each check returns a question or None. The first that the user has not confirmed is asked, and
stands in for every figure. To add a check, write it and list it here.
"""

from collections.abc import Callable

from judge_calibrator.data.checks import (
    columns,
    direction,
    forms,
    no_answer,
    placeholders,
    reviews,
    scales,
)
from judge_calibrator.data.checks.direction import pass_rule
from judge_calibrator.data.checks.reading import Reading
from judge_calibrator.figures import Question

__all__ = ["Reading", "first_question", "pass_rule"]

# What a column is comes before what its values mean, and that before which of them pass.
_CHECKS: tuple[Callable[[Reading], Question | None], ...] = (
    reviews.taken_as_label,
    reviews.unclear_yes,
    reviews.only_overruled,
    columns.mostly_errors,
    columns.unnamed_errors,
    columns.errors_among_reasons,
    forms.preference_codes,
    no_answer.in_labels,
    no_answer.in_verdicts,
    forms.unmatched_code,
    no_answer.none_as_label,
    forms.shared_abstention,
    placeholders.filled_in,
    columns.swapped_by_position,
    columns.raters_in_other_words,
    scales.different_scales,
    direction.undirected_side,
    direction.unnamed_criteria,
    direction.one_rule_for_opposites,
    columns.unreadable_verdicts,
    forms.one_sided_text,
)


def first_question(reading: Reading) -> Question | None:
    confirmed = reading.roles.on(reading.criterion, reading.criteria).confirm
    for question in filter(None, (check(reading) for check in _CHECKS)):
        # Some questions need more than a confirmation, and so offer none.
        if not (question.refused in confirmed and any("confirm" in a for a in question.answers)):
            return question
    return None
