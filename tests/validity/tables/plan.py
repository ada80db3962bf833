"""Labelling as many as planned gives the margin that was asked for."""

from itertools import product

import numpy as np

import judge_calibrator as jc
from validity.harness import simulation, spread
from validity.made_up import cell_shares
from validity.standard import Event

RATES, MARGINS, ITEMS = (0.5, 0.8, 0.95), (0.02, 0.03, 0.05), 20_000
JUDGES = ((0.99, 0.98), (0.9, 0.8), (0.99, 0.43), (0.38, 0.85), (0.55, 0.5))
ENOUGH = 1.005  # Near a rate of 50% the margin barely varies, and misses by a hair do not show.


def further(rng, left, plan, way):
    """More labels from the items that are left, without replacement."""
    if way != "allocated":
        return rng.multivariate_hypergeometric(left, getattr(plan, way) - plan.labelled)
    sizes = plan.forecast.split.judge_passes, plan.forecast.split.judge_fails
    return np.concatenate(
        [
            rng.multivariate_hypergeometric(stratum, min(size, stratum.sum()))
            for stratum, size in zip(left.reshape(2, 2), sizes, strict=True)
        ]
    )


def margins(title, rng, cases, asked):
    """Each case is a run, its pilot and the plan made from it. A limit of 50% holds the median."""
    for way in ("labels", "allocated", "cautious_labels"):
        labelled = np.array([had + further(rng, run - had, plan, way) for run, had, plan in cases])
        rest = np.array([run for run, _, _ in cases]) - labelled
        _, low, high = jc.pass_rate(*labelled.T, rest.sum(axis=1), rest[:, :2].sum(axis=1))
        got, name = (high - low) / 2 / asked, f"{title}, `{way}`"
        if way == "cautious_labels":
            yield Event(f"{name}: the margin is reached", got <= ENOUGH, 0.9, -1)
            yield Event(f"{name}: under 0.7 of the margin", got < 0.7, 0.5)
        else:
            yield Event(f"{name}: over 1.03 of the margin", got > 1.03, 0.5)
            yield Event(f"{name}: under 0.85 of the margin", got < 0.85, 0.5)


@simulation(product(RATES, JUDGES, MARGINS), 800, spread(5, RATES, JUDGES, MARGINS), 200)
def plans_from_guesses(rng, draws, rate, judge, margin):
    guesses = {"pass_rate": rate, "sensitivity": judge[0], "specificity": judge[1]}
    plan = jc.plan(run_size=ITEMS, margin=margin, **guesses)
    runs = rng.multinomial(ITEMS, cell_shares(rate, *judge), draws)
    return margins("Right guesses", rng, [(run, 0 * run, plan) for run in runs], margin)


@simulation(
    spread(10, [50, 200], RATES, JUDGES, MARGINS[:2]), 140, [(50, 0.8, JUDGES[1], 0.02)], 80
)
def plans_from_a_pilot(rng, draws, size, rate, judge, margin):
    cases = []
    for run in rng.multinomial(ITEMS, cell_shares(rate, *judge), draws):
        pilot = rng.multivariate_hypergeometric(run, size)
        rest = run - pilot
        plan = jc.plan(*pilot, rest.sum(), rest[:2].sum(), sampling="random", margin=margin)
        yield Event("A pilot: no plan is given", not plan.forecast, 0.01)
        cases += [(run, pilot, plan)] if plan.forecast else []
    # Where the pilot alone is already narrower than asked, there is nothing to plan.
    if np.median([plan.labels for _, _, plan in cases]) > size:
        yield from margins("A pilot", rng, cases, margin)
