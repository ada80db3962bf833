"""The paired change against McNemar's mid-p test and the large-sample formula."""

import itertools

import pytest
from scipy.stats import binom

import judge_calibrator as jc


def revision(fixed, broken, right, wrong):
    data = {
        "human": ["fail", "pass", "pass", "fail"],
        "old": ["pass"] * 4,
        "new": ["fail", "fail", "pass", "pass"],
        "n": [fixed, broken, right, wrong],
    }
    roles = {"human": "human", "judge": "new", "before": "old", "count": "n"}
    return jc.report(data, sampling="random", **roles).revision


def mid_p(fixed, broken):
    fewer, trials = min(fixed, broken), fixed + broken
    return 2 * binom.cdf(fewer, trials, 0.5) - binom.pmf(fewer, trials, 0.5)


def test_the_flag_is_mcnemars_mid_p_test():
    """The interval rests on 4,000 fixed draws, so tables within a point of 5% may go either way."""
    tables = itertools.product([0, 1, 4, 5, 7, 10, 16, 30], [0, 1, 2, 6, 15])
    clear = [table for table in tables if abs(mid_p(*table) - 0.05) > 0.01]
    assert len(clear) > 30
    for table in clear:
        assert revision(*table, 60, 9).beyond_chance == (mid_p(*table) < 0.05), table


def test_a_large_table_gives_the_textbook_interval():
    change, (fixed, broken, size) = revision(86, 150, 794, 570).change, (86, 150, 1600)
    margin = 1.96 * (fixed + broken - (fixed - broken) ** 2 / size) ** 0.5 / size
    assert change.value == pytest.approx(-0.04)
    assert (change.low, change.high) == pytest.approx((-0.04 - margin, -0.04 + margin), abs=0.001)
