"""The page that a colleague labels in, opened from a file with the network off."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

import judge_calibrator as jc
from browser.conftest import watch
from browser.looks import in_both_looks
from handing_over import (
    CRITERIA,
    FACTS,
    MARKUP,
    POLICY,
    TONE,
    chats,
    draw,
    number,
    pairs,
    report,
    said_in,
    truth,
)

RUN = chats()
NO_STORAGE = "Object.defineProperty(window, 'localStorage', { get() { throw new Error('no') } })"
FULL = "() => { Storage.prototype.setItem = () => { throw new Error('full') } }"
# The page times slips by this clock. Held still, it makes a busy machine no slower a rater.
STILL_CLOCK = "window.now = 0; performance.now = () => window.now"


class Rater:
    def __init__(self, page, file, name=None):
        self.page, self.folder = page, file.parent
        page.add_init_script(STILL_CLOCK)
        page.goto(file.as_uri())
        if name:
            self.start(name)

    def start(self, name):
        self.page.get_by_label("Your name").fill(name)
        self.page.keyboard.press("Enter")

    def read(self):
        self.page.evaluate("() => { window.now += 2000 }")
        return self.page.inner_text("article")

    def press(self, *keys):
        self.read()
        for key in keys:
            self.page.keyboard.press(key)

    def is_at(self, place):
        expect(self.page.get_by_role("heading", name=f"Item {place} of")).to_be_visible()

    def download(self):
        if self.page.is_visible("#finish"):
            self.page.click("#finish")
        with self.page.expect_download() as started:
            self.page.click("#download")
        started.value.save_as(path := self.folder / started.value.suggested_filename)
        return path

    def labels(self, heading="label"):
        return [row[heading] for row in rows_in(self.download())]


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def hand_over(new_page, tmp_path):
    def hand(drawn, name="rater 1", before="", **options):
        (file := tmp_path / "to-label.html").write_text(drawn.page_html(), "utf-8")
        page = new_page(offline=True, **options)
        page.add_init_script(before)
        return Rater(page, file, name)

    return hand


@pytest.fixture
def simple():
    return draw(RUN, 4, only_criterion=TONE)


def test_three_criteria_by_keyboard_come_back_as_a_report(hand_over):
    drawn = draw(RUN)
    rater = hand_over(drawn, name=None)
    page, asked = rater.page, []
    page.on("request", lambda request: asked.append(request.url))
    expect(page.get_by_text("This file holds the text of 30 items.")).to_be_visible()
    rater.start("=rater 1")
    assert "onerror=alert(1)" in rater.read()
    assert MARKUP in page.inner_text("fieldset")

    note = '@SUM(1), "rude" 失礼 #cold-tone'
    rater.press("n")
    page.keyboard.type(note)
    page.reload()
    rater.press("j", "n")
    page.keyboard.type("also #co")
    rater.press("Tab", "Enter", "k")
    for at in range(30):
        n = number(rater.read())
        for criterion in CRITERIA:
            rater.press(truth(n, criterion)[0])
            if at == 10:
                page.reload()
    expect(page.get_by_text("you have labelled 30 of 30")).to_be_visible()

    sheet = rater.download()
    first = rows_in(sheet)[0]
    assert (first["rater"], first[f"note: {TONE}"]) == ("'=rater 1", f"'{note}")
    assert "made-up order" not in sheet.read_text("utf-8")
    assert "made-up order" not in page.evaluate(
        "() => JSON.stringify([localStorage, history.state])"
    )
    said = said_in(sheet, drawn)
    assert said[first["item"], TONE].notes == {"=rater 1": note}
    assert said[first["item"], FACTS].notes == {"=rater 1": "also #cold-tone"}
    found = report(RUN, drawn, sheet).criteria
    for criterion, divisor in CRITERIA.items():
        assert found[criterion].pass_rate.value == pytest.approx(1 - 1 / divisor)
    assert all(url.startswith(("file:", "blob:")) for url in asked)


def test_the_products_page_makes_it_and_takes_its_labels(open_page, new_page, tmp_path):
    (run := tmp_path / "run.jsonl").write_text("\n".join(map(json.dumps, RUN[::3])))
    view = (page := open_page("view=label")).locator("[data-view=label]")
    view.locator("[type=file]").first.set_input_files(run)
    view.get_by_label("Items to label").fill("4")
    view.get_by_role("button", name="Draw", exact=True).click()
    with page.expect_download() as started:
        view.locator("[data-action=hand-over][value=html]").dispatch_event("click")
    started.value.save_as(file := tmp_path / started.value.suggested_filename)

    rater = Rater(new_page(offline=True), file, "rater 2")
    for _ in range(4):
        rater.press(truth(number(rater.read()))[0])
    view.locator("[type=file]").first.set_input_files(rater.download())
    expect(view).to_contain_text(re.compile(r"rater 2.*4 new labels"))


def test_pairs_by_touch_come_back_as_a_and_b(hand_over):
    run = pairs(20)
    drawn = jc.sample(run, judge="verdict", size=20)
    rater = hand_over(drawn, has_touch=True, viewport={"width": 360, "height": 700})
    for _ in range(20):
        text = rater.read()
        side = "left" if text.index("better") < text.index("worse") else "right"
        rater.page.tap("#place")  # Else two taps in a row would be one double tap.
        rater.page.tap(f"[value={side}]")
    assert report(run, drawn, rater.download()).win_rate.a_wins.value == pytest.approx(0.75)


def test_an_item_shows_only_the_criteria_that_it_was_judged_on(hand_over):
    run = [row for row in chats(6) if row["criterion"] != FACTS or row["id"] == "i0"]
    rater = hand_over(draw(run, 6))
    for _ in range(6):
        asked = [*CRITERIA] if number(rater.read()) == 0 else [TONE, POLICY]
        assert rater.page.locator("legend:visible").all_inner_texts() == asked
        rater.press(*"p" * len(asked))
    assert sorted(rater.labels(f"label: {FACTS}")) == [""] * 5 + ["pass"]


def test_no_slip_labels_an_unseen_item(hand_over, simple):
    rater = hand_over(simple)
    page, keyboard = rater.page, rater.page.keyboard
    rater.read()
    page.dblclick("[value=pass]")
    rater.press("Space", "Enter")
    rater.is_at(2)

    keyboard.down("f")
    rater.read()
    keyboard.down("f")
    keyboard.up("f")
    rater.is_at(3)

    rater.press("u", "u")
    rater.is_at(4)
    expect(page.get_by_text("so it was not counted")).to_be_visible()
    assert rater.labels() == ["pass", "fail", "unsure", ""]


def test_a_word_typed_outside_the_note_labels_nothing(hand_over):
    rater = hand_over(draw(RUN, 2))
    rater.press(*"upset pup")
    expect(rater.page.get_by_text("That looked like typing")).to_be_visible()
    assert {row[f"label: {one}"] for row in rows_in(rater.download()) for one in CRITERIA} == {""}


def test_a_note_is_on_the_label_just_given_and_enter_goes_on(hand_over):
    rater = hand_over(draw(RUN, 2))
    for _ in range(6):
        rater.press("f")
        rater.press(*"nwhy", "Enter")
    expect(rater.page.get_by_text("you have labelled 2 of 2")).to_be_visible()
    rater.press("z")
    rater.press("p")
    rows = rows_in(rater.download())
    assert [row[f"note: {one}"] for row in rows for one in CRITERIA] == ["why"] * 6
    assert [row[f"label: {one}"] for row in rows for one in CRITERIA] == ["fail"] * 5 + ["pass"]


def test_after_reading_on_or_moving_a_note_is_on_the_item_shown(hand_over, simple):
    rater = hand_over(simple)
    rater.press("f")
    for _ in range(3):
        rater.read()
    rater.press(*"nread", "Enter", "p", "ArrowRight", *"nmoved", "Enter")
    assert [row["note"] for row in rows_in(rater.download())] == ["", "read", "", "moved"]


def test_a_word_that_starts_with_n_is_shown_as_it_was_saved(hand_over, simple):
    rater = hand_over(simple)
    rater.press("f")
    rater.press(*"not good", "Enter")
    expect(rater.page.locator("#latest")).to_contain_text(re.compile("first letter.*“ot good”"))
    assert rater.labels() == ["fail", "", "", ""]


def test_a_mistyped_letter_takes_nothing_back_but_a_word_does_even_at_the_end(hand_over, simple):
    rater = hand_over(simple)
    for keys in ("pd", "f", "kp", "g", "f", "poor"):
        rater.press(*keys)
    assert rater.labels() == ["pass", "pass", "fail", ""]


def test_keys_of_other_layouts_and_ten(hand_over):
    run = {"text": [f"made-up {n}" for n in range(10)], "score": [*range(1, 11)]}
    rater = hand_over(jc.sample(run, judge="score", text="text", pass_from=6, size=6))
    devtools = rater.page.context.new_cdp_session(rater.page)
    one, zero = ("1", "Digit1"), ("0", "Digit0")
    french, russian = [("&", "Digit1"), ("à", "Digit0")], [("\u0433", "KeyU")]
    for keys in ([one, zero], [one], [zero], [("é", "Digit2")], russian, french):
        rater.read()
        for key, code in keys:
            devtools.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code})
    assert rater.labels() == ["10", "1", "10", "2", "unsure", "10"]


def test_x_unfolds_this_item_and_later_ones(hand_over):
    call = {"id": "1", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    turns = [{"role": "user", "content": "Hi"}, {"role": "assistant", "tool_calls": [call]}]
    run = [row | {"messages": json.dumps(turns)} for row in chats(2)]
    rater = hand_over(draw(run, 2))
    for key, count in (("x", 1), ("ArrowRight", 1), ("x", 0)):
        rater.press(key)
        expect(rater.page.locator("article details[open]")).to_have_count(count)


def test_moving_undoing_and_settling_the_unsure(hand_over, simple):
    rater = hand_over(simple)
    for keys in (["p"], ["ArrowRight"], ["u"], ["f"]):
        rater.press(*keys)
    rater.is_at(2)
    rater.press("z")
    rater.is_at(4)
    for keys in (["p"], ["ArrowLeft"], ["f"], ["g"], ["f"]):
        rater.press(*keys)
    rater.page.click("#unsure")
    rater.is_at(3)
    rater.press("p")
    assert rater.labels() == ["fail", "fail", "pass", "pass"]


def test_two_people_and_two_tabs_neither_mix_nor_lose_labels(hand_over, simple, problems, tmp_path):
    first = hand_over(simple)

    def in_another_tab(name):
        watch(page := first.page.context.new_page(), problems)
        return Rater(page, tmp_path / "to-label.html", name)

    first.press("p")
    second, again = in_another_tab("rater 2"), in_another_tab("RATER 1")
    second.is_at(1)
    second.press("f")
    again.is_at(2)
    again.press("ArrowRight")
    again.press("u")
    first.press("p")
    for rater in (first, second):
        rater.page.reload()
    assert first.labels() == ["pass", "pass", "unsure", ""]
    assert second.labels() == ["fail", "", "", ""]

    first.page.once("dialog", lambda dialog: dialog.accept())
    first.page.click("#erase")
    expect(first.page.locator("#known button")).to_have_text(["Carry on as rater 2"])
    first.page.click("#known button")
    assert first.labels() == ["fail", "", "", ""]


def test_a_page_with_the_rest_shares_the_name_and_labels_but_not_the_file(hand_over, simple):
    first = hand_over(simple, "Doe, J")
    first.press("p")
    half = first.download()
    (file := half.with_name("rest.html")).write_text(
        simple.page_of([*simple.record.asked][1:]), "utf-8"
    )
    rest = Rater(first.page, file, "doe, j")
    rest.press("f")
    assert rest.download() != half
    assert Rater(first.page, half.with_name("to-label.html"), "Doe, J").labels() == [
        "pass",
        "fail",
        "",
        "",
    ]


@pytest.mark.parametrize("fills_up", [False, True])
def test_it_says_when_the_browser_keeps_nothing_and_still_gives_the_labels(
    hand_over, simple, fills_up
):
    rater = hand_over(simple, before="" if fills_up else NO_STORAGE)
    expect(rater.page.locator("#unkept")).to_be_visible(visible=not fills_up)
    rater.press("p")
    rater.page.evaluate(FULL)
    rater.press("f")
    expect(rater.page.locator("#unkept")).to_contain_text("cannot keep your labels")
    leave = "() => dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    assert not rater.page.evaluate(leave)
    assert rater.labels() == ["pass", "fail", "", ""]
    assert rater.page.evaluate(leave)


def test_its_policy_runs_no_other_script(hand_over, simple, problems):
    page = hand_over(simple).page
    page.evaluate("""() => document.body.append(
      Object.assign(document.createElement("script"), { text: "window.ran = true" }))""")
    assert page.evaluate("() => window.ran") is None
    assert "Content Security Policy" in problems.pop()


def test_on_a_phone_each_item_opens_at_its_first_criterion(hand_over):
    rater = hand_over(draw(RUN, 2), viewport={"width": 360, "height": 640})
    rater.press(*"ppp")
    rater.is_at(2)
    expect(rater.page.locator("legend").first).to_be_in_viewport()


@in_both_looks
def test_every_screen_is_accessible_and_fits(hand_over, axe, scheme, width):
    size = {"width": width, "height": 700}
    rater = hand_over(draw(RUN, 2), None, color_scheme=scheme, viewport=size)
    for act in (lambda: None, lambda: rater.start("rater 1"), rater.download):
        act()
        assert axe(rater.page) == []
        assert rater.page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
