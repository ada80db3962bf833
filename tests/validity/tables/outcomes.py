"""Passing every criterion, and mean scores: overall, by system, by slice and in a gap."""

from itertools import product

import numpy as np

from validity.harness import simulation, spread
from validity.made_up import JUDGES, SINGLE, World
from validity.replay import hidden, read, report
from validity.standard import Interval

CRITERIA = ("correctness", "relevance")
DESIGNS = {
    "random": (SINGLE, (1000, "rows", 200)),
    "few": (SINGLE, (1000, "rows", 60)),
    "clusters": ((0.5, 4), (250, "units", 50)),
    "by verdict": (SINGLE, (1000, "by-both", 200)),
}


def in_two_slices(world, file):
    """The second slice is the worse."""
    return file.plus(slice=(world.quality + 3 * world.noise() < 0).astype(int))


def breakdown(key, file, values, replays):
    first = file["system"] == 0
    truths = {
        ("overall",): values.mean(),
        ("systems", "0"): values[first].mean(),
        ("slices", "slice", "1"): values[file["slice"] == 1].mean(),
        ("gaps", 0): values[first].mean() - values[~first].mean(),
    }
    for result, labels in replays:
        for path, truth in truths.items():
            figure = read(result, "outcomes", key, *path)
            sign = -1 if getattr(figure, "a", "0") == "1" else 1
            yield Interval(f"`{key}`: `{path[0]}`", figure, sign * truth, labels)


@simulation(spread(8, JUDGES, list(DESIGNS)), 100, [(JUDGES[0], "clusters")], 70)
def mean_scores_broken_down(rng, draws, judge, design):
    clusters, plan = DESIGNS[design]
    world = World(judge, clusters, 2, 0.3)
    file = in_two_slices(world, world.on_a_scale(5))
    return breakdown("mean_score", file, file["human"], file.replays(rng, draws, plan))


def on_two_criteria(judge, clusters):
    """The two qualities have a correlation of 0.6."""
    world = World(judge, clusters, 2, 0.3)
    file = in_two_slices(world, world.pass_fail())
    world.quality = 0.6 * world.quality + 0.8 * world.noise()
    second = world.pass_fail()
    return file.plus(human_2=second["human"], judge_2=second["judge"])


def in_long_form(rng, draws, file, plan, both=1.0, **keywords):
    """A row for each item and criterion. `both` is the share of labelled items with two labels."""
    for _ in range(draws):
        columns, labels = file.draw(rng, *plan)
        size, how = len(columns["judge"]), keywords
        columns["id"] = np.arange(size)
        if plan[1] == "by-both" and not keywords:
            columns["stratum"], how = columns["judge"], {"sampling": "stratified"}
        second = {"judge": columns.pop("judge_2")}
        second["human"] = hidden(columns.pop("human_2"), rng.random(size) < both)
        rows = {name: np.r_[x, second.get(name, x)] for name, x in columns.items()}
        yield report(rows | {"criterion": np.repeat(CRITERIA, size)}, **how), labels


@simulation(spread(8, JUDGES, list(DESIGNS)), 100, [(JUDGES[0], "by verdict")], 70)
def every_criterion_passed(rng, draws, judge, design):
    """A draw by verdict goes by the first criterion's, which is then named as the stratum."""
    clusters, plan = DESIGNS[design]
    file = on_two_criteria(judge, clusters)
    passed = file["human"] & file["human_2"]
    return breakdown("all_pass", file, passed, in_long_form(rng, draws, file, plan))


@simulation(product(JUDGES[:2], [0.95, 0.7]), 100)
def some_criteria_unlabelled(rng, draws, judge, both):
    file = on_two_criteria(judge, SINGLE)
    truth = np.mean(file["human"] & file["human_2"])
    for result, labels in in_long_form(rng, draws, file, DESIGNS["random"][1], both):
        figure = read(result, "outcomes", "all_pass", "overall")
        yield Interval("`all_pass`, with some labels missing", figure, truth, labels)


@simulation([(judge,) for judge in JUDGES[:3]], 300, [(judge,) for judge in JUDGES[:3]], 60)
def drawn_by_one_criterion(rng, draws, judge):
    """The draw went by the first criterion's verdict, and is called `by-verdict`."""
    file = on_two_criteria(judge, SINGLE)
    truths = file["human_2"].mean(), np.mean(file["human"] & file["human_2"])
    for result, labels in in_long_form(
        rng, draws, file, DESIGNS["by verdict"][1], sampling="by-verdict"
    ):
        figures = {
            "the other's rate": result.criteria[CRITERIA[1]].pass_rate,
            "`all_pass`": read(result, "outcomes", "all_pass", "overall"),
        }
        for (name, figure), truth in zip(figures.items(), truths, strict=True):
            yield Interval(f"Drawn by one criterion's verdict: {name}", figure, truth, labels)
