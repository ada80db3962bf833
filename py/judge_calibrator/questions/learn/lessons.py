"""How a judge's errors move its rate, three intervals for k of n, and the coverage of ours."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from judge_calibrator.figures import Estimate
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.rate.comparison import FEWEST_DISAGREEMENTS
from judge_calibrator.stats import simulation
from judge_calibrator.stats.binomial import Interval, wilson
from judge_calibrator.stats.exact import clopper_pearson, exact_coverage, wald
from judge_calibrator.stats.planning import outcome_shares
from judge_calibrator.stats.stratified import two_by_two_rate

CONFIDENCE = 0.95
RIGHT, _WRONG = 241, 259
SHOWN = RIGHT + _WRONG

GSM8K_JUDGES = {
    name: (RIGHT / SHOWN, passed / RIGHT, caught / _WRONG)
    for name, passed, caught in (
        ("Haiku, direct", 91, 221),
        ("Haiku, reasoned", 240, 254),
        ("Sonnet, direct", 239, 254),
        ("Sonnet, reasoned", 239, 256),
    )
}
"""The true rate and both recalls, from the published counts."""
_STEPS = 500
_METHODS = {"wald": wald, "wilson": wilson, "clopper_pearson": clopper_pearson}
TRUE_RATES = [step / _STEPS for step in range(1, _STEPS)]
REPLICATIONS = 1000


class Scenario(NamedTuple):
    """A system and a judge whose truth is known, and how much of it gets looked at."""

    pass_rate: float
    sensitivity: float
    specificity: float
    labels: int
    run_size: int

    @property
    def rates(self) -> tuple[float, float, float]:
        return self.pass_rate, self.sensitivity, self.specificity


@frozen
class Expected:
    """The calculator's answers at a scenario's expected counts."""

    shares: tuple[float, ...]
    """Of tp, fp, fn and tn."""
    counts: list[int]
    """The same out of `SHOWN`, rounded so that they still add up."""
    judge_rate: Estimate
    """Of the run, uncorrected."""
    pass_rate: Estimate
    """Corrected by the labels."""
    human_only: Estimate
    """From the labels alone."""


def expect(scenario: Scenario) -> Expected:
    tp, fp, fn, tn = shares = outcome_shares(*scenario.rates)
    labels, size, passes = scenario.labels, scenario.run_size, (tp + fp) * scenario.run_size
    edges = [round(SHOWN * share) for share in accumulate(shares, initial=0)]
    cells = tp * labels, fp * labels, fn * labels, tn * labels
    return Expected(
        shares,
        [upper - lower for lower, upper in pairwise(edges)],
        Estimate(*wilson(passes, size, CONFIDENCE)),
        Estimate(*two_by_two_rate(*cells, size, passes, CONFIDENCE)),
        Estimate(*wilson(scenario.pass_rate * labels, labels, CONFIDENCE)),
    )


@frozen
class Intervals:
    successes: int
    """k."""
    trials: int
    """n."""
    estimates: Mapping[str, Estimate]
    """By method. Wald's bounds are as its formula gives them, however impossible."""
    coverage: Mapping[str, Sequence[float]]
    """By method, at each of `TRUE_RATES`."""


def compare(successes: int, trials: int) -> Intervals:
    # Coverage is the same at p and at 1 − p.
    lower = exact_coverage(trials, np.array(TRUE_RATES[: _STEPS // 2]), CONFIDENCE)
    return Intervals(
        successes,
        trials,
        {key: Estimate(*method(successes, trials, CONFIDENCE)) for key, method in _METHODS.items()},
        {key: np.append(x, x[-2::-1]).tolist() for key, x in zip(_METHODS, lower, strict=True)},
    )


@frozen
class Performance:
    """Of one method, over the replications."""

    unanswered: float
    """The share in which it gave no interval."""
    coverage: float | None = None
    """The share of its intervals that hold the true rate."""
    margin: float | None = None
    """Their mean half-width."""


def intervals(scenario: Scenario, counts: simulation.Replications) -> dict[str, Interval]:
    """What the calculator would show in each replication, with NaN bounds for none."""
    withheld = np.where(counts.fp + counts.fn < FEWEST_DISAGREEMENTS, np.nan, 0)
    textbook = {
        "plain_ppi": simulation.plain_ppi(counts, CONFIDENCE),
        "rogan_gladen": simulation.rogan_gladen(counts, CONFIDENCE),
    }
    return {
        "pass_rate": two_by_two_rate(*counts, CONFIDENCE),
        "human_only": wilson(counts.tp + counts.fn, scenario.labels, CONFIDENCE),
        **{name: Interval(*(x + withheld for x in found)) for name, found in textbook.items()},
        "judge_rate": wilson(counts.run_passes, scenario.run_size, CONFIDENCE),
    }


def simulate(scenario: Scenario) -> dict[str, Performance]:
    def performance(interval: Interval) -> Performance:
        answered = ~np.isnan(interval.low)
        if not answered.any():
            return Performance(1.0)
        low, high = interval.low[answered], interval.high[answered]
        held = (low <= scenario.pass_rate) & (scenario.pass_rate <= high)
        return Performance(
            float(1 - answered.mean()), float(held.mean()), float((high - low).mean() / 2)
        )

    counts = simulation.replicate(scenario.rates, scenario.labels, scenario.run_size, REPLICATIONS)
    return {name: performance(interval) for name, interval in intervals(scenario, counts).items()}
