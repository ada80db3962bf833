"""How often the judge decides at all, beside how often it is right when it does."""

from dataclasses import field

from judge_calibrator.figures import PROSE_ONLY, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.stats.shares import proportion
from judge_calibrator.study.sampling import NO_VERDICTS
from judge_calibrator.study.study import Study


@frozen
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
    scored = study.items.judge.level >= 0
    found = judge_agreement.over_classes(study, study.design)
    return Abstention(
        study.items.tally(~scored),
        study.figure(proportion(study.design, scored), NO_VERDICTS),
        found
        if isinstance(found, Refusal)
        else study.figure(found.raw(), judge_agreement.NO_PAIRS),
        study.items.tally(judge_agreement.compared(study)),
    )
