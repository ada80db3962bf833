import json
import random

import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main
from judge_calibrator.web import counts
from judge_calibrator.web.protocol import Request

NAMES = ("tp", "fp", "fn", "tn", "run_size", "run_passes")
FLATTERED = (120, 62, 2, 16, 5000, 4600)
SOUND = (160, 5, 10, 25, 5000, 4200)


def two(a, b, sampling="random", **more):
    second = {f"{name}_b": count for name, count in zip(NAMES, b, strict=True)}
    return jc.estimate(*a, **second, sampling=sampling, **more)


def rows(system, tp, fp, fn, tn, size, passes, unsure=0):
    kinds = [(1, 1, tp), (1, 0, fp), (0, 1, fn), (0, 0, tn), (1, "unsure", unsure)]
    kinds += [(1, None, passes), (0, None, size - passes)]
    pairs = [(judge, human) for judge, human, count in kinds for _ in range(count)]
    return [
        {"place": at, "system": system, "judge": judge, "human": human}
        for at, (judge, human) in enumerate(pairs)
    ]


def report(data, sampling="random", **more):
    return jc.report(data, human="human", judge="judge", sampling=sampling, **more)


def bounds(figure):
    return figure.value, figure.low, figure.high


def prose(result):
    return " ".join(result.to_text().split())


def test_fully_labelled_samples_give_newcombes_interval():
    # Newcombe (1998), Statistics in Medicine 17:873, table II, method 10: 56/70 − 48/80.
    (gap,) = two((56, 14, 0, 0, 0, 0), (48, 32, 0, 0, 0, 0)).gaps
    assert bounds(gap) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


@pytest.mark.parametrize("sampling", ["random", "by-verdict", "by-label"])
def test_counts_and_files_agree_and_each_system_stands_alone(sampling):
    typed = two(FLATTERED, SOUND, sampling, name_a="old", name_b="new")
    filed = report(rows("old", *FLATTERED) + rows("new", *SOUND), sampling, system="system")
    for name, own in (("old", FLATTERED), ("new", SOUND)):
        alone = bounds(jc.estimate(*own, sampling=sampling).pass_rate)
        assert bounds(typed.systems[name].pass_rate) == alone
        assert bounds(filed.systems[name].pass_rate) == pytest.approx(alone)
    assert bounds(filed.gaps[0]) == pytest.approx(bounds(typed.gaps[0]))
    in_json = [result.to_dict() for result in (typed, filed)]
    assert in_json[0]["systems"]["old"].keys() == in_json[1]["systems"]["old"].keys()
    assert {"value", "low", "high"} < in_json[0]["gaps"][0].keys() == in_json[1]["gaps"][0].keys()


def test_a_judge_that_has_them_the_wrong_way_round_is_called_out():
    result = two(FLATTERED, SOUND, judge_rate_b=0.84)
    (gap,) = result.gaps
    assert (gap.a, gap.b, gap.more_labels, result.attenuation) == (
        "System A",
        "System B",
        None,
        None,
    )
    assert gap.high < 0
    assert "System B is better." in prose(result)
    assert "wrong way round. It puts System A 8.0 points above System B" in prose(result)
    assert "wrong way" not in prose(two((150, 5, 10, 35, 5000, 3900), SOUND))


def test_the_labels_asked_for_are_about_enough():
    def scaled(factor, look=2):
        a, b = ([round(factor * n) for n in t] for t in ((75, 5, 5, 15), (70, 5, 6, 19)))
        (gap,) = two(
            (*a, 10_000 - sum(a), 8000 - sum(a[:2])),
            (*b, 10_000 - sum(b), 7500 - sum(b[:2])),
            look=look,
        ).gaps
        return gap

    factor = 1 + scaled(1, look=1).more_labels.value / 200
    assert scaled(0.6 * factor).low < 0 < scaled(1.2 * factor).low
    assert "Cannot tell yet." in prose(two(SOUND, SOUND))
    # 60% against 50% is just clear at z² × (0.24 + 0.25) / 0.1² items each. By the cap in
    # docs/deciding.md, a second look with some 700 labels has z² = 2.576², so 325.
    no_run = two((30, 0, 0, 20, 0, 0), (25, 0, 0, 25, 0, 0))
    assert no_run.gaps[0].more_labels.value == pytest.approx(2 * 325 - 100, rel=0.1)
    assert "more items than" in prose(no_run)
    assert two(SOUND, SOUND).gaps[0].more_labels.refused == "too_close"


