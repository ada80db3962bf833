"""The workbench's moves and labels. tests/browser/test_labelling.py has the slips of the hand."""

import html
import json
import random
import re

import pytest

from judge_calibrator import web
from judge_calibrator.labelling.log import Line, Step
from judge_calibrator.web.workspace.progress import Progress
from viewing import View

CRITERIA = ("facts", "policy", "tone")
RUN = "id,topic,response,criterion,verdict,reason\n" + "".join(
    f"{n},topic {n % 2},reply {n},{name},{'pass' if (n + at) % 4 else 'fail'},judged so\n"
    for n in range(60)
    for at, name in enumerate(CRITERIA)
)
RUBRIC = "Read it all.\nfacts: All is true.\ntone: It is polite."


def opened(folder, run=RUN, **entered):
    view = View("label", folder).add("run.csv", run).enter(size="4", **entered)
    return view.send("draw").send("start")


@pytest.fixture
def view(tmp_path):
    return opened(tmp_path, rubric=RUBRIC)


def keyed(view):
    """By its key, the attributes of each control that has one."""
    tags = re.findall(r"<\w+ [^>]*aria-keyshortcuts[^>]*>", view.html)
    found = [{n: html.unescape(v) for n, v in re.findall(r'([\w-]+)="([^"]*)"', t)} for t in tags]
    return {one["aria-keyshortcuts"]: one for one in found if "disabled" not in one}


def press(view, keys):
    for key in keys:
        control = keyed(view)[{"<": "arrowleft", ">": "arrowright"}.get(key, key)]
        view.send(control["data-action"], control["value"])
    return view


def note(view, text):
    """N, the text, and Enter."""
    control = keyed(view)["n"]
    if "data-writes" in control:
        press(view, "n")
    return view.enter(**{control.get("name") or control["data-writes"]: text}).send("bench-noted")


def notes(view):
    return {cell: one.notes[""] for cell, one in said(view).items() if one.notes}


def place(view):
    number = re.search(r">(?:Item|Unsure item|Dispute) (\d+) of", view.html)
    return number and (int(number[1]), json.loads(view.choices()["unsure"])[1])


def said(view):
    found = Progress.load(view.stored).said.items()
    return {(int(item.rpartition("-")[2]), name): one for (item, name), one in found}


def labels(view, rater=""):
    return {cell: one.labels[rater] for cell, one in said(view).items() if rater in one.labels}


def add_rater(view, rater, *lines):
    progress = Progress.load(view.stored)
    names = [*progress.record.asked]
    progress.add_sheet([Step(rater, [Line(names[n - 1], *rest) for n, *rest in lines], "s.csv")])
    view.stored = progress.dump()
    return view.send()


def second_tab(view):
    other = View("label", view.folder)
    other.kept = view.kept
    return other.add("run.csv", RUN).send("start")


def test_a_key_labels_the_active_criterion_and_moves_on(view):
    assert [place(press(view, key)) for key in "pfu"] == [(1, "policy"), (1, "tone"), (2, "facts")]
    assert labels(view) == {(1, "facts"): "pass", (1, "policy"): "fail", (1, "tone"): "unsure"}
    assert "3 to label" in view.html


def test_it_shows_each_rubric_once_and_nothing_of_the_judge(view):
    stage = view.regions["stage"]
    assert [stage.count(part) for part in ("Read it all.", "All is true.", "It is polite.")] == [
        1
    ] * 3
    assert not re.search("judged so|verdict|data-figure", stage)


def test_moving_changing_and_undoing(view):
    assert place(press(view, "pppk")) == (1, "tone")
    assert place(press(view, "kk")) == (1, "facts")
    assert place(press(view, "f")) == (1, "policy")
    assert place(press(view, "g")) == (2, "facts")
    assert labels(view)[1, "facts"] == "fail"
    assert place(press(view, ">>z")) == (1, "facts")
    assert labels(view)[1, "facts"] == "pass"


def test_what_was_passed_over_comes_round_before_the_end(view):
    assert place(press(view, ">jpp")) == (2, "facts")
    assert place(press(view, "p" * 7)) == (1, "facts")
    assert place(press(view, "ppp")) is None
    assert len(labels(view)) == 12


