"""Several draws in one browser, and the ways back from every step."""

import json

import pytest

from judge_calibrator.web import respond
from judge_calibrator.web.workspace.progress import Progress
from unit import test_label_view
from unit.test_files_view import rate
from unit.test_label_view import RUN, download, label_truthfully
from viewing import View

OTHER = RUN.replace("fail", "pass", 1)

view, done = test_label_view.view, test_label_view.done


def new_tab(view):
    tab = View("label", view.folder)
    tab.kept = view.kept
    return tab.send()


def batches(view):
    return json.loads(download(view, "draw.json"))["batches"]


def test_a_reload_asks_for_the_file_and_goes_on_at_the_same_item(view):
    label_truthfully(view.send("start"), 5)
    assert 'Add "run.csv" again' in view.reload().regions["stage"]
    assert "Item 6 of 12" in view.add("run.csv", RUN).regions["stage"]


@pytest.mark.parametrize("run", [RUN, RUN.replace("\n", "\r\n")], ids=["same", "saved again"])
def test_in_a_new_tab_the_run_picks_its_own_draw(view, run):
    label_truthfully(view.send("start"), 5)
    new_tab(view).add("other.csv", OTHER).enter(size="7").send("draw")
    tab = new_tab(view)
    assert "5 of 12 items labelled" in tab.regions["kept"]
    assert "0 of 7 items labelled" in tab.regions["kept"]
    assert "add other.csv" in tab.press("Carry on with it").regions["stage"]
    assert "7 to go" in tab.add("renamed.csv", run).regions["stage"]


def test_a_changed_file_is_drawn_from_afresh_and_the_page_says_why(done):
    before, tab = done.stored, new_tab(done).add("run.csv", OTHER)
    assert 'another file called "run.csv"' in tab.regions["stage"]
    assert "Batch 1" in tab.send("draw").regions["stage"]
    assert before in tab.kept.values()


def test_a_second_file_can_be_drawn_from_in_place_of_the_first(done):
    done.add("new.csv", "reply,verdict\n" + "".join(f"r{n},pass\ns{n},fail\n" for n in range(9)))
    assert "18 items of new.csv" in done.press("Draw from that instead").regions["stage"]


def test_a_second_draw_on_one_run_leaves_the_first_alone(done):
    first, figure = done.stored, rate(done)
    assert "Label them here" in done.press("Start another draw").send("draw").html
    assert first in done.kept.values()
    assert rate(done.press("Open")) == figure
    assert "these very items" in done.press("Start another").enter(seed="1").send("draw").html
    assert len(done.kept) == 2


def test_erasing_takes_two_steps_and_one_draw(done):
    first = dict(done.kept)
    done.press("Start another draw").send("draw").press("Erase")
    assert len(done.kept) == 2
    assert done.press("Yes, erase").kept == first


def test_a_draw_that_another_tab_erased_does_not_come_back(view):
    view.send("start")
    new_tab(view).press("Erase").press("Yes, erase")
    assert not view.label("pass").kept


@pytest.mark.parametrize("cut", [30, -30], ids=["its summary", "its log"])
def test_a_damaged_draw_is_left_as_it_is_and_harms_no_other(done, cut):
    figure, damaged = rate(done), done.stored[:cut]
    done.kept["label/damaged"] = damaged
    assert rate(done.send()) == figure
    assert "cannot be opened" in done.send("open-draw", "label/damaged").html
    assert done.press("Download it").effects[-1]["text"] == damaged
    assert rate(done.press("Open")) == figure
    assert done.kept["label/damaged"] == damaged


def test_an_event_reads_no_draw_but_the_open_one(view, monkeypatch):
    for _ in range(3):
        view.press("Start another draw").send("draw")
    read, load = [], Progress.load
    monkeypatch.setattr(Progress, "load", lambda text: read.append(text) or load(text))
    tab = new_tab(view).add("run.csv", RUN).send("start")
    label_truthfully(tab, 3).press("Pause")
    assert tab.regions["kept"].count("items labelled") == 4
    assert len(read) <= 1


def test_a_text_that_the_worker_has_is_not_sent_again(done):
    request = {"view": "label", "event": {}, "stored": dict.fromkeys(done.send().kept)}
    assert "12 of 12 items" in json.loads(respond(json.dumps(request), print))["regions"]["kept"]


@pytest.mark.parametrize("allocate", ["", "verdict"])
def test_another_batch_hides_no_result_and_can_be_taken_back(done, allocate):
    figure, record = rate(done), download(done, "draw.json")
    done.enter(allocate=allocate).send("draw")
    assert rate(done.press("See the result of the first batch")) == figure
    assert rate(done.go("label").press("Take back this batch")) == figure
    assert download(done, "draw.json") == record
    assert len(batches(done.enter(size="5").send("draw"))[1]["rows"]) == 5


@pytest.mark.parametrize("look", ["Label them here", "Download the sheet", "Download record"])
def test_a_batch_that_was_seen_cannot_be_swapped_for_another(done, look):
    drawn = json.loads(done.send("draw").stored)["record"]["batches"]
    done.press(look).send("bench-close").press("Take back this batch")
    assert len(batches(done)) == 1
    assert batches(done.enter(size="5", seed="9").send("draw")) == drawn


def test_a_batch_with_a_label_stays(done):
    code = batches(done.send("draw"))[1]["code"]
    done.send("start").label("pass").press("Pause")
    assert "Take back this" not in done.html
    assert len(batches(done.send("take-back-batch", code))) == 2


def test_a_first_batch_that_nobody_saw_leads_back_to_the_form(view):
    assert "400 items of run.csv" in view.press("Take back this batch").html
    assert not view.kept


def test_counting_the_rest_as_unsure_is_undone_and_travels_with_the_labels(view, tmp_path):
    label_truthfully(view.send("start"), 9).press("Pause").press("Count the rest as unsure")
    elsewhere = View("label", tmp_path).add("draw.json", download(view, "draw.json"))
    elsewhere.add("labels.csv", download(view, "labels.csv")).add("run.csv", RUN).press("Mine")
    assert rate(elsewhere) == rate(view)
    for one in (view, elsewhere):
        assert "3 to go" in one.press("Undo counting 3").html


def test_a_record_and_its_labels_wait_for_the_right_run(done, tmp_path):
    elsewhere = View("label", tmp_path).add("draw.json", download(done, "draw.json"))
    elsewhere.add("labels.csv", download(done, "labels.csv")).add("run.csv", OTHER)
    assert "Use the file it was drawn from" in elsewhere.send().regions["stage"]
    elsewhere.send("remove", [*elsewhere.files][-1])
    assert rate(elsewhere.add("run.csv", RUN).press("Mine")) == rate(done)
