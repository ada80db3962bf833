"""A first guess at column roles, from headings and the first rows, for the user to correct."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from pathlib import PureWindowsPath

import numpy as np

from judge_calibrator.data.columns import file_names
from judge_calibrator.data.headings import (
    is_swap_of,
    names_a_source,
    names_a_verdict,
    names_an_item,
    side_of,
    suggests,
)
from judge_calibrator.data.reviews import REVIEW_PAIRS
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.subjects import grades_the_judge, marks_failed_calls
from judge_calibrator.data.vocabulary import MAX_CLASSES
from judge_calibrator.read.table import Table
from judge_calibrator.spellings import (
    ANSWER_PAIRS,
    UNCHANGED,
    VERDICT_PAIRS,
    Value,
    fold,
    value_of,
)

_TWO_WAY = frozenset(value for pair in (*VERDICT_PAIRS, *ANSWER_PAIRS) for value in pair)
_MOST_SLICES = 3
_MOST_KEY_CANDIDATES = 8


def propose_roles(tables: Sequence[Table]) -> Roles:
    """Roles that the headings make likely. What passes is never proposed: see `describe_values`."""
    heads = _Heads(tables)
    rater_name, judge_name = (heads.names_column(role) for role in ("rater_name", "judge_name"))
    sides = heads.sides(rater_name, judge_name)
    human, raters, judges = sides["human"][:1], sides["rater"], sides["judge"]
    reviewed = None if human or raters else heads.review_of(judges)
    judges = [judge for judge in judges if judge != reviewed]
    if labels := human or raters or judges:
        raters = [rater for rater in raters if heads.alike(rater, labels[0])]
        judges = [judge for judge in judges if heads.alike(judge, labels[0])] or judges[:1]
    judges = [j for j in judges if not any(is_swap_of(j, other) for other in judges if other != j)]
    rater_name = rater_name if len(raters or human) == 1 else None
    judge_name = judge_name if len(judges) == 1 else None

    system, criterion, stratum = (heads.first(role) for role in ("system", "criterion", "stratum"))
    ids = heads.where(names_an_item)[:1] or heads.where(names_a_source)[:1]
    one_each = not all(heads.holds(table, judges[:1]) for table in tables)
    probe = heads.probe() if judges else None
    if judges and one_each:
        scope = (system, criterion, rater_name, judge_name, probe)
        ids = heads.join_key([name for name in scope if name])
    if not ids:
        rater_name = judge_name = probe = None
    slices = [name for name in heads.where(lambda n: suggests(n, "slice")) if heads.groups(name)]
    return Roles(
        human=next(iter(human), None),
        reviewed=reviewed,
        rater=tuple(raters),
        judge=tuple(judges),
        id=tuple(ids),
        cluster=next((name for name in heads.where(names_a_source) if name not in ids), None),
        slice=tuple(slices[:_MOST_SLICES]),
        stratum=stratum,
        system=system,
        criterion=criterion,
        text=heads.first("text", anywhere=True) or heads.first("prompt", anywhere=True),
        split=heads.first("split"),
        length=heads.lengths(),
        swapped=heads.swap_of(judges[0]) if judges else None,
        probe=probe,
        rater_name=rater_name,
        judge_name=judge_name,
    )


class _Heads:
    """The first cells under each heading, over all files."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = tables
        self._files = file_names(tables)
        self._cells: dict[str, list[str]] = {}
        self._headings: dict[str, str] = {}
        for table in tables:
            for name, cells in table.head.items():
                heading = self._headings.setdefault(fold(name), name)
                self._cells.setdefault(heading, []).extend(filter(None, cells))
        self._owner: dict[str, Table] = {}
        """The file of each FILE:COL that has been proposed."""

    def where(self, test: Callable[[str], bool]) -> list[str]:
        return [name for name in self._headings.values() if test(name)]

    def holds(self, table: Table, names: Sequence[str]) -> bool:
        own = set(map(fold, table.head))
        return all(self._owner.get(name) is table or fold(name) in own for name in names)

    def first(self, role: str, anywhere: bool = False) -> str | None:
        """Text may stand in any file; a grouping must be short names in every file."""
        for name in self.where(lambda heading: suggests(heading, role)):
            cells = self._cells[name]
            if anywhere or (_are_short(cells) and len(set(cells)) <= MAX_CLASSES):
                return name
        return None

    def lengths(self) -> tuple[str, ...]:
        for roles in (("length_a", "length_b"), ("length",)):
            found = [self.where(partial(suggests, role=role)) for role in roles]
            if all(names and _kind(self._values(names[0])) == "numbers" for names in found):
                return tuple(names[0] for names in found)
        return ()

    def review_of(self, judges: Sequence[str]) -> str | None:
        """A column that grades the verdicts in another."""
        for name in self.where(lambda name: any(judge != name for judge in judges)):
            values = self._values(name)
            in_words = (
                2 * sum(values[word] for pair in REVIEW_PAIRS for word in pair) > values.total()
            )
            if in_words or (grades_the_judge(name) and values and _kind(values) == "two-way"):
                return name
        return None

    def swap_of(self, judge: str) -> str | None:
        """A column of yes and no says whether the order was swapped, and holds no verdicts."""
        for name in self.where(lambda name: name != judge and is_swap_of(name, judge)):
            if _kind(self._values(name)) != "two-way" and self.alike(name, judge):
                return name
        return None

    def probe(self) -> str | None:
        """Only beside originals: a column that marks every row is some other kind of probe."""
        name = self.first("probe")
        cells = [cell for table in self._tables for cell in table.head.get(name or "", [""])]
        return None if UNCHANGED.isdisjoint(map(fold, cells)) else name

    def groups(self, name: str) -> bool:
        cells = self._cells[name]
        return _are_short(cells) and 1 < len(set(cells)) <= min(MAX_CLASSES, len(cells) / 2)

    def names_column(self, role: str) -> str | None:
        """A column called "judge" may hold verdicts, or the names of judges."""
        for name in self.where(lambda heading: suggests(heading, role)):
            bare = fold(name).isalpha()
            values = self._values(name)
            if len(values) > 1 and (
                not bare or (_kind(values) == "names" and self._has_plain_verdicts(name))
            ):
                return name
        return None

    def _has_plain_verdicts(self, beside: str) -> bool:
        """Whether another column holds the labels, and shares no value with this one."""
        others = self.where(
            lambda name: name != beside and bool(side_of(name) or names_a_verdict(name))
        )
        return bool(others) and all(
            self._values(beside).keys().isdisjoint(self._values(other)) for other in others
        )

    def sides(self, rater_name: str | None, judge_name: str | None) -> dict[str | None, list[str]]:
        """Columns of labels by whose they are, going by their headings, then by their files."""
        sides: dict[str | None, list[str]] = {"human": [], "rater": [], "judge": [], None: []}
        for name in self.where(lambda name: name not in (rater_name, judge_name)):
            is_named = (side_of(name) or names_a_verdict(name)) and not marks_failed_calls(name)
            if is_named and self._are_labels(name):
                sides[side_of(name)].append(name)
        if len(self._tables) > 1 and not sides["judge"]:
            sides = self._by_file(sides)
        if judge_name and not sides["judge"]:
            sides["judge"] = sides[None][:1]
        elif rater_name and not sides["human"] + sides["rater"]:
            sides["rater"] = sides[None][:1]
        elif sides["human"] + sides["rater"] and not sides["judge"] and len(sides[None]) == 1:
            sides["judge"] = sides[None]
        return sides

    def _by_file(self, sides: dict[str | None, list[str]]) -> dict[str | None, list[str]]:
        """Two files may each have a "label", and say whose only in their own names."""
        owners = {}
        for table, file in zip(self._tables, self._files, strict=True):
            side = side_of(PureWindowsPath(file).name.partition(".")[0].removesuffix("s"))
            side = side or (
                "human" if any(self.holds(table, [n]) for n in sides["rater"]) else None
            )
            owners["human" if side == "rater" else side] = table, file
        if "human" not in owners or "judge" not in owners:
            return sides
        found = {"rater": sides["rater"], None: []}
        for side in ("human", "judge"):
            table, file = owners[side]
            name = next((n for n in sides["human"] + sides[None] if self.holds(table, [n])), None)
            if name and self.holds(owners["judge" if side == "human" else "human"][0], [name]):
                column = next(column for column in table.head if fold(column) == fold(name))
                name = f"{file}:{column}"
                self._cells[name], self._owner[name] = list(filter(None, table.head[column])), table
            found[side] = [name] if name else []
        return found

    def _values(self, name: str) -> Counter[Value]:
        comma = any(table.decimal_comma for table in self._tables)
        return Counter(value_of(cell, comma) for cell in self._cells[name])

    def _are_labels(self, name: str) -> bool:
        values = self._values(name)
        words = sum(isinstance(value, str) for value in values)
        return _are_short(self._cells[name]) and words <= MAX_CLASSES

    def alike(self, name: str, labels: str) -> bool:
        """Whether two columns look like labels of the same kind."""
        one, other = self._values(name), self._values(labels)
        if not one or not other:
            return True
        shared = sum(count for value, count in one.items() if value in other)
        return 2 * shared > one.total() or _kind(one) == _kind(other) != "names"

    def join_key(self, scope: Sequence[str]) -> list[str]:
        """The fewest shared columns that tell the rows of every file apart."""
        shared = self.where(lambda name: all(self.holds(table, [name]) for table in self._tables))
        ids = [name for name in shared if names_an_item(name)]
        ids += [name for name in shared if names_a_source(name)]
        texts = [name for name in shared if suggests(name, "text") or suggests(name, "prompt")]
        candidates = (ids + texts)[:_MOST_KEY_CANDIDATES]
        for size in (1, 2, 3):
            for key in combinations(candidates, size):
                if all(_tells_apart(table, [*key, *scope]) for table in self._tables):
                    return list(key)
        return []


def _tells_apart(table: Table, names: Sequence[str]) -> bool:
    wanted = set(map(fold, names))
    columns = [cells for name, cells in table.head.items() if fold(name) in wanted]
    return len(set(zip(*columns, strict=True))) >= 0.98 * len(columns[0]) - 1


def _are_short(cells: Sequence[str]) -> bool:
    return not cells or bool(np.median([len(cell) for cell in cells]) <= 30)


def _kind(values: Counter[Value]) -> str:
    if 10 * sum(values[value] for value in _TWO_WAY) >= 9 * values.total():
        return "two-way"
    numbers = sum(count for value, count in values.items() if not isinstance(value, str))
    return "numbers" if 2 * numbers > values.total() else "names"