def test_a_late_or_repeated_action_lands_nowhere_else(view):
    last = press(view, "pp").choices()
    view.send("label", last["pass"]).send("label", last["pass"]).send("label", last["fail"])
    assert (place(view), [*labels(view).values()]) == ((2, "facts"), ["pass"] * 3)
    undo = keyed(view)["z"]["value"]
    assert len(labels(view.send("bench-undo", undo).send("bench-undo", undo))) == 2


def test_a_note_stays_with_its_item_through_a_move_an_undo_and_a_reload(view):
    box = keyed(view)["n"]["name"]
    press(view.type(box, "odd "), "pz>")
    view.enter(**{box: "odd one"})
    assert place(view) == (2, "facts")
    view.files = {}
    view.enter(**{box: "odd one out"}).add("run.csv", RUN)
    assert {cell: one.notes for cell, one in said(view).items()} == {
        (1, "facts"): {"": "odd one out"}
    }
    assert ">odd one out</textarea>" in press(view, "<").html
    assert "odd" not in json.dumps(view.state)


def test_a_note_goes_on_the_label_just_given_and_the_pass_goes_on_from_where_it_was(view):
    assert place(note(press(view, "f"), "one")) == (1, "policy")
    assert place(note(press(view, "pf"), "two")) == (2, "facts")
    assert place(note(view.send("bench-reading"), "three")) == (2, "facts")
    assert place(note(press(view, "pj"), "four")) == (2, "tone")
    assert notes(view) == {
        (1, "facts"): "one",
        (1, "tone"): "two",
        (2, "facts"): "three",
        (2, "tone"): "four",
    }


def test_a_label_is_not_changed_by_the_key_after_a_click_into_its_note(view):
    box = keyed(view)["n"]["name"]
    press(press(view, "f").enter(**{box: "why"}).send("bench-noted"), "p")
    assert labels(view) == {(1, "facts"): "fail", (1, "policy"): "pass"}


def test_the_label_that_ends_a_pass_can_be_explained_and_undone(view):
    assert place(note(press(view, "p" * 12), "at last")) is None
    assert notes(view) == {(4, "tone"): "at last"}
    assert place(press(view, "z")) == (4, "tone")
    assert len(labels(view)) == 11
    assert not keyed(view.send("bench-close"))


def test_tags_are_offered_commonest_first_but_not_the_one_being_typed(view):
    for text in ("#curt #Wrong-date", "#wrong-date"):
        note(press(view, "p"), text)
    add_rater(view, "rater 2", (3, "tone", "note", "#theirs"))
    note(press(view, "j"), "#wr")
    assert re.findall(r">(#[\w-]+)</button>", view.html) == ["#wrong-date", "#curt"]


def test_a_stale_tab_shows_what_changed_before_it_overwrites(view):
    press(second_tab(view), "fff")
    assert "changed in another tab" in press(view, "p").html
    assert labels(view)[1, "facts"] == "fail"
    assert labels(press(view, "p"))[1, "facts"] == "pass"


def test_a_stale_tab_writes_nothing_in_the_name_of_another_rater(view):
    second_tab(view).send("bench-close").send("label-as", "=rater 2")
    note(view, "mine")
    assert said(view)[1, "facts"].notes == {"": "mine"}
    assert place(view) is None


def test_the_start_of_a_word_is_taken_back_even_from_the_last_item(view):
    burst = [press(view, "p" * 10).choices()["fail"], press(view, "f").choices()["unsure"]]
    assert place(press(view, "u")) is None
    assert place(view.send("stray-typing", json.dumps(burst))) == (4, "policy")
    assert len(labels(view)) == 10


def test_unsure_labels_are_settled_or_left_and_the_pass_ends(view):
    press(view, "pup" + "ppp" + "upu" + "ppp").press("Settle 2 unsure items")
    assert place(view) == (1, "policy")
    assert [place(press(view, key)) for key in "fup"] == [(2, "facts"), (2, "tone"), None]
    assert [cell for cell, one in said(view).items() if one.is_unsure] == [(3, "facts")]
    assert not any(one.final for one in said(view).values())


