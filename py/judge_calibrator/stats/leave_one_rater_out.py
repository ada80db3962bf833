"""A judge in the place of one rater: does it agree with the others as often as that rater did?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from judge_calibrator.stats.arrays import Codes
from judge_calibrator.stats.clusters import counts_at, renumber, tally
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import Fit
from judge_calibrator.stats.weighted_table import WeightedTable

_EXTREMES = (-1.0, 0.5)
"""The judge differs from raters who all agree, or sides with one of two who differ."""


class Comparison(NamedTuple):
    """Means over each rater left out in turn, and over the raters who remain."""

    items: int
    judge: float
    raters: float
    difference: Fit


class LeaveOneRaterOut:
    """The labelled items that two or more people rated. Negative codes are no rating."""

    def __init__(self, design: Design, raters: Sequence[Codes]) -> None:
        columns = np.stack([design.take(rater) for rater in raters])
        rated = (columns >= 0).sum(axis=0, dtype=np.int16)
        self._design, self._at = design, np.flatnonzero((rated > 1) & design.labelled)
        self._columns = columns.take(self._at, axis=1)
        pairs = np.zeros(len(self._at), np.int64)
        for code in range(int(self._columns.max(initial=0)) + 1):
            votes = (self._columns == code).sum(axis=0, dtype=np.int64)
            pairs += votes * (votes - 1)
        # Items are of one kind if they have as many ratings, and as many ordered pairs that agree.
        self._width = int(rated.max(initial=0)) + 1
        kinds, self._kind = np.unique(pairs * self._width + rated[self._at], return_inverse=True)
        self._rated = kinds % self._width
        self._agreement = kinds // self._width / (self._rated * (self._rated - 1))

    def compare(self, judge: Codes) -> Comparison | None:
        """None if the judge scored none of these items."""
        said = self._design.take(judge)[self._at]
        scored = np.flatnonzero(said >= 0)
        if not len(scored):
            return None
        matches = (self._columns == said).sum(axis=0, dtype=np.int16)
        keys = (self._kind * self._width + matches)[scored]
        cell, kept = renumber(keys, len(self._rated) * self._width)
        kind, matched = np.divmod(kept, self._width)
        by_judge, by_raters = matched / self._rated[kind], self._agreement[kind]
        gaps = np.concatenate([by_judge - by_raters, _EXTREMES])
        anywhere = np.zeros(len(gaps), np.intp) if self._design.reweighted else None
        table = WeightedTable(self._design, self._at[scored], cell, len(gaps), anywhere)
        shares = table.counts[: len(kept)] / table.counts.sum()
        fit = table.coefficient(1 - gaps, np.ones(len(gaps)))
        assert fit
        items = round(tally(said >= 0, counts_at(self._design.count, self._at)))
        return Comparison(items, float(shares @ by_judge), float(shares @ by_raters), fit)
