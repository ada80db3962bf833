"""Sample sizes: the margin that the reported interval will have after more labels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from judge_calibrator.stats.allocation import neyman_weight
from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.binomial import wilson, z_value
from judge_calibrator.stats.stratified import Stratum, stratified_rate

CAUTION = 0.9
POWER = 0.8
_TINY = 1e-12
_ROUND = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)


class PostStratum(NamedTuple):
    """The items with one verdict, and the share of its unlabelled ones expected to be good."""

    passes: float
    fails: float
    unlabelled: float
    rate: float
    evidence: float = math.inf
    """How many labels stand behind `rate`. A guess is taken at its word."""

    @classmethod
    def from_labels(cls, passes: int, fails: int, unlabelled: int) -> "PostStratum":
        """A pseudo-count of a quarter a side keeps a clean pilot from being taken as perfect."""
        labelled = passes + fails
        return cls(passes, fails, unlabelled, (passes + 1 / 4) / (labelled + 1 / 2), labelled)

    @property
    def labelled(self) -> float:
        return self.passes + self.fails

    @property
    def size(self) -> float:
        return self.labelled + self.unlabelled

    @property
    def good(self) -> float:
        return self.passes + self.rate * self.unlabelled


PostStrata = tuple[PostStratum, PostStratum]
"""The judge's passes, then its fails."""


class Scenario(NamedTuple):
    """One way to go on: at each total of labels, how many are added to each stratum."""

    strata: PostStrata
    added: tuple[Floats, Floats]
    cautious: bool = False


class MarginCurve(NamedTuple):
    """The margin at each total of labels. Between totals it is straight on logarithmic axes."""

    totals: Floats
    margins: Floats

    def margin_at(self, labels: float) -> float:
        return math.exp(np.interp(math.log(labels), np.log(self.totals), np.log(self.margins)))

    def labels_for(self, margin: float) -> int | None:
        if self.margins[0] <= margin:
            return int(self.totals[0])
        if self.margins[-1] > margin:
            return None
        # Small counts can make the margin rise for a while, so go past the last total that misses.
        last = int(np.flatnonzero(self.margins > margin)[-1])
        fewer, more = self.totals[last : last + 2]
        wide, narrow = self.margins[last : last + 2]
        labels = fewer * (more / fewer) ** (math.log(wide / margin) / math.log(wide / narrow))
        return min(math.ceil(labels), int(more))


def outcome_shares(rate: float, sensitivity: float, specificity: float) -> tuple[float, ...]:
    """Of all items: tp, fp, fn, tn."""
    bad = 1 - rate
    return rate * sensitivity, bad * (1 - specificity), rate * (1 - sensitivity), bad * specificity


def guessed_strata(items: int, rate: float, sensitivity: float, specificity: float) -> PostStrata:
    def stratum(good: float, bad: float) -> PostStratum:
        return PostStratum(0, 0, items * (good + bad), good / (good + bad + _TINY))

    tp, fp, fn, tn = outcome_shares(rate, sensitivity, specificity)
    return stratum(tp, fp), stratum(fn, tn)


def without_judge(strata: PostStrata) -> PostStrata:
    """One stratum of everything, as if the labels so far had been a uniform draw."""
    a, b = strata
    rate, labelled = (a.good + b.good) / (a.size + b.size), a.labelled + b.labelled
    passes, unlabelled = rate * labelled, a.unlabelled + b.unlabelled
    everything = PostStratum(passes, labelled - passes, unlabelled, rate, a.evidence + b.evidence)
    return everything, PostStratum(0, 0, 0, 0)


def round_totals(first: int, last: int) -> Floats:
    between = (round(step * 10**power) for power in range(len(str(last))) for step in _ROUND)
    return np.array(sorted({first, last, *(n for n in between if first < n < last)}), np.float64)


def at_random(strata: PostStrata, totals: Floats) -> Scenario:
    a, b = strata
    share = (totals - a.labelled - b.labelled) / (a.unlabelled + b.unlabelled + _TINY)
    share = np.clip(share, 0, 1)
    return Scenario(strata, (share * a.unlabelled, share * b.unlabelled))


def allocated(strata: PostStrata, totals: Floats) -> Scenario:
    """Where `allocation.allocate` puts the labels, in closed form for two strata.

    Without a pilot, it goes by what a random draw of the same size is expected to show.
    """
    a, b = strata
    seen = [Stratum(stratum.passes, stratum.fails, 0) for stratum in strata]
    if not a.labelled + b.labelled:
        seen = _expected_counts(at_random(strata, totals))
    weight_a, weight_b = neyman_weight(a.size, *seen[0][:2]), neyman_weight(b.size, *seen[1][:2])
    further = np.maximum(totals - a.labelled - b.labelled, 0)
    wanted = totals * weight_a / (weight_a + weight_b) - a.labelled
    to_a = np.clip(wanted, np.maximum(further - b.unlabelled, 0), np.minimum(further, a.unlabelled))
    return Scenario(strata, (to_a, np.minimum(further - to_a, b.unlabelled)))


def margin_curves(
    scenarios: Sequence[Scenario], totals: Floats, unsure: float, confidence: float
) -> list[MarginCurve]:
    """All in one broadcast. A share `unsure` of labels counts as fails below and passes above."""
    counts = np.array([_expected_counts(scenario) for scenario in scenarios]).transpose(1, 2, 0, 3)
    as_passes = np.array([0.0, unsure] if unsure else [0.0])[:, None, None]
    strata = [
        Stratum(
            (1 - unsure) * k + as_passes * (k + f),
            (1 - unsure) * f + (unsure - as_passes) * (k + f),
            unlabelled,
        )
        for k, f, unlabelled in counts
    ]
    _, low, high = stratified_rate(strata, confidence)
    return [MarginCurve(totals, margins) for margins in (high[-1] - low[0]) / 2]


def _expected_counts(scenario: Scenario) -> list[Stratum]:
    counts = []
    for stratum, added in zip(scenario.strata, scenario.added, strict=True):
        rate = _cautious_rate(stratum, added) if scenario.cautious else stratum.rate
        passes, fails = stratum.passes + rate * added, stratum.fails + (1 - rate) * added
        counts.append(Stratum(passes, fails, stratum.unlabelled - added))
    return counts


def _cautious_rate(stratum: PostStratum, added: Floats) -> Floats:
    """Wilson's bound on the side of one half, for the luck of the pilot and of the draw to come."""
    trials = 1 / (1 / (stratum.evidence + _TINY) + 1 / (added + _TINY))
    rarer = min(stratum.rate, 1 - stratum.rate)
    unlucky: Floats = np.minimum(wilson(rarer * trials, trials, 2 * CAUTION - 1).high, 0.5)
    return unlucky if stratum.rate < 0.5 else 1 - unlucky


def margin_for_gap(gap: float, unsure: float, confidence: float) -> float:
    """The margin that each of two systems needs for their gap's interval to clear zero."""
    z = z_value(confidence)
    return unsure / 2 + (gap - unsure) * z / (math.sqrt(2) * (z + z_value(2 * POWER - 1)))


def textbook_trials(rate: float, margin: float, confidence: float) -> float:
    return z_value(confidence) ** 2 * rate * (1 - rate) / margin**2
