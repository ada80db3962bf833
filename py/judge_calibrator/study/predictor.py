"""Predicts each item's label from the labels of the other folds. docs/methods.md has the rules."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from judge_calibrator.data.codes import combine, compact, distinct, occurrence
from judge_calibrator.data.features import PROMPT, Feature, features_of, prompts_of, verdicts_of
from judge_calibrator.data.model import Groups, Items
from judge_calibrator.read.cells import group_keys, number
from judge_calibrator.stats.arrays import Codes, Floats, Indexes
from judge_calibrator.stats.clusters import totals, unfolded
from judge_calibrator.stats.cross_fit import FOLDS, CrossFit, Training, cross_fit
from judge_calibrator.stats.evenness import is_uneven
from judge_calibrator.stats.randomness import mixed, random_keys
from judge_calibrator.study.annotations import Measure
from judge_calibrator.study.patterns import Keys, Patterns, Rows

_FEWEST_UNITS = 10
_WORTH_NAMING, _MOST_NAMED = 0.15, 3
_SEED = 41


class Prediction(NamedTuple):
    values: Floats
    """For each item, on the outcome's scale."""
    sources: list[str]
    """What adds most to the verdict, the most first."""


class Predictor:
    def __init__(self, items: Items, inclusion: Floats, earlier: Items | None) -> None:
        self._items, self._inclusion, self._given = items, inclusion, earlier

    def predict(self, measure: Measure) -> Prediction | None:
        """None where the verdict alone does as well."""
        patterns, items = self._patterns, self._items
        values, count = self._values(measure), patterns.rows.count
        own = len(items.labelled)
        units = None if patterns.units is None else patterns.units[:own]
        is_pinned = items.labelled if units is None else np.isin(units, units[items.labelled])
        pinned = unfolded(np.flatnonzero(is_pinned), np.where(items.labelled, count[:own], 1))
        said = np.nan_to_num(values[pinned], nan=-1) - ~items.labelled[pinned]
        by_label = np.argsort(said, kind="stable")
        pinned, said = pinned[by_label], said[by_label]
        pattern, unit = patterns.of_row[pinned], None if units is None else units[pinned]
        lots = _lots(patterns.keys[pattern], said, unit)
        if not (fitted := self._fit(values, pinned, lots)):
            return None
        found, is_free = np.zeros(own), ~is_pinned
        free = patterns.of_row[:own][is_free]
        sizes = totals(free, count[:own][is_free], len(patterns.keys))
        found[is_free] = _over_folds(fitted, patterns.keys, sizes)[free]
        # Twins share their predictions, as they would in one grouped row.
        twins = [
            pattern,
            np.unique(said, return_inverse=True)[1],
            *([] if unit is None else [unit]),
        ]
        twin = compact(combine(twins))[0].astype(np.intp)
        found[pinned] = (totals(twin, fitted.departures(pattern, _fold(lots))) / totals(twin))[twin]
        # One level for each verdict: the strata measure that, and the folds' own would add noise.
        found += fitted.by_verdict.mean(axis=0)[patterns.rows.verdict[:own]]
        outcome = measure(items)
        return Prediction(outcome.low + (outcome.high - outcome.low) * found, self._sources(fitted))

    def predict_for_a_draw(self, measure: Measure) -> Floats | None:
        """From 0 to 1, and whether or not an item has a label yet, by the same one fold."""
        patterns, rows = self._patterns, np.arange(len(self._items.labelled))
        lots = random_keys(len(patterns.of_row), _SEED)
        lots = lots[rows if patterns.units is None else patterns.units[rows]]
        if not (fitted := self._fit(self._values(measure), rows, lots)):
            return None
        pattern, folds = patterns.of_row[rows], _fold(lots)
        return fitted.by_verdict[folds, patterns.verdict[pattern]] + fitted.departures(
            pattern, folds
        )

    @property
    def left_out(self) -> list[str]:
        """The sources that differ between the labelled items and the rest."""
        self._patterns.blocks  # noqa: B018
        return [*dict.fromkeys(self._patterns.uneven)]

    @cached_property
    def earlier(self) -> Items | None:
        """The labelled ones, less any that would hand this run's own labels to the predictor."""
        if not self._given:
            return None
        earlier = self._given.take(self._given.labelled)
        rows = self._rows(earlier)
        keys = [Patterns(rows._replace(own=len(rows.verdict))).of_row]
        keys += [prompt.codes] if isinstance(prompt := _prompt(rows), Groups) else []
        kept = np.ones(len(earlier.labelled), np.bool_)
        for codes in keys:
            ours, theirs = codes[: rows.own], codes[rows.own :]
            is_there = np.isin(ours, theirs).astype(np.intp)
            weights = (rows.count * one for one in (1, rows.labelled, rows.inclusion))
            items, labels, expected = (totals(is_there, one[: rows.own], 2) for one in weights)
            if labels[1] > expected[1] and is_uneven(items, labels, expected, 1):
                kept &= ~np.isin(theirs, ours)
        return earlier.take(kept)

    @cached_property
    def _patterns(self) -> Patterns:
        return Patterns(self._rows(self.earlier))

    def _rows(self, earlier: Items | None) -> Rows:
        items, own = self._items, len(self._items.labelled)
        known = _known(items, earlier is not None)
        count = np.ones(own) if items.count is None else items.count
        if not earlier:
            return Rows(
                verdicts_of(items).codes, known, count, items.labelled, self._inclusion, own
            )
        more, theirs = np.ones(len(earlier.labelled)), _known(earlier, True)
        return Rows(
            _joined(verdicts_of(items), verdicts_of(earlier)).codes,
            {key: _extended(one, theirs.get(key), len(more)) for key, one in known.items()},
            np.append(count, more if earlier.count is None else earlier.count),
            np.append(items.labelled, earlier.labelled),
            np.append(self._inclusion, more),
            own,
        )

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
        more = patterns.rows.own + np.flatnonzero(is_settled[patterns.rows.own :])
        more = unfolded(more, np.minimum(patterns.rows.count, 100))
        more = more[np.argsort(values[more], kind="stable")]
        more = more[np.argsort(_lots(patterns.keys[patterns.of_row[more]], values[more], None))]
        order = np.lexsort((values[rows], patterns.keys[patterns.of_row[rows]], lots))
        trained = np.concatenate([rows[order], more])
        folds = np.append(_fold(lots[order]), np.full(len(more), -1))
        sure, others = patterns.blocks
        if len(distinct(lots)) + len(more) < _FEWEST_UNITS or not _add_to_strata(patterns):
            return None
        return cross_fit(
            patterns.verdict,
            [one.block for one in sure],
            [one.block for one in others],
            Training(patterns.of_row[trained], values[trained], folds),
        )

    def _sources(self, fitted: CrossFit) -> list[str]:
        sure, others = self._patterns.blocks
        parts: dict[str, float] = {}
        for one, part in zip([*sure, *others], fitted.parts.tolist(), strict=True):
            parts[one.source] = parts.get(one.source, 0) + part * bool(one.source)
        ranked = sorted(parts, key=lambda source: -parts[source])[:_MOST_NAMED]
        return [name for name in ranked if parts[name] > _WORTH_NAMING * sum(parts.values())]


