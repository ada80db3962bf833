"""Who gets drawn: a seeded order, and the split of a batch over strata."""

import heapq
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.stats.binomial import Number
from judge_calibrator.stats.clusters import Indexes


def seeded_keys(count: int, seed: int) -> NDArray[np.uint64]:
    """Distinct random numbers by SplitMix64, the same on every platform and NumPy version."""
    keys = (np.arange(count, dtype=np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    keys += np.uint64(seed * 0xD1342543DE82EF95 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        keys = (keys ^ keys >> np.uint64(shift)) * np.uint64(factor)
    return keys


def seeded_order(count: int, seed: int) -> Indexes:
    return seeded_keys(count, seed).argsort()  # No sorting method can differ on distinct keys.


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
