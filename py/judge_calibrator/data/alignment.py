"""The criteria side by side: one entry for each item, in the same order under every criterion."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import reduce

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data.codes import all_differ, bound, combine, compact, connect, first_of
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.cues import is_plain_id
from judge_calibrator.data.model import MISSING, Classes, Groups, Items, Ratings, pass_first
from judge_calibrator.data.roles import Roles
from judge_calibrator.figures import Question
from judge_calibrator.spellings import fold, listing, quote
from judge_calibrator.stats.arrays import Codes, Flags, Indexes

UNMATCHED_CRITERIA = "unmatched_criteria"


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
    twins = [part.twins for part in parts.values() if part.twins is not None]
    given = [p.labelled if p.copied is None else p.labelled & ~p.copied for p in parts.values()]
    return Items(
        Classes(("pass", "fail"), None),
        Ratings(np.where(labelled, 0, MISSING).astype(np.int16), None, None),
        {"": Ratings(pass_first(passed).astype(np.int16), passed, None)},
        first.file,
        first.row_numbers,
        count=first.count,
        cluster=compact(reduce(connect, clusters))[0] if clusters else None,
        twins=compact(combine(twins))[0] if len(twins) == len(parts) else None,
        copied=labelled & ~np.any(given, axis=0) if twins else None,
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
    return (
        np.full(len(items.labelled), MISSING, np.int8)
        if passed is None
        else np.maximum(passed, MISSING)
    )


def order_like(items: Items, like: Items) -> Indexes | None:
    """Where these have each of the other's items, if both have just the same ones."""
    order = places_like(items, like)
    is_whole = order is not None and len(order) == len(items.labelled) and order.min() >= 0
    return order if is_whole else None


def places_like(items: Items, like: Items) -> Indexes | None:
    """Where these have each of the other's items, or MISSING. None if nothing shows any to be one.

    It goes by id and system, or else by the row in which both criteria stand.
    """
    for keys in _keys(items, like):
        theirs, ours = np.split(keys, [len(like.labelled)])
        if all_differ(ours) and all_differ(theirs):
            places = first_of(ours, np.arange(len(ours)), bound(keys))[theirs].astype(np.intp)
            if (found := places >= 0).any() and have_same_counts(items, places[found], like, found):
                return places
    return None


def _keys(items: Items, like: Items) -> Iterator[Codes]:
    """For the other's entries and then for these."""
    if items.ids and like.ids:
        parts: list[tuple[Codes, Codes]] = [(like.ids.codes, items.ids.codes)]
        if items.system and like.system:
            parts.append((like.system.codes, _recoded(items.system, like.system)))
        yield compact(combine([np.concatenate(both) for both in parts]))[0]
    parts = [(like.file.codes, items.file.codes), (like.row_numbers, items.row_numbers)]
    yield combine([np.concatenate(both) for both in parts])


def have_same_counts(
    one: Items, ours: Indexes | slice, other: Items, theirs: Flags | slice
) -> bool:
    pairs = (one.count, ours), (other.count, theirs)
    first, second = (1.0 if count is None else count[at] for count, at in pairs)
    return bool(np.all(first == second))


def unmatched_criteria(
    rows: Rows, roles: Roles, criterion: str, criteria: Collection[str]
) -> Question | None:
    if len(criteria) < 2 or UNMATCHED_CRITERIA in roles.on(criterion, criteria).confirm:
        return None
    unnamed = [pick.name for pick in rows.columns_besides(rows.ids) if is_plain_id(pick.name)]
    own = "Each criterion was drawn by its own verdicts, or all list the items in one order"
    return Question(
        UNMATCHED_CRITERIA,
        "Whose verdicts did the draw go by? Items drawn by one criterion's verdicts must be "
        "weighted by those under every criterion, and nothing shows which rows are the same item. "
        "Give an id that an item's rows share.",
        (
            *(Answer(f"{quote(name)} names the item", id=name) for name in unnamed),
            roles.confirming(UNMATCHED_CRITERIA, own),
        ),
    )


def hidden_criteria(
    rows: Rows, roles: Roles, criterion: str, criteria: Collection[str]
) -> Question | None:
    dropped: set[str] = set()
    for index, name in rows.criterion.where.items():
        if column := rows.tables[index].filtered_out:
            with suppress(KeyError):  # The column was made since, as by `criteria`.
                dropped.update(map(fold, column(name).values))
    dropped -= {"", *map(fold, criteria)}
    if not dropped or UNMATCHED_CRITERIA in roles.on(criterion, criteria).confirm:
        return None
    return Question(
        UNMATCHED_CRITERIA,
        f"Whose verdicts did the draw go by? The filter drops {listing(sorted(dropped))}, and "
        "items drawn by one criterion's verdicts must be weighted by those. Keep every criterion.",
        (roles.confirming(UNMATCHED_CRITERIA, "It went by the criteria that are kept"),),
    )


def _recoded(groups: Groups, like: Groups) -> Codes:
    """With the other's codes. A name that it lacks gets the next one."""
    code = {name: at for at, name in enumerate(like.names)}
    return np.array([code.get(name, len(code)) for name in groups.names])[groups.codes]


def _are_same(one: Groups | None, other: Groups | None) -> bool:
    if not (one and other):
        return not (one or other)
    return np.array_equal(one.codes, _recoded(other, one))
