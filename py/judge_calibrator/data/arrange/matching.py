"""Which row of one file is which row of another, where both hold the same run."""

from collections.abc import Sequence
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
from judge_calibrator.data.headings import names_an_item, suggests
from judge_calibrator.data.keys import id_key
from judge_calibrator.data.roles import Roles
from judge_calibrator.read import Table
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


class Match:
    """By id, or else by identical text. Rows whose texts differ are never the same item."""

    def __init__(self, ours: Table, theirs: Table, roles: Roles) -> None:
        self.ours, self.theirs, self._roles = ours, theirs, roles
        self._size = len(ours.row_numbers)
        spelled = {fold(name): name for name in theirs.columns}
        self.shared = {
            name: spelled[fold(name)]
            for name in ours.columns
            if fold(name) in spelled and name not in (*ours.places, *theirs.places)
        }
        """Our columns that they have too, with their spellings."""
        self.ids = self._named("id") or [*filter(names_an_item, self.shared)][:1]
        headed = (n for n in self.shared if suggests(n, "system") or suggests(n, "criterion"))
        self._scope = self._named(*_SCOPE) or [*headed]

    @cached_property
    def texts(self) -> list[str]:
        from judge_calibrator.data.propose.reading import to_read

        hidden = {*named(self.ours, self._roles, *_OF_OPINIONS), *self.ids, *self._scope}
        hidden |= {n for n in self.ours.columns if n not in self.shared or cues.is_a_judges(n)}
        return list(dict.fromkeys([*self._named("text", "show"), *to_read(self.ours, hidden)]))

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
        return np.isin(theirs, ours) & ~self.is_used & bool(self.ids and self.texts)

    @property
    def is_one_run(self) -> bool:
        """Whether most of their items are ours. Texts that recur would also match by chance."""
        if (self.texts and not self._may_share(self.texts[0])) or not self.is_possible:
            return False
        ours, theirs = np.split(self._key, [self._size])
        least = 0.5 if len(distinct(theirs)) > _NEARLY_ALL * len(theirs) else 0.99
        if np.isin(theirs, ours).mean() <= least:  # Texts are slow to read, so ids go first.
            return False
        return bool(self.is_used.mean() > least)

    def side_by_side(self, column: str) -> tuple[Codes, Codes]:
        """Our codes and theirs, in the rows that are matched."""
        ours, theirs = np.split(self._codes(column), [self._size])
        found = self.partner != ABSENT
        return ours[found], theirs[self.partner[found]]

    def _may_share(self, column: str) -> bool:
        """Going by two samples, which in one run would have some 30 cells in common or more."""
        chance = mersenne_twister(0)

        def sample(table: Table, name: str) -> set[str]:
            size = len(table.row_numbers)
            rows = sorted(chance.sample(range(size), min(size, 8 * isqrt(self._size) + 8)))
            return {" ".join(cell.split()) for cell in table.cells(name, rows)}

        return bool(sample(self.ours, column) & sample(self.theirs, self.shared[column]))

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

    def _codes(self, column: str) -> Codes:
        """Saving a file again may change its white space."""
        known: dict[str, int] = {}

        def numbered(cells: Sequence[str]) -> Codes:
            found = [known.setdefault(" ".join(cell.split()), len(known)) for cell in cells]
            return np.array(found, np.int32)

        both = self.ours.columns[column], self.theirs.columns[self.shared[column]]
        return np.concatenate([numbered(one.values)[one.codes] for one in both])
