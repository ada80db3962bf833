"""Rates and mean scores under a design: the score interval, on effective counts."""

from typing import NamedTuple

import numpy as np

from judge_calibrator.stats.binomial import Floats, Interval, wilson, z_value
from judge_calibrator.stats.clusters import (
    FEWEST_CLUSTERS,
    Indexes,
    design_effect,
    ratio_of_squares,
    totals,
)
from judge_calibrator.stats.design import Codes, Design, Flags
from judge_calibrator.stats.stratified import Stratum, stratified_rate

_IMAGINED_SPREAD = 0.5
"""The squared deviation of one imagined score, on a scale from 0 to 1."""
_FEWEST_LARGE = 3
"""Large clusters are measured well enough to show, from this many, whether they differ."""


class Corrected(NamedTuple):
    interval: Interval
    """Unsure labels count half in the point, and the bounds span both ways of settling them."""
    settled_width: float
    """The width to expect once they are settled."""


class _Effects(NamedTuple):
    """Design effects on drawing the items, and on drawing the labels from the items."""

    run: float
    labels: float | Floats
    """One for all strata, or one for each."""


def proportion(design: Design, hits: Flags, confidence: float) -> Interval | None:
    """The share of the design's items that are hits, as counted. Wilson's without clusters."""
    hits = design.take(hits)
    if design.cluster is None:
        return counted_share(int(np.count_nonzero(hits)), len(hits), confidence)
    sizes = totals(design.cluster)
    return clustered_share(totals(design.cluster[hits], size=len(sizes)), sizes, confidence)


def counted_share(hits: float, size: float, confidence: float) -> Interval | None:
    return wilson(hits, size, confidence) if size else None


def clustered_share(hits: Floats, sizes: Floats, confidence: float) -> Interval | None:
    """A share from each cluster's hits and size.

    A rare outcome gathers in a few clusters. A sample that misses them reads both the share and
    the design effect too low, so the bound on that side trusts the measured effect less.
    """
    size = float(sizes.sum())
    if not size:
        return None
    rate = float(hits.sum()) / size
    errors = hits - rate * sizes
    measured = ratio_of_squares(errors, size * rate * (1 - rate))
    worst = ratio_of_squares(sizes, size)

    def leaning(lean: float) -> Interval:
        effect = design_effect(measured, errors, sizes, worst, confidence, lean)
        return wilson(float(hits.sum()) / effect, size / effect, confidence)

    return Interval(rate, leaning(2 * rate - 1).low, leaning(1 - 2 * rate).high)


def corrected_rate(design: Design, passed: Codes, confidence: float) -> Corrected | None:
    """The share of items that humans would pass. A negative label on a labelled item is unsure."""
    labels = design.take(passed)[design.label_positions]
    return _corrected(design, 1.0 * (labels == 1), 1.0 * (labels != 0), confidence)


def corrected_between(
    design: Design, least: Floats, most: Floats, confidence: float
) -> Corrected | None:
    """The mean of labels that are each known to lie between two shares."""
    at = design.label_positions
    return _corrected(design, design.take(least)[at], design.take(most)[at], confidence)


def corrected_mean(
    design: Design, scores: Floats, lowest: float, highest: float, confidence: float
) -> Corrected | None:
    """The mean score that humans would give. NaN on a labelled item is unsure."""
    span = highest - lowest
    labels = (design.take(scores)[design.label_positions] - lowest) / span
    least, most = (np.where(np.isnan(labels), end, labels) for end in (0.0, 1.0))
    unit = _corrected(design, least, most, confidence)
    if unit is None:
        return None
    return Corrected(
        Interval(*(lowest + span * x for x in unit.interval)), span * unit.settled_width
    )


def _corrected(design: Design, least: Floats, most: Floats, confidence: float) -> Corrected | None:
    if (most - least == 1).all():
        return None
    design = design.by_size
    worst = _mean(design, least, confidence)
    if np.array_equal(least, most):
        return Corrected(worst, worst.high - worst.low)
    best = _mean(design, most, confidence)
    return Corrected(
        Interval((worst.value + best.value) / 2, worst.low, best.high),
        (worst.high - worst.low + best.high - best.low) / 2,
    )


def _mean(design: Design, labels: Floats, confidence: float) -> Interval:
    """The post-stratified mean of labels between 0 and 1."""
    strata = design.strata
    cell, cells = design.cell[design.label_positions], len(strata.of_cell)
    sums = totals(cell, labels, cells)
    overall = float(sums.sum()) / len(labels)
    means = totals(strata.of_cell, sums * strata.label_weight) / strata.mass
    means = np.where(strata.labels > 0, np.clip(means, 0, 1), overall)
    value = min(1.0, float(means @ strata.mass / strata.mass.sum()))
    effects = _grading_effects(design, means, value, totals(cell, labels * (1 - labels), cells))
    if design.cluster is not None:
        clustering = _cluster_effects(design, design.cluster, labels, means, value, confidence)
        effects = _Effects(effects.run * clustering.run, effects.labels * clustering.labels)
    effective = _effective_counts(design, means, effects)
    if strata.group is None:
        interval = stratified_rate(effective, confidence)
    else:
        members = [np.flatnonzero(strata.group == group) for group in np.unique(strata.group)]
        parts = [stratified_rate([effective[h] for h in group], confidence) for group in members]
        interval = _mix(parts, [float(strata.mass[group].sum()) for group in members], confidence)
    if abs(interval.value - value) < 1e-12:
        value = min(1.0, interval.value)
    return Interval(value, min(value, interval.low), max(value, interval.high))


