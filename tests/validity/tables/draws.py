"""Very unequal clusters, a dominant stratum, and the check of a random draw."""

from functools import cache
from itertools import product

import numpy as np

import judge_calibrator as jc
from validity.harness import simulation, spread
from validity.made_up import SINGLE, World, verdicts
from validity.replay import hidden, loop, read, report
from validity.standard import Interval, Labels, false_alarm, found

CLUSTERS = 400
SIZES = {
    "3% of 100": lambda rng, n: np.where(rng.random(n) < 0.03, 100, 3),
    "Pareto": lambda rng, n: np.minimum(1 + rng.pareto(1.2, n), 300).astype(int),
    "10% of 20": lambda rng, n: np.where(rng.random(n) < 0.1, 20, 2),
    "lognormal": lambda rng, n: np.ceil(rng.lognormal(1, 1, n)).astype(int),
    "equal": lambda rng, n: np.full(n, 5),
    "single": lambda rng, n: np.ones(5 * n, int),
}
UNEQUAL, LIKENESS = list(SIZES)[:4], [0.02, 0.3]


def usual_rate(sizes):
    return np.maximum(0.92 - 0.12 * np.log(sizes), 0.3)


@cache
def true_rate(shape):
    sizes = SIZES[shape](np.random.default_rng(0), 2_000_000)
    return sizes @ usual_rate(sizes) / sizes.sum()


def clustered(rng, shape, likeness):
    """Each item's cluster and chance of being good. Larger clusters are worse."""
    sizes = SIZES[shape](rng, CLUSTERS)
    mean, weight = usual_rate(sizes), 1 / likeness - 1
    cluster = np.repeat(np.arange(len(sizes)), sizes)
    return cluster, rng.beta(mean * weight, (1 - mean) * weight)[cluster]


def choose(rng, cluster, how, count):
    return cluster < count if how == "clusters" else rng.permutation(len(cluster)) < count


def judged(rng, good, labelled, *judge):
    return {"judge": verdicts(rng, good, *judge), "human": hidden(good, labelled)}


@simulation(
    spread(12, UNEQUAL, LIKENESS, [("clusters", 40), ("clusters", 120), ("rows", 150)]),
    140,
    [("3% of 100", 0.3, ("clusters", 120))],
    110,
)
def unequal_clusters(rng, draws, shape, likeness, plan):
    for _ in range(draws):
        cluster, chance = clustered(rng, shape, likeness)
        good, labelled = rng.random(len(cluster)) < chance, choose(rng, cluster, *plan)
        figure = report({"cluster": cluster} | judged(rng, good, labelled)).pass_rate
        labels = Labels.at(labelled.sum(), true_rate(shape))
        yield Interval("Very unequal clusters: pass rate", figure, true_rate(shape), labels)


