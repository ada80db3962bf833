import csv
import io
import json
import random
import re

import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main
from judge_calibrator.data.headings import in_order_of_versions
from judge_calibrator.web.workspace import made_up_chats
from viewing import View

WORD = ("fail", "pass")
# Human, earlier, revised: 14 fixed, 3 broken and 5 still wrong among 100 labels.
CELLS = {(0, 1, 0): 12, (1, 0, 1): 2, (1, 1, 0): 3, (0, 1, 1): 4, (1, 0, 0): 1}
CELLS |= {(1, 1, 1): 68, (0, 0, 0): 10}
SAID = [cell for cell, count in CELLS.items() for _ in range(count)] * 4
ROLES = {"judge": "verdict", "human": "human", "sampling": "random"}


def rows(version, labelled=True, **more):
    return [
        {"id": f"i{n}", "response": f"made-up reply number {n}", "verdict": WORD[cell[version]]}
        | {"reason": f"reason of version {version}"}
        | ({"human": WORD[cell[0]] * (n < 100)} if labelled else {})
        | {name: cell_of(n) for name, cell_of in more.items()}
        for n, cell in enumerate(SAID)
    ]


def in_one_file(**more):
    return rows(2, old=lambda n: WORD[SAID[n][1]], **more)


def shuffled(found):
    return random.Random(1).sample(found, len(found))


def without(found, *names):
    return [{name: cell for name, cell in row.items() if name not in names} for row in found]


def jsonl(found):
    return "".join(json.dumps(row) + "\n" for row in found)


@pytest.fixture
def save(tmp_path):
    def save(name, found):
        (tmp_path / name).write_text(found if isinstance(found, str) else jsonl(found), "utf-8")
        return str(tmp_path / name)

    return save


def filled_in(drawn, save):
    sheet = csv.DictReader(io.StringIO(drawn.sheet_csv().removeprefix("\ufeff")))
    labels = [f"{r['item']},{WORD[SAID[int(r['response'].split()[-1])][0]]}" for r in sheet]
    return save("draw.json", drawn.record_json()), save("l.csv", "\n".join(["item,label", *labels]))


def counts(result):
    return result.revision.fixed, result.revision.broken, result.revision.still_wrong


def asked(data, **keywords):
    with pytest.raises(jc.InputError) as caught:
        jc.report(data, **keywords)
    return caught.value


def test_a_column_gives_the_counts_the_change_and_each_kind_of_error():
    result = jc.report(in_one_file(), before="old", **ROLES)
    found = result.revision
    assert counts(result) == (14, 3, 5)
    assert found.change.value == pytest.approx(0.11)
    assert found.beyond_chance
    assert found.specificity.before.value == pytest.approx(10 / 26)
    assert found.specificity.change.value == pytest.approx(12 / 26)
    assert found.sensitivity.change.value == pytest.approx(-1 / 74)
    assert result.judges is None
    assert result.pass_rate == jc.report(rows(2), **ROLES).pass_rate
    assert result.to_dict()["revision"]["still_wrong"] == result.table("revision")[0]["still_wrong"]
    for text in (" ".join(result.to_text().split()), result.to_markdown(), result.to_html()):
        assert "more than chance" in text
        assert "flatter" in text
        assert "made-up reply" not in text


def test_with_a_split_only_development_items_are_listed_and_only_the_holdout_is_measured():
    data = in_one_file(split=lambda n: ("dev", "holdout")[n % 2] * (n < 100))
    result = jc.report(data, before="old", split="split", id="id", **ROLES)
    assert counts(result) == (7, 2, 2)
    assert result.revision.change.value == pytest.approx((7 - 1) / 50)
    assert {int(row["id"][1:]) % 2 for row in result.table("revised_items")} == {0}
    assert "There is no holdout" not in result.to_markdown()


@pytest.mark.parametrize("seed", range(4))
def test_going_back_undoes_the_change(seed):
    chance = random.Random(seed).random
    good = [chance() < 0.6 for _ in range(80)]
    data = {name: [WORD[one != (chance() < 0.2)] for one in good] for name in ("a", "b", "human")}
    there, back = (
        jc.report(data, human="human", judge=judge, before=before).revision
        for judge, before in ("ab", "ba")
    )
    assert (there.fixed, there.broken) == (back.broken, back.fixed)
    assert there.change.value == pytest.approx((there.fixed - there.broken) / 80)
    assert there.change.low == pytest.approx(-back.change.high, abs=0.01)


