"""Agreement between a judge and the humans, or two people. Negative codes are left out."""

from collections.abc import Sequence

import numpy as np

from judge_calibrator.stats import two_by_two
from judge_calibrator.stats.arrays import Codes, Flags, Floats
from judge_calibrator.stats.clusters import renumber
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import Fit
from judge_calibrator.stats.two_by_two import FN, FP, TN, TP
from judge_calibrator.stats.votes import SharedTable, Votes
from judge_calibrator.stats.weighted_table import WeightedTable


class Agreement:
    """Over any number of classes. Each figure is computed when asked for; None if undefined."""

    def __init__(self, table: WeightedTable | SharedTable, classes: int, items: int) -> None:
        self._table = table
        self._judge, self._human = np.divmod(np.arange(classes * classes), classes)
        self.items = items
        """How many items have both a verdict and a label."""
        self.confusion: Floats = table.counts.reshape(classes, classes).T * (
            items / table.counts.sum()
        )
        """Human class × judge class, summing to `items`: counts, unless reweighted."""

    def raw(self) -> Fit | None:
        return self._table.share(self._judge == self._human, self._human >= 0)

    def of_class(self, level: int) -> Fit | None:
        """How often the judge agrees where the humans chose this class."""
        return self._table.share(self._judge == level, self._human == level)

    def kappa(self) -> Fit | None:
        if len(self.confusion) != 2:
            return self._kappa(1 - np.eye(len(self.confusion)))
        if np.count_nonzero(self.confusion) == 1 and self.confusion.trace():
            return None
        return self._table.statistic(two_by_two.kappa)

    def weighted_kappa(self, points: Sequence[float]) -> Fit | None:
        """Quadratic weights, from the scale's points."""
        scale = np.array(points, dtype=np.float64)
        return self._kappa(squared_distances(scale / (np.ptp(scale) or 1)))

    def alpha(self) -> Fit | None:
        """Krippendorff's, ordinal."""
        human, judge = self._margins()
        pooled = (human + judge) / 2
        distance = squared_distances(midranks(pooled))
        chance = distance @ pooled
        expected = chance[self._human] + chance[self._judge] - chance @ pooled
        observed = distance.ravel() * (1 - 1 / (2 * self.items))
        return self._table.coefficient(observed, expected)

    def spearman(self) -> Fit | None:
        """The rank correlation of the classes, with ties at their mean rank."""
        margins = self._margins()
        if min(np.count_nonzero(margin) for margin in margins) < 2:
            return None
        centred = [midranks(margin) - 0.5 for margin in margins]
        human, judge = (c / np.sqrt(m @ c**2) for c, m in zip(centred, margins, strict=True))
        x, y = human[self._human], judge[self._judge]
        return self._table.coefficient((x - y) ** 2, x * x + y * y)

    def _kappa(self, distance: Floats) -> Fit | None:
        human, judge = self._margins()
        by_human, by_judge = distance @ judge, distance @ human
        expected = by_human[self._human] + by_judge[self._judge] - human @ by_human
        return self._table.coefficient(distance.ravel(), expected)

    def _margins(self) -> tuple[Floats, Floats]:
        return self.confusion.sum(axis=1) / self.items, self.confusion.sum(axis=0) / self.items


class PassFail(Agreement):
    """Class 0 is pass and class 1 is fail, so the cells run tp, fp, fn, tn."""

    def sensitivity(self) -> Fit | None:
        return self._share(TP, FN)

    def specificity(self) -> Fit | None:
        return self._share(TN, FP)

    def precision(self) -> Fit | None:
        return self._share(TP, FP)

    def false_acceptance(self) -> Fit | None:
        return self._share(FP, TN)

    def youden_j(self) -> Fit | None:
        if not self.confusion.sum(axis=1).all():
            return None
        return self._table.statistic(two_by_two.youden_j)

    def _share(self, part: int, rest: int) -> Fit | None:
        cells = np.arange(4)
        return self._table.share(cells == part, (cells == part) | (cells == rest))


def agreement(
    design: Design,
    human: Codes,
    judge: Codes,
    classes: int,
    votes: Votes | None = None,
) -> Agreement | None:
    """None if no item has both, or if reweighting meets verdicts that no label stands for."""
    found = _table(design, design.take(human), design.take(judge), classes, votes)
    return found and Agreement(found[0], classes, found[1])


def pass_fail(
    design: Design, human: Codes, judge: Codes, votes: Votes | None = None
) -> PassFail | None:
    """`agreement` for codes 1 (pass) and 0 (fail). In `votes`, pass is the first class."""
    # Flipping the last bit swaps 0 and 1, and leaves negative codes negative.
    found = _table(design, design.take(human) ^ 1, design.take(judge) ^ 1, 2, votes)
    return found and PassFail(found[0], 2, found[1])


def midranks(shares: Floats) -> Floats:
    return np.cumsum(shares) - shares / 2


def squared_distances(points: Floats) -> Floats:
    return (points[:, None] - points) ** 2


def can_weigh(design: Design, compared: Flags, scored: Flags) -> bool:
    """Whether every verdict in the run has a compared item to stand for it."""
    stratum = design.strata.of_cell[design.cell]
    labels = np.bincount(stratum[compared], minlength=len(design.strata.mass))
    return bool(labels[stratum[scored]].all())


def _table(
    design: Design, human: Codes, judge: Codes, classes: int, votes: Votes | None
) -> tuple[WeightedTable | SharedTable, int] | None:
    has_label = (human >= 0) | (design.take(votes.pattern) >= 0) if votes else human >= 0
    both = has_label & (judge >= 0) & design.labelled
    items = round(design.tally(both))
    if not items or (design.reweighted and not can_weigh(design, both, judge >= 0)):
        return None
    positions = slice(None) if items == design.size else np.flatnonzero(both)
    verdict, label, cells = judge[positions].astype(np.intp), human[positions], classes * classes
    cell, kinds = verdict * classes + label, np.arange(cells) // classes
    if not (votes and (split := label < 0).any()):
        return WeightedTable(
            design, positions, cell, cells, kinds if design.reweighted else None
        ), items
    keys = design.take(votes.pattern)[positions][split] * classes + verdict[split]
    further, kept = renumber(keys.astype(np.intp), len(votes.shares) * classes)
    cell[split], kinds = cells + further, np.append(kinds, kept % classes)
    table = WeightedTable(design, positions, cell, len(kinds), kinds if design.reweighted else None)
    return SharedTable(table, kept % classes, votes.settled_shares[kept // classes]), items
