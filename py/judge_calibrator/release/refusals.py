"""Why a rule cannot be decided, in words, with the answers that would settle it."""

from collections.abc import Iterable, Mapping, Sequence

from judge_calibrator.answers import Answer, listed
from judge_calibrator.figures import Question, Refusal
from judge_calibrator.options.declared import TARGETS
from judge_calibrator.release.record import VERSIONS, Measures, Record
from judge_calibrator.spellings import listing, quote, spell

SAME_LABELS, OWN_LABELS, PARTIAL_RUN = "same_labels", "own_labels", "partial_run"
OTHER_PASS_RULE, OTHER_COLUMNS = "other_pass_rule", "other_columns"
Confirmed = Sequence[str]

LOWER_IS_BETTER = Refusal(
    "lower_is_better",
    "On this scale lower is better, so the worst scores would clear it. Gate on the pass rate.",
)
UNDATED = Refusal("no_date", "Nothing says when these labels were made. Give their date.")
NO_BASELINE = Refusal("no_baseline", "There is no baseline. Add the baseline's record.")
NOT_IN_RUN = Refusal("criterion_missing", "The baseline has this criterion, and the run has not.")
OLD_LABELS = Refusal(
    "other_run", "A record's labels are no sample of this run. Label some of its items."
)
ONLY_POOLED = Refusal(
    "other_systems", "It keeps only the rate of all its systems together. Save it again."
)


OTHER_ROWS = "other_rows"


def spelled(given: object) -> str:
    return ", ".join(listed(given)) or "not given"


def _confirm(label: str, code: str, confirmed: Confirmed) -> Answer:
    return Answer(label, confirm=[*confirmed, code])


def _afresh(confirmed: Confirmed) -> Answer:
    label = "Its responses were labelled afresh, and the labels came out much the same"
    return _confirm(label, SAME_LABELS, confirmed)


def which_candidate(records: Sequence[Record], pair: Sequence[Record]) -> Question:
    """Of a `pair`, the one that is not judged is the baseline."""
    answers = [
        Answer(f"Judge {one.name} against {other.name}", baseline=other.name)
        for one, other in zip(pair, pair[::-1], strict=True)
    ] or [Answer(f"Judge {record.name}", candidate=record.name) for record in records]
    reason = f"Nothing says which of these {len(records)} records is the one to judge."
    return Question("which_candidate", reason, tuple(answers))


def which_record(records: Sequence[Record], as_baseline: bool) -> Question:
    code, role, verb = (
        ("which_baseline", "is the baseline", "Compare with")
        if as_baseline
        else ("which_record", "is to vouch for this run's judge", "Go by")
    )
    answers = (Answer(f"{verb} {record.name}", baseline=record.name) for record in records)
    return Question(code, f"Nothing says which of {len(records)} records {role}.", tuple(answers))


def own_record(record: Record) -> Refusal:
    said = f"{record.name} is a record of this very run, so it is no baseline for it."
    return Refusal("own_record", f"{said} Give the record of an earlier run.")


def expired(reasons: Sequence[str]) -> Refusal | None:
    said = " ".join(["The calibration has expired.", *reasons])
    return Refusal("expired", said) if reasons else None


def future_date(record: Record) -> Refusal:
    return Refusal("future_date", f"The labels' date, {record.date}, is in the future.")


def unanswered(record: Record, question: Question) -> Refusal:
    said = f"{record.name} was saved with a question unanswered. {question.reason}"
    return Refusal("unanswered", said)


def partial_run(records: Iterable[Record], confirmed: Confirmed) -> Question:
    said = {one.name: " ".join(one.caveats or ()) for one in records}
    reason = " ".join(f"Does {name} stand for its whole run? {why}" for name, why in said.items())
    return Question(PARTIAL_RUN, reason, (_confirm("Go by what is there", PARTIAL_RUN, confirmed),))


def reused_labels(baseline: Record, confirmed: Confirmed) -> Question:
    reason = (
        f"This run has the labels of {baseline.name}, or very nearly, which cannot show a change. "
        "Label a sample of this run's own responses."
    )
    return Question(SAME_LABELS, reason, (_afresh(confirmed),))