def test_counted_rows_equal_their_items():
    data = [
        {"human": WORD[h], "old": WORD[old], "verdict": WORD[new], "n": count}
        for (h, old, new), count in CELLS.items()
    ]
    result = jc.report(data, before="old", count="n", **ROLES)
    assert counts(result) == (14, 3, 5)
    assert result.revision.change == jc.report(in_one_file(), before="old", **ROLES).revision.change


def test_unscored_verdicts_and_unsure_labels_are_not_compared():
    data = in_one_file()
    data[0]["verdict"], data[1]["old"], data[2]["old"], data[3]["human"] = "", "", "", "unsure"
    found = jc.report(data, before="old", **ROLES).revision
    assert (found.fixed, found.items, found.lost_verdicts, found.gained_verdicts) == (10, 96, 1, 2)
    assert found.change.value == pytest.approx(7 / 96)


def test_a_disputed_item_is_shared_out_and_not_listed():
    data = in_one_file(second=lambda n: WORD[SAID[n][0] ^ (n < 4)] * (n < 100))
    roles = {"judge": "verdict", "rater": ["human", "second"], "sampling": "random"}
    found = jc.report(data, before="old", **roles).revision
    assert (found.fixed, found.items) == (10, 100)
    assert found.change.value == pytest.approx(0.07)
    assert found.specificity.change.value == pytest.approx(10 / 24)


def test_scores_are_compared_on_passing_or_else_on_the_grade():
    data = {"human": [5, 4, 2, 1] * 9, "old": [4, 4, 4, 1] * 9, "verdict": [5, 5, 1, 1] * 9}
    assert counts(jc.report(data, before="old", scale="1-5", pass_from=4, **ROLES)) == (9, 0, 0)
    assert counts(jc.report(data, before="old", scale="1-5", **ROLES)) == (9, 9, 9)


def by_earlier_verdict():
    """All of the earlier fails are labelled, and a quarter of its passes."""
    return in_one_file(human=lambda n: WORD[SAID[n][0]] * (n < 100 or not SAID[n][1]))


def test_a_draw_by_verdict_asks_whose_and_keeps_those_strata():
    roles = {**ROLES, "before": "old", "sampling": "by-verdict"}
    waiting = jc.report(by_earlier_verdict(), **roles)
    assert waiting.revision.change == waiting.pass_rate
    assert waiting.pass_rate.answers[0] == {"drawn_by": "before"}
    result = jc.report(by_earlier_verdict(), drawn_by="before", **roles)
    assert result.pass_rate.value == pytest.approx(0.74)
    assert result.revision.change.value == pytest.approx(0.11)


def test_a_changed_verdict_that_no_label_met_leaves_the_draws_strata_to_weight_by():
    data = in_one_file(verdict=lambda n: WORD[SAID[n][2] if SAID[n][1] else n > 99])
    for row in data:
        row["group"] = row["old"]
    roles = {**ROLES, "sampling": "stratified", "stratum": "group"}
    assert jc.report(data, before="old", **roles).revision.change.value == pytest.approx(0.09)


