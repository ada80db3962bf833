"""Releases that must not pass, through the command, the library and the page."""

import json
import shlex

import pytest

import judge_calibrator as jc
from judge_calibrator.answers import as_options
from judge_calibrator.cli import main
from judge_calibrator.options import RULES
from viewing import View

pytestmark = pytest.mark.public_data

A = {"judge": "verdict", "human": "label", "sampling": "random"}
DROP = {"max_regression": 0.05}
KAPPA = {"min_kappa": 0.6}
CASES = [
    ("candidate.json baseline.json", DROP, 3),
    ("baseline.json candidate.json", DROP, 3),
    ("baseline.json candidate.json", DROP | {"baseline": "baseline.json"}, 1),
    ("new.csv candidate.json", A | DROP, 3),
    ("new.csv candidate.json baseline.json", A | DROP, 1),
    ("new.csv baseline.json candidate.json", A | DROP, 1),
    ("all_errors.csv baseline.json", {"judge": "verdict", "min_decided": 0.95}, 1),
    ("random_1to5.csv baseline.json", {"judge": "verdict"} | KAPPA, 3),
    ("other_judge.csv baseline.json", {"judge": "cheap_judge"} | KAPPA, 3),
    ("baseline.json", KAPPA | {"judge_version": "other"}, 3),
    (
        "run_v2.csv labels_v1.csv v1.json",
        A | {"id": "id", "system_version": "v2", "min_pass_rate": 0.82},
        3,
    ),
    ("new.csv baseline.json", A | {"max_regression": 1}, 2),
    ("old.csv", A | {"date": "2072-01-01", "max_age_days": 30}, 2),
    ("old.csv baseline.json", A | KAPPA, 0),
]
SHOWN = {0: ">Pass.", 1: ">Fail.", 2: "One thing to settle", 3: ">Inconclusive."}


@pytest.fixture
def cases(public_data, monkeypatch):
    monkeypatch.chdir(public_data.parent / "cases" / "gate")
    return public_data.parent / "cases" / "gate"


@pytest.mark.parametrize(("files", "keywords", "code"), CASES)
def test_the_command_and_the_library(cases, files, keywords, code):
    assert main(["gate", *shlex.split(files), *as_options(keywords)]) == code
    if code == 2:
        with pytest.raises(jc.InputError):
            jc.gate(files.split(), **keywords)
    else:
        assert jc.gate(files.split(), **keywords).exit_code == code


@pytest.mark.parametrize(("files", "keywords", "code"), CASES)
def test_the_page(cases, tmp_path, files, keywords, code):
    view = View("files", tmp_path)
    for name in files.split():
        view.add(name, (cases / name).read_text())
    policy = "\n".join(f"{k} = {json.dumps(v)}" for k, v in keywords.items() if k in RULES)
    view.enter(policy=policy, **{k: v for k, v in keywords.items() if k not in RULES})
    assert SHOWN[code] in view.send("tab", "Release").regions["report"]