def test_a_system_without_labels_gets_only_the_ceiling():
    bare = (0, 0, 0, 0, 1000, 800)
    data = rows("a", *SOUND) + rows("b", *bare) + rows("c", *bare) + rows("d", *FLATTERED)
    result = report(data, system="system")
    assert result.systems["b"].pass_rate.refused == "no_labels"
    ceiling = (0.84 - 0.8) / (160 / 170 + 25 / 30 - 1)
    assert result.systems["b"].attenuation.ceiling.value == pytest.approx(ceiling)
    assert [(g.a, g.b) for g in result.gaps if isinstance(g, jc.Estimate)] == [("a", "d")]
    assert result.to_dict()["gaps"][0].keys() == {"refused", "reason", "a", "b"}
    assert "not bounds on the truth" in prose(result)
    typed = jc.estimate(*SOUND, run_size_b=1000, run_passes_b=800, sampling="random")
    assert typed.systems["System B"].attenuation.ceiling.value == pytest.approx(ceiling)


def test_the_second_draw_is_checked_too():
    result = two(SOUND, (87, 13, 33, 67, 5000, 4700))
    assert isinstance(result.pass_rate, jc.Estimate)
    assert result.systems["System B"].pass_rate.refused == result.gaps[0].refused == "not_uniform"


@pytest.mark.parametrize("sampling", [None, "hand-picked", "other-run"])
def test_unusable_labels_rank_nothing(sampling):
    result = report(rows("a", *SOUND) + rows("b", *FLATTERED), sampling, system="system")
    assert result.gaps[0].refused == result.pass_rate.refused
    assert result.systems["b"].agreement.false_acceptance.value == pytest.approx(62 / 78)
    assert "Cannot tell yet." in prose(result)


def test_unsure_labels_are_spanned():
    def gap(tp, fp, unsure):
        first = rows("a", tp, fp, 10, 25, 5000, 4200, unsure)
        return report(first + rows("b", *SOUND), system="system").gaps[0]

    spanned, worst, best = gap(150, 5, 12), gap(150, 17, 0), gap(162, 5, 0)
    assert (spanned.low, spanned.high) == pytest.approx((worst.low, best.high))
    assert spanned.more_labels.refused == "unsure_labels"


def test_shared_items_narrow_a_gap_and_more_systems_widen_it():
    data = rows("a", 60, 0, 0, 40, 0, 0) + rows("b", 50, 0, 0, 50, 0, 0)
    unpaired, paired = (report(data, system="system", **k).gaps[0] for k in ({}, {"id": "place"}))
    assert unpaired.low < 0 < paired.low
    among_three = report(data + rows("c", *SOUND), system="system").gaps[0]
    assert among_three.margin > 1.15 * unpaired.margin


def test_identical_systems_keep_an_interval():
    data = rows("a", 60, 0, 0, 40, 0, 0) + rows("b", 60, 0, 0, 40, 0, 0)
    (gap,) = report(data, system="system", id="place").gaps
    assert gap.low < -0.02 < 0.02 < gap.high


@pytest.mark.parametrize("seed", range(30))
def test_every_gap_is_one_headline_minus_the_other(seed):
    rng = random.Random(seed)
    data = [
        {
            "id": rng.randrange(150),
            "system": f"s{system}",
            "group": rng.choice("xyz"[: system + 1]),
            "judge": rng.choice([0, 1, 1, 1, None]),
            "other": rng.choice([0, 1]),
            "human": rng.choice([0, 1, 1, 1, 1, "unsure"]) if at < labels else None,
        }
        for system, labels in enumerate([150, *(rng.choice([0, 1, 3, 60, 400]) for _ in range(3))])
        for at in range(rng.choice([1, 30, 400]) if system else 400)
    ]
    strata = {"stratum": "group", "shares": "x=50,y=30,z=20"} if seed % 3 == 0 else {}
    if len({row["group"] for row in data}) < 3:
        strata.pop("shares", None)
    sampling = rng.choice(["random", "by-verdict", "stratified", "by-label"])
    result = jc.report(
        data, human="human", judge=["judge", "other"], system="system", id="id",
        sampling=sampling, **strata,
    )  # fmt: skip
    assert len(result.gaps) == 6
    for gap in result.gaps:
        a, b = (result.systems[name].pass_rate for name in (gap.a, gap.b))
        if isinstance(gap, jc.Estimate):
            assert gap.value == pytest.approx(a.value - b.value)
            assert -1 <= gap.low <= gap.value <= gap.high <= 1
            assert gap.margin > 0.01
        else:
            assert jc.Refusal in (type(a), type(b))
    assert "Which system is better?" in result.to_text()


