"""Lists and keyed objects within JSON. All of the data is made up."""

import json
import random
import tracemalloc

import pytest

from judge_calibrator.errors import InputError
from judge_calibrator.read import limits
from reading import left_out, read, rows_of


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def columns(content, *records, **options):
    text = content if isinstance(content, str) else json.dumps(content)
    names, *rows = rows_of(read(text, records=records, **options))
    return dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))


GAMES = [
    {"q": "a", "games": [{"won": "A"}, {"won": "B"}], "p": [0.8, 0.2]},
    {"q": "b", "games": [], "p": [0.1, 0.9]},
    {"q": "c", "games": [None, {"won": "A"}], "p": [0.5, 0.4]},
    {"q": "d"},
]


def test_paths_into_lists_are_columns_after_the_files_own():
    assert columns(lines(GAMES)) == {
        "q": ["a", "b", "c", "d"],
        "games": ['[{"won":"A"},{"won":"B"}]', "[]", '[null,{"won":"A"}]', ""],
        "p": ["[0.8,0.2]", "[0.1,0.9]", "[0.5,0.4]", ""],
        "games.0.won": ["A", "", "", ""],
        "games.1.won": ["B", "", "A", ""],
        "p.0": ["0.8", "0.1", "0.5", ""],
        "p.1": ["0.2", "0.9", "0.4", ""],
    }


def test_long_lists_list_few_columns_and_answer_to_any():
    chat = [{"role": "user", "text": f"turn {turn}"} for turn in range(200)]
    table = read(lines([{"chat": chat, "vector": [0.5] * 768}, {"chat": chat[:3]}]))
    listed = [f"chat.{place}.{key}" for place in (0, 1, "last") for key in ("role", "text")]
    assert list(table.columns) == ["chat", "vector", *listed]
    assert table.lists == ["chat"]
    assert list(table.head["chat.last.text"]) == ["turn 199", "turn 2"]
    assert table.cells("chat.150.text", [0, 1]) == ["turn 150", ""]
    assert table.cells("chat.-2.text", [0, 1]) == ["turn 198", "turn 1"]
    assert "vector.767" in table.columns
    assert "vector.768" not in table.columns
    assert "chat.150.text" not in list(table.columns)


def test_lists_never_take_a_file_past_the_limit_on_columns():
    record = {f"c{n}": list(range(10)) for n in range(limits.COLUMNS - 5)}
    assert len(read(lines([record, record])).columns) == limits.COLUMNS


def test_labels_that_begin_late_in_a_file_are_listed():
    table = read(lines([{"labels": []}] * 5000 + [{"labels": ["pass"]}]))
    assert list(table.columns) == ["labels", "labels.0"]


def test_names_and_values_become_columns():
    def stat(name, mean, **more):
        sums = dict.fromkeys(("count", "sum", "sum_squared", "min", "max"), 1)
        return {"name": {"name": name, "split": "test", **more}, **sums, "mean": mean}

    typos = {"name": "typos"}
    records = [
        {"stats": [stat("match", 1), stat("tokens", 7), stat("match", 0, perturbation=typos)]},
        {"stats": [stat("tokens", 9), stat("match", 0)]},
    ]
    found = columns(lines(records))
    del found["stats"]
    assert found == {
        "stats.match": ["1", "0"],
        "stats.tokens": ["7", "9"],
        "stats.match@typos": ["0", ""],
    }
    assert read(lines(records)).cells("stats.tokens.mean", [1]) == ["9"]


def test_typed_values_are_unwrapped_and_names_may_hold_dots():
    def span(label, score):
        label = {"key": "eval.score.label", "value": {"stringValue": label}}
        return {"attributes": [label, {"key": "eval.score", "value": {"doubleValue": score}}]}

    found = columns(lines([span("pass", 0.9), span("fail", 0.1)]))
    assert found["attributes.eval.score.label"] == ["pass", "fail"]
    assert found["attributes.eval.score"] == ["0.9", "0.1"]


def test_a_name_with_two_values_gives_neither():
    twice = [{"name": "tone", "value": 1}, {"name": "tone", "value": 0}]
    table = read(lines([{"s": twice[:1]}, {"s": twice}]))
    assert [json.loads(cell) for cell in table.cells("s.tone", [0, 1])] == [1, twice]


def test_each_element_is_a_row_and_childless_records_are_counted():
    table = read(lines(GAMES), records=["none", "games", "p"])
    assert (table.records, table.lists) == ("games", ["games", "p"])
    assert table.row_numbers.tolist() == [1, 1, 3, 3]
    assert left_out(table) == {'"games" is empty or missing': [2, 4]}
    found = columns(lines(GAMES), "games")
    assert found["q"] == ["a", "a", "c", "c"]
    assert found["won"] == ["A", "B", "", "A"]
    assert found["games.position"] == ["0", "1", "0", "1"]
    assert found["p"] == ["0.8", "0.2", "0.5", "0.4"]
    assert found["p.0"] == ["0.8", "0.8", "0.5", "0.5"]


