"""Whether A and B are two systems, or only positions that many systems take in turn."""

from collections.abc import Iterator

import numpy as np

from judge_calibrator.data.columns import Rows
from judge_calibrator.read.table import Table
from judge_calibrator.spellings import fold, name_words

_POSITIONS = (("a", "b"), ("1", "2"), ("left", "right"), ("first", "second"))
_SYSTEMS = frozenset(
    {"model", "system", "llm", "bot", "agent", "policy", "variant", "generator", "player"}
    | {"engine", "method", "provider", "checkpoint", "contestant", "competitor", "version"}
)
_NAMES = frozenset({"name", "id"})
_LONGEST_NAME = 60


def shifting_positions(rows: Rows) -> tuple[str, str] | None:
    """The columns that name the system in each position, if neither position is one system's."""
    said = {name for pick in (*rows.human_side, *rows.judges) for name in pick.where.values()}
    for table in rows.tables:
        for pair, named_so in _paired_columns(table):
            if said.isdisjoint(pair) and _hold_systems(table, pair, named_so):
                return pair
    return None


def _paired_columns(table: Table) -> Iterator[tuple[tuple[str, str], bool]]:
    """Headings that differ only in the position, and whether they speak of systems."""
    by_words = {tuple(name_words(name)): name for name in table.columns}
    for words, name in by_words.items():
        for first, second in (pair for pair in _POSITIONS if pair[0] in words):
            if other := by_words.get(tuple(second if word == first else word for word in words)):
                stem = set(words) - {first} - _NAMES
                yield (name, other), bool(stem) and stem <= _SYSTEMS


def _hold_systems(table: Table, pair: tuple[str, str], named_so: bool) -> bool:
    heads = [[fold(cell) for cell in table.head[name] if cell] for name in pair]
    if not all(heads) or np.median([len(cell) for cell in heads[0]]) > _LONGEST_NAME:
        return False
    if not named_so:
        # Under other headings: a few names that take both positions and never meet themselves.
        names = set(heads[0])
        meet = any(a and a == b for a, b in zip(*(table.head[name] for name in pair), strict=True))
        worded = all(any(letter.isalpha() for letter in name) for name in names)
        if meet or not worded or 3 * len(names) > len(heads[0]) or names.isdisjoint(heads[1]):
            return False
    return all(len(set(map(fold, table.columns[name].values)) - {""}) > 1 for name in pair)
