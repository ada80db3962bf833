"""Rows that are about the same item, and the columns that tell them apart."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from math import isqrt
from random import Random

import numpy as np

from judge_calibrator.data import cues
from judge_calibrator.data.codes import (
    Codes,
    all_differ,
    bound,
    combine,
    distinct,
    first_of,
    repeated,
)
from judge_calibrator.data.headings import holds_no_verdicts
from judge_calibrator.data.keys import MAX_GROUPS
from judge_calibrator.data.propose import names
from judge_calibrator.data.propose.joins import Key, Party, slips
from judge_calibrator.data.propose.survey import Field, Survey
from judge_calibrator.read.cells import number

_MOST_KEYS = 3
_MOST_CANDIDATES = 12
_MOST_TOGETHER = 3
_FEWEST_ALIKE = 10
_READ_IN_FULL = 1000
_STRAY_SHARE = 0.1


class Repeats:
    """Within one party's files. `taken` are the columns that hold verdicts and labels."""

    def __init__(self, survey: Survey, party: Party, own_id: Key, taken: Sequence[Field]) -> None:
        self._survey, self._party, self._at = survey, party, survey.rows.of_tables(party)
        self._own_id, self._free = self._held(own_id), self._held(survey.besides(taken))

    def told_apart(self, scope: Sequence[Field]) -> tuple[Key, Sequence[Field]]:
        """A key that repeats within `scope`, and the fewest columns of few values that end that."""
        few = [one for one in self._few_valued if one.heading not in {s.heading for s in scope}]
        for key in self._keys if few else ():
            if not self._may_repeat(key, apart_by=[*scope, *few, *self._replies]):
                continue
            # A second file's copy of an item is another matter.
            files = np.searchsorted(self._survey.rows.starts, self._at, "right")
            items = combine([files, *self._codes([*key, *scope])])
            # Without an id, other responses are other items, and some are equal by chance.
            allowed = slips(len(items)) if key is self._own_id else len(items) / 4
            if key is not self._own_id and _repeats(items) > allowed:
                items = combine([items, *self._codes(self._replies)])
            if _repeats(items) <= allowed:
                continue
            most = min(len(distinct(items)), MAX_GROUPS["criterion"])
            fitting = [one for one in few if one not in key and 1 < len(one.distinct) <= most]
            # Where each row has an id, several columns may tell a prompt's rows apart by chance.
            for size in range(_MOST_TOGETHER if key is self._keys[0] else 1):
                for columns in combinations(fitting[:_MOST_CANDIDATES], size + 1):
                    if _repeats(combine([items, *self._codes(columns)])) <= slips(len(items)):
                        return key, columns
        return (), ()

    def recurring(self, column: Field) -> Key:
        """A key of which many values come up under several of this column's."""
        for key in (
            filter(self._may_repeat, self._keys)
            if self._held([column]) and len(column.distinct) > 1
            else ()
        ):
            ids, under = combine(self._codes(key)), *self._codes([column])
            if 4 * (first_of(ids, under, bound(ids))[ids] != under).sum() >= len(ids):
                return key
        return ()

    def has_other_replies(self, column: Field, others: Sequence[Field]) -> bool:
        """As systems have, and criteria do not."""
        return not all(self.is_blind_to(one, column, others) for one in self._replies)

    def is_blind_to(self, said: Field, column: Field, others: Sequence[Field]) -> bool:
        """Whether `said` stays the same across `column`, among rows that are alike in `others`."""
        others = [one for one in others if one is not column]
        if said.where.keys().isdisjoint(column.where):
            return True
        if len(self._held([said, column])) < 2:
            return False
        filled = ~self._survey.key(said).empty[self._at]
        items = combine(self._codes(others))[filled]
        under, values = (codes[filled] for codes in self._codes([column, said]))
        count = len(distinct(items))
        are_enough = len(items) - count >= min(_FEWEST_ALIKE, len(items) / 4)
        are_alike = len(said.values) > 1 and len(distinct(combine([items, values]))) == count
        return len(distinct(under)) == 1 or (are_enough and are_alike)

    @cached_property
    def _replies(self) -> list[Field]:
        found = [one for one in self._free if names.is_a_reply(one.heading)]
        return [one for one in found if not names.is_under_a_judge(one.heading)][:2]

    @cached_property
    def _keys(self) -> Sequence[Key]:
        """The id, and then whatever else an item's rows would share."""
        named = [one for one in self._free if names.key_rank(one.heading) < names.COUNTER]
        named = [one for one in named if one not in self._own_id and not self._is_about_rows(one)]
        named = [one for one in named if len(set(one.cells)) > 1 and not one.has_few_words]
        others = [[one] for one in sorted(named, key=lambda one: names.key_rank(one.heading))]
        return [*filter(None, [self._own_id, *others])][:_MOST_KEYS]

    @cached_property
    def _few_valued(self) -> list[Field]:
        """Going by the first rows. Others' labels and their reasons sort nothing."""
        return [
            one
            for one in self._free
            if not (self._is_about_rows(one) or one.is_plain or cues.is_plain_id(one.heading))
            and not (one.headed and not holds_no_verdicts(one.heading) and one.is_graded)
            and not (names.is_a_judges_reason(one.heading) or names.is_a_reply(one.heading))
            and 0 < len(set(one.cells)) <= min(len(one.cells) / 2, MAX_GROUPS["criterion"])
        ]

    def _may_repeat(self, key: Key, apart_by: Sequence[Field] = ()) -> bool:
        """Texts are slow to read in full. If a quarter repeat, this sample has some 100 pairs.

        With `apart_by`, the pairs must also nearly always differ in their file or in one of those.
        """
        if key is self._own_id or len(self._at) <= _READ_IN_FULL:
            return not all_differ(combine(self._codes(key)))
        rows, size = self._survey.rows, len(self._at)
        some = self._at[sorted(Random(0).sample(range(size), 20 * isqrt(size)))]
        codes = number(rows.cells(key[0].pick, some))[0]
        again = repeated(codes)
        if not (apart_by and again.any()):
            return bool(again.any())
        some, codes = some[again], codes[again]
        columns = (number(rows.cells(one.pick, some))[0] for one in apart_by)
        alike = repeated(combine([codes, np.searchsorted(rows.starts, some, "right"), *columns]))
        return len(distinct(codes[alike])) <= _STRAY_SHARE * len(distinct(codes)) + 1

    def _is_about_rows(self, column: Field) -> bool:
        return self._survey.is_place(column) or column.is_a_position or column.is_structure

    def _held(self, columns: Sequence[Field]) -> list[Field]:
        return [one for one in columns if not one.where.keys().isdisjoint(self._party)]

    def _codes(self, columns: Sequence[Field]) -> list[Codes]:
        own = (one.within(self._party) for one in self._held(columns))
        return [self._survey.key(one).codes[self._at] for one in own]


def _repeats(items: Codes) -> int:
    return len(items) - len(distinct(items))
