"""Valid made-up tables in many spellings and layouts, with their pass rate counted by hand."""

import json
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from stressing import as_csv

# How a pass and a fail are written, and the keywords that say so.
WORDS = [
    (["pass", "Pass", " PASS "], ["fail", "Fail."], {}),
    (["yes", "Y"], ["no", "N"], {}),
    ([1, 1.0], [0], {}),
    ([True], [False], {}),
    (["correct", "✓"], ["wrong", "✗"], {}),
]
NAMED = [
    (["green"], ["red"], {"pass_label": "green"}),
    (["ja"], ["nein"], {"value_map": ["ja=pass", "nein=fail"]}),
]
GRADES = [([4, 5], [1, 2, 3], {"pass_from": 4}), ([1, 2], [3, 4, 5], {"pass_to": 2})]
LAYOUTS = ("columns", "records", "csv", "jsonl", "two parts", "joined")


@dataclass
class SoundTable:
    rows: list
    keywords: dict
    rate: float
    labels: int

    def columns(self):
        return {name: [row[name] for row in self.rows] for name in self.rows[0]}


def sound_table(random, sampling=None, plain=False):
    """The rate weights each stratum's labels by its rows. No stratum is thin enough to pool.

    `plain` labels need no keyword to say what passes.
    """
    sampling = sampling or random.choice(["random", "random", "by-verdict", "stratified"])
    human, judge = random.choice(WORDS), random.choice(WORDS)
    if not plain and random.random() < 0.2:
        human = judge = random.choice(NAMED)
    elif not plain and random.random() < 0.2:
        human = random.choice(GRADES)
    role = "stratum" if sampling == "stratified" else "system"
    groups = ["north", "south", "east"][: random.randint(1 + (role == "stratum"), 3)]
    verdicts = [True, False, *[None] * (random.random() < 0.3)]
    blank, unsure = random.choice(["", None]), random.choice([0, 0, 1, 2])
    rows, passes, labels, shared = [], Fraction(0), 0, random.randint(2, 4)
    by_group = {group: random.randint(2, 4) for group in groups}
    for group, verdict in product(groups, verdicts):
        times = {"random": shared, "stratified": by_group[group]}.get(sampling, 5 if verdict else 2)
        count = random.randint(20, 30)
        good = random.randint(count // 2, count - 2) if verdict else random.randint(1, count // 2)
        said = [random.choice(human[at >= good]) for at in range(count - unsure)]
        for label in [*said, *["unsure"] * unsure, *[blank] * count * (times - 1)]:
            given = blank if verdict is None else random.choice(judge[not verdict])
            rows.append({"verdict": given, "label": label, "region": group})
        passes, labels = passes + times * (good + Fraction(unsure, 2)), labels + count
    random.shuffle(rows)
    for at, row in enumerate(rows):
        row |= {"item": f"i{at}", "topic": random.choice("ab"), "reply": f'Made-up, "reply"\n{at}'}
    keywords = {"judge": "verdict", "human": "label", "sampling": sampling, **human[2]}
    keywords |= {role: "region"} if len(groups) > 1 else {}
    optional = {"id": "item", "slice": "topic", "text": "reply", "confidence": 0.9}
    keywords |= {name: value for name, value in optional.items() if random.random() < 0.4}
    return SoundTable(rows, keywords, float(passes / len(rows)), labels)


def laid_out(table, layout, folder):
    """The data to report on, and its keywords."""
    columns, rows = table.columns(), table.rows

    def write(name, text):
        (folder / name).write_text(text, "utf-8", newline="")
        return folder / name

    if layout == "joined":
        labelled = [row for row in rows if row["label"] not in ("", None)]
        labels = {name: [row[name] for row in labelled] for name in ("item", "label")}
        del columns["label"]
        files = [write("run.csv", as_csv(columns)), write("labels.csv", as_csv(labels))]
        return files, table.keywords | {"id": "item"}
    make = {
        "columns": lambda: columns,
        "records": lambda: rows,
        "csv": lambda: write("run.csv", as_csv(columns)),
        "jsonl": lambda: write("run.jsonl", "\n".join(map(json.dumps, rows))),
        "two parts": lambda: [write(f"{at}.json", json.dumps(rows[at::2])) for at in (0, 1)],
    }
    return make[layout](), table.keywords
