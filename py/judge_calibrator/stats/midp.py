"""A mid-p interval for any statistic of a table of counts.

It is a Bayesian bootstrap of the table with one pseudo-count, which sits in the cell that
hurts the statistic most in half of the draws and in the one that helps most in the others. For one
proportion that is exactly the mid-p interval, and it never collapses on an empty cell.
"""

from collections.abc import Callable
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.randomness import mersenne_twister

Statistic = Callable[[Floats], Floats]
"""Maps cell shares, along the last axis, to a number."""

_DRAWS = 4000


class TableDraws:
    """Plausible cell shares behind labels that were drawn at random within strata.

    `counts` and `possible` are strata × cells; `sizes` counts each stratum's items, labelled or
    not. Every stratum needs a label. Where labels weigh unequally, `weights` gives a label's
    weight in each cell, and `possible` that of the pseudo-count (Fay and Kim, 2017).
    """

    def __init__(
        self, counts: Floats, sizes: Floats, possible: Floats, weights: Floats | float = 1.0
    ) -> None:
        self._counts, self._weights = counts * weights, sizes / sizes.sum()
        self._possible = possible
        self._candidates = np.argwhere(possible)
        gammas = _gammas(np.concatenate([[1.0], sizes, counts.ravel()]))
        self._extra = gammas[:, 0]
        drawn_sizes = gammas[:, 1 : 1 + len(sizes)]
        self._drawn_weights = drawn_sizes / drawn_sizes.sum(axis=1, keepdims=True)
        self._drawn_counts = gammas[:, 1 + len(sizes) :].reshape(_DRAWS, *counts.shape) * weights

    def interval(self, statistic: Statistic, confidence: float) -> Interval:
        value = float(statistic(_shares(self._counts, self._weights)))
        strata, cells = self._candidates.T
        pseudo = self._possible[strata, cells]
        nudged = np.repeat(self._counts[None], len(cells), axis=0)
        nudged[np.arange(len(cells)), strata, cells] += pseudo
        effects = statistic(_shares(nudged, self._weights))
        drawn = self._drawn_counts.copy()
        for half, candidate in enumerate((effects.argmin(), effects.argmax())):
            drawn[half::2, strata[candidate], cells[candidate]] += (
                pseudo[candidate] * self._extra[half::2]
            )
        ordered = np.sort(statistic(_shares(drawn, self._drawn_weights)))
        tail = int(_DRAWS * (1 - confidence) / 2)
        return Interval(
            value, min(value, float(ordered[tail])), max(value, float(ordered[-1 - tail]))
        )


def _shares(counts: Floats, weights: Floats) -> Floats:
    shares: Floats = np.einsum("...hc,...h->...c", counts, weights / counts.sum(axis=-1))
    return shares


def _gammas(shapes: Floats) -> Floats:
    """Draws × shapes, by Wilson and Hilferty's cube: smooth, so bounds never jitter."""
    safe = np.maximum(shapes, 1e-9)
    root = np.maximum(1 - 1 / (9 * safe) + _normals(len(shapes)) / (3 * np.sqrt(safe)), 1e-3)
    gammas: Floats = shapes * root * root * root
    return gammas


@lru_cache(maxsize=4)
def _normals(columns: int) -> Floats:
    """A fixed Latin hypercube."""
    keys = np.frombuffer(mersenne_twister(0).randbytes(4 * _DRAWS * columns), dtype="<u4")
    return _normal_quantiles()[keys.reshape(columns, _DRAWS).argsort(axis=1, kind="stable").T]


@lru_cache(maxsize=1)
def _normal_quantiles() -> Floats:
    normal = NormalDist()
    return np.array([normal.inv_cdf((draw + 0.5) / _DRAWS) for draw in range(_DRAWS)])
