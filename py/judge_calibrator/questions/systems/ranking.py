"""Systems side by side: each corrected from its own labels, and the gap between every two."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.agreement.pass_fail import Agreement
from judge_calibrator.questions.rate.calibration import Calibration, headline_from_counts
from judge_calibrator.questions.systems.attenuation import Attenuation, attenuate
from judge_calibrator.stats import gaps as stats
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.gaps import Extremes
from judge_calibrator.study.counts import Counts

UNLABELLED = Refusal("no_labels", "It has no labels, and another system's cannot stand in.")
SETTLE_FIRST = Refusal("unsure_labels", "Settle the unsure labels first: they could turn it round.")
TOO_CLOSE = Refusal("too_close", "There is no gap for more labels to confirm.")
LEVEL_WITHIN = 0.0005
"""A gap below this is written as 0.0 points."""


@dataclass(frozen=True)
class System:
    items: int
    labels: int
    counts: Counts
    pass_rate: Figure
    judge_rate: Figure
    agreement: Agreement
    attenuation: Attenuation | None
    """Only without labels: the ceiling on its gap to the system that has most."""


@dataclass(frozen=True, kw_only=True)
class Gap(Estimate):
    """The pass rate of `a` minus that of `b`. The intervals of all gaps hold at once."""

    a: str
    b: str
    low: float
    high: float
    more_labels: Figure | None
    """Roughly how many, on the two together, would tell them apart. None once they are."""


@dataclass(frozen=True)
class RefusedGap(Refusal):
    a: str
    b: str


@dataclass(frozen=True)
class Ranking:
    systems: Mapping[str, System]
    gaps: Sequence[Gap | RefusedGap]
    confidence: float
    paired: bool
    results: Mapping[str, Calibration]


Measure = Callable[[Sequence[str], float], Extremes]
"""The rates of the named systems, at a given confidence."""


def rank(
    results: Mapping[str, Calibration],
    sizes: Mapping[str, int],
    measure: Measure | None = None,
    paired: bool = False,
) -> Ranking:
    """Without `measure`, each system's counts say everything and the systems are unrelated."""
    reference = max(results, key=lambda name: results[name].counts.labels)
    most_labels = results[reference].counts.labels
    systems = {
        name: System(
            sizes[name],
            result.basis.labels,
            result.counts,
            result.pass_rate if result.basis.labels or not most_labels else UNLABELLED,
            result.judge_rate,
            result.agreement,
            attenuate(results[reference], reference, name, result.judge_rate.value, None)
            if most_labels and not result.basis.labels and isinstance(result.judge_rate, Estimate)
            else None,
        )
        for name, result in results.items()
    }
    confidence = results[reference].confidence
    rated = [name for name, system in systems.items() if isinstance(system.pass_rate, Estimate)]
    found = {}
    if len(rated) > 1:
        level = stats.pair_confidence(confidence, len(rated))
        extremes = measure(rated, level) if measure else _from_counts(results, rated, level)
        found = _gaps({name: systems[name] for name in rated}, extremes, level)
    gaps = [found.get(pair) or _refused(systems, *pair) for pair in combinations(systems, 2)]
    return Ranking(systems, gaps, confidence, paired, results)


def _from_counts(results: Mapping[str, Calibration], names: list[str], level: float) -> Extremes:
    rates = []
    for name in names:
        rate = headline_from_counts(results[name].counts, results[name].sampling, level)
        assert isinstance(rate, Estimate)
        rates.append(Interval(rate.value, rate.low, rate.high))
    return Extremes(rates, rates)


def _gaps(
    systems: Mapping[str, System], extremes: Extremes, level: float
) -> dict[tuple[str, str], Gap]:
    value, low, high = (matrix.tolist() for matrix in stats.gaps(extremes))
    labels, items = np.array([(one.labels, one.items) for one in systems.values()], np.float64).T
    needed = stats.labels_to_tell(extremes, labels, items, level).tolist()
    left = (items - labels).tolist()

    def more_labels(ahead: int, behind: int) -> Figure | None:
        if low[ahead][behind] > 0:
            return None
        if extremes.worst[ahead].value < extremes.best[behind].value - 1e-12:
            return SETTLE_FIRST
        if value[ahead][behind] < LEVEL_WITHIN:
            return TOO_CLOSE
        more = max(1, math.ceil(needed[ahead][behind]))
        outgrown = more > left[ahead] + left[behind]
        return Estimate(more, note="That takes more items than the runs have." * outgrown)

    return {
        (a, b): Gap(
            value[i][j],
            low=low[i][j],
            high=high[i][j],
            a=a,
            b=b,
            more_labels=more_labels(i, j) if value[i][j] > 0 else more_labels(j, i),
        )
        for (i, a), (j, b) in combinations(enumerate(systems), 2)
    }


def _refused(systems: Mapping[str, System], a: str, b: str) -> RefusedGap:
    rates = {name: systems[name].pass_rate for name in (a, b)}
    name, why = next((name, rate) for name, rate in rates.items() if isinstance(rate, Refusal))
    whose = "" if rates[a] == rates[b] else f"{name} has no corrected rate. "
    return RefusedGap(why.refused, whose + why.reason, a, b)
