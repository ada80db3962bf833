"""From a run with no labels to an interval, by keyboard, in a real browser."""

import pytest
from playwright.sync_api import expect

import judge_calibrator as jc
from browser.waiting import settled

RUN = "response,verdict\n" + "".join(
    f"private {'good' if n % 4 else 'bad'} {n},{'pass' if n % 8 else 'fail'}\n" for n in range(900)
)
SIZE = 20


@pytest.fixture
def run(tmp_path):
    (tmp_path / "run.csv").write_text(RUN)
    return tmp_path / "run.csv"


def view(page):
    return page.locator("[data-view=label]")


def draw(page, run):
    view(page).locator("[type=file]").set_input_files(run)
    view(page).get_by_label("Items to label").fill(str(SIZE))
    view(page).get_by_role("button", name="Draw", exact=True).click()


def label(page, numbers):
    for number in numbers:
        expect(view(page).get_by_text(f"Item {number} of {SIZE}")).to_be_visible()
        expect(view(page).locator("[data-figure]")).to_have_count(0)
        page.keyboard.press("p" if "good" in view(page).locator("article").inner_text() else "f")


def test_draw_label_reload_and_finish(open_page, run, axe):
    page = open_page("view=label")
    draw(page, run)
    with page.expect_download() as sheet:
        page.get_by_role("button", name="Download the sheet").click()
    expected = jc.sample(run, judge="verdict", text="response", size=SIZE)
    assert sheet.value.path().read_bytes() == expected.sheet_csv().encode()
    assert axe(page) == []
    page.get_by_role("button", name="Label them here").click()
    label(page, range(1, 8))
    expect(view(page).get_by_text("Item 8 of")).to_be_visible()
    settled(page)
    assert axe(page) == []
    page.keyboard.press("z")
    expect(view(page).get_by_text("Item 7 of")).to_be_visible()
    page.keyboard.press("n")
    page.keyboard.type("puzzling\n")
    label(page, [7])
    expect(view(page).get_by_text("Item 8 of")).to_be_visible()

    page.reload()
    expect(view(page).get_by_text(f"7 of {SIZE} labels")).to_be_visible()
    kept = page.evaluate("() => JSON.stringify(localStorage)")
    assert "puzzling" in kept
    assert "private" not in kept
    view(page).locator("[type=file]").set_input_files(run)
    page.get_by_role("button", name="Carry on").click()
    label(page, range(8, SIZE + 1))
    answer = view(page).locator("[data-figure=pass_rate]")
    expect(answer).to_contain_text("95% interval")

    page.get_by_role("button", name="Open the full report").click()
    expect(page.locator("[data-view=files] [data-figure=pass_rate]")).to_have_text(
        answer.inner_text()
    )
    page.get_by_role("button", name="Draw and label").click()
    page.get_by_role("button", name="Erase").click()
    page.get_by_role("button", name="Yes, erase").click()
    page.wait_for_function("() => localStorage.length === 0")


def test_storage_that_fills_up_is_reported_and_loses_nothing(open_page, run):
    page = open_page("view=label", viewport={"width": 360, "height": 700})
    draw(page, run)
    page.get_by_role("button", name="Label them here").click()
    label(page, [1, 2])
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    label(page, [3, 4])
    expect(view(page).get_by_role("alert")).to_contain_text("will not keep your labels")
    expect(view(page).get_by_text("Item 5 of")).to_be_visible()
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360


@pytest.mark.slow
def test_two_tabs_share_one_set_of_labels(open_page, run):
    page = open_page("view=label")
    draw(page, run)
    page.get_by_role("button", name="Label them here").click()
    other = page.context.new_page()
    other.goto(page.url)
    view(other).locator("[type=file]").set_input_files(run)
    other.get_by_role("button", name="Label them here").click()
    label(other, [1, 2, 3])
    expect(view(other).get_by_text("Item 4 of")).to_be_visible()
    page.keyboard.press("u")
    expect(view(page).get_by_text("Item 4 of")).to_be_visible()
    assert "unsure" not in page.evaluate("() => JSON.stringify(localStorage)")
