"""The planner and the lessons: from an edit in the page to its result, laid out."""

import statistics
from functools import partial

import judge_calibrator as jc
from bench.measure import browser, cells, seconds_per_call, side_by_side
from buildtools.workspace import PAGE
from driving import SAMPLE, wait_for_python

EDIT = """([name, value]) => new Promise((resolve) => {
  const view = document.querySelector("[data-view]:not([hidden])");
  const start = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    document.body.getBoundingClientRect();  // include style and layout
    resolve(performance.now() - start);
  }).observe(view.querySelector("[data-region=answer]"), { childList: true });
  const input = Object.assign(view.querySelector(`[name=${name}]`), { value });
  input.dispatchEvent(new Event("input", { bubbles: true }));
})"""
EDITS = {
    "Plan: a keystroke": (f"{SAMPLE}&view=plan&budget=400&minutes=2&min_change=5", "fp", 25),
    "Learn: a slider, area diagram": ("view=learn", "pass_rate", 55),
    "Learn: a slider, 1,000 simulated rounds": ("view=learn&lesson=promise", "pass_rate", 55),
    "Learn: a new n, exact coverage curves": ("view=learn&lesson=intervals", "n", 242),
}


def library():
    work = seconds_per_call(lambda: jc.plan(161, 21, 2, 16, 5000, 4700, sampling="random"), 20)
    return cells(*side_by_side(work))


def edit(fragment, name, first):
    with browser().new_page(offline=True) as page:
        page.goto(f"{PAGE.as_uri()}#{fragment.removeprefix('#')}")
        wait_for_python(page)
        page.wait_for_selector("#app[aria-busy=false] [data-view]:not([hidden]) [data-figure]")
        delays = [page.evaluate(EDIT, [name, str(first + step)]) for step in range(21)]
    return cells(statistics.median(delays) / 1000)


ROWS = {"`jc.plan`": library} | {title: partial(edit, *how) for title, how in EDITS.items()}
