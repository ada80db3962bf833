"""Deals items into folds, and predicts each one's label from the labels of the other folds."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from judge_calibrator.data.codes import combine, compact, distinct, occurrence
from judge_calibrator.data.model import Items
from judge_calibrator.read.cells import group_keys
from judge_calibrator.stats.arrays import Codes, Floats, Indexes, Keys
from judge_calibrator.stats.clusters import totals, unfolded
from judge_calibrator.stats.cross_fit import FOLDS, MOST_TRAINED, CrossFit, Training, cross_fit
from judge_calibrator.stats.randomness import mixed, random_keys
from judge_calibrator.study.annotations import Measure
from judge_calibrator.study.draw import Draw
from judge_calibrator.study.pattern_blocks import PatternBlocks
from judge_calibrator.study.patterns import Patterns
from judge_calibrator.study.predictor_rows import rows_of, without_own_labels

_FEWEST_UNITS = 10
_WORTH_NAMING, _MOST_NAMED = 0.1, 3
_SEED = 41


class Prediction(NamedTuple):
    values: Floats
    """For each item, on the outcome's scale."""
    sources: list[str]
    """What adds most to the verdict, the most first."""


class Predictor:
    def __init__(self, draw: Draw, earlier: Items | None) -> None:
        items, inclusion = draw.items, draw.design.row_inclusion
        self._items, self._draw = items, draw
        self.earlier = earlier and without_own_labels(earlier, items, inclusion)
        self._patterns = Patterns(rows_of(items, inclusion, self.earlier))
        self._distrusted: set[Measure] = set()

    @cached_property
    def blocks(self) -> PatternBlocks:
        return PatternBlocks(self._patterns)

    def predict(self, measure: Measure) -> Prediction | None:
        """None where the verdict alone does as well.

        An item whose unit has a label takes that unit's fold. No model has seen the others, so
        those that are alike are spread over all folds.
        """
        patterns, labelled, own = self._patterns, self._items.labelled, self._patterns.rows.own
        values, count = self._values(measure), patterns.rows.count[:own]
        units = None if patterns.units is None else patterns.units[:own]
        is_pinned = labelled if units is None else np.isin(units, units[labelled])
        pinned = unfolded(np.flatnonzero(is_pinned), np.where(labelled, count, 1))
        said = np.unique(np.nan_to_num(values[pinned], nan=-1) - ~labelled[pinned], True, True)[2]
        pattern, unit = patterns.of_row[pinned], None if units is None else units[pinned]
        keys = patterns.keys[pattern]
        # Without the salt, equal items would always fall into the same few folds.
        lots = mixed(_lots(keys, said, unit) + mixed(keys + said.astype(np.uint64)).sum())
        if not (fitted := self._fit(values, pinned, lots)):
            return None
        found, free = np.zeros(own), patterns.of_row[:own][~is_pinned]
        sizes = totals(free, count[~is_pinned], len(patterns.keys))
        found[~is_pinned] = _over_folds(fitted, patterns.keys, sizes)[free]
        # Twins share their predictions, as they would in one grouped row.
        twins = [pattern, said] if unit is None else [pattern, said, unit]
        twin = compact(combine(twins))[0].astype(np.intp)
        found[pinned] = (totals(twin, fitted.departures(pattern, _fold(lots))) / totals(twin))[twin]
        if self.blocks.singles_out_labels(found):
            self._distrusted.add(measure)
            return None
        # One level for each verdict: the strata measure that, and the folds' own would add noise.
        found += fitted.by_verdict.mean(axis=0)[patterns.rows.verdict[:own]]
        outcome = measure(self._items)
        return Prediction(outcome.low + (outcome.high - outcome.low) * found, self._sources(fitted))

    def left_out(self, measure: Measure) -> list[str]:
        """Once that is predicted: what differs between the labelled items and the rest."""
        whole = "what the earlier labels suggest" if self.earlier else "its own prediction"
        return self.blocks.uneven + [whole] * (measure in self._distrusted)

    def predict_for_a_draw(self, measure: Measure) -> Floats | None:
        """From 0 to 1. An item's fold is the same in every batch, with a label or without."""
        patterns, rows = self._patterns, np.arange(self._patterns.rows.own)
        lots = random_keys(len(patterns.of_row), _SEED)
        lots = lots[rows if patterns.units is None else patterns.units[rows]]
        if not (fitted := self._fit(self._values(measure), rows, lots)):
            return None
        pattern, folds = patterns.of_row[rows], _fold(lots)
        plain: Floats = fitted.by_verdict[folds, patterns.verdict[pattern]]
        return plain + fitted.departures(pattern, folds)

    def _values(self, measure: Measure) -> Floats:
        """For every row, from 0 to 1. NaN without a settled label."""

        def of(items: Items) -> Floats:
            outcome = measure(items)
            scaled = (1.0 * outcome.least - outcome.low) / (outcome.high - outcome.low)
            return np.where(items.labelled & (outcome.least == outcome.most), scaled, np.nan)

        return np.concatenate([of(items) for items in (self._items, self.earlier) if items])

    def _fit(self, values: Floats, rows: Indexes, lots: Keys) -> CrossFit | None:
        patterns, is_settled = self._patterns, ~np.isnan(values)
        rows, lots = rows[is_settled[rows]], lots[is_settled[rows]]
        order = np.lexsort((values[rows], patterns.keys[patterns.of_row[rows]], lots))
        more = patterns.rows.own + np.flatnonzero(is_settled[patterns.rows.own :])
        more = unfolded(more, np.minimum(patterns.rows.count, MOST_TRAINED))
        more = more[np.argsort(_lots(patterns.keys[patterns.of_row[more]], values[more], None))]
        if len(distinct(lots)) + len(more) < _FEWEST_UNITS or not self.blocks.add_to_strata:
            return None
        trained = np.concatenate([rows[order], more])
        folds = np.append(_fold(lots[order]), np.full(len(more), -1))
        # Rows of one unit share a lot, and so are neighbours.
        starts = np.append(np.diff(lots[order], prepend=lots[order][:1]) > 0, more >= 0)
        pattern, strata = patterns.of_row[trained], self._strata(rows[order], more)
        return cross_fit(
            patterns.verdict,
            [one.block for one in self.blocks.sure],
            [one.block for one in self.blocks.others],
            Training(pattern, values[trained], folds, starts.cumsum(), strata),
        )

    def _strata(self, rows: Indexes, elsewhere: Indexes) -> Codes:
        """What the estimate has without a prediction. Labels from elsewhere have their verdict."""
        draw, items = self._draw, self._items
        groups = [
            None if draw.has_thin_systems else items.system,
            None if draw.is_by_doubt else items.stratum,
        ]
        columns = [draw.verdicts + 1, *(one.codes for one in groups if one)]
        own = combine([column[rows] for column in columns])
        return np.append(own, -1 - self._patterns.rows.verdict[elsewhere])

    def _sources(self, fitted: CrossFit) -> list[str]:
        parts: dict[str, float] = {}
        blocks = [*self.blocks.sure, *self.blocks.others]
        for one, part in zip(blocks, fitted.parts.tolist(), strict=True):
            parts[one.source] = parts.get(one.source, 0) + part * bool(one.source)
        ranked = sorted(parts, key=lambda source: -parts[source])[:_MOST_NAMED]
        return [name for name in ranked if parts[name] > _WORTH_NAMING * sum(parts.values())]


