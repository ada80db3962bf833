"""Values that stand for "no answer", and would otherwise count as answers."""

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.checks.reading import Reading, Said, correlation
from judge_calibrator.data.pairwise import sides_of
from judge_calibrator.data.scores import NO_ANSWER
from judge_calibrator.figures import Question
from judge_calibrator.spellings import quote, spell, value_of
from judge_calibrator.stats.binomial import same_rate_p_value

_LOW_RANK = 0.25
_SLIPS = 0.02
_MEANINGS = {"blank": "nobody labelled those items", "unsure": "someone looked and could not say"}


def in_labels(reading: Reading) -> Question | None:
    if reading.roles.reviewed:
        return None
    judge = next(iter(reading.judges), None)
    return next(filter(None, (_no_answer(reading, said, judge) for said in reading.people)), None)


def in_verdicts(reading: Reading) -> Question | None:
    first = None if reading.roles.reviewed else next(iter(reading.people), None)
    found = (
        _zero_under_the_scale(reading, said, first)
        if first and said.codebook.reads_like(first.codebook)
        else _no_answer(reading, said, first)
        for said in reading.judges
    )
    return next(filter(None, found), None)


def _zero_under_the_scale(reading: Reading, judge: Said, people: Said) -> Question | None:
    """Off the people's scale a number is unscored, but a 0 for their worst items may be meant."""
    codebook, zeros = judge.codebook, judge.tally.count(0)
    if (
        codebook.declared
        or not codebook.span
        or codebook.span[0] != 1
        or zeros <= _SLIPS * judge.tally.size
    ):
        return None
    known = ~np.isnan(judge.numbers + people.numbers)
    labels, zero = people.numbers[known], judge.numbers[known] == 0
    if zero.all() or not zero.any() or _mean_rank(labels[zero], labels[~zero]) > _LOW_RANK:
        return None
    return _question(reading, judge, [0.0], zeros, f"{quote(people.name)} never goes under 1")


def _no_answer(reading: Reading, said: Said, other: Said | None) -> Question | None:
    tally = said.tally
    if said.codebook.declared and not (said.side == "human" and tally.stray_count > tally.size):
        return None
    if tally.strays and not tally.is_rare(tally.stray_count):
        sign = "It stands apart from the other values"
        return _question(reading, said, list(tally.strays), tally.stray_count, sign)
    if other and 0.0 not in reading.meaning.hints.named and _zero_is_no_score(said, other):
        sign = f"{quote(other.name)} gives no sign that those items are the worst"
        return _question(reading, said, [0.0], tally.count(0), sign)
    return None


def _question(reading: Reading, said: Said, codes: list[float], count: int, sign: str) -> Question:
    code, written = NO_ANSWER[said.side], [spell(number) for number in codes]
    meanings = _MEANINGS if said.side == "human" else {"blank": "the judge gave no verdict"}
    remedy = ""
    if said.side == "human" and any(map(reading.is_a_label_elsewhere, codes)):
        meanings, remedy = {}, " If so, empty those cells."
    shown, times = " or ".join(written), "once" if count == 1 else f"{count:,} times"
    answers = [
        reading.roles.mapping(f"{shown}: {label}", said.side, dict.fromkeys(written, meant))
        for meant, label in meanings.items()
    ]
    return Question(
        code,
        f"What does {shown} mean in {quote(said.name)}? It is used {times}. "
        f"{sign}, so it may be a code for “no answer”.{remedy}",
        (*answers, reading.confirming(code, f"{shown} is a real score")),
    )


def _zero_is_no_score(said: Said, other: Said) -> bool:
    """A zero under a scale, on items that the other side does not put near the bottom."""
    tally, theirs = said.tally, other.tally
    if tally.count(0) < 2 or tally.numbers[0] < 0 or tally.numbers[-1] < 3:
        return False
    is_scale = len(theirs.numbers) > 2
    merit = other.numbers if is_scale else _passes(other)
    known = ~np.isnan(merit) & ~np.isnan(said.numbers)
    merit, scores = merit[known], said.numbers[known]
    zero = scores == 0
    if np.count_nonzero(zero) < 2 or zero.all():
        return False
    if is_scale:
        expected = theirs.size * zero.mean()
        unmatched = expected >= 3 and theirs.between(-np.inf, 0.99) < expected / 5
        is_apt = zero.sum() >= 10 and abs(correlation(scores[~zero], merit[~zero])) > 0.5
        is_middling = _LOW_RANK < _mean_rank(merit[zero], merit[~zero]) < 1 - _LOW_RANK / 2
        is_most = zero.mean() > 0.5
        return bool(((unmatched or is_apt) and is_middling) or (unmatched and is_most))
    # Against passes and fails, real zeros do no better than the lowest of the other scores.
    lowest = ~zero & (scores <= np.quantile(scores[~zero], _LOW_RANK))
    parts = [(int(merit[part].sum()), int(np.count_nonzero(part))) for part in (zero, lowest)]
    rises = merit[lowest].mean() < min(merit[zero].mean(), merit[~zero].mean())
    return bool(rises and same_rate_p_value(*parts[0], *parts[1]) < 0.01)


def _passes(said: Said) -> NDArray[np.float64]:
    passed = said.ratings.passed
    return (
        np.full(len(said.numbers), np.nan)
        if passed is None
        else np.where(passed < 0, np.nan, passed)
    )


def _mean_rank(some: NDArray[np.float64], others: NDArray[np.float64]) -> float:
    """The chance that one of `some` is above one of `others`, with ties as half."""
    ordered = np.sort(others)
    below = ordered.searchsorted(some).mean() + ordered.searchsorted(some, "right").mean()
    return float(below / 2 / len(ordered))


def none_as_label(reading: Reading) -> Question | None:
    """Python writes a blank as None, but among named classes it may be one of them."""
    if not reading.people or not (said := reading.people[0]).tally.nones:
        return None
    tally, codebook, roles = said.tally, said.codebook, reading.roles
    names = [name for name in codebook.classes.names if value_of(name) != "none"]
    is_pair = sides_of(names, bool(roles.swapped)) is not None
    named = not (codebook.span or reading.meaning.hints.poles.keys() & codebook.level_of.keys())
    is_the_blank = tally.nones > tally.size and said.vocabulary.filled(said.annotator.codes).all()
    if not is_pair and ("none" in codebook.level_of or not named):
        return None
    if is_the_blank and "none" not in codebook.level_of:
        return None
    meanings = {"tie": "neither is better, so a tie"} if is_pair else {"none": "a class of its own"}
    meanings |= _MEANINGS
    side = None if "none" in codebook.level_of else said.side
    return Question(
        "none_label",
        f'What does "none" mean in {quote(said.name)}? It is used {tally.nones:,} times, and may '
        "be a label or a blank.",
        tuple(
            roles.mapping(f'"none": {label}', side, {"none": meant})
            for meant, label in meanings.items()
        ),
    )
