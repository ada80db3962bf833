"""From a policy and what was given to a verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePath

from judge_calibrator.answers import Answer, listed
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Figure, Question, Refusal
from judge_calibrator.release import (
    codebooks,
    provenance,
    reasons,
    refusals,
    regression,
    rules,
    selection,
    vouching,
)
from judge_calibrator.release.policy import Policy
from judge_calibrator.release.record import Measures, Part, Record
from judge_calibrator.release.rules import Rule
from judge_calibrator.release.selection import Evidence
from judge_calibrator.release.verdict import Source, Verdict
from judge_calibrator.study.sampling import NO_LABELS


def decide(policy: Policy, given: Evidence, chosen: Record | Question) -> Verdict:
    """`chosen` is from `selection.subject`."""
    if isinstance(chosen, Question):
        waiting = [rules.undecided(policy, rule, chosen) for rule in policy.bars]
        level = given.records[0].confidence
        return Verdict("inconclusive", level, waiting, policy.written(), [chosen])
    provenance.check_settings(chosen, given)
    confirmed = dict.fromkeys([*listed(chosen.columns.get("confirm")), *given.confirmed])
    given = replace(given, confirmed=list(confirmed))
    kept = provenance.established(chosen, given)
    if confirmed:
        kept = replace(kept, columns={**kept.columns, "confirm": given.confirmed})
    judged, baseline, voucher = provenance.current(kept, given, policy), None, None
    if not judged.labels:
        voucher = selection.calibration(given, chosen, policy)
        judged = _vouched_for(judged, voucher, given, policy)
    elif "max_regression" in policy.bars and not policy.baseline:
        baseline = selection.baseline(given, chosen)
    elif given.baseline:
        leave_out = [Answer("Use no baseline", baseline=None)]
        raise InputError("This does nothing without max_regression.", "baseline", leave_out)
    checked = list(_check(policy, judged, baseline, given))
    outcome = rules.outcome_of(checked)
    asked = {r.figure.reason: r.figure for r in checked if isinstance(r.figure, Question)}
    went_by = next((one for one in (baseline, voucher) if isinstance(one, Record)), None)
    against = Source("system", policy.baseline) if policy.baseline else None
    return Verdict(
        outcome,
        judged.confidence,
        checked,
        policy.written(),
        list(asked.values()),
        Source.of(kept, "run" if given.run else "record"),
        Source.of(baseline) if isinstance(baseline, Record) else against,
        Source.of(voucher) if isinstance(voucher, Record) else None,
        list(reasons.notes(None if given.run else chosen, went_by)),
        replace(kept, policy=policy.written(), outcome=outcome, against=_to_keep(went_by)),
    )


def _check(
    policy: Policy, judged: Record, baseline: Record | Refusal | None, given: Evidence
) -> Iterator[Rule]:
    def gaps(criterion: str, found: Measures) -> Mapping[Part, Figure]:
        if "max_regression" not in policy.bars or found.blocked:
            return {}
        if policy.baseline:
            return regression.against_system(policy.baseline, found)
        if isinstance(baseline, Record):
            if why := provenance.of_other_record(baseline, given):
                return {Part(): why}
            return regression.against_record(baseline, judged, criterion, given.confirmed)
        return {Part(): baseline or NO_LABELS}

    yield from rules.of_record(policy, judged, gaps)
    for criterion in baseline.criteria if isinstance(baseline, Record) else ():
        if criterion and criterion not in judged.criteria:
            yield rules.undecided(policy, "max_regression", refusals.NOT_IN_RUN, criterion)
    if "max_age_days" in policy.bars:
        yield rules.of_age(policy, judged, given.today)


def _vouched_for(
    run: Record, record: Record | Question | None, given: Evidence, policy: Policy
) -> Record:
    """A run without labels, with a record's figures for its judge wherever they hold."""
    why_not: Mapping[str, Refusal | None]
    if isinstance(record, Record):
        doubt = provenance.of_other_record(record, given)
        found = vouching.objections(record, run, policy, given.confirmed, given.today)
        why_not = {name: why or doubt for name, why in found.items()}
    else:
        why_not = dict.fromkeys(run.criteria, record or NO_LABELS)
    criteria = {}
    for name, new in run.criteria.items():
        old = None
        if isinstance(record, Record) and not vouching.unmeasured(record, run, name):
            old = record.criteria[name] if codebooks.is_same_judge(record, run, name) else None
        if decided := vouching.decided(new, old, policy.bars.get("min_decided", 0)):
            new = replace(new, figures={**new.figures, "decided": decided})
        if new.blocked:
            criteria[name] = new
        elif why := why_not[name]:
            # Verdicts that the record would have taken for errors must not count as decided.
            errors_unread = isinstance(why, Question) and any("error" in a for a in why.answers)
            criteria[name] = new.withholding(why, but=()) if errors_unread else new.withholding(why)
        elif old:
            criteria[name] = vouching.borrowed(old, new)
    return replace(record if isinstance(record, Record) else run, criteria=criteria, outcomes=None)


def _to_keep(record: Record | None) -> Record | None:
    return record and replace(record, name=PurePath(record.name).name, against=None)
