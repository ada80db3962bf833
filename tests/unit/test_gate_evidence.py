"""The gate passes only on evidence about the thing that is being released."""

import itertools
import json

import pytest

import judge_calibrator as jc
from gating import ROLES, Folder, codes, days_ago, outcomes, run, scored
from judge_calibrator.cli import main

UNLABELLED = {"judge": "grade"}
OPTIONS = [f"--{name}={value}" for name, value in ROLES.items()]


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def answered(data, given, index=0):
    """The gate again, with an answer to its question."""
    (question,) = jc.gate(data, **given).questions
    return jc.gate(data, **given | question.answers[index])


@pytest.mark.parametrize("order", list(itertools.permutations(["worse", "better"])))
def test_two_records_are_never_told_apart_by_their_order_or_age(folder, order):
    rates = {"worse": 0.6, "better": 0.85}
    paths = {name: folder.record(f"{name}.json", run(name, rates[name])) for name in order}
    given = list(paths.values())
    asked = jc.gate(given, max_regression=0.03)
    assert (asked.exit_code, asked.judged) == (3, None)
    found = [jc.gate(given, max_regression=0.03, **one) for one in asked.questions[0].answers]
    assert {one.judged.name: one.outcome for one in found} == {
        str(paths["worse"]): "fail",
        str(paths["better"]): "pass",
    }
    assert jc.gate(given, min_pass_rate=0.7).outcome == "inconclusive"
    assert jc.gate(given, min_pass_rate=0.7, candidate=paths["worse"]).outcome == "fail"
    assert jc.gate(paths["worse"], max_regression=0.03, baseline=paths["better"]).outcome == "fail"


def test_three_records_take_two_answers(folder):
    paths = [folder.record(f"{n}.json", run(n, rate)) for n, rate in enumerate((0.7, 0.9, 0.5))]
    given = {"max_regression": 0.03}
    given |= jc.gate(paths, **given).questions[0].answers[0]
    assert [answered(paths, given, index).outcome for index in (0, 1)] == ["fail", "pass"]


def test_every_format_says_what_was_judged_against_what(folder):
    before, now = folder.record("before.json", run(1)), folder.csv("now.csv", run(2))
    verdict = jc.gate([now, before], max_regression=0.2, **ROLES)
    for text in (verdict.to_text(), verdict.to_markdown(), verdict.to_html()):
        assert "Judged: now.csv" in text
        assert "before.json" in text
    found = json.loads(verdict.to_json())
    assert (found["judged"]["name"], found["baseline"]["name"]) == ("now.csv", str(before))
    assert jc.gate(before, min_kappa=0.5).to_dict()["baseline"] is None


@pytest.mark.parametrize(
    "saved_with", [{}, {"id": "case"}, {"slice": "area"}, {"confidence": 0.9, "owner": "evals"}]
)
def test_a_run_is_never_its_own_baseline(folder, saved_with):
    rows = run(3, 0.6)
    own, real = folder.record("own.json", rows, **saved_with), folder.record("real.json", run(4))
    for keywords in ({}, {"id": "case"}, {"baseline": own}):
        assert codes(jc.gate([rows, own], max_regression=0.1, **ROLES | keywords)) == ["own_record"]
    assert jc.gate([rows, own, real], max_regression=0.1, **ROLES).outcome == "fail"
    copy = folder.write("copy.json", own.read_text())
    assert codes(jc.gate([own, copy], max_regression=0.1)) == ["own_record"]


@pytest.mark.parametrize("ids", list(itertools.product([None, "case"], repeat=2)))
def test_labels_of_another_version_are_refused(folder, ids):
    old = run(5, 0.9)
    record = folder.record("one.json", old, system_version="one", id=ids[0])
    reused = old | {"grade": run(6, 0.7)["grade"]}
    given = ROLES | {"id": ids[1], "min_pass_rate": 0.8, "min_decided": 0.9}
    for version in ("two", None):
        verdict = jc.gate([reused, record], **given, system_version=version)
        assert codes(verdict) == ["same_labels", None]
        assert outcomes(verdict) == ["inconclusive", "pass"]
    assert answered([reused, record], given).passed
    assert jc.gate([run(7, 0.9), record], **given, system_version="two").passed


