"""Results as a program sees them: attributes, a figure's value, reprs and tables."""

import csv
import io
import pickle
from pathlib import Path
from typing import get_args

import pytest

import judge_calibrator as jc
from judge_calibrator.api.files import ReportTable

SAVED = Path(__file__).with_name("saved_v1")
COUNTS = (161, 21, 2, 16, 5000, 4700)
ROLES = {"judge": ["one", "two"], "rater": ["ann", "bo", "cy"], "sampling": "random", "id": "id"}


def rows(size=1200):
    """Made up. Each says the truth but for every so many items; a fifth have labels."""

    def said(at, every):
        return "pass" if (at % 11 < 7) != (at % every == 0) else "fail"

    return [
        {"id": at, "model": "ab"[at % 2], "topic": "xyz"[at % 3], "aspect": "uv"[at % 4 // 2]}
        | {"one": said(at, 7), "two": said(at, 13), "text": f"secret {at}"}
        | {n: said(at, k) * (at % 5 == 0) for n, k in (("ann", 17), ("bo", 19), ("cy", 23))}
        for at in range(size)
    ]


@pytest.fixture(scope="module")
def report():
    return jc.report(rows(), system="model", slice="topic", text="text", **ROLES)


def test_a_refusal_raises_with_its_reason_where_a_number_is_asked_for():
    rate = jc.estimate(*COUNTS, sampling="random").pass_rate
    assert rate.require() is rate
    refusal = jc.estimate(*COUNTS, sampling="hand-picked").pass_rate
    for ask in (refusal.require, lambda: refusal.value, lambda: refusal.low):
        with pytest.raises(jc.RefusalError, match="hand_picked") as raised:
            ask()
        assert refusal.reason in str(raised.value)
        assert pickle.loads(pickle.dumps(raised.value)).refusal == refusal
    assert not hasattr(refusal, "value")


def test_each_key_of_the_json_is_an_attribute_that_dir_lists(report):
    drawn = jc.sample(rows(), judge="one", size=20)
    gate, history = jc.gate(report, min_kappa=0.1), jc.history(SAVED / "record.json")
    counts = (function(*COUNTS, sampling="random") for function in (jc.estimate, jc.plan))
    for result in (report, drawn, gate, history, *counts):
        assert {*result.to_dict()} - {*dir(result)} == {"format_version"}
        assert repr(result).startswith(f"{type(result).__name__}(")
        assert len(repr(result)) < 200


def test_reprs_are_short(report):
    result = jc.estimate(*COUNTS, sampling="random")
    assert repr(result.pass_rate) == "Estimate(value=0.837, low=0.785, high=0.876)"
    assert "pass_rate=Refusal(refused='sampling_not_given')" in repr(jc.estimate(*COUNTS))
    assert repr(jc.Estimate(0.9996)) == "Estimate(value=0.9996)"
    assert len(repr(report.gaps[0])) < 120


@pytest.mark.parametrize("name", get_args(ReportTable))
def test_each_table_is_flat_and_square_and_holds_no_text(report, name):
    if name in ("classes", "outcomes", "outcome_gaps"):
        graded = {"j": [1, 2, 3, 3] * 30, "h": [1, 2, 3, 2] * 30, "s": [*"abc"] * 40}
        report = jc.report(graded, judge="j", human="h", scale="1-3", system="s")
    if name == "tags":
        noted = {"j": [1, 0], "h": [0, 0], "n": ["secret #tone", "#length"]}
        report = jc.report(noted, judge="j", human="h", note="n", include_text=True)
    if name in ("revision", "revised_items"):
        revised = {"j": [1, 0, 0], "b": [0, 1, 0], "h": [1, 1, 0], "t": ["secret"] * 3}
        report = jc.report(revised, judge="j", before="b", human="h", text="t")
    table = report.table(name)
    assert len({tuple(row) for row in table}) == 1
    assert all(isinstance(c, str | int | float | None) for row in table for c in row.values())
    assert "secret" not in str(table)


def test_a_table_holds_what_the_json_does(report):
    assert {*get_args(ReportTable)} == {*report.TABLES}
    found, (row, *_) = report.to_dict()["slices"]["topic"]["x"], report.table("slices")
    assert (row["column"], row["slice"], row["labels"]) == ("topic", "x", found["labels"])
    assert [row["kappa"], row["kappa_low"], row["kappa_high"]] == [*found["kappa"].values()]
    (gap,) = report.table("gaps")
    assert (gap["value"], gap["a"]) == (report.gaps[0].value, report.gaps[0].a)
    listed = csv.DictReader(io.StringIO(report.disagreements_csv().lstrip("\ufeff")))
    assert report.table("disagreements") == list(listed)
    assert len(report.table("disagreements")) == report.disagreements.total > 25


def test_a_refusal_stays_in_its_table():
    result = jc.estimate(*COUNTS, sampling="random", run_size_b=900, run_passes_b=700)
    first, second = result.table("systems")
    assert (first["pass_rate_refused"], round(first["pass_rate"], 3)) == (None, 0.837)
    assert (second["pass_rate_refused"], second["pass_rate"]) == ("no_labels", None)
    assert second["pass_rate_reason"] == result.systems["System B"].pass_rate.reason
    assert [(gap["refused"], gap["value"]) for gap in result.table("gaps")] == [("no_labels", None)]


def test_several_criteria_are_kept_apart():
    report = jc.report(rows(), criterion="aspect", slice="topic", **ROLES)
    assert report.pass_rate.refused == report.agreement.kappa.refused == "several_criteria"
    with pytest.raises(AttributeError, match=r"under criteria\[name\]"):
        _ = report.slices
    rates = {row["criterion"]: row["pass_rate"] for row in report.table("criteria")}
    assert rates == {name: one.pass_rate.value for name, one in report.criteria.items()}
    assert [row["criterion"] for row in report.table("slices")] == [*"uuuvvv"]
    assert report.table("systems") == []
    assert [(r["outcome"], r["refused"]) for r in report.table("outcomes")] == [
        ("all_pass", "not_aligned")
    ]
    assert repr(report) == "Report(criteria=['u', 'v'])"
    with pytest.raises(jc.InputError, match="Did you mean slices"):
        report.table("slice")


def test_the_tables_of_the_other_results():
    plan = jc.plan(*COUNTS, sampling="random", minutes=2)
    assert {row["draw"]: row["labels"] for row in plan.table("forecast")}["random"] == 456
    assert [row["recall"] for row in plan.table("recalls")] == ["sensitivity", "specificity"]
    assert plan.table("costs")[0]["hours"] == pytest.approx((456 - 200) * 2 / 60)
    (rule,) = jc.gate(SAVED / "record.json", min_pass_rate=0.3).table("rules")
    assert (rule["outcome"], rule["figure"]) == ("pass", pytest.approx(0.58))
    (first,) = jc.history(SAVED / "record.json").table("passes")
    assert (first["versions_prompt_version"], round(first["kappa"], 3)) == ("v1", 0.793)
    strata = jc.sample(rows(), judge="one", size=30, allocate="verdict").table("strata")
    assert [sum(row[key] for row in strata) for key in ("items", "batch")] == [1200, 30]
