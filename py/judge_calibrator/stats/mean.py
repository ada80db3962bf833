"""The post-stratified mean of an outcome, with the score interval on effective counts.

For a pass/fail judge the point is that of PPI++ (Angelopoulos, Duchi and Zrnic, 2023). With a
prediction for every item, it is the difference estimator within each stratum.
"""

import math
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Floats, Indexes
from judge_calibrator.stats.binomial import Interval, effective_trials
from judge_calibrator.stats.clusters import (
    FEWEST_CLUSTERS,
    counts_at,
    design_effect,
    ratio_of_squares,
    times,
    totals,
)
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import Fit, Influence
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.stats.stratified import Stratum, stratified_rate

_PSEUDO_SPREAD = 0.5
"""The squared deviation of one pseudo-observation, on a scale from 0 to 1."""
_FEWEST_LARGE = 3
"""Large clusters are measured well enough to show, from this many, whether they differ."""
_PSEUDO_SURPRISES = 1.0
"""In each stratum, labels that the predictor got wholly wrong; set by simulation."""
_NO_LUCK = 1e-6
"""The design effect on drawing a run that is fixed: as if it were a million times as large."""


def mean(design: Design, outcome: Outcome, of_run: bool = False) -> Fit | None:
    """The outcome's mean over whatever the items are a sample of, or `of_run` over them alone.

    None if no label says anything.
    """
    low, span = outcome.low, outcome.high - outcome.low
    least, most = (
        (design.take(values)[design.label_positions] - float(low)) / span
        for values in (outcome.least, outcome.most)
    )
    if (most - least == 1).all():
        return None
    guess = None if outcome.predicted is None else (design.take(outcome.predicted) - low) / span
    worst = _Mean(design.by_size, least, guess, of_run).fit(outcome)
    if np.array_equal(least, most):
        return worst
    return Fit.between(worst, _Mean(design.by_size, most, guess, of_run).fit(outcome))


class _Effects(NamedTuple):
    """Design effects on drawing the items, and on drawing the labels from the items."""

    run: float
    labels: float | Floats
    """One for all strata, or one for each."""


