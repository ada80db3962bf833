"""The labels that it takes to measure the judge itself."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from judge_calibrator.document.blocks import Block, Section, Sentence, Table
from judge_calibrator.document.numbers import percent, points
from judge_calibrator.figures import Refusal
from judge_calibrator.questions.plan.labels import Goal
from judge_calibrator.questions.plan.start import Start
from judge_calibrator.questions.rate.comparison import NO_BAD, NO_GOOD
from judge_calibrator.stats.binomial import wilson_trials
from judge_calibrator.stats.planning import textbook_trials

_NAMES = {"sensitivity": "Good responses passed", "specificity": "Bad responses caught"}


@dataclass(frozen=True)
class Recall:
    expected: float
    class_items: int
    """For Wilson's interval, which is the one reported."""
    textbook_class_items: int
    items_to_draw: int


def pin(start: Start, goal: Goal) -> dict[str, Recall | Refusal]:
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


def describe(recalls: Mapping[str, Recall | Refusal], items: int, goal: Goal) -> Section:
    rows = [
        (
            _NAMES[name],
            percent(recall.expected),
            f"{recall.class_items:,} ({recall.textbook_class_items:,})",
            f"{recall.items_to_draw:,}"
            + ", more than the run has" * (recall.items_to_draw > items),
        )
        for name, recall in recalls.items()
        if isinstance(recall, Recall)
    ]
    head = ("Recall", "Expected", "Items of that class", "Items to draw at random")
    blocks: list[Block] = [
        Table(f"Labels to know each recall to ±{points(goal.recall_margin)}", head, rows),
        *(
            Sentence(f"{_NAMES[name]}: with no such response expected, this cannot be planned.")
            for name, recall in recalls.items()
            if isinstance(recall, Refusal)
        ),
        Sentence(
            "Only bad responses test whether the judge catches them, so the rarer class sets the "
            "size of the draw. In brackets is the textbook z²·p(1 − p)/m², which is too hopeful "
            "near 100%.",
            "note",
        ),
    ]
    return Section("To measure the judge itself", blocks, "recalls")
