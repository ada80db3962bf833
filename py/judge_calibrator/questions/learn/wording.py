"""The three lessons in words and charts."""

from collections.abc import Mapping
from statistics import fmean

from judge_calibrator.document.blocks import (
    AreaChart,
    Block,
    Curve,
    IntervalChart,
    LineChart,
    Link,
    Row,
    Scale,
    Sentence,
    Strong,
    Table,
    Text,
)
from judge_calibrator.document.numbers import PERCENT, counted, level, out_of, percent, points
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.learn.lessons import (
    CONFIDENCE,
    REPLICATIONS,
    RIGHT,
    SHOWN,
    TRUE_RATES,
    Expected,
    Intervals,
    Performance,
    Scenario,
)
from judge_calibrator.questions.rate.comparison import FEWEST_DISAGREEMENTS

_FALLS_SHORT = 0.92
_INTERVALS = {"wald": "Wald", "wilson": "Wilson", "clopper_pearson": "Clopper–Pearson"}
_METHODS = {
    "pass_rate": "Corrected (used here)",
    "human_only": "Humans alone",
    "plain_ppi": "Plain PPI",
    "rogan_gladen": "Rogan–Gladen",
    "judge_rate": "The judge, uncorrected",
}
CREDIT = Sentence(
    (
        f"Each judged the same {SHOWN} answers to GSM8K maths problems, {RIGHT} of them right. "
        "Counts published in ",
        Link("profrodai-resources", "https://github.com/profrodai/profrodai-resources"),
        " (MIT licence).",
    ),
    "note",
)


def judge(found: Expected, scenario: Scenario) -> list[Block]:
    tp, fp, fn, _ = found.shares
    items, labels = counted(scenario.run_size, "item"), counted(scenario.labels, "label")
    rows = [
        Row(
            "What the judge reports",
            found.judge_rate,
            f"{items}, uncorrected",
            "reported",
            emphasis="faint",
        ),
        Row("Corrected", found.pass_rate, f"the judge and {labels}", "corrected", emphasis="main"),
        Row("Humans alone", found.human_only, f"{labels}, no judge"),
    ]
    truth = f"With a true {percent(scenario.pass_rate)}, this judge reports "
    return [
        Sentence((truth, Strong(percent(tp + fp)), f"{_error(fp, fn)}."), "lead"),
        Sentence(
            f"It adds {points(fp)} by letting bad responses through, and takes away {points(fn)} "
            "by rejecting good ones. Judging more items does not shrink that error. A few human "
            "labels measure it, so that it can be taken out."
        ),
        AreaChart(f"Of {SHOWN} responses", found.shares, found.counts),
        IntervalChart("A typical result", rows, CONFIDENCE, PERCENT, (0, 1), scenario.pass_rate),
    ]


def _error(let_through: float, rejected: float) -> str:
    if abs(let_through - rejected) >= 0.0005:
        return (
            f": {points(let_through - rejected)} too {'high' if let_through > rejected else 'low'}"
        )
    return ", but only because its errors cancel" if let_through >= 0.0005 else ""


def intervals(found: Intervals) -> list[Block]:
    def chart(title: str, *keys: str) -> LineChart:
        curves = [
            Curve(
                _INTERVALS[k], TRUE_RATES, found.coverage[k], "main" if k == "wilson" else "plain"
            )
            for k in keys
        ]
        nominal = Curve("Promised", (0, 1), (CONFIDENCE,) * 2, "faint")
        up = Scale("How often it holds the true rate", span=(1,))
        return LineChart(title, Scale("True rate"), up, [*curves, nominal])

    wald, wilson, exact = found.estimates.values()
    rows = [
        Row("Wald", _possible(wald), "the usual rate ± z·SE", "wald"),
        Row("Wilson", wilson, "the kind used here", "wilson", emphasis="main"),
        Row("Clopper–Pearson", exact, "“exact”: safe, but wider", "clopper_pearson"),
    ]
    seen = f"{out_of(found.successes, found.trials)} is {percent(wilson.value)}"
    lead = f"{seen}, and the true rate may be ", Strong(f"{PERCENT.bounds(wilson)}%"), "."
    cells = [(_INTERVALS[k], percent(min(x)), percent(fmean(x))) for k, x in found.coverage.items()]
    return [
        Sentence(lead, "lead"),
        IntervalChart("Three ways to say how sure", rows, CONFIDENCE),
        Sentence(
            f"A {level(CONFIDENCE)} interval promises to hold the true rate in "
            f"{level(CONFIDENCE)} of samples. Adding up every possible sample of {found.trials:,} "
            "shows how often each one does (its coverage)."
        ),
        Table("Coverage over true rates from 0.2% to 99.8%", ("Interval", "Worst", "Mean"), cells),
        chart("Wald falls short near 0% and 100%", "wald"),
        chart("The other two, on a closer scale", "wilson", "clopper_pearson"),
    ]


def _possible(wald: Estimate) -> Estimate:
    rate, low, high = wald.value, wald.low or 0, wald.high or 0
    if low == high:
        return Estimate(rate, note="Its formula gives no width at all, as if this were certain.")
    if low < 0 or high > 1:
        note = f"Its formula runs on to an impossible {percent(low if low < 0 else high)}."
        return Estimate(rate, max(low, 0), min(high, 1), note)
    return wald


def coverage(found: Mapping[str, Performance], scenario: Scenario) -> list[Block]:
    ours = found["pass_rate"].coverage
    assert ours is not None
    head = ("Method", "Holds the truth", "Mean margin (points)", "Gives no interval")
    lead = (
        f"At these numbers, the corrected {level(CONFIDENCE)} interval holds the true rate ",
        Strong(f"{percent(ours)} of the time", "coverage"),
        ".",
    )
    return [
        Sentence(lead, "lead"),
        Sentence(
            f"The page imagined {REPLICATIONS:,} teams, each with its own {scenario.labels:,} "
            f"labels drawn at random and {scenario.run_size:,} more verdicts, and checked their "
            f"answers against the true {percent(scenario.pass_rate)}."
        ),
        Table("Each method's record", head, [_row(*pair) for pair in found.items()]),
        Sentence(
            "A good method holds the truth as often as promised, with a small margin, and always "
            "answers. The first two columns count only the intervals that were given. Plain PPI "
            "and Rogan–Gladen give none when they land outside 0 to 100%, or with fewer than "
            f"{FEWEST_DISAGREEMENTS} disagreements. Coverage near 95% is good to about a point.",
            "note",
        ),
    ]


def _row(key: str, found: Performance) -> tuple[Text, ...]:
    if found.coverage is None or found.margin is None:
        return _METHODS[key], "never answers", "", percent(found.unanswered)
    held = percent(found.coverage) + ", falls short" * (found.coverage < _FALLS_SHORT)
    cells = _METHODS[key], held, f"±{PERCENT.bare(found.margin)}", percent(found.unanswered)
    return tuple(map(Strong, cells)) if key == "pass_rate" else cells
