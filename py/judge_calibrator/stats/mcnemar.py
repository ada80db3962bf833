"""Which of two judges is right more often on the same items."""

import math
from typing import NamedTuple

import numpy as np

from judge_calibrator.stats.arrays import Flags, Floats, Indexes
from judge_calibrator.stats.clusters import counts_at, times, totals
from judge_calibrator.stats.design import Design

_NORMAL_FROM = 10**7
"""With so many trials the normal limit is as good as exact, and the sum would be slow."""
_TERMS = 10 * math.isqrt(_NORMAL_FROM)
"""Of the tail. Later ones are too small for a float to add."""


class McNemar(NamedTuple):
    lead: float
    """The weight of the items that only the first got right, less that of the second's."""
    p_value: float


class PairedTest:
    """McNemar's (1947) exact test, on effective counts where labels are clustered or weighted."""

    def __init__(self, design: Design) -> None:
        at = design.label_positions
        cell = design.cell[at]
        self._cluster = None if design.cluster is None else design.cluster[at]
        self._weight = design.strata.label_weight[cell] if design.reweighted else np.ones(len(cell))
        self._count = counts_at(design.count, at)
        _, total, squares = self._sums(self._weight, slice(None))
        # One heavy cluster or label, missed by chance, could outweigh many light ones.
        self._unseen = max(0.0, squares / total - float(self._weight.min()))

    def __call__(self, first_right: Flags | Floats, second_right: Flags | Floats) -> McNemar:
        """Both have, for each labelled item, whether that judge is right or for what share."""
        at = np.flatnonzero(first_right != second_right)
        leads: Floats = self._weight[at] * (1.0 * first_right[at] - second_right[at])
        lead, total, squares = self._sums(leads, at)
        if abs(lead) <= self._unseen:
            return McNemar(lead, 1.0)
        mass = total + self._unseen
        # As many equal units as would give the lead the same variance.
        trials = mass**2 / (squares + self._unseen**2)
        behind = trials * (1 - (abs(lead) - self._unseen) / mass) / 2
        return McNemar(lead, exact_mcnemar(round(behind), round(trials - behind)))

    def _sums(self, values: Floats, at: Indexes | slice) -> tuple[float, float, float]:
        """Over clusters, or else items: the sum of these values, of their sizes and of squares."""
        by_row = times(values, counts_at(self._count, at))
        if self._cluster is not None:
            values = by_row = totals(self._cluster[at], by_row)
        return float(by_row.sum()), float(np.abs(by_row).sum()), float(values @ by_row)


def exact_mcnemar(only_first: int, only_second: int) -> float:
    """The two-sided chance of so uneven a split from a fair coin."""
    fewer, trials = min(only_first, only_second), only_first + only_second
    if trials > _NORMAL_FROM:
        return math.erfc(max(0, trials - 2 * fewer - 1) / math.sqrt(2 * trials))
    ways = math.lgamma(trials + 1) - math.lgamma(fewer + 1) - math.lgamma(trials - fewer + 1)
    counts = np.arange(fewer, max(0, fewer - _TERMS), -1, dtype=np.float64)
    with np.errstate(under="ignore"):
        tail = 1 + float(np.cumprod(counts / (trials - counts + 1)).sum())
    return min(1.0, 2 * tail * math.exp(ways - trials * math.log(2)))
