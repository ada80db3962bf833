"""The distinct labels or verdicts of one side, each read once, and how often they are used."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.codes import ABSENT, Codes, Mask
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.spelled import Parts, Spelled
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.read.cells import gather
from judge_calibrator.spellings import (
    ANSWER_PAIRS,
    DASHES,
    NOT_YET,
    NULLS,
    UNCLEAR,
    UNSURE_WORDS,
    VERDICT_PAIRS,
    Value,
    fold,
    is_a_tie,
    is_prose,
    looks_like_a_failure,
    quote,
    reports_a_failure,
    spell,
    value_of,
)
from judge_calibrator.stats.clusters import counts_at, share

Side = Literal["human", "judge"]

BLANK = 0
CONFLICT = 1
"""The code of an item whose rows give one person or judge different values."""
FAILED = 2
"""The code of a verdict that stands beside a failed call of the judge."""
MAX_CLASSES = 50

_BLANK_TARGETS = ("blank", "unscored")
_GAPS = DASHES | NOT_YET


def named_values(roles: Roles) -> frozenset[Value]:
    """The values that the user has vouched for, which are never taken for slips or blanks."""
    targets = set(map(value_of, roles.value_map.values())) - {"unsure", *_BLANK_TARGETS}
    points = [point for point in roles.scale or () if isinstance(point, str)]
    scoped = [label.rpartition(":")[2] for label in roles.pass_label if roles.criterion]
    return frozenset(targets.union(map(value_of, [*roles.pass_label, *scoped, *points])))


def too_many_classes(name: str, found: int, role: str) -> InputError:
    return InputError(
        f"{quote(name)} has {found:,} different values, and labels may have at most "
        f"{MAX_CLASSES}. Choose a column of short labels or of scores.",
        role,
    )


class Vocabulary:
    """Codes stand first for words and remapped numbers, then for all other numbers."""

    def __init__(
        self,
        rows: Rows,
        picks: Sequence[Pick],
        columns: Sequence[Parts],
        roles: Roles,
        side: Side,
        synonyms: Mapping[Value, Value],
    ) -> None:
        self.picks, self._rows = picks, rows
        self.named = named_values(roles)
        self._targets = {**synonyms, **value_targets(roles, side)}
        self._code_of: dict[tuple[Value, Value], int] = {("", ""): BLANK}
        self._spellings = ["", "", ""]
        self.meant: list[Value] = ["", "unsure", ""]
        """What each of the first codes stands for, once `value_map` is applied."""

        read = [
            {index: (part, *self._read(part, index)) for index, part in parts.items()}
            for parts in columns
        ]
        plain = [numbers for pick in read for _, _, numbers in pick.values()]
        distinct, places = np.unique(np.concatenate([np.empty(0), *plain]), return_inverse=True)
        leading = [math.nan if isinstance(value, str) else value for value in self.meant]
        self.number: NDArray[np.float64] = np.concatenate([leading, distinct])
        """The number that each code stands for, or NaN."""
        self.codes: list[Codes] = []
        """For each column, a code in every row."""
        for pick_read in read:
            parts = {}
            for index, (column, recode, numbers) in pick_read.items():
                recode[recode == ABSENT] = len(self.meant) + places[: len(numbers)]
                places = places[len(numbers) :]
                parts[index] = gather(recode, column.codes)
            self.codes.append(rows.end_to_end(parts))
        self._filled = np.ones(len(self.number) + 1, np.bool_)
        self._filled[[ABSENT, *(c for c, value in enumerate(self.meant) if value == "")]] = False

    def is_mapped(self, value: Value) -> bool:
        return value in self._targets

    @property
    def ties(self) -> list[int]:
        """The codes of the words for a tie, other than those that the user has kept apart."""
        kept_apart = self.named - {"tie"}
        return [c for c, word in enumerate(self.meant) if is_a_tie(word) and word not in kept_apart]

    def filled(self, codes: Codes) -> Mask:
        return gather(self._filled, codes)

    @cached_property
    def filled_shares(self) -> list[list[float]]:
        """For each column and each file, the share of the items that have a value."""
        spans = [self._rows.of_table(index) for index in range(len(self._rows.tables))]
        return [
            [share(filled[span], counts_at(self._rows.count, span)) for span in spans]
            for filled in map(self.filled, self.codes)
        ]

    @property
    def values(self) -> list[Value]:
        """Every word in use, and the numbers if they are few enough to be classes."""
        numbers = self.number[len(self.meant) :]
        return [*self.meant, *(numbers.tolist() if len(numbers) <= MAX_CLASSES else ())]

    def gist(self, codes: Codes) -> Codes:
        """Codes that are equal where the cells mean the same, as "Yes" and "1" do."""
        usual: dict[Value, Value] = {}
        for first, second in (*VERDICT_PAIRS, *ANSWER_PAIRS):
            usual |= {first: 1.0, second: 0.0}
        values = dict(enumerate(self.meant))
        wanted = [0, 1, *(value for value in self.meant if not isinstance(value, str))]
        for code in np.flatnonzero(np.isin(self.number, wanted)).tolist():
            values[code] = float(self.number[code])
        gists = np.append(np.arange(len(self.number)), BLANK)
        seen: dict[Value, int] = {}
        for code, value in values.items():
            gists[code] = seen.setdefault(usual.get(value, value), code)
        return gists[codes]

    def spelling(self, code: int) -> str:
        return self._spellings[code] if code < len(self.meant) else spell(float(self.number[code]))

    def tally(self, name: str, role: str, used: Codes, counts: Codes) -> "Tally":
        """`used` may repeat, so that several people can be counted together."""
        is_word = np.isnan(self.number[used])
        words: Counter[str] = Counter()
        doubts: Counter[str] = Counter()
        blanks: Counter[str] = Counter()
        spelled: dict[Value, str] = {}
        for code, count in zip(used[is_word].tolist(), counts[is_word].tolist(), strict=True):
            if word := str(self.meant[code]):
                doubtful = (word in UNSURE_WORDS or word == "none") and word not in self.named
                (doubts if doubtful else words)[word] += count
                if fold(self._spellings[code]) == word:
                    spelled.setdefault(word, self._spellings[code])
            elif self._spellings[code]:
                blanks[self._spellings[code]] += count
        numbers, at = np.unique(self.number[used[~is_word]], return_inverse=True)
        number_counts = np.bincount(at, counts[~is_word], len(numbers)).astype(np.int64)
        nones, unclear = doubts["none"], doubts[UNCLEAR]
        return Tally(name, role, words, nones, numbers, number_counts, spelled, blanks, unclear)

    def _read(self, part: Spelled, table: int) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
        """A code for each spelling; plain numbers get ABSENT for now, and are returned too."""
        cells, numbers, comma = part.cells, part.numbers, self._rows.tables[table].decimal_comma
        remapped = [value for value in self._targets if not isinstance(value, str)]
        listed = np.isnan(numbers) | (np.isin(numbers, remapped) if remapped else False)
        values = {at: value_of(cells[at], comma) for at in np.flatnonzero(listed).tolist()}
        count = counts_at(self._rows.count, self._rows.of_table(table))
        blanks = NULLS | _GAPS if _marks_gaps(part, values, count) else NULLS
        for_unclear = self._targets.get(UNCLEAR)
        recode = np.full(len(cells), ABSENT, np.int32)
        for at, value in values.items():
            usual = "" if value in blanks and value not in self.named else value
            if at in part.unclear:
                usual = UNCLEAR
            # What the user says of unclear text holds for any prose, but never for a failed call.
            if for_unclear is not None and not reports_a_failure(cells[at]):
                is_unclear = usual == UNCLEAR or (is_prose(usual) and usual not in self.named)
                usual = for_unclear if is_unclear else usual
            meant = self._targets.get(value, usual)
            recode[at] = self._code_of.setdefault((value, meant), len(self.meant))
            if recode[at] == len(self.meant):
                self.meant.append(meant)
                self._spellings.append(cells[at])
        return recode, numbers[~listed]


def value_targets(roles: Roles, side: Side) -> dict[Value, Value]:
    both: dict[Value, Value] = {}
    own: dict[Value, Value] = {}
    for key, to in roles.value_map.items():
        target = "" if fold(to) in _BLANK_TARGETS else value_of(to)
        prefix, colon, rest = key.partition(":")
        if not colon or fold(prefix) not in ("human", "judge"):
            both[value_of(key)] = target
        elif fold(prefix) == side:
            own[value_of(rest)] = target
    if (both | own).get(""):
        raise InputError("an empty cell cannot be given a meaning.", "value_map")
    return both | own


def _marks_gaps(
    column: Spelled, values: dict[int, Value], count: NDArray[np.float64] | None
) -> bool:
    """In most rows, "N/A" or "TODO" marks a gap; in a few, someone declined to label."""
    marks = [at for at, value in values.items() if value in _GAPS]
    return bool(marks and share(np.isin(column.codes, marks), count) >= 0.5)


@frozen
class Tally:
    """What a judge, or the people together, said on one criterion. Blanks and doubts aside."""

    name: str
    role: str
    words: Counter[str]
    nones: int
    """How often "none" is used: it may be a class, or Python's way to write a blank."""
    numbers: NDArray[np.float64]
    """Distinct and ascending."""
    number_counts: NDArray[np.int64]
    spelled: dict[Value, str]
    blanks: Counter[str]
    """What is written in the cells that were read as empty."""
    unclear: int
    """How often text gives no one verdict."""
    strays: tuple[float, ...] = ()
    """Numbers that look like codes for "no answer". They are not among `numbers`."""
    stray_count: int = 0
    top: float = 0.0
    """Of the scale, where the cells state it as "4/5" does."""

    def emptied(self) -> "Tally":
        none = slice(0)
        return replace(
            self,
            words=Counter(),
            numbers=self.numbers[none],
            number_counts=self.number_counts[none],
        )

    def setting_aside(self, strays: Sequence[float]) -> "Tally":
        kept = ~np.isin(self.numbers, strays)
        return replace(
            self,
            numbers=self.numbers[kept],
            number_counts=self.number_counts[kept],
            strays=tuple(strays),
            stray_count=int(self.number_counts[~kept].sum()),
        )

    @property
    def side(self) -> Side:
        return "judge" if self.role == "judge" else "human"

    @property
    def only_failures(self) -> bool:
        """Whether every call of a judge ended in something like "ERROR" or "timeout"."""
        is_worded = self.side == "judge" and bool(self.words) and not len(self.numbers)
        return is_worded and all(map(looks_like_a_failure, self.words))

    @property
    def ends(self) -> tuple[float, float]:
        return float(self.numbers[0]), float(self.numbers[-1])

    @cached_property
    def size(self) -> int:
        return self.words.total() + int(self.number_counts.sum())

    def count(self, value: Value) -> int:
        return self.words[value] if isinstance(value, str) else self.between(value, value)

    def between(self, low: float, high: float) -> int:
        start, stop = self.numbers.searchsorted(low), self.numbers.searchsorted(high, "right")
        return int(self.number_counts[start:stop].sum())

    def outside(self, low: float, high: float) -> int:
        return int(self.number_counts.sum()) - self.between(low, high)

    def is_rare(self, count: int) -> bool:
        """Few enough to be slips."""
        return count <= max(0.02 * self.size, self.size >= 4)

    def is_common(self, count: int) -> bool:
        """Too many to be slips."""
        return count > max(3, 0.2 * self.size) or count > max(1, self.size / 2)