def _lots(keys: Keys, said: Codes | Floats, unit: Codes | None) -> Keys:
    """A number at random for each item, or for its unit. `said` only puts equal ones in order."""
    if unit is None:
        order, turn = np.argsort(said, kind="stable"), np.zeros(len(keys), np.uint64)
        turn[order] = occurrence(group_keys(keys[order])[0])
        return mixed(keys + turn)
    codes = compact(unit)[0]
    sums = np.zeros((2, codes.max() + 1), np.uint64)
    np.add.at(sums[0], codes, keys)
    np.add.at(sums[1], codes, mixed(keys + said.astype(np.uint64)))
    lots: Keys = _lots(sums[0], sums[1], None)[codes]
    return lots


def _fold(lots: Keys) -> Indexes:
    return (lots % np.uint64(FOLDS)).astype(np.intp)


def _over_folds(fitted: CrossFit, keys: Keys, sizes: Floats) -> Floats:
    """For each pattern, the mean departure of so many items, dealt out to the folds in turn."""
    spans = np.minimum(sizes, FOLDS).astype(np.intp)
    pattern = np.repeat(np.arange(len(keys)), spans)
    turn = np.arange(len(pattern)) - np.repeat(np.cumsum(spans) - spans, spans)
    shares = np.ceil((sizes[pattern] - turn) / FOLDS) / sizes[pattern]
    folds = (_fold(mixed(keys))[pattern] + turn) % FOLDS
    return totals(pattern, shares * fitted.departures(pattern, folds), len(keys))
