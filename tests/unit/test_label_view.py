import html
import json
import re

import pytest

from judge_calibrator.web.workspace import made_up_chats
from judge_calibrator.web.workspace.progress import Progress
from viewing import View

RUN = "response,verdict\n" + "".join(
    f"secret {'good' if n % 4 else 'bad'} <b>{n}</b>,{'pass' if n % 8 else 'fail'}\n"
    for n in range(400)
)


@pytest.fixture
def view(tmp_path):
    return View("label", tmp_path).add("run.csv", RUN).enter(size="12").send("draw")


@pytest.fixture
def done(view):
    return label_truthfully(view.send("start"), 12)


def label_truthfully(view, count):
    for _ in range(count):
        assert "data-figure" not in view.html
        view.label("pass" if "secret good" in view.regions["stage"] else "fail")
    return view


def download(view, name):
    return view.send("download", name).effects[-1]["text"]


def test_the_estimate_is_hidden_until_the_batch_is_done(view):
    view.send("start")
    assert "&lt;b&gt;" in view.html
    assert "corrected by 12 labels" in label_truthfully(view, 12).html
    assert "secret" not in view.stored
    assert "Batch 2: 12 items" in view.send("draw").html
    assert "corrected by 24 labels" in label_truthfully(view.send("start"), 12).html


def test_without_storage_it_warns_first_and_downloads_bring_the_work_back(view, tmp_path):
    view.can_store = False
    assert "will not keep your labels" in view.send().html
    label_truthfully(view.send("start"), 3)
    fresh = (
        View("label", tmp_path).add("run.csv", RUN).add("draw.json", download(view, "draw.json"))
    )
    assert "9 to go" in fresh.add("labels.csv", download(view, "labels.csv")).press("Mine").html


def test_the_full_report_gets_the_same_answer(view):
    figure = re.search(r'pass_rate">[^<]+', label_truthfully(view.send("start"), 12).html)[0]
    assert figure in html.unescape(view.press("Open the full report").html)


def run_of(header, cells):
    """One response in four is bad. `cells` gives the rest of a row from whether it is good."""
    said = (
        f"secret {'good' if n % 4 else 'bad'} {n},{cells(bool(n % 4), n)}\n" for n in range(400)
    )
    return f"response,{header}\n" + "".join(said)


TOXIC = run_of("judge_toxic,judge_helpful", lambda good, n: f"{int(not good)},{int(good)}")


def drawn_with(view):
    return json.loads(download(view.enter(size="12").send("draw"), "draw.json"))["columns"]


def test_an_answer_before_the_draw_settles_its_question_and_can_be_taken_back(tmp_path):
    view = View("label", tmp_path).add("run.csv", TOXIC).enter(criteria=[])
    view.enter(judge="judge_toxic").send("draw")
    assert view.press('"0" passes').shows("judge:0") == ["pass"]
    assert view.press("Take back").send("draw").answers()
    assert drawn_with(view.press('"0" passes'))["pass_label"] == ["0"]


def test_an_answer_holds_although_its_keyword_has_no_box(tmp_path):
    view = View("label", tmp_path).add("run.csv", RUN)
    view.send("answer", json.dumps({"value_map": ["fail=blank"], "confirm": ["odd"]}), name="So")
    columns = drawn_with(view)
    assert (columns["value_map"], columns["confirm"]) == ({"fail": "blank"}, ["odd"])


def test_what_passes_for_one_judge_is_not_drawn_with_for_another(tmp_path):
    view = View("label", tmp_path).add("run.csv", TOXIC).enter(criteria=[])
    view.enter(judge="judge_toxic").enter(**{"judge:0": "pass"}).enter(judge="judge_helpful")
    assert "pass_label" not in drawn_with(view)


