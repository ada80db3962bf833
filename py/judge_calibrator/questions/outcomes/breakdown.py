"""An outcome's true mean overall, in each system and slice, and between systems."""

from collections.abc import Mapping, Sequence
from dataclasses import field

from judge_calibrator.figures import PROSE_ONLY, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.estimands import Estimand
from judge_calibrator.questions.outcomes.declared import FURTHER
from judge_calibrator.questions.slices import slices
from judge_calibrator.questions.systems import gaps, ranking, refusals
from judge_calibrator.questions.systems.gaps import Gap, RefusedGap
from judge_calibrator.study import parts
from judge_calibrator.study.study import Study


@frozen
class Breakdown:
    overall: Figure
    """Over all items, with several systems each weighted by its rows."""
    systems: Mapping[str, Figure] = field(default_factory=dict)
    """With several systems: each one's, from its own labels."""
    gaps: Sequence[Gap | RefusedGap] = ()
    """The gap between every two of those."""
    slices: Mapping[str, Mapping[str, Figure]] = field(default_factory=dict)
    """By column, then by value."""
    span: tuple[float, float] = field(default=(0, 1), metadata=PROSE_ONLY)
    lower_is_better: bool = field(default=False, metadata=PROSE_ONLY)
    labels: int = field(default=0, metadata=PROSE_ONLY)


Outcomes = dict[str, Breakdown]
"""By the outcome's key."""


def applies(study: Study) -> bool:
    """Whether there is more to show than the overall figure, which has a section of its own."""
    is_divided = bool(study.items.slices) or ranking.applies(study)
    return is_divided and bool(_estimands([study], across_criteria=False))


def analyse(study: Study, systems: Mapping[str, Study]) -> Outcomes:
    estimands = _estimands([study], across_criteria=False)
    return {key: _of(study, estimand, systems) for key, estimand in estimands.items()}


def across_criteria(studies: Mapping[str, Study]) -> Outcomes:
    if len(studies) < 2 or not (estimands := _estimands([*studies.values()], across_criteria=True)):
        return {}
    joint = parts.joint(studies)
    if isinstance(joint, Refusal):
        return dict.fromkeys(estimands, Breakdown(joint))
    systems = parts.by_system(joint) if ranking.applies(joint) else {}
    return {key: _of(joint, estimand, systems) for key, estimand in estimands.items()}


def _estimands(studies: Sequence[Study], across_criteria: bool) -> dict[str, Estimand]:
    return {
        key: one.estimand
        for key, one in FURTHER.items()
        if one.across_criteria == across_criteria and any(map(one.applies, studies))
    }


def _of(study: Study, estimand: Estimand, systems: Mapping[str, Study]) -> Breakdown:
    fits = {
        name: estimand.fit(part) if part.items.labels else refusals.UNLABELLED
        for name, part in systems.items()
    }
    outcome = estimand.outcome(study)
    if isinstance(outcome, Refusal):
        return Breakdown(outcome)
    return Breakdown(
        study.figure(estimand.fit(study)),
        {name: study.figure(fit) for name, fit in fits.items()},
        gaps.between(fits, systems, estimand)[0],
        {
            c: slices.of_estimand(study, estimand, groups)
            for c, groups in study.items.slices.items()
        },
        (outcome.low, outcome.high),
        outcome.is_graded and study.items.human.lower_is_better,
        study.items.labels,
    )
