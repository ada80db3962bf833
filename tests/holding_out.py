"""A made-up run in which every text, reason, note and tag says which item it is of."""

import csv
import io
import random

import judge_calibrator as jc

ROLES = {
    **{name: name for name in ("id", "cluster", "text", "reason", "note", "judge", "human")},
    "sampling": "random",
}


def run(size=1200, labelled=240, per_cluster=2, seed=1):
    rng, rows = random.Random(seed), []
    drawn = set(rng.sample(range(size // per_cluster), labelled // per_cluster))
    for at in range(size):
        good, name = rng.random() < 0.7, f"k{at:04}z"
        has_label = at // per_cluster in drawn
        rows.append(
            {"id": name, "cluster": f"c{at // per_cluster}", "text": f"Text of {name}"}
            | {"judge": ("fail", "pass")[good ^ (rng.random() < 0.25)], "reason": f"Why {name}"}
            | {"human": ("fail", "pass")[good] * has_label}
            | {"note": f"On {name} #t{name} #{('even', 'odd')[at % 2]}" * has_label}
        )
    return rows


def report(data, **keywords):
    return jc.report(data, **ROLES | keywords)


def ids(study):
    items = study.items
    return {items.ids.names[code] for code in items.ids.codes[items.labelled]}


def errors(rows):
    return {row["id"] for row in rows if row["human"] not in ("", row["judge"])}


def named_in(text, names):
    return {name for name in names if name in text}


def revised(rows, fixed):
    return [row | {"judge": row["human"]} if row["id"] in fixed else row for row in rows]


def as_csv(rows):
    out = io.StringIO()
    writer = csv.DictWriter(out, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()
