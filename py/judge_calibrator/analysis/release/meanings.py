"""Whether two measurements read their values in the same way."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from judge_calibrator.analysis.release.record import Measures, Record
from judge_calibrator.answers import Answer, listed
from judge_calibrator.figures import Question
from judge_calibrator.items.spellings import (
    ANSWER_PAIRS,
    VERDICT_PAIRS,
    fold,
    number_in,
    spell,
    value_of,
)

OTHER_PASS_RULE = "other_pass_rule"
# Every other role bears on what a value means, so that a new one is compared unless listed here.
_LAYOUT = {
    *("human", "rater", "reviewed", "rater_name", "judge", "judge_name", "main_judge"),
    *("id", "cluster", "slice", "stratum", "system", "criterion", "text", "split", "length"),
    *("swapped", "verdicts_name", "probe", "overlap", "confirm"),
}
_BARS = ("pass_from", "pass_to")
_JUDGE_BARS = tuple(f"judge_{bar}" for bar in _BARS)
_PASS_ANYWAY = {spell(good) for good, _ in (*VERDICT_PAIRS, *ANSWER_PAIRS)}
_FILE = re.compile(r"^(?:.*\.(?:[ct]sv|txt|json|jsonl|xlsx|eval|gz)|data\d+):", re.IGNORECASE)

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
    reading, values = _reading(record, "judge", criterion), set(plain(run.values))
    is_numeric = run.scores or not all(math.isnan(number_in(value)) for value in values)
    shared = {f"judge_{bar}": reading.pop(bar) for bar in _BARS if bar in reading}
    if is_numeric and not reading.keys() & _JUDGE_BARS:
        reading |= shared
    if not run.scores:
        reading.pop("scale", None)
    reading["pass_label"] = [label for label in reading.get("pass_label", ()) if label in values]
    return {role: given for role, given in reading.items() if given}


def _reading(record: Record, side: str, criterion: str) -> Reading:
    reading = {role: plain(given) for role, given in record.columns.items() if role not in _LAYOUT}
    other = {"human": "judge:", "judge": "human:"}[side]
    pairs = (pair for pair in reading.get("value_map", ()) if not pair.startswith(other))
    reading["value_map"] = sorted(pair.removeprefix(f"{side}:").strip() for pair in pairs)
    passing = sorted(_pass_labels(record, criterion))
    reading["pass_label"] = [] if len(passing) == 1 and passing[0] in _PASS_ANYWAY else passing
    points = list(map(number_in, reading.get("scale", ())))
    if not any(map(math.isnan, points)) and points == sorted(points):
        reading["scale"] = []  # Numbers run upwards whether or not that is said.
    return {role: given for role, given in reading.items() if given}


def _pass_labels(record: Record, criterion: str) -> Iterator[str]:
    """One that starts with a criterion's name holds for that criterion alone."""
    criteria = set(map(fold, record.criteria)) - {""}
    for label in listed(record.columns.get("pass_label")):
        name, _, value = label.rpartition(":")
        if fold(name) not in criteria:
            yield _word(label)
        elif fold(name) == fold(criterion):
            yield _word(value)


def difference(
    record: Record, run: Record, then: Reading, now: Reading, confirmed: Sequence[str]
) -> Question | None:
    """A setting that only one of them has may have changed nothing, which the user can confirm."""
    differing = sorted(role for role in {*then, *now} if then.get(role) != now.get(role))
    is_one_sided = then.keys().isdisjoint(differing) or now.keys().isdisjoint(differing)
    may_be_idle = is_one_sided and {*differing}.isdisjoint(_JUDGE_BARS)
    if not differing or (may_be_idle and OTHER_PASS_RULE in confirmed):
        return None
    roles = {*differing, *(role.removeprefix("judge_") for role in differing)}
    changed = {
        role: record.columns.get(role)
        for role in sorted(roles)
        if plain(record.columns.get(role)) != plain(run.columns.get(role))
    }
    answers = [Answer("Read this run as the record did", **changed)]
    if may_be_idle:
        idle = "That makes no difference to these values"
        answers.append(Answer(idle, confirm=[*confirmed, OTHER_PASS_RULE]))
    said = "; ".join(
        f"{role} was {spelled(then.get(role))} and is now {spelled(now.get(role))}"
        for role in differing
    )
    reason = f"{record.name} was made under another pass rule: {said}."
    return Question(OTHER_PASS_RULE, reason, tuple(answers))


def spelled(given: Any) -> str:
    return ", ".join(listed(given)) or "not given"
