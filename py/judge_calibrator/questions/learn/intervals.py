"""Three intervals for k of n, and how often each really holds the truth."""

import numpy as np

from judge_calibrator.document.blocks import (
    Block,
    Curve,
    IntervalChart,
    LineChart,
    Row,
    Scale,
    Sentence,
    Strong,
    Table,
)
from judge_calibrator.document.numbers import PERCENT, level, out_of, percent
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.learn import CONFIDENCE
from judge_calibrator.stats.binomial import wilson
from judge_calibrator.stats.exact import clopper_pearson, exact_coverage, wald

_STEPS = 500
_NAMES = ("Wald", "Wilson", "Clopper–Pearson")


def describe(successes: int, trials: int) -> list[Block]:
    ours = Estimate(*wilson(successes, trials, CONFIDENCE))
    exact = Estimate(*clopper_pearson(successes, trials, CONFIDENCE))
    rows = [
        Row("Wald", _wald(successes, trials), "the usual rate ± z·SE", "wald"),
        Row("Wilson", ours, "the kind used here", "wilson", emphasis="main"),
        Row("Clopper–Pearson", exact, "“exact”: safe, but wider", "clopper_pearson"),
    ]
    lead = (
        f"{out_of(successes, trials)} is {percent(ours.value)}, and the true rate may be ",
        Strong(f"{PERCENT.bounds(ours)}%"),
        ".",
    )
    chart = IntervalChart("Three ways to say how sure", rows, CONFIDENCE)
    return [Sentence(lead, "lead"), chart, *_coverage(trials)]


def _wald(successes: int, trials: int) -> Estimate:
    rate, low, high = wald(successes, trials, CONFIDENCE)
    if low == high:
        return Estimate(rate, note="Its formula gives no width at all, as if this were certain.")
    if low < 0 or high > 1:
        note = f"Its formula runs on to an impossible {percent(low if low < 0 else high)}."
        return Estimate(rate, max(low, 0), min(high, 1), note)
    return Estimate(rate, low, high)


def _coverage(trials: int) -> list[Block]:
    rates = np.arange(1, _STEPS) / _STEPS
    # Coverage is the same at p and at 1 − p.
    halves = exact_coverage(trials, rates[: _STEPS // 2], CONFIDENCE)
    covered = dict(zip(_NAMES, (np.append(half, half[-2::-1]) for half in halves), strict=True))
    rows = [(name, percent(held.min()), percent(held.mean())) for name, held in covered.items()]
    promise = Curve("Promised", (0, 1), (CONFIDENCE,) * 2, "faint")

    def chart(title: str, *names: str) -> LineChart:
        curves = [
            Curve(
                name,
                rates.tolist(),
                covered[name].tolist(),
                "main" if name == "Wilson" else "plain",
            )
            for name in names
        ]
        up = Scale("How often it holds the true rate", span=(1,))
        return LineChart(title, Scale("True rate"), up, [*curves, promise])

    return [
        Sentence(
            f"A {level(CONFIDENCE)} interval promises to hold the true rate in "
            f"{level(CONFIDENCE)} of samples. Adding up every possible sample of {trials:,} shows "
            "how often each one does (its coverage)."
        ),
        Table("Coverage over true rates from 0.2% to 99.8%", ("Interval", "Worst", "Mean"), rows),
        chart("Wald falls short near 0% and 100%", "Wald"),
        chart("The other two, on a closer scale", "Wilson", "Clopper–Pearson"),
    ]