@pytest.mark.parametrize(
    ("second", "field"),
    [
        ({"tp_b": 5}, "fp_b"),
        ({"run_passes_b": 5}, "run_size_b"),
        ({"run_size_b": 5, "run_passes_b": 6}, "run_passes_b"),
        ({"run_size_b": 5, "run_passes_b": 2, "name_b": "System A"}, "name_b"),
    ],
)
def test_a_fault_in_the_second_system_is_named(second, field):
    with pytest.raises(jc.InputError) as caught:
        jc.estimate(*SOUND, sampling="random", **second)
    assert caught.value.field == field


def test_the_command_and_the_form_take_a_second_table(capsys):
    typed = dict(
        zip([*NAMES, *(f"{n}_b" for n in NAMES)], map(str, FLATTERED + SOUND), strict=True)
    )
    typed |= {"run_passes_b": "84%", "sampling": "random"}
    options = [f"--{name.replace('_', '-')}={text}" for name, text in typed.items()]
    assert main(["estimate", *options, "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out) == two(FLATTERED, SOUND).to_dict()

    def shown(**changes):
        entries = {f"counts.{name}": text for name, text in (typed | changes).items()}
        return counts.update(Request("counts", typed=entries)).regions

    assert "&lt;b&gt; is better." in shown(name_b="<b>")["answer"]
    assert "1 more count in the other system" in shown(fn_b="")["answer"]
    assert "negative" in shown(fn_b="-1")["problem-fn_b"]
    assert all(f'name="{name}_b"' in counts.page_parts()["counts_view"] for name in NAMES)


def comparisons(names, table, run):
    """`table` has a row for each verdict and a column for each human label."""
    labelled = [
        {"judge": verdict, "human": label}
        for verdict, row in zip(names, table, strict=True)
        for label, count in zip(names, row, strict=True)
        for _ in range(count)
    ]
    rest = zip(names, run, strict=True)
    return labelled + [{"judge": name, "human": None} for name, n in rest for _ in range(n)]


PICKS = ((40, 50, 10), (4, 70, 6), (4, 6, 10))


@pytest.mark.parametrize(
    ("names", "settings"),
    [
        (("A", "B", "tie"), {}),
        (("model_a", "model_b", "tie (bothbad)"), {}),
        ((1, 2, 0), {"value_map": {"1": "A", "2": "B", "0": "tie"}}),
    ],
)
def test_win_rate(names, settings):
    result = report(comparisons(names, PICKS, (1000, 720, 80)), "by-verdict", **settings)
    found = result.win_rate
    # By hand: the judge's 55%, 40% and 5% of all items, each split as its labels are.
    shares = [found.a_wins.value, found.b_wins.value, found.ties.value, found.lead.value]
    assert shares == pytest.approx([0.25, 0.64, 0.11, -0.39])
    assert found.judge["a_wins"].value == pytest.approx(0.55)
    assert "Humans prefer B." in prose(result)
    assert "wrong way round: it puts B 15.0 points behind" in prose(result)


def test_win_rate_checks_the_draw_and_needs_a_pair():
    uneven = report(comparisons(("A", "B", "tie"), PICKS, (1700, 80, 20)))
    assert uneven.win_rate.a_wins.refused == "not_uniform"
    no_ties = report(comparisons("AB", ((30, 20), (20, 30)), (500, 500)))
    assert "ties" not in no_ties.to_dict()["win_rate"]
    assert "Cannot tell yet which" in prose(no_ties)
    assert report(comparisons("ABC", PICKS, (10, 10, 10))).win_rate is None
