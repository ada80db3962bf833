import json
import random
from itertools import combinations
from statistics import fmean

import pytest

import judge_calibrator as jc
from judge_calibrator.errors import InputError


def columns(names, *kinds):
    """Each kind is a number of rows, then their cells."""
    rows = [cells for count, *cells in kinds for _ in range(count)]
    return dict(zip(names.split(), map(list, zip(*rows, strict=True)), strict=True))


def made_up(size=1500, labels=200, errors=(0.25, 0.05, 0.02)):
    rng = random.Random(1)
    truth = [int(rng.random() < 0.7) for _ in range(size)]
    judges = {
        name: [good ^ (rng.random() < error) for good in truth]
        for name, error in zip("abc", errors, strict=True)
    }
    return {"human": truth[:labels] + [None] * (size - labels), **judges}


def report(data, judge=("a", "b", "c"), sampling="random", **keywords):
    return jc.report(data, human="human", judge=list(judge), sampling=sampling, **keywords)


def test_each_judge_has_the_figures_of_a_report_on_it_alone():
    data = made_up()
    result = report(data)
    assert list(result.to_dict()["judges"]) == ["a", "b", "c", "majority"]
    for name in "abc":
        alone = report(data, [name])
        assert result.judges[name].pass_rate == alone.pass_rate
        assert result.judges[name].agreement == alone.agreement
    assert alone.judges is None


def test_a_tied_vote_is_unscored_and_a_missing_verdict_casts_no_vote():
    data = columns("human a b majority", (9, 1, 1, 1, 0), (4, 0, 1, 0, None), (6, 0, None, 0, None))
    panel = report(data, ["a", "b", "majority"]).judges["majority panel"]
    assert (panel.items, panel.unscored, panel.agreement.raw.value) == (15, 4, 1)


def test_a_second_judge_keeps_the_weights_of_a_draw_by_verdict():
    # a passes 900 and fails 100, with 50 labels of each. b passes all but 10 labelled bad items.
    labelled = (45, 1, 1, 1), (5, 0, 1, 1), (10, 1, 0, 1), (30, 0, 0, 1), (10, 0, 0, 0)
    run = (850, None, 1, 1), (40, None, 0, 1), (10, None, 0, 0)
    second = report(columns("human a b", *labelled, *run), "ab", "by-verdict").judges["b"]
    assert second.pass_rate.value == pytest.approx(0.9 * 0.9 + 0.1 * 0.2)
    assert second.agreement.specificity.value == pytest.approx(20 / (90 + 80))
    # Items that the first judge left unscored were never drawn, and hold up no other judge.
    more = report(columns("human a b", *labelled, *run, (3, None, None, 1)), "ab", "by-verdict")
    assert more.judges["b"].agreement.specificity.value == pytest.approx(20 / (90 + 80))


def test_a_second_judge_splits_the_strata_of_a_draw_by_verdict():
    labelled = (60, 1, 1, 1), (40, 0, 1, 0), (100, 0, 0, 0)
    run = (640, None, 1, 1), (260, None, 1, 0), (100, None, 0, 0)
    judges = report(columns("human a b", *labelled, *run), "ab", "by-verdict").judges
    assert judges["a"].pass_rate.value == pytest.approx(600 / 1200)
    assert judges["b"].pass_rate.value == pytest.approx(700 / 1200)


def test_a_draw_that_is_not_uniform_refuses_every_judge():
    data = columns(
        "human a b", *[(n, h, a, b) for b in (0, 1) for n, h, a in ((25, 1, 1), (25, 0, 0))]
    )
    run = columns("human a b", (500, None, 1, 0), (500, None, 1, 1))
    result = report({name: data[name] + run[name] for name in data}, "ab")
    assert {judge.pass_rate.refused for judge in result.judges.values()} == {"not_uniform"}
    assert result.out_of_sample is None


