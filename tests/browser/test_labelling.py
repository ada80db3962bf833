"""From a run with no labels to an interval, by keyboard, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

import judge_calibrator as jc
from browser.looks import in_both_looks
from browser.waiting import ready_to_label, settled

RUN = "response,verdict\n" + "".join(
    f"private {'good' if n % 4 else 'bad'} {n},{'pass' if n % 8 else 'fail'}\n" for n in range(900)
)
SIZE = 6
CHATS = "".join(
    json.dumps({"id": n, "response": f"Reply {n}.\n\n" * 80, "criterion": name, "verdict": verdict})
    + "\n"
    for n, verdict in enumerate(["pass", "pass", "fail"] * 20)
    for name in "abc"
)
# Every reply comes this much later, as on a slow machine.
SLOW_DOWN = """(delay) => {
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (...what) {
    setTimeout(() => post.apply(this, what), delay);
  };
}"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "run.csv").write_text(RUN)
    return tmp_path / "run.csv"


def view(page):
    return page.locator("[data-view=label]")


def draw(page, run, pass_from=None):
    view(page).locator("[type=file]").set_input_files(run)
    if pass_from:
        view(page).get_by_text("Scores", exact=True).click()
        view(page).locator("[name=pass_from]").fill(pass_from)
    view(page).get_by_label("Items to label").fill(str(SIZE))
    view(page).get_by_role("button", name="Draw", exact=True).click()


def label(page, numbers):
    for number in numbers:
        at_item(page, number)
        expect(view(page).locator("[data-figure]")).to_have_count(0)
        page.keyboard.press("p" if "good" in view(page).locator("article").inner_text() else "f")


def at_item(page, number):
    expect(view(page).get_by_text(f"Item {number} of {SIZE}")).to_be_visible()
    ready_to_label(page)


def logged(page):
    """What the browser has kept: each line's item by its number, criterion, kind and text."""
    settled(page)
    (kept,) = page.evaluate("() => Object.values(localStorage)")
    lines = [line for _, lines, _ in json.loads(kept)["steps"] for line in lines]
    return [(int(item.rpartition("-")[2]), *rest) for item, *rest in lines]


def labels(page):
    return [f"{item}{name} {text}" for item, name, kind, text in logged(page) if kind == "label"]


def notes(page):
    return {f"{item}{name}": text for item, name, kind, text in logged(page) if kind == "note"}


def begin(page, path, text, pass_from=None):
    path.write_text(text)
    draw(page, path, pass_from)
    page.get_by_role("button", name="Label them here").click()
    at_item(page, 1)
    return page


@pytest.fixture
def bench(shared_page, tmp_path):
    """Opens the workbench in the module's page."""
    opened = []

    def open_(text=RUN, pass_from=None, **look):
        opened.append(shared_page("view=label", **look))
        path = tmp_path / ("run.csv" if text is RUN else "run.jsonl")
        return begin(opened[0], path, text, pass_from)

    yield open_
    opened[0].wait_for_timeout(1000)  # The guard against typing would outlast the test.


def test_draw_label_reload_and_finish(open_page, run):
    page = open_page("view=label")
    draw(page, run)
    with page.expect_download() as sheet:
        page.get_by_role("button", name="Download the sheet").click()
    expected = jc.sample(run, judge="verdict", text="response", size=SIZE)
    assert sheet.value.path().read_bytes() == expected.sheet_csv().encode()
    page.get_by_role("button", name="Label them here").click()
    label(page, [1, 2, 3])
    page.keyboard.press("z")
    at_item(page, 3)
    page.evaluate(SLOW_DOWN, 5000)
    page.keyboard.type("npuzzling")

    page.reload()  # Python has yet to hear of the note.
    expect(view(page).get_by_text("again to carry on")).to_be_visible()
    assert notes(page) == {"3": "puzzling"}
    assert "private" not in page.evaluate("() => JSON.stringify([localStorage, history.state])")
    view(page).locator("[type=file]").set_input_files(run)
    expect(view(page).get_by_label("Note:")).to_have_value("puzzling")
    label(page, range(3, SIZE + 1))
    expect(view(page).get_by_role("button", name="Open the full report")).to_be_visible()
    assert len(labels(page)) == SIZE


