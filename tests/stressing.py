"""Odd tables, odd settings and damaged files, made from a seed."""

import copy
import csv
import io
import json
import os
from html.parser import HTMLParser

from judge_calibrator.errors import InputError
from judge_calibrator.options import SECTIONS

# STRESS_ROUNDS=50 runs fifty times as many seeds.
ROUNDS = int(os.environ.get("STRESS_ROUNDS", "1"))
ODD_TEXT = [
    *("", " ", "0", "1", "2", "-1", "0.5", "0,5", "50%", "100%", "0%", "99.9", "100", "1000000"),
    *("1e308", "1e-320", "1e999", "nan", "inf", "9" * 18, "9" * 400, "9" * 5000, "²", "٣", "\0"),
    *("0.0000001", "1/0", "0/0", "1-5", "5-1", "0-1e9", "a=b", "=", ",", "a=0%", "<b>", "x" * 999),
]
ODD_JSON = [None, True, -1, 0, 1.5, 10**400, 1e999, "", "x", "\ud800", [], [[]], [1], {}, {"a": 1}]
VALUES = [
    (["pass", "fail"], {}),
    (["pass", "pass", "pass", "fail"], {}),
    (["pass"], {}),
    (["1", "2", "3", "4", "5"], {"pass_from": "4"}),
    (["0", "1", "2", "3"], {}),
    (["A", "B", "tie"], {}),
    (["A", "B"], {}),
    (["red", "green", "blue"], {"pass_label": "red"}),
]
SOUND = {
    **{"tokens": "1500/300", "prices": "1/5", "verdicts_per_month": "1000", "least_kappa": "0.5"},
    **{"least_recall": "90%", "judge_family": "g0", "date": "2020-02-29", "review_cost": "0.5"},
    **{"max_false_acceptance": "10%", "max_false_rejection": "10%", "false_pass_cost": "5"},
    **{"false_fail_cost": "1", "scores_are": "probabilities", "split_map": "dev=holdout"},
    **{"make_split": True, "open_holdout": True, "tuned_on": "id:0000000a", "drawn_by": "judge"},
}
POLICY = {
    **{"min_pass_rate": 0.5, "min_kappa": 0.3, "min_class_agreement": 0.4, "min_decided": 0.9},
    **{"max_false_acceptance": 0.2, "max_flip_rate": 0.1, "max_regression": 0.05},
    "max_age_days": 90,
}


def odd_table(random):
    """Columns, and the keywords that read them."""
    size = random.choice([1, 2, 3, 6, 15, 30, 60, 60, 150, 150])
    names, settings = random.choices(VALUES, [4, 4, 1, 3, 1, 1, 1, 2])[0]
    truth = random.choices(names, k=size)

    def annotator(blank):
        wrong, junk = random.choice([0, 0.2, 1]), random.choice([0, 0, 0.1])
        said = [random.choice(names) if random.random() < wrong else one for one in truth]
        said = [random.choice(["", "unsure"]) if random.random() < junk else one for one in said]
        return ["" if random.random() < blank else one for one in said]

    def groups():
        count = random.choice([1, 2, 3, size])
        return [f"g{random.randrange(count)}" for _ in truth]

    columns = {
        "judge": annotator(0),
        "human": annotator(random.choice([0, 0, 0.5, 0.5, 0.5, 0.9, 1])),
    }
    keywords = {"judge": ["judge"], "human": "human", **settings}
    if "pass" in names and random.random() < 0.4:
        columns["judge"] = [f"{random.random() / 2 + (one == 'pass') / 3:.2f}" for one in truth]
        keywords["judge_pass_from"] = "0.4"
    else:
        for more in range(random.choice([0, 0, 1, 3])):
            columns[f"judge{more}"] = annotator(random.choice([0, 0, 0.5]))
            keywords["judge"].append(f"judge{more}")
    for more in range(random.choice([0, 0, 1, 2, 3])):
        columns[f"rater{more}"] = annotator(random.choice([0, 0.5]))
        keywords.setdefault("rater", []).append(f"rater{more}")
    further = {
        **{role: groups() for role in ("system", "slice", "cluster", "stratum", "id", "text")},
        "criterion": random.choices(["tone", "facts"], k=size),
        "split": random.choices(["dev", "holdout", "holdout", "challenge", ""], k=size),
        "length": random.choices(random.choice([["7"], ["0", "10", "500", "", "1e300"]]), k=size),
    }
    if "A" in names:
        further["swapped"] = annotator(0.1)
    for role, cells in further.items():
        if random.random() < (0.4 if role in ("system", "slice", "swapped") else 0.2):
            columns[role], keywords[role] = cells, role
    if random.random() < 0.15:
        columns["id"] = [str(row // 2) for row in range(size)]
        columns["probe"] = ["padding" * (row % 2) for row in range(size)]
        keywords |= {"id": "id", "probe": "probe"}
    samplings = ["random"] * 10 + ["by-verdict", "by-label", "stratified", "hand-picked", None]
    keywords["sampling"] = random.choice(samplings)
    # No value of `picked` fits every table.
    for name in (name for name in SECTIONS if name != "picked"):
        if random.random() < (0.1 if name in ("judge_family", "scores_are", "split_map") else 0.3):
            keywords[name] = SOUND.get(name, "v1")
    if "id" not in columns or "split" in columns:
        keywords |= {"make_split": None, "tuned_on": None}
    return columns, keywords


def as_csv(columns):
    text = io.StringIO()
    csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue()


def damage(random, text):
    """A JSON document with one part removed or replaced, chosen evenly at each level."""
    whole = part = json.loads(text)
    while True:
        key = random.choice(list(part) if isinstance(part, dict) else range(len(part)))
        if not (part[key] and isinstance(part[key], dict | list) and random.random() < 0.8):
            break
        part = part[key]
    if random.random() < 0.15:
        del part[key]
    else:
        part[key] = copy.deepcopy(random.choice(ODD_JSON))
    return json.dumps(whole)


def in_every_format(make, *arguments, **keywords):
    """The result, once it has been written in each format; or the error, for the test to judge."""
    try:
        result = make(*arguments, **keywords)
        for kind in ("json", "text", "markdown", "html"):
            getattr(result, f"to_{kind}")().encode()
    except InputError as error:
        return error
    return result


class Elements(HTMLParser):
    """Each element of some markup, as its tag and attributes."""

    def __init__(self, markup):
        super().__init__()
        self.found = []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))

    def buttons(self):
        able = (a for _, a in self.found if "data-action" in a and "disabled" not in a)
        return [(a["data-action"], a.get("value", "")) for a in able]
