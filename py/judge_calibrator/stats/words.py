"""Texts as hashed words and pairs of words, without a string for any word."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.stats.arrays import Flags, Floats, Indexes
from judge_calibrator.stats.clusters import totals

_STEM = 4
"""Words that begin with the same letters count as one."""
_OPENING = 8
_IDEOGRAPHS = 0x3040
"""From here on, scripts do without spaces, so each character is a word."""
_BITS = 17
_SLOTS = 1 << 11
"""A text's tokens are told apart by this many remainders, at the loss of a few in a hundred."""
_TEXTS_AT_ONCE = 500
_MIXER = np.uint32(0x9E3779B1)
Tokens = NDArray[np.int32]


class Bag(NamedTuple):
    tokens: Tokens
    """Text after text, each token once."""
    sizes: Indexes


class Words(NamedTuple):
    single: Bag
    whole: Bag
    """With pairs of words."""
    opening: Bag
    """The same of the first few words, where a refusal or a verdict tends to stand."""


def words_of(texts: Sequence[str]) -> Words:
    some = (texts[at : at + _TEXTS_AT_ONCE] for at in range(0, len(texts), _TEXTS_AT_ONCE))
    kinds = zip(*map(_bags, some), strict=True)
    return Words(*(Bag(*map(np.concatenate, zip(*bags, strict=True))) for bags in kinds))


def overlap(one: Bag, own: Indexes, other: Bag, theirs: Indexes) -> Floats:
    """For each row, how many tokens its two texts share."""
    found = np.zeros(len(own))
    for at in range(0, len(own), _TEXTS_AT_ONCE):
        some = slice(at, at + _TEXTS_AT_ONCE)
        (owner, ours), (_, others) = _slots(one, own[some]), _slots(other, theirs[some])
        has = np.zeros(_TEXTS_AT_ONCE * _SLOTS, np.bool_)
        has[others] = True
        found[some] = totals(owner[has[ours]], size=len(own[some]))
    return found


def _slots(bag: Bag, texts: Indexes) -> tuple[Indexes, Indexes]:
    owner, tokens = spread(bag, texts)
    return owner, owner * _SLOTS + tokens % _SLOTS


def spread(bag: Bag, texts: Indexes) -> tuple[Indexes, Indexes]:
    """Every token of these texts, and which of them it belongs to."""
    sizes, ends = bag.sizes[texts], np.cumsum(bag.sizes)[texts]
    places = np.arange(sizes.sum()) + np.repeat(ends - np.cumsum(sizes), sizes)
    return np.repeat(np.arange(len(texts)), sizes), bag.tokens[places].astype(np.intp)


def _bags(texts: Sequence[str]) -> Iterator[Bag]:
    lowered = [text.lower() for text in texts]
    joined = " ".join(["", *lowered, " " * _STEM]).encode("utf-32-le", "replace")
    letters = np.frombuffer(joined, np.uint32)
    kind = _kinds().take(letters, mode="clip")
    starts = np.flatnonzero((kind[1:] > kind[:-1]) | (kind[1:] > 1) | (kind[1:] & kind[:-1] >> 1))
    word, goes_on = letters[1:][starts] * _MIXER, kind[1:][starts] == 1
    for step in range(2, _STEM + 1):
        goes_on &= kind[step:][starts] == 1
        word = (word ^ word >> 15 ^ letters[step:][starts] * goes_on) * _MIXER
    ends = np.searchsorted(starts, np.cumsum([len(text) + 1 for text in lowered]))
    sizes = np.diff(ends, prepend=0)
    owner = np.repeat(np.arange(len(texts)), sizes)
    place = np.arange(len(word)) - np.repeat(ends - sizes, sizes)
    pair = (np.roll(word, 1) * (place > 0) + (word >> 7) + 1) * _MIXER
    both, owners = np.stack([word, pair], axis=1).ravel(), np.repeat(owner, 2)
    is_early = np.repeat(place < _OPENING, 2)
    for of, hashes in ((owner, word), (owners, both), (owners[is_early], both[is_early])):
        tokens = (hashes >> 32 - _BITS).astype(np.int32)
        kept = _are_last(of * _SLOTS + tokens % _SLOTS)
        yield Bag(tokens[kept], np.bincount(of[kept], minlength=len(texts)))


def _are_last(slots: Indexes) -> Flags:
    last, places = np.empty(_TEXTS_AT_ONCE * _SLOTS, np.int32), np.arange(len(slots))
    last[slots] = places  # Where an index repeats, NumPy keeps the last value assigned.
    are_last: Flags = last[slots] == places
    return are_last


@cache
def _kinds() -> NDArray[np.uint8]:
    """By character: 0 between words, 1 within one, and 2 for a word of its own."""
    kinds = np.ones(_IDEOGRAPHS + 1, np.uint8)
    kinds[:0xC0] = [chr(code).isalnum() for code in range(0xC0)]
    kinds[0x2000:] = 0
    kinds[-1] = 2
    return kinds
