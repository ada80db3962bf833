"""Timing a report in a page that has read no file yet."""

from bench.measure import browser
from buildtools.workspace import PAGE
from driving import wait_for_python

# The time for which the page is working, from one click until it has answered.
STOPWATCH = """() => {
  window.working = 0;
  let since;
  const app = document.querySelector("#app");
  new MutationObserver(() => {
    if (app.ariaBusy === "true") since ??= performance.now();
    else if (since) [working, since] = [working + performance.now() - since, undefined];
  }).observe(app, { attributeFilter: ["aria-busy"] });
}"""


def report_in_page(path, *tabs):
    """Seconds of work to the corrected rate and then these tabs, and the bytes held by then."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    page = browser().new_page()
    page.goto(f"{PAGE.as_uri()}#view=files")
    wait_for_python(page)
    page.wait_for_timeout(1500)  # A person needs at least this long to pick a file.
    page.evaluate(STOPWATCH)
    view = page.locator("[data-view=files]")
    view.locator("[type=file]").set_input_files(files)
    view.get_by_role("radio", name="At random from this run").click()
    page.wait_for_selector("#app[aria-busy=false]")
    assert "interval" in view.locator("[data-figure=pass_rate]").first.inner_text()
    for tab in tabs:
        view.get_by_role("button", name=tab, exact=True).click()
        page.wait_for_selector("#app[aria-busy=false]")
    seconds = page.evaluate("() => working") / 1000
    heap = page.workers[0].evaluate("() => pyodide._module.HEAPU8.length")
    page.close()
    return seconds, heap + sum(file.stat().st_size for file in files)
