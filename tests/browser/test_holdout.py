"""Making the split, ticking examples and opening the holdout, in a real browser."""

from playwright.sync_api import expect

from browser.test_listed import noted_chats
from browser.waiting import settled


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settled(page)


def test_a_split_is_made_examples_are_ticked_and_the_holdout_is_opened(shared_page, axe):
    page = shared_page("view=files")
    file = {"name": "run.jsonl", "mimeType": "text/plain", "buffer": noted_chats(2).encode()}
    page.set_input_files("[data-view=files] [type=file]", file)
    press(page, "Disagreements")
    expect(page.locator(".listed")).to_have_count(0)
    assert axe(page) == []
    press(page, "Keep half as a holdout")
    boxes = page.locator(".tick input")
    development = boxes.count()
    assert 5 < development < 25
    for at in (0, 2):
        boxes.nth(at).focus()
        page.keyboard.press("Space")
        settled(page)
        expect(boxes.nth(at)).to_be_focused()
    expect(page.locator(".tuning")).to_contain_text("Saves 2 ticked errors")
    assert axe(page) == []
    with page.expect_download() as saved:
        page.locator("[data-action=examples][value=md]").click()
    assert saved.value.path().read_text("utf-8").count("\n## Example ") == 2
    page.get_by_role("button", name="Open the holdout").dblclick()
    settled(page)
    expect(page.locator(".listed > li")).to_have_count(development)
    press(page, "Yes, open the holdout")
    expect(page.get_by_text("The holdout was opened:")).to_be_visible()
    expect(page.locator(".listed-title")).to_contain_text("of 30")
