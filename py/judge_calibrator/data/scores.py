"""Codebooks for values on a scale, declared or inferred."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from judge_calibrator.data.codebook import PASS_FAIL, Codebook
from judge_calibrator.data.model import Classes
from judge_calibrator.data.roles import Bar
from judge_calibrator.data.vocabulary import Tally
from judge_calibrator.errors import InputError
from judge_calibrator.options.compound import MAX_POINTS
from judge_calibrator.spellings import Value, quote, spell, value_of
from judge_calibrator.stats.arrays import Floats

Span = tuple[float, float]

NO_ANSWER = {"human": "no_answer_label", "judge": "no_answer_verdict"}
"""By side, the code of the question whether a stray number is a score."""
DIFFERENT_SCALES = "different_scales"
_HIGH_CODE = re.compile(r"9+[78]?|88+|77+")
_MOST_CODES = 3
_LONG_SCALE = 10
_GRIDS = (2, 4, 5, 10)


def declared_codebook(scale: Sequence[Value], pass_labels: frozenset[Value]) -> Codebook:
    numbers = tuple(sorted(point for point in scale if not isinstance(point, str)))
    descending, scale = bool(numbers) and scale[0] != numbers[0], numbers or scale
    values = [value_of(spell(point)) for point in scale]
    passing = tuple(value in pass_labels for value in values)
    ranks = tuple(float(rank + 1) for rank in range(len(scale)))
    return Codebook(
        Classes(tuple(map(spell, scale)), numbers or ranks),
        level_of={} if numbers else {value: level for level, value in enumerate(values)},
        span=(numbers[0], numbers[-1]) if numbers else None,
        passing=passing if any(passing) else None,
        declared=True,
        descending=descending,
    )


def inferred_codebook(
    tally: Tally, span: Span, pass_labels: frozenset[Value], threshold: float | None
) -> Codebook:
    low, high = span
    if high - low < MAX_POINTS:
        points = [float(point) for point in range(int(low), int(high) + 1)]
        return replace(declared_codebook(points, pass_labels), declared=False)
    if threshold is None:
        raise InputError(
            f"{quote(tally.name)} holds numbers from {spell(low)} to {spell(high)}, too wide a "
            "range for a scale. Choose another column, or give the score from which an item "
            "passes.",
            tally.role,
            see=["pass_from"],
        )
    return Codebook(PASS_FAIL, span=span)


def with_fractions(
    codebook: Codebook, tallies: Sequence[Tally], pass_labels: frozenset[Value]
) -> Codebook:
    """Two or three whole points would round away all that fractional scores say."""
    points = codebook.classes.points
    if (
        not (codebook.span and points)
        or len(points) > 3
        or points[-1] - points[0] != len(points) - 1
    ):
        return codebook
    low, high = codebook.span
    numbers = np.concatenate([t.numbers[(t.numbers >= low) & (t.numbers <= high)] for t in tallies])
    if not (numbers % 1).any():
        return codebook
    grid = next((n for n in _GRIDS if np.allclose(numbers * n, (numbers * n).round())), None)
    steps = int(high - low) * grid if grid else MAX_POINTS - 1
    fine = declared_codebook(np.linspace(low, high, steps + 1).round(9).tolist(), pass_labels)
    classes = replace(fine.classes, continuous=grid is None)
    return replace(codebook, classes=classes, passing=fine.passing)


def with_bar(codebook: Codebook, tally: Tally, bar: Bar | None) -> Codebook:
    if bar is None:
        return codebook
    low, high = codebook.span or (1, len(codebook.classes.names))
    if not low <= bar.score <= high:
        raise InputError(
            f"{spell(bar.score)} is outside the scores of {quote(tally.name)}, which run from "
            f"{spell(low)} to {spell(high)}.",
            bar.keyword,
        )
    if (
        0 < bar.score < 1
        and codebook.span
        and high >= _LONG_SCALE
        and not tally.between(1e-12, 1 - 1e-12)
    ):
        raise InputError(
            f"{spell(bar.score)} looks like a share, but the scores of {quote(tally.name)} run "
            f"from {spell(low)} to {spell(high)}. Give one of those.",
            bar.keyword,
        )
    lower_passes = codebook.descending or bar.keyword.endswith("_to")
    return replace(codebook, threshold=bar.score, lower_passes=lower_passes)


def passing_of_zero_one(bar: Bar | None) -> list[float]:
    """The one of 0 and 1 that a bar lets pass. Empty unless it lies between them."""
    if bar is None:
        return []
    if bar.keyword.endswith("_to"):
        return [0.0] * (0 <= bar.score < 1)
    return [1.0] * (0 < bar.score <= 1)


def no_answer_codes(tally: Tally, others: Sequence[Tally], bars: Sequence[float]) -> list[float]:
    """A −1 under the scores, or a 99 far above them."""
    numbers = tally.numbers
    high = _high_codes(numbers, others, bars)
    return [*_negative_codes(numbers[: len(numbers) - len(high)], others), *high]


def _high_codes(numbers: Floats, others: Sequence[Tally], bars: Sequence[float]) -> list[float]:
    for count in range(1, min(_MOST_CODES + 1, len(numbers) - 1)):
        rest, first = numbers[-count - 1], numbers[-count]
        if not _HIGH_CODE.fullmatch(spell(first)):
            break
        if first > 1.5 * rest + 1 and rest >= 1:
            # A bar or another's scores in the gap show a longer scale, thinly used.
            is_bridged = any(rest < bar < first and bar <= 10 for bar in bars) or any(
                other.between(max(rest + 0.5, first / 2), first - 0.5)
                for other in others
                if first < 10
            )
            return [] if is_bridged else numbers[-count:].tolist()
    return []


def _negative_codes(numbers: Floats, others: Sequence[Tally]) -> list[float]:
    codes = numbers[numbers < 0]
    if not 0 < len(codes) <= min(_MOST_CODES, len(numbers) - 2) or (codes % 1).any():
        return []
    theirs = np.concatenate([[], *(other.numbers[other.numbers < 0] for other in others)])
    if not np.isin(theirs, codes).all():
        return []
    if not numbers[-1] / 2 <= -codes[0] <= 2 * numbers[-1]:
        return list(codes.tolist()) if len(codes) == 1 or 0 not in numbers else []
    # They mirror the scores, as −1, 0 and 1 do, unless the other side does without them.
    is_two_way = not len(theirs) and all(len(other.words) <= 2 for other in others)
    is_alone = len(codes) == 1 and any(other.size > 10 for other in others)
    return [float(codes[0])] * (is_two_way and is_alone)


def on_another_scale(judge: Tally, people: Tally, codebook: Codebook) -> bool:
    """Whether the judge stops at the top of a shorter scale, or goes on past the people's."""
    assert codebook.span
    if not len(judge.numbers) or not len(people.numbers):
        return False
    if judge.top and judge.top != codebook.span[1]:
        return True
    if judge.size < 10:
        return False
    beyond = judge.numbers > codebook.span[1]
    # Slips land anywhere, but a longer scale goes on with its next point.
    goes_on = judge.between(codebook.span[1] + 0.5, codebook.span[1] + 1) >= max(
        3, judge.size / 200
    )
    if not codebook.declared and goes_on:
        return True
    if not codebook.declared and beyond.sum() > 1:
        return bool(judge.number_counts[beyond].sum() >= max(3, 0.05 * judge.size))
    from_zero = judge.count(0) > 0.02 * judge.size and not people.count(0)
    tops = (3, 4, 5, 7, 10) if from_zero else (3, 5, 7, 10)
    top = next((end for end in tops if judge.outside(-np.inf, end) <= judge.size / 200), np.inf)
    return people.between(top + 1, codebook.span[1]) >= max(3, 0.1 * people.size)