def test_a_file_without_the_list_is_read_as_it_is():
    assert columns(lines(GAMES), "games.moves") == columns(lines(GAMES))
    assert read(lines(GAMES), records=["games.moves"]).records is None


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("form", ["lines", "list", "wrapped"])
def test_two_levels_agree_with_plain_loops(seed, form):
    rng = random.Random(seed)

    def some(make):
        return [make() for _ in range(rng.randrange(4))]

    def turn():
        return {"t": rng.randrange(99), "eval": {"checks": some(lambda: {"c": rng.randrange(99)})}}

    records = [{"meta": {"r": n}, "turns": some(turn)} for n in range(30)]
    expected = [
        (record["meta"]["r"], i, turn["t"], j, check["c"])
        for record in records
        for i, turn in enumerate(record["turns"])
        for j, check in enumerate(turn["eval"]["checks"])
    ]
    text = {"lines": lines, "list": json.dumps, "wrapped": lambda r: json.dumps({"all": r})}[form]
    path = "all." * (form == "wrapped") + "turns.eval.checks"
    found = columns(text(records), path)
    names = "meta.r", "turns.position", "t", "turns.eval.checks.position", "c"
    assert list(zip(*(map(int, found[name]) for name in names), strict=True)) == expected
    table = read(text(records), records=[path])
    childless = sum(not r["turns"] for r in records)
    childless += sum(not t["eval"]["checks"] for r in records for t in r["turns"])
    assert sum(map(len, table.unreadable.values())) == childless
    assert path in read(text(records)).lists


def test_a_name_that_parent_and_element_share_picks_neither():
    records = [{"id": n, "score": 5, "parts": [{"id": "x", "score": 1}]} for n in (1, 2)]
    found = columns(lines(records), "parts")
    assert "score" not in found
    assert (found["parent.score"], found["parts.score"]) == (["5", "5"], ["1", "1"])
    assert (found["id"], found["parts.id"]) == (["1", "2"], ["x", "x"])


def test_lists_side_by_side_are_matched_only_where_their_lengths_agree():
    records = [{"judge": [1, 0], "human": [1, 1], "tags": ["x"]}] * 20
    found = columns(lines([*records, {"judge": [0, 0], "human": [1]}, {"judge": [1]}]), "judge")
    assert found["judge"][-5:] == ["1", "0", "0", "0", "1"]
    assert found["human"][-5:] == ["1", "1", *["list of 1 beside 2"] * 2, ""]
    assert found["tags"][0] == '["x"]'


@pytest.mark.parametrize(
    ("content", "path", "expected"),
    [
        (
            lines([{"by": {"tone": {"ok": 1}, "facts": {"ok": 0}}}, {"by": {"tone": {"ok": 0}}}]),
            "by",
            {"by.key": ["tone", "facts", "tone"], "ok": ["1", "0", "0"]},
        ),
        (
            lines([{"by": {"elm": {"runs": [1, 0]}, "fir": {"runs": [1]}}}, {}]),
            "by.*.runs",
            {"by.key": ["elm", "elm", "fir"], "runs": ["1", "0", "1"]},
        ),
        (
            {"elm": [{"ok": 1}, {"ok": 0}], "fir": [{"ok": 1}]},
            "*",
            {"key": ["elm", "elm", "fir"], "ok": ["1", "0", "1"]},
        ),
        (
            {"elm": {"q1": {"ok": 1}, "q2": {"ok": 0}}, "fir": {"q1": {"ok": 0}}},
            "*.*",
            {"key": ["elm", "elm", "fir"], "value.key": ["q1", "q2", "q1"], "ok": ["1", "0", "0"]},
        ),
        ({"a": "pass", "b": "fail"}, "*", {"key": ["a", "b"], "value": ["pass", "fail"]}),
        ({"runs": [{"rows": [{"ok": 1}]}, {"rows": [{"ok": 0}]}]}, "runs.1.rows", {"ok": ["0"]}),
        (lines([{"runs": [[1, 1], [0, 1]]}] * 2), "runs.last", {"last": ["0", "1", "0", "1"]}),
        ({"ok": 1, "chat": [{"n": 1}, {"n": 2}]}, ".", {"ok": ["1"], "chat.1.n": ["2"]}),
    ],
)
def test_keys_places_and_stars_in_a_path(content, path, expected):
    found = columns(content, path)
    assert {name: found[name] for name in expected} == expected


