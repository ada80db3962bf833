"""A rater's words in the draw's own, so that "yes" and "P" are no dispute with "pass"."""

from collections.abc import Collection, Iterable

from judge_calibrator.data.pairwise import PAIRS
from judge_calibrator.data.subjects import is_open, yes_is_good
from judge_calibrator.labelling.criteria import PASS_FAIL, TIE, Criterion
from judge_calibrator.labelling.log import UNSURE
from judge_calibrator.spellings import (
    ANSWER_PAIRS,
    NOT_YET,
    NULLS,
    UNSURE_WORDS,
    VERDICT_PAIRS,
    Value,
    is_a_tie,
    value_of,
)

_Pairs = Iterable[tuple[Value, Value]]


def in_own_words(
    written: Collection[str], criterion: Criterion, as_they_are: Collection[Value] = ()
) -> dict[str, str]:
    """For each of one rater's words. One that could mean two things stays as it is."""
    values = {word: value_of(word) for word in written}
    meanings: dict[Value, str] = dict.fromkeys([*UNSURE_WORDS, "u"], UNSURE)
    meanings |= dict.fromkeys(NOT_YET | NULLS, "")
    if criterion.sides:
        meanings |= _both([*PAIRS, ("l", "r")], *criterion.choices[:2])
        meanings |= {
            value: TIE for value in ("t", *values.values()) if value == "t" or is_a_tie(value)
        }
    elif criterion.choices == [*PASS_FAIL]:
        meanings |= _pass_or_fail(criterion, values.values())
    meanings |= {value_of(choice): choice for choice in criterion.choices}
    return {w: w if v in as_they_are else meanings.get(v, w) for w, v in values.items()}


def _pass_or_fail(criterion: Criterion, used: Collection[Value]) -> dict[Value, str]:
    meanings = _both([*VERDICT_PAIRS, ("p", "f")], *PASS_FAIL)
    judge, classes = criterion.items.judge, criterion.items.classes
    own: dict[Value, str] = {}
    if not classes.points:
        for level, name in enumerate(classes.names):
            for passed in criterion.passed[judge.level == level][:1].tolist():
                own[value_of(name)] = PASS_FAIL[1 - passed]
    answers = _both(ANSWER_PAIRS, *PASS_FAIL)
    if any(answers.get(word, meant) != meant for word, meant in own.items()):
        # This judge's "yes" fails. A rater's could answer the same question, or "does it pass?".
        return meanings | own
    names = criterion.name, *criterion.headings
    if own.keys() & answers or not any(is_open(n) or yes_is_good(n) is False for n in names):
        is_a_scale = judge.lower_is_better or any(
            isinstance(value, float) and value not in answers for value in used
        )
        meanings |= {v: to for v, to in answers.items() if isinstance(v, str) or not is_a_scale}
    return meanings | own


def _both(pairs: _Pairs, first: str, second: str) -> dict[Value, str]:
    return {
        word: meant for pair in pairs for word, meant in zip(pair, (first, second), strict=True)
    }
