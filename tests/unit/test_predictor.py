"""Predicting labels from more than the verdict: what it gains, and what it must never use."""

import random

import numpy as np
import pytest

import judge_calibrator as jc
from exporting import as_csv
from judge_calibrator.stats.cross_fit import FOLDS, Training, cross_fit
from judge_calibrator.stats.feature_blocks import Bags, Indicators, Numbers
from judge_calibrator.stats.words import overlap, words_of
from viewing import View

WORDS = ["warm", "ledge", "cat", "upon", "window", "sunny", "today", "sat", "mat", "door", "hall"]


def run(items=2000, seed=0, labels=200):
    """The judge passes refusals, which say "sorry", are all on one topic, and fail."""
    rng, rows = random.Random(seed), []
    for at in range(items):
        refuses = rng.random() < 0.2
        good = not refuses and rng.random() < 0.9
        passed = refuses or good != (rng.random() < 0.03)
        words = ["sorry"] * refuses + rng.sample(WORDS, rng.randint(3, 6) - refuses)
        rows.append(
            {"id": f"{seed}-{at}", "judge": int(passed), "truth": int(good)}
            | {
                "human": int(good) if at < labels else None,
                "second": int(good or rng.random() < 0.1),
            }
            | {"reply": " ".join(words), "topic": "legal" if refuses else rng.choice("abc")}
            | {"seconds": round(rng.gauss(9 - 6 * refuses, 1), 2), "noise": rng.choice("wxyz")}
        )
    return rows


def report(data, **keywords):
    given = {"human": "human", "judge": "judge", "sampling": "random", "pass_label": 1}
    return jc.report(data, **given | keywords)


ROWS = run()
TRUTH = sum(row["truth"] for row in ROWS) / len(ROWS)


@pytest.mark.parametrize(
    ("known", "source"),
    [
        ({"judge": ["judge", "second"]}, "the judges' further verdicts"),
        ({"text": "reply"}, '"reply"'),
        ({"reason": "reply"}, "the judge's reason"),
        ({"slice": "topic"}, '"topic"'),
        ({"feature": "topic"}, '"topic"'),
        ({"feature": ["seconds", "noise"]}, '"seconds"'),
        ({"length": "seconds"}, "the length"),
    ],
)
def test_whatever_is_known_of_every_item_narrows_the_interval_and_is_named(known, source):
    alone, found = report(ROWS), report(ROWS, **known)
    assert found.pass_rate.margin < 0.7 * alone.pass_rate.margin
    assert found.pass_rate.low < TRUTH < found.pass_rate.high
    assert found.agreement == alone.agreement
    assert found.predictor.sources[0] == source
    assert found.to_dict()["predictor"]["labels_saved"] > 200
    assert f"Predicting each label from {source}" in " ".join(found.to_text().split())


def test_the_labels_saved_would_give_the_verdict_alone_the_same_margin():
    found = report(ROWS, text="reply", target="this-run")
    more = report(run(labels=200 + found.predictor.labels_saved), target="this-run")
    assert more.pass_rate.margin == pytest.approx(found.pass_rate.margin, rel=0.1)


def test_columns_that_tell_nothing_leave_the_calculators_result():
    found = report(ROWS, slice="noise", feature="id")
    assert not found.predictor.used
    expected = jc.estimate(**vars(found.counts), sampling="random").pass_rate
    assert found.pass_rate.value == pytest.approx(expected.value)
    assert found.pass_rate.margin == pytest.approx(expected.margin)


@pytest.mark.parametrize("known", [{"text": "reply"}, {"slice": "topic", "feature": "seconds"}])
def test_the_order_of_the_rows_changes_nothing(known):
    shuffled = random.Random(1).sample(ROWS, len(ROWS))
    one, other = (vars(report(rows, **known).pass_rate) for rows in (ROWS, shuffled))
    assert one == pytest.approx(other, abs=1e-7)


def test_the_answer_is_the_same_on_every_platform():
    """This file also runs in Pyodide, with other linear algebra and shorter integers."""
    rate = report(ROWS, text="reply", slice="topic", feature="seconds").pass_rate
    native = 0.716584, 0.689546, 0.750617
    assert (rate.value, rate.low, rate.high) == pytest.approx(native, abs=1e-5)


