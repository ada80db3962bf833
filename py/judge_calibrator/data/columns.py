"""The columns of each role, in files laid end to end."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, pairwise
from posixpath import commonpath, dirname
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.answers import listed
from judge_calibrator.data.codes import ABSENT, Codes, Mask
from judge_calibrator.data.counts import row_counts
from judge_calibrator.data.finding import Pick, file_names, find_column
from judge_calibrator.data.headings import is_swap_of
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.options import COLUMNS
from judge_calibrator.read.cells import Column
from judge_calibrator.read.derived import by_span
from judge_calibrator.read.table import Table
from judge_calibrator.spellings import fold, listing, quote

_FOUND_APART = ("judge", "human", "rater", "reviewed", "id", "error", "swapped", "before")
_ENCODED_FROM = 0.25
"""For more than this share of a column's cells, spelling each value once is quicker."""


class Rows:
    """The rows of all files, numbered from 0 in one run, and the columns of each role."""

    def __init__(self, tables: Sequence[Table], roles: Roles) -> None:
        self.tables = tables
        self.files = file_names(tables)
        self.starts = np.cumsum([0, *(len(table.row_numbers) for table in tables)])
        self.size = int(self.starts[-1])
        self._spans = [slice(*ends) for ends in pairwise(self.starts.tolist())]
        self.overlap = roles.overlap
        self.keys: dict[tuple[tuple[int, str], ...], Any] = {}
        """Each `exact_key` made so far, as matching several files' ids is slow."""
        self.human = self.find("human", roles.human)
        self.raters = self._several("rater", roles.rater)
        self.judges = self._several("judge", roles.judge)
        self._separate_sides(roles)
        self.ids = self._id_columns(roles.id)
        self.picks = {
            role: self._several(role, listed(getattr(roles, role)))
            for role in COLUMNS
            if role not in _FOUND_APART
        }
        """The columns of every other role that is declared."""
        self.slices, self.lengths = self.picks["slice"], self.picks["length"]
        self.cluster, self.stratum, self.system = map(self.one, ("cluster", "stratum", "system"))
        self.criterion, self.split, self.text = map(self.one, ("criterion", "split", "text"))
        self.response = self.one("response")
        if len(self.lengths) > 2:
            raise InputError("give one column, or two for the responses A and B.", "length")
        self.swapped = self._swapped(roles)
        self.before = self._before(roles)
        self.swapped_names_position = roles.verdicts_name == "seat"
        self.probe, self.rater_name, self.judge_name = map(
            self.one, ("probe", "rater_name", "judge_name")
        )
        if self.rater_name and not self.raters:
            self.human, self.raters = self.find("human", None), self.human_side
        self.count = row_counts(self)
        """How many items each row stands for, less any that other rows count. None if one each."""

    def one(self, role: str) -> Pick:
        return next(iter(self.picks[role]), Pick(role, "", {}))

    @property
    def judge_side(self) -> list[Pick]:
        return [pick for pick in (*self.judges, self.swapped, self.before) if pick]

    @property
    def human_side(self) -> list[Pick]:
        return [pick for pick in (self.human, *self.raters) if pick]

    @cached_property
    def every_column(self) -> list[Pick]:
        """A row's file, or a path into a list, counts as a column only once a role names it."""
        picks = chain(self.ids, self.judge_side, self.human_side, *self.picks.values())
        named = {name for pick in picks for name in pick.where.values()}
        found: dict[str, dict[int, str]] = {}
        for index, table in enumerate(self.tables):
            for name in table.columns:
                if name in named or not (name in table.places or name in table.nesting.derived):
                    found.setdefault(fold(name), {}).setdefault(index, name)
        return [Pick("column", next(iter(where.values())), where) for where in found.values()]

    def headings(self, pick: Pick, criterion: str) -> list[str]:
        """What the files call this column, which may say what a yes in it means."""
        saved = (
            self.tables[index].headings.get((name, fold(criterion)), name)
            for index, name in pick.where.items()
        )
        return list(dict.fromkeys(saved))

    def references(self, pick: Pick) -> list[str]:
        """What names just this column: COL, or FILE:COL for its folder or else for each file."""
        if sum(pick.name in table.columns for table in self.tables) <= len(pick.where):
            return [pick.name]
        folder = commonpath([dirname(self.files[at]).lstrip("/") for at in pick.where])
        together = f"{folder}:{pick.where[min(pick.where)]}"
        if folder and len(pick.where) > 1 and self.find(pick.role, together).where == pick.where:
            return [together]
        return [f"{self.files[at]}:{name}" for at, name in pick.where.items()]

    def columns_besides(self, picks: Sequence[Pick]) -> list[Pick]:
        """Every column, in those files where it is not one of these."""
        taken = {place for pick in picks for place in pick.where.items()}
        left = (
            replace(pick, where=dict(one for one in pick.where.items() if one not in taken))
            for pick in self.every_column
        )
        return [pick for pick in left if pick]

    def cells(self, pick: Pick, at: Codes) -> list[str]:
        """Some rows' cells, without encoding a long column. Blank where a file lacks it."""
        found = np.full(len(at), "", object)
        for index, own, places in self.by_table(at):
            table, name = self.tables[index], pick.where.get(index)
            if name and _ENCODED_FROM * len(table.row_numbers) < len(own):
                found[own] = table.columns[name].texts(places)
            elif name:
                found[own] = table.cells(name, places)
        return list(found)

    def by_table(self, at: Codes) -> Iterator[tuple[int, Codes, Codes]]:
        """Each file that has any of these rows: its index, which they are, and their places."""
        for index, own in by_span(self.starts, at):
            yield index, own, at[own] - int(self.starts[index])

    def within(self, indices: Iterable[int]) -> Mask:
        """Which rows are in these files."""
        return np.repeat(np.isin(np.arange(len(self.tables)), [*indices]), np.diff(self.starts))

    def holding(self, kept: Mask) -> list[int]:
        """The files that have any of these rows."""
        filled = np.flatnonzero(np.diff(self.starts))
        return [*filled[np.logical_or.reduceat(kept, self.starts[filled])].tolist()]

    def of_table(self, index: int) -> slice:
        return self._spans[index]

    def of_tables(self, indices: Sequence[int], among: Mask | None = None) -> NDArray[np.int32]:
        spans = [self.of_table(index) for index in indices]
        at = np.concatenate([np.arange(s.start, s.stop, dtype=np.int32) for s in spans])
        return at if among is None else at[among[at]]

    def named(self, indices: Sequence[int]) -> str:
        return listing(self.files[index] for index in indices)

    def columns(self, pick: Pick) -> dict[int, Column]:
        return {index: self.tables[index].columns[name] for index, name in pick.where.items()}

    def end_to_end(self, parts: Mapping[int, Codes]) -> Codes:
        """Each table's codes in its own rows, and ABSENT in the others'."""
        if len(parts) == len(self.tables) == 1:
            return parts[0]
        codes = np.full(self.size, ABSENT, np.int32)
        for index, part in parts.items():
            codes[self.of_table(index)] = part
        return codes

    def find(self, role: str, reference: str | None) -> Pick:
        if reference is None:
            return Pick(role, "", {})
        return find_column(self.tables, role, reference)

    def _several(self, role: str, references: Sequence[str]) -> list[Pick]:
        found = (self.find(role, reference) for reference in references)
        picks = list({tuple(pick.where.items()): pick for pick in found}.values())
        uses = Counter(pick.name for pick in picks)
        return [
            Pick(role, f"{self.files[min(pick.where)]}:{pick.name}", pick.where)
            if uses[pick.name] > 1
            else pick
            for pick in picks
        ]

    def _swapped(self, roles: Roles) -> Pick:
        """Its values are read as one more judge's."""
        pick = self.find("swapped", roles.swapped)
        if pick and not (self.judges and self.judges[0].where != pick.where):
            raise InputError(
                "this goes with another column that holds the judge's verdicts in the original "
                "order. Choose that one as the first judge.",
                "swapped",
            )
        # Choosing another first judge must not leave it beside the last one's swapped verdicts.
        if pick and not is_swap_of(pick.name, judge := self.judges[0].name):
            columns = [name for table in self.tables for name in table.columns]
            own = [name for name in columns if is_swap_of(name, judge)]
            if own and any(is_swap_of(pick.name, name) for name in columns):
                raise InputError(
                    f"{quote(pick.name)} is another judge's. The first judge is {quote(judge)}, "
                    f"so choose {quote(own[0])}.",
                    "swapped",
                )
        return replace(pick, role="judge")

    def _before(self, roles: Roles) -> Pick:
        """Its values are read as one more judge's."""
        if len(roles.before) > 1:
            raise InputError("give one column, unless the criteria are in columns.", "before")
        pick = self.find("before", next(iter(roles.before), None))
        taken = (pick.where.items() & one.where.items() for one in (*self.judges, *self.human_side))
        if pick and (not self.judges or any(taken)):
            problem = "this goes with another column, which holds the revised judge's verdicts."
            raise InputError(problem, "before")
        return replace(pick, role="judge")

    def _separate_sides(self, roles: Roles) -> None:
        """Where a name fits both sides, a FILE:COL on one side leaves the rest to the other."""
        if not (roles.human or roles.rater or roles.judge):
            columns = dict.fromkeys(name for table in self.tables for name in table.columns)
            raise InputError(
                "choose the column that holds the judge's verdicts, or the human labels. "
                f"The columns are {listing(columns, most=20)}.",
                "judge",
            )
        people = [self.human, *self.raters]
        self.human, *self.raters = [self._without(pick, self.judges) for pick in people]
        self.judges = [self._without(pick, people) for pick in self.judges]

    def _without(self, pick: Pick, others: Sequence[Pick]) -> Pick:
        where = dict(pick.where)
        for other in others:
            if pick and other.where == pick.where:
                fix = (
                    f"Put the file before each, as in {self.files[max(where)]}:{pick.name}."
                    if len(where) > 1
                    else "Choose a different column for each."
                )
                raise InputError(
                    f"{quote(pick.name)} cannot hold both the human labels and the judge's "
                    f"verdicts. {fix}",
                    "judge",
                )
            if other.where.items() < pick.where.items():
                where = {index: name for index, name in where.items() if index not in other.where}
        return Pick(pick.role, pick.name, where)

    def _id_columns(self, references: Sequence[str]) -> list[Pick]:
        """Each file's id columns pair up in order, so files may call them differently."""
        picks = self._several("id", references)
        own = {
            index: names
            for index in range(len(self.tables))
            if (names := [pick.where[index] for pick in picks if index in pick.where])
        }
        if len({len(names) for names in own.values()}) > 1:
            held = "; ".join(f"{self.named([i])} has {listing(names)}" for i, names in own.items())
            raise InputError(f"every file needs the same number of id columns, but {held}.", "id")
        shared_first = {fold(pick.where[min(own)]) for pick in picks if len(pick.where) == len(own)}
        ordered = [
            sorted(names, key=lambda n: fold(n) not in shared_first) for names in own.values()
        ]
        return [
            Pick("id", names[0], dict(zip(own, names, strict=True)))
            for names in zip(*ordered, strict=True)
        ]
