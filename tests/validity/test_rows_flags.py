"""The uniformity check and the slice flags stay quiet without an effect, and find a planted one."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from judge_calibrator.stats.rates import corrected_rate
from scipy.stats import binom

from judge_calibrator.stats.agreement import pass_fail
from judge_calibrator.stats.slices import SliceFigures, differing_slices
from judge_calibrator.stats.uniformity import uniform_draw_p_value
from validity.rows_replay import draw, made_up, thinned


def p_values(file, clusters, how, count, draws):
    rng = np.random.default_rng(4)
    return np.array(
        [
            uniform_draw_p_value(draw(rng, rows, how, count), rows.judge == 1)
            for rows in file.replays(rng, clusters, draws)
        ]
    )


def test_honest_draws_pass_the_uniformity_check(full):
    shapes = [(0.1, 10, 1), (0.9, 10, 1), (0.6, -6, 1), (0.6, 6, 6)]
    plans = [(150, "clusters", 25), (40, "clusters", 8), (150, "rows", 150)]
    found = []
    for rate, shape, plan in thinned(product([0.7, 0.96], shapes, plans), full, 5):
        found.append(p_values(made_up(rate, 0.9, *shape), *plan, 5000 if full else 500))
    for level in (0.01, 0.0001):
        alarms = (np.array(found) < level).sum(axis=1)
        print(f"\n| Uniformity at {level} | {len(found)} | {alarms.max()} | {alarms.sum()} |")
        assert alarms.max() <= binom.isf(0.001, len(found[0]), level)
        assert alarms.sum() <= binom.isf(0.001, np.size(found), level)


@pytest.mark.parametrize("shape", [(0, 1, 1), (0.5, 10, 1), (0, 1, 12), (0.5, 12, 12)])
def test_a_draw_by_verdict_fails_the_uniformity_check(shape):
    found = p_values(made_up(0.8, 0.9, *shape), 3600 // shape[1], "by-verdict", 200, 40)
    assert (found < 0.0001).mean() >= 0.9


def flags(rng, rows, slices, count, plan):
    parts = draw(rng, rows, *plan).split(slices, count)
    rates = [corrected_rate(part, rows.human, 0.95) for part in parts]
    tables = [pass_fail(part, rows.human, rows.judge, 0.95) for part in parts]
    labels = [table.items if table else 0 for table in tables]
    figures = [
        SliceFigures([rate and rate.interval for rate in rates], np.bincount(slices, None, count)),
        SliceFigures([table and table.false_acceptance() for table in tables], labels),
        SliceFigures([table and table.kappa() for table in tables], labels, -1),
    ]
    return np.array(differing_slices(figures, 0.95))


def test_slices_without_an_effect_are_not_flagged(full):
    designs = [
        ((0, 1), 3000, ("rows", 300)),
        ((0, 1), 3000, ("by-verdict", 300)),
        ((0, 1), 3000, ("all", 0)),
        ((0.7, 8), 400, ("clusters", 80)),
        ((0.7, -5), 400, ("all", 0)),
    ]
    judges = [(0.7, 0.8), (0.95, 0.95)]
    rng, draws, alarms = np.random.default_rng(5), 300 if full else 60, []
    for judge, (shape, clusters, plan), count in thinned(
        product(judges, designs, [2, 12]), full, 7
    ):
        shares = 1 / np.arange(1, count + 1)
        alarms.append(0)
        for rows in made_up(*judge, *shape).replays(rng, clusters, draws):
            slices = rng.choice(count, clusters, p=shares / shares.sum())[rows.cluster]
            alarms[-1] += flags(rng, rows, slices, count, plan).any()
    print(
        f"\n| Slices | {len(alarms)} | {max(alarms) / draws:.1%} | {np.mean(alarms) / draws:.1%} |"
    )
    assert max(alarms) <= binom.isf(0.001, draws, 0.05), alarms
    assert np.mean(alarms) / draws <= 0.05, alarms


@pytest.mark.parametrize(("shape", "clusters"), [((0, 1), 800), ((0.5, 5), 400)])
def test_a_planted_slice_is_found(full, shape, clusters):
    """In one slice of eight, humans fail two in five of the items that they would have passed."""
    rng, found = np.random.default_rng(6), []
    for rows in made_up(0.75, 0.95, *shape).replays(rng, clusters, 200 if full else 30):
        slices = rows.cluster % 8
        spoiled = (slices == 0) & (rng.random(len(slices)) < 0.4)
        planted = replace(rows, human=np.where(spoiled, 0, rows.human))
        found.append(flags(rng, planted, slices, 8, ("all", 0))[:, 0] == [-1, 1, -1])
    print(f"\n| Planted slice {shape} | {np.mean(found, axis=0)} |")
    assert np.mean(found, axis=0).min() >= 0.8
