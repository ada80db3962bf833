"""Drawing the next batch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from judge_calibrator import stored
from judge_calibrator.data.model import Groups
from judge_calibrator.errors import InputError
from judge_calibrator.figures import PROSE_ONLY
from judge_calibrator.frozen import frozen
from judge_calibrator.labelling import doubt
from judge_calibrator.labelling.criteria import one_at_a_time
from judge_calibrator.labelling.record import KIND, Batch, DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.spellings import quote
from judge_calibrator.stats.allocation import allocate, apportion
from judge_calibrator.stats.arrays import Codes, Flags, Floats, Indexes
from judge_calibrator.stats.clusters import totals
from judge_calibrator.stats.randomness import permutation

MAX_BATCH = 100_000
_SEEDS_APART = 2**40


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
        """Whether the draw is "uniform", or by "verdict", "score", "slice", "gap" or "auto"."""
        return self.record.allocation

    @cached_property
    def strata(self) -> Mapping[str, Stratum]:
        """Where the items come from, by name. A uniform draw has one stratum, "all"."""
        run, record = self.run, self.record
        strata = strata_of(run, record)
        places = run.rows, record.batches[-1].rows, list(record.rows.values())
        counts = (_tally(run, strata, np.isin(run.rows, rows)) for rows in places)
        return dict(zip(strata.names, map(Stratum, *counts), strict=True))

    @property
    def file_names(self) -> tuple[str, str, str]:
        """Of the sheet, the record and the tasks for Label Studio."""
        batch = self.batch
        return f"to-label-{batch}.csv", f"draw-{batch}.json", f"label-studio-{batch}.json"


def strata_of(run: Run, record: DrawRecord) -> Groups:
    """Each unit's stratum."""
    if not record.rates:
        return run.strata("uniform" if record.is_uniform else record.allocation, record.cuts)
    chances = doubt.Chances.after(record.batches, run)
    if chances.rates != [*record.rates.values()]:
        raise stored.damaged(KIND)
    codes = np.searchsorted(np.negative(chances.rates), -chances.of_unit)
    return Groups(codes.astype(np.int32), [*record.rates])


def _tally(run: Run, strata: Groups, among: Flags) -> list[int]:
    """How many of these items each stratum has."""
    counts: list[int] = np.bincount(
        strata.codes[run.unit[among]], minlength=len(strata.names)
    ).tolist()
    return counts


class Known(NamedTuple):
    """What the labels so far say."""

    passed: Codes
    """Whether people passed each item."""
    variances: Callable[[], Floats | None]
    """How hard each unit's label is to predict. Only a draw by doubt asks."""


def draw_batch(
    run: Run,
    record: DrawRecord,
    known: Known,
    size: int,
    seed: int,
    allocation: str,
    floor: int,
) -> DrawRecord:
    """The record with one more batch."""
    if not 0 < size <= MAX_BATCH:
        raise InputError(f"Draw from 1 to {MAX_BATCH:,} items at a time.", "size")
    if record.allocation == "uniform":
        cuts = run.score_cuts() if allocation == "score" else []
        record = replace(record, allocation=allocation, cuts=cuts)
    elif allocation != record.allocation:
        problem = f"This draw is by {record.allocation}, and further batches must keep to that."
        raise InputError(problem, "allocate")
    is_drawn = run.with_twins(list(record.rows.values()))
    if is_drawn.all():
        raise InputError("Every item of the run has been drawn already.", "size")
    by_doubt = _by_doubt(run, record, known, is_drawn, size, seed) if allocation == "auto" else None
    return replace(
        record,
        batches=[
            *record.batches,
            by_doubt or _by_strata(run, record, known.passed, is_drawn, size, seed, floor),
        ],
        largest_whole=run.largest_whole,
        criteria=[*filter(None, run.criteria)],
        pair=run.pair,
    )


def _by_strata(
    run: Run, record: DrawRecord, passed: Codes, is_drawn: Flags, size: int, seed: int, floor: int
) -> Batch:
    strata = strata_of(run, record)
    sizes, drawn, passes, fails = (
        _tally(run, strata, run.to_label & among)
        for among in (True, is_drawn, passed == 1, passed == 0)
    )
    if record.allocation == "gap":
        quotas = apportion(size, sizes, drawn, run.for_gap.weights(passed), floor)
    else:
        quotas = allocate(size, sizes, drawn, [*zip(passes, fails, strict=True)], floor)
    order = permutation(len(run.unit_sizes), seed)
    order = order[~np.isin(order, run.unit[is_drawn])]
    waiting = (order[strata.codes[order] == stratum] for stratum in range(len(quotas)))
    chosen = [own[: _units(run, own, quota)] for own, quota in zip(waiting, quotas, strict=True)]
    return _batch(run, np.concatenate(chosen), seed)


def _by_doubt(
    run: Run, record: DrawRecord, known: Known, is_drawn: Flags, size: int, seed: int
) -> Batch | None:
    """None while there is too little to predict from."""
    so_far, packed = doubt.Chances.after(record.batches, run), ""
    bands = so_far.bands
    if so_far.are_stale(len(record.rows)) and (variances := known.variances()) is not None:
        packed = doubt.packed(bands := doubt.bands_of(variances))
    if bands is None:
        return None
    free = np.flatnonzero(totals(run.unit[is_drawn], size=len(bands)) == 0)
    # The units that one seed passed over are not those that it would pass over by chance again.
    own_seed = seed + _SEEDS_APART * (1 + len(record.batches))
    units, chances = doubt.further(so_far.of_unit, bands, free, _units(run, free, size), own_seed)
    batch = replace(_batch(run, units, seed), bands=packed, chances=chances)
    return replace(batch, rates=doubt.Chances.after([*record.batches, batch], run).rates)


def _units(run: Run, waiting: Indexes, labels: int) -> int:
    """The count is fixed before any cluster is seen, so that large ones are not favoured."""
    typical = run.unit_labels[waiting].mean() if len(waiting) else 1
    return max(min(labels, 1), round(labels / typical))


def _batch(run: Run, units: Indexes, seed: int) -> Batch:
    in_order = run.rows[np.isin(run.unit, units) & run.to_label]
    rows: list[int] = in_order[permutation(len(in_order), seed + 1)].tolist()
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
