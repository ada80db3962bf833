"""What is typed and chosen in one view is read by the others, and outlasts a reload."""

import html
import json
import re
import shlex
import tomllib
from random import Random

import pytest

import judge_calibrator as jc
from judge_calibrator import options
from judge_calibrator.cli import main
from judge_calibrator.web import page_parts
from unit.test_files_choices import DECLINED, JUDGES, answer
from unit.test_files_view import PLAIN, rate, rows
from unit.test_label_view import RUN, download, drawn_with, label_truthfully
from viewing import View

COUNTS = {"tp": 161, "fp": 21, "fn": 2, "tn": 16, "run_size": 5000, "run_passes": 4700}
TYPED = {name: str(count) for name, count in COUNTS.items()} | {"sampling": "random"}
# Made up. From a score of 4, judge_b gives the counts above.
SCORED = rows(
    "judge_a,judge_b,label",
    *[("3,4,pass", 161), ("3,4,fail", 21), ("3,2,pass", 2), ("1,2,fail", 16)],
    *[("3,4,", 4700), ("2,2,", 300)],
)


@pytest.fixture
def view(tmp_path):
    return View("files", tmp_path)


@pytest.fixture
def scored(view):
    view.add("run.csv", SCORED).enter(judge="judge_b", sampling="random")
    return view.enter(scale="1-5", pass_from="4")


def seen(view):
    return re.sub('"remove" value="[^"]*"', "", "".join(sorted(view.regions.values())))


def planned(view):
    return int(re.search(r'data-figure="labels">([\d,]+)', view.html)[1].replace(",", ""))


def labels_needed(**changes):
    return jc.plan(**COUNTS | changes, sampling="random").labels


def test_the_plan_follows_the_counts_and_keeps_its_own_inputs(view):
    assert planned(view.go("counts").enter(**TYPED).go("plan")) == 456
    view.enter(margin="2", minutes="3").go("counts").enter(fp="40")
    assert planned(view.go("plan")) == labels_needed(fp=40, margin=0.02)
    assert "From your counts" in view.html
    assert view.typed["minutes"] == "3"
    assert view.enter(tn="20").go("counts").typed["tn"] == "20"


def test_guesses_leave_the_counts_alone(view):
    before = view.go("counts").enter(**TYPED).html
    view.go("plan").enter(start="guesses", pass_rate="80", sensitivity="90", specificity="80")
    guesses = {"pass_rate": 0.8, "sensitivity": 0.9, "specificity": 0.8}
    assert planned(view) == jc.plan(run_size=5000, **guesses).labels
    assert planned(view.enter(items="900")) == jc.plan(run_size=900, **guesses).labels
    assert view.enter(items="many").invalid == ["items"]
    assert view.go("learn").enter(run_size="70").go("counts").html == before
    assert view.go("plan").typed["start"] == "guesses"
    assert view.go("counts").enter(fp="22").go("plan").typed["start"] == "counts"


def test_a_margin_is_refused_in_the_unit_of_its_box(view):
    problem = view.go("plan").enter(**TYPED, margin="80").regions["problem-margin"]
    assert problem == "Give a value from 0.1 to 50 points."


def test_the_plan_follows_the_data_last_in_view(scored):
    assert planned(scored.go("plan")) == 456
    assert "From the report on" in scored.html
    assert "Copy link" not in scored.html
    scored.go("counts").enter(**TYPED | {"fp": "40"})
    assert planned(scored.go("plan")) == labels_needed(fp=40)
    assert planned(scored.go("files").go("plan")) == 456
    assert "again" in scored.reload().regions["answer"]


def test_a_link_with_counts_outranks_the_files_and_an_earlier_start(scored):
    scored.go("plan").enter(start="files")
    scored.linked |= {f"counts.{name}": text for name, text in TYPED.items()} | {"link.counts": "1"}
    assert "From your counts" in scored.send().html
    assert "From the report" in scored.go("files").go("plan").html


def test_a_run_without_labels_is_planned_from_guesses(view):
    view.add("run.csv", RUN).go("plan").enter(
        margin="5", pass_rate="80", sensitivity="90", specificity="80"
    )
    expected = jc.plan(run_size=400, margin=0.05, pass_rate=0.8, sensitivity=0.9, specificity=0.8)
    assert planned(view) == expected.labels


