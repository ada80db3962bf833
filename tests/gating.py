"""Made-up runs for the gate, and ways to save and question it."""

import datetime
import random

import judge_calibrator as jc

ROLES = {"judge": "grade", "human": "label", "sampling": "random"}


def run(seed, rate=0.8, slip=0.04, size=1500, labels=400):
    rng = random.Random(seed)
    good = [rng.random() < rate for _ in range(size)]
    chosen = set(rng.sample(range(size), labels))
    words = ("fail", "pass")
    return {
        "case": [f"c{n}" for n in range(size)],
        "grade": [words[one != (rng.random() < slip)] for one in good],
        "label": [words[one] if n in chosen else None for n, one in enumerate(good)],
        "area": [rng.choice(["tax", "law"]) for _ in good],
    }


def scored(seed, top=5, labels=400):
    """The judge gives the top two scores to what it would pass."""
    rows, rng = run(seed, labels=labels), random.Random(seed)
    ranges = {"pass": (top - 1, top), "fail": (1, top - 2)}
    return rows | {"grade": [rng.randint(*ranges[grade]) for grade in rows["grade"]]}


def days_ago(days):
    return datetime.date.today() - datetime.timedelta(days)


def outcomes(verdict):
    return [rule.outcome for rule in verdict.rules]


def codes(verdict):
    return [getattr(rule.figure, "refused", None) for rule in verdict.rules]


class Folder:
    def __init__(self, path):
        self.path = path

    def write(self, name, text):
        (self.path / name).write_text(text, encoding="utf-8")
        return self.path / name

    def record(self, name, rows, **keywords):
        return self.write(name, jc.report(rows, **ROLES | keywords).record_json())

    def csv(self, name, rows):
        lines = [rows, *zip(*rows.values(), strict=True)]
        return self.write(name, "".join(f"{_line(line)}\n" for line in lines))


def _line(cells):
    return ",".join("" if cell is None else str(cell) for cell in cells)
