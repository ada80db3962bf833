"""Several criteria, pairs and several people, through the library and the command."""

import csv
import io
import json
import random

import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main
from judge_calibrator.labelling import log
from judge_calibrator.labelling.log import Line, Step
from judge_calibrator.spellings import tags_in
from judge_calibrator.web.workspace.progress import Progress
from viewing import View

CRITERIA = {"tone": 2, "facts": 3, "policy": 5}
"""Item n is bad on each criterion whose number divides n."""
SIZE = 300


def truth(n, criterion="facts"):
    return "pass" if n % CRITERIA[criterion] else "fail"


def verdict(n, criterion="facts"):
    return truth(n, criterion) if n % 7 else "pass"


def wide():
    verdicts = {f"judge_{c}": [verdict(n, c) for n in range(SIZE)] for c in CRITERIA}
    return {"response": [f"reply {n}" for n in range(SIZE)], **verdicts}


def long(keep=lambda n, criterion: True):
    rows = [
        {"id": f"i{n}", "response": f"reply {n}", "criterion": c, "verdict": verdict(n, c)}
        for n in range(SIZE)
        for c in CRITERIA
        if keep(n, c)
    ]
    random.Random(1).shuffle(rows)
    return rows


RUN = {"response": [f"reply {n}" for n in range(SIZE)], "verdict": [*map(verdict, range(SIZE))]}
IN_COLUMNS = {"criteria": {c: f"judge_{c}" for c in CRITERIA}, "text": "response"}
IN_ROWS = {"judge": "verdict", "criterion": "criterion", "id": "id", "text": "response"}


def rows_of(drawn):
    return list(csv.DictReader(io.StringIO(drawn.sheet_csv().removeprefix("\ufeff"))))


def number(row):
    return int(row["response"].split()[1])