def test_several_lists_are_asked_about_and_each_answer_reads():
    text = json.dumps({"run": {"task": "t", "hopes": [{"ok": 0}], "checks": [{"ok": 1}] * 2}})
    with pytest.raises(InputError, match="several lists") as raised:
        read(text)
    assert raised.value.field == "records"
    paths = [answer["records"] for answer in raised.value.answers]
    assert paths == ["run.checks", "run.hopes", "run.*"]
    assert [columns(text, path)["ok"] for path in paths] == [["1", "1"], ["0"], ["0", "1", "1"]]
    assert columns(text, "run.checks")["run.task"] == ["t", "t"]


def test_the_fields_around_a_documents_list_are_columns():
    document = {
        "id": "run",
        "setup": {"model": "m"},
        "gold": [1, 0],
        "rows": [{"id": 7}, {"id": 8}],
    }
    assert columns(document) == {
        "id": ["7", "8"],
        "rows.position": ["0", "1"],
        "parent.id": ["run", "run"],
        "setup.model": ["m", "m"],
        "gold": ["1", "0"],
    }


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (
            {"a": [1, 0, 1], "b": [1, 1, 0], "note": "n", "tags": ["x"]},
            {"a": ["1", "0", "1"], "b": ["1", "1", "0"], "note": ["n"] * 3},
        ),
        (
            {"a": dict.fromkeys(range(10), 1), "b": dict.fromkeys(range(10), 0), "note": "n"},
            {"a": ["1"] * 10, "b": ["0"] * 10, "note": ["n"] * 10},
        ),
        ({"columns": [0, 1], "index": [5], "data": [["x", 1]]}, {"0": ["x"], "1": ["1"]}),
        ({"model": "m", "said": [1] * 10}, {"said": ["1"] * 10, "model": ["m"] * 10}),
        ([1, 0.5, None], {"value": ["1", "0.5", ""]}),
        (["pass", None, "fail"], {"value": ["pass", "", "fail"]}),
        ([["q1", "pass"], ["q2", "pass"]], {"column 1": ["q1", "q2"], "column 2": ["pass"] * 2}),
        ([["id", "ok"], ["q1", 1], ["q2", 0]], {"id": ["q1", "q2"], "ok": ["1", "0"]}),
        ({"columns": ["ok"], "rows": [[1], [0]], "n": 2}, {"ok": ["1", "0"], "n": ["2", "2"]}),
        (
            {f"q{n}": "pass" for n in range(10)},
            {"key": [f"q{n}" for n in range(10)], "value": ["pass"] * 10},
        ),
        (
            {"n": 10, "by_id": {f"q{n}": {"ok": 1} for n in range(10)}},
            {"key": [f"q{n}" for n in range(10)], "ok": ["1"] * 10, "n": ["10"] * 10},
        ),
    ],
)
def test_documents_that_hold_no_list_of_records(document, expected):
    assert columns(document) == expected


def test_header_overrules_how_the_first_list_looks():
    assert columns([["id", "ok"], ["q1", 1]], header=False)["column 2"] == ["ok", "1"]
    assert columns([["a", "b"], ["c", "d"]], header=True) == {"a": ["c"], "b": ["d"]}


def test_a_column_that_is_a_cell_short_is_refused():
    with pytest.raises(InputError, match='differ in length: "a" has 12 and "b" has 11'):
        read(json.dumps({"a": [1] * 12, "b": [1] * 11, "note": "n"}))


def test_too_many_keys_point_to_reading_them_as_rows():
    text = lines({"by_id": {f"{n}-{k}": 1 for k in range(700)}} for n in range(3))
    with pytest.raises(InputError, match="2,000 columns") as raised:
        read(text)
    assert len(read(text, **{"records": [raised.value.answers[0]["records"]]}).row_numbers) == 2100


def test_too_many_elements_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 100)
    with pytest.raises(InputError, match='more than 100 elements in "v"'):
        read(lines([{"v": [1] * 60}] * 2), records=["v"])


def test_text_that_looks_like_a_deep_list_is_only_text():
    table = read(lines([{"v": [1]}, {"v": "[" * 5000 + "]" * 5000}, {"v": "[sic]"}]))
    assert list(table.head["v.0"]) == ["1", "", ""]


def test_a_parents_text_is_not_copied_for_each_element():
    text = lines({"text": f"{n} " + "x" * 100_000, "parts": [1] * 2000} for n in range(2))
    read(lines(GAMES), records=["games"])  # so that imports are not measured
    tracemalloc.start()
    table = read(text, records=["parts"])
    cells = table.head["text"], table.cells("text", range(4000)), table.columns["text"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(cells[1]) == 4000
    assert peak < 30 * len(text)
