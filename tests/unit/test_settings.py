"""One file of settings serves every function, and what is given beside it wins."""

import json
import random

import pytest

import judge_calibrator as jc
from gating import ROLES, Folder, days_ago, run, scored
from judge_calibrator.cli import main
from judge_calibrator.options import settings

COUNTS = (161, 21, 2, 16, 5000, 4700)
GUESSES = {"pass_rate": 0.8, "sensitivity": 0.9, "specificity": 0.8}
READING = {"judge": "grade", "slice": "area", "scale": "1-5", "judge_pass_from": 4}
FOR_REPORT = ROLES | READING | {"confidence": 0.9, "max_false_acceptance": 0.1}


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def test_one_file_serves_every_function(folder):
    rows, policy, inference = (
        scored(1),
        {"min_pass_rate": 0.7},
        {"sampling": "random", "confidence": 0.9},
    )
    costs = {"tokens": "1500/300", "prices": "grade=1/5"}
    chosen = FOR_REPORT | costs | GUESSES | {"margin": 0.02, "size": 30, "policy": policy}
    path = folder.write("s.toml", settings.dumps(chosen))
    for saved, given in [
        (jc.report(rows, settings=path), jc.report(rows, **FOR_REPORT, **costs)),
        (jc.gate(rows, settings=path), jc.gate(rows, policy, **ROLES | READING | inference)),
        (jc.sample(rows, settings=path), jc.sample(rows, **READING, size=30)),
        (jc.estimate(*COUNTS, settings=path), jc.estimate(*COUNTS, **inference)),
        (jc.plan(*COUNTS, settings=path), jc.plan(*COUNTS, **inference, margin=0.02)),
        (
            jc.plan(run_size=900, settings=path),
            jc.plan(run_size=900, **GUESSES | inference, margin=0.02),
        ),
    ]:
        assert saved.to_dict() == given.to_dict()


def test_what_is_given_wins():
    rows, saved = scored(1), FOR_REPORT | {"confidence": 0.8}
    for given, as_if in [
        ({"confidence": 0.95}, {}),
        ({"slice": None}, {}),
        ({"judge_pass_to": 2}, {"judge_pass_from": None}),
    ]:
        found = jc.report(rows, settings=saved, **given)
        assert found.to_dict() == jc.report(rows, **saved | given | as_if).to_dict()
        assert found.to_dict() != jc.report(rows, settings=saved).to_dict()


def test_a_saved_rule_gives_way_to_a_policy_and_that_to_a_keyword():
    counts = jc.estimate(*COUNTS, sampling="random")
    saved = {"min_pass_rate": "50%", "min_kappa": 0.1}
    assert jc.gate(counts, settings=ROLES | saved).passed

    def bars(*policy, **keywords):
        return {one.rule: one.bar for one in jc.gate(counts, *policy, **keywords).rules}

    assert bars(settings=saved) == {"min_pass_rate": 0.5, "min_kappa": 0.1}
    assert bars({"min_kappa": 0.2}, settings=saved) == {"min_pass_rate": 0.5, "min_kappa": 0.2}
    assert bars(settings={"policy": saved}, min_kappa=0.3) == {
        "min_pass_rate": 0.5,
        "min_kappa": 0.3,
    }
    assert bars({"min_kappa": 0.2}, settings={"policy": saved}) == {"min_kappa": 0.2}


def test_a_draw_is_not_read_by_what_was_saved_of_other_labels(folder):
    rows = run(2, size=300, labels=100)
    upside_down = {"human:pass": "fail", "human:fail": "pass"}
    saved = ROLES | {"sampling": "hand-picked", "value_map": upside_down, "size": 60}
    data = folder.csv("run.csv", rows)
    drawn = jc.sample(data, settings=saved)
    items = list(drawn.record.rows)
    labels = [rows["grade"][drawn.record.rows[item]] for item in items]
    sheet = folder.csv("sheet.csv", {"item": items, "label": labels})
    files = [data, sheet, folder.write("draw.json", drawn.record_json())]
    result = jc.report(files, settings=saved)
    assert result.to_dict() == jc.report(files).to_dict()
    assert (result.counts.fp, result.counts.fn, result.counts.labels) == (0, 0, 60)
    assert jc.gate(files, settings=saved, min_pass_rate=0.5).passed


def test_what_holds_of_one_set_of_data_is_not_saved():
    of_this_data = {"confirm": "placeholder", "date": days_ago(3), "tp": 9, "include_text": True}
    assert settings.loads(settings.dumps(ROLES | of_this_data)).keys() == ROLES.keys()


