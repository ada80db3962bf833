"""Mishaps in the page. Each leaves it working, with the inputs and the labels intact."""

import pytest
from playwright.sync_api import expect

from browser.test_files import delimited, expect_the_sample_rate
from browser.test_labelling import RUN, begin, draw, label, logged
from browser.waiting import ready_to_label, settled
from driving import SAMPLE_ANSWER, headline
from judge_calibrator.web.cases import CASES

pytestmark = pytest.mark.slow

HANG = "while True: pass"
EXHAUST = "[bytes(2**30) for _ in range(5)]"
ABORT = "import os; os.abort()"
RATE = "[data-view=files] [data-figure=pass_rate]"


def next_time(page, view, code):
    """Have a view's next update run `code` first."""
    page.workers[-1].evaluate(
        "(code) => { pyodide.runPython(code); }",
        f"import judge_calibrator.web.{view} as view\n"
        "def once(request, update=view.update):\n"
        "    view.update = update\n"
        f"    {code}\n"
        "    return update(request)\n"
        "view.update = once",
    )


def add(page, path, text):
    path.write_text(text, "utf-8")
    page.locator("[data-view]:visible [type=file]").set_input_files(path)


def try_again(page, message):
    expect(page.locator("#status")).to_contain_text(message)
    page.get_by_role("button", name="Try again").click()
    settled(page)


@pytest.fixture
def reporting(open_page, tmp_path):
    page = open_page("view=files")
    add(page, tmp_path / "first.csv", delimited(","))
    expect_the_sample_rate(page)
    return page


def test_a_file_that_exhausts_memory_is_let_go(reporting, tmp_path):
    next_time(reporting, "files", EXHAUST)
    add(reporting, tmp_path / "huge.csv", delimited(","))
    expect(reporting.locator(RATE)).to_be_hidden()
    try_again(reporting, "more memory than the browser has")
    expect(reporting.locator(RATE)).to_contain_text(SAMPLE_ANSWER, use_inner_text=True)
    expect(reporting.locator(".files li")).to_contain_text(["first.csv"])
    expect(reporting.locator(".files li")).to_have_count(1)


@pytest.mark.parametrize(
    ("fate", "kept"), [("pass", ["first", "second"]), (EXHAUST, ["second"])], ids=["read", "fails"]
)
def test_a_file_dropped_while_another_is_read_is_kept(open_page, fate, kept):
    page = open_page("view=files")
    settled(page)
    next_time(page, "files", fate)
    page.evaluate(
        """async (text) => {
          for (const name of ["first", "second"]) {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], name));
            document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
            await null;
          }
        }""",
        delimited(","),
    )
    if fate == EXHAUST:
        try_again(page, "more memory")
    expect(page.locator(".files li > span")).to_have_text(kept)
    expect(page.locator(RATE)).to_be_visible()


def test_a_file_saved_again_after_it_was_added(reporting, tmp_path):
    (tmp_path / "first.csv").write_text("verdict,label\n")
    reporting.get_by_role("button", name="Data", exact=True).click()
    expect(reporting.get_by_text("first.csv: 5,200 rows, 3 columns")).to_be_visible()
    next_time(reporting, "files", HANG)
    reporting.get_by_role("button", name="Answer", exact=True).click()
    reporting.get_by_role("button", name="Cancel").click()
    try_again(reporting, "Cancelled")
    expect(reporting.get_by_text("add it again")).to_be_visible()


def test_a_file_past_the_limit_is_refused_unread(reporting, tmp_path):
    with (tmp_path / "vast.csv").open("wb") as file:
        file.truncate(5_000_000_000)
    reporting.locator("[data-view=files] [type=file]").set_input_files(tmp_path / "vast.csv")
    expect(reporting.get_by_text("more than 500 MB")).to_be_visible()
    (tmp_path / "vast.csv").unlink()


@pytest.mark.parametrize("mishap", [HANG, ABORT], ids=["cancel", "dead worker"])
def test_a_label_that_was_on_its_way_is_kept(open_page, tmp_path, problems, mishap):
    page = open_page("view=label")
    (tmp_path / "run.csv").write_text(RUN)
    draw(page, tmp_path / "run.csv")
    page.get_by_role("button", name="Label them here").click()
    label(page, [1])
    ready_to_label(page)
    if mishap == HANG:
        next_time(page, "label", HANG)
    page.get_by_label("Note:").focus()
    page.keyboard.type("odd\n")
    if mishap == ABORT:
        settled(page)
        next_time(page, "label", ABORT)
    page.keyboard.press("u")
    if mishap == HANG:
        page.get_by_role("button", name="Cancel").click()
    try_again(page, "Your last label is not saved")
    expect(page.get_by_text("Item 3 of")).to_be_visible()
    assert logged(page)[1:] == [(2, "", "note", "odd"), (2, "", "label", "unsure")]
    problems[:] = [problem for problem in problems if mishap != ABORT]


def test_a_note_typed_ahead_of_a_dead_worker_reaches_its_label(open_page, tmp_path, problems):
    page = begin(open_page("view=label"), tmp_path / "run.csv", RUN)
    label(page, [1])
    settled(page)
    next_time(page, "label", ABORT)
    page.keyboard.type("nodd\n")
    try_again(page, "not saved")
    expect(page.get_by_text("Item 2 of")).to_be_visible()
    assert logged(page)[1:] == [(1, "", "note", "odd")]
    problems.clear()


def test_a_case_shows_before_python_and_fades_when_edited(page, lone_copy):
    # A worker that never answers keeps Python loading.
    page.add_init_script("Worker.prototype.postMessage = () => {}")
    answer = page.locator("[data-view=counts] [data-region=answer]")
    page.clock.install()
    page.goto(lone_copy.as_uri() + CASES["sample"].link)
    expect(headline(page)).to_contain_text(SAMPLE_ANSWER)
    for case in list(CASES.values())[1:3]:
        page.get_by_role("link", name=case.title, exact=True).click()
        expect(answer).to_contain_text(case.lesson)
        expect(answer).to_have_css("opacity", "1")
        page.fill("[name=fp]", "77")
        expect(answer).to_have_css("opacity", "0.35")
    expect(page.locator("#app")).to_have_attribute("data-python", "loading")
    while not page.query_selector("#app[data-python=failed]"):
        page.clock.fast_forward("01:00")
        assert page.evaluate("() => performance.now()") < 1e8, "the watchdog never fired"
    expect(answer).to_be_hidden()
    expect(page.locator("[data-view=counts] [name=fp]")).to_have_value("77")


def test_the_link_catches_up_after_the_browser_refuses_to_change_it(open_page):
    page = open_page()
    page.evaluate("() => { history.replaceState = () => { throw new Error('too often'); }; }")
    page.fill("[name=fp]", "77")
    page.evaluate("() => delete history.replaceState")
    page.wait_for_function("() => location.hash.includes('fp=77')")
