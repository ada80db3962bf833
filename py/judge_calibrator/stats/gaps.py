"""Every pairwise difference among several fits, with simultaneous intervals."""

import math
from functools import lru_cache

import numpy as np

from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.contrast import Joint


@lru_cache(maxsize=64)
def pair_confidence(confidence: float, systems: int) -> float:
    """The level for each gap at which all of them hold at once, from Tukey's range of normals."""
    if systems <= 2:
        return confidence
    step = 0.01
    x = np.arange(-700, 1600) * step
    below = np.array([math.erfc(-point / math.sqrt(2)) / 2 for point in x.tolist()])
    density = np.exp(-x * x / 2) / math.sqrt(2 * math.pi)
    lags = np.arange(10, 900, 4)
    within = [
        systems * step * float(density[:-lag] @ (below[lag:] - below[:-lag]) ** (systems - 1))
        for lag in lags.tolist()
    ]
    return math.erf(float(np.interp(confidence, within, lags * step)) / 2)


def differences(count: int) -> Floats:
    """The weights of the first fit minus the second, for each pair in `combinations`' order."""
    first, second = np.triu_indices(count, 1)
    weights: Floats = np.eye(count)[first] - np.eye(count)[second]
    return weights


def labels_to_tell(
    joint: Joint, weights: Floats, labels: Floats, items: Floats, level: float
) -> Floats:
    """How many more labels, on its fits together, would put each contrast clearly above zero.

    It supposes that the contrast stays as it is, and that the same share of each fit's unlabelled
    items gets a label. Once those run out, new items are labelled.
    """
    lead = joint.least(weights)
    now = (lead - joint.intervals(weights, level).low) ** 2
    # However many are labelled, the items are only a sample of what the systems produce.
    least = joint.census_reach(weights, items, level) ** 2
    have, most = (weights != 0) @ labels, (weights != 0) @ items
    least = np.where(have < most, np.minimum(least, now), now)
    wanted = np.maximum(lead, 1e-9) ** 2
    doubt_kept = np.clip((wanted - least) / np.maximum(now - least, 1e-30), 0, 1)
    within_run = 1 / (1 / most + (1 / have - 1 / most) * doubt_kept)
    more: Floats = np.where(wanted > least, within_run, most * least / wanted) - have
    return more
