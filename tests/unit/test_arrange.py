"""However the same made-up items are spread over files, the figures are those of one plain file."""

import csv
import io
import re

import pytest

import judge_calibrator as jc
from arranging import CRITERIA, SIDES, as_csv, as_sheet, items, refusal, same, write
from judge_calibrator.options import settings
from judge_calibrator.read import limits
from reading import workbook


@pytest.mark.parametrize("seed", range(3))
def test_a_folder_is_its_files_one_after_another(tmp_path, seed):
    rows = items(seed)
    parts = {f"run/part{n}.csv": as_csv(rows[n::12]) for n in range(12)}
    others = {"run/README.md": "# Notes", "run/_SUCCESS": "", "run/.git/x.csv": "a\n1"}
    write(tmp_path, parts | others | {"run/empty.csv": as_csv(rows).splitlines()[0]})
    found = jc.report(tmp_path / "run", slice="file", **SIDES)
    assert same(found, jc.report(rows, **SIDES))
    assert list(found.rows.files) == list(parts)
    assert set(found.slices["file"]) == {f"part{n}" for n in range(12)}
    assert any("run/README.md" in said for said in found.rows.readings)


@pytest.mark.parametrize("columns", [("id", "verdict", "label"), ("model", "verdict", "label")])
def test_a_copy_in_a_folder_counts_once(tmp_path, columns):
    rows = items(1, 600)
    parts = {f"run/day{n}.csv": as_csv(rows[n::8], *columns) for n in range(8)}
    write(tmp_path, parts | {"run/day3 (1).csv": parts["run/day3.csv"]})
    found = jc.report(tmp_path / "run", **SIDES)
    assert same(found, jc.report(rows, **SIDES))
    assert found.rows.left_out == 75


def test_short_files_that_are_equal_by_chance_are_no_copies(tmp_path):
    rows = items(2, 1200)
    write(tmp_path, {f"{n}/out.csv": as_csv(rows[n::150], "verdict", "label") for n in range(150)})
    found = jc.report(sorted(tmp_path.glob("*/out.csv")), **SIDES)
    assert found.rows.left_out == 0
    assert same(found, jc.report(rows, **SIDES))


def test_two_folders_join_on_their_files_names(tmp_path):
    rows = [row | {"n": at // 10, "id": ""} for at, row in enumerate(items(3))]
    write(tmp_path, {f"ai/t{n}.csv": as_csv(rows[n::10], "n", met="verdict") for n in range(10)})
    write(tmp_path, {f"us/t{n}.tsv": as_csv(rows[n::10], "n", met="label") for n in range(9)})
    write(tmp_path, {"us/t99.csv": "n,met\n0,pass\n"})
    roles = {"judge": "ai:met", "human": "us:met", "sampling": "random"}
    found = jc.report(tmp_path, id=["file", "n"], **roles)
    kept = [row | {"label": row["label"] * (at % 10 < 9)} for at, row in enumerate(rows)]
    assert found.pass_rate.value == pytest.approx(jc.report(kept, **SIDES).pass_rate.value)
    assert found.rows.left_out == 1


def test_a_partitions_folder_gives_its_column(tmp_path):
    rows = items(4)
    for model in ("elm", "fir"):
        own = as_csv([row for row in rows if row["model"] == model], "id", "verdict", "label")
        write(tmp_path, {f"out/model={model}/part-0.csv": own})
    found, plain = (jc.report(data, system="model", **SIDES) for data in (tmp_path / "out", rows))
    assert found.systems["fir"].pass_rate.value == pytest.approx(
        plain.systems["fir"].pass_rate.value
    )


@pytest.mark.parametrize(
    ("limit", "most", "words"),
    [
        ("FILES", 2, "2 files of data"),
        ("FOLDER_DEPTH", 1, "levels"),
        ("FOLDER_ENTRIES", 3, "3 files and"),
    ],
)
def test_a_folder_past_a_limit_is_refused(tmp_path, monkeypatch, limit, most, words):
    write(tmp_path, {f"a/b/{n}.csv": "verdict,label\npass,pass\n" for n in range(3)})
    monkeypatch.setattr(limits, limit, most)
    assert words in str(refusal(tmp_path, **SIDES))


def test_sheets_stack_or_join(tmp_path):
    rows = items(5)
    by_model = {
        m: as_sheet(as_csv([r for r in rows if r["model"] == m], "id", "verdict", "label"))
        for m in ("elm", "fir")
    }
    by_side = {
        s: as_sheet(as_csv(rows, "id", said=n)) for s, n in (("AI", "verdict"), ("Us ", "label"))
    }
    stacked, joined = write(tmp_path, {"a.xlsx": workbook(by_model), "b.xlsx": workbook(by_side)})
    plain = jc.report(rows, system="model", **SIDES)
    every = refusal(stacked, **SIDES).answers[0]
    found = jc.report(stacked, system="sheet", **every, **SIDES)
    assert found.systems["elm"].pass_rate.value == pytest.approx(
        plain.systems["elm"].pass_rate.value
    )
    roles = {"judge": "ai:said", "human": "us:said", "id": "id", "sampling": "random"}
    assert same(jc.report(joined, sheet=["AI", "us"], **roles), jc.report(rows, **SIDES))
    assert refusal(stacked, sheet=["elm", "oak"], **SIDES).field == "sheet"


@pytest.mark.parametrize(
    ("where", "keeps"),
    [
        ("MODEL = Elm", lambda row: row["model"] == "elm"),
        ({"model": ["elm", "fir"]}, lambda row: True),
        (
            ["model!=elm", "tone_verdict=pass"],
            lambda r: r["model"] != "elm" and r["tone_verdict"] == "pass",
        ),
        ("label!=", lambda row: row["label"]),
    ],
)
def test_a_filter_gives_the_figures_of_the_rows_that_it_keeps(where, keeps):
    rows = items(6, 300)
    found, kept = jc.report(rows, where=where, **SIDES), list(filter(keeps, rows))
    assert same(found, jc.report(kept, **SIDES))
    assert (found.rows.read, found.rows.left_out) == (300, 300 - len(kept))


def test_a_filter_tells_names_from_numbers():
    names = ["1.1", "1.10", "007", "7", "7.0", "True", "9007199254740993", "9007199254740992"]
    rows = {"v": names, "verdict": ["pass"] * 8, "label": ["pass"] * 8}
    for value, kept in {"1.1": 1, "007": 1, "7": 2, "1": 1, "9007199254740993": 1}.items():
        assert jc.report(rows, where=f"v={value}", **SIDES).rows.labelled == kept


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("modle=elm", "Did you mean model"),
        ("model=oak", '"elm"'),
        (["model=elm", "model!=elm"], "no row"),
        ("elm", "COL=VALUE"),
    ],
)
def test_a_filter_that_fits_nothing_is_an_error(where, words):
    problem = refusal(items(0), where=where, **SIDES)
    assert (problem.field, words in problem.problem) == ("where", True)