def test_a_plan_from_clustered_labels_is_the_librarys(view, tmp_path):
    said = (
        (f"{n},{'fail' if n % 7 == 0 else 'pass'},{['pass', 'fail', '', '', ''][n % 5]}", 8)
        for n in range(200)
    )
    (path := tmp_path / "run.csv").write_text(rows("ticket,verdict,label", *said))
    chosen = {"sampling": "random", "cluster": "ticket"}
    view.add("run.csv", path.read_text()).enter(**chosen).go("plan").enter(margin="8")
    assert planned(view) == jc.plan(path, **chosen, margin=0.08).labels
    assert "clusters" in view.html


def test_the_draw_has_the_judge_and_threshold_of_the_report_and_the_reverse(scored):
    assert scored.go("label").shows("judge") == ["judge_b"]
    assert scored.enter(pass_from="3").go("files").shows("pass_from") == ["3"]
    columns = drawn_with(scored.go("label"))
    assert (columns["judge"], columns["pass_from"]) == (["judge_b"], 3)


def test_every_option_of_a_draw_reaches_it(view, tmp_path):
    (tmp_path / "run.csv").write_text(RUN)
    chosen = {"size": "30", "seed": "5", "allocate": "verdict", "floor": "14", "rubric": "Kind?"}
    view.go("label").add("run.csv", RUN).enter(**chosen).send("draw")
    expected = jc.sample(tmp_path / "run.csv", judge="verdict", text="response", **chosen)
    assert download(view, "draw.json") == expected.record_json()


def test_the_draw_is_for_every_criterion_whichever_is_in_view(view):
    view.send("sample").enter(only_criterion="tone").go("label").enter(size="8").send("draw")
    assert json.loads(download(view, "draw.json"))["criteria"] == ["accuracy", "tone"]


def test_of_two_files_the_run_is_drawn_from(view):
    view.add("gold.csv", PLAIN).add("run.csv", RUN).go("label")
    assert "400 items of run.csv" in view.html
    assert "50 items of gold.csv" in view.enter(draw_from="gold.csv").html


def labelled(view, run=RUN):
    view.go("label").add("run.csv", run).enter(size="12").send("draw").send("start")
    return label_truthfully(view, 12)


def test_the_report_and_the_plan_read_the_labels_made_here(view):
    made = rate(labelled(view))
    assert rate(view.go("files")) == made
    assert list(view.files.values()) == ["run.csv"]
    assert "12 labels among 400" in view.go("plan").html
    assert "cannot be given" in rate(view.go("files").press("Leave out"))
    assert rate(view.press("Use them")) == made
    # No estimate rests on a half-done batch.
    label_truthfully(view.go("label").send("draw").send("start"), 5)
    assert rate(view.go("files")) == made


def test_stored_labels_replace_no_others_unasked_and_join_no_other_run(view, tmp_path):
    head, *lines = RUN.splitlines()
    own = f"{head},label\n" + "".join(
        f"{line},{'pass' * (n < 50)}\n" for n, line in enumerate(lines)
    )
    made, later = rate(labelled(view, own)), View("files", tmp_path)
    later.stored = view.stored
    assert "50 items with a human label" in later.add("run.csv", own).html
    assert rate(later.press("Use them")) == made
    later.press("Remove").add("run.csv", RUN.replace("fail", "pass", 1))
    assert "made here" not in later.html


def test_a_draw_in_the_files_is_carried_on_only_when_asked(view, tmp_path):
    made, other = rate(labelled(view)), View("files", tmp_path).add("run.csv", RUN)
    for name in ("draw.json", "labels.csv"):
        other.add(name, download(view, name))
    assert rate(other) == made
    assert not other.go("label").stored
    assert (
        rate(other.press("Carry on with this draw").press("Mine"))
        == rate(other.go("files"))
        == made
    )


@pytest.fixture
def mapped(view):
    view.add("run.csv", DECLINED).enter(sampling="random", **{"human:N/A": "fail"})
    return answer(view, "They are real", confirm=["odd"])


@pytest.mark.parametrize("name", ["files", "label"])
def test_after_a_reload_the_same_file_brings_every_choice_back(mapped, name):
    before = seen(mapped.enter(policy="min_kappa = 0.2").press("Release").go(name))
    assert 'Add "run.csv" again' in mapped.reload().reload().html
    assert "data-figure" not in mapped.html
    assert seen(mapped.add("run.csv", DECLINED)) == before
    assert mapped.typed["policy"] == "min_kappa = 0.2"