def test_a_draw_that_only_a_second_judge_shows_to_be_uneven_is_pointed_out():
    # b passes half of the labelled items and all of the rest, which are too few to refuse a's rate.
    labelled = [(225, a, a, b) for a in (0, 1) for b in (0, 1)]
    run = [(12, None, a, 1) for a in (0, 1)]
    result = report(columns("human a b", *labelled, *run), "ab")
    assert result.judges["a"].pass_rate.value == pytest.approx(0.5)
    assert result.judges["b"].pass_rate.refused == "not_uniform"
    assert "Going by b: " in result.to_markdown()
    assert "Going by a: " not in result.to_markdown()


def test_pairs_are_corrected_for_their_number():
    data = columns("human a b c", (6, 1, 0, 1, 1), (20, 0, 0, 0, 0))
    assert report(data, "ab").judge_pairs[0].better == "b"
    pair = report(data).judge_pairs[0]
    assert (pair.p_value, pair.adjusted_p_value) == pytest.approx((2 / 2**6, 6 / 2**6))
    assert pair.better is None
    assert "Cannot tell yet which judge" in report(data).to_text()


def test_errors_in_one_cluster_decide_nothing():
    data = columns("human a b", (10, 1, 0, 1), (90, 0, 0, 0))
    data["prompt"] = [row // 10 for row in range(100)]
    assert report(data, "ab", confirm="related_rows").judge_pairs[0].better == "b"
    assert report(data, "ab", cluster="prompt").judge_pairs[0].p_value == 1


@pytest.mark.parametrize(
    ("tokens", "prices"),
    [
        ({"a": (1500, 300)}, {"A": [1, 5]}),
        ((1500, 300), (1.0, 5.0)),
        ("1,500 / 300", "$1/$5"),
        ("9/9, a=1 500/300", "b=2/2;a = 1,0/5,00;"),
        (["b=1/1", "a=1500/300"], ["1/5"]),
    ],
)
def test_200_items_at_1500_and_300_tokens_cost_60_cents(tokens, prices):
    result = report(made_up(), tokens=tokens, prices=prices, verdicts_per_month="200")
    cost = result.judge_costs.judges["a"]
    assert (cost.per_thousand.value, cost.per_month.value) == (3, 0.6)


@pytest.mark.parametrize(
    ("name", "given", "cause"),
    [
        ("tokens", "1500", "input and output"),
        ("tokens", "1.500/300", "thousands or a decimal"),
        ("prices", "1,250/5", "thousands or a decimal"),
        ("prices", "-1/5", "not a number"),
        ("prices", "a=1/5; A=2/5", "twice"),
        ("prices", "d=1/5", 'No judge is called "d"'),
        ("verdicts_per_month", "many", "not a number"),
        ("least_kappa", "1.5", "from 0 to 1"),
        ("least_recall", "high", "from 0 to 1"),
    ],
)
def test_bad_options_name_their_cause(name, given, cause):
    with pytest.raises(InputError, match=cause) as raised:
        report(made_up(), **{name: given}).to_dict()
    assert raised.value.field == name


def test_the_cheapest_judge_must_clear_the_bar_by_its_interval():
    data, costs = made_up(), {"tokens": "1000/0", "prices": "a=1/0; b=2/0; c=4/0"}
    kappa = report(data).judges["b"].agreement.kappa
    assert report(data, **costs, least_kappa=kappa.low).judge_costs.cheapest == "b"
    found = report(data, **costs, least_kappa=kappa.low + 0.01).judge_costs
    assert [found.judges[name].bar for name in "abc"] == ["misses", "cannot tell yet", "clears"]
    assert (found.cheapest, found.judges["majority"].per_thousand.value) == ("c", 7)
    strict = report(data, **costs, least_recall="99%").judge_costs
    assert strict.cheapest.refused == "none_shown_to_clear"
    unpriced = report(data, tokens="1/1", prices="c=1/1", least_kappa=kappa.low).judge_costs
    assert unpriced.cheapest.refused == unpriced.judges["majority"].per_thousand.refused


def test_a_judge_takes_each_raters_place_in_turn():
    rng = random.Random(2)
    data = {name: [int(rng.random() < 0.8) for _ in range(90)] for name in "xyza"}
    found = jc.report(data, rater=list("xyz"), judge="a").as_a_rater["a"]

    def same(one, other):
        return fmean(p == q for p, q in zip(data[one], data[other], strict=True))

    judge = fmean(same("a", rater) for rater in "xyz")
    raters = fmean(same(*pair) for pair in combinations("xyz", 2))
    assert (found.judge.value, found.raters.value) == pytest.approx((judge, raters))
    assert found.difference.value == pytest.approx(judge - raters)


def test_a_tie_breaker_does_not_count_and_a_poor_judge_is_worse():
    data = columns(
        "x y z a", (50, 1, 1, None, 1), (30, 0, 0, None, 1), (10, 1, 0, 1, 1), (10, 0, 1, 0, 0)
    )
    found = jc.report(data, rater=list("xyz"), judge="a").as_a_rater["a"]
    assert (found.raters.value, found.judge.value) == pytest.approx((0.8, 0.6))
    assert found.verdict == "worse"


def test_out_of_sample_is_the_same_on_every_platform():
    data = columns("human a", (161, 1, 1), (21, 0, 1), (2, 1, 0), (16, 0, 0))
    validation = report(data, "a").out_of_sample["a"]
    assert validation.judge_rate.miss.value == pytest.approx((21 - 2) / 200)
    # Pinned, so that a run in Pyodide must agree. The oracles check what the figures mean.
    assert validation.pass_rate.typical_error.value == pytest.approx(0.0370145235, abs=1e-9)
    assert validation.rogan_gladen.refused_share == 0.0


def test_out_of_sample_keeps_clusters_whole():
    single = made_up(60, 60)
    copies = {name: [x for x in cells for _ in range(5)] for name, cells in single.items()}
    copies["prompt"] = [row // 5 for row in range(300)]
    assert report(copies, "a", cluster="prompt").out_of_sample == report(single, "a").out_of_sample


@pytest.mark.parametrize("sampling", [None, "random", "by-verdict", "by-label", "hand-picked"])
@pytest.mark.parametrize(
    "kinds",
    [
        [(30, 1, 1, 1, 1, 1), (30, None, 1, 1, None, None)],
        [(15, 1, 1, None, 1, 0), (15, 0, 0, None, 0, 0), (30, None, 1, 0, None, None)],
        [(25, "unsure", 1, 0, 1, None), (1, 0, 0, 0, None, 0), (9, None, 1, 1, None, None)],
        [(9, "x", "x", "y", "x", "x"), (9, "z", "y", "z", "y", "z")],
    ],
)
def test_awkward_data_gives_figures_or_refusals(kinds, sampling):
    data = columns("human a b r s", *kinds)
    result = report(data, "ab", sampling, rater=["r", "s"], least_kappa=0.5, least_recall=0.5)
    assert list(json.loads(result.to_json())["judges"]) == ["a", "b", "majority"]
    assert "Which judge should I use?" in result.to_html()


def test_the_verdict_names_a_stricter_judge_that_is_right_less_often():
    data = columns("human a b", (300, 1, 1, 1), (80, 1, 1, 0), (20, 0, 1, 0))
    said = " ".join(report(data, "ab").to_text().split())
    assert "The best judge is a" in said
    assert "But b catches more bad responses" in said


def test_an_unbeaten_judge_is_not_called_the_best_until_it_beats_every_other():
    # a beats b, and b beats c, but a and c never score an item that tells them apart.
    kinds = (30, 1, 1, 0, None), (30, 1, None, 1, 0), (30, 0, 0, 0, 0), (30, 1, 1, 1, 1)
    result = report(columns("human a b c", *kinds))
    assert [pair.better for pair in result.judge_pairs] == ["a", None, "b"]
    assert "The one judge that no other clearly beats is a." in result.to_text()
