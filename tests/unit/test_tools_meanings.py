"""Made-up exports in shapes that the real ones in exports/ do not cover."""

import json

import pytest

import judge_calibrator as jc
from exporting import (
    HEADER,
    as_csv,
    assessment,
    check,
    clusters,
    promptfoo,
    readings,
    report,
    result_of,
    said,
    sample,
)
from judge_calibrator.errors import InputError
from judge_calibrator.read.tools.promptfoo_checks import JUDGE_FAILED
from reading import read
from viewing import View

# promptfoo


@pytest.mark.parametrize(
    "reason",
    [
        "API error: 429 Too Many Requests",
        "Rate limit exceeded: HTTP 429 Too Many Requests",
        "Rate limited on URL",
        "HTTP 503",
        "529 Overloaded",
        "The request timed out.",
        "Evaluation timed out after 1000ms",
        "timeout",
        "TimeoutError: no reply",
        "connect ECONNREFUSED",
        "Factuality checker output did not match expected format: hm",
        "LLM-proposed evaluation steps are not in JSON format: hm",
        "Could not perform remote grading: down",
    ],
)
def test_wordings_of_a_failed_call(reason):
    assert JUDGE_FAILED.match(reason)


@pytest.mark.parametrize(
    "reason",
    [
        "500 words is far too long",
        "429 is not the sum",
        "Timeout values are missing from the answer",
        "Rate limits are not mentioned",
        "The agent timed out after three steps",
        "Errors abound",
        "No output format was given",
    ],
)
def test_a_judges_own_reasons_are_no_failures(reason):
    assert not JUDGE_FAILED.match(reason)


def test_a_reason_that_the_judge_itself_gave_is_no_error():
    parsed = check(False, reason="Error: the sum is wrong", metadata={"renderedGradingPrompt": "p"})
    assert said(report(promptfoo(result_of(0, "a", parsed))))[0] == "F"


@pytest.mark.parametrize(
    ("kind", "scores"),
    [("g-eval", (0.7, 0.6)), ("not-g-eval", (0.4, 0.3)), ("factuality", (0.4, 0))],
)
def test_weight_0_follows_each_types_own_bar(kind, scores):
    checks = [check(True, kind, score=score) for score in scores]
    for one in checks:
        one["assertion"]["weight"] = 0
    assert said(report(promptfoo(*map(result_of, (0, 1), "ab", checks))))[0] == "PF"


def test_rubrics_of_groups_of_tests_stay_criteria():
    rubrics = ["Is kind", "Is kind", "Is brief", "Is brief", "Names the shop"]
    export = promptfoo(*(result_of(n, n, check(True, value=v)) for n, v in enumerate(rubrics)))
    assert set(report(export).criteria) == {"Is kind", "Is brief", "llm-rubric"}


def test_a_metric_named_by_a_variable():
    results = [result_of(n, item, check(True)) for n, item in enumerate("ab")]
    for one in results:
        one["gradingResult"]["componentResults"][0]["assertion"]["metric"] = "of {{ id }}"
    assert set(report(promptfoo(*results)).criteria) == {"of a", "of b"}


def test_a_csv_with_named_scores_alone():
    result = report(
        "q,[m] p,Status,Score,Named Scores,Grader Reason\n"
        'one,x,FAIL,0.5,"{""tone"":1}",Expected a number\n'
        'two,x,FAIL,0,"{""tone"":0}",Rude\n'
    )
    assert said(result)[0] == "PF"


def test_a_rating_is_never_the_verdict_of_a_csv_without_metrics():
    export = "q,[m] p,Status,Score,Grader Reason\none,x,PASS,1,Manual result\ntwo,x,FAIL,0,Rude\n"
    assert said(report(export)) == ("-F", "P-")


def test_a_status_that_no_assertion_decided_is_no_verdict():
    header = "q,[m] p,Status,Score,Grader Reason\n"
    assert said(report(header + "one,x,PASS,1,No assertions\ntwo,x,FAIL,0,Rude\n"))[0] == "-F"
    with pytest.raises(InputError, match="weight 0"):
        report(header + "one,x,PASS,0.00,All assertions passed\ntwo,,ERROR,0.00,\n")


# DeepEval and Inspect


@pytest.mark.parametrize("key", ["context", "retrievalContext"])
def test_one_instruction_with_many_documents_is_many_tests(key):
    verdict = [{"name": "Faithfulness", "success": True}]
    cases = [
        {"name": "test_all", "input": "Summarise", key: [text], "metricsData": verdict}
        for text in "abbc"
    ]
    assert clusters(report({"testCases": cases})) == [0, 1, 1, 2]


def test_an_unfinished_log_that_does_not_give_its_size():
    log = HEADER | {"status": "cancelled", "samples": [sample("a", 1, {"value": "C"})]}
    assert 'did not finish: its status is "cancelled"' in readings(report(log))


