"""The checks can fail: estimators and flags with a known fault are rejected, and for that fault."""

import numpy as np
import pytest

import judge_calibrator as jc
from measured import rewrite
from validity.__main__ import in_markdown
from validity.harness import (
    MADE_UP,
    REAL,
    hold_to_the_standard,
    simulation,
    simulations,
    spread,
    surprises,
)
from validity.shortfalls import SHORTFALLS
from validity.standard import Interval, Labels, Ratio, Z, false_alarm, found

ERROR, LABELS = 0.05, Labels.at(100, 0.5)


def normal(rng, draws, width=1.0, refused=0.0, shift=0.0, code="too_few", labels=LABELS):
    """A normal estimate of zero, whose exact interval is stretched by `width`."""
    for value in rng.normal(shift * ERROR, ERROR, draws):
        figure = jc.Estimate(value, value - width * Z * ERROR, value + width * Z * ERROR)
        figure = jc.Refusal(code, "") if rng.random() < refused else figure
        yield Interval("mean", figure, 0, labels, unbiased=True)


def rows_of(observe, *settings, draws=200):
    return simulation(settings, draws)(observe).run(settings, draws)


def failures(observe, *settings, draws=200):
    rows = rows_of(observe, *settings, draws=draws)
    return {check.name for row in rows for check in row.checks if check.fails}


@pytest.mark.parametrize(
    ("setting", "draws", "expected"),
    [
        ((1.0,), 2000, set()),
        ((0.7,), 100, {"worst coverage", "low average"}),
        ((0.92,), 4000, {"low average"}),
        ((1.17,), 4000, {"high average"}),
        ((1.6,), 100, {"width"}),
        ((1.0, 0.1), 100, {"refusals"}),
        ((1.0, 1.0), 150, {"refusals"}),
        ((1.1, 0.0, 0.4), 2000, {"bias"}),
    ],
)
def test_a_faulty_estimator_is_rejected(setting, draws, expected):
    assert failures(normal, setting, draws=draws) == expected


def test_one_narrow_setting_cannot_hide_among_sound_ones():
    sound = [(1.05 + at / 1000,) for at in range(30)]
    assert failures(normal, *sound, (0.65,)) == {"worst coverage"}


def test_an_empty_class_excuses_only_as_many_refusals_as_it_explains():
    rare = Labels.at(100, 0.98)
    assert failures(normal, (1.0, 0.13, 0.0, "no_human_fails", rare)) == set()
    assert failures(normal, (1.0, 0.13, 0.0, "too_few", rare)) == {"refusals"}
    assert failures(normal, (1.0, 0.3, 0.0, "no_human_fails", rare)) == {"refusals"}


def test_several_figures_cover_only_together():
    def three(rng, draws):
        for each in zip(*(normal(rng, draws) for _ in range(3)), strict=True):
            yield Interval("all", [one.figure for one in each], [0, 0, 0], LABELS)

    assert "low average" in failures(three, ())


@pytest.mark.parametrize(
    ("kind", "share", "fails"),
    [
        (false_alarm, 0.03, False),
        (false_alarm, 0.15, True),
        (found, 0.9, False),
        (found, 0.6, True),
    ],
)
def test_a_noisy_or_a_blind_flag_is_rejected(kind, share, fails):
    assert bool(failures(lambda rng, draws: [kind("flag", rng.random(draws) < share)], ())) == fails


def test_a_width_over_its_baseline_is_rejected():
    def widths(rng, draws, ratio):
        yield Ratio("width", rng.normal(ratio, 0.05, draws), np.ones(draws), each=1.02)

    assert failures(widths, (0.99,)) == set()
    assert failures(widths, (1.05,)) == {"average", "worst setting"}
    assert failures(widths, (0.8,), (1.05,)) == {"worst setting"}


WIDE = {("mean", "width"): (1.6, "It is too wide."), ("mean", "high average"): (1, "So it covers.")}


@pytest.mark.parametrize(
    ("setting", "said"),
    [((1.6,), None), ((1.0,), "no longer"), ((3.0,), "is worse"), ((1.6, 0.2), "refusals")],
)
def test_a_known_shortfall_is_strict_and_excuses_nothing_else(monkeypatch, setting, said):
    monkeypatch.setitem(SHORTFALLS, "normal", WIDE)
    outcome = pytest.fail.Exception if said else pytest.xfail.Exception
    with pytest.raises(outcome, match=said or "mean: width") as raised:
        hold_to_the_standard(simulation([setting], 1500)(normal), whole_grid=True)
    assert raised.type is outcome


def test_a_simulation_that_observes_nothing_fails():
    assert surprises(rows_of(lambda rng, draws: [], ()), {}, whole_grid=False)


def test_each_shortfall_belongs_to_one_simulation():
    names = [one.name for one in simulations(*(MADE_UP | REAL).values())]
    assert len(set(names)) == len(names)
    assert SHORTFALLS.keys() <= set(names)


def test_a_thinned_grid_keeps_every_level():
    settings = spread(6, [1, 2, 3], "ab", range(6))
    assert [len(set(levels)) for levels in zip(*settings, strict=True)] == [3, 2, 6]


def test_a_table_shows_refusals_and_shortfalls_and_replaces_only_its_own(tmp_path):
    page, other = tmp_path / "page.md", "<!-- measured: b -->\nkept\n<!-- end -->\n"
    page.write_text(f"<!-- measured: a -->\nstale\n<!-- end -->\n{other}")
    rewrite("a", in_markdown(rows_of(normal, (1.6, 1.0), (1.6,)), WIDE), page)
    text = page.read_text("utf-8")
    assert "| 2 × 200 |" in text
    assert "| 50.0% | **falls short**: high average, width, refusals |" in text
    assert "- It is too wide." in text
    assert "stale" not in text
    assert text.endswith(other)
    with pytest.raises(LookupError):
        rewrite("c", "", page)
