"""Several people's labels, handed over and brought back."""

import csv
import io
import json

import pytest

from judge_calibrator.web.workspace.progress import Progress
from unit import test_label_view
from unit.test_files_view import rate
from unit.test_label_view import RUN, download, label_truthfully
from viewing import View

view, done = test_label_view.view, test_label_view.done


def handed_over(view):
    text = view.press("Download the sheet").effects[-1]["text"]
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def filled(view, rater="", wrong=0, words=("pass", "fail"), **first_row):
    """The first `wrong` labels are the opposite of the truth."""
    rows = [
        {**row, "label": words[("bad" in row["response"]) != (at < wrong)], "rater": rater}
        for at, row in enumerate(handed_over(view))
    ]
    rows[0] |= first_row
    writer = csv.DictWriter(text := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def progress(view):
    return Progress.load(view.stored)


def test_a_sheet_says_whose_it_is_and_what_it_changed(done):
    sheet = filled(done, "reviewer", wrong=2, words=("yes", "no"), note="hm", final_label="pass")
    done.add("theirs.csv", sheet)
    told = "reviewer's work: 13 new labels, 0 changed, 0 the same, 1 note and 1 new dispute."
    assert told in done.html
    first = next(iter(progress(done).said.values()))
    assert (first.notes, first.final) == ({"reviewer": "hm"}, "pass")
    assert "Settle 1 disputed item" in done.html
    done.press("Settle 1 disputed").label("fail")
    assert not progress(done).disputed


def test_a_sheet_without_a_name_counts_for_nothing_until_it_has_one(done):
    before = rate(done)
    done.add("theirs.csv", filled(done, wrong=5)).go("files").go("label")
    done.reload().add("run.csv", RUN).press("Add as this rater's")
    assert "Type the rater's name" in done.html
    assert "Whose labels are in" in done.html
    assert "0 new labels, 5 changed, 7 the same" in done.html
    assert rate(done) == before
    done.enter(sheet_rater=" rater  2").press("Add as this rater's")
    assert progress(done).raters == ["", "rater 2"]
    assert len(progress(done).disputed) == 5


def test_a_sheet_that_waits_can_be_dropped(done):
    before = done.stored
    assert done.add("theirs.csv", filled(done, wrong=5)).press("Do not add").stored == before


def test_a_corrected_sheet_is_no_further_rater(done):
    done.add("theirs.csv", filled(done, "reviewer", wrong=4))
    done.add("theirs.csv", filled(done, "Reviewer", wrong=1))
    assert "0 new labels, 3 changed, 9 the same" in done.html
    assert (progress(done).raters, len(progress(done).disputed)) == (["", "reviewer"], 1)
    done.send("sheet-remove-now", json.dumps(["theirs.csv (2)", "reviewer"]))
    assert len(progress(done).disputed) == 4


@pytest.mark.parametrize("rater", ["", "reviewer"])
def test_the_same_sheet_twice_changes_nothing(done, rater):
    sheet = filled(done, rater, wrong=2)
    done.add("theirs.csv", sheet)
    if not rater:
        done.enter(sheet_rater="rater 2").press("Add as this")
    before = done.stored
    assert "nothing changed" in done.add("theirs.csv", sheet).html
    assert done.stored == before


def test_a_sheet_is_replaced_and_removed(done):
    before = done.stored
    done.add("first.csv", filled(done, "reviewer", wrong=4, note="gone with its sheet"))
    second = filled(done, wrong=1)
    done.press("Replace").add("second.csv", second)
    assert [(s.sheet, s.rater) for s in progress(done).steps[12:]] == [("second.csv", "reviewer")]
    done.send("sheet-remove", json.dumps(["second.csv", "reviewer"]))
    assert done.press("Yes, remove").stored == before


def test_a_colleague_completes_a_half_done_batch(view):
    label_truthfully(view.send("start"), 5).press("Pause")
    assert len(handed_over(view)) == 7
    assert "corrected by 12 labels" in view.add("rest.csv", filled(view, "reviewer")).html


def test_any_batch_or_all_can_be_handed_over_in_each_form(done):
    label_truthfully(done.enter(size="5").send("draw").send("start"), 5)
    sizes = {part: len(handed_over(done.enter(hand_over=part))) for part in ("2", "all", "1")}
    assert sizes == {"1": 12, "2": 5, "all": 17}
    assert len(json.loads(done.press("Label Studio tasks").effects[-1]["text"])) == 12
    page = done.press("labelling page").effects[-1]
    assert page["name"] == "to-label-1.html"
    assert all(row["item"] in page["text"] for row in handed_over(done))


def test_unknown_words_are_named_and_asked_about(done):
    done.add("theirs.csv", filled(done, "reviewer", words=("spiffy", "fail"), label="meh"))
    assert '"meh" and "spiffy"' in done.html
    assert progress(done).raters == [""]
    done.press("unsure").press("pass")
    said = [one.labels for one in progress(done).said.values()]
    assert [one["reviewer"] for one in said] == ["unsure", *(one[""] for one in said[1:])]


def test_a_sheet_for_a_batch_that_was_taken_back_brings_it_back(done):
    sheet = filled(done.send("draw"), "reviewer")
    assert "corrected by 24 labels" in done.press("Take back this").add("late.csv", sheet).html


def test_a_sheet_of_an_unknown_draw_changes_nothing(done, tmp_path):
    other = View("label", tmp_path).add("run.csv", RUN).enter(size="3").send("draw")
    before = done.stored
    assert "not kept here" in done.add("stray.csv", filled(other, "reviewer")).html
    assert (done.stored, [*done.files.values()]) == (before, ["run.csv"])


def test_another_rater_labels_here_and_the_downloads_bring_all_back(done, tmp_path):
    done.enter(rater_here="rater 2").press("Label as this rater")
    for _ in range(12):
        done.label("pass")
    done.press("disputed").label("fail").send("bench-close")
    elsewhere = View("label", tmp_path).add("run.csv", RUN)
    for name in ("draw.json", "labels.csv"):
        elsewhere.add(name, download(done, name))
    assert progress(elsewhere.press("Mine")).said == progress(done).said
    assert progress(done).raters == ["", "rater 2"]
    assert rate(elsewhere) == rate(done)
