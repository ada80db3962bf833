"""Corrections that hold the family-wise error rate of several tests."""

from collections.abc import Sequence

import numpy as np


def bonferroni(confidence: float, tests: int) -> float:
    """The level of each interval, for all to hold at once."""
    return 1 - (1 - confidence) / tests


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) correction for the number of tests."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [min(1.0, p_value) for p_value in adjusted.tolist()]
