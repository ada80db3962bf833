"""A verdict survives saving, and a history counts each measurement once."""

import json
import random
from dataclasses import replace

import pytest

import judge_calibrator as jc
from gating import ROLES, Folder, codes, days_ago, outcomes, run, scored
from judge_calibrator.api.sources import load_tables
from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.roles import Roles
from judge_calibrator.study.sampling import Sampling
from judge_calibrator.study.settings import Settings
from viewing import View

EVERY_RULE = {
    "min_pass_rate": 0.7,
    "min_kappa": 0.7,
    "min_class_agreement": 0.85,
    "max_false_acceptance": 0.1,
    "min_decided": 0.97,
    "max_flip_rate": 0.1,
    "max_regression": 0.06,
    "max_age_days": 50,
}


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def some_release(rng, folder):
    """A run, the records given beside it, its keywords and a policy."""
    versions = {"system_version": rng.choice([None, "s1"]), "judge_version": "j1"}
    date = rng.choice([None, days_ago(10), days_ago(70)])
    # A float would seed by its hash, which differs in Pyodide.
    earlier = run(int(1e9 * rng.random()))
    records = [folder.record("earlier.json", earlier, date=date, slice="area", **versions)]
    rate, slip = rng.choice([0.55, 0.8, 0.8, 0.9]), rng.choice([0.02, 0.04, 0.25])
    rows = run(int(1e9 * rng.random()), rate, slip, labels=rng.choice([0, 0, 30, 400, 400]))
    if rng.random() < 0.15:
        rows["label"] = earlier["label"]
    broken = rng.choice([0, 0, 0, 0.03, 0.2])
    rows["grade"] = [None if rng.random() < broken else grade for grade in rows["grade"]]
    keywords = ROLES | {
        "slice": "area",
        "sampling": rng.choice(["random"] * 4 + ["by-verdict", "hand-picked"]),
        "date": rng.choice([None, days_ago(0), days_ago(60), days_ago(200)]),
        "system_version": rng.choice([versions["system_version"]] * 2 + ["s2"]),
        "judge_version": rng.choice(["j1"] * 4 + ["j2", None]),
    }
    policy = {rule: bar for rule, bar in EVERY_RULE.items() if rng.random() < 0.6}
    policy |= {"min_kappa": rng.choice([0.3, 0.7]), "critical_slice": rng.choice([None, "tax"])}
    return rows, records, keywords, policy


def test_a_verdict_survives_saving(folder):
    rng, seen = random.Random(10), set()
    for _ in range(80):
        rows, records, keywords, policy = some_release(rng, folder)
        report = jc.report(rows, **keywords)
        verdict = jc.gate([report, *records], policy)
        by_gate = folder.write("gated.json", verdict.record_json())
        by_report = folder.write("reported.json", report.record_json())
        for again in (
            jc.gate([rows, *records], policy, **keywords),
            jc.gate(by_gate),
            jc.gate(by_gate, policy),
            jc.gate([*records, by_gate], policy, candidate=by_gate),
            jc.gate([by_report, *records], policy, candidate=by_report),
        ):
            assert [(r.subject, r.outcome) for r in again.rules] == [
                (r.subject, r.outcome) for r in verdict.rules
            ]
        kept = json.loads(by_gate.read_text())
        assert (kept["outcome"], kept["policy"]) == (verdict.outcome, verdict.policy)
        seen |= {(rule.rule, rule.outcome) for rule in verdict.rules}
    for rule in EVERY_RULE.keys() - {"max_flip_rate"}:
        assert {(rule, "pass"), (rule, "fail"), (rule, "inconclusive")} <= seen


