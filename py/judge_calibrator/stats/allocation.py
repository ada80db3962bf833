"""The allocation of a batch of labels over strata."""

import heapq
from collections.abc import Sequence

import numpy as np

from judge_calibrator.stats.arrays import Codes, Floats, Indexes
from judge_calibrator.stats.binomial import Number
from judge_calibrator.stats.clusters import renumber, totals


def neyman_weight(size: Number, passes: Number, fails: Number) -> Number:
    """A stratum's size times its standard deviation (Neyman, 1934).

    Each outcome has a pseudo-count of one, since raw counts starve a stratum that got lucky, and
    so bias the estimate.
    """
    return size * (np.sqrt((passes + 1.0) * (fails + 1)) / (passes + fails + 2))


def paired_weights(
    stratum: Indexes, unit: Indexes, system: Indexes, verdict: Codes, label: Codes, ties: Codes
) -> Floats:
    """Each stratum's units, times the standard deviation of two systems' difference on one.

    That is of what the verdicts leave unexplained, averaged over the pairs of systems. A stratum
    has a pseudo-count of one win, one loss and its `ties`. A negative `label` is none.
    """
    strata, systems, units = len(ties), int(system.max()) + 1, int(unit.max()) + 1
    of_unit = np.zeros(units, np.intp)
    of_unit[unit] = stratum
    at = np.flatnonzero(label >= 0)
    cell, passed = 3 * stratum[at] + np.maximum(verdict[at], -1) + 1, label[at].astype(np.float64)
    residuals = passed - ((totals(cell, passed) + 1) / (totals(cell) + 2))[cell]
    place, seen = renumber(unit[at], units)
    errors = totals(place * systems + system[at], residuals, len(seen) * systems)
    squares = 2 * errors.reshape(-1, systems).var(axis=1) * systems / (systems - 1)
    sizes = totals(of_unit)
    pseudo = 2 * totals(stratum) / (sizes * systems)
    variance = (totals(of_unit[seen], squares, strata) + pseudo) / (
        totals(of_unit[seen], size=strata) + 2 + ties
    )
    weights: Floats = sizes * np.sqrt(variance)
    return weights


def allocate(
    batch: int,
    sizes: Sequence[int],
    drawn: Sequence[int],
    outcomes: Sequence[tuple[int, int]],
    floor: int,
) -> list[int]:
    """Neyman's allocation of further labels for a rate.

    `outcomes` are each stratum's passes and fails so far.
    """
    weights = [float(neyman_weight(n, *seen)) for n, seen in zip(sizes, outcomes, strict=True)]
    return apportion(batch, sizes, drawn, weights, floor)


def apportion(
    batch: int, sizes: Sequence[int], drawn: Sequence[int], weights: Sequence[float], floor: int
) -> list[int]:
    """Further labels in proportion to the weights, after each stratum has had its floor."""
    counts = list(drawn)

    def claim(stratum: int) -> tuple[int, float, int]:
        labels = counts[stratum]
        gain = weights[stratum] ** 2 / max(labels * (labels + 1), 1)
        return min(labels, floor), -gain, stratum

    claims = [claim(stratum) for stratum, size in enumerate(sizes) if counts[stratum] < size]
    heapq.heapify(claims)
    for _ in range(min(batch, sum(sizes) - sum(drawn))):
        *_, stratum = heapq.heappop(claims)
        counts[stratum] += 1
        if counts[stratum] < sizes[stratum]:
            heapq.heappush(claims, claim(stratum))
    return [total - before for total, before in zip(counts, drawn, strict=True)]
