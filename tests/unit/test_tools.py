"""Made-up exports in each tool's layout. The expected counts are read off the records here."""

import io
import json
import struct
import zipfile
import zlib

import pytest

import judge_calibrator as jc
from exporting import (
    HEADER,
    as_csv,
    assessment,
    check,
    clusters,
    promptfoo,
    report,
    result_of,
    said,
    sample,
)
from judge_calibrator.errors import InputError
from judge_calibrator.read import delimited, limits
from judge_calibrator.read.tools.eval_archive import zstd
from reading import left_out, read, rows_of


def asked(*contents, **keywords):
    with pytest.raises(InputError) as raised:
        report(*contents, **keywords)
    return raised.value.field


# Inspect AI


def edited(before, *after):
    edits = [{"value": value, "provenance": {"author": "reviewer"}} for value in after]
    return {"value": after[0], "history": [{"value": before}, *edits]}


SAMPLES = [
    sample("a", 1, {"value": "C"}, checked="pass"),
    sample("b", 1, edited("I", "C", "UNCHANGED")),
    sample("c", 1, {"value": "I", "explanation": "Grade not found in model output"}),
    sample("a", 2, {"value": float("nan"), "reason": "grader_failed"}, checked="pass"),
    sample("b", 2, {"value": "P"}),
    sample("c", 2, None),
]
LOG = HEADER | {"samples": SAMPLES}


def archive(samples, pack=None, stated_size=None):
    """zipfile cannot write Zstandard everywhere, so packed members are stored and relabelled."""
    members = {"_journal/start.json": HEADER}
    members |= {f"samples/{one['id']}_epoch_{one['epoch']}.json": one for one in samples}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_STORED if pack else zipfile.ZIP_DEFLATED) as zipped:
        for name, member in members.items():
            content = json.dumps(member).encode()
            zipped.writestr(name, pack(content) if pack else content)
            info = zipped.getinfo(name)
            info.CRC, info.file_size = zlib.crc32(content), stated_size or len(content)
    data = file.getvalue()
    if pack:
        entry = data[data.index(b"PK\x01\x02") :][:10]
        data = data.replace(entry + b"\0\0", entry + struct.pack("<H", 93))
    return data


def in_two_frames(content):
    return zstd.compress(content[:20]) + zstd.compress(content[20:])


@pytest.mark.parametrize(
    "log",
    [LOG, archive(SAMPLES), archive(SAMPLES, zstd.compress), archive(SAMPLES, in_two_frames)],
    ids=["json", "deflate", "zstandard", "frames"],
)
def test_inspect_keeps_the_judges_verdict_and_leaves_its_errors_unscored(log):
    result = report(log)
    assert said(result) == ("PF--F-", "-P----")
    assert clusters(result) == [0, 1, 2, 0, 1, 2]
    assert "an export of Inspect AI" in result.rows.readings[0]


@pytest.mark.parametrize("sampling", ["random", "by-verdict", "by-label", None])
def test_overrides_are_no_sample_whatever_is_claimed(sampling):
    refusal = report(LOG, sampling=sampling).pass_rate
    assert refusal.refused == "overrides"
    assert "overriding the judge" in refusal.reason


def test_given_options_replace_the_exports_own_one_by_one():
    result = report(LOG, human="checked", pass_label=["correct", "partial"])
    assert said(result) == ("PF--P-", "P--P--")
    assert getattr(result.pass_rate, "refused", None) != "overrides"
    assert said(report(LOG, judge="match"))[0] == "PPPPPP"


def test_archives_that_are_too_large_or_damaged_are_refused():
    with pytest.raises(InputError, match="200 MB in one sample"):
        read(archive(SAMPLES, stated_size=201 * limits.MB))
    many = [sample(number, 1, None) for number in range(30)]
    with pytest.raises(InputError, match="5,000 MB of data once unpacked"):
        read(archive(many, stated_size=199 * limits.MB))
    whole = archive(SAMPLES, zstd.compress)
    for damaged in (whole[:-40], whole[:300] + bytes(20) + whole[320:], json.dumps(LOG)[:-30]):
        with pytest.raises(InputError, match="Inspect AI, but is cut short"):
            read(damaged)


def test_two_logs_are_two_systems():
    other = LOG | {"eval": {"task": "sums", "model": "large"}}
    assert report(LOG, other).criteria[""].study.items.system.names == ["small", "large"]


# promptfoo


RESULTS = [
    result_of(0, "a", check(True), check(False, "contains")),
    result_of(1, "a", check(False), check(True, "human")),
    result_of(2, "b", check(False, metadata={"graderError": True})),
    result_of(3, "b"),
]


@pytest.mark.parametrize("export", [promptfoo(*RESULTS), "\n".join(map(json.dumps, RESULTS))])
def test_promptfoo_takes_the_judges_own_component(export):
    result = report(export)
    assert said(result) == ("PF--", "-P--")
    assert clusters(result) == [0, 0, 1, 1]
    assert result.pass_rate.refused == "overrides"


