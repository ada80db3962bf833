"""Inter-rater reliability, as counted. A rater is an array of classes, negative if unrated."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from judge_calibrator.stats.agreement import Agreement, agreement, midranks, squared_distances
from judge_calibrator.stats.arrays import Codes
from judge_calibrator.stats.clusters import counts_at, totals
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import Fit
from judge_calibrator.stats.votes import vote_patterns
from judge_calibrator.stats.weighted_table import WeightedTable

_REGULAR = 0.8
"""A regular rater rated at least this share of the items that have two or more ratings."""


class Fleiss(NamedTuple):
    kappa: Fit
    items: int
    ratings_each: int
    raters: tuple[int, ...]
    """The positions of the raters whose ratings were used."""


def rater_pair(design: Design, first: Codes, second: Codes, classes: int) -> Agreement | None:
    """Two people on the items that both rated: see `raw`, `kappa` and `items`."""
    counted = replace(design, reweighted=False, labelled=np.ones_like(design.labelled))
    return agreement(counted, first, second, classes)


def krippendorff_alpha(
    design: Design, ratings: Sequence[Codes], classes: int, *, ordinal: bool
) -> Fit | None:
    """Over every item with two or more ratings (Krippendorff, Content Analysis, 1980)."""
    columns = np.stack([design.take(rater) for rater in ratings])
    return _coefficient(design, columns, classes, ordinal=ordinal, unbiased=True)


def fleiss_kappa(design: Design, ratings: Sequence[Codes], classes: int) -> Fleiss | None:
    """Fleiss' (1971) kappa, which needs the same number of ratings of each item.

    It takes the regular raters if there are two or more, else everyone; the commonest number of
    ratings; and that many, in the raters' order, from each item that has enough. Keeping only
    items with exactly that many would drop the disputes that a tie-breaker was called to.
    """
    columns = np.stack([design.take(rater) for rater in ratings])
    rated = columns >= 0
    shared = rated.sum(axis=0, dtype=np.int16) >= 2
    coverage = np.array([design.tally(own & shared) for own in rated])
    raters = np.flatnonzero(coverage >= _REGULAR * design.tally(shared))
    if len(raters) < 2:
        raters = np.flatnonzero(coverage)
    columns, rated = columns[raters], rated[raters]
    turn = rated.cumsum(axis=0, dtype=np.int16)
    frequency = np.bincount(turn[-1], design.count)[2:]
    if not frequency.any():
        return None
    each = 2 + int(frequency.argmax())
    columns = np.where((turn <= each) & (turn[-1] >= each), columns, -1)
    kappa = _coefficient(design, columns, classes, ordinal=False, unbiased=False)
    return (
        Fleiss(kappa, int(frequency[each - 2 :].sum()), each, tuple(raters.tolist()))
        if kappa
        else None
    )


def _coefficient(
    design: Design,
    columns: Codes,
    classes: int,
    *,
    ordinal: bool,
    unbiased: bool,
) -> Fit | None:
    """Alpha, which is Fleiss' kappa but for drawing chance pairs without replacement."""
    positions = np.flatnonzero((columns >= 0).sum(axis=0, dtype=np.int16) >= 2)
    if not len(positions):
        return None
    pattern, votes = vote_patterns(list(columns[:, positions]), classes)
    frequency = totals(pattern, counts_at(design.count, positions))
    by_class = frequency @ votes
    ratings = float(by_class.sum())
    shares = by_class / ratings
    distance = squared_distances(midranks(shares)) if ordinal else 1 - np.eye(classes)
    # Items not yet seen may be unanimous, or have one dissent between any two classes.
    typical = max(2, round(ratings / float(frequency.sum())))
    unseen = (typical - 1) * np.eye(classes)[:, None] + np.eye(classes)
    votes = np.concatenate([votes, unseen.reshape(-1, classes)])
    sizes, chance = votes.sum(axis=1), distance @ shares
    observed = (votes @ distance * votes).sum(axis=1) / (sizes - 1)
    expected = 2 * votes @ chance - sizes * (shares @ chance)
    if unbiased:
        observed *= 1 - 1 / ratings
    table = WeightedTable(design, positions, pattern, len(votes))
    return table.coefficient(observed, expected)
