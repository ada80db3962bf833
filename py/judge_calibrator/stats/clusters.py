"""Sums over items, and how much less clustered ones tell than as many independent ones."""

import numpy as np

from judge_calibrator.stats.arrays import Codes, Flags, Floats, Indexes
from judge_calibrator.stats.binomial import z_value

FEWEST_CLUSTERS = 5
_PSEUDO_CLUSTERS = 2
"""Pseudo-clusters of identical items, beside the real ones; set by simulation."""
_PSEUDO_LEAN = 4
"""How many more there are towards an outcome that is all but absent; set by simulation."""
_CLUMPED_FROM_Z = 2.5


def renumber(codes: Indexes, size: int) -> tuple[Indexes, Indexes]:
    """Codes below `size` without the gaps, and the old code behind each new one."""
    if size > 200_000 + 4 * len(codes):
        kept, renumbered = np.unique(codes, return_inverse=True)
        return renumbered, kept
    is_used = np.zeros(size, dtype=np.bool_)
    is_used[codes] = True
    kept = np.flatnonzero(is_used)
    if len(kept) == size:
        return codes, kept
    new_code = np.empty(size, dtype=np.intp)
    new_code[kept] = np.arange(len(kept))
    return new_code[codes], kept


def totals(codes: Indexes, values: Floats | None = None, size: int = 0) -> Floats:
    """The sum of the values under each code, or else the count."""
    return np.bincount(codes, values, size).astype(np.float64, copy=False)


def ratio_of_squares(cluster_totals: Floats, item_squares: float) -> float:
    """The variance of a sum with clusters over that without; 1 where nothing varies."""
    return float(cluster_totals @ cluster_totals / item_squares) if item_squares > 1e-18 else 1.0


def design_effect(
    measured: float,
    errors: Floats,
    loads: Floats,
    worst: float,
    confidence: float,
    lean: float = 0,
    fewest: int = FEWEST_CLUSTERS,
) -> float:
    """The factor by which to shrink counts: from 1 to about `worst`, that of identical items.

    `errors` and `loads` hold each cluster's part in the estimate's error and in its weight. The
    fewer clusters carry the error, the less `measured` is trusted and the nearer `worst` it ends.
    `lean`, from −1 to 1, is for one bound of a share: how much more room it has than the other.
    Under `fewest` clusters, nothing measured is trusted.
    """
    count = int(np.count_nonzero(loads))
    squares = errors * errors
    spread = float(squares.sum())
    if count < fewest or spread < 1e-18:
        return max(1.0, worst)
    telling = spread**2 / float(squares @ squares)
    even_clusters = float(loads.sum() ** 2 / (loads @ loads))
    student = _student(even_clusters, confidence)
    trust = telling / (telling + max(0, _PSEUDO_CLUSTERS + _PSEUDO_LEAN * lean))
    effect = (max(measured, 1e-2) * student) ** trust * worst ** (1 - trust)
    # Copies in equal clusters need no allowance: they are a plain sample of clusters.
    ceiling = min(max(worst, measured), 2 * worst) * student / _student(count, confidence)
    return max(1.0, min(ceiling, float(effect)))


def _student(clusters: float, confidence: float) -> float:
    """The allowance for a variance estimated from few clusters, shaped like Student's t²/z²."""
    return 1 + z_value(confidence) ** 2 / 2 / max(clusters - 1, 1)


def are_clumped(
    units: Indexes, labelled: Flags, inclusion: Floats, count: Floats | None = None
) -> bool:
    """Whether labels share units more often than they would if items were drawn one by one."""

    def over_pairs(values: Floats) -> float:
        sums = totals(units, times(values, count))
        return float(sums @ sums - values @ times(values, count)) / 2

    variance = max(0.0, over_pairs(inclusion * (1 - inclusion)))
    return bool(over_pairs(labelled - inclusion) > _CLUMPED_FROM_Z * variance**0.5 + 1e-6)


def tally(values: Flags | Floats, count: Floats | None) -> float:
    """The sum over items, where each row stands for `count` of them, or else for one."""
    if count is not None:
        return float(count @ values)
    return float(np.count_nonzero(values) if values.dtype == np.bool_ else values.sum())


def share(marked: Flags, count: Floats | None) -> float:
    """Of the items. 0 where there are none."""
    return tally(marked, count) / max(1, len(marked) if count is None else float(count.sum()))


def counts_at(count: Floats | None, rows: Flags | Codes | slice) -> Floats | None:
    return None if count is None else count[rows]


def times(values: Floats, count: Floats | None) -> Floats:
    """Each row's value for one item, times its items."""
    return values if count is None else values * count


def unfolded(rows: Indexes, count: Floats | None) -> Indexes:
    """Each of these rows once for every item that it stands for."""
    return rows if count is None else np.repeat(rows, count[rows].astype(np.intp))
