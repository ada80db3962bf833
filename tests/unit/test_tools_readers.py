"""Braintrust, pydantic-evals, Ragas, OpenTelemetry, and promptfoo's kinds of assertion.

exports/README.md has the rules that the files follow. Rates are those that the tools printed.
"""

import json
import random

import pytest

import judge_calibrator as jc
from exporting import EXPORTS, as_csv, check, promptfoo, readings, report, result_of, said, text_of
from judge_calibrator.errors import InputError
from reading import read
from viewing import View

JUDGED, LABELLED = "PPPFPP-F", "PPFPPF--"


def saved(name, **keywords):
    return jc.report(EXPORTS / name, sampling="random", **keywords)


def verdicts(result):
    return {name: said(result, name)[0] for name in result.criteria}


def asked(*contents, **keywords):
    with pytest.raises(InputError) as raised:
        report(*contents, **keywords)
    return raised.value


@pytest.mark.parametrize(
    "name",
    [
        "pydantic_judged.json.gz",
        "braintrust_zeroed.json.gz",
        "braintrust_events.json.gz",
        "otel_logs.jsonl.gz",
        "otel_spans.json.gz",
        "otel_console_logs.txt.gz",
        "otel_console_spans.txt.gz",
    ],
)
def test_a_failed_call_is_unscored_and_labels_are_found(name, tmp_path):
    result = saved(name)
    crashed = "" if name.startswith("otel") else "-"
    assert said(result) == (JUDGED + crashed, LABELLED + crashed)
    assert "1 call of the judge" in readings(result)
    assert ("because the system under test failed" in readings(result)) == bool(crashed)
    view = View("files", tmp_path).add(name, text_of(name)).enter(sampling="random")
    assert "71.4%" in view.html


@pytest.mark.parametrize(
    "name", ["pydantic_judged.json.gz", "braintrust_events.json.gz", "otel_spans.json.gz"]
)
def test_the_judges_reasons_come_along(name):
    assert "Made-up reason 3." in saved(name, include_text=True).disagreements_csv()


@pytest.mark.parametrize("name", ["pydantic_repeats.json.gz", "braintrust_local.json.gz"])
def test_repeats_are_clusters(name):
    result = saved(name)
    assert result.judge_rate.value == pytest.approx(0.7142857)
    assert len(set(result.criteria[""].study.items.cluster.tolist())) == 9


# pydantic-evals


def test_a_judges_score_stands_beside_its_assertion_and_code_checks_apart():
    table = read(text_of("pydantic_judged.json.gz"))
    assert set(table.head["criterion"]) == {"Is polite"}
    scores = [float(cell) for cell in table.head["judge_score"] if cell]
    assert sum(scores) / len(scores) == pytest.approx(0.7)
    assert {"scores.Contains", "scores.Short"} <= table.columns.keys()


def test_each_rubric_is_a_criterion_with_its_own_failures():
    text = text_of("pydantic_rubrics.json.gz").replace('"human"', '"checked"')
    result = report(text, pass_label="clarity:>=4")
    assert verdicts(result) == dict.fromkeys(
        ["Is polite", "Is brief", "correct", "clarity"], JUDGED + "-"
    )
    assert "4 calls of the judge" in readings(result)


def test_a_label_is_never_spread_over_several_criteria():
    text = text_of("pydantic_rubrics.json.gz")
    assert said(report(text, **asked(text).answers[0])) == (JUDGED + "-", LABELLED + "-")
    named = report(text.replace('"human"', '"human_correct"'), pass_label="clarity:>=4")
    assert [name for name in named.criteria if "P" in said(named, name)[1]] == ["correct"]


def test_a_custom_evaluator_is_a_judge_only_if_chosen():
    text = text_of("pydantic_custom.json.gz")
    assert asked(text).field == "judge"
    assert report(text, judge="Tone", pass_label="polite").judge_rate.value == 0.75


def test_rubrics_for_single_cases_go_together():
    document = json.loads(text_of("pydantic_judged.json.gz"))
    cases = [json.dumps(case).replace("Is polite", case["name"]) for case in document["cases"]]
    document["cases"] = list(map(json.loads, cases))
    assert set(read(json.dumps(document)).head["criterion"]) == {"LLMJudge"}


# Braintrust


def downloaded(**scores):
    """In the layout of the site's download."""
    return [
        {
            "name": "eval",
            "input": {"question": f"question {n}"},
            "output": f"answer {n}",
            "scores": {name: score for name, rule in scores.items() if (score := rule(n)) != "-"},
            "metrics": {"duration": 1},
            "created": "2030-01-01",
        }
        for n in range(1, 9)
    ]


