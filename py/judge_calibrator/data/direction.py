"""Which of the usual two-way spellings is the good one."""

from collections.abc import Sequence
from enum import Enum

from judge_calibrator.data.roles import Roles
from judge_calibrator.data.subjects import yes_is_good
from judge_calibrator.data.vocabulary import Tally
from judge_calibrator.errors import InputError
from judge_calibrator.spellings import ANSWER_PAIRS, VERDICT_PAIRS, Value, quote, spell


class Pole(Enum):
    """The class that all spellings of one meaning share. YES and NO have no good direction."""

    PASS = "pass"
    FAIL = "fail"
    YES = "yes"
    NO = "no"


def poles(
    roles: Roles,
    pass_labels: frozenset[Value],
    tallies: Sequence[Tally],
    names: Sequence[Sequence[str]],
    open_subject: bool,
) -> dict[Value, Pole]:
    """The pole of every usual spelling.

    `names` has the names that head each tally's values. `open_subject` says that the people's
    name a subject that is not known to be good or bad.
    """
    answering = [(t, own) for t, own in zip(tallies, names, strict=True) if is_yes_no(t)]
    meanings = {yes_is_good(name): (tally, name) for tally, own in answering for name in own}
    if True in meanings and False in meanings and meanings[True][0] is not meanings[False][0]:
        raise _opposite_questions(roles, meanings[True][1], *meanings[False])
    verdicts_upright = _first_is_named(VERDICT_PAIRS, pass_labels)
    answers_upright = _first_is_named(ANSWER_PAIRS, pass_labels)
    is_known = False not in meanings and not (open_subject and is_yes_no(tallies[0]))
    if answers_upright is None and is_known:
        answers_upright = verdicts_upright is not False
    return {
        **_family(VERDICT_PAIRS, pass_labels, verdicts_upright is not False),
        **_family(ANSWER_PAIRS, pass_labels, answers_upright),
    }


def is_yes_no(tally: Tally) -> bool:
    """Whether it holds yeses and noes, rather than scores of which some are 0 or 1."""
    return 2 * sum(tally.count(value) for pair in ANSWER_PAIRS for value in pair) > tally.size


def _first_is_named(
    pairs: Sequence[tuple[Value, Value]], pass_labels: frozenset[Value]
) -> bool | None:
    if any(first in pass_labels for first, _ in pairs):
        return True
    return False if any(second in pass_labels for _, second in pairs) else None


def _family(
    pairs: Sequence[tuple[Value, Value]], pass_labels: frozenset[Value], upright: bool | None
) -> dict[Value, Pole]:
    found: dict[Value, Pole] = {}
    for first, second in pairs:
        if first in pass_labels or second in pass_labels:
            found |= {v: Pole.PASS if v in pass_labels else Pole.FAIL for v in (first, second)}
        elif upright is None:
            found |= {first: Pole.YES, second: Pole.NO}
        else:
            good, bad = (first, second) if upright else (second, first)
            found = {good: Pole.PASS, bad: Pole.FAIL} | found
    return found


def yes_and_no(tally: Tally) -> tuple[str, str]:
    """As it mostly spells them."""
    yes, no = max(ANSWER_PAIRS, key=lambda pair: sum(map(tally.count, pair)))
    return spell(yes), spell(no)


def _opposite_questions(roles: Roles, good_news: str, tally: Tally, bad_news: str) -> InputError:
    side = tally.side
    yes, no = yes_and_no(tally)
    return InputError(
        f"a yes sounds good under {quote(good_news)} but bad under {quote(bad_news)}. Say what "
        f"each value means on one side, such as {side}:{yes}=fail and {side}:{no}=pass.",
        "value_map",
        [
            roles.mapping(
                f"In {quote(tally.name)}, {good} passes", side, {good: "pass", bad: "fail"}
            )
            for good, bad in ((no, yes), (yes, no))
        ],
    )
