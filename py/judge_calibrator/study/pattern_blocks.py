"""The blocks of features that patterns have, less any that the labellers may have written."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from judge_calibrator.data.codes import bound, combine, distinct
from judge_calibrator.data.features import JUDGES, SYSTEM
from judge_calibrator.stats.arrays import Codes, Floats
from judge_calibrator.stats.clusters import totals
from judge_calibrator.stats.evenness import is_uneven, leans
from judge_calibrator.stats.feature_blocks import (
    Bags,
    Block,
    Indicators,
    Matrix,
    Numbers,
    standardised,
)
from judge_calibrator.stats.words import overlap
from judge_calibrator.study.patterns import Patterns

_MOST_COMPARED = 4
_PSEUDO_ITEMS = 4
_BANDS = 4
"""On each side of a number's mean, half a standard deviation wide."""


class Sourced(NamedTuple):
    source: str
    block: Block


class _Tallies(NamedTuple):
    items: Floats
    labels: Floats
    expected_labels: Floats


class PatternBlocks:
    def __init__(self, patterns: Patterns) -> None:
        rows, own = patterns.rows, slice(patterns.rows.own)
        self._patterns, self._items = patterns, totals(patterns.of_row, rows.count)
        weights = [(rows.count * one)[own] for one in (1, rows.labelled, rows.inclusion)]
        self._tallies = _Tallies._make(
            totals(patterns.of_row[own], one, len(self._items)) for one in weights
        )
        """By pattern, in the run."""
        self._design_effect = 1.0
        if patterns.units is not None:
            sizes = totals(patterns.units[own].astype(np.intp), weights[1])
            self._design_effect = float(sizes @ sizes / sizes.sum())
        self.uneven: list[str] = []
        """The sources that are left out whole, as they differ between labelled and other items."""
        numbers, verdict = self._even_numbers(), patterns.verdict
        opinions = numbers.pop(JUDGES, [])
        self.sure: list[Sourced] = []
        """Those that surely bear on the label."""
        self.others: list[Sourced] = []
        if opinions:
            self.sure.append(Sourced(JUDGES, Numbers(self._sum(opinions)[:, None])))
            self.others.append(Sourced(JUDGES, Numbers(_side_by_side(opinions))))
        if (is_elsewhere := patterns.first >= rows.own).any():
            self.sure.append(Sourced("", Indicators(2 * verdict + is_elsewhere)))
        grade = self._sum([standardised(1.0 * verdict, self._items), *opinions]).astype(np.float64)
        self.others += [*self._of_names(grade), *self._of_texts(grade)]
        for source, columns in numbers.items():
            self.others += self._with_verdict(source, columns)
        self.sure, self.others = (
            [one for one in blocks if one.source not in self.uneven]
            for blocks in (self.sure, self.others)
        )

    @property
    def add_to_strata(self) -> bool:
        """The verdict and the system are strata already."""
        return any(one.source != SYSTEM for one in self.others)

    def singles_out_labels(self, departures: Floats) -> bool:
        """Of a prediction for the run's rows. It would, however their own labels got into it."""
        rows = self._patterns.rows
        own, surplus = slice(rows.own), rows.count * (rows.labelled - rows.inclusion)
        variances = rows.count * rows.inclusion * (1 - rows.inclusion) * self._design_effect
        return leans(departures, rows.verdict[own].astype(np.intp), surplus[own], variances[own])

    def _even_numbers(self) -> dict[str, list[Matrix]]:
        found: dict[str, list[Matrix]] = {}
        first = self._patterns.first
        for source, values, unknown in self._patterns.numbers:
            standard = values[first]
            band = (2 * standard + _BANDS + 1).clip(1, 2 * _BANDS).astype(np.intp) * ~unknown[first]
            if standard.any() and self._is_even(source, self._crossed(band)):
                found.setdefault(source, []).append(standard)
        return found

    def _of_names(self, grade: Floats) -> Iterator[Sourced]:
        for source, values, are_few in self._patterns.names:
            codes = values[self._patterns.first].astype(np.intp)
            if codes.min() == codes.max() or (
                are_few and not self._is_even(source, self._crossed(codes))
            ):
                continue
            yield Sourced(source, Indicators(codes))
            yield Sourced(source, Indicators(combine([codes, self._patterns.verdict])))
            if are_few:
                # The judges' mean in a group is known from the whole run, and takes no label.
                sums, sizes = totals(codes, grade * self._items), totals(codes, self._items)
                mean = standardised((sums[codes] - grade) / (sizes[codes] + 1), self._items)
                yield Sourced(source, Numbers(mean[:, None]))

    def _of_texts(self, grade: Floats) -> Iterator[Sourced]:
        kept = []
        for source, codes, words in self._patterns.texts:
            text = codes[self._patterns.first].astype(np.intp)
            whole, opening = Bags(text, words.whole), Bags(text, words.opening)
            if not self._is_even(source, self._crossed_words(whole)):
                continue
            kept.append((source, text, words.single))
            yield from (Sourced(source, whole), Sourced(source, opening))
            leanings = [self._leaning(bags, grade) for bags in (whole, opening)]
            yield from self._with_verdict(source, leanings)
        for (one, ours, a), (other, theirs, b) in combinations(kept[:_MOST_COMPARED], 2):
            shared = overlap(a, ours, b, theirs)
            shares = (shared / np.maximum(size, 1) for size in (a.sizes[ours], b.sizes[theirs]))
            columns = [standardised(share, self._items) for share in shares]
            yield from self._with_verdict(f"the words that {one} shares with {other}", columns)

    def _leaning(self, bags: Bags, grade: Floats) -> Matrix:
        """As for groups: how the judges rate the other items that have these words."""
        weights = 1 / (bags.token_totals(self._items) + _PSEUDO_ITEMS)
        with_own = bags.row_totals(bags.token_totals(grade * self._items) * weights)
        return standardised(with_own - grade * bags.row_totals(weights), self._items)

    def _with_verdict(self, source: str, columns: Sequence[Matrix]) -> list[Sourced]:
        values = _side_by_side(columns)
        return [Sourced(source, Numbers(values, by)) for by in (None, self._patterns.verdict)]

    def _sum(self, columns: Sequence[Matrix]) -> Matrix:
        return standardised(np.sum(columns, axis=0), self._items)

    def _crossed(self, codes: Codes) -> _Tallies:
        """Within verdicts, where a copy of the verdict that labels have overwritten would show."""
        verdict = self._patterns.verdict
        crossed = codes * bound(verdict) + verdict
        return _Tallies._make(totals(crossed, tally) for tally in self._tallies)

    def _crossed_words(self, bags: Bags) -> _Tallies:
        verdict = self._patterns.verdict
        return _Tallies._make(
            np.concatenate([bags.token_totals(tally * (verdict == v)) for v in distinct(verdict)])
            for tally in self._tallies
        )

    def _is_even(self, source: str, tallies: _Tallies) -> bool:
        if source not in self.uneven and is_uneven(*tallies, self._design_effect):
            self.uneven.append(source)
        return source not in self.uneven


def _side_by_side(columns: Sequence[Matrix]) -> Matrix:
    values: Matrix = np.stack(columns).T / np.float32(len(columns) ** 0.5)
    return values
