"""Whether the labelled items look as the stated draw would leave them, going by the judges."""

from dataclasses import replace

import numpy as np

from judge_calibrator.data.model import BLANK_NAME, Groups, Items
from judge_calibrator.stats.arrays import Flags
from judge_calibrator.stats.clusters import times, totals
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.grades import Grades
from judge_calibrator.stats.twins import are_whole, leaders
from judge_calibrator.stats.uniformity import uniform_draw_p_value
from judge_calibrator.study import sampling
from judge_calibrator.study.draw import Draw
from judge_calibrator.study.sampling import DrawCheck

_MOST_TESTS = 5


def of_uniform_draw(draw: Draw) -> DrawCheck | None:
    """Labels that were chosen before a revision would lean by the earlier verdicts."""
    now = _of_verdicts(draw)
    then = _of_verdicts(replace(draw, items=draw.items.as_before)) if draw.items.before else None
    if not (now and then):
        return now
    if then.p_value < min(now.p_value, sampling.MENTION_BELOW):
        now = replace(then, group=f"{then.group}, in " * bool(then.group) + "its earlier version")
    return replace(now, p_value=min(1.0, 2 * min(now.p_value, then.p_value)))


def _of_verdicts(draw: Draw) -> DrawCheck | None:
    """The kind of verdict that differs most between the labelled items and the rest."""
    items, judge, design = draw.items, draw.items.judge, draw.design
    scored = (judge.level if judge.passed is None else judge.passed) >= 0
    if not scored.any():
        return None
    if (drawn := one_of_each_response(items)) is not None:
        scored &= drawn
    design = design if scored.all() else design.subset(scored)
    kinds = _kinds(items)
    tested = {kind: uniform_draw_p_value(design, hits) for kind, hits in kinds.items()}
    if not (found := [(p, kind) for kind, p in tested.items() if p is not None]):
        return None
    least, kind = min(found)
    p_value, group = min(1.0, least * len(found)), ""
    if draw.groups and p_value < sampling.MENTION_BELOW:
        parts = design.groups()
        p_values = [uniform_draw_p_value(part, kinds[kind]) for part in parts]
        worst = int(np.argmin([2 if p is None else p for p in p_values]))
        design, group = parts[worst], draw.groups.names[worst]
    table = totals(2 * design.labelled + design.take(kinds[kind]), design.count, 4).reshape(2, 2)
    run_rate, labelled_rate = (table[:, 1] / table.sum(axis=1)).tolist()
    return DrawCheck(labelled_rate, run_rate, p_value, group, kind, bool(items.classes.points))


def one_of_each_response(items: Items) -> Flags | None:
    """Where single labels were copied, a response was drawn once, however many items give it."""
    if items.twins is None or items.copied is None or not items.ids:
        return None
    twins = items.twins.astype(np.intp)
    return None if are_whole(items.ids.codes, twins, items.labelled) else leaders(twins)


def _kinds(items: Items) -> dict[str | None, Flags]:
    """The judge's passes, else its grades above each of a few bars, or its commonest classes."""
    names, judge, level = items.classes.names, items.judge, items.judge.level
    if judge.passed is not None and not items.sides:
        return {None: judge.passed == 1}
    uses = items.uses(level, level >= 0)
    if items.classes.points:
        shares = (np.arange(_MOST_TESTS) + 0.5) / _MOST_TESTS
        tops = np.searchsorted(uses.cumsum(), shares * uses.sum()).tolist()
        return {names[top]: level > top for top in tops}
    common = sorted(np.flatnonzero(uses).tolist(), key=lambda at: (-uses[at], names[at].casefold()))
    # Of two classes, each says all about the other.
    return {names[at]: level == at for at in common[: 1 if len(common) == 2 else _MOST_TESTS]}


def is_uneven_within_cells(design: Design, values: Grades | Flags) -> bool:
    """Whether the labelled items have higher or lower values than the rest of their own cells."""
    size = len(design.file_items)
    sums = totals(design.cell, times(values.astype(np.float64), design.count), size)
    means = sums / np.maximum(design.cell_items, 1)
    p_value = uniform_draw_p_value(replace(design, verdicts=1), values > means[design.cell])
    return p_value is not None and p_value < sampling.REFUSE_BELOW


def blanks(groups: Groups | None) -> Flags | None:
    """The items with nothing in this column, if there are any."""
    if not groups or BLANK_NAME not in groups.names:
        return None
    blank: Flags = groups.codes == groups.names.index(BLANK_NAME)
    return blank if blank.any() else None