def test_an_older_log_is_sized_by_its_dataset_and_epochs():
    run = HEADER["eval"] | {"dataset": {"samples": 7}, "config": {"epochs": 3}}
    log = HEADER | {"status": "error", "eval": run, "samples": [sample("a", 1, {"value": "C"})]}
    assert "stopped after 1 of 21 samples" in readings(report(log))


def test_one_score_of_a_sample_excluded():
    gone = {"value": None, "history": [{"value": "I"}, {"value": float("nan")}]}
    result = report(HEADER | {"samples": [sample("a", 1, gone), sample("b", 1, {"value": "C"})]})
    assert said(result) == ("-P", "--")
    assert "because an edit excluded the score" in readings(result)


# MLflow and Phoenix


def judged(value, run, definition="sha256:aa", **more):
    marks = {"mlflow.assessment.sourceRunId": run, "mlflow.assessment.scorerDigest": definition}
    return assessment("LLM_JUDGE", value, metadata=marks, **more)


def traces(*feedback):
    return [
        {"trace_id": f"t{n}", "request": f"q{n}", "assessments": own}
        for n, own in enumerate(feedback)
    ]


def test_mlflow_batches_and_retries_are_one_judge():
    failed = judged(None, "one") | {"feedback": {"error": {"error_message": "down"}}}
    result = report(traces([judged("yes", "one")], [failed, judged("no", "two")]))
    assert said(result)[0] == "PF"
    assert result.criteria[""].study.items.system is None


def test_mlflow_a_changed_scorer_is_another_judge():
    with pytest.raises(InputError, match=r'"judge\.scorer aa" and "judge\.scorer bb"'):
        report(traces([judged("yes", "one")], [judged("no", "two", "sha256:bb")]))


def test_mlflows_built_in_judges_say_what_passes():
    name = {"assessment_name": "guidelines"}
    export = traces([judged("yes", "one", **name), assessment("HUMAN", False, **name)])
    assert said(report(export)) == ("P", "F")


def evaluated(**evaluators):
    """Rows from each evaluator's direction and its (label, score) pairs."""
    rows = [{}, {}]
    for name, (direction, *scores) in evaluators.items():
        for row, (label, score) in zip(rows, scores, strict=True):
            row[f"{name}_execution_details"] = {"status": "COMPLETED"}
            row[f"{name}_score"] = {"name": name, "label": label, "score": score}
            row[f"{name}_score"] |= {"kind": "llm", "direction": direction}
    return rows


@pytest.mark.parametrize(
    "evaluator",
    [
        ("maximize", ("terse", 1), ("verbose", 0)),
        ("maximize", ("yes", 1), ("no", 0)),
        ("maximize", ("no", 1), ("yes", 0)),
        ("maximize", (None, 1), (None, 0)),
        ("minimize", (None, 0), (None, 1)),
        ("minimize", ("yes", 0), ("no", 1)),
    ],
)
def test_phoenix_passes_go_by_score_and_direction(evaluator):
    rows = evaluated(style=evaluator)
    assert said(report(rows))[0] == said(report(as_csv(rows)))[0] == "PF"


@pytest.mark.parametrize(
    ("labels", "given", "expected"),
    [
        (["terse", "terse", "terse"], {}, "PPP"),
        (["fail", "pass", "pass"], {}, "FPP"),
        (["verbose", "terse", "short"], {"value_map": "short=pass"}, "FPP"),
    ],
)
def test_phoenix_beside_labels_in_any_words(labels, given, expected):
    good, bad = evaluated(style=("maximize", ("terse", 1), ("verbose", 0)))
    rows = [row | {"human": label} for row, label in zip((good, bad, good), labels, strict=True)]
    assert said(report(rows, **given)) == ("PFP", expected)


def test_phoenix_a_label_that_is_good_for_one_evaluator_only():
    result = report(
        evaluated(
            clarity=("maximize", ("high", 1), ("low", 0)),
            risk=("minimize", ("high", 1), ("low", 0)),
            on_brand=("maximize", ("yes", 1), ("no", 0)),
            energy=("neutral", ("high", 1), ("low", 0)),
        )
    )
    assert (said(result, "clarity")[0], said(result, "risk")[0]) == ("PF", "FP")
    assert said(result, "on_brand")[0] == "PF"
    assert result.criteria["energy"].judge_rate.refused == "no_pass_rule"


def test_phoenix_scores_that_are_good_when_low():
    rows = evaluated(toxicity=("minimize", (None, 0.1), (None, 0.6)))
    assert said(report(rows, judge_pass_from=-0.3))[0] == "PF"


@pytest.mark.parametrize(
    "evaluators",
    [
        {"refusal": ("neutral", ("refused", 1), ("answered", 0))},
        {"toxicity": ("maximize", ("yes", 1), ("no", 0))},
    ],
)
def test_phoenix_without_a_credible_direction_has_no_rate(evaluators):
    assert report(evaluated(**evaluators)).judge_rate.refused == "no_pass_rule"


# Langfuse

SCORES = [
    ("a", "EVAL", True),
    ("a", "ANNOTATION", True),
    ("b", "EVAL", True),
    ("b", "ANNOTATION", False),
    ("c", "EVAL", False),
]


