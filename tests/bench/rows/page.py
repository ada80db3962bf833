"""The page, beside one that loads Pyodide and installs only NumPy, as its manual teaches."""

import gzip
import statistics
from functools import cache, partial

import judge_calibrator as jc
from bench.measure import RESOURCES, browser, cells, megabytes, side_by_side
from buildtools import install
from buildtools.runtime import PYODIDE
from buildtools.workspace import PAGE
from driving import SAMPLE, serving

# Not the sample's counts, whose answer the build has rendered.
LINK = SAMPLE.replace("tp=161", "tp=160")
ANSWER = f"{100 * jc.pass_rate(160, 21, 2, 16, 5000, 4700).value:.1f}"
BASELINE = "The textbook Pyodide page, with only NumPy"
TEXTBOOK = """<!doctype html><main data-figure="pass_rate"></main><script type="module">
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide();
await pyodide.loadPackage(new URL("./%s", location).href);
await pyodide.pyimport("micropip").install(new URL("./%s", location).href);
document.querySelector("main").textContent = pyodide.runPython(`
import numpy as np
good, labels, run = np.array([[160, 2], [181, 18], [4700, 300]])
f"{np.average(good / labels, weights=labels + run):.1%%}"`);
</script>"""
# Timed inside the page, from the start of navigation, so that driving it adds nothing.
STOPWATCH = """window.marks = {};
new MutationObserver(() => {
  if (document.querySelector("#app [name=tp]")) {
    requestAnimationFrame(() => { marks.form ??= performance.now(); });
  }
  if (!document.querySelector("[data-figure=pass_rate]")?.textContent.includes("%s")) return;
  marks.headline ??= performance.now();
  if (!document.querySelector("#app[aria-busy=true]")) marks.whole ??= performance.now();
}).observe(document, { childList: true, subtree: true, attributes: true });"""
KEYSTROKE = """(value) => new Promise((resolve) => {
  const shown = () => document.querySelector("[data-figure=pass_rate]").textContent;
  const [before, start] = [shown(), performance.now()];
  new MutationObserver((_, observer) => {
    if (shown() === before) return;
    observer.disconnect();
    document.body.getBoundingClientRect();  // include style and layout
    resolve(performance.now() - start);
  }).observe(document.body, { childList: true, subtree: true, characterData: true });
  const input = Object.assign(document.querySelector("[name=fp]"), { value });
  input.dispatchEvent(new Event("input", { bubbles: true }));
})"""
TWENTY_MBIT = {"offline": False, "latency": 20, "downloadThroughput": 2.5e6, "uploadThroughput": -1}


@cache
def ours():
    return site({"/": PAGE.read_bytes()})


@cache
def textbook():
    micropip = next(install.wheels("pyodide-tools").glob("micropip-*"))
    numpy = next(install.wheels("page").glob("numpy-*"))
    files = {f"/{path.name}": path.read_bytes() for path in (micropip, numpy, *PYODIDE.glob("py*"))}
    return site(files | {"/": (TEXTBOOK % (micropip.name, numpy.name)).encode()})


def site(files):
    packed = {path: gzip.compress(content, compresslevel=6) for path, content in files.items()}
    server = RESOURCES.enter_context(serving(packed, "gzip"))
    server.sizes = {path: len(content) for path, content in packed.items()}
    return server


def visit(server, mark, link=None):
    page = browser().new_page()
    page.add_init_script(STOPWATCH % ANSWER)
    if link:
        page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", link)
    page.wait_for_timeout(700)  # the browser is still busy opening the tab
    page.goto(server.url + LINK, wait_until="commit")
    reached = page.wait_for_function(f"() => window.marks?.{mark}", polling=250)
    return page, reached.json_value() / 1000


def seconds(*arguments):
    page, elapsed = visit(*arguments)
    page.wait_for_load_state()
    page.close()
    return elapsed


def form(link=None):
    return cells(*side_by_side(partial(seconds, ours(), "form", link), rounds=3))


def cold_start(mark):
    found = side_by_side(*(partial(seconds, server, mark) for server in (ours(), textbook())))
    return cells(found[0], BASELINE, found[1])


def download():
    seconds(textbook(), "whole")
    theirs = sum(textbook().sizes.get(path, 0) for path in set(textbook().requests))
    return cells(ours().sizes["/"], BASELINE, theirs, megabytes)


def keystroke():
    page, _ = visit(ours(), "whole")
    with page:
        delays = [page.evaluate(KEYSTROKE, str(count)) / 1000 for count in range(25, 85, 3)]
    return cells(statistics.median(delays))


ROWS = {
    "Cold start to the headline": partial(cold_start, "headline"),
    "Cold start to the whole result": partial(cold_start, "whole"),
    "Download, gzipped": download,
    "The form is usable": form,
    "The form is usable, at 20 Mbit/s": partial(form, TWENTY_MBIT),
    "Calculator: a keystroke": keystroke,
}
