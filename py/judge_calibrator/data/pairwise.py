"""Verdicts on a pair of responses: which labels name the two, and which name their positions."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.codes import Mask
from judge_calibrator.data.vocabulary import Vocabulary
from judge_calibrator.errors import InputError
from judge_calibrator.spellings import (
    RESPONSE_NOUNS,
    TIES,
    UNSURE_WORDS,
    Value,
    is_a_tie,
    listing,
    spell,
    value_of,
)

POSITIONS = (("first", "second"), ("1st", "2nd"))
PAIRS: tuple[tuple[Value, Value], ...] = (
    ("a", "b"),
    ("left", "right"),
    *POSITIONS,
    *(
        (f"{n}{gap}{a}", f"{n}{gap}{b}")
        for n in RESPONSE_NOUNS
        for gap in " _"
        for a, b in ("ab", "12")
    ),
    (1.0, 2.0),
)


def _pair_among(values: Iterable[Value]) -> tuple[Value, Value] | None:
    seen = set(values)
    return next((pair for pair in PAIRS if seen.issuperset(pair)), None)


def other_side(values: Iterable[Value]) -> list[Value]:
    """B, where only A is ever chosen, as in sets that put the better response first."""
    named = set(values) - TIES - {""}
    found = (set(pair) - named for pair in PAIRS if named and named < set(pair))
    return [value for value in next(found, ()) if isinstance(value, str)]


def spelled_like(value: Value, spelled: Mapping[Value, str]) -> str:
    """A side that nobody chose, in the letter case of the one that they did."""
    pair = next((pair for pair in PAIRS if value in pair), ())
    other = next((spelled[one] for one in pair if one in spelled), "")
    word = spell(value)
    if other.isupper():
        return word.upper()
    return word.title() if other.istitle() else word


def position_meanings(labels: Sequence[Value], known_pairwise: bool) -> dict[Value, Value]:
    """Positions in the labels' own words. In the original order, A comes first."""
    pair = _pair_among([*labels, *other_side(set(labels) - UNSURE_WORDS)])
    pair = pair or (PAIRS[0] if known_pairwise else None)
    return (
        {position: pair[side] for positions in POSITIONS for side, position in enumerate(positions)}
        if pair
        else {}
    )


def merge_ties(*sides: Vocabulary) -> None:
    """Between two responses, every word for a tie is one class."""
    values = [value for side in sides for value in side.values]
    spellings = {side.meant[code] for side in sides for code in side.ties}
    if len(spellings) > 1 and _pair_among(
        [*values, *other_side(set(values) - spellings - UNSURE_WORDS)]
    ):
        for side in sides:
            for code in side.ties:
                side.meant[code] = "tie"


def sides_of(names: Sequence[str], known_pairwise: bool) -> tuple[int, int] | None:
    """The classes that stand for A and B. Unless known, 1 and 2 or A, B and C may be grades."""
    values = [value_of(name) for name in names]
    pair = _pair_among(values)
    if pair is None:
        return None
    rest = [name for name, value in zip(names, values, strict=True) if value not in pair]
    plainly = isinstance(pair[0], str) and all(map(is_a_tie, rest))
    return (values.index(pair[0]), values.index(pair[1])) if plainly or known_pairwise else None


def names_a_position(spelling: str) -> bool:
    return any(value_of(spelling) in positions for positions in POSITIONS)


def as_responses(level: NDArray[np.int16], by_position: Mask, names: Sequence[str]) -> None:
    """Turn swapped verdicts that name a position into the response that was shown there."""
    sides = sides_of(names, known_pairwise=True)
    if sides is None:
        raise InputError(
            f"it is not clear which of {listing(names)} name the two seats. Say which values "
            "mean A and B, as in win=A, loss=B.",
            "value_map",
        )
    turned = by_position & np.isin(level, sides)
    level[turned] = sum(sides) - level[turned]
