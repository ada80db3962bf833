import random
import re
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import judge_calibrator as jc
from judge_calibrator.questions.learn import lessons
from judge_calibrator.questions.learn.lessons import Scenario
from judge_calibrator.stats import corrections, simulation
from judge_calibrator.stats.exact import exact_coverage
from viewing import View


@pytest.fixture
def view(tmp_path):
    return View("learn", tmp_path)


def figure(view, key):
    markup = re.search(f'data-figure="{key}">(.*?)</div>', view.html)[1]
    return re.sub("<.*?>", "", markup)


@pytest.mark.parametrize(
    ("k", "n", "key", "bounds"),
    [
        ("91", "241", "wald", "31.6 to 43.9"),
        ("91", "241", "wilson", "31.9 to 44.0"),
        ("91", "241", "clopper_pearson", "31.6 to 44.2"),
        ("239", "241", "wilson", "97.0 to 99.8"),
        ("10", "10", "wilson", "72.2 to 100.0"),
        ("10", "10", "wald", "no interval"),
        ("0", "1", "clopper_pearson", "0.0 to 97.5"),
    ],
)
def test_published_intervals(view, k, n, key, bounds):
    assert figure(view.enter(lesson="intervals", k=k, n=n), key).endswith(bounds)


def test_published_exact_coverage():
    wald, wilson, exact = exact_coverage(241, np.arange(1, 500) / 500, 0.95)
    assert (round(wald.min(), 2), round(wilson.min(), 2)) == (0.38, 0.92)
    assert exact.min() >= 0.95


@pytest.mark.parametrize(
    ("name", "passed", "caught"),
    [
        ("Haiku, direct", 91, 221),
        ("Haiku, reasoned", 240, 254),
        ("Sonnet, direct", 239, 254),
        ("Sonnet, reasoned", 239, 256),
    ],
)
def test_presets_show_their_published_counts(view, name, passed, caught):
    view.send("preset", name)
    shown = [int(count) for count in re.findall(r"<small>(\d+) ·", view.html)]
    assert shown == [passed, 259 - caught, 241 - passed, caught]
    assert figure(view, "reported").startswith(f"{(passed + 259 - caught) / 5:.1f}%")
    assert figure(view, "corrected").startswith("48.2%")
    assert view.typed["pass_rate"] == "48.2"


@pytest.mark.parametrize(
    "scenario",
    [
        Scenario(0.8, 0.95, 0.5, 200, 5000),
        Scenario(0.9, 0.9, 0.6, 40, 50),
        Scenario(0.5, 0.5, 0.5, 12, 10),
    ],
)
def test_each_replication_gets_what_the_calculator_would_say(scenario):
    replications = simulation.replicate(scenario.rates, scenario.labels, scenario.run_size, 40)
    found = lessons.intervals(scenario, replications)
    assert len(found) == 5
    for place, counts in enumerate(np.array(replications).T.tolist()):
        result = jc.estimate(*counts, sampling="random")
        for key, interval in found.items():
            said = [getattr(getattr(result, key), end, None) for end in ("low", "high")]
            bounds = [interval.low[place], interval.high[place]]
            assert bounds == pytest.approx(np.array(said, float), nan_ok=True), (counts, key)


def test_a_near_perfect_judge_leaves_the_textbook_methods_without_an_interval(view):
    view.enter(lesson="promise", sensitivity="100", specificity="100")
    assert view.html.count("never answers") == 2


def test_every_corner_of_the_sliders_answers(view):
    for lesson, *rates in product(("judge", "promise"), *[("0", "100")] * 3):
        slid = dict(zip(("pass_rate", "sensitivity", "specificity"), rates, strict=True))
        answer = view.enter(lesson=lesson, labels="2", run_size="2", **slid).regions["answer"]
        assert "data-figure" in answer
        assert "nan" not in answer


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"lesson": "intervals", "k": "300"}, "k"),
        ({"lesson": "intervals", "n": "1,000,000"}, "n"),
        ({"labels": ""}, "labels"),
        ({"lesson": "promise", "run_size": "<b>"}, "run_size"),
    ],
)
def test_bad_input_is_named_and_the_old_answer_goes(view, typed, field):
    view.send().enter(**typed)
    assert view.invalid == [field]
    assert view.regions[f"problem-{field}"]
    assert "data-figure" not in view.html
    assert "<b>" not in view.html


@pytest.mark.parametrize("method", [corrections.plain_ppi, corrections.rogan_gladen])
def test_a_correction_is_the_same_on_arrays_as_in_exact_fractions(method):
    draw = random.Random(0).randint
    tables = [[draw(1, 9) * 10**power for power in (3, 0, 0, 3)] for _ in range(50)]
    # A run that passes at the judge's sensitivity puts Rogan–Gladen at exactly 1.
    counts = [(tp, fp, fn, tn, 9973 * (tp + fn), 9973 * tp) for tp, fp, fn, tn in tables]
    exact = [method(*one) for one in counts]
    together = method(*np.array(counts, np.float64).T)
    assert all(isinstance(one.value, Fraction) for one in exact)
    assert together.value.tolist() == [float(one.value) for one in exact]
    assert together.variance == pytest.approx([float(one.variance) for one in exact])
