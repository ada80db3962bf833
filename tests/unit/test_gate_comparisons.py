"""A record counts only for what it is of, and every offered answer leads on. All made up."""

import datetime
import json
import random

import pytest

import judge_calibrator as jc
from exporting import HEADER, check, promptfoo, report, result_of, sample
from gating import ROLES, Folder, codes, days_ago, outcomes, run, scored

BY_ID = ROLES | {"id": "case"}
OTHER = {"pass": "fail", "fail": "pass", None: None}


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def stacked(column, **parts):
    names = next(iter(parts.values()))
    rows = {name: [cell for part in parts.values() for cell in part[name]] for name in names}
    return rows | {column: [name for name, part in parts.items() for _ in part["case"]]}


def unlabelled(rows):
    return {name: cells for name, cells in rows.items() if name != "label"}


def endings(data, given, seen=()):
    """The outcome after each way through the questions. An answer may not fail or lead back."""
    given = {name: value for name, value in given.items() if value is not None}
    assert given not in seen
    verdict = jc.gate(data, **given)
    if not verdict.questions:
        return {verdict.outcome}
    answers = verdict.questions[0].answers
    return {end for one in answers for end in endings(data, given | one, (*seen, given))}


def log(rows, planned=1500, **about):
    samples = [
        sample(case, 1, {"value": "CI"[grade == "fail"]}, **({"human": label} if label else {}))
        for case, grade, label in zip(rows["case"], rows["grade"], rows["label"], strict=True)
    ]
    about = HEADER["eval"] | {"dataset": {"samples": planned}} | about
    return HEADER | {"eval": about, "samples": samples}


@pytest.mark.parametrize(
    ("labels", "rule"), [(400, {"max_regression": 0.2}), (0, {"min_kappa": 0.5})]
)
def test_a_record_of_a_stopped_run_is_gone_by_only_once_confirmed(folder, labels, rule):
    record = folder.write("stopped.json", report(log(run(1), planned=4000)).record_json())
    data = [report(log(run(2, labels=labels))), record]
    asked = jc.gate(data, **rule)
    assert codes(asked) == ["partial_run"]
    assert jc.gate(data, **rule, **asked.questions[0].answers[0]).passed


def test_each_system_is_compared_with_its_namesake(folder):
    both = stacked("model", weak=run(1, 0.3), live=run(2, 0.9))
    record = folder.record("both.json", both, system="model")
    given = ROLES | {"max_regression": 0.05}

    def gated(against=record, **parts):
        return jc.gate([stacked("model", **parts), against], **given, system="model")

    assert gated(live=run(3, 0.7)).outcome == "fail"
    assert outcomes(gated(live=run(3, 0.7), weak=run(4, 0.8))) == ["fail", "pass"]
    assert codes(gated(new=run(3, 0.7))) == ["other_systems"]
    assert codes(jc.gate([run(3, 0.7), record], **given)) == ["other_systems"]
    unnamed = folder.record("one.json", run(5, 0.6))
    assert set(codes(gated(unnamed, a=run(3, 0.4), b=run(4, 0.99)))) == {"other_systems"}


def changed(rows, share, seed=0):
    rng = random.Random(seed)
    return rows | {"label": [OTHER[x] if rng.random() < share else x for x in rows["label"]]}


NEARLY = {
    "a few lost": lambda rows: {name: cells[40:] for name, cells in rows.items()},
    "a quarter kept": lambda rows: {name: cells[:375] for name, cells in rows.items()},
    "a few corrected": lambda rows: changed(rows, 0.008),
    "respelled": lambda rows: rows | {"label": [x and int(x == "pass") for x in rows["label"]]},
    "some added": lambda rows: (
        rows
        | {
            "label": [
                a or b for a, b in zip(rows["label"], run(9, labels=150)["label"], strict=True)
            ]
        }
    ),
}


@pytest.mark.parametrize("change", NEARLY)
def test_nearly_the_same_labels_are_those_of_another_version(folder, change):
    record = folder.record("one.json", run(1), id="case", system_version="one")
    data = [NEARLY[change](run(1) | {"grade": run(2)["grade"]}), record]
    given = BY_ID | {"system_version": "two", "min_pass_rate": 0.6}
    assert codes(jc.gate(data, **given)) == ["same_labels"]
    assert jc.gate(data, **given, confirm="same_labels").passed


@pytest.mark.parametrize("seed", range(5))
def test_fresh_labels_of_the_same_ids_are_not_asked_about(folder, seed):
    record = folder.record("one.json", run(seed), id="case", system_version="one")
    fresh = changed(run(seed), 0.1, seed)
    assert jc.gate([fresh, record], **BY_ID, system_version="two", min_pass_rate=0.6).passed


