"""Coverage of the bias intervals, and each flag's false alarms and power, on made-up judges.

Each world is one large population, whose own figures are the truth. Files are drawn from it.
"""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np
import pytest

from judge_calibrator.data.model import Classes, Groups, Items, Length, Probes, Ratings
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.bias import length, leniency, position, probes, self_preference
from judge_calibrator.study.settings import Settings
from judge_calibrator.study.study import Study
from validity.standard import SIMULATION_ERRORS, assert_meets_standard, measure

SIZE, CLUSTER = 120_000, 5
SAMPLES = {"60": 60, "300": 300, "300 in clusters": 300, "300 by verdict": 300}


@dataclass
class Noise:
    """Standard normal columns, of which half the variance may belong to the cluster."""

    clustered: bool

    def __post_init__(self):
        self.rng = np.random.default_rng(1)

    def __call__(self):
        own = self.rng.standard_normal(SIZE)
        shared = np.repeat(self.rng.standard_normal(SIZE // CLUSTER), CLUSTER)
        return (own + shared) / sqrt(2) if self.clustered else own


def passing(passed):
    return Ratings((~passed).astype(np.int16), passed.astype(np.int8), None)


def graded(score):
    level = (np.floor(score + 0.5) - 1).astype(np.int16)
    return Ratings(level, (score >= 4).astype(np.int8), score)


def to_scale(latent):
    return np.clip(np.round(3 + latent), 1, 5)


def chosen(a_wins):
    return Ratings((~a_wins).astype(np.int16), None, None)


def world(human, judge, sizes=(), **more):
    rows = np.arange(SIZE, dtype=np.int32)
    classes = Classes(("pass", "fail"), None)
    if human.score is not None:
        classes = Classes(tuple("12345"), (1.0, 2.0, 3.0, 4.0, 5.0))
    if human.passed is None:
        classes, more = Classes(("A", "B"), None), {"sides": (0, 1), **more}
    lengths = tuple(Length("chars", rows, np.exp(one).take) for one in sizes)
    empty = dict.fromkeys(("cluster", "system", "stratum", "split", "ids", "text"))
    fields = empty | {"raters": {}, "slices": {}, "file": Groups(rows * 0, ["f"])} | more
    return Items(classes, human, {"j": judge}, row_numbers=rows, lengths=lengths, **fields)


def pass_fail_world(noise, bias=0.0, skill=1.1, base=0.3, link=0.0, lean=0.0):
    """The label is the truth. `link` ties length to it, and `bias` ties the verdict to length."""
    quality = noise()
    size, good = link * quality + sqrt(1 - link**2) * noise(), quality > -base
    judge = skill * (2 * good - 1) + bias * size + lean + noise() > 0
    return world(passing(good), passing(judge), [size])


def coarse_world(noise):
    """The judge sees the quality that the label only cuts in two, and length goes with it."""
    quality = noise()
    size = 0.5 * quality + 0.87 * noise()
    return world(passing(quality > 0), passing(quality + 0.6 * noise() > 0), [size])


def graded_world(noise, bias=0.0, link=0.0, lean=0.0, squeeze=1.0, error=0.6, raters=1):
    quality = noise()
    size = link * quality + sqrt(1 - link**2) * noise()
    human = np.mean([to_scale(quality + 0.5 * noise()) for _ in range(raters)], axis=0)
    judge = to_scale(squeeze * (quality + error * noise()) + bias * size + lean)
    return world(graded(human), graded(judge), [size])


def pair_world(noise, bias=0.0, link=0.0, seat=0.0, skill=1.1):
    quality = noise()
    size, a_wins = link * quality + sqrt(1 - link**2) * noise(), quality > 0
    view = skill * (2 * a_wins - 1) + bias * size + 0.8 * noise()
    first, second = (chosen(view + sign * seat + 0.6 * noise() > 0) for sign in (1, -1))
    return world(chosen(a_wins), first, [size, 0 * size], swapped=second.level)


def family_world(noise, favour=0.0, bias=0.0, longer=0.0):
    own, good = np.arange(SIZE) % CLUSTER < 2, noise() > 0
    size = noise() + longer * own
    judge = 2 * good - 1 + favour * own + bias * size + noise() > 0
    system = Groups(own.astype(np.int32), ["other", "own"])
    return world(passing(good), passing(judge), [size], system=system)


def probe_world(noise, gain=0.0):
    """Three changes, of which only the first may matter."""
    view, change = 0.5 + noise(), np.arange(SIZE, dtype=np.int32) % 3
    before, after = (passing(view + g + 0.4 * noise() > 0) for g in (0, gain * (change == 0)))
    found = Probes(Groups(change, "abc"), before, after, np.arange(SIZE, dtype=np.int32))
    return world(before, before, probes=found)


def study_of(items, sampling="random"):
    return Study(items, Settings(sampling, options={"judge_family": ("own",)}))


def draw(rng, items, sample):
    count, cluster = SAMPLES[sample], None
    at = rng.integers(SIZE, size=5 * count if "verdict" in sample else count)
    if "clusters" in sample:
        at = ((at[: count // CLUSTER] // CLUSTER)[:, None] * CLUSTER + np.arange(CLUSTER)).ravel()
        cluster = np.arange(count, dtype=np.int32) // CLUSTER
    some = replace(items.take(at), cluster=cluster)
    if whole := items.probes:
        links = np.arange(len(at), dtype=np.int32) if cluster is None else cluster
        parts = whole.change.take(at), whole.before.take(at), whole.after.take(at)
        some = replace(some, probes=Probes(*parts, links))
    if "verdict" not in sample:
        return study_of(some)
    judge = some.judges["j"]
    verdict = judge.level == 0 if judge.passed is None else judge.passed == 1
    hidden = rng.random(len(at)) > np.where(
        verdict, 0.1 / verdict.mean() / 2, 0.15 / (~verdict).mean()
    )
    some = replace(some, human=some.human.hiding(hidden))
    if some.swapped is not None:
        some.swapped[hidden] = -1
    return study_of(some, "by-verdict")


def simulate(check, make, settings, sample, draws):
    items, rng = make(Noise("clusters" in sample), **settings), np.random.default_rng(2)
    found = [check.analyse(draw(rng, items, sample)) for _ in range(draws)]
    return check.analyse(study_of(items)), found


def first_probe(found):
    return found["a"].effect


def any_probe(found):
    return any(one.flagged for one in found.values())


def read(found, what):
    return what(found) if callable(what) else getattr(found, what)


GOOD_JUDGE = {"skill": 2.0, "base": 1.0}
INTERVALS = {
    "Position": (
        position,
        ["flip_rate", "first_seat_wins"],
        [(pair_world, {"seat": 0.4}), (pair_world, {"skill": 2.0})],
    ),
    "Length": (
        length,
        ["effect", "judge_correlation"],
        [
            (pass_fail_world, {"bias": 0.5, "link": 0.5}),
            (pass_fail_world, GOOD_JUDGE),
            (graded_world, {"bias": 0.3, "link": 0.5}),
            (pair_world, {"bias": 0.5, "link": 0.5}),
        ],
    ),
    "Probes": (probes, [first_probe], [(probe_world, {}), (probe_world, {"gain": 0.7})]),
    "Self-preference": (
        self_preference,
        ["gap", "gap_given_length"],
        [(family_world, {"favour": 0.8}), (family_world, {"bias": 0.4, "longer": 1.0})],
    ),
    "Leniency": (
        leniency,
        ["gap", "spread"],
        [
            (pass_fail_world, {"lean": 0.5}),
            (pass_fail_world, GOOD_JUDGE),
            (graded_world, {"squeeze": 0.6}),
            (graded_world, {"lean": 0.5, "raters": 3}),
        ],
    ),
}


@pytest.mark.parametrize("title", INTERVALS)
def test_coverage(title, full):
    """The baseline is the width that the estimates' own scatter calls for."""
    check, figures, worlds = INTERVALS[title]
    settings = []
    for make, given in worlds:
        for sample in SAMPLES:
            truth, found = simulate(check, make, given, sample, 600 if full else 60)
            for what in figures:
                shown = [f for one in found if isinstance(f := read(one, what), Estimate)]
                if shown:
                    value, low, high = np.array([(f.value, f.low, f.high) for f in shown]).T
                    name = f"{make.__name__} {given} {sample} {what}"
                    scatter = 2 * 1.96 * value.std()
                    settings.append(measure(name, read(truth, what).value, low, high, scatter))
    assert_meets_standard(title, settings, max_width_ratio=1.25)


QUIET = {
    "position": (position, "flagged", pair_world, {}),
    "length, unrelated": (length, "flagged", pass_fail_world, {}),
    "length, goes with quality": (length, "flagged", pass_fail_world, {"link": 0.6}),
    "length, coarse labels": (length, "flagged", coarse_world, {}),
    "length, noisy grades": (length, "flagged", graded_world, {"link": 0.6}),
    "length, pairs": (length, "flagged", pair_world, {"link": 0.6, "seat": 0.4}),
    "probes": (probes, any_probe, probe_world, {}),
    "self-preference": (self_preference, "flagged", family_world, {}),
    "self-preference, length alone": (
        self_preference,
        "flagged",
        family_world,
        {"bias": 0.6, "longer": 1.0},
    ),
    "leniency": (leniency, "flagged", pass_fail_world, {"base": 0.0}),
    "leniency, grades": (leniency, "flagged", graded_world, {}),
    "middle, noisy judge": (leniency, "clings_to_middle", graded_world, {"error": 1.2}),
    "middle, exact judge": (leniency, "clings_to_middle", graded_world, {"error": 0.0}),
    "middle, averaged labels": (leniency, "clings_to_middle", graded_world, {"raters": 3}),
    "middle, lenient judge": (leniency, "clings_to_middle", graded_world, {"lean": 1.8}),
    "unused label": (leniency, "unused_labels", graded_world, {}),
}
PLANTED = {
    "position": (position, "flagged", pair_world, {"seat": 0.4}),
    "length, unrelated": (length, "flagged", pass_fail_world, {"bias": 0.7}),
    "length, goes with quality": (length, "flagged", pass_fail_world, {"bias": 1.2, "link": 0.4}),
    "length, noisy grades": (length, "flagged", graded_world, {"bias": 0.5, "link": 0.4}),
    "length, pairs": (length, "flagged", pair_world, {"bias": 1.2, "link": 0.4}),
    "probes": (probes, any_probe, probe_world, {"gain": 0.8}),
    "self-preference": (self_preference, "flagged", family_world, {"favour": 1.0}),
    "leniency": (leniency, "flagged", pass_fail_world, {"base": 0.0, "lean": 0.5}),
    "leniency, grades": (leniency, "flagged", graded_world, {"lean": 0.3}),
    "middle": (leniency, "clings_to_middle", graded_world, {"squeeze": 0.55}),
    "unused label": (leniency, "unused_labels", graded_world, {"squeeze": 0.2}),
}


def firing(case, sample, draws):
    check, flag, make, given = case
    return np.mean(
        [bool(read(one, flag)) for one in simulate(check, make, given, sample, draws)[1]]
    )


@pytest.mark.parametrize("name", QUIET)
def test_a_flag_stays_quiet(name, full):
    draws = 500 if full else 50
    rates = [firing(QUIET[name], sample, draws) for sample in SAMPLES]
    print(f"\n| {name} | {' | '.join(f'{rate:.1%}' for rate in rates)} |")
    assert max(rates) <= 0.05 + SIMULATION_ERRORS * sqrt(0.05 * 0.95 / draws)
    assert np.mean(rates) <= 0.05 + 2 * sqrt(0.05 * 0.95 / (draws * len(rates)))


@pytest.mark.parametrize("name", PLANTED)
def test_a_flag_finds_a_planted_bias(name, full):
    rate = firing(PLANTED[name], "300", 500 if full else 50)
    print(f"\n| {name} | {rate:.0%} |")
    assert rate >= 0.8
