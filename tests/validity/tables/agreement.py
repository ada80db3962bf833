"""Agreement from rows: with the humans, on a scale, among raters, and on disputed labels."""

import numpy as np
from scipy.special import expit
from scipy.stats import spearmanr

from validity import observations
from validity.harness import simulation, spread
from validity.made_up import ITEMS, SINGLE, World
from validity.observations import cells, concordance, figures, true_agreement
from validity.replay import Source

JUDGES = [(0.6, 0.9), (0.9, 0.9), (0.75, 0.99), (0.6, 0.2)]
USUAL = JUDGES[0]
# The rest of a world, and a plan.
DESIGNS = {
    "items": [((SINGLE,), (count, "all")) for count in (40, 200)],
    "clusters": [((shape,), (n, "all")) for shape in [(0.3, 8), (0.8, -5)] for n in (25, 100)],
    "reweighted": [
        ((SINGLE,), (3000, "by-verdict", 100)),
        ((SINGLE, 4, 1.0), (3000, "by-both", 200)),
        (((0.5, 6),), (250, "by-verdict", 200)),
    ],
}


def grid(counts, *more):
    return [(k, *one) for k, n in counts.items() for one in spread(n, JUDGES, DESIGNS[k], *more)]


@simulation(
    grid({"clusters": 12, "reweighted": 12}),
    140,
    [("clusters", USUAL, DESIGNS["clusters"][2]), ("reweighted", USUAL, DESIGNS["reweighted"][1])],
    100,
)
def pass_fail_agreement(rng, draws, kind, judge, design):
    file = World(judge, *design[0]).pass_fail()
    return observations.pass_fail_agreement(f"Pass/fail, {kind}", rng, draws, file, design[1])


@simulation(
    grid({"items": 8, "clusters": 8, "reweighted": 8}, [3, 5, 11]),
    140,
    [("clusters", USUAL, DESIGNS["clusters"][3], 5)],
    100,
)
def scale_agreement(rng, draws, kind, judge, design, classes):
    file = World(judge, *design[0]).on_a_scale(classes)
    return observations.scale_agreement(f"On a scale, {kind}", rng, draws, file, design[1])


@simulation(
    grid({"items": 8, "clusters": 8}, [2, 5], [False, True]),
    140,
    [("clusters", USUAL, DESIGNS["clusters"][2], 2, False)],
    100,
)
def among_raters(rng, draws, kind, judge, design, classes, has_gaps):
    file = World(judge, *design[0]).rated(classes, 3)
    if has_gaps:
        first = file["rater_1"]
        file = file.plus(rater_1=np.where(np.arange(len(first)) % 3 == 0, np.nan, first))
    return observations.among_raters(f"Among raters, {kind}", rng, draws, file, design[1])


@simulation(
    spread(8, [0.0, 1.0], [0.3, 1.5], [0.3, 0.8], [2, 3], [40, 200]),
    140,
    [(1.0, 0.3, 0.8, 2, 200)],
    100,
)
def disputed_labels(rng, draws, shift, judge_noise, rater_noise, raters, labels):
    quality = rng.normal(shift, 1, ITEMS)
    noises = {"judge": judge_noise} | {f"rater_{at}": rater_noise for at in range(raters)}
    said = {name: quality + rng.normal(0, sd, ITEMS) > 0 for name, sd in noises.items()}
    human, judge = np.concatenate([*said.values()][1:]), np.tile(said["judge"], raters)
    truths = {key: true_agreement(cells(human, judge))[key] for key in ("kappa", "specificity")}
    for replay in Source(said).replays(rng, draws, (labels + 300, "units", labels)):
        yield from figures("Disputed labels", [replay], {"pass_rate": human.mean()})
        yield from figures("Disputed labels", [replay], truths, "agreement")


@simulation(
    spread(9, [(0, 0), (1.5, 0), (0.5, 0.02)], [0.3, 0.8, 3], [30, 100, 400]),
    140,
    [((0, 0), 0.8, 100)],
    100,
)
def continuous_scores(rng, draws, shape, noise, labels):
    """A shape is the mean quality, and the share of gross errors."""
    quality = rng.normal(shape[0], 1, ITEMS)
    judged = (quality + rng.normal(0.3, noise, ITEMS)) / np.hypot(1, noise)
    judged[rng.random(ITEMS) < shape[1]] *= -1
    human, judge = expit(quality).round(4), expit(judged).round(4)
    truths = {
        "rank_correlation": spearmanr(human, judge)[0],
        "weighted_kappa": concordance(human, judge),
    }
    file = Source({"human": human, "judge": judge})
    replays = file.replays(rng, draws, (labels + 300, "units", labels))
    return figures("Continuous scores", replays, truths, "agreement")
