"""The labels that a margin takes, and the margin that a budget buys."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import field, replace

import numpy as np

from judge_calibrator.figures import PROSE_ONLY, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.options.declared import Target
from judge_calibrator.questions.plan import refusals
from judge_calibrator.questions.plan.start import Start
from judge_calibrator.questions.rate.comparison import NO_BAD, NO_GOOD
from judge_calibrator.stats import planning
from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.binomial import wilson_trials
from judge_calibrator.stats.planning import (
    Effects,
    MarginCurve,
    PostStrata,
    Scenario,
    guessed_strata,
    textbook_trials,
)

GOOD_RECALL = 0.95

Labels = int | Refusal
"""A total, which includes the labels so far."""


@frozen
class Goal:
    margin: float
    """Half the width wanted of the pass rate's interval."""
    budget: int | None
    """A total of labels whose margin is wanted."""
    recall_margin: float
    """The margin wanted on sensitivity and on specificity."""
    min_change: float | None
    """The gap between two systems that is to be detected."""
    unsure: float
    """The share of labels that will stay unsure or disputed."""
    confidence: float
    """The level of every interval."""
    target: Target
    """What the rate is of: "system" for its output in general, or "this-run"."""


@frozen
class Draw:
    """One way of drawing the further labels."""

    labels: Labels
    """The total that reaches the margin about half the time."""
    cautious_labels: Labels
    """The total that reaches it at least nine times in ten."""
    budget_margin: float | None
    """The median margin at the budget."""
    cautious_budget_margin: float | None
    """The margin that the budget reaches at least nine times in ten."""
    curve: MarginCurve = field(metadata=PROSE_ONLY, repr=False, compare=False)


@frozen
class Split:
    """Where Neyman allocation puts the further labels."""

    judge_passes: int
    """How many to draw from the judge's passes."""
    judge_fails: int
    """How many to draw from its fails."""


@frozen
class BetterJudge:
    """The same run under a judge with both recalls at least `GOOD_RECALL`."""

    labels: Labels
    """The total that it would need."""
    margin: float
    """Its margin at the labels planned for this judge."""
    doubled_margin: float
    """This judge's margin at twice those labels, or with the whole run labelled."""
    beats_more_labels: bool
    """Whether `margin` is the narrower of the two."""


@frozen
class Forecast:
    draws: Mapping[str, Draw]
    """By the way of drawing: "random"; "allocated", where the judge's two verdicts are the only
    strata; and "humans_alone", where the items are independent."""
    split: Split | None
    """None where no allocated draw reaches the margin."""
    current_margin: float | None
    """What the labels so far give. None without any."""
    narrowest_margin: float
    """What labelling the whole run would give."""
    gap_labels: Labels | None
    """The total for each of two systems that detects `min_change` with 80% power."""
    better_judge: BetterJudge | None
    """None where no further labels are planned, or without an allocated draw."""


def forecast(start: Start, goal: Goal) -> Forecast:
    totals = planning.round_totals(max(start.labelled, 1), start.items, not start.effects.run)
    ways = {"random": planning.at_random(start.strata, totals)}
    if start.is_plain:
        ways["allocated"] = planning.allocated(start.strata, totals)
    scenarios = [way._replace(cautious=wary) for way in ways.values() for wary in (False, True)]
    curves = _curves(scenarios, totals, start, goal)
    if start.margin is not None and goal.unsure == start.unsure:
        for curve in curves:
            curve.margins[0] = start.margin
    others = [planning.at_random(_with_better_judge(start), totals)] if start.is_plain else []
    if start.is_independent:
        ways["humans_alone"] = planning.at_random(planning.without_judge(start.strata), totals)
        others += [ways["humans_alone"]._replace(cautious=wary) for wary in (False, True)]
    unaided = _curves(others, totals, _without_effects(start), goal) if others else []
    better = unaided.pop(0) if start.is_plain else None
    curves += unaided
    draws = {
        name: _draw(median, cautious, start, goal)
        for name, median, cautious in zip(ways, curves[::2], curves[1::2], strict=True)
    }
    random = draws["random"]
    return Forecast(
        draws,
        _split(start, draws["allocated"].labels) if start.is_plain else None,
        float(random.curve.margins[0]) if start.labelled else None,
        float(random.curve.margins[-1]),
        _gap_labels(random.curve, start, goal),
        better and _better_judge(random, better, start, goal),
    )


def _curves(
    scenarios: Sequence[Scenario], totals: Floats, start: Start, goal: Goal
) -> list[MarginCurve]:
    return planning.margin_curves(scenarios, totals, goal.unsure, goal.confidence, start.effects)


def _without_effects(start: Start) -> Start:
    """What the judge's strata cost or gain in the labels' variance says nothing of others."""
    return replace(start, effects=Effects(run=start.effects.run))


def _draw(median: MarginCurve, cautious: MarginCurve, start: Start, goal: Goal) -> Draw:
    # At small counts an unlucky draw can have the narrower interval, which is nothing to plan on.
    cautious = MarginCurve(median.totals, np.maximum(median.margins, cautious.margins))
    return Draw(
        _labels(median, goal.margin, start, goal),
        _labels(cautious, goal.margin, start, goal),
        median.margin_at(goal.budget) if goal.budget else None,
        cautious.margin_at(goal.budget) if goal.budget else None,
        median,
    )


def _labels(curve: MarginCurve, margin: float, start: Start, goal: Goal) -> Labels:
    if labels := curve.labels_for(margin):
        return labels
    narrowest = curve.margins[-1]
    if margin <= goal.unsure / 2 or margin >= narrowest - goal.unsure / 2 or not start.effects.run:
        return refusals.unsettled_labels(start.items, narrowest, goal.unsure)
    rate = planning.overall_rate(start.strata)
    enough = start.effects.run * wilson_trials(rate, 2 * margin - goal.unsure, goal.confidence)
    return refusals.run_too_small(start.items, narrowest, enough)


def _split(start: Start, labels: Labels) -> Split | None:
    if isinstance(labels, Refusal):
        return None
    to_passes = round(planning.allocated(start.strata, np.array([float(labels)])).added[0].item())
    return Split(to_passes, labels - start.labelled - to_passes)


def _gap_labels(curve: MarginCurve, start: Start, goal: Goal) -> Labels | None:
    if goal.min_change is None:
        return None
    margin = planning.margin_for_gap(goal.min_change, goal.unsure, goal.confidence)
    return _labels(curve, margin, start, goal)


def _with_better_judge(start: Start) -> PostStrata:
    passed, failed = start.strata
    good, caught = passed.good + failed.good, failed.size - failed.good
    return guessed_strata(
        start.items,
        good / start.items,
        min(1, max(GOOD_RECALL, passed.good / (good or math.inf))),
        min(1, max(GOOD_RECALL, caught / (start.items - good or math.inf))),
    )


def _better_judge(
    random: Draw, better: MarginCurve, start: Start, goal: Goal
) -> BetterJudge | None:
    if isinstance(random.labels, Refusal) or random.labels == start.labelled:
        return None
    margin, doubled = better.margin_at(random.labels), random.curve.margin_at(2 * random.labels)
    return BetterJudge(_labels(better, goal.margin, start, goal), margin, doubled, margin < doubled)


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


def for_recalls(start: Start, goal: Goal) -> dict[str, Recall | Refusal]:
    """The labels that it takes to measure the judge itself."""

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
