"""Reports on the elements of lists. All of the data is made up."""

import json
import random

import pytest

from judge_calibrator import InputError, report

ROLES = {"judge": "verdict", "human": "label", "sampling": "random"}
WORDS = "fail", "pass"


def check(rng, skill):
    good = rng.random() < skill
    return {"verdict": WORDS[good != (rng.random() < 0.1)], "label": WORDS[good]}


def answers(count, size, seed=0):
    """Each answer is mostly good or mostly bad, so its checks go together."""
    rng = random.Random(seed)
    skills = [rng.choice((0.15, 0.9)) for _ in range(count)]
    return [{"checks": [check(rng, skill) for _ in range(size)]} for skill in skills]


def saved(path, records):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def flat(records):
    return [{"g": n, **one} for n, record in enumerate(records) for one in record["checks"]]


def test_elements_of_one_record_are_a_cluster_without_any_id(tmp_path):
    records = answers(60, 5)
    path = saved(tmp_path / "a.jsonl", records)
    found = report(path, records="checks", **ROLES)
    assert found.pass_rate == report(flat(records), cluster="g", **ROLES).pass_rate
    apart = report(path, records="checks", confirm="related_rows", **ROLES).pass_rate
    assert apart == report(flat(records), **ROLES).pass_rate != found.pass_rate


def test_records_on_the_same_line_of_two_files_are_two_clusters(tmp_path):
    records = answers(60, 5)
    paths = [saved(tmp_path / f"{n}.jsonl", records[n : n + 30]) for n in (0, 30)]
    expected = report(flat(records), cluster="g", **ROLES).pass_rate
    assert report(paths, records="checks", **ROLES).pass_rate == expected


def test_a_few_records_are_asked_about_unless_a_role_explains_them(tmp_path):
    records = [{"model": f"m{n}", **record} for n, record in enumerate(answers(3, 100))]
    path = saved(tmp_path / "a.jsonl", records)
    asked = report(path, records="checks", **ROLES).pass_rate
    assert asked.refused == "related_rows"
    assert list(asked.answers) == [{"cluster": "record"}, {"confirm": ["related_rows"]}]
    rows = [{**row, "model": f"m{row['g']}"} for row in flat(records)]
    by_model = report(path, records="checks", system="model", **ROLES)
    assert by_model.pass_rate == report(rows, system="model", **ROLES).pass_rate


def test_raters_in_a_list_are_one_item(tmp_path):
    rows = flat(answers(80, 1))
    records = [
        {"verdict": row["verdict"], "by": [{"who": who, "said": row["label"]} for who in "xy"]}
        for row in rows
    ]
    path = saved(tmp_path / "a.jsonl", records)
    roles = {"judge": "verdict", "sampling": "random"}
    long = report(path, records="by", rater="said", rater_name="who", id="record", **roles)
    wide = report(path, rater=["by.0.said", "by.1.said"], **roles)
    assert long.pass_rate == wide.pass_rate == report(rows, **ROLES).pass_rate


def test_a_parents_labels_never_count_once_for_each_element(tmp_path):
    records = [{**row, "chat": [{"n": 1}, {"n": 2}]} for row in flat(answers(30, 1))]
    with pytest.raises(InputError, match="count many times") as raised:
        report(saved(tmp_path / "a.jsonl", records), records="chat", **ROLES)
    assert raised.value.answers == ({"records": None},)
    for n, record in enumerate(records):
        saved(tmp_path / "items" / f"{n}.json", [record])
    with pytest.raises(InputError, match="count many times") as raised:
        report(tmp_path / "items", **ROLES)
    assert report(tmp_path / "items", **raised.value.answers[0], **ROLES).rows.labelled == 30


def test_a_file_a_task_makes_clusters_and_no_task_is_a_copy(tmp_path):
    records = answers(40, 6)
    for n, record in enumerate(records):
        checks = [{"rule": f"rule {k}", **one} for k, one in enumerate(record["checks"])]
        saved(tmp_path / "run" / f"t{n}.json", [{"task": n, "checks": checks}])
    found = report(tmp_path / "run", **ROLES)
    assert found.rows.left_out == 0
    assert found.pass_rate == report(flat(records), cluster="g", **ROLES).pass_rate


def test_a_task_without_the_list_is_counted_and_no_other_list_stands_in(tmp_path):
    hopes = [{"verdict": "fail", "label": "fail"}]
    tasks = [{"hopes": hopes, **record} for record in answers(3, 10)]
    tasks += [{"hopes": hopes}, {"hopes": hopes, "checks": []}, {}]
    for n, task in enumerate(tasks):
        saved(tmp_path / "run" / f"t{n}.json", [{"task": n, **task}])
    rows = report(tmp_path / "run", records="checks", **ROLES).rows
    assert (rows.read, rows.labelled, rows.left_out) == (33, 30, 3)
    assert {note.reason for note in rows.notes} == {'"checks" is empty or missing'}


def test_a_copy_of_a_file_is_left_out_element_by_element(tmp_path):
    paths = [saved(tmp_path / name, answers(30, 4)) for name in ("a.jsonl", "b.jsonl")]
    rows = report(paths, records="checks", **ROLES).rows
    assert (rows.read, rows.left_out, rows.labelled) == (240, 120, 120)


def test_fields_in_lists_and_around_them_make_no_clusters_or_failed_calls(tmp_path):
    rows = flat(answers(200, 1))
    nested = [
        {
            **row,
            "seen": [{"doc_id": n // 2, "error": None if row["verdict"] == "pass" else "timeout"}],
        }
        for n, row in enumerate(rows)
    ]
    path = saved(tmp_path / "a.json", [{"id": "run 1", "rows": nested}])
    assert report(path, **ROLES).pass_rate == report(rows, **ROLES).pass_rate


def test_an_unlisted_path_survives_a_filter_and_a_folder(tmp_path):
    rows = flat(answers(90, 1))
    records = [{"keep": n % 3, "all": [0] * 40 + [row]} for n, row in enumerate(rows)]
    saved(tmp_path / "run" / "a.jsonl", records)
    roles = ROLES | {"judge": "all.40.verdict", "human": "all.40.label"}
    found = report(tmp_path / "run", where="keep=1", **roles)
    assert found.pass_rate == report(rows[1::3], **ROLES).pass_rate


def test_records_in_python_read_as_the_file_does():
    records = [record | {"note": "made up"} for record in answers(60, 5)]
    expected = report(flat(records), cluster="g", **ROLES).pass_rate
    found = report(records, records="checks", **ROLES)
    assert (found.pass_rate, found.rows.files) == (expected, {"data": 300})
    first = ROLES | {"judge": "checks.0.verdict", "human": "checks.0.label"}
    assert report(records, **first).pass_rate == report(flat(records)[::5], **ROLES).pass_rate
