"""What the calculator asks and advises, beyond its figures."""

import json

import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main
from viewing import View

LABELS = {"tp": 161, "fp": 21, "fn": 2, "tn": 16}
OPTIONS = ["estimate", *(f"--{name}={n}" for name, n in LABELS.items()), "--run-size=5000"]


@pytest.mark.parametrize("sampling", ["random", "by-verdict", "by-label", "other-run", None])
def test_passes_that_look_like_a_percentage_are_asked_about(sampling):
    given = LABELS | {"run_size": 5000, "run_passes": 94, "sampling": sampling}
    result = jc.estimate(**given)
    assert "94%?" in result.pass_rate.reason
    assert result.judge_rate == result.rogan_gladen == result.pass_rate
    rates = [jc.estimate(**given | answer).judge_rate.value for answer in result.pass_rate.answers]
    assert rates == [0.94, 94 / 5000]


@pytest.mark.parametrize(
    ("counts", "sampling"),
    [
        ((3, 1, 2, 194, 5000, 94), "random"),
        ((161, 21, 2, 16, 104, 94), "random"),
        ((161, 21, 2, 16, 100, 94), "random"),
        ((45, 5, 10, 40, 300, 60), "by-verdict"),
        ((20, 5, 1, 24, 5000, 12), "by-verdict"),
    ],
)
def test_a_likely_count_is_not_asked_about(counts, sampling):
    assert isinstance(jc.estimate(*counts, sampling=sampling).pass_rate, jc.Estimate)


def test_the_second_systems_passes_are_asked_about_too():
    given = LABELS | {"run_size": 5000, "run_passes": 4700, "run_size_b": 800, "run_passes_b": 88}
    result = jc.estimate(**given, sampling="random")
    assert "--run-passes-b 704" in result.to_text()
    assert result.systems["System B"].attenuation is None


@pytest.mark.parametrize(
    ("more", "rate"),
    [
        (["--run-passes=94", "--confirm=percent_or_count"], 94 / 5000),
        (["--run-passes=94 items"], 94 / 5000),
        (["--run-passes=1.9%"], 0.019),
    ],
)
def test_the_command_takes_a_unit_or_a_confirmation(more, rate, capsys):
    assert main([*OPTIONS, *more, "--format=json"]) == 0
    assert json.loads(capsys.readouterr().out)["judge_rate"]["value"] == rate


def test_in_the_page_the_answer_goes_into_the_box(tmp_path):
    view = View("counts", tmp_path).enter(**{name: str(n) for name, n in LABELS.items()})
    view.enter(run_size="5000", sampling="by-verdict", run_passes="94")
    assert view.press("No, 94").typed["run_passes"] == "94 items"
    assert "reports 1.9%" in view.html
    assert "reports 94.0%" in view.enter(run_passes="94").press("Yes, 94%").html


def test_the_planner_asks_too(tmp_path):
    view = View("plan", tmp_path).enter(**{name: str(n) for name, n in LABELS.items()})
    assert "94%?" in view.enter(run_size="5000", sampling="by-verdict", run_passes="94").html
    assert view.enter(run_passes="94 items").invalid == []


@pytest.mark.parametrize(
    ("counts", "sampling", "advice"),
    [
        # 13% of the run's 94% are false passes, and 33% of its 6% false fails.
        ((87, 13, 33, 67, 5000, 4700), "by-verdict", "13 bad responses that it passed"),
        ((67, 33, 13, 87, 5000, 300), "by-verdict", "13 good responses that it failed"),
        # 90% of the run is good: it fails 10% of those, and passes 30% of the other 10%.
        ((90, 30, 10, 70, 5000, 4200), "by-label", "10 good responses that it failed"),
        ((87, 13, 33, 67, 5000, 2500), "random", "33 good responses that it failed"),
    ],
)
def test_the_advice_names_the_error_that_weighs_most_in_the_run(counts, sampling, advice):
    tp, fp, fn, tn, size, passes = counts
    pairs = [("pass", "pass")] * tp + [("pass", "fail")] * fp + [("fail", "pass")] * fn
    pairs += [("fail", "fail")] * tn + [("pass", "")] * passes + [("fail", "")] * (size - passes)
    rows = [{"judge": judge, "human": human} for judge, human in pairs]
    for result in (
        jc.estimate(*counts, sampling=sampling),
        jc.report(rows, judge="judge", human="human", sampling=sampling),
    ):
        assert f"read the {advice}" in result.to_markdown()


@pytest.mark.parametrize(("scale", "verdict"), [(0.1, "smaller than"), (20, "large enough")])
def test_the_gap_that_matters_is_held_against_both_systems_labels(scale, verdict):
    second = {f"{name}_b": round(scale * n) for name, n in LABELS.items()}
    result = jc.estimate(**LABELS, **second, sampling="random", min_change=0.065)
    (gap,) = result.gaps
    assert result.attenuation.resolvable_change.value == pytest.approx((gap.high - gap.low) / 2)
    assert f"6.5 points is {verdict}" in result.to_markdown()