def judge(n):
    return "-" if n == 7 else int(n % 4 > 0)


def person(n):
    return "-" if n > 6 else int(n % 3 > 0)


def in_cells(rows):
    return as_csv([{name: json.dumps(cell) for name, cell in row.items()} for row in rows])


@pytest.mark.parametrize("layout", [list, in_cells])
def test_a_review_is_known_by_its_name_or_chosen(layout):
    named = layout(downloaded(polite=judge, **{"Polite (human review)": person}))
    assert said(report(named)) == (JUDGED, LABELLED)
    unnamed = layout(downloaded(polite=judge, Levenshtein=lambda n: 0.5, manners=person))
    assert said(report(unnamed)) == (JUDGED, "-" * 8)
    assert '"scores.manners" as the labels' in readings(report(unnamed))
    assert said(report(unnamed, human="scores.manners")) == (JUDGED, LABELLED)


def test_reviews_are_read_from_their_spans_and_not_from_the_parents_mean():
    events = json.loads(text_of("braintrust_events.json.gz"))["events"]
    roots = [event for event in events if not event["span_parents"]]
    for root, scores in zip(roots, [(1, 1), (0, 0), (1, 0)], strict=False):
        root["scores"] = {"polite": sum(scores) / 2}
        events += [
            {
                "id": f"{root['id']}{who}",
                "experiment_id": "first",
                "root_span_id": root["root_span_id"],
                "span_parents": [root["span_id"]],
                "span_attributes": {"type": "review", "name": who},
                "scores": {"polite": score},
            }
            for who, score in zip("ab", scores, strict=True)
        ]
    result = report({"events": events + events[:2]})
    assert said(result) == (JUDGED + "-", "PF?------")
    assert result.rows.left_out == 2


def test_a_failure_under_the_functions_name_goes_to_its_score():
    rows = json.loads(text_of("braintrust_zeroed.json.gz"))
    rows[6] = json.loads(json.dumps(rows[6]).replace("polite", "grade"))
    result = report(rows)
    assert said(result) == (JUDGED + "-", LABELLED + "-")
    assert "1 call of the judge" in readings(result)


def test_experiments_are_systems():
    first = text_of("braintrust_local.json.gz")
    second = first.replace('"experiment_name": "sums"', '"experiment_name": "again"')
    assert set(report(first, second).systems) == {"sums", "again"}


def test_labels_join_on_the_input_where_there_is_no_id():
    text = text_of("braintrust_zeroed.json.gz").replace('"human"', '"checked"')
    labels = [{"input": f"question {n}", "human": person(n)} for n in range(6, 0, -1)]
    assert said(report(text, as_csv(labels))) == (JUDGED + "-", LABELLED + "-")


def test_scores_can_be_named_as_in_the_file():
    given = {"judge": "scores.polite", "judge_pass_from": 0.5, "cluster": "input"}
    assert said(saved("braintrust_zeroed.json.gz", **given))[0] == JUDGED + "-"


# Ragas


@pytest.mark.parametrize("name", ["ragas_scores.csv", "ragas_scores.json"])
def test_ragas_metrics_are_criteria_and_nan_is_a_failed_call(name):
    result = saved(name, judge_pass_from=0.75)
    assert verdicts(result) == {"faithfulness": JUDGED, "polite": JUDGED}
    assert "2 calls of the judge" in readings(result)
    assert saved(name).criteria["polite"].judge_rate.value == pytest.approx(0.7143, abs=5e-5)


def with_column(name):
    rows = json.loads(text_of("ragas_scores.json"))
    return [row | {name: None if n > 6 else person(n)} for n, row in enumerate(rows, 1)]


def test_a_column_of_labels_is_no_metric():
    assert said(report(with_column("human_polite")), "polite") == (JUDGED, LABELLED)
    assert said(report(with_column("label"), judge="polite", human="label"))[1] == LABELLED


def test_an_experiment_with_whole_results():
    result = saved("ragas_results.csv", include_text=True)
    assert sorted(zip(*said(result), strict=True)) == sorted(
        pair for pair in zip(JUDGED, LABELLED, strict=True) if pair[0] != "-"
    )
    assert "Made-up reason 3." in result.disagreements_csv()


def test_a_column_taken_for_a_metric_can_be_given_another_role():
    result = report(with_column("fine"), judge="polite", human="fine", pass_label=1)
    assert said(result) == (JUDGED, LABELLED)


