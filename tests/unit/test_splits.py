import numpy as np
import pytest

import judge_calibrator as jc
from judge_calibrator.errors import InputError
from judge_calibrator.study.splits import development_half

HOLDOUT = {(1, 1): 161, (1, 0): 21, (0, 1): 2, (0, 0): 16}
RUN = {(1, None): 4700, (0, None): 300}
TUNED = {(1, 1): 20, (0, 0): 30}
CALCULATOR = jc.estimate(161, 21, 2, 16, 5000, 4700, sampling="random")


def rows(*parts):
    cells = [
        (split, *cell) for split, table in parts for cell, n in table.items() for _ in range(n)
    ]
    return [
        {"id": f"i{at}", "text": f"Item {at}", "group": f"g{at}", "split": split}
        | {"judge": judge, "human": human}
        for at, (split, judge, human) in enumerate(cells)
    ]


def report(data, **keywords):
    roles = {"human": "human", "judge": "judge", "split": "split", "sampling": "random"}
    return jc.report(data, **roles | keywords)


@pytest.mark.parametrize(
    ("dev", "test", "hard"),
    [
        ("dev", "test", "challenge"),
        ("Train ", "held-out", "ADVERSARIAL"),
        ("tuning_set", "", "challenge"),
    ],
)
def test_only_holdout_labels_and_the_run_make_the_headline(dev, test, hard):
    found = report(
        rows((dev, TUNED), (test, HOLDOUT), ("", RUN), (hard, {(1, 0): 9, (0, None): 4}))
    )
    assert found.counts == CALCULATOR.counts
    assert found.pass_rate.low == pytest.approx(CALCULATOR.pass_rate.low)
    assert found.agreement.kappa.value == pytest.approx(0.5242, abs=1e-4)
    account = found.rows
    counts = account.labelled, account.unlabelled, account.development, account.challenge
    assert (counts, account.read) == ((200, 5000, 50, 13), 5263)
    assert "13 challenge items stay out" in " ".join(found.to_text().split())


def test_development_items_keep_their_weight_in_a_draw_by_verdict():
    found = report(rows(("dev", TUNED), ("test", HOLDOUT), ("", RUN)), sampling="by-verdict")
    assert found.pass_rate.value == pytest.approx((4902 * 161 / 182 + 348 * 2 / 18) / 5250)
    assert (found.rows.unlabelled, found.rows.development) == (5000, 50)


def test_an_unclear_split_is_asked_about():
    data = rows(("dev", TUNED), ("Validation", HOLDOUT), ("", RUN))
    with pytest.raises(InputError, match="Validation") as asked:
        report(data)
    assert asked.value.field == "split_map"
    assert report(data, split_map="validation = test").counts == CALCULATOR.counts
    assert report(data, split_map={"validation": "dev"}).pass_rate.refused == "no_holdout"
    with pytest.raises(InputError, match="NAME=KIND"):
        report(data, split_map="validation")


@pytest.mark.parametrize(
    ("role", "column", "said"),
    [
        ("id", "id", "3 ids,"),
        ("cluster", "group", "3 clusters,"),
        ("text", "text", "3 identical texts,"),
    ],
)
def test_what_stands_in_both_splits_refuses_the_holdout(role, column, said):
    data = rows(("dev", TUNED), ("test", HOLDOUT), ("", RUN))
    assert report(data, **{role: column}).pass_rate.value == pytest.approx(0.8373, abs=1e-4)
    for at in range(3):
        data[at][column] = data[60 + at][column]
    found = report(data, **{role: column})
    assert said in found.pass_rate.reason
    for figure in (found.pass_rate, found.rogan_gladen, found.agreement.kappa):
        assert figure.refused == "split_leak"
    assert said in " ".join(found.to_text().split())


def test_blank_ids_and_texts_are_not_shared():
    data = rows(("dev", TUNED), ("test", HOLDOUT), ("", RUN))
    for at in (0, 60):
        data[at] |= {"id": "", "text": ""}
    assert report(data, id="id", text="text").counts == CALCULATOR.counts


def test_files_with_nothing_to_trust():
    assert "none is trusted" in " ".join(report(rows(("dev", TUNED))).to_text().split())
    with pytest.raises(InputError, match="no run"):
        report(rows(("challenge", TUNED)))


def development_ids(data):
    study = report(data, split=None, id="id", cluster="group", text="text").study
    chosen = development_half(study.items, study.items.labelled)
    return {data[at]["id"] for at in np.flatnonzero(chosen)}


def test_the_made_split_is_even_whole_and_blind_to_order():
    data = rows(("", {(1, 1): 1200}))
    for at, row in enumerate(data):
        row |= {
            "group": at // 2,
            "text": f"text {at // 3}".upper() if at % 2 else f"text {at // 3}",
        }
    chosen = development_ids(data)
    assert chosen == development_ids(data[::-1])
    # Pairs and triples chain into runs of six.
    assert {sum(f"i{6 * run + at}" in chosen for at in range(6)) for run in range(200)} == {0, 6}
    assert 480 <= len(chosen) <= 720