def test_the_baselines_labels_cannot_show_a_change(folder):
    old = run(5, 0.9)
    data = [old | {"grade": run(6, 0.7)["grade"]}, folder.record("old.json", old)]
    assert codes(jc.gate(data, max_regression=0.1, **ROLES)) == ["same_labels"]


def test_old_labels_do_not_take_a_new_date(folder):
    record = folder.record("old.json", run(8), date=days_ago(60))
    verdict = jc.gate([run(8), record], max_age_days=30, date=days_ago(0), **ROLES)
    assert verdict.outcome == "fail"
    unlabelled = {"max_age_days": 30, "date": days_ago(0), **UNLABELLED}
    assert jc.gate([run(9, labels=0), record], **unlabelled).outcome == "fail"
    assert jc.gate(run(9, labels=0), **unlabelled).outcome == "inconclusive"
    with pytest.raises(jc.InputError, match="date"):
        jc.gate(record, max_age_days=30, date=days_ago(0))


@pytest.mark.parametrize(
    ("then", "now", "code"),
    [
        ({"rubric_version": "a"}, {"rubric_version": "b"}, "other_version"),
        ({"dataset_version": "a"}, {"dataset_version": "b"}, "other_version"),
        ({"confidence": 0.6}, {}, "other_confidence"),
        ({"value_map": "human:n/a=fail"}, {}, "other_pass_rule"),
        ({"stratum": "area", "shares": "tax=0.9,law=0.1"}, {"stratum": "area"}, "other_shares"),
        ({}, {"judge": "second", "human": "tone"}, "other_columns"),
        ({}, {"criterion": "kind"}, "other_criterion"),
        ({"judge_version": "a"}, {"judge": "second", "pass_label": "pass"}, None),
    ],
)
def test_a_baseline_must_measure_the_same_thing(folder, then, now, code):
    rows = run(11)
    rows |= {"second": rows["grade"], "tone": rows["label"], "kind": ["tone"] * 1500}
    record = folder.record("then.json", run(10), **then)
    verdict = jc.gate([rows, record], max_regression=0.2, **ROLES | now)
    assert (codes(verdict), verdict.passed) == ([code], code is None)
    for question in verdict.questions:
        keywords = ROLES | now | question.answers[0]
        assert jc.gate([rows, record], max_regression=0.2, **keywords).passed


def test_a_criterion_cannot_pass_by_going_missing(folder):
    record = folder.record("both.json", run(12), criterion="area")
    rows = run(13) | {"area": ["tax"] * 1500}
    verdict = jc.gate([rows, record], max_regression=0.2, criterion="area", **ROLES)
    assert outcomes(verdict) == ["pass", "inconclusive"]


def test_a_strong_baseline_does_not_carry_the_candidate_over_the_bar():
    old, new = run(14, 0.97), run(15, 0.65)
    rows = {name: old[name] + new[name] for name in ("grade", "label")}
    rows["model"] = ["old"] * 1500 + ["new"] * 1500
    policy = {"min_pass_rate": 0.75, "max_regression": 0.45, "baseline": "old"}
    assert outcomes(jc.gate(rows, policy, system="model", **ROLES)) == ["pass", "fail", "pass"]


@pytest.mark.parametrize(
    ("rows", "keywords", "code"),
    [
        (scored(21, labels=0), {"judge_pass_from": 4}, None),
        (scored(21, labels=0), {"pass_from": 4, "scale": "1-5"}, None),
        (scored(21, labels=0), {"judge_pass_from": 3.5}, "other_pass_rule"),
        (scored(21, labels=0), {}, "other_pass_rule"),
        (scored(21, labels=0), {"judge_pass_from": 4, "criterion": "area"}, "other_criterion"),
        (scored(21, labels=0), {"judge_pass_from": 4, "parser_version": "p"}, "expired"),
        (scored(21, 10, labels=0), {"judge_pass_from": 4}, "other_verdicts"),
        (run(21, labels=0), {}, "other_verdicts"),
        ({"mini": scored(21)["grade"]}, {"judge": "mini", "judge_pass_from": 4}, "other_judge"),
    ],
)
def test_a_record_vouches_only_for_what_it_was_made_on(folder, rows, keywords, code):
    record = folder.record("judge.json", scored(20), judge_pass_from=4)
    verdict = jc.gate([rows, record], min_kappa=0.5, min_decided=0.9, **UNLABELLED | keywords)
    assert codes(verdict)[:2] == [code, None]
    assert outcomes(verdict)[:2] == ["inconclusive" if code else "pass", "pass"]


