"""Means, slopes and correlations of a sample, with intervals that respect its weights and clusters.

Each interval is Wald's, from the sandwich variance of the items' influence, with a pseudo-count of
errors added as in Bonett and Price (2012), so that a judge that seldom errs is not taken to be
known exactly. `step` is the size of such an error: 1 for pass and fail.
"""

import math
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from judge_calibrator.frozen import frozen
from judge_calibrator.stats.agreement import midranks
from judge_calibrator.stats.arrays import Flags, Floats, Indexes
from judge_calibrator.stats.binomial import Interval, z_value
from judge_calibrator.stats.clusters import (
    counts_at,
    design_effect,
    ratio_of_squares,
    tally,
    times,
    totals,
)
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import Fit, Influence

FEWEST = 10
"""Below this many items, nothing is estimated."""
_PSEUDO_COUNT = 1.3
"""Set by simulation."""
_MOST_BANDS = 20


@frozen
class Sample:
    """Some labelled items of a whole file's design. Values passed in have one entry a row."""

    design: Design
    rows: Indexes

    @staticmethod
    def of(design: Design, keep: Flags) -> "Sample":
        return Sample(design, np.flatnonzero(keep & design.labelled))

    @cached_property
    def count(self) -> Floats | None:
        return counts_at(self.design.count, self.rows)

    @property
    def size(self) -> int:
        return len(self.rows) if self.count is None else round(self.count.sum())

    @property
    def is_grouped(self) -> bool:
        return self.size > len(self.rows)

    def where(self, keep: Flags) -> "Sample":
        return Sample(self.design, self.rows[keep])

    @cached_property
    def weight(self) -> Floats:
        if not self.design.reweighted:
            return np.ones(len(self.rows))
        return self.design.strata.label_weight[self.design.cell[self.rows]]

    @cached_property
    def mass(self) -> Floats:
        """What the items of each row weigh together."""
        return times(self.weight, self.count)

    def average(self, values: Floats) -> float:
        return float(self.mass @ values / self.mass.sum())

    def ranks(self, values: Floats) -> Floats:
        """Each value's share of the weight below it, with ties counted half."""
        codes = np.unique(values, return_inverse=True)[1]
        mass = totals(codes, self.mass) / self.mass.sum()
        return midranks(mass)[codes]

    def centred(self, values: Floats, groups: Indexes | None = None) -> Floats:
        if groups is None:
            return values - self.average(values)
        mass = np.maximum(totals(groups, self.mass), 1e-300)
        return values - (totals(groups, self.mass * values) / mass)[groups]

    def mean(self, values: Floats, step: float) -> Fit | None:
        if self.size < FEWEST:
            return None
        value = self.average(values)
        return self._fit(value, self.weight / self.mass.sum(), values - value, step, 1)

    def slope(self, y: Floats, x: Floats, groups: Indexes, step: float) -> Fit | None:
        """Weighted least squares of y on x, with a fixed effect for each group."""
        x, y = self.centred(x, groups), self.centred(y, groups)
        fitted = int(np.count_nonzero(totals(groups))) + 1
        if tally(np.abs(x) > 1e-9, self.count) < FEWEST:
            return None
        leverage = self.weight * x / float(self.mass @ x**2)
        value = float(times(leverage, self.count) @ y)
        return self._fit(value, leverage, y - value * x, step, fitted)

    def correlation(self, one: Floats, other: Floats) -> Fit | None:
        """Pearson's, with its interval on the scale of Fisher's z."""
        if self.size < FEWEST or not (np.ptp(one) and np.ptp(other)):
            return None
        x, y = (v / math.sqrt(self.average(v * v)) for v in map(self.centred, (one, other)))
        value = max(-1.0, min(1.0, self.average(x * y)))
        residuals = x * y - value * (x * x + y * y) / 2
        wald = self._fit(value, self.weight / self.mass.sum(), residuals, 1, 2)
        inside = max(-1 + 1e-9, min(1 - 1e-9, value))

        def interval(level: float) -> Interval:
            reach = (wald.interval(level).high - value) / (1 - inside**2)
            low, high = (math.tanh(math.atanh(inside) + side * reach) for side in (-1, 1))
            return Interval(value, min(low, value), max(high, value))

        return replace(wald, interval=interval)

    def spread_ratio(self, one: Floats, other: Floats, step: float) -> Fit | None:
        """The standard deviation of one over that of the other."""
        if self.size < FEWEST or not np.ptp(other):
            return None
        top, bottom = self.centred(one) ** 2, self.centred(other) ** 2
        ratio = self.average(top) / self.average(bottom)
        leverage = self.weight / float(self.mass @ bottom)
        wald = self._fit(ratio, leverage, top - ratio * bottom, step**2, 2)

        def interval(level: float) -> Interval:
            # Nearly even on the log scale, yet with room above a ratio of 0.
            upper = wald.interval(level).high
            high = math.sqrt(upper + (upper - ratio) ** 2 / (2 * upper))
            return Interval(math.sqrt(ratio), ratio / high, high)

        return Fit(math.sqrt(ratio), interval)

    def _fit(
        self, value: float, leverage: Floats, residuals: Floats, step: float, fitted: int
    ) -> Fit:
        """Each item's influence on the estimate is its `leverage` times its residual."""
        influence, squares = self._less_known_strata(leverage * residuals), leverage * leverage
        by_row, row_squares = times(influence, self.count), times(squares, self.count)
        sandwich = float(influence @ by_row)
        typical = float(squares @ row_squares / row_squares.sum())
        variance = sandwich * self.size / max(self.size - fitted, 1)
        variance += _PSEUDO_COUNT * step**2 * typical

        def interval(level: float) -> Interval:
            effect = 1.0
            if self.design.cluster is not None:
                cluster = self.design.cluster[self.rows]
                parts = totals(cluster, by_row)
                loads = totals(cluster, times(np.abs(leverage), self.count))
                worst = ratio_of_squares(loads, float(row_squares.sum()))
                effect = design_effect(
                    ratio_of_squares(parts, sandwich), parts, loads, worst, level
                )
            margin = z_value(level) * math.sqrt(variance * effect)
            return Interval(value, value - margin, value + margin)

        by_item = partial(totals, self.rows, influence, len(self.design.cell))
        return Fit(value, interval, Influence(self.design, by_item, math.sqrt(typical)))

    def _less_known_strata(self, influence: Floats) -> Floats:
        """Differences between strata count only as far as the run leaves their sizes unsure."""
        if not self.design.reweighted:
            return influence
        strata = self.design.strata
        stratum = strata.of_cell[self.design.cell[self.rows]]
        labels = totals(stratum, self.count, len(strata.items))
        means = totals(stratum, times(influence, self.count), len(labels)) / np.maximum(labels, 1)
        known = np.where(labels >= FEWEST, 1 - np.sqrt(strata.labels / strata.items), 0)
        return influence - (means * known)[stratum]


