"""Agreement class by class, for labels that are more than pass and fail."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from judge_calibrator.data.spellings import listing
from judge_calibrator.document.blocks import Block, HeatMap, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import out_of
from judge_calibrator.figures import Figure, Refusal
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.agreement.pass_fail import THIN_CLASS
from judge_calibrator.study import disputes
from judge_calibrator.study.study import Study, figure

TITLE = "Class by class"
TOPIC = "Errors"
HINT = ""
_UNUSED = Refusal("class_unused", "No human chose this label.")
_MOST_UNUSED_SHOWN = 11


@dataclass(frozen=True)
class ByClass:
    names: Sequence[str]
    confusion: Sequence[Sequence[int]]
    """As labelled: a row per human label, a column per verdict."""
    agreement: Mapping[str, Figure]
    """How often the judge agrees, where the humans chose that class."""
    dead: Sequence[str]
    """Classes that humans use and the judge never once gets right."""

    def describe(self, study: Study) -> list[Block]:
        rows = [
            Row(
                name,
                self.agreement[name],
                out_of(counts[index], sum(counts)),
                flag="dead class" if name in self.dead else "thin" * (0 < sum(counts) < THIN_CLASS),
            )
            for index, (name, counts) in enumerate(zip(self.names, self.confusion, strict=True))
        ]
        blocks: list[Block] = [
            HeatMap("Labels against verdicts; the diagonal agrees", self.names, self.confusion),
            IntervalChart("The judge agrees, by human label", rows, study.confidence, span=(0, 1)),
        ]
        if self.dead:
            warning = (
                f"The judge never gets {listing(self.dead)} right, which the overall agreement "
                "hides. Do not rely on it there: give its prompt examples, or merge the class."
            )
            blocks.insert(0, Sentence(warning, "notice"))
        return blocks


def applies(study: Study) -> bool:
    if study.items.classes.continuous:
        return False
    beyond_passing = len(study.items.classes.names) > 2 or study.passing is None
    return beyond_passing and bool(judge_agreement.compared(study).any())


def analyse(study: Study) -> ByClass:
    names, labels = study.items.classes.names, study.items.human.level
    table = disputes.confusion(labels, disputes.on_classes(study), study.judge.level, len(names))
    is_used = (table.sum(axis=0) + table.sum(axis=1) > 0) | (len(names) <= _MOST_UNUSED_SHOWN)
    shown = np.flatnonzero(is_used).tolist()
    found = judge_agreement.over_classes(study, study.design)
    ever_right = np.unique(study.judge.level[judge_agreement.siding(study) > 0])
    return ByClass(
        [names[level] for level in shown],
        table[np.ix_(shown, shown)].tolist(),
        {
            names[level]: found
            if isinstance(found, Refusal)
            else figure(found.of_class(level), _UNUSED)
            for level in shown
        },
        [names[level] for level in shown if table[level].any() and level not in ever_right],
    )


describe = ByClass.describe
