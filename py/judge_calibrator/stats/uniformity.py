"""Whether the labelled items look like a uniform draw, going by the judge's verdicts."""

import math

import numpy as np

from judge_calibrator.stats.arrays import Flags, Floats
from judge_calibrator.stats.binomial import same_rate_p_value
from judge_calibrator.stats.clusters import counts_at, ratio_of_squares, renumber, times, totals
from judge_calibrator.stats.design import Design

_FEWEST_CLUSTERS = 20


def uniform_draw_p_value(design: Design, judge_passed: Flags) -> float | None:
    """Test within each group and over all of them, with Bonferroni's correction.

    None where no group has both labelled and unlabelled items.
    """
    if design.labelled.all():
        return None
    parts = [_p_value(group, judge_passed) for group in design.groups()]
    tested = [p for p in parts if p is not None]
    if len(tested) < 2:
        return tested[0] if tested else None
    return min(1.0, 2 * min(len(tested) * min(tested), pooled_p_value(design, judge_passed)))


def pooled_p_value(design: Design, hits: Flags) -> float:
    """Over all groups together. 1 where there is nothing to compare."""
    found = _p_value(design, hits)
    return 1.0 if found is None else found


def _p_value(design: Design, judge_passed: Flags) -> float | None:
    """Fisher's test against the rate that the labels' groups have among their other items."""
    # A fair draw of clusters may miss the few large ones, so like is compared with like.
    passed, sized = design.take(judge_passed), design.by_size
    cells = np.flatnonzero(sized.cell_items)
    kinds = cells // sized.verdicts * (len(sized.size_limits) + 1) + sized.size_class[cells]
    # Numbered afresh, so that one group's test does not take time for all the others.
    of_cell = np.zeros(len(sized.cell_items), np.intp)
    of_cell[cells], kept = renumber(kinds, len(of_cell))
    group, groups = of_cell[sized.cell], len(kept)
    counts = totals(4 * group + 2 * design.labelled + passed, design.count, 4 * groups).reshape(
        -1, 2, 2
    )
    sizes = counts.sum(axis=2)
    testable = sizes.all(axis=1)
    if not testable.any():
        return None
    (others, labels), (other_passes, passes) = sizes[testable].T, counts[testable, :, 1].T
    labelled = float(labels.sum())
    run = labelled**2 / float(labels**2 @ (1 / others))
    run_rate = float(labels @ (other_passes / others)) / labelled
    effect = 1.0
    if design.cluster is not None:
        items = np.maximum(sizes.sum(axis=1), 1)
        contrast = (design.labelled - (sizes[:, 1] / items)[group]) * testable[group]
        errors = (passed - (counts[:, :, 1].sum(axis=1) / items)[group]) * testable[group]
        row_contrast, row_errors = times(contrast, design.count), times(errors, design.count)
        worst = ratio_of_squares(
            totals(design.cluster, row_contrast), float(contrast @ row_contrast)
        )
        likeness = _likeness(
            totals(design.cluster, row_errors),
            float(errors @ row_errors),
            totals(design.cluster[testable[group]], counts_at(design.count, testable[group])),
        )
        effect = 1 + likeness * max(0.0, worst - 1)
    trials, run_trials = max(1, round(labelled / effect)), max(1, round(run / effect))
    return same_rate_p_value(
        round(trials * float(passes.sum()) / labelled),
        trials,
        round(run_trials * run_rate),
        run_trials,
    )


def _likeness(errors: Floats, item_squares: float, sizes: Floats) -> float:
    """The correlation within clusters, raised where a few odd clusters make the tails heavy."""
    typical = ratio_of_squares(sizes, float(sizes.sum()))
    squares = errors * errors
    spread, count = float(squares.sum()), np.count_nonzero(sizes)
    if typical <= 1 or spread < 1e-18:
        return 0.0
    if count < _FEWEST_CLUSTERS:
        return 1.0
    # Fourth cumulant over second: the squared size of the jumps that make up a sum.
    jump = math.sqrt(max(0.0, float(squares @ squares) / spread - 3 * spread / count))
    effect = max(spread / item_squares, jump) * (1 + _FEWEST_CLUSTERS / count)
    return min(1.0, max(0.0, (effect - 1) / (typical - 1)))