def reused_reviews(record: Record, confirmed: Confirmed) -> Question:
    reason = (
        f"{record.name} has these reviews beside other verdicts, and a review holds only for the "
        "verdict that was read. Review a sample of this run's verdicts."
    )
    return Question(SAME_LABELS, reason, (_afresh(confirmed),))


def redated(record: Record, judged: Record, is_run: bool, confirmed: Confirmed) -> Question:
    reason = (
        f"{record.name} held these labels on {record.saved_on}, so they are not of {judged.date}. "
        "Give the day on which they were made."
    )
    leave_out = [Answer("Leave the date out", date=None)] * is_run
    return Question(SAME_LABELS, reason, (*leave_out, _afresh(confirmed)))


def whose_labels(record: Record, now: str, confirmed: Confirmed) -> Question:
    reason = (
        f"Which system version were these labels made on? One record says “{now}”, and "
        f"{record.name} says “{record.versions['system_version']}”."
    )
    own = _confirm(f"They were made on “{now}”", OWN_LABELS, confirmed)
    return Question(SAME_LABELS, reason, (own, _afresh(confirmed)))


def others_labels(
    record: Record, now: str | None, offered: Sequence[str], confirmed: Confirmed
) -> Question:
    reason = (
        f"{record.name} shows that these labels were made on system version "
        f"“{record.versions['system_version']}”, so they say nothing of "
        f"{f'“{now}”' if now else 'any other'}. Label a sample of this run's responses."
    )
    theirs = (Answer(f"This run is of “{one}”", system_version=one) for one in offered)
    return Question(SAME_LABELS, reason, (*theirs, _afresh(confirmed)))


def no_pass_rule(baseline: Record) -> Refusal:
    return Refusal("no_pass_rule", f"{baseline.name} has no pass rate. Save it with a pass rule.")


def no_rate(baseline: Record, why: Refusal) -> Refusal:
    return Refusal(why.refused, f"{baseline.name} has no pass rate. {why.reason}")


def unknown_verdicts(values: Sequence[str]) -> Refusal:
    said = f"Nothing shows {listing(values)} to be verdicts rather than errors."
    remedy = "Say which values pass, or add labels or a record of this judge."
    return Refusal("unknown_verdicts", f"{said} {remedy}")


def version_not_given(record: Record, unsaid: Mapping[str, str]) -> Question:
    made_on = ", ".join(f"{VERSIONS[name]} “{version}”" for name, version in unsaid.items())
    reason = f"{record.name} was made on {made_on}. Nothing says that this run was too."
    return Question("version_not_given", reason, (Answer("It was", **unsaid),))


def other_version(baseline: Record, name: str, was: str, now: str) -> Refusal:
    said = f"{baseline.name} was measured on {VERSIONS[name]} “{was}”, not “{now}”."
    return Refusal("other_version", f"{said} The two rates measure different things.")


def other_systems(baseline: Record, theirs: Sequence[str], ours: str) -> Refusal:
    has = f"is of {listing(theirs)}" if any(theirs) else "names no system"
    lacks = f"has no rate for {quote(ours)}" if ours else "this run does not name its system"
    remedy = "Give both a system column with the same names, or compare runs of one system each."
    return Refusal("other_systems", f"{baseline.name} {has}, and {lacks}. {remedy}")


def other_shares(baseline: Record) -> Question:
    reason = f"{baseline.name} weights its groups by other shares, which alone can move the rate."
    answer = Answer("Weight this run as the record did", shares=baseline.shares)
    return Question("other_shares", reason, (answer,))


def other_columns(baseline: Record, was: object, now: object, confirmed: Confirmed) -> Question:
    reason = (
        f"{baseline.name} has another judge, and its labels are in {spelled(was)}, not "
        f"{spelled(now)}. It may be of another criterion."
    )
    answer = _confirm("Both rates measure the same thing", OTHER_COLUMNS, confirmed)
    return Question(OTHER_COLUMNS, reason, (answer,))


