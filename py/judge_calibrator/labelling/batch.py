"""Drawing the next batch."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property, partial

import numpy as np

from judge_calibrator.data.model import Groups
from judge_calibrator.errors import InputError
from judge_calibrator.figures import PROSE_ONLY
from judge_calibrator.frozen import frozen
from judge_calibrator.labelling.criteria import one_at_a_time
from judge_calibrator.labelling.record import Batch, DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.spellings import quote
from judge_calibrator.stats.allocation import allocate, apportion
from judge_calibrator.stats.arrays import Codes, Flags
from judge_calibrator.stats.randomness import permutation

MAX_BATCH = 100_000


@frozen
class Stratum:
    """A group of items within which the draw is uniform."""

    items: int
    """How many the run has."""
    batch: int
    """How many are in this batch."""
    drawn: int
    """How many are in all batches so far."""


@frozen
class Draw:
    """A run, and the batches drawn from it so far."""

    run: Run = field(metadata=PROSE_ONLY)
    record: DrawRecord = field(metadata=PROSE_ONLY)

    @property
    def batch(self) -> int:
        """The newest batch's number, from 1."""
        return len(self.record.batches)

    @property
    def size(self) -> int:
        """How many items it has."""
        return len(self.record.batches[-1].rows)

    @property
    def seed(self) -> int:
        """The seed that draws it again."""
        return self.record.batches[-1].seed

    @property
    def allocation(self) -> str:
        """Whether the draw is "uniform", or by "verdict", "score", "slice" or "gap"."""
        return self.record.allocation

    @cached_property
    def strata(self) -> Mapping[str, Stratum]:
        """Where the items come from, by name. A uniform draw has one stratum, "all"."""
        run, record = self.run, self.record
        strata = run.strata(record.allocation, record.cuts)
        places = run.rows, record.batches[-1].rows, list(record.rows.values())
        counts = (_tally(run, strata, np.isin(run.rows, rows)) for rows in places)
        return dict(zip(strata.names, map(Stratum, *counts), strict=True))

    @property
    def file_names(self) -> tuple[str, str, str]:
        """Of the sheet, the record and the tasks for Label Studio."""
        batch = self.batch
        return f"to-label-{batch}.csv", f"draw-{batch}.json", f"label-studio-{batch}.json"


def _tally(run: Run, strata: Groups, among: Flags) -> list[int]:
    """How many of these items each stratum has."""
    counts: list[int] = np.bincount(
        strata.codes[run.unit[among]], minlength=len(strata.names)
    ).tolist()
    return counts


def draw_batch(
    run: Run,
    record: DrawRecord,
    labels: Codes | None,
    size: int,
    seed: int,
    allocation: str,
    floor: int,
) -> DrawRecord:
    """The record with one more batch. `labels` says which items have been passed or failed."""
    if not 0 < size <= MAX_BATCH:
        raise InputError(f"Draw from 1 to {MAX_BATCH:,} items at a time.", "size")
    if record.allocation == "uniform":
        cuts = run.score_cuts() if allocation == "score" else []
        record = replace(record, allocation=allocation, cuts=cuts)
    elif allocation != record.allocation:
        problem = f"This draw is by {record.allocation}, and further batches must keep to that."
        raise InputError(problem, "allocate")
    strata = run.strata(record.allocation, record.cuts)
    per_stratum = partial(_tally, run, strata)
    is_drawn = run.with_twins(list(record.rows.values()))
    if is_drawn.all():
        raise InputError("Every item of the run has been drawn already.", "size")
    known = np.full(len(run.rows), -1) if labels is None else labels
    sizes, drawn, passes, fails = (
        per_stratum(run.to_label & among) for among in (True, is_drawn, known == 1, known == 0)
    )
    if record.allocation == "gap":
        quotas = apportion(size, sizes, drawn, run.for_gap.weights(known), floor)
    else:
        quotas = allocate(size, sizes, drawn, [*zip(passes, fails, strict=True)], floor)

    order = permutation(len(run.unit_sizes), seed)
    order = order[~np.isin(order, run.unit[is_drawn])]
    chosen = []
    for stratum, quota in enumerate(quotas):
        waiting = order[strata.codes[order] == stratum]
        # The count is fixed before any cluster is seen, so that large ones are not favoured.
        typical = run.unit_labels[waiting].mean() if len(waiting) else 1
        chosen.append(waiting[: max(min(quota, 1), round(quota / typical))])
    rows = run.rows[np.isin(run.unit, np.concatenate(chosen)) & run.to_label]
    shuffled = rows[permutation(len(rows), seed + 1)].tolist()
    return replace(
        record,
        batches=[*record.batches, _batch(run, shuffled, seed)],
        largest_whole=run.largest_whole,
        criteria=[*filter(None, run.criteria)],
        pair=run.pair,
    )


def _batch(run: Run, rows: list[int], seed: int) -> Batch:
    turns = permutation(len(rows), seed + 2).tolist()
    flipped = [row for row, turn in zip(rows, turns, strict=True) if run.pair and turn % 2]
    lacking = {}
    for name in filter(None, run.criteria):
        pairs = list(zip(rows, run.rows_under(name, rows), strict=True))
        _check_one_reading(run, [pair for pair in pairs if pair[1] >= 0])
        if absent := [row for row, own in pairs if own < 0]:
            lacking[name] = absent
    return Batch(run.code(rows), seed, rows, flipped, lacking)


def _check_one_reading(run: Run, pairs: Sequence[tuple[int, int]]) -> None:
    """Each pair is the row that a rater reads, and a row that is labelled by it."""
    for column in (*run.shown, *run.pair):
        read, labelled = (run.table.cells(column, [pair[at] for pair in pairs]) for at in (0, 1))
        if any(own and own.split() != one.split() for one, own in zip(read, labelled, strict=True)):
            why = f"An item's {quote(column)} is not the same under every criterion."
            raise one_at_a_time([*run.criteria], why)
