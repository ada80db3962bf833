"""Sample sizes: the margin that the reported interval will have after more labels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from judge_calibrator.stats.allocation import neyman_weight
from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.binomial import Number, wilson, z_value
from judge_calibrator.stats.stratified import Stratum, stratified_rate

CAUTION = 0.9
POWER = 0.8
_TINY = 1e-12
_NO_LUCK = 1e-6
"""The design effect on drawing a run that is fixed."""
_LASTING = 0.25
"""Of an interval's allowance for few labels, the share that is planned on as real variance."""
_ROUND = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)


class PostStratum(NamedTuple):
    """Items that are alike to the judge, and the share of the unlabelled expected to be good."""

    passes: float
    fails: float
    unlabelled: float
    rate: float
    evidence: float = math.inf
    """How many labels stand behind `rate`. A guess is taken at its word."""
    weight: float = 1.0
    """Of each item, where shares of production weight the strata."""

    @classmethod
    def from_labels(
        cls, passes: float, fails: float, unlabelled: float, strata: int = 2
    ) -> "PostStratum":
        """All strata share half a pass and half a fail, so that a clean pilot is not perfect."""
        labelled, pseudo = passes + fails, 1 / 2 / max(strata, 2)
        return cls(passes, fails, unlabelled, (passes + pseudo) / (labelled + 2 * pseudo), labelled)

    @property
    def labelled(self) -> float:
        return self.passes + self.fails

    @property
    def size(self) -> float:
        return self.labelled + self.unlabelled

    @property
    def mass(self) -> float:
        return self.weight * self.size

    @property
    def good(self) -> float:
        return self.passes + self.rate * self.unlabelled


PostStrata = tuple[PostStratum, ...]
"""Where they are the verdicts: the judge's passes, then its fails."""


class Variance(NamedTuple):
    """The labels' part of a variance, or a design effect on it."""

    reported: Number
    """As the interval has it now, with its allowance for few labels or clusters."""
    measured: Number

    @property
    def expected(self) -> Number:
        measured = np.minimum(self.measured, self.reported)
        return measured + _LASTING * (self.reported - measured)

    def at(self, growth: Number) -> Number:
        """With this many times the labels. The allowance fades in step with them."""
        return self.expected + (self.reported - self.expected) / growth


class Effects(NamedTuple):
    """How the variance departs from that of independent items out of an endless run."""

    labels: Variance = Variance(1.0, 1.0)
    run: float = 1.0
    """0 where the rate is of this run alone."""


INDEPENDENT = Effects()


class Scenario(NamedTuple):
    """One way to go on: at each total of labels, how many are added to each stratum."""

    strata: PostStrata
    added: tuple[Floats, ...]
    cautious: bool = False


class MarginCurve(NamedTuple):
    """The margin at each total of labels. Between totals it is straight on logarithmic axes."""

    totals: Floats
    margins: Floats

    def margin_at(self, labels: float) -> float:
        if labels >= self.totals[-1]:
            return float(self.margins[-1])
        logs = np.log(np.maximum(self.margins, _TINY))
        return math.exp(np.interp(math.log(labels), np.log(self.totals), logs))

    def labels_for(self, margin: float) -> int | None:
        if self.margins[0] <= margin:
            return int(self.totals[0])
        if self.margins[-1] > margin:
            return None
        # Small counts can make the margin rise for a while, so go past the last total that misses.
        last = int(np.flatnonzero(self.margins > margin)[-1])
        fewer, more = self.totals[last : last + 2]
        wide, narrow = np.maximum(self.margins[last : last + 2], _TINY)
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


def overall_rate(strata: PostStrata) -> float:
    return sum(one.weight * one.good for one in strata) / sum(one.mass for one in strata)


def without_judge(strata: PostStrata) -> PostStrata:
    """One stratum of everything, as if the labels so far had been a uniform draw."""
    rate, labelled = overall_rate(strata), sum(one.labelled for one in strata)
    passes, unlabelled = rate * labelled, sum(one.unlabelled for one in strata)
    evidence = sum(one.evidence for one in strata)
    everything = PostStratum(passes, labelled - passes, unlabelled, rate, evidence)
    return everything, *[PostStratum(0, 0, 0, 0)] * (len(strata) - 1)


def round_totals(first: int, last: int, of_run: bool = False) -> Floats:
    """A margin `of_run` falls ever faster towards a census, so the totals crowd there too."""
    steps = [round(step * 10**power) for power in range(len(str(last))) for step in _ROUND]
    between = steps + [last - step for step in steps if of_run and step <= last / 2]
    return np.array(sorted({first, last, *(n for n in between if first < n < last)}), np.float64)


def at_random(strata: PostStrata, totals: Floats) -> Scenario:
    further = totals - sum(one.labelled for one in strata)
    share = np.clip(further / (sum(one.unlabelled for one in strata) + _TINY), 0, 1)
    return Scenario(strata, tuple(share * one.unlabelled for one in strata))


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
    scenarios: Sequence[Scenario], totals: Floats, unsure: float, level: float, effects: Effects
) -> list[MarginCurve]:
    """All in one broadcast."""
    counts = np.array([_expected_counts(one, effects) for one in scenarios]).transpose(1, 2, 0, 3)
    strata = scenarios[0].strata
    growth = totals / max(1, sum(one.labelled for one in strata))
    # The cautious plan does not count on the allowance to fade.
    effect = np.array([effects.labels.at(growth ** (not one.cautious)) for one in scenarios])
    low, high = bounds(
        strata, [Stratum(*own) for own in counts], effect, effects.run, unsure, level
    )
    return [MarginCurve(totals, margins) for margins in (high - low) / 2]


