"""The change in pass rate from a baseline, where the two can be compared."""

from collections.abc import Sequence
from functools import partial

from judge_calibrator.figures import Estimate, Figure, Question, Refusal
from judge_calibrator.release import codebooks, refusals, rules, sameness, vouching
from judge_calibrator.release.record import NOT_MEASURED, Figures, Measures, Part, Record, bounds
from judge_calibrator.spellings import fold
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.contrast import contrast
from judge_calibrator.stats.fit import Fit
from judge_calibrator.stats.looks import widening

# A corrected rate does not depend on the judge, but it does on these.
_DEFINE_THE_RATE = ("rubric_version", "dataset_version")


def against_system(system: str, found: Measures) -> dict[Part, Figure]:
    ((name, others),) = rules.named([system], found.gaps, "baseline")
    return {Part("gap", other, name): gap for other, gap in others.items()} or {
        Part(): NOT_MEASURED
    }


def against_record(
    baseline: Record, subject: Record, criterion: str, confirmed: Sequence[str]
) -> dict[Part, Figure]:
    """Where either has several systems, each of the subject's is compared with its namesake."""
    if why := _objection(baseline, subject, criterion, confirmed):
        return {Part(): why}
    new, old = subject.criteria[criterion], baseline.criteria[criterion]
    now, then = _by_system(new), _by_system(old)
    # The baseline's luck is the same at every look, and counts against the same boundary.
    looks = (baseline.look, old.labels), (subject.look, new.labels)
    change = partial(_change, baseline, max(1.0, widening(baseline.confidence, *looks)))
    # An early record has only the rate of all its systems together.
    is_pooled = {*map(fold, now)} == {*map(fold, then)} and not (new.systems and old.systems)
    if is_pooled or len(now) == len(then) == 1:
        rates = (found.figure("pass_rate") for found in (new, old))
        return {Part(): change(*rates)}
    namesakes = {fold(name): rate for name, rate in then.items()}
    return {
        Part("system" if name else "whole", name): change(rate, namesakes[fold(name)])
        if fold(name) in namesakes
        else refusals.other_systems(baseline, list(then), name)
        for name, rate in now.items()
    }


def _by_system(found: Measures) -> Figures:
    only = {found.lone_system or "": found.figure("pass_rate")}
    return found.systems or dict.fromkeys(found.gaps, refusals.ONLY_POOLED) or only


def _change(baseline: Record, widened_by: float, now: Figure, then: Figure) -> Figure:
    if isinstance(now, Refusal):
        return now
    if isinstance(then, Refusal):
        return refusals.no_rate(baseline, then)
    if not ((new := bounds(now)) and (old := bounds(then))):
        return NOT_MEASURED
    wide = (min(1.0, max(0.0, end + (end - old[0]) * (widened_by - 1))) for end in old)
    both = [Fit.stated(Interval(*ends)) for ends in (new, wide)]
    return Estimate(*contrast(both, [1, -1]).interval(baseline.confidence))


def _objection(
    baseline: Record, subject: Record, criterion: str, confirmed: Sequence[str]
) -> Refusal | None:
    if missing := vouching.unmeasured(baseline, subject, criterion):
        return missing
    if not baseline.criteria[criterion].has_pass_rule:
        return refusals.no_pass_rule(baseline)
    if refusals.SAME_LABELS not in confirmed and sameness.reuse_labels(
        baseline, subject, criterion
    ):
        return refusals.reused_labels(baseline, confirmed)
    for name in _DEFINE_THE_RATE:
        was, now = baseline.versions.get(name), subject.versions.get(name)
        if was and now and was != now:
            return refusals.other_version(baseline, name, was, now)
    if baseline.target != subject.target:
        return refusals.other_target(baseline, subject)
    if baseline.order_hash is not None and baseline.shares != subject.shares:
        return refusals.other_shares(baseline)
    then, now_read = (codebooks.of_labels(one, criterion) for one in (baseline, subject))
    if not subject.criteria[criterion].has_pass_rule:
        return codebooks.lacking(baseline, subject, criterion, (then, now_read))
    return (
        codebooks.difference(baseline, subject, (then, now_read), confirmed)
        or _other_columns(baseline, subject, criterion, confirmed)
        or vouching.other_confidence(baseline, subject)
        or vouching.other_rows(baseline, subject, confirmed)
    )


def _other_columns(
    baseline: Record, subject: Record, criterion: str, confirmed: Sequence[str]
) -> Question | None:
    """With no column in common, they may well be two criteria."""
    then, now = codebooks.labellers(baseline), codebooks.labellers(subject)
    is_alike = not (then and now) or {*then} & {*now} or criterion
    if is_alike or codebooks.is_same_judge(baseline, subject, ""):
        return None
    is_confirmed = refusals.OTHER_COLUMNS in confirmed
    return None if is_confirmed else refusals.other_columns(baseline, then, now, confirmed)
