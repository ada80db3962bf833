"""Whether each judge can stand in for a rater, in words and a chart."""

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import POINTS, counted, percent, points
from judge_calibrator.figures import Estimate, Refusal
from judge_calibrator.questions.agreement import pass_fail_wording
from judge_calibrator.questions.raters.as_a_rater import BETTER, UNDECIDED, WORSE, AsRater, AsRaters
from judge_calibrator.spellings import joined
from judge_calibrator.study.study import Study

TITLE = "As good as a person?"
TOPIC = "Judges"
HINT = "Two or more raters and a judge: whether the judge is as good as one of them."


def describe(finding: AsRaters, study: Study) -> list[Block]:
    rows = [
        Row(name, one.difference, _basis(one), unit=POINTS, flag=_flag(one))
        for name, one in finding.items()
    ]
    title = "Agreement with a rater: the judge's, less another rater's"
    method = (
        "Each rater is left out in turn, and the judge takes their place against the rest. "
        "Raters who saw few of the shared items, such as a tie-breaker, do not count."
    )
    return [
        Sentence(_verdict(finding)),
        # With several judges, their comparison has just said this.
        *pass_fail_wording.scope_notice(study.audit.scope) * (len(finding) == 1),
        IntervalChart(title, rows, study.confidence, POINTS, (0,), 0),
        Sentence(method + " Verdicts allow for the number of judges." * (len(finding) > 1), "note"),
    ]


def _verdict(finding: AsRaters) -> str:
    def having(verdict: str) -> list[str]:
        return [name for name, one in finding.items() if one.verdict == verdict]

    said = []
    if better := having(BETTER):
        said.append(
            f"Raters agree more with {joined(better)} than with each other. Check kappa too: "
            "where raters differ a lot, always giving the commonest answer does as much."
        )
    lows = {
        name: found.low
        for name in having(UNDECIDED)
        if isinstance(found := finding[name].difference, Estimate) and found.low is not None
    }
    if lows:
        said.append(f"Cannot tell yet for {joined(list(lows))}.")
        if (lowest := min(lows.values())) < 0:
            said.append(f"A shortfall of up to {points(lowest)} against a rater is possible.")
    if worse := having(WORSE):
        said.append(
            f"Raters agree less with {joined(worse)} than with each other, so there is room "
            "to improve: start from the disagreements."
        )
    return " ".join(said) or "This needs items that two people and a judge all rated."


def _flag(one: AsRater) -> str:
    return "" if one.verdict == UNDECIDED else one.verdict


def _basis(one: AsRater) -> str:
    if isinstance(one.judge, Refusal) or isinstance(one.raters, Refusal):
        return ""
    rates = f"{percent(one.judge.value)} against {percent(one.raters.value)}"
    return f"{rates}, on {counted(one.items, 'item')}"
