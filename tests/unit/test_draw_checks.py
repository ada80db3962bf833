"""A draw called random, against all else that the file says of its items. All data is made up."""

import random

import pytest

import judge_calibrator as jc
from judge_calibrator.figures import Question

SIZE = 2400
GIVEN = {"judge": "verdict", "human": "label", "sampling": "random"}


def run(labelled, size=SIZE, **columns):
    """Each column, and `labelled`, is a function of a row's place and of the row so far."""
    chance = random.Random(3)
    rows = []
    for at in range(size):
        good = chance.random() < 0.75
        row = {"verdict": "pass" if chance.random() < (0.95 if good else 0.4) else "fail"}
        row["label"] = ("pass" if good else "fail") if labelled(at, chance.random()) else None
        rows.append(row | {name: make(at, row) for name, make in columns.items()})
    return rows


def anywhere(at, chance):
    return chance < 0.1


def on_top(at, chance):
    return at < 240


def every_third(at, chance):
    return at % 3 == 0 and chance < 0.3


def report(data, **keywords):
    return jc.report(data, **GIVEN | keywords)


def prose(result):
    return " ".join(result.to_text().split())


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("shop", lambda at, row: "north" if at % 3 == 0 else "south"),
        ("model", lambda at, row: f"m{at % 3}"),
        ("bucket_x", lambda at, row: at % 60),
        ("prompt_id", lambda at, row: at % 3),
        ("branch", lambda at, row: f"b{at % 150}"),
        ("escalated", lambda at, row: at % 3 == 0),
    ],
)
def test_labels_from_some_values_of_a_column_are_asked_about(name, make):
    data = run(every_third, **{name: make})
    question = report(data).pass_rate
    assert (question.refused, question.answers) == ("not_uniform", ({"stratum": name},))
    assert f'"{name}"' in question.reason
    assert isinstance(report(data, stratum=name).pass_rate, jc.Estimate)
    assert report(data, slice=name).pass_rate.refused == "not_uniform"


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("when", lambda at, row: f"2026-03-{1 + at // 100:02} 10:{at % 60:02}:{at % 59:02}"),
        ("seen", lambda at, row: f"3/{1 + at // 100}/2026 {at % 24}:{at % 59:02}"),
        ("stamp", lambda at, row: 1_760_000_000_000 + 60_000 * at),
        ("tokens", lambda at, row: 30 + at * 7 % 200 + 150 * (at >= 800)),
        ("reply", lambda at, row: "word " * (1 + at * 7 % 150 + 100 * (at >= 800))),
    ],
)
def test_times_and_lengths_are_tested_and_offer_no_stratum(name, make):
    refusal = report(run(on_top, **{name: make})).pass_rate
    assert refusal.refused == "not_uniform"
    assert not isinstance(refusal, Question)
    assert isinstance(report(run(anywhere, **{name: make})).pass_rate, jc.Estimate)


@pytest.mark.parametrize(
    "columns",
    [
        {},
        {"id": lambda at, row: at, "ticket": lambda at, row: 5000 + at},
        {"reply": lambda at, row: f"Made-up reply {at}"},
        {"rand": lambda at, row: at / SIZE},
        {"started": lambda at, row: f"2026-03-01T10:00:{at / 50:09.6f}"},
    ],
)
def test_position_alone_earns_a_caution(columns):
    result = report(run(on_top, **columns))
    assert result.pass_rate == report(run(on_top)).pass_rate
    assert "not spread over the rows" in prose(result)
    assert "not spread" not in prose(report(run(anywhere, **columns)))


@pytest.mark.parametrize(
    "make",
    [
        lambda at, row: row["label"] and ("kim", "lee")[at % 2],
        lambda at, row: row["label"] is not None,
        lambda at, row: "done" if row["label"] else "open",
        lambda at, row: f"odd case {at}" if row["label"] and at % 4 == 0 else "-",
        lambda at, row: 5 + at % 170 if row["label"] else 0,
        lambda at, row: row["label"] == row["verdict"],
        lambda at, row: row["label"] not in (None, row["verdict"]),
        lambda at, row: row["label"] or row["verdict"],
        lambda at, row: None if row["label"] else "waiting",
        lambda at, row: "done" if row["label"] else ("queued", "new")[at % 2],
        lambda at, row: "abc"[at % 3] if row["label"] == "fail" else "ok",
        lambda at, row: "x" if row["label"] or at % 50 == 0 else None,
    ],
)
def test_columns_that_follow_from_the_labelling_are_exempt_whatever_their_name(make):
    assert report(run(anywhere, zz=make)).pass_rate == report(run(anywhere)).pass_rate


