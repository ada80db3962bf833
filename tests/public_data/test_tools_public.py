"""Real exports, against the counts that were noted when each was made."""

import json
from collections import Counter

import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main

pytestmark = pytest.mark.public_data

GRADES = {"correct": 7, "incorrect": 6, "partial": 1, None: 1}
PROMPTFOO = {"pass": 6, "fail": 2, None: 2}
# Rows read, the criterion, its verdicts, its labelled items, and whether those are overrides.
SAMPLES = {
    "inspect_epochs.eval": (15, "", GRADES, 12, False),
    "inspect_epochs.json": (15, "", GRADES, 12, False),
    "inspect_edited.eval": (15, "", GRADES | {"incorrect": 5, None: 2}, 4, True),
    "inspect_old_deflate.eval": (8, "", {"correct": 4, "incorrect": 3, None: 1}, 0, False),
    "promptfoo_plain.json": (10, "", PROMPTFOO, 0, False),
    "promptfoo_plain.jsonl": (10, "", PROMPTFOO, 0, False),
    "promptfoo_plain.csv": (5, "", PROMPTFOO, 0, False),
    "promptfoo_rated.json": (10, "", PROMPTFOO, 4, True),
    "promptfoo_rated.csv": (5, "", PROMPTFOO, 4, True),
    "promptfoo_repeat.json": (8, "", {"pass": 8}, 0, False),
    "langfuse_scores_CONSTRUCTED.csv": (11, "correct", {"true": 3, "false": 1, None: 1}, 4, False),
    "langfuse_scores_CONSTRUCTED.json": (11, "tone", {"pass": 1, "fail": 1}, 0, False),
    "labelstudio_full.json": (6, "verdict", {"pass": 4, "fail": 2}, 4, False),
    "labelstudio_min.json": (7, "verdict", {"pass": 4, "fail": 1}, 4, False),
    "labelstudio.csv": (7, "verdict", {"pass": 4, "fail": 1}, 4, False),
    "langsmith_to_pandas.csv": (8, "", {"true": 4, "false": 2, None: 2}, 0, False),
    "phoenix_evals_dataframe.csv": (5, "", {"correct": 3, "incorrect": 1, None: 1}, 0, False),
    "deepeval_test_run.json": (5, "", {"pass": 3, "fail": 1, None: 1}, 0, False),
    "mlflow_traces.json": (5, "", {"yes": 3, "no": 1, None: 1}, 3, True),
    "mlflow_traces.csv": (5, "", {"yes": 3, "no": 1, None: 1}, 3, True),
}


@pytest.fixture
def samples(public_data):
    return public_data.parent / "exports" / "samples"


def tally(items, ratings):
    names = [name.lower() for name in items.classes.names]
    return Counter(names[level] if level >= 0 else None for level in ratings.level)


def cells(result):
    counts = result.counts
    return counts.tp, counts.fp, counts.fn, counts.tn


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_needs_no_column_options(samples, name, capsys):
    read, criterion, verdicts, labels, overridden = SAMPLES[name]
    assert main(["report", str(samples / name), "--sampling", "random", "--format", "json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["rows"]["read"], printed["rows"]["left_out"]) == (read, 0)
    found = jc.report(samples / name, sampling="random").criteria[criterion]
    if name.startswith("inspect_epochs"):  # classes take the spelling of the human labels
        verdicts = {
            {"correct": "pass", "incorrect": "fail"}.get(k, k): verdicts[k] for k in verdicts
        }
    assert tally(found.study.items, found.study.items.judge) == verdicts
    assert found.study.items.labels == labels
    assert (printed["pass_rate"].get("refused") == "overrides") == overridden


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("inspect_edited.eval", (1, 1, 2, 0)),
        ("promptfoo_rated.json", (1, 1, 1, 1)),
        ("promptfoo_rated.csv", (1, 1, 1, 1)),
        ("mlflow_traces.csv", (1, 1, 0, 1)),
    ],
)
def test_an_override_is_compared_with_the_judges_own_verdict(samples, name, expected):
    assert cells(jc.report(samples / name)) == expected


@pytest.mark.parametrize(
    ("name", "items"),
    [("inspect_epochs.eval", 5), ("promptfoo_repeat.json", 2), ("langsmith_to_pandas.csv", 4)],
)
def test_repeats_are_clusters(samples, name, items):
    assert len(set(jc.report(samples / name).criteria[""].study.items.cluster)) == items


@pytest.mark.parametrize("name", [name for name in SAMPLES if name.startswith("labelstudio")])
def test_label_studios_labels_alone_and_with_inspects_verdicts(samples, name):
    criteria = jc.report(samples / name).criteria
    verdict, quality = (criteria[one].study.items for one in ("verdict", "quality"))
    given = sum((tally(verdict, rater) for rater in verdict.raters.values()), Counter())
    assert (given["pass"], given["fail"]) == (3, 2)
    assert sum((rater.level >= 0).sum() for rater in quality.raters.values()) == 4
    joined = jc.report([samples / "inspect_epochs.eval", samples / name])
    assert (joined.rows.labelled, joined.rows.unsure, cells(joined)) == (4, 2, (1, 0, 0, 1))