def test_a_run_must_name_the_versions_that_its_record_does(folder):
    data = [run(23, labels=0), folder.record("judge.json", run(22), prompt_version="p3")]
    given = {"min_kappa": 0.5, **UNLABELLED}
    assert codes(jc.gate(data, **given)) == ["version_not_given"]
    assert answered(data, given).passed


def test_a_bar_for_the_labels_alone_is_not_asked_of_a_run_without_them(folder):
    rows = run(24)
    rows["label"] = [label and {"pass": 5, "fail": 2}[label] for label in rows["label"]]
    record = folder.record("judge.json", rows, pass_from=4, scale="1-5")
    assert jc.gate([run(25, labels=0), record], min_kappa=0.5, **UNLABELLED).passed


def test_only_a_setting_that_may_be_idle_can_be_confirmed_away(folder):
    record = folder.record("judge.json", scored(20), judge_pass_from=4, value_map="n/a=1")
    data, given = [scored(21, labels=0), record], {"min_kappa": 0.5, **UNLABELLED}
    assert answered(data, given | {"judge_pass_from": 4}, 1).passed
    other_bar = given | {"judge_pass_from": 3.5, "confirm": "other_pass_rule"}
    assert codes(jc.gate(data, **other_bar)) == ["other_pass_rule"]
    assert answered(data, other_bar).passed


def test_judges_in_long_form_go_by_name(folder):
    roles = {"judge_name": "by", "id": "case"}
    record = folder.record("elm.json", run(26) | {"by": ["elm"] * 1500}, **roles)
    for name, code in (("elm", None), ("fir", "other_judge")):
        rows = run(27, labels=0) | {"by": [name] * 1500}
        assert codes(jc.gate([rows, record], min_kappa=0.5, **UNLABELLED | roles)) == [code]


def test_of_several_records_only_one_may_fit_or_the_gate_asks(folder):
    rows, given = run(30, labels=0), {"min_kappa": 0.7, **UNLABELLED}
    fits = folder.record("fits.json", run(28))
    other = folder.record("other.json", run(29) | {"big": run(29)["grade"]}, judge="big")
    assert jc.gate([rows, fits, other], **given).vouched_by.name == str(fits)
    data = [rows, fits, folder.record("also.json", run(31))]
    assert codes(jc.gate(data, **given)) == ["which_record"]
    assert answered(data, given).passed


@pytest.mark.parametrize(
    "named",
    [{"judge": "mini"}, {"judge_version": "x"}, {"pass_label": "fail"}, {"cluster": "area"}],
)
def test_a_record_says_nothing_of_what_it_was_not_made_with(folder, named):
    record = folder.record("judge.json", run(32), date=days_ago(1))
    policy = {"min_kappa": 0.5, "min_decided": 0.9, "max_age_days": 9}
    assert jc.gate(record, policy, **ROLES).passed
    assert set(outcomes(jc.gate(record, policy, **named))) == {"inconclusive"}


def test_a_level_that_is_asked_for_is_never_replaced_by_the_records(folder):
    record = folder.record("loose.json", run(33), confidence=0.5)
    assert main(["gate", str(record), "--min-kappa=0.5"]) == 0
    assert main(["gate", str(record), "--min-kappa=0.5", "--confidence=0.95"]) == 2


@pytest.mark.parametrize("message", ["HTTP 503: try later", "timeout", "Overloaded"])
@pytest.mark.parametrize("share", [1, 0.4])
def test_error_messages_are_not_decisions(folder, message, share):
    grades = run(35)["grade"]
    broken = round(share * len(grades))
    rows = {"grade": [message] * broken + grades[broken:]}
    record = folder.record("judge.json", run(34))
    (rule,) = jc.gate([rows, record], min_decided=0.9, **UNLABELLED).rules
    assert (rule.outcome, rule.figure.value) == ("fail", pytest.approx(1 - share))
    assert not jc.gate(rows, min_decided=0.9, **UNLABELLED).passed