def test_a_heading_does_not_outweigh_what_the_cells_show():
    columns = {
        "judge_correct": lambda at, row: row["label"] == row["verdict"],
        "subset": lambda at, row: "gold" if row["label"] else "rest",
        "time_spent": lambda at, row: 5 + at % 170 if row["label"] else 0,
    }
    assert report(run(anywhere, **columns)).pass_rate == report(run(anywhere)).pass_rate


def test_labels_in_one_of_two_runs_earn_a_caution():
    files = [run(anywhere), run(lambda at, chance: False, size=2000)]
    assert "a place in file" in prose(report(files, overlap="no"))


def test_a_queue_that_only_one_person_worked_through_is_exempt_by_its_name():
    data = run(every_third, assigned_to=lambda at, row: "abc"[at % 3])
    assert isinstance(report(data).pass_rate, jc.Estimate)


def test_labelling_all_of_a_rare_kind_beside_a_random_few_is_refused():
    data = run(lambda at, chance: at % 30 == 0 or chance < 0.05, angry=lambda at, row: at % 30 == 0)
    assert report(data).pass_rate.answers == ({"stratum": "angry"},)


def test_labelling_all_of_one_topic_is_no_record_of_the_labelling():
    data = run(on_top, topic=lambda at, row: "tax" if at < 240 else "other")
    assert report(data).pass_rate.refused == "not_uniform"


def test_named_systems_may_differ_in_rate_and_are_tested_within():
    def labelled(at, chance):
        return chance < (0.3 if at % 2 else 0.05)

    columns = {"model": lambda at, row: "ab"[at % 2], "vendor": lambda at, row: "xy"[at % 2]}
    assert isinstance(report(run(labelled, **columns), system="model").pass_rate, jc.Estimate)
    columns["shop"] = lambda at, row: at % 3
    skewed = run(lambda at, chance: labelled(at, chance) and (at % 2 or at % 3 == 0), **columns)
    result = report(skewed, system="model")
    assert result.pass_rate.refused == result.systems["b"].pass_rate.refused == "not_uniform"


def test_a_stratum_is_not_offered_where_another_column_would_still_refuse():
    columns = {"shop": lambda at, row: at % 3, "desk": lambda at, row: at % 2}
    refusal = report(run(lambda at, chance: at % 6 == 0 and chance < 0.6, **columns)).pass_rate
    assert refusal.refused == "not_uniform"
    assert not isinstance(refusal, Question)


def test_a_draw_by_verdict_is_offered_as_such():
    data = run(lambda at, chance: True)
    for at, row in enumerate(data):
        row["label"] = row["label"] if at % (3 if row["verdict"] == "fail" else 20) == 0 else None
    assert report(data).pass_rate.answers == ({"sampling": "by-verdict"},)


def test_whole_groups_are_offered_as_clusters_and_then_tested_as_such():
    data = run(
        lambda at, chance: at // 30 % 5 == 0,
        essay=lambda at, row: f"e{at // 30}",
        tone=lambda at, row: "abc"[at // 30 % 3],
    )
    assert report(data).pass_rate.answers == ({"cluster": "essay"},)
    assert isinstance(report(data, cluster="essay").pass_rate, jc.Estimate)


def test_clusters_picked_from_one_topic_or_for_their_size_are_refused():
    data = run(
        lambda at, chance: at // 6 % 9 == 0,
        doc=lambda at, row: at // 6,
        area=lambda at, row: "abc"[at // 6 % 3],
    )
    assert report(data, cluster="doc").pass_rate.answers == ({"stratum": "area"},)
    data = run(on_top, doc=lambda at, row: at if at < 400 else 400 + at // 4)
    assert "cluster size" in report(data, cluster="doc").pass_rate.reason


def test_a_few_unlabelled_rows_cannot_spoil_a_labelled_file():
    data = run(lambda at, chance: at % 3 or chance > 0.04, shop=lambda at, row: at % 3)
    result = report(data)
    assert isinstance(result.pass_rate, jc.Estimate)
    assert "Check that the draw was random" in prose(result)


def test_a_refusal_does_not_pass_on_the_words_of_an_unnamed_column():
    result = report(run(every_third, customer=lambda at, row: f"Made-up Person {at % 3}"))
    assert result.pass_rate.refused == "not_uniform"
    assert "made-up" not in result.to_json().casefold()


def test_a_labelled_copy_saved_by_another_program_is_not_taken_for_a_difference():
    data = run(anywhere, id=lambda at, row: at, reply=lambda at, row: "word " * (20 + at % 150))
    labelled = [row | {"reply": row["reply"][:40], "by": "kim"} for row in data if row["label"]]
    rest = [{name: row[name] for name in ("id", "verdict", "reply")} for row in data]
    assert report([labelled, rest], id="id").pass_rate == report(data).pass_rate
