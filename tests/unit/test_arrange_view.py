"""Folders, sheets, filters and criteria in columns, as the page takes them."""

import html
import re
import shlex

import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main
from reading import workbook
from unit.test_arrange import CRITERIA, SIDES, as_csv, as_sheet, items, write
from unit.test_files_view import rate
from unit.test_label_view import press
from viewing import View

ROWS = items(11, 300)
PLAIN = ("id", "model", "verdict", "label")


@pytest.fixture
def view(tmp_path):
    return View("files", tmp_path)


def expected(rows=ROWS, **keywords):
    keywords = SIDES | (keywords or {"system": "model"})
    return f"{jc.report(rows, **keywords).pass_rate.value:.1%}"


def add_folder(view, name="run", *columns):
    view.add(f"{name}/notes.md", "# Notes")
    for n in (10, 2, 1):
        view.add(f"{name}/{n}.csv", as_csv(ROWS[n % 10 :: 3], *columns or PLAIN))
    return view


def test_a_folder_is_listed_and_removed_as_one(view):
    add_folder(view).enter(sampling="random")
    assert expected() in rate(view)
    assert [button[2] for button in view.buttons() if button[1] == "remove"] == ["run/"]
    assert "run/" in view.reload().regions["report"]
    assert expected() in rate(add_folder(view))
    assert view.press("Remove").files == {}


def test_one_bad_file_of_a_folder_can_be_removed_alone(view):
    add_folder(view).add("run/x.json", '[{"a": ')
    *_, (_, action, path) = (button for button in view.buttons() if button[1] == "remove")
    assert expected() in rate(view.send(action, path).enter(sampling="random"))


def test_a_filter_is_picked_and_taken_off_without_losing_choices(view):
    view.add("run.csv", as_csv(ROWS, *PLAIN)).enter(sampling="random").enter(filter_by="model")
    assert "model is not elm" in view.regions["layout"]
    view.enter(where=["model!=elm"])
    assert expected([row for row in ROWS if row["model"] == "fir"]) in rate(view)
    assert expected() in rate(view.enter(where=[""]))


def test_a_filter_does_not_reach_the_next_file(view):
    view.add("run.csv", as_csv(ROWS, *PLAIN)).enter(where=["model=elm"]).press("Remove")
    view.add("next.csv", as_csv(ROWS[1:], *PLAIN)).enter(sampling="random")
    assert expected(ROWS[1:]) in rate(view)


def test_criteria_are_picked_a_list_at_a_time(view, tmp_path, capsys, monkeypatch):
    text = as_csv(ROWS, "id", a="tone_verdict", b="tone_label", c="facts_verdict", d="facts_label")
    view.add("run.csv", text).enter(sampling="random")
    for place, columns in enumerate(("ab", "cd")):
        view.enter(**{f"criteria.{place}": [columns[0], ""]})
        view.enter(**{f"criteria.{place}": [*columns]})
    rates = [expected(judge=f"{name}_verdict", human=f"{name}_label") for name in CRITERIA]
    assert all(one in view.regions["report"] for one in rates)

    command = re.findall("<pre>(.*?)</pre>", view.press("Data").html)[0]
    monkeypatch.chdir(write(tmp_path, {"here/run.csv": text})[0].parent)
    assert main(shlex.split(html.unescape(command))[1:]) == 0
    printed = capsys.readouterr().out
    assert all(one in printed for one in rates)

    view.enter(**{"criteria.0": ["", "b"]}).enter(**{"criteria.0": ["", "d"]})
    assert view.shows("criterion") == []
    assert rates[0] in rate(view.enter(judge="a", human="b").press("Answer"))


def test_sheets_are_read_together_on_request(view):
    halves = {
        name: as_sheet(as_csv(ROWS[at::2], *PLAIN)) for at, name in enumerate(["May", "June"])
    }
    view.add("book.xlsx", workbook(halves)).press("Read all 2 sheets").enter(sampling="random")
    assert expected() in rate(view)
    view.enter(sheet=["June", ""]).enter(sampling="random")
    assert expected(ROWS[1::2]) in rate(view)


def test_files_are_matched_by_position_on_request(view):
    view.add("a.csv", as_csv(ROWS, "model", "verdict"))
    view.add("b.csv", as_csv(ROWS, "label", note="model"))
    view.enter(join="position").enter(sampling="random")
    assert expected() in rate(view)
    assert view.enter(join="").shows("id") == []


def test_a_filtered_folder_is_drawn_from_and_labelled(view):
    add_folder(view, "run", "id", "model", "verdict").enter(where=["model=elm"])
    view.go("label").enter(size="10", show="id").send("draw").send("start")
    by_id, labelled = {row["id"]: row for row in ROWS}, {}
    for _ in range(10):
        row = by_id[re.search(r">(i\d+)<", view.regions["stage"])[1]]
        labelled[row["id"]] = row["tone_verdict"]
        press(view, row["tone_verdict"])
    elm = [row | {"label": labelled.get(row["id"])} for row in ROWS if row["model"] == "elm"]
    assert expected(elm) in rate(view.go("files"))
    assert expected(elm) in rate(add_folder(view.reload(), "run", "id", "model", "verdict"))
