"""Totals give the figures of the rows that they count, over many made-up layouts."""

import json
import random
from collections import Counter

import pytest

import judge_calibrator as jc
from grouping import ITEM_LEVEL, differences, expanded, grouped

KINDS = {
    "passes": (["fail", "pass"], {}),
    "scores": ([1, 2, 3, 4, 5], {"pass_from": 4, "max_false_acceptance": "30%"}),
    "fractions": (
        [0, 0.13, 0.35, 0.58, 0.81, 1],
        {
            "pass_from": 0.5,
            "scores_are": "probabilities",
            "false_pass_cost": 2,
            "false_fail_cost": 1,
        },
    ),
    "classes": (["bad", "partial", "good"], {"pass_label": "good"}),
    "pairs": (["B", "tie", "A"], {"swapped": "swapped"}),
}
FEATURES = (
    *("system", "slice", "stratum", "shares", "criterion", "judges", "raters"),
    *("split", "cluster", "gaps", "errors", "lopsided"),
)


def made_up(seed):
    """Rows with one item each, the keywords that read them, and the columns of labels."""
    draw = random.Random(seed)
    kind = list(KINDS)[seed % len(KINDS)]
    values, keywords = KINDS[kind]
    has = {name for name in FEATURES if draw.random() < 0.3}
    sampling = draw.choice(["random"] * 4 + ["by-verdict"] * 2 + ["stratified", "by-label"])
    if sampling == "stratified" or "shares" in has:
        has.add("stratum")
    people = ["rater_1", "rater_2", "rater_3"] if "raters" in has else ["label"]
    judges = ["verdict", "second_judge"] if "judges" in has else ["verdict"]
    groups = {
        "system": ["elm", "fir", "oak"],
        "slice": ["maths", "law"],
        "stratum": ["web", "app"],
        "criterion": ["helpful", "correct"],
    }

    def said(quality, noise):
        place = int((quality + draw.gauss(0, noise)) * len(values))
        return values[max(0, min(len(values) - 1, place))]

    rows = []
    for _ in range(draw.randrange(400, 900)):
        row = {name: draw.choice(names) for name, names in groups.items() if name in has}
        quality = draw.random() * 0.9 + 0.15 * (row.get("system") == "elm")
        if "cluster" in has:
            row["cluster"] = cluster = int(40 * draw.random() ** 2)
            quality += (cluster % 3 - 1) / 8
        row |= {name: said(quality + 0.08, 0.15) for name in judges}
        if kind == "pairs":
            row["swapped"] = said(quality, 0.15)
        if "gaps" in has and draw.random() < 0.04:
            row["verdict"] = None
        if "errors" in has:
            row["error"] = "timeout" if draw.random() < 0.03 else None
        chance = 0.2
        if sampling == "by-verdict" and row["verdict"] == values[0]:
            chance = 0.5
        if row.get("stratum") == "app" or ("lopsided" in has and row.get("slice") == "law"):
            chance /= 3
        is_labelled = draw.random() < chance
        for name in people:
            is_unsure = "gaps" in has and draw.random() < 0.03
            row[name] = ("unsure" if is_unsure else said(quality, 0.08)) if is_labelled else None
        if "raters" in has and seed % 2 and row["rater_1"] == row["rater_2"]:
            row["rater_3"] = None
        if "split" in has and "cluster" not in has:
            splits = ["development", "holdout", "holdout", "challenge"]
            row["split"] = draw.choice(splits) if is_labelled else None
        rows.append(row)

    roles = {name: name for name in (*groups, "cluster", "split", "error") if name in rows[0]}
    roles |= {"rater": people} if "raters" in has else {"human": "label"}
    if "shares" in has:
        roles["shares"] = {"web": 0.8, "app": 0.2}
    if "system" in has:
        roles["judge_family"] = "elm"
    return rows, keywords | roles | {"judge": judges, "sampling": sampling}, people


def forms(rows, people, seed):
    """The same items as totals and one by one, with what must be said of the totals."""
    labelled = [row for row in rows if row[people[0]] is not None]
    others = [row for row in rows if row[people[0]] is None]

    def without_labels(some):
        return [{k: v for k, v in row.items() if k not in (*people, "split")} for row in some]

    match seed // len(KINDS) % 4:
        case 0:
            totals = [row | {"n": None} for row in labelled] + grouped(others)
            return totals, expanded(totals), {"overlap": "no"}
        case 1:
            return grouped(rows), expanded(grouped(rows)), {}
        case 2:
            return [labelled, grouped(without_labels(others))], labelled + others, {"overlap": "no"}
        case _:
            return [labelled, grouped(without_labels(rows))], labelled + others, {"overlap": "yes"}


def noted_items(report):
    found = Counter()
    for note in report.rows.notes:
        found[note.reason] += note.count if note.items is None else note.items
    return +found


@pytest.mark.parametrize("seed", range(20))
def test_totals_give_the_whole_report_and_record_of_their_rows(seed):
    rows, keywords, people = made_up(seed)
    totals, every, said = forms(rows, people, seed)
    found, expected = jc.report(totals, count="n", **said, **keywords), jc.report(every, **keywords)

    skipped = ITEM_LEVEL | {"notes", "left_out"}
    assert not list(differences(found.to_dict(), expected.to_dict(), skipped))
    assert noted_items(found) == noted_items(expected)
    if any(one.study.items.grouped_labels for one in found.criteria.values()):
        skipped |= {"data_hash", "labels_hash", "order_hash", "sketches"}
    skipped |= {"run_hash"}  # Of the verdicts' order, which totals do not have.
    records = (json.loads(report.record_json()) for report in (found, expected))
    assert not list(differences(*records, skipped))
