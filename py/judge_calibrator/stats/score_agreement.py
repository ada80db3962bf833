"""Agreement on scores as they were given, for those that lie between a scale's points."""

from dataclasses import replace

import numpy as np

from judge_calibrator.stats.arrays import Floats, Indexes
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.clusters import counts_at, renumber, times, totals
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import Fit
from judge_calibrator.stats.weighted_table import WeightedTable

_CELLS = 256


class ScoreAgreement:
    """Pairs of a human score and the judge's. Several raters' pairs share out their item."""

    def __init__(self, design: Design, positions: Indexes, human: Floats, judge: Floats) -> None:
        """`positions` places each pair among the design's items."""
        self._design = design
        self._human, self._judge = human, judge
        self._item, self._positions = renumber(positions, len(design.cell))
        self._part = 1 / totals(self._item)[self._item]
        self._row_weight = np.ones(len(self._positions))
        if design.reweighted:
            self._row_weight = design.strata.label_weight[design.cell[self._positions]]
        count = counts_at(design.count, self._positions)
        self._items = len(self._positions) if count is None else float(count.sum())
        self._row_weight, self._count = times(self._row_weight, count), counts_at(count, self._item)
        self._weight = self._part * self._row_weight[self._item] / self._row_weight.sum()

    def spearman(self) -> Fit | None:
        weight = self._weight
        places = [_places(scores) for scores in (self._human, self._judge)]
        ranks = [_below(place, weight) - 0.5 for place in places]
        spreads = [np.sqrt(weight @ rank**2) for rank in ranks]
        if min(spreads) < 1e-12:
            return None
        x, y = ranks[0] / spreads[0], ranks[1] / spreads[1]

        def through_ranks(by_x: Floats, by_y: Floats) -> Floats:
            """A pair also lifts the ranks of those above it. These are a term's two slopes."""
            parts = zip(places, (by_x, by_y), spreads, strict=True)
            moves = -np.sum(
                [_below(at, weight * slope) / unit for at, slope, unit in parts], axis=0
            )
            return np.append(moves - weight @ moves, [0, 0])

        observed, expected = through_ranks(2 * (x - y), 2 * (y - x)), through_ranks(2 * x, 2 * y)
        x, y = self._with_extremes(x, 1), self._with_extremes(y, -1)
        return self._coefficient(observed + (x - y) ** 2, expected + x * x + y * y)

    def weighted_kappa(self) -> Fit | None:
        """With quadratic weights, which makes it Lin's (1989) concordance correlation."""
        weight, scores = self._weight, (self._human, self._judge)
        means = [weight @ own for own in scores]
        x, y = self._with_extremes(self._human, 1), self._with_extremes(self._judge, -1)
        expected = (x - means[1]) ** 2 + (y - means[0]) ** 2 - (means[0] - means[1]) ** 2
        return self._coefficient((x - y) ** 2, expected)

    def alpha(self) -> Fit | None:
        """Krippendorff's, ordinal."""
        pooled = _below(
            _places(np.concatenate([self._human, self._judge])), np.tile(self._weight, 2) / 2
        )
        human, judge = np.split(pooled - 0.5, 2)
        x, y = self._with_extremes(human, 1), self._with_extremes(judge, -1)
        return self._coefficient((x - y) ** 2 * (1 - 1 / (2 * self._items)), x * x + y * y)

    def _with_extremes(self, values: Floats, side: int) -> Floats:
        """This side of two pseudo-observations: a pair that agrees at the top, one far apart."""
        low, high = _quantiles(values, self._count, (0.15, 0.85))
        if low == high:
            low, high = values.min(), values.max()
        return np.append(values, [values.max(), high if side > 0 else low])

    def _coefficient(self, observed: Floats, expected: Floats) -> Fit | None:
        """Items that move it alike share a cell. The last two values are of pairs not yet seen."""
        by_item = [totals(self._item, values[:-2] * self._part) for values in (observed, expected)]
        disagreement, chance = (float(self._row_weight @ values) for values in by_item)
        if chance <= 1e-24 * self._row_weight.sum():
            return None
        unit = chance / self._row_weight.sum()
        influence = ((by_item[0] - by_item[1] * disagreement / chance) / unit).round(10)
        edges = np.linspace(influence.min(), influence.max(), _CELLS + 1)[1:-1]
        cell, kept = renumber(np.searchsorted(edges, influence), _CELLS)
        mass = totals(cell, self._row_weight)
        means = [
            np.append(totals(cell, self._row_weight * values) / mass, unseen[-2:]) / unit
            for values, unseen in zip(by_item, (observed, expected), strict=True)
        ]
        anywhere = np.zeros(len(kept) + 2, np.intp) if self._design.reweighted else None
        table = WeightedTable(self._design, self._positions, cell, len(kept) + 2, anywhere)
        found = table.coefficient(means[0], means[1])
        # The pair far apart is for the lower bound. Left in, it would drag the upper one down too.
        hopeful = table.coefficient(*(np.append(values[:-1], values[-2]) for values in means))
        if not (found and hopeful):
            return None

        def interval(level: float) -> Interval:
            return found.interval(level)._replace(high=hopeful.interval(level).high)

        return replace(found, interval=interval)


def _places(scores: Floats) -> Indexes:
    return np.unique(scores, return_inverse=True)[1]


def _below(places: Indexes, weights: Floats) -> Floats:
    """The weight of the lower scores, with ties as half: for shares, each score's mid-rank."""
    sums = totals(places, weights)
    below: Floats = (np.cumsum(sums) - sums / 2)[places]
    return below


def _quantiles(values: Floats, count: Floats | None, shares: tuple[float, ...]) -> Floats:
    """NumPy's, as if each value were there `count` times. Its own weights take another method."""
    if count is None:
        return np.asarray(np.quantile(values, shares))
    order = np.argsort(values)
    ends = count[order].cumsum()
    below, part = np.divmod(np.array(shares) * (ends[-1] - 1), 1)
    low, high = (
        values[order[ends.searchsorted(at, "right")]] for at in (below, below + (part > 0))
    )
    between: Floats = low + part * (high - low)
    return between
