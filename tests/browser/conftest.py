import shutil

import pytest
from playwright.sync_api import expect

from browser.waiting import settled
from buildtools.workspace import PAGE, ROOT
from driving import chromium, wait_for_python

expect.set_options(timeout=20_000)

# Describing every element that passes, and sending that back, takes longer than checking it.
FIND_VIOLATIONS = """async () =>
  (await axe.run({ preload: false, resultTypes: ["violations"] })).violations"""
EMPTY_THE_TEXT_BOXES = """() => {
  for (const box of document.querySelectorAll("input:not([type], [value]), textarea")) {
    if (!box.value) continue;
    box.value = "";
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
}"""
FOLLOW = """(fragment) => {
  history.pushState(null, "", `#${fragment}`);
  dispatchEvent(new PopStateEvent("popstate"));
}"""


@pytest.fixture(scope="session")
def browser():
    with chromium(thrifty=True) as launched:
        yield launched


@pytest.fixture(scope="session")
def lone_copy(tmp_path_factory):
    """The built page, alone in a folder."""
    if not PAGE.exists():
        pytest.fail("There is no page to test. Run `python3 build.py build` first.")
    return shutil.copy(PAGE, tmp_path_factory.mktemp("lone") / PAGE.name)


@pytest.fixture
def problems():
    """Console errors (policy violations among them) and uncaught errors. Clear expected ones."""
    seen = []
    yield seen
    assert seen == []


def watch(page, problems):
    page.on("console", lambda m: problems.append(m.text) if m.type == "error" else None)
    page.on("pageerror", lambda error: problems.append(str(error)))


@pytest.fixture
def new_page(browser, problems):
    contexts = []

    def make(**context_options):
        context = browser.new_context(**context_options)
        contexts.append(context)
        page = context.new_page()
        watch(page, problems)
        return page

    yield make
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def open_page(new_page, lone_copy):
    """Open the page from file:// with the network off, and wait until Python is ready."""

    def open_(fragment="", *, file=lone_copy, **context_options):
        page = new_page(offline=True, **context_options)
        page.goto(file.as_uri() + (f"#{fragment.removeprefix('#')}" if fragment else ""))
        wait_for_python(page)
        return page

    return open_


@pytest.fixture(scope="module")
def started_page(browser, lone_copy):
    clipboard = ["clipboard-read", "clipboard-write"]
    with browser.new_context(offline=True, permissions=clipboard) as context:
        page, seen = context.new_page(), []
        watch(page, seen)
        page.goto(lone_copy.as_uri())
        wait_for_python(page)
        yield page, seen


@pytest.fixture
def shared_page(started_page, problems):
    """Like `open_page`, but follows a link in one page that the module's tests share.

    Starting Python is most of a test's time, so use this unless the test needs a page with no
    past. Files, stored labels and what was typed are removed. Open folds stay.
    """
    page, seen = started_page

    def visit(fragment="", *, color_scheme="light", viewport=None):
        page.emulate_media(media="screen", color_scheme=color_scheme)
        page.set_viewport_size(viewport or {"width": 1280, "height": 720})
        page.evaluate(FOLLOW, fragment.removeprefix("#"))
        settled(page)
        page.evaluate("() => scrollTo(0, 0)")
        return page

    yield visit
    settled(page)
    page.evaluate("() => localStorage.clear()")
    page.evaluate(EMPTY_THE_TEXT_BOXES)
    settled(page)
    if page.query_selector("[data-action=remove]"):
        page.click("header [data-show=files]")
        settled(page)
    while remove := page.query_selector("[data-action=remove]:visible"):
        remove.click()
        remove.wait_for_element_state("hidden")
        settled(page)
    problems += seen
    seen.clear()


@pytest.fixture(scope="session")
def axe():
    """The serious and critical accessibility violations of a page as it stands."""
    source = (ROOT / "node_modules" / "axe-core" / "axe.min.js").read_text("utf-8")

    def violations(page):
        if not page.evaluate("() => 'axe' in window"):
            page.evaluate(source)
        return [
            (found["id"], found["help"], [node["html"] for node in found["nodes"]])
            for found in page.evaluate(FIND_VIOLATIONS)
            if found["impact"] in ("serious", "critical")
        ]

    return violations
