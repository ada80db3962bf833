"""Which of two judges is right more often on the same items."""

import math
from typing import NamedTuple

import numpy as np

from judge_calibrator.stats.arrays import Flags, Floats
from judge_calibrator.stats.clusters import totals
from judge_calibrator.stats.design import Design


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
        loads = self._weight if self._cluster is None else totals(self._cluster, self._weight)
        # One heavy cluster or label, missed by chance, could outweigh many light ones.
        self._unseen = max(0.0, float(loads @ loads / loads.sum() - self._weight.min()))

    def __call__(self, first_right: Flags | Floats, second_right: Flags | Floats) -> McNemar:
        """Both have, for each labelled item, whether that judge is right or for what share."""
        at = np.flatnonzero(first_right != second_right)
        leads: Floats = self._weight[at] * (1.0 * first_right[at] - second_right[at])
        if self._cluster is not None:
            leads = totals(self._cluster[at], leads)
        lead = float(leads.sum())
        if abs(lead) <= self._unseen:
            return McNemar(lead, 1.0)
        mass = float(np.abs(leads).sum()) + self._unseen
        # As many equal units as would give the lead the same variance.
        trials = mass**2 / (float(leads @ leads) + self._unseen**2)
        behind = trials * (1 - (abs(lead) - self._unseen) / mass) / 2
        return McNemar(lead, exact_mcnemar(round(behind), round(trials - behind)))


def exact_mcnemar(only_first: int, only_second: int) -> float:
    """The two-sided chance of so uneven a split from a fair coin."""
    fewer, trials = min(only_first, only_second), only_first + only_second
    ways = math.lgamma(trials + 1) - math.lgamma(fewer + 1) - math.lgamma(trials - fewer + 1)
    counts = np.arange(fewer, 0, -1, dtype=np.float64)
    with np.errstate(under="ignore"):
        tail = 1 + float(np.cumprod(counts / (trials - counts + 1)).sum())
    return min(1.0, 2 * tail * math.exp(ways - trials * math.log(2)))