def test_no_slip_of_the_pointer_or_of_a_button_labels_an_unseen_item(bench):
    page = bench()
    passing = view(page).get_by_role("button", name="pass")
    passing.dblclick(delay=60)
    at_item(page, 2)
    passing.click()
    at_item(page, 3)
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    assert labels(page) == ["1 pass", "2 pass"]

    passing.focus()
    page.keyboard.press("Enter")
    at_item(page, 4)
    page.keyboard.press("Enter")
    assert labels(page) == ["1 pass", "2 pass", "3 pass"]


def test_no_slip_of_a_key_labels_an_unseen_item(bench):
    page = bench()
    page.keyboard.type("pf", delay=150)
    expect(view(page).get_by_text("before you could read")).to_be_visible()
    page.wait_for_timeout(300)
    at_item(page, 2)
    page.keyboard.down("f")
    at_item(page, 3)
    page.keyboard.down("f")  # A repeat, since it was never let go.
    page.keyboard.up("f")
    assert labels(page) == ["1 pass", "2 fail"]

    page.keyboard.type("u" * 12, delay=80)
    assert labels(page) == ["1 pass", "2 fail", "3 unsure"]
    page.wait_for_timeout(300)
    page.get_by_role("button", name="Plan", exact=True).click()
    settled(page)
    page.keyboard.press("p")
    page.go_back()
    page.keyboard.press("p")
    at_item(page, 4)
    assert len(labels(page)) == 3


def test_keys_ahead_of_a_slow_screen_count_only_for_the_item_that_was_read(open_page, tmp_path):
    page = begin(open_page("view=label"), tmp_path / "run.jsonl", CHATS)
    page.evaluate(SLOW_DOWN, 300)
    page.keyboard.type("pnfull up\nfupp", delay=100)
    at_item(page, 2)
    assert labels(page) == ["1a pass", "1b fail", "1c unsure"]
    assert notes(page) == {"1a": "full up"}


def test_letters_meant_for_a_note_label_nothing(bench):
    page = bench(CHATS)
    page.keyboard.type("n#off-topic, ")
    view(page).locator("article").click()
    page.keyboard.type("puff\n")
    assert (labels(page), notes(page)) == ([], {"1a": "#off-topic, puff"})

    page.keyboard.type("jnalso #o")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert notes(page) == {"1a": "#off-topic, puff", "1b": "also #off-topic"}

    page.keyboard.type("fussy prose", delay=50)  # N was forgotten.
    expect(view(page).get_by_text("looked like typing")).to_be_visible()
    assert labels(page) == []


def test_a_note_follows_its_label_until_the_next_item_is_being_read(bench):
    page = bench(CHATS)
    page.keyboard.type("ppfnpuff\n")
    at_item(page, 2)
    page.keyboard.press("Space")
    expect(view(page).get_by_placeholder("(N)")).to_be_visible()
    page.keyboard.type("nup\n")
    assert labels(page) == ["1a pass", "1b pass", "1c fail"]
    assert notes(page) == {"1c": "puff", "2a": "up"}


def test_the_last_label_takes_a_note_and_an_undo(bench):
    page = bench()
    label(page, range(1, SIZE))
    at_item(page, SIZE)
    page.keyboard.type("fnpuzzling\n", delay=20)
    expect(view(page).get_by_role("button", name="Open the full report")).to_be_visible()
    page.keyboard.press("z")
    at_item(page, SIZE)
    assert (len(labels(page)), notes(page)) == (SIZE - 1, {str(SIZE): "puzzling"})


def test_a_quick_hand_is_neither_refused_nor_undone(bench):
    page = bench(CHATS)
    page.keyboard.type("pfo")  # The finger slipped off P.
    expect(view(page).get_by_text("no shortcut")).to_be_visible()
    page.wait_for_timeout(600)
    page.keyboard.type("pzu")
    at_item(page, 2)
    assert labels(page) == ["1a pass", "1b fail", "1c unsure"]
    view(page).get_by_role("button", name="Next", exact=True).click(click_count=3)
    at_item(page, 5)


