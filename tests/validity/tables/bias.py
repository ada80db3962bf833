"""The checks for bias: their intervals, their false alarms and their power."""

from itertools import product
from math import sqrt

import numpy as np
from scipy.stats import pearsonr, rankdata

from validity.harness import simulation
from validity.made_up import SINGLE, World
from validity.replay import is_set, read, report
from validity.standard import Interval, false_alarm, found

DESIGNS = {
    "60": (SINGLE, (60, "all")),
    "300": (SINGLE, (300, "all")),
    "clusters": ((0.5, 5), (60, "all")),
    "by verdict": (SINGLE, (1500, "by-verdict", 300)),
}


def chars(size):
    return np.ceil(1000 * np.exp(size)).astype(int)


def quality_and_size(world, link):
    quality = world.noise()
    return quality, link * quality + sqrt(1 - link**2) * world.noise()


def pass_fail(world, bias=0.0, skill=1.1, base=0.0, link=0.0, lean=0.0):
    """The label is the truth. `link` ties length to it, and `bias` ties the verdict to length."""
    quality, size = quality_and_size(world, link)
    good = quality > -base
    judge = skill * (2 * good - 1) + bias * size + lean + world.noise() > 0
    return world.source({"human": good, "judge": judge, "length": chars(size)})


def coarse(world):
    """The judge sees the quality that the label only cuts in two, and length goes with it."""
    quality, size = quality_and_size(world, 0.5)
    judge = quality + 0.6 * world.noise() > 0
    return world.source({"human": quality > 0, "judge": judge, "length": chars(size)})


def graded(world, bias=0.0, link=0.0, lean=0.0, squeeze=1.0, error=0.6, raters=1):
    def grade(latent):
        return np.clip(np.round(3 + latent), 1, 5)

    quality, size = quality_and_size(world, link)
    human = np.mean([grade(quality + 0.5 * world.noise()) for _ in range(raters)], axis=0)
    judge = grade(squeeze * (quality + error * world.noise()) + bias * size + lean)
    columns = {"human": human, "judge": judge, "length": chars(size)}
    return world.source(columns, scale="1-5", pass_from=4)


def pairs(world, bias=0.0, link=0.0, seat=0.0, skill=1.1):
    quality, size = quality_and_size(world, link)
    view = skill * np.sign(quality) + bias * size + 0.8 * world.noise()
    first, second = (view + sign * seat + 0.6 * world.noise() for sign in (1, -1))
    said = {"human": quality, "judge": first, "swapped": second}
    lengths = {"length_a": chars(size), "length_b": chars(0 * size)}
    return world.source({name: np.where(x > 0, "A", "B") for name, x in said.items()} | lengths)


def family(world, favour=0.0, bias=0.0, longer=0.0):
    good = world.noise() > 0
    own = np.arange(len(good)) % 5 < 2
    size = world.noise() + longer * own
    judge = 2 * good - 1 + favour * own + bias * size + world.noise() > 0
    columns = {"human": good, "judge": judge, "length": chars(size)}
    return world.source(columns | {"system": np.where(own, "own", "other")}, judge_family="own")


def probed(world, gain=0.0):
    """Three changes, of which only the first may matter."""
    view = 0.5 + world.noise()
    change = np.array(list("abc"))[np.arange(len(view)) % 3]
    before, after = (view + g + 0.4 * world.noise() > 0 for g in (0, gain * (change == "a")))
    return world.source({"human": before, "judge": before, "after": after, "change": change})


def with_probes(columns):
    """Each item, and then its changed copy."""
    size, blank = len(columns["judge"]), np.full(len(columns["judge"]), "")
    copies = {"judge": columns.pop("after"), "human": np.full(size, np.nan)}
    copies["probe"], columns = columns.pop("change"), columns | {"id": np.arange(size)}
    return {k: np.r_[x, copies.get(k, x)] for k, x in (columns | {"probe": blank}).items()}


def replays(rng, draws, file, plan):
    for _ in range(draws):
        columns, labels = file.draw(rng, *plan)
        given = with_probes(columns) if "after" in columns else columns
        yield report(given, **file.drawn(columns, plan[1])), labels


def build(design, make, given):
    return make(World((0.5, 0), DESIGNS[design][0]), **given), DESIGNS[design][1]


def position_truths(file):
    first, second = file["judge"] == "A", file["swapped"] == "A"
    return {"flip_rate": np.mean(first != second), "first_seat_wins": np.mean([first, ~second])}


def on_the_whole_file(file, *path):
    """For an effect that only the product defines, the truth is its figure on every item."""
    return read(report(file.columns, **file.keywords), "bias", *path).value


def length_truths(file):
    if "swapped" in file.columns:
        both = file["judge"] == "A", np.sign(file["length_a"] - file["length_b"])
    else:
        both = file["judge"], rankdata(file["length"])
    correlation = pearsonr(*np.array(both, float))[0]
    return {"effect": on_the_whole_file(file, "length", "effect"), "judge_correlation": correlation}


def probe_truths(file):
    changed = file.where(file["change"] == "a")
    return {"a.effect": changed["after"].mean() - changed["judge"].mean()}


