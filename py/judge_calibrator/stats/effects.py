"""Means, slopes and correlations of a sample, with intervals that respect its weights and clusters.

Each interval is Wald's, from the sandwich variance of the items' influence, with a pseudo-count of
errors added as in Bonett and Price (2012), so that a judge that seldom errs is not taken to be
known exactly. `step` is the size of such an error: 1 for pass and fail.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from judge_calibrator.stats.agreement import midranks
from judge_calibrator.stats.arrays import Flags, Floats, Indexes
from judge_calibrator.stats.binomial import Interval, z_value
from judge_calibrator.stats.clusters import design_effect, ratio_of_squares, totals
from judge_calibrator.stats.design import Design

FEWEST = 10
"""Below this many items, nothing is estimated."""
_PSEUDO_COUNT = 1.3
"""Set by simulation."""
_MOST_BANDS = 20


@dataclass(frozen=True)
class Sample:
    """Some items, each with its place in the file. Values passed in have one entry for each."""

    rows: Indexes
    weight: Floats
    cluster: Indexes | None
    confidence: float
    stratum: Indexes | None = None
    """Where the items were reweighted to a run, whose strata's sizes are then known."""
    drawn_share: Floats | None = None

    @staticmethod
    def of(design: Design, keep: Flags, confidence: float) -> "Sample":
        """The labelled items under the mask, from the design of a whole file."""
        rows = np.flatnonzero(keep & design.labelled)
        cluster = None if design.cluster is None else design.cluster[rows]
        if not design.reweighted:
            return Sample(rows, np.ones(len(rows)), cluster, confidence)
        strata, cell = design.strata, design.cell[rows]
        weight, drawn = strata.label_weight[cell], strata.labels / strata.items
        return Sample(rows, weight, cluster, confidence, strata.of_cell[cell], drawn)

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, keep: Flags) -> "Sample":
        return replace(
            self,
            rows=self.rows[keep],
            weight=self.weight[keep],
            cluster=None if self.cluster is None else self.cluster[keep],
            stratum=None if self.stratum is None else self.stratum[keep],
        )

    def average(self, values: Floats) -> float:
        return float(self.weight @ values / self.weight.sum())

    def ranks(self, values: Floats) -> Floats:
        """Each value's share of the weight below it, with ties counted half."""
        codes = np.unique(values, return_inverse=True)[1]
        mass = totals(codes, self.weight) / self.weight.sum()
        return midranks(mass)[codes]

    def centred(self, values: Floats, groups: Indexes | None = None) -> Floats:
        if groups is None:
            return values - self.average(values)
        mass = np.maximum(totals(groups, self.weight), 1e-300)
        return values - (totals(groups, self.weight * values) / mass)[groups]

    def mean(self, values: Floats, step: float) -> Interval | None:
        if len(self) < FEWEST:
            return None
        value = self.average(values)
        margin = self._margin(self.weight / self.weight.sum(), values - value, step, 1)
        return Interval(value, value - margin, value + margin)

    def slope(self, y: Floats, x: Floats, groups: Indexes, step: float) -> Interval | None:
        """How much y rises with x among items of the same group."""
        x, y = self.centred(x, groups), self.centred(y, groups)
        fitted = int(np.count_nonzero(totals(groups))) + 1
        if np.count_nonzero(np.abs(x) > 1e-9) < FEWEST:
            return None
        leverage = self.weight * x / float(self.weight @ x**2)
        value = float(leverage @ y)
        margin = self._margin(leverage, y - value * x, step, fitted)
        return Interval(value, value - margin, value + margin)

    def correlation(self, one: Floats, other: Floats) -> Interval | None:
        """Pearson's, with its interval on Fisher's scale."""
        if len(self) < FEWEST or not (np.ptp(one) and np.ptp(other)):
            return None
        x, y = (v / math.sqrt(self.average(v * v)) for v in map(self.centred, (one, other)))
        value = max(-1.0, min(1.0, self.average(x * y)))
        influence = x * y - value * (x * x + y * y) / 2
        margin = self._margin(self.weight / self.weight.sum(), influence, 1, 2)
        inside = max(-1 + 1e-9, min(1 - 1e-9, value))
        centre, reach = math.atanh(inside), margin / (1 - inside**2)
        low, high = math.tanh(centre - reach), math.tanh(centre + reach)
        return Interval(value, min(low, value), max(high, value))

    def spread_ratio(self, one: Floats, other: Floats, step: float) -> Interval | None:
        """The standard deviation of one over that of the other."""
        if len(self) < FEWEST or not np.ptp(other):
            return None
        top, bottom = self.centred(one) ** 2, self.centred(other) ** 2
        ratio = self.average(top) / self.average(bottom)
        leverage = self.weight / float(self.weight @ bottom)
        margin = self._margin(leverage, top - ratio * bottom, step**2, 2)
        # Nearly even on the log scale, yet with room above a ratio of 0.
        high = ratio + margin + margin**2 / (2 * (ratio + margin))
        return Interval(math.sqrt(ratio), ratio / math.sqrt(high), math.sqrt(high))

    def _margin(self, leverage: Floats, residuals: Floats, step: float, fitted: int) -> float:
        """Each item's influence on the estimate is its `leverage` times its residual."""
        influence, squares = self._less_known_strata(leverage * residuals), leverage * leverage
        sandwich = float(influence @ influence)
        typical = float(squares @ squares / squares.sum())
        variance = (
            sandwich * len(self) / max(len(self) - fitted, 1) + _PSEUDO_COUNT * step**2 * typical
        )
        if self.cluster is not None:
            parts, loads = totals(self.cluster, influence), totals(self.cluster, np.abs(leverage))
            worst = ratio_of_squares(loads, float(squares.sum()))
            effect = ratio_of_squares(parts, sandwich)
            variance *= design_effect(effect, parts, loads, worst, self.confidence)
        return z_value(self.confidence) * math.sqrt(variance)

    def _less_known_strata(self, influence: Floats) -> Floats:
        """Differences between strata count only as far as the run leaves their sizes unsure."""
        if self.stratum is None or self.drawn_share is None:
            return influence
        labels = totals(self.stratum, size=len(self.drawn_share))
        means = totals(self.stratum, influence, len(labels)) / np.maximum(labels, 1)
        known = np.where(labels >= FEWEST, 1 - np.sqrt(self.drawn_share), 0)
        return influence - (means * known)[self.stratum]


def bands(values: Floats) -> Indexes:
    """Each value by itself where they are few, else bands of about `FEWEST` items or more."""
    count = max(3, min(_MOST_BANDS, len(values) // FEWEST))
    edges = np.unique(values)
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
