"""What a plan needs of files, which only those who give some wait for."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge_calibrator.api import evidence
from judge_calibrator.api.files import Report, report
from judge_calibrator.api.findings import Findings
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Figure, Refusal
from judge_calibrator.options import GUESSES, INFERENCE, KEYWORDS, OF_ANY_PLAN
from judge_calibrator.questions.plan import from_rows, refusals
from judge_calibrator.questions.plan.start import Basis, Guesses, Start
from judge_calibrator.release import regression, rules
from judge_calibrator.spellings import fold, listing, quote
from judge_calibrator.study.whole_file import check_target

_OF_REPORT = KEYWORDS["report"].keys() - {"tokens", "prices", "settings"}
_MAY_CHANGE = ("confidence", "target", "look")


def basis(
    data: object, given: Mapping[str, Any], saved: Mapping[str, Any], chosen: Mapping[str, Any]
) -> Basis:
    """`chosen` is every keyword, parsed, of those that were `given` or `saved`."""
    whole = data if isinstance(data, Findings) else report(data, **_for_report(given, saved))
    criteria = whole.criteria if isinstance(whole, Report) else {"": whole}
    if len(criteria) > 1 and not chosen["only_criterion"]:
        return Basis(Start(0, 0, (), (), refusals.which_criterion([*criteria])))
    name = next(iter(criteria))
    if chosen["only_criterion"] and name:
        ((name, _),) = rules.named([chosen["only_criterion"]], criteria, "only_criterion")
    found = _as_asked(criteria[name], given, chosen) if whole is data else criteria[name]
    study, guesses = found.study, None
    if study.items.labels or study.items.question:
        if study.items.labels and (guess := next((n for n in GUESSES if n in given), None)):
            raise InputError("These files have labels, which stand in for guesses.", guess)
        start = from_rows.from_labels(found)
    else:
        guesses = _guesses(chosen)
        start = from_rows.from_verdicts(study, guesses)
    baseline, recorded = chosen["baseline"], None
    systems = {fold(system): system for system in found.systems or ()}
    if baseline and fold(baseline) in systems:
        baseline = systems[fold(baseline)]
    elif baseline and not start.refusal:
        if systems:
            problem = f"{quote(baseline)} is no system in the data."
            raise InputError(f"{problem} They are {listing(systems.values())}.", "baseline")
        recorded = recorded_rate(baseline, name, chosen, whole if start.labelled else None)
    notes = whole.proposed if isinstance(whole, Report) else ()
    return Basis(start, study.settings, found, found.ranking, guesses, baseline, recorded, notes)


def recorded_rate(
    path: str, criterion: str, chosen: Mapping[str, Any], run: Findings | None = None
) -> Figure:
    """A record's pass rate, unless the gate would object to comparing the `run` with it."""
    if not Path(path).is_file():
        raise InputError(f"{quote(path)} is no system in the data and no saved record.", "baseline")
    record = evidence.read(path)
    if criterion not in record.criteria or record.criteria[criterion].gaps:
        problem = "A plan takes a record of one system, under the same criterion."
        raise InputError(problem, "baseline")
    if isinstance(run, Report):
        changes = regression.against_record(record, run.record, criterion, chosen["confirm"] or ())
        if why := next((one for one in changes.values() if isinstance(one, Refusal)), None):
            return why
    rate = record.criteria[criterion].figure("pass_rate")
    return refusals.of_baseline(rate) if isinstance(rate, Refusal) else rate


def _for_report(given: Mapping[str, Any], saved: Mapping[str, Any]) -> dict[str, Any]:
    own, kept = ({n: one[n] for n in one if n in _OF_REPORT} for one in (given, saved))
    return own | {"settings": kept}


def _as_asked(found: Findings, given: Mapping[str, Any], chosen: Mapping[str, Any]) -> Findings:
    """A finished report can answer at another level, target or look, but not be read afresh."""
    for name in given:
        is_reading = name not in OF_ANY_PLAN or name in INFERENCE
        if is_reading and name not in (*_MAY_CHANGE, "only_criterion"):
            raise InputError("The report has been made already. Give this to `report`.", name)
    study = found.study
    settings = replace(study.settings, **{n: chosen[n] for n in _MAY_CHANGE if n in given})
    check_target(settings)
    return found if settings == study.settings else Findings(replace(study, settings=settings))


def _guesses(chosen: Mapping[str, Any]) -> Guesses:
    if missing := next((name for name in GUESSES if chosen[name] is None), None):
        raise InputError(
            "No item has a human label yet, so a plan needs guesses at the pass rate, sensitivity "
            "and specificity.",
            missing,
        )
    return chosen["pass_rate"], chosen["sensitivity"], chosen["specificity"]
