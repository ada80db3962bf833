"""For a judge that picks the better of two responses: how often humans would pick each."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from judge_calibrator.data.model import Items
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.rate import refusals
from judge_calibrator.stats.arrays import Flags
from judge_calibrator.stats.clusters import counts_at
from judge_calibrator.stats.mean import mean
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.stats.shares import proportion
from judge_calibrator.study.annotations import Annotations, chosen_by
from judge_calibrator.study.sampling import NO_VERDICTS
from judge_calibrator.study.study import Study


@frozen
class WinRate:
    """Shares of all comparisons."""

    a_wins: Figure
    """The share in which humans would pick A."""
    b_wins: Figure
    """The same for B."""
    ties: Figure | None
    """None where nobody can say "tie"."""
    lead: Figure
    """A's share minus B's."""
    judge: Mapping[str, Figure]
    """The same shares, uncorrected, of all scored comparisons."""
    judge_b_rate: Figure
    """B's win rate by the judge, uncorrected: a tie counts half, and a weight as it is given."""


def applies(study: Study) -> bool:
    """Whether the labels choose between two responses."""
    return study.items.sides is not None


def analyse(study: Study) -> WinRate:
    items, outcomes = study.items, _outcomes(study.items)

    def refused(why: Refusal, judged: Mapping[str, Figure]) -> WinRate:
        return WinRate(why, why, why if "ties" in outcomes else None, why, judged, b_rate)

    b_rate = refusals.many_systems(items.positions) if items.positions else _judge_b_rate(study)
    if items.positions:
        return refused(refusals.many_systems(items.positions), {})
    scored = study.design.subset(items.judge.level >= 0)
    judged = {
        key: study.figure(proportion(scored, classes[items.judge.level]), NO_VERDICTS)
        for key, classes in outcomes.items()
    }
    if study.audit.refusal or study.draw.method.is_case_control:
        return refused(study.audit.refusal or refusals.BY_LABEL_NO_WINS, judged)
    won = {key: study.measured(_Chosen(key)) for key in outcomes}
    won["lead"] = won["a_wins"].minus(won["b_wins"])
    fits = {key: mean(study.strata_for(one), one, study.is_of_run) for key, one in won.items()}
    found = {key: study.figure(fit, refusals.ALL_UNSURE) for key, fit in fits.items()}
    a, b, ties = found["a_wins"], found["b_wins"], found.get("ties")
    if isinstance(a, Estimate) and isinstance(b, Estimate) and isinstance(ties, Estimate):
        # An unsure label is already half A's and half B's, and the shares must add up.
        ties = replace(ties, value=max(ties.low or 0.0, 1 - a.value - b.value))
    return WinRate(a, b, ties, found["lead"], judged, b_rate)


def _judge_b_rate(study: Study) -> Figure:
    items, level = study.items, study.items.judge.level
    assert items.sides
    if not (scored := level >= 0).any():
        return NO_VERDICTS
    won = np.select([level == side for side in items.sides], [0.0, 1.0], 0.5)
    if items.leaning is not None:
        # A weight stands unless `value_map` has given its side another meaning.
        won = np.where(np.abs(items.leaning - won) < 0.5 * (won != 0.5), items.leaning, won)
    return Estimate(float(np.average(won[scored], weights=counts_at(items.count, scored))))


@frozen
class _Chosen:
    key: str

    def __call__(self, items: Items) -> Outcome:
        votes = Annotations(items).on_classes
        return chosen_by(items.human.level, votes, _outcomes(items)[self.key])


def _outcomes(items: Items) -> dict[str, Flags]:
    """The classes of each outcome. Any that names neither response is a tie."""
    assert items.sides
    levels = np.arange(len(items.classes.names))
    a, b = (levels == side for side in items.sides)
    return {"a_wins": a, "b_wins": b} | ({"ties": ~a & ~b} if len(levels) > 2 else {})