@frozen
class _Mean:
    design: Design
    labels: Floats
    """One for each labelled item, from 0 to 1."""
    predicted: Floats | None
    """One for each item, likewise."""
    of_run: bool

    def fit(self, outcome: Outcome) -> Fit:
        design, strata = self.design, self.design.strata
        low, span = outcome.low, outcome.high - outcome.low

        @cache
        def interval(level: float) -> Interval:
            return Interval(*(low + span * end for end in self._interval(level)))

        influence = Influence(
            design,
            lambda: (self._influence_on_run() if self.of_run else self.influence()) / design.size,
            design.typical_label_weight,
            float(strata.mass[strata.labels == 0].sum() / strata.mass.sum()),
            self.of_run,
        )
        variance = self.value * (1 - self.value)
        if outcome.is_graded:
            variance -= float(self._slack @ strata.label_weight / strata.mass.sum())
        spread = 0.0 if self.of_run else span * max(variance, 0) ** 0.5
        return Fit(low + span * self.value, interval, influence, spread=spread)

    @cached_property
    def stratum_means(self) -> Floats:
        """A stratum with no labels borrows the overall mean."""
        labels = self.design.strata.labels
        overall = self.design.label_totals(self.labels).sum() / labels.sum()
        return np.where(labels > 0, self._among_labels(self.labels).clip(0, 1), overall)

    def _among_labels(self, values: Floats) -> Floats:
        """By stratum, the weighted mean of a value that each labelled item has."""
        strata, sums = self.design.strata, self.design.label_totals(values)
        return totals(strata.of_cell, sums * strata.label_weight) / strata.mass

    @cached_property
    def _departures(self) -> Floats | None:
        """Each item's prediction, less its stratum's mean among the labelled items."""
        if self.predicted is None:
            return None
        design, strata = self.design, self.design.strata
        centre = self._among_labels(self.predicted[design.label_positions])
        stratum = strata.of_cell[design.cell]
        departures: Floats = (self.predicted - centre[stratum]) * (strata.labels > 0)[stratum]
        return departures

    @cached_property
    def _predicted_means(self) -> Floats:
        """Each stratum's mean, moved by how much better its items are predicted than its labels."""
        if self._departures is None:
            return self.stratum_means
        design, strata = self.design, self.design.strata
        shifts = totals(strata.of_cell[design.cell], self._departures * design.row_weights)
        return self.stratum_means + shifts / strata.mass

    @cached_property
    def value(self) -> float:
        mass = self.design.strata.mass
        least, most = (0.0, 1.0) if self.predicted is None and not self.of_run else self._limits
        return min(most, max(least, float(self._predicted_means @ mass / mass.sum())))

    @cached_property
    def _limits(self) -> tuple[float, float]:
        """The mean, were every item without a label at the bottom of the scale, or at the top."""
        design = self.design
        known = float(design.label_totals(self.labels) @ design.item_weight)
        left = float((design.cell_items - design.cell_labels) @ design.item_weight)
        return known / design.size, (known + left) / design.size

    @cached_property
    def residuals(self) -> Floats:
        """Each label's weighted departure from its stratum's mean, and from its prediction."""
        strata, at = self.design.strata, self.design.label_positions
        cell = self.design.cell[at]
        plain = self.labels - self.stratum_means[strata.of_cell][cell]
        left = plain if self._departures is None else plain - self._departures[at]
        return left * strata.label_weight[cell]

    def influence(self) -> Floats:
        """The influence function: the stratum's departure from the mean, plus the residual."""
        design, strata, means = self.design, self.design.strata, self.stratum_means
        centre: Floats | float = self.value
        if strata.group is not None:
            mass = np.maximum(totals(strata.group, strata.mass), 1e-300)
            centre = (totals(strata.group, strata.mass * means) / mass)[strata.group]
        influence: Floats = ((means - centre)[strata.of_cell] * design.item_weight)[design.cell]
        if self._departures is not None:
            influence += self._departures * design.item_weight[design.cell]
        influence[design.label_positions] += self.residuals
        return influence

    def _influence_on_run(self) -> Floats:
        design, influence = self.design, np.zeros(len(self.design.cell))
        unseen = _unseen(design)[design.cell[design.label_positions]]
        influence[design.label_positions] = self.residuals * unseen
        return influence

    @cached_property
    def _slack(self) -> Floats:
        return self.design.label_totals(self.labels * (1 - self.labels))

    def _interval(self, level: float) -> Interval:
        design, strata, means, value = (
            self.design,
            self.design.strata,
            self.stratum_means,
            self.value,
        )
        effects = _grading_effects(design, means, value, self._slack)
        if self.predicted is not None:
            means = self._predicted_means.clip(0, 1)
            effects = effects._replace(labels=self._prediction_effects(means, effects.labels))
        if design.cluster is not None and (design.has_clumped_labels or not self.of_run):
            clustering = _cluster_effects(self, design.cluster, level)
            effects = _Effects(effects.run * clustering.run, effects.labels * clustering.labels)
        if self.of_run:
            effects = effects._replace(run=_NO_LUCK)
        effective = _effective_counts(design, means, effects)
        if strata.group is None:
            found = stratified_rate(effective, level)
        else:
            members = [np.flatnonzero(strata.group == group) for group in np.unique(strata.group)]
            parts = [stratified_rate([effective[h] for h in group], level) for group in members]
            found = _mix(parts, [float(strata.mass[group].sum()) for group in members], level)
        if self.predicted is not None:
            # Cutting each stratum's mean to the scale would bias the point, so that is undone.
            cut = value - float(means @ strata.mass / strata.mass.sum())
            found = Interval(value, max(0, found.low + cut), min(1, found.high + cut))
        if abs(found.value - value) < 1e-12:
            value = min(1.0, found.value)
        if self.of_run:
            return self._attainable(found)
        return Interval(value, min(value, found.low), max(value, found.high))

    def _prediction_effects(self, means: Floats, grading: float | Floats) -> Floats:
        """By stratum, what the predictions leave of the variance of passes with these means."""
        design, strata = self.design, self.design.strata
        left = design.label_totals(self.residuals**2)
        if design.joins_groups:  # Each cell has a finite-population correction of its own.
            left *= (1 - design.inclusion) / np.maximum(_unseen(design) ** 2, 1e-9)
        squares = totals(strata.of_cell, strata.label_weight**2 * design.cell_labels)
        # Surprises that the labels have not shown yet would be no smaller for the predictions.
        surprises = _PSEUDO_SURPRISES * grading + _PSEUDO_SPREAD * (1 - grading) / len(means)
        unseen = surprises * squares / np.maximum(strata.labels, 1) + 1e-300
        return (totals(strata.of_cell, left) + unseen) / (squares * means * (1 - means) + unseen)

    def _attainable(self, found: Interval) -> Interval:
        """In whole items, and open to one more or less for as long as any is unlabelled."""
        design = self.design
        (least, most), size = self._limits, design.size
        if least == most:
            return Interval(self.value, self.value, self.value)
        low, value, high = ((x - least) * size for x in (found.low, self.value, found.high))
        low, high = min(round(low), math.ceil(value - 1)), max(round(high), math.floor(value + 1))
        return Interval(self.value, max(least, least + low / size), min(most, least + high / size))