def infer_span(tally: Tally, others: Sequence[Tally], threshold: float | None) -> Span:
    """The whole numbers around the scores, less rare ones beyond the ends of a usual scale."""
    if tally.top:
        return float(1 < tally.top <= 10 and not tally.between(0, 0.99)), tally.top
    running = np.cumsum(tally.number_counts)
    spare = int(max(0.02 * running[-1], running[-1] >= 5))
    bottom = tally.numbers[np.searchsorted(running, spare, side="right")]
    top = tally.numbers[np.searchsorted(running, running[-1] - spare)]
    if threshold is not None:
        top = max(top, min(threshold, tally.numbers[-1]))
    usual_ends = {
        1: tally.between(0.001, 0.999) > 0,
        3: tally.count(0) > 0 and not tally.count(4),
        5: True,
        10: True,
        100: True,
    }
    ceiling = next((end for end, fits in usual_ends.items() if fits and top <= end), math.inf)
    one_to_five = bottom >= 1 and ceiling == 5 and tally.count(5) > 0 and tally.size >= 20
    floor = -math.inf if bottom < 0 else float(one_to_five)
    kept = [
        float(number)
        for number in (*_ends_within(tally, floor, ceiling), tally.numbers[0], tally.numbers[-1])
        if floor <= number <= ceiling or _in_use(others, *_beyond(number, floor, ceiling))
    ]
    low, high = math.floor(min(kept)), math.ceil(max(kept))
    # Scales start at 0 or 1, whether or not anyone gave so low a score.
    low = min(low, 0 if high > 10 else 1)
    if ceiling < math.inf and high not in (2, 3, 7):
        # A few labels may never reach the top of a scale that the judge does use.
        for other in others:
            if other.top == ceiling:
                high = math.ceil(ceiling)
            elif _in_use([other], high + 0.01, ceiling):
                high = math.ceil(_ends_within(other, high, ceiling)[1])
    if threshold is not None and threshold <= ceiling < math.inf:
        high = max(high, math.ceil(threshold))
    return float(low), float(max(high, low + 1))


