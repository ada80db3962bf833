"""The comparing tabs, the planner and the lessons: accessible, narrow, and usable by keyboard."""

import random

import pytest
from playwright.sync_api import expect

import judge_calibrator as jc
from browser.looks import in_both_looks
from browser.waiting import settled
from driving import SAMPLE


def made_up_scores():
    """Three systems on shared prompts, two judges that give scores, and every third label."""
    chance = random.Random(3)
    lines = ["id,system,length,human,judge_a,judge_b"]
    for prompt in range(150):
        for system, mean in (("small", 2.6), ("medium", 3.2), ("large", 3.8)):
            truth = chance.gauss(mean, 1)
            human, *judges = (min(5, max(1, round(chance.gauss(truth, s)))) for s in (0, 0.6, 1))
            cells = prompt, system, chance.randint(20, 900), human if prompt % 3 == 0 else ""
            lines.append(",".join(map(str, (*cells, *judges))))
    return {"name": "made-up.csv", "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}


@pytest.fixture
def page(shared_page):
    return shared_page()


def visit(page, fragment):
    page.evaluate("(fragment) => { location.hash = fragment; }", fragment)
    settled(page)


def shown(page):
    return page.locator("[data-view]:visible")


def press(page, role, name, key="Enter"):
    """Presses a control, and checks that the keyboard is still somewhere in the view."""
    shown(page).get_by_role(role, name=name).press(key)
    settled(page)
    expect(page.locator("[data-view]:visible:focus-within")).to_have_count(1)


@pytest.fixture
def check(axe, scheme, width):
    def in_this_look(page):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 768})
        assert axe(page) == []
        assert page.evaluate("() => document.documentElement.scrollWidth") <= width
        for chart in shown(page).locator("figure:visible").all():
            assert any(character.isdigit() for character in chart.aria_snapshot()) or (
                chart.locator("xpath=following-sibling::*[1]//table").count()
            )

    return in_this_look


@in_both_looks
def test_the_tabs_that_compare(page, check):
    visit(page, "view=files")
    shown(page).locator("input[type=file]").set_input_files(made_up_scores())
    press(page, "button", "3 or above")
    press(page, "radio", "At random from this run", "Space")
    for tab in ("Systems", "Judges", "Bias", "Threshold"):
        press(page, "button", tab)
        expect(shown(page).locator(".tabs :focus")).to_have_text(tab)
        expect(shown(page).locator("figure").first).to_be_visible()
        check(page)


@in_both_looks
def test_from_the_lessons_and_a_plan_to_labelling(page, check):
    visit(page, "view=learn")
    press(page, "button", "Haiku, direct")
    press(page, "radio", "Does 95% mean 95% here?", "Space")
    check(page)

    visit(page, f"{SAMPLE}&view=plan")
    expect(shown(page).locator("[data-figure=labels]")).to_be_visible()
    check(page)
    press(page, "link", "Next: draw and label")
    press(page, "button", "Or on a made-up run of sums")
    total = jc.plan(161, 21, 2, 16, 5000, 4700, sampling="random").labels
    expect(shown(page).get_by_label("Items to label")).to_have_value(str(total))
    press(page, "button", "Draw")
    press(page, "button", "Label them here")
    expect(shown(page).get_by_role("heading", name=f"Item 1 of {total}")).to_be_visible()


def test_a_table_pasted_into_the_second_system_stays_there(page):
    visit(page, SAMPLE)
    page.get_by_text("Compare with a second system").press("Enter")
    page.locator("[name=tp_b]").evaluate(
        """(box) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", "120\\t40\\n5\\t35");
            box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }"""
    )
    expect(page.locator("[name=fn_b]")).to_have_value("5")
    press(page, "button", "Swap rows and columns")
    expect(page.locator("[name=fn_b]")).to_have_value("40")
    expect(shown(page).locator("[name=fn]")).to_have_value("2")
