"""A seeded walk over the buttons of the labelling view."""

import csv
import io
import json
import random
import re

import pytest

import judge_calibrator as jc
from judge_calibrator.render.spreadsheet import spreadsheet
from judge_calibrator.web.workspace.progress import Progress
from viewing import View

WORDS = {"pass": "pass", "fail": "fail", "yes": "pass", "F": "fail", "unsure": "unsure"}
# Buttons that lead into a report's own controls, or only give a file.
PASSED_OVER = {"download", "hand-over", "sample", "answer", "take-back"}
WEIGHTS = {"label": 40, "start": 8, "draw": 6, "sheet-rater": 10, "erase": 0.3, "remove": 0.3}
OF_SHEETS = {"add a sheet", "sheet-rater", "sheet-word", "sheet-remove-now"}


def run(criteria, seed, noun):
    chance = random.Random(seed)
    rows = [
        f"{noun}{n},{noun} {n},{name},{chance.choice(['pass', 'pass', 'fail'])}\n"
        for n in range(40)
        for name in criteria
    ]
    return "id,response,criterion,verdict\n" + "".join(rows)


FILES = {
    "run.csv": run(["tone", "facts"], 1, "reply"),
    "revised.csv": run(["tone", "facts"], 2, "reply"),
    "other.csv": run(["facts"], 3, "answer"),
}


def standing(text):
    """By rater, item and criterion, read from the stored text without the package."""
    found = {}
    for rater, lines, _ in json.loads(text)["steps"]:
        for item, criterion, kind, word in lines:
            if kind.endswith("label"):
                found[rater if kind == "label" else None, item, criterion] = word
    return {key: word for key, word in found.items() if word}


class Walk:
    def __init__(self, seed, folder):
        self.chance, self.folder, self.trail = random.Random(seed), folder, []
        self.view = View("label", folder).add("run.csv", FILES["run.csv"]).enter(size="3")
        self.headlines = 0

    @property
    def draw(self):
        return self.view.state["data"]["draw"]

    def download(self, name):
        """From a copy of the tab, so that looking changes nothing."""
        tab = View("label", self.folder)
        tab.kept, tab.files = dict(self.view.kept), dict(self.view.files)
        return tab.send("download", f"{name} {self.draw}").effects[-1]["text"]

    def moves(self):
        view, chance = self.view, self.chance
        pressed = {}
        for text, action, value in view.buttons():
            if action not in PASSED_OVER and action != "show":
                pressed.setdefault(action, []).append((value, text))
        found = [(name, WEIGHTS.get(name, 2), chance.choice(own)) for name, own in pressed.items()]
        found += [("reload", 0.5, ()), ("new tab", 0.4, ()), ("look elsewhere", 1, ())]
        if "workbench" not in view.shown:
            lacking = [name for name in FILES if name not in view.files.values()]
            found += [("add", 0.5 if view.files else 20, (name,)) for name in lacking]
            found += [("draw", 8, ("", ""))] * ("batch" in view.shown)
            found += [("add a sheet", 4, ())] * ("Add a filled sheet" in view.html)
        return found

    def make(self, move, given):
        view = self.view
        if move == "reload":
            view.reload()
        elif move == "new tab":
            self.view = View("label", self.folder)
            self.view.kept = view.kept
            self.view.send()
        elif move == "look elsewhere":
            self.check_headline(view.go("files"))
            view.go("plan").go("label")
        elif move == "add":
            view.add(given[0], FILES[given[0]])
        elif move == "add a sheet":
            self.add_sheet()
        else:
            if move == "draw":
                view.enter(size="3", allocate=self.chance.choice(["", "", "verdict"]), floor="1")
            elif move in ("label-as", "sheet-rater"):
                box = "rater_here" if move == "label-as" else "sheet_rater"
                view.enter(**{box: self.chance.choice(["rater 2", "Reviewer"])})
            view.send(move, *given)

    def add_sheet(self):
        chance, before = self.chance, standing(self.view.kept[self.draw])
        rows = [*csv.DictReader(io.StringIO(self.download("labels.csv").lstrip("\ufeff")))]
        items = [item for item in dict.fromkeys(r["item"] for r in rows) if chance.random() < 0.8]
        record = Progress.load(self.view.kept[self.draw]).record
        rater = chance.choice(["", "rater 2", "reviewer"])
        names = [name for name in rows[0] if name.startswith("label")]
        filled = {name: chance.choices([*WORDS, ""], k=len(items)) for name in names}
        sheet = spreadsheet({"item": items, **filled, "rater": [rater] * len(items)})
        is_plain = not (self.view.state["data"]["replacing"] or "sheet-question" in self.view.html)
        self.view.add(chance.choice(["a.csv", "b.csv"]), sheet)
        if rater and is_plain and "sheet-question" not in self.view.html:
            said = {
                (rater, item, name[len("label: ") :]): WORDS[word]
                for name, words in filled.items()
                for item, word in zip(items, words, strict=True)
                if word and name[len("label: ") :] in record.asked[item]
            }
            assert folded(standing(self.view.kept[self.draw])) == folded(before) | said

    def step(self):
        moves = self.moves()
        ((move, _, given),) = self.chance.choices(moves, [weight for _, weight, _ in moves])
        self.trail.append((move, *given))
        before, draw = dict(self.view.kept), self.draw
        self.make(move, given)
        for name, text in before.items():
            was, now = standing(text), standing(self.view.kept.get(name, '{"steps": []}'))
            changed = {key for key in was | now if was.get(key) != now.get(key)}
            if move == "erase-now" and name == given[0]:
                assert name not in self.view.kept
            elif move == "label" and name == draw:
                item, criterion, word, shown = json.loads(given[0])
                expected = [(item, criterion, word)] * (word != shown)
                assert [(*key[1:], now[key]) for key in changed] == expected
            elif move == "bench-undo" and name == draw:
                assert {key[1:] for key in changed} <= {tuple(json.loads(given[0])[:2])}
            elif move in OF_SHEETS and name == draw:
                steps = [json.loads(one)["steps"] for one in (text, self.view.kept[name])]
                by_hand = [[step for step in own if not step[2]] for own in steps]
                assert by_hand[0] == by_hand[1]
            else:
                assert not changed
        assert "batch" in self.view.shown or "<button" in self.view.regions["stage"]
        self.check_headline(self.view)

    def check_headline(self, view):
        shown = re.search(r'data-figure="pass_rate">([\d.]+)%', view.html)
        if not shown:
            return
        summary = json.loads(view.kept[self.draw])["summary"]
        if summary["labelled"] < summary["items"]:
            assert view.name == "files"
            return
        own = [name for name, _ in summary["files"]]
        others = {*view.files.values()} - {*own, "other.csv"} if own != ["other.csv"] else ()
        given = {name: FILES[name] for name in (*own, *others)}
        given |= {name: self.download(name) for name in ("labels.csv", "draw.json")}
        for name, text in given.items():
            (self.folder / name).write_bytes(text.encode())
        criteria = jc.report([self.folder / name for name in given]).criteria
        (chosen,) = view.shows("only_criterion") or criteria
        assert float(shown[1]) == pytest.approx(100 * criteria[chosen].pass_rate.value, abs=0.051)
        self.headlines += 1


def folded(labels):
    return {(rater and rater.lower(), *cell): word for (rater, *cell), word in labels.items()}


@pytest.mark.parametrize("seed", range(3))
def test_no_label_is_lost_or_moved_and_each_headline_is_the_library_s(seed, tmp_path):
    walk = Walk(seed, tmp_path)
    for _ in range(120):
        walk.step()
    assert walk.headlines
