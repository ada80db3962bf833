"""Rates and mean scores from rows, and the flags on slices."""

from itertools import product

import numpy as np

from validity import observations
from validity.harness import simulation, spread
from validity.made_up import JUDGES, SINGLE, World
from validity.replay import read, report
from validity.standard import Interval, Labels, false_alarm, found

CLUSTERS = list(product([0.05, 0.5, 0.9], [10, -6]))
CLUSTER_PLANS = [
    (200, "units", 20),
    (600, "units", 60),
    (200, "rows", 150),
    (200, "by-verdict", 100),
    (30, "all"),
]
BY_GROUP = ("rows", "by-group", "by-both")
USUAL = JUDGES[0]


@simulation(
    spread(24, JUDGES, CLUSTERS, CLUSTER_PLANS), 140, [(USUAL, (0.9, -6), (200, "units", 20))], 150
)
def clustered_rate(rng, draws, judge, clusters, plan):
    file = World(judge, clusters).pass_fail()
    return observations.headline("Pass rate, clusters", file.replays(rng, draws, plan), file.rate)


@simulation(
    spread(12, JUDGES, [3, 12], BY_GROUP, [100, 300]), 140, [(USUAL, 12, "by-both", 100)], 110
)
def rate_over_thin_strata(rng, draws, judge, systems, how, count):
    file = World(judge, SINGLE, systems).pass_fail()
    replays = file.replays(rng, draws, (3600, how, count))
    return observations.headline("Pass rate, 3 or 12 systems", replays, file.rate)


@simulation(spread(8, JUDGES, [3, 12], BY_GROUP), 140, [(USUAL, 3, "by-both")], 100)
def rate_of_a_slice(rng, draws, judge, systems, how):
    file = World(judge, SINGLE, systems).pass_fail()
    file = file.plus(slice=(np.arange(len(file["human"])) % 7 == 0).astype(int))
    truth = file["human"][::7].mean()
    for result, labels in file.replays(rng, draws, (3600, how, 240)):
        figure, own = read(result, "slices", "slice", "1", "pass_rate"), labels.count / 7
        yield Interval("Pass rate, a seventh of the items", figure, truth, Labels.at(own, truth))


SHARES = [(85, 10, 5), (20, 30, 50)]
SHARE_PLANS = [(90, "all"), (450, "all"), (1500, "by-group", 90), (1500, "by-both", 150)]


@simulation(
    spread(12, JUDGES, [SINGLE, (0.5, 3)], SHARE_PLANS, SHARES),
    140,
    [(USUAL, SINGLE, SHARE_PLANS[2], SHARES[1])],
    110,
)
def rate_with_known_shares(rng, draws, judge, clusters, plan, shares):
    file = World(judge, clusters, 3, 1.0).pass_fail("stratum")
    rates = np.bincount(file["stratum"], file["human"]) / np.bincount(file["stratum"])
    given = ", ".join(f"{name}={share}%" for name, share in enumerate(shares))
    replays = file.replays(rng, draws, plan, shares=given)
    return observations.headline("Pass rate, known shares", replays, rates @ shares / 100)


MEAN_PLANS = [(300, "units", 30), (300, "rows", 150), (300, "by-verdict", 60), (40, "all")]


@simulation(
    spread(12, JUDGES, [SINGLE, (0.5, 6), (0.5, -6)], MEAN_PLANS),
    140,
    [(USUAL, (0.5, 6), MEAN_PLANS[0])],
    110,
)
def mean_score(rng, draws, judge, clusters, plan):
    file = World(judge, clusters).on_a_scale(5)
    return observations.mean_score("Mean score", rng, draws, file, plan)


@simulation(spread(12, [0.6, 0.9, 0.98], CLUSTERS, [20, 100]), 200, [(0.6, (0.5, 10), 20)], 110)
def clustered_share(rng, draws, rate, clusters, count):
    file = World((rate, 0.9), clusters).pass_fail()
    truth = file["judge"].mean()
    for result, labels in file.replays(rng, draws, (count, "all")):
        yield Interval("The judge's rate, clusters", result.judge_rate, truth, labels)


# Clusters, judges, systems, and the draw.
SHAPES = [
    (SINGLE, 1, 1, "units"),
    (SINGLE, 3, 4, "units"),
    ((0.5, 4), 2, 1, "units"),
    (SINGLE, 2, 1, "by-verdict"),
]


@simulation(
    spread(12, SHAPES, [0.5, 0.85, 0.97], [0.1, 0.7, 0.97], [60, 120, 300, 1000]),
    140,
    [(SHAPES[3], 0.85, 0.7, 300)],
    100,
)
def rate_from_scores(rng, draws, shape, rate, skill, labels):
    clusters, judges, systems, how = shape
    file = World((rate, skill), clusters, systems).scored(judges)
    plan = (labels + 2000) // clusters[1], how, labels // clusters[1]
    title = "Pass rate from scores and several judges"
    return observations.headline_from_all_judges(title, rng, draws, file, plan)


SLICED = [
    (SINGLE, (3000, "rows", 300)),
    (SINGLE, (3000, "by-verdict", 300)),
    (SINGLE, (3000, "all")),
    ((0.7, 8), (400, "units", 80)),
    ((0.7, -5), (400, "all")),
]


@simulation(
    spread(10, [(0.7, 0.8), (0.95, 0.95)], SLICED, [2, 12]), 100, [((0.7, 0.8), SLICED[3], 2)], 100
)
def slices_without_an_effect(rng, draws, judge, design, count):
    file, plan = World(judge, design[0]).pass_fail(), design[1]
    shares = 1 / np.arange(1, count + 1)
    for _ in range(draws):
        columns, _ = file.draw(rng, *plan)
        by_unit = rng.choice(count, plan[0], p=shares / shares.sum())
        columns["slice"] = by_unit[columns.get("cluster", ...)]
        slices = report(columns, **file.drawn(columns, plan[1])).slices["slice"]
        yield false_alarm("any slice is flagged", any(one.flags for one in slices.values()))


@simulation([(SINGLE, 800), ((0.5, 5), 400)], 60, [(SINGLE, 800)], 15)
def a_planted_slice(rng, draws, clusters, units):
    """In one slice of eight, humans fail two in five of the items that they would have passed."""
    world = World((0.75, 0.95), clusters)
    file, slices = world.pass_fail(), world.cluster % 8
    spoiled = (slices == 0) & (rng.random(len(slices)) < 0.4)
    file = file.plus(slice=slices, human=np.where(spoiled, 0, file["human"]))
    planted = {"pass_rate": "lower", "false_acceptance": "higher", "kappa": "lower"}
    for result, _ in file.replays(rng, draws, (units, "all")):
        for key, direction in planted.items():
            flag = read(result, "slices", "slice", "0", "flags", key)
            yield found(f"a bad slice, by `{key}`", flag == direction)
