"""Agreement class by class, for labels that are more than pass and fail."""

from collections.abc import Mapping, Sequence

import numpy as np

from judge_calibrator.figures import Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.study import annotations
from judge_calibrator.study.study import Study

_UNUSED = Refusal("class_unused", "No human chose this label.")
_MOST_UNUSED_SHOWN = 11


@frozen
class ByClass:
    names: Sequence[str]
    """The classes, in the order of `confusion`."""
    confusion: Sequence[Sequence[int]]
    """As labelled: a row per human label, a column per verdict."""
    agreement: Mapping[str, Figure]
    """Each class's recall: how often the judge agrees where the humans chose it."""
    dead: Sequence[str]
    """Classes that humans use and the judge never once gets right."""


def applies(study: Study) -> bool:
    if study.items.classes.continuous:
        return False
    beyond_passing = len(study.items.classes.names) > 2 or study.items.passing is None
    return beyond_passing and bool(judge_agreement.compared(study).any())


def analyse(study: Study) -> ByClass:
    names, labels = study.items.classes.names, study.items.human.level
    table = annotations.confusion(
        labels, study.annotations.on_classes, study.items.judge.level, len(names), study.items.count
    )
    is_used = (table.sum(axis=0) + table.sum(axis=1) > 0) | (len(names) <= _MOST_UNUSED_SHOWN)
    shown = np.flatnonzero(is_used).tolist()
    found = judge_agreement.over_classes(study, study.design)
    ever_right = np.unique(study.items.judge.level[judge_agreement.siding(study) > 0])
    return ByClass(
        [names[level] for level in shown],
        table[np.ix_(shown, shown)].tolist(),
        {
            names[level]: found
            if isinstance(found, Refusal)
            else study.figure(found.of_class(level), _UNUSED)
            for level in shown
        },
        [names[level] for level in shown if table[level].any() and level not in ever_right],
    )
