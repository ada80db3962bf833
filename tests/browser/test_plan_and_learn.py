"""The planner and the lessons in a real browser."""

from playwright.sync_api import expect

import judge_calibrator as jc
from browser.looks import in_both_looks
from browser.waiting import settled
from driving import SAMPLE

PLAN = f"{SAMPLE}&view=plan"


def test_the_calculators_link_gives_a_plan_that_follows_the_typing(shared_page):
    def planned(margin):
        return f"{jc.plan(161, 21, 2, 16, 5000, 4700, sampling='random', margin=margin).labels:,} "

    page = shared_page(PLAN)
    view = page.locator("[data-view=plan]")
    expect(view.locator("[data-figure=labels]")).to_contain_text(planned(0.03))
    view.get_by_label("Margin (± points)").fill("2")
    expect(view.locator("[data-figure=labels]")).to_contain_text(planned(0.02))
    assert "margin=2" in page.url
    view.get_by_role("link", name="Next: draw and label").click()
    expect(page.locator("[data-view=label]")).to_be_visible()


def test_guesses_replace_the_counts(shared_page):
    view = shared_page("view=plan").locator("[data-view=plan]")
    expect(view.get_by_label("True pass rate")).to_be_hidden()
    view.get_by_role("link", name="Start from guesses").click()
    expect(view.locator("[data-figure=labels]")).to_contain_text("labels")
    expect(view.get_by_label("True pass rate")).to_be_visible()
    expect(view.locator("[name=run_passes]")).to_be_hidden()


def test_presets_and_sliders(shared_page):
    page = shared_page("view=learn")
    view = page.locator("[data-view=learn]")
    view.get_by_role("button", name="Haiku, direct").click()
    expect(view.locator("[data-figure=reported]")).to_contain_text("25.8%")
    assert "sensitivity=37.8" in page.url
    view.get_by_role("slider", name="True pass rate").press("End")
    expect(view.locator("[data-figure=reported]")).to_contain_text("37.8%")
    view.get_by_role("radio", name="Three intervals").check()
    expect(view.locator("[data-figure=clopper_pearson]")).to_contain_text("31.6 to 44.2")
    expect(view.get_by_role("slider")).to_have_count(0)


@in_both_looks
def test_accessible_and_fits(shared_page, axe, scheme, width):
    page = shared_page(color_scheme=scheme, viewport={"width": width, "height": 768})
    lessons = [f"view=learn&lesson={name}" for name in ("judge", "intervals", "promise")]
    for fragment in ("view=plan", f"{PLAN}&budget=300&minutes=2&min_change=5", *lessons):
        page.evaluate("(fragment) => { location.hash = fragment; }", fragment)
        settled(page)
        assert axe(page) == []
        assert page.evaluate("() => document.documentElement.scrollWidth") <= width
