"""An outcome is declared once, and then works overall, by system, by slice, in a gap and a gate."""

import random

import numpy as np
import pytest

import judge_calibrator as jc
from judge_calibrator.questions.estimands import Estimand
from judge_calibrator.questions.outcomes.declared import FURTHER, Further
from judge_calibrator.stats.outcome import Outcome

ROLES = {"judge": "judge", "human": "human", "id": "id", "system": "system", "slice": "topic"}
ROLES |= {"sampling": "random"}
CRITERIA = ROLES | {"criterion": "criterion"}


def made_up(prompts=150, labelled=1.0, criteria=("tone", "facts", "safety")):
    draw, rows = random.Random(3), []
    for prompt in range(prompts):
        has_label = draw.random() < labelled
        for system, chance in (("old", 0.8), ("new", 0.95)):
            for criterion in criteria:
                good = draw.random() < chance
                stars = draw.choice((4, 5) if good else (1, 2, 3))
                row = {"id": f"q{prompt}", "system": system, "criterion": criterion}
                row["topic"] = ("billing", "travel")[prompt % 2]
                row["judge"] = ("fail", "pass")[good if draw.random() < 0.9 else not good]
                row["human"] = ("fail", "pass")[good] if has_label else ""
                row["score"] = min(5, stars + (draw.random() < 0.3))
                rows.append(row | {"stars": stars if has_label else ""})
    draw.shuffle(rows)
    return rows


def passing_all(rows, **only):
    items = {}
    for row in rows:
        if only.items() <= row.items():
            items.setdefault((row["id"], row["system"]), []).append(row["human"] == "pass")
    return np.mean([all(labels) for labels in items.values()])


def test_all_criteria_passed_is_what_a_count_gives():
    rows = made_up()
    found = jc.report(rows, **CRITERIA).outcomes["all_pass"]
    assert found.overall.value == pytest.approx(passing_all(rows))
    for system, rate in found.systems.items():
        assert rate.value == pytest.approx(passing_all(rows, system=system))
    assert found.slices["topic"]["travel"].value == pytest.approx(passing_all(rows, topic="travel"))
    (gap,) = found.gaps
    lead = passing_all(rows, system=gap.a) - passing_all(rows, system=gap.b)
    assert gap.low < gap.value == pytest.approx(lead)


def test_a_bar_that_each_criterion_clears_can_fail_on_them_all(tmp_path):
    report = jc.report(made_up(), **CRITERIA)
    (saved := tmp_path / "record.json").write_text(report.record_json(), encoding="utf-8")
    for evidence in (report, saved):
        assert jc.gate(evidence, min_pass_rate=0.78).outcome == "pass"
        assert jc.gate(evidence, min_all_pass=0.78).outcome == "fail"
    rules = {"critical_slice": "topic=travel", "baseline": "old", "max_regression": 0.1}
    checked = jc.gate(saved, min_all_pass=0.5, **rules).rules
    found = report.outcomes["all_pass"]
    expected = [found.overall, found.slices["topic"]["travel"], found.systems["new"]]
    assert [rule.figure for rule in checked if rule.rule == "min_all_pass"] == expected
    assert "Passes every criterion, by system" in report.to_text()


def test_a_run_without_labels_never_passes_on_a_records_outcomes(tmp_path):
    saved = tmp_path / "record.json"
    saved.write_text(jc.report(made_up(), **CRITERIA).record_json(), encoding="utf-8")
    run = [
        {key: row[key] for key in CRITERIA.values() if key in row} for row in made_up(labelled=0)
    ]
    assert jc.gate([run, saved], min_all_pass=0.1, **CRITERIA).outcome == "inconclusive"


def test_stopping_at_the_first_fail_changes_nothing():
    rows = made_up()
    failed = {
        (r["id"], r["system"]) for r in rows if (r["criterion"], r["human"]) == ("tone", "fail")
    }
    skipped = [r for r in rows if r["criterion"] == "facts" and (r["id"], r["system"]) in failed]
    truth = passing_all(rows)
    for row in skipped[:6]:
        row["human"] = ""
    assert jc.report(rows, **CRITERIA).outcomes["all_pass"].overall.value == pytest.approx(truth)


