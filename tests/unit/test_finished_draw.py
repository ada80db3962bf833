"""What a finished draw shows, and to whom."""

import csv
import html
import re
import shlex
from itertools import permutations

import pytest

from judge_calibrator.cli import main
from unit.test_files_view import rate
from unit.test_label_view import download
from unit.test_labelling_walk import FILES, standing
from viewing import View


def label(view, words):
    for word in words.split():
        view.label(word)
    return view


@pytest.fixture
def done(tmp_path):
    view = View("label", tmp_path).add("run.csv", FILES["run.csv"]).enter(size="4").send("draw")
    return label(view.send("start"), "pass fail fail pass " * 2)


def second(view):
    return view.enter(rater_here="rater 2").press("Label as this rater")


def test_every_criterion_and_the_next_step_lead_in_one_order(done):
    def order(step):
        stage = html.unescape(done.regions["stage"])
        marks = ("The criteria", "tone", "facts", step, "data-figure", "<h2>Labels")
        return [stage.index(mark) for mark in marks]

    assert (places := order("Read the judge's errors"))[3:] == sorted(places)[3:]
    label(second(done), "pass " * 8)
    assert (places := order("Settle 4 disputed"))[3:] == sorted(places)[3:]
    assert done.html.count("Settle 4 disputed") == 1


def test_a_second_rater_who_pauses_sees_no_result_even_in_a_new_tab(done):
    label(second(done), "fail fail").press("Pause")
    tab = View("label", done.folder)
    tab.kept = done.kept
    for view in (done, tab.add("run.csv", FILES["run.csv"])):
        assert "3 items to go" in view.html
        assert not re.search("%|disput", view.regions["stage"])
    assert rate(done.press("Label as yourself"))
    assert "3 items to go" in done.press("Label as rater 2").press("Pause").html
    assert rate(done.press("Stop here"))


def test_after_a_second_rater_the_page_says_whose_turn_it_is(done):
    label(second(done), "pass " * 8).press("Switch back to yourself").send("draw").send("start")
    assert "rater 2" not in done.regions["stage"]


def test_the_report_calls_you_you_and_its_command_still_works(done, tmp_path, monkeypatch, capsys):
    label(second(done), "pass " * 8)
    monkeypatch.chdir(tmp_path)
    for name in ("run.csv", "labels.csv", "draw.json"):
        (tmp_path / name).write_bytes((FILES.get(name) or download(done, name)).encode())
    figure, shown = rate(done.go("files")), html.unescape(done.html)
    assert 'rater "you" and "rater 2"' in shown
    assert "8 verdicts with a human label and 72 without" in shown
    command = re.search("from a terminal:</p><pre>(.*?)<", done.send("tab", "Data").html)[1]
    assert main(shlex.split(html.unescape(command))[1:]) == 0
    assert figure.split()[0] in capsys.readouterr().out


@pytest.mark.parametrize("order", [*permutations(["run.csv", "labels.csv", "draw.json"])])
def test_the_work_moves_to_another_machine_one_file_at_a_time(done, order):
    there = View("label", done.folder)
    for name in order:
        there.add(name, FILES.get(name) or download(done, name))
        assert there.kept or name != "labels.csv" or "record too" in there.html
    assert rate(there.press("Mine")) == rate(done)


def test_what_a_yes_means_settles_a_no(done):
    rows = [*csv.reader(download(done, "labels.csv").splitlines())][1:]
    said = "".join(f"{row[0]},{'no' if n else 'yes'},F,reviewer\n" for n, row in enumerate(rows))
    done.add("theirs.csv", "item,label: tone,label: facts,rater\n" + said)
    assert 'What does "yes" mean' in html.unescape(done.html)
    labels = standing(done.press("fail").stored)
    assert [labels["reviewer", row[0], "tone"] for row in rows] == ["fail", "pass", "pass", "pass"]


def test_the_report_says_that_a_batch_waits_and_leads_back_to_it(done):
    label(done.send("draw").send("start"), "pass pass").press("Pause").go("files")
    assert "3 drawn items to label" in done.regions["files"]
    assert "3 to go" in done.press("Carry on").html


def test_no_further_batch_is_offered_once_every_item_is_drawn(done):
    assert "further" in done.shown
    label(done.enter(size="36").send("draw").send("start"), "pass").press("Pause")
    assert "further" not in done.press("Count the rest").shown


def test_an_earlier_batch_that_is_open_again_is_the_one_named(done):
    label(done.send("draw").send("start"), "pass").press("Pause").press("Count the rest")
    label(done.send("draw").send("start"), "pass " * 8).press("Undo counting")
    assert "Batch 2 has unlabelled items" in done.html


def test_a_file_that_cannot_be_read_can_be_removed_on_the_spot(done):
    figure = rate(done)
    assert rate(done.add("to-label-1.html", "<!doctype html><p>").press("Remove that")) == figure
