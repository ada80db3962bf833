"""Folders, sheets, filters and criteria in columns, as the page takes them."""

import html
import json
import re
import shlex

import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main
from reading import workbook
from unit.test_arrange import CRITERIA, SIDES, as_csv, as_sheet, items, write
from unit.test_files_view import rate
from viewing import View

ROWS = items(11, 300)
TO_SIDES = {"judge": "verdict", "human": "label"}
WIDE = {f"{s}_{c}": f"{c}_{own}" for c in CRITERIA for s, own in TO_SIDES.items()}
PLAIN = ("id", "model", "verdict", "label")


@pytest.fixture
def view(tmp_path):
    return View("files", tmp_path)


def expected(rows=ROWS, **keywords):
    keywords = SIDES | (keywords or {"system": "model"})
    return f"{jc.report(rows, **keywords).pass_rate.value:.1%}"


def add_folder(view, name="run", *columns):
    view.add(f"{name}/notes.md", "# Notes").add(f"{name}/old.toml", 'judge = "model"')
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
    elm = with_labels(of_elm(ROWS), label_as_judged(view, 10))
    assert expected(elm) in rate(view.go("files"))
    assert expected(elm) in rate(add_folder(view.reload(), "run", "id", "model", "verdict"))


def book(*names):
    return workbook({n: as_sheet(as_csv(ROWS[at::3], *PLAIN)) for at, n in enumerate(names)})


def lists():
    rows = [{name: row[name] for name in PLAIN} for row in ROWS]
    return json.dumps({"May": rows[0::3], "June": rows[1::3]})


def of_elm(rows):
    return [row for row in rows if row["model"] == "elm"]


@pytest.mark.parametrize(
    ("name", "content", "part"),
    [("a.xlsx", book("May", "June"), "sheet"), ("a.json", lists(), "records")],
    ids=["sheet", "records"],
)
def test_choices_are_offered_to_another_part_and_a_part_goes_with_its_file(
    view, name, content, part
):
    view.add(name, content).enter(**{part: "May"}).enter(sampling="random", where="model=elm")
    view.enter(**{part: "June"})
    assert "model=elm" in view.regions["report"]
    assert expected(of_elm(ROWS[1::3])) in rate(view.press("Yes, use those choices"))
    view.add("next.csv", as_csv(ROWS[2::3], *PLAIN)).press("Remove").enter(sampling="random")
    assert expected(of_elm(ROWS[2::3])) in rate(view)
    assert part not in view.state["data"]["general"]


def test_a_filter_is_offered_again_when_the_header_is_stated(view):
    view.add("run.csv", as_csv(ROWS, *PLAIN)).enter(sampling="random", where="model=elm")
    assert expected(of_elm(ROWS)) in rate(view.enter(header="yes").press("Yes, use those"))


def test_one_pair_of_columns_is_offered_where_criteria_are_proposed(view):
    view.add("run.csv", as_csv(ROWS, "id", **WIDE))
    view.enter(**{"criteria.0": [""]}).enter(**{"criteria.0": [""]})
    view.enter(judge="judge_facts", human="human_facts", sampling="random").reload()
    view.add("run.csv", as_csv(ROWS[9:], "id", **WIDE)).press("Yes, use those")
    assert expected(ROWS[9:], judge="facts_verdict", human="facts_label") in rate(view)


def test_a_new_sheet_is_not_passed_over_in_silence(view):
    view.add("a.xlsx", book("May", "June")).press("Read all 2").reload()
    view.add("a.xlsx", book("May", "June", "July"))
    assert re.search("Not read: [^<]*July", view.regions["layout"])


def test_the_next_labels_are_not_matched_by_position_unasked(view):
    view.add("a.csv", as_csv(ROWS, "id", "model", "verdict")).add("b.csv", as_csv(ROWS, "label"))
    view.enter(join="position").send("remove", list(view.files)[1])
    view.add("c.csv", as_csv(ROWS[::-1], "id", "label")).enter(sampling="random")
    assert expected() in rate(view)


def label_as_judged(view, count):
    by_id, labelled = {row["id"]: row for row in ROWS}, {}
    for _ in range(count):
        row = by_id[re.search(r">(i\d+)<", view.regions["stage"])[1]]
        labelled[row["id"]] = row["tone_verdict"]
        view.label(row["tone_verdict"])
    return labelled


def with_labels(rows, labelled):
    return [row | {"label": labelled.get(row["id"])} for row in rows]


