"""The criteria side by side: one entry for each item, in the same order under every criterion."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

import numpy as np

from judge_calibrator.data.codes import compact, connect
from judge_calibrator.data.model import MISSING, Classes, Groups, Items, Ratings, pass_first
from judge_calibrator.stats.arrays import Codes, Indexes


def aligned(criteria: Mapping[str, Items]) -> Items | None:
    """Items that hold their `criteria`. None unless each has one entry under every criterion.

    An item has a label if any criterion has, and the judge passes it if it passes every one.
    """
    first = next(iter(criteria.values()))
    orders = {name: order_like(items, first) for name, items in criteria.items()}
    if any(order is None for order in orders.values()):
        return None
    parts = {
        name: replace(criteria[name], raters={}, text=None, background=None).take(order)
        for name, order in orders.items()
        if order is not None
    }
    first, *others = parts.values()
    if not all(_are_same(first.stratum, other.stratum) for other in others):
        return None
    labelled = np.any([part.labelled for part in parts.values()], axis=0)
    verdicts = np.array([verdict_of(part) for part in parts.values()])
    passed = np.where((verdicts == 0).any(axis=0), 0, verdicts.min(axis=0)).astype(np.int8)
    clusters = [part.cluster for part in parts.values() if part.cluster is not None]
    return Items(
        Classes(("pass", "fail"), None),
        Ratings(np.where(labelled, 0, MISSING).astype(np.int16), None, None),
        {"": Ratings(pass_first(passed).astype(np.int16), passed, None)},
        first.file,
        first.row_numbers,
        cluster=compact(reduce(connect, clusters))[0] if clusters else None,
        system=first.system,
        stratum=first.stratum,
        slices={
            column: groups
            for column, groups in first.slices.items()
            if all(_are_same(groups, other.slices[column]) for other in others)
        },
        criteria=parts,
    )


def verdict_of(items: Items) -> Codes:
    """1 for a pass, 0 for a fail, and MISSING where the judge said neither."""
    passed = items.judge.passed
    return np.full(items.size, MISSING, np.int8) if passed is None else np.maximum(passed, MISSING)


def order_like(items: Items, like: Items) -> Indexes | None:
    """Where these have each of the other's items, going by id and system."""
    if not (items.ids and like.ids and items.size == like.size):
        return None
    keys = np.concatenate([like.ids.codes, items.ids.codes]).astype(np.int64)
    if items.system and like.system:
        systems = np.concatenate([like.system.codes, _recoded(items.system, like.system)])
        keys = keys * (len(like.system.names) + 1) + systems
    theirs, ours = np.split(compact(keys)[0], 2)
    place = np.full(2 * items.size, MISSING, np.intp)
    place[ours] = np.arange(items.size)
    order: Indexes = place[theirs]
    return order if order.min() >= 0 and np.bincount(order).max() == 1 else None


def _recoded(groups: Groups, like: Groups) -> Codes:
    """With the other's codes. A name that it lacks gets the next one."""
    code = {name: at for at, name in enumerate(like.names)}
    return np.array([code.get(name, len(code)) for name in groups.names])[groups.codes]


def _are_same(one: Groups | None, other: Groups | None) -> bool:
    if not (one and other):
        return not (one or other)
    return np.array_equal(one.codes, _recoded(other, one))
