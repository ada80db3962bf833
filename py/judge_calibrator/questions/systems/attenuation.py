"""A second system that has only the judge's rate: what a measured gap allows one to claim."""

import math
from dataclasses import field

from judge_calibrator.figures import PROSE_ONLY, Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.rate import comparison
from judge_calibrator.questions.rate.calibration import Calibration

NO_SECOND_RATE = Refusal("no_second_rate", "The second system's judged rate is not given.")
_IMPOSSIBLE_GAP = Refusal(
    "above_one",
    "The judge's gap is larger than any true gap could produce at these error rates, so it cannot "
    "be erring alike on both systems.",
)


@frozen
class Attenuation:
    """Gaps are a's rate minus b's. The ceiling and floor do not bound the true gap."""

    a: str
    """The first system's name."""
    b: str
    """The second system's name."""
    judge_rate_b: float | None
    """The judge's pass rate on the second, if that is all there is of it."""
    measured_gap: Figure
    """The gap between the judge's two pass rates."""
    ceiling: Figure
    """The most that can be claimed: the measured gap divided by Youden's J."""
    floor: Figure
    """The least, which is zero."""
    min_change: float | None
    """The smallest change that matters, if one was given."""
    resolvable_change: Figure
    """The margin of their gap, were the second labelled like the first if it has no labels."""
    both_labelled: bool = field(default=False, metadata=PROSE_ONLY)


def attenuate(
    result: Calibration,
    a: str,
    b: str,
    judge_rate_b: float | None,
    min_change: float | None,
    true_gap: Figure | None = None,
) -> Attenuation:
    """`true_gap` is the one that the second system's own labels give, if it has any."""
    gap: Figure = NO_SECOND_RATE if judge_rate_b is None else result.judge_rate
    if isinstance(gap, Estimate) and judge_rate_b is not None:
        gap = Estimate(gap.value - judge_rate_b)
    ceiling = _ceiling(result, gap)
    resolvable = true_gap or result.pass_rate
    if isinstance(resolvable, Estimate) and resolvable.margin:
        resolvable = Estimate(resolvable.margin * (1 if true_gap else math.sqrt(2)))
    floor = ceiling if isinstance(ceiling, Refusal) else Estimate(0.0)
    return Attenuation(
        a, b, judge_rate_b, gap, ceiling, floor, min_change, resolvable, bool(true_gap)
    )


def _ceiling(result: Calibration, gap: Figure) -> Figure:
    j = result.agreement.youden_j
    # The identity already assumes that error rates carry over, so another run's will serve.
    carries_over = result.agreement_scope.is_the_run or result.study.draw.method.lends_recalls
    if isinstance(gap, Refusal):
        return gap
    if isinstance(result.pass_rate, Refusal) and not carries_over:
        return result.pass_rate
    if isinstance(j, Refusal):
        return j
    if refusal := comparison.uninformative(result.counts):
        return refusal
    if abs(gap.value) > j.value:
        return _IMPOSSIBLE_GAP
    return Estimate(gap.value / j.value)
