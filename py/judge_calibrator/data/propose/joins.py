"""The columns that say which rows are one item, checked on every row."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data import cues
from judge_calibrator.data.codes import ABSENT, Codes, bound, combine, compact, first_of
from judge_calibrator.data.headings import suggests
from judge_calibrator.data.propose import names
from judge_calibrator.data.propose.survey import Field, Survey
from judge_calibrator.spellings import listing, quote, value_of

_MOST_CANDIDATES = 8
_LONGEST_KEY = 4
_MOST_KEYS = 3
_ROWS_SEARCHED = 20_000
_FEWEST_COMPARED = 3
_ROWS_COMPARED = 500
_UNNAMED = names.COUNTER + 1
"""The rank of a column whose heading says nothing."""

Party = Sequence[int]
"""The files that hold one side's labels, whose rows are laid end to end."""
Key = Sequence[Field]


class Joins:
    def __init__(
        self,
        survey: Survey,
        parties: Sequence[Party],
        scope: Sequence[Field],
        labels: Sequence[Field],
    ) -> None:
        """`scope` are the columns that tell rows apart beside the id, such as the system."""
        self._survey, self._parties, self._scope = survey, parties, scope
        self._free = survey.besides([*scope, *labels])

    def offers(self) -> tuple[list[Answer], str]:
        """Ways to match the parties' rows, the likeliest first, and any reason to ask."""
        shared = [one for one in self._free if len(one.where) == len(self._survey.tables)]
        shared = sorted(filter(self._varies, shared), key=self._rank)[:_MOST_CANDIDATES]
        keys = self._keys(shared)
        if first := next(keys, None):
            return self._beside_rivals(first, keys, shared)
        offers = [*islice(self._under_other_names(), _MOST_KEYS)]
        if len({len(self._survey.rows.of_tables(party)) for party in self._parties}) == 1:
            offers.append(Answer("matched by position", join="position"))
        return offers, "the files share no column that tells their rows apart."

    def _beside_rivals(
        self, first: Key, others: Iterator[Key], shared: Sequence[Field]
    ) -> tuple[list[Answer], str]:
        """A key is in doubt where the rows that it matches differ in what they should share."""
        clashing = self._clashing(first, shared)
        rivals = (key for key in others if not clashing.keys().isdisjoint(key))
        found = [first, *islice(rivals, _MOST_KEYS - 1 if clashing else 0)]
        found += [
            [*first, one]
            for one, share in clashing.items()
            if share < 1 and len(found) == 1 and (self._rank(one) < _UNNAMED or not one.subject)
        ]
        doubt = "the files' rows could be matched in several ways." * (len(found) > 1)
        return [_by(key) for key in found], self._against(first, clashing) or doubt

    def _against(self, key: Key, clashing: Iterable[Field]) -> str:
        for one in clashing:
            if suggests(one.heading, "prompt") or suggests(one.heading, "text"):
                return f"{quote(one.name)} differs between rows with the same id."
        first, *more = key
        sizes = {len(self._survey.rows.of_tables(party)) for party in self._parties}
        # A sample that was numbered afresh looks like the first rows of the run.
        is_afresh = len(sizes) > 1 and not more and first.is_consecutive
        if counters := [one.name for one in key if one.is_a_position or is_afresh]:
            return f"{listing(counters)} only numbers the rows, which may be in any order."
        if more or first.kind == "names":
            return ""
        is_by_chance = self._rank(first) >= names.COUNTER or self._share(key) < 0.5
        return f"the numbers in {quote(first.name)} may match by chance." * is_by_chance

    def within_one(self) -> Key:
        """In long form: what an item's rows share, and so more than a number for each row."""
        named = [one for one in self._free if self._rank(one) < _UNNAMED or one.is_derived]
        (party,) = self._parties
        named = [one for one in named if party[0] in one.where and self._varies(one)]
        named = sorted(named, key=self._rank)[:_MOST_CANDIDATES]
        keys = [*islice(self._keys(named), _MOST_CANDIDATES)]
        shared = (key for key in keys if self._repeats(party, key, scope=False))
        return next(shared, keys[0] if keys else ())

    def _rank(self, column: Field) -> int:
        if self._survey.is_place(column):
            return _UNNAMED + 1
        return _UNNAMED + 2 if column.is_a_position else names.key_rank(column.heading)

    def _varies(self, column: Field) -> bool:
        """Others' labels identify nothing."""
        is_a_path = column.is_derived and not (column.is_a_position or column.differs_by_file)
        if column.headed or column.is_plain or is_a_path:
            return False
        is_whole = len(column.cells) == sum(
            len(self._survey.tables[index].row_numbers) for index in column.where
        )
        return len(set(column.cells)) > 1 or not is_whole or len(column.cells) <= len(self._parties)

    def _keys(self, candidates: Sequence[Field]) -> Iterator[Key]:
        """The fewest columns that all parties share, and that tell the rows of each apart."""
        found: list[set[Field]] = []
        every = (key for size in range(_LONGEST_KEY) for key in combinations(candidates, size + 1))
        for key in every:
            if any(shorter <= set(key) for shorter in found) or not self._tells_apart(key):
                continue
            is_only = len(candidates) == 1 and cues.is_key(key[0].heading)
            if is_only or len(self._parties) == 1 or self._overlaps(key):
                found.append(set(key))
                yield self._completed(key, candidates)

    def _tells_apart(self, key: Key) -> bool:
        """The first rows rule out most keys."""
        for party in self._parties:
            head = self._survey.tables[party[0]].head
            cells = [head[one.where[party[0]]] for one in self._with_scope(party, key)]
            if 2 * len(set(zip(*cells, strict=True))) < len(cells[0]) - 1:
                return False
        sizes = (len(self._survey.rows.of_tables(party)) for party in self._parties)
        return all(
            self._repeats(party, key) <= slips(size)
            for party, size in zip(self._parties, sizes, strict=True)
        )

    def _completed(self, key: Key, candidates: Sequence[Field]) -> Key:
        """With one more column, if that tells the last rows apart and loses no matches."""

        def is_exact(key: Key) -> bool:
            return not any(self._repeats(party, key) for party in self._parties)

        for one in () if is_exact(key) else candidates:
            longer = [*key, one]
            is_better = one not in key and self._rank(one) <= _UNNAMED and is_exact(longer)
            if is_better and self._share(longer) >= 0.98 * self._share(key):
                return longer
        return key

    def _with_scope(self, party: Party, key: Key) -> list[Field]:
        return [one for one in (*key, *self._scope) if party[0] in one.where]

    def _repeats(self, party: Party, key: Key, scope: bool = True) -> int:
        columns = self._with_scope(party, key) if scope else key
        at = self._survey.rows.of_tables(party)
        # Within one file, ids need not even be read.
        codes = combine([self._survey.key(one.within(party)).codes[at] for one in columns])
        return len(at) - len(compact(codes)[1])

    def _matches(self, key: Key) -> list[tuple[Codes, Codes]]:
        """For each party but the first: its rows that match, and their twins."""
        codes = combine([self._survey.key(one).codes for one in key])
        ours, *others = map(self._survey.rows.of_tables, self._parties)
        first = first_of(codes[ours], ours, bound(codes))
        twins = [first[codes[theirs]] for theirs in others]
        return [
            (at[own != ABSENT], own[own != ABSENT]) for at, own in zip(others, twins, strict=True)
        ]

    def _some_matches(self, key: Key) -> list[tuple[Codes, Codes]]:
        """Those of the first rows will do, as matching a million ids takes a second."""
        rows, firsts = self._survey.rows, []
        for party in self._parties:
            at = rows.of_tables(party)[:_ROWS_SEARCHED]
            cells = zip(*(rows.cells(one.pick, at) for one in key), strict=True)
            firsts.append(dict(zip(cells, at.tolist(), strict=True)))
        ours, *others = firsts
        found = [[(row, ours[name]) for name, row in own.items() if name in ours] for own in others]
        if min(map(len, found)) < _FEWEST_COMPARED:
            return self._matches(key)
        return [(np.array(pairs)[:, 0], np.array(pairs)[:, 1]) for pairs in found]

    def _share(self, key: Key) -> float:
        """Of the rows that could match, in the party that does worst."""
        ours, *sizes = (len(self._survey.rows.of_tables(party)) for party in self._parties)
        matched = zip(self._matches(key), sizes, strict=True) if sizes else ()
        return min((len(at) / max(min(ours, size), 1) for (at, _), size in matched), default=1)

    def _overlaps(self, key: Key) -> bool:
        """An id of that name need only match at all."""
        if all(cues.is_plain_id(one.heading) for one in key):
            return all(len(at) for at, _ in self._some_matches(key))
        return self._share(key) >= 0.5

    def _clashing(self, key: Key, shared: Sequence[Field]) -> dict[Field, float]:
        """The shared columns that differ between rows that this key matches, and in what share."""
        others, rows, found = [one for one in shared if one not in key], self._survey.rows, {}
        for theirs, ours in self._some_matches(key) if others else ():
            some = np.linspace(0, len(ours) - 1, min(len(ours), _ROWS_COMPARED)).astype(np.intp)
            for column in others:
                cells = (map(value_of, rows.cells(column.pick, at[some])) for at in (ours, theirs))
                differing = sum(a != b and "" not in (a, b) for a, b in zip(*cells, strict=True))
                if differing > 0.2 * len(some):
                    found[column] = differing / len(some)
        return found

    def _under_other_names(self) -> Iterator[Answer]:
        if len(self._parties) != 2:
            return

        def keys_of(party: Party) -> list[Field]:
            own = [
                one for one in self._free if one.where.keys() >= set(party) and self._varies(one)
            ]
            varied = [one for one in own if len(one.where) == len(party) and not one.has_few_words]
            return sorted(varied, key=self._rank)[:_MOST_CANDIDATES]

        for ours, theirs in product(*map(keys_of, self._parties)):
            both = Field(self._survey.tables, {**ours.where, **theirs.where})
            if self._tells_apart([both]) and self._share([both]) >= 0.5:
                label = f"{quote(ours.name)} matched with {quote(theirs.name)}"
                yield Answer(label, id=[ours.name, theirs.name])


def slips(rows: int) -> float:
    """How many of so many rows may repeat a key by mistake. The account lists them."""
    return 0.02 * rows + (rows > 4)


def _by(key: Key) -> Answer:
    return Answer(f"matched on {listing(one.name for one in key)}", id=[one.name for one in key])
