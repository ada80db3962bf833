"""Labelling as many as planned gives the margin that was asked for."""

from itertools import product

import numpy as np
import pytest

import judge_calibrator as jc

RATES = (0.5, 0.8, 0.95)
JUDGES = ((0.99, 0.98), (0.9, 0.8), (0.99, 0.43), (0.38, 0.85), (0.55, 0.5))
MARGINS = (0.02, 0.03, 0.05)
ITEMS = 20_000
ENOUGH = 1.005  # Near a rate of 50% the margin barely varies, and misses by a hair do not show.


def shares(rate, sensitivity, specificity):
    good, bad = np.array([sensitivity, 1 - sensitivity]), np.array([1 - specificity, specificity])
    return np.column_stack([rate * good, (1 - rate) * bad]).ravel()


def margin_of(labelled, run):
    """Both are tp, fp, fn, tn along the last axis. The run includes the labelled items."""
    rest = run - labelled
    interval = jc.pass_rate(*labelled.T, rest.sum(axis=-1), rest[..., :2].sum(axis=-1))
    return (interval.high - interval.low) / 2


def draw(rng, left, plan, way):
    """Further labels from the items that are left, without replacement."""
    if way != "allocated":
        return rng.multivariate_hypergeometric(left, getattr(plan, way) - plan.labelled)
    sizes = vars(plan.forecast.split).values()
    return np.concatenate(
        [
            rng.multivariate_hypergeometric(stratum, min(size, stratum.sum()))
            for stratum, size in zip(left.reshape(2, 2), sizes, strict=True)
        ]
    )


def check(title, ratios):
    """`ratios` holds, for each setting and way, the margins got over the margin asked for."""
    medians = {
        (setting, way): np.median(got[way])
        for setting, got in ratios.items()
        for way in ("labels", "allocated")
    }
    enough = {setting: np.mean(got["cautious_labels"] <= ENOUGH) for setting, got in ratios.items()}
    print(
        f"\n| {title} | {len(ratios)} | {min(medians.values()):.2f}–{max(medians.values()):.2f} "
        f"| {min(enough.values()):.0%} | {np.mean(list(enough.values())):.0%} |"
    )
    assert {key: median for key, median in medians.items() if not 0.85 <= median <= 1.03} == {}
    assert np.mean(list(enough.values())) >= 0.9
    assert {setting: share for setting, share in enough.items() if share < 0.85} == {}
    # Caution must not come from simply asking for far too many.
    assert np.median(np.concatenate([got["cautious_labels"] for got in ratios.values()])) >= 0.7


def outcomes(rng, cases, margin):
    """Each case is a run, its pilot and the plan made from it."""
    runs = np.array([run for run, _, _ in cases])
    return {
        way: margin_of(
            np.array([pilot + draw(rng, run - pilot, plan, way) for run, pilot, plan in cases]),
            runs,
        )
        / margin
        for way in ("labels", "cautious_labels", "allocated")
    }


def test_from_guesses(full):
    rng, ratios = np.random.default_rng(1), {}
    for rate, (sensitivity, specificity), margin in product(RATES, JUDGES, MARGINS):
        guesses = {"pass_rate": rate, "sensitivity": sensitivity, "specificity": specificity}
        plan = jc.plan(run_size=ITEMS, margin=margin, **guesses)
        runs = rng.multinomial(ITEMS, shares(*guesses.values()), 2000 if full else 200)
        cases = [(run, 0 * run, plan) for run in runs]
        ratios[rate, sensitivity, specificity, margin] = outcomes(rng, cases, margin)
    check("From guesses that are right", ratios)


@pytest.mark.parametrize("size", [50, 200])
def test_from_a_pilot(full, size):
    rng, ratios = np.random.default_rng(size), {}
    settings = product(RATES, JUDGES, (0.02, 0.03)) if full else product([0.8], JUDGES[:3], [0.02])
    for rate, judge, margin in settings:
        cases = []
        for run in rng.multinomial(ITEMS, shares(rate, *judge), 300 if full else 150):
            pilot = rng.multivariate_hypergeometric(run, size)
            rest = run - pilot
            plan = jc.plan(*pilot, rest.sum(), rest[:2].sum(), sampling="random", margin=margin)
            if plan.forecast:
                cases.append((run, pilot, plan))
        # Where the pilot alone is already narrower than asked, there is nothing to plan.
        if np.median([plan.labels for _, _, plan in cases]) > size:
            ratios[rate, *judge, margin] = outcomes(rng, cases, margin)
    check(f"From a pilot of {size}", ratios)