def version_2(name="correct"):
    return [
        {"id": f"s{n}", "traceId": trace, "name": name, "source": source, "dataType": "BOOLEAN"}
        | {"value": int(value), "stringValue": str(value)}
        for n, (trace, source, value) in enumerate(SCORES)
    ]


def version_3(kind="BOOLEAN", spelled=bool):
    step = {"kind": "observation", "id": "step"}
    return [
        {"id": f"s{n}", "projectId": "p", "name": "correct", "source": source, "dataType": kind}
        | {"value": spelled(value)}
        | {"subject": step | {"traceId": trace} if n == 2 else {"kind": "trace", "id": trace}}
        for n, (trace, source, value) in enumerate(SCORES)
    ]


def page(number, scores):
    return {"data": scores, "meta": {"page": number, "limit": 3, "totalItems": 5, "totalPages": 2}}


PAGES = page(1, version_2()[:3]), page(2, version_2()[3:])
BY_CURSOR = (
    {"data": version_3()[:3], "meta": {"limit": 3, "cursor": "next"}},
    {"data": version_3()[3:], "meta": {"limit": 3}},
)


def test_langfuse_says_that_pages_are_missing():
    assert "This is page 2 of 2, with 2 of 5 scores." in readings(report(PAGES[1]))
    snake = json.dumps(PAGES[0]).replace("totalP", "total_p").replace("totalI", "total_i")
    assert "page 1 of 2, with 3 of 5" in readings(report(snake))
    assert "a further page" in readings(report(BY_CURSOR[0]))


@pytest.mark.parametrize("pages", [PAGES, BY_CURSOR])
def test_langfuse_pages_go_together_across_a_trace(pages, tmp_path):
    as_lines = "\n".join(map(json.dumps, pages))
    for result in (report(*pages), report(pages), report(as_lines)):
        assert said(result) == ("PPF", "PF-")
        assert (result.rows.read, result.rows.left_out) == (5, 0)
        assert "add the other pages" not in readings(result)
    view = View("files", tmp_path).add("one.json", json.dumps(pages[0]))
    assert "add the other pages" in view.html
    assert "2 items with a human label" in view.add("two.json", json.dumps(pages[1])).html


def test_langfuse_counts_a_score_on_two_pages_once():
    result = report(PAGES[0], page(2, version_2()[2:]))
    assert (said(result), result.rows.left_out) == (("PPF", "PF-"), 1)


@pytest.mark.parametrize(
    "scores",
    [
        version_3(),
        version_3("NUMERIC", float),
        version_3("CATEGORICAL", lambda value: "good" if value else "bad"),
    ],
)
def test_langfuse_version_3_in_every_wrapping(scores):
    snake = json.dumps(scores).replace("eId", "e_id").replace("aType", "a_type")
    for export in ({"data": scores, "meta": {"limit": 50}}, scores, as_csv(scores), snake):
        assert said(report(export)) == ("PPF", "PF-")


def test_langfuse_version_3_without_subjects_says_how_to_get_them():
    scores = [{k: v for k, v in one.items() if k != "subject"} for one in version_3()]
    with pytest.raises(InputError, match="fields=subject"):
        report({"data": scores, "meta": {"limit": 50}})


def test_langfuse_a_score_without_a_name_or_a_value():
    scores = version_2()
    scores[4] |= {"name": "", "value": float("nan"), "stringValue": None}
    assert said(report({"data": scores})) == ("PP-", "PF-")


@pytest.mark.parametrize("name", ["is_toxic", "off_topic"])
def test_a_lone_criterions_name_counts_where_the_tool_gives_no_direction(name):
    assert report(version_2(name)).pass_rate.refused == "no_pass_rule"
    assert said(report(version_2(name), pass_label="False")) == ("FFP", "FP-")


# Others


def test_a_taxonomy_is_a_label_and_a_side_that_was_unchosen_is_none():
    values = [{"taxonomy": [["Tone", "Rude"]]}, {"selected": "none"}]
    tasks = [
        {"id": n, "data": {"q": n}, "annotations": [{"result": [{"from_name": "x", "value": v}]}]}
        for n, v in enumerate(values)
    ]
    assert read(json.dumps(tasks)).cells("human", [0, 1]) == ["Tone / Rude", ""]


def test_a_column_of_reviews_takes_the_place_of_an_exports_labels():
    samples = [
        sample(n, 1, {"value": grade}, upheld=review, human_label="pass")
        for n, (grade, review) in enumerate([("C", "agree"), ("C", "disagree"), ("I", "agree")])
    ]
    assert said(report(HEADER | {"samples": samples}, reviewed="upheld")) == ("PPF", "PFF")


def test_a_plain_list_under_data_is_no_export():
    rows = [{"id": 1, "dataType": "NUMERIC", "source": "web", "verdict": "pass"}]
    assert read(json.dumps({"data": rows})).origin is None
    assert jc.report(rows, judge="verdict").judge_rate.value == 1
