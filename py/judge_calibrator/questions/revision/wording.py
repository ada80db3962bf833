"""What a revision of the judge did, in words."""

from judge_calibrator.document import blocks as b
from judge_calibrator.document.numbers import POINTS, counted, percent, points
from judge_calibrator.figures import Estimate, Refusal
from judge_calibrator.questions.revision.revision import Revision, Shift, leaves_out_zero
from judge_calibrator.study.sampling import Scope
from judge_calibrator.study.study import Study

_SCOPES = {
    Scope.RUN: "",
    Scope.REWEIGHTED: " The shares are weighted to the run.",
    Scope.RECALLS_ONLY: " Labels were drawn within each human label, so overall agreement "
    "describes only these items.",
    Scope.THIS_SET: " They are not known to stand for the run, so this describes only them.",
}
_FLATTERED = (
    "There is no holdout. If the judge was revised after reading its errors on these items, this "
    "change and the corrected pass rate flatter it. Draw new labels to be sure."
)
_OPENED = "The holdout has been opened. A revision made after reading it is flattered here."


def describe_revision(finding: Revision, study: Study) -> list[b.Block]:
    shifts = {
        ("Agreement with the humans", "agreement"): finding.agreement,
        ("Bad responses caught", "specificity"): finding.specificity,
        ("Good responses passed", "sensitivity"): finding.sensitivity,
    }
    if not study.items.passing:
        shifts = dict([*shifts.items()][:1])
    if isinstance(finding.change, Refusal):
        return [*b.refusal(finding.change), _counts(finding, study)]
    rows = [
        b.Row(label, shift.change, _from_to(shift), f"revision.{key}.change", POINTS)
        for (label, key), shift in shifts.items()
    ]
    caution = _OPENED if study.is_holdout_open else "" if study.has_holdout else _FLATTERED
    return [
        _verdict(finding, finding.change, study),
        b.IntervalChart(
            "Change since the earlier version", rows, study.confidence, POINTS, (0,), 0
        ),
        *[b.Sentence(said) for said in [_trade(finding)] if said],
        b.Sentence(_basis(finding, study), "note"),
        *[b.Sentence(caution, "notice")] * bool(caution),
        _counts(finding, study),
    ]


def _from_to(shift: Shift) -> str:
    if not (isinstance(shift.before, Estimate) and isinstance(shift.after, Estimate)):
        return ""
    return f"from {percent(shift.before.value)} to {percent(shift.after.value)}"


def _verdict(finding: Revision, change: Estimate, study: Study) -> b.Sentence:
    way = "rose by " if change.value > 0 else "fell by " if change.value < 0 else "changed by "
    said = "That could be chance."
    if finding.beyond_chance:
        outcome = "more" if change.value > 0 else "less"
        said = f"That is more than chance: the revised judge is right {outcome} often."
    where = "On the holdout, agreement" if study.has_holdout else "Agreement"
    size = b.Strong(points(change.value), "revision.change")
    interval = POINTS.interval(change, study.confidence)
    return b.Sentence((f"{where} with the humans {way}", size, f" ({interval}). {said}"), "lead")


def _trade(finding: Revision) -> str:
    bad, good = finding.specificity.change, finding.sensitivity.change
    if not (isinstance(bad, Estimate) and isinstance(good, Estimate)):
        return ""
    if bad.value * good.value >= 0 or not (leaves_out_zero(bad) or leaves_out_zero(good)):
        return ""
    if bad.value > 0:
        return "It is stricter here: it catches more bad responses, and fails more good ones."
    return "It is more lenient here: it passes more good responses, and more bad ones."


def _basis(finding: Revision, study: Study) -> str:
    noun = "holdout label" if study.has_holdout else "label"
    said = f"This rests on {counted(finding.items, noun)}, on items that both versions scored."
    if study.items.passing and len(study.items.classes.names) > 2:
        said += " Agreement here is on pass or fail."
    said += _SCOPES[study.audit.scope]
    for count, who in (
        (finding.lost_verdicts, "The revised judge"),
        (finding.gained_verdicts, "The earlier version"),
    ):
        if count:
            said += f" {who} gave no verdict on {counted(count, 'other labelled item')}."
    return said


def _counts(finding: Revision, study: Study) -> b.Sentence:
    items = finding.listing.study.items
    is_split = study.has_holdout and not study.is_holdout_open
    if not items.labels:
        return b.Sentence("No development item has a label, so there are none to read.")
    among = counted(items.labels, "labelled development item" if is_split else "labelled item")
    return b.Sentence(
        (
            f"Of {among}, the revision fixed ",
            b.Strong(f"{finding.fixed:,}", "revision.fixed"),
            ", broke ",
            b.Strong(f"{finding.broken:,}", "revision.broken"),
            " and left ",
            b.Strong(f"{finding.still_wrong:,}", "revision.still_wrong"),
            " wrong.",
        )
    )
