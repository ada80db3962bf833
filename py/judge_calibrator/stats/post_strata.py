"""Finer strata from all that the judges said, by a rule that never sees a human label."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.stats.arrays import Flags, Floats
from judge_calibrator.stats.binomial import same_rate_p_value
from judge_calibrator.stats.clusters import counts_at, tally, totals
from judge_calibrator.stats.design import Design

Grades = NDArray[np.uint8]
Opinions = NDArray[np.float32]

_GRADES = 256
_LABELS_PER_CUT = 50
"""A cut that tells nothing costs about one label's worth of precision, so few are made."""
_CLUSTERS_PER_CUT = 15
_MOST_CUTS = 24
_LEAST_EXPECTED = 6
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


def cut_by_grade(design: Design, graded: Grades) -> Design:
    """The design with its larger cells cut into bands of grades, or itself if none is cut.

    Cells are only ever divided, so the draw's strata and rates stand. With b bands, cell c becomes
    the cells from c·b on, lowest grades first.
    """
    labels = int(design.cell_labels.sum())
    cuts = min(labels // _LABELS_PER_CUT, design.labelled_clusters // _CLUSTERS_PER_CUT, _MOST_CUTS)
    items, rate = design.cell_items, design.inclusion
    is_large = (items * rate >= 2 * _LEAST_EXPECTED) & (design.cell_labels < items)
    large = np.flatnonzero(is_large)
    if not (cuts and len(large)):
        return design
    # Row 0 takes the items of all other cells.
    key = (np.cumsum(is_large) * is_large * _GRADES)[design.cell] + design.take(graded)
    counts, seen = (
        totals(key[at], counts_at(design.count, at), (len(large) + 1) * _GRADES).reshape(
            -1, _GRADES
        )[1:]
        for at in (slice(None), design.label_positions)
    )
    worth = design.item_weight[large] ** 2 * (1 / rate[large] - 1)
    starts = _band_starts(counts, seen, _LEAST_EXPECTED / rate[large], worth, cuts)
    band = np.vstack([np.zeros(_GRADES, np.intp), starts.cumsum(axis=1)])
    bands = int(band.max()) + 1
    if bands == 1:
        return design
    return design.cut(band.ravel()[key], bands)


def _band_starts(counts: Floats, seen: Floats, fewest: Floats, worth: Floats, cuts: int) -> Flags:
    """By cell and grade, where a new band starts. Each cut removes most of the grades' variance."""
    below = np.stack([counts, counts * np.arange(_GRADES), seen]).cumsum(axis=2)
    below = np.pad(below, ((0, 0), (0, 0), (1, 0)))

    def best_cut(row: int, start: int, stop: int) -> tuple[float, int, int, int, int]:
        left = below[:, row, start:stop] - below[:, row, start, None]
        right = below[:, row, stop, None] - below[:, row, start:stop]
        items, _, labels = np.minimum(left, right)
        sizes = np.maximum(left[0] * right[0] * (left[0] + right[0]), 1)
        gain = (left[1] * right[0] - right[1] * left[0]) ** 2 / sizes
        gain *= (items >= fewest[row]) & (labels >= 2)
        at = int(gain.argmax())
        return float(gain[at] * worth[row]), row, start, start + at, stop

    starts = np.zeros(counts.shape, np.bool_)
    candidates = [best_cut(row, 0, _GRADES) for row in range(len(counts))]
    for _ in range(cuts):
        gain, row, start, at, stop = best = max(candidates)
        if gain <= 0:
            break
        starts[row, at] = True
        candidates.remove(best)
        candidates += [best_cut(row, start, at), best_cut(row, at, stop)]
    return starts
