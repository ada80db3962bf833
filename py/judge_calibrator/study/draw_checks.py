"""Whether the labelled items look as the stated draw would leave them, going by the judges."""

from dataclasses import replace

import numpy as np

from judge_calibrator.data.keys import BLANK_NAME
from judge_calibrator.data.model import Groups, Items, Ratings
from judge_calibrator.data.spellings import quote
from judge_calibrator.document.numbers import counted
from judge_calibrator.stats.clusters import totals
from judge_calibrator.stats.design import Design, Flags
from judge_calibrator.stats.post_strata import Grades
from judge_calibrator.stats.uniformity import uniform_draw_p_value
from judge_calibrator.study import sampling
from judge_calibrator.study.sampling import DrawCheck

_MOST_TESTS = 5


def of_uniform_draw(
    design: Design, items: Items, judge: Ratings, groups: Groups | None
) -> DrawCheck | None:
    """The kind of verdict that differs most between the labelled items and the rest."""
    scored = (judge.level if judge.passed is None else judge.passed) >= 0
    if not scored.any():
        return None
    design = design if scored.all() else design.subset(scored)
    kinds = _kinds(items, judge)
    tested = {does: uniform_draw_p_value(design, hits) for does, hits in kinds.items()}
    if not (found := [(p, does) for does, p in tested.items() if p is not None]):
        return None
    least, does = min(found)
    p_value, where = min(1.0, least * len(found)), ""
    if groups and p_value < sampling.MENTION_BELOW:
        parts = design.groups()
        p_values = [uniform_draw_p_value(part, kinds[does]) for part in parts]
        worst = int(np.argmin([2 if p is None else p for p in p_values]))
        design, where = parts[worst], f"in {groups.names[worst]}, "
    among = design.take(kinds[does])
    rates = among[design.labelled].mean(), among[~design.labelled].mean()
    return DrawCheck(float(rates[0]), float(rates[1]), p_value, where, does)


def _kinds(items: Items, judge: Ratings) -> dict[str, Flags]:
    """By what the judge does to them: its passes, else its higher grades or commonest classes."""
    if judge.passed is not None and not items.sides:
        return {"passes": judge.passed == 1}
    names, level = items.classes.names, judge.level
    uses = np.bincount(level[level >= 0])
    if items.classes.points:
        shares = (np.arange(_MOST_TESTS) + 0.5) / _MOST_TESTS
        tops = np.searchsorted(uses.cumsum(), shares * uses.sum()).tolist()
        return {f"gives over {names[top]} to": level > top for top in tops}
    common = sorted(np.flatnonzero(uses).tolist(), key=lambda at: (-uses[at], names[at].casefold()))
    # Of two classes, each says all about the other.
    tested = common[: 1 if len(common) == 2 else _MOST_TESTS]
    return {f"says {quote(names[at])} of": level == at for at in tested}


def is_uneven_within_cells(design: Design, values: Grades | Flags) -> bool:
    """Whether the labelled items have higher or lower values than the rest of their own cells."""
    size = len(design.file_items)
    means = totals(design.cell, values.astype(np.float64), size) / np.maximum(design.cell_items, 1)
    p_value = uniform_draw_p_value(replace(design, verdicts=1), values > means[design.cell])
    return p_value is not None and p_value < sampling.REFUSE_BELOW


def size_cautions(design: Design) -> list[str]:
    sized = design.by_size
    if not sized.size_limits:
        return []
    said = f"Clusters of over {counted(sized.size_limits[0], 'item')} are weighted apart, by size."
    items, labels = (totals(sized.size_class, n) for n in (sized.cell_items, sized.cell_labels))
    if unseen := int(items[labels == 0].sum()):
        said += (
            f" No cluster like those that hold {counted(unseen, 'item')} has a label, so the "
            "interval allows for their being all good or all bad. Label some items from them."
        )
    return [said]


def blanks(groups: Groups | None) -> Flags | None:
    """The items with nothing in this column, if there are any."""
    if not groups or BLANK_NAME not in groups.names:
        return None
    blank: Flags = groups.codes == groups.names.index(BLANK_NAME)
    return blank if blank.any() else None
