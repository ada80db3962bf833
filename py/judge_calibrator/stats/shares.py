"""Proportions of the items as counted: Wilson's interval, on the effective sample size."""

from judge_calibrator.stats.arrays import Flags, Floats
from judge_calibrator.stats.binomial import Interval, wilson
from judge_calibrator.stats.clusters import counts_at, design_effect, ratio_of_squares, totals
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import Fit, Influence


def proportion(design: Design, hits: Flags) -> Fit | None:
    """The share of the design's items that are hits. None if it has no items."""
    if not (size := design.size):
        return None
    hits = design.take(hits)
    count = design.tally(hits)
    rate = count / size

    def interval(level: float) -> Interval:
        if design.cluster is None:
            return wilson(count, size, level)
        sizes = totals(design.cluster, design.count)
        by_cluster = totals(design.cluster[hits], counts_at(design.count, hits), len(sizes))
        return clustered_share(by_cluster, sizes, level)

    return Fit(rate, interval, Influence(design, lambda: (hits - rate) / size, 1 / size))


def clustered_share(hits: Floats, sizes: Floats, level: float) -> Interval:
    """A ratio estimate from each cluster's hits and size.

    A rare outcome gathers in a few clusters. A sample that misses them reads both the share and
    the design effect too low, so the bound on that side trusts the measured effect less.
    """
    size = float(sizes.sum())
    rate = float(hits.sum()) / size
    errors = hits - rate * sizes
    measured = ratio_of_squares(errors, size * rate * (1 - rate))
    worst = ratio_of_squares(sizes, size)

    def leaning(lean: float) -> Interval:
        effect = design_effect(measured, errors, sizes, worst, level, lean)
        return wilson(float(hits.sum()) / effect, size / effect, level)

    return Interval(rate, leaning(2 * rate - 1).low, leaning(1 - 2 * rate).high)
