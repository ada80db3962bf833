"""Rows that stand for many items, beside the labelled ones: each item is counted once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data.account import Account
from judge_calibrator.data.annotators import Annotator
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import (
    ABSENT,
    Codes,
    Mask,
    bound,
    combine,
    compact,
    repeated,
)
from judge_calibrator.data.counts import are_grouped
from judge_calibrator.data.keys import exact_key
from judge_calibrator.data.layout import Layout
from judge_calibrator.errors import InputError
from judge_calibrator.stats.arrays import Floats, Indexes
from judge_calibrator.stats.clusters import totals, unfolded
from judge_calibrator.stats.randomness import random_keys

_HARMLESS_OVERLAP = 0.001
"""Counting this share of any total twice moves no rate by as much as 0.03 points."""
_HARMLESS_SHIFT = 0.005
"""The rows of one file nearly always hold different items, so it takes more to be asked there."""
_STAND_INS = 50_000


def counted_once(cells: Cells, count: Floats, layout: Layout, account: Account) -> Layout:
    """Takes labelled items out of `Rows.count` where it holds them, and leaves out empty rows."""
    rows = cells.rows
    _check_unjoined(cells, layout, count)
    were_empty = count[layout.home] == 0
    account.note(layout.home[were_empty], "count is 0", left_out=True)
    _take_out_labelled(cells, layout, count, account)
    kept = count[layout.home] > 0
    if kept.all():
        return layout
    if not kept.any():
        raise InputError("every count is 0, so there are no items.", "count")
    reason = "all its items are among the labelled ones"
    account.note(layout.home[~kept & ~were_empty], reason, left_out=True)
    item_of_row = layout.item_of_row
    if item_of_row is None:
        item_of_row = np.arange(rows.size)
    places = np.append(np.where(kept, kept.cumsum() - 1, ABSENT), ABSENT).astype(np.int32)
    return Layout(layout.home[kept], places[item_of_row])


def _check_unjoined(cells: Cells, layout: Layout, count: Floats) -> None:
    """One label, joined to a row of many items, would count as a label for each."""
    rows = cells.rows
    if rows.judge_name and are_grouped(rows):
        problem = "totals by judge do not say which verdicts are of the same item"
        raise InputError(f"{problem}. Give each judge a column, and group by them all.", "count")
    if layout.item_of_row is None or not cells.ids:
        return
    judged = rows.judges[0].where if rows.judges else ()
    is_keyed = rows.rater_name or len(judged) < len(rows.tables)
    shares_key = repeated(combine([cells.ids.codes, *cells.scope])) & ~cells.ids.empty
    if is_keyed and (count[shares_key] != 1).any():
        raise InputError(
            "a row that stands for several items, or none, shares its id with another, so they "
            "cannot be joined. Join them before grouping, and leave the id blank in totals.",
            "count",
        )


def _take_out_labelled(cells: Cells, layout: Layout, count: Floats, account: Account) -> None:
    rows, home = cells.rows, layout.home
    if not (rows.judges and rows.human_side and are_grouped(rows)):
        return
    has_label = np.logical_or.reduce([cells.people.filled(codes) for codes in cells.people.codes])
    whole = _whole_items(cells, home)
    ours = totals(whole, 1.0 * has_label[layout.source(has_label)])[whole] > 0
    is_total = np.zeros(rows.size, np.bool_)
    is_total[home[~ours]] = count[home[~ours]] > 1
    own_files = rows.holding(has_label)
    if are_apart := {*own_files}.isdisjoint(rows.holding(is_total)):
        beside_labels = rows.within(own_files)
        ours = beside_labels[layout.source(beside_labels)]
    elif rows.overlap is None and (count[home[ours]] > 1).any():
        return  # The labels were grouped with the rest, so each row holds other items.
    if ours.all() or not ours.any():
        return
    kind, of_totals = _kinds(cells, home, whole, ours), ~ours
    labelled, held = (
        totals(kind[part], count[home[part]], bound(kind)) for part in (ours, of_totals)
    )
    could_hold = bool((labelled <= held).all())
    if are_apart:
        matters = bool((labelled > _HARMLESS_OVERLAP * held).any())
    else:
        matters = _shift(cells, home, count[home], ours) > _HARMLESS_SHIFT
    if rows.overlap and not could_hold:
        raise InputError(
            "the totals have too few items like the labelled ones to hold them. Both need the same "
            "verdicts, systems, strata and slices.",
            "overlap",
        )
    if rows.overlap:
        count[home[of_totals]] -= _shared_out(labelled, kind[of_totals], count[home[of_totals]])
        account.readings.append(
            "The totals hold the labelled items too, so those were taken out of them."
        )
    elif rows.overlap is None and could_hold and matters:
        raise InputError(
            "do the totals count the labelled items too? Say yes or no.",
            "overlap",
            [
                Answer("Yes, they are of the whole run", overlap="yes"),
                Answer("No, only of the items without a label", overlap="no"),
            ],
        )
    else:
        account.readings.append(
            "The totals were taken to exclude the labelled items. If not, set the overlap."
        )


def _shift(cells: Cells, home: Codes, count: Floats, ours: Mask) -> float:
    """The most that counting these entries twice could move a rate, through the judge's."""
    rows = cells.rows
    groups = [cells.group(pick).codes for pick in (rows.criterion, rows.stratum) if pick]
    cell = combine([codes[home] for codes in (cells.judges.gist(cells.judges.codes[0]), *groups)])
    twice, once = (totals(cell.astype(np.intp), of / of.sum()) for of in (count, count * ~ours))
    return float(np.abs(twice - once).sum() / 2)


