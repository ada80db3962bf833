"""The bars that a column of scores could have, as answers to "what passes?"."""

import math

from judge_calibrator.answers import Answer
from judge_calibrator.data.vocabulary import Side, Tally
from judge_calibrator.spellings import spell

_MOST_WHOLE_STEPS = 10


def for_side(tally: Tally, side: Side, lower: bool | None = None) -> tuple[Answer, ...]:
    """Both ways round, unless `lower` says whether lower scores are the better ones."""
    ways = (False, True) if lower is None else (lower,)
    return tuple(_answer(side, bar, way) for way in ways for bar in _candidates(tally, way))


def for_both(people: Tally, judge: Tally) -> tuple[Answer, ...]:
    """Each of the people's bars, beside the judge's that stands as far up its own scale."""
    answers = []
    for lower, way in ((False, "from"), (True, "up to")):
        ours, theirs = _candidates(people, lower), _candidates(judge, lower)
        for place, bar in enumerate(ours if theirs else ()):
            own = _answer("human", bar, lower)
            own_bar = theirs[(2 * place + 1) * len(theirs) // (2 * len(ours))]
            other = _answer("judge", own_bar, lower)
            label = f"People pass {way} {spell(bar)}, and the judge {way} {spell(own_bar)}"
            answers.append(Answer(label, **own, **other))
    return tuple(answers)


def _candidates(tally: Tally, lower: bool) -> list[float]:
    """In the better half of the scale, from its middle outwards."""
    low, high = math.floor(tally.ends[0]), math.ceil(tally.ends[1])
    if 1 < high - low <= _MOST_WHOLE_STEPS:
        points = [float(point) for point in range(low, high + 1)]
    else:
        step = 10 ** math.ceil(math.log10(max(high - low, 1))) / 10
        points = [round(n * step, 9) for n in range(math.ceil(low / step), int(high / step) + 1)]
    points = points[::-1] if lower else points
    return points[len(points) // 2 :][:3]


def _answer(side: Side, bar: float, lower: bool) -> Answer:
    keyword = "judge_" * (side == "judge") + ("pass_to" if lower else "pass_from")
    whose = "The judge's scores" if side == "judge" else "Scores"
    label = f"{whose} of {spell(bar)} or {'below' if lower else 'above'} pass"
    return Answer(label, **{keyword: int(bar) if bar.is_integer() else bar})