def test_the_flip_rate_is_the_runs_own(folder):
    def pairs(seed, labels):
        rows = run(seed, 0.5, labels=labels)
        sides = {"pass": "A", "fail": "B", None: None}
        return {name: [sides[cell] for cell in rows[name]] for name in ("grade", "label")}

    then = pairs(36, 400)
    record = folder.record("pairs.json", then | {"again": then["grade"]}, swapped="again")
    policy = {"min_kappa": 0.5, "min_decided": 0.9, "max_flip_rate": 0.1}
    assert jc.gate(record, policy).passed
    verdict = jc.gate([pairs(37, 0), record], policy, **UNLABELLED)
    assert outcomes(verdict) == ["pass", "pass", "inconclusive"]


def test_a_wide_interval_leans_neither_way_and_every_rule_says_why(folder):
    record = folder.record("few.json", run(38, labels=25, slip=0.3))
    rows = run(39, labels=25, slip=0.3)
    policy = {"max_regression": 0.05, "min_kappa": 0.95, "min_decided": 0.5, "max_age_days": 5}
    verdict = jc.gate([rows, record], policy, date=days_ago(1), **ROLES)
    assert outcomes(verdict) == ["fail", "pass", "inconclusive", "pass"]
    assert all(rule.reason for rule in verdict.rules)
    assert "either way" in verdict.rules[2].reason
    assert "probably" not in verdict.to_text()


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *itertools.product(["max_regression", "max_false_acceptance", "max_flip_rate"], [1, 2]),
        *itertools.product(["min_kappa", "max_age_days"], ["high", True, [1], -3, float("nan")]),
        ("min_pass_rate", 80),
        ("max_age_days", 1.5),
        ("baseline", ""),
        ("baseline", ["a", "b"]),
        ("baseline", "missing.json"),
        ("critical_slice", {"area": "tax"}),
        ("date", days_ago(-1)),
    ],
)
def test_a_bad_value_names_its_rule(key, value):
    with pytest.raises(jc.InputError) as raised:
        jc.gate(run(40), **{"min_kappa": 0.5, "max_regression": 0.1, **ROLES, key: value})
    assert raised.value.field == key


def test_options_add_to_a_policy_and_never_replace_it_unsaid():
    policy = {"min_kappa": 0.99, "critical_slice": ["tax"]}
    verdict = jc.gate(run(41), policy, min_kappa=0.5, critical_slice="law", slice="area", **ROLES)
    assert verdict.policy == {"min_kappa": 0.5, "critical_slice": ["tax", "law"]}
    assert "min_kappa = 0.99" in verdict.notes[0]


def test_the_command_saves_a_verdict_and_asks_with_exit_3(folder, capsys):
    before, now = folder.record("before.json", run(42)), folder.csv("now.csv", run(43, 0.5))
    saved = folder.path / "now.json"
    rules = ["--max-regression=3%", f"--save-record={saved}"]
    assert main(["gate", str(now), *OPTIONS, *rules, f"--baseline={before}"]) == 1
    assert main(["gate", str(saved)]) == 1
    assert main(["gate", str(before), str(saved), "--max-regression=3%"]) == 1
    saved.unlink()
    assert main(["gate", str(before), str(folder.record("b.json", run(44))), *rules]) == 3
    assert "--baseline" in capsys.readouterr().out
    assert not saved.exists()


def test_a_baseline_named_by_the_policy_is_not_overwritten(folder):
    before, now = folder.record("before.json", run(45)), folder.csv("now.csv", run(46, 0.5))
    policy = folder.write("policy.toml", f"max_regression = 0.03\nbaseline = '{before}'")
    command, kept = ["gate", str(now), *OPTIONS, f"--policy={policy}"], before.read_text()
    assert main(command) == 1
    assert [main([*command, f"--{to}={before}"]) for to in ("save-record", "output")] == [2, 2]
    assert before.read_text() == kept


def test_a_baseline_that_is_idle_or_failed_does_not_go_unsaid(folder):
    verdict = jc.gate(run(47, 0.5), min_pass_rate=0.8, **ROLES)
    failed = folder.write("failed.json", verdict.record_json())
    with pytest.raises(jc.InputError, match="does nothing without max_regression"):
        jc.gate(run(48), min_kappa=0.5, baseline=failed, **ROLES)
    assert "failed its own gate" in jc.gate([run(48), failed], max_regression=0.1, **ROLES).notes[0]
