"""Gaps between systems, all pairs at once, and win rates."""

import numpy as np

from validity import observations
from validity.harness import simulation, spread
from validity.made_up import SINGLE, World, with_twins
from validity.replay import Source, hidden, report
from validity.standard import Interval, Labels

JUDGES = [(0.7, 0.9), (0.92, 0.9), (0.8, 0.995), (0.6, 0.1)]
# Prompts (the likeness of the responses to one, and their number), systems, and how far apart.
LAYOUTS = [
    (SINGLE, 2, 0.2),
    ((0.5, 2), 2, 0),
    ((0.9, 2), 2, 0.3),
    ((0.5, 6), 2, 0.2),
    ((0.5, 5), 5, 0.3),
]


@simulation(spread(12, JUDGES, LAYOUTS, [0, 1, 2, 3]), 140, [(JUDGES[0], LAYOUTS[2], 0)], 110)
def gaps(rng, draws, judge, layout, plan):
    unshared = 1 + (layout[0] == SINGLE)
    plans = [
        (500 * unshared, "units", 50 * unshared),
        (1000 * unshared, "units", 200 * unshared),
        (1000 * unshared, "by-both", 100 * layout[1]),
        (100 * unshared, "all"),
    ]
    file = World(judge, *layout).pass_fail()
    return observations.gaps("Gaps, 2 or 5 systems", rng, draws, file, plans[plan])


@simulation(
    spread(8, [0.9, 0.2], [0.02, 0.05, 0.08, 0.14], [(600, "units", 60), (60, "all")]),
    140,
    [(0.9, 0.08, (60, "all"))],
    100,
)
def gaps_between_near_copies(rng, draws, skill, fixed, plan):
    """Two systems with the same responses and verdicts, but for a few failures that one fixes."""
    one = World((0.7, skill)).pass_fail()
    prompt, system = np.divmod(np.arange(2 * len(one["human"])), 2)
    is_fixed = (system == 1) & (rng.random(len(system)) < fixed / 0.3)
    columns = {"human": one["human"][prompt] | is_fixed, "judge": one["judge"][prompt]}
    file = Source(columns | {"system": system}, prompt)
    return observations.gaps("Gaps between near copies", rng, draws, file, plan)


# The share of identical responses, and systems.
TWINS = [(0.7, 2), (0.3, 2), (0.9, 2), (0.5, 3), (0.6, 6)]
WAYS = ["prompts", "rows", "answers", "by-verdict"]


@simulation(spread(8, JUDGES, TWINS, WAYS, [60, 200]), 80, [(JUDGES[0], TWINS[0], "rows", 200)], 40)
def shared_labels(rng, draws, judge, twins, how, labels):
    """However the labels were drawn, copying them to identical responses must bias nothing."""
    file = with_twins(judge, *twins)
    rates, systems = observations.system_rates(file), twins[1]
    count = labels * systems // 2 // (systems if how == "prompts" else 1)
    for result, seen in file.replays(rng, draws, (800, how, count)):
        yield Interval("Shared labels: pass rate", result.pass_rate, file.rate, seen, unbiased=True)
        last = result.systems[str(systems - 1)].pass_rate
        yield Interval("Shared labels: one system", last, rates[str(systems - 1)], seen)
        yield observations.all_gaps("Shared labels: gaps", result, rates, seen, unbiased=True)


@simulation(spread(4, JUDGES, [0.5, 0.7, 0.9, 0.98], ["system", "this-run", "unshared"]), 80)
def gaps_where_responses_differ(rng, draws, judge, identical, case):
    """Most prompts are labelled, so the luck of which ones differ is much of the error."""
    file = with_twins(judge, identical, apart=0.6)
    for _ in range(draws):
        run = file.run(rng, 300)
        if case == "unshared":
            kept = (run["system"] == 0) | (rng.random(600) < 0.7)
            run = {name: x[kept] for name, x in run.items()}
        labelled, of_run = file.choose(rng, run, "prompts", 200), case == "this-run"
        columns = run | {"human": hidden(run["human"], labelled)}
        result = report(columns, target="this-run" if of_run else "system")
        rates = observations.system_rates(run if of_run else file)
        seen = Labels.at(labelled.sum(), file.rate)
        yield observations.all_gaps("Gaps where responses differ", result, rates, seen)


# Clusters, which pair the systems; judges; and systems.
SCORED = [(SINGLE, 1, 2), ((0.5, 4), 3, 2), (SINGLE, 3, 3)]


@simulation(
    spread(6, [(0.7, 0.9), (0.85, 0.6)], SCORED, ["units", "by-verdict"], [300, 600]),
    140,
    [((0.7, 0.9), SCORED[0], "units", 300)],
    70,
)
def gaps_from_scores(rng, draws, judge, layout, how, labels):
    clusters, judges, systems = layout
    file = World(judge, clusters, systems, 0.3).scored(judges)
    plan = (labels + 2000) // clusters[1], how, labels // (clusters[1] if how == "units" else 1)
    return observations.gaps("Gaps from scores and several judges", rng, draws, file, plan)


PLANS = [(600, "units", 60), (1000, "by-verdict", 150), (200, "all")]


@simulation(spread(8, JUDGES, [SINGLE, (0.5, 4)], PLANS), 140, [(JUDGES[0], SINGLE, PLANS[1])], 100)
def win_rates(rng, draws, judge, clusters, plan):
    """The two best of five grades are wins for A, the middle one is a tie, and the rest are B's."""
    world, winner = World(judge, clusters), np.array(["", "B", "B", "tie", "A", "A"])
    seen = {"human": world.quality, "judge": world.view()}
    file = world.source({name: winner[world.grades(x, 5)] for name, x in seen.items()})
    return observations.win_rates("Win rate", rng, draws, file, plan)
