"""Drawing the next batch."""

from dataclasses import replace

import numpy as np

from judge_calibrator.errors import InputError
from judge_calibrator.labelling.record import Batch, DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.stats.allocation import allocate
from judge_calibrator.stats.design import Codes
from judge_calibrator.stats.randomness import permutation

MAX_BATCH = 100_000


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
    of_item = strata.codes[run.unit]

    def per_stratum(among: object) -> list[int]:
        counts: list[int] = np.bincount(
            of_item[np.asarray(among)], minlength=len(strata.names)
        ).tolist()
        return counts

    is_drawn = np.isin(run.rows, list(record.rows.values()))
    if is_drawn.all():
        raise InputError("Every item of the run has been drawn already.", "size")
    known = np.full(len(of_item), -1) if labels is None else labels
    outcomes = list(zip(per_stratum(known == 1), per_stratum(known == 0), strict=True))
    quotas = allocate(size, per_stratum(is_drawn | True), per_stratum(is_drawn), outcomes, floor)

    order = permutation(len(run.unit_sizes), seed)
    order = order[~np.isin(order, run.unit[is_drawn])]
    chosen = []
    for stratum, quota in enumerate(quotas):
        waiting = order[strata.codes[order] == stratum]
        # The count is fixed before any cluster is seen, so that large ones are not favoured.
        typical = run.unit_sizes[waiting].mean() if len(waiting) else 1
        chosen.append(waiting[: max(min(quota, 1), round(quota / typical))])
    rows = run.rows[np.isin(run.unit, np.concatenate(chosen))]
    shuffled = rows[permutation(len(rows), seed + 1)].tolist()
    batches = [*record.batches, Batch(run.code(shuffled), seed, shuffled)]
    return replace(record, batches=batches, largest_whole=run.largest_whole)
