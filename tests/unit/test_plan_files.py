"""Plans from files, for a fixed run, and for a stated question."""

import csv
import io
import json
from statistics import NormalDist

import numpy as np
import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main
from judge_calibrator.stats.looks import level_at
from unit.test_picked import as_text
from unit.test_plan import GUESSES, HUGE_RUN, PILOT
from viewing import View

COLUMNS = {"judge": "judge", "human": "human", "sampling": "random"}
RATES = {name: GUESSES[name] for name in ("pass_rate", "sensitivity", "specificity")}
NORMAL = NormalDist()


def run(size=3000, labelled=200, copies=1, systems=None, seed=0):
    """Independent items, each `copies` times over. `systems` is the share of equal outputs."""
    rng = np.random.default_rng(seed)
    good = rng.random((size, 2)) < 0.8
    passed = rng.random((size, 2)) < np.where(good, 0.9, 0.2)
    same = rng.random(size) < (systems or 0)
    good[same, 1], passed[same, 1] = good[same, 0], passed[same, 0]
    prompt = np.repeat(np.arange(size), 2 if systems is not None else copies)
    side = np.arange(len(prompt)) % 2 * (systems is not None)
    words = np.array(["fail", "pass"])
    columns = {
        "prompt": prompt,
        "judge": words[passed[prompt, side] * 1],
        "human": np.where(prompt < labelled, words[good[prompt, side] * 1], ""),
    }
    columns |= {} if systems is None else {"model": np.array(["old", "new"])[side]}
    return {name: cells.tolist() for name, cells in columns.items()}


def saved(folder, columns):
    (path := folder / "run.csv").write_text(as_text(columns, range(len(columns["judge"]))))
    return path


def test_a_plain_file_is_planned_as_its_counts_are(tmp_path, capsys):
    path, goal = saved(tmp_path, run()), {"margin": 0.02, "budget": 500, "min_pass_rate": 0.78}
    report = jc.report(path, **COLUMNS)
    wanted = jc.plan(**vars(report.counts), sampling="random", **goal).to_dict()
    assert jc.plan(path, **COLUMNS, **goal).to_dict() == jc.plan(report, **goal).to_dict() == wanted
    assert main(["plan", str(path), *jc.answers.as_options(COLUMNS | goal), "--format=json"]) == 0
    assert json.loads(capsys.readouterr().out) == wanted


@pytest.mark.parametrize("target", ["system", "this-run"])
@pytest.mark.parametrize("labelled", [0, 300])
def test_identical_copies_take_as_many_times_the_labels(target, labelled):
    goal = COLUMNS | {"margin": 0.02, "target": target} | ({} if labelled else RATES)
    once = jc.plan(run(labelled=labelled), **goal)
    thrice = jc.plan(run(labelled=labelled, copies=3), cluster="prompt", **goal)
    assert thrice.labels == pytest.approx(3 * once.labels, rel=0.06)


def test_the_plan_starts_from_the_reported_margin_and_its_unsure_labels():
    rows = run(copies=2)
    rows["human"][:16] = ["unsure"] * 16
    report = jc.report(rows, **COLUMNS, cluster="prompt")
    plan = jc.plan(report, margin=0.015, budget=401)
    assert plan.forecast.current_margin == report.pass_rate.margin
    assert plan.forecast.draws["random"].budget_margin == pytest.approx(
        report.pass_rate.margin, 0.02
    )
    assert plan.goal.unsure == pytest.approx(16 / 400, abs=0.005)
    assert plan.labels.refused == "unsettled_labels"
    assert jc.plan(report, margin=0.03, unsure=0).labels < jc.plan(report, margin=0.04).labels


def test_shares_carry_through():
    rows = run(labelled=400) | {"lang": ["en", "de"] * 1500}
    given = COLUMNS | {"stratum": "lang", "shares": "en=90%, de=10%"}
    planned = jc.plan(rows, **given, budget=1500).forecast.draws["random"].budget_margin
    reached = jc.report(rows | run(labelled=1500), **given).pass_rate.margin
    assert planned == pytest.approx(reached, rel=0.1)


