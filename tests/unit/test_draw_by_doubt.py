"""`allocate="auto"`: later batches go where labels are hard to predict, at known chances."""

import csv
import io
import json
import random
from collections import Counter

import pytest

import judge_calibrator as jc
from exporting import as_csv
from unit.test_label_view import download
from viewing import View

COLUMNS = {"judge": "verdict", "id": "id", "feature": "topic", "show": "id"}


def made_up_run(items=3000):
    """On one topic in five the label is a toss-up. On the others it is what the judge says."""
    rng, rows, truth = random.Random(0), [], {}
    for at in range(items):
        topic, passed = "abcde"[at % 5], rng.random() < 0.8
        truth[f"i{at}"] = rng.random() < 0.5 if topic == "a" else passed
        rows.append({"id": f"i{at}", "topic": topic, "verdict": "pass" if passed else "fail"})
    return rows, truth


ROWS, TRUTH = made_up_run()


def read(drawn):
    return list(csv.DictReader(io.StringIO(drawn.sheet_csv().removeprefix("\ufeff"))))


def batches(folder, sizes, rows=ROWS, **keywords):
    files, drawn, keywords = [rows], [], COLUMNS | {"allocate": "auto"} | keywords
    for size in sizes:
        drawn.append(one := jc.sample(files, size=size, **keywords))
        sheet, record = (folder / name for name in one.file_names[:2])
        labels = [row | {"label": "pass" if TRUTH[row["id"]] else "fail"} for row in read(one)]
        sheet.write_text(as_csv(labels), "utf-8")
        record.write_text(one.record_json(), "utf-8")
        files, keywords = [*files, sheet, record], {}
    return files, drawn


def on_the_hard_topic(drawn):
    return Counter(int(row["id"][1:]) % 5 for row in read(drawn))[0] / drawn.size


def test_the_first_batch_is_uniform_and_later_ones_follow_the_doubt(tmp_path):
    files, (first, second) = batches(tmp_path, [200, 200])
    assert read(first) == read(jc.sample(ROWS, **COLUMNS, size=200))
    assert (second.size, second.allocation) == (200, "auto")
    assert on_the_hard_topic(second) > 0.45
    (tmp_path / "uniform").mkdir()
    uniform = jc.report(batches(tmp_path / "uniform", [200, 200], allocate="uniform")[0]).pass_rate
    rate = jc.report(files).pass_rate
    assert rate.low < sum(TRUTH.values()) / len(TRUTH) < rate.high
    assert rate.margin < uniform.margin


def test_each_stratum_is_drawn_at_the_chance_that_the_record_states(tmp_path):
    _, drawn = batches(tmp_path, [50, 50, 50, 100, 250])
    rates, strata = drawn[-1].record.rates, drawn[-1].strata
    assert len({row["id"] for one in drawn for row in read(one)}) == 500
    for name, one in strata.items():
        expected = rates[name] * one.items
        assert abs(one.drawn - expected) <= 3 * expected**0.5 + 1
    assert [bool(batch.bands) for batch in drawn[-1].record.batches] == [0, 1, 1, 0, 1]


def test_the_strata_are_read_from_the_record_and_never_predicted_again(tmp_path, monkeypatch):
    files, (_, second) = batches(tmp_path, [100, 100])
    monkeypatch.setattr("judge_calibrator.labelling.predicted.variances", None)
    assert jc.sample(files, size=0).strata == second.strata


def test_it_runs_to_a_census_which_is_exact(tmp_path):
    files, _ = batches(tmp_path, [60, 100, 500], ROWS[:300], target="this-run")
    rate, truth = jc.report(files).pass_rate, sum(TRUTH[row["id"]] for row in ROWS[:300]) / 300
    assert (rate.low, rate.value, rate.high) == pytest.approx((truth,) * 3)


def test_earlier_labels_guide_the_very_first_batch():
    earlier = [row | {"label": "pass" if TRUTH[row["id"]] else "fail"} for row in ROWS[2500:]]
    drawn = jc.sample(ROWS[:2500], **COLUMNS, allocate="auto", earlier=earlier, size=300)
    assert on_the_hard_topic(drawn) > 0.3


def test_items_are_drawn_across_clusters():
    rows = [row | {"prompt": at // 10} for at, row in enumerate(ROWS)]
    drawn = jc.sample(rows, **COLUMNS, cluster="prompt", allocate="auto", size=100)
    assert len({int(row["id"][1:]) // 10 for row in read(drawn)}) > 70


@pytest.mark.parametrize(("key", "value"), [("bands", "eJw="), ("chances", [0.5]), ("rates", [2])])
def test_a_damaged_record_is_refused(tmp_path, key, value):
    files, _ = batches(tmp_path, [100, 100])
    record = json.loads(files[-1].read_text("utf-8"))
    record["batches"][-1][key] = value
    files[-1].write_text(json.dumps(record), "utf-8")
    with pytest.raises(jc.InputError, match="edited or cut"):
        jc.report(files)


def test_the_page_draws_by_doubt_unless_told_otherwise(tmp_path):
    view = View("label", tmp_path).add("run.csv", as_csv(ROWS)).enter(feature="topic", id="id")
    view.enter(size="200").send("draw").send("start")
    (tmp_path / "library").mkdir()
    _, (first, second) = batches(tmp_path / "library", [200, 200], show=None)
    for row in read(first):
        view.label("pass" if TRUTH[row["id"]] else "fail")
    record = json.loads(download(view.send("draw"), "draw.json"))
    assert len(second.strata) > 1
    assert record["batches"] == json.loads(second.record_json())["batches"]
