"""Markup, formulas and terminal escapes in anything that a user names stay text in every output."""

import csv
import html
import io
import json
import re
import shlex
from random import Random

import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main
from judge_calibrator.questions.sections import CONTENTS
from judge_calibrator.release.record import VERSIONS
from judge_calibrator.web.workspace.form import in_boxes
from stressing import POLICY, SOUND, Elements, as_csv
from viewing import View

HOSTILE = "=\"'><x-y onx=1>[a](b.c)`c`|\x1b[2J\x9b\u202e"
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202e]")


def named(name):
    return f"{HOSTILE}{name}"


def hostile_table(kind):
    random, size = Random(1), 400
    names = {"classes": [*map(named, "pqr")], "scores": [*"12345"], "pairs": ["A", "B"]}[kind]
    truth = random.choices(names, k=size)

    def voice(blank=0.0):
        said = [one if random.random() < 0.8 else random.choice(names) for one in truth]
        return ["" if random.random() < blank else one for one in said]

    def groups(*kinds):
        return random.choices([*map(named, kinds)], k=size)

    roles = {
        "judge": [[named("junk"), *voice()[1:]], voice(), voice()],
        "rater": [voice(0.3), voice(0.3), voice(0.3)],
        "id": [[named(n) for n in range(size)]],
        "text": [groups("short", "a longer text")],
        "slice": [groups("s", "t")],
    }
    if kind == "pairs":
        roles["swapped"] = [voice()]
    else:
        roles |= {"system": [groups("x", "y", "z")], "stratum": [groups("u", "v")]}
        roles["probe"] = [[""] * size]
    if kind == "scores":
        roles["criterion"] = [groups("c", "d")]
    keywords = {role: [named(f"{role}{n}") for n in range(len(c))] for role, c in roles.items()}
    columns = {n: c for role in roles for n, c in zip(keywords[role], roles[role], strict=True)}
    if "probe" in roles:
        columns = {name: cells + cells[:40] for name, cells in columns.items()}
        columns[named("probe0")][size:] = [named("padding")] * 40
    keywords = {role: names if len(names) > 1 else names[0] for role, names in keywords.items()}
    keywords |= {name: named(name) for name in (*VERSIONS, "owner")}
    keywords |= {name: SOUND[name] for name in ("tokens", "prices", "max_false_acceptance")}
    keywords |= {
        "classes": {"pass_label": named("p"), "judge_family": named("x")},
        "scores": {"pass_from": "4"},
        "pairs": {},
    }[kind]
    return columns, keywords | {"sampling": "random"}


def check_html(markup):
    for tag, attributes in Elements(markup).found:
        assert tag != "x-y"
        assert "onx" not in attributes
        assert "b.c" not in attributes.get("href", "")
    assert not CONTROL.search(re.sub("<[^>]*>", "", markup))


def check_sheet(sheet):
    assert not CONTROL.search(sheet)
    cells = [cell for row in csv.reader(io.StringIO(sheet[1:])) for cell in row]
    assert any("x-y" in cell for cell in cells)
    assert not [cell for cell in cells if cell.startswith("=")]


def check_formats(result):
    check_html(result.to_html())
    assert not CONTROL.search(result.to_text() + result.to_markdown() + result.to_json())
    json.loads(result.to_json())
    outside_code = re.sub(r"\n\n(    .*\n)+", "\n", result.to_markdown())
    assert not re.search(r"<x-y|\[a\]|`|\|\\x1b", re.sub(r"\\[^x]", "", outside_code))


@pytest.fixture(scope="module")
def reports():
    made = []
    for kind in ("classes", "scores", "pairs"):
        columns, keywords = hostile_table(kind)
        made.append(jc.report(columns, include_text=True, **keywords))
    columns, keywords = hostile_table("classes")
    revised = {"judge": keywords["judge"][0], "before": keywords["judge"][1], "make_split": True}
    return [*made, jc.report(columns, include_text=True, **keywords | revised)]