def test_no_report_is_made_from_half_of_the_files(view):
    before = seen(view.add("a.csv", PLAIN).add("b.csv", DECLINED).enter(sampling="random"))
    assert 'Add "a.csv" again' in view.reload().add("b.csv", DECLINED).html
    assert seen(view.add("a.csv", PLAIN)) == before
    assert (
        "data-figure"
        in view.reload().add("a.csv", PLAIN).send("remove", view.state["data"]["files"][1][1]).html
    )


@pytest.mark.parametrize("name", ["run.csv", "other.csv"])
def test_other_data_gets_the_choices_only_when_the_user_says_so(mapped, name):
    mapped.reload().add(name, DECLINED.replace("fail,fail", "fail,pass", 1))
    assert mapped.shows("sampling") == mapped.shows("human:N/A") == []
    assert rate(mapped.press("Yes, use those choices")).startswith("62.0%")
    assert "--confirm" not in mapped.html
    assert mapped.press("Take back").press("No, start afresh").shows("sampling") == []


def test_a_file_added_twice_and_removed_once_changes_nothing(mapped):
    before = seen(mapped)
    assert seen(mapped.add("run.csv", DECLINED).press("Remove")) == before


def test_the_made_up_file_comes_back_by_itself(view):
    before = seen(view.send("sample").enter(only_criterion="tone"))
    assert seen(view.reload()) == before
    assert seen(view.send("sample")) == before


def test_no_text_of_an_item_is_kept_and_no_choice_is_in_a_link(view):
    view.add("run.csv", RUN).enter(judge="response").enter(judge="verdict", sampling="random")
    label_truthfully(view.go("label").enter(size="2").send("draw").send("start"), 2)
    view.go("files").press("Data").go("plan")
    assert "secret" not in json.dumps([view.state, view.stored])
    assert view.linked == {"draw.size": "2", "start.start": "files"}


def test_the_state_of_another_release_is_let_go(view):
    view.state = {"data": {"choices": {"unheard_of": 1}, "earlier": []}}
    assert "invitation" in view.send().html


def saved(view):
    return view.send("save-choices").effects[0]["text"]


def test_saved_choices_give_the_same_figures_in_the_command(scored, tmp_path, monkeypatch, capsys):
    scored.enter(confidence="90", max_false_acceptance="70", judge_version="v7")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run.csv").write_text(SCORED)
    (tmp_path / "judge-settings.toml").write_text(saved(scored))
    (command,) = re.findall("<pre>judge-calibrator ([^<]*)", scored.html)
    assert main([*shlex.split(html.unescape(command)), "--format=json"]) == 0
    exported = json.loads(scored.send("export", "json").effects[0]["text"])
    assert json.loads(capsys.readouterr().out) == exported
    assert (exported["confidence"], round(exported["pass_rate"]["value"], 3)) == (0.9, 0.837)


@pytest.mark.parametrize("order", [1, -1])
def test_saved_choices_open_before_or_after_the_data(mapped, tmp_path, order):
    mapped.enter(policy="min_kappa = 0.2", **{"rule-min_pass_rate": "50"})
    text = saved(mapped.go("plan").enter(margin="2").go("label").enter(seed="9").go("files"))
    assert tomllib.loads(text)["policy"] == {"min_kappa": 0.2, "min_pass_rate": 0.5}
    other = View("files", tmp_path)
    for file in [("choices.toml", text), ("next.csv", DECLINED)][::order]:
        other.add(*file)
    assert rate(other) == rate(mapped)
    assert tomllib.loads(saved(other)) == tomllib.loads(text)
    assert other.go("plan").typed["margin"] == "2"
    assert other.go("files").send("remove", "settings").shows("sampling") == []


def test_saved_choices_outlast_a_reload_only_for_the_data_they_were_opened_for(mapped):
    text, changed = saved(mapped), DECLINED.replace("fail,fail", "fail,pass", 1)
    assert rate(mapped.reload().add("choices.toml", text).add("b.csv", changed)).startswith("62.0%")
    assert mapped.reload().add("c.csv", DECLINED).shows("sampling") == []


def test_no_file_of_choices_puts_item_text_in_an_export(view):
    view.send("sample").add("choices.toml", "include_text = false")
    assert "[Made up]" not in view.send("export", "html").effects[0]["text"]


