"""Exports that the tools themselves wrote. exports/README.md has the rules that they follow."""

import json

import pytest

import judge_calibrator as jc
from exporting import EXPORTS, clusters, readings, said, text_of
from judge_calibrator.cli import main
from judge_calibrator.errors import InputError
from viewing import View


def report(name, **keywords):
    return jc.report(EXPORTS / name, sampling="random", **keywords)


def tally(verdicts):
    return verdicts.count("P"), verdicts.count("F")


def by_system(result):
    items, verdicts = result.criteria[""].study.items, said(result)[0]
    return [
        "".join(v for v, code in zip(verdicts, items.system.codes, strict=True) if code == place)
        for place in range(len(items.system.names))
    ]


def answers(name):
    with pytest.raises(InputError) as raised:
        report(name)
    return raised.value.answers


def test_promptfoo_weight_0_is_read_from_the_score():
    name = "promptfoo_weightless.json.gz"
    with pytest.raises(InputError, match='on "unbarred"') as raised:
        report(name, human="metadata.human")
    assert raised.value.field == "judge_pass_from"
    result = report(name, human="metadata.human", judge_pass_from=0.5)
    for criterion in ("courteous", "barred", "unbarred"):
        assert said(result, criterion)[0] == "PPPFPPPF---F"
    assert said(result, "negated")[0] == "FFFPFFFP---P"


@pytest.mark.parametrize("form", ["json.gz", "jsonl.gz", "csv"])
def test_promptfoo_one_provider_in_two_configurations(form):
    result = report(f"promptfoo_twins.{form}")
    assert by_system(result) == ["PPPFPPPF", "PFPFPFPF"]
    assert list(result.systems) == ["[shop-bot] Order {{id}} (1)", "[shop-bot] Order {{id}} (2)"]


def test_promptfoo_reference_answers_and_rubrics_of_one_test_are_no_criteria():
    result = report("promptfoo_references.json.gz", human="metadata.human")
    assert {name: said(result, name)[0] for name in result.criteria} == {
        "factuality": "PPPFPPPF",
        "llm-rubric": "PPPFPPPF",
    }


@pytest.mark.parametrize(
    ("name", "verdicts", "errors"),
    [
        ("promptfoo_failures.json.gz", "PPPFP--F---F", 4),
        ("promptfoo_failures.csv", "PPPFP--F---F", 4),
        ("promptfoo_unnamed.csv", "PPPFP-PF---F", 3),
    ],
)
def test_promptfoo_tells_the_judges_errors_from_fails_and_the_systems(name, verdicts, errors):
    result = report(name)
    assert said(result)[0] == verdicts
    assert f"{errors} calls of the judge ended" in readings(result)
    assert "1 output has no verdict because the system under test failed" in readings(result)


@pytest.mark.parametrize(
    "name", ["promptfoo_failures.json.gz", "inspect_crashes.json.gz", "deepeval_pytest.json.gz"]
)
def test_sorted_keys_change_nothing(name, tmp_path):
    path = tmp_path / "sorted.json"
    path.write_text(json.dumps(json.loads(text_of(name)), sort_keys=True))
    assert said(jc.report(path)) == said(report(name))


def test_deepeval_under_pytest_with_a_long_first_case():
    name = "deepeval_pytest.json.gz"
    assert text_of(name).index("metricsData") > 1 << 16
    (summary,) = json.loads(text_of(name))["testRunData"]["metricsScores"]
    result = report(name)
    assert tally(said(result)[0]) == (summary["passes"], summary["fails"])
    assert len(set(clusters(result))) == 11
    assert clusters(result)[6] == clusters(result)[7]


def test_deepeval_spans_give_deepevals_own_counts():
    own = json.loads(text_of("deepeval_spans.json.gz"))["testRunData"]
    summaries = {
        "Completion": own["metricsScores"][0],
        "Courtesy (write)": own["traceMetricsScores"]["llm"]["write"]["Courtesy"],
        "Courtesy (lookup)": own["traceMetricsScores"]["tool"]["lookup"]["Courtesy"],
    }
    result = report("deepeval_spans.json.gz")
    assert {name: tally(said(result, name)[0]) for name in result.criteria} == {
        name: (one["passes"], one["fails"]) for name, one in summaries.items()
    }
    assert len(set(result.criteria["Courtesy (lookup)"].study.items.cluster)) == 6


def test_inspect_says_that_a_run_stopped():
    result = report("inspect_stopped.eval")
    assert said(result)[0] == "PPPF--"
    assert "The run stopped after 6 of 18 samples." in readings(result)
    assert "of the judge ended" not in readings(result)