def test_text_survives_exactly():
    rng = random.Random(3)
    letters = [*"aZ9 .,=#[]{}'\"\\\n\r\t\0\x7f\x85\u2028\ufeff\ufffdéß日😀", '"""', "\\u0041"]
    for _ in range(200):
        text = "".join(["<", *rng.choices(letters, k=rng.randrange(12)), ">"])
        chosen = {"rubric": f" {text}\n", "human": text, "judge": [text]}
        chosen |= {"value_map": {text: text}, "policy": {"critical_slice": [text]}}
        assert settings.loads(settings.dumps(chosen).encode()) == chosen


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_editors_save_them(encoding):
    assert settings.loads('human = "Prüfer"\r\n'.encode(encoding)) == {"human": "Prüfer"}


def test_another_encoding_may_spoil_a_comment_but_no_name():
    assert settings.loads('# Prüfer\nhuman = "a"'.encode("cp1252")) == {"human": "a"}
    with pytest.raises(jc.InputError, match="UTF-8"):
        settings.loads('human = "Prüfer"'.encode("cp1252"))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("marign = 0.02", "Did you mean margin?"),
        ("margin = 2", "margin: Give a value from 0.001 to 0.5: 2% is 0.02"),
        ("[policy]\nmin_kapa = 0.6", "Did you mean min_kappa?"),
        ("[reprot]\nhuman = 'a'", "Did you mean report?"),
        ("[report]\nmargin = 0.02", "It is for plan"),
        ("report = 1", "as a table"),
        ("settings = 'other.toml'", "no such setting"),
        ("human = { a = 1 }", "human: Give a name"),
        ("format_version = 2", "newer version"),
        ("human = ", "not valid TOML"),
        ("#" * 100_001, "at most 100,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named_even_in_another_functions_key(folder, text, said):
    with pytest.raises(jc.InputError) as caught:
        jc.estimate(*COUNTS, settings=folder.write("s.toml", text))
    assert caught.value.field == "settings"
    assert said in caught.value.problem


def test_the_command_takes_settings_and_never_writes_over_them(folder, capsys):
    rows, policy = run(1), folder.write("policy.toml", "min_pass_rate = 0.5")
    text = settings.dumps(ROLES | {"confidence": 0.8, "policy": policy})
    data, path = folder.csv("run.csv", rows), folder.write("s.toml", text)
    words = [str(data), f"--settings={path}"]
    assert main(["report", *words, "--confidence=90", "--format=json"]) == 0
    wanted = jc.report(rows, **ROLES, confidence=0.9).to_dict()["pass_rate"]
    assert json.loads(capsys.readouterr().out)["pass_rate"] == wanted
    assert main(["gate", *words]) == 0
    for command, output in [
        *(("report", f"--{name}={path}") for name in ("output", "save-record", "disagreements")),
        ("sample", f"--output={path}"),
        ("gate", f"--output={policy}"),
    ]:
        assert main([command, *words, output]) == 2
        assert "is an input" in capsys.readouterr().err
    assert (path.read_text(), policy.read_text()) == (text, "min_pass_rate = 0.5")


def test_a_version_keeps_its_digits_and_is_not_saved(folder):
    path = folder.write("s.toml", "judge_version = 1.10\nconfidence = 90")
    record = jc.report(run(1), **ROLES, settings=path).record
    assert (record.versions, record.confidence) == ({"judge_version": "1.10"}, 0.9)
    assert "judge_version" not in settings.loads(settings.dumps({"judge_version": "1.10"}))


@pytest.mark.parametrize(
    "text", ["min_kappa = 0.9\n[policy]\nmin_kappa = 0.1", "max_false_acceptance = 0.5"]
)
def test_a_bar_that_could_be_meant_two_ways_is_refused(folder, text):
    with pytest.raises(jc.InputError, match=r"\[policy\]"):
        jc.gate(run(1), **ROLES, settings=folder.write("s.toml", text))


@pytest.mark.parametrize("command", ["report", "gate"])
@pytest.mark.parametrize("kept", ["p.toml", "base.json"])
def test_no_output_replaces_a_file_that_the_settings_name(tmp_path, monkeypatch, command, kept):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run.csv").write_text("judge,human\n" + "pass,pass\nfail,fail\npass,\n" * 20)
    (tmp_path / "base.json").write_text("kept")
    rules = 'max_regression = 0.1\nbaseline = "base.json"'
    (tmp_path / "p.toml").write_text(rules)
    named = 'policy = "p.toml"' if kept == "p.toml" or command == "gate" else f"[policy]\n{rules}"
    (tmp_path / "s.toml").write_text(f'judge = "judge"\nhuman = "human"\n{named}')
    before = (tmp_path / kept).read_text()
    assert main([command, "run.csv", "--settings=s.toml", f"--output={kept}"]) == 2
    assert (tmp_path / kept).read_text() == before
