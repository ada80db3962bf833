"""Ids that repeat, and rows, files and sheets that are copies. All data is made up."""

import csv
import random

import pytest

import judge_calibrator as jc

GIVEN = {"judge": "verdict", "human": "label", "sampling": "random"}


def run(prompts=300, repeats=1, seed=0, key="id", **more):
    """Repeats of a prompt are alike, and every fifth prompt is labelled."""
    chance, rows = random.Random(seed), []
    for prompt in range(1, prompts + 1):
        ease = chance.choice([0.2, 0.95, 0.95])
        for _ in range(repeats):
            good = chance.random() < ease
            verdict = "pass" if chance.random() < (0.95 if good else 0.4) else "fail"
            label = ("pass" if good else "fail") if prompt % 5 == seed % 5 else None
            own = {name: make(len(rows)) for name, make in more.items()}
            rows.append({key: prompt, "verdict": verdict, "label": label, **own})
    return rows


def without(rows, column):
    return [{name: cell for name, cell in row.items() if name != column} for row in rows]


def report(data, **keywords):
    return jc.report(data, **GIVEN | keywords)


@pytest.mark.parametrize(
    "key", ["id", "questionId", "Prompt ID", "meta.doc_id", "task_id", "question"]
)
def test_a_plain_id_that_repeats_is_a_cluster_unless_the_user_says_not(key):
    data = run(repeats=6, key=key)
    found, independent = report(data), report(without(data, key))
    assert found.pass_rate == report(data, cluster=key).pass_rate
    assert found.pass_rate.margin > 1.2 * independent.pass_rate.margin
    assert found.rows.left_out == 0
    assert report(data, confirm="related_rows").pass_rate == independent.pass_rate


@pytest.mark.parametrize("key", ["run_id", "model_id", "batch_no", "category_id"])
def test_the_id_of_a_run_or_a_model_is_no_cluster(key):
    data = [row | {key: row["verdict"] + str(at % 7)} for at, row in enumerate(run(900))]
    assert report(data).pass_rate == report(without(data, key)).pass_rate


