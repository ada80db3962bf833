"""Whether two measurements have the same codebook: judge, labellers and pass rule."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from judge_calibrator.answers import listed
from judge_calibrator.data.roles import Bar, bar_in, pass_rule_of, scope_of
from judge_calibrator.figures import Refusal
from judge_calibrator.release import refusals
from judge_calibrator.release.record import Measures, Record
from judge_calibrator.spellings import ANSWER_PAIRS, VERDICT_PAIRS, fold, number_in, spell, value_of

# Every other role bears on what a value means, so that a new one is compared unless listed here.
_LAYOUT = {
    *("human", "rater", "reviewed", "rater_name", "judge", "judge_name", "main_judge"),
    *("id", "cluster", "slice", "stratum", "system", "criterion", "text", "split", "length"),
    *("before", "response", "feature"),
    *("swapped", "verdicts_name", "probe", "overlap", "confirm", "count", "reason", "note", "show"),
}
_BARS = ("pass_from", "pass_to")
_JUDGE_BARS = tuple(f"judge_{bar}" for bar in _BARS)
_PASS_ANYWAY = {spell(good) for good, _ in (*VERDICT_PAIRS, *ANSWER_PAIRS)}
_FILE = re.compile(
    r"^(?:.*\.(?:[ct]sv|txt|json|jsonl|xlsx|parquet|pq|eval|gz)|data\d+):", re.IGNORECASE
)

Reading = dict[str, list[str]]


def plain(given: object) -> list[str]:
    """A role's values, whatever their spelling or the file that they were in."""
    if isinstance(given, Mapping):
        return sorted(f"{_word(key)}={_word(to)}" for key, to in given.items())
    return [_word(_FILE.sub("", value)) for value in listed(given)]


def _word(value: object) -> str:
    return spell(value_of(str(value)))


def judge_of(record: Record, criterion: str) -> str:
    """Empty if the record does not say."""
    role = "main_judge" if "judge_name" in record.columns else "judge"
    names = listed(record.criteria[criterion].judge or record.columns.get(role))
    return _FILE.sub("", names[0]) if names else ""


def is_same_judge(one: Record, other: Record, criterion: str) -> bool:
    return fold(judge_of(one, criterion)) == fold(judge_of(other, criterion)) != ""


def labellers(record: Record) -> list[str]:
    return [n for role in ("human", "reviewed", "rater") for n in plain(record.columns.get(role))]


def of_labels(record: Record, criterion: str) -> Reading:
    """What made a human label a pass."""
    reading = _reading(record, "human", criterion)
    return {
        role: given
        for role, given in reading.items()
        if not role.startswith("judge_") and role != "error"
    }


def of_verdicts(record: Record, criterion: str, run: Measures) -> Reading:
    """What the record would make of this run's verdicts. The rest concerns its labels alone."""
    reading, values = _reading(record, "judge", criterion), _values(run)
    shared = {f"judge_{bar}": reading.pop(bar) for bar in _BARS if bar in reading}
    if shared and _pass_rule(record, criterion)[2] and run.scores:
        reading = {role: given for role, given in reading.items() if role not in _JUDGE_BARS}
    if _is_numeric(run) and not reading.keys() & _JUDGE_BARS:
        reading |= shared
    if not run.scores:
        reading.pop("scale", None)
    reading["pass_label"] = [label for label in reading.get("pass_label", ()) if label in values]
    return {role: given for role, given in reading.items() if given}


def _values(run: Measures) -> set[str]:
    return set(plain([*(run.values or ()), *(() if run.has_pass_rule else run.verdicts)]))


def _is_numeric(run: Measures) -> bool:
    return bool(run.scores) or not all(math.isnan(number_in(value)) for value in _values(run))


