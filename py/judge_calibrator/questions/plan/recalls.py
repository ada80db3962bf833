"""The labels that it takes to measure the judge itself."""

import math

from judge_calibrator.figures import Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.plan.labels import Goal
from judge_calibrator.questions.plan.start import Start
from judge_calibrator.questions.rate.comparison import NO_BAD, NO_GOOD
from judge_calibrator.stats.binomial import wilson_trials
from judge_calibrator.stats.planning import textbook_trials


@frozen
class Recall:
    """The sample size for sensitivity or for specificity."""

    expected: float
    """The rate that is planned on."""
    class_items: int
    """Items of that human class, for Wilson's interval, which is the one reported."""
    textbook_class_items: int
    """The same by z²·p(1 − p)/m²."""
    items_to_draw: int
    """The size of a random draw that is expected to hold `class_items`."""


def sample_sizes(start: Start, goal: Goal) -> dict[str, Recall | Refusal]:
    def recall(right: float, wrong: float) -> Recall:
        rate, share = right / (right + wrong), (right + wrong) / sum(start.outcomes)
        items = max(1, math.ceil(wilson_trials(rate, 2 * goal.recall_margin, goal.confidence)))
        textbook = math.ceil(textbook_trials(rate, goal.recall_margin, goal.confidence))
        return Recall(rate, items, textbook, math.ceil(round(items / share, 6)))

    tp, fp, fn, tn = start.outcomes
    return {
        "sensitivity": recall(tp, fn) if tp + fn else NO_GOOD,
        "specificity": recall(tn, fp) if tn + fp else NO_BAD,
    }
