"""Labelling as many as planned gives the margin that was asked for, and decides as often."""

from functools import cache
from itertools import product

import numpy as np

import judge_calibrator as jc
from judge_calibrator.options import GUESSES
from validity.harness import simulation, spread
from validity.made_up import World, cell_shares
from validity.replay import hidden, report
from validity.standard import Event, Ratio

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
        yield from reached(f"{title}, `{way}`", (high - low) / 2 / asked, way == "cautious_labels")


def reached(name, got, is_cautious):
    """`got` is the margin over the one that was asked for."""
    if is_cautious:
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


PILOT_UNITS, RUN_ITEMS = 50, 3000
FILES = {
    "scores": lambda: World((0.7, 0.9)).scored(2),
    "clusters": lambda: World((0.7, 0.8), (0.6, 5)).pass_fail(),
    "pairs": lambda: World((0.7, 0.8), (0.8, 2), groups=2, apart=0.1).pass_fail(),
    "unequal pairs": lambda: World((0.7, 0.8), (0.8, 2), groups=2, apart=0.35).pass_fail(),
    "plain": lambda: World((0.8, 0.8)).pass_fail(),
}
TARGETS = ("system", "this-run")
CHANCE_OFF, CHANCE_OFF_EACH = 1.15, 1.3
"""A stated chance and the frequency may differ by these factors, on average and in a setting."""
LIKELY = 0.7
"""How often the labels for an 80% chance must decide."""


@cache
def made_up(name):
    return FILES[name]()


class Labelling:
    """A run whose items, or whole clusters, are labelled in the order in which they were drawn."""

    def __init__(self, rng, name, target):
        self.file = file = made_up(name)
        self.each = 1 if file.cluster is None else len(file.cluster) // (file.cluster.max() + 1)
        self.columns = file.run(rng, RUN_ITEMS // self.each)
        self.keywords = file.keywords | {"target": target}
        self.pilot = PILOT_UNITS * max(2, self.each)

    def report(self, labels, **keywords):
        labelled = np.arange(RUN_ITEMS) < round(labels / self.each) * self.each
        columns = self.columns | {"human": hidden(self.columns["human"], labelled)}
        return report(columns, **self.keywords | keywords)

    def gate(self, labels, look, rule):
        return jc.gate(self.report(labels, look=look), **rule).outcome


@simulation(product(["scores", "clusters", "pairs"], TARGETS), 24)
def plans_from_a_file(rng, draws, name, target):
    for _ in range(draws):
        run = Labelling(rng, name, target)
        plan = jc.plan(run.report(run.pilot), margin=0.04)
        for way in ("labels", "cautious_labels"):
            total = getattr(plan, way)
            yield Event(f"A file, `{way}`: called out of reach", not isinstance(total, int), 0.1)
            if isinstance(total, int):
                got = run.report(total).pass_rate.margin / 0.04
                yield from reached(f"A file, `{way}`", got, way == "cautious_labels")


def true_drop(columns):
    first, second = (columns["human"][columns["system"] == system].mean() for system in (0, 1))
    return first - second


def held(title, run, plan, budget, rule):
    """The first decision's chances and labels, against what the gate then says."""
    (decision,) = plan.decisions
    stated, outcome = decision.budget_chance, run.gate(budget, decision.look, rule)
    for name, chance, happened in (
        ("decided", 1 - stated.undecided, outcome != "inconclusive"),
        ("passed", stated.passes, outcome == "pass"),
    ):
        limits = CHANCE_OFF, CHANCE_OFF_EACH
        yield Ratio(f"{title}: {name}, stated ÷ seen", chance, float(happened), *limits)
        yield Ratio(f"{title}: {name}, seen ÷ stated", float(happened), chance, *limits)
    if isinstance(decision.labels, int):
        is_decided = run.gate(decision.labels, decision.look, rule) != "inconclusive"
        yield Event(f"{title}: the labels for 80% decide it", is_decided, LIKELY, -1)


@simulation([("clusters", "system"), ("unequal pairs", "this-run"), ("plain", "this-run")], 120)
def chances_from_a_file(rng, draws, name, target):
    """The bar is as likely to lie anywhere near the truth, which is what the plan supposes."""
    while draws:
        run, off = Labelling(rng, name, target), rng.uniform(-0.2, 0.2)
        rule = {"min_pass_rate": min(run.file.rate + off, 0.99)}
        if "system" in run.columns:
            rule = {"max_regression": max(0, true_drop(run.file.columns) + off), "baseline": "0"}
        plan = jc.plan(run.report(run.pilot), budget=1200, **rule)
        if plan.decisions and plan.decisions[0].now == "inconclusive":
            draws -= 1
            yield from held("Labels so far", run, plan, 1200, rule)


@simulation([("clusters", "this-run"), ("pairs", "system"), ("pairs", "this-run")], 30)
def chances_from_guesses(rng, draws, name, target):
    """The guesses are right, and a file without labels shows the clusters and the pairs."""
    for _ in range(draws):
        run = Labelling(rng, name, target)
        known = run.columns if target == "this-run" else run.file.columns
        human, judge = known["human"], known["judge"]
        guesses = human.mean(), judge[human == 1].mean(), 1 - judge[human == 0].mean()
        rule = {"min_pass_rate": human.mean() - 0.05}
        if name == "pairs":
            rule = {"max_regression": 0.07, "baseline": "0"}
        plan = jc.plan(
            run.report(0), budget=600, **rule, **dict(zip(GUESSES, guesses, strict=True))
        )
        # The plan takes the systems as level, so the bar goes this far from their true gap.
        rule |= {"max_regression": 0.07 + true_drop(known)} if name == "pairs" else {}
        yield from held("Right guesses, for a file", run, plan, 600, rule)
