"""Labelled items counted into cells, with intervals that respect their weights and clusters."""

from functools import cached_property

import numpy as np

from judge_calibrator.stats.binomial import Floats, Interval
from judge_calibrator.stats.clusters import Indexes, design_effect, ratio_of_squares, totals
from judge_calibrator.stats.design import Design, Flags
from judge_calibrator.stats.midp import Statistic, TableDraws
from judge_calibrator.stats.rates import clustered_share, counted_share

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
        self._design = design
        self._cluster = None if design.cluster is None else design.cluster[positions]
        self._key = cell
        self._weight: Floats | None = None
        if kinds is None:
            self._mass = self._squares = totals(cell, size=cells)[None]
            self._possible = np.ones((1, cells))
        else:
            self._reweight(design.cell[positions], cells, kinds)
        self.counts: Floats = self._mass.sum(axis=0)

    def share(self, part: Flags, whole: Flags, confidence: float) -> Interval | None:
        """The cells in `part`, out of those in `whole`. Wilson's for plain counts."""
        top, bottom = (part & whole).astype(np.float64), whole.astype(np.float64)
        if self._weight is not None:
            return self.ratio(top, bottom, (top + bottom).astype(np.intp), confidence)
        if self._cluster is None:
            return counted_share(float(top @ self.counts), float(bottom @ self.counts), confidence)
        return clustered_share(self._by_cluster(top), self._by_cluster(bottom), confidence)

    def coefficient(self, observed: Floats, expected: Floats, confidence: float) -> Interval | None:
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
        # The best and the worst cell, seen or not, stand alone to hold the imagined item.
        for extra, sign in enumerate((1, -1)):
            bins[np.where(self._possible.any(axis=0), sign * influence, -np.inf).argmax()] = (
                _BINS + extra
            )
        ratio = self.ratio(observed, expected, bins, confidence)
        if ratio is None:
            return None
        value = 1 - ratio.value
        return Interval(value, max(min(value, -1.0), 1 - ratio.high), min(1.0, 1 - ratio.low))

    def interval(self, statistic: Statistic, confidence: float) -> Interval:
        """Any statistic of a table of a few cells."""
        shares, step = self.counts / self.counts.sum(), 1e-6
        nudged = (1 - step) * shares + step * np.eye(len(shares))
        influence = ((statistic(nudged) - statistic(shares)) / step).round(4)
        effect = self._effect(influence, np.ones(len(shares)), confidence)
        draws = self._draws(self._mass, self._squares, self._possible, effect)
        return draws.interval(statistic, confidence)

    def ratio(
        self, top: Floats, bottom: Floats, bins: Indexes, confidence: float
    ) -> Interval | None:
        """Σ top / Σ bottom. Cells in one bin are drawn as one; a negative bin is left out."""
        whole = float(bottom @ self.counts)
        if not whole:
            return None
        member = (bins[:, None] == np.unique(bins[bins >= 0])).astype(np.float64)
        blend = member * (self.counts + 1e-30)[:, None]
        tops, bottoms = np.stack([top, bottom]) @ (blend / blend.sum(axis=0))
        value = float(top @ self.counts) / whole
        involved = ((top != 0) | (bottom != 0)).astype(np.float64)
        effect = self._effect(top - value * bottom, involved, confidence)
        possible = (self._possible[:, :, None] * member).max(axis=1)
        draws = self._draws(self._mass @ member, self._squares @ member, possible, effect)
        _, low, high = draws.interval(
            lambda shares: shares @ tops / np.maximum(shares @ bottoms, 1e-300), confidence
        )
        return Interval(value, min(value, low), max(value, high))

    def _reweight(self, design_cell: Indexes, cells: int, kinds: Indexes) -> None:
        design = self._design
        weights, verdicts = design.strata.label_weight, design.verdicts
        self._weight = weights[design_cell]
        used = totals(design_cell, size=len(weights)).reshape(-1, verdicts)
        is_seen = used.any(axis=0)
        stratum = np.tile(np.cumsum(is_seen) - 1, len(used))
        self._key = stratum[design_cell] * cells + self._key
        size = int(is_seen.sum()) * cells
        self._mass = totals(self._key, self._weight, size).reshape(-1, cells)
        self._squares = totals(self._key, self._weight**2, size).reshape(-1, cells)
        # An item not yet seen weighs what a typical item's label does.
        typical = self._squares.sum(axis=1) / self._mass.sum(axis=1)
        seen_kinds = np.stack([totals(kinds, row)[kinds] > 0 for row in self._mass])
        self._possible = (seen_kinds | ~seen_kinds.any(axis=0)) * typical[:, None]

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
        weight = design.item_weight[design.cell]
        effect = float(weight @ weight) / len(weight)
        if design.cluster is None:
            return effect
        verdict = design.cell % design.verdicts
        commonest = verdict == np.bincount(verdict).argmax()
        errors = weight * (commonest - float(weight @ commonest) / len(weight))
        return effect * max(
            1.0, ratio_of_squares(totals(design.cluster, errors), float(errors @ errors))
        )

    def _effect(self, influence: Floats, involved: Floats, confidence: float) -> float:
        if self._cluster is None:
            return 1.0
        centred = influence - (self._mass @ influence / self._mass.sum(axis=1))[:, None]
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
        by_item = flat[self._key]
        return totals(self._cluster, by_item if self._weight is None else by_item * self._weight)

    @cached_property
    def _cluster_table(self) -> Floats | None:
        """Clusters × cells, unless that would be far larger than the items themselves."""
        assert self._cluster is not None
        width = self._mass.size
        size = (int(self._cluster.max(initial=0)) + 1) * width
        if size > 4 * len(self._cluster):
            return None
        return totals(self._cluster * width + self._key, self._weight, size).reshape(-1, width)
