"""Whether some value of a feature is found on labelled items more or less than a draw allows."""

import math

import numpy as np

from judge_calibrator.stats.arrays import Floats

_UNEVEN_BELOW = 0.001


def is_uneven(items: Floats, labels: Floats, expected: Floats, design_effect: float) -> bool:
    """Each array has an entry for each value. Chernoff's bound is corrected for their number."""
    at = np.flatnonzero(items)
    seen, due = (np.stack([some[at], items[at] - some[at]]) for some in (labels, expected))
    divergence = (seen * np.log(np.maximum(seen, 1e-9) / np.maximum(due, 1e-9))).sum(axis=0)
    # One label alone teaches the predictor nothing about any other.
    tested = (seen[0] > 1) | (due[0] > 1)
    limit = math.log(max(1, int(np.count_nonzero(items > 1))) / _UNEVEN_BELOW) * design_effect
    return bool((divergence[tested] > limit).any())