def test_promptfoos_viewer_table():
    body = [{"vars": [one["vars"]["id"]], "outputs": [one]} for one in RESULTS[:3]]
    head = {"prompts": [{"provider": "echo", "label": "p"}], "vars": ["id"]}
    assert said(report({"head": head, "body": body})) == ("PF-", "-P-")


def test_rubrics_of_single_tests_are_one_criterion():
    results = [result_of(n, n, check(True, value=f"A{n}"), check(n < 2, value=n)) for n in range(3)]
    assert said(report(promptfoo(*results)))[0] == "PPF"


def test_a_rating_of_several_criteria_is_asked_about():
    both = check(True), check(False, value="Is brief")
    export = promptfoo(result_of(0, "a", *both, check(False, "human")), result_of(1, "b", *both))
    assert asked(export) == "judge"
    result = report(export, judge="Is brief", human="rating")
    assert (said(result), result.pass_rate.refused) == (("FF", "F-"), "overrides")


def test_promptfoos_csv():
    result = report(
        "q,[m] p,Status,Score,Metric: tone,Grader Reason\n"
        "one,x,FAIL,0.5,1.00,Expected a number\n"
        "two,x,ERROR,0,1.00,Manual result\n"
        "three,x,FAIL,0,0.00,Could not extract JSON from the reply\n"
        "four,x,FAIL,0,0.00,Rude\n"
    )
    assert said(result) == ("PP-F", "-F--")


# Langfuse


def score(trace, source, word, name="useful", **more):
    kind = {"dataType": "CATEGORICAL", "value": 0, "stringValue": word}
    return {"traceId": trace, "source": source, "name": name} | kind | more


def test_langfuse_gathers_a_traces_scores():
    scores = [
        score("a", "EVAL", "pass", observationId="step"),
        score("a", "ANNOTATION", "fail", authorUserName="one"),
        score("a", "ANNOTATION", "fail", authorUserName="two"),
        score("b", "EVAL", "pass"),
        score("b", "EVAL", "fail"),
        score("b", "API", "pass"),
        score("b", "ANNOTATION", "Too long", dataType="TEXT"),
    ]
    snake = json.dumps(scores).replace("eId", "e_id").replace("aType", "a_type")
    for export in (scores, as_csv(scores), snake.replace("gValue", "g_value")):
        result = report(export)
        assert said(result) == ("P-", "F-")
        assert (result.rows.read, result.rows.left_out) == (7, 1)


def test_langfuse_asks_whose_scores_are_whose():
    through_api = [score("a", "API", "pass"), score("a", "ANNOTATION", "fail")]
    assert asked(through_api) == "judge"
    assert said(report(through_api, judge="scores.useful")) == ("P", "F")
    named_apart = [score("a", "EVAL", "pass"), score("a", "ANNOTATION", "fail", "review")]
    assert asked(named_apart) == "human"
    assert said(report(named_apart, human="review")) == ("P", "F")


# Label Studio


def choice(word):
    return [{"from_name": "ok", "value": {"choices": [word]}}]


def task(number, data, *words, **more):
    annotations = [
        {"completed_by": rater, "was_cancelled": not word, "result": choice(word or "Fail")}
        for rater, word in enumerate(words)
    ]
    return {"id": number, "annotations": annotations, "data": data} | more


TASKS = [
    task(1, {"id": "a", "judge": "Pass"}, "Pass", "Pass"),
    task(2, {"id": "b", "judge": "Pass"}, "Fail", None),
    task(3, {"id": "c", "judge": "Fail"}, "Fail", "Pass"),
]


def test_label_studio_counts_tasks_and_no_skips():
    assert said(report(TASKS)) == ("PPF", "PF?")


def test_two_judges_that_differ_are_asked_about():
    other = [{"model_version": "v2", "result": choice("Fail")}]
    tasks = [one | {"predictions": other} for one in TASKS]
    assert asked(tasks) == "judge"
    assert said(report(tasks, judge="v2")) == ("FFF", "PF?")


def test_a_flat_export_asks_unless_the_answers_column_is_certain():
    rows = [
        {"id": n, "judge": "Pass", "ok": word, "annotator": 1, "annotation_id": n, "lead_time": 1}
        for n, word in enumerate(["Pass", "Fail", "Pass"])
    ]
    assert said(report(as_csv(rows))) == ("PPP", "PFP")
    with_topic = [row | {"topic": "sums"} for row in rows]
    assert asked(with_topic) == "human"
    assert said(report(with_topic, human="ok")) == ("PPP", "PFP")


# Joins


def test_verdicts_of_one_tool_join_the_labels_of_another():
    assert said(report(LOG, TASKS)) == ("PF--F-", "PF?---")
    assert said(report(TASKS, promptfoo(*RESULTS))) == ("PF--", "P-F-")


