"""What a measured gap allows one to claim, in words."""

from collections.abc import Sequence

from judge_calibrator.document.blocks import Block, Section, Sentence, Strong, Table, Text
from judge_calibrator.document.numbers import PERCENT, POINTS, decimal, out_of, percent, points
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.questions.systems.attenuation import Attenuation
from judge_calibrator.study.sampling import Scope

_NOT_BOUNDS = (
    "These are not bounds on the truth. A judge's errors depend on the system, so the real gap "
    "can be larger, or run the other way."
)


def describe(finding: Attenuation, result: Calibration) -> Section:
    blocks = [*_gap_blocks(finding, result), *_resolution_blocks(finding, result)]
    return Section(f"{finding.a} against {finding.b}", blocks, "attenuation")


def describe_unlabelled(findings: Sequence[Attenuation], result: Calibration) -> Section:
    """Systems without labels, each against the labelled one whose `result` this is."""
    if len(findings) == 1:
        return describe(findings[0], result)
    rows = [
        (one.b, *(_written(gap) for gap in (one.measured_gap, one.ceiling))) for one in findings
    ]
    name, (passed, failed) = findings[0].a, _errors(result)
    head = ("System", "Gap that the judge measures", "Ceiling on what you can claim")
    blocks: list[Block] = [
        Sentence(
            f"On {name}, the judge passes {passed} bad responses and fails {failed} good ones. If "
            "it errs alike on these systems, you can claim a gap from zero up to the ceiling."
        ),
        Table(f"{name} minus each system", head, rows),
        Sentence(f"{_NOT_BOUNDS} Label a random sample of each system's responses.", "notice"),
    ]
    return Section("Systems without labels", blocks, "attenuation")


def _errors(result: Calibration) -> tuple[str, str]:
    """Bad responses passed and good ones failed. Counts mislead where labels need weights."""
    counts, agreement = result.counts, result.agreement
    passed, kept = agreement.false_acceptance, agreement.sensitivity
    weighted = result.agreement_scope is Scope.REWEIGHTED
    if weighted and isinstance(passed, Estimate) and isinstance(kept, Estimate):
        return f"{percent(passed.value)} of", f"{percent(1 - kept.value)} of"
    return out_of(counts.fp, counts.bad), out_of(counts.fn, counts.good)


def _written(gap: Figure) -> str:
    return POINTS.write(gap.value) if isinstance(gap, Estimate) else f"None. {gap.reason}"


def _gap_blocks(finding: Attenuation, result: Calibration) -> list[Block]:
    gap, ceiling, counts = finding.measured_gap, finding.ceiling, result.counts
    if isinstance(gap, Refusal):
        return []
    ahead, behind = (finding.a, finding.b) if gap.value > 0 else (finding.b, finding.a)
    measured = f"The judge puts {ahead} {points(gap.value)} above {behind}. "
    if abs(gap.value) < 0.0005:
        measured = f"The judge scores {finding.a} and {finding.b} the same. "
    remedy = f"To learn which is better, label a random sample of {finding.b}'s responses too."
    if isinstance(ceiling, Refusal):
        refused = Strong("No ceiling can be put on that gap.", "ceiling")
        return [Sentence((measured, refused, f" {ceiling.reason} {remedy}"))]
    agreement = result.agreement
    assert isinstance(agreement.youden_j, Estimate)
    assert isinstance(agreement.false_acceptance, Estimate)
    assert isinstance(agreement.sensitivity, Estimate)
    weighted = ", reweighted to the run" * (result.agreement_scope is Scope.REWEIGHTED)
    rows: list[tuple[Text, ...]] = [
        ("Gap that the judge measures", POINTS.write(gap.value), f"{finding.a} minus {finding.b}"),
        (
            "Ceiling on what you can claim",
            Strong(POINTS.write(ceiling.value), "ceiling"),
            f"that gap ÷ J ({decimal(agreement.youden_j.value)})",
        ),
        ("Floor", Strong(POINTS.write(0), "floor"), "uneven errors can make a gap from nothing"),
        (
            "Bad responses passed",
            percent(agreement.false_acceptance.value),
            out_of(counts.fp, counts.bad) + weighted,
        ),
        (
            "Good responses failed",
            percent(1 - agreement.sensitivity.value),
            out_of(counts.fn, counts.good) + weighted,
        ),
    ]
    return [
        Sentence(
            f"{measured}A judge that errs alike on two systems shrinks their gap by the factor "
            f"J, so that allows a claim of anything from zero to {points(ceiling.value)}."
        ),
        Table("What the attenuation identity allows", ("Figure", "Value", "From"), rows),
        Sentence(f"{_NOT_BOUNDS} {remedy}", "notice"),
    ]


def _resolution_blocks(finding: Attenuation, result: Calibration) -> list[Block]:
    change, resolvable, rate = finding.min_change, finding.resolvable_change, result.pass_rate
    if change is None:
        return []
    if isinstance(resolvable, Refusal) or isinstance(rate, Refusal) or rate.margin is None:
        lacking = "gap" if finding.both_labelled else "rate"
        said = f"With no corrected {lacking}, a change of {points(change)} cannot be resolved."
        return [Sentence(said)]
    verdict = "smaller than this interval can" if change < resolvable.value else "large enough to"
    known = (
        f"The rate of {finding.a} is known to ±{PERCENT.bare(rate.margin)}, so the gap between "
        "two systems labelled like this"
    )
    if finding.both_labelled:
        known = "From each system's own labels, the gap between them"
    lead = Strong(f"A change of {points(change)} is {verdict} resolve.", "resolvable_change")
    return [Sentence((lead, f" {known} is known to about ±{points(resolvable.value)}."))]
