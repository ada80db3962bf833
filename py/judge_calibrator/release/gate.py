"""From a policy and what was given to a verdict, with what was judged and against what."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from pathlib import PurePath
from typing import Any, Literal

from judge_calibrator.answers import Answer, listed
from judge_calibrator.errors import InputError
from judge_calibrator.figures import PROSE_ONLY, Figure, Question, Refusal
from judge_calibrator.frozen import frozen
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
from judge_calibrator.release.record import Measures, Outcome, Part, Record
from judge_calibrator.release.rules import Rule
from judge_calibrator.release.selection import Evidence
from judge_calibrator.study.sampling import NO_LABELS

_EXIT_CODES = {"pass": 0, "fail": 1, "inconclusive": 3}


@frozen
class Source:
    """A run, a saved record, or a system within either."""

    kind: Literal["run", "record", "system"]
    """"run", "record" or "system". A system has only a name."""
    name: str
    """Its files, or the system's name."""
    judges: Sequence[str] | None = None
    """The judge of each criterion."""
    labels: int | None = None
    """How many human labels it has."""
    items: int | None = None
    """How many items it has."""
    versions: Mapping[str, str] | None = None
    """The versions that it was measured on, by keyword."""
    date: str | None = None
    """When the labels were made, as year-month-day, if that was given."""
    holdout_opened: bool | None = None
    """With a split: whether the holdout's errors had been open to reading."""
    where: Sequence[str] | None = None
    """The conditions that its rows were kept by."""

    @staticmethod
    def of(record: Record, kind: Literal["run", "record"] = "record") -> "Source":
        judges = dict.fromkeys(codebooks.judge_of(record, name) for name in record.criteria)
        return Source(
            kind,
            record.name,
            list(filter(None, judges)),
            record.labels,
            sum(found.items for found in record.criteria.values()),
            record.versions,
            record.date.isoformat() if record.date else None,
            record.holdout_opened,
            record.where,
        )


@frozen
class Verdict:
    """The decision on a release."""

    outcome: Outcome
    """"fail" if any rule fails, "pass" if all pass, and otherwise "inconclusive"."""
    confidence: float
    """The level of the intervals that the rules go by at the first look."""
    look: int
    """Which check this is on a growing set of labels. After the first, intervals are wider."""
    rules: Sequence[Rule]
    """Each rule with its figure and outcome."""
    policy: Mapping[str, Any]
    """The keys and values of the policy that was applied."""
    questions: Sequence[Question]
    """What must be answered before the rules can be decided."""
    judged: Source | None = None
    """What was judged. None while it is not clear which record is meant."""
    baseline: Source | None = None
    """What `max_regression` compared it with, if anything."""
    vouched_by: Source | None = None
    """For a run without labels, the record that was asked to speak for its judge."""
    notes: Sequence[str] = ()
    """Remarks on the policy and the records."""
    record: Record | None = field(default=None, metadata=PROSE_ONLY)

    @property
    def passed(self) -> bool:
        """Whether the outcome is "pass"."""
        return self.outcome == "pass"

    @property
    def exit_code(self) -> int:
        """That of the command: 0 for pass, 1 for fail and 3 for inconclusive."""
        return _EXIT_CODES[self.outcome]


def decide(policy: Policy, given: Evidence) -> Verdict:
    chosen = selection.subject(given, policy)
    if isinstance(chosen, Question):
        waiting = [rules.undecided(policy, rule, chosen) for rule in policy.bars]
        first = given.records[0]
        return Verdict(
            "inconclusive", first.confidence, first.look, waiting, policy.written(), [chosen]
        )
    provenance.check_settings(chosen, given)
    confirmed = dict.fromkeys([*listed(chosen.columns.get("confirm")), *given.confirmed])
    given = replace(given, confirmed=list(confirmed))
    kept = provenance.knowing_of_opening(provenance.established(chosen, given), given)
    if confirmed:
        kept = replace(kept, columns={**kept.columns, "confirm": given.confirmed})
    judged, baseline, voucher = provenance.current(kept, given, policy), None, None
    if not judged.labels:
        voucher = selection.calibration(given, chosen, policy)
        judged = _vouched_for(judged, voucher, given, policy)
        if isinstance(voucher, Record) and chosen.look > voucher.look:
            problem = f"The labels are those of {voucher.name}, which is of look {voucher.look:,}."
            raise InputError(f"{problem} To change that, give its rows themselves.", "look")
    elif "max_regression" in policy.bars and not policy.baseline:
        baseline = selection.baseline(given, chosen)
    elif given.baseline:
        leave_out = [Answer("Use no baseline", baseline=None)]
        raise InputError("This does nothing without max_regression.", "baseline", leave_out)
    checked = list(_check(policy, judged, baseline, given))
    outcome = rules.outcome_of(checked)
    asked = {r.figure.reason: r.figure for r in checked if isinstance(r.figure, Question)}
    went_by = next((one for one in (baseline, voucher) if isinstance(one, Record)), None)
    asked_for = given.settings.get("look", judged.look)
    against = Source("system", policy.baseline) if policy.baseline else None
    return Verdict(
        outcome,
        judged.confidence,
        judged.look,
        checked,
        policy.written(),
        list(asked.values()),
        Source.of(kept, "run" if given.run else "record"),
        Source.of(baseline) if isinstance(baseline, Record) else against,
        Source.of(voucher) if isinstance(voucher, Record) else None,
        [
            *reasons.opened([kept, *filter(None, [went_by])]),
            *provenance.lost_split(kept, given),
            *[reasons.look_raised(asked_for, judged.look)] * (asked_for < judged.look),
            *reasons.notes(None if given.run else chosen, went_by),
        ],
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