def test_a_draws_files_are_planned_from(tmp_path):
    rows = run(labelled=3000)
    truth = rows.pop("human")
    drawn = jc.sample(path := saved(tmp_path, rows), judge="judge", show="prompt", size=100)
    sheet = csv.DictReader(io.StringIO(drawn.sheet_csv().removeprefix("\ufeff")))
    filled = "".join(f"{row['item']},{truth[int(row['prompt'])]}\n" for row in sheet)
    (tmp_path / "sheet.csv").write_text(f"item,label\n{filled}")
    (tmp_path / "draw.json").write_text(drawn.record_json())
    files = [path, tmp_path / "sheet.csv", tmp_path / "draw.json"]
    plan = jc.plan(files)
    assert (plan.labelled, plan.items) == (100, 3000)
    assert plan.labels == jc.plan(**vars(jc.report(files).counts), sampling="random").labels


def test_several_criteria_are_asked_about():
    rows = run() | {"criterion": ["tone", "facts", "facts"] * 1000}
    asked = jc.plan(rows, **COLUMNS, criterion="criterion")
    assert "--only-criterion tone" in asked.to_text()
    plans = [jc.plan(rows, **COLUMNS, criterion="criterion", **one) for one in asked.labels.answers]
    assert sorted(plan.items for plan in plans) == [1000, 2000]


def test_a_refused_rate_is_a_refused_plan():
    plan = jc.plan(run(), **COLUMNS | {"sampling": "hand-picked"}, min_pass_rate=0.8)
    assert (plan.labels.refused, plan.decisions) == ("hand_picked", None)
    assert "at random" in plan.to_text()


@pytest.mark.parametrize(
    ("data", "keywords", "field"),
    [
        (run(labelled=0), COLUMNS, "pass_rate"),
        (run(), COLUMNS | RATES, "pass_rate"),
        (run(), COLUMNS | {"run_size": 5}, "run_size"),
        (run(), COLUMNS | {"budget": 100}, "budget"),
        (run(), COLUMNS | {"max_regression": 0.02, "baseline": "nobody"}, "baseline"),
        (None, PILOT | {"cluster": "prompt"}, "cluster"),
        (jc.report(run(), **COLUMNS), {"sampling": "by-verdict"}, "sampling"),
    ],
)
def test_bad_input_names_its_keyword(data, keywords, field):
    with pytest.raises(jc.InputError) as raised:
        jc.plan(data, **keywords)
    assert raised.value.field == field


def test_guesses_that_the_verdicts_belie_are_pointed_out():
    guesses = RATES | {"pass_rate": 0.5}
    assert "Check them" in jc.plan(run(labelled=0), **COLUMNS, **guesses).to_text()
    assert "Check them" not in jc.plan(run(labelled=0), **COLUMNS, **RATES).to_text()


def test_a_fixed_run_follows_the_finite_population_formula():
    blind = {"run_size": 5000, "pass_rate": 0.5, "sensitivity": 0.5, "specificity": 0.5}
    endless = 1.96**2 * 0.25 / 0.02**2
    found = jc.plan(**blind, margin=0.02, target="this-run").labels
    assert found == pytest.approx(endless / (1 + endless / 5000), rel=0.01)


def test_a_fixed_run_is_exact_at_a_census():
    plan = jc.plan(**PILOT, target="this-run", margin=0.001, budget=5200, min_pass_rate=0.83)
    assert 5000 < plan.labels <= 5200
    assert plan.forecast.narrowest_margin == plan.forecast.draws["random"].budget_margin == 0
    assert plan.forecast.current_margin == jc.estimate(**PILOT, target="this-run").pass_rate.margin
    assert plan.decisions[0].budget_chance.undecided == pytest.approx(0, abs=1e-6)
    assert "the exact rate" in plan.to_text()


def test_from_guesses_the_chance_is_the_textbook_power():
    blind = HUGE_RUN | {"sensitivity": 0.5, "specificity": 0.5}
    (decision,) = jc.plan(**blind, min_pass_rate=0.78, budget=2000).decisions
    at_bar, at_truth = (0.78 * 0.22) ** 0.5, 0.4
    power = NORMAL.cdf((0.02 * 2000**0.5 - 1.96 * at_bar) / at_truth)
    assert decision.budget_chance.passes == pytest.approx(power, abs=0.01)
    needed = ((1.96 * at_bar + 0.8416 * at_truth) / 0.02) ** 2
    assert (decision.look, decision.labels) == (1, pytest.approx(needed, rel=0.02))