def _whole_items(cells: Cells, home: Codes) -> Indexes:
    """A code that entries share where they are one row of a file, under each of its criteria."""
    rows = cells.rows
    if rows.criterion:
        numbers = np.concatenate([table.row_numbers for table in rows.tables])[home]
        place = compact(combine([np.searchsorted(rows.starts, home, "right"), numbers]))[0]
        if not repeated(combine([place, cells.group(rows.criterion).codes[home]])).any():
            return place.astype(np.intp)
    return np.arange(len(home))


def _kinds(cells: Cells, home: Codes, whole: Indexes, ours: Mask) -> Indexes:
    """A code that entries share where they are alike in what both sides say of them."""
    rows = cells.rows
    groups = (rows.system, rows.criterion, rows.stratum, rows.split, *rows.slices)
    keys = [cells.group(pick) for pick in groups if pick]
    keys += [exact_key(rows, rows.cluster)] if rows.cluster else []
    said = [(key.codes, ~key.empty) for key in keys]
    said += [(cells.judges.gist(codes), cells.judges.filled(codes)) for codes in cells.judges.codes]
    for failed in filter(None, (cells.failed_calls, *cells.error_messages)):
        said.append((failed.rows.astype(np.int8), failed.rows))
    columns = [
        np.where(filled, codes, ABSENT)
        for codes, filled in said
        if filled[home[ours]].any() and filled[home[~ours]].any()
    ]
    kind = combine([np.zeros(len(home), np.int32), *(codes[home] for codes in columns)])
    # With its kinds under the row's other criteria, so that all criteria lose the same items.
    together = np.zeros(bound(whole), np.uint64)
    np.add.at(together, whole, random_keys(bound(kind), 0)[kind])
    return combine([kind, np.unique(together, return_inverse=True)[1][whole]]).astype(np.intp)


def _shared_out(wanted: Floats, kind: Indexes, count: Floats) -> Floats:
    """How many items each row gives up, the earlier rows of a kind going first."""
    order = np.argsort(kind, kind="stable")
    earlier, held = np.empty(len(kind)), totals(kind, count, len(wanted))
    earlier[order] = count[order].cumsum() - count[order]
    given: Floats = np.clip(wanted[kind] - earlier + (held.cumsum() - held)[kind], 0, count)
    return given


def for_checks(
    cells: Cells, people: Sequence[Annotator], judges: Sequence[Annotator]
) -> tuple[Sequence[Annotator], Sequence[Annotator]]:
    """With each value once for each of its items, or in that proportion where those are very many.

    The questions about values then see what they would in the full file, in a bounded time.
    """
    if (count := next(one.count for one in (*people, *judges))) is None:
        return people, judges
    labelled = np.zeros(len(count), np.bool_)
    for person in people:
        labelled |= cells.people.filled(person.codes)
    of_labels = min(1.0, _STAND_INS / max(1.0, count[labelled].sum()))
    of_others = min(of_labels, _STAND_INS / max(1.0, count[~labelled].sum()))
    repeats = np.ceil(count * np.where(labelled, of_labels, of_others))
    at, each = unfolded(np.arange(len(count)), repeats), count / repeats
    return (
        [replace(one, count=each).take(at) for one in people],
        [replace(one, count=each).take(at) for one in judges],
    )
