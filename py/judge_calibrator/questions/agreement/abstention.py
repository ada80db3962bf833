"""How often the judge decides at all, beside how often it is right when it does."""

from dataclasses import dataclass, field

import numpy as np

from judge_calibrator.figures import PROSE_ONLY, Figure, Refusal
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.rate.calibration import NO_VERDICTS
from judge_calibrator.stats import rates
from judge_calibrator.study.study import Study, figure


@dataclass(frozen=True)
class Abstention:
    unscored: int
    """Items with no usable verdict."""
    decided: Figure
    """The share of items that have one."""
    accuracy_among_decided: Figure
    """Raw agreement with the humans on those."""
    compared: int = field(metadata=PROSE_ONLY, repr=False)
    """How many labels that rests on."""


def applies(study: Study) -> bool:
    return bool(study.items.judges)


def analyse(study: Study) -> Abstention:
    scored = study.judge.level >= 0
    found = judge_agreement.over_classes(study, study.design)
    return Abstention(
        study.size - int(np.count_nonzero(scored)),
        figure(rates.proportion(study.design, scored, study.confidence), NO_VERDICTS),
        found if isinstance(found, Refusal) else figure(found.raw(), judge_agreement.NO_PAIRS),
        int(np.count_nonzero(judge_agreement.compared(study))),
    )
