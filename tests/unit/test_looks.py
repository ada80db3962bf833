"""Checking again after more labels: the boundary, and who counts the looks."""

import json
import math
from statistics import NormalDist

import pytest

import judge_calibrator as jc
from gating import ROLES, Folder, codes, run
from judge_calibrator.stats.binomial import wilson
from judge_calibrator.stats.looks import allowing_for_skew, level_at

COUNTS = (161, 21, 2, 16, 5000, 4700)
BAR = {"min_pass_rate": 0.79}


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def so_far(rows, labels):
    """The same run, with only its first labels."""
    kept = [at for at, label in enumerate(rows["label"]) if label][:labels]
    return rows | {"label": [one if at in kept else None for at, one in enumerate(rows["label"])]}


def test_the_boundary_is_the_documented_one():
    assert level_at(0.95, 1, 5000) == 0.95
    z = math.sqrt(1.3 * 1.96**2 + 3.3) - 0.583 / 2
    assert level_at(0.95, 4, 250) == pytest.approx(2 * NormalDist().cdf(z) - 1, abs=1e-5)


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
@pytest.mark.parametrize("labels", [0, 30, 10**15])
def test_a_later_look_is_never_laxer(level, labels):
    levels = [level_at(level, look, labels) for look in (1, 2, 3, 50, 10**9)]
    assert levels == sorted(levels)
    assert level < levels[1] <= levels[-1] < 1


def test_only_the_side_that_faces_the_end_is_widened():
    score = wilson(90, 100, 0.99)
    value, low, high = allowing_for_skew(score, 0.99)
    assert (value, low) == score[:2]
    deviance = 2 * (90 * math.log(0.9 / high) + 10 * math.log(0.1 / (1 - high)))
    assert deviance == pytest.approx(6.635 + 3 * (2 * high - 1), abs=0.01)


def test_a_pass_at_the_first_look_need_not_be_one_at_the_third():
    counts = jc.estimate(*COUNTS, sampling="random")
    assert jc.gate(counts, min_pass_rate=0.78).passed
    later = jc.gate(counts, min_pass_rate=0.78, look=3)
    assert (later.outcome, later.look, later.to_dict()["look"]) == ("inconclusive", 3, 3)
    assert "look=4 (--look 4)" in later.rules[0].reason
    assert "95% interval" not in later.to_text()


def test_rules_on_labels_widen_and_the_headline_and_the_verdicts_do_not():
    rows = run(1)
    bars = BAR | {"min_kappa": 0.5, "min_class_agreement": 0.5, "max_false_acceptance": 0.3}
    bars |= {"critical_slice": "tax", "min_decided": 0.5}
    first, later = (jc.gate(rows, bars, slice="area", look=k, **ROLES).rules for k in (1, 5))
    for one, other in zip(first, later, strict=True):
        assert (other.figure.margin > one.figure.margin) == (one.rule != "min_decided")
    assert jc.report(rows, look=5, **ROLES).pass_rate == jc.report(rows, **ROLES).pass_rate
    assert jc.gate(jc.report(rows, slice="area", **ROLES), bars, look=5).rules == later


@pytest.mark.parametrize("named", [{}, {"id": "case"}])
def test_an_earlier_record_counts_the_looks(folder, named):
    rows, records = run(2), []
    for look, labels in enumerate((50, 100, 400), 1):
        now = so_far(rows, labels)
        verdict = jc.gate([now, *records[-1:]] if records else now, BAR, **ROLES | named)
        assert (verdict.look, codes(verdict)) == (look, [None])
        records.append(folder.write(f"{look}.json", verdict.record_json()))
        assert jc.gate([now, *records], BAR, **ROLES | named).look == look
    assert jc.gate(records, BAR).look == 3
    assert [json.loads(one.read_text())["format_version"] for one in records] == [1, 2, 2]
    assert jc.gate([run(3), records[0]], BAR, **ROLES | named).look == 1


def test_an_earlier_look_is_no_baseline(folder):
    rows, keywords = run(2), ROLES | {"max_regression": 0.2, "id": "case"}
    earlier = folder.record("earlier.json", so_far(rows, 100), id="case")
    assert codes(jc.gate([rows, earlier], **keywords)) == ["own_record"]
    verdict = jc.gate([rows, earlier, folder.record("old.json", run(3), id="case")], **keywords)
    assert (verdict.look, verdict.outcome) == (2, "pass")
    assert verdict.baseline.name.endswith("old.json")


def test_a_saved_record_cannot_take_a_later_look(folder):
    rows = run(2)
    first, second = (folder.record(f"{n}.json", so_far(rows, n)) for n in (100, 400))
    assert codes(jc.gate([first, second], BAR)) == ["uncounted_look"]
    for setting in ({"look": 2}, {"target": "this-run"}):
        with pytest.raises(jc.InputError, match="give the rows"):
            jc.gate(second, BAR, **setting)


def test_a_baseline_widens_too_and_has_the_same_target(folder):
    old, keywords = folder.record("old.json", run(3, labels=40)), ROLES | {"max_regression": 0.1}
    first, later = (
        jc.gate([run(4, labels=1500), old], look=k, **keywords).rules[0].figure for k in (1, 9)
    )
    # Nearly all the doubt is the baseline's, and z has grown from 1.96 to over 3.
    assert later.margin > 1.4 * first.margin
    assert codes(jc.gate([run(4), old], target="this-run", **keywords)) == ["other_target"]


def test_gaps_say_why_they_are_wider():
    names = ("tp_b", "fp_b", "fn_b", "tn_b", "run_size_b", "run_passes_b")
    other = dict(zip(names, (150, 25, 5, 20, 5000, 4500), strict=True))
    said = " ".join(jc.estimate(*COUNTS, **other, sampling="random", look=2).to_text().split())
    assert "as this is look 2" in said
    assert "look=3 (--look 3)" in said
