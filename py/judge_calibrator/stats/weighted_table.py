"""Labelled items counted into cells, with intervals that respect their weights and clusters."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from judge_calibrator.stats.arrays import Flags, Floats, Indexes
from judge_calibrator.stats.binomial import Interval, wilson
from judge_calibrator.stats.clusters import (
    counts_at,
    design_effect,
    ratio_of_squares,
    times,
    totals,
)
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import Fit, Influence
from judge_calibrator.stats.midp import Statistic, TableDraws
from judge_calibrator.stats.shares import clustered_share

_BINS = 12


class WeightedTable:
    """The design's items at `positions`, each in one of `cells`.

    With `kinds` they are reweighted to the run, whose verdicts are then the strata. A stratum can
    hold only cells of the kinds seen in it or nowhere, a kind being what the judge said.
    """

    def __init__(
        self,
        design: Design,
        positions: Indexes | slice,
        cell: Indexes,
        cells: int,
        kinds: Indexes | None = None,
    ) -> None:
        self._design, self._positions = design, positions
        self._cluster = None if design.cluster is None else design.cluster[positions]
        self._count = counts_at(design.count, positions)
        self._key = cell
        self._weight: Floats | None = None
        if kinds is None:
            self._mass = self._squares = totals(cell, self._count, cells)[None]
            self._possible = np.ones((1, cells))
        else:
            self._reweight(design.cell[positions], cells, kinds)
        self.counts: Floats = self._mass.sum(axis=0)

    def share(self, part: Flags, whole: Flags) -> Fit | None:
        """The cells in `part`, out of those in `whole`. Wilson's, unless weights enter into it."""
        top, bottom = (part & whole).astype(np.float64), whole.astype(np.float64)
        found = self.ratio(top, bottom, (top + bottom).astype(np.intp))
        if found is None or not (weight := self._common_weight(whole)):
            return found

        def interval(level: float) -> Interval:
            if self._cluster is not None:
                return clustered_share(self._by_cluster(top), self._by_cluster(bottom), level)
            hits, size = (round(float(cells @ self.counts) / weight) for cells in (top, bottom))
            return wilson(hits, size, level)

        return replace(found, interval=interval)

    def coefficient(self, observed: Floats, expected: Floats) -> Fit | None:
        """1 − Σ observed / Σ expected, from each cell's disagreement and its part in chance's."""
        chance = float(expected @ self.counts)
        if chance <= 1e-12 * self.counts.sum():
            return None
        # Rounded, so that ties fall the same way on every platform.
        influence = (observed - expected * float(observed @ self.counts) / chance).round(10)
        # Cells that move the ratio alike are drawn as one, so many classes cost no more than few.
        bent = np.sign(influence) * np.sqrt(np.abs(influence))
        seen = bent[self.counts > 0]
        bins = np.searchsorted(np.linspace(seen.min(), seen.max(), _BINS + 1)[1:-1], bent)
        bins[self.counts == 0] = -1
        # The best and the worst cell, seen or not, stand alone to hold the pseudo-count.
        for extra, sign in enumerate((1, -1)):
            bins[np.where(self._possible.any(axis=0), sign * influence, -np.inf).argmax()] = (
                _BINS + extra
            )
        if not (ratio := self.ratio(observed, expected, bins)):
            return None
        value = 1 - ratio.value

        def interval(level: float) -> Interval:
            _, low, high = ratio.interval(level)
            return Interval(value, max(min(value, -1.0), 1 - high), min(1.0, 1 - low))

        return self._fit(value, interval, -influence / chance)

    def statistic(self, statistic: Statistic) -> Fit:
        """Any smooth function of the shares of a few cells."""
        shares, step = self.counts / self.counts.sum(), 1e-6
        nudged = (1 - step) * shares + step * np.eye(len(shares))
        influence = ((statistic(nudged) - statistic(shares)) / step).round(4)

        def interval(level: float) -> Interval:
            if self._cluster is None:
                return self._independent_draws.interval(statistic, level)
            effect = self._effect(influence, np.ones(len(shares)), level)
            draws = self._draws(self._mass, self._squares, self._possible, effect)
            return draws.interval(statistic, level)

        return self._fit(float(statistic(shares)), interval, influence / self.counts.sum())

    def ratio(self, top: Floats, bottom: Floats, bins: Indexes) -> Fit | None:
        """Σ top / Σ bottom. Cells in one bin are drawn as one; a negative bin is left out."""
        whole = float(bottom @ self.counts)
        if not whole:
            return None
        value = float(top @ self.counts) / whole

        def interval(level: float) -> Interval:
            member = (bins[:, None] == np.unique(bins[bins >= 0])).astype(np.float64)
            blend = member * (self.counts + 1e-30)[:, None]
            tops, bottoms = np.stack([top, bottom]) @ (blend / blend.sum(axis=0))
            involved = ((top != 0) | (bottom != 0)).astype(np.float64)
            effect = self._effect(top - value * bottom, involved, level)
            possible = (self._possible[:, :, None] * member).max(axis=1)
            draws = self._draws(self._mass @ member, self._squares @ member, possible, effect)
            _, low, high = draws.interval(
                lambda shares: shares @ tops / np.maximum(shares @ bottoms, 1e-300), level
            )
            return Interval(value, min(value, low), max(value, high))

        return self._fit(value, interval, (top - value * bottom) / whole)

    def _fit(self, value: float, interval: Callable[[float], Interval], by_cell: Floats) -> Fit:
        """`by_cell` is how far one more unit of weight in each cell moves the value."""
        design = self._design

        def linearise() -> Floats:
            between = self._stratum_means(by_cell)
            within = (by_cell - between[:, None]).ravel()[self._key]
            errors = np.zeros(len(design.cell))
            errors[self._positions] = within if self._weight is None else within * self._weight
            if self._weight is not None:
                errors += (np.append(between, 0)[self._stratum] * design.item_weight)[design.cell]
            return errors

        typical = float(self._squares.sum(axis=0) @ np.abs(by_cell) / self.counts.sum())
        return Fit(value, interval, Influence(design, linearise, 2 * typical))

    def _common_weight(self, cells: Flags) -> float | None:
        """That of every label which could fall in these cells, if they are a simple sample."""
        if self._weight is None:
            return 1.0
        strata = np.flatnonzero(self._possible @ cells)
        if self._cluster is not None or len(strata) > 1:
            return None
        weights = self._weight[self._key // len(cells) == strata[0]]
        return float(weights[0]) if np.ptp(weights) <= 1e-12 * weights[0] else None

    def _stratum_means(self, by_cell: Floats) -> Floats:
        means: Floats = self._mass @ by_cell / self._mass.sum(axis=1)
        return means

    def _reweight(self, design_cell: Indexes, cells: int, kinds: Indexes) -> None:
        design = self._design
        weights, verdicts = design.strata.label_weight, design.verdicts
        self._weight = weights[design_cell]
        used = totals(design_cell, size=len(weights)).reshape(-1, verdicts)
        is_seen = used.any(axis=0)
        self._stratum = np.tile(np.where(is_seen, np.cumsum(is_seen) - 1, -1), len(used))
        self._key = self._stratum[design_cell] * cells + self._key
        mass = times(self._weight, self._count)
        size = int(is_seen.sum()) * cells
        self._mass = totals(self._key, mass, size).reshape(-1, cells)
        self._squares = totals(self._key, mass * self._weight, size).reshape(-1, cells)
        # An item not yet seen weighs what a typical item's label does.
        typical = self._squares.sum(axis=1) / self._mass.sum(axis=1)
        seen_kinds = np.stack([totals(kinds, row)[kinds] > 0 for row in self._mass])
        self._possible = (seen_kinds | ~seen_kinds.any(axis=0)) * typical[:, None]

    @cached_property
    def _independent_draws(self) -> TableDraws:
        return self._draws(self._mass, self._squares, self._possible, 1.0)

    def _draws(self, mass: Floats, squares: Floats, possible: Floats, effect: float) -> TableDraws:
        weights = np.divide(squares, mass, out=np.ones_like(mass), where=mass > 0)
        sizes = mass.sum(axis=1)
        if len(sizes) > 1:
            sizes = sizes / self._verdict_effect
        return TableDraws(mass / weights / effect, sizes, possible, weights)

    @cached_property
    def _verdict_effect(self) -> float:
        """The design effect on the run's mix of verdicts."""
        design = self._design
        effect = float(design.item_weight**2 @ design.cell_items) / design.size
        if design.cluster is None:
            return effect
        weight = design.item_weight[design.cell]
        verdict = design.cell % design.verdicts
        commonest = verdict == totals(verdict, design.count).argmax()
        errors = weight * (commonest - float(design.row_weights @ commonest) / design.size)
        by_row = times(errors, design.count)
        return effect * max(
            1.0, ratio_of_squares(totals(design.cluster, by_row), float(errors @ by_row))
        )

    def _effect(self, influence: Floats, involved: Floats, confidence: float) -> float:
        if self._cluster is None:
            return 1.0
        centred = influence - self._stratum_means(influence)[:, None]
        errors, loads = self._by_cluster(centred), self._by_cluster(involved)
        measured = ratio_of_squares(errors, float((self._squares * centred**2).sum()))
        worst = ratio_of_squares(loads, float(self._squares.sum(axis=0) @ involved))
        return design_effect(measured, errors, loads, worst, confidence)

    def _by_cluster(self, values: Floats) -> Floats:
        """Each cluster's weighted sum of its cells' values."""
        assert self._cluster is not None
        flat = np.broadcast_to(values, self._mass.shape).ravel()
        if self._cluster_table is not None:
            return self._cluster_table @ flat
        return totals(self._cluster, times(flat[self._key], self._row_mass))

    @property
    def _row_mass(self) -> Floats | None:
        return self._count if self._weight is None else times(self._weight, self._count)

    @cached_property
    def _cluster_table(self) -> Floats | None:
        """Clusters × cells, unless that would be far larger than the items themselves."""
        assert self._cluster is not None
        width = self._mass.size
        size = (int(self._cluster.max(initial=0)) + 1) * width
        if size > 4 * len(self._cluster):
            return None
        return totals(self._cluster * width + self._key, self._row_mass, size).reshape(-1, width)
