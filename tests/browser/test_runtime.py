"""Start-up on the real page, and the contract of js/runtime.js around a stand-in package."""

import gzip
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from buildtools.page import Sources, build
from driving import SAMPLE, serving

STANDIN = Path(__file__).parent / "standin"
START = """async () => {
  window.steps = [];
  window.python = startPython((fraction) => steps.push(fraction));
  window.ask = (code, files = {}, onProgress = () => {}) => {
    const entries = Object.entries(files).map(([key, text]) => [key, new File([text], "any name")]);
    return python.call(code, new Map(entries), onProgress).catch((e) => `${e.name}: ${e.message}`);
  };
  await python.ready;
}"""


@pytest.fixture(scope="session")
def standin(tmp_path_factory):
    target = tmp_path_factory.mktemp("standin") / "index.html"
    build(
        Sources(STANDIN / "index.html", STANDIN / "main.js", (), STANDIN / "judge_calibrator"),
        target,
    )
    return target


@pytest.fixture
def ask(page, standin):
    page.goto(standin.as_uri())
    page.evaluate(START)
    return lambda *arguments: page.evaluate("(given) => ask(...given)", list(arguments))


def test_the_download_is_within_its_budget(lone_copy):
    assert len(gzip.compress(lone_copy.read_bytes(), compresslevel=6)) < 10.5e6


def test_start_up_and_calls_report_progress(page, ask):
    steps = page.evaluate("() => steps")
    assert steps == sorted(steps)
    assert (steps[0], steps[-1]) == (0, 1)
    assert len(set(steps)) > 10
    assert page.evaluate("""async () => {
      const seen = [];
      await ask("progress(0.25); progress(0.5); answer = 0", {}, (f) => seen.push(f));
      return seen;
    }""") == [0.25, 0.5]


def test_an_exception_fails_only_its_own_call(page, ask):
    first, second = page.evaluate("() => Promise.all([ask('1 / 0'), ask('answer = 6 * 7')])")
    assert first.startswith("PythonError")
    assert "ZeroDivisionError" in first
    assert second == "42"
    assert ask("answer = np.median(np.unique([1, 2, 2, 6]))") == "2.0"


@pytest.mark.slow
@pytest.mark.parametrize("block", ["np.zeros(2**30, 'u1')", "bytes(2**30)"])
def test_running_out_of_memory_is_named(ask, block):
    assert "more memory than the browser has" in ask(f"[{block} for _ in range(5)]")


def test_files_are_the_current_set_and_bring_the_readers(ask):
    readers = (
        "import msgspec, python_calamine, charset_normalizer, markdown_it; answer = 'unpacked'"
    )
    listing = "import os; answer = [(f.name, open(f).read()) for f in os.scandir('/files')]"
    assert "ModuleNotFoundError" in ask(readers)
    assert ask(listing, {"1": "é", "2": ""}) == "[('1', 'é'), ('2', '')]"
    assert ask(listing, {"3": "c"}) == "[('3', 'c')]"
    assert ask(readers) == "unpacked"


def test_stop_ends_a_busy_call_and_python_starts_again(page, ask):
    stopped = page.evaluate("() => ask('progress(0)\\nwhile True: pass', {}, python.stop)")
    assert stopped.startswith("AbortError")
    page.evaluate(START)
    assert ask("answer = 1") == "1"


def test_a_fatal_error_rejects_this_call_and_later_ones(ask, problems):
    assert "Python could not run" in ask("import os; os.abort()")
    assert "Python could not run" in ask("answer = 1")
    problems.clear()


@pytest.fixture
def half_loaded(page, lone_copy):
    """A server that sends the page up to its copy of NumPy, and the rest once `rest` is set."""
    document, rest = lone_copy.read_bytes(), threading.Event()
    cut = document.index(b'data-payload="numpy">') + 100

    def parts():
        yield document[:cut]
        rest.wait()
        yield document[cut:]

    with serving({"/": parts}) as site:
        site.rest = rest
        yield site
        rest.set()
        page.wait_for_load_state()


def test_the_headline_follows_the_typing_before_numpy_arrives(page, half_loaded):
    page.goto(half_loaded.url + SAMPLE.replace("fp=21", "fp=3"), wait_until="commit")
    answer = page.locator("[data-view=counts] [data-region=answer]")
    page.fill("[name=fp]", "20")
    expect(answer).to_contain_text("passes 20 of 36", timeout=90_000)
    page.fill("[name=fp]", "22")
    lead = answer.locator(".lead")
    expect(lead).to_contain_text("passes 22 of 38")
    expect(answer).to_have_css("opacity", "1")
    expect(page.locator("#app")).to_have_attribute("data-python", "loading")
    before = lead.inner_text(), lead.bounding_box()
    half_loaded.rest.set()
    expect(page.get_by_text("What to do next")).to_be_visible()
    assert (lead.inner_text(), lead.bounding_box()) == before
    expect(page.locator("[data-view=counts] [name=fp]")).to_have_value("22")


def expect_failure(page, message):
    expect(page.locator("#app")).to_have_attribute("data-python", "failed")
    expect(page.get_by_text(message).first).to_be_visible()


def test_a_stalled_download_is_explained(page, half_loaded):
    page.clock.install()
    page.goto(half_loaded.url, wait_until="commit")
    while not page.query_selector("#app[data-python=failed]"):
        page.clock.fast_forward("01:00")
        assert page.evaluate("() => performance.now()") < 1e8, "the watchdog never fired"
    expect_failure(page, "no progress for a minute")


@pytest.mark.parametrize("feature", ["WebAssembly", "DecompressionStream"])
def test_a_browser_that_lacks_a_feature_is_told(page, lone_copy, feature):
    page.add_init_script(f"delete window.{feature}")
    page.goto(lone_copy.as_uri())
    expect_failure(page, "This browser cannot run the calculator")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda page: page[: len(page) // 2], "incomplete or damaged"),
        (lambda page: page[:-5000], "incomplete or damaged"),
        (lambda page: page[:2_000_000] + b"A" * 99 + page[2_000_099:], "incomplete or damaged"),
        (lambda page: page.replace(b" 'wasm-unsafe-eval'", b""), "Python could not run"),
    ],
    ids=["half", "end missing", "bytes changed", "WebAssembly forbidden"],
)
def test_a_page_that_cannot_start_says_why(page, problems, lone_copy, tmp_path, damage, message):
    (tmp_path / "index.html").write_bytes(damage(lone_copy.read_bytes()))
    page.goto((tmp_path / "index.html").as_uri())
    expect_failure(page, message)
    problems.clear()