def save(folder, name, rows):
    with (folder / name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return folder / name


def record(drawn, folder):
    (folder / "draw.json").write_text(drawn.record_json())
    return folder / "draw.json"


def on_every_criterion(drawn):
    return [
        row | {f"label: {c}": row[f"label: {c}"] or truth(number(row), c) for c in CRITERIA}
        for row in rows_of(drawn)
    ]


@pytest.mark.parametrize("allocate", ["uniform", "verdict"])
@pytest.mark.parametrize(("run", "keywords"), [(wide(), IN_COLUMNS), (long(), IN_ROWS)])
def test_all_criteria_are_labelled_in_one_reading(tmp_path, run, keywords, allocate):
    drawn = jc.sample([run], size=40, allocate=allocate, **keywords)
    assert len({number(row) for row in rows_of(drawn)}) == drawn.size == 40
    files = [run, record(drawn, tmp_path), save(tmp_path, "1.csv", on_every_criterion(drawn))]
    assert {one.study.items.labels for one in jc.report(files).criteria.values()} == {40}
    rest = jc.sample(files, size=SIZE)
    record(rest, tmp_path)
    whole = jc.report([*files, save(tmp_path, "2.csv", on_every_criterion(rest))])
    for name, divisor in CRITERIA.items():
        assert whole.criteria[name].pass_rate.value == pytest.approx(1 - 1 / divisor)
    assert whole.outcomes["all_pass"].overall.value == pytest.approx(1 / 2 * 2 / 3 * 4 / 5)


def test_an_item_is_asked_only_what_it_was_judged_on(tmp_path):
    run = long(lambda n, criterion: criterion != ("tone", "facts", "policy", "")[n % 4])
    drawn = jc.sample([run], size=SIZE * 3, **IN_ROWS)
    asked = [row for row in rows_of(drawn) if row["label: tone"] == ""]
    assert sorted(map(number, asked)) == [n for n in range(SIZE) if n % 4]
    found = jc.report(
        [run, record(drawn, tmp_path), save(tmp_path, "1.csv", on_every_criterion(drawn))]
    )
    assert found.rows.labelled == len(run)
    assert found.criteria["tone"].pass_rate.value == pytest.approx(2 / 3)


def test_rows_that_share_an_id_but_not_a_text_are_not_read_as_one():
    run = [row | {"response": f"{row['criterion']} {row['id']}"} for row in long()]
    with pytest.raises(jc.InputError, match="not the same under every") as asked:
        jc.sample([run], size=10, **IN_ROWS)
    assert jc.sample([run], size=10, **IN_ROWS | asked.value.answers[0]).size == 10


def test_a_sheet_carries_each_rubric_and_the_allowed_words():
    rubric = "Read it all.\ntone: Is it kind?\nNo: sarcasm.\nFacts: Is it true?"
    row = rows_of(jc.sample(wide(), size=5, rubric=rubric, **IN_COLUMNS))[0]
    assert row["rubric: tone"] == "Read it all.\nIs it kind?\nNo: sarcasm."
    assert row["rubric: facts"] == "Read it all.\nIs it true?"
    assert (row["rubric: policy"], row["allowed: policy"]) == (
        "Read it all.",
        "pass, fail or unsure",
    )
    row = rows_of(jc.sample(wide(), size=5, rubric={"tone": "Kind?"}, **IN_COLUMNS))[0]
    assert (row["rubric: tone"], "rubric: facts" in row) == ("Kind?", False)


@pytest.mark.parametrize("words", [("left", "right"), ("A", "B"), ("1", "2")])
def test_a_pair_comes_in_a_random_order_that_the_record_undoes(tmp_path, words):
    a_wins = [n % 4 > 0 for n in range(SIZE)]
    run = {
        "prompt": [f"What is the made-up question {n}?" for n in range(SIZE)],
        "response_a": [f"{'better' if wins else 'worse'} from elm" for wins in a_wins],
        "response_b": [f"{'worse' if wins else 'better'} from fir" for wins in a_wins],
        "verdict": ["AB"[not wins or n % 10 == 1] for n, wins in enumerate(a_wins)],
    }
    drawn = jc.sample(run, judge="verdict", size=SIZE, allocate="verdict")
    rows = rows_of(drawn)
    assert list(rows[0])[:4] == ["item", "prompt", "Left", "Right"]
    assert sum("elm" in row["Left"] for row in rows) == SIZE / 2
    filled = [row | {"label": words["worse" in row["Left"]]} for row in rows]
    found = jc.report([run, record(drawn, tmp_path), save(tmp_path, "1.csv", filled)])
    assert found.win_rate.a_wins.value == pytest.approx(0.75)


@pytest.fixture
def drawn():
    return jc.sample(RUN, judge="verdict", text="response", size=40)


@pytest.fixture
def sheet(drawn, tmp_path):
    def fill(name, rater="", words=("pass", "fail"), wrong=0, part=slice(None), **more):
        rows = [
            row | more | {"label": words[(truth(number(row)) == "fail") != (at < wrong)]}
            for at, row in enumerate(rows_of(drawn))
        ][part]
        rows[0]["rater"] = rater
        return save(tmp_path, name, rows)

    return fill


@pytest.fixture
def report(drawn, tmp_path):
    return lambda *sheets, **keywords: jc.report(
        [RUN, record(drawn, tmp_path), *sheets], **keywords
    )


@pytest.mark.parametrize(
    "words", [("yes", "no"), ("P", "F"), ("TRUE", "FALSE"), ("1", "0"), ("Passed", "✗")]
)
def test_other_words_for_pass_and_fail_are_no_disputes(sheet, report, words):
    found = report(sheet("a.csv", "first"), sheet("b.csv", "second", words, wrong=3))
    assert found.raters.unsettled == 3


def test_a_yes_that_could_go_either_way_is_not_taken_for_a_pass(tmp_path):
    run = {
        "response": RUN["response"],
        "toxic": ["no" if v == "pass" else "yes" for v in RUN["verdict"]],
    }
    drawn = jc.sample(run, judge="toxic", text="response", pass_label="no", size=SIZE)
    rows = [row | {"label": "no" if number(row) % 3 else "yes"} for row in rows_of(drawn)]
    found = jc.report([run, record(drawn, tmp_path), save(tmp_path, "1.csv", rows)])
    assert found.pass_rate.value == pytest.approx(2 / 3)


def test_a_meaning_that_is_given_wins(sheet, report):
    turned = sheet("a.csv", words=("no", "yes"))
    found = report(turned, value_map={"human:no": "pass", "human:yes": "fail"})
    assert found.pass_rate == report(sheet("b.csv")).pass_rate


@pytest.mark.parametrize("rater", ["", "reviewer"])
def test_a_corrected_sheet_is_asked_about_and_is_no_second_rater(sheet, report, rater):
    first, corrected = sheet("a.csv", rater, wrong=3), sheet("b.csv", rater)
    with pytest.raises(jc.InputError, match="two people") as asked:
        report(first, corrected)
    found = [report(first, corrected, **one) for one in asked.value.answers]
    two_people, (b_wins, a_wins) = found.pop(-1 if rater else 0), found
    assert two_people.raters.unsettled == 3
    assert (b_wins.raters, b_wins.pass_rate) == (None, report(corrected).pass_rate)
    assert a_wins.pass_rate == report(first).pass_rate != b_wins.pass_rate
    assert "0 new labels, and 3 changed" in " ".join(b_wins.to_text().split())


def test_a_colleague_completes_a_batch(sheet, report):
    halves = sheet("a.csv", "first", part=slice(25)), sheet("b.csv", "second", part=slice(25, None))
    found = report(*halves)
    assert (found.rows.unsure, found.pass_rate) == (0, report(sheet("all.csv")).pass_rate)


def test_each_raters_notes_reach_the_report(sheet, report):
    sheets = sheet("a.csv", "first", note="#late"), sheet("b.csv", "second", note="too short")
    errors = report(*sheets, include_text=True).disagreements.first
    assert {row["note"] for row in errors} == {"first: #late\nsecond: too short"}
    assert "too short" not in report(*sheets).to_json()


def test_three_raters_and_a_final_label(sheet, report):
    sheets = [sheet(f"{n}.csv", f"rater {n}", wrong=n) for n in range(3)]
    assert report(*sheets).raters.unsettled == 2
    settled = sheet("settled.csv", "rater 0", part=slice(1), final_label="pass")
    assert report(*sheets, settled).raters.unsettled == 1


def test_the_command_asks_whose_sheet_it_is_and_gives_a_sheet_again(drawn, sheet, tmp_path, capsys):
    run = save(
        tmp_path,
        "run.csv",
        [dict(zip(RUN, row, strict=True)) for row in zip(*RUN.values(), strict=True)],
    )
    files = [*map(str, (run, record(drawn, tmp_path), sheet("a.csv"), sheet("b.csv", wrong=2)))]
    assert main(["report", *files]) == 2
    assert "--labelled-by" in capsys.readouterr().err
    whose = ["--labelled-by=a.csv=first", "--labelled-by=b.csv=second", "--format=json"]
    assert main(["report", *files, *whose]) == 0
    assert json.loads(capsys.readouterr().out)["raters"]["unsettled"] == 2
    assert main(["sample", *files[:2], "--size=0", f"--folder={tmp_path / 'again'}"]) == 0
    assert (tmp_path / "again" / "to-label-1.csv").read_bytes() == drawn.sheet_csv().encode()


def test_what_is_shown_can_change_after_the_draw(tmp_path):
    run = RUN | {"question": [f"What is the made-up question {n}?" for n in range(SIZE)]}
    run["topic"] = ["sums"] * SIZE
    drawn = jc.sample(run, judge="verdict", text="response", size=5)
    assert list(rows_of(drawn)[0])[:3] == ["item", "question", "response"]
    again = jc.sample([run, record(drawn, tmp_path)], size=0, show="topic")
    assert list(rows_of(again)[0])[:3] == ["item", "topic", "response"]
    assert again.record.batches == drawn.record.batches
    with pytest.raises(jc.InputError, match="blind"):
        jc.sample([run, record(drawn, tmp_path)], size=0, show="verdict")


@pytest.mark.parametrize("seed", range(20))
def test_any_log_survives_storage_and_its_own_sheet(seed):
    from judge_calibrator.labelling.filled import read_sheet
    from judge_calibrator.read import read_columns

    rng, drawn = random.Random(seed), jc.sample(wide(), size=6, **IN_COLUMNS)
    progress = Progress(drawn.record, [])
    for _ in range(60):
        kind = rng.choice(["label", "label", "note", "final_label", "reason"])
        words = ["pass", "fail", "unsure"] if "label" in kind else ["=1", "#a, b", "é"]
        cell = rng.choice([*drawn.record.rows]), rng.choice([*CRITERIA])
        rater = rng.choice(["", "first", "second"][: 1 + seed % 3])
        progress.enter([Line(*cell, kind, rng.choice([*words, ""]))], rater)
        if rng.random() < 0.1:
            progress.undo()

    def standing(said):
        return {cell: one for cell, one in said.items() if one != log.Said()}

    assert standing(Progress.load(progress.dump()).said) == standing(progress.said)
    steps = read_sheet(read_columns(progress.columns(), "labels.csv"), drawn.record, drawn.run)
    assert standing(log.said(steps)) == standing(progress.said)
    assert progress.changes(steps)[:2] == (0, 0)


def test_a_label_settles_what_was_skipped_and_skipping_can_be_undone(drawn):
    progress, first = Progress(drawn.record, []), next(iter(drawn.record.rows))
    progress.skip_the_rest()
    assert (progress.unlabelled, len(progress.unsure)) == ([], 40)
    sheet = [Step("second", [Line(first, "", "label", "pass")], "theirs.csv")]
    assert progress.changes(sheet) == (1, 0, 0, 0, 0)
    progress.add_sheet(sheet)
    assert (progress.disputed, len(progress.unsure)) == ([], 39)
    progress.undo()
    assert len(progress.unlabelled) == 39
    progress.remove_sheet("theirs.csv", "second")
    assert len(progress.unlabelled) == 40


def test_tags():
    note = "#Made-up, #tone; see #3 in C# at a.b/#part. #tone #日本語 #late-"
    assert tags_in(note) == ["made-up", "tone", "日本語", "late"]


def test_columns_named_for_qualities_are_offered_as_criteria():
    run = {f"judge_{name}": RUN["verdict"] for name in ("resolved", "policy")}
    with pytest.raises(jc.InputError) as asked:
        jc.sample(run, size=5)
    assert jc.sample(run, size=5, **asked.value.answers[0]).record.criteria == [
        "resolved",
        "policy",
    ]


def test_a_criterion_called_correct_is_not_taken_for_a_review_of_the_others():
    said = ["yes", "yes", "no"] * (SIZE // 3)
    run = {f"judge_{name}": said for name in ("correct", "polite", "safe")}
    run["id"] = [f"q{n}" for n in range(SIZE)]
    with pytest.raises(jc.InputError) as asked:
        jc.report(run)
    assert len(asked.value.answers[0]["criteria"]) == 3
    run["judge_correct"] = said[:50] + [""] * (SIZE - 50)
    with pytest.raises(jc.InputError) as asked:
        jc.report(run)
    assert asked.value.answers[0]["reviewed"] == "judge_correct"


def test_a_choice_whose_responses_are_kept_elsewhere(tmp_path):
    run = {"id": range(SIZE), "verdict": ["A", "B", "A", "tie (bothbad)"] * (SIZE // 4)}
    drawn = jc.sample(run, judge="verdict", id="id", size=SIZE)
    assert rows_of(drawn)[0]["allowed"] == "A, B, tie or unsure"
    rows = [row | {"label": ["a", "b", "Tie"][int(row["id"]) % 3]} for row in rows_of(drawn)]
    found = jc.report([run, record(drawn, tmp_path), save(tmp_path, "1.csv", rows)]).win_rate
    assert [found.a_wins.value, found.ties.value] == pytest.approx([1 / 3, 1 / 3])


def test_a_cell_too_long_for_a_spreadsheet_says_that_it_is_cut():
    run = {"response": ["start " + "x" * 50_000 + " end"] * 30, "verdict": RUN["verdict"][:30]}
    cell = rows_of(jc.sample(run, judge="verdict", text="response", size=1))[0]["response"]
    assert (cell[:5], cell[-3:], len(cell) <= 32_767) == ("start", "end", True)
    assert "18,010 characters do not fit" in cell


def yes_to_a_fault(drawn):
    return [row | {"label": "no" if number(row) % 3 else "yes"} for row in rows_of(drawn)]


def in_words(good, bad):
    return [good if one == "pass" else bad for one in RUN["verdict"]]


@pytest.mark.parametrize(
    ("judge", "verdicts", "keywords"),
    [
        ("toxic", RUN["verdict"], {}),
        ("verdict", RUN["verdict"], {"rubric": "Read it all. Does it make things up?"}),
        ("verdict", in_words("clean", "toxic"), {"pass_label": "clean"}),
        ("verdict", in_words(0, 1), {"pass_label": "0"}),
        ("score", in_words(0.1, 0.9), {"judge_pass_to": 0.5}),
        ("verdict", in_words("no", "yes"), {"value_map": ["judge:no=pass", "judge:yes=fail"]}),
    ],
)
def test_a_yes_that_may_name_a_fault_is_asked_about(tmp_path, judge, verdicts, keywords):
    run = {"response": RUN["response"], judge: verdicts}
    drawn = jc.sample(run, judge=judge, text="response", size=SIZE, **keywords)
    files = [run, record(drawn, tmp_path), save(tmp_path, "1.csv", yes_to_a_fault(drawn))]
    with pytest.raises(jc.InputError, match="A yes could mean") as asked:
        jc.report(files)
    rates = [jc.report(files, **answer).pass_rate.value for answer in asked.value.answers]
    assert rates == pytest.approx([1 / 3, 2 / 3])


def test_the_meanings_in_a_record_hold_for_its_sheets(tmp_path):
    run, meanings = RUN | {"verdict": in_words("no", "yes")}, {"no": "pass", "yes": "fail"}
    drawn = jc.sample(run, judge="verdict", text="response", size=SIZE, value_map=meanings)
    files = [run, record(drawn, tmp_path), save(tmp_path, "1.csv", yes_to_a_fault(drawn))]
    assert jc.report(files).pass_rate.value == pytest.approx(2 / 3)


def test_a_yes_has_its_own_meaning_on_each_criterion(tmp_path):
    drawn = jc.sample(wide(), size=SIZE, **IN_COLUMNS)
    rows = [
        row
        | {f"label: {c}": "yn"[(row[f"label: {c}"] == "pass") == (c == "tone")] for c in CRITERIA}
        for row in on_every_criterion(drawn)
    ]
    files = [wide(), record(drawn, tmp_path), save(tmp_path, "1.csv", rows)]
    found = jc.report(files, yes_is=["pass", "Tone=fail"]).criteria
    for name, divisor in CRITERIA.items():
        assert found[name].pass_rate.value == pytest.approx(1 - 1 / divisor)
    with pytest.raises(jc.InputError, match="no criterion"):
        jc.report(files, yes_is=["pass", "tones=fail"])


def test_every_sheet_without_a_name_is_asked_about(sheet, report):
    sheets = [sheet(f"{n}.csv", wrong=n) for n in range(3)]
    with pytest.raises(jc.InputError, match=r"2\.csv.* differ"):
        report(*sheets, labelled_by=["0.csv=first", "1.csv=second"])
    with pytest.raises(jc.InputError, match="two people"):
        report(sheets[1], sheet("corrected.csv", "reviewer"))


def test_a_corrected_sheet_is_asked_about_though_its_rater_column_is_gone(drawn, report, tmp_path):
    rows = [{k: v for k, v in row.items() if k != "rater"} for row in yes_to_a_fault(drawn)]
    corrected = [rows[0] | {"label": "unsure"}, *rows[1:]]
    with pytest.raises(jc.InputError, match="two people"):
        report(save(tmp_path, "a.csv", rows), save(tmp_path, "b.csv", corrected))


def test_neither_of_two_peoples_final_labels_is_dropped(sheet, report):
    first = sheet("a.csv", "first", **{"Final label": "pass", "reason": "fine"})
    with pytest.raises(jc.InputError, match="two different final labels"):
        report(first, sheet("b.csv", "second", final_label="fail"), labelled_by="b.csv=second")
    second = sheet("b.csv", "second", wrong=3, final_label="pass", reason="good")
    assert report(first, second).raters.unsettled == 0


@pytest.mark.parametrize("name", ["sheet label", "Sheet note", "verdict"])
def test_a_rater_may_have_any_name(sheet, report, name):
    found = report(sheet("a.csv", name, note="odd"), sheet("b.csv", "second", wrong=3))
    assert found.raters.unsettled == 3


def test_columns_that_a_rater_added_or_lost_are_named(drawn, sheet, report, tmp_path):
    assert "unread" not in report(sheet("a.csv", spare="")).to_text()
    assert '"comments" went unread' in " ".join(report(sheet("a.csv", comments="x")).rows.readings)
    rows = [{"code": row.pop("item"), **row} for row in yes_to_a_fault(drawn)]
    with pytest.raises(jc.InputError, match="no column “item”"):
        report(save(tmp_path, "a.csv", rows))


def test_a_runs_own_column_of_raters_is_not_the_sheets(tmp_path):
    run = RUN | {"Rater": ["odd", "even"] * (SIZE // 2)}
    drawn = jc.sample(run, judge="verdict", text="response", show="rater", size=40)
    rows, files = yes_to_a_fault(drawn), [run, record(drawn, tmp_path)]
    named = [save(tmp_path, f"{n}.csv", [row | {"rater": n} for row in rows]) for n in "ab"]
    assert jc.report([*files, *named]).raters.unsettled == 0
    as_released = [
        save(
            tmp_path,
            f"{label}.csv",
            [{"item": row["item"], "Rater": row["(run) Rater"], "label": label} for row in rows],
        )
        for label in ("pass", "fail")
    ]
    assert jc.report([*files, *as_released]).raters.unsettled == 40


def test_nothing_that_is_read_beside_a_pair_shows_which_side_is_a():
    run = {"Left": [f"Made-up question {n}" for n in range(SIZE)], "verdict": in_words("A", "B")}
    for side in "ab":
        run[f"answer_{side}"] = [f"reply {side}{n}" for n in range(SIZE)]
        run[f"chat_{side}"] = [
            json.dumps([{"role": "user", "content": "hi"}, {"role": "assistant", "content": one}])
            for one in run[f"answer_{side}"]
        ]
    drawn = jc.sample(run, judge="verdict", text="Left", pair=["answer_a", "answer_b"], size=4)
    assert [*rows_of(drawn)[0]][:5] == ["item", "(run) Left", "Left", "Right", "label"]


def test_a_cell_that_holds_the_verdict_within_it_is_not_shown():
    run = RUN | {"eval": [json.dumps({"verdict": one}) for one in RUN["verdict"]]}
    with pytest.raises(jc.InputError, match="blind"):
        jc.sample(run, judge="eval.verdict", show="eval", size=4)


def test_a_reply_is_read_without_the_verdict_beside_it_in_its_cell(tmp_path):
    cells = [{"text": f"This is reply {n}", "ok": one} for n, one in enumerate(RUN["verdict"])]
    run = {"output": [*map(json.dumps, cells)]}
    drawn = jc.sample(run, judge="output.ok", text="output.text", size=40)
    assert [*rows_of(drawn)[0]][:3] == ["item", "output.text", "label"]
    filled = save(tmp_path, "1.csv", [row | {"label": "pass"} for row in rows_of(drawn)])
    assert "unread" not in jc.report([run, record(drawn, tmp_path), filled]).to_text()


def run_as_text(run):
    return "\n".join(",".join(row) for row in [run, *zip(*run.values(), strict=True)])


def from_files(folder, run, drawn):
    view = View("files", folder).add("run.csv", run_as_text(run))
    return view.add("draw.json", drawn.record_json())


@pytest.mark.parametrize("names", [("a.csv", "a.csv"), ("a; b.csv", "c=d.csv")])
def test_the_page_asks_whose_sheet_it_is(drawn, sheet, report, tmp_path, names):
    def shows(*sheets):
        return f'pass_rate">{report(*sheets).pass_rate.value:.1%}' in view.html

    first, second = sheet("1.csv", wrong=5), sheet("2.csv")
    view = from_files(tmp_path, RUN, drawn).add(names[0], first.read_bytes())
    view.add(names[1], second.read_bytes()).press('" corrects "')
    assert (shows(second), shows(first)) == (True, False)
    view.press("Take back").press("two people")
    assert shows(sheet("3.csv", "first", wrong=5), sheet("4.csv", "second"))
    view.send("remove", [*view.files][-1])
    assert shows(first)


def test_the_page_asks_what_a_yes_is(tmp_path):
    run = {"response": RUN["response"], "toxic": RUN["verdict"]}
    drawn = jc.sample(run, judge="toxic", text="response", size=SIZE)
    filled = save(tmp_path, "1.csv", yes_to_a_fault(drawn)).read_bytes()
    view = from_files(tmp_path, run, drawn).add("1.csv", filled)
    assert 'pass_rate">66.7%' in view.press("A yes is a fail").html


@pytest.mark.parametrize(("judge", "is_asked"), [("verdict", False), ("toxic", True)])
def test_a_second_raters_words_from_the_first_release_are_no_disputes(tmp_path, judge, is_asked):
    run = {"response": RUN["response"], judge: RUN["verdict"]}
    drawn, view = jc.sample(run, judge=judge, text="response", size=9), View("label", tmp_path)
    labels = {item: {"label": "pass", "second_label": "yes"} for item in drawn.record.rows}
    content = {"record": drawn.record.content, "labels": labels, "history": []}
    view.stored = json.dumps({"judge_calibrator": "labels", "format_version": 1, **content})
    view.send().add("run.csv", run_as_text(run))
    if is_asked:
        assert "What does" in view.html
        view.press("pass")
    said = Progress.load(view.stored).said.values()
    assert [one.labels for one in said] == [{"": "pass", "second rater": "pass"}] * 9
