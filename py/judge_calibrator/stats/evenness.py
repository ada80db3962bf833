"""Whether some value of a feature is found on labelled items more or less than a draw allows."""

import math

import numpy as np

from judge_calibrator.stats.arrays import Floats, Indexes
from judge_calibrator.stats.clusters import totals

_UNEVEN_BELOW = 0.001
_LEANING_FROM = 4.0
"""In standard errors."""


def is_uneven(items: Floats, labels: Floats, expected: Floats, design_effect: float) -> bool:
    """Each array has an entry for each value. Chernoff's bound is corrected for their number."""
    at = np.flatnonzero(items)
    seen, due = (np.stack([some[at], items[at] - some[at]]) for some in (labels, expected))
    divergence = (seen * np.log(np.maximum(seen, 1e-9) / np.maximum(due, 1e-9))).sum(axis=0)
    # One label alone teaches the predictor nothing about any other.
    tested = (seen[0] > 1) | (due[0] > 1)
    limit = math.log(max(1, int(np.count_nonzero(items > 1))) / _UNEVEN_BELOW) * design_effect
    return bool((divergence[tested] > limit).any())


def leans(values: Floats, group: Indexes, surplus: Floats, variances: Floats) -> bool:
    """Whether labelled rows have other values than the rest of their group, or more extreme ones.

    `surplus` is each row's labels less those to expect, and has these `variances`.
    """
    weights = totals(group, variances) + 1e-300

    def centred(x: Floats) -> Floats:
        return x - (totals(group, x * variances) / weights)[group]

    level = centred(values)
    return any(
        (x @ surplus) ** 2 > _LEANING_FROM**2 * (x**2 @ variances) + 1e-9
        for x in (level, centred(np.abs(level)))
    )