def test_labels_that_lean_by_the_earlier_verdicts_are_no_random_draw():
    data = [
        {"old": WORD[n % 2], "verdict": WORD[n // 2 % 2], "human": WORD[n % 3 > 0] * (n % 2)}
        for n in range(400)
    ]
    assert "earlier version" in jc.report(data, before="old", **ROLES).pass_rate.reason


@pytest.mark.parametrize(
    ("old", "new"), [("verdict_old", "verdict_new"), ("judge_v1", "judge_v2"), ("before", "after")]
)
def test_plain_headings_are_proposed(old, new):
    data = [{new: r["verdict"], old: r["old"], "human": r["human"]} for r in in_one_file()]
    assert counts(jc.report(data, sampling="random")) == (14, 3, 5)


def test_only_names_that_differ_in_their_version_have_an_order():
    assert in_order_of_versions(["run-v10.csv", "run-v9.csv"]) == [1, 0]
    assert in_order_of_versions(["run-revised.csv", "run.csv"]) == [1, 0]
    assert not in_order_of_versions(["gpt_v1", "claude_v2"])
    assert not in_order_of_versions(["part-1.csv", "part-2.csv"])
    assert in_order_of_versions(["run", "run-v2"]) == [0, 1]
    assert not in_order_of_versions(["run", "run-v1"])
    assert not in_order_of_versions(["run-new", "run-v2"])


@pytest.mark.parametrize("theirs", ["response", "human"])
def test_versions_of_the_outputs_or_the_labels_make_the_columns_two_systems(theirs):
    data = [
        {"verdict_v1": row["old"], "verdict_v2": row["verdict"], "human": row["human"]}
        | {f"{theirs}_v1": row[theirs], f"{theirs}_v2": other[theirs]}
        for row, other in zip(in_one_file(), shuffled(rows(2)), strict=True)
    ]
    try:
        found = jc.report(without(data, theirs), sampling="random").criteria.values()
        assert not any(one.revision for one in found)
    except jc.InputError as question:
        assert question.answers and not any("before" in one for one in question.answers)  # noqa: PT017, PT018


def test_each_criterion_in_columns_has_its_own_earlier_verdicts():
    data = in_one_file(
        old_facts=lambda n: WORD[SAID[n][2]],
        facts=lambda n: WORD[SAID[n][1]],
        human_facts=lambda n: WORD[SAID[n][0]] * (n < 100),
    )
    criteria = {"tone": ("verdict", "human"), "facts": ("facts", "human_facts")}
    found = jc.report(data, criteria=criteria, before=["old", "old_facts"]).criteria
    assert (counts(found["tone"]), counts(found["facts"])) == ((14, 3, 5), (3, 14, 5))
    assert "a column for each" in asked(data, criteria=criteria, before="old").problem


@pytest.mark.parametrize("lacking", [(), ("id",), ("response",)])
@pytest.mark.parametrize("labels_in", [(1,), (2,), (1, 2)])
def test_a_second_file_is_matched_by_id_or_text_in_any_order(save, lacking, labels_in):
    old = save("a.jsonl", without(rows(1, 1 in labels_in), *lacking))
    new = save("b.jsonl", shuffled(without(rows(2, 2 in labels_in), *lacking)))
    for data, before in (([new], old), ([old, new], "a.jsonl"), ([new, old], "a.jsonl:verdict")):
        result = jc.report(data, before=before, reason="reason", include_text=True, **ROLES)
        assert counts(result) == (14, 3, 5)
        assert result.pass_rate == jc.report(rows(2), **ROLES).pass_rate
        assert (result.rows.read, result.rows.left_out, result.rows.unlabelled) == (800, 0, 300)
        assert {row["reason"] for row in result.revision.first} == {"reason of version 2"}


def test_each_file_may_have_a_heading_of_its_own(save):
    old = save("a.jsonl", without(in_one_file(), "verdict"))
    roles = {**ROLES, "judge": "b:verdict", "human": "a:human"}
    assert counts(jc.report(save("b.jsonl", rows(2)), before=f"{old}:old", **roles)) == (14, 3, 5)


def test_two_versions_are_never_stacked(save):
    old, new = save("run-v1.jsonl", rows(1)), save("run-v2.jsonl", rows(2))
    assert counts(jc.report([new, old], sampling="random")) == (14, 3, 5)
    data = [save("a.jsonl", rows(1)), save("b.jsonl", rows(2))]
    first, second, *_ = asked(data, **ROLES).answers
    assert counts(jc.report(data, **ROLES | first)) == (14, 3, 5)
    assert counts(jc.report(data, **ROLES | second)) == (3, 14, 5)
    with pytest.raises(jc.InputError, match="Draw from one"):
        jc.sample(data, judge="verdict")


def test_two_systems_with_the_same_prompts_are_no_revision_whatever_their_names(save):
    def prompted(found):
        pairs = zip(without(found, "response"), range(400), strict=True)
        return [row | {"id": n, "prompt": f"made-up question number {n}"} for row, n in pairs]

    first = save("app-v1.jsonl", prompted(rows(1)))
    result = jc.report([first, save("app-v2.jsonl", prompted(shuffled(rows(2))))], **ROLES)
    assert (result.revision, result.rows.left_out) == (None, 0)
    unlabelled = save("app-v2.jsonl", prompted(rows(2, False)))
    assert "the same ids" in asked([first, unlabelled], **ROLES).problem


@pytest.mark.parametrize("lacking", [(), ("id",)])
def test_two_systems_that_often_answer_alike_are_no_revision(save, lacking):
    later = rows(2, response=lambda n: f"made-up reply number {n}" + " again" * (n % 4 == 0))
    data = [save(f"v{n}.jsonl", without(one, *lacking)) for n, one in ((1, rows(1)), (2, later))]
    assert jc.report(data, **ROLES).revision is None


def test_a_labelled_part_and_a_lacking_verdict_are_no_revision(save):
    labelled = rows(1, human=lambda n: WORD[SAID[n][0]])[:300]
    data = [save("labelled.jsonl", labelled), save("run.jsonl", rows(2, False))]
    assert jc.report(data, **ROLES).revision is None
    crashed = rows(1, False, verdict=lambda n: WORD[SAID[n][1]].upper() * (n > 4))
    assert jc.report([save("a.jsonl", rows(1)), save("b.jsonl", crashed)], **ROLES).revision is None


@pytest.mark.parametrize("name", ["run-v2.jsonl", "again.jsonl"])
def test_with_only_the_labelled_items_judged_again_it_says_what_would_narrow_the_rate(save, name):
    result = jc.report([save("run-v1.jsonl", rows(1)), save(name, rows(2, False)[:100])], **ROLES)
    assert counts(result) == (14, 3, 5)
    assert "Run the revised judge on the 300 items" in result.to_markdown()


def test_new_ids_and_the_judges_own_model_do_not_keep_versions_apart(save):
    old = save("a.jsonl", rows(1, model=lambda n: "small"))
    new = save("b.jsonl", shuffled(rows(2, False, id=lambda n: f"x{n}", model=lambda n: "large")))
    assert counts(jc.report(new, before=old, **ROLES)) == (14, 3, 5)


def test_verdicts_headed_judge_do_not_name_one(save):
    old, new = (save(f"v{n}.jsonl", jsonl(rows(n)).replace('"verdict"', '"judge"')) for n in (1, 2))
    assert counts(jc.report([old, new], **ROLES | {"judge": "judge"})) == (14, 3, 5)


def test_a_pairs_labels_do_not_carry_over_to_swapped_responses(save):
    def pairs(version, first, second):
        text = jsonl(rows(version, version == 1, other=lambda n: f"another made-up reply {n}"))
        text = text.replace('"response"', f'"{first}"').replace('"other"', f'"{second}"')
        return save(f"v{version}.jsonl", text.replace('"pass"', '"A"').replace('"fail"', '"B"'))

    old = pairs(1, "response_a", "response_b")
    assert counts(jc.report([old, pairs(2, "response_a", "response_b")], **ROLES)) == (14, 3, 5)
    assert "not one run" in asked(pairs(2, "response_b", "response_a"), before=old, **ROLES).problem


def test_a_draw_from_the_file_named_as_the_later_keeps_that_order(save):
    old, new = save("v1.jsonl", rows(1, False)), save("v2.jsonl", rows(2, False))
    drawn = jc.sample(new, judge="verdict", text="response", size=400)
    assert counts(jc.report([old, new, *filled_in(drawn, save)])) == (56, 12, 20)


def test_outputs_are_compared_under_another_heading(save):
    old = save("a.jsonl", rows(1))
    other = without(rows(2, False, output=lambda n: f"another system's reply {n}"), "response")
    assert "not one run" in asked(save("b.jsonl", other), before=old, **ROLES).problem
    blank = save("b.jsonl", rows(2, False, response=lambda n: ""))
    assert counts(jc.report(blank, before=old, **ROLES)) == (14, 3, 5)


def test_a_file_that_holds_both_runs_of_the_judge_is_refused(save):
    old, both = save("a.jsonl", rows(1)), save("b.jsonl", rows(1, False) + rows(2, False))
    assert "different verdicts on one item" in asked(both, before=old, **ROLES).problem
    result = jc.report(save("b.jsonl", rows(2, False) * 2), before=old, **ROLES)
    assert (counts(result), result.rows.left_out) == ((14, 3, 5), 400)


def test_a_revised_file_with_another_heading_is_told_so(save):
    new = save("b.jsonl", without(rows(2, False, grade=lambda n: WORD[SAID[n][2]]), "verdict"))
    old = save("a.jsonl", rows(1))
    assert "name its verdicts" in asked(new, before=old, **ROLES).problem
    assert "FILE:COL" in asked(new, before=old, **ROLES | {"judge": "grade"}).problem


def test_two_folders_of_one_run_are_versions_too(save, tmp_path):
    for version in (1, 2):
        (tmp_path / f"v{version}").mkdir()
        save(f"v{version}/first.jsonl", rows(version)[:200])
        save(f"v{version}/second.jsonl", rows(version)[200:])
    assert counts(jc.report([tmp_path / "v1", tmp_path / "v2"], **ROLES)) == (14, 3, 5)


def test_a_labelled_part_of_the_earlier_run_keeps_the_revised_run_whole(save):
    earlier = save("a.jsonl", rows(1)[:100])
    result = jc.report(save("b.jsonl", rows(2, False)), before=earlier, **ROLES)
    assert (counts(result), result.rows.unlabelled) == ((14, 3, 5), 300)


def test_labels_in_a_third_file_serve_both_versions(save):
    labels = save("labels.jsonl", without(rows(1)[:100], "verdict", "response", "reason"))
    data = [save("old.jsonl", rows(1, False)), save("new.jsonl", rows(2, False)), labels]
    assert counts(jc.report(data, id="id", **ROLES)) == (14, 3, 5)
    assert counts(jc.report(data, sampling="random")) == (14, 3, 5)


def test_without_id_or_text_it_asks_about_position(save):
    old, new = (save(f"{n}.jsonl", without(rows(n), "id", "response")) for n in (1, 2))
    (answer,) = asked(new, before=old, **ROLES).answers
    assert counts(jc.report(new, before=old, **ROLES | answer)) == (14, 3, 5)


def test_a_label_does_not_carry_over_to_other_text_and_every_row_is_accounted_for(save):
    later = rows(2, False)
    later[0]["response"], later[1]["id"] = "another reply altogether", "stranger"
    result = jc.report(save("b.jsonl", later), before=save("a.jsonl", rows(1)), **ROLES)
    assert (result.revision.fixed, result.revision.lost_verdicts) == (12, 2)
    left_out = {note.reason[:12]: note.row_numbers for note in result.rows.notes if note.left_out}
    assert {why: [*at] for why, at in left_out.items()} == {
        "text differs": [1],
        "item is not ": [2],
    }
    other = save("c.jsonl", rows(2, False, response=lambda n: f"another system's reply {n}"))
    assert "not one run" in asked(other, before=save("a.jsonl", rows(1)), **ROLES).problem


def test_a_failed_call_counts_for_its_own_version_alone(save):
    old = save("a.jsonl", rows(1, error=lambda n: "timeout" * (n == 0)))
    new = save("b.jsonl", rows(2, error=lambda n: "timeout" * (n in (1, 2))))
    found = jc.report(new, before=old, error="error", **ROLES).revision
    assert (found.gained_verdicts, found.lost_verdicts) == (1, 2)


@pytest.mark.parametrize("allocate", ["uniform", "verdict"])
def test_the_run_that_a_draw_fits_is_the_earlier_one(save, tmp_path, allocate):
    old, new = save("a.jsonl", rows(1, False)), save("b.jsonl", shuffled(rows(2, False)))
    drawn = jc.sample(old, judge="verdict", text="response", size=400, allocate=allocate)
    files = filled_in(drawn, save)
    assert counts(jc.report([new, old, *files])) == (56, 12, 20)
    perfect = save("c.jsonl", rows(0, False))
    assert counts(jc.report([old, new, perfect, *files])) == (76, 0, 0)
    assert counts(jc.report([old, new, perfect, *files], before="b.jsonl")) == (32, 0, 0)
    assert main(["report", old, new, *files, "--revision", str(tmp_path / "out.csv")]) == 0
    assert (tmp_path / "out.csv").read_text("utf-8").count('"broken"') == 12


def shown(view):
    return [int(re.search(rf'revision.{k}">(\d+)', view.html)[1]) for k in ("fixed", "broken")]


def test_the_page_takes_a_revised_file_beside_a_labelled_one(tmp_path):
    view = View("files", tmp_path).add("a.jsonl", jsonl(rows(1))).enter(sampling="random")
    assert "Revised the judge?" in view.send("tab", "Disagreements").html
    view.add("b.jsonl", jsonl(shuffled(rows(2, False))))
    assert shown(view) == [14, 3]
    assert "Download these 3 as CSV" in view.send("read-all").enter(only_kind="broken").html


def test_a_holdout_made_in_the_page_stays_closed_to_a_revision(tmp_path):
    view = View("label", tmp_path).send("sample", made_up_chats.NAME).enter(size="150").send("draw")
    view.press("made-up second rater").press("Read the judge's errors").press("Keep half")
    view.press("Add a made-up revision")
    development = int(re.search(r"Of (\d+) labelled development items", view.html)[1])
    assert f"This rests on {150 - development} holdout labels" in view.html


def test_the_page_asks_about_position_beside_a_draw(tmp_path):
    old, new = (jsonl(without(rows(version, False), "id", "response")) for version in (1, 2))
    view = View("label", tmp_path).add("a.jsonl", old).enter(size="20").send("draw").send("start")
    for _ in range(20):
        view.label("pass")
    view.add("b.jsonl", new).press("same order").press("See what the revision changed")
    assert "This rests on 20 labels" in view.html
    assert "share no column of outputs" in view.html


def test_the_page_says_when_a_file_beside_a_draw_is_not_compared(tmp_path):
    view = View("label", tmp_path).add("a.jsonl", jsonl(rows(1, False))).enter(size="20")
    view.send("draw").send("start")
    for _ in range(20):
        view.label("pass")
    other = rows(2, False, response=lambda n: f"another system's reply {n}")
    assert "Not compared" in view.add("b.jsonl", jsonl(other)).html


def test_the_page_takes_a_revised_file_while_a_draw_is_kept(tmp_path):
    view = View("label", tmp_path).send("sample", made_up_chats.NAME).enter(size="150").send("draw")
    view.press("made-up second rater").press("Add a made-up revision")
    assert "This draw is not from" not in view.html
    fixed, broken = shown(view.press("See what the revision changed"))
    assert fixed > broken
    assert shown(view.reload()) == [fixed, broken]


@pytest.mark.parametrize("resaved", ["", "quoted", "one text changed", "one id with a space"])
def test_long_files_match_alike_whether_or_not_their_bytes_do(tmp_path, resaved):
    """Past 4,096 distinct cells, columns are first compared without being spelled."""
    rows = [(f"i{n}", f"reply {n}", WORD[n % 3 > 0], WORD[n % 5 > 0]) for n in range(5000)]
    old = [
        f"{i},{text},{said},{truth * (n < 300)}" for n, (i, text, said, truth) in enumerate(rows)
    ]
    new = [[i, text, truth] for i, text, _, truth in reversed(rows)]
    if resaved == "quoted":
        new = [[f'"{cell}"' for cell in row] for row in new]
    new[-4][0] += " " * (resaved == "one id with a space")
    new[-4][1] += "!" * (resaved == "one text changed")
    (tmp_path / "old.csv").write_text("\n".join(["id,response,verdict,human", *old]))
    (tmp_path / "new.csv").write_text("\n".join(["id,response,verdict", *map(",".join, new)]))
    keywords = {"judge": "verdict", "human": "human", "id": "id", "text": "response"}
    found = jc.report(tmp_path / "new.csv", before=tmp_path / "old.csv", **keywords).revision
    wrong = sum(said != truth for _, _, said, truth in rows[:300])
    assert (found.fixed, found.broken) == (wrong - (resaved == "one text changed"), 0)
