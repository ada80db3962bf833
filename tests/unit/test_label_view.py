import html
import re

import pytest

from viewing import View

RUN = "response,verdict\n" + "".join(
    f"secret {'good' if n % 4 else 'bad'} <b>{n}</b>,{'pass' if n % 8 else 'fail'}\n"
    for n in range(400)
)


@pytest.fixture
def view(tmp_path):
    return View("label", tmp_path).add("run.csv", RUN).enter(size="12").send("draw")


def press(view, label, action="label"):
    return view.send(action, re.search(rf'value="(d\S+ {label})"', view.html)[1])


def label_truthfully(view, count):
    for _ in range(count):
        assert "data-figure" not in view.html
        press(view, "pass" if "secret good" in view.html else "fail")
    return view


def download(view, name):
    return view.send("download", name).effects[-1]["text"]


def test_the_estimate_is_hidden_until_the_batch_is_done(view):
    view.send("start")
    assert "&lt;b&gt;" in view.html
    assert "The true pass rate is about" in label_truthfully(view, 12).html
    assert "secret" not in view.stored
    assert "Batch 2: 12 items" in view.send("draw").html
    assert "corrected by 24 labels" in label_truthfully(view.send("start"), 12).html


def test_a_reload_loses_nothing(view, tmp_path):
    label_truthfully(view.send("start").enter(note="=hmm"), 5)
    reloaded = View("label", tmp_path)
    reloaded.stored = view.stored
    assert "5 of 12 labels" in reloaded.send().html
    assert download(reloaded, "labels.csv").count("'=hmm") == 1
    assert "another run" in reloaded.add("other.csv", RUN.replace("fail", "pass", 1)).html
    assert "Item 6 of 12" in reloaded.add("run.csv", RUN).send("start").html


def test_undo_and_a_key_pressed_twice(view):
    first = re.search(r'value="(d\S+) pass"', view.send("start").html)[1]
    view.enter(note="why").send("label", f"{first} pass").send("label", f"{first} fail")
    assert "Item 2 of 12" in view.html
    assert f'"{first}","pass","why"' in download(view, "labels.csv")
    assert "Item 1 of 12" in view.send("undo").html
    assert view.typed["note"] == "why"


def test_a_second_rater_merges_in_and_disputes_are_settled(view):
    mine = download(label_truthfully(view.send("start"), 12), "labels.csv")
    view.add("theirs.csv", mine.replace('"pass"', '"fail"', 2))
    assert "2 disputes to settle" in view.html
    press(view.enter(note="checked"), "pass", "final_label")
    assert "The true pass rate" in press(view, "fail", "final_label").html
    assert '"pass","","fail","pass","checked"' in download(view, "labels.csv")


def test_erasing_takes_two_steps(view):
    assert view.send("erase").stored
    assert not view.send("erase-now").stored


def test_without_storage_it_warns_first_and_downloads_bring_the_work_back(view, tmp_path):
    view.can_store = False
    assert "will not keep your labels" in view.send().html
    label_truthfully(view.send("start"), 3)
    fresh = (
        View("label", tmp_path).add("run.csv", RUN).add("draw.json", download(view, "draw.json"))
    )
    assert "9 to go" in fresh.add("labels.csv", download(view, "labels.csv")).html


def test_the_full_report_gets_the_same_answer(view, tmp_path):
    figure = re.search(r'pass_rate">[^<]+', label_truthfully(view.send("start"), 12).html)[0]
    (handed,) = view.send("report").effects
    files = View("files", tmp_path).add("run.csv", RUN)
    for name in ("labels.csv", "draw.json"):
        files.add(name, handed[name])
    assert figure in html.unescape(files.html)


def test_a_sheet_added_again_is_no_second_rater(view):
    mine = download(label_truthfully(view.send("start"), 12), "labels.csv")
    assert download(view.add("again.csv", mine), "labels.csv") == mine
    theirs = mine.replace('"pass"', '"fail"', 2)
    both = download(view.add("theirs.csv", theirs), "labels.csv")
    assert "Two raters" not in view.add("theirs.csv", theirs).html
    assert download(view, "labels.csv") == both
