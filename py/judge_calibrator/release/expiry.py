"""When a record no longer speaks for the judge: a new version, age, or drift."""

import datetime
from collections.abc import Mapping

from judge_calibrator.figures import Figure
from judge_calibrator.release import reasons
from judge_calibrator.release.policy import Policy
from judge_calibrator.release.record import A_DAY, VERSIONS, Figures, Measures, Part, Record, bounds
from judge_calibrator.release.redaction import class_key
from judge_calibrator.spellings import fold
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.slices import SliceFigures, differing_slices

QUARTER_DAYS = 92
_DRIFT_THAT_MATTERS = 0.01

Where = tuple[str, str, Part]
"""A criterion, the key of a figure, and what it is of."""


def changes(
    pairs: Mapping[Where, tuple[Figure, Figure | None]], confidence: float
) -> list[tuple[Where, float, float]]:
    """The figures that differ before and after, allowing for multiple comparisons."""
    found = [
        (at, old, new) for at, (a, b) in pairs.items() if (old := bounds(a)) and (new := bounds(b))
    ]
    figures = [
        SliceFigures([Interval(*old), Interval(*new)], [1, 1], -1.0 if key == "kappa" else 0.0)
        for (_, key, _), old, new in found
    ]
    flags = differing_slices(figures, confidence)
    return [
        (at, old[0], new[0]) for (at, old, new), flag in zip(found, flags, strict=True) if any(flag)
    ]


def of_versions(record: Record, versions: Mapping[str, str]) -> list[str]:
    """Where the versions now in use are not those that it was made on."""
    return [
        reasons.new_version(name, record.versions.get(name), versions[name])
        for name in VERSIONS
        if name in versions and record.versions.get(name) != versions[name]
    ]


def of_age(since: datetime.date | None, policy: Policy, today: datetime.date) -> list[str]:
    """A policy's own limit takes the place of the quarter."""
    age = (today - (since or today)).days
    is_stale = age > QUARTER_DAYS and "max_age_days" not in policy.bars
    return [reasons.out_of_date(since, age)] if since and (is_stale or age < -A_DAY.days) else []


def of_drift(record: Record, run: Record) -> list[str]:
    pairs = {
        (criterion, "verdicts", Part("class", verdict)): (share, now.get(fold(verdict)))
        for criterion, new in run.criteria.items()
        if criterion in record.criteria
        for now in [_shares(new, record.criteria[criterion])]
        for verdict, share in record.criteria[criterion].verdicts.items()
    }
    return [
        reasons.drift(criterion, verdict.name, was, now)
        for (criterion, _, verdict), was, now in changes(pairs, record.confidence)
        if abs(now - was) >= _DRIFT_THAT_MATTERS
    ][:1]


def _shares(new: Measures, old: Measures) -> Figures:
    """Under the names that the record has for them."""
    shares = new.verdicts if old.has_pass_rule else new.either_verdict or new.verdicts
    return {class_key(name): share for name, share in shares.items()}


def causes(
    record: Record,
    versions: Mapping[str, str],
    run: Record | None,
    policy: Policy,
    today: datetime.date,
) -> list[str]:
    """Why it has expired, given the versions now in use and perhaps a new run. Empty if not."""
    age = of_age(record.as_of, policy, today)
    return of_versions(record, versions) + age + (of_drift(record, run) if run else [])
