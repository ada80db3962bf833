"""Every pseudo-random number in the package. Each is the same on every platform and version.

NumPy does not promise that of its generators, so none is used. Saved draws, records and splits
depend on these streams: new code takes `random_keys` or `permutation`, and no stream may change.
"""

import random
import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def random_keys(count: int, seed: int) -> NDArray[np.uint64]:
    """Distinct uniform integers, by SplitMix64."""
    keys = (np.arange(count, dtype=np.uint64) + np.uint64(1)) * _GOLDEN
    return mixed(keys + np.uint64(seed * 0xD1342543DE82EF95 % 2**64))


def mixed(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finalizer: distinct keys stay distinct, and lose any pattern."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        keys = (keys ^ keys >> np.uint64(shift)) * np.uint64(factor)
    return keys


def permutation(count: int, seed: int) -> NDArray[np.intp]:
    return random_keys(count, seed).argsort()  # No sorting method can differ on distinct keys.


def mersenne_twister(seed: int) -> random.Random:
    """Behind the Monte Carlo figures and the made-up files. Use only `random` and `randbytes`."""
    return random.Random(seed)


def split_hashes(texts: Iterable[str]) -> NDArray[np.uint32]:
    """Assigns items to splits by their ids. The mixing is MurmurHash3's finalizer."""
    hashes = _checksums(texts)
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        hashes = (hashes ^ hashes >> shift) * np.uint32(factor)
    return hashes


def sketch_hashes(texts: Iterable[str]) -> NDArray[np.uint64]:
    """Of 32 bits, for the MinHash in a record."""
    spread = _checksums(texts).astype(np.uint64) * _GOLDEN
    return ((spread ^ spread >> 29) * np.uint64(0xBF58476D1CE4E5B9) >> 32).astype(np.uint64)


def _checksums(texts: Iterable[str]) -> NDArray[np.uint32]:
    """These follow the patterns in serial ids until they are mixed."""
    return np.fromiter((zlib.crc32(text.encode(errors="replace")) for text in texts), np.uint32)
