"""How a judge's two kinds of error move the rate that it reports."""

from itertools import pairwise

from judge_calibrator.document.blocks import (
    AreaChart,
    Block,
    IntervalChart,
    Link,
    Row,
    Sentence,
    Strong,
)
from judge_calibrator.document.numbers import counted, percent, points
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.learn import CONFIDENCE, World
from judge_calibrator.stats.binomial import wilson
from judge_calibrator.stats.planning import outcome_shares
from judge_calibrator.stats.stratified import two_by_two_rate

_RIGHT, _WRONG = 241, 259
_SHOWN = _RIGHT + _WRONG

GSM8K_JUDGES = {
    name: (_RIGHT / _SHOWN, passed / _RIGHT, caught / _WRONG)
    for name, passed, caught in (
        ("Haiku, direct", 91, 221),
        ("Haiku, reasoned", 240, 254),
        ("Sonnet, direct", 239, 254),
        ("Sonnet, reasoned", 239, 256),
    )
}
"""The true rate and both recalls, from the published counts."""
CREDIT = Sentence(
    (
        f"Each judged the same {_SHOWN} answers to GSM8K maths problems, {_RIGHT} of them right. "
        "Counts published in ",
        Link("profrodai-resources", "https://github.com/profrodai/profrodai-resources"),
        " (MIT licence).",
    ),
    "note",
)


def describe(world: World) -> list[Block]:
    tp, fp, fn, tn = shares = outcome_shares(*world.rates)
    reported, labels, size = tp + fp, world.labels, world.run_size
    corrected = two_by_two_rate(
        tp * labels, fp * labels, fn * labels, tn * labels, size, reported * size, CONFIDENCE
    )
    rows = [
        Row(
            "What the judge reports",
            Estimate(*wilson(reported * size, size, CONFIDENCE)),
            f"{counted(size, 'item')}, uncorrected",
            "reported",
            emphasis="faint",
        ),
        Row(
            "Corrected",
            Estimate(*corrected),
            f"the judge and {counted(labels, 'label')}",
            "corrected",
            emphasis="main",
        ),
        Row(
            "Humans alone",
            Estimate(*wilson(world.pass_rate * labels, labels, CONFIDENCE)),
            f"{counted(labels, 'label')}, no judge",
        ),
    ]
    truth = f"With a true {percent(world.pass_rate)}, this judge reports "
    return [
        Sentence((truth, Strong(percent(reported)), f"{_error(fp, fn)}."), "lead"),
        Sentence(
            f"It adds {points(fp)} by letting bad responses through, and takes away {points(fn)} "
            "by rejecting good ones. Judging more items does not shrink that error. A few human "
            "labels measure it, so that it can be taken out."
        ),
        AreaChart(f"Of {_SHOWN} responses", shares, _whole_numbers(shares)),
        IntervalChart("A typical result", rows, CONFIDENCE, span=(0, 1), reference=world.pass_rate),
    ]


def _error(let_through: float, rejected: float) -> str:
    if abs(let_through - rejected) >= 0.0005:
        return (
            f": {points(let_through - rejected)} too {'high' if let_through > rejected else 'low'}"
        )
    return ", but only because its errors cancel" if let_through >= 0.0005 else ""


def _whole_numbers(shares: tuple[float, ...]) -> list[int]:
    """Rounded so that they still add up."""
    edges = [round(_SHOWN * sum(shares[:cells])) for cells in range(len(shares) + 1)]
    return [upper - lower for lower, upper in pairwise(edges)]
