"""A judge's errors at every threshold, and the best one for a goal."""

import math
from typing import NamedTuple

import numpy as np

from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Flags, Floats
from judge_calibrator.stats.clusters import times, totals


class Goal(NamedTuple):
    """Costs are in any one unit. The two costs of errors come together or not at all."""

    false_pass_cost: float | None = None
    false_fail_cost: float | None = None
    review_cost: float | None = None
    max_false_acceptance: float | None = None
    max_false_rejection: float | None = None


@frozen
class Sweep:
    """Entry i is for passing from `scores[i]`. One more entry at the end is for passing nothing."""

    scores: Floats
    bad_below: Floats
    good_below: Floats
    next_bad: float
    """The weight of one more bad item, as is the next of a good one."""
    next_good: float

    @staticmethod
    def of(score: Floats, good: Flags, weight: Floats, count: Floats | None = None) -> "Sweep":
        """Needs items of both kinds."""
        scores, rank = np.unique(score, return_inverse=True)
        kinds = times(weight * ~good, count), times(weight * good, count)
        bad_below, good_below = (np.append(0, totals(rank, kind).cumsum()) for kind in kinds)
        next_bad, next_good = (float(kind @ weight / kind.sum()) for kind in kinds)
        return Sweep(scores, bad_below, good_below, next_bad, next_good)

    @property
    def false_acceptance(self) -> Floats:
        return 1 - self.bad_below / float(self.bad_below[-1])

    @property
    def false_rejection(self) -> Floats:
        return self.good_below / float(self.good_below[-1])

    def choose(self, goal: Goal) -> tuple[int, int] | None:
        """The entries from which items go to review, and pass. None if the cap cannot be shown."""
        bad, good = self.bad_below, self.good_below
        may_pass = _within(bad[-1] - bad, self.next_bad, goal.max_false_acceptance)
        if not may_pass.any():
            return None
        may_fail = _within(good, self.next_good, goal.max_false_rejection)
        highest_fail = max(0, int(np.count_nonzero(may_fail)) - 1)
        high = int(may_pass.argmax())
        if goal.false_pass_cost is None or goal.false_fail_cost is None:
            return min(high, highest_fail), high
        reviews = (goal.review_cost or 0) * (bad + good)
        passing = np.where(may_pass, goal.false_pass_cost * (bad[-1] - bad) + reviews, np.inf)
        failing = goal.false_fail_cost * good - reviews
        if goal.review_cost is None:
            high = _last_least(passing + failing)
            return min(high, highest_fail), high
        failing[highest_fail + 1 :] = np.inf
        high = _last_least(passing + np.minimum.accumulate(failing))
        return _last_least(failing[: high + 1]), high

    def threshold(self, entry: int) -> float:
        """The roundest number that passes the same items as this entry's score."""
        score = float(self.scores[entry])
        if entry:
            for places in range(12):
                rounded = round(math.floor(score * 10**places + 1e-6) / 10**places, places)
                if self.scores[entry - 1] < rounded <= score:
                    return float(rounded)
        return score


def _within(errors: Floats, one_more: float, cap: float | None) -> Flags:
    """Counting one more error keeps the cap on fresh items, on average, as in conformal methods."""
    rate: Floats = (errors + one_more) / (errors.max() + one_more)
    return rate <= (1 if cap is None else cap) + 1e-12


def _last_least(costs: Floats) -> int:
    """Of equally cheap entries the strictest, whichever way their sums were rounded."""
    least = costs.min()
    return int(np.flatnonzero(costs <= least + 1e-9 * abs(least))[-1])
