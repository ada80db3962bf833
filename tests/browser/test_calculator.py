"""The calculator in a real browser, from a lone copy with the network off."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from browser.looks import in_both_looks
from browser.waiting import settled
from driving import SAMPLE, headline
from judge_calibrator.web.cases import CASES
from reference_values import HEADLINE_TOLERANCE, REFERENCES


def numbers(page, key):
    text = page.inner_text(f'[data-figure="{key}"]').replace("95% interval", "").replace("−", "-")
    return [float(number) for number in re.findall(r"-?\d+\.\d+", text)]


def test_reference_values(shared_page):
    page = shared_page()
    for row in REFERENCES:
        page.evaluate("(fragment) => { location.hash = fragment; }", urlencode(row.keywords))
        expect(page.locator("[data-view=counts] [name=tp]")).to_have_value(str(row.counts[0]))
        expect(page.locator(f"[value={row.sampling}]").first).to_be_checked()
        expect(page.locator("[data-view=counts] [name=run_size]")).to_have_value(str(row.counts[4]))
        settled(page)
        for key in ("pass_rate", "plain_ppi", "rogan_gladen", "kappa"):
            expected = getattr(row, key)
            if isinstance(expected, str):
                shown = page.inner_text(f'[data-figure="{key}"]')
                assert "Refused" in shown or "cannot be given" in shown, (row, key)
            elif key == "kappa":
                assert numbers(page, key)[0] == pytest.approx(expected, abs=0.00051), row
            else:
                wanted = [number for number in expected if number is not None]
                tolerance = HEADLINE_TOLERANCE if key == "pass_rate" else 0.056
                assert numbers(page, key)[: len(wanted)] == pytest.approx(wanted, abs=tolerance), (
                    row
                )


def test_typing_gives_an_answer_only_once_the_sampling_is_chosen(open_page):
    page = open_page()
    typed = {
        "tp": " 161",
        "fp": "21",
        "fn": "2",
        "tn": "16",
        "run_size": "5,000",
        "run_passes": "94%",
    }
    for name, text in typed.items():
        page.locator(f"[data-view=counts] [name={name}]").press_sequentially(text)
    expect(headline(page)).to_contain_text("cannot be given")
    expect(page.locator("[data-view=counts] [name=run_passes]")).to_be_focused()
    page.get_by_role("radio", name="At random from this run").check()
    expect(headline(page)).to_contain_text("83.7%")
    expect(headline(open_page(page.url.partition("#")[2]))).to_contain_text("83.7%")


def test_bad_input_is_named_beside_its_field_and_the_old_answer_goes(shared_page):
    page = shared_page(SAMPLE)
    page.fill("[name=fp]", "2l")
    expect(page.locator("#problem-fp")).to_contain_text("“2l” is not a whole number")
    expect(page.locator("[data-view=counts] [name=fp]")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("[data-view=counts] [name=fp]")).to_have_value("2l")
    expect(page.locator("[data-figure]")).to_have_count(0)


def test_paste_and_copy(shared_page):
    page = shared_page("run_size=5000&run_passes=4700&sampling=random")
    page.evaluate("() => navigator.clipboard.writeText('161\\t21\\r\\n2\\t16\\r\\n')")
    page.locator("[data-view=counts] [name=tp]").press("ControlOrMeta+v")
    expect(headline(page)).to_contain_text("83.7%")
    assert "tn=16" in page.url
    page.get_by_role("button", name="Copy summary").click()
    expect(page.locator("#status")).to_contain_text("copied")
    assert "**83.7% (95% interval" in page.evaluate("() => navigator.clipboard.readText()")


def test_cases_clear_and_back(shared_page):
    page = shared_page()
    for case in CASES.values():
        page.get_by_role("link", name=case.title, exact=True).click()
        expect(page.locator(".lesson")).to_contain_text(case.lesson)
    page.get_by_role("link", name="Clear").click()
    expect(page.locator("[data-view=counts] [name=tp]")).to_have_value("")
    expect(page.locator("[data-view=counts] .invitation")).to_be_visible()
    page.go_back()
    expect(page.locator("[data-view=counts] [name=tp]")).to_have_value("188")


def test_an_open_fold_stays_open_while_typing(shared_page):
    page = shared_page(SAMPLE)
    page.get_by_text("The arithmetic, with your numbers").click()
    page.fill("[name=fp]", "20")
    expect(page.get_by_text("161 ÷ 181")).to_be_visible()


def test_a_name_in_the_link_stays_text(shared_page):
    page = shared_page(f"{SAMPLE}&judge_rate_b=91&{urlencode({'name_b': '<img src=x>'})}")
    expect(page.get_by_role("heading", name="System A against <img src=x>")).to_be_visible()
    expect(page.locator("img")).to_have_count(0)


@in_both_looks
def test_accessible_and_fits(shared_page, axe, scheme, width):
    page = shared_page(color_scheme=scheme, viewport={"width": width, "height": 768})
    for fragment in (
        "#",
        f"{SAMPLE}&judge_rate_b=91&min_change=2",
        CASES["not_random"].link,
        "#tp=x",
    ):
        page.evaluate("(fragment) => { location.hash = fragment; }", fragment)
        settled(page)
        assert axe(page) == []
        assert page.evaluate("() => document.documentElement.scrollWidth") <= width


def test_the_inputs_and_the_answer_share_a_laptop_screen_and_print(open_page):
    page = open_page(SAMPLE, viewport={"width": 1366, "height": 768})
    for part in (
        page.locator("[data-view=counts] [name=run_passes]"),
        page.get_by_text("What to do next", exact=True).first,
    ):
        expect(part).to_be_in_viewport(ratio=1)
    page.emulate_media(media="print")
    expect(page.get_by_role("button", name="Copy summary")).to_be_hidden()
    expect(headline(page)).to_be_visible()
    expect(page.locator("[data-view=counts] [name=tp]")).to_be_visible()
