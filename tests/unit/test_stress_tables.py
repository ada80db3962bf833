"""A valid table gives the rate that was counted, and a damaged one the error for its damage."""

import json
from random import Random

import pytest

import judge_calibrator as jc
from sound_tables import LAYOUTS, laid_out, sound_table
from stressing import ODD_TEXT, ROUNDS, SOUND, as_csv, in_every_format


@pytest.mark.parametrize("seed", range(60 * ROUNDS))
def test_a_valid_table_gives_the_counted_rate(seed, tmp_path):
    table = sound_table(Random(seed))
    data, keywords = laid_out(table, LAYOUTS[seed % len(LAYOUTS)], tmp_path)
    result = jc.report(data, **keywords)
    rate = result.pass_rate
    assert isinstance(rate, jc.Estimate), rate
    assert rate.value == pytest.approx(table.rate, abs=1e-9)
    assert 0 <= rate.low < rate.value < rate.high <= 1
    assert (result.rows.labelled, result.rows.left_out) == (table.labels, 0)
    assert result.rows.labelled + result.rows.unlabelled == len(table.rows)


def seeded(cases):
    return pytest.mark.parametrize(
        ("case", "random"), [(c, Random(f"{c}{n}")) for c in cases for n in range(2 * ROUNDS)]
    )


# A keyword, its wrong value, and what the message must quote.
WRONG_KEYWORDS = [
    *((role, "absent", "absent") for role in ("judge", "human", "system", "slice", "cluster")),
    ("sampling", "randon", "random"),
    ("humna", "label", "human"),
    ("confidence", 1.5, ""),
    ("pass_label", "purple", "purple"),
    ("value_map", "maybe", "maybe"),
    ("scale", "5", ""),
    ("shares", "west=100%", ""),
    ("max_false_acceptance", -0.1, ""),
]


@seeded(WRONG_KEYWORDS)
def test_a_wrong_keyword_is_named(case, random):
    (name, value, quoted), table = case, sound_table(random, plain=True)
    with pytest.raises(jc.InputError) as raised:
        jc.report(table.rows, **table.keywords | {name: value})
    assert raised.value.field == name
    assert quoted in raised.value.problem


# A file's name, how to write it damaged, and a word of the message.
DAMAGED_FILES = {
    "empty": ("run.csv", lambda table: "", "empty"),
    "headings alone": ("run.csv", lambda table: as_csv(table.columns()).splitlines()[0], "no rows"),
    "an open quote": ("run.csv", lambda table: as_csv(table.columns())[:-3], "quot"),
    "cut JSON": ("run.json", lambda table: json.dumps(table.rows)[:-40], "JSON"),
    "no workbook": ("run.xlsx", lambda table: "PK\3\4" + as_csv(table.columns()), "damaged"),
}


@seeded(DAMAGED_FILES)
def test_a_damaged_file_is_named_with_its_damage(case, random, tmp_path):
    (name, write, word), table = DAMAGED_FILES[case], sound_table(random)
    (tmp_path / name).write_text(write(table), "utf-8", newline="")
    with pytest.raises(jc.InputError, match=word) as raised:
        jc.report(tmp_path / name, **table.keywords)
    assert name in raised.value.problem


def one_topic_only(row):
    return row if row["topic"] == "a" else row | {"label": None}


# How the labels were drawn, what becomes of each row, and the keywords that change.
UNSUPPORTED = {
    "sampling_not_given": ("random", dict, {"sampling": None}),
    "hand_picked": ("random", dict, {"sampling": "hand-picked"}),
    "no_labels": ("random", lambda row: row | {"label": None}, {}),
    "not_uniform": ("random", one_topic_only, {}),
    "not_as_drawn": ("by-verdict", one_topic_only, {}),
}


@seeded(UNSUPPORTED)
def test_labels_that_cannot_support_a_rate_are_refused_for_that_reason(case, random):
    sampling, change, keywords = UNSUPPORTED[case]
    table = sound_table(random, sampling, plain=True)
    assert (
        jc.report([*map(change, table.rows)], **table.keywords | keywords).pass_rate.refused == case
    )


@seeded([*SOUND, "shares", "scale", "pass_from", "judge_pass_from", "value_map"])
def test_odd_text_in_a_keyword_is_taken_or_blamed_on_that_keyword(case, random):
    rows = {"score": [0.2, 0.9, 0.7] * 20, "label": [1, 4, 5, 2, None] * 12, "model": [*"ab"] * 30}
    keywords = {"judge": "score", "human": "label", "system": "model", "sampling": "random"}
    keywords |= {"pass_from": 4, "judge_pass_from": 0.5, case: random.choice(ODD_TEXT)}
    found = in_every_format(jc.report, rows, **keywords)
    assert not isinstance(found, jc.InputError) or found.field == case, found
