"""Which row of one file is which row of another, where both hold the same run."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import isqrt

import numpy as np

from judge_calibrator.answers import listed
from judge_calibrator.data import cues
from judge_calibrator.data.codes import (
    ABSENT,
    Codes,
    Mask,
    all_differ,
    bound,
    combine,
    distinct,
    first_of,
    occurrence,
    set_apart,
)
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.headings import names_an_item, names_an_output, suggests
from judge_calibrator.data.keys import id_key
from judge_calibrator.data.roles import Roles
from judge_calibrator.read import Table
from judge_calibrator.read.cells import places_as_written
from judge_calibrator.spellings import fold, listing
from judge_calibrator.stats.randomness import mersenne_twister

_SCOPE = ("system", "criterion", "probe", "judge_name", "rater_name")
_OF_OPINIONS = ("judge", "human", "rater", "reason", "error", "note", "swapped")
_NEARLY_ALL = 0.9


def named(table: Table, roles: Roles, *wanted: str) -> list[str]:
    """The columns that these roles name, with or without a file, as this table spells them."""
    own = {fold(name): name for name in table.columns}
    given = (name for role in wanted for name in listed(getattr(roles, role)))
    found = (own.get(fold(name)) or own.get(fold(name.partition(":")[2])) for name in given)
    return list(dict.fromkeys(filter(None, found)))


def _spaced(cell: str) -> str:
    """Saving a file again may change its white space."""
    return " ".join(cell.split())


class Match:
    """By id, or else by identical text. Rows whose texts differ are never the same item.

    Where the files are `known` to be versions, a column such as "model" that only tells them apart
    is the judge's.
    """

    def __init__(
        self, ours: Table, theirs: Table, roles: Roles, *, known: bool = False, by_id: bool = True
    ) -> None:
        self.ours, self.theirs, self._roles = ours, theirs, roles
        self._size = len(ours.row_numbers)
        spelled = {fold(name): name for name in theirs.columns}
        self.shared = {
            name: spelled[fold(name)]
            for name in ours.columns
            if fold(name) in spelled and name not in (*ours.places, *theirs.places)
        }
        """Our columns that they have too, with their spellings."""
        self._ids = self._named("id") or [*filter(names_an_item, self.shared)][:1]
        self.ids = self._ids * by_id
        self._scope = self._named(*_SCOPE) or [n for n in self.shared if self._is_scope(n, known)]

    def _is_scope(self, name: str, known: bool) -> bool:
        is_headed = suggests(name, "system") or suggests(name, "criterion")
        if not (is_headed or suggests(name, "judge_name")) or name in self._named(*_OF_OPINIONS):
            return False
        return not known if len(self.ours.columns[name].values) == 1 else is_headed

    @cached_property
    def texts(self) -> list[str]:
        read = self._to_read(self.ours)
        size = len(self.theirs.row_numbers)
        some = range(0, size, size // 200 + 1)  # An export may leave a column blank.
        found = [
            n for n in read if n in self.shared and any(self.theirs.cells(self.shared[n], some))
        ]
        if not any(map(names_an_output, found)):  # Each file may have its own heading for it.
            ours = [*filter(names_an_output, read)]
            theirs = [*filter(names_an_output, self._to_read(self.theirs))]
            if len(ours) == len(theirs) == 1:
                self.shared[ours[0]] = theirs[0]
                found += ours
        return found

    @property
    def outputs(self) -> list[str]:
        """Ids and prompts are shared by other systems too. Only these show it is the same run."""
        return [*filter(names_an_output, self.texts)]

    def _to_read(self, table: Table) -> list[str]:
        from judge_calibrator.data.propose.reading import with_any_pair

        hidden = {*named(table, self._roles, *_OF_OPINIONS), *self._ids, *self._scope}
        hidden |= {*table.places, *filter(cues.is_a_judges, table.columns)}
        given = named(table, self._roles, "text", "response", "show")
        return list(dict.fromkeys([*given, *with_any_pair(table, hidden)]))

    @property
    def by(self) -> str:
        return listing([*(self.ids or self.texts), *self._scope])

    @property
    def is_possible(self) -> bool:
        """Whether anything but its position tells a row from the others."""
        return bool((self.ids and all_differ(self._key[self._size :])) or self.texts)

    @cached_property
    def partner(self) -> Codes:
        """For each of our rows, theirs, or ABSENT."""
        ours, theirs = np.split(self._with_text, [self._size])
        if not all_differ(theirs):  # Rows that are alike in everything pair off in order.
            turn = np.concatenate([occurrence(ours), occurrence(theirs)])
            ours, theirs = np.split(combine([self._with_text, turn]), [self._size])
        return first_of(theirs, np.arange(len(theirs)), max(bound(ours), bound(theirs)))[ours]

    @cached_property
    def is_used(self) -> Mask:
        """For each of their rows, whether it is the partner of any of ours."""
        used = np.zeros(len(self.theirs.row_numbers) + 1, np.bool_)
        used[self.partner] = True
        return used[:-1]

    @property
    def has_other_text(self) -> Mask:
        """For each of their rows, whether only its id is ours."""
        ours, theirs = np.split(self._key, [self._size])
        return np.isin(theirs, ours) & ~self.is_used & ~self.is_repeat

    @property
    def rewritten(self) -> float:
        """The share of their rows with other text. Without ids, that may be any unmatched one."""
        return float((self.has_other_text if self.ids else ~self.is_used).mean())

    @cached_property
    def is_repeat(self) -> Mask:
        """For each of their rows, whether another of them has been matched to its item."""
        ours, theirs = np.split(self._with_text, [self._size])
        return ~self.is_used if self.is_used.all() else np.isin(theirs, ours) & ~self.is_used

    def differs_in_repeats(self, column: str) -> bool:
        if not self.is_repeat.any():
            return False
        rows, item = self.is_used | self.is_repeat, self._with_text[self._size :]
        repeated = rows & np.isin(item, item[self.is_repeat])
        cells = self.theirs.columns[column].codes[repeated]
        return len(distinct(combine([item[repeated], cells]))) > len(distinct(item[repeated]))

    @property
    def is_mostly_matched(self) -> bool:
        return bool(2 * self.is_used.sum() > min(self._size, len(self.is_used)))

    @property
    def is_one_run(self) -> bool:
        """Whether most of their items are ours. Texts that recur would also match by chance."""
        if not (self.may_share_text and self.is_possible):
            return False
        ours, theirs = np.split(self._key, [self._size])
        least = 0.5 if len(distinct(theirs)) > _NEARLY_ALL * len(theirs) else 0.99
        if np.isin(theirs, ours).mean() <= least:  # Texts are slow to read, so ids go first.
            return False
        return bool(self.is_used.mean() > least)

    def side_by_side(self, column: str) -> tuple[Codes, Codes]:
        """Our codes and theirs, in the rows that are matched. Case aside; a blank is 0."""
        ours, theirs = np.split(self._codes(column, fold), [self._size])
        found = self.partner != ABSENT
        return ours[found], theirs[self.partner[found]]

    @cached_property
    def may_share_text(self) -> bool:
        """Going by two samples, which in one run would have some 30 cells in common or more."""
        chance = mersenne_twister(0)

        def sample(table: Table, name: str) -> set[str]:
            size = len(table.row_numbers)
            rows = sorted(chance.sample(range(size), min(size, 8 * isqrt(self._size) + 8)))
            return {*map(_spaced, table.cells(name, rows))}

        columns = (self.outputs or self.texts)[:1]
        return all(sample(self.ours, n) & sample(self.theirs, self.shared[n]) for n in columns)

    def _named(self, *roles: str) -> list[str]:
        return [name for name in named(self.ours, self._roles, *roles) if name in self.shared]

    @cached_property
    def _key(self) -> Codes:
        """Over our rows and then theirs. Where the id is blank, a row is like no other."""
        scope = [*map(self._codes, self._scope)]
        if not self.ids:
            return combine([*map(self._codes, self.texts), *scope])
        rows = Rows([self.ours, self.theirs], Roles(judge=(self.ids[0],)))
        rows.ids = [Pick("id", name, {0: name, 1: self.shared[name]}) for name in self.ids]
        ids = id_key(rows)
        assert ids
        return set_apart(combine([ids.codes, *scope]), ids.empty)

    @cached_property
    def _with_text(self) -> Codes:
        return combine([self._key, *map(self._codes, self.texts if self.ids else ())])

    def _codes(self, column: str, spelled: Callable[[str], str] = _spaced) -> Codes:
        known = {"": 0}

        def numbered(cells: Sequence[str]) -> Codes:
            found = [known.setdefault(spelled(cell), len(known)) for cell in cells]
            return np.array(found, np.int32)

        both = self.ours.columns[column], self.theirs.columns[self.shared[column]]
        if (
            spelled is _spaced
            and (places := places_as_written(both[1].values, both[0].values)) is not None
        ):
            return np.concatenate([both[0].codes, places[both[1].codes]])
        return np.concatenate([numbered(one.values)[one.codes] for one in both])


def as_versions(ours: Table, theirs: Table, roles: Roles) -> Match:
    """Of files that are said to hold one run. A tool that is run again may give out new ids."""
    match = Match(ours, theirs, roles, known=True)
    if match.ids and match.outputs and match.may_share_text and not match.is_mostly_matched:
        by_text = Match(ours, theirs, roles, known=True, by_id=False)
        return by_text if by_text.is_one_run else match
    return match