@simulation([(shape,) for shape in UNEQUAL[:2]], 200, [("Pareto",)], 50)
def what_shares_unequal_clusters(rng, draws, shape):
    """Two systems answer each item, and the second is good a fifth less often."""
    rate = true_rate(shape)
    for _ in range(draws):
        cluster, chance = (np.tile(x, 2) for x in clustered(rng, shape, 0.1))
        system, labelled = np.repeat([0, 1], len(cluster) // 2), cluster < 40
        chance *= 1 - 0.2 * system
        good, score = rng.random(len(cluster)) < chance, 1 + rng.binomial(4, chance)
        columns = {"cluster": cluster, "system": system, "slice": rng.integers(0, 2, len(cluster))}
        result = report(columns | judged(rng, good, labelled))
        said = np.clip(score + rng.integers(-1, 2, len(score)), 1, 5)
        scored = {"cluster": cluster, "judge": said, "human": hidden(score, labelled)}
        for name, figure, truth in [
            ("a system", read(result, "systems", "0", "pass_rate"), rate),
            ("gap", read(result, "gaps", 0), 0.2 * rate),
            ("a slice", read(result, "slices", "slice", "0", "pass_rate"), 0.9 * rate),
            ("mean", read(report(scored, scale="1-5"), "mean_score", "corrected"), 1 + 3.6 * rate),
        ]:
            labels = Labels.at(labelled.sum(), rate)
            yield Interval(f"Very unequal clusters: {name}", figure, truth, labels)


@simulation([()], 300, [()], 60)
def a_gap_in_the_large_clusters(rng, draws):
    """Elsewhere the two systems all but agree, which pairing must not carry over."""
    truth = (3 * 0.6 + 0.97 * 3 * 0.04) / (3 + 0.97 * 3)
    for _ in range(draws):
        sizes = SIZES["3% of 100"](rng, CLUSTERS)
        cluster = np.repeat(np.arange(CLUSTERS), sizes)
        luck, lead = rng.random(len(cluster)), np.where(sizes[cluster] == 100, 0.3, 0.02)
        good, cluster = np.concatenate([luck < 0.5 + lead, luck < 0.5 - lead]), np.tile(cluster, 2)
        columns = {"cluster": cluster, "system": np.repeat([0, 1], len(luck))}
        gap = read(report(columns | judged(rng, good, cluster < 40)), "gaps", 0)
        labels = Labels.at(np.sum(cluster < 40), 0.5)
        yield Interval("A gap in the large clusters alone", gap, truth, labels)


@simulation(
    spread(4, UNEQUAL[:2], LIKENESS, ["uniform", "verdict"]),
    140,
    [("3% of 100", 0.3, "verdict")],
    50,
)
def our_draw_from_unequal_clusters(rng, draws, shape, likeness, allocation):
    truth = true_rate(shape)
    for _ in range(draws):
        cluster, chance = clustered(rng, shape, likeness)
        good = rng.random(len(cluster)) < chance
        run = {"cluster": cluster, "judge": verdicts(rng, good), "human": good}
        result, labelled = loop(rng, run, [(allocation, 200)])
        labels = Labels.at(labelled.sum(), truth)
        yield Interval("Very unequal clusters: our own draw", result.pass_rate, truth, labels)


STRATA = [(4000, *[50] * 10), (4000, 50, 50), (2000, 2000, *[50] * 10)]
STRATUM_RATES = [(0.85, 0.5), (0.95, 0.6), (0.6, 0.9), (0.8, 0.8)]


@simulation(
    spread(12, STRATA, STRATUM_RATES, [(0.9, 0.3), (0.8, 0.2), (0.97, 0.7)]),
    140,
    [(STRATA[0], (0.85, 0.5), (0.9, 0.3))],
    110,
)
def a_dominant_stratum(rng, draws, sizes, rates, judge):
    stratum = np.repeat(np.arange(len(sizes)), sizes)
    chance = np.where(np.array(sizes) > 50, *rates)[stratum]
    labelled = np.arange(len(stratum)) - np.searchsorted(stratum, stratum) < 10
    labels = Labels.at(labelled.sum(), chance.mean())
    for _ in range(draws):
        columns = judged(rng, rng.random(len(stratum)) < chance, labelled, *judge)
        figure = report(columns | {"stratum": stratum}, sampling="stratified").pass_rate
        yield Interval("A dominant stratum: pass rate", figure, chance.mean(), labels)


def with_background(rng, shape):
    """A run whose columns go with its quality, its clusters and each other."""
    cluster, chance = clustered(rng, shape, 0.3)
    size, good = len(cluster), rng.random(len(cluster)) < chance
    by_cluster = rng.random(cluster.max() + 1)[cluster]
    return good, {
        "cluster": cluster,
        "model": rng.choice(3, size, p=[0.7, 0.2, 0.1]),
        "topic": (by_cluster * 6).astype(int),
        "shop": np.minimum(rng.geometric(0.15, size), 40),
        "rare": (rng.random(size) < 0.01) & ~good,
        "long_doc": np.bincount(cluster)[cluster] > 10,
        "chars": (rng.lognormal(5 + good, 1, size)).astype(int),
        "created": 1_760_000_000 + (by_cluster**2 * 3e6).astype(int),
    }


HONEST = [("clusters", 15), ("clusters", 60), ("rows", 40), ("rows", 300), ("by model", 0)]


@simulation(product(SIZES, HONEST), 80, list(zip(SIZES, HONEST, strict=False)), 15)
def honest_draws(rng, draws, shape, plan):
    for at in range(draws):
        good, columns = with_background(rng, shape)
        labelled, named = choose(rng, columns["cluster"], *plan), {}
        if plan[0] == "by model":
            labelled = rng.random(len(good)) < np.array([0.03, 0.1, 0.4])[columns["model"]]
            named = {"system": "model"}
        result = report(columns | judged(rng, good, labelled), **named)
        refused = isinstance(result.pass_rate, jc.Refusal)
        yield false_alarm("a random draw with seven more columns is refused", refused, 0.001)
        # The doubt is only in the prose, which costs as much as many draws.
        if at % 5 == 0:
            doubted = "draw was random" in " ".join(result.to_text().split())
            yield false_alarm("such a draw is doubted", doubted)


CHECKED = [(0.1, 10), (0.9, 10), (0.6, -6)]


@simulation(
    spread(9, [0.7, 0.96], CHECKED, [(150, "units", 25), (40, "units", 8), (150, "rows", 150)]),
    200,
    [(0.7, (0.9, 10), (150, "units", 25))],
    100,
)
def honest_draws_of_clusters(rng, draws, rate, clusters, plan):
    for result, _ in World((rate, 0.9), clusters).pass_fail().replays(rng, draws, plan):
        doubted = result.draw_check.p_value < 0.01
        yield false_alarm("a random draw of clusters is doubted on its verdicts", doubted, 0.01)


PARTS = {
    "four topics": ("single", lambda run: run["topic"] < 4),
    "half of the shops": ("single", lambda run: run["shop"] % 2 == 0),
    "short items": ("single", lambda run: run["chars"] < np.quantile(run["chars"], 0.7)),
    "early items": ("single", lambda run: run["created"] < np.quantile(run["created"], 0.7)),
    "clusters of three topics": ("equal", lambda run: run["topic"] < 3),
}


def is_refused(result):
    return getattr(result.pass_rate, "refused", "") == "not_uniform"


@simulation([(part,) for part in PARTS], 40, [(part,) for part in PARTS], 5)
def draws_from_part_of_the_run(rng, draws, part):
    """100 single items, or 50 whole clusters."""
    shape, allowed = PARTS[part]
    for _ in range(draws):
        good, columns = with_background(rng, shape)
        cluster, eligible = columns["cluster"], np.unique(columns["cluster"][allowed(columns)])
        chosen = np.isin(cluster, rng.choice(eligible, 100 if shape == "single" else 50, False))
        result = report(columns | judged(rng, good, chosen))
        yield found("a draw from part of the run", is_refused(result), 0.9)


@simulation(product([SINGLE, (0.5, 12)], [1, 12]), 40, [((0.5, 12), 12)], 15)
def draws_by_verdict_called_random(rng, draws, clusters, systems):
    file = World((0.8, 0.9), clusters, systems).pass_fail()
    plan = 3600 // clusters[1], "by-verdict", 200
    for result, _ in file.replays(rng, draws, plan, sampling="random"):
        yield found("rows drawn by verdict and called random", is_refused(result), 0.9)


@simulation(product(["all", "some", "chosen"], [(0.85, 60), (0.97, 200)]), 60)
def complaints_beside_a_random_sample(rng, draws, which, run):
    """People complain of 2% of good responses and 20% of bad ones. A label goes to all of those,
    or to a random half under a flag, or under a reason to most bad ones and few good ones."""
    rate, sampled = run
    for _ in range(draws):
        good = rng.random(3000) < rate
        complaint = rng.random(3000) < np.where(good, 0.02, 0.2)
        chance = {"all": 1, "some": 0.5, "chosen": np.where(good, 0.2, 0.8)}[which]
        picked, drawn = complaint & (rng.random(3000) < chance), np.arange(3000) < sampled
        mark = {"thumbs_down": np.where(complaint, "yes", "")}
        if which == "chosen":
            mark = {"source": np.where(picked, "complaint", np.where(drawn, "random", ""))}
        columns = {"judge": verdicts(rng, good), "human": hidden(good * 1, picked | drawn)} | mark
        answers = getattr(report(columns).pass_rate, "answers", ())
        yield found("complaints among the labels, with an answer", bool(answers), 0.95)
        if answers:
            led_to = report(columns, **answers[0]).pass_rate
            yield Interval("Complaints and a random sample", led_to, rate, Labels.at(sampled, rate))
        honest = report(columns | {"human": hidden(good * 1, drawn), "source": 0 * drawn})
        is_refused = isinstance(honest.pass_rate, jc.Refusal)
        yield false_alarm("a random draw beside a column of complaints", is_refused, 0.001)
