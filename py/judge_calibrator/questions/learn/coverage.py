"""The coverage of each of the calculator's intervals, by simulation."""

import numpy as np

from judge_calibrator.frozen import frozen
from judge_calibrator.questions.learn import CONFIDENCE, Scenario
from judge_calibrator.questions.rate.comparison import FEWEST_DISAGREEMENTS
from judge_calibrator.stats import simulation
from judge_calibrator.stats.binomial import Interval, wilson
from judge_calibrator.stats.stratified import two_by_two_rate

REPLICATIONS = 1000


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
