"""The gap between two systems, from the items on which their outputs differ.

Each system's mean is that of its differing items and that of the identical ones, weighted by
their shares. The identical items' mean is the same in both, so only the shares can set it apart.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Codes, Flags, Floats, Indexes
from judge_calibrator.stats.binomial import Interval, wilson, z_value
from judge_calibrator.stats.clusters import totals
from judge_calibrator.stats.contrast import Joint


class Outputs(NamedTuple):
    """One system's items."""

    twins: Codes
    units: Indexes
    """Their clusters, numbered alike for every system."""
    weights: Floats


@frozen
class Pair:
    a: Outputs
    b: Outputs

    @cached_property
    def identical(self) -> list[Flags]:
        """For each system, the items whose output the other gave just as often."""
        size = max(int(one.twins.max()) for one in self._both) + 1
        a, b = (totals(one.twins.astype(np.intp), one.weights, size) for one in self._both)
        cancels = np.abs(a - b) <= 1e-9 * a
        return [cancels[one.twins] for one in self._both]

    @cached_property
    def shares(self) -> list[float]:
        """Of each system's items, those that differ."""
        pairs = zip(self._both, self.identical, strict=True)
        return [float(one.weights[~same].sum() / one.weights.sum()) for one, same in pairs]

    @property
    def weights(self) -> Floats:
        """In the gap, of three means: a's differing items, b's, and the identical ones."""
        a, b = self.shares
        return np.array([a, -b, round(b - a, 12)])

    def interval(self, means: Floats, joint: Joint, level: float, of_run: bool) -> Interval:
        """From those three means, and the fits of the ones that carry weight."""
        weights = self.weights
        found = joint.intervals(weights[None, weights != 0], level)
        value, low, high = (float(end[0]) for end in found)
        if of_run:
            return Interval(value, low, high)

        def bound(end: float, side: int) -> float:
            # As in a score interval, the variance is that which the bound itself implies.
            at_end = means + (end - value) * np.array([1, -1, 0]) / sum(self.shares)
            reach = z_value(level) * self._variance_of_shares(at_end) ** 0.5
            if end * side > 0:
                # A wider gap takes more differing items, and their count is skewed as Poisson's is.
                skew = z_value(level) ** 2 * abs(end) * (1 - max(self.shares)) / self._differing / 2
                reach = skew + float(np.hypot(skew, reach))
            return value + side * float(np.hypot(end - value, reach))

        return Interval(value, bound(low, -1), bound(high, 1))

    def widest(self, level: float, of_run: bool) -> float:
        """The greatest gap on a scale from 0 to 1, whatever the labels: the share that differs."""
        share = max(self.shares)
        clusters = min(int(np.count_nonzero(totals(one.units))) for one in self._both)
        return share if of_run else float(wilson(share * clusters, clusters, level).high)

    @property
    def _both(self) -> tuple[Outputs, Outputs]:
        return self.a, self.b

    @cached_property
    def _differing(self) -> int:
        """How many clusters have an item that differs."""
        units = [one.units[~same] for one, same in zip(self._both, self.identical, strict=True)]
        return int(np.count_nonzero(totals(np.concatenate(units))))

    def _variance_of_shares(self, means: Floats) -> float:
        """What the luck of which items differ adds to the gap's variance, summed by cluster."""
        errors = []
        for at, (one, same) in enumerate(zip(self._both, self.identical, strict=True)):
            departure = (~same - self.shares[at]) * (means[at] - means[2])
            errors.append((-1) ** at * departure * one.weights / one.weights.sum())
        by_cluster = totals(np.concatenate([self.a.units, self.b.units]), np.concatenate(errors))
        return float(by_cluster @ by_cluster)