def _reading(record: Record, side: str, criterion: str) -> Reading:
    reading = {role: plain(given) for role, given in record.columns.items() if role not in _LAYOUT}
    other = {"human": "judge:", "judge": "human:"}[side]
    pairs = (pair for pair in reading.get("value_map", ()) if not pair.startswith(other))
    reading["value_map"] = sorted(pair.removeprefix(f"{side}:").strip() for pair in pairs)
    labels, bar, is_own = _pass_rule(record, criterion)
    if is_own:
        reading |= {role: [] for role in _BARS} | ({bar.keyword: plain(bar.score)} if bar else {})
    passing = sorted(map(_word, labels))
    reading["pass_label"] = [] if len(passing) == 1 and passing[0] in _PASS_ANYWAY else passing
    points = list(map(number_in, reading.get("scale", ())))
    if not any(map(math.isnan, points)) and points == sorted(points):
        reading["scale"] = []  # Numbers run upwards whether or not that is said.
    return {role: given for role, given in reading.items() if given}


def _pass_rule(record: Record, criterion: str) -> tuple[list[str], Bar | None, bool]:
    return pass_rule_of(criterion, listed(record.columns.get("pass_label")), record.criteria)


def difference(
    record: Record, run: Record, readings: tuple[Reading, Reading], confirmed: Sequence[str]
) -> Refusal | None:
    """A setting that only one of them has may have changed nothing, which the user can confirm."""
    then, now = readings
    differing = _differing(readings)
    is_one_sided = then.keys().isdisjoint(differing) or now.keys().isdisjoint(differing)
    may_be_idle = is_one_sided and {*differing}.isdisjoint(_JUDGE_BARS)
    if not differing or (may_be_idle and refusals.OTHER_PASS_RULE in confirmed):
        return None
    # What only the run has may be its answer to a question, which would come back without it.
    changed = {} if then.keys().isdisjoint(differing) else _as_recorded(record, run, differing)
    return refusals.other_pass_rule(record, differing, changed, confirmed if may_be_idle else None)


def lacking(
    record: Record, run: Record, criterion: str, readings: tuple[Reading, Reading]
) -> Refusal | None:
    """Where only one has a pass rule: the record's reading, if that is what sets them apart."""
    has_rule = readings[0] if record.criteria[criterion].has_pass_rule else readings[1]
    if has_rule.keys().isdisjoint(differing := _differing(readings)):
        return None
    return refusals.other_pass_rule(record, differing, _as_recorded(record, run, differing), None)


def _differing(readings: tuple[Reading, Reading]) -> dict[str, tuple[object, object]]:
    then, now = readings
    both = {role: (then.get(role), now.get(role)) for role in sorted({*then, *now})}
    return {role: pair for role, pair in both.items() if pair[0] != pair[1]}


def _as_recorded(record: Record, run: Record, differing: Iterable[str]) -> dict[str, object]:
    """The keywords that would read the run as the record did."""
    wanted, roles = _fitting(record, run), {*differing}
    if roles & {*_BARS, *_JUDGE_BARS}:
        roles |= {*_BARS, *_JUDGE_BARS, "pass_label"}
    return {
        role: wanted.get(role)
        for role in sorted(roles)
        if plain(wanted.get(role)) != plain(run.columns.get(role))
        # Failed calls that the run names are never to be counted as verdicts again.
        and (role != "error" or wanted.get(role))
    }


def _fitting(record: Record, run: Record) -> dict[str, Any]:
    """The record's settings, less those for labels or criteria that the run does not have."""
    wanted = dict(record.columns)
    if not run.labels and (
        wanted.keys() & _JUDGE_BARS or not any(map(_is_numeric, run.criteria.values()))
    ):
        wanted = {role: given for role, given in wanted.items() if role not in _BARS}

    def fits(given: str) -> bool:
        scope, label = scope_of(given, record.criteria)
        found = [one for name, one in run.criteria.items() if scope in (None, name)]
        if run.labels:
            return bool(found)
        return any(
            _is_numeric(one) if bar_in(label) else _word(label) in _values(one) for one in found
        )

    return wanted | {"pass_label": list(filter(fits, listed(wanted.get("pass_label")))) or None}
