import json
import random

import numpy as np
import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main
from judge_calibrator.stats import planning
from judge_calibrator.stats.allocation import allocate
from viewing import View

PILOT = {
    **{"tp": 161, "fp": 21, "fn": 2, "tn": 16},
    **{"run_size": 5000, "run_passes": 4700, "sampling": "random"},
}
GUESSES = {"run_size": 5000, "pass_rate": 0.8, "sensitivity": 0.9, "specificity": 0.8}
HUGE_RUN = GUESSES | {"run_size": 10**9}


def test_the_planned_labels_give_the_margin_in_the_calculator():
    labels = jc.plan(**PILOT, margin=0.03).labels
    assert isinstance(labels, int)
    to_passes, to_fails = 0.94 * (labels - 200), 0.06 * (labels - 200)
    added = np.round(
        [to_passes * 161 / 182, to_passes * 21 / 182, to_fails * 2 / 18, to_fails * 16 / 18]
    )
    cells = np.array([161, 21, 2, 16]) + added
    after = jc.pass_rate(*cells, 5000 - added.sum(), 4700 - added[:2].sum())
    assert (after.high - after.low) / 2 == pytest.approx(0.03, rel=0.02)


def test_large_samples_follow_the_textbook_variances():
    draws = jc.plan(**HUGE_RUN, margin=0.005).forecast.draws
    weights, rates = np.array([0.76, 0.24]), np.array([0.72 / 0.76, 0.08 / 0.24])
    spreads = np.sqrt(rates * (1 - rates))
    for name, variance in (
        ("humans_alone", 0.8 * 0.2),
        ("random", weights @ spreads**2),
        ("allocated", (weights @ spreads) ** 2),
    ):
        assert draws[name].labels == pytest.approx(1.96**2 * variance / 0.005**2, rel=0.005)


def test_a_gap_follows_the_two_sample_formula():
    guesses = HUGE_RUN | {"sensitivity": 0.5, "specificity": 0.5}
    expected = 2 * (1.96 + 0.8416) ** 2 * 0.8 * 0.2 / 0.02**2
    found = jc.plan(**guesses, min_change=0.02).forecast.gap_labels
    assert found == pytest.approx(expected, rel=0.005)


def test_a_budget_of_the_planned_labels_buys_the_margin():
    labels = jc.plan(**PILOT, margin=0.02).labels
    draw = jc.plan(**PILOT, budget=labels).forecast.draws["random"]
    assert 0.0199 < draw.budget_margin <= 0.02 < draw.cautious_budget_margin


def test_no_more_labels_are_needed_for_a_margin_already_met():
    plan = jc.plan(**PILOT, margin=0.05)
    assert (plan.labels, plan.cautious_labels) == (200, 200)
    assert plan.forecast.current_margin == pytest.approx(jc.estimate(**PILOT).pass_rate.margin)
    assert "You need no more" in plan.to_text()


def test_a_smaller_pilot_takes_more_caution():
    def caution(scale):
        plan = jc.plan(
            *(scale * n for n in (36, 4, 3, 7)), 50_000, 40_000, sampling="random", margin=0.01
        )
        return plan.cautious_labels / plan.labels

    assert caution(1) > caution(10) > 1


def test_the_split_is_the_one_that_the_draw_makes():
    plan = jc.plan(150, 2, 25, 23, 5000, 3800, sampling="random", margin=0.02)
    further = plan.forecast.draws["allocated"].labels - 200
    drawn = allocate(further, [3952, 1248], [152, 48], [(150, 2), (25, 23)], floor=10)
    assert list(vars(plan.forecast.split).values()) == pytest.approx(drawn, abs=1)
    assert further < 0.8 * (plan.labels - 200)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"margin": 0.005}, "run_too_small"),
        ({"run_size": 0, "run_passes": 0}, "run_too_small"),
        ({"unsure": 0.08}, "unsettled_labels"),
        ({"unsure": 0.05}, "unsettled_labels"),
        ({"sampling": None}, "sampling_not_given"),
        ({"sampling": "hand-picked"}, "hand_picked"),
        ({"sampling": "by-label"}, "by_label"),
        ({"run_passes": 2500}, "not_uniform"),
    ],
)
def test_refusals(change, code):
    plan = jc.plan(**PILOT | change)
    assert plan.labels.refused == plan.cautious_labels.refused == code
    assert plan.to_dict()["labels"] == {"refused": code, "reason": plan.labels.reason}
    assert plan.labels.reason in " ".join(plan.to_text().split())


def test_the_narrowest_margin_is_wilsons_on_the_whole_run_plus_half_the_unsettled_share():
    margin = 1.96 * (0.8 * 0.2 / 5000) ** 0.5
    assert jc.plan(**GUESSES).forecast.narrowest_margin == pytest.approx(margin, rel=0.001)
    unsettled = jc.plan(**GUESSES, unsure=0.02).forecast.narrowest_margin
    assert unsettled == pytest.approx(margin + 0.01, rel=0.01)


def test_recalls():
    recalls = jc.plan(**GUESSES).recalls
    good = recalls["sensitivity"]
    # Wilson's interval at 0.9 is 10.04 points wide with 140 items, and under 10 with 141.
    assert (good.textbook_class_items, good.class_items, good.items_to_draw) == (139, 141, 177)
    assert recalls["specificity"].items_to_draw == 5 * recalls["specificity"].class_items
    all_good = jc.plan(200, 0, 0, 0, 5000, 5000, sampling="random").recalls
    assert all_good["specificity"].refused == "no_human_fails"


