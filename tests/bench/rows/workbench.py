"""The workbench in the page, from a press to the new item, laid out."""

import json
import statistics
from functools import cache

from bench.measure import browser, cells, folder
from buildtools.workspace import PAGE
from driving import wait_for_python
from viewing import View

CRITERIA = ("accuracy", "policy", "tone")
ITEMS_TIMED = 15
# Timed inside the page, so that driving it adds nothing.
TO_NEW_ITEM = """(button) => new Promise((resolve) => {
  const shown = () => document.querySelector("[data-subject]")?.dataset.subject
    ?? document.querySelector(".steps [role=status]")?.textContent;
  const [before, start] = [shown(), performance.now()];
  new MutationObserver((_, observer) => {
    if (shown() === before) return;
    observer.disconnect();
    document.body.getBoundingClientRect();  // include style and layout
    resolve((performance.now() - start) / 1000);
  }).observe(document.body, { childList: true, subtree: true });
  button.click();
})"""
REPLY = (
    "Sorry about **that**. I looked at the order, and here is what happens next:\n\n"
    "1. Send the kettle back with the label in your inbox\n2. We refund `39.90` to your card\n\n"
    "It usually takes five days from when the parcel reaches us. Is there anything else?"
)


def trace(turns):
    """A made-up agent's, in OpenAI's shape."""
    messages = []
    for n in range(turns // 4):
        call = {"id": f"c{n}", "function": {"name": "find", "arguments": json.dumps({"order": n})}}
        found = [{"order": n, "item": "kettle", "price": 39.9, "line": k} for k in range(8)]
        messages += [
            {"role": "user", "content": f"Order {n} came broken, and I would like my money back."},
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": f"c{n}", "content": json.dumps(found)},
            {"role": "assistant", "content": REPLY},
        ]
    return json.dumps(messages)


def chat(number, turns):
    """Made up. Each differs, so that no cache can pass one off for another."""
    return json.loads(trace(turns).replace("kettle", f"kettle {number}"))


def prepared(rows, turns, labelled):
    """A run of so many rows, a row for each item and criterion, and what a browser keeps of it."""
    path = folder() / f"chats-{rows}-{turns}.jsonl"
    with path.open("w") as file:
        for row in range(rows):
            number, at = divmod(row, len(CRITERIA))
            judged = {"criterion": CRITERIA[at], "verdict": "pass" if row % 7 else "fail"}
            print(json.dumps({"id": number, "messages": chat(number, turns), **judged}), file=file)
    view = View("label", folder()).add(path.name, path.read_bytes())
    view.enter(size=str(labelled + ITEMS_TIMED + 1)).send("draw")
    kept = json.loads(view.stored)
    code = kept["record"]["batches"][0]["code"]
    for number in range(1, labelled + 1):
        item = f"{code}-{number}"
        kept["steps"] += [["", [[item, name, "label", "pass"]], ""] for name in CRITERIA]
        if number % 5 == 0:
            kept["steps"].append(["", [[item, "tone", "note", f"Curt. #tag{number % 40}"]], ""])
    view.stored = json.dumps(kept)
    return path, view.kept


@cache
def timings(rows, turns, labelled):
    """Seconds to open the workbench, and the median from an item's last label to the next item."""
    path, kept = prepared(rows, turns, labelled)
    with browser().new_page(viewport={"width": 1280, "height": 800}) as page:
        page.set_default_timeout(120_000)
        page.goto(f"{PAGE.as_uri()}#view=label")
        wait_for_python(page)
        for name, text in kept.items():
            page.evaluate("(e) => localStorage.setItem(...e)", [f"judge-calibrator/{name}", text])
        page.locator("[data-view=label] [type=file]").set_input_files(path)
        start = page.wait_for_selector("[data-action=start][value=unlabelled]")
        page.wait_for_timeout(1500)  # A person needs at least this long to find the button.
        opening, onward = start.evaluate(TO_NEW_ITEM), []
        for _ in range(ITEMS_TIMED):
            page.wait_for_timeout(700)
            page.keyboard.type("pf", delay=200)
            last = page.locator(".criterion").last.locator("[data-action=label]").first
            onward.append(last.evaluate(TO_NEW_ITEM))
    return opening, statistics.median(onward)


def next_error(turns):
    """The median from one of the judge's errors to the next, in the report's list."""
    path = folder() / "errors.jsonl"
    with path.open("w") as file:
        for n in range(60):
            said = {"verdict": "pass" if n % 9 else "fail", "human": "pass" if n % 2 else "fail"}
            print(json.dumps({"id": n, "messages": chat(n, turns), **said}), file=file)
    with browser().new_page(viewport={"width": 1280, "height": 800}) as page:
        page.goto(f"{PAGE.as_uri()}#view=files")
        wait_for_python(page)
        page.locator("[data-view=files] [type=file]").set_input_files(path)
        for name in ("Disagreements", "Read all errors", "Read one by one"):
            page.get_by_role("button", name=name).click()
        onward = []
        for _ in range(ITEMS_TIMED):
            page.wait_for_timeout(1100)
            onward.append(page.get_by_role("button", name="Next item").evaluate(TO_NEW_ITEM))
    return statistics.median(onward)


ROWS = {
    "Labelling: opening a 200-turn trace": lambda: cells(timings(90, 200, 0)[0]),
    "Labelling: the next 200-turn trace": lambda: cells(timings(90, 200, 0)[1]),
    "Labelling, 100,000 rows and 6,000 labels in: opening": lambda: cells(
        timings(100_002, 4, 2000)[0]
    ),
    "Labelling, 100,000 rows and 6,000 labels in: the next item": lambda: cells(
        timings(100_002, 4, 2000)[1]
    ),
    "Reading errors: the next 200-turn trace": lambda: cells(next_error(200)),
}
