"""All that the judges said of an item as one grade, by a rule that never sees a human label."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.stats.arrays import Flags, Floats
from judge_calibrator.stats.binomial import same_rate_p_value
from judge_calibrator.stats.clusters import counts_at, tally

Grades = NDArray[np.uint8]
Opinions = NDArray[np.float32]

_GRADES = 256
_UNEVEN_BELOW = 0.01


def grades(opinions: Iterable[Opinions], labelled: Flags, count: Floats | None) -> Grades | None:
    """The judges' opinions, each in units of its own spread, added up. NaN is no opinion."""
    total = np.zeros(len(labelled), np.float32)
    for opinion in opinions:
        silent = np.isnan(opinion)
        given = opinion[~silent] if silent.any() else opinion
        if len(given) and given.min() < given.max() and _spoke_evenly(silent, labelled, count):
            weights = counts_at(count, ~silent)
            centre = np.float32(np.average(given, weights=weights))
            spread = np.sqrt(np.float32(np.average((given - centre) ** 2, weights=weights)))
            standard = (opinion - centre) / spread
            standard[silent] = 0
            total += standard
    low, high = total.min(initial=0), total.max(initial=0)
    if low == high:
        return None
    graded: Grades = ((total - low) * ((_GRADES - 1) / (high - low)) + 0.5).astype(np.uint8)
    return graded


def _spoke_evenly(silent: Flags, labelled: Flags, count: Floats | None) -> bool:
    """A judge that was run mainly on the labelled items would sort them apart from the rest."""
    parts = labelled, ~labelled, silent, silent & labelled
    labels, others, gaps, among = (round(tally(part, count)) for part in parts)
    if not (gaps and labels and others):
        return True
    return same_rate_p_value(among, labels, gaps - among, others) >= _UNEVEN_BELOW