def test_recalls_of_a_draw_by_verdict_are_reweighted():
    counts = (87, 13, 33, 67, 5000, 4700)
    expected = jc.estimate(*counts, sampling="by-verdict").agreement.specificity.value
    recall = jc.plan(*counts, sampling="by-verdict").recalls["specificity"]
    assert recall.expected == pytest.approx(expected)


def test_hours_and_money():
    priced = {"minutes": 3, "raters": 2, "disputed": 0.1, "adjudication_minutes": 12}
    effort = jc.plan(**PILOT, **priced, budget=300, hourly_rate=50).costs.labelling["budget"]
    assert (effort.further_labels, effort.hours, effort.money) == pytest.approx((100, 12, 600))
    for tokens, prices in (((1500, 300), (1, 5)), ("1,500/300", "$1/$5")):
        plan = jc.plan(**GUESSES | {"run_size": 200}, tokens=tokens, prices=prices)
        assert plan.costs.judging == pytest.approx(0.60)
        assert "costs 0.60" in plan.to_text()


def test_it_says_which_is_the_better_buy():
    assert "A better judge would buy more" in jc.plan(**PILOT).to_text()
    good = GUESSES | {"sensitivity": 0.98, "specificity": 0.98}
    assert "Spend on labels" in jc.plan(**good, margin=0.015).to_text()


@pytest.mark.parametrize(
    ("keywords", "field"),
    [
        ({}, "tp"),
        (PILOT | {"pass_rate": 0.8}, "tp"),
        (GUESSES | {"specificity": None}, "specificity"),
        (GUESSES | {"pass_rate": 80}, "pass_rate"),
        (GUESSES | {"run_size": 0}, "run_size"),
        (PILOT | {"margin": 3}, "margin"),
        (PILOT | {"margin": float("nan")}, "margin"),
        (PILOT | {"budget": 100}, "budget"),
        (PILOT | {"hourly_rate": 40}, "minutes"),
        (PILOT | {"minutes": -1}, "minutes"),
        (PILOT | {"minutes": 2, "hourly_rate": "1,500"}, "hourly_rate"),
        (PILOT | {"tokens": (1500, 300)}, "prices"),
    ],
)
def test_bad_input_names_its_keyword(keywords, field):
    with pytest.raises(jc.InputError) as raised:
        jc.plan(**keywords)
    assert raised.value.field == field


def test_any_start_gives_an_ordered_plan_in_every_format():
    rng = random.Random(0)
    for _ in range(60):
        size = rng.choice([1, 7, 300, 5000, 10**12])
        start = dict(zip(GUESSES, [size, *rng.choices([0, 0.001, 0.5, 0.9, 1], k=3)], strict=True))
        if rng.random() < 0.6:
            counts = [
                *rng.choices([0, 0, 1, 5, 90], k=4),
                size,
                round(size * rng.choice([0, 0.7, 1])),
            ]
            start = dict(zip(PILOT, [*counts, "by-verdict"], strict=True))
        goal = {"margin": rng.choice([0.001, 0.03, 0.5]), "unsure": rng.choice([0, 0, 0.02, 0.9])}
        plan = jc.plan(**start, **goal, budget=rng.choice([None, 400]), min_change=0.05, minutes=1)
        assert json.loads(plan.to_json()) == plan.to_dict()
        assert "nan" not in (plan.to_text() + plan.to_markdown() + plan.to_html()).lower()
        if isinstance(plan.cautious_labels, int):
            assert plan.labelled <= plan.labels <= plan.cautious_labels <= plan.items


def test_a_margin_that_rises_again_is_planned_past_the_rise():
    curve = planning.MarginCurve(np.array([10.0, 20, 40, 160]), np.array([0.3, 0.1, 0.2, 0.1]))
    assert curve.labels_for(0.2 / 2**0.5 + 1e-9) == 80


def test_the_command(capsys):
    words = [f"--{name.replace('_', '-')}={value}" for name, value in PILOT.items()]
    assert main(["plan", *words, "--margin", "2%", "--minutes", "1,5", "--format", "json"]) == 0
    expected = jc.plan(**PILOT, margin=0.02, minutes=1.5).to_dict()
    assert json.loads(capsys.readouterr().out) == expected
    assert main(["plan", *words, "--margin", "3"]) == 2
    assert "--margin" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        main(["plan", "--help"])
    assert "--hourly-rate" in capsys.readouterr().out


def test_the_view_reads_only_the_boxes_in_sight(tmp_path):
    view = View("plan", tmp_path).send()
    assert "How many labels" in view.html
    assert "Still needed" in view.enter(tp="161").html
    view.enter(**{name: str(value) for name, value in PILOT.items()}, margin="2", pass_rate="x")
    assert f"{jc.plan(**PILOT, margin=0.02).labels:,} labels" in view.regions["answer"]
    assert view.send("copy-plan").effects[0]["text"] == jc.plan(**PILOT, margin=0.02).to_markdown()

    view.enter(start="guesses", sensitivity="90", specificity="80%")
    assert view.invalid == ["pass_rate"]
    assert "data-figure" not in view.html
    view.enter(pass_rate="80")
    assert f"{jc.plan(**GUESSES, margin=0.02).labels:,} labels" in view.regions["answer"]
    assert view.enter(hourly_rate="40").invalid == ["minutes"]
    assert "minutes per label" in view.regions["problem-minutes"]


def test_a_bare_percentage_is_asked_about():
    asked = jc.plan(161, 21, 2, 16, 5000, 94, sampling="by-verdict")
    assert asked.labels.answers[0] == {"run_passes": 4700}
    assert "--run-passes 4700" in asked.to_text()
    assert (
        jc.plan(161, 21, 2, 16, 5000, 94, sampling="by-verdict", **asked.labels.answers[1]).labels
        > 0
    )