def bounds(
    strata: PostStrata,
    counts: Sequence[Stratum],
    effect: Number,
    run_effect: float,
    unsure: float,
    level: float,
) -> tuple[Floats, Floats]:
    """The interval at these counts. A share `unsure` of labels fails below and passes above."""
    shape = np.broadcast(effect, *counts[0]).shape
    as_passes = np.array([0.0, unsure] if unsure else [0.0]).reshape(-1, *[1] * len(shape))
    settled = [
        Stratum(
            (1 - unsure) * k + as_passes * (k + f),
            (1 - unsure) * f + (unsure - as_passes) * (k + f),
            unlabelled,
        )
        for k, f, unlabelled in counts
    ]
    effective = settled
    if run_effect != 1 or np.any(effect != 1) or any(one.weight != 1 for one in strata):
        effective = [
            _effective(own, one.weight / max(run_effect, _NO_LUCK), effect)
            for one, own in zip(strata, settled, strict=True)
        ]
    _, low, high = stratified_rate(effective, level)
    if run_effect:
        return low[0], high[-1]
    # The reported bounds go out to whole items, which is half an item on average.
    known, left = sum(own.passes for own in settled), sum(own.unlabelled for own in settled)
    size = sum(one.size for one in strata)
    most = np.where(left > 1e-6, left, 0)
    low, high = (
        (known + np.clip(end * size - known + out, 0, most)) / size
        for end, out in ((low, -0.5), (high, 0.5))
    )
    return low[0], high[-1]


def _effective(counts: Stratum, scale: float, effect: Number) -> Stratum:
    """Independent items with the same variance, from a run that is `scale` times as large."""
    labels = counts.passes + counts.fails
    size = labels + counts.unlabelled + _TINY
    kept = 1 / (labels / (scale * size) + effect * counts.unlabelled / size + _TINY**2)
    return Stratum(
        kept * counts.passes, kept * counts.fails, np.maximum(scale * size - kept * labels, 0)
    )


def matching_effect(
    strata: PostStrata, run_effect: float, unsure: float, level: float, margin: float
) -> float:
    """The design effect on the labels at which these strata give a margin that was reported."""
    effects = np.geomspace(0.1, 1000, 93)
    now = [Stratum(one.passes, one.fails, one.unlabelled) for one in strata]
    low, high = bounds(strata, now, effects, run_effect, unsure, level)
    margins = np.maximum.accumulate((high - low) / 2)
    if not margins[0] < margin < margins[-1]:
        return 1.0  # Hardly any of the margin is the labels' doing.
    return math.exp(np.interp(margin, margins, np.log(effects)))


def label_variance(scenario: Scenario) -> Floats:
    """What the draw of labels adds to the rate's variance, were they independent."""
    mass = sum(one.mass for one in scenario.strata)
    found: Floats = np.sum(
        [
            (one.mass / mass) ** 2
            * one.rate
            * (1 - one.rate)
            * (1 / np.maximum(one.labelled + added, 1) - 1 / max(one.size, 1))
            for one, added in zip(scenario.strata, scenario.added, strict=True)
        ],
        axis=0,
    )
    return found


def after(stratum: PostStratum, added: Number, rate: Number) -> Stratum:
    """The counts once more labels have passed at this rate."""
    passes, fails = stratum.passes + rate * added, stratum.fails + (1 - rate) * added
    return Stratum(passes, fails, stratum.unlabelled - added)


def _expected_counts(scenario: Scenario, effects: Effects = INDEPENDENT) -> list[Stratum]:
    # Many strata are not all unlucky at once.
    wariness = min(1, 2 / len(scenario.strata)) * max(1, effects.labels.expected)
    return [
        after(one, added, _cautious_rate(one, added, wariness) if scenario.cautious else one.rate)
        for one, added in zip(scenario.strata, scenario.added, strict=True)
    ]


def _cautious_rate(stratum: PostStratum, added: Floats, wariness: float) -> Floats:
    """Wilson's bound on the side of one half, for the luck of the pilot and of the draw to come."""
    trials = 1 / (1 / (stratum.evidence + _TINY) + 1 / (added + _TINY)) / wariness
    rarer = min(stratum.rate, 1 - stratum.rate)
    unlucky: Floats = np.minimum(wilson(rarer * trials, trials, 2 * CAUTION - 1).high, 0.5)
    return unlucky if stratum.rate < 0.5 else 1 - unlucky


def margin_for_gap(gap: float, unsure: float, confidence: float) -> float:
    """The margin that each of two systems needs for their gap's interval to clear zero."""
    z = z_value(confidence)
    return unsure / 2 + (gap - unsure) * z / (math.sqrt(2) * (z + z_value(2 * POWER - 1)))


def textbook_trials(rate: float, margin: float, confidence: float) -> float:
    return z_value(confidence) ** 2 * rate * (1 - rate) / margin**2