@pytest.mark.parametrize("change", ["no id", "a row short", "no sampling"])
def test_all_criteria_passed_is_refused_where_it_would_be_a_guess(change):
    rows, roles = made_up(), dict(CRITERIA)
    if change == "a row short":
        rows.pop()
    else:
        del roles[change.removeprefix("no ")]
        rows = [{k: cell for k, cell in row.items() if k in roles.values()} for row in rows]
    report = jc.report(rows, **roles)
    code = "sampling_not_given" if change == "no sampling" else "not_aligned"
    assert report.outcomes["all_pass"].overall.refused == code
    assert jc.gate(report, min_all_pass=0.1).outcome == "inconclusive"


def scored(**options):
    rows = made_up(criteria=[""], **options)
    return rows, jc.report(rows, **ROLES | {"judge": "score", "human": "stars", "scale": "1-5"})


def test_mean_scores_need_no_pass_mark(tmp_path):
    rows, report = scored()
    found = report.outcomes["mean_score"]
    means = {
        name: np.mean([r["stars"] for r in rows if r["system"] == name]) for name in found.systems
    }
    assert {name: one.value for name, one in found.systems.items()} == pytest.approx(means)
    assert abs(found.gaps[0].value) == pytest.approx(means["new"] - means["old"])
    (saved := tmp_path / "record.json").write_text(report.record_json(), encoding="utf-8")
    assert [jc.gate(saved, min_mean_score=bar).outcome for bar in (3.5, 4.8)] == ["pass", "fail"]
    assert "at least 3.50" in jc.gate(saved, min_mean_score=3.5).to_text()


def test_a_new_outcome_takes_one_declaration(monkeypatch):
    def top_marks(study):
        is_top = study.items.human.score == 5
        return Outcome(is_top, is_top)

    monkeypatch.setitem(FURTHER, "top", Further("Top marks", Estimand(top_marks), lambda _: True))
    rows, report = scored()
    found = report.to_dict()["outcomes"]["top"]
    assert found["systems"]["old"]["value"] == pytest.approx(
        np.mean([row["stars"] == 5 for row in rows if row["system"] == "old"])
    )
    assert report.record.criteria[""].parts("top").overall.value == found["overall"]["value"]
    assert all(f"Top marks{part}" in report.to_text() for part in (", by topic", ": the gaps"))


@pytest.mark.parametrize(
    ("meaning", "bar", "code"),
    [
        ({"scale": "5-1"}, 2, "lower_is_better"),
        ({"scale": "1-5", "pass_to": 2}, 2, "lower_is_better"),
        ({"scale": "1-5"}, 0.8, "off_the_scale"),
    ],
)
def test_a_least_mean_that_the_worst_scores_would_clear_passes_nothing(
    tmp_path, meaning, bar, code
):
    roles = ROLES | {"judge": "score", "human": "stars"} | meaning
    saved = tmp_path / "record.json"
    saved.write_text(jc.report(made_up(criteria=[""]), **roles).record_json(), encoding="utf-8")
    (rule,) = jc.gate(saved, min_mean_score=bar).rules
    assert (rule.outcome, rule.figure.refused) == ("inconclusive", code)


def test_a_criterion_without_labels_is_named():
    rows = [row | {"human": ""} if row["criterion"] == "facts" else row for row in made_up()]
    found = jc.report(rows, **CRITERIA).outcomes["all_pass"].overall
    assert (found.refused, "facts" in found.reason) == ("no_labels", True)


@pytest.mark.parametrize("with_id", [True, False])
def test_labels_drawn_by_one_criterions_verdict_are_weighted_by_it_under_the_others(with_id):
    kinds = [("pass", "pass", 800, 40), ("fail", "fail", 200, 40)]
    rows = [
        {
            "id": f"{verdict}{at}",
            "criterion": criterion,
            "judge": said,
            "human": truth * (at < labels),
        }
        for verdict, truth, items, labels in kinds
        for at in range(items)
        for criterion, said in (("tone", verdict), ("facts", ("pass", "fail")[at % 10 == 9]))
    ]
    roles = {"judge": "judge", "human": "human", "criterion": "criterion", "id": "id"}
    if not with_id:
        del roles["id"]
        rows = [{key: row[key] for key in roles} for row in rows]
    found = jc.report(rows, **roles, sampling="by-verdict").criteria["facts"].pass_rate
    assert found.value == pytest.approx(0.8)