def _add_to_strata(patterns: Patterns) -> bool:
    """The system and the verdict are strata already."""
    return any(one.source not in ("", "the system") for kind in patterns.blocks for one in kind)


def _known(items: Items, with_ids: bool) -> Mapping[str, Feature]:
    prompts = prompts_of(items) if with_ids or items.cluster is not None else None
    return features_of(items) | ({PROMPT: Feature(PROMPT, prompts)} if prompts else {})


def _prompt(rows: Rows) -> Groups | Floats | None:
    return rows.features[PROMPT].values if PROMPT in rows.features else None


def _extended(ours: Feature, theirs: Feature | None, count: int) -> Feature:
    if not isinstance(ours.values, Groups):
        more = theirs.values if theirs else np.full(count, np.nan)
        assert not isinstance(more, Groups)
        return ours._replace(values=np.append(ours.values, more))
    groups = theirs.values if theirs else Groups(np.zeros(count, np.int32), [""])
    assert isinstance(groups, Groups)
    return ours._replace(values=_joined(ours.values, groups))


def _joined(*parts: Groups) -> Groups:
    used = [compact(part.codes)[:2] for part in parts]
    spelled = [
        p.names[at] for p, (_, kept) in zip(parts, used, strict=True) for at in kept.tolist()
    ]
    merged, names = number(spelled)
    return Groups(np.append(merged[used[0][0]], merged[len(used[0][1]) + used[1][0]]), names)


def _lots(keys: Keys, said: Floats, unit: Codes | None) -> Keys:
    """A number at random for each item, or for each unit. Items come in the order of `said`."""
    if unit is None:
        return mixed(keys + occurrence(group_keys(keys)[0]).astype(np.uint64))
    codes = compact(unit)[0]
    sums = np.zeros((2, codes.max() + 1), np.uint64)
    np.add.at(sums[0], codes, keys)
    np.add.at(sums[1], codes, mixed(keys + said.view(np.uint64)))
    order = np.argsort(sums[1])
    return _lots(sums[0][order], said, None)[np.argsort(order)][codes]


def _fold(lots: Keys) -> Indexes:
    return (lots % np.uint64(FOLDS)).astype(np.intp)


def _over_folds(fitted: CrossFit, keys: Keys, sizes: Floats) -> Floats:
    """For each pattern, the mean prediction of so many items, dealt out to the folds in turn."""
    spans = np.minimum(sizes, FOLDS).astype(np.intp)
    pattern = np.repeat(np.arange(len(keys)), spans)
    turn = np.arange(len(pattern)) - np.repeat(np.cumsum(spans) - spans, spans)
    shares = np.ceil((sizes[pattern] - turn) / FOLDS) / sizes[pattern]
    folds = (_fold(mixed(keys))[pattern] + turn) % FOLDS
    return totals(pattern, shares * fitted.departures(pattern, folds), len(keys))
