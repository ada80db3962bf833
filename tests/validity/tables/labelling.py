"""The whole loop: draw, label, draw again by those labels, and report."""

from validity import observations
from validity.harness import simulation, spread
from validity.made_up import JUDGES, SINGLE, World
from validity.replay import Source

ALLOCATIONS, RATES = ["uniform", "verdict", "score", "slice"], [*JUDGES, (0.98, 0.7)]
SHAPES = {"items": (SINGLE, 1), "4 systems": (SINGLE, 4), "clusters": ((0.5, -6), 1)}
GRID = [
    *spread(10, ["items"], RATES, ALLOCATIONS, [(30,), (30, 70), (60, 100, 140)]),
    *spread(3, ["4 systems"], JUDGES, ALLOCATIONS[:3], [(30, 170)]),
    *spread(3, ["clusters"], JUDGES, ALLOCATIONS[:3], [(60, 240)]),
]


@simulation(GRID, 100, [("items", JUDGES[0], "verdict", (30, 70))], 70)
def the_loop(rng, draws, shape, judge, allocation, sizes):
    clusters, systems = SHAPES[shape]
    world = World(judge, clusters, 3 * systems)
    columns, keywords = world.pass_fail().columns, {}
    columns = {name: columns[name] for name in ("human", "judge")}
    if allocation == "score":
        columns["judge"], keywords = world.grades(world.view(), 10), {"judge_pass_from": 6}
    if allocation == "slice":
        columns["slice"] = world.group % 3
    if systems > 1:
        columns["system"] = world.group // 3
    file = Source(columns, None if clusters == SINGLE else world.cluster, keywords)
    # A pilot of 60 is drawn uniformly, and the strata come after it.
    batches = [("uniform" if size == 60 else allocation, size) for size in sizes]
    return observations.whole_loop(f"Pass rate, {shape}", rng, draws, file, batches)
