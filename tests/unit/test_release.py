import datetime
import doctest
import json
import random

import pytest

import judge_calibrator as jc
from judge_calibrator.api import release
from judge_calibrator.cli import main
from viewing import View

ROLES = {"judge": "verdict", "human": "label", "slice": "topic", "sampling": "random"}


def rows(tp=280, fp=20, fn=20, tn=80, run=(3000, 1000), topic="a"):
    """The labels stay the same for as long as tp + fn and fp + tn do."""
    verdicts = [1] * tp + [0] * fn + [1] * fp + [0] * tn + [1] * run[0] + [0] * run[1]
    labels = [1] * (tp + fn) + [0] * (fp + tn) + [None] * sum(run)
    return {"verdict": verdicts, "label": labels, "topic": [topic] * len(labels)}


def both(first, second):
    return {name: first[name] + second[name] for name in first}


def outcomes(verdict):
    return [rule.outcome for rule in verdict.rules]


@pytest.fixture
def save(tmp_path):
    def saved(data, **keywords):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.json"
        path.write_text(jc.report(data, **ROLES | keywords).record_json())
        return path

    return saved


# 20 of 100 bad responses are let through: Wilson's interval is 13.3% to 28.9%.
@pytest.mark.parametrize(
    ("bar", "outcome", "code"),
    [(0.29, "pass", 0), (0.28, "inconclusive", 3), (0.14, "inconclusive", 3), (0.13, "fail", 1)],
)
def test_a_rule_goes_by_its_interval(tmp_path, bar, outcome, code):
    assert jc.gate(rows(), max_false_acceptance=bar, **ROLES).outcome == outcome
    data, policy = tmp_path / "run.json", tmp_path / "policy.toml"
    data.write_text(json.dumps(rows()))
    policy.write_text(f"max_false_acceptance = {bar}")
    options = [f"--{name}={value}" for name, value in ROLES.items()]
    assert main(["gate", str(data), *options, f"--policy={policy}"]) == code
    assert main(["gate", str(data), *options, f"--max-false-acceptance={100 * bar:.0f}%"]) == code


def test_the_labels_asked_for_settle_the_rule():
    (rule,) = jc.gate(rows(), max_false_acceptance=0.25, **ROLES).rules
    times = 1 + rule.more_labels / 400
    for share, outcome in ((1, "pass"), (0.7, "inconclusive")):
        more = rows(*(round(cell * times * share) for cell in (280, 20, 20, 80)))
        assert jc.gate(more, max_false_acceptance=0.25, look=2, **ROLES).outcome == outcome


@pytest.mark.parametrize("sampling", ["hand-picked", "other-run", None])
def test_nothing_passes_or_fails_on_a_chosen_set(sampling):
    bars = {"min_pass_rate": 0.1, "min_kappa": 0.99, "min_class_agreement": 0.1, "min_decided": 0.5}
    verdict = jc.gate(rows(run=(0, 0)), bars, **ROLES | {"sampling": sampling})
    assert set(outcomes(verdict)) == {"inconclusive"}
    assert not verdict


def test_classes_and_critical_slices():
    data = both(rows(), rows(30, 9, 0, 1, (390, 10), topic="b"))
    verdict = jc.gate(data, max_false_acceptance=0.4, critical_slice="b", **ROLES)
    assert outcomes(verdict) == ["pass", "fail"]
    assert outcomes(jc.gate(data, min_class_agreement=0.85, **ROLES)) == ["pass", "fail"]
    assert jc.gate(data, min_class_agreement=0.85, trusted_class="pass", **ROLES).passed


@pytest.mark.parametrize(
    "policy",
    [
        {},
        {"min_kapa": 0.5},
        {"min_kappa": 60},
        {"critical_slice": "a"},
        {"min_kappa": 0.5, "critical_slice": "absent"},
        {"max_regression": 0.1},
    ],
)
def test_a_policy_that_cannot_be_checked_is_an_error(policy):
    with pytest.raises(jc.InputError):
        jc.gate(rows(), policy, **ROLES)


def test_regression_against_a_record_or_a_system(save):
    worse = rows(180, 20, 20, 180, (2000, 2000), topic="b")
    baseline = save(rows())
    assert jc.gate([worse, baseline], max_regression=0.05, **ROLES).outcome == "fail"
    alike = rows(275, 22, 22, 81)
    assert jc.gate([alike, baseline], max_regression=0.1, **ROLES).outcome == "pass"
    systems = {"system": "topic", "max_regression": 0.05, **ROLES}
    assert jc.gate(both(rows(), worse), baseline="a", **systems).outcome == "fail"
    assert jc.gate(both(rows(), worse), baseline="b", **systems).outcome == "pass"


