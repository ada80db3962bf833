"""Twins: the items that give the same response to one id."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.answers import Answer
from judge_calibrator.data.account import Account
from judge_calibrator.data.background import Columns
from judge_calibrator.data.codes import (
    ABSENT,
    Codes,
    Mask,
    all_differ,
    combine,
    compact,
    distinct,
    repeated,
    set_apart,
)
from judge_calibrator.data.counts import are_grouped
from judge_calibrator.data.cues import NOTHING, names_a_prompt
from judge_calibrator.data.keys import Key, exact_key, verbatim_key
from judge_calibrator.data.model import SHARED_LABEL, Groups
from judge_calibrator.data.partial_text import are_partial
from judge_calibrator.errors import InputError
from judge_calibrator.read import Column
from judge_calibrator.spellings import fold, quote

_LOST_LABELS = "this drops rows whose label also stands for an identical response that is kept."
_WAYS_ON = (
    Answer("Keep every row", where=None),
    Answer("Rows were drawn singly, so share no labels", response=None),
)


class Responses:
    def __init__(self, columns: Columns, ids: Key | None, account: Account) -> None:
        self._columns, self._ids, self._account = columns, ids, account
        self._rows = columns.rows
        if self._rows.response:
            self._check_filter()

    def twins(self, chosen: Codes | slice, system: Groups | None) -> NDArray[np.int32] | None:
        """A code that these items share with their twins alone. None if they have none."""
        ids, home = self._ids, self._columns.home[chosen]
        unshared = f"Equal responses in {quote(self._rows.response.name)} share no label"
        if ids is None or all_differ(ids.codes[home]):
            needed = "that needs an id that names the prompt, and is the same for every system"
            self._account.readings.append(f"{unshared}: {needed}.")
            return None
        if are_grouped(self._rows):
            self._account.readings.append(f"{unshared}, as a row stands for several items.")
            return None
        source = self._columns.source(self._rows.response)[chosen]
        response = np.where(source == ABSENT, ABSENT, self._key.codes[source])
        codes = combine([self._prompts(ids.codes[home], chosen, system), response])
        are_equal = repeated(codes) & ~ids.empty[home] & (response != ABSENT)
        places, used, _ = compact(response[are_equal])
        doubted = np.flatnonzero(are_equal)[are_partial(self._key.names, used)[places]]
        why = "response is blank, a placeholder or cut short, so it shares no label"
        self._account.note(source[doubted], why)
        are_equal[doubted] = False
        return compact(set_apart(codes, ~are_equal))[0] if are_equal.any() else None

    def _prompts(self, ids: Codes, chosen: Codes | slice, system: Groups | None) -> Codes:
        """Ids may start again in each subset, which shows where one system has an id twice."""
        rows, outputs = self._rows, combine([ids, system.codes]) if system else ids
        if all_differ(outputs):
            return ids
        inputs = (pick for pick in rows.every_column if names_a_prompt(pick.name))
        for pick in (*rows.slices, *inputs):
            source = self._columns.source(pick)[chosen]
            values = np.where(source == ABSENT, ABSENT, exact_key(rows, pick).codes[source])
            if len(distinct(parted := combine([outputs, values]))) > len(distinct(outputs)):
                ids, outputs = combine([ids, values]), parted
                self._account.readings.append(
                    f"One id has several values of {quote(pick.name)}, so equal responses share "
                    "a label only within each."
                )
        return ids

    def _check_filter(self) -> None:
        """A label on a dropped row may stand for a twin that is kept, and would be missed."""
        rows = self._rows
        names = [*rows.ids, rows.response, *filter(None, [rows.criterion])]
        for index, table in enumerate(rows.tables):
            people = [pick.where[index] for pick in rows.human_side if index in pick.where]
            keys = [pick.where[index] for pick in names if index in pick.where]
            if not (table.filtered_out and people and rows.ids and len(keys) == len(names)):
                continue
            with suppress(KeyError):  # The column was made since, as by `criteria`.
                lost = _labelled(table.filtered_out, keys, people)
                lost -= _labelled(table.columns.__getitem__, keys, people)
                kept = (table.columns[name].texts(slice(None)) for name in keys)
                if lost and not lost.isdisjoint(zip(*kept, strict=True)):
                    raise InputError(_LOST_LABELS, "where", _WAYS_ON)

    def copied(self, chosen: Codes | slice) -> Mask | None:
        """The items to which a draw gave the label of a twin."""
        if SHARED_LABEL not in self._rows.tables[0].columns:
            return None
        marks = verbatim_key(self._rows, self._rows.find("response", SHARED_LABEL))
        return ~marks.empty[self._columns.home[chosen]]

    @cached_property
    def _key(self) -> Key:
        return verbatim_key(self._rows, self._rows.response)


def _labelled(
    column: Callable[[str], Column], keys: Sequence[str], people: Sequence[str]
) -> set[tuple[str, ...]]:
    """The cells under `keys` of each row that has a label."""
    said = [
        np.array([fold(cell) not in NOTHING for cell in one.values], np.bool_)[one.codes]
        for one in map(column, people)
    ]
    at = np.flatnonzero(np.any(said, axis=0))
    return set(filter(all, zip(*(column(name).texts(at) for name in keys), strict=True)))
