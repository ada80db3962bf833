"""Varied calls of the public functions on made-up data. Running this file freezes their answers."""

import csv
import io
import json
import random
import tempfile
from functools import partial
from pathlib import Path

import judge_calibrator as jc

ANSWERS = Path(__file__).with_name("answers.jsonl")
LONGEST_NAME = 28


def rows(seed, size=900, share=0.15, systems=1, per_prompt=1, by=None, odd=0.0, criteria=1):
    """`by` multiplies a row's chance of a label; `odd` is the share of blank or unsure values."""
    draw = random.Random(seed).random
    found = []
    for prompt in range(size // (systems * per_prompt)):
        ease, chosen, topic = draw(), draw(), ("billing", "refunds", "travel")[int(3 * draw())]
        for index in range(systems * per_prompt * criteria):
            system, criterion = index % systems, index // systems % criteria
            merit = (ease + draw()) / 2 + 0.18 - 0.06 * system - 0.1 * criterion
            seen = [merit + (draw() - 0.4) * noise for noise in (0.3, 0.5, 0.4, 0.15, 0.15, 0.15)]
            judge, second, swapped, *raters = ("pass" if x > 0.5 else "fail" for x in seen)
            row = {
                "id": f"q{prompt}-{index // (systems * criteria)}",
                "prompt": f"q{prompt}",
                "system": f"model-{system}",
                "criterion": ("tone", "facts")[criterion],
                "topic": topic,
                "words": int(40 + 200 * draw()),
                "part": "holdout" if draw() < 0.7 else "development",
                "judge": "" if draw() < odd else judge,
                "second": second,
                "score": grade(seen[0]),
                "chance": round(min(1, max(0, seen[0])), 3),
                "pick": "A" if judge == "pass" else "B",
                "swapped": "A" if swapped == "pass" else "B",
            }
            labels = {
                "human": "unsure" if draw() < odd else "pass" if merit > 0.5 else "fail",
                "stars": grade(merit),
                "winner": "A" if merit > 0.55 else "B" if merit < 0.45 else "tie",
                **dict(zip(("ann", "bo", "cy"), raters, strict=True)),
            }
            is_labelled = chosen < share * (by(row | labels) if by else 1)
            found.append(row | (labels if is_labelled else dict.fromkeys(labels, "")))
    return found


def grade(merit):
    return min(5, max(1, int(merit * 5) + 1))


def report(seed, made=None, **keywords):
    given = {"judge": "judge", "human": "human", "sampling": "random"} | keywords
    named = {c for v in given.values() for c in (v if isinstance(v, list) else [v]) if c}
    data = [{k: v for k, v in row.items() if k in named} for row in rows(seed, **made or {})]
    return jc.report(data, **given)


def gate(seed, made, keywords, **rules):
    return jc.gate(report(seed, made, date=None, **keywords), **rules)


def drawn(seed, **keywords):
    """The report on a draw of our own, once its sheet is filled in."""
    run = rows(seed, share=1)
    columns = [{key: row[key] for key in ("id", "judge", "topic")} for row in run]
    draw = jc.sample(columns, judge="judge", id="id", size=120, **keywords)
    truth = {row["id"]: row["human"] for row in run}
    sheet = [
        row | {"label": truth[row["id"]]}
        for row in csv.DictReader(io.StringIO(draw.sheet_csv().lstrip("\ufeff")))
    ]
    with tempfile.TemporaryDirectory() as folder:
        (record := Path(folder, "draw.json")).write_text(draw.record_json(), encoding="utf-8")
        return jc.report([columns, sheet, record])


def fails(row):
    return 3 if row["judge"] == "fail" else 0.6


def refunds(row):
    return 2.5 if row["topic"] == "refunds" else 0.5


SCORES = {"judge": "score", "human": "stars", "scale": "1-5"}
SYSTEMS = {"system": "system", "id": "id"}
RATERS = {"human": None, "rater": ["ann", "bo", "cy"]}
REPORTS = {
    "plain": ({}, {}),
    "all labelled": ({"size": 200, "share": 1}, {}),
    "few labels": ({"share": 0.02}, {"confidence": 0.9}),
    "no sampling": ({}, {"sampling": None}),
    "hand-picked": ({}, {"sampling": "hand-picked"}),
    "other run": ({}, {"sampling": "other-run"}),
    "not uniform": ({"by": fails}, {}),
    "by verdict": ({"by": fails}, {"sampling": "by-verdict", "slice": "topic"}),
    "by label": ({"by": lambda row: 3 if row["human"] == "fail" else 1}, {"sampling": "by-label"}),
    "stratified": ({"by": refunds}, {"sampling": "stratified", "stratum": "topic"}),
    "uneven strata": ({"by": refunds}, {"stratum": "topic"}),
    "shares": ({}, {"stratum": "topic", "shares": "billing=60%, refunds=30%, travel=10%"}),
    "blanks and unsure": ({"odd": 0.05}, {"slice": "topic"}),
    "clusters": ({"size": 1500, "per_prompt": 3}, {"cluster": "prompt", "slice": "topic"}),
    "split": ({"share": 0.3}, {"split": "part"}),
    "length": ({"share": 0.3}, {"length": "words"}),
    "raters": ({"share": 0.2}, RATERS),
    "two judges": ({"share": 0.25}, {"judge": ["judge", "second"]}),
    "scores": ({"share": 0.25}, SCORES | {"pass_from": 4, "slice": "topic"}),
    "scores with no bar": ({}, SCORES),
    "clustered scores": ({"per_prompt": 3, "share": 0.3}, SCORES | {"cluster": "prompt"}),
    "probabilities": ({"share": 0.3}, {"judge": "chance", "judge_pass_from": 0.5}),
    "pairs": ({"share": 0.3}, {"judge": "pick", "human": "winner", "swapped": "swapped"}),
    "two systems": ({"size": 1200, "systems": 2}, SYSTEMS),
    "unpaired systems": ({"size": 1200, "systems": 2}, {"system": "system"}),
    "three systems, unsure": ({"size": 1800, "systems": 3, "odd": 0.03}, SYSTEMS),
    "systems, raters": ({"size": 1200, "systems": 2}, SYSTEMS | RATERS | {"slice": "topic"}),
    "systems, scores": ({"size": 1200, "systems": 2}, SYSTEMS | SCORES | {"pass_from": 4}),
    "criteria": ({"criteria": 2}, {"criterion": "criterion", "id": "id"}),
}
COUNTS = [
    (161, 21, 2, 16, 5000, 4700),
    (188, 0, 0, 12, 5000, 4700),
    (10, 6, 10, 34, 5000, 700),
    (30, 70, 70, 30, 5000, 2500),
    (85, 15, 0, 0, 5000, 4900),
    (161, 21, 2, 16, 0, 0),
    (80, 20, 10, 40, 1000, 900),
    (40, 3, 1, 2, 900, 850),
    (61000, 9000, 4000, 26000, 4_000_000, 2_800_000),
]
SECOND = {"tp_b": 140, "fp_b": 25, "fn_b": 5, "tn_b": 30, "run_size_b": 4000, "run_passes_b": 3300}
RULES = {"min_pass_rate": 0.7, "min_kappa": 0.4, "max_false_acceptance": 0.5}

CASES = {
    **{
        f"report: {name}": partial(report, seed, made, **keywords)
        for seed, (name, (made, keywords)) in enumerate(REPORTS.items())
    },
    **{
        f"estimate: {counts} {sampling}": partial(jc.estimate, *counts, sampling=sampling)
        for counts in COUNTS
        for sampling in ("random", "by-verdict", "by-label")
    },
    **{
        f"estimate: {name}": partial(jc.estimate, *COUNTS[0], **{"sampling": "random"} | keywords)
        for name, keywords in {
            "two systems": SECOND,
            "two systems by verdict": SECOND | {"sampling": "by-verdict"},
            "attenuation": {"judge_rate_b": 0.9, "min_change": 0.02},
            "other run": {"sampling": "other-run"},
            "stratified": {"sampling": "stratified"},
        }.items()
    },
    "draw: uniform": partial(drawn, 50),
    "draw: by verdict": partial(drawn, 51, allocate="verdict"),
    "plan: counts": partial(jc.plan, *COUNTS[0], sampling="random", margin=0.03, minutes=2),
    "plan: guesses": partial(
        jc.plan, run_size=8000, pass_rate=0.8, sensitivity=0.95, specificity=0.6, min_change=0.05
    ),
    "gate: slices": partial(
        gate, 40, {"share": 0.4}, {"slice": "topic"}, critical_slice="topic=refunds", **RULES
    ),
    "gate: regression": partial(
        gate, 41, {"size": 1600, "systems": 2}, SYSTEMS, baseline="model-0", max_regression=0.1
    ),
}


def facts(value, path=""):
    """Every number, flag and short name by its path. Prose, digests and dates may change."""
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {p: v for key, part in parts for p, v in facts(part, f"{path}/{key}").items()}
    if isinstance(value, str) and (len(value) > LONGEST_NAME or " " in value or "date" in path):
        return {}
    return {path: round(value, 7) if isinstance(value, float) else value}


def answer(name):
    found = CASES[name]().to_dict()
    for part in found.get("criteria", {"": found}).values():
        for listed in ("disagreements", "raters"):
            for items in part.get(listed, {}).values():
                if isinstance(items, list):
                    del items[3:]
    return facts(found)


if __name__ == "__main__":
    lines = [json.dumps([name, answer(name)], separators=(",", ":")) + "\n" for name in CASES]
    ANSWERS.write_text("".join(lines), encoding="utf-8")
