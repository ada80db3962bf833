"""The check of self-preference as a one-line verdict, and in charts with a remedy."""

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Section, Sentence
from judge_calibrator.document.numbers import POINTS, out_of, percent, points
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.bias.measure import side
from judge_calibrator.questions.bias.self_preference import Acceptance, SelfPreference
from judge_calibrator.study.study import Study

TITLE = "Self-preference"
_OWN_FAMILY_REMEDY = (
    "Whatever the cause, its raw verdicts flatter that family. Compare systems on rates corrected "
    "with their own labels, or use a judge from another family."
)


def verdict(finding: SelfPreference, study: Study) -> str:
    own, others = finding.own.false_acceptance, finding.others.false_acceptance
    if not (isinstance(own, Estimate) and isinstance(others, Estimate)):
        return "cannot tell yet."
    said = (
        f"it passes {percent(own.value)} of its own family's bad responses and "
        f"{percent(others.value)} of the others'"
    )
    if finding.length_could_explain:
        return f"possibly, as {said}, but length could explain that."
    if finding.flagged:
        return f"yes, {said}."
    assert isinstance(finding.gap, Estimate)
    missed = f"; up to {points(finding.gap.high or 0)} could be missed" * (side(finding.gap) == 0)
    return f"no sign, as {said}{missed}."


def describe(finding: SelfPreference, study: Study) -> list[Block]:
    confidence, title = study.confidence, "Bad responses let through"
    rates = [
        _acceptance(finding.own, "Its own family", True),
        _acceptance(finding.others, "Other systems", False),
    ]
    gaps = [Row("Own minus others", finding.gap, key="self_preference", unit=POINTS)]
    if finding.gap_given_length:
        gaps.append(Row("Among responses of like length", finding.gap_given_length, unit=POINTS))
    blocks: list[Block] = [
        IntervalChart(title, rates, confidence, span=(0,)),
        IntervalChart("The difference", gaps, confidence, POINTS, (0,), 0),
    ]
    if side(finding.gap) > 0:
        blocks.append(Sentence(f"{_on_length(finding)} {_OWN_FAMILY_REMEDY}"))
    rows = [_acceptance(one, name, name in finding.family) for name, one in finding.systems.items()]
    if len(rows) > 2:
        chart = IntervalChart(title, rows, confidence, span=(0,))
        blocks.append(Section("By system", [chart], folded=True))
    return blocks


def _acceptance(finding: Acceptance, label: str, is_own: bool) -> Row:
    detail = f"{out_of(finding.passed, finding.bad)} bad responses"
    return Row(label, finding.false_acceptance, detail, emphasis="main" if is_own else "plain")


def _on_length(finding: SelfPreference) -> str:
    if finding.gap_given_length is None:
        return "Length might be the cause: give a length or text column to check."
    if finding.length_could_explain:
        return "Among responses of like length, the difference can no longer be shown."
    return "Length does not explain it, though style or the kind of mistake might."
