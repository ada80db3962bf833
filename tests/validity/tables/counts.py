"""The calculator's intervals, and the check of its draw."""

from functools import cache
from itertools import product

import numpy as np

import judge_calibrator as jc
from validity.harness import simulation, spread
from validity.made_up import cell_shares
from validity.observations import figures, headline_from_counts, random_counts, true_agreement
from validity.replay import read
from validity.standard import HEADLINE_WIDTH, Event, Interval, Labels, false_alarm, found

# Good responses passed and bad ones caught, from near-perfect to near-useless.
JUDGES = [(0.99, 0.99), (0.98, 0.9), (0.95, 0.8), (0.99, 0.45), (0.8, 0.8), (0.6, 0.55)]
LABELS, RATES, RUNS = [30, 50, 100, 200, 500], [0.5, 0.7, 0.85, 0.95, 0.98], [500, 5000]
GRID = list(product(LABELS, RATES, JUDGES, RUNS))
VERY_RARE = list(product([10, 30, 100, 300], [0.99, 0.995, 0.999], JUDGES, [0, 5000]))
THINNED = spread(30, LABELS, RATES, JUDGES, RUNS)


@simulation(GRID, 6000, GRID, 300)
def counts_at_random(rng, draws, labels, rate, judge, run):
    shares = cell_shares(rate, *judge)
    counts = random_counts(rng, draws, shares, labels, run)
    return headline_from_counts("Pass rate, `random`", counts, shares, HEADLINE_WIDTH)


@simulation(VERY_RARE, 6000, VERY_RARE[::5], 300)
def counts_with_very_rare_failures(rng, draws, labels, rate, judge, run):
    shares = cell_shares(rate, *judge)
    counts = random_counts(rng, draws, shares, labels, run)
    return headline_from_counts("Pass rate of 99% to 99.9%", counts, shares)


def by_verdict(rng, draws, shares, labels, run):
    """Half of the labels from each verdict, as far as the judge's fails go round."""
    passed = rng.binomial(run + labels, shares[:2].sum(), draws)
    from_fails = np.minimum(labels // 2, run + labels - passed)
    tp = rng.binomial(labels - from_fails, shares[0] / shares[:2].sum())
    fn = rng.binomial(from_fails, shares[2] / shares[2:].sum())
    fp = labels - from_fails - tp
    return np.array([tp, fp, fn, from_fails - fn, np.full(draws, run), passed - tp - fp])


@simulation(GRID, 3000, GRID[::7], 300)
def counts_by_verdict(rng, draws, labels, rate, judge, run):
    shares = cell_shares(rate, *judge)
    counts = by_verdict(rng, draws, shares, labels, run)
    return headline_from_counts("Pass rate, `by-verdict`", counts, shares)


@simulation(product([0.8, 0.99], RATES[:3], JUDGES), 3000, [(0.8, 0.7, JUDGES[2])], 3000)
def counts_at_other_levels(rng, draws, level, rate, judge):
    """The misses are within a quarter of what the level promises."""
    counts = random_counts(rng, draws, cell_shares(rate, *judge), 300, 5000)
    _, low, high = jc.pass_rate(*counts, level)
    missed = (rate < low) | (high < rate)
    yield Event(f"The {level:.0%} interval misses, at most", missed, 1.25 * (1 - level))
    yield Event(f"The {level:.0%} interval misses, at least", missed, 0.75 * (1 - level), -1)


@cache
def estimate(counts, sampling):
    return jc.estimate(*counts, sampling=sampling, confirm="percent_or_count")


@simulation(
    [(*one, how) for how in ("random", "by-verdict") for one in spread(30, LABELS, RATES, JUDGES)],
    300,
    [(100, 0.7, JUDGES[2], how) for how in ("random", "by-verdict")],
    250,
)
def agreement_from_counts(rng, draws, labels, rate, judge, sampling):
    """From a random draw, the other figures have Wilson's interval."""
    shares = cell_shares(rate, *judge)
    keys = ["kappa", "youden_j"] + ["raw", "sensitivity", "specificity"] * (sampling != "random")
    draw = random_counts if sampling == "random" else by_verdict
    tables = draw(rng, draws, shares, labels, 5000).T.tolist()
    replays = ((estimate(tuple(one), sampling), Labels.at(labels, rate)) for one in tables)
    truths = {key: true_agreement(shares)[key] for key in keys}
    return figures(f"Agreement, `{sampling}`", replays, truths, "agreement")


@simulation(THINNED, 300, THINNED, 50)
def counts_by_label(rng, draws, labels, rate, judge, run):
    half, judged = labels // 2, cell_shares(rate, *judge)[:2].sum()
    truth = (half + run * rate) / (labels + run)
    for tp, tn, passes in rng.binomial([half, half, run], [*judge, judged], (draws, 3)).tolist():
        result = estimate((tp, half - tn, half - tp, tn, run, passes), "by-label")
        yield Interval("Pass rate, `by-label`", result.pass_rate, truth, Labels(labels, half))


@simulation(
    product([(0.5, 0.5), (0.85, 0.7), (0.97, 0.9)], [JUDGES[0], JUDGES[3], JUDGES[5]], [40, 200]),
    200,
    [((0.85, 0.7), JUDGES[3], 40)],
    200,
)
def gaps_from_counts(rng, draws, rates, judge, labels):
    names = ("tp_b", "fp_b", "fn_b", "tn_b", "run_size_b", "run_passes_b")
    first, second = (
        random_counts(rng, draws, cell_shares(rate, *recalls), labels, 5000).T.tolist()
        for rate, recalls in zip(rates, [judge, (0.9, 0.8)], strict=True)
    )
    for a, b in zip(first, second, strict=True):
        gap = read(
            jc.estimate(*a, **dict(zip(names, b, strict=True)), sampling="random"), "gaps", 0
        )
        yield Interval("Gap", gap, rates[0] - rates[1], Labels.at(labels, rates[0]))


@simulation([(10, 0.9), (30, 0.99), (200, 0.94), (500, 0.5)], 1000, [(200, 0.94)], 500)
def honest_counts(rng, draws, labels, judged):
    for passed, run in rng.binomial([labels, 5000], judged, (draws, 2)).tolist():
        result = jc.estimate(passed, 0, 0, labels - passed, 5000, run, sampling="random")
        yield false_alarm("a random draw is doubted", result.draw_check.p_value < 0.01, 0.01)
        refused = isinstance(result.pass_rate, jc.Refusal)
        yield false_alarm("a random draw is refused", refused, 0.001)


@simulation([(60,), (200,)], 200, [(60,)], 50)
def counts_by_verdict_called_random(rng, draws, labels):
    for table in by_verdict(rng, draws, cell_shares(0.85, *JUDGES[2]), labels, 5000).T.tolist():
        code = getattr(jc.estimate(*table, sampling="random").pass_rate, "refused", "")
        yield found("a draw by verdict that is called random", code == "not_uniform", 0.9)
