import pytest
from playwright.sync_api import expect

from driving import SAMPLE, SAMPLE_ANSWER, headline

PRIVATE_COUNT = "7654321"


@pytest.fixture
def page_in_use(open_page):
    page = open_page(SAMPLE.replace("run_size=5000", f"run_size={PRIVATE_COUNT}"))
    expect(page.locator("#app")).to_contain_text("7,654,321")
    return page


def download_copy(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download offline copy").click()
    download.value.save_as(path)
    return path


def holds_private_count(path):
    text = path.read_text("utf-8")
    return PRIVATE_COUNT in text or "7,654,321" in text


def test_the_offline_copy_works_and_holds_nothing_of_the_users(page_in_use, open_page, tmp_path):
    copy = download_copy(page_in_use, tmp_path / "copy.html")
    assert not holds_private_count(copy)
    expect(headline(open_page(SAMPLE, file=copy))).to_contain_text(SAMPLE_ANSWER)


@pytest.mark.slow
def test_a_page_saved_by_the_browser_resets_works_and_gives_a_clean_copy(
    page_in_use, open_page, tmp_path
):
    saved = tmp_path / "saved.html"
    # As Chrome does when it saves a page.
    page_in_use.eval_on_selector_all("template", "all => all.forEach(t => { t.innerHTML = '' })")
    saved.write_text(page_in_use.content(), "utf-8")
    assert holds_private_count(saved)

    page = open_page(SAMPLE, file=saved)
    expect(headline(page)).to_contain_text(SAMPLE_ANSWER)
    expect(page.locator("#app")).not_to_contain_text("7,654,321")
    assert not holds_private_count(download_copy(page, tmp_path / "copy.html"))


def test_the_page_carries_its_licence_notices(page, lone_copy):
    page.add_init_script("delete window.WebAssembly")  # They need no Python.
    page.goto(lone_copy.as_uri())
    notices = page.locator("pre", has_text="Mozilla Public License").text_content()
    for part in ("Pyodide", "Python Software Foundation", "Emscripten", "NumPy", "calamine"):
        assert part in notices
