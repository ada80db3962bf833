"""Classes of cluster size, for runs in which a few large clusters hold many of the items."""

from judge_calibrator.stats.arrays import Floats

_LARGE = 3
"""A large cluster is over this many times the mean size."""
_LEADING_SHARE = 0.5


def size_limits(sizes: Floats) -> list[int]:
    """The largest size in each class but the last. Empty where one class will do.

    A sum over clusters varies with their squared sizes. Where large clusters hold most of that, a
    sample that misses them misreads both the rate and its error, so they form a class. The same
    is then asked of that class.
    """
    limits: list[int] = []
    while len(sizes):
        limit = int(_LARGE * sizes.mean())
        large = sizes[sizes > limit]
        if large @ large <= _LEADING_SHARE * (sizes @ sizes):
            break
        limits.append(limit)
        sizes = large
    return limits