def test_every_section_of_a_report(reports):
    for report in reports:
        check_formats(report)
        assert "x-y" in report.to_text()
        check_sheet(report.disagreements_csv())
        check_sheet(report.disputes_csv())
    shown = {key for report in reports for part in report.criteria.values() for key in part.keys}
    assert set(CONTENTS) - shown == set()


def test_gates_and_histories(reports, tmp_path):
    for report in reports[:2]:
        (tmp_path / "record.json").write_text(report.record_json())
        policy = POLICY | {
            "critical_slice": f"{named('slice0')}={named('s')}",
            "baseline": named("x"),
        }
        for check in (jc.gate, jc.history):
            result = check([report, tmp_path / "record.json"], policy, judge_version=named("new"))
            assert "x-y" in result.to_text()
            check_formats(result)


@pytest.mark.parametrize("kind", ["classes", "scores", "pairs"])
def test_every_tab_of_the_page(kind, tmp_path):
    columns, keywords = hostile_table(kind)
    view = View("files", tmp_path).add(named(".csv"), as_csv(columns))
    check_html(view.html)

    def shown(tab):
        return view.send("tab", tab, edits=in_boxes(keywords)).html

    tabs = [value for action, value in Elements(shown("")).buttons() if action == "tab"]
    assert len(tabs) > 3
    for tab in tabs:
        check_html(shown(tab))
    check_html(view.enter(scale=HOSTILE).html)
    check_html(view.add(named(".json"), "{" + HOSTILE).html)


@pytest.mark.parametrize("name", ["--output=a.csv", "$(a); 'b'.csv"])
def test_the_equivalent_command_keeps_a_files_name_a_name(name, tmp_path, monkeypatch, capsys):
    text = "verdict,label\npass,pass\nfail,fail\npass,\n"
    shown = View("files", tmp_path).add(name, text).send("tab", "Data").regions["report"]
    command = html.unescape(re.search("judge-calibrator (report [^<]*)", shown)[1])
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(text)
    assert main(shlex.split(command)) == 0
    assert "3 rows" in capsys.readouterr().out


def test_drawing_and_labelling(tmp_path):
    columns = {"verdict": ["pass", "fail"] * 30, "response": [*map(named, range(60))]}
    columns[named("topic")] = [named("s"), named("s"), named("t")] * 20
    roles = {"judge": "verdict", "text": "response", "slice": named("topic")}
    drawn = jc.sample(columns, **roles, show=named("topic"), size=20, allocate="slice", floor=2)
    check_formats(drawn)
    check_sheet(drawn.sheet_csv())

    view = View("label", tmp_path).add(named(".csv"), as_csv(columns))
    view.enter(size="2", rubric=HOSTILE).send("draw").send("start")
    assert "x-y" in view.regions["stage"]
    for _ in range(2):
        box = next(
            a["name"] for tag, a in Elements(view.html).found if "bench-note" in a.get("name", "")
        )
        check_html(view.enter(**{box: HOSTILE}).html)
        view.label("pass")
    sheet = view.send("download", "labels.csv").effects[-1]["text"]
    check_sheet(sheet)
    check_html(view.add(named("second.csv"), sheet.replace('"pass"', '"fail"')).html)
    check_html(view.enter(sheet_rater=HOSTILE).press("Add as this rater's").html)
    check_html(view.press("Settle 2 disputed").html)


@pytest.mark.parametrize(
    "words",
    [
        ["report", "run.csv", "--judge", "other"],
        ["report", named(".csv"), "--judge", "other"],
        ["report", "run.csv", "--judge", named("judge"), "--human", HOSTILE],
        ["report", "run.csv", f"--{HOSTILE}"],
        ["report", "run.csv", "--format", HOSTILE],
        ["gate", "run.csv", "--policy", HOSTILE],
    ],
    ids=ascii,
)
def test_the_commands_errors(words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run.csv").write_text(as_csv({named("judge"): [HOSTILE], "b": ["1"]}), "utf-8")
    try:
        code = main(words)
    except SystemExit as leaving:
        code = leaving.code
    said = capsys.readouterr().err
    assert code == 2
    assert "x-y" in said
    assert not CONTROL.search(said)
