"""The change in pass rate from a baseline, where the two can be compared."""

from collections.abc import Sequence

from judge_calibrator.answers import Answer
from judge_calibrator.data.spellings import fold, listing, quote
from judge_calibrator.figures import Estimate, Figure, Question, Refusal
from judge_calibrator.release import meanings, rules, sameness, vouching
from judge_calibrator.release.readiness import VERSIONS
from judge_calibrator.release.record import NOT_MEASURED, Figures, Measures, Record, bounds
from judge_calibrator.stats import gaps
from judge_calibrator.stats.binomial import Interval

OTHER_COLUMNS = "other_columns"
# A corrected rate does not depend on the judge, but it does on these.
_DEFINE_THE_RATE = ("rubric_version", "dataset_version")
_ONLY_POOLED = Refusal(
    "other_systems", "It keeps only the rate of all its systems together. Save it again."
)


def against_system(system: str, found: Measures) -> Figures:
    ((name, others),) = rules.named([system], found.gaps, "baseline")
    return {f", {other} against {name}": gap for other, gap in others.items()} or {"": NOT_MEASURED}


def against_record(
    baseline: Record, subject: Record, criterion: str, confirmed: Sequence[str]
) -> Figures:
    """Where either has several systems, each of the subject's is compared with its namesake."""
    if why := _objection(baseline, subject, criterion, confirmed):
        return {"": why}
    new, old = subject.criteria[criterion], baseline.criteria[criterion]
    now, then = _by_system(new), _by_system(old)
    # An early record has only the rate of all its systems together.
    is_pooled = {*map(fold, now)} == {*map(fold, then)} and not (new.systems and old.systems)
    if is_pooled or len(now) == len(then) == 1:
        rates = (found.figures.get("pass_rate", NOT_MEASURED) for found in (new, old))
        return {"": _change(baseline, *rates)}
    namesakes = {fold(name): rate for name, rate in then.items()}
    return {
        f" of {name}" * bool(name): _change(baseline, rate, namesakes[fold(name)])
        if fold(name) in namesakes
        else _other_systems(baseline, list(then), name)
        for name, rate in now.items()
    }


def _by_system(found: Measures) -> Figures:
    only = {found.lone_system or "": found.figures.get("pass_rate", NOT_MEASURED)}
    return found.systems or dict.fromkeys(found.gaps, _ONLY_POOLED) or only


def _other_systems(baseline: Record, theirs: Sequence[str], ours: str) -> Refusal:
    has = f"is of {listing(theirs)}" if any(theirs) else "names no system"
    lacks = f"has no rate for {quote(ours)}" if ours else "this run does not name its system"
    return Refusal(
        "other_systems",
        f"{baseline.name} {has}, and {lacks}. Give both a system column with the same names, or "
        "compare runs of one system each.",
    )


def _change(baseline: Record, now: Figure, then: Figure) -> Figure:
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
    if not baseline.criteria[criterion].has_pass_rule:
        return Refusal(
            "no_pass_rule", f"{baseline.name} has no pass rate. Save it with a pass rule."
        )
    if sameness.SAME_LABELS not in confirmed and sameness.reuse_labels(
        baseline, subject, criterion
    ):
        return Question(
            sameness.SAME_LABELS,
            f"This run has the labels of {baseline.name}, or very nearly, which cannot show a "
            "change. Label a sample of this run's own responses.",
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
    if not subject.criteria[criterion].has_pass_rule:
        return meanings.lacking(baseline, subject, criterion, (then, now_read))
    return (
        meanings.difference(baseline, subject, (then, now_read), confirmed)
        or _other_columns(baseline, subject, criterion, confirmed)
        or vouching.other_confidence(baseline, subject)
    )


def afresh(confirmed: Sequence[str]) -> Answer:
    label = "Its responses were labelled afresh, and the labels came out much the same"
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
