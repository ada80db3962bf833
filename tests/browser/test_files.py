"""The report on files in a real browser, from a lone copy with the network off."""

import gzip
import json

import openpyxl
import pytest
from playwright.sync_api import expect

import judge_calibrator as jc
from browser.looks import in_both_looks
from browser.waiting import settled

ROWS = [
    (verdict, label, "café")
    for verdict, label, count in [
        *[("pass", "pass", 161), ("pass", "fail", 21), ("fail", "pass", 2), ("fail", "fail", 16)],
        *[("pass", "", 4700), ("fail", "", 300)],
    ]
    for _ in range(count)
]
HEADER = ("verdict", "label", "topic")


def delimited(separator, rows=ROWS):
    return "".join(f"{separator.join(row)}\n" for row in (HEADER, *rows))


def write_formats(folder):
    records = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    contents = {
        "a.csv": delimited(";").encode("cp1252"),
        "a.tsv": delimited("\t").encode("utf-16"),
        "a.json": json.dumps(records).encode(),
        "a.jsonl.gz": gzip.compress("\n".join(map(json.dumps, records)).encode()),
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    book = openpyxl.Workbook()
    for row in (HEADER, *ROWS):
        book.active.append(row)
    book.save(folder / "a.xlsx")
    return [folder / name for name in (*contents, "a.xlsx")]


def view(page):
    return page.locator("[data-view=files]")


def expect_the_sample_rate(page):
    expect(view(page).locator("[data-figure=pass_rate]")).to_contain_text("cannot be given")
    view(page).get_by_role("radio", name="At random from this run").check()
    expect(view(page).locator("[data-figure=pass_rate]")).to_contain_text("83.7%")


def test_every_format_gives_the_same_answer(shared_page, tmp_path):
    page = shared_page("view=files")
    for path in write_formats(tmp_path):
        view(page).locator("[type=file]").set_input_files(path)
        expect_the_sample_rate(page)
        page.get_by_role("button", name=f"Remove {path.name}").click()
        expect(view(page).locator(".invitation")).to_be_visible()


def test_dropped_and_pasted(open_page):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    dropped = page.evaluate_handle(
        """(text) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([text], "run.csv"));
          return transfer;
        }""",
        delimited(","),
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": dropped})
    expect_the_sample_rate(page)
    page.get_by_role("button", name="Remove run.csv").click()
    page.evaluate("(text) => navigator.clipboard.writeText(text)", delimited("\t"))
    page.keyboard.press("ControlOrMeta+v")
    expect_the_sample_rate(page)


def test_the_export_is_the_librarys_and_opens_alone(shared_page, new_page, tmp_path):
    page, path = shared_page("view=files"), tmp_path / "run.csv"
    path.write_text(delimited(","), "utf-8")
    view(page).locator("[type=file]").set_input_files(path)
    expect_the_sample_rate(page)
    for name in ("JSON", "HTML"):
        with page.expect_download() as download:
            page.get_by_role("button", name=name, exact=True).click()
        download.value.save_as(tmp_path / f"report.{name.lower()}")
    exported = json.loads((tmp_path / "report.json").read_text())
    expected = jc.report(path, judge="verdict", human="label", sampling="random").to_dict()
    assert exported["pass_rate"] == pytest.approx(expected["pass_rate"])
    assert exported["agreement"]["kappa"] == pytest.approx(expected["agreement"]["kappa"])
    alone = new_page(offline=True)
    alone.goto((tmp_path / "report.html").as_uri())
    expect(alone.locator("[data-figure=pass_rate]")).to_contain_text("83.7%")
    expect(alone.locator(".lead").first).to_have_css("font-size", "20px")


def test_a_question_leads_to_its_setting(shared_page, tmp_path):
    page, path = shared_page("view=files"), tmp_path / "scores.csv"
    path.write_text("judge,label\n" + "".join(f"0.{n}1,{n > 4}\n" for n in range(10)))
    view(page).locator("[type=file]").set_input_files(path)
    page.get_by_role("button", name="Go to that setting").click()
    page.keyboard.type("0.5")
    expect(view(page).locator("[data-figure=judge_rate]")).to_contain_text("50.0%")


@pytest.mark.slow
def test_cancel_leaves_a_working_page(open_page, tmp_path):
    page, small, large = open_page("view=files"), tmp_path / "small.csv", tmp_path / "large.jsonl"
    small.write_text(delimited(","), "utf-8")
    large.write_text('{"verdict": "pass", "label": "pass", "more": {"a": 1}}\n' * 3_000_000)
    view(page).locator("[type=file]").set_input_files(small)
    expect_the_sample_rate(page)
    view(page).locator("[type=file]").set_input_files(large)
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#status")).to_contain_text("Cancelled")
    page.get_by_role("button", name="Try again").click()
    expect(view(page).locator("[data-figure=pass_rate]")).to_be_visible()
    expect(view(page).locator("[data-figure=pass_rate]")).to_contain_text("83.7%")
    expect(view(page).locator(".files li")).to_have_count(1)


@in_both_looks
def test_every_tab_of_the_sample_is_accessible_and_fits(shared_page, axe, scheme, width):
    page = shared_page("view=files", color_scheme=scheme, viewport={"width": width, "height": 768})
    page.get_by_role("button", name="See it on a made-up file").click()
    tabs = view(page).locator(".tabs button")
    expect(tabs.first).to_be_visible()
    for index in range(tabs.count()):
        tabs.nth(index).press("Enter")
        expect(tabs.nth(index)).to_have_attribute("aria-current", "true")
        expect(tabs.nth(index)).to_be_focused()
        settled(page)
        assert axe(page) == []
        assert page.evaluate("() => document.documentElement.scrollWidth") <= width
