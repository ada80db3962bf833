"""Any column's cells as a few classes: its own values, or bands of numbers, times or lengths."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data import cues
from judge_calibrator.data.codes import Codes, distinct
from judge_calibrator.frozen import frozen
from judge_calibrator.read.cells import number
from judge_calibrator.spellings import fold, number_in, quote, spell

_FEW_IDS, _FEW_OTHERS, _FEW_NAMES = 19, 100, 1000
_CELLS_PER_VALUE = 4
_BANDS = 8
_LONGEST_VALUE, _LONGEST_SHOWN = 60, 25
_MOSTLY, _RISING = 0.9, 0.98
_DATE = re.compile(r"(\d{4}-\d\d-\d\d)|(\d{1,4})[-/.](\d{1,2})[-/.](\d{2,4})\b")
_DIGITS = re.compile(r"\d+")
_SHORT_TEXT = 200
_YEAR_2001 = 1e9
"""In seconds since 1970."""
_ONE_SITTING = 600
"""Seconds. Times this close together only give the order in which a script took the rows."""


@frozen
class Trait:
    name: str
    codes: Codes
    """Into `classes`, or `blank`, or negative where it is not known."""
    classes: Sequence[str]
    """Words that fit "items have ...". A band's hold for it and all lower bands together."""
    are_bands: bool
    is_given: bool = False
    """Whether items are known to have it before anyone labels them."""
    is_order: bool = False
    """Whether it only says where an item stands, or which repeat it is."""
    tracks_work: bool = False

    @property
    def blank(self) -> int:
        return len(self.classes)


def trait_of(name: str, cells: Sequence[str], decimal_comma: bool, has_role: bool) -> Trait | None:
    """`cells` are in the order of the rows. None where they are all alike, or only name items."""
    spelled, spellings = number(cells)
    folded = [fold(cell) if len(cell) <= _LONGEST_VALUE else cell for cell in spellings]
    merged, values = number("" if value in cues.NOTHING else value for value in folded)
    if len(values) < 2:
        return None
    codes: Codes = merged[spelled]
    filled = np.array([bool(value) for value in values], np.bool_)
    dates = [date for value in values if (date := _DATE.match(value))]
    numbers = np.array([_number(value, decimal_comma) for value in values])
    are_dates, is_numeric = (
        count >= _MOSTLY * filled.sum() for count in (len(dates), (~np.isnan(numbers)).sum())
    )
    if are_dates and len({date.lastindex for date in dates}) > 1:
        return None  # One of the files was saved again with its dates in another form.
    is_key = cues.is_key(name)
    are_stamps = (
        is_numeric and median(numbers[~np.isnan(numbers)].tolist()) > _YEAR_2001 and not is_key
    )
    is_time = bool(are_dates or are_stamps or cues.names_a_time(name))
    given = has_role or cues.describes_items(name)
    is_order = _is_one_sitting(values, numbers) if is_time else cues.orders_rows(name)

    are_names = not (is_numeric or is_time or is_key) and max(map(len, values)) <= _LONGEST_VALUE
    most = _FEW_IDS if cues.is_plain_id(name) else _FEW_NAMES if are_names else _FEW_OTHERS
    if len(values) <= min(most, max(2, len(cells) / _CELLS_PER_VALUE)):
        meant = [
            v if np.isnan(x) else spell(float(x)) for v, x in zip(values, numbers, strict=True)
        ]
        return replace(_by_value(name, codes, meant, given or is_time), is_order=is_order)
    if is_key and not is_time:
        return None
    if is_numeric:
        known = ~np.isnan(numbers[codes])
        is_order |= not (is_time or given) and _is_serial(numbers[codes][known])
        codes, tops = bands(numbers[codes], known)
        words = [f"at most {top:.10g} under {quote(name)}" for top in tops.tolist()]
    elif is_time:
        codes, tops = bands(np.array(list(map(_sortable, values)))[codes], filled[codes])
        ends = map(_DATE.match, tops.tolist())
        words = [quote(name) + (f" up to {end[0]}" if end else " in one range") for end in ends]
    else:
        codes, tops = bands(np.array(list(map(length_of, values)))[codes], filled[codes])
        words = [f"at most {top:,} characters under {quote(name)}" for top in tops.tolist()]
    return Trait(name, codes, words, True, given, is_order)


def _by_value(name: str, codes: Codes, values: Sequence[str], is_given: bool) -> Trait:
    classes = [value for value in dict.fromkeys(values) if value]
    place = {value: at for at, value in enumerate([*classes, ""])}
    # Other cells may hold people's names or words, which a report must not pass on.
    shown = (
        quote(v) if is_given and len(v) <= _LONGEST_SHOWN else "the same value" for v in classes
    )
    return Trait(
        name,
        np.array([place[value] for value in values])[codes],
        [f"{value} under {quote(name)}" for value in shown],
        are_bands=False,
        is_given=is_given,
        tracks_work=cues.tracks_work(name, classes),
    )


def bands(measure: NDArray[Any], known: NDArray[np.bool_]) -> tuple[Codes, NDArray[Any]]:
    """About equal bands of a measure, the unknown last, and the top of each band."""
    ordered = np.sort(measure[known])
    tops = distinct(ordered[np.arange(1, _BANDS + 1) * (len(ordered) - 1) // _BANDS])
    return np.where(known, np.searchsorted(tops, measure), len(tops)), tops


def _number(value: str, decimal_comma: bool) -> float:
    if value[:1].isalpha() or len(value) > _LONGEST_VALUE:
        return np.nan
    return number_in(value, decimal_comma)


def _is_one_sitting(values: Sequence[str], numbers: NDArray[np.float64]) -> bool:
    if len(stamps := numbers[numbers > _YEAR_2001]):
        per_second = 1000.0 ** (np.log10(stamps.max() / _YEAR_2001) // 3)
        return bool(np.ptp(stamps) < _ONE_SITTING * per_second)
    filled = [value[:19].upper() for value in values if value]
    try:
        span = datetime.fromisoformat(max(filled)) - datetime.fromisoformat(min(filled))
    except (ValueError, TypeError):
        return False
    return span.total_seconds() < _ONE_SITTING


def _is_serial(numbers: NDArray[np.float64]) -> bool:
    return bool((numbers % 1 == 0).all() and (np.diff(numbers) >= 0).mean() >= _RISING)


def _sortable(value: str) -> str:
    if not (date := _DATE.match(value)) or date[1]:
        return value[:_LONGEST_VALUE]
    first, middle, last = date.groups()[1:]
    parts = (first, middle, last) if len(first) > 2 else (last, first, middle)
    return "-".join(part.zfill(2) for part in parts) + value[date.end() : _LONGEST_VALUE]


def length_of(text: str) -> int:
    """A number within a short text counts as one character, or "Reply 7" would give its place."""
    return len(_DIGITS.sub("0", text) if len(text) <= _SHORT_TEXT else text)
