"""How rows of one or more files become items, and the account of every row."""

from dataclasses import replace

import numpy as np
import pytest

from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.codes import connect
from judge_calibrator.data.model import MISSING, UNSURE
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.read import read_columns

M, U = MISSING, UNSURE


def table(name="data.csv", **columns):
    """Columns as "a|b|c". Rows are numbered from 1."""
    cells = {
        key: text.split("|") if isinstance(text, str) else text for key, text in columns.items()
    }
    read = read_columns(cells, name)
    return replace(read, row_numbers=np.arange(1, len(read.row_numbers) + 1, dtype=np.int32))


def build(*tables, **keywords):
    return build_dataset(tables, Roles.parse(**{"human": "h", "judge": "j"} | keywords))


def refusal(*tables, **keywords):
    with pytest.raises(InputError) as caught:
        build(*tables, **keywords)
    return caught.value


def names(groups):
    return [groups.names[code] for code in groups.codes]


def left_out(dataset):
    return sorted((n.file, row) for n in dataset.notes if n.left_out for row in n.row_numbers)


def pairs(items):
    return list(zip(items.human.passed.tolist(), items.judges["j"].passed.tolist(), strict=True))


def together(codes):
    return sorted(np.flatnonzero(codes == code).tolist() for code in set(codes))


def test_one_file_with_some_labels():
    dataset = build(table(h="1||0", j="1|1|", t="a||c"), text="t")
    items = dataset.criteria[""]
    assert pairs(items) == [(1, 1), (M, 1), (0, M)]
    assert names(items.text) == ["a", "(blank)", "c"]
    assert items.cluster is None
    assert dataset.rows_read == {"data.csv": 3}


def test_unreadable_rows_are_read_and_left_out():
    broken = replace(table(h="1", j="1"), unreadable={"bad line": np.array([2, 3], np.int32)})
    dataset = build(broken)
    assert dataset.rows_read == {"data.csv": 3}
    assert left_out(dataset) == [("data.csv", 2), ("data.csv", 3)]


@pytest.mark.parametrize("keywords", [{"id": "id"}, {}])
@pytest.mark.parametrize("blank_column", [{}, {"h": "|||"}])
def test_a_labelled_item_is_not_counted_in_the_run(keywords, blank_column):
    labelled = table("labels.csv", id="2.0|9", h="1|0", j="pass|fail")
    run = table("run.csv", id="1|2|3|4", j="1|1|0|1", **blank_column)
    dataset = build(run, labelled, **keywords)
    assert sorted(pairs(dataset.criteria[""])) == [(M, 0), (M, 1), (M, 1), (0, 0), (1, 1)]
    assert left_out(dataset) == [("run.csv", 2)]


def test_the_run_lends_its_columns_to_a_labelled_item():
    labelled, run = table("a", id="2", h="1", j="1"), table("b", id="1|2", j="0|1", topic="x|y")
    assert names(build(labelled, run, id="id", slice="topic").criteria[""].slices["topic"]) == [
        "y",
        "x",
    ]


def test_one_labelled_epoch_takes_one_row_of_the_run():
    run = table("run", id="7|7|7|8", j="1|0|1|1")
    dataset = build(table("labels", id="7", h="0", j="0"), run, id="id")
    assert left_out(dataset) == [("run", 2)]
    assert together(dataset.criteria[""].cluster) == [[0, 1, 2], [3]]


def test_without_an_id_an_overlap_that_matters_is_asked_about():
    labelled = table("labels", h="1|0", j="1|0")
    run = table("run", j="1|1|0|1")
    assert refusal(labelled, run).field == "overlap"
    dataset = build(labelled, run, overlap="yes")
    assert sorted(dataset.criteria[""].judges["j"].passed) == [0, 1, 1, 1]
    assert left_out(build(labelled, run, overlap=False)) == []
    large = build(labelled, table("run", j="|".join("10" * 10)))
    assert left_out(large) == []
    assert any("no id" in reading for reading in large.readings)
    assert left_out(build(labelled, table("run", j="1|1|1"))) == []


def test_files_that_disagree_on_the_verdicts_of_the_same_ids_are_questioned():
    labelled = table("a.csv", id="1|2|3|4", h="1|1|1|1", j="1|1|1|1")
    run = table("b.csv", id="1|2|3|4|5", j="0|0|0|1|1")
    assert refusal(labelled, run, id="id").field == "judge"
    items = build(labelled, run, id="id", judge="b:j").criteria[""]
    assert pairs(items) == [(1, 0), (1, 0), (1, 0), (1, 1), (M, 1)]


def test_files_of_one_shape_are_stacked():
    first, second = table("a", h="1|", j="1|0", s="GPT  4|x"), table("b", H="0", J="1", S="gpt 4")
    items = build(first, second, system="s").criteria[""]
    assert pairs(items) == [(1, 1), (M, 0), (0, 1)]
    assert names(items.system) == ["GPT  4", "x", "GPT  4"]
    assert list(zip(names(items.file), items.row_numbers, strict=True)) == [
        ("a", 1),
        ("a", 2),
        ("b", 1),
    ]
    assert left_out(build(first, first)) == [("a (2)", 1), ("a (2)", 2)]
    assert refusal(first, table("c", h="1", j="1"), system="s").field == "system"


