"""The pass rate where labels are predicted from more than the verdict, and for a fixed run."""

import numpy as np

from validity.harness import simulation, spread
from validity.made_up import JUDGES, SINGLE, World
from validity.replay import hidden, read, report
from validity.standard import Interval, Labels, Ratio

WORDS = np.array([f"{a}{b}{c}" for a in "bdfgklmn" for b in "aeiou" for c in "prstvz"])
SURPRISES = 0.02


def known(kind, judge, clusters=SINGLE, groups=1):
    """A file with more than the verdict, which tells all, some or nothing of the label."""
    world = World(judge, clusters, groups)
    file, rng, size = world.pass_fail(), world.rng, len(world.quality)
    if kind == "nothing":
        columns = {"slice": rng.integers(0, 12, size), "feature": rng.normal(size=size).round(2)}
        columns |= {f"judge_{at}": rng.integers(0, 2, size) for at in (2, 3, 4)}
    elif kind == "some":
        seen = world.quality + 0.7 * world.noise()
        columns = {"slice": np.digitize(seen, [-1.5, -0.5, 0.5]), "judge_2": world.verdicts()}
    elif kind == "nearly all":
        # Its few errors all go one way, which is when a variance read from them is least sure.
        columns = {"feature": file["human"] | (rng.random(size) < SURPRISES / (1 - judge[0]))}
    else:
        words = WORDS[rng.integers(0, len(WORDS), (size, 6))]
        refuses = (world.quality + 0.5 * world.noise() < world.bar).tolist()
        texts = ["sorry " * no + " ".join(own) for no, own in zip(refuses, words, strict=True)]
        columns = {"text": np.array(texts)}
    return file.plus(**columns)


def verdict_alone(columns):
    return {n: x for n, x in columns.items() if n in ("human", "judge", "cluster", "system")}


def against_the_verdict(title, rng, draws, file, plan, **keywords):
    for _ in range(draws):
        columns, labels = file.draw(rng, *plan)
        drawn = file.drawn(columns, plan[1])
        found = report(columns, **drawn | keywords).pass_rate
        yield Interval(title, found, file.rate, labels, unbiased=True)
        plain = report(verdict_alone(columns), **drawn).pass_rate
        if hasattr(found, "low") and hasattr(plain, "low"):
            # A label that is worth 0.92 of the verdict's alone widens the interval by this much.
            yield Ratio(
                f"{title}: width ÷ the verdict alone", found.margin, plain.margin, each=1.043
            )


KINDS, RATES = ["nothing", "some", "nearly all", "text"], [*JUDGES, (0.97, 0.6)]
PLANS = [(2000, "rows", 40), (2000, "rows", 120), (2000, "rows", 300), (2000, "by-verdict", 120)]


@simulation(spread(16, KINDS, RATES, PLANS), 100, [("some", JUDGES[0], PLANS[1])], 40)
def predicted_items(rng, draws, kind, judge, plan):
    return against_the_verdict("Predicted, items", rng, draws, known(kind, judge), plan)


CLUSTERED = [(300, "units", 30), (300, "units", 12), (300, "rows", 200), (300, "by-group", 120)]


@simulation(spread(8, KINDS, RATES, CLUSTERED, [(0.6, 6), (0.9, -6)]), 100)
def predicted_clusters(rng, draws, kind, judge, plan, clusters):
    file = known(kind, judge, clusters, 3)
    return against_the_verdict("Predicted, clusters", rng, draws, file, plan)


@simulation(spread(4, KINDS[1:], JUDGES, [(200, "units", 60), (200, "by-group", 120)]), 100)
def predicted_parts(rng, draws, kind, judge, plan):
    file = known(kind, judge, (0.5, 2), 2)
    rates = [file["human"][file["system"] == name].mean() for name in (0, 1)]
    for result, labels in file.replays(rng, draws, (800, *plan[1:])):
        own = Labels(labels.count / 2, labels.rarer / 2)
        yield Interval(
            "Predicted: a system", read(result, "systems", "1", "pass_rate"), rates[1], own
        )
        sign = 1 if result.gaps[0].a == "0" else -1
        yield Interval("Predicted: a gap", result.gaps[0], sign * (rates[0] - rates[1]), own)


@simulation(spread(6, KINDS[1:], JUDGES, ["alike", "reversed", "hard cases"]), 100)
def earlier_labels(rng, draws, kind, judge, how):
    """Labels from elsewhere may mislead the predictor, and must not mislead the interval."""
    file = known(kind, judge)
    earlier = file.run(rng, 2000)
    if how == "reversed":
        earlier["human"] = 1 - earlier["human"]
    order = np.argsort((earlier["human"] == earlier["judge"]) & (how == "hard cases"), stable=True)
    earlier = {name: values[order[:200]] for name, values in earlier.items()}
    plan, title = (2000, "rows", int(rng.choice([30, 100]))), "With earlier labels"
    return against_the_verdict(title, rng, draws, file, plan, earlier=earlier)


FIXED = [(200, "rows", 30), (200, "rows", 100), (200, "rows", 180), (1000, "by-verdict", 200)]
FIXED_CLUSTERS = [(60, "units", 15), (60, "units", 45), (60, "rows", 150)]


@simulation(
    [
        *spread(10, [None, None, "some"], RATES, FIXED, [SINGLE]),
        *spread(4, [None, "some"], JUDGES, FIXED_CLUSTERS, [(0.6, 6)]),
    ],
    200,
    [(None, JUDGES[0], FIXED[1], SINGLE)],
    100,
)
def a_fixed_run(rng, draws, kind, judge, plan, clusters):
    """The truth is the rate of the very items that were drawn from."""
    file = known(kind, judge, clusters) if kind else World(judge, clusters).pass_fail()
    for _ in range(draws):
        columns = file.run(rng, plan[0])
        labelled, truth = file.choose(rng, columns, *plan[1:]), columns["human"].mean()
        drawn = file.drawn(columns, plan[1]) | {"target": "this-run"}
        found = report(columns | {"human": hidden(columns["human"], labelled)}, **drawn).pass_rate
        count = min(labelled.sum(), (~labelled).sum())
        yield Interval("`this-run`", found, truth, Labels.at(count, file.rate))
