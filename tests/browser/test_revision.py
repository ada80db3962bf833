"""Comparing a revised judge on the made-up chats, in a real browser."""

from playwright.sync_api import expect

from browser.waiting import settled


def press(page, name):
    page.get_by_role("button", name=name).locator("visible=true").first.click()
    settled(page)


def compare(page):
    press(page, "Try it on made-up agent chats")
    page.locator("[name=size]:visible").fill("150")
    settled(page)
    page.locator("[data-action=draw]:visible").click()
    press(page, "Add a made-up second rater's sheet")
    press(page, "Add a made-up revision")
    press(page, "See what the revision changed")


def test_a_revised_file_is_compared_and_read_and_outlives_a_reload(open_page, axe):
    page = open_page("view=label")
    compare(page)
    broken = page.locator("[data-figure='revision.broken']")
    count = int(broken.inner_text())
    press(page, "Read all errors")
    page.get_by_label("List", exact=True).select_option("broken")
    expect(page.locator("ol.listed > li")).to_have_count(count)
    press(page, "Read one by one")
    expect(page.locator(".listed .open .turn").first).to_be_visible()
    assert axe(page) == []
    page.reload()
    expect(broken).to_have_text(str(count), timeout=90_000)
