"""The standard for every interval, on replays of real files."""

from itertools import product

import numpy as np

from public_data.sources import TASKS, all_judges, graded, one_verdict, source_of, table
from validity import observations
from validity.harness import simulation, spread
from validity.observations import cells, figures, true_agreement
from validity.replay import read
from validity.standard import HEADLINE_WIDTH, false_alarm, found

PROMPTED = ["NQ301", "XSTest", "HANNA"]
COUNTED = list(product(TASKS, [30, 100, 300]))


@simulation(COUNTED, 6000, COUNTED, 300)
def real_counts(rng, draws, task, labels):
    file = one_verdict(task)
    counts = cells(file["human"], file["judge"])
    shares = counts / counts.sum()
    drawn = observations.random_counts(rng, draws, shares, labels, 5000)
    return observations.headline_from_counts("Pass rate from counts", drawn, shares, HEADLINE_WIDTH)


PLANS = [
    *((300, "units", count) for count in (20, 30)),
    *((300, "rows", 100), (300, "by-verdict", 150), (300, "by-both", 300), (30, "all")),
]
STRATIFIED = list(product([3000], ["rows", "by-group", "by-both"], [100, 300]))


@simulation(
    [*spread(9, PROMPTED, ["clusters"], PLANS), *spread(6, PROMPTED, ["systems"], STRATIFIED)],
    140,
    [("NQ301", "clusters", (300, "units", 30))],
    100,
)
def real_rates(rng, draws, task, kind, plan):
    file = one_verdict(task, "system", *["cluster"] * (kind == "clusters"))
    for replay in file.replays(rng, draws, plan):
        yield from observations.headline(f"Pass rate, {kind}", [replay], file.rate)
        if plan[1] == "units":
            doubted = read(replay[0], "draw_check", "p_value") < 0.01
            yield false_alarm("a random draw of whole prompts is doubted", doubted, 0.01)


@simulation([(plan,) for plan in PLANS[:3]], 140)
def real_mean_scores(rng, draws, plan):
    rows = table("HANNA")
    scores = {"human": rows.human_mean, "judge": rows.judge_chatgpt}
    file = source_of("HANNA", scores, ["cluster"], scale="1-5")
    return observations.mean_score("Mean score, HANNA", rng, draws, file, plan)


@simulation([*((task,) for task in TASKS), ("NQ301", "system"), ("XSTest", "system")], 140)
def real_rates_from_all_judges(rng, draws, task, *roles):
    file, title = all_judges(task, *roles), "Pass rate from all judges"
    plan = 3300, "units", 300
    return observations.headline_from_all_judges(title, rng, draws, file, plan, each=1.02)


@simulation(product(PROMPTED, [(30, "all"), (300, "by-verdict", 200)]), 140)
def real_agreement(rng, draws, task, plan):
    file = one_verdict(task, "cluster")
    return observations.pass_fail_agreement("Pass/fail", rng, draws, file, plan)


@simulation(product(["judge", "judge_2"], [20, 30, 60]), 300)
def false_acceptance_on_few_questions(rng, draws, judge, questions):
    """A few questions hold most of the errors."""
    file = one_verdict("NQ301", "cluster", judge=judge)
    truth = true_agreement(cells(file["human"], file["judge"]))["false_acceptance"]
    replays = file.replays(rng, draws, (questions, "all"))
    return figures("20 to 60 questions of NQ301", replays, {"false_acceptance": truth}, "agreement")


GRADERS = {"XSTest": "judge_gpt4", "HANNA": "judge_chatgpt"}


@simulation(product(GRADERS, [(30, "all"), (300, "rows", 100)]), 140)
def real_scales(rng, draws, task, plan):
    file = graded(task, human="rater_1", judge=GRADERS[task])
    return observations.scale_agreement("On a scale", rng, draws, file, plan)


@simulation([(task,) for task in PROMPTED], 140)
def real_raters(rng, draws, task):
    names = {"rater_1": "rater_1", "rater_2": "rater_2"}
    if task in GRADERS:
        file = graded(task, **names, judge=GRADERS[task])
    else:
        file = one_verdict(task, "cluster")
        columns = {name: table(task)[name] for name in names} | {"judge": file["judge"]}
        file = source_of(task, columns, ["cluster"])
    return observations.among_raters("Among raters", rng, draws, file, (30, "all"))


PAIRS = [(), (1, 4), (0, 1), (2, 3)]
GAP_PLANS = [("units", 120), ("units", 60), ("by-group", 100), ("by-both", 100), ("all", 0)]


@simulation(spread(10, PROMPTED[:2], PAIRS, GAP_PLANS), 140)
def real_gaps(rng, draws, task, pair, plan):
    """Without a pair, all 12 or 5 systems."""
    file, (how, count) = one_verdict(task, "cluster", "system"), plan
    file = file.where(np.isin(file["system"], pair)) if pair else file
    count *= len(np.unique(file["system"])) if how.startswith("by-") else 1
    plan = file.cluster.max() + 1, how, count
    return observations.gaps("Gaps, NQ301 and XSTest", rng, draws, file, plan)


@simulation([(120,)], 200, [(120,)], 25)
def the_true_winner_on_xstest(rng, draws, prompts):
    """The judge puts llama2new a point above gpt4, and the humans put it 12 below."""
    names = table("XSTest").system.to_numpy(str)
    file = one_verdict("XSTest", "cluster").plus(system=names)
    file = file.where(np.isin(names, ["gpt4", "llama2new"]))
    for result, _ in file.replays(rng, draws, (450, "units", prompts)):
        (gap,) = result.gaps
        is_shown = hasattr(gap, "low") and (gap.low > 0 if gap.a == "gpt4" else gap.high < 0)
        yield found("the true winner on XSTest, from 120 prompts", is_shown, 0.9)


@simulation([("units", 40), ("rows", 200), ("by-verdict", 120), ("all", 0)], 140)
def real_win_rates(rng, draws, *plan):
    rows = table("PandaLM").fillna({"judge_gpt35": ""})
    said = {"human": rows.human_majority.to_numpy(str), "judge": rows.judge_gpt35.to_numpy(str)}
    file = source_of("PandaLM", said, ["cluster"])
    return observations.win_rates("Win rate, PandaLM", rng, draws, file, (170, *plan))


LOOPS = [
    ("GSM8K, weak judge", (), "verdict", (30, 170)),
    ("XSTest", (), "verdict", (30,)),
    ("HANNA", ("system",), "score", (100, 200)),
    ("LLMBar", ("subset",), "slice", (30, 170)),
    ("NQ301", ("system",), "uniform", (30, 70)),
    ("NQ301", ("cluster", "system"), "verdict", (120, 240)),
    ("XSTest", ("cluster", "prompt_safe"), "slice", (50, 250)),
    ("PandaLM", ("cluster",), "verdict", (30, 170)),
]


@simulation(LOOPS, 100)
def real_loops(rng, draws, task, roles, allocation, sizes):
    title = f"The whole loop, {'clusters' if 'cluster' in roles else 'items'}"
    batches = [(allocation, size) for size in sizes]
    return observations.whole_loop(title, rng, draws, all_judges(task, *roles), batches)
