"""How long each response is: from columns of numbers, or else by measuring the text."""

import re
from functools import partial

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.account import Account
from judge_calibrator.data.codes import Codes
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.headings import suggests
from judge_calibrator.data.layout import Layout
from judge_calibrator.data.model import Length
from judge_calibrator.errors import InputError
from judge_calibrator.spellings import DASHES, NULLS, fold, number_in, quote

_TEXTS_AT_ONCE = 20_000
_THOUSANDS = {
    False: re.compile(r"\d{1,3}([,\s']\d{3})+"),
    True: re.compile(r"\d{1,3}([.\s']\d{3})+"),
}


def lengths(rows: Rows, layout: Layout, account: Account) -> tuple[Length, ...]:
    if rows.lengths:
        return tuple(_from_numbers(rows, pick, layout, account) for pick in rows.lengths)
    # A prompt's length says nothing of the response's.
    if not rows.response and (not rows.text or suggests(rows.text.name, "prompt")):
        return ()
    pick = rows.response or rows.text
    source = layout.source(rows.within(pick.where))
    return (Length(pick.name, source, partial(_characters, rows, pick)),)


def _from_numbers(rows: Rows, pick: Pick, layout: Layout, account: Account) -> Length:
    numbers = np.full(rows.size, np.nan)
    for index, column in rows.columns(pick).items():
        comma, span = rows.tables[index].decimal_comma, rows.of_table(index)
        cells = list(column.values)
        distinct = np.array([_length_in(cell, comma) for cell in cells], np.float64)
        numbers[span] = distinct[column.codes]
        unread = np.flatnonzero(np.isnan(distinct)).tolist()
        stray = [code for code in unread if cells[code] and fold(cells[code]) not in NULLS | DASHES]
        at = np.flatnonzero(np.isin(column.codes, stray))
        if 2 * len(at) > len(column.codes):
            raise InputError(
                f"{quote(pick.name)} does not hold lengths, which are numbers from 0 up. To "
                "measure a column of text, choose it as the text instead.",
                "length",
                see=["text"],
            )
        account.note(at + span.start, "length cannot be read", cells.__getitem__, column.codes[at])
    return Length(pick.name, layout.source(~np.isnan(numbers)), numbers.take)


def _length_in(cell: str, decimal_comma: bool) -> float:
    if not cell.isdigit() and _THOUSANDS[decimal_comma].fullmatch(cell):
        cell = re.sub(r"\D", "", cell)
    number = number_in(cell, decimal_comma)
    return number if number >= 0 else np.nan


def _characters(rows: Rows, pick: Pick, at: Codes) -> NDArray[np.float64]:
    """A blank cell is a text that was not kept, rather than an empty response."""
    sizes = np.zeros(len(at))
    for index, own, places in rows.by_table(at):
        name = pick.where.get(index, "")
        for start in range(0, len(own) * bool(name), _TEXTS_AT_ONCE):
            some = slice(start, start + _TEXTS_AT_ONCE)
            sizes[own[some]] = list(map(len, rows.tables[index].cells(name, places[some])))
    return np.where(sizes > 0, sizes, np.nan)
