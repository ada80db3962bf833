"""A run's items, and labelled ones from elsewhere, as the rows that the predictor reads."""

from dataclasses import replace

import numpy as np

from judge_calibrator.data.codes import bound, compact
from judge_calibrator.data.features import PROMPT, Feature, features_of, verdicts_of
from judge_calibrator.data.model import Groups, Items
from judge_calibrator.read.cells import number
from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.clusters import totals
from judge_calibrator.stats.evenness import is_uneven
from judge_calibrator.study.patterns import Patterns, Rows


def rows_of(items: Items, inclusion: Floats, earlier: Items | None) -> Rows:
    own, verdicts = len(items.labelled), verdicts_of(items)
    features, count = features_of(items, bool(earlier)), _count(items)
    twins = None if items.copied is None else items.twins
    if not earlier:
        return Rows(verdicts.codes, features, count, items.labelled, inclusion, own, twins)
    more, theirs = len(earlier.labelled), features_of(earlier, True)
    return Rows(
        _joined(verdicts, verdicts_of(earlier)).codes,
        {key: _extended(one, theirs.get(key), more) for key, one in features.items()},
        np.append(count, _count(earlier)),
        np.append(items.labelled, earlier.labelled),
        np.append(inclusion, np.ones(more)),
        own,
        None if twins is None else np.append(twins, bound(twins) + np.arange(more)),
    )


def without_own_labels(earlier: Items, items: Items, inclusion: Floats) -> Items:
    """Less its matches in the run, if those favour the labelled items.

    A file of all labels so far holds this run's too, and the predictor would hand them back. All
    matches go, since dropping just the labelled items' would favour the others.
    """
    rows = rows_of(items, inclusion, earlier)
    patterns = Patterns(replace(rows, own=len(rows.verdict)))
    keys = [patterns.of_row, *(codes.astype(np.intp) for _, codes, _ in patterns.texts)]
    if PROMPT in rows.features and isinstance(prompts := rows.features[PROMPT].values, Groups):
        keys.append(prompts.codes.astype(np.intp))
    kept = np.ones(len(earlier.labelled), np.bool_)
    for ours, theirs in (np.split(codes, [rows.own]) for codes in keys):
        is_there = np.isin(ours, theirs).astype(np.intp)
        weights = (_count(items) * one for one in (1, items.labelled, inclusion))
        size, labels, expected = (totals(is_there, one, 2) for one in weights)
        if labels[1] > expected[1] and is_uneven(size, labels, expected, 1):
            kept &= ~np.isin(theirs, ours)
    return earlier.take(kept)


def _count(items: Items) -> Floats:
    return np.ones(len(items.labelled)) if items.count is None else items.count


def _extended(ours: Feature, theirs: Feature | None, count: int) -> Feature:
    """What the other items lack is blank."""
    more = theirs and theirs.values
    if isinstance(ours.values, Groups):
        groups = more if isinstance(more, Groups) else Groups(np.zeros(count, np.int32), [""])
        return ours._replace(values=_joined(ours.values, groups))
    numbers = more if isinstance(more, np.ndarray) else np.full(count, np.nan, np.float32)
    return ours._replace(values=np.append(ours.values, numbers))


def _joined(first: Groups, second: Groups) -> Groups:
    (ours, used, _), (theirs, also, _) = compact(first.codes), compact(second.codes)
    spelled = [first.names[at] for at in used.tolist()] + [second.names[at] for at in also.tolist()]
    merged, names = number(spelled)
    return Groups(np.append(merged[ours], merged[len(used) + theirs]), names)