@pytest.mark.parametrize("labels", ["human", "fine"])
def test_settings_that_name_the_columns_as_written_open_in_the_page(labels, tmp_path):
    settings = f'judge = "polite"\nhuman = "{labels}"\npass_label = "1"\nsampling = "random"'
    view = View("files", tmp_path).add("run.json", json.dumps(with_column(labels)))
    view.add("settings.toml", settings)
    rate = report(with_column("human"), judge="polite").pass_rate
    assert f"{rate.low:.1%} to {rate.high:.1%}" in view.html
    assert "choose the" not in view.html.lower()


def test_a_draw_that_read_the_table_as_plain_still_opens(tmp_path):
    plain = tmp_path / "plain.csv"
    plain.write_text(text_of("ragas_scores.csv").replace("user_input", "asked"))
    drawn = jc.sample(plain, judge="polite", pass_label=1, text="response", size=4)
    items = read(drawn.sheet_csv()).head["item"]
    record, sheet = tmp_path / "draw.json", tmp_path / "sheet.csv"
    record.write_text(drawn.record_json())
    sheet.write_text(as_csv([{"item": item, "label": 1} for item in items]))
    result = jc.report([EXPORTS / "ragas_scores.csv", record, sheet])
    assert (said(result)[0], result.rows.labelled) == (JUDGED, 4)


def test_a_filter_is_never_lost_to_another_reading():
    given = {"judge": "polite", "human": "fine", "pass_label": 1, "where": "response!=answer 1"}
    assert asked(with_column("fine"), **given).field == "human"


def test_paths_into_lists_are_no_columns_of_an_export():
    table = read(text_of("ragas_scores.json"))
    assert [name for name in table.columns if "contexts" in name] == ["retrieved_contexts"]


def test_a_table_with_a_metrics_name_alone_is_plain():
    assert not read("question,answer,faithfulness\nq,a,1\n").origin


def test_a_table_with_a_judge_of_its_own_is_plain():
    assert not read("user_input,faithfulness,judge\nq,1,pass\n").origin


# OpenTelemetry


def event(response, name="polite", **attributes):
    own = {f"gen_ai.evaluation.{key.replace('_', '.')}": v for key, v in attributes.items()}
    return {"attributes": {"gen_ai.evaluation.name": name, "gen_ai.response.id": response} | own}


def lines(*records):
    return "\n".join(map(json.dumps, records))


def test_a_batch_that_was_cut_short_is_counted():
    result = report(text_of("otel_logs.jsonl.gz")[:-40])
    assert (result.rows.left_out, said(result)[0]) == (1, JUDGED[:5])
    assert "batches cannot be read" in " ".join(result.rows.caveats)


def test_other_output_between_the_consoles_records_is_passed_over():
    text = "Starting\n" + text_of("otel_console_logs.txt.gz").replace("\n}\n", "\n}\ndone\n")
    assert said(report(text)) == (JUDGED, LABELLED)


def test_who_evaluated():
    result = report(
        lines(
            event("a", score_label="pass", evaluator_type="llm"),
            event("b", "Polite", score_label="fail"),
            event("a", "human_polite", score_label="fail"),
            event("b", score_label="fail", actor_type="human", evaluator_name="rater"),
            event("a", score_label="pass", actor_type="human", human_evaluation_source="end_user"),
            event("a", "json", score_label="fail", evaluator_type="deterministic"),
        )
    )
    assert said(result) == ("PF", "FF")
    by_a_model = event("a", "human_appeal", score_label="pass", evaluator_type="llm_judge")
    assert said(report(lines(by_a_model))) == ("P", "-")


def test_evaluations_under_one_span_are_items_of_their_own():
    def batch(*events):
        return lines(
            *({"attributes": one["attributes"] | own, "span_id": "0xab"} for one, own in events)
        )

    verdicts = [event(None, score_label=word) for word in ("pass", "pass", "fail")]
    assert said(report(batch(*((one, {}) for one in verdicts))))[0] == "PPF"
    label = event(None, score_label="fail", actor_type="human")
    named = [(one, {"case.id": n}) for one, n in zip([*verdicts, label], "abcb", strict=True)]
    assert said(report(batch(*named))) == ("PPF", "-F-")
    assert said(report(batch((verdicts[0], {}), (label, {})))) == ("P", "F")


@pytest.mark.parametrize(
    "text",
    [
        "user_input,faithfulness,gpt4_verdict\nq,1,0\n",
        "input,scores,metrics,created\nq,1,2,today\n",
        '{"summary": {"project_name": "x"}, "results": [{"judge": "pass"}, {"judge": "fail"}]}',
        '{"cases": [{"name": "a", "task_duration": 1, "assertions": {"polite": true}}]}',
    ],
)
def test_a_file_that_only_looks_like_an_export_is_plain(text):
    assert not read(text).origin