def test_spelling_does_not_split_a_label_or_a_slice():
    data = table(h="Pass.|PASS|pass", j="1|1|1", topic="Caf\u00e9|cafe\u0301|\uff43af\u00e9.")
    items = build(data, slice="topic").criteria[""]
    assert items.human.passed.tolist() == [1, 1, 1]
    assert len(items.slices["topic"].names) == 1


def test_a_join_lists_unmatched_and_repeated_keys():
    judged = table("judge", id="7.0|8|9|9|10||11", j="1|0|1|0|0|1|1")
    human = table("human", id="10|10|7|9|12||11", h="1|0|0|1|1|1|1")
    dataset = build(human, judged, id="id")
    items = dataset.criteria[""]
    assert pairs(items) == [(0, 1), (M, 0), (M, 0), (M, 1), (1, 1)]
    assert names(items.file) == ["human", "judge", "judge", "judge", "human"]
    assert items.row_numbers.tolist() == [3, 2, 5, 6, 7]
    assert items.cluster is None
    assert {(n.file, n.reason[:12], *n.row_numbers, *n.examples) for n in dataset.notes} == {
        ("human", "id repeats, ", 1, 2, "10"),
        ("judge", "id repeats, ", 3, 4, "9"),
        ("human", "id repeats i", 4, "9"),
        ("human", "id is not fo", 5, "12"),
        ("human", "id is blank,", 6),
    }


def test_a_join_on_two_columns_and_the_system():
    judged = table("out/judge.v2.csv", q="1|1|1", a="x||x", s="m|m|n", label="1|0|0")
    human = table("human.csv", key="1|1|1", a="x|x|", s="N|M|m", label="0|1|1")
    items = build(
        judged,
        human,
        human="data/HUMAN.csv:label",
        judge="label",
        id=["q", "a", "key"],
        system="s",
    ).criteria[""]
    assert items.human.passed.tolist() == [1, 1, 0]
    assert items.judges["label"].passed.tolist() == [1, 0, 0]
    assert names(items.ids) == ["x / 1", " / 1", "x / 1"]


def test_a_join_that_cannot_work_says_why():
    judged = table("judge", id="1|2", j="1|0")
    assert refusal(judged, table("human", id="1|2", h="1|0")).field == "id"
    assert "no id column" in refusal(judged, table("human", h="1|0"), id="id").problem
    assert '"a"' in refusal(judged, table("human", id="a|b", h="1|0"), id="id").problem
    assert "share their id" in refusal(judged, table("human", id="1|1", h="1|0"), id="id").problem
    assert "other:j" in refusal(judged, table("other", id="1", j="1"), human="j", id="id").problem


def test_a_file_for_each_rater():
    ann, bob = table("ann", id="1|2", label="1|0"), table("bob", id="2|3", label="1|1")
    roles = Roles.parse(rater=["ann:label", "bob:label"], id="id")
    items = build_dataset([ann, bob], roles).criteria[""]
    assert items.raters["bob:label"].passed.tolist() == [M, 1, 1]
    assert items.human.passed.tolist() == [1, U, 1]


def test_long_form_by_rater_counts_the_repeated_verdict_once():
    long = table(id="1|1|2|2|3|4|4", who="a|B|b|A||a|a", h="1|1|0|1||1|0", j="1|pass|0|0|1|1|0")
    dataset = build(long, id="id", rater_name="who")
    items = dataset.criteria[""]
    assert {name: said.passed.tolist() for name, said in items.raters.items()} == {
        "a": [1, 1, M, U],
        "B": [1, 0, M, M],
    }
    assert pairs(items) == [(1, 1), (U, 0), (M, 1), (U, M)]
    assert items.cluster is None
    assert left_out(dataset) == []
    assert refusal(long, rater_name="who").field == "id"


@pytest.mark.parametrize("seed", range(5))
def test_long_form_equals_wide(seed):
    rng = np.random.default_rng(seed)
    wide = {"id": [*range(10)] * 2, "on": ["tone"] * 10 + ["facts"] * 10}
    wide |= {name: rng.integers(0, 2, 20).tolist() for name in ("ann", "bob", "gpt", "opus")}
    long = [
        {
            "id": wide["id"][i],
            "on": wide["on"][i],
            "who": r,
            "h": wide[r][i],
            "by": j,
            "j": wide[j][i],
        }
        for i in range(20)
        for r in ("ann", "bob")
        for j in ("gpt", "opus")
    ]
    shuffled = read_columns([long[i] for i in rng.permutation(80)])
    common = {"id": "id", "criterion": "on", "pass_label": 1}
    found = build(shuffled, rater_name="who", judge_name="by", **common).criteria
    for criterion, part in (("tone", slice(10)), ("facts", slice(10, 20))):
        items = found[criterion].take(np.argsort(list(map(int, names(found[criterion].ids)))))
        said = {name: one.passed.tolist() for name, one in {**items.raters, **items.judges}.items()}
        assert said == {name: wide[name][part] for name in ("ann", "bob", "gpt", "opus")}


