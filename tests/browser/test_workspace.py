"""Back, Forward and reload keep what was typed and chosen, and results come into view."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect

from browser.test_choices import DECLINED, add
from browser.test_every_view import shown
from browser.waiting import settled
from driving import SAMPLE, wait_for_python

NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new Error("denied"); } });
}"""


def box(page, name):
    return shown(page).locator(f'[name="{name}"]')


def visit(page, name):
    page.locator("header").get_by_role("button", name=name).click()
    settled(page)


def test_history_and_a_reload_need_no_storage(page, lone_copy):
    page.add_init_script(NO_STORAGE)
    page.goto(lone_copy.as_uri() + SAMPLE)
    entries = page.evaluate("() => history.length")
    box(page, "fp").fill("40")
    visit(page, "Plan")
    box(page, "margin").press_sequentially("2.5")
    visit(page, "From files")
    add(page, "run.csv", DECLINED)
    shown(page).get_by_role("radio", name="At random from this run").check()
    box(page, "human:N/A").select_option("fail")
    settled(page)
    assert page.evaluate("() => history.length") == entries + 2
    assert page.url.endswith("#view=files")

    page.reload()
    wait_for_python(page)
    expect(shown(page)).to_contain_text('Add "run.csv" again')
    page.go_back()
    expect(box(page, "margin")).to_have_value("2.5")
    page.go_back()
    expect(box(page, "fp")).to_have_value("40")
    box(page, "fp").fill("41")
    page.go_forward()
    expect(box(page, "fp")).to_have_value("41")
    assert "fp=41" in page.url
    page.go_forward()
    add(page, "run.csv", DECLINED)
    expect(shown(page).locator("[data-figure=pass_rate]")).to_contain_text("60.0%")


def test_a_link_replaces_only_what_it_names_and_back_undoes_it(shared_page):
    page = shared_page(f"{SAMPLE}&view=plan&margin=2&minutes=3")
    visit(page, "From counts")
    assert "margin" not in page.url
    box(page, "fp").fill("40")
    page.get_by_role("link", name="No disagreements").click()
    expect(box(page, "fp")).to_have_value("0")
    page.go_back()
    expect(box(page, "fp")).to_have_value("40")
    page.get_by_role("link", name="Plan more labels").click()
    for name, text in {"fp": "40", "margin": "2", "minutes": "3"}.items():
        expect(box(page, name)).to_have_value(text)


def test_a_released_link_to_guesses_opens_whole(shared_page):
    guesses = "run_size=5000&pass_rate=80&sensitivity=90&specificity=80"
    page = shared_page(SAMPLE.replace("5000", "6000"))
    page.evaluate("(link) => { location.hash = link; }", f"view=plan&start=guesses&{guesses}")
    expect(shown(page).get_by_label("Items in the run")).to_have_value("5000")
    expect(shown(page).locator("[data-figure=labels]")).to_be_visible()
    visit(page, "From counts")
    for name, text in {"tp": "161", "run_size": "6000"}.items():
        expect(box(page, name)).to_have_value(text)


def test_a_sheet_is_picked_from_a_list(shared_page):
    page, book, content = shared_page("view=files"), openpyxl.Workbook(), io.BytesIO()
    for name, size in (("May", 3), ("June", 5)):
        sheet = book.create_sheet(name)
        for row in [("verdict", "label"), *[("pass", "pass")] * size]:
            sheet.append(row)
    book.save(content)
    file = {"name": "book.xlsx", "mimeType": "text/plain", "buffer": content.getvalue()}
    shown(page).locator("[type=file]").set_input_files(file)
    for name, size in (("May", 3), ("June", 5)):
        box(page, "sheet").first.select_option(name)
        expect(shown(page)).to_contain_text(f"{size} rows read")


@pytest.mark.parametrize(("width", "height"), [(360, 640), (1280, 600)])
def test_the_result_of_an_action_is_in_view(shared_page, width, height):
    def press(name, result):
        shown(page).get_by_role("button", name=name, exact=True).click()
        settled(page)
        expect(shown(page).locator(result).first).to_be_in_viewport(ratio=0.9)

    page = shared_page(viewport={"width": width, "height": height})
    page.get_by_role("link", name="Sample", exact=True).click()
    expect(shown(page).locator("[data-figure=pass_rate]").first).to_be_in_viewport()
    visit(page, "From files")
    add(page, "run.csv", DECLINED.replace("verdict", "heron"))
    expect(shown(page).locator(".notice")).to_be_in_viewport()
    press('The verdicts in "heron" against the labels in "label"', "[data-figure=pass_rate]")
    expect(box(page, "sampling").first).to_be_in_viewport()
    press("Release", ".tabs")
    press("Use the starter policy", "[data-figure=gate]")
    table = shown(page).locator("[data-key=gate] .scroll")
    assert table.evaluate("(one) => one.scrollWidth <= one.clientWidth")
    box(page, "policy").click()
    place = page.evaluate("() => scrollY")
    page.keyboard.type("#")
    settled(page)
    assert page.evaluate("() => scrollY") == place
    visit(page, "Draw and label")
    if width > 860:
        page.evaluate("() => scrollTo(0, 0)")
        expect(shown(page).get_by_role("button", name="Draw", exact=True)).to_be_in_viewport(
            ratio=1
        )
    box(page, "size").fill("10")
    press("Draw", ".lead")
    press("Label them here", ".choices")
    expect(shown(page).locator(".given")).to_be_hidden()
    press("Pause", ".lead")
    press("Erase: Draw 1 of run.csv", ".kept")
    press("Yes, erase it and its labels", ".lead")