@pytest.mark.parametrize(("flips", "outcome"), [(0, "pass"), (150, "inconclusive"), (400, "fail")])
def test_a_verdict_on_flips_survives_saving(folder, flips, outcome):
    first = random.Random(1).choices("AB", k=1500)
    second = [{"A": "B", "B": "A"}[side] for side in first[:flips]] + first[flips:]
    rows = {"first": first, "second": second}
    verdict = jc.gate(rows, max_flip_rate=0.1, judge="first", swapped="second")
    assert verdict.outcome == outcome
    assert jc.gate(folder.write("pairs.json", verdict.record_json())).outcome == outcome


def test_a_verdict_on_counts_survives_saving(folder):
    counts = jc.estimate(161, 21, 2, 16, 5000, 4700, sampling="random")
    verdict = jc.gate(counts, min_pass_rate=0.75, min_kappa=0.9, max_age_days=9)
    assert outcomes(verdict) == ["pass", "fail", "inconclusive"]
    assert outcomes(jc.gate(folder.write("c.json", verdict.record_json()))) == outcomes(verdict)


def test_saving_gives_labels_no_date_but_time_still_passes(folder):
    content = json.loads(folder.record("undated.json", run(1)).read_text())
    stamped = folder.write("stamped.json", json.dumps(content | {"date": str(days_ago(0))}))
    assert codes(jc.gate(stamped, max_age_days=30)) == ["no_date"]
    assert jc.gate(stamped, max_age_days=30, date=days_ago(3)).passed
    old = folder.write("old.json", json.dumps(content | {"saved_at": f"{days_ago(120)}T12:00"}))
    assert jc.gate(old, max_age_days=30).outcome == "fail"
    assert codes(jc.gate(old, min_kappa=0.5, min_decided=0.9)) == ["expired"] * 2
    with pytest.raises(jc.InputError, match="no newer"):
        jc.gate(old, max_age_days=30, date=days_ago(0))
    ahead = folder.write("ahead.json", json.dumps(content | {"date": str(days_ago(-400))}))
    assert set(outcomes(jc.gate(ahead, min_kappa=0.5, max_age_days=30))) == {"inconclusive"}


def test_a_policys_own_age_limit_replaces_the_quarter(folder):
    record = folder.record("old.json", run(2), date=days_ago(150))
    assert codes(jc.gate(record, min_kappa=0.5)) == ["expired"]
    assert jc.gate(record, min_kappa=0.5, max_age_days=200).passed


def questioned():
    roles = Roles.parse(judge="grade", human="label", slice="area")
    dataset = build_dataset(load_tables(run(3), {}), roles)
    answers = (
        roles.confirming("odd_labels", "They are real"),
        jc.Answer("It is no label", value_map={"my card is 4111": "blank"}),
    )
    question = jc.Question(
        "odd_labels", 'Many labels are "I said "my card is 4111" twice".', answers
    )
    criteria = {"": replace(dataset.criteria[""], question=question)}
    settings = Settings(Sampling.RANDOM, options={"date": days_ago(1)})
    return jc.Report(replace(dataset, criteria=criteria), settings)


def test_a_question_holds_up_every_rule_and_is_saved_without_its_text(folder):
    report, earlier = questioned(), folder.record("earlier.json", run(4))
    policy = EVERY_RULE | {"critical_slice": "tax", "trusted_class": "pass"}
    saved = folder.write("asked.json", jc.gate([report, earlier], policy).record_json())
    assert "4111" not in json.dumps(json.loads(saved.read_text())["criteria"][""]["question"])
    assert "my card" not in saved.read_text() + report.record_json()
    for verdict in (jc.gate(report, policy), jc.gate(report, policy, baseline="x"), jc.gate(saved)):
        assert outcomes(verdict) == ["inconclusive"] * len(EVERY_RULE)
        assert verdict.to_dict()["questions"][0]["answers"][0] == {"confirm": ["odd_labels"]}
        assert "They are real\n      --confirm odd_labels" in verdict.to_text()
    assert [one.cleared for one in jc.history(saved, min_decided=0.5).passes] == [False]
    assert codes(jc.gate([run(5), saved], max_regression=0.3, **ROLES)) == ["unanswered"]
    assert codes(jc.gate([run(5, labels=0), saved], min_kappa=0, judge="grade")) == ["unanswered"]


