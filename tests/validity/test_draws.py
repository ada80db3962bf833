"""Unequal clusters, a dominant stratum and the check of a random draw, through `jc.report`.

All runs are made up. Widths are against an interval that knows the estimate's true error. These
intervals often span a stratum with no label, so they may cover more than 97% on average.
"""

import csv
import io
from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

import judge_calibrator as jc
from validity.rows_replay import seeded, setting, thinned
from validity.standard import assert_meets_standard

MOST_WIDTH = 1.5
MOST_REFUSED = 0.001
CLUSTERS = 400
SIZES = {
    "3% of 100": lambda rng, n: np.where(rng.random(n) < 0.03, 100, 3),
    "Pareto": lambda rng, n: np.minimum(1 + rng.pareto(1.2, n), 300).astype(int),
    "10% of 20": lambda rng, n: np.where(rng.random(n) < 0.1, 20, 2),
    "lognormal": lambda rng, n: np.ceil(rng.lognormal(1, 1, n)).astype(int),
    "equal": lambda rng, n: np.full(n, 5),
    "single": lambda rng, n: np.ones(5 * n, int),
}
UNEQUAL = list(SIZES)[:4]


def verdicts(rng, good, recall=0.95, false_acceptance=0.45):
    return (rng.random(len(good)) < np.where(good, recall, false_acceptance)).astype(int)


def usual_rate(sizes):
    return np.maximum(0.92 - 0.12 * np.log(sizes), 0.3)


def true_rate(shape):
    sizes = SIZES[shape](np.random.default_rng(0), 2_000_000)
    return sizes @ usual_rate(sizes) / sizes.sum()


def clustered(rng, shape, likeness):
    """Each item's cluster and chance of being good. Larger clusters are worse."""
    sizes = SIZES[shape](rng, CLUSTERS)
    mean, weight = usual_rate(sizes), 1 / likeness - 1
    cluster = np.repeat(np.arange(len(sizes)), sizes)
    return cluster, rng.beta(mean * weight, (1 - mean) * weight)[cluster]


def labelled(rng, cluster, how, count):
    return cluster < count if how == "clusters" else rng.permutation(len(cluster)) < count


def report(columns, **keywords):
    return jc.report(
        columns, **{"judge": "judge", "human": "human", "sampling": "random"} | keywords
    )


def check(title, found, truths):
    """`found` has each setting's figures."""
    answered = {
        name: [(f.value, f.low, f.high) for f in figures if isinstance(f, jc.Estimate)]
        for name, figures in found.items()
    }
    draws = sum(map(len, found.values()))
    refused = draws - sum(map(len, answered.values()))
    settings = [setting(name, truths[name], answered[name]) for name in found]
    print(f"\n{title}: {refused} of {draws:,} refused", end="")
    assert_meets_standard(title, settings, MOST_WIDTH, max_average=1)
    assert refused <= binom.isf(0.001, draws, MOST_REFUSED)


def test_unequal_clusters(full):
    plans = [("clusters", 40), ("clusters", 120), ("rows", 150)]
    found, truths = {}, {}
    for name in thinned(product(UNEQUAL, [0.02, 0.3], plans), full, 3):
        shape, likeness, plan = name
        rng, found[name], truths[name] = seeded(name), [], true_rate(shape)
        for _ in range(400 if full else 100):
            cluster, chance = clustered(rng, shape, likeness)
            good = rng.random(len(cluster)) < chance
            human = np.where(labelled(rng, cluster, *plan), good, np.nan)
            columns = {"doc": cluster, "judge": verdicts(rng, good), "human": human}
            found[name].append(report(columns, cluster="doc").pass_rate)
    check("Pass rate, very unequal clusters", found, truths)


