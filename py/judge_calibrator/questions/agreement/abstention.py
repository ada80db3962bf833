"""How often the judge decides at all, beside how often it is right when it does."""

from dataclasses import dataclass

import numpy as np

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import counted, out_of
from judge_calibrator.figures import Figure, Refusal
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.rate.calibration import NO_VERDICTS
from judge_calibrator.stats import rates
from judge_calibrator.study.study import Study, figure

TITLE = "When the judge gives no verdict"
TOPIC = "Errors"
HINT = ""


@dataclass(frozen=True)
class Abstention:
    unscored: int
    decided: Figure
    accuracy_among_decided: Figure

    def describe(self, study: Study) -> list[Block]:
        if not self.unscored:
            return [Sentence("The judge gave a usable verdict on every item.")]
        compared = int(np.count_nonzero(judge_agreement.compared(study)))
        rows = [
            Row(
                "Items decided",
                self.decided,
                out_of(study.size - self.unscored, study.size),
                "decided",
            ),
            Row("Right, among those", self.accuracy_among_decided, counted(compared, "label")),
        ]
        return [
            Sentence(
                f"{counted(self.unscored, 'item has', 'items have')} no usable verdict. Such items "
                "are neither passes nor fails: the pass rate treats them as a group of their own, "
                "and agreement leaves them out. A judge can look accurate by skipping hard cases, "
                "so read these two together."
            ),
            IntervalChart("Deciding, and being right", rows, study.confidence),
        ]


def applies(study: Study) -> bool:
    return bool(study.items.judges)


def analyse(study: Study) -> Abstention:
    scored = study.judge.level >= 0
    found = judge_agreement.over_classes(study, study.design)
    return Abstention(
        study.size - int(np.count_nonzero(scored)),
        figure(rates.proportion(study.design, scored, study.confidence), NO_VERDICTS),
        found if isinstance(found, Refusal) else figure(found.raw(), judge_agreement.NO_PAIRS),
    )


describe = Abstention.describe
