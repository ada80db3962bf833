"""When a record no longer speaks for the judge."""

import datetime
from collections.abc import Mapping, Sequence

from judge_calibrator.data.spellings import fold
from judge_calibrator.document.numbers import percent
from judge_calibrator.figures import Figure, Refusal
from judge_calibrator.release.policy import Policy
from judge_calibrator.release.readiness import VERSIONS
from judge_calibrator.release.record import A_DAY, Figures, Measures, Record, bounds
from judge_calibrator.release.redaction import kept_as
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.slices import SliceFigures, differing_slices

QUARTER_DAYS = 92
_DRIFT_THAT_MATTERS = 0.01

Change = tuple[str, float, float]


def changes(pairs: Sequence[tuple[str, Figure, Figure]], confidence: float) -> list[Change]:
    """The named figures that differ before and after, allowing for their number."""
    found = [(name, old, new) for name, a, b in pairs if (old := bounds(a)) and (new := bounds(b))]
    figures = [
        SliceFigures([Interval(*old), Interval(*new)], [1, 1], -1.0 if "kappa" in name else 0.0)
        for name, old, new in found
    ]
    flags = differing_slices(figures, confidence)
    return [
        (name, old[0], new[0])
        for (name, old, new), flag in zip(found, flags, strict=True)
        if any(flag)
    ]


def of_versions(record: Record, versions: Mapping[str, str]) -> list[str]:
    """Where the versions now in use are not those that it was made on."""
    return [
        f"The {what} is now “{versions[name]}”, "
        + (f"not “{was}”." if (was := record.versions.get(name)) else "and the record names none.")
        for name, what in VERSIONS.items()
        if name in versions and record.versions.get(name) != versions[name]
    ]


def of_age(since: datetime.date | None, policy: Policy, today: datetime.date) -> list[str]:
    """A policy's own limit takes the place of the quarter."""
    if since and since > today + A_DAY:
        return [f"It is dated {since}, which is in the future."]
    if since and "max_age_days" not in policy.bars and (age := (today - since).days) > QUARTER_DAYS:
        return [f"It is {age:,} days old, which is more than a quarter."]
    return []


def of_drift(record: Record, run: Record) -> list[str]:
    pairs = [
        (f"“{verdict}”" + f" on {criterion}" * bool(criterion), share, now[fold(verdict)])
        for criterion, new in run.criteria.items()
        if criterion in record.criteria
        for now in [_shares(new, record.criteria[criterion])]
        for verdict, share in record.criteria[criterion].verdicts.items()
        if fold(verdict) in now
    ]
    drifted = [
        c for c in changes(pairs, record.confidence) if abs(c[1] - c[2]) >= _DRIFT_THAT_MATTERS
    ]
    return [
        f"The judge's verdicts have drifted: {name} was {percent(old)} and is now {percent(new)}."
        for name, old, new in drifted[:1]
    ]


def _shares(new: Measures, old: Measures) -> Figures:
    """Under the names that the record has for them."""
    shares = new.verdicts if old.has_pass_rule else new.either_verdict or new.verdicts
    return {fold(kept_as(name)): share for name, share in shares.items()}


def reasons(
    record: Record,
    versions: Mapping[str, str],
    run: Record | None,
    policy: Policy,
    today: datetime.date,
) -> list[str]:
    """Why it has expired, given the versions now in use and perhaps a new run. Empty if not."""
    age = of_age(record.date or record.saved_on, policy, today)
    return of_versions(record, versions) + age + (of_drift(record, run) if run else [])


def refusal(reasons: Sequence[str]) -> Refusal | None:
    said = " ".join(["The calibration has expired.", *reasons])
    return Refusal("expired", said) if reasons else None