def test_a_draw_keeps_its_filter_whatever_is_chosen_meanwhile(view):
    view.add("run.csv", as_csv(ROWS, "id", "model", "verdict")).enter(where="model=elm")
    view.go("label").enter(size="10", show="id").send("draw").send("start")
    labelled = label_as_judged(view, 4)
    assert "Filter" not in view.regions["layout"]
    view.go("files").enter(where="model=fir").go("label")
    labelled |= label_as_judged(view, 6)
    assert expected(with_labels(of_elm(ROWS), labelled)) in rate(view.go("files"))
    assert "model is elm" in view.regions["layout"]
    assert view.shows("where") == []


def test_a_draw_leads_back_to_its_sheet(view):
    view.add("a.xlsx", book("May", "June")).enter(sheet="May")
    view.go("label").enter(size="10", show="id").send("draw").send("start")
    labelled = label_as_judged(view, 4)
    view.enter(sheet=["May", "June"]).press("as the draw did")
    labelled |= label_as_judged(view, 6)
    assert expected(with_labels(ROWS[0::3], labelled)) in rate(view.go("files"))


def test_cells_are_taken_whole_until_the_switch_is_turned_off(view):
    rows = [row | {"verdict": f"{row['verdict']}: reason {n}"} for n, row in enumerate(ROWS)]
    view.add("run.csv", as_csv(rows[:200], *PLAIN)).enter(sampling="random")
    assert expected(ROWS[:200]) in rate(view)
    assert 'name="whole_cells"' in view.regions["meanings"]
    view.enter(whole_cells="on").add("more.csv", as_csv(rows[200:], *PLAIN))
    assert view.shows("whole_cells") == ["on"]
    assert expected() not in view.enter(sampling="random").regions["report"]
    assert expected() in rate(view.enter(whole_cells=[]))


def test_one_criterion_s_labels_are_never_proposed_for_all(view):
    view.add("run.csv", as_csv(ROWS, "id", **WIDE))
    view.enter(**{"criteria.0": ["judge_tone", ""]}).enter(**{"criteria.1": ["judge_facts", ""]})
    assert view.shows("human") == []


def test_labels_with_a_row_for_each_criterion_are_picked(view):
    long = [
        {"id": r["id"], "criterion": c, "human": r[f"{c}_label"]} for r in ROWS for c in CRITERIA
    ]
    view.add("a.csv", as_csv(ROWS, "id", a="tone_verdict", b="facts_verdict"))
    view.add("b.csv", as_csv(long)).enter(
        criteria=["tone=a,human", "facts=b,human"], sampling="random"
    )
    assert expected(judge="facts_verdict", human="facts_label") in view.regions["report"]


def test_a_new_tab_does_not_mix_a_kept_draw_with_the_file_s_own_criteria(view, tmp_path):
    text = as_csv(ROWS, "id", **WIDE)
    view.add("run.csv", text).go("label").enter(size="10", show="id", only_criterion="tone")
    view.send("draw").send("start")
    label_as_judged(view, 10)
    other = View("files", tmp_path)
    other.stored = view.stored
    other.add("run.csv", text)
    assert other.shows("sampling") == []
    report = other.enter(sampling="random").regions["report"]
    assert expected(judge="facts_verdict", human="facts_label") in report
    assert rate(other.press("Use them")) == rate(view.go("files"))


def test_a_draw_s_record_says_which_sheets_to_read(view, tmp_path):
    content = book("May", "June", "July")
    view.add("a.xlsx", content).enter(sheet=["July", "May"])
    view.go("label").enter(size="10", show="id").send("draw").send("start")
    labelled = label_as_judged(view, 10)
    other = View("files", tmp_path).add("a.xlsx", content)
    for name in ("labels.csv", "draw.json"):
        other.add(name, view.send("download", name).effects[-1]["text"])
    assert expected(with_labels(ROWS[2::3] + ROWS[0::3], labelled)) in rate(other)


def test_a_word_that_was_set_aside_can_be_made_a_class(view):
    pairs = [("pass", "pass"), ("fail", "fail"), ("abstain", "abstain"), ("fail", "pass")] * 5
    view.add("run.csv", as_csv([{"verdict": one, "label": other} for one, other in pairs]))
    assert view.regions["meanings"].count('value="abstain">a class of its own') == 2
    view.enter(**{"human:abstain": "abstain"}).enter(**{"judge:abstain": "abstain"})
    report = json.loads(view.send("export", "json").effects[-1]["text"])
    # Agreement is 3/4, and 5/16 by chance.
    assert report["agreement"]["kappa"]["value"] == pytest.approx(7 / 11)


def test_a_file_that_repeats_the_others_is_not_drawn_from_twice(view):
    columns = "id", "model", "verdict"
    add_folder(view, "run", *columns).add("run/all.csv", as_csv(ROWS, *columns))
    view.go("label").enter(size="10", show="id").send("draw")
    assert "drawn twice" in view.regions["stage"]
    assert not view.stored
    assert "10 items of 300" in view.enter(where="file!=all").send("draw").regions["stage"]