def test_a_filter_must_reach_every_item(tmp_path):
    rows = items(7)
    files = {
        "run.csv": as_csv(rows, "id", "verdict"),
        "labels.csv": as_csv(rows, "id", "model", "label"),
        "both.csv": as_csv(rows[:50], "id", "model", "verdict", "label"),
    }
    run, labels, both = write(tmp_path, files)
    keywords = {"where": "model=elm", "id": "id", **SIDES}
    assert "only some items" in refusal([run, both], **keywords).problem
    (answer,) = refusal([run, labels], **keywords).answers
    found = jc.report([run, labels], **keywords, **answer).rows
    assert found.labelled == sum(bool(row["label"]) and row["model"] == "elm" for row in rows)


def test_files_align_by_position_before_any_filter(tmp_path):
    rows = [row | {"label": row["label"] or "NA"} for row in items(8)]
    files = write(
        tmp_path, {"j.csv": as_csv(rows, "model", "verdict"), "h.csv": as_csv(rows, "label")}
    )
    assert same(jc.report(files, join="position", **SIDES), jc.report(rows, **SIDES))
    found, plain = (
        jc.report(data, where="model=fir", **SIDES, **more)
        for data, more in ((files, {"join": "position"}), (rows, {}))
    )
    assert same(found, plain)
    assert refusal(files, join="position", id="model", **SIDES).field == "id"


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda lines: lines[:-1], "120 and 119 rows"),
        (lambda lines: [lines[0], *lines[2:], lines[1]], '"id" is in another order'),
        (lambda lines: [*lines[:9], "x,pass,more", *lines[9:]], "row 10"),
    ],
)
def test_files_that_may_be_out_of_step_are_refused(tmp_path, spoil, words):
    rows = items(9)
    labels = "\n".join(spoil(as_csv(rows, "id", "label").splitlines()))
    files = write(tmp_path, {"j.csv": as_csv(rows, "id", "verdict"), "h.csv": labels})
    problem = refusal(files, join="position", **SIDES)
    assert (problem.field, words in problem.problem) == ("join", True)


def in_long_form(rows):
    return [
        {
            "id": row["id"],
            "aspect": name,
            "verdict": row[f"{name}_verdict"],
            "label": row[f"{name}_label"],
        }
        for row in rows
        for name in CRITERIA
    ]