def test_keys_work_in_any_layout_and_ten_can_be_typed(bench):
    run = [{"response": f"Reply {n}.", "judge_score": n % 10 + 1} for n in range(90)]
    page = bench("\n".join(map(json.dumps, run)), pass_from="7")
    page.keyboard.type("10")
    for number, key, code in [(2, "é", "Digit2"), (3, "θ", "KeyU"), (4, "1", "Numpad1")]:
        at_item(page, number)
        view(page).locator("article").dispatch_event("keydown", {"key": key, "code": code})
    at_item(page, 5)
    assert labels(page) == ["1 10", "2 2", "3 unsure", "4 1"]


def test_a_paste_goes_into_the_note_and_is_never_taken_for_a_file(bench):
    page = bench()
    page.evaluate("() => navigator.clipboard.writeText('two\\nlines')")
    page.keyboard.press("Control+v")
    page.keyboard.press("n")
    view(page).locator("article").click()
    page.keyboard.press("Control+v")
    assert notes(page) == {"1": "two\nlines"}
    at_item(page, 1)


def test_one_key_unfolds_this_item_and_the_later_ones(bench):
    call = {"id": "c", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    chat = [{"role": "user", "content": "Where?"}, {"role": "assistant", "tool_calls": [call]}]
    run = [{"messages": chat, "verdict": ("pass", "fail")[n % 2]} for n in range(60)]
    page = bench("\n".join(map(json.dumps, run)))
    unfolded = view(page).locator("article details[open]")
    page.keyboard.type("xp")
    at_item(page, 2)
    expect(unfolded).to_have_count(1)
    page.keyboard.press("x")
    expect(unfolded).to_have_count(0)


def test_a_long_item_scrolls_at_once_and_the_next_starts_afresh(bench):
    page = bench(CHATS)
    article, scrolled = view(page).locator("article"), "(item) => item.scrollTop"
    view(page).get_by_role("button", name="pass").first.click()
    page.keyboard.press("Space")
    page.wait_for_function(scrolled, arg=article.element_handle())
    page.keyboard.press("f")
    assert labels(page) == ["1a pass", "1b fail"]
    assert article.evaluate(scrolled) > 0

    page.keyboard.press("ArrowRight")
    at_item(page, 2)
    assert article.evaluate(scrolled) == 0
    page.keyboard.press("ArrowDown")
    page.wait_for_function(scrolled, arg=article.element_handle())


@in_both_looks
def test_the_workbench_fits_the_window_and_is_accessible(bench, axe, scheme, width):
    page = bench(CHATS, color_scheme=scheme, viewport={"width": width, "height": 700})
    view(page).get_by_role("button", name="fail").first.click()
    settled(page)
    assert axe(page) == []
    size = "() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert page.evaluate(size) == [width, 700]


def test_storage_that_fills_up_is_reported_and_loses_nothing(open_page, run):
    page = begin(open_page("view=label", viewport={"width": 360, "height": 700}), run, RUN)
    label(page, [1, 2])
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    label(page, [3, 4])
    expect(view(page).get_by_role("alert")).to_contain_text("will not keep your labels")
    expect(view(page).get_by_text("Item 5 of")).to_be_visible()
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360


@pytest.mark.slow
def test_two_tabs_write_on_in_the_same_note(open_page, run):
    page = begin(open_page("view=label"), run, RUN)
    other = page.context.new_page()
    other.goto(page.url)
    view(other).locator("[type=file]").set_input_files(run)
    other.get_by_role("button", name="Label them here").click()
    at_item(other, 1)
    other.keyboard.type("nvery\n")
    label(other, [1, 2, 3])
    before = labels(other)
    expect(view(page).get_by_text(f"{SIZE - 3} to label")).to_be_visible()
    page.keyboard.type("n odd\n")
    assert (labels(page), notes(page)) == (before, {"1": "very odd"})