def test_inspect_blames_the_judge_for_its_own_errors_only():
    name = "inspect_crashes.json.gz"
    (own,) = json.loads(text_of(name))["results"]["scores"]
    result = report(name)
    assert sum(tally(said(result)[0])) == own["scored_samples"] == 8
    assert result.judge_rate.value == own["metrics"]["accuracy"]["value"]
    assert "2 calls of the judge ended" in readings(result)
    assert "2 outputs have no verdict because the system under test failed" in readings(result)
    assert "The run" not in readings(result)


def test_inspect_exclusions_are_listed_and_edits_need_no_author():
    result = report("inspect_edited.eval")
    assert said(result) == ("PPPPPF", "FP---P")
    assert result.pass_rate.refused == "overrides"
    assert [note.row_numbers for note in result.rows.notes if note.left_out] == [[4, 5]]
    assert "excluded 2 of 8 samples" in readings(result)
    assert "had failed 1 of them" in readings(result)
    assert "of 9" not in readings(result)


def test_inspect_a_score_added_by_an_edit_is_no_verdict():
    (answer,) = answers("inspect_added.json.gz")
    assert said(report("inspect_added.json.gz", **answer)) == ("PPPF", "P--F")


def test_mlflow_runs_over_the_same_traces_are_two_judges():
    name = "mlflow_rerun.csv.gz"
    first, second, both = (answer | {"pass_label": "yes"} for answer in answers(name))
    assert tally(said(report(name, **first))[0]) == (5, 2)
    assert tally(said(report(name, **second))[0]) == (4, 4)
    assert "1 call of the judge ended" in readings(report(name, **first))
    assert len(report(name, **both).criteria[""].study.items.judges) == 2


def test_mlflow_runs_on_the_same_requests_are_two_systems():
    result = report("mlflow_systems.csv.gz")
    assert sorted(map(tally, by_system(result))) == [(3, 5), (6, 2)]
    assert len(set(clusters(result))) == 8


def test_phoenix_scores_say_which_labels_pass_for_people_too():
    assert said(report("phoenix_hallucination.csv")) == ("PPPFPPPF-", "PPFPPF---")
    turned = report("phoenix_hallucination.csv", pass_label="hallucinated")
    assert said(turned) == ("FFFPFFFP-", "FFPFFP---")


def test_phoenix_asks_what_a_persons_yes_is_where_the_judges_is_a_fail():
    name = "phoenix_yes_is_bad.csv"
    assert [said(report(name, **answer)) for answer in answers(name)] == [
        ("PPPFPPPF-", "PPFPPF---"),
        ("PPPFPPPF-", "FFPFFP---"),
    ]


def test_phoenixs_default_direction_does_not_make_toxic_a_pass():
    assert report("phoenix_default_direction.csv").pass_rate.refused == "no_pass_rule"


@pytest.mark.parametrize("form", [".json", "_flat.json", "_flat.csv"])
def test_label_studios_pairwise_choices_are_labels(form):
    study = report(f"label_studio_pairwise{form}").criteria[""].study
    names = study.items.classes.names
    assert "".join(names[level][0] for level in study.items.human.level) == "llrrrl"
    assert "".join(names[level][0] for level in study.items.judge.level) == "lllrrl"


def test_label_studio_says_which_answers_are_no_labels():
    assert 'The answers to "why" are not labels' in readings(report("label_studio_pairwise.json"))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("promptfoo_failures.json.gz", "57.1%"),
        ("promptfoo_unnamed.csv", "62.5%"),
        ("promptfoo_twins.json.gz", "Order {{id}} (2)"),
        ("deepeval_pytest.json.gz", "83.3%"),
        ("deepeval_spans.json.gz", "Courtesy (lookup)"),
        ("inspect_crashes.json.gz", "the system under test failed"),
        ("phoenix_hallucination.csv", "reports 75.0%"),
        ("label_studio_pairwise.json", "6 items with a human label"),
    ],
)
def test_the_command_and_the_page_say_the_same(name, shown, tmp_path, capsys):
    assert main(["report", str(EXPORTS / name), "--sampling", "random"]) == 0
    assert shown in " ".join(capsys.readouterr().out.split())
    assert shown in View("files", tmp_path).add(name, text_of(name)).enter(sampling="random").html


@pytest.mark.parametrize(
    ("name", "buttons", "shown"),
    [
        ("mlflow_rerun.csv.gz", ["compared with the rest", '"yes" passes'], "reports 50.0%"),
        ("phoenix_yes_is_bad.csv", ["It is a fail too"], "reports 75.0%"),
    ],
)
def test_the_page_offers_the_answers(name, buttons, shown, tmp_path):
    view = View("files", tmp_path).add(name, text_of(name)).enter(sampling="random")
    for button in buttons:
        assert "judge reports" not in view.html
        view.press(button)
    assert shown in view.html
