"""Checking again and again with the truth on the bar, and the labels that a decision takes."""

from bisect import bisect
from functools import cache

import numpy as np
import ppi_py
from scipy.special import ndtri

import judge_calibrator as jc
from judge_calibrator.stats.looks import allowing_for_skew, level_at
from validity.harness import simulation
from validity.made_up import World, cell_shares
from validity.replay import hidden, roles
from validity.standard import Event, Ratio, Z

JUDGES = {"good": (0.97, 0.9), "lenient": (0.95, 0.6), "weak": (0.7, 0.4)}
"""The shares of good responses passed, and of bad ones caught."""
STEPS = {
    **{f"by {step}": step * np.arange(1, 201) for step in (1, 10, 25, 100)},
    "doubling": 25 * 2 ** np.arange(12),
}
RUN, _BLOCK, _HIGHEST_LEVEL = 5000, 20, 0.999
NAMES = ("tp", "fp", "fn", "tn", "run_size", "run_passes")


def errors(title, outcomes, limit=0.05):
    """With the truth on the bar, either verdict is wrong for a bar a hair to one side."""
    for side in ("pass", "fail"):
        yield Event(f"{title}: a false {side}", np.equal(outcomes, side), limit)


def growing(rng, draws, shares, labels, by_verdict=False):
    """The six counts × draws × looks, as ever more of one run is labelled."""
    added, size = np.diff(labels, prepend=0), max(RUN, 2 * labels[-1])
    if by_verdict:
        passes = rng.binomial(size := 8 * size, shares[:2].sum(), (draws, 1))
        good = shares[::2] / shares.reshape(2, 2).sum(axis=1)
        tp, fn = (rng.binomial(added // 2, p, (draws, len(added))).cumsum(1) for p in good)
        fp, tn = (added // 2).cumsum() - tp, (added // 2).cumsum() - fn
    else:
        tp, fp, fn, tn = (
            rng.multinomial(added, shares, (draws, len(added))).cumsum(1).T.swapaxes(1, 2)
        )
        passes = (tp + fp)[:, -1:] + rng.binomial(size - labels[-1], shares[:2].sum(), (draws, 1))
    return np.array([tp, fp, fn, tn, size - tp - fp - fn - tn, passes - tp - fp])


def may_decide(counts, bar, confidence):
    """Draws × looks: all that are worth asking the gate, whose interval is never narrower."""
    tp, fp, fn, tn, size, passes = counts
    labels, value, variance = tp + fp + fn + tn, 0, 0
    for good, bad, rest in ((tp, fp, passes), (fn, tn, size - passes)):
        seen, weight = np.maximum(good + bad, 1), (good + bad + rest) / (labels + size)
        value, variance = value + weight * good / seen, variance + weight**2 * good * bad / seen**3
    # A later look needs over two standard errors, so within one there is nothing to work out.
    found = ((value - bar) ** 2 > variance) | (tp + fp == 0) | (fn + tn == 0)
    found[:, 0] = True
    for looks in np.split(np.arange(found.shape[1]), [1, *range(_BLOCK, found.shape[1], _BLOCK)]):
        level = min(_HIGHEST_LEVEL, *(level_at(confidence, k + 1, labels[0, k]) for k in looks))
        draw, at = np.nonzero(found[:, looks])
        _, low, high = jc.pass_rate(*counts[:, draw, looks[at]], confidence=level)
        found[draw, looks[at]] = (low >= bar) | (high < bar)
    return found


@cache
def checked(counts, bar, look, **keywords):
    keywords = {"sampling": "random", "confirm": "percent_or_count"} | keywords
    return jc.gate(jc.estimate(*counts, look=look, **keywords), min_pass_rate=bar).rules[0]


def first_decision(counts, looks, bar, **keywords):
    """A draw's outcome and the look that gave it, from 0. The gate is slow, so it is asked last."""
    for at in np.flatnonzero(looks).tolist():
        own = tuple(counts[:, at].tolist())
        level = min(_HIGHEST_LEVEL, level_at(keywords["confidence"], at + 1, sum(own[:4])))
        found = jc.pass_rate(*own, confidence=level)
        _, low, high = allowing_for_skew(found, level) if at else found
        if low >= bar or high < bar:
            outcome = checked(own, bar, at + 1, **keywords).outcome
            if outcome != "inconclusive":
                return outcome, at
    return "inconclusive", len(looks) - 1


def first_decisions(counts, bar, confidence=0.95, sampling="random"):
    return [
        first_decision(counts[:, draw], looks, bar, confidence=confidence, sampling=sampling)
        for draw, looks in enumerate(may_decide(counts, bar, confidence))
    ]


def at_the_bar(rng, draws, steps, rate, judge, confidence=0.95, sampling="random"):
    shares = cell_shares(rate, *JUDGES[judge])
    counts = growing(rng, draws, shares, STEPS[steps], sampling == "by-verdict")
    return [outcome for outcome, _ in first_decisions(counts, rate, confidence, sampling)]


STEPPED = [
    ("by 1", 0.8, "weak"),
    ("by 10", 0.5, "weak"),
    ("by 10", 0.9, "lenient"),
    ("by 25", 0.8, "lenient"),
    ("by 25", 0.8, "weak"),
    ("by 25", 0.98, "lenient"),
    ("by 100", 0.5, "good"),
    ("by 100", 0.95, "weak"),
    ("doubling", 0.65, "weak"),
    ("doubling", 0.98, "good"),
]


@simulation(STEPPED, 1500, STEPPED[3:4], 400)
def looking_again(rng, draws, steps, rate, judge):
    return errors("Up to 200 looks", at_the_bar(rng, draws, steps, rate, judge))


@simulation([(0.8, "lenient"), (0.95, "good")], 1000)
def looking_again_by_verdict(rng, draws, rate, judge):
    outcomes = at_the_bar(rng, draws, "by 100", rate, judge, sampling="by-verdict")
    return errors("Drawn by verdict", outcomes)


@simulation([(0.8, 1), (0.9, 2), (0.99, 6)], 500)
def looking_again_at_other_levels(rng, draws, confidence, times):
    outcomes = at_the_bar(rng, draws * times, "by 25", 0.65, "weak", confidence)
    return errors(f"At confidence {confidence}", outcomes, 1 - confidence)


@simulation([(0.8, "lenient"), (0.5, "weak")], 150)
def following_the_advice(rng, draws, rate, judge):
    """From 100 labels, and up to ten times, in a run with room for whatever is asked."""
    shares, outcomes = cell_shares(rate, *JUDGES[judge]), []
    for _ in range(draws):
        cells, more, size = np.zeros(4, int), 100, 10**8
        for look in range(1, 12):
            cells += rng.multinomial(more, shares)
            rule = checked((*cells.tolist(), size, round(size * shares[:2].sum())), rate, look)
            if not (more := rule.more_labels):
                break
        outcomes.append(rule.outcome)
    return errors("Labelling what the gate asks for", outcomes)


@simulation([(0.8, "lenient"), (0.5, "weak")], 60)
def looking_again_up_to_a_census(rng, draws, rate, judge):
    """The truth is the run's own rate, which the last look gives exactly."""
    shares, outcomes = cell_shares(rate, *JUDGES[judge]), []
    for _ in range(draws):
        cells = np.eye(4, dtype=int)[rng.choice(4, 300, p=shares)].cumsum(0)[24::25].tolist()
        tp, fp, fn, _ = cells[-1]
        counts = [(*c, 300 - sum(c), tp + fp - c[0] - c[1]) for c in cells]
        truth = (tp + fn) / 300
        seen = (checked(one, truth, k, target="this-run").figure for k, one in enumerate(counts, 1))
        outcomes.append(first_miss(seen, truth))
    return errors("`this-run`, until all is labelled", outcomes)


def first_miss(figures, truth):
    for one in figures:
        if isinstance(one, jc.Estimate) and not one.low - 1e-9 <= truth <= one.high + 1e-9:
            return "pass" if one.low > truth else "fail"
    return "inconclusive"


def gap_between(first, second, look):
    other = {f"{name}_b": count for name, count in zip(NAMES, second.tolist(), strict=True)}
    return jc.estimate(*first.tolist(), **other, sampling="random", look=look).gaps[0]


@simulation([(0.8, "lenient"), (0.5, "weak")], 1000)
def looking_again_at_a_gap(rng, draws, rate, judge):
    """Newcombe's interval, a little narrowed, picks the looks that are worth working out."""
    shares, labels = cell_shares(rate, *JUDGES[judge]), STEPS["by 25"][:40]
    a, b = (growing(rng, draws, shares, labels) for _ in "ab")
    worth = np.zeros(a.shape[1:], bool)
    for at, each in enumerate(labels.tolist()):
        level = min(_HIGHEST_LEVEL, level_at(0.95, at + 1, 2 * each))
        both = [jc.pass_rate(*one[..., at], confidence=level) for one in (a, b)]
        for up, down in (both, both[::-1]):
            reach = np.hypot(up.value - up.low, down.high - down.value)
            worth[:, at] |= up.value - down.value > 0.98 * reach
    outcomes = []
    for draw, looks in enumerate(worth):
        at = np.flatnonzero(looks).tolist()
        outcomes.append(
            first_miss((gap_between(a[:, draw, k], b[:, draw, k], k + 1) for k in at), 0)
        )
    return errors("A gap between identical systems", outcomes)


@simulation([((0.8, 0.8), (0.5, 5)), ((0.6, 0.1), (0.3, -8))], 40)
def looking_again_at_clusters(rng, draws, judge, clusters):
    file, outcomes = World(judge, clusters).pass_fail(), []
    for _ in range(draws):
        run = file.run(rng, 400)
        labelled = (hidden(run["human"], run["cluster"] < n) for n in (10, 20, 30, 50, 80, 160))
        keywords = roles(run) | {"sampling": "random", "min_pass_rate": file.rate}
        gates = (jc.gate(run | {"human": x}, look=k, **keywords) for k, x in enumerate(labelled, 1))
        outcomes.append(first_miss((one.rules[0].figure for one in gates), file.rate))
    return errors("Whole clusters", outcomes)


BAR, POINTS, POWER = 0.8, (0.05, 0.08, 0.12), 0.9


def fixed_size(rng, judge, rate):
    """At which ppi_py's interval excludes the bar in 90% of draws, from its own standard error."""
    kinds = rng.choice(4, 20 * RUN, p=cell_shares(rate, *JUDGES[judge]))
    human, judged = (kinds % 2 == 0).astype(float), (kinds < 2).astype(float)

    def standard_error(labels):
        # Everything 20 times over, so that the error is that of the design and not of one draw.
        n = 20 * labels
        low, high = ppi_py.ppi_mean_ci(human[:n], judged[:n], judged[n : 20 * RUN], alpha=0.05)
        return 20**0.5 * (high - low).item() / (2 * Z)

    wanted = abs(rate - BAR) / (Z + ndtri(POWER))
    return bisect(range(RUN // 2), False, lo=50, key=lambda n: standard_error(n) <= wanted)


@simulation([(judge,) for judge in JUDGES], 100)
def labels_to_a_decision(rng, draws, judge):
    """With a look every 25 labels. Each truth is set against the fixed size for its own side."""
    labels = STEPS["by 25"][:80]
    for side, sign in (("above", 1), ("below", -1)):
        used = []
        for points in POINTS:
            counts = growing(rng, draws, cell_shares(BAR + sign * points, *JUDGES[judge]), labels)
            used.append([labels[look] for _, look in first_decisions(counts, BAR)])
        fixed = np.full(draws, fixed_size(rng, judge, BAR + sign * POINTS[0]))
        title = f"Labels ÷ ppi_py's, {judge} judge, truth {side} the bar"
        yield Ratio(title, np.mean(used, axis=0), fixed, 0.5)