def bands(values: Floats) -> Indexes:
    """Each value by itself where they are few, else bands of about `FEWEST` items or more."""
    count = max(3, min(_MOST_BANDS, len(values) // FEWEST))
    edges = np.unique(values, return_counts=True)[0]  # without counts, it imports numpy.ma
    if len(edges) > count:
        edges = np.sort(values)[np.arange(count) * len(values) // count]
    return np.searchsorted(edges, values, side="right")


def noisy_label_slope(sample: Sample, verdicts: Floats, labels: Floats, x: Floats) -> float:
    """The slope on x, given the label, that an unbiased judge shows if labels are as noisy as it.

    A noisy or coarse label leaves some real quality unsaid, and x stands in for that where it goes
    with quality. This is the usual errors-in-variables bias, with the partial correlation of
    verdicts and labels as the labels' reliability.
    """
    x, verdicts, labels = map(sample.centred, (x, verdicts, labels))
    rises = [sample.average(x * v) / sample.average(x * x) for v in (verdicts, labels)]
    verdicts, labels = verdicts - rises[0] * x, labels - rises[1] * x
    if (spread := sample.average(labels * labels)) < 1e-12:
        return 0.0
    at_most = math.sqrt(sample.average(verdicts * verdicts) / spread)
    return rises[1] * (at_most - max(0.0, sample.average(verdicts * labels) / spread))
