"""What an export says passes, held against the names and labels that stand beside it."""

from collections.abc import Sequence
from dataclasses import replace

from judge_calibrator.answers import Answer
from judge_calibrator.api.sources.columns import criteria_of, mapped, people_of, values_of
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.subjects import yes_is_good
from judge_calibrator.errors import InputError
from judge_calibrator.read import Table
from judge_calibrator.spellings import ANSWER_PAIRS, VERDICT_PAIRS, Value, quote, spell, value_of

_ANSWERS = {value for pair in ANSWER_PAIRS for value in pair}
_VERDICTS = {value for pair in VERDICT_PAIRS for value in pair}


def with_passing(exports: Sequence[Table], roles: Roles) -> Roles:
    """The verdicts that the tool scores as good. Partial credit is a verdict, and no pass."""
    if roles.pass_label:
        return roles
    grades = values_of(exports, roles.judge) - mapped(roles)
    if "correct" in grades and "partial" in {*grades, *roles.value_map.values()}:
        return replace(roles, pass_label=("correct",))
    origins = [table.origin for table in exports if table.origin]
    stated = {name: labels for origin in origins for name, labels in origin.passing.items()}
    used = criteria_of(exports, roles)
    if len(used) > 1 and not roles.criterion:
        return roles
    labels = []
    for name in sorted(used & stated.keys()):
        good = {value_of(label) for label in stated[name]} & grades
        good = {label for label in good - _VERDICTS if _may_be_good(label, name)}
        if good and "pass" in map(value_of, roles.value_map.values()):
            good.add("pass")
        labels += [f"{name}:" * (len(used) > 1) + label for label in sorted(map(spell, good))]
    return replace(roles, pass_label=tuple(labels))


def _may_be_good(label: Value, criterion: str) -> bool:
    """Phoenix says "maximize" unless told otherwise, even of a score that is 1 for "toxic"."""
    return yes_is_good(criterion if label in _ANSWERS else spell(label)) is not False


def says_what_passes(exports: Sequence[Table], roles: Roles) -> bool:
    return not _VERDICTS.isdisjoint(values_of(exports, roles.judge))


def check_peoples_answers(exports: Sequence[Table], tables: Sequence[Table], roles: Roles) -> None:
    """Where the judge's yes is a fail, a person's may answer the same question, or say "fine"."""
    inverted = {name for table in exports if table.origin for name in table.origin.inverted}
    inverted &= criteria_of(exports, roles)
    if not inverted or roles.pass_label:
        return
    said = values_of(tables, people_of(roles))
    pairs = [pair for pair in ANSWER_PAIRS if (said - mapped(roles)).intersection(pair)]
    if not pairs or any(isinstance(value, float) for value in said - _ANSWERS):
        return

    def meaning(yes: str, no: str) -> dict[str, str]:
        read = (zip(pair, (yes, no), strict=True) for pair in pairs)
        return {**roles.value_map, **{f"human:{spell(v)}": to for own in read for v, to in own}}

    raise InputError(
        f"the judge's yes or 1 on {quote(min(inverted))} is a fail. Say what a person's "
        f"{quote(pairs[0][0])} is.",
        "value_map",
        [
            Answer("It is a fail too", value_map=meaning("fail", "pass")),
            Answer("It is a pass", value_map=meaning("pass", "fail")),
        ],
    )
