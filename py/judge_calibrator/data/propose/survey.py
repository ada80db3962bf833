"""The columns of all files, each with its first cells and what its name and its file's say."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np

from judge_calibrator.answers import listed
from judge_calibrator.data import cues
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.finding import Pick, file_names, find_column
from judge_calibrator.data.forms import stated_values
from judge_calibrator.data.headings import plain_words
from judge_calibrator.data.keys import MAX_GROUPS, Key, exact_key
from judge_calibrator.data.pairwise import sides_of
from judge_calibrator.data.propose import names
from judge_calibrator.data.propose.names import Side
from judge_calibrator.data.propose.places import Source, sources
from judge_calibrator.data.roles import MAX_JUDGES, Roles
from judge_calibrator.data.vocabulary import MAX_CLASSES
from judge_calibrator.options import COLUMNS
from judge_calibrator.read.table import HEAD_ROWS, Table
from judge_calibrator.spellings import (
    ANSWER_PAIRS,
    DASHES,
    NOT_YET,
    NULLS,
    VERDICT_PAIRS,
    Value,
    fold,
    spell,
    value_of,
)

_TWO_WAY = frozenset(value for pair in (*VERDICT_PAIRS, *ANSWER_PAIRS) for value in pair)
_VERDICTS = frozenset(value for pair in VERDICT_PAIRS for value in pair)
_NOTHING = NULLS | DASHES | NOT_YET | {""}
_LONGEST_NAME = 30
_FEW_WORDS = 6
_HIGHEST_GRADE = 10


@dataclass(eq=False)
class Field:
    """A column, in every file that has it or in those of one source."""

    tables: Sequence[Table]
    where: Mapping[int, str]
    source: Source = ("", None)
    is_namesake: bool = False
    """Whether other files have a column of this name that is another's."""

    @cached_property
    def heading(self) -> str:
        return next(iter(self.where.values()))

    @property
    def name(self) -> str:
        """As a keyword takes it."""
        return f"{self.source[0]}:{self.heading}" if self.is_namesake else self.heading

    @property
    def full_name(self) -> str:
        """With its file's, where only that says whose it is."""
        return self.heading if self.headed else f"{self.source[0]} {self.heading}"

    @property
    def may_hold_answers(self) -> bool:
        """Whether neither its name nor its values say that it grades anything."""
        is_named = self.headed or self.source[1] or names.is_bare_label(self.heading)
        in_words = 2 * sum(self.values[word] for word in _VERDICTS) > self.values.total()
        return bool(is_named) and not (in_words or names.is_outright(self.full_name))

    @property
    def pick(self) -> Pick:
        return Pick("id", self.heading, self.where)

    @cached_property
    def is_derived(self) -> bool:
        """Whether it is a path into a list, or was added in reading nested data."""
        index, name = next(iter(self.where.items()))
        return name in self.tables[index].nesting.derived

    @property
    def differs_by_file(self) -> bool:
        firsts = (self.tables[index].head[name][:1] for index, name in self.where.items())
        return len({cell for cells in firsts for cell in cells}) > 1

    @property
    def is_a_position(self) -> bool:
        """Whether it only numbers the rows, or the elements of a list."""
        index, name = next(iter(self.where.items()))
        if name in self.tables[index].nesting.parents:
            return True
        return cues.counts_rows(name) and self.is_consecutive

    @property
    def is_consecutive(self) -> bool:
        heads = (self.tables[at].head[own] for at, own in self.where.items())
        return all(map(_are_consecutive, heads))

    @cached_property
    def headed(self) -> Side | None:
        """Whose labels the heading says these are. A file's name outweighs a bare "verdict"."""
        is_bare = self.source[1] and plain_words(self.heading) == "verdict"
        return None if is_bare else names.side_named(self.heading)

    @cached_property
    def is_plain(self) -> bool:
        return not self.headed and names.is_plain(self.heading)

    @cached_property
    def subject(self) -> str:
        return names.subject(self.heading)

    @cached_property
    def cells(self) -> list[str]:
        """The first that are filled. Labels may start far down."""

        def first(table: Table, name: str) -> list[str]:
            found = list(filter(None, table.head[name]))
            if found or len(table.row_numbers) <= HEAD_ROWS:
                return found
            return list(filter(None, table.columns[name].values[:HEAD_ROWS]))

        every = (first(self.tables[index], name) for index, name in self.where.items())
        return list(islice(chain.from_iterable(every), 2 * HEAD_ROWS))

    @cached_property
    def distinct(self) -> list[str]:
        """Its different cells in the whole of each file, as far as any limit on groups cares."""
        most = max(MAX_GROUPS.values()) + 2
        every = (self.tables[at].columns[name].values[:most] for at, name in self.where.items())
        return [cell for cell in dict.fromkeys(chain.from_iterable(every)) if cell]

    def within(self, tables: Collection[int]) -> "Field":
        return Field(self.tables, {at: self.where[at] for at in tables if at in self.where})

    @property
    def is_structure(self) -> bool:
        """A whole list, an element under a second name, or a document's field around its rows."""
        index, name = next(iter(self.where.items()))
        table = self.tables[index]
        if self.is_derived:
            is_around = table.nesting.wrapped and name in table.nesting.inherited
            return is_around or "last" in name.split(".") or self.is_a_position
        is_list = name in table.lists or f"{name}.0" in table.nesting.derived
        return is_list and all(cell.startswith("[") for cell in self.cells[:1])

    @property
    def names_its_source(self) -> bool:
        """As a column "judge" does that holds "gpt-4" throughout."""
        is_name = names.may_be(self.heading, "judge_name") and len(self.values) == 1
        return is_name and self.kind == "names" and names.side_named(self.cells[0]) is not None

    @property
    def is_a_setting(self) -> bool:
        """As "judge_temperature" is, with 0 throughout."""
        return self.headed == "judge" and names.is_a_setting(self.subject) and len(self.values) == 1

    @property
    def is_on_a_scale(self) -> bool:
        wild = sum(n for v, n in self.values.items() if not isinstance(v, str) and abs(v) > 100)
        return 5 * wild <= self.values.total()

    @cached_property
    def is_short(self) -> bool:
        return 2 * sum(len(cell) > _LONGEST_NAME for cell in self.cells) <= len(self.cells)

    @cached_property
    def values(self) -> Counter[Value]:
        """Under a heading that could hold verdicts, what the cells state."""
        comma = any(self.tables[index].decimal_comma for index in self.where)
        counts = Counter(self.cells)
        is_named = self.headed or self.is_plain or names.is_a_judges_reason(self.heading)
        if not is_named and len(counts) > MAX_CLASSES:  # A few show what it is.
            counts = Counter(self.cells[: 2 * MAX_CLASSES])
        is_read = is_named or self.source[1] or len(counts) <= MAX_CLASSES
        stated = stated_values([*counts]) if is_read else counts
        found: Counter[Value] = Counter()
        for cell, count in zip(stated, counts.values(), strict=True):
            found[value_of(cell, comma)] += count
        return Counter({value: n for value, n in found.items() if value not in _NOTHING})

    @cached_property
    def kind(self) -> str:
        values = self.values
        if 10 * sum(values[value] for value in _TWO_WAY) >= 9 * values.total():
            return "two-way"
        numbers = sum(count for value, count in values.items() if not isinstance(value, str))
        return "numbers" if 2 * numbers > values.total() else "names"

    @cached_property
    def is_pairwise(self) -> bool:
        common = [spell(value) for value, _ in self.values.most_common(3)]
        return any(sides_of(common[:size], known_pairwise=False) for size in (2, 3))

    @cached_property
    def holds_labels(self) -> bool:
        """Most cells are numbers, or among a few short words."""
        words = [(spell(v), n) for v, n in self.values.most_common() if isinstance(v, str)]
        others = [
            n for at, (w, n) in enumerate(words) if at >= MAX_CLASSES or len(w) > _LONGEST_NAME
        ]
        are_few = len(words) <= MAX_CLASSES or 2 * len(words) < self.values.total()
        return are_few and 2 * sum(others) <= self.values.total()

    @cached_property
    def is_graded(self) -> bool:
        """Whether the values alone look like verdicts."""
        if len(self.values) < 2:
            return False
        if self.kind == "numbers":
            return all(isinstance(v, str) or -1 <= v <= _HIGHEST_GRADE for v in self.values)
        return self.kind == "two-way" or self.is_pairwise

    @cached_property
    def has_few_words(self) -> bool:
        is_few = 1 < len(self.values) <= min(_FEW_WORDS, self.values.total() / 2)
        return is_few and self.kind == "names" and self.holds_labels

    @cached_property
    def filled(self) -> int:
        """How many cells hold something, in the whole column."""
        total = 0
        for index, name in self.where.items():
            codes, cells = self.tables[index].columns[name]
            blank = [
                at for at, cell in enumerate(cells) if len(cell) < 15 and fold(cell) in _NOTHING
            ]
            total += len(codes) - int(np.count_nonzero(np.isin(codes, blank)))
        return total

    def is_sparser_than(self, other: "Field") -> bool:
        """A data set labels every item, and people only some."""
        return self.filled < 0.9 * other.filled

    def is_like(self, other: "Field") -> bool:
        """Whether two columns look like labels of the same kind."""
        if not self.values or not other.values:
            return True
        return self.shares_words(other) or self.kind == other.kind != "names"

    def shares_words(self, other: "Field") -> bool:
        shared = sum(count for value, count in self.values.items() if value in other.values)
        is_mixed = {self.kind, other.kind} == {"two-way", "numbers"}
        return 2 * shared > self.values.total() and not (is_mixed and len(other.values) > 3)