def test_what_shares_the_design_of_unequal_clusters(full):
    """Two systems answer each item, and the second is good a fifth less often."""
    found, truths = defaultdict(list), {}
    for shape in UNEQUAL[:2]:
        rng, rate = seeded(shape), true_rate(shape)
        own = {"system": rate, "gap": 0.2 * rate, "slice": 0.9 * rate, "mean": 1 + 3.6 * rate}
        truths |= {(shape, key): truth for key, truth in own.items()}
        # Fewer draws would misjudge the true error, which a few of them dominate.
        for _ in range(400 if full else 150):
            cluster, chance = (np.tile(x, 2) for x in clustered(rng, shape, 0.1))
            system = np.repeat([0, 1], len(cluster) // 2)
            score = 1 + rng.binomial(4, chance * (1 - 0.2 * system))
            good = rng.random(len(cluster)) < chance * (1 - 0.2 * system)
            columns = {"doc": cluster, "model": system, "half": rng.integers(0, 2, len(cluster))}
            unlabelled = np.where(cluster < 40, 0, np.nan)
            rated = {"judge": verdicts(rng, good), "human": good + unlabelled}
            result = report(columns | rated, cluster="doc", system="model", slice="half")
            judged = np.clip(score + rng.integers(-1, 2, len(score)), 1, 5)
            scored = {"doc": cluster, "judge": judged, "human": score + unlabelled}
            graded = report(scored, cluster="doc", scale="1-5")
            found[shape, "system"].append(result.systems["0"].pass_rate)
            found[shape, "gap"].append(result.gaps[0])
            found[shape, "slice"].append(result.slices["half"]["0"].pass_rate)
            found[shape, "mean"].append(graded.mean_score.corrected)
    check("System, gap, slice and mean score, very unequal clusters", found, truths)


def test_a_gap_that_lies_in_the_large_clusters_alone(full):
    """Elsewhere the two systems all but agree, which pairing must not carry over."""
    rng, found = seeded("gap"), []
    for _ in range(400 if full else 100):
        sizes = SIZES["3% of 100"](rng, CLUSTERS)
        cluster = np.repeat(np.arange(CLUSTERS), sizes)
        luck = rng.random(len(cluster))
        lead = np.where(sizes[cluster] == 100, 0.3, 0.02)
        good, cluster = np.concatenate([luck < 0.5 + lead, luck < 0.5 - lead]), np.tile(cluster, 2)
        columns = {"doc": cluster, "model": np.repeat([0, 1], len(luck))}
        columns |= {"judge": verdicts(rng, good), "human": np.where(cluster < 40, good, np.nan)}
        found.append(report(columns, cluster="doc", system="model").gaps[0])
    truth = (3 * 0.6 + 0.97 * 3 * 0.04) / (3 + 0.97 * 3)
    check("Gap in the large clusters alone", {"gap": found}, {"gap": truth})


def test_our_own_draw_from_unequal_clusters(full, tmp_path):
    found, truths = {}, {}
    sheet, record = tmp_path / "sheet.csv", tmp_path / "draw.json"
    for name in thinned(product(UNEQUAL[:2], [0.02, 0.3], ["uniform", "verdict"]), full, 7):
        shape, likeness, allocation = name
        rng, found[name], truths[name] = seeded(name), [], true_rate(shape)
        for seed in range(300 if full else 80):
            cluster, chance = clustered(rng, shape, likeness)
            good = (rng.random(len(cluster)) < chance).astype(int)
            run = {"doc": cluster, "judge": verdicts(rng, good), "good": good}
            drawn = jc.sample(
                run, judge="judge", cluster="doc", show="good", seed=seed, allocate=allocation
            )
            rows = csv.DictReader(io.StringIO(drawn.sheet_csv().removeprefix("\ufeff")))
            sheet.write_text("item,label\n" + "".join(f"{r['item']},{r['good']}\n" for r in rows))
            record.write_text(drawn.record_json())
            found[name].append(jc.report([run, sheet, record]).pass_rate)
    check("Pass rate, our draw from very unequal clusters", found, truths)


def test_one_dominant_stratum(full):
    shapes = [(4000, *[50] * 10), (4000, 50, 50), (2000, 2000, *[50] * 10)]
    rates = [(0.85, 0.5), (0.95, 0.6), (0.6, 0.9), (0.8, 0.8)]
    judges = [(0.9, 0.3), (0.8, 0.2), (0.97, 0.7)]
    found, truths = {}, {}
    for name in thinned(product(shapes, rates, judges), full, 7):
        sizes, (large, small), judge = name
        group = np.repeat(np.arange(len(sizes)), sizes)
        chance = np.where(np.array(sizes) > 50, large, small)[group]
        is_labelled = np.arange(len(group)) - np.searchsorted(group, group) < 10
        rng, found[name], truths[name] = seeded(name), [], chance.mean()
        for _ in range(400 if full else 150):
            good = rng.random(len(group)) < chance
            human = np.where(is_labelled, good, np.nan)
            columns = {"group": group, "judge": verdicts(rng, good, *judge), "human": human}
            found[name].append(report(columns, stratum="group", sampling="stratified").pass_rate)
    check("Pass rate, a dominant stratum", found, truths)


def with_background(rng, shape):
    """A run whose columns go with its quality, its clusters and each other."""
    cluster, chance = clustered(rng, shape, 0.3)
    size, good = len(cluster), rng.random(len(cluster)) < chance
    by_cluster = rng.random(cluster.max() + 1)[cluster]
    return good, {
        "doc": cluster,
        "judge": verdicts(rng, good),
        "model": rng.choice(3, size, p=[0.7, 0.2, 0.1]),
        "topic": (by_cluster * 6).astype(int),
        "shop": np.minimum(rng.geometric(0.15, size), 40),
        "rare": (rng.random(size) < 0.01) & ~good,
        "long_doc": np.bincount(cluster)[cluster] > 10,
        "chars": (rng.lognormal(5 + good, 1, size)).astype(int),
        "created": 1_760_000_000 + (by_cluster**2 * 3e6).astype(int),
    }


def test_honest_draws_are_seldom_refused_or_doubted(full):
    plans = [("clusters", 15), ("clusters", 60), ("rows", 40), ("rows", 300), ("by model", 0)]
    refused = doubted = draws = 0
    for shape, (how, count) in thinned(product(SIZES, plans), full, 3):
        rng = seeded(shape, how, count)
        for _ in range(700 if full else 60):
            good, columns = with_background(rng, shape)
            chosen, named = labelled(rng, columns["doc"], how, count), {"cluster": "doc"}
            if how == "by model":
                chosen = rng.random(len(good)) < np.array([0.03, 0.1, 0.4])[columns["model"]]
                named["system"] = "model"
            result = report(columns | {"human": np.where(chosen, good, np.nan)}, **named)
            draws += 1
            refused += not isinstance(result.pass_rate, jc.Estimate)
            doubted += any("draw was random" in said for said in result.basis.cautions)
    print(f"\nHonest draws: {refused} refused and {doubted} doubted of {draws:,}")
    assert refused <= (MOST_REFUSED * draws if full else binom.isf(0.001, draws, MOST_REFUSED))
    assert doubted <= 0.05 * draws


@pytest.mark.parametrize(
    ("shape", "allowed"),
    [
        ("single", lambda run: run["topic"] < 4),
        ("single", lambda run: run["shop"] % 2 == 0),
        ("single", lambda run: run["chars"] < np.quantile(run["chars"], 0.7)),
        ("single", lambda run: run["created"] < np.quantile(run["created"], 0.7)),
        ("equal", lambda run: run["topic"] < 3),
    ],
)
def test_a_draw_from_part_of_the_run_is_refused(shape, allowed):
    """100 single items, or 50 whole clusters."""
    rng, refused = seeded(shape), []
    for _ in range(20):
        good, columns = with_background(rng, shape)
        cluster, eligible = columns["doc"], np.unique(columns["doc"][allowed(columns)])
        chosen = np.isin(cluster, rng.choice(eligible, 100 if shape == "single" else 50, False))
        result = report(columns | {"human": np.where(chosen, good, np.nan)}, cluster="doc")
        refused.append(getattr(result.pass_rate, "refused", "") == "not_uniform")
    assert np.mean(refused) >= 0.9