def days_ago(days):
    return datetime.date.today() - datetime.timedelta(days)


def test_age_and_expiry(save):
    assert jc.gate(rows(), max_age_days=30, **ROLES).outcome == "inconclusive"
    record = save(rows(), date=days_ago(40), prompt_version="v1")
    assert outcomes(jc.gate(record, min_kappa=0.5, max_age_days=30)) == ["pass", "fail"]
    assert jc.gate(record, min_kappa=0.5, prompt_version="v2").outcome == "inconclusive"
    assert "quarter" in jc.history(save(rows(), date=days_ago(93))).expired[0]
    assert not jc.history(save(rows(), date=days_ago(92))).expired


def test_a_record_vouches_for_the_judge_until_it_drifts_and_never_corrects_a_run(save):
    record, bars = save(rows()), {"min_pass_rate": 0.1, "min_kappa": 0.5}
    same, drifted = (
        {"verdict": rows(0, 0, 0, 0, run)["verdict"]} for run in ((740, 260), (900, 100))
    )
    assert outcomes(jc.gate([same, record], bars, judge="verdict")) == ["inconclusive", "pass"]
    assert "drifted" in jc.gate([drifted, record], bars, judge="verdict").rules[1].reason
    with pytest.raises(jc.InputError, match="holds no rows"):
        jc.report([same, record], judge="verdict", sampling="random")


def test_the_stopping_rules(save):
    def stop(*caught, **policy):
        records = [save(rows(fp=100 - tn, tn=tn, run=(0, 0))) for tn in caught]
        return jc.history(records, **policy).stop

    assert stop(30, 80) == []
    assert stop(30, 80, 95) == ["cleared_twice"]
    assert stop(30, 32, 34) == ["plateau"]
    assert stop(10, 30, 50, 70, min_kappa=0.95) == ["same_labels"]


def test_a_gain_that_costs_a_slice_is_called_out(save):
    before = both(rows(280, 60, 20, 40, (0, 0)), rows(60, 1, 0, 29, (0, 0), "b"))
    after = both(rows(295, 5, 5, 95, (0, 0)), rows(60, 18, 0, 12, (0, 0), "b"))
    records = [save(before), save(after)]
    assert "Kappa is up overall, but false acceptance in topic=b" in " ".join(
        jc.history(records).setbacks
    )
    assert not jc.history([records[0], records[0]]).setbacks


def test_a_record_holds_no_text_and_a_damaged_one_is_named(save):
    data = rows() | {"text": [f"secret-{n}" for n in range(4400)]}
    record = save(data, text="text", id="text", include_text=True)
    whole = record.read_text()
    assert "secret" not in whole
    assert len(whole) < 5000
    rng = random.Random(5)
    for _ in range(150):
        at = rng.randrange(35, len(whole))
        record.write_text(whole[:at] + rng.choice(["", "9", "x", "[]"]) + whole[at + 1 :])
        try:
            assert jc.history(record).to_html()
        except jc.InputError:
            continue


def test_readiness_follows_the_evidence():
    def met(**keywords):
        return {one.check for one in jc.report(data, **ROLES | keywords).readiness if one.met}

    data = rows() | {"a": rows()["label"], "b": rows()["label"]}
    gained = met(rater=["a", "b"], rubric_version="3", owner="evals") - met()
    assert gained == {
        "A rubric with a version",
        "Independent raters",
        "The raters agree",
        "An owner",
    }


def test_the_page_gates_saves_and_reopens(tmp_path):
    view = View("files", tmp_path).add("run.json", json.dumps(rows())).enter(sampling="random")
    view.send("tab", "Release").send("starter")
    assert 'data-figure="gate">Pass.' in view.html
    assert "Did you mean min_kappa" in view.enter(policy="min_kapa = 0.5").html
    record = view.enter(policy="", prompt_version="v1").send("save-record").effects[0]["text"]
    reopened = View("files", tmp_path).add("record.json", record)
    assert "has not expired" in reopened.html
    assert "has expired" in reopened.enter(prompt_version="v2").html
    again = jc.report(rows(fp=10, tn=90), **ROLES).record_json()
    assert "cleared twice running" in reopened.add("again.json", again).html


def test_docstring_example():
    assert doctest.testmod(release) == (0, 3)
