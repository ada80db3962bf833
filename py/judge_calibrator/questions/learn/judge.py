"""How a judge's two kinds of error move the rate that it reports."""

from itertools import accumulate, pairwise

from judge_calibrator.figures import Estimate
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.learn import CONFIDENCE, Scenario
from judge_calibrator.stats.binomial import wilson
from judge_calibrator.stats.planning import outcome_shares
from judge_calibrator.stats.stratified import two_by_two_rate

RIGHT, _WRONG = 241, 259
SHOWN = RIGHT + _WRONG

GSM8K_JUDGES = {
    name: (RIGHT / SHOWN, passed / RIGHT, caught / _WRONG)
    for name, passed, caught in (
        ("Haiku, direct", 91, 221),
        ("Haiku, reasoned", 240, 254),
        ("Sonnet, direct", 239, 254),
        ("Sonnet, reasoned", 239, 256),
    )
}
"""The true rate and both recalls, from the published counts."""


@frozen
class Expected:
    """The calculator's answers at a scenario's expected counts."""

    shares: tuple[float, ...]
    """Of tp, fp, fn and tn."""
    counts: list[int]
    """The same out of `SHOWN`, rounded so that they still add up."""
    judge_rate: Estimate
    """Of the run, uncorrected."""
    pass_rate: Estimate
    """Corrected by the labels."""
    human_only: Estimate
    """From the labels alone."""


def expect(scenario: Scenario) -> Expected:
    tp, fp, fn, tn = shares = outcome_shares(*scenario.rates)
    labels, size, passes = scenario.labels, scenario.run_size, (tp + fp) * scenario.run_size
    edges = [round(SHOWN * share) for share in accumulate(shares, initial=0)]
    cells = tp * labels, fp * labels, fn * labels, tn * labels
    return Expected(
        shares,
        [upper - lower for lower, upper in pairwise(edges)],
        Estimate(*wilson(passes, size, CONFIDENCE)),
        Estimate(*two_by_two_rate(*cells, size, passes, CONFIDENCE)),
        Estimate(*wilson(scenario.pass_rate * labels, labels, CONFIDENCE)),
    )