def test_a_policy_file_changes_no_column_and_loses_no_typed_rule(scored):
    before = rate(scored.enter(policy="min_kappa = 0.1"))
    assert rate(scored.add("policy.toml", "min_pass_rate = 0.7")) == before
    assert scored.typed["policy"] == "min_pass_rate = 0.7\n# min_kappa = 0.1\n"


@pytest.mark.parametrize("text", ["judge = ", 'humna = "x"', "margin = 90", 'policy = "p.toml"'])
def test_a_faulty_file_of_choices_changes_nothing(mapped, text):
    before = mapped.regions["report"]
    assert "choices.toml was not opened" in mapped.add("choices.toml", text).regions["given"]
    assert (mapped.regions["report"], mapped.reveal) == (before, "given")


def test_a_rule_in_a_box_is_in_its_unit_and_is_no_goal_for_the_threshold(scored):
    def outcome(bar):
        return re.search(r'"gate">(\w+)', scored.enter(**{"rule-min_pass_rate": bar}).html)[1]

    scored.press("Release").enter(max_false_acceptance="5")
    assert (outcome("70"), outcome("95")) == ("Pass", "Fail")
    assert scored.enter(**{"rule-min_pass_rate": "x"}).invalid == ["rule-min_pass_rate"]


def test_no_choice_is_typed_in_a_box_and_every_rate_shows_its_unit():
    markup = "".join(part for slot, part in page_parts().items() if slot.endswith("_view"))
    boxes = re.findall(r'>([^<]*)</span><input name="(?:rule-)?(\w+)"', markup)
    units = [
        (label, options.OPTIONS[name].unit) for label, name in boxes if name in options.OPTIONS
    ]
    assert len(units) > 60
    for label, unit in units:
        assert unit.control in ("number", "text", "date")
        assert unit.suffix in label


def test_every_option_has_a_control(view):
    view.send("sample").enter(judge_name="topic", system="topic")
    markup = view.press("Release").html
    markup += view.go("label").enter(judge_name="").html + "".join(page_parts().values())
    named = set(re.findall(r'name="(?:rule-)?(\w+):?"', markup))
    # These are opened as a file, answered with a button, or picked value by value.
    otherwise = {"settings", "confirm", "candidate", "pass_label", "value_map", "labelled_by"}
    otherwise |= {"make_split", "open_holdout", "tuned_on", "yes_is", "earlier"}
    # These are offered where the files call for them.
    otherwise |= {"sheet", "records", "join", "where", "criteria", "pair"}
    assert {name for table in options.KEYWORDS.values() for name in table} - named == otherwise


@pytest.mark.parametrize(
    ("act", "region"),
    [
        (lambda view: view.add("run.csv", DECLINED), "report"),
        (lambda view: view.add("more.csv", PLAIN), "files"),
        (lambda view: view.press("Errors"), "report"),
        (lambda view: view.enter(sampling="by-verdict"), "report"),
        (lambda view: view.send("starter"), "report"),
        (lambda view: view.go("label").send("draw"), "stage"),
        (lambda view: view.enter(policy="min"), ""),
        (lambda view: view.enter(human="verdict"), ""),
    ],
)
def test_an_action_has_a_result_to_show_and_typing_has_none(mapped, act, region):
    assert act(mapped).reveal == region


@pytest.mark.parametrize("seed", range(8))
def test_any_walk_through_the_views_outlasts_a_reload(view, seed):
    random, contents = Random(seed), {"a.csv": DECLINED, "b.csv": RUN, "c.csv": JUDGES}
    edits = {"sampling": "random", "judge": "judge_b", "human": "", "pass_from": "x", "seed": "3"}
    view.go("label").enter(size="2").add("b.csv", RUN)
    for _ in range(25):
        step, buttons = random.randrange(6), [b[0] for b in view.buttons() if "made-up" not in b[0]]
        if step == 0:
            view.go(random.choice(["files", "label", "plan"]))
        elif step == 1 and view.name != "plan":
            view.add(*random.choice(list(contents.items())))
        elif step == 2 and view.name != "plan":
            view.enter(**dict([random.choice(list(edits.items()))]))
        elif buttons:
            view.press(random.choice(buttons))
    before, names = seen(view.go("files")), list(view.files.values())
    view.reload()
    for name in random.sample(names, len(names)):
        view.add(name, contents[name])
    assert seen(view) == before
