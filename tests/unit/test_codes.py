"""Operations on codes, beside plain Python."""

import random
from collections import Counter

import numpy as np
import pytest

from judge_calibrator.data import codes


@pytest.mark.parametrize("largest", [0, 3, 60, 10**7])
def test_repeats_are_found_and_counted_however_sparse_the_codes(largest):
    rng = random.Random(largest)
    for size in [0, 1, 2, 5, 12, 50] * 10:
        values = [rng.randint(0, largest) for _ in range(size)]
        counted, given = Counter(values), np.array(values, np.int32)
        renumbered, used, counts = codes.compact(given)
        assert used[renumbered].tolist() == values
        assert list(zip(used.tolist(), counts.tolist(), strict=True)) == sorted(counted.items())
        assert codes.repeated(given).tolist() == [counted[value] > 1 for value in values]
        for maybe_absent in (given, given - 1):
            assert codes.all_differ(maybe_absent) == (len(counted) == size)
