"""What is measured on each item: a pass, a score, a win."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.stats.arrays import Codes, Floats


class Outcome(NamedTuple):
    """Each item's value lies from `least` to `most`, which differ where its label is unsure.

    Only the entries of labelled items are read.
    """

    least: NDArray[Any]
    most: NDArray[Any]
    low: float = 0.0
    """The least value that an item can have, as `high` is the greatest."""
    high: float = 1.0
    is_graded: bool = False
    predicted: Floats | None = None
    """For every item, a guess at its value that its own label had no part in."""

    @staticmethod
    def of_passes(passed: Codes) -> "Outcome":
        """1 is a pass, 0 a fail, and a negative code is unsure."""
        return Outcome(passed == 1, passed != 0)

    @staticmethod
    def of_scores(scores: Floats, low: float, high: float) -> "Outcome":
        """NaN is unsure."""
        least, most = (np.where(np.isnan(scores), end, scores) for end in (low, high))
        return Outcome(least, most, low, high, is_graded=True)

    def minus(self, other: "Outcome") -> "Outcome":
        least, most = 1.0 * self.least - other.most, 1.0 * self.most - other.least
        found = Outcome(least, most, self.low - other.high, self.high - other.low)
        if self.predicted is None and other.predicted is None:
            return found
        ours, theirs = (0.0 if one.predicted is None else one.predicted for one in (self, other))
        return found._replace(predicted=np.asarray(ours - theirs))