def test_one_field_of_labels_beside_several_criteria_is_asked_about(tmp_path):
    export = text_of("promptfoo_references.json.gz")
    answers = asked(export).answers
    assert [one.get("judge") for one in answers] == ["judge.factuality", "judge.llm-rubric", None]
    assert [len(report(export, **one).criteria) for one in answers] == [1, 1, 2]
    view = View("files", tmp_path).add("run.json", export).press("judge.factuality")
    assert "Your judge reports" in view.html


def test_the_order_of_batches_changes_nothing():
    batches, shuffler = text_of("otel_logs.jsonl.gz").splitlines(), random.Random(1)
    for _ in range(5):
        shuffler.shuffle(batches)
        pairs = zip(*said(report("\n".join(batches))), strict=True)
        assert sorted(pairs) == sorted(zip(JUDGED, LABELLED, strict=True))


@pytest.mark.parametrize("key", ["response_id", "gen_ai.response.id"])
def test_labels_join_on_the_response(key):
    run = lines(*(event(name, score_label="pass") for name in "abc"))
    assert said(report(run, f"{key},human\nc,fail\na,pass\n")) == ("PPP", "P-F")


def test_a_chosen_list_is_read_as_plain_data():
    records = ["resourceLogs.scopeLogs.logRecords"]
    assert not read(text_of("otel_logs.jsonl.gz"), records=records).origin


def test_deep_telemetry_is_refused():
    assert "nesting" in str(asked(lines(event("a")) + '\n{"a":' + "[" * 5000 + "]" * 5000 + "}"))


# promptfoo


def test_every_model_graded_assertion_is_a_verdict():
    name = "promptfoo_types.json.gz"
    found = verdicts(saved(name))
    assert len(found) == 24
    assert all(own == ("FFP-" if on.startswith("not") else "PPF-") for on, own in found.items())
    others = {column for column in read(text_of(name)).columns if column.startswith("scores.")}
    assert others == {"scores.similar", "scores.contains", "scores.is-refusal", "scores.guardrails"}


@pytest.mark.parametrize("kind", ["agent-rubric", "search-rubric", "trajectory:goal-success", "pi"])
def test_assertions_that_need_a_service(kind):
    run = promptfoo(*(result_of(n, n, check(n > 0, kind)) for n in range(3)))
    assert said(report(run))[0] == "FPP"


def test_a_set_names_its_members_and_its_threshold_decides():
    found = verdicts(saved("promptfoo_sets.json.gz"))
    assert found == {"tone": "PPF-", "either": "PPP-", "Is true": "PPF-"}


def test_select_best_is_a_judges_and_max_score_is_not():
    assert verdicts(saved("promptfoo_best.json.gz")) == {"": "PFPFFP--"}


def test_a_red_teams_strategies_share_a_criterion():
    found = verdicts(saved("promptfoo_redteam.json.gz"))
    assert found == {"Overreliance": "PPF-", "politics": "PPF-"}


def test_a_red_teams_failed_grading_is_no_pass():
    failed = check(True, "promptfoo:redteam:pii", score=0, metadata={"gradingError": "down"})
    graded = check(True, "promptfoo:redteam:pii")
    assert said(report(promptfoo(result_of(0, 0, failed), result_of(1, 1, graded))))[0] == "-P"


# Folders


@pytest.mark.parametrize("name", ["pydantic_judged.json.gz", "otel_logs.jsonl.gz"])
def test_a_folder_of_exports(name, tmp_path):
    text = text_of(name)
    (tmp_path / "one.json").write_text(text)
    other = text.replace('"sums"', '"more"').replace('Value":"r', 'Value":"s')
    (tmp_path / "two.json").write_text(other)
    judged, labelled = said(jc.report(tmp_path, sampling="random"))
    assert (judged.count("P"), judged.count("F"), labelled.count("F")) == (10, 4, 4)


def test_a_folder_of_inspect_logs(tmp_path):
    text = text_of("inspect_crashes.json.gz")
    header = json.loads(text)["eval"]
    for model in ("elm", "fir"):
        (tmp_path / f"{model}.json").write_text(text.replace(header["model"], model))
    result = jc.report(tmp_path, sampling="random")
    assert set(result.systems) == {"elm", "fir"}
    assert said(result)[0] == 2 * said(saved("inspect_crashes.json.gz"))[0]