def test_a_second_person_sees_nothing_of_the_first(view):
    press(note(view, "first thought #early"), "f" * 12).send("label-as", "=rater 2")
    assert place(view) == (1, "facts")
    assert not re.search('first thought|#early|aria-pressed="true"|class="done', view.html)
    assert "z" not in keyed(view)
    assert place(press(view, "p" * 12)) is None
    assert (set(labels(view).values()), set(labels(view, "rater 2").values())) == (
        {"fail"},
        {"pass"},
    )


def test_a_dispute_shows_every_vote_and_takes_a_final_label(view):
    press(view, "p" * 12)
    add_rater(view, "rater 2", (2, "tone", "label", "fail"), (2, "tone", "note", "<b>curt"))
    add_rater(view, "rater 3", (2, "tone", "label", "unsure")).press("Settle 1 disputed item")
    votes = re.findall(r"<li>([^<]+)<b>(\w+)", view.html)
    assert votes == [("You: ", "pass"), ("rater 2: ", "fail"), ("rater 3: ", "unsure")]
    assert "&lt;b&gt;curt" in view.html
    assert "z" not in keyed(view)
    settled = said(press(note(view, "it blames them"), "f"))[2, "tone"]
    assert (settled.final, settled.reason, settled.labels[""]) == ("fail", "it blames them", "pass")
    assert said(press(view.press("Look over final labels"), "p"))[2, "tone"].final == "pass"
    assert not view.choices()


def test_what_is_shown_can_be_changed_but_never_to_a_verdict(view):
    assert re.findall(r'name="bench-reads" value="(\w+)"', view.html) == ["response", "topic"]
    assert "topic " not in re.search("<article.*</article>", view.html)[0]
    view.enter(**{"bench-reads": ["response", "topic", "verdict"]})
    assert "topic " in (article := re.search("<article.*</article>", view.html)[0])
    assert "verdict" not in article
    assert "topic" in Progress.load(view.stored).record.reads


@pytest.mark.parametrize(
    ("points", "keys"),
    [
        (["1", "2", "3"], "123"),
        (["0", "1", "2"], "012"),
        (["-1", "0", "1"], "abc"),
        ([*map(str, range(1, 11))], "1234567890"),
    ],
)
def test_no_digit_gives_another_digit(tmp_path, points, keys):
    run = "response,judge_score\n" + "".join(
        f"reply {n},{points[n % len(points)]}\n" for n in range(60)
    )
    view = opened(tmp_path, run, pass_from=points[-1])
    assert [json.loads(keyed(view)[key]["value"])[2] for key in keys] == points


def test_a_pair_takes_left_right_and_tie(tmp_path):
    run = "prompt,response_a,response_b,judge\n" + "".join(
        f"question {n},one {n},other {n},{('A', 'B', 'tie')[n % 3]}\n" for n in range(60)
    )
    view = opened(tmp_path, run)
    assert re.search(r'class="[^"]*pair', view.html)
    assert [*labels(press(view, "lrt")).values()] == ["left", "right", "tie"]


def test_the_next_item_is_made_ahead(view, monkeypatch):
    web.work_ahead()
    monkeypatch.setattr("judge_calibrator.labelling.run.Run.to_read", None)
    assert place(press(view, ">")) == (2, "facts")


@pytest.mark.parametrize("seed", range(3))
def test_any_keys_store_just_the_labels_that_were_given_and_not_undone(view, seed):
    chance, given = random.Random(seed), []
    while place(view):
        keys = [key for key in "pfujkgz" if key in keyed(view)]
        key, cell = chance.choice(keys), place(view)
        word = {"p": "pass", "f": "fail", "u": "unsure"}.get(key)
        if word and dict(given).get(cell) != word:
            given.append((cell, word))
        elif key == "z":
            given.pop()
        assert labels(press(view, key)) == dict(given)
    assert len(dict(given)) == 12


def test_a_long_log_is_stored_whole_as_it_grows_and_shrinks(view):
    progress = Progress.load(view.stored)
    for number in range(450):
        progress.enter([Line(*progress.record.cells[number % 12], "label", f"{number}")])
        if number % 100 == 0:
            progress.dump()
    progress.set_steps(progress.steps[1:])
    assert json.loads(progress.dump())["steps"] == json.loads(json.dumps(progress.steps))