def test_a_pilot_on_the_bar_may_go_either_way_at_the_next_look():
    pilot = (250, 250, 250, 250, 10**9, 5 * 10**8)
    plan = jc.plan(*pilot, sampling="random", min_pass_rate=0.5, budget=10_000, look=2)
    (decision,) = plan.decisions
    # The estimate will move by three times the standard error that it then has.
    each_way = NORMAL.cdf(-NORMAL.inv_cdf(0.5 + level_at(0.95, 3, 10_000) / 2) / 3)
    assert (decision.now, decision.look) == ("inconclusive", 3)
    assert [*vars(decision.budget_chance).values()] == pytest.approx(
        [each_way, each_way, 1 - 2 * each_way], abs=0.01
    )
    assert "look 3" in " ".join(plan.to_text().split())


@pytest.mark.parametrize("bar", [0.75, 0.83, 0.9])
def test_the_standing_is_the_gates(bar):
    (decision,) = jc.plan(**PILOT, min_pass_rate=bar).decisions
    assert decision.now == jc.gate(jc.estimate(**PILOT), min_pass_rate=bar).outcome
    assert (decision.labels == 200) == (decision.now != "inconclusive")


def test_a_question_that_the_run_is_too_small_for_is_refused():
    (decision,) = jc.plan(**GUESSES, min_pass_rate=0.795).decisions
    assert decision.labels.refused == "run_too_small"
    assert isinstance(
        jc.plan(**GUESSES, min_pass_rate=0.795, target="this-run").decisions[0].labels, int
    )


@pytest.mark.parametrize("labelled", [0, 400])
def test_a_gap_is_planned_as_paired(labelled):
    def planned(same):
        rows = run(labelled=labelled, systems=same)
        given = {"system": "model", "id": "prompt", "min_change": 0.04} | (
            {} if labelled else RATES
        )
        return jc.plan(rows, **COLUMNS, **given).forecast.gap_labels

    # With 70% of outputs equal, a gap has 30% of the variance.
    assert 0.25 < planned(0.7) / planned(0.0) < 0.6


def test_each_of_the_gates_rules_has_a_decision():
    report = jc.report(run(systems=0.5), **COLUMNS, system="model", id="prompt")
    rules = {"min_pass_rate": 0.78, "max_regression": 0.02, "baseline": "OLD"}
    plan = jc.plan(report, **rules, budget=2000, minutes=1)
    assert [(one.rule, one.now) for one in plan.decisions] == [
        (one.rule, one.outcome) for one in jc.gate(report, **rules).rules
    ]
    assert [row["system"] for row in plan.table("decisions")] == [None, "new", "new"]
    assert jc.plan(report, max_regression=0.02).decisions[0].labels.refused == "no_baseline"


def test_a_record_as_the_baseline_keeps_its_own_doubt(tmp_path):
    (path := tmp_path / "old.json").write_text(jc.report(run(seed=1), **COLUMNS).record_json())
    report = jc.report(run(seed=2), **COLUMNS)
    for drop in (0.001, 0.05, 0.3):
        rules = {"max_regression": drop, "baseline": path}
        assert jc.plan(report, **rules).decisions[0].now == jc.gate(report, **rules).outcome
    (decision,) = jc.plan(report, max_regression=0.02, baseline=path).decisions
    assert decision.labels.refused == "run_too_small"


def test_the_page_plans_as_the_library_does(tmp_path):
    path = saved(tmp_path, run(600, 100, systems=0.5))
    columns = COLUMNS | {"system": "model", "id": "prompt", "target": "this-run"}
    view = View("files", tmp_path).add("run.csv", path.read_text()).enter(**columns).go("plan")
    view.enter(max_regression="2", baseline="old", budget="800")
    assert "systems" in view.shown
    wanted = jc.plan(path, **columns, max_regression=0.02, baseline="old", budget=800)
    assert view.send("copy-plan").effects[0]["text"] == wanted.to_markdown()
    assert f"size={wanted.decisions[0].labels}" in view.html
