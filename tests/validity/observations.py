"""What made-up and real files are both observed for. No truth comes from the product."""

from functools import cache

import krippendorff
import numpy as np
from scipy.stats import spearmanr, studentized_range
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
from statsmodels.stats.proportion import proportion_confint

import judge_calibrator as jc
from validity.replay import ABSENT, read, report
from validity.standard import Interval, Labels, Ratio, Z

RUN = 3000


def true_agreement(shares):
    tp, fp, fn, tn = np.divide(shares, np.sum(shares))
    chance = (tp + fp) * (tp + fn) + (fn + tn) * (fp + tn)
    return {
        "raw": tp + tn,
        "sensitivity": tp / (tp + fn),
        "specificity": tn / (tn + fp),
        "false_acceptance": fp / (tn + fp),
        "precision": tp / (tp + fp),
        "youden_j": tp / (tp + fn) + tn / (tn + fp) - 1,
        "kappa": (tp + tn - chance) / (1 - chance),
    }


def cells(human, judge):
    """The counts of tp, fp, fn and tn."""
    return np.array([np.sum((human == h) & (judge == j)) for j in (1, 0) for h in (1, 0)])


def figures(title, replays, truths, *path):
    """A row for each of the figures that `truths` names, under `path` in the report."""
    for result, labels in replays:
        for key, truth in truths.items():
            yield Interval(f"{title}: `{key}`", read(result, *path, key), truth, labels)


def headline(title, replays, truth, unbiased=False):
    for result, labels in replays:
        yield Interval(title, result.pass_rate, truth, labels, unbiased=unbiased)


def mean_score(title, rng, draws, file, plan):
    truth = file["human"].mean()
    for result, labels in file.replays(rng, draws, plan):
        yield Interval(title, read(result, "mean_score", "corrected"), truth, labels)


def headline_from_counts(title, counts, shares, most_width=1.0):
    """Each of `counts` is an array over the draws, and `shares` are those of the true cells."""
    labels, rate = sum(counts[:4]), shares[::2].sum()
    found = jc.pass_rate(*counts)
    yield Interval(title, found, rate, Labels.at(labels.mean(), rate))
    passes = np.random.default_rng(0).binomial(labels, rate)
    low, high = proportion_confint(passes, labels, method="wilson")
    yield Ratio(f"{title}: width ÷ humans alone", found.high - found.low, high - low, most_width)


def random_counts(rng, draws, shares, labels, run):
    passes = rng.binomial(run, shares[:2].sum(), draws)
    return np.array([*rng.multinomial(labels, shares, draws).T, np.full(draws, run), passes])


def headline_from_all_judges(title, rng, draws, file, plan, each=None):
    """Scores and further judges may only narrow what the first judge's passes and fails give."""
    for _ in range(draws):
        columns, labels = file.draw(rng, *plan)
        keywords = file.drawn(columns, plan[1])
        found, said = report(columns, **keywords).pass_rate, columns["judge"]
        yield Interval(title, found, file.rate, labels)
        passed = np.where(np.isnan(said), np.nan, said >= keywords.get("judge_pass_from", 1))
        alone = {name: x for name, x in columns.items() if not name.startswith("judge")}
        plain = report(alone | {"judge": passed}, **keywords | {"judge_pass_from": None}).pass_rate
        if isinstance(found, jc.Estimate) and isinstance(plain, jc.Estimate):
            yield Ratio(f"{title}: width ÷ one verdict", found.margin, plain.margin, each=each)


def pass_fail_agreement(title, rng, draws, file, plan):
    truths = true_agreement(cells(file["human"], file["judge"]))
    del truths["specificity"]  # It mirrors false acceptance.
    return figures(title, file.replays(rng, draws, plan), truths, "agreement")


def scale_agreement(title, rng, draws, file, plan):
    both = np.array([file["human"], file["judge"]], float)
    both = both[:, ~np.isnan(both).any(axis=0)].astype(int)
    truths = {
        "raw": np.mean(both[0] == both[1]),
        "kappa": cohen_kappa_score(*both),
        "weighted_kappa": concordance(*both),
        "alpha": krippendorff.alpha(both, level_of_measurement="ordinal"),
        "rank_correlation": spearmanr(*both)[0],
    }
    return figures(title, file.replays(rng, draws, plan), truths, "agreement")


def concordance(one, other):
    """Lin's, which is kappa with quadratic weights."""
    spread = one.var() + other.var() + (one.mean() - other.mean()) ** 2
    return 2 * np.cov(one, other, ddof=0)[0, 1] / spread


def among_raters(title, rng, draws, file, plan):
    said = np.array([x for name, x in file.columns.items() if name.startswith("rater")], float)
    truths = {
        "alpha": krippendorff.alpha(
            said, level_of_measurement="ordinal" if "scale" in file.keywords else "nominal"
        )
    }
    if not np.isnan(said).any():
        truths["fleiss_kappa"] = fleiss_kappa(aggregate_raters(said.T)[0])
    return figures(title, file.replays(rng, draws, plan), truths, "raters")


@cache
def _tukey(systems):
    return Z if systems == 2 else studentized_range.ppf(0.95, systems, np.inf) / 2**0.5


def gaps(title, rng, draws, file, plan):
    """Covered means every pair at once, so the oracle is Tukey's interval on the true errors."""
    rates = system_rates(file)
    for result, labels in file.replays(rng, draws, plan):
        yield all_gaps(title, result, rates, labels)


def system_rates(file):
    return {str(n): file["human"][file["system"] == n].mean() for n in np.unique(file["system"])}


def all_gaps(title, result, rates, labels, unbiased=False):
    found = list(result.gaps)
    truths = [rates[gap.a] - rates[gap.b] for gap in found]
    return Interval(title, found or ABSENT, truths, labels, _tukey(len(rates)), unbiased)


def win_rates(title, rng, draws, file, plan):
    a, b, tie = (np.mean(file["human"] == name) for name in ("A", "B", "tie"))
    truths = {"a_wins": a, "b_wins": b, "ties": tie, "lead": a - b}
    return figures(title, file.replays(rng, draws, plan), truths, "win_rate")


def whole_loop(title, rng, draws, file, batches):
    units = RUN if file.cluster is None else RUN * (file.cluster.max() + 1) // len(file.cluster)
    replays = (file.loop(rng, units, batches) for _ in range(draws))
    return headline(title, replays, file.rate, unbiased=True)
