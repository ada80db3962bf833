"""The chance that an interval, after more labels, lies wholly on one side of a bar."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from judge_calibrator.frozen import frozen
from judge_calibrator.stats import planning
from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.binomial import Interval, z_value
from judge_calibrator.stats.planning import Effects, PostStrata, Variance

_LUCK = np.linspace(-5, 5, 41)
"""Standard normal deviates: how the labels to come may turn out."""
_PRECISION = 0.005


class Outlook(NamedTuple):
    """An estimate to come and its bounds, from the worst luck to the best."""

    value: Floats
    low: Floats
    high: Floats

    @staticmethod
    def certain(interval: Interval) -> "Outlook":
        return Outlook(*(np.full(len(_LUCK), end) for end in interval))

    def gap_to_another(self, gap: float, unsure: float, level: float) -> "Outlook":
        """The difference from an independent estimate like this one, given the true `gap`."""
        margin = float(np.interp(0, _LUCK, self.high - self.low)) / 2
        reach = math.sqrt(2) * max(margin - unsure / 2, 0)
        value = gap + _LUCK * reach / z_value(level)
        return Outlook(value, value - unsure - reach, value + unsure + reach)

    def above(self, bar: float) -> float:
        return 1 - _chance_below(self.low, bar)

    def below(self, bar: float) -> float:
        return _chance_below(self.high, bar)

    def apart_or_within(self, change: float) -> tuple[float, float]:
        """That a gap is shown; and that none is, and one of this size is ruled out."""
        least = max(self.below(0), 1 - self.above(-change))
        most = min(1 - self.above(0), self.below(change))
        return self.below(0) + self.above(0), max(0.0, most - least)


def _chance_below(bound: Floats, bar: float) -> float:
    luck = np.interp(bar - 1e-12, np.maximum.accumulate(bound), _LUCK, -np.inf, np.inf)
    return math.erfc(-luck / math.sqrt(2)) / 2


def of_rate(
    strata: PostStrata, effects: Effects, total: float, unsure: float, level: float
) -> Outlook:
    """The interval itself, along the likeliest way for the estimate to move by each amount.

    Each stratum's new labels stray by its part in that move, on the arcsine scale, where a
    share's variance is constant. With labels so far, that includes the doubt that they leave.
    Guesses leave none, but then the run's own luck is still to come.
    """
    added = [float(one[0]) for one in planning.at_random(strata, np.array([total])).added]
    labelled, mass = sum(one.labelled for one in strata), sum(one.mass for one in strata)
    effect, rate = float(effects.labels.expected), planning.overall_rate(strata)
    doubts, moves, between = [], [], 0.0
    for one, more in zip(strata, added, strict=True):
        doubt = effect * (1 / (one.evidence + 1) + 1 / max(more, 1))
        if not labelled:
            doubt += (effects.run - effect) / max(one.size, 1)
            between += effects.run * one.mass * (one.rate - rate) ** 2 / mass**2
        doubts.append(math.sqrt(max(doubt, 0)))
        pull = one.mass / mass * more / max(one.labelled + more, 1e-9)
        moves.append(pull * math.sqrt(one.rate * (1 - one.rate)) * doubts[-1])
    spread = math.hypot(*moves, math.sqrt(between), 1e-12)
    counts = []
    for one, more, doubt, move in zip(strata, added, doubts, moves, strict=True):
        angle = math.asin(math.sqrt(one.rate)) + _LUCK * move / spread * doubt / 2
        counts.append(planning.after(one, more, np.sin(angle.clip(0, math.pi / 2)) ** 2))
    then = effects.labels.at(total / max(labelled, 1))
    low, high = planning.bounds(strata, counts, then, effects.run, unsure, level)
    value = sum(
        one.mass / mass * own.passes / np.maximum(own.passes + own.fails, 1e-12)
        for one, own in zip(strata, counts, strict=True)
    )
    value = (1 - unsure) * value + unsure / 2
    return Outlook(*(end + _LUCK * between / spread for end in (value, low, high)))


@frozen
class GapModel:
    """A difference of two rates, whose variance is the run's own and the labels'."""

    value: float
    unsettled: float
    """How far unsure labels put each bound out, however many labels there are."""
    run: float
    labels: Variance
    """Below the gap and above it. Without labels so far, a design effect."""
    strata: tuple[PostStrata, PostStrata]

    def outlook(self, share: float, level: float, supposed: float | None = None) -> Outlook:
        """Once this share of the unlabelled items has labels. A `supposed` gap is the truth."""
        now, then = (self._independent(own) for own in (0.0, share))
        labelled, left = (
            sum(getattr(one, part) for own in self.strata for one in own)
            for part in ("labelled", "unlabelled")
        )
        kept = then / max(now, 1e-30) if labelled else then
        growth = 1 + share * left / labelled if labelled else 1
        below, above = z_value(level) * np.sqrt(self.run + kept * self.labels.at(growth))
        expected = float(np.mean(self.labels.expected))
        if supposed is None and labelled:
            value = self.value + _LUCK * math.sqrt(expected * max(1 - kept, 0))
        else:
            centre = self.value if supposed is None else supposed
            value = centre + _LUCK * math.sqrt(self.run + kept * expected)
        return Outlook(value, value - self.unsettled - below, value + self.unsettled + above)

    def _independent(self, share: float) -> float:
        scenarios = (
            planning.Scenario(own, tuple(np.array(share * one.unlabelled) for one in own))
            for own in self.strata
        )
        return float(sum(map(planning.label_variance, scenarios)))


def fewest(is_enough: Callable[[int], bool], first: int, last: int) -> int | None:
    """The least total that is enough, by bisection on a logarithmic axis. None if `last` is not."""
    if first > last or not is_enough(last):
        return None
    too_few, enough = first - 1, last
    while enough - too_few > max(1, _PRECISION * too_few):
        middle = max(too_few + 1, math.isqrt(too_few * enough))
        too_few, enough = (too_few, middle) if is_enough(middle) else (middle, enough)
    return enough
