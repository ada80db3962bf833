"""People's labels in a tool's own codes, beside verdicts that were put into words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.api.sources.columns import (
    beside_verdicts,
    mapped,
    people_of,
    values_in,
    values_of,
)
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.read import Table
from judge_calibrator.read.tools.codes import IN_WORDS
from judge_calibrator.spellings import (
    ANSWER_PAIRS,
    VERDICT_PAIRS,
    Value,
    fold,
    joined,
    quote,
    spell,
    value_of,
)

_MOST_CODES = 10
_LIKE_ONE = {first for first, _ in (*VERDICT_PAIRS, *ANSWER_PAIRS)}


def with_codes(exports: Sequence[Table], tables: Sequence[Table], roles: Roles) -> Roles:
    """Labels such as Inspect's C and I mean what the judge's did, unless the user says more."""
    for tool in {table.origin.tool for table in exports if table.origin} & IN_WORDS.keys():
        words = {fold(code): word for code, word in IN_WORDS[tool].items()}
        said = values_of(tables, people_of(roles))
        # With an A or a Y among them, a C or an N is some other code.
        letters = {one for one in said if isinstance(one, str) and len(one) == 1 and one.isalpha()}
        is_plain = letters <= words.keys() and letters not in ({"n"}, {"p"})
        are_words = not values_of(exports, roles.judge).isdisjoint(words.values())
        if is_plain and are_words and _named(roles).isdisjoint(words):
            unmapped = (code for code in words if code in said - mapped(roles))
            added = {f"human:{code}": words[code] for code in unmapped}
            roles = replace(roles, value_map={**roles.value_map, **added})
    return roles


def check_numeric_codes(exports: Sequence[Table], tables: Sequence[Table], roles: Roles) -> None:
    """Where the tool's 1 is not its good verdict, a person's 1 could be either."""
    people = people_of(roles) if exports and roles.judge else []
    numbers = {one for one in values_of(tables, people) - mapped(roles) if isinstance(one, float)}
    if not 0 < len(numbers) <= _MOST_CODES or roles.bar() or roles.scale or roles.reviewed:
        return
    said: dict[str, set[Value]] = {}
    for name in people:
        for criterion, label in _together(tables, [name]):
            said.setdefault(criterion, set()).update({value_of(label)} & numbers)
    judge, scores = roles.judge[0], beside_verdicts(roles.judge[0], "judge_score")
    pairs: dict[str, set[tuple[Value, Value]]] = {}
    for criterion, verdict, score in _together(exports, [judge, scores]) if scores else ():
        if verdict and score:
            pairs.setdefault(criterion, set()).add((value_of(score), value_of(verdict)))
    stated = [table.origin.passing.values() for table in exports if table.origin]
    good = {value_of(label) for own in stated for labels in own for label in labels}
    for criterion, own in pairs.items():
        codes = dict(own)
        used = said.get(criterion, set()) | said.get("", set()) if criterion else numbers
        is_code = len(own) == len(codes) == len(set(codes.values()) - set(codes)) > 1
        is_usual = codes.keys() == {0, 1} and codes[1] in _LIKE_ONE | good | _named(roles)
        is_answered = not _named(roles, criterion).isdisjoint(used)
        if is_code and used and used <= codes.keys() and not (is_usual or is_answered):
            used_codes = {code: word for code, word in sorted(codes.items()) if code in used}
            raise _question(
                roles, used_codes, criterion * (len(values_in(exports, "criterion")) > 1)
            )


def _question(roles: Roles, codes: Mapping[Value, Value], criterion: str) -> InputError:
    """A mapping holds for every criterion, so one among several is given its passing label."""
    if criterion:
        answers = [
            Answer(f"{spell(n)} passes", pass_label=[*roles.pass_label, f"{criterion}:{spell(n)}"])
            for n in codes
        ]
    else:
        meanings = {"They are the same codes": {spell(n): spell(to) for n, to in codes.items()}}
        if codes.keys() <= {0, 1}:
            meanings["Their 1 is a pass"] = {spell(n): "pass" if n else "fail" for n in codes}
        answers = [roles.mapping(label, "human", own) for label, own in meanings.items()]
    coded = joined([f"{quote(word)} as {spell(code)}" for code, word in codes.items()])
    on = f"on {quote(criterion)}, " * bool(criterion)
    problem = f"{on}the tool codes the judge's {coded}. Say what people's numbers mean."
    return InputError(problem, "pass_label" if criterion else "value_map", answers)


def _named(roles: Roles, criterion: str | None = None) -> set[Value]:
    """The values that the user has given a place, on any criterion or on this one."""
    scoped = (label.rpartition(":") for label in roles.pass_label)
    own = [label for on, _, label in scoped if criterion is None or fold(on) in ("", criterion)]
    return {value_of(str(label)) for label in (*own, *(roles.scale or ()))}


def _together(tables: Sequence[Table], names: Sequence[str]) -> Iterator[list[str]]:
    """The criterion and these cells, once for each way in which they occur together."""
    for table in tables:
        own = [name if name in table.columns else name.partition(":")[2] for name in names]
        if all(name in table.columns for name in own):
            is_long = "criterion" in table.columns
            columns = [table.columns[name] for name in ["criterion"] * is_long + own]
            for row in np.unique([column.codes for column in columns], axis=1).T.tolist():
                cells = [column.values[code] for column, code in zip(columns, row, strict=True)]
                yield [fold(cells[0]), *cells[1:]] if is_long else ["", *cells]
