"""Matched probes: copies of an item with one thing changed, kept apart from production."""

from dataclasses import replace

import numpy as np

from judge_calibrator.data.account import Account
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import ABSENT, Codes, bound, combine, first_of, repeated
from judge_calibrator.data.layout import Layout
from judge_calibrator.data.model import Groups, Items, Probes, Ratings
from judge_calibrator.errors import InputError
from judge_calibrator.spellings import quote


def set_aside(cells: Cells, layout: Layout, chosen: Codes | slice) -> tuple[Codes, Codes]:
    """The chosen items that are production, and those that are probes."""
    rows = cells.rows
    if not (rows.ids and rows.judges):
        raise InputError(
            "probes need verdicts, and an id that each shares with its original.",
            "judge" if rows.ids else "id",
        )
    items = np.arange(len(layout.home))[chosen]
    is_probe = cells.changes[layout.home[items]] > 0
    if is_probe.all():
        raise InputError(
            f"{quote(rows.probe.name)} marks every row as a probe. Leave it blank, or write "
            '"original", on the rows that the probes were made from.',
            "probe",
        )
    return items[~is_probe], items[is_probe]


def with_probes(
    items: Items,
    parts: tuple[Codes, Codes],
    said: tuple[Ratings, Ratings],
    cells: Cells,
    layout: Layout,
    account: Account,
) -> Items:
    """`parts` is from `set_aside`; `said` has the probes' human labels and verdicts."""
    assert cells.ids
    (production, probes), (label, after) = parts, said
    ours, theirs = layout.home[production], layout.home[probes]
    key = combine([cells.ids.codes, *cells.shared(cells.rows.system)])
    single = np.flatnonzero(~repeated(key[ours]) & ~cells.ids.empty[ours])
    original = first_of(key[ours[single]], single, bound(key))[key[theirs]]
    before = next(iter(items.judges.values())).take(original)
    first_label = items.human.level[original]
    count = np.ones(cells.rows.size) if cells.rows.count is None else cells.rows.count
    faults = {
        "probe shares its id with no original, or with several": original == ABSENT,
        "probe or its original stands for several items": (count[theirs] > 1)
        | (count[ours[original]] > 1),
        "probe or its original has no usable verdict": (before.level < 0) | (after.level < 0),
        "probe and its original have different human labels": (label.level >= 0)
        & (first_label >= 0)
        & (label.level != first_label),
    }
    usable = np.ones(len(probes), np.bool_)
    for reason, faulty in faults.items():
        at = layout.rows_of(probes[usable & faulty])
        account.note(at, reason, cells.ids.name_at, left_out=True)
        usable &= ~faulty
    at = layout.rows_of(probes[usable])
    account.note(at, "probe, used only in the check for bias", left_out=True)
    if not usable.any():
        return items
    change = Groups(*cells.named_codes(cells.rows.probe, theirs[usable]))
    cluster = (original if items.cluster is None else items.cluster[original])[usable]
    return replace(items, probes=Probes(change, before.take(usable), after.take(usable), cluster))
