"""What the user chose stays chosen, stays in view, and holds for no other data."""

import html
import json
import re

import pytest

from unit.test_files_view import PLAIN, rate, rows
from viewing import View

# With "N/A" as a fail, 30 of 50 pass.
DECLINED = rows("verdict,label", ("pass,pass", 30), ("pass,N/A", 10), ("fail,fail", 10))
JUDGES = rows(
    "judge_a,judge_b,judge_c,label",
    ("pass,pass,fail,pass", 30),
    ("fail,pass,pass,fail", 10),
    ("fail,fail,pass,fail", 10),
    ("pass,pass,fail,", 50),
    ("fail,pass,pass,", 25),
    ("fail,fail,pass,", 25),
)


@pytest.fixture
def view(tmp_path):
    return View("files", tmp_path)


def answer(view, label="Yes", **keywords):
    return view.send("answer", json.dumps(keywords), name=label)


def command(view):
    shown = view.send("tab", "Data").html
    view.send("tab", "Answer")
    return html.unescape(re.search("<pre>(judge-calibrator.*?)</pre>", shown)[1])


@pytest.mark.parametrize(
    ("name", "text"), [("confidence", "95%"), ("scale", "wide"), ("shares", "a=1"), ("sheet", "x")]
)
def test_a_mapping_outlasts_whatever_is_typed(view, name, text):
    view.add("run.csv", DECLINED).enter(sampling="random", **{"human:N/A": "fail"})
    view.type(name, text).enter(**{name: ""})
    assert view.shows("human:N/A") == ["fail"]
    assert rate(view).startswith("60.0%")


def test_the_criterion_tab_and_filter_outlast_a_half_typed_value(view):
    view.send("sample").enter(only_criterion="tone").press("Disagreements").send("read-all")
    view.enter(only_slice="topic=refunds", only_class="3", include_text="on").press("Threshold")
    view.type("max_false_acceptance", "1")
    assert view.invalid == ["max_false_acceptance"]
    assert view.shows("only_criterion") == ["tone"]
    view.enter(max_false_acceptance="10%").type("scale", "1-5").press("Disagreements")
    names = ("only_criterion", "only_slice", "only_class", "include_text")
    assert list(map(view.shows, names)) == [["tone"], ["topic=refunds"], ["3"], ["on"]]
    assert view.enter(include_text="").shows("include_text") == []


@pytest.mark.parametrize("wrong", ["", "city,size\nOslo,3\n", PLAIN])
def test_a_wrong_file_added_and_removed_changes_nothing(view, wrong):
    view.add("run.csv", DECLINED).enter(sampling="random", **{"human:N/A": "fail"})
    before = answer(view, confirm=["odd"]).enter(text="label").html
    view.add("wrong.csv", wrong).send("remove", list(view.files)[1])
    assert (view.html, view.shows("sampling")) == (before, ["random"])


@pytest.mark.parametrize("replaced", [False, True])
def test_only_what_was_said_of_a_file_still_open_carries_over(view, replaced):
    view.add("run.csv", DECLINED).enter(sampling="random", confidence="90", include_text="on")
    answer(view, confirm=["odd"], value_map=["N/A=fail"])
    if replaced:
        view.send("remove", next(iter(view.files)))
    view.add("run2.csv", DECLINED.replace("pass,pass\n", "", 1))
    assert not re.search("--(confirm|sampling)", command(view))
    assert ("--value-map" in command(view)) == bool(view.regions["given"]) == (not replaced)
    assert view.shows("sampling") == view.shows("include_text") == []
    assert view.shows("confidence") == ["90"]


def test_a_confirmation_is_of_the_labels_that_were_asked_about(view):
    answer(view.add("run.csv", JUDGES), "They are real", confirm=["odd"])
    assert "--confirm odd" in command(view)
    assert "--confirm" not in command(view.enter(human="judge_c", judge="judge_a"))


@pytest.mark.parametrize(
    ("keywords", "control", "shown"),
    [
        ({"sampling": "by-verdict"}, "sampling", ["by-verdict"]),
        ({"stratum": "verdict"}, "stratum", ["verdict"]),
        ({"human": None, "rater": ["label"]}, "rater", ["label"]),
        ({"human": None}, "human", []),
        ({"scale": [5, 4, 3]}, "scale", ["5-3"]),
        ({"pass_from": 0}, "pass_from", ["0"]),
        ({"value_map": ["n/a=fail"]}, "human:N/A", ["fail"]),
        ({"value_map": {"human:N/A": ""}}, "human:N/A", ["blank"]),
        ({"value_map": ["judge:fail=tie"]}, "judge:fail", ["tie"]),
        ({"value_map": ["human:N/A=other"]}, "human:N/A", ["other"]),
        ({"pass_label": "fail"}, "judge:fail", ["pass"]),
    ],
)
def test_an_answer_shows_in_its_control_and_can_be_taken_back(view, keywords, control, shown):
    before = view.add("run.csv", DECLINED).shows(control), command(view)
    answer(view, "It is so", **keywords).send()
    assert view.shows(control) == shown
    assert "It is so" in view.regions["given"]
    view.press("Take back")
    assert (view.shows(control), command(view)) == before
    assert not view.regions["given"]


def test_an_answer_about_records_holds_for_those_records_alone(view):
    view.add("run.csv", PLAIN).enter(sampling="random").press("Release")
    record = view.send("save-record").effects[0]["text"]
    answer(view.add("old.json", record), "Against it", baseline="old.json", confirm=["odd"])
    before = view.regions["given"]
    assert "Against it" in before
    assert not view.add("more.json", record).regions["given"]
    assert view.send("remove", list(view.files)[2]).regions["given"] == before
    view.send("remove", list(view.files)[1]).add("old.json", record + " ")
    assert not view.regions["given"]
    assert "--confirm" not in command(view)


