"""A rater's words in the draw's own, so that "yes" and "P" are no dispute with "pass"."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from judge_calibrator.answers import Answer
from judge_calibrator.data.pairwise import PAIRS
from judge_calibrator.data.propose.names import names_a_model
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.subjects import is_open, yes_is_good
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.criteria import PASS_FAIL, TIE
from judge_calibrator.labelling.log import UNSURE
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.spellings import (
    ANSWER_PAIRS,
    NOT_YET,
    NULLS,
    UNSURE_WORDS,
    VERDICT_PAIRS,
    Value,
    fold,
    is_a_tie,
    listing,
    quote,
    value_of,
)


def _both(pairs: Iterable[tuple[Value, Value]], first: str, second: str) -> dict[Value, str]:
    return {
        word: meant for pair in pairs for word, meant in zip(pair, (first, second), strict=True)
    }


_VERDICTS = _both([*VERDICT_PAIRS, ("p", "f")], *PASS_FAIL)
_ANSWERS = {
    "pass": _both(ANSWER_PAIRS, "pass", "fail"),
    "fail": _both(ANSWER_PAIRS, "fail", "pass"),
}
"""By what a yes is."""


class Wording:
    """How labels on one criterion are read. `chosen` holds keywords of a report."""

    def __init__(self, run: Run, record: DrawRecord, key: str, chosen: Mapping[str, Any]) -> None:
        self._criterion, self._key = run.criteria[key], key
        self._rubric = record.rubric_of(key)
        self._told: Mapping[str, str] = chosen.get("yes_is", {})
        if stray := {*map(fold, self._told)} - {"", *(fold(c.name) for c in run.criteria.values())}:
            raise InputError(f"the draw has no criterion {quote(min(stray))}.", "yes_is")
        mapped = [
            *map(fold, (*Roles.parse(**record.columns).value_map, *chosen.get("value_map", ())))
        ]
        self._as_they_are = {value_of(word.removeprefix("human:")) for word in mapped}
        self._mapped_for_judge = {value_of(word.removeprefix("judge:")) for word in mapped}
        if any(value_of(str(word)) in _ANSWERS["pass"] for word in chosen.get("pass_label", ())):
            self._as_they_are |= _ANSWERS["pass"].keys()

    def of(self, written: Collection[str]) -> dict[str, str]:
        """For each of one rater's words. One that could mean two things stays as it is."""
        criterion, values = self._criterion, {word: value_of(word) for word in written}
        meanings: dict[Value, str] = dict.fromkeys([*UNSURE_WORDS, "u"], UNSURE)
        meanings |= dict.fromkeys(NOT_YET | NULLS, "")
        if criterion.sides:
            meanings |= _both([*PAIRS, ("l", "r")], *criterion.choices[:2])
            meanings |= {v: TIE for v in values.values() if v == "t" or is_a_tie(v)}
        elif criterion.choices == [*PASS_FAIL]:
            told = {fold(name): meant for name, meant in self._told.items()}
            given, own = told.get(fold(criterion.name), told.get("")), self._judges_words()
            meanings |= _VERDICTS | own
            if yes := given or ("pass" if self._is_yes_a_pass(own) else None):
                meanings |= {values[w]: _ANSWERS[yes][values[w]] for w in self._answers(written)}
        meanings |= {value_of(choice): choice for choice in criterion.choices}
        return {w: w if v in self._as_they_are else meanings.get(v, w) for w, v in values.items()}

    def check(self, left: Collection[str], sheet: str) -> None:
        """Of the words that stayed as they were. A report would take a yes for a pass."""
        if self._criterion.choices != [*PASS_FAIL] or not (words := self._answers(left)):
            return
        scope = f"{self._key}=" * bool(self._key)
        kept = [f"{name}={meant}".removeprefix("=") for name, meant in self._told.items()]
        about = f" for {quote(self._key)}" * bool(self._key)
        raise InputError(
            f"{quote(sheet)} has {listing(sorted(words))}{about}. A yes could mean that the item "
            "passes, or that it has the fault in question. Say which.",
            "yes_is",
            [Answer(f"A yes{about} is a {to}", yes_is=[*kept, scope + to]) for to in PASS_FAIL],
        )

    def _answers(self, written: Collection[str]) -> list[str]:
        """The yeses and noes. A 0 and a 1 may be scores instead."""
        criterion, values = self._criterion, {word: value_of(word) for word in written}
        is_a_scale = (criterion.items.judge.lower_is_better and not criterion.pass_fail) or any(
            isinstance(value, float) and value not in (0, 1) for value in values.values()
        )
        return [
            word
            for word, value in values.items()
            if value in _ANSWERS["pass"] and value not in self._as_they_are
            if isinstance(value, str) or not is_a_scale
        ]

    def _judges_words(self) -> dict[Value, str]:
        judge, classes = self._criterion.items.judge, self._criterion.items.classes
        return {
            value_of(name): PASS_FAIL[1 - passed]
            for level, name in enumerate(() if classes.points else classes.names)
            for passed in self._criterion.passed[judge.level == level][:1].tolist()
        }

    def _is_yes_a_pass(self, own: Mapping[Value, str]) -> bool:
        """Not if a heading, the judge's words or the rubric may be asking after a fault."""
        criterion, answers = self._criterion, _ANSWERS["pass"]
        if shared := own.keys() & answers:
            return all(own[word] == answers[word] for word in shared)
        questions = (one for one in re.split(r"(?<=[.!?\n])", self._rubric) if one.endswith("?"))
        return not (
            criterion.items.judge.lower_is_better
            or (own and own.keys().isdisjoint(_VERDICTS))
            or self._mapped_for_judge & answers.keys()
            or not all(map(yes_is_good, questions))
            or any(
                yes_is_good(name) is False or (is_open(name) and not names_a_model(name))
                for name in (criterion.name, *criterion.headings)
            )
        )
