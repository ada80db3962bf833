"""A small fingerprint of a set of labels, which knows it again with some added, lost or changed.

Each id hashes to a bucket, and each bucket keeps its least id (one-permutation MinHash), so two
sets keep the same items as far as they have them.
"""

import base64
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.frozen import frozen

BUCKETS = 256
_EMPTY = 0xFFFFFFFF
_FEWEST_SHARED = 8
_EDITS = 0.1
"""A copy differs by at most this share of what unrelated labels would."""


@frozen
class Sketch:
    labels: int
    marks: str
    """For each bucket, in base 64: two bytes of the id's hash, one of the label's, and its pass."""

    def __post_init__(self) -> None:
        self.buckets()

    @staticmethod
    def of(
        keys: NDArray[np.uint64], said: NDArray[np.uint64], passed: NDArray[np.int8], kept: int
    ) -> "Sketch":
        """`keys` and `said` are from `sketch_hashes`. Only the first `kept` buckets are stored."""
        marks = (keys >> 8 << 16) | (said & 0xFF) << 8 | passed.astype(np.uint8)
        least = np.full(BUCKETS, 2**64 - 1, np.uint64)
        np.minimum.at(least, (keys % BUCKETS).astype(np.intp), marks)
        return Sketch(len(keys), base64.b64encode(least[:kept].astype(">u4").tobytes()).decode())

    def buckets(self) -> list[int]:
        marks: list[int] = np.frombuffer(base64.b64decode(self.marks), ">u4").tolist()
        return marks


def are_alike(one: Sketch, other: Sketch) -> bool:
    """Whether most of the smaller set is in the other, with all but the same labels."""
    shared = _shared(one, other)
    return _agree([(a >> 8, b >> 8) for a, b in shared]) or _agree(
        [(a & 0xFF, b & 0xFF) for a, b in shared if 0xFF not in (a & 0xFF, b & 0xFF)]
    )


def pass_otherwise(one: Sketch, other: Sketch) -> bool:
    """Whether what people said is alike, and yet makes other items pass."""
    shared = _shared(one, other)
    is_alike = _agree([(a >> 8, b >> 8) for a, b in shared])
    return is_alike and any(a >> 8 == b >> 8 and a != b for a, b in shared)


def _shared(one: Sketch, other: Sketch) -> list[tuple[int, int]]:
    """The labels of the items that both kept. None, unless the sets mostly overlap."""
    pairs = [p for p in zip(one.buckets(), other.buckets(), strict=False) if p != (_EMPTY, _EMPTY)]
    shared = [(a & 0xFFFF, b & 0xFFFF) for a, b in pairs if a >> 16 == b >> 16]
    in_both = len(shared) / max(1, len(pairs) + len(shared)) * (one.labels + other.labels)
    return shared if 2 * in_both >= min(one.labels, other.labels) else []


def _agree(pairs: Sequence[tuple[int, int]]) -> bool:
    if len(pairs) < _FEWEST_SHARED:
        return False
    ours, theirs = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    by_chance = len(pairs) - sum(count * theirs[said] for said, count in ours.items()) / len(pairs)
    return sum(a != b for a, b in pairs) <= _EDITS * by_chance
