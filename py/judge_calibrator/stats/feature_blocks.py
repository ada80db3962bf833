"""Blocks of features, each of which a ridge regression weighs as a whole."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Codes, Floats, Indexes
from judge_calibrator.stats.clusters import renumber, totals
from judge_calibrator.stats.words import Bag, spread

Matrix = NDArray[np.float32]
_AT_ONCE = 20_000


@frozen
class Numbers:
    values: Matrix
    """Rows × features."""
    within: Indexes | None = None
    """Each row's class, if the features have other weights in each."""

    def gram(self, rows: Indexes) -> Floats:
        own = self.values[rows].astype(np.float64)
        if self.within is None:
            return own @ own.T
        return own @ own.T * Indicators(self.within).gram(rows)

    def scores(self, trained: Indexes, duals: Floats, rows: Indexes, folds: Indexes) -> Floats:
        """Each of `rows` under its fold's model, which has a dual weight for each trained row."""
        found, within = np.zeros(len(rows)), self.within
        if within is not None:
            is_in = np.equal.outer(np.arange(within.max() + 1), within[trained])
            duals = (is_in[:, None] * duals).reshape(-1, len(trained))
            folds = folds + within[rows] * (len(duals) // len(is_in))
        for column in self.values.T:
            found += column[rows] * (duals @ column[trained].astype(np.float64))[folds]
        return found


@frozen
class Indicators:
    """Each row has one of many features, such as its system."""

    codes: Codes

    def gram(self, rows: Indexes) -> Floats:
        return np.equal.outer(self.codes[rows], self.codes[rows]).astype(np.float64)

    def scores(self, trained: Indexes, duals: Floats, rows: Indexes, folds: Indexes) -> Floats:
        place, weights = _weights(self.codes[trained], duals, int(self.codes.max()) + 1)
        return weights[folds, place[self.codes[rows]]]


@frozen
class Bags:
    """Each row has one of some texts, which has many features. Every row has unit length."""

    text: Indexes
    bag: Bag

    @cached_property
    def vocabulary(self) -> int:
        return int(self.bag.tokens.max(initial=0)) + 1

    def gram(self, rows: Indexes) -> Floats:
        owner, tokens = spread(self.bag, self.text[rows])
        codes, kept = renumber(tokens, self.vocabulary)
        has = np.zeros((len(kept), len(rows)), np.uint8)
        has[codes, owner] = 1
        ends = np.cumsum(self.bag.sizes[self.text[rows]])[:-1]
        shared = np.array([has[own].sum(axis=0, dtype=np.uint16) for own in np.split(codes, ends)])
        gram: Floats = shared * np.outer(self._scale[rows], self._scale[rows])
        return gram

    def scores(self, trained: Indexes, duals: Floats, rows: Indexes, folds: Indexes) -> Floats:
        owner, tokens = spread(self.bag, self.text[trained])
        place, weights = _weights(tokens, (duals * self._scale[trained])[:, owner], self.vocabulary)
        found = np.zeros(len(rows))
        for start in range(0, len(rows), _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            owner, tokens = spread(self.bag, self.text[rows[some]])
            found[some] = totals(owner, weights[folds[some][owner], place[tokens]], len(rows[some]))
        return found * self._scale[rows]

    def token_totals(self, values: Floats) -> Floats:
        """For each token, the sum over the rows that have it."""
        by_text = totals(self.text, values, len(self.bag.sizes))
        return totals(self._tokens, np.repeat(by_text, self.bag.sizes), self.vocabulary)

    def row_totals(self, by_token: Floats) -> Floats:
        """For each row, the sum over its tokens, scaled as the row is."""
        owner = np.repeat(np.arange(len(self.bag.sizes)), self.bag.sizes)
        return totals(owner, by_token[self._tokens], len(self.bag.sizes))[self.text] * self._scale

    @cached_property
    def _tokens(self) -> Indexes:
        return self.bag.tokens.astype(np.intp, copy=False)

    @cached_property
    def _scale(self) -> Floats:
        scale: Floats = (np.maximum(self.bag.sizes, 1) ** -0.5)[self.text]
        return scale


Block = Numbers | Indicators | Bags


def standardised(values: NDArray[np.floating], count: Floats) -> Matrix:
    """In units of its own spread about its mean. NaN becomes the mean."""
    known = ~np.isnan(values)
    filled, weights = np.where(known, values, 0).astype(np.float64), count * known
    weights /= max(float(weights.sum()), 1)
    departures = (filled - filled @ weights) * known
    spread = math.sqrt(departures**2 @ weights)
    standard: Matrix = (departures / (spread if spread > 1e-9 else math.inf)).astype(np.float32)
    return standard


def _weights(features: Codes, duals: Floats, size: int) -> tuple[Indexes, Floats]:
    """Each feature's place, and by fold the weight at each place. Unseen ones have the last, 0."""
    codes, kept = renumber(features.astype(np.intp), size)
    place = np.full(size, len(kept), np.intp)
    place[kept] = np.arange(len(kept))
    return place, np.array([totals(codes, own, len(kept) + 1) for own in duals])