def self_preference_truths(file):
    own, other = (file["judge"][~file["human"] & (file["system"] == s)] for s in ("own", "other"))
    given_length = on_the_whole_file(file, "self_preference", "gap_given_length")
    return {"gap": own.mean() - other.mean(), "gap_given_length": given_length}


def leniency_truths(file):
    spread = {"spread": file["judge"].std() / file["human"].std()} if file.keywords else {}
    return {"gap": file["judge"].mean() - file["human"].mean()} | spread


TRUTHS = {
    "position": position_truths,
    "length": length_truths,
    "probes": probe_truths,
    "self_preference": self_preference_truths,
    "leniency": leniency_truths,
}
# A world, and the checks whose intervals are observed in it.
BIASED = {
    "pairs": (pairs, {"seat": 0.4, "bias": 0.5, "link": 0.5}, ["position", "length"]),
    "pairs, good judge": (pairs, {"skill": 2.0}, ["position"]),
    "pass/fail": (pass_fail, {"bias": 0.5, "link": 0.5, "lean": 0.5}, ["length", "leniency"]),
    "good judge": (pass_fail, {"skill": 2.0, "base": 1.0}, ["length", "leniency"]),
    "grades": (graded, {"bias": 0.3, "link": 0.5, "squeeze": 0.6}, ["length", "leniency"]),
    "averaged grades": (graded, {"lean": 0.5, "raters": 3}, ["leniency"]),
    "probes": (probed, {"gain": 0.7}, ["probes"]),
    "family": (family, {"favour": 0.8, "bias": 0.4, "longer": 1.0}, ["self_preference"]),
}


@simulation(
    product(BIASED, DESIGNS),
    120,
    [(name, "clusters") for name in ("pairs", "grades", "probes", "family")],
    70,
)
def effects(rng, draws, name, design):
    make, given, checks = BIASED[name]
    file, plan = build(design, make, given)
    truths = {f"{c}.{key}": truth for c in checks for key, truth in TRUTHS[c](file).items()}
    for result, labels in replays(rng, draws, file, plan):
        for path, truth in truths.items():
            yield Interval(f"`{path}`", read(result, "bias", *path.split(".")), truth, labels)


FLAGS = {
    "position": [("position", "flagged")],
    "length": [("length", "flagged")],
    "probes": [("probes", change, "flagged") for change in "abc"],
    "self-preference": [("self_preference", "flagged")],
    "leniency": [("leniency", "flagged")],
    "clinging to the middle": [("leniency", "clings_to_middle")],
    "an unused label": [("leniency", "unused_labels")],
}
MIDDLE, UNUSED = list(FLAGS)[-2:]
# A world, and the flags that have no cause in it, or that do.
FAIR = {
    "pairs": (pairs, {"link": 0.6}, ["position", "length"]),
    "pass/fail": (pass_fail, {}, ["length", "leniency"]),
    "length goes with quality": (pass_fail, {"link": 0.6, "base": 0.3}, ["length"]),
    "coarse labels": (coarse, {}, ["length"]),
    "grades": (graded, {"link": 0.6}, ["length", "leniency", MIDDLE, UNUSED]),
    "noisy judge": (graded, {"error": 1.2}, [MIDDLE]),
    "exact judge": (graded, {"error": 0.0}, [MIDDLE]),
    "averaged grades": (graded, {"raters": 3}, [MIDDLE]),
    "lenient judge": (graded, {"lean": 1.8}, [MIDDLE]),
    "probes": (probed, {}, ["probes"]),
    "family": (family, {}, ["self-preference"]),
    "wordy family": (family, {"bias": 0.6, "longer": 1.0}, ["self-preference"]),
}
PLANTED = {
    "position": (pairs, {"seat": 0.4}, ["position"]),
    "length": (pass_fail, {"bias": 0.7}, ["length"]),
    "length with quality": (pass_fail, {"bias": 1.2, "link": 0.4}, ["length"]),
    "length in grades": (graded, {"bias": 0.5, "link": 0.4}, ["length"]),
    "length in pairs": (pairs, {"bias": 1.2, "link": 0.4}, ["length"]),
    "probes": (probed, {"gain": 0.8}, ["probes"]),
    "family": (family, {"favour": 1.0}, ["self-preference"]),
    "leniency": (pass_fail, {"lean": 0.5}, ["leniency"]),
    "lenient grades": (graded, {"lean": 0.3}, ["leniency"]),
    "middle": (graded, {"squeeze": 0.55}, [MIDDLE]),
    "unused label": (graded, {"squeeze": 0.2}, [UNUSED]),
}


def firing(rng, draws, design, make, given, flags):
    for result, _ in replays(rng, draws, *build(design, make, given)):
        for flag in flags:
            yield flag, any(is_set(result, "bias", *path) for path in FLAGS[flag])


@simulation(
    product(FAIR, DESIGNS),
    80,
    [(name, "clusters") for name in ("pairs", "grades", "probes", "wordy family")],
    60,
)
def fair_judges(rng, draws, name, design):
    return (false_alarm(*each) for each in firing(rng, draws, design, *FAIR[name]))


@simulation([(name,) for name in PLANTED], 60, [(name,) for name in PLANTED], 8)
def planted_biases(rng, draws, name):
    return (found(*each) for each in firing(rng, draws, "300", *PLANTED[name]))
