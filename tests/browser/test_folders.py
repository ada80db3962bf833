"""A folder reaches the page by each way that browsers have."""

import pytest
from playwright.sync_api import expect

from browser.test_files import ROWS, delimited, expect_the_sample_rate, view
from driving import serving, wait_for_python


@pytest.fixture
def folder(tmp_path):
    for part in range(120):  # A browser hands over at most 100 entries at a time.
        rows = [(*row[:2], f"item {n}") for n, row in enumerate(ROWS) if n % 120 == part]
        path = tmp_path / "run" / ("late" if part > 110 else "") / f"{part}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(delimited(",", rows).replace("topic", "text"))
    (tmp_path / "run" / "README.md").write_text("# Made-up data")
    (tmp_path / "run" / ".0.csv").write_text("not a table")
    return tmp_path / "run"


def drop(page, path):
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 200, "data": data})


def expect_it_read(page):
    expect(view(page).locator(".files")).to_contain_text("run/ 120 files")
    expect_the_sample_rate(page)


def test_chosen(shared_page, folder):
    page = shared_page("view=files")
    with page.expect_file_chooser() as chooser:
        view(page).get_by_role("button", name="A folder").click()
    chooser.value.set_files(folder)
    expect_it_read(page)


def test_dropped(shared_page, folder):
    page = shared_page("view=files")
    drop(page, folder)
    expect_it_read(page)


@pytest.mark.slow
def test_dropped_in_a_browser_without_handles(page, lone_copy, folder):
    page.add_init_script("delete DataTransferItem.prototype.getAsFileSystemHandle")
    with serving({"/": lone_copy.read_bytes()}) as server:
        page.goto(f"{server.url}/#view=files")
        wait_for_python(page)
        drop(page, folder)
        expect_it_read(page)
