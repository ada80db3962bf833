"""The labels that a margin takes, and the margin that a budget buys."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from judge_calibrator.document.numbers import counted, percent, points, roughly
from judge_calibrator.figures import PROSE_ONLY, Refusal
from judge_calibrator.questions.plan.start import Start
from judge_calibrator.stats import planning
from judge_calibrator.stats.binomial import wilson_trials
from judge_calibrator.stats.planning import Outlook

GOOD_RECALL = 0.95

Labels = int | Refusal
"""A total, which includes the labels so far."""


@dataclass(frozen=True)
class Goal:
    margin: float
    budget: int | None
    recall_margin: float
    min_change: float | None
    unsure: float
    confidence: float


@dataclass(frozen=True)
class Draw:
    """One way of drawing the further labels."""

    labels: Labels
    cautious_labels: Labels
    budget_margin: float | None
    cautious_budget_margin: float | None
    outlook: Outlook = field(metadata=PROSE_ONLY, repr=False, compare=False)


@dataclass(frozen=True)
class Split:
    """Where the allocated draw puts its further labels."""

    judge_passes: int
    judge_fails: int


@dataclass(frozen=True)
class BetterJudge:
    """The same run under a judge with both recalls at least `GOOD_RECALL`."""

    labels: Labels
    margin: float
    """Its margin at the labels planned for this judge."""
    doubled_margin: float
    """This judge's margin at twice those labels, or with the whole run labelled."""
    beats_more_labels: bool


@dataclass(frozen=True)
class Forecast:
    draws: Mapping[str, Draw]
    split: Split | None
    current_margin: float | None
    narrowest_margin: float
    gap_labels: Labels | None
    better_judge: BetterJudge | None


def forecast(start: Start, goal: Goal) -> Forecast:
    totals = planning.round_totals(max(start.labelled, 1), start.items)
    ways = {
        "random": planning.at_random(start.piles, totals),
        "allocated": planning.allocated(start.piles, totals),
        "humans_alone": planning.at_random(planning.without_judge(start.piles), totals),
    }
    futures = [way._replace(cautious=wary) for way in ways.values() for wary in (False, True)]
    futures.append(planning.at_random(_with_better_judge(start), totals))
    *outlooks, better = planning.outlooks(futures, totals, goal.unsure, goal.confidence)
    draws = {
        name: _draw(median, cautious, start, goal)
        for name, median, cautious in zip(ways, outlooks[::2], outlooks[1::2], strict=True)
    }
    random = draws["random"]
    return Forecast(
        draws,
        _split(start, draws["allocated"].labels),
        float(random.outlook.margins[0]) if start.labelled else None,
        float(random.outlook.margins[-1]),
        _gap_labels(random.outlook, start, goal),
        _better_judge(random, better, start, goal),
    )


def _draw(median: Outlook, cautious: Outlook, start: Start, goal: Goal) -> Draw:
    # At small counts an unlucky draw can have the narrower interval, which is nothing to plan on.
    cautious = Outlook(median.totals, np.maximum(median.margins, cautious.margins))
    return Draw(
        _labels(median, goal.margin, start, goal),
        _labels(cautious, goal.margin, start, goal),
        median.margin_at(goal.budget) if goal.budget else None,
        cautious.margin_at(goal.budget) if goal.budget else None,
        median,
    )


def _labels(outlook: Outlook, margin: float, start: Start, goal: Goal) -> Labels:
    if labels := outlook.labels_for(margin):
        return labels
    narrowest = outlook.margins[-1]
    limit = f"Even labelling all {counted(start.items, 'item')} gives ±{points(narrowest)}."
    if margin <= goal.unsure / 2 or margin >= narrowest - goal.unsure / 2:
        return Refusal(
            "unsettled_labels",
            f"{limit} The {percent(goal.unsure)} of labels that stay unsettled add "
            f"±{points(goal.unsure / 2)} however many you have, so adjudicate those first.",
        )
    rate = planning.without_judge(start.piles)[0].rate
    enough = wilson_trials(rate, 2 * margin - goal.unsure, goal.confidence)
    larger = f" of over {roughly(enough)} items" if enough > start.items else ""
    return Refusal(
        "run_too_small",
        f"{limit} The run is itself only a sample of what the system does, so this takes a "
        f"larger run{larger}.",
    )


def _split(start: Start, labels: Labels) -> Split | None:
    if isinstance(labels, Refusal):
        return None
    to_passes = round(planning.allocated(start.piles, np.array([float(labels)])).added[0].item())
    return Split(to_passes, labels - start.labelled - to_passes)


def _gap_labels(outlook: Outlook, start: Start, goal: Goal) -> Labels | None:
    if goal.min_change is None:
        return None
    margin = planning.margin_for_gap(goal.min_change, goal.unsure, goal.confidence)
    return _labels(outlook, margin, start, goal)


def _with_better_judge(start: Start) -> planning.Piles:
    passed, failed = start.piles
    good, caught = passed.good + failed.good, failed.size - failed.good
    return planning.guessed_piles(
        start.items,
        good / start.items,
        min(1, max(GOOD_RECALL, passed.good / (good or math.inf))),
        min(1, max(GOOD_RECALL, caught / (start.items - good or math.inf))),
    )


def _better_judge(random: Draw, better: Outlook, start: Start, goal: Goal) -> BetterJudge | None:
    if isinstance(random.labels, Refusal) or random.labels == start.labelled:
        return None
    margin, doubled = better.margin_at(random.labels), random.outlook.margin_at(2 * random.labels)
    return BetterJudge(_labels(better, goal.margin, start, goal), margin, doubled, margin < doubled)
