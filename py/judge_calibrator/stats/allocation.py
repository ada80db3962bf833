"""The allocation of a batch of labels over strata."""

import heapq
from collections.abc import Sequence

import numpy as np

from judge_calibrator.stats.binomial import Number


def neyman_weight(size: Number, passes: Number, fails: Number) -> Number:
    """A stratum's size times its standard deviation (Neyman, 1934).

    Each outcome has a pseudo-count of one, since raw counts starve a stratum that got lucky, and
    so bias the estimate.
    """
    return size * (np.sqrt((passes + 1.0) * (fails + 1)) / (passes + fails + 2))


def allocate(
    batch: int,
    sizes: Sequence[int],
    drawn: Sequence[int],
    outcomes: Sequence[tuple[int, int]],
    floor: int,
) -> list[int]:
    """Neyman's allocation of further labels, after each stratum has had its floor.

    `outcomes` are each stratum's passes and fails so far.
    """
    weights = [float(neyman_weight(n, *seen)) for n, seen in zip(sizes, outcomes, strict=True)]
    totals = list(drawn)

    def claim(stratum: int) -> tuple[int, float, int]:
        labels = totals[stratum]
        gain = weights[stratum] ** 2 / max(labels * (labels + 1), 1)
        return min(labels, floor), -gain, stratum

    claims = [claim(stratum) for stratum, size in enumerate(sizes) if totals[stratum] < size]
    heapq.heapify(claims)
    for _ in range(min(batch, sum(sizes) - sum(drawn))):
        *_, stratum = heapq.heappop(claims)
        totals[stratum] += 1
        if totals[stratum] < sizes[stratum]:
            heapq.heappush(claims, claim(stratum))
    return [total - before for total, before in zip(totals, drawn, strict=True)]
