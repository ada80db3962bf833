"""What follows from the declarations, seen from outside: types, imports, a new role, the docs."""

import json
import os
import re
import shutil
import subprocess
import sys

import pandas

from buildtools import reference, result_reference
from buildtools.workspace import ROOT
from frozen.cases import CASES

PROGRAM = """\
from pathlib import Path
import judge_calibrator as jc

jc.report("a.csv", judge=["a", "b"], human="c", sampling="random", settings=Path("s.toml"))
jc.report({}, scale=range(1, 6), pass_from=4, value_map={"Tie": 0}, tokens={"a": (1500, 300)})
jc.estimate(161, 21, 2, 16, 5000, "94%", confidence=0.9, confirm=["percent_or_count"])
jc.plan(run_size=5000, pass_rate=0.8, sensitivity=0.9, specificity=0.8, prices="1/5")
jc.sample("a.csv", judge="a", allocate="score", size=100)
jc.gate("a.csv", {"min_kappa": 0.6}, min_pass_rate=0.8, baseline=Path("old.json"), human="c")
jc.report("a.csv", humna="c")  # wrong
jc.report("a.csv", sampling="randon")  # wrong
jc.report("a.csv", human=["a", "b"])  # wrong
jc.report("a.csv", min_kappa=0.6)  # wrong
jc.estimate(161, 21, 2, 16, sampling="randon")  # wrong
jc.plan(marign=0.02)  # wrong
jc.sample("a.csv", human="c")  # wrong
jc.history("a.json", min_kapa=0.6)  # wrong
jc.reprot("a.csv")  # wrong

report, result = jc.report("a.csv"), jc.estimate(161, 21, 2, 16)
value: float = report.agreement.kappa.require().value + result.pass_rate.require().value
value = report.systems["a"].pass_rate.require().value + report.gaps[0].require().value
value = report.criteria["tone"].slices["topic"]["tax"].kappa.require().value
size: int = jc.sample("a.csv").size + jc.plan().forecast.draws["random"].labels  # wrong
size = jc.sample("a.csv").size + len(report.table("slices"))
report.pas_rate  # wrong
result.pas_rate  # wrong
report.criteria["tone"].pas_rate  # wrong
report.systems["a"].pas_rate  # wrong
report.raters.alpah  # wrong
report.pass_rate.value  # wrong
report.table("slice")  # wrong
jc.gate("a.csv").rules[0].outcom  # wrong
jc.history("a.json").passes[0].clear  # wrong
"""
WITH_A_NEW_ROLE = """\
import inspect, json, pathlib
import judge_calibrator as jc
from judge_calibrator.cli import main
from judge_calibrator.options import settings
from viewing import View

rows = "verdict,label,why\\n" + "pass,pass,a\\nfail,fail,b\\npass,,c\\n" * 20
pathlib.Path("run.csv").write_text(rows)
pathlib.Path("s.toml").write_text(settings.dumps({"made_up_role": "why"}))
words = ["report", "run.csv", "--judge=verdict", "--human=label", "--output=out.txt"]
main([*words, "--made-up-role=why", "--save-record=typed.json"])
main([*words, "--settings=s.toml", "--save-record=saved.json"])
view = View("files", pathlib.Path()).add("run.csv", rows).enter(made_up_role="why")
records = [json.loads(pathlib.Path(f"{name}.json").read_text()) for name in ("typed", "saved")]
print(json.dumps({
    "command": [record["columns"]["made_up_role"] for record in records],
    "read": jc.report("run.csv", judge="verdict", made_up_role="WHY").rows.columns["made_up_role"],
    "signature": "made_up_role" in inspect.signature(jc.gate).parameters,
    "page": ["A made-up role" in view.html, view.shows("made_up_role")],
}))
"""


def python(*arguments, package=ROOT / "py", cwd=ROOT):
    paths = os.pathsep.join(map(str, [package, ROOT / "tests"]))
    environment = os.environ | {"PYTHONPATH": paths}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def test_a_type_checker_rejects_each_slip_and_nothing_else(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    said = python("-m", "mypy", tmp_path / "program.py", package=tmp_path).stdout
    wrong = {n for n, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")}
    assert set(map(int, re.findall(r"program\.py:(\d+): error", said))) == wrong, said


def test_options_and_settings_load_without_numpy():
    code = "import sys, judge_calibrator.options.settings; print('numpy' in sys.modules)"
    assert python("-c", code).stdout == "False\n"


def test_a_plan_from_counts_loads_no_file_reader():
    words = "plan --tp 161 --fp 21 --fn 2 --tn 16 --run-size 5000 --run-passes 4700"
    code = (
        "import sys; from judge_calibrator.cli import main\n"
        f"main('{words} --sampling random --min-pass-rate 0.8'.split())\n"
        "print(*sys.modules)"
    )
    loaded = python("-c", code).stdout
    assert "questions.plan.stated" in loaded
    assert "judge_calibrator.read" not in loaded


def test_a_plain_report_loads_nothing_for_draws_revisions_or_reading(tmp_path):
    (tmp_path / "run.csv").write_text("verdict,label\n" + "1,1\n0,0\n1,0\n1,\n" * 30)
    code = (
        "import sys, judge_calibrator as jc\n"
        "jc.report('run.csv', judge='verdict', human='label', sampling='random').to_text()\n"
        "print(*sys.modules)"
    )
    loaded = python("-c", code, cwd=tmp_path).stdout
    assert "questions.agreement.disagreements" in loaded
    unused = r"labelling\.(?!record)|revis|examples|development|propose|document\.reading|markdown"
    assert [name for name in loaded.split() if re.search(unused, name)] == []


def test_a_new_role_is_one_declaration(tmp_path):
    package = shutil.copytree(ROOT / "py/judge_calibrator", tmp_path / "py/judge_calibrator")
    path, opening = (
        package / "options/declared.py",
        "class ReportColumns(TypedDict, total=False):\n",
    )
    role = '    made_up_role: Annotated[Column, Option("A made-up role", "for this test")]\n'
    path.write_text(path.read_text("utf-8").replace(opening, opening + role), "utf-8")
    ran = python("-c", WITH_A_NEW_ROLE, package=package.parent, cwd=tmp_path)
    assert ran.returncode == 0, ran.stderr
    wanted = {
        "command": ["why", "why"],
        "read": ["why"],
        "signature": True,
        "page": [True, ["why"]],
    }
    assert json.loads(ran.stdout) == wanted


def test_every_attribute_of_a_result_is_documented():
    documented = {
        f"{path}.{one.name}": one.doc
        for result, path in result_reference.result_classes().items()
        for one in result_reference.attributes(result)
    }
    assert {"report.systems[name].pass_rate", "plan.forecast.split.judge_fails"} <= {*documented}
    assert [name for name, doc in documented.items() if not doc] == []


def test_a_table_goes_straight_into_a_data_frame():
    frame = pandas.DataFrame(CASES["report: two systems"]().table("systems")).set_index("system")
    assert list(frame.index) == ["model-0", "model-1"]
    assert (frame.pass_rate_low < frame.pass_rate).all()
    assert frame.pass_rate_refused.isna().all()


def test_the_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.current(), "python3 build.py reference"