def test_an_error_message_stays_out_of_a_record():
    rows = {"grade": ["pass", "fail", "Blocked: my card is 4111"] * 50}
    assert "my card" not in jc.report(rows, judge="grade").record_json()


def test_a_history_says_where_its_bar_came_from(folder):
    plain = [folder.record(f"{seed}.json", run(seed)) for seed in (6, 7)]
    found = jc.history(plain)
    assert (found.bar_from, found.stop) == ("starter", ["cleared_twice"])
    assert "starter policy" in found.to_text()
    gated = folder.write("gated.json", jc.gate(run(8), min_kappa=0.99, **ROLES).record_json())
    found = jc.history([*plain, gated])
    assert (found.bar_from, found.bar) == ("record", {"min_kappa": 0.99})
    assert "cleared_twice" not in found.stop
    assert [one.outcome for one in found.passes] == [None, None, "fail"]
    with pytest.raises(jc.InputError, match="no rule"):
        jc.history(plain, folder.write("empty.toml", "# min_kappa = 0.9"))


@pytest.mark.parametrize("again", [{}, {"id": "case"}, {"prompt_version": "b", "slice": "area"}])
def test_one_measurement_saved_twice_is_one_pass(folder, again):
    rows = run(9)
    longer = {name: rows[name] + more for name, more in run(10, size=99, labels=0).items()}
    longer["case"] = list(range(1599))
    first = folder.record("first.json", rows)
    for repeated in (rows, longer):
        found = jc.history([first, folder.record("second.json", repeated, **again)])
        assert (len(found.passes), found.stop, found.repeats) == (1, [], [str(first)])


def test_a_history_knows_a_record_of_another_judge(folder):
    record = folder.record("scores.json", scored(11), judge_pass_from=4)
    found = jc.history([run(12, labels=0), record], judge="grade")
    assert "other verdicts" in found.expired[0]


def release_tab(folder, rows, *records):
    view = View("files", folder.path).add("run.csv", folder.csv("run.csv", rows).read_text())
    for record in records:
        view.add("judge-record.json", record.read_text())
    return view.enter(**ROLES).send("tab", "Release")


def test_the_page_asks_which_record_and_saves_the_verdict(folder):
    records = [folder.record(f"{rate}.json", run(rate, rate)) for rate in (0.5, 0.9)]
    view = release_tab(folder, run(13, 0.7), *records).enter(policy="max_regression = 0.03")
    assert ">Inconclusive." in view.html
    assert "Compare with judge-record.json (2)" in view.html
    view.send("answer", json.dumps({"baseline": "judge-record.json (2)"}))
    assert ">Fail." in view.html
    assert "Baseline: the record judge-record.json (2)" in view.html
    saved = view.send("save-record").effects[0]["text"]
    reopened = View("files", folder.path).add("kept.json", saved)
    assert ">Fail." in reopened.html
    assert "Judged: the record kept.json" in reopened.html


def test_the_page_names_a_bad_rule_and_uses_no_other_bar(folder):
    view = View("files", folder.path)
    for seed in (14, 15):
        view.add(f"{seed}.json", folder.record(f"{seed}.json", run(seed)).read_text())
    assert "starter policy" in view.regions["report"]
    shown = view.enter(policy="min_kappa = 0.99\nmax_regression = 2").regions["report"]
    assert "max_regression" in shown
    assert "cleared" not in shown
    assert "Judge 14.json against 15.json" in view.enter(policy="max_regression = 0.02").html


def test_the_page_saves_a_first_record_with_its_policy(folder):
    view = release_tab(folder, run(16)).enter(policy="max_regression = 0.03")
    saved = folder.write("first.json", view.send("save-record").effects[0]["text"])
    assert json.loads(saved.read_text())["policy"] == {"max_regression": 0.03}
    assert codes(jc.gate(saved)) == ["no_baseline"]