@pytest.mark.parametrize("key", ["customer_id", "meta.ticketKey"])
def test_a_doubtful_column_is_asked_about_only_if_its_labels_go_together(key):
    data = run(900, repeats=5, key=key)
    question = report(data).pass_rate
    assert question.answers == ({"cluster": key}, {"confirm": ["related_rows"]})
    clustered, independent = (report(data, **answer).pass_rate for answer in question.answers)
    assert clustered.margin > 1.2 * independent.margin
    unrelated = run(4500, **{key: lambda at: at // 25})
    assert isinstance(report(unrelated).pass_rate, jc.Estimate)


def test_a_plain_id_with_few_values_is_asked_about():
    data = [row | {"label": row["verdict"]} for row in run(8, repeats=100, key="question_id")]
    assert report(data).pass_rate.refused == "related_rows"


def test_an_id_that_counts_the_repeats_does_not_merge_the_prompts():
    data = run(100, repeats=24, key="prompt_id", sample_id=lambda at: at % 24)
    assert report(data).pass_rate == report(data, cluster="prompt_id").pass_rate


def test_an_id_that_repeats_only_across_criteria_is_no_cluster():
    data = run(repeats=2, what=lambda at: ("tone", "facts")[at % 2])
    found = report(data, criterion="what").criteria["tone"]
    assert found.pass_rate == report(without(data[::2], "id")).pass_rate


def test_files_that_each_number_their_rows_hold_different_items():
    files = [run(seed=0), run(seed=5)]
    found = report(files)
    assert found.pass_rate == report(without(files[0] + files[1], "id")).pass_rate
    assert (found.rows.labelled, found.rows.left_out) == (120, 0)


def test_files_that_hold_repeats_of_the_same_prompts_are_clustered():
    data = run(900, repeats=2)
    found, named = report([data[::2], data[1::2]]), report(data, cluster="id")
    assert vars(found.pass_rate) == pytest.approx(vars(named.pass_rate))


def saved(path, rows, **dialect):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.mark.parametrize("keywords", [{}, {"id": "id"}, None])
def test_a_file_given_again_counts_once(tmp_path, keywords):
    data = run(1000, cost=lambda at: at % 7 / 2)
    data = without(data, "id") if keywords is None else data
    first = saved(tmp_path / "run.csv", data)
    resaved = [
        dict(reversed(row.items()))
        | {"cost": str(row["cost"]).removesuffix(".0").replace(".", ",")}
        | {"verdict": row["verdict"].upper()}
        for row in data[::-1]
    ]
    alone = report(first, **keywords or {})
    for again in (first, saved(tmp_path / "other.csv", resaved, delimiter=";")):
        found = report([first, again], **keywords or {})
        assert found.pass_rate == alone.pass_rate
        assert (found.rows.read, found.rows.left_out, found.rows.labelled) == (2000, 1000, 200)


@pytest.mark.parametrize("repeats", [1, 4])
@pytest.mark.parametrize("keywords", [{}, {"id": "id"}])
def test_rows_given_again_count_once(repeats, keywords):
    data = run(repeats=repeats, epoch=lambda at: at % repeats)
    half_done = [row | {"label": None} for row in data[:100]]
    for doubled in (data + data[:140], [data, data[:140]], half_done + data + data[:40]):
        found = report(doubled, **keywords)
        assert vars(found.pass_rate) == pytest.approx(vars(report(data).pass_rate))
        assert (found.rows.left_out, found.rows.labelled) == (140, 60 * repeats)


def test_one_equal_pair_among_a_questions_answers_is_no_copy():
    data = run(repeats=4, answer=lambda at: f"Made-up answer {at}")
    assert report(data + data[:1]).rows.left_out == 0


@pytest.mark.parametrize("keys", [["qid"], ["qid", "doc_id"]])
def test_equal_answers_among_a_questions_others_are_asked_about(keys):
    data = run(repeats=2, key="qid", answer=lambda at: f"Made-up answer {at}")
    data = [row | dict.fromkeys(keys, row["qid"]) for row in data]
    stock = {"answer": "No idea", "verdict": "fail"}
    refusals = [row | stock | {"label": row["label"] and "fail"} for row in data]
    mixed = [refusals[at] if at % 12 < 2 else row for at, row in enumerate(data)]
    asked = report(mixed).pass_rate
    assert asked.refused == "copied_rows"
    kept, copies = (report(mixed, **answer) for answer in asked.answers)
    assert (kept.rows.left_out, kept.rows.labelled) == (0, sum(bool(r["label"]) for r in mixed))
    assert copies.rows.left_out == 50
    assert copies.pass_rate.value > kept.pass_rate.value


def test_a_run_with_its_fails_added_again_can_be_told_to_count_them_once():
    data = run(repeats=4, key="qid", answer=lambda at: f"Made-up answer {at}")
    again = data + [row for row in data if row["verdict"] == "fail"]
    copies = report(again).pass_rate.answers[1]
    assert report(again, **copies).pass_rate == report(data).pass_rate
    assert report(data + data).pass_rate == report(data).pass_rate


def test_equal_rows_without_an_id_are_no_copies():
    data = without(run(), "id")
    assert report(data + data).rows.labelled == 120
    passes = [{"verdict": "pass", "label": "pass"}] * 20
    assert report([passes, passes]).rows.labelled == 40


def test_either_file_of_a_join_or_a_labelled_file_may_come_twice():
    data = run()
    judged = without(data, "label")
    labelled = [row for row in data if row["label"]]
    labels = without(labelled, "verdict")
    for files in ([judged, labels, labels], [judged, judged, labels], [labelled, labelled, judged]):
        assert report(files, id="id").pass_rate == report(data).pass_rate


def test_one_raters_file_under_two_names_is_asked_about():
    data = run()
    labels = without([row for row in data if row["label"]], "verdict")
    files = [without(data, "label"), labels, labels]
    given = {"human": None, "id": "id", "rater": ["data2:label", "data3:label"]}
    copy, twins = report(files, **given).pass_rate.answers
    assert report(files, **given | copy).pass_rate == report(data).pass_rate
    assert report(files, **given | copy).raters is None
    assert report(files, **given | twins).raters is not None