@pytest.mark.parametrize("seed", range(3))
def test_criteria_in_columns_equal_criteria_in_rows(tmp_path, seed):
    rows = items(seed)
    long = in_long_form(rows)
    plain = jc.report(long, criterion="aspect", id="id", **SIDES)
    files = write(
        tmp_path,
        {
            "long.csv": as_csv(long[::-1], "id", "aspect", "verdict"),
            "wide.csv": as_csv(rows, "id", tone="tone_label", facts="facts_label", verdict="model"),
        },
    )
    in_one = jc.report(
        rows, criteria={n: (f"{n}_verdict", f"{n}_label") for n in CRITERIA}, sampling="random"
    )
    in_two = jc.report(
        files, criteria=[f"{n}=long.csv:verdict,{n}" for n in CRITERIA], id="id", sampling="random"
    )
    for found in (in_one, in_two):
        assert all(same(found.criteria[name], plain.criteria[name]) for name in CRITERIA)
        assert found.outcomes["all_pass"].overall == plain.outcomes["all_pass"].overall
    assert (in_one.rows.read, in_two.rows.read) == (120, 360)


def test_a_criterions_name_does_not_hide_which_way_its_heading_points():
    rows = {"judge_unsafe": [1, 0] * 20, "human_unsafe": [1, 0, 0, 0] * 10}
    found = jc.report(rows, criteria="safety=judge_unsafe,human_unsafe", sampling="random")
    assert found.pass_rate.refused == "no_pass_rule"


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"criteria": "tone"}, "tone=judge_tone,human_tone"),
        ({"criteria": "tone=verdict,verdict"}, "cannot hold both"),
        ({"criteria": ["a=verdict,label", "b=verdict,label"]}, "every criterion"),
        ({"criteria": ["a=verdict,label", "A=tone_verdict"]}, "twice"),
        ({"criteria": "a=verdict,label", "human": "tone_label"}, "takes the place"),
    ],
)
def test_criteria_that_do_not_fit_are_errors(keywords, words):
    assert words in refusal(items(0), **keywords).problem


def test_a_layout_is_saved_with_the_settings():
    chosen = {
        "criteria": {"a, b": ('x,"y"', "z")},
        "where": ["k!="],
        "sheet": ["A", "B"],
        "header": False,
    }
    saved = settings.loads(settings.dumps(chosen))
    assert jc.options.parse(saved) == jc.options.parse(chosen)
    boxes = jc.options.OPTIONS["criteria"].to_boxes(chosen["criteria"])
    assert jc.options.OPTIONS["criteria"].parse(boxes) == chosen["criteria"]


def test_a_draw_remembers_its_layout(tmp_path):
    rows = items(10, 400)
    columns = ("id", "model", "tone_verdict", "facts_verdict")
    write(tmp_path, {f"run/{n}.csv": as_csv(rows[n::4], *columns) for n in range(4)})
    layout = {"where": "model=elm", "criteria": [f"{n}={n}_verdict" for n in CRITERIA]}
    drawn = jc.sample(tmp_path / "run", id="id", only_criterion="facts", size=60, **layout)
    by_id = {row["id"]: row for row in rows}
    sheet = list(csv.DictReader(io.StringIO(drawn.sheet_csv().lstrip("\ufeff"))))
    assert {by_id[row["id"]]["model"] for row in sheet} == {"elm"}
    filled = [row | {"label": by_id[row["id"]]["tone_verdict"]} for row in sheet]
    kept = write(tmp_path, {"sheet.csv": as_csv(filled), "draw.json": drawn.record_json()})
    labels = {row["id"]: row["label"] for row in filled}
    plain = [
        {"verdict": row["facts_verdict"], "label": labels.get(row["id"])}
        for row in rows
        if row["model"] == "elm"
    ]
    for again in ({}, layout):
        found = jc.report([tmp_path / "run", *kept], **again)
        assert same(found.criteria["facts"], jc.report(plain, **SIDES))
        assert found.rows.read == 400
    further = jc.sample([tmp_path / "run", *kept], size=20).sheet_csv()
    assert labels.keys().isdisjoint(re.findall(r"\bi\d+", further))


def test_records_that_hold_nothing_but_a_list_are_no_dicts_of_columns():
    rows = items(12)
    records = [{"checks": rows[n::40]} for n in range(40)]
    assert jc.report(records, records="checks", **SIDES).rows.read == len(rows)


def test_a_part_whose_verdicts_have_another_heading_is_no_file_of_labels(tmp_path):
    first, second = as_csv(items(13), "id", "verdict", "label"), items(14)
    write(tmp_path, {"a.csv": first, "b.csv": as_csv(second, "id", "label", said="verdict")})
    assert '"said" in place of "verdict"' in refusal(tmp_path, id="id", **SIDES).problem
