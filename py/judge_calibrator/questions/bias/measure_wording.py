"""What the checks share in speaking of a difference in the outcome."""

from typing import NamedTuple

from judge_calibrator.document.numbers import POINTS, SCORE, Unit, decimal, points
from judge_calibrator.figures import Estimate, Figure
from judge_calibrator.questions.bias.measure import measure_of
from judge_calibrator.study.study import Study

_SCORE_GAP = Unit(lambda gap: "+" * (gap >= 0.005) + decimal(gap, 2))


class Terms(NamedTuple):
    measure: str = "pass rate"
    graded: bool = False
    sign: int = 1

    @property
    def unit(self) -> Unit:
        return _SCORE_GAP if self.graded else POINTS

    def size(self, gap: float) -> str:
        return SCORE.write(abs(gap)) if self.graded else points(gap)


def terms(study: Study) -> Terms:
    if (scale := measure_of(study)) and scale.graded:
        return Terms("mean score", True, scale.sign)
    return Terms("win rate of A") if study.items.sides else Terms()


def no_sign(what: str, found: Figure, scale: Terms) -> str:
    """No sign is not proof of none, so say how much could still be there."""
    if not isinstance(found, Estimate) or found.low is None or found.high is None:
        return "cannot tell yet."
    return f"no sign of {what}; up to {scale.size(max(found.high, -found.low))} could be missed."