def _unseen(design: Design) -> Floats:
    """By cell, the root of the finite-population correction."""
    strata = design.strata
    root: Floats = np.sqrt(1 - strata.labels / strata.items)[strata.of_cell]
    return root


def _grading_effects(design: Design, means: Floats, value: float, slack: Floats) -> _Effects:
    """How much less graded scores vary than passes and fails with the same means.

    `slack` sums y(1 − y) by cell. An extreme pseudo-observation allows for rare ones not yet seen.
    """
    if not slack.any():
        return _Effects(1.0, 1.0)
    strata = design.strata
    ceiling = design.cell_labels * (means * (1 - means))[strata.of_cell]

    def effect(weights: Floats, most: float) -> float:
        pseudo = _PSEUDO_SPREAD * float(weights**2 @ design.cell_labels)
        pseudo /= max(float(weights @ design.cell_labels), 1e-300)
        return 1 - float(weights @ slack) / (most + pseudo + 1e-300)

    weights = strata.label_weight
    unseen = (weights * _unseen(design)) ** 2
    whole = value * (1 - value) * float(weights @ design.cell_labels)
    return _Effects(
        max(1e-9, effect(weights, whole)), max(1e-9, effect(unseen, float(unseen @ ceiling)))
    )


def _cluster_effects(fit: _Mean, cluster: Indexes, level: float) -> _Effects:
    """Split the linearised variance between the two draws, with clusters and without."""
    design, influence = fit.design, fit.influence()
    strata, at = design.strata, design.label_positions
    cell, labelled_cluster = design.cell[at], cluster[at]
    count, by_row = counts_at(design.count, at), times(influence, design.count)
    errors = totals(cluster, by_row)
    clustered, independent = float(errors @ errors), float(influence @ by_row)
    unseen = _unseen(design)
    residuals = fit.residuals * unseen[cell]
    label_effect = np.ones(len(strata.mass))
    # Many small clusters say nothing of how alike a large one's items are.
    for size_class in range(len(design.size_limits) + 1):
        within = design.size_class == size_class
        load = unseen * strata.label_weight * within
        if not load.any():
            continue
        own = residuals * within[cell]
        label_errors = totals(labelled_cluster, times(own, count))
        squares, loads = (
            float(own @ times(own, count)),
            totals(labelled_cluster, times(load[cell], count)),
        )
        worst = ratio_of_squares(loads, float(load**2 @ design.cell_labels))
        measured = ratio_of_squares(label_errors, squares)
        fewest = _FEWEST_LARGE if size_class else FEWEST_CLUSTERS
        effect = design_effect(measured, label_errors, loads, worst, level, fewest=fewest)
        label_effect[strata.of_cell[within & (design.cell_items > 0)]] = effect
        clustered, independent = clustered - measured * squares, independent - squares
    is_even = design.share_weight is None
    sizes = totals(cluster, design.count if is_even else design.row_weights)
    worst = ratio_of_squares(sizes, float(design.item_weight**2 @ design.cell_items))
    measured = clustered / independent if independent > 1e-9 else worst
    # Where sizes have a long tail, the run itself may lack the largest clusters.
    lean = float(bool(design.size_limits))
    return _Effects(design_effect(measured, errors, sizes, worst, level, lean), label_effect)


def _effective_counts(design: Design, means: Floats, effects: _Effects) -> list[Stratum]:
    """Independent, equally weighted items that would give each draw the same variance."""
    strata = design.strata
    if strata.group is None:
        kish = float(design.item_weight**2 @ design.cell_items) / design.size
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


def _mix(parts: list[Interval], shares: list[float], level: float) -> Interval:
    """The score interval of a mix of independent rates in known shares."""

    def mixed(side: int) -> Interval:
        trials = [effective_trials(part.value, part[side], level) for part in parts]
        # A vast run in these shares leaves no doubt about them.
        run = 1e6 * max(count / share for count, share in zip(trials, shares, strict=True))
        strata = [
            Stratum(count * part.value, count * (1 - part.value), run * share - count)
            for part, count, share in zip(parts, trials, shares, strict=True)
        ]
        return stratified_rate(strata, level)

    def side(index: int) -> float:
        return float(mixed(index)[index])

    value = sum(part.value * share for part, share in zip(parts, shares, strict=True)) / sum(shares)
    return Interval(value, side(1), side(2))
