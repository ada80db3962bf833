"""The whole loop: draw, label, draw again by those labels, and report."""

from validity import observations
from validity.harness import simulation, spread
from validity.made_up import JUDGES, SINGLE, World, with_twins
from validity.replay import Source, loop, read
from validity.standard import Interval, Labels, Ratio
from validity.tables import outcomes, predictor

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


BY_DOUBT = [(30, 30), (60, 100, 140), (100, 200)]


@simulation(spread(8, predictor.KINDS, RATES, BY_DOUBT, [SINGLE, SINGLE, (0.6, 6)]), 60)
def drawn_by_doubt(rng, draws, kind, judge, sizes, clusters):
    file, batches = predictor.known(kind, judge, clusters), [("auto", size) for size in sizes]
    return observations.whole_loop("Pass rate, by `auto`", rng, draws, file, batches)


# The share of identical responses, systems, and whether the draw is told the responses.
TWINS = [(0.7, 2, True), (0.95, 2, True), (0.3, 2, True), (0.5, 4, True), (0.7, 2, False)]
PROMPTS = 1000


@simulation(spread(6, JUDGES, TWINS, [(40,), (160,), (60, 100)]), 50)
def drawn_for_a_gap(rng, draws, judge, twins, sizes):
    identical, systems, has_responses = twins
    file = with_twins(judge, identical, systems)
    file = file if has_responses else file.without("response")
    rates, batches = observations.system_rates(file), [("gap", n * systems // 2) for n in sizes]
    for _ in range(draws):
        result, labels = file.loop(rng, PROMPTS, batches)
        yield observations.all_gaps("Drawn for a gap", result, rates, labels, unbiased=True)
        yield Interval("Drawn for a gap: pass rate", result.pass_rate, file.rate, labels)


@simulation([(judge,) for judge in JUDGES], 12, [(JUDGES[0],)], 4)
def narrower_gaps(rng, draws, judge):
    """With 70% of responses identical and 160 labels, the target is 9 points where 13.5 were."""
    file = with_twins(judge, 0.7)
    plain = file.without("response")

    def margin(source, allocation):
        return source.loop(rng, 2 * PROMPTS, [(allocation, 160)])[0].gaps[0].margin

    for _ in range(draws):
        uniform = margin(plain, "uniform")
        yield Ratio("Gap: width ÷ a uniform draw's", margin(file, "gap"), uniform, 9 / 13.5)
        yield Ratio(
            "Gap, without responses: width ÷ a uniform draw's", margin(plain, "gap"), uniform
        )


@simulation(
    spread(6, JUDGES, ALLOCATIONS[:2], [(60,), (40, 110)]), 150, [(JUDGES[1], "verdict", (60,))], 50
)
def all_criteria_in_one_reading(rng, draws, judge, allocation, sizes):
    file = outcomes.on_two_criteria(judge, SINGLE)
    both = file["human"] & file["human_2"]
    for _ in range(draws):
        run = file.run(rng, observations.RUN)
        result, labelled = loop(
            rng,
            {name: run[name] for name in ("human", "human_2", "judge", "judge_2")},
            [(allocation, size) for size in sizes],
            criteria={"human": "judge", "human_2": "judge_2"},
            pass_label=1,
        )
        figures = {
            "one's rate": (result.criteria["human_2"].pass_rate, file["human_2"]),
            "`all_pass`": (read(result, "outcomes", "all_pass", "overall"), both),
        }
        for name, (figure, own) in figures.items():
            labels = Labels.at(labelled.sum(), own.mean())
            yield Interval(f"Two criteria in one reading: {name}", figure, own.mean(), labels)