def _grading_effects(design: Design, means: Floats, value: float, slack: Floats) -> _Effects:
    """How much less graded scores vary than passes and fails with the same means.

    `slack` sums y(1 − y) by cell. An imagined extreme score allows for rare ones not yet seen.
    """
    if not slack.any():
        return _Effects(1.0, 1.0)
    strata = design.strata
    ceiling = design.cell_labels * (means * (1 - means))[strata.of_cell]

    def effect(weights: Floats, most: float) -> float:
        imagined = _IMAGINED_SPREAD * float(weights**2 @ design.cell_labels)
        imagined /= max(float(weights @ design.cell_labels), 1e-300)
        return 1 - float(weights @ slack) / (most + imagined + 1e-300)

    weights = strata.label_weight
    unseen = weights**2 * (1 - strata.labels / strata.items)[strata.of_cell]
    whole = value * (1 - value) * float(weights @ design.cell_labels)
    return _Effects(
        max(1e-9, effect(weights, whole)), max(1e-9, effect(unseen, float(unseen @ ceiling)))
    )


def _cluster_effects(
    design: Design, cluster: Indexes, labels: Floats, means: Floats, value: float, confidence: float
) -> _Effects:
    """Split the linearised variance between the two draws, with clusters and without."""
    strata, at = design.strata, design.label_positions
    cell, labelled_cluster = design.cell[at], cluster[at]
    centre: Floats | float = value
    if strata.group is not None:
        mass = np.maximum(totals(strata.group, strata.mass), 1e-300)
        centre = (totals(strata.group, strata.mass * means) / mass)[strata.group]
    predicted = (means - centre)[strata.of_cell] * design.item_weight
    residuals = (labels - means[strata.of_cell][cell]) * strata.label_weight[cell]
    influence = predicted[design.cell]
    influence[at] += residuals
    errors = totals(cluster, influence)
    clustered, independent = float(errors @ errors), float(influence @ influence)
    unseen = np.sqrt(1 - strata.labels / strata.items)[strata.of_cell]
    residuals *= unseen[cell]
    label_effect = np.ones(len(strata.mass))
    # Many small clusters say nothing of how alike a large one's items are.
    for size_class in range(len(design.size_limits) + 1):
        within = design.size_class == size_class
        load = unseen * strata.label_weight * within
        if not load.any():
            continue
        own = residuals * within[cell]
        label_errors, squares = totals(labelled_cluster, own), float(own @ own)
        loads = totals(labelled_cluster, load[cell])
        worst = ratio_of_squares(loads, float(load**2 @ design.cell_labels))
        measured = ratio_of_squares(label_errors, squares)
        fewest = _FEWEST_LARGE if size_class else FEWEST_CLUSTERS
        effect = design_effect(measured, label_errors, loads, worst, confidence, fewest=fewest)
        label_effect[strata.of_cell[within & (design.cell_items > 0)]] = effect
        clustered, independent = clustered - measured * squares, independent - squares
    weights = None if design.share_weight is None else design.item_weight[design.cell]
    sizes = totals(cluster, weights)
    worst = ratio_of_squares(sizes, float(design.item_weight**2 @ design.cell_items))
    measured = clustered / independent if independent > 1e-9 else worst
    # Where sizes have a long tail, the run itself may lack the largest clusters.
    lean = float(bool(design.size_limits))
    return _Effects(design_effect(measured, errors, sizes, worst, confidence, lean), label_effect)


def _effective_counts(design: Design, means: Floats, effects: _Effects) -> list[Stratum]:
    """Independent, equally weighted items that would give each draw the same variance."""
    strata = design.strata
    if strata.group is None:
        kish = float(design.item_weight**2 @ design.cell_items) / len(design.cell)
        items = strata.mass / (effects.run * kish)
    else:
        items = strata.items / effects.run
    unevenness = (
        totals(strata.of_cell, strata.label_weight**2 * design.cell_labels) / strata.mass**2
    )
    # The score test reads each stratum's variance too low by one label, which adds up over many.
    count = np.count_nonzero(strata.labels)
    bessel = 1 + max(0, 1 - 3 / count) / np.maximum(strata.labels - 1, 1)
    unseen = effects.labels * bessel * unevenness * (1 - strata.labels / strata.items)
    labels = np.where(strata.labels > 0, 1 / (1 / items + unseen), 0)
    counts = np.stack([labels * means, labels * (1 - means), np.maximum(items - labels, 0)], axis=1)
    # Whole counts must stay whole: the score interval treats one to three events apart.
    whole = counts.round()
    counts = np.where(np.abs(counts - whole) < 1e-9 * (1 + whole), whole, counts)
    return [Stratum(*row) for row in counts.tolist()]


def _mix(parts: list[Interval], shares: list[float], confidence: float) -> Interval:
    """The score interval of a mix of independent rates in known shares."""

    def mixed(side: int) -> Interval:
        trials = [effective_trials(part.value, part[side], confidence) for part in parts]
        # A vast run in these shares leaves no doubt about them.
        run = 1e6 * max(count / share for count, share in zip(trials, shares, strict=True))
        strata = [
            Stratum(count * part.value, count * (1 - part.value), run * share - count)
            for part, count, share in zip(parts, trials, shares, strict=True)
        ]
        return stratified_rate(strata, confidence)

    def side(index: int) -> float:
        return float(mixed(index)[index])

    value = sum(part.value * share for part, share in zip(parts, shares, strict=True)) / sum(shares)
    return Interval(value, side(1), side(2))


def effective_trials(rate: float, bound: float, confidence: float) -> float:
    """How many trials put Wilson's bound here. One, where the rate has no room to move."""
    if abs(rate - bound) < 1e-9:
        return 1.0
    return max(1e-3, z_value(confidence) ** 2 * bound * (1 - bound) / (rate - bound) ** 2)
