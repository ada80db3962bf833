"""Kept draws in a real browser: the whole journey, two tabs at once, and storage that is full."""

import json
import re

import pytest
from playwright.sync_api import expect

from browser.looks import in_both_looks
from browser.waiting import ready_to_label, settled
from driving import wait_for_python

SIZE = 4
# Takes all the room that the browser gives a site.
FILL = """() => {
  for (let size = 2 ** 22, n = 0; size >= 1; ) {
    try { localStorage.setItem(`filler ${n++}`, "x".repeat(size)); } catch { size >>= 1; }
  }
}"""
# Between the page's reading of a draw and its reply, another tab stores this text.
OVERTAKE = """([key, text]) => {
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (...message) {
    Worker.prototype.postMessage = post;
    localStorage.setItem(key, text);
    post.apply(this, message);
  };
}"""


def shown(page):
    return page.locator("[data-view]:visible")


def press(page, name):
    shown(page).get_by_role("button", name=name, exact=name == "Draw").first.click()
    settled(page)


def reload(page):
    settled(page)
    page.reload()
    wait_for_python(page)


def label(page, keys):
    for key in keys:
        ready_to_label(page)
        page.keyboard.press(key)
    settled(page)


def begin(page, size=SIZE):
    press(page, "made-up agent chats")
    shown(page).get_by_label("Items to label").fill(str(size))
    press(page, "Draw")
    press(page, "Label them here")
    return page


def kept(page):
    return {k: v for k, v in page.evaluate("() => ({...localStorage})").items() if "label" in k}


def labels_in(text):
    return [line[3] for _, lines, _ in json.loads(text)["steps"] for line in lines]


def test_from_made_up_chats_to_a_revised_judge_with_a_reload_at_each_step(open_page):
    page = open_page("view=label")
    press(page, "made-up agent chats")
    shown(page).get_by_label("Rubric for tone").fill("")
    page.keyboard.type("Is it kind?")
    shown(page).get_by_label("Items to label").fill(str(SIZE))
    reload(page)
    press(page, "Draw")
    press(page, "Label them here")
    label(page, "fpp" + "p")
    reload(page)
    expect(shown(page)).to_contain_text(f"Item 2 of {SIZE}")
    expect(shown(page)).to_contain_text("Is it kind?")
    label(page, "pp" + "fff" * 2)
    press(page, "made-up second rater")
    expect(shown(page).get_by_role("status").first).to_contain_text(f"{3 * SIZE} new labels")
    reload(page)
    press(page, "disputed")
    while page.locator("[data-subject]").count():
        label(page, "f")
    reload(page)
    expect(shown(page)).to_contain_text(f"you gave {3 * SIZE} labels; made-up rater gave")
    expect(shown(page).get_by_role("button", name="disputed")).to_have_count(0)
    press(page, "Read the judge's errors")
    press(page, "Read all errors")
    reload(page)
    expect(shown(page)).to_contain_text("The agent looked up the order")
    page.get_by_role("button", name="Draw and label").click()
    press(page, "made-up revision")
    press(page, "See what the revision changed")
    reload(page)
    expect(shown(page).locator("[data-figure='revision.fixed']")).to_have_text(re.compile(r"\d"))
    (text,) = kept(page).values()
    assert labels_in(text)[: 3 * SIZE] == ["fail"] + ["pass"] * 5 + ["fail"] * 6
    assert "find_order" not in text


@in_both_looks
def test_each_stage_is_accessible_and_fits(shared_page, axe, scheme, width):
    page = shared_page("view=label", color_scheme=scheme, viewport={"width": width, "height": 800})
    for step in ("made-up agent chats", "Draw", "made-up second rater", "Remove made-up-rater"):
        press(page, step)
        settled(page)
        assert axe(page) == [], step
        assert page.evaluate("() => document.documentElement.scrollWidth") <= width


def test_a_label_from_another_tab_in_the_middle_of_an_event_is_not_overwritten(open_page):
    page = begin(open_page("view=label"))
    ((key, text),) = kept(page).items()
    theirs = json.loads(text)
    last = f"{theirs['record']['batches'][0]['code']}-{SIZE}"
    theirs["steps"] = [["", [[last, "tone", "label", "unsure"]], ""]]
    ready_to_label(page)
    page.evaluate(OVERTAKE, [key, json.dumps(theirs)])
    label(page, "p")
    assert labels_in(kept(page)[key]) == ["unsure", "pass"]


@pytest.mark.parametrize("is_changed_meanwhile", [False, True])
def test_full_storage_loses_nothing_and_catches_up(open_page, is_changed_meanwhile):
    page = begin(open_page("view=label"))
    label(page, "p")
    ((key, before),) = kept(page).items()
    page.evaluate(FILL)
    label(page, "f")
    expect(shown(page).get_by_role("alert")).to_contain_text("will not keep your labels")
    assert kept(page) == {key: before}
    page.evaluate("() => localStorage.removeItem('filler 0')")
    if is_changed_meanwhile:
        theirs = before.replace('"label", "pass"', '"label", "unsure"')
        page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, theirs])
    label(page, "p")
    expected = [["pass", "fail", "pass"], ["unsure"]][: 1 + is_changed_meanwhile]
    assert sorted(map(labels_in, kept(page).values())) == expected
    expect(shown(page).get_by_text("will not keep your labels")).to_have_count(0)


def test_draw_covers_no_control_and_a_reload_never_says_that_there_are_no_labels(open_page):
    page = open_page("view=label", viewport={"width": 1280, "height": 800})
    press(page, "made-up agent chats")
    above = shown(page).get_by_label("How to draw").bounding_box()
    draw = shown(page).get_by_role("button", name="Draw", exact=True).bounding_box()
    assert above["y"] + above["height"] < draw["y"] < 800 - draw["height"]
    press(page, "Draw")
    page.reload()
    assert "No labels yet" not in shown(page).inner_text()
    wait_for_python(page)
    expect(shown(page)).to_contain_text("Label them here")