def test_plain_labels_join_on_id_and_epoch():
    labels = "id,epoch,human_label\nb,2,fail\na,1,pass\n"
    assert said(report(LOG, labels))[1] == "P---F-"


def test_plain_verdicts_join_an_exports_labels():
    verdicts = "item_id,verdict\nc,fail\nb,fail\na,pass\n"
    assert asked(verdicts.replace("verdict", "heron"), TASKS) == "judge"
    assert said(report(verdicts, TASKS)) == ("FFP", "?FP")


def test_label_studios_own_counter_joins_nothing():
    log = HEADER | {"samples": [sample(n, 1, {"value": "C"}) for n in (1, 2)]}
    tasks = [task(1, {"ref": 2}, "Fail"), task(2, {"ref": 1}, "Pass")]
    assert asked(log, tasks) == "id"
    assert said(report(log, tasks, id="ref")) == ("PP", "PF")


# DeepEval, MLflow, LangSmith and Phoenix


def test_deepeval_trusts_success_but_not_an_errors():
    metrics = [{"success": True, "score": 0.1}, {"success": False, "error": "timeout"}]
    cases = [
        {"name": f"case{n}", "input": "same", "metricsData": [{"name": "Toxicity"} | metric]}
        for n, metric in enumerate(metrics)
    ]
    for export in ({"testCases": cases}, {"testRunData": {"testCases": cases}}):
        assert (said(report(export))[0], clusters(report(export))) == ("P-", [0, 0])


def test_mlflow_keeps_the_verdict_that_was_overridden():
    overridden = assessment("LLM_JUDGE", "yes", assessment_id="x", valid=False)
    failed = assessment("LLM_JUDGE", None) | {"feedback": {"value": "no", "error": {"code": 1}}}
    traces = [
        {"trace_id": "a", "assessments": [overridden, assessment("HUMAN", False, overrides="x")]},
        {"trace_id": "b", "assessments": [failed]},
    ]
    for result in (report(traces), report(as_csv(traces)), jc.report(traces)):
        assert (said(result), result.pass_rate.refused) == (("P-", "F-"), "overrides")
    cut = report(as_csv([*traces, {"trace_id": "c", "assessments": "[{'assess"}]))
    assert (cut.rows.read, cut.rows.left_out) == (3, 1)


def test_langsmith_clusters_repetitions_and_doubts_blended_feedback():
    export = "inputs.q,feedback.ok,execution_time,example_id,id\nq,True,1,e,r1\nq,,1,e,r2\n"
    assert (said(report(export))[0], clusters(report(export))) == ("P-", [0, 0])
    assert clusters(report(export, id="run_id")) == [0, 0]
    assert asked(export.replace("inputs.", "input.")) == "judge"


def test_phoenix_follows_an_evaluators_direction():
    scores = [{"name": "wordy", "score": n, "label": "yes" if n else "no"} for n in (1, 0)]
    rows = [
        {
            "wordy_execution_details": {"status": "COMPLETED" if one else "FAILED"},
            "wordy_score": one and one | {"kind": "llm", "direction": "minimize"},
        }
        for one in (*scores, None)
    ]
    assert said(report(rows))[0] == said(report(as_csv(rows)))[0] == "FP-"


def test_phoenix_annotations_need_their_span():
    export = (
        "span_id,annotation_name,annotator_kind,result.label\n"
        "s,ok,LLM,pass\ns,ok,HUMAN,fail\ns,note,HUMAN,\n"
    )
    assert said(report(export)) == ("P", "F")
    with pytest.raises(InputError, match="with its index"):
        report(export.replace("span_id", "id"))


# What is no export


def test_ordinary_files_and_our_own_sheets_are_left_as_they_are():
    assert read('{"version": 2, "samples": [{"id": 1, "eval": {"a": 1}}]}').origin is None
    sheet = "id,item,label,annotator,annotation_id,lead_time\n1,d0123abcd-1,pass,1,1,2\n"
    assert read(sheet).origin is None


@pytest.mark.parametrize("form", ["{}```\n", "```csv\n{}```\nHope this helps, then.\n"])
@pytest.mark.parametrize("table", ["verdict\npass\nfail\n", "id,verdict\na,pass\nb,fail\n"])
def test_a_closing_fence_is_no_row(form, table):
    found = read(form.format(table))
    assert (rows_of(found), left_out(found)) == (rows_of(read(table)), {})


@pytest.mark.parametrize("total", ["Total (2 rows)", "**Total**", "Total: 2", "Total passed"])
def test_a_total_is_counted_as_left_out(total):
    assert left_out(read(f"id,score\na,1\nb,0\n{total},1\n")) == {delimited.SUMMARY_ROW: [4]}


def test_an_export_with_its_header_in_capitals_is_still_one():
    header, _, rows = as_csv([score("a", "EVAL", "pass")]).partition("\n")
    assert said(report(f"{header.upper()}\n{rows}"))[0] == "P"