def other_rows(record: Record, run: Record, confirmed: Confirmed) -> Question:
    was, now = (f"rows where {spelled(r.where)}" if r.where else "all rows" for r in (record, run))
    answers = (
        Answer("Keep the rows that the record did", where=record.where),
        _confirm("Both are of the same kind of items", OTHER_ROWS, confirmed),
    )
    return Question(OTHER_ROWS, f"{record.name} is of {was}, and {run.name} of {now}.", answers)


def other_confidence(record: Record, run: Record) -> Question:
    reason = (
        f"The intervals of {record.name} are at confidence {record.confidence:g}, and those of "
        f"{run.name} at {run.confidence:g}. They must be at one level."
    )
    answer = Answer("Judge at the record's level", confidence=record.confidence)
    return Question("other_confidence", reason, (answer,))


def other_target(baseline: Record, run: Record) -> Question:
    was, now = (TARGETS[one.target].lower() for one in (baseline, run))
    reason = f"The rate of {baseline.name} is of {was}, and that of {run.name} of {now}."
    answer = Answer("Measure this run as the record did", target=baseline.target)
    return Question("other_target", reason, (answer,))


def uncounted_look(record: Record, look: int) -> Refusal:
    said = (
        f"{record.name} was measured as look {record.look:,}, and the other records show it to be "
        f"look {look:,}. Give its rows in its place, or save it again with look={look}."
    )
    return Refusal("uncounted_look", said)


def other_criterion(record: Record, was: str, now: str) -> Refusal:
    return Refusal("other_criterion", f"{record.name} is of {quote(was)}, not {quote(now)}.")


def no_criterion(record: Record, criterion: str) -> Refusal:
    what = quote(criterion) if criterion else "a run without criteria"
    return Refusal("other_criterion", f"{record.name} has no figures for {what}.")


def other_judge(record: Record, was: str, now: str) -> Refusal:
    whose = f"is of the judge {quote(was)}" if was else "names no judge"
    return Refusal("other_judge", f"{record.name} {whose}, and this run is of {quote(now)}.")


def other_setup(record: Record, kind: str, was: Sequence[str], now: Sequence[str]) -> Refusal:
    said = f"{record.name} is of a judge with the {kind} {listing(was)}"
    return Refusal("other_judge", f"{said}, and this run's has {listing(now)}.")


def other_role(record: Record, role: str, was: object, now: object) -> Refusal:
    return Refusal(
        "other_judge" if role in ("judge", "main_judge") else "other_roles",
        f"{record.name} was measured with {role} {spelled(was)}, and says nothing of "
        f"{spelled(now)}. To change that, give the rows themselves.",
    )


def other_verdicts(record: Record, old: Measures, new: Measures) -> Refusal:
    def holds(found: Measures) -> str:
        values = listing((found.has_pass_rule and found.values) or found.given) or "nothing usable"
        if found.scores:
            values = f"scores from {spell(found.scores[0])} to {spell(found.scores[1])}"
        return values + " with no pass rule" * (not found.has_pass_rule)

    said = f"{record.name} is of other verdicts: {holds(old)}, where this run has {holds(new)}."
    return Refusal("other_verdicts", said)


def other_pass_rule(
    record: Record,
    differences: Mapping[str, tuple[object, object]],
    as_recorded: Mapping[str, object],
    confirmed: Confirmed | None,
) -> Refusal:
    """`confirmed` is None where the differences cannot be idle."""
    said = "; ".join(
        f"{role} was {spelled(was)} and is now {spelled(now)}"
        for role, (was, now) in differences.items()
    )
    reason = f"{record.name} was made under another pass rule: {said}."
    answers = [Answer("Read this run as the record did", **as_recorded)] if as_recorded else []
    if confirmed is not None:
        idle = "That makes no difference to these values"
        answers.append(_confirm(idle, OTHER_PASS_RULE, confirmed))
    code = OTHER_PASS_RULE
    return Question(code, reason, tuple(answers)) if answers else Refusal(code, reason)


def off_the_scale(low: float, high: float) -> Refusal:
    return Refusal(
        "off_the_scale", f"The bar is off the scale, which runs from {low:g} to {high:g}."
    )