class Survey:
    def __init__(self, tables: Sequence[Table], given: Roles) -> None:
        self.tables = tables
        self.files = file_names(tables)
        self.given = {
            role: [self._given(role, name) for name in named]
            for role in COLUMNS
            if (named := listed(getattr(given, role)))
        }
        """The columns that the user has named, by role."""
        found: dict[str, dict[int, str]] = {}
        for index, table in enumerate(tables):
            for name in table.head:
                found.setdefault(fold(name), {}).setdefault(index, name)
        self.columns = [Field(tables, where) for where in found.values()]
        self._keys: dict[tuple[tuple[int, str], ...], Key] = {}
        self._taken = {at for own in self.given.values() for f in own for at in f.where.items()}

    def _given(self, role: str, name: str) -> Field:
        where = find_column(self.tables, role, name).where
        file, colon, _ = name.rpartition(f":{next(iter(where.values()))}")
        return Field(self.tables, where, (file, None), bool(colon))

    @cached_property
    def rows(self) -> Rows:
        return Rows(self.tables, Roles(judge=(self.columns[0].heading,)))

    def key(self, column: Field) -> Key:
        if (where := tuple(column.where.items())) not in self._keys:
            self._keys[where] = exact_key(self.rows, column.pick)
        return self._keys[where]

    def besides(self, taken: Sequence[Field]) -> list[Field]:
        places = {place for one in taken for place in one.where.items()}
        return [one for one in self.columns if places.isdisjoint(one.where.items())]

    def is_free(self, field: Field) -> bool:
        return self._taken.isdisjoint(field.where.items())

    def is_place(self, field: Field) -> bool:
        index, name = next(iter(field.where.items()))
        return name in self.tables[index].places

    def headed(self, test: Callable[[str], bool]) -> list[Field]:
        """Among the columns that the user has given no role."""
        found = [field for field in self.columns if test(field.heading) and self.is_free(field)]
        # What a document says around its list is the same in each row.
        return [field for field in found if not field.is_derived or field.differs_by_file]

    @cached_property
    def by_source(self) -> list[Field]:
        """The columns again, parted where files' names say that they are different people's."""
        held: list[set[str]] = [set() for _ in self.tables]
        for column in self.columns:
            whose = names.party(column.headed) or "label" * names.is_bare_label(column.heading)
            for index in column.where if whose else ():
                held[index].add(whose)
        of_files = sources(self.files, held)
        found = (one for column in self.columns for one in self._parted(column, of_files))
        return [one for one in found if self.is_free(one) and not self.is_place(one)]

    def _parted(self, column: Field, of_files: Sequence[Source]) -> list[Field]:
        parts: dict[Source, dict[int, str]] = {}
        for index, name in column.where.items():
            parts.setdefault(of_files[index], {})[index] = name
        told = {names.party(side) for _, side in parts}
        is_fixed = column.headed and plain_words(column.heading) not in ("verdict", "judge")
        if told == {None} or (is_fixed and told != {names.party(column.headed)}):
            return [column]
        found = [Field(self.tables, where, one, len(parts) > 1) for one, where in parts.items()]
        if len(found) > 1 and len(told) == 1 and self._are_of_other_items(*found[:2]):
            return [Field(self.tables, column.where, ("", "judge" if "judge" in told else "human"))]
        return found if len(found) <= MAX_JUDGES else [column]

    def _are_of_other_items(self, one: Field, other: Field) -> bool:
        """As two parts of a run are, and two judges of it are not."""
        ids = [(key.within(one.where), key.within(other.where)) for key in self._ids]
        return any(a.where and b.where and set(a.cells).isdisjoint(b.cells) for a, b in ids)

    @cached_property
    def _ids(self) -> list[Field]:
        return [one for one in self.columns if cues.is_plain_id(one.heading)][:1]

    def in_each_file(self, column: Field) -> list[Field]:
        return [
            Field(self.tables, {index: name}, (self.files[index], None), True)
            for index, name in column.where.items()
        ]


def spelled(role: str, columns: Sequence[Field]) -> str | list[str]:
    """As the role's keyword takes them."""
    return [one.name for one in columns] if COLUMNS[role].unit.repeats else columns[0].name


def _are_consecutive(cells: Sequence[str]) -> bool:
    return any(all(cell == str(n) for n, cell in enumerate(cells, start)) for start in (0, 1))
