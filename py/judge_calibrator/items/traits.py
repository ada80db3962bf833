"""Any column's cells as a few classes: its own values, or bands of numbers, times or lengths."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.items import cues
from judge_calibrator.items.codes import Codes
from judge_calibrator.items.spellings import fold, number_in, quote, spell
from judge_calibrator.read.cells import number

_FEW_IDS, _FEW_OTHERS, _FEW_NAMES = 19, 100, 1000
_CELLS_PER_VALUE = 4
_BANDS = 8
_LONGEST_VALUE = 60
_MOSTLY, _RISING = 0.9, 0.98
_DATE = re.compile(r"(\d{4}-\d\d-\d\d)|(\d{1,4})[-/.](\d{1,2})[-/.](\d{2,4})\b")
_DIGITS = re.compile(r"\d+")
_SHORT_TEXT = 200
_YEAR_2001 = 1e9
"""In seconds since 1970."""
_ONE_SITTING = 600
"""Seconds. Times this close together only give the order in which a script took the rows."""


@dataclass(frozen=True)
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
    codes: Codes = merged[spelled]
    given = has_role or cues.describes_items(name)
    filled = np.array([bool(value) for value in values], np.bool_)
    if len(values) < 2:
        return None
    dates = [_DATE.match(value) for value in values]
    numbers = np.array([_number(value, decimal_comma) for value in values])
    is_numeric = np.count_nonzero(~np.isnan(numbers)) >= _MOSTLY * filled.sum()
    if len({date.lastindex for date in dates if date}) > 1:
        return None  # One of the files was saved again with its dates in another form.
    is_stamp = is_numeric and np.nanmedian(numbers) > _YEAR_2001 and not cues.is_key(name)
    is_time = bool(any(dates) or is_stamp or cues.names_a_time(name))
    is_order = _is_one_sitting(values, numbers) if is_time else cues.orders_rows(name)
    are_names = not (is_numeric or is_time or cues.is_key(name))
    most = _FEW_NAMES if are_names and max(map(len, values)) <= _LONGEST_VALUE else _FEW_OTHERS
    most = _FEW_IDS if cues.is_plain_id(name) else most
    if len(values) <= min(most, max(2, len(cells) / _CELLS_PER_VALUE)):
        meant = [
            v if np.isnan(x) else spell(x) for v, x in zip(values, numbers.tolist(), strict=True)
        ]
        classes = [value for value in dict.fromkeys(meant) if value]
        place = {value: at for at, value in enumerate([*classes, ""])}
        # Any other column may hold people's names or words, which a report must not pass on.
        shown = map(quote, classes) if given or any(dates) else ["the same value"] * len(classes)
        words = [f"{value} under {quote(name)}" for value in shown]
        codes = np.array([place[value] for value in meant])[codes]
        return Trait(
            name, codes, words, False, given or is_time, is_order, cues.tracks_work(name, classes)
        )
    if cues.is_key(name) and not is_time:
        return None
    known = filled[codes]
    if is_numeric:
        measure = numbers[codes]
        known = ~np.isnan(measure)
        is_order |= not (is_time or given) and _is_serial(measure[known])
        codes, tops = bands(measure, known)
        words = [f"at most {top:.10g} under {quote(name)}" for top in tops.tolist()]
    elif is_time:
        codes, tops = bands(np.array(list(map(_sortable, values, dates)))[codes], known)
        ends = [f"up to {top}" if _DATE.match(top) else "in one range" for top in tops.tolist()]
        words = [f"{quote(name)} {end}" for end in ends]
    else:
        codes, tops = bands(np.array(list(map(_length, values)))[codes], known)
        words = [f"at most {top:,} characters under {quote(name)}" for top in tops.tolist()]
    return Trait(name, codes, words, True, given, is_order)


def bands(measure: NDArray[Any], known: NDArray[np.bool_]) -> tuple[Codes, NDArray[Any]]:
    """About equal bands of a measure, the unknown last, and the top of each band."""
    ordered = np.sort(measure[known])
    tops = np.unique(ordered[np.arange(1, _BANDS + 1) * (len(ordered) - 1) // _BANDS])
    return np.where(known, np.searchsorted(tops, measure), len(tops)), tops


def _number(value: str, decimal_comma: bool) -> float:
    if value in ("true", "false") or len(value) > _LONGEST_VALUE:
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


def _sortable(value: str, date: re.Match[str] | None) -> str:
    if not date or date[1]:
        return value[:_LONGEST_VALUE]
    first, middle, last = date.groups()[1:]
    parts = (first, middle, last) if len(first) > 2 else (last, first, middle)
    return "-".join(part.zfill(2) for part in parts) + value[date.end() : _LONGEST_VALUE]


def _length(text: str) -> int:
    """A number within a short text counts as one character, or "Reply 7" would give its place."""
    return len(_DIGITS.sub("0", text) if len(text) <= _SHORT_TEXT else text)