def test_criteria_have_their_own_classes_and_are_not_clusters():
    data = table(id="1|1|2|2", on="Safe|style|safe|style", h="yes|1|no|5", j="1|2|0|4")
    criteria = build(data, id="id", criterion="on", pass_from=4).criteria
    assert criteria["Safe"].classes.names == ("yes", "no")
    assert criteria["style"].classes.points == (1, 2, 3, 4, 5)
    assert pairs(criteria["Safe"]) == [(1, 1), (0, 0)]
    assert pairs(criteria["style"]) == [(0, 0), (1, 1)]
    assert criteria["style"].cluster is None


def test_clusters_come_from_ids_and_from_the_column():
    data = table(id="1|1|2|3|||4", doc="|a|a||||b", s="m|n|m|m|m|m|m", h=[1] * 7, j=[1] * 7)
    by_id = build(data, id="id", system="s").criteria[""].cluster
    assert together(by_id) == [[0, 1], [2], [3], [4], [5], [6]]
    by_both = build(data, id="id", cluster="doc").criteria[""].cluster
    assert together(by_both) == [[0, 1, 2], [3], [4], [5], [6]]
    assert build(table(id="||1", h="1|1|1", j="1|1|1"), id="id").criteria[""].cluster is None


@pytest.mark.parametrize("seed", range(10))
def test_connecting_two_groupings_is_their_transitive_closure(seed):
    first, second = np.random.default_rng(seed).integers(0, 45, (2, 60))
    linked = (first[:, None] == first) | (second[:, None] == second)
    for _ in range(6):
        linked = linked @ linked
    joined = connect(first, second)
    assert np.array_equal(joined[:, None] == joined, linked)


def test_keys_whose_product_passes_32_bits():
    ids = list(range(70_000))
    judged = table("judge", a=ids, b=ids[::-1], j=[1, 0] * 35_000)
    human = table("human", a=[69_999, 5], b=[0, 5], h=[1, 1])
    dataset = build(judged, human, id=["a", "b"])
    assert np.flatnonzero(dataset.criteria[""].human.passed == 1).tolist() == [69_999]
    assert left_out(dataset) == [("human", 2)]


def test_too_many_groups_are_refused():
    data = table(id=list(range(3000)), h=[1] * 3000, j=[1] * 3000)
    for role in ("criterion", "system", "slice", "stratum"):
        assert refusal(data, **{role: "id"}).field == role


def test_an_unknown_column_lists_near_matches():
    error = refusal(table(h="1", verdict="1"), judge="verdit")
    assert error.field == "judge"
    assert 'Did you mean "verdict"?' in error.problem


def test_take_by_mask_or_indices():
    items = build(table(h="1||0", j="1|1|", t="a|b|c"), slice="t").criteria[""]
    for part in (items.take(np.array([0, 2])), items.take(items.human.level >= 0)):
        assert pairs(part) == [(1, 1), (0, M)]
        assert names(part.slices["t"]) == ["a", "c"]
        assert part.row_numbers.tolist() == [1, 3]


@pytest.mark.parametrize("layout", ["join", "labelled and run"])
@pytest.mark.parametrize("seed", range(25))
def test_every_row_is_used_or_left_out_exactly_once(seed, layout):
    rng = np.random.default_rng(seed)

    def made_up(name, size, *columns):
        ids = ["0", *rng.choice(["", *map(str, range(1, 90))], size - 1).tolist()]
        cells = {"id": ids, "on": ["x", *rng.choice(["x", "y"], size - 1).tolist()]}
        verdicts = [["1", "0", "1", "0", "1", "", "oops!"][int(i or 0) % 7] for i in ids]
        labels = ["1", *rng.choice(["1", "0", "skip"], size - 1).tolist()]
        own = {"j": verdicts, "h": labels}
        # Each row carries its own number, so that its use can be traced from the items.
        return table(
            name, **cells, **{c: own[c] for c in columns}, **{name: list(range(1, size + 1))}
        )

    run = made_up("run", 50, "j")
    labels = made_up("labels", 25, "h") if layout == "join" else made_up("labels", 25, "h", "j")
    dataset = build(run, labels, id="id", criterion="on", slice=["run", "labels"])
    used = []
    for items in dataset.criteria.values():
        for in_run, in_labels in zip(*map(names, items.slices.values()), strict=True):
            rows = [("labels", in_labels), ("run", in_run)]
            rows = [(file, int(row)) for file, row in rows if row != "(blank)"]
            used += rows if layout == "join" else rows[:1]
    every = [(file, row + 1) for file, size in dataset.rows_read.items() for row in range(size)]
    assert dataset.rows_read == {"run": 50, "labels": 25}
    assert sorted(used + left_out(dataset)) == sorted(every)
