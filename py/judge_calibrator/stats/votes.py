"""Items on which raters differ. Each counts once, shared out among the classes that they chose."""

from collections.abc import Sequence

import numpy as np

from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Codes, Flags, Floats, Indexes
from judge_calibrator.stats.clusters import renumber, totals
from judge_calibrator.stats.fit import Fit
from judge_calibrator.stats.midp import Statistic
from judge_calibrator.stats.weighted_table import WeightedTable

_STEPS = 4


@frozen
class Votes:
    pattern: Codes
    """For each item, its row of `shares`. Negative where the raters do not differ."""
    shares: Floats
    """Patterns × classes. What a row lacks of 1 is the share of raters who were unsure."""

    @staticmethod
    def of(row: Codes, ratings: Sequence[Codes], classes: int) -> "Votes":
        """`row` places each item in `ratings`, where −1 is no rating and −2 is unsure."""
        pattern, counts = vote_patterns(
            [np.where(one == -2, classes, one) for one in ratings], classes + 1
        )
        shares = counts[:, :classes] / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        return Votes(np.where(row < 0, -1, pattern[row]), shares)

    @property
    def settled_shares(self) -> Floats:
        """Among the raters who were not unsure."""
        shares: Floats = self.shares / np.maximum(self.shares.sum(axis=1, keepdims=True), 1e-300)
        return shares


def vote_patterns(ratings: Sequence[Codes], classes: int) -> tuple[Indexes, Floats]:
    """Each item's pattern of ratings, and each pattern's votes by class."""
    pattern, votes = np.zeros(len(ratings[0]), dtype=np.intp), np.zeros((1, classes))
    vote = np.eye(classes + 1)[:, 1:]
    for column in ratings:
        keys = pattern * (classes + 1) + (np.maximum(column, -1) + 1)
        pattern, kept = renumber(keys, len(votes) * (classes + 1))
        votes = votes[kept // (classes + 1)] + vote[kept % (classes + 1)]
    return pattern, votes


class SharedTable:
    """A table of verdicts × labels, over one that has a further cell for each kind of dispute."""

    def __init__(self, table: WeightedTable, verdicts: Indexes, shares: Floats) -> None:
        """The further cells have these verdicts, and these shares of each label."""
        self._table, self._verdicts, self._shares = table, verdicts, shares
        self._classes = classes = shares.shape[1]
        self._places = verdicts[:, None] * classes + np.arange(classes)
        whole, split = np.split(table.counts, [classes * classes])
        self.counts: Floats = whole + totals(
            self._places.ravel(), (split[:, None] * shares).ravel(), len(whole)
        )

    def share(self, part: Flags, whole: Flags) -> Fit | None:
        top, bottom = self._widened(part & whole), self._widened(whole)
        bins = np.ceil(top * _STEPS - 1e-9) * (_STEPS + 1) + np.ceil(bottom * _STEPS - 1e-9)
        # Whole cells stand alone, to hold the pseudo-count.
        bins[self._classes**2 :] += (_STEPS + 1) ** 2
        return self._table.ratio(top, bottom, bins.astype(np.intp))

    def coefficient(self, observed: Floats, expected: Floats) -> Fit | None:
        return self._table.coefficient(self._widened(observed), self._widened(expected))

    def statistic(self, statistic: Statistic) -> Fit:
        mixing = np.stack([self._widened(cell) for cell in np.eye(self._classes**2)], axis=1)
        return self._table.statistic(lambda shares: statistic(shares @ mixing))

    def _widened(self, values: Floats | Flags) -> Floats:
        return np.concatenate([values, (values[self._places] * self._shares).sum(axis=1)])