@pytest.mark.parametrize(
    ("run", "choices"),
    [
        (run_of("judge_a,judge_b", lambda good, n: f"{n % 2},{int(good)}"), {"judge": "judge_b"}),
        (TOXIC, {"criteria": [], "judge": "judge_toxic", "judge:0": "pass"}),
        (
            run_of("verdict", lambda good, n: "ab"[n % 2] if good else "c"),
            {"judge:a": "pass", "judge:b": "pass"},
        ),
        (
            run_of("verdict", lambda good, n: ("pass", "n/a")[n % 2] if good else "fail"),
            {"judge:n/a": "pass"},
        ),
        (run_of("judge", lambda good, n: 0.15 if good else 0.85), {"pass_to": "0.5"}),
    ],
)
def test_the_draw_reads_the_run_as_the_files_view_did(tmp_path, run, choices):
    files = View("files", tmp_path).add("run.csv", run)
    for name, value in choices.items():
        files.enter(**{name: value})
    assert "Your judge reports 75.0%" in files.html
    view = files.press("Draw items to label").enter(size="40").send("draw")
    label_truthfully(view.send("start"), 40)
    # This judge is perfect, and is reported on for the 360 items without a label.
    passes = 300 - download(view, "labels.csv").count('"pass"')
    for shown in (view.html, view.press("Open the full report").html):
        assert f"{passes} of 360, uncorrected" in shown


def test_an_answer_after_the_draw_is_given_in_the_full_report(view):
    label_truthfully(view.send("start"), 12)
    view.send("answer", json.dumps({"confirm": ["odd"]}), name="It is so")
    assert "It is so" in view.go("files").regions["given"]


@pytest.fixture
def chats(tmp_path):
    return View("label", tmp_path).send().press("made-up agent chats").enter(size="40")


def record(view):
    return Progress.load(view.stored).record


def test_each_criterion_has_a_rubric_box_before_the_draw_and_after(chats):
    assert "360 items of made-up-chats.jsonl" in chats.html
    chats.enter(**{"rubric:tone": "Kind?\npolicy: no matter"}).enter(**{"rubric:": "Be strict."})
    drawn = record(chats.send("draw"))
    assert drawn.criteria == ["accuracy", "policy", "tone"]
    assert drawn.rubric_of("tone") == "Be strict.\nKind?\n- policy: no matter"
    changed = record(chats.enter(**{"rubric:policy": "Lawful?"}, reads=["messages", "topic"]))
    assert changed.rubric_of("policy") == "Be strict.\nLawful?"
    assert changed.rubric_of("tone") == drawn.rubric_of("tone")
    assert (drawn.reads, changed.reads) == (["passages", "messages"], ["messages", "topic"])


def test_one_criterion_is_drawn_with_its_own_rubric(chats):
    drawn = record(chats.enter(only_criterion="tone").send("draw"))
    assert (drawn.only_criterion, drawn.criteria) == ("tone", [])
    assert drawn.rubric == "Pass if the agent is polite, and never blames the customer."


@pytest.mark.parametrize("offer", ["made-up agent chats", "made-up run of sums"])
def test_a_made_up_run_goes_on_after_a_reload_and_in_a_new_tab(tmp_path, offer):
    view = View("label", tmp_path).send().press(offer).enter(size="4").send("draw").send("start")
    while "Item 2 of 4" not in view.html:
        view.label("pass")
    assert "Item 2 of 4" in view.reload().html
    tab = View("label", tmp_path)
    tab.kept = view.kept
    assert "3 to go" in tab.send().press("Carry on with it").html
    assert "400 items of run.csv" in tab.add("run.csv", RUN).html
    assert "3 to go" in tab.press("Open").html


def test_the_made_up_rater_labels_any_draw_and_the_errors_can_be_read(chats):
    chats.send("draw").press("made-up second rater")
    assert "made-up rater's work: 120 new labels" in chats.html
    assert "The agent looked up the order" in chats.press("Read the judge's errors").html


def test_the_made_up_faults_can_be_seen_and_the_revision_mends_a_blind_spot():
    def verdicts_on_wrong_amounts(revised):
        rows = map(json.loads, made_up_chats.jsonl(revised).splitlines())
        return [
            row["verdict"]
            for row in rows
            if row["criterion"] == "accuracy"
            and json.loads(row["messages"][-2]["content"])["paid"]
            not in row["messages"][-1]["content"]
        ]

    before, after = map(verdicts_on_wrong_amounts, (False, True))
    assert before.count("fail") < len(before) / 3
    assert after.count("fail") > 2 * len(after) / 3


def test_another_draw_after_a_revision_has_each_item_once(chats):
    chats.send("draw").press("made-up second rater").press("made-up revision")
    assert "360 items of made-up-chats.jsonl" in chats.press("Start another draw").html
