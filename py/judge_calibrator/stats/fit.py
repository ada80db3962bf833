"""Estimates that carry their influence, so that any of them can be combined with any other.

This follows R's survey package (Lumley, Complex Surveys, 2010), except that intervals are never
Wald's: each fit keeps the method that holds for it in small samples.
"""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Codes, Floats
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.clusters import times
from judge_calibrator.stats.design import Design

_Found = TypeVar("_Found")


@frozen
class Influence:
    """An estimate's first-order error, item by item. It is worked out only if read."""

    design: Design
    linearise: Callable[[], Floats]
    label_weight: float
    """The share of the estimate that rests on a typical label."""
    unseen: float = 0.0
    """The share that rests on strata with no label."""
    of_run: bool = False
    """Whether the estimate is of these items alone, so that only the draw of labels can err."""

    @cached_property
    def values(self) -> Floats:
        """For each row, that of all its items."""
        return times(self.linearise(), self.design.count)


@frozen
class Fit:
    value: float
    interval: Callable[[float], Interval]
    """At any confidence level."""
    influence: Influence | None = None
    """None for a fit that is independent of all others."""
    settled: "tuple[Fit, Fit] | None" = None
    """Where unsure labels leave it only partly identified: the least and greatest fit."""
    spread: float = 0.0
    """For a mean: its outcome's standard deviation, or for a share of passes the most it can be.
    0 where the mean is of the run alone."""

    @staticmethod
    def stated(interval: Interval) -> "Fit":
        """A stored estimate, to be used at the level at which it was made."""
        return Fit(interval.value, lambda _: interval)

    @staticmethod
    def between(least: "Fit", most: "Fit") -> "Fit":
        """The midpoint, with an interval that spans every way of settling the unsure labels."""
        value = (least.value + most.value) / 2

        def interval(level: float) -> Interval:
            return Interval(value, least.interval(level).low, most.interval(level).high)

        return Fit(value, interval, settled=(least, most))

    @property
    def extremes(self) -> "tuple[Fit, Fit]":
        return self.settled or (self, self)

    def settled_width(self, level: float) -> float:
        """The interval's width to expect once the unsure labels are settled."""
        ends = [fit.interval(level) for fit in self.extremes]
        return float(sum(end.high - end.low for end in ends)) / 2


def by(
    design: Design, groups: Codes, count: int, estimator: Callable[[Design], _Found]
) -> dict[int, _Found]:
    """Domain estimation: the estimator within each of the `count` groups that has items."""
    parts = enumerate(design.split(groups, count))
    return {code: estimator(part) for code, part in parts if part.size}