def test_a_problem_without_answers_shows_no_list_of_them(view):
    shown = view.add("run.csv", PLAIN).enter(scale="wide").regions["report"]
    assert "One thing to settle" in shown
    assert "<ul" not in shown


def test_answers_are_taken_back_one_by_one(view):
    answer(view.add("run.csv", PLAIN), "First", confirm=["a"])
    answer(view, "Second", confirm=["a", "b"]).send("take-back", "First")
    assert re.findall(r"--confirm (\w)", command(view)) == ["b"]
    assert "--confirm" not in command(view.send("take-back", "Second"))


def test_a_control_overrules_an_answer_for_its_own_side_only(view):
    answer(view.add("run.csv", PLAIN), value_map=["fail=pass"]).enter(**{"human:fail": ""})
    assert (view.shows("human:fail"), view.shows("judge:fail")) == ([], ["pass"])
    assert rate(view.enter(sampling="random")).startswith("60.0%")


def test_an_answer_replaces_a_pick_and_keeps_those_that_it_repeats(view):
    view.add("run.csv", DECLINED).enter(**{"human:N/A": "pass", "judge:fail": "blank"})
    answer(view, value_map=["judge:fail=blank", "human:N/A=fail"])
    assert (view.shows("human:N/A"), view.shows("judge:fail")) == (["fail"], ["blank"])
    assert view.press("Take back").shows("human:N/A") == ["pass"]


def test_a_passing_label_that_the_columns_lack_can_be_undone(view):
    answer(view.add("run.csv", PLAIN), pass_label="ok")
    assert (view.invalid, view.shows("human:ok")) == (["pass_label"], ["pass"])
    assert view.enter(**{"human:ok": ""}).invalid == []


def test_which_way_is_good_is_asked_of_a_run_without_labels(view):
    view.add("run.csv", rows("verdict", ("keep", 30), ("drop", 10)))
    assert "Your judge reports 75.0%" in view.press('"keep"').html


def test_every_tab_names_the_judge_that_was_made_first(view):
    view.add("run.csv", JUDGES).enter(sampling="random", judge=["judge_c", "judge_b", "judge_c"])
    for tab in ("Answer", "Errors", "Bias", "Disagreements", "Release"):
        above = view.send("tab", tab).regions["contents"].partition("<details")[0]
        assert re.search(r"judge_\w", above)[0] == "judge_c"
        assert '"label"' in above


def test_another_judge_made_first_keeps_the_old_one(view):
    view.add("run.csv", JUDGES).enter(judge=["judge_c", "judge_b", "judge_c"])
    assert view.shows("judge") == ["judge_c", "judge_a", "judge_b"]
    assert view.enter(judge=["", "judge_a", "judge_b"]).shows("judge") == ["judge_a", "judge_b"]


def test_a_draw_by_verdict_is_asked_about_when_the_judge_changes(view):
    before = rate(view.add("run.csv", JUDGES).enter(sampling="by-verdict"))
    view.enter(judge=["judge_b", "judge_b", "judge_c"])
    assert "cannot be given" in rate(view)
    # Humans pass all that judge_a passes, and nothing else: 80 of 150.
    found = rate(view.press('Within those of "judge_a"'))
    assert float(found.partition("%")[0]) == pytest.approx(100 * 80 / 150, abs=0.2)
    view.press("Take back").enter(judge=["judge_a", "judge_a", "judge_c"])
    assert (rate(view), view.shows("sampling")) == (before, ["by-verdict"])
    view.enter(judge=["judge_b", "judge_b", "judge_c"]).press('Within the verdicts of "judge_b"')
    assert view.enter(judge=["judge_a", "judge_a", "judge_c"]).shows("sampling") == []


def test_the_swapped_verdicts_follow_their_judge_and_the_rest_is_asked(view):
    header = "gpt_a_first,gpt_b_first,claude_a_first,claude_b_first,human"
    view.add("pairs.csv", rows(header, ("A,A,A,B,A", 20), ("B,B,A,B,B", 20)))
    assert view.enter(judge_version="v7").shows("swapped") == ["gpt_b_first"]
    view.enter(judge=["claude_a_first", "claude_a_first"])
    assert (view.shows("swapped"), view.shows("judge_version")) == (["claude_b_first"], [])
    assert view.press("That holds for").shows("judge_version") == ["v7"]


def test_a_judge_column_of_prose_gives_the_reason_and_no_report(view):
    prose = [(f"The reply numbered {n} seems right to me on the whole,pass", 1) for n in range(80)]
    view.add("run.csv", rows("judge,label", *prose, ("pass,pass", 9), ("fail,fail", 9)))
    assert view.invalid == ["judge"]
    assert '"judge" holds longer text' in view.regions["report"]
    assert "data-figure" not in view.html


def test_verdicts_under_a_strange_heading_are_asked_for(view):
    view.add("run.csv", PLAIN.replace("verdict", "heron")).enter(sampling="random")
    assert "data-figure" not in view.html
    assert rate(view.press('The verdicts in "heron"')).startswith("60.0%")


def test_raters_alone_need_no_judge(view):
    view.add("run.csv", PLAIN.replace("verdict,label", "rater_1,rater_2"))
    assert view.invalid == []
    assert "Humans" in view.regions["contents"]
