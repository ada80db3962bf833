"""The change in pass rate from a baseline, where the two can be compared."""

from collections.abc import Sequence

from judge_calibrator.analysis.release import meanings, rules, sameness, vouching
from judge_calibrator.analysis.release.record import NOT_MEASURED, Figures, Measures, Record, bounds
from judge_calibrator.analysis.report.readiness import VERSIONS
from judge_calibrator.answers import Answer
from judge_calibrator.figures import Estimate, Figure, Question, Refusal
from judge_calibrator.stats import gaps
from judge_calibrator.stats.binomial import Interval

OTHER_COLUMNS = "other_columns"
# A corrected rate does not depend on the judge, but it does on these.
_DEFINE_THE_RATE = ("rubric_version", "dataset_version")


def against_system(system: str, found: Measures) -> Figures:
    ((name, others),) = rules.named([system], found.gaps, "baseline")
    return {f", {other} against {name}": gap for other, gap in others.items()} or {"": NOT_MEASURED}


def against_record(
    baseline: Record, subject: Record, criterion: str, confirmed: Sequence[str]
) -> Figure:
    if why := _objection(baseline, subject, criterion, confirmed):
        return why
    now, then = (
        one.criteria[criterion].figures.get("pass_rate", NOT_MEASURED)
        for one in (subject, baseline)
    )
    if isinstance(now, Refusal):
        return now
    if isinstance(then, Refusal):
        return Refusal(then.refused, f"{baseline.name} has no pass rate. {then.reason}")
    if len(both := [Interval(*ends) for rate in (now, then) if (ends := bounds(rate))]) < 2:
        return NOT_MEASURED
    value, low, high = (float(end[0, 1]) for end in gaps.gaps(gaps.Extremes(both, both)))
    return Estimate(value, low, high)


def is_own(record: Record, subject: Record, confirmed: Sequence[str]) -> bool:
    """Two versions of a system can come out exactly alike, but only the user can know that."""
    versions = {one.versions.get("system_version") for one in (record, subject)}
    is_vouched = sameness.SAME_LABELS in confirmed and len(versions - {None}) == 2
    return sameness.is_same_run(record, subject) and not is_vouched


def own_record(record: Record) -> Refusal:
    return Refusal(
        "own_record",
        f"{record.name} is a record of this very run, so it is no baseline for it. Give the record "
        "of an earlier run.",
    )


def _objection(
    baseline: Record, subject: Record, criterion: str, confirmed: Sequence[str]
) -> Refusal | None:
    if missing := vouching.unmeasured(baseline, subject, criterion):
        return missing
    if sameness.share_labels(baseline, subject) and sameness.SAME_LABELS not in confirmed:
        return Question(
            sameness.SAME_LABELS,
            f"This run has the very labels of {baseline.name}, which cannot show a change. Label "
            "a sample of this run's own responses.",
            (afresh(confirmed),),
        )
    for name in _DEFINE_THE_RATE:
        was, now = baseline.versions.get(name), subject.versions.get(name)
        if was and now and was != now:
            said = f"{baseline.name} was measured on {VERSIONS[name]} “{was}”, not “{now}”."
            return Refusal("other_version", f"{said} The two rates measure different things.")
    if baseline.order_hash is not None and baseline.shares != subject.shares:
        return Question(
            "other_shares",
            f"{baseline.name} weights its groups by other shares, which alone can move the rate.",
            (Answer("Weight this run as the record did", shares=baseline.shares),),
        )
    then, now_read = (meanings.of_labels(one, criterion) for one in (baseline, subject))
    return (
        meanings.difference(baseline, subject, then, now_read, confirmed)
        or _other_columns(baseline, subject, criterion, confirmed)
        or vouching.other_confidence(baseline, subject)
    )


def afresh(confirmed: Sequence[str]) -> Answer:
    label = "Its responses were labelled afresh, and every label came out the same"
    return Answer(label, confirm=[*confirmed, sameness.SAME_LABELS])


def _other_columns(
    baseline: Record, subject: Record, criterion: str, confirmed: Sequence[str]
) -> Question | None:
    """With no column in common, they may well be two criteria."""
    then, now = meanings.labellers(baseline), meanings.labellers(subject)
    is_alike = not (then and now) or {*then} & {*now} or criterion
    if is_alike or meanings.is_same_judge(baseline, subject, "") or OTHER_COLUMNS in confirmed:
        return None
    return Question(
        OTHER_COLUMNS,
        f"{baseline.name} has another judge, and its labels are in {meanings.spelled(then)}, not "
        f"{meanings.spelled(now)}. It may be of another criterion.",
        (Answer("Both rates measure the same thing", confirm=[*confirmed, OTHER_COLUMNS]),),
    )