@pytest.mark.parametrize("role", ["criterion", "system"])
def test_the_labels_of_one_criterion_or_system_are_known_again(folder, role):
    both = stacked("part", tone=run(1), facts=run(2))
    record = folder.record("one.json", both, id="case", system_version="one", **{role: "part"})
    given = BY_ID | {"system_version": "two", "min_pass_rate": 0.6}
    assert codes(jc.gate([run(2), record], **given)) == ["same_labels"]
    assert codes(jc.gate([stacked("part", facts=run(2)), record], **given, **{role: "part"})) == [
        "same_labels"
    ]


def test_reviews_hold_only_for_the_verdicts_that_were_read(folder):
    rows = run(1, slip=0.1)
    said = zip(rows["label"], rows["grade"], strict=True)
    reviews = [label and ("agree" if label == grade else "disagree") for label, grade in said]
    rows = unlabelled(rows) | {"review": reviews}
    given = BY_ID | {"human": None, "reviewed": "review"}
    record = folder.record("one.json", rows, **given)
    assert jc.gate([rows, record], **given, min_kappa=0.4).passed
    other = rows | {"grade": run(2)["grade"]}
    assert codes(jc.gate([other, record], **given, min_kappa=0.4)) == ["same_labels"]


def deepeval(rows, **metric):
    cases = [
        {
            "name": case,
            "input": case,
            "metadata": {"human": label} if label else {},
            "metricsData": [{"name": "Tone", "success": grade == "pass", "score": 1} | metric],
        }
        for case, grade, label in zip(rows["case"], rows["grade"], rows["label"], strict=True)
    ]
    return {"testCases": cases}


def rubrics(rows, **more):
    rubric, results = {"type": "llm-rubric", "value": "Is fine"} | more, []
    for n, (grade, label) in enumerate(zip(rows["grade"], rows["label"], strict=True)):
        results.append(result_of(n, n, check(grade == "pass", assertion=rubric)))
        results[-1]["vars"] |= {"human": label} if label else {}
    return promptfoo(*results)


SETUPS = [
    lambda rows, n: deepeval(rows, evaluationModel=f"model-{n}"),
    lambda rows, n: deepeval(rows, threshold=n / 10),
    lambda rows, n: rubrics(rows, provider=f"https://me:hush@judge.example/{n}?key=hush"),
    lambda rows, n: rubrics(rows, threshold=n / 10),
    lambda rows, n: log(
        rows, scorers=[{"name": "model_graded_fact"}], model_roles={"grader": {"model": f"m{n}"}}
    ),
]


@pytest.mark.parametrize("export", SETUPS)
def test_a_record_does_not_vouch_for_another_model_or_threshold(folder, export):
    record = folder.write("judge.json", report(export(run(1), 1)).record_json())
    same, other = ([report(export(run(2, labels=0), n)), record] for n in (1, 2))
    assert jc.gate(same, min_kappa=0.5).passed
    assert codes(jc.gate(other, min_kappa=0.5)) == ["other_judge"]
    assert "hush" not in record.read_text()


def test_a_draw_keeps_what_its_export_says_of_the_run(folder):
    about = {"scorers": [{"name": "model_graded_fact", "options": {"model": "large"}}]}
    export = folder.write("log.json", json.dumps(log(run(1, labels=0), planned=4000, **about)))
    drawn = jc.sample(export, size=20)
    sheet = {"item": drawn.record.batches[0].names, "label": ["pass", "fail"] * 10}
    files = [export, folder.write("draw.json", drawn.record_json()), folder.csv("s.csv", sheet)]
    record = jc.report(files).record
    assert record.caveats
    assert record.criteria[""].judge_setup == {"model": ["large"]}


def test_an_exclusion_is_a_caveat_beside_another_scorer():
    export = log(run(1))
    history = [{"value": "I"}, {"value": None, "provenance": {"author": "ann"}}]
    for one in export["samples"][:30]:
        one["scores"]["model_graded_fact"] = {"value": None, "history": history}
    (caveat,) = report(export).rows.caveats
    assert "excluded 30 of 1,500" in caveat
    assert "failed 30" in caveat


def test_a_date_cannot_make_labels_newer_than_a_record_of_them(folder):
    saved = json.loads(jc.report(run(1), **BY_ID).record_json())
    record = folder.write("old.json", json.dumps(saved | {"saved_at": f"{days_ago(60)}T12:00:00"}))
    given = BY_ID | {"max_age_days": 30}
    assert codes(jc.gate([run(1), record], **given, date=datetime.date.today())) == ["same_labels"]
    assert jc.gate([run(1), record], **given, date=days_ago(61)).outcome == "fail"
    assert jc.gate([run(2), record], **given, date=days_ago(1)).passed


