"""The offline copy's main jobs in Firefox and WebKit. The other tests here do them in Chromium."""

import functools
import re
import time

import pytest

from browser import engines
from browser.test_draws import FILL, labels_in
from buildtools.workspace import ROOT
from driving import SAMPLE, SAMPLE_ANSWER
from handing_over import chats, draw

LABELLED = "verdict,label\n" + "".join(
    row * count
    for row, count in {
        **{"pass,pass\n": 161, "pass,fail\n": 21, "fail,pass\n": 2, "fail,fail\n": 16},
        **{"pass,\n": 4700, "fail,\n": 300},
    }.items()
)
UNLABELLED = "response,verdict\n" + "".join(f"a{n},pass\nb{n},fail\n" for n in range(200))
DROP = """
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([arguments[0]], "run.csv"));
  document.dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
"""
STORE = """
  for (const [name, text] of Object.entries(arguments[0]))
    localStorage.setItem(`judge-calibrator/${name}`, text);
"""
SAVED = ROOT / "tests" / "unit" / "saved_v1"
TEXT = """
  const found = document.querySelector(`#app[data-python=ready][aria-busy=false] ${arguments[0]}`);
  return found?.offsetParent ? found.innerText : null;
"""


class Tab:
    def __init__(self, command):
        self.command = command

    def run(self, script, *arguments):
        return self.command("ExecuteScript", script=script, args=arguments)

    def expect(self, selector, words=""):
        engines.eventually(
            lambda: (text := self.run(TEXT, selector)) is not None and words in text,
            lambda: f"No “{words}” in {selector}: {self.run('return document.body.innerText')}",
        )

    def click(self, selector):
        self.expect(selector)
        self.run("document.querySelector(arguments[0]).click()", selector)

    def label(self, key, heading):
        self.expect("[data-view=label]", heading)
        self.expect("[data-subject]:not([data-fresh])")
        self.press(key)
        self.expect("[data-view=label]")

    def press(self, key):
        strokes = [{"type": stroke, "value": key} for stroke in ("keyDown", "keyUp")]
        self.command("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])


@pytest.fixture(params=["Firefox", "WebKit"])
def tab(request, tmp_path):
    with getattr(engines, request.param.lower())(tmp_path) as command:
        yield Tab(command)


def test_counts_a_dropped_file_and_a_label_by_keyboard(tab, lone_copy):
    tab.command("Navigate", url=lone_copy.as_uri() + SAMPLE)
    tab.expect("[data-view=counts]:not([data-stale]) [data-figure=pass_rate]", SAMPLE_ANSWER)

    tab.run(DROP, LABELLED)
    tab.click("[data-view=files] [name=sampling][value=random]")
    tab.expect("[data-view=files] [data-figure=pass_rate]", SAMPLE_ANSWER)

    tab.command("Refresh")
    tab.expect("[data-view=files] .lead", "again")
    tab.run("history.back()")
    tab.expect("[data-view=counts] [data-figure=pass_rate]", SAMPLE_ANSWER)
    tab.run(DROP, LABELLED)
    tab.expect("[data-view=files] [data-figure=pass_rate]", SAMPLE_ANSWER)

    tab.click("[data-view=files] [data-action=remove]")
    tab.expect("[data-view=files] .invitation")
    tab.click("header [data-show=label]")
    tab.run(DROP, UNLABELLED)
    tab.click("[data-action=draw]")
    tab.click("[data-action=start]")
    tab.label("p", "Item 1 of")
    tab.expect("[data-view=label]", "Item 2 of")
    assert tab.run("return document.documentElement.scrollWidth <= innerWidth")


def test_draws_outlast_a_reload_damage_and_full_storage(tab, lone_copy):
    earlier, run = ((SAVED / n).read_text("utf-8") for n in ("progress.json", "made-up-run.csv"))
    tab.command("Navigate", url=f"{lone_copy.as_uri()}#view=label")
    tab.run(STORE, {"label": earlier, "label/cut": earlier[:99]})
    tab.run(DROP, run)
    tab.click("[data-action=start]")
    tab.label("f", "Item 3 of 30")
    tab.click("[data-action=bench-close]")
    tab.click("[data-action=new-draw]")
    tab.click("[data-view=label] [data-action=remove]")
    tab.click("[data-action=sample][value^=made-up-chats]")
    tab.click("[data-action=draw].primary")
    tab.click("[data-action=start]")
    tab.label("p", "Item 1 of")

    tab.command("Refresh")
    tab.expect("[data-view=label] [aria-pressed=true]", "ass")
    tab.run(f"({FILL})()")
    tab.label("f", "Item 1 of")
    tab.expect("[data-view=label] [role=alert]", "will not keep your labels")
    tab.run("localStorage.removeItem('filler 0')")
    tab.label("u", "Item 1 of")
    tab.click("[data-action=bench-close]")
    tab.expect(".kept", "3 of 30 items labelled")

    tab.command("Refresh")
    tab.expect(".kept", "A damaged draw")
    kept = tab.run("return {...localStorage}")
    (chats,) = (text for text in kept.values() if "made-up-chats" in text)
    assert labels_in(chats) == ["pass", "fail", "unsure"]
    assert labels_in(kept["judge-calibrator/label"]) == ["pass", "close call", "fail", "fail"]
    assert kept["judge-calibrator/label/cut"] == earlier[:99]


def test_no_style_relies_on_what_webkit_only_sometimes_notices():
    """Use :not([data-filled]), which js/dom.js keeps up to date."""
    styles = "".join(path.read_text("utf-8") for path in (ROOT / "js").glob("*.css"))
    assert re.findall(r":has\([^)]*:empty", styles) == []


def test_a_raters_own_page_keeps_labels_over_a_reload(tab, tmp_path):
    (file := tmp_path / "to-label.html").write_text(draw(chats(), 2).page_html(), "utf-8")
    tab.command("Navigate", url=file.as_uri())
    engines.eventually(lambda: tab.run("return document.activeElement.id == 'name'"), str)
    for key in "me\ue007":  # The last is Enter.
        tab.press(key)
    time.sleep(0.6)  # Until then the item counts as unseen.
    for key in "pfu":
        tab.press(key)
    tab.command("Refresh")
    shown = functools.partial(tab.run, "return document.body.innerText")
    engines.eventually(lambda: "1 labelled by me" in shown(), shown)
    tab.press("\ue012")  # the left arrow
    pressed = "return [...document.querySelectorAll('[aria-pressed=true]')].map((b) => b.value)"
    assert tab.run(pressed) == ["pass", "fail", "unsure"]
