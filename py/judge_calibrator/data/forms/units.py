"""Scores that state their scale, as "4/5" and "73%" do."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from judge_calibrator.data.codes import Codes
from judge_calibrator.data.forms.column import Entries, Entry
from judge_calibrator.data.forms.tokens import PERCENT, Form
from judge_calibrator.data.roles import Bar
from judge_calibrator.errors import InputError
from judge_calibrator.spellings import quote, spell

_NEARLY_ALL = 0.8
_SMALL_BAR = 10


def on_one_scale(
    column: Entries, groups: Codes, bars: Sequence[Bar], scale_top: float | None
) -> tuple[Entries, set[float]]:
    """Each group's scores in the unit that the bars or the scale are in, and the scales' tops.

    The groups are criteria and judges, each of which may have a scale of its own.
    """
    column, group_of = column.by_group(groups)
    places: defaultdict[int, list[int]] = defaultdict(list)
    for at, (entry, count) in enumerate(column.counted()):
        if count and isinstance(entry.value, float):
            places[group_of[at]].append(at)
    entries, tops = list(column.entries), set()
    for own in places.values():
        top = _shared_top([(entries[at], column.counts[at]) for at in own])
        unit = top if top and _are_shares(top, bars, scale_top) else 1.0
        tops.add((top or 0.0) / unit)
        for at in own:
            entries[at] = _on(entries[at], top, unit)
    return replace(column, entries=entries), tops


def check_bar(column: Entries, bar: Bar, top: float) -> None:
    """A bar that was meant for another scale would pass every item, or none."""
    lowest = min((score for score in column.numbers if score), default=0)
    if 0 < top < bar.score or (top == PERCENT and 0 < bar.score <= min(lowest, _SMALL_BAR)):
        raise InputError(
            f"{spell(bar.score)} is outside the scores of {quote(column.pick.name)}, which are "
            f"out of {spell(top)}. Give a score, or a share such as 0.7.",
            bar.keyword,
        )


def _shared_top(scores: Sequence[tuple[Entry, int]]) -> float | None:
    """0 where bare numbers show a scale of their own, and None where no scale prevails."""
    stated: Counter[float] = Counter()
    for entry, count in scores:
        stated[entry.out_of] += count
    bare = stated.pop(0.0, 0)
    if not stated:
        return 0.0
    top, count = stated.most_common(1)[0]
    if bare > stated.total():
        highest = max(float(entry.value) for entry, _ in scores if not entry.out_of)
        return top if top / 2 < highest <= top else 0.0
    return top if count >= _NEARLY_ALL * stated.total() else None


def _are_shares(top: float, bars: Sequence[Bar], scale_top: float | None) -> bool:
    """A bar of 0.7 means 70%. A bar of 1 means 100%, but one point out of five."""
    if scale_top == 1:
        return True
    return bool(bars) and all(0 < bar.score < 1 or (bar.score, top) == (1, PERCENT) for bar in bars)


def _on(entry: Entry, top: float | None, unit: float) -> Entry:
    score = float(entry.value)
    if entry.out_of:
        fits = entry.out_of == top
    else:
        # Beside percentages, a bare 0.7 could be 70% or less than one.
        fits = top is not None and not (top == PERCENT and 0 < score <= 1)
    if not fits:
        return entry.unclear(Form.OTHER_SCALE)
    return entry if unit == 1 else entry._replace(value=round(score / unit, 12))
