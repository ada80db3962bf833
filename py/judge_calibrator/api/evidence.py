"""From the files and keywords given to a gate or a history, to its run and records."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from judge_calibrator import stored
from judge_calibrator.api.counts import Result
from judge_calibrator.api.files import Report, parse_keywords, report
from judge_calibrator.data.forms import WHOLE_CELLS, were_read_whole
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.options import ROLES, tuning
from judge_calibrator.options.settings import split
from judge_calibrator.read.folders import opened
from judge_calibrator.release import looks, measure
from judge_calibrator.release.policy import Policy
from judge_calibrator.release.record import KIND, VERSIONS, Record
from judge_calibrator.release.selection import Evidence
from judge_calibrator.spellings import fold, listing, quote


@frozen
class Named(PathLike[str]):
    """A file that its user knows by another name than its path, as in the page."""

    path: str
    name: str

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        return self.name


def gather(
    data: object, keywords: Mapping[str, Any], compares: bool = False
) -> tuple[Evidence, Sequence[str]]:
    """With a note on any columns that were proposed. `keywords` are those of `report`."""
    paths, rest = stored.among(opened(data), KIND)
    if len(rest) > 1 and any(isinstance(one, Result | Report) for one in rest):
        raise InputError("Give one result to judge, and any others as saved records.")
    own, saved = split("report", keywords)
    if rest and isinstance(rest[0], Result):  # Counts have no columns.
        saved = {name: saved[name] for name in saved.keys() - {*ROLES, "shares"}}
    named = saved | own
    roles, settings = parse_keywords(named)
    versions = {name: settings.options[name] for name in VERSIONS if name in settings.options}
    given = Evidence(
        None,
        [read(path) for path in paths],
        versions,
        settings.options.get("date"),
        {role: value for role, value in vars(roles).items() if value not in (None, (), {})},
        {
            k: getattr(settings, k)
            for k in ("sampling", "confidence", "target", "look", "shares", "where")
            if named.get(k)
        },
        roles.confirm,
        compares=compares,
    )
    if not rest or isinstance(rest[0], Result | Report):
        _check_tuning(own, rest[0].tuning if rest and isinstance(rest[0], Report) else {})
        if own.get("earlier") is not None:
            raise InputError("This changes a report on rows. Give it with the data.", "earlier")
    if paths and not rest:
        return given, ()
    notes: Sequence[str] = ()
    subject = rest[0] if len(rest) == 1 else rest
    if given.records and all(map(_has_whole_cells, given.records)):
        keywords = {**keywords, "confirm": [*roles.confirm, WHOLE_CELLS]}
    if not isinstance(subject, Result | Report):
        subject = report(subject, **keywords)
        asked_for = {name: value for name, value in given.settings.items() if name == "look"}
        notes, given = subject.proposed, replace(given, roles={}, settings=asked_for)
    run = _record_of(subject, versions)
    if (look := max(settings.look, looks.count(run, given.looks_at(run)))) > run.look:
        run = _record_of(subject.at_look(look), versions)
    return replace(given, run=run, versions={**run.versions, **versions}), notes


def _record_of(result: Result | Report, versions: Mapping[str, str]) -> Record:
    run = measure.of_estimate(result) if isinstance(result, Result) else result.record
    return replace(run, versions={**versions, **run.versions})


def _check_tuning(given: Mapping[str, Any], in_force: Mapping[str, Any]) -> None:
    """A record or a result has its figures already, so no label can be taken out of them."""
    for name, value in tuning.merged(in_force, given).items():
        if value != in_force.get(name):
            raise InputError("This changes a report on rows. Give it with the data.", name)


def _has_whole_cells(record: Record) -> bool:
    """A run is compared with such a record in the record's own classes."""
    return any(
        were_read_whole([*found.verdicts, *(found.values or ())], found.judge or "")
        for found in record.criteria.values()
    )


def read(path: str | PathLike[str]) -> Record:
    try:
        return Record.from_json(stored.read(path), str(path))
    except InputError as error:
        raise InputError(f"{path}: {error.problem}") from None


def resolve(policy: Policy, given: Evidence) -> tuple[Policy, Evidence]:
    """Finds the records that `baseline` and `candidate` name. A system's name stays as it is."""
    if policy.candidate:
        if given.run:
            raise InputError("The run is what is judged. Leave this out.", "candidate")
        if not (candidate := _among(policy.candidate, given.records)):
            names = listing(record.name for record in given.records)
            raise InputError(f"Name one of the records given: {names}.", "candidate")
        given = replace(given, candidate=candidate)
    if not (name := policy.baseline):
        return policy, given
    found = [m for r in ([given.run] if given.run else given.records) for m in r.criteria.values()]
    systems = dict.fromkeys(system for measures in found for system in measures.gaps)
    if fold(name) not in map(fold, systems):
        record = _among(name, given.records)
        if record or _is_record(name):
            return replace(policy, baseline=None), replace(given, baseline=record or read(name))
        if not any(measures.question for measures in found):
            known = listing([*systems, *(record.name for record in given.records)]) or "none"
            problem = f"{quote(name)} is no system in the data and no saved record."
            raise InputError(f"{problem} Those given are {known}.", "baseline")
    if "max_regression" not in policy.bars:
        raise InputError("This does nothing without max_regression.", "baseline")
    return policy, given


def _among(name: str, records: Sequence[Record]) -> Record | None:
    """By the name that it was given under, or by its path, or else by its file's name."""
    found = [record for record in records if record.name == name]
    if not found and _is_record(name):
        found = [r for r in records if _is_record(r.name) and Path(r.name).samefile(name)]
    elif not found:
        found = [record for record in records if Path(record.name).name == name]
        found = found if len(found) == 1 else []
    return next(iter(found), None)


def _is_record(name: str) -> bool:
    try:
        return stored.kind_of(name) == KIND
    except (OSError, ValueError):  # A system's name need not be possible as a path.
        return False