def test_records_that_dispute_whose_labels_they_hold_are_asked_about_once(folder):
    records = [folder.record(f"{v}.json", run(1), id="case", system_version=v) for v in "ab"]
    given = {"system_version": "a", "min_pass_rate": 0.6}
    assert endings(records, given) == {"pass"}
    assert endings([run(1), *records], BY_ID | given | {"system_version": "c"}) == {"pass"}


def worded(rows, passing, failing, columns=("grade", "label")):
    words = {"pass": passing, "fail": failing, None: None}
    return rows | {name: [words[cell] for cell in rows[name]] for name in columns}


def test_a_run_is_offered_the_part_of_the_records_rule_that_fits_it(folder):
    named = folder.record("words.json", worded(run(1), "sourced", "guessed"), pass_label="sourced")
    now = unlabelled(worded(run(2), "sourced", "guessed"))
    assert endings([now, named], {"judge": "grade", "min_kappa": 0.5}) == {"pass"}
    mixed = worded(worded(run(1), 1, 0, ["grade"]), 5, 2, ["label"])
    bars = folder.record("bars.json", mixed, pass_from=4, judge_pass_from=1)
    now = unlabelled(worded(run(2), 1, 0))
    assert endings([now, bars], {"judge": "grade", "min_kappa": 0.5}) == {"pass"}


def test_a_record_without_a_pass_rule_vouches_but_is_no_baseline(folder):
    def flags(seed, rate=0.8):
        rows = worded(run(seed, rate), 0, 1)
        return unlabelled(rows) | {"toxic": rows["label"]}

    record = folder.record("flags.json", flags(1), human="toxic")
    given = {"judge": "grade", "min_kappa": 0.5}
    assert jc.gate([{"grade": flags(2)["grade"]}, record], **given).passed
    assert codes(jc.gate([{"grade": flags(2, 0.5)["grade"]}, record], **given)) == ["expired"]
    given = ROLES | {"human": "toxic", "max_regression": 0.2}
    assert endings([flags(2), record], given) == {"inconclusive"}


def test_failed_calls_are_not_asked_about_twice(folder):
    def failing(rows):
        errors = [None if n % 10 else "Timeout" for n in range(1500)]
        grades = ["fail" if error else g for error, g in zip(errors, rows["grade"], strict=True)]
        return rows | {"grade": grades, "error": errors}

    record = folder.record("literal.json", failing(run(1)), confirm="error_column")
    data = [unlabelled(failing(run(2))), record]
    assert endings(data, {"judge": "grade", "min_kappa": 0.3}) == {"pass", "inconclusive"}


def test_a_bar_for_one_criterion_is_compared(folder):
    def both(seed):
        parts = {"clarity": scored(seed), "style": scored(seed + 1)}
        rows = stacked("part", **parts)
        return rows | {
            "label": [x and g for x, g in zip(rows["label"], rows["grade"], strict=True)]
        }

    bars = {"criterion": "part", "pass_label": ["clarity:>=4", "style:>=4"]}
    record = folder.record("bars.json", both(1), **bars)
    for rows, given in (
        (unlabelled(both(3)), {"judge": "grade", "min_kappa": 0.5}),
        (both(3), ROLES | {"max_regression": 0.2}),
    ):
        given |= {"criterion": "part"}
        assert jc.gate([rows, record], **given, pass_from=4).passed
        lower = given | {"pass_label": ["clarity:>=3", "style:>=4"]}
        assert codes(jc.gate([rows, record], **lower))[0] == "other_pass_rule"
        assert endings([rows, record], lower) == {"pass"}
        assert endings([rows, record], given) >= {"pass"}


@pytest.mark.parametrize("rule", [{}, {"pass_label": "pass"}])
def test_a_sentence_among_the_labels_stays_out_of_the_record(folder, rule):
    notes = [f"Mrs Quill of flat {n} wants her deposit back, and says so twice" for n in (1, 2)]
    rows = run(1)
    rows["label"] = [
        x and (x if n % 12 else notes[n % 24 > 0]) for n, x in enumerate(rows["label"])
    ]
    record = folder.record("notes.json", rows, **rule, confirm="placeholder")
    verdict = jc.gate(record, min_class_agreement=0.5, trusted_class=notes[0])
    assert verdict.outcome == "fail"
    assert "quill" not in record.read_text().casefold()
