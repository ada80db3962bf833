"""Exports that once gave a wrong figure, against the answers that were noted with them."""

import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main
from judge_calibrator.errors import InputError
from viewing import View

pytestmark = pytest.mark.public_data


@pytest.fixture
def report(public_data):
    folder = public_data.parent / "cases" / "tools"
    return lambda name, **given: jc.report(folder / f"{name}.gz", sampling="random", **given)


RATES = [
    ("promptfoo_weight0.json", 75.4),
    ("promptfoo_factuality.json", 75.4),
    ("promptfoo_closedqa.csv", 75.4),
    ("promptfoo_nometric.csv", 75.4),
    ("deepeval_component.json", 75.0),
    ("phoenix_hallucination.csv", 75.0),
    ("phoenix_toxicity.csv", 75.0),
    ("otel_eval.json", 75.0),
    ("pydantic_evals.json", 75.9),
    ("braintrust_local.json", 74.6),
]


@pytest.mark.parametrize(("name", "percent"), RATES)
def test_the_judges_rate(report, name, percent):
    assert round(100 * report(name).judge_rate.value, 1) == percent


@pytest.mark.parametrize("name", ["deepeval_pytest.json", "deepeval_long_context.json"])
def test_deepevals_cases_are_independent(report, name):
    rate = report(name).pass_rate
    assert (rate.low, rate.high) == pytest.approx((0.496, 0.767), abs=5e-4)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("inspect_aborted.json", "stopped after 46 of 60 samples"),
        ("inspect_solver_crash.json", "1 call of the judge"),
        ("inspect_solver_crash.json", "8 outputs have no verdict because the system"),
        ("langfuse_api_v2_page1.json", "page 1 of 3"),
    ],
)
def test_what_the_report_says(report, name, words):
    assert words in " ".join(report(name).to_text().split())


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("inspect_edit_no_provenance.json", 30),
        ("label_studio_pairwise.json", 40),
        ("langfuse_api_v3.json", 66),
    ],
)
def test_no_label_is_dropped(report, name, labels):
    assert report(name).rows.labelled == labels


def test_excluded_samples(report):
    rows = report("inspect_excluded.json").rows
    assert (rows.labelled + rows.unlabelled - rows.unscored, rows.left_out) == (44, 15)


def test_two_systems(report):
    assert len(report("promptfoo_same_provider.json").systems) == 2


def test_two_runs(report):
    with pytest.raises(InputError) as raised:
        report("mlflow_rerun.csv")
    runs = [report("mlflow_rerun.csv", **answer) for answer in raised.value.answers[:2]]
    assert [run.judge_rate.value for run in runs] == pytest.approx([3 / 4, 2 / 3])


@pytest.mark.parametrize(
    ("name", "scored", "unscored", "labels"),
    [
        ("otel_eval.json", 60, 0, 0),
        ("pydantic_evals.json", 58, 2, 40),
        ("braintrust_local.json", 59, 1, 40),
    ],
)
def test_every_item_is_accounted_for(report, name, scored, unscored, labels):
    rows = report(name).rows
    assert (rows.labelled + rows.unlabelled, rows.left_out) == (scored + unscored, 0)
    assert (rows.unscored, rows.labelled) == (unscored, labels)


@pytest.mark.parametrize(("name", "percent"), RATES)
def test_the_command_and_the_page(public_data, tmp_path, capsys, name, percent):
    path = public_data.parent / "cases" / "tools" / f"{name}.gz"
    assert main(["report", str(path), "--sampling", "random"]) == 0
    assert f"{percent}%" in capsys.readouterr().out
    view = View("files", tmp_path).add(path.name, path.read_bytes()).enter(sampling="random")
    assert f"{percent}%" in view.html