def test_systems_and_slices_are_narrowed_too():
    rows = [row | {"model": "AB"[at % 2]} for at, row in enumerate(ROWS)]
    alone, found = (report(rows, system="model", slice="noise", text=t) for t in (None, "reply"))
    assert found.systems["A"].pass_rate.margin < 0.8 * alone.systems["A"].pass_rate.margin
    assert found.gaps[0].margin < 0.8 * alone.gaps[0].margin
    one, other = (each.slices["noise"]["w"].pass_rate for each in (found, alone))
    assert one.margin < 0.9 * other.margin


def test_a_shared_prompt_helps_only_where_items_were_drawn_across_prompts():
    rng = random.Random(2)
    good = [rng.random() < 0.6 for _ in range(150)]
    rows = [{"prompt": at // 8, "judge": at % 2, "truth": int(good[at // 8])} for at in range(1200)]

    def labelled(chosen):
        data = [
            row | {"human": row["truth"] if at in chosen else None} for at, row in enumerate(rows)
        ]
        return report(data, cluster="prompt").predictor

    assert labelled(set(rng.sample(range(1200), 320))).sources == ["the prompt that items share"]
    assert not labelled(range(320)).used


def test_copies_of_a_text_that_were_labelled_together_teach_nothing_of_each_other():
    rng = random.Random(3)
    texts = [(" ".join(rng.choices(WORDS, k=9)), rng.random() < 0.6) for _ in range(300)]
    rows = [
        {"judge": copy % 2, "human": int(good) if at < 40 else None, "reply": text}
        for at, (text, good) in enumerate(texts)
        for copy in range(6)
    ]
    assert not report(rows, text="reply", cluster="reply").predictor.used


@pytest.mark.parametrize(
    ("column", "value", "why"),
    [
        ("human", None, "holds what people said"),
        ("remark", lambda row: "" if row["human"] is None else "seen", "labelled items only"),
        ("rater_2", lambda row: row["truth"], "headed like a rater's column"),
    ],
)
def test_a_feature_that_is_the_label_in_disguise_is_refused(column, value, why):
    rows = [row | {column: value(row)} for row in ROWS] if value else ROWS
    with pytest.raises(jc.InputError, match=why) as refused:
        report(rows, feature=["topic", column])
    assert refused.value.answers == ({"feature": ["topic"]},)


@pytest.mark.parametrize(
    ("role", "value"),
    [
        ("feature", lambda row: row["judge"] if row["human"] is None else row["human"]),
        ("judge", lambda row: row["judge"] if row["human"] is None else row["human"]),
        ("judge", lambda row: None if row["human"] is None else row["second"]),
        ("text", lambda row: f"item {row['id']} {'wrong' if row['human'] == 0 else 'found'}"),
    ],
)
def test_what_the_labellers_have_written_into_is_left_out(role, value):
    rows = [row | {"final": value(row)} for row in ROWS]
    found = report(rows, **{role: ["judge", "final"] if role == "judge" else "final"})
    assert found.pass_rate == report(ROWS).pass_rate
    assert "differ from the rest" in " ".join(found.to_text().split())


def test_reasons_that_were_corrected_in_the_judges_own_words_are_left_out():
    said = {0: "it is bad", 1: "it is apt"}
    rows = [row | {"why": said[row["judge" if row["human"] is None else "human"]]} for row in ROWS]
    found = report(rows, reason="why")
    assert found.pass_rate == report(ROWS).pass_rate
    assert found.predictor.left_out == ["the judge's reason"]


FEW = run(labels=30)
LAST_MONTH = [
    row for row in run(300, seed=1, labels=300) if row["truth"] == 0 or row["noise"] == "w"
]


def test_earlier_labels_train_the_predictor_and_stay_out_of_the_correction():
    alone, found = (report(FEW, text="reply", earlier=one) for one in (None, LAST_MONTH))
    assert alone.predictor is None
    assert found.pass_rate.margin < 0.8 * alone.pass_rate.margin
    assert found.pass_rate.low < TRUTH < found.pass_rate.high
    assert (found.counts, found.predictor.earlier_labels) == (alone.counts, len(LAST_MONTH))


def test_earlier_labels_alone_earn_no_rate():
    found = report([row | {"human": None} for row in FEW], text="reply", earlier=LAST_MONTH)
    assert found.pass_rate.refused == "no_labels"


@pytest.mark.parametrize("known", [{"id": "id", "slice": "noise"}, {"feature": "serial"}])
def test_the_runs_own_labels_among_the_earlier_ones_are_left_out(known):
    rows = [row | {"serial": f"n{at}"} for at, row in enumerate(ROWS)]
    found = report(rows, earlier=rows[:200], **known)
    assert found.pass_rate == report(rows, **known).pass_rate
    assert found.predictor.earlier_left_out == 200


@pytest.mark.parametrize(("ending", "left_out"), [("", 200), (" and so on", 0)])
def test_the_runs_own_labels_are_never_handed_back_under_other_ids(ending, left_out):
    rng = random.Random(5)
    rows = [row | {"reply": " ".join(f"{rng.getrandbits(20):x}" for _ in WORDS)} for row in ROWS]
    earlier = [row | {"id": "x" + row["id"], "reply": row["reply"] + ending} for row in rows[:200]]
    found = report(rows, id="id", text="reply", earlier=earlier)
    assert found.pass_rate == report(ROWS).pass_rate
    assert found.predictor.earlier_left_out == left_out


@pytest.mark.parametrize(
    ("earlier", "why"),
    [
        ([row | {"human": None} for row in LAST_MONTH], "no human labels"),
        ([{"human": 1, "reply": "a"}, {"human": 0, "reply": "b"}], "the same judges"),
    ],
)
def test_earlier_data_that_cannot_train_is_refused(earlier, why):
    with pytest.raises(jc.InputError, match=why) as refused:
        report(FEW, text="reply", earlier=earlier)
    assert refused.value.field == "earlier"


def in_words(rows):
    words = {1: "pass", 0: "fail", None: ""}
    return [
        {"judge": words[row["judge"]], "human": words[row["human"]], "response": row["reply"]}
        for row in rows
    ]


def test_the_page_takes_a_file_as_earlier_labels(tmp_path):
    view = View("files", tmp_path).add("run.csv", as_csv(in_words(FEW))).enter(sampling="random")
    buttons = view.add("old.csv", as_csv(in_words(LAST_MONTH))).buttons()
    view.send(*[one[1:] for one in buttons if one[0] == "Earlier labels"][1])
    rate = report(FEW, text="reply", earlier=LAST_MONTH).pass_rate
    assert f"{rate.value:.1%} (95% interval {100 * rate.low:.1f}" in view.html
    assert f"{len(LAST_MONTH)} earlier labels" in view.html
    assert "earlier labels too" not in view.press("Part of this run").html


def test_no_fold_is_predicted_from_its_own_labels():
    rng, rows = random.Random(4), np.arange(200)
    x = np.array([rng.gauss(0, 1) for _ in rows], np.float32)
    values, folds, alike = 1.0 * (x > 0.3), rows % FOLDS, np.zeros(200, np.intp)

    def departures(labels):
        blocks = [Numbers(x[:, None]), Indicators(rows)]
        return cross_fit(alike, [], blocks, Training(rows, labels, folds, rows, alike)).departures(
            rows, folds
        )

    before, after = departures(values), departures(np.where(folds == 7, 1 - values, values))
    assert after[folds == 7] == pytest.approx(before[folds == 7], abs=1e-9)
    assert np.abs(after - before)[folds != 7].max() > 0.01


def test_words_are_found_in_any_script_and_letter_case():
    words = words_of(["The cat SAT.", "the dog sat", "", "Кошка сидит", "猫が座る", "犬が座る"])
    assert words.single.sizes.tolist() == [3, 3, 0, 2, 4, 4]
    shared = overlap(words.single, np.array([0, 2, 3, 4]), words.single, np.array([1, 1, 3, 5]))
    assert shared.tolist() == [2, 0, 2, 3]
    gram = Bags(np.arange(6), words.single).gram(np.arange(2))
    assert gram == pytest.approx(np.array([[1, 2 / 3], [2 / 3, 1]]))
