"""Comparisons of judges: frozen strata, McNemar's test and the judge in a rater's place."""

from itertools import product

import numpy as np

from validity.harness import simulation, spread
from validity.made_up import SINGLE, World
from validity.observations import cells, figures, true_agreement
from validity.replay import Source, is_set, read, report
from validity.standard import Interval, false_alarm, found


@simulation(
    spread(8, [0.6, 0.9], [0.5, 0.8, 0.95], [60, 300], [SINGLE, (0.4, 4)]),
    140,
    [(0.6, 0.8, 300, SINGLE)],
    70,
)
def a_second_judge(rng, draws, rate, skill, labels, clusters):
    """The labels were drawn by the first judge's verdicts."""
    world = World((rate, skill), clusters)
    file = world.pass_fail().plus(judge_2=world.verdicts())
    every = true_agreement(cells(file["human"], file["judge_2"]))
    truths = {key: every[key] for key in ("kappa", "specificity", "sensitivity")}
    title, path = "A second judge, `by-verdict`", ("judges", "judge_2")
    for replay in file.replays(rng, draws, (2400 // clusters[1], "by-verdict", labels)):
        yield from figures(title, [replay], {"pass_rate": file.rate}, *path)
        yield from figures(title, [replay], truths, *path, "agreement")


def in_clusters(rng, count, size, errors, together):
    """`together` says of each judge whether its errors come in whole clusters."""
    cluster = np.repeat(np.arange(count), size)
    luck = [rng.random(count)[cluster] if t else rng.random(len(cluster)) for t in together]
    human = rng.random(len(cluster)) < 0.6
    first, second = (human ^ (one < error) for one, error in zip(luck, errors, strict=True))
    return report({"human": human, "judge": first, "judge_2": second, "cluster": cluster})


def by_verdict(rng, labels, errors):
    """The first judge errs only among its few fails, the second only among the first's passes."""
    first, luck = rng.random(2000) < 0.9, rng.random(2000)
    human = first | (luck < errors[0] / 0.1)
    columns = {
        "human": human,
        "judge": first,
        "judge_2": human ^ (first & (luck < errors[1] / 0.9)),
    }
    labelled = Source(columns).choose(rng, columns, "by-verdict", labels)
    return report(columns | {"human": np.where(labelled, human, np.nan)}, sampling="by-verdict")


def pair_is_flagged(rng, *setting):
    result = (by_verdict if len(setting) == 2 else in_clusters)(rng, *setting)
    return is_set(result, "judge_pairs", 0, "better")


SHAPES, TOGETHER = [(200, 1), (8, 12), (30, 12), (150, 4)], [(0, 0), (1, 0), (1, 1)]
EQUAL = [(*shape, (e, e), t) for shape, e, t in spread(12, SHAPES, [0.03, 0.1, 0.3], TOGETHER)]
EQUAL += [(labels, (e, e)) for labels, e in product([40, 300], [0.02, 0.08])]
BETTER = [
    (200, 1, (0.05, 0.15), (0, 0)),
    (30, 12, (0.05, 0.2), (0, 0)),
    (150, 4, (0.05, 0.15), (1, 0)),
    (300, (0.02, 0.12)),
]


@simulation(EQUAL, 140, [(30, 12, (0.3, 0.3), (1, 1)), (300, (0.08, 0.08))], 60)
def equal_judges(rng, draws, *setting):
    for _ in range(draws):
        yield false_alarm("one of two equal judges is better", pair_is_flagged(rng, *setting))


@simulation(BETTER, 100, BETTER[:1], 30)
def a_better_judge(rng, draws, *setting):
    for _ in range(draws):
        yield found("a judge with 10 to 15 points fewer errors", pair_is_flagged(rng, *setting))


DESIGNS = [
    (SINGLE, (1200, "rows", 40)),
    (SINGLE, (1200, "rows", 300)),
    ((0.4, 8), (150, "units", 30)),
    (SINGLE, (1200, "by-verdict", 120)),
]


@simulation(
    spread(8, [0.6, 0.9], [0.5, 0.95], [2, 5], DESIGNS), 140, [(0.6, 0.5, 2, DESIGNS[2])], 100
)
def the_judge_as_a_rater(rng, draws, rate, skill, classes, design):
    file = World((rate, skill), design[0]).rated(classes, 2)
    first, second, judge = file["rater_1"], file["rater_2"], file["judge"]
    truth = np.mean([judge == first, judge == second]) - np.mean(first == second)
    for result, labels in file.replays(rng, draws, design[1]):
        figure = read(result, "as_a_rater", "judge", "difference")
        yield Interval("The judge in a rater's place", figure, truth, labels)
