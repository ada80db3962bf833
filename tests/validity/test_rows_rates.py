"""Coverage of rates and mean scores from rows. Widths are against an interval that knows the
estimate's true error."""

from itertools import product

import numpy as np
from judge_calibrator.stats.rates import proportion

from validity.rows_replay import draw, made_up, rate_setting, setting, thinned
from validity.standard import assert_meets_standard

JUDGES = [(0.7, 0.9), (0.95, 0.9), (0.8, 0.995), (0.6, 0.1)]
"""The true pass rate and the judge's skill."""
CLUSTERS = list(product([0.05, 0.5, 0.9], [10, -6]))
"""Likeness within a cluster, and its size."""


def rates(grid, full, every, **options):
    return [
        rate_setting(f"{file}", made_up(*file), *plan, 800 if full else 250, **options)
        for file, plan in thinned(grid, full, every)
    ]


def test_clustered_rate(full):
    files = [(*judge, *clusters) for judge, clusters in product(JUDGES, CLUSTERS)]
    plans = [
        (200, "clusters", 20),
        (600, "clusters", 60),
        (200, "rows", 150),
        (200, "by-verdict", 100),
        (30, "all", 0),
    ]
    assert_meets_standard("Pass rate, clusters", rates(product(files, plans), full, 11), 1.3)


def test_rate_over_many_thin_strata(full):
    files = [(*judge, 0, 1, groups) for judge, groups in product(JUDGES, [3, 12])]
    plans = [(3600, how, count) for how in ("rows", "by-group", "by-both") for count in (100, 300)]
    assert_meets_standard("Pass rate, 3 or 12 systems", rates(product(files, plans), full, 7), 1.25)


def test_rate_of_a_slice(full):
    files = [(*judge, 0, 1, groups) for judge, groups in product(JUDGES, [3, 12])]
    plans = [(3600, how, 240) for how in ("rows", "by-group", "by-both")]
    settings = rates(product(files, plans), full, 5, keep=lambda rows: rows.cluster % 7 == 0)
    assert_meets_standard("Pass rate, a seventh of the items", settings, 1.25)


def test_rate_with_known_shares(full):
    files = [(*judge, *clusters, 3, 1.0) for judge in JUDGES for clusters in [(0, 1), (0.5, 3)]]
    plans = [(90, "all", 0), (450, "all", 0), (1500, "by-group", 90), (1500, "by-both", 150)]
    settings = [
        found
        for shares in ([0.85, 0.1, 0.05], [0.2, 0.3, 0.5])
        for found in rates(product(files, plans), full, 11, shares=np.array(shares))
    ]
    assert_meets_standard("Pass rate, known shares", settings, 2.2)


def test_mean_score(full):
    files = [(*judge, *clusters) for judge in JUDGES for clusters in [(0, 1), (0.5, 6), (0.5, -6)]]
    plans = [(300, "clusters", 30), (300, "rows", 150), (300, "by-verdict", 60), (40, "all", 0)]
    assert_meets_standard("Mean score", rates(product(files, plans), full, 7, mean=True), 1.25)


def test_clustered_proportion(full):
    settings, rng = [], np.random.default_rng(3)
    for rate, clusters, count in thinned(product([0.6, 0.9, 0.98], CLUSTERS, [20, 100]), full, 5):
        file = made_up(rate, 0.9, *clusters)
        intervals = [
            proportion(draw(rng, rows, "all", 0), rows.human == 1, 0.95)
            for rows in file.replays(rng, count, 1000 if full else 500)
        ]
        name, rare = f"{rate} {clusters} {count}", count * (1 - rate) < 1
        settings.append(setting(name, file.human.mean(), intervals, rare))
    assert_meets_standard("Plain proportion, clusters", settings, 1.5)
