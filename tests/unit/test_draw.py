import csv
import io
import json
import random

import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main
from judge_calibrator.stats.allocation import allocate
from judge_calibrator.stats.randomness import permutation


def write_run(path, size=1000, seed=0):
    """An item is good unless its text says otherwise."""
    rng = random.Random(seed)
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "prompt", "model", "topic", "response", "verdict", "score"])
        for n in range(size):
            good = rng.random() < 0.8
            score = round(0.6 * rng.random() + 0.4 * good, 2)
            text = f"={'good' if good else 'bad'} {n}"
            verdict = "pass" if score >= 0.3 else "fail"
            rows.writerow(
                [f"m-{n}", n // 4, "secret-model", "ab"[n % 9 == 0], text, verdict, score]
            )
    return path


@pytest.fixture
def run(tmp_path):
    return write_run(tmp_path / "run.csv")


def draw(data, **keywords):
    return jc.sample(data, **{"judge": "verdict", "text": "response", "size": 100} | keywords)


def rows_of(sheet):
    return list(csv.DictReader(io.StringIO(sheet.removeprefix("\ufeff"))))


def truthful(row):
    return "pass" if "good" in row["response"] else "fail"


def fill(drawn, folder, label=truthful, name="sheet"):
    batch = len(drawn.record.batches)
    sheet, record = folder / f"{name}{batch}.csv", folder / f"draw{batch}.json"
    lines = [f"{row['item']};{label(row)}" for row in rows_of(drawn.sheet_csv())]
    sheet.write_text("\n".join(["Item;Label", *sorted(lines)]))
    record.write_text(drawn.record_json())
    return [sheet, record]


def test_the_order_is_splitmix64s():
    # The generator's first five outputs from state 0 start e220, 6e78, 06c4, f88b and 1b39.
    assert permutation(5, 0).tolist() == [2, 4, 1, 0, 3]


def test_allocation_is_neymans_after_the_floor():
    # Smoothed rates of 0.9 and 0.5 have spreads of 0.3 and 0.5, so the split is 2,400 to 1,000.
    assert allocate(340, [8000, 2000], [0, 0], [(89, 9), (4, 4)], 10) == [240, 100]
    assert allocate(100, [9990, 5, 5000], [0, 0, 100], [(0, 0)] * 3, 10) == [95, 5, 0]


def test_the_sheet_is_blind_shuffled_safe_and_repeatable(run):
    drawn = draw(run, id="id", system="model")
    rows = rows_of(drawn.sheet_csv())
    assert rows[0].keys().isdisjoint(["id", "model", "verdict", "score"])
    assert list(rows[0])[-5:] == ["response", "label", "note", "rater", "allowed"]
    assert all(row["response"].startswith("'=") for row in rows)
    places = [int(row["response"].split()[1]) for row in rows]
    assert len(set(places)) == 100
    assert places != sorted(places)
    assert draw(run, id="id", system="model").sheet_csv() == drawn.sheet_csv()
    assert draw(run, seed=2).record.batches[0].rows != places
    assert "good" not in drawn.record_json()
    assert [task["data"]["item"] for task in json.loads(drawn.label_studio_json())] == [
        r["item"] for r in rows
    ]
    with pytest.raises(jc.InputError, match="blind"):
        draw(run, show="verdict")


@pytest.mark.parametrize(
    ("keywords", "sampling"),
    [
        ({}, "random"),
        ({"cluster": "prompt"}, "random"),
        ({"allocate": "verdict", "floor": 40}, "stratified"),
        ({"allocate": "verdict", "cluster": "prompt"}, "stratified"),
        ({"allocate": "slice", "slice": "topic"}, "stratified"),
        ({"allocate": "score", "judge": "score", "judge_pass_from": 0.3}, "stratified"),
    ],
)
def test_the_record_sets_the_sampling_and_batches_build_up(run, tmp_path, keywords, sampling):
    files = fill(draw(run, **keywords), tmp_path)
    first = jc.report([run, *files])
    assert first.sampling == sampling
    files += fill(jc.sample([run, *files], size=1000), tmp_path)
    everything = jc.report([*files, run])
    assert everything.rows.labelled == 1000
    assert everything.pass_rate.value == pytest.approx(run.read_text().count("good") / 1000)
    assert first.pass_rate.low < everything.pass_rate.value < first.pass_rate.high


def test_clusters_are_drawn_whole(run):
    rows = draw(run, cluster="prompt").record.batches[0].rows
    assert (len(rows), len({row // 4 for row in rows})) == (100, 25)


def test_skipped_and_deleted_items_count_as_unsure(run, tmp_path):
    sheet, record = fill(draw(run), tmp_path, lambda row: "pass" * ("good" in row["response"]))
    lines = sheet.read_text().splitlines()
    sheet.write_text("\n".join(lines[:-5]))
    rows = jc.report([run, sheet, record]).rows
    assert (rows.labelled, rows.unsure) == (100, 100 - "".join(lines[:-5]).count("pass"))


def test_two_sheets_are_two_raters(run, tmp_path):
    drawn = draw(run)
    sheet, record = fill(drawn, tmp_path)
    lenient, _ = fill(drawn, tmp_path, lambda row: "pass", "other")
    assert jc.report([run, sheet, lenient, record]).raters.unsettled == sheet.read_text().count(
        "fail"
    )


def test_label_studio_tasks_come_back(run, tmp_path):
    drawn = draw(run)
    files = fill(drawn, tmp_path)
    tasks = json.loads(drawn.label_studio_json())
    for number, task in enumerate(tasks, 1):
        answer = {"from_name": "label", "value": {"choices": [truthful(task["data"])]}}
        annotation = {"id": number, "completed_by": 1, "result": [answer]}
        task |= {"id": number, "annotations": [annotation], "predictions": []}
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    returned = jc.report([run, files[1], tmp_path / "export.json"])
    assert returned.pass_rate == jc.report([run, *files]).pass_rate


def test_one_criterion_is_drawn_at_a_time():
    data = {"verdict": ["pass", "fail", "pass"] * 20, "what": ["tone", "facts"] * 30}
    with pytest.raises(jc.InputError, match="at a time"):
        jc.sample(data, judge="verdict", criterion="what")
    drawn = jc.sample(data, judge="verdict", criterion="what", only_criterion="Facts", size=10)
    assert {row % 2 for row in drawn.record.batches[0].rows} == {1}


def test_what_belongs_to_another_run_is_refused(run, tmp_path):
    other = write_run(tmp_path / "other.csv", seed=1)
    sheet, record = fill(draw(run), tmp_path)
    with pytest.raises(jc.InputError, match="another run"):
        jc.report([other, sheet, record])
    with pytest.raises(jc.InputError, match="record"):
        jc.report([run, sheet], judge="verdict", human="label")
    fill(draw(other), tmp_path, name="foreign")
    with pytest.raises(jc.InputError, match="another draw"):
        jc.report([other, sheet, record])


def test_a_resaved_run_still_fits(run, tmp_path):
    files = fill(draw(run), tmp_path)
    expected = jc.report([run, *files]).pass_rate
    run.write_text(run.read_text().replace(",", ";").replace("pass", "PASS"), "utf-16")
    assert jc.report([run, *files]).pass_rate == expected


def test_the_command_draws_the_same_items_and_never_overwrites(run, tmp_path):
    command = [
        "sample",
        str(run),
        "--judge=verdict",
        "--text=response",
        "--size=100",
        f"--folder={tmp_path}",
    ]
    assert main(command) == 0
    assert (tmp_path / "to-label-1.csv").read_bytes() == draw(run).sheet_csv().encode()
    assert main(command) == 2


def test_a_sheet_or_the_run_given_again_is_no_second_rater(run, tmp_path):
    drawn = draw(run)
    sheet, record = fill(drawn, tmp_path)
    head, *lines = sheet.read_text().splitlines()
    (again := tmp_path / "again.csv").write_text("\n".join([head, *lines[::-1]]).upper())
    (early := tmp_path / "early.csv").write_text("\n".join([head, *lines[:30]]))
    (pasted := tmp_path / "pasted.csv").write_text("\n".join([head, *lines, *lines[:20]]))
    alone = jc.report([run, sheet, record])
    for files, copies in (
        ([sheet, sheet], 100),
        ([sheet, again], 100),
        ([early, sheet], 30),
        ([pasted], 20),
        ([sheet, run], 1000),
    ):
        found = jc.report([run, record, *files])
        assert (found.pass_rate, found.raters) == (alone.pass_rate, None)
        assert (found.rows.labelled, found.rows.left_out) == (100, copies)


def test_a_column_of_second_labels_is_a_second_rater_even_if_they_all_agree(run, tmp_path):
    sheet, record = fill(draw(run), tmp_path, lambda row: f"{truthful(row)};{truthful(row)}")
    sheet.write_text(sheet.read_text().replace("Item;Label", "item;label;second_label"))
    assert jc.report([run, sheet, record]).raters.unsettled == 0


def unequal_run():
    """Five prompts of 100 items, and 250 of two."""
    prompt = [n // 100 if n < 500 else n // 2 for n in range(1000)]
    verdict = ["pass" if n % 3 else "fail" for n in range(1000)]
    return {"prompt_id": prompt, "verdict": verdict, "response": [f"good {n}" for n in range(1000)]}


def test_large_clusters_are_drawn_from_item_by_item():
    rows = draw(unequal_run(), cluster="prompt_id").record.batches[0].rows
    assert 85 <= len(rows) <= 115
    assert {row // 100 for row in rows if row < 500} == set(range(5))
    assert all(row ^ 1 in rows for row in rows if row >= 500)


@pytest.mark.parametrize("keywords", [{}, {"cluster": "prompt_id"}])
def test_a_record_without_a_size_limit_keeps_its_units(tmp_path, keywords):
    """Whole clusters where they are named, and items where they are not."""
    data = unequal_run()
    sheet, record = fill(draw(data, allocate="verdict", **keywords), tmp_path)
    content = json.loads(record.read_text())
    del content["largest_whole"]
    record.write_text(json.dumps(content))
    strata = jc.sample([data, sheet, record]).to_dict()["strata"]
    passed = 2 * sum(n % 3 == 1 for n in range(500, 1000, 2)) if keywords else 666
    assert strata["judge passed"]["items"] == passed