def _ends_within(tally: Tally, low: float, high: float) -> Span:
    inside = tally.numbers[(tally.numbers >= low) & (tally.numbers <= high)]
    return inside[0], inside[-1]


def _beyond(number: float, floor: float, ceiling: float) -> Span:
    """Where other scores would show that this one, past a usual end, is no slip."""
    return (number, floor - 0.01) if number < floor else (max(ceiling + 0.01, number / 2), number)


def _in_use(others: Sequence[Tally], low: float, high: float) -> bool:
    return any(other.between(low, high) > 0.02 * other.size for other in others)


def is_zero_one(tally: Tally, others: Sequence[Tally]) -> bool:
    """Whether the numbers are 0 and 1 but for slips, rather than the foot of a scale."""
    if tally.top > 1:
        return False
    other_numbers = (tally.numbers != 0) & (tally.numbers != 1)
    slips = tally.number_counts[other_numbers]
    if not len(slips):
        return True
    if tally.count(2) and (not tally.count(0) or any(other.count(2) for other in others)):
        return False
    if tally.side == "human" and tally.ends[0] >= 0 and tally.ends[1] <= 1:
        # Beside a judge that gives fractions, a person's are meant too.
        is_shared = any(other.between(0.01, 0.99) > 1 and other.ends[1] <= 1 for other in others)
        if is_shared and not tally.is_rare(int(slips.sum())):
            return False
    few = slips.sum() <= max(3, 0.05 * tally.size) and 2 * slips.sum() < tally.size
    return bool(few) and tally.is_rare(int(slips.max()))


def is_on_scale(tally: Tally, codebook: Codebook) -> bool:
    """Whether most values lie on the scale, and are not a column of 0s and 1s that happens to."""
    if codebook.span is None:
        return 2 * sum(map(tally.count, codebook.level_of)) > tally.size
    low, high = codebook.span
    if tally.count(0) and is_zero_one(tally, ()) and (low > 0 or (high > 3 and tally.size >= 10)):
        return False
    return tally.between(low, high) > 0 and not (
        tally.is_common(tally.outside(low, high)) and not codebook.declared
    )
