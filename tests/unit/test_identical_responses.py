import csv
import io
import json
import math
import random

import pytest

import judge_calibrator as jc
from exporting import as_csv
from viewing import View

COLUMNS = {"judge": "verdict", "id": "prompt", "system": "model", "response": "reply"}
WORDS = ["the", "cat", "sat", "upon", "a", "warm", "and", "sunny", "window", "ledge", "today"]


def ab_run(prompts=400, same_of_ten=7):
    """B's own replies are good more often than A's. Each says so where no predictor looks."""
    rng, rows = random.Random(1), []
    for n in range(prompts):
        for model, rate in (("A", 0.6), ("B", 0.8)):
            if model == "A" or n % 10 >= same_of_ten:
                good = rng.random() < rate
                reply = f"Secret reply{'good' if good else 'poor'} {n}{model}."
                verdict = "pass" if good != (rng.random() < 0.15) else "fail"
            rows.append({"prompt": f"p{n}", "model": model, "reply": reply, "verdict": verdict})
    return rows


def truth(row):
    return "pass" if "good" in row["reply"] else "fail"


def labelled(rows, chosen):
    return [row | {"label": truth(row) * (at in chosen)} for at, row in enumerate(rows)]


def once_each(rows, prompts):
    """The places of the distinct replies to the first prompts."""
    return {*{row["reply"]: at for at, row in [*enumerate(rows[: 2 * prompts])][::-1]}.values()}


def report(rows, **keywords):
    return jc.report(rows, **COLUMNS | {"human": "label", "sampling": "random"} | keywords)


def sheet_of(drawn):
    return list(csv.DictReader(io.StringIO(drawn.sheet_csv().removeprefix("\ufeff"))))


def filled(drawn, folder):
    sheet, record = (folder / name for name in drawn.file_names[:2])
    sheet.write_text(as_csv([row | {"label": truth(row)} for row in sheet_of(drawn)]), "utf-8")
    record.write_text(drawn.record_json(), "utf-8")
    return [sheet, record]


def test_whole_prompts_labelled_once_give_the_rates_of_labelling_every_row():
    rows = ab_run()
    once, twice = report(labelled(rows, once_each(rows, 100))), labelled(rows, range(200))
    assert once.pass_rate == report(twice, response=None).pass_rate
    assert (once.rows.labelled, once.rows.shared) == (200, 70)
    assert "People gave 130 labels, and 70 items took" in once.to_html()
    assert "corrected by 130 labels" in once.to_html()


def test_text_shares_no_label_and_neither_does_a_response_without_an_id():
    rows = labelled(ab_run(), once_each(ab_run(), 100))
    assert report(rows, response=None, text="reply").rows.labelled == 130
    unnamed = report(rows, id=None, cluster="prompt")
    assert unnamed.rows.labelled == 130
    assert any("needs an id that names the prompt" in one for one in unnamed.rows.readings)


def with_replies(reply):
    """Both models give `reply(n)`, and only A's rows have labels."""
    rows = [row | {"label": truth(row) * (row["model"] == "A")} for row in ab_run(60, 10)]
    return [row | {"reply": reply(at // 2)} for at, row in enumerate(rows)]


def prose(n):
    return " ".join(random.Random(n).choices(WORDS, k=30 + n))


@pytest.mark.parametrize(
    "reply",
    [
        *(lambda n, cell=cell: cell for cell in ("", "N/A", "[REDACTED]", "<image>", "Error: 429")),
        *(lambda n, end=end: prose(n) + end for end in ("...", "…", " [truncated]", " [...]")),
        lambda n: f"{prose(n)}... (120 more characters)",
        lambda n: prose(n)[:100],
        lambda n: " ".join(prose(n).split()[:20]),
    ],
)
def test_blank_placeholder_and_cut_responses_share_nothing(reply):
    found = report(with_replies(reply)).rows
    assert found.labelled == 60
    assert [note.count for note in found.notes if "shares no label" in note.reason] == [120]


@pytest.mark.parametrize(
    "reply",
    [
        prose,
        lambda n: "ABCD"[n % 4],
        lambda n: f"{n * 7919**7:064x}",
        lambda n: f"{prose(n)[:98]}s.",
        lambda n: f"The log was truncated in {1900 + n}",
    ],
)
def test_whole_responses_share_a_label_whatever_their_length(reply):
    assert report(with_replies(reply)).rows.shared == 60


def test_a_label_stays_within_its_criterion_and_its_prompt():
    rows = with_replies(lambda n: "Yes")
    tone = [row | {"check": "tone"} for row in rows]
    facts = [
        row | {"check": "facts", "label": row["label"] * (at < 40)} for at, row in enumerate(rows)
    ]
    found = report(tone + facts, criterion="check").criteria
    assert (found["tone"].counts.labels, found["facts"].counts.labels) == (120, 40)


def test_twins_that_were_labelled_differently_keep_their_labels():
    rows = labelled(ab_run(), range(200))
    rows[0]["label"], rows[1]["label"] = "pass", "fail"
    assert report(rows).counts == report(rows, response=None).counts


@pytest.fixture
def unread(monkeypatch):
    """A twin's text tells the predictor its label, which would blur what sharing alone does."""
    monkeypatch.setattr("judge_calibrator.data.features.MOST_TEXTS", 0)


def test_rows_drawn_singly_are_weighted_by_how_many_share_the_response():
    """Identical replies are all good and the others all bad, so the true rate is 70% exactly."""
    rows = [row | {"verdict": "pass" if at % 6 < 4 else "fail"} for at, row in enumerate(ab_run())]
    chosen = set(random.Random(2).sample(range(800), 200))
    rows = [
        row | {"label": ("pass" if at % 20 < 14 else "fail") * (at in chosen)}
        for at, row in enumerate(rows)
    ]
    found = report(rows)
    assert found.rows.shared > 80
    assert found.pass_rate.value == pytest.approx(0.7)


def test_too_few_single_rows_to_weight_are_not_shared_and_the_account_says_so(unread):
    rows = [row | {"model": f"{row['model']}{copy}"} for row in ab_run(200, 5) for copy in range(3)]
    rows = [row | {"reply": row["reply"] + "!" * (at % 7 < 2) * at} for at, row in enumerate(rows)]
    rows = labelled(rows, set(random.Random(3).sample(range(1200), 150)))
    found = report(rows)
    assert found.pass_rate == report(rows, response=None).pass_rate
    assert f"{found.rows.unshared} items did not take the label" in found.to_html()


def test_responses_are_shown_only_when_text_is_asked_for():
    rows = labelled(ab_run(), range(200))
    hidden = report(rows)
    assert "Secret" not in hidden.to_html() + json.dumps(hidden.to_dict())
    assert "Secret" in report(rows, include_text=True).to_html()


def test_the_gap_is_the_difference_of_the_rates_and_is_narrower_for_the_responses():
    rows = labelled(ab_run(), range(200))
    found, plain = report(rows), report(rows, response=None)
    a, b = (system.pass_rate.value for system in found.systems.values())
    assert found.gaps[0].value == pytest.approx(a - b, abs=0.01)
    assert found.gaps[0].margin < plain.gaps[0].margin


@pytest.mark.parametrize("dropped", [0, 60])
def test_with_every_item_labelled_the_gap_of_the_run_is_exact(dropped):
    rows = [row for at, row in enumerate(ab_run()) if at % 2 or at >= 2 * dropped]
    a, b = ([truth(row) == "pass" for row in rows if row["model"] == name] for name in "AB")
    gap = report(labelled(rows, range(800)), target="this-run").gaps[0]
    sign = 1 if gap.a == "A" else -1
    exact = sign * (sum(a) / len(a) - sum(b) / len(b))
    assert (gap.value, gap.low, gap.high) == pytest.approx((exact,) * 3)


def test_identical_systems_can_differ_only_on_prompts_not_seen():
    rows = labelled(ab_run(400, 10), range(60))
    gap = report(rows).gaps[0]
    none_of_400 = 1.96**2 / (400 + 1.96**2)
    assert (gap.value, gap.low, gap.high) == pytest.approx((0, -none_of_400, none_of_400), abs=1e-5)
    assert "all identical" in gap.more_labels.reason
    assert report(rows, target="this-run").gaps[0].margin == 0


def test_a_filter_that_drops_the_labelled_twins_is_refused():
    rows = labelled(ab_run(), once_each(ab_run(), 100))
    assert report(rows, where="model=A").rows.labelled == 100
    with pytest.raises(jc.InputError, match="identical response that is kept"):
        report(rows, where="model=B")


def test_without_a_label_where_they_differ_the_gap_is_at_most_the_share_that_does():
    rows = ab_run(400, 10)
    rows[-1]["reply"] = rows[-3]["reply"] = "Another reply."
    gap = report(labelled(rows, range(60)), target="this-run").gaps[0]
    assert (gap.low, gap.high) == pytest.approx((-2 / 400, 2 / 400))
    assert "where their responses differ" in gap.more_labels.reason


def test_the_verdict_goes_by_the_gap_where_noise_in_identical_items_turns_the_rates_round():
    rows = labelled(ab_run(), range(600))
    for at, row in enumerate(rows[:600]):
        row["label"] = "fail" if row["model"] == "B" and at % 20 < 6 else row["label"]
    found = report(rows)
    assert found.systems["A"].pass_rate.value > found.systems["B"].pass_rate.value
    assert "B is better." in found.to_html()


def test_the_gate_holds_the_narrower_gap_to_its_bar(tmp_path):
    rows = ab_run(2000)
    files = [rows, *filled(jc.sample(rows, **COLUMNS, size=300, allocate="gap"), tmp_path)]
    rules = jc.gate(files, baseline="A", max_regression="1%").rules
    (rule,) = (one for one in rules if one.rule == "max_regression")
    assert rule.outcome == "pass"
    assert rule.figure.low == pytest.approx(-jc.report(files).gaps[0].high)


def test_unsure_labels_widen_the_gap_only_where_responses_differ():
    def gap(unsure):
        rows = labelled(ab_run(), range(200))
        return report([r | {"label": "unsure"} if n in unsure else r for n, r in enumerate(rows)])

    assert gap({0, 1, 2, 3}).gaps[0].margin == gap(()).gaps[0].margin < gap({15, 17}).gaps[0].margin


def test_a_later_look_widens_the_gap():
    rows = labelled(ab_run(), range(200))
    assert report(rows, look=3).gaps[0].margin > report(rows).gaps[0].margin


def test_the_gap_in_mean_score_leaves_out_identical_responses_too():
    scores = {"pass": 5, "fail": 2, "": ""}
    rows = [
        row | {name: scores[row[name]] for name in ("label", "verdict")}
        for row in labelled(ab_run(), range(200))
    ]
    found = report(rows, scale="1-5", pass_from=4)
    gap = found.outcomes["mean_score"].gaps[0]
    assert gap.value == pytest.approx(3 * found.gaps[0].value, abs=0.03)
    plain = report(rows, scale="1-5", pass_from=4, response=None)
    assert gap.margin < plain.outcomes["mean_score"].gaps[0].margin


@pytest.mark.parametrize("allocate", ["uniform", "verdict", "gap"])
def test_a_sheet_has_each_response_once_and_its_size_counts_labels(allocate, tmp_path):
    rows = ab_run()
    drawn = jc.sample(rows, **COLUMNS, size=130, allocate=allocate)
    replies = [row["reply"] for row in sheet_of(drawn)]
    assert len(set(replies)) == len(replies) == pytest.approx(130, abs=10)
    prompts = {row["prompt"] for row in rows if row["reply"] in replies}
    assert {row["reply"] for row in rows if row["prompt"] in prompts} == set(replies)
    found = jc.report([rows, *filled(drawn, tmp_path)])
    assert found.rows.labelled == 2 * len(prompts) == len(replies) + found.rows.shared


def test_a_draw_for_a_gap_gives_identical_prompts_only_the_floor(tmp_path):
    rows = ab_run()
    first = jc.sample(rows, **COLUMNS, size=60, allocate="gap")
    second = jc.sample([rows, *filled(first, tmp_path)], size=60)
    assert (first.strata["identical responses"].batch, first.size) == (10, pytest.approx(60, abs=2))
    assert second.strata["identical responses"].batch == 0
    assert not {row["reply"] for row in sheet_of(first)} & {
        row["reply"] for row in sheet_of(second)
    }
    split, agreed = (first.strata[f"{kind} verdicts"] for kind in ("different", "same"))
    odds = (split.batch / split.items) / (agreed.batch / agreed.items)
    assert odds == pytest.approx(math.sqrt(5 / 3), rel=0.15)


def test_a_drawn_label_reaches_its_twin_though_the_row_that_was_read_is_filtered_out(tmp_path):
    rows = ab_run()
    files = [rows, *filled(jc.sample(rows, **COLUMNS, size=130), tmp_path)]
    assert jc.report(files, where="model=B").pass_rate == jc.report(files).systems["B"].pass_rate


def test_a_response_that_changed_since_the_draw_is_noticed(tmp_path):
    rows = ab_run()
    files = filled(jc.sample(rows, **COLUMNS, size=20), tmp_path)
    rows[1]["reply"] = "Another reply."
    with pytest.raises(jc.InputError, match="another run"):
        jc.report([rows, *files])


def test_a_twin_that_has_a_further_criterion_is_read_for_it(tmp_path):
    rows = [row | {"check": "tone"} for row in ab_run(40, 10)]
    rows += [
        row | {"check": "facts"} for row in rows if row["model"] == "B" or row["prompt"] > "p2"
    ]
    drawn = jc.sample(rows, **COLUMNS, criterion="check", size=1000)
    assert drawn.size == 40 + sum(f"p{n}" <= "p2" for n in range(40))


@pytest.mark.parametrize(
    ("change", "field"),
    [({"model": lambda at: "A"}, "system"), ({"prompt": lambda at: f"row-{at}"}, "id")],
)
def test_a_draw_for_a_gap_needs_systems_that_share_prompts(change, field):
    rows = [row | {n: new(at) for n, new in change.items()} for at, row in enumerate(ab_run(50, 0))]
    with pytest.raises(jc.InputError, match="To draw for a gap") as raised:
        jc.sample(rows, **COLUMNS, allocate="gap")
    assert raised.value.field == field


def test_the_page_draws_for_a_gap_and_reports_on_it(tmp_path):
    view = View("label", tmp_path).add("run.csv", as_csv(ab_run(100)))
    view.enter(**COLUMNS, allocate="gap", size="30").send("draw")
    assert "these labels cover 40 items" in view.html
    view.send("start")
    for _ in range(30):
        view.label("pass" if "Secret good" in view.regions["stage"] else "fail")
    assert "corrected by 30 labels" in view.html


@pytest.mark.parametrize("whole_prompts", [True, False])
def test_the_twin_of_a_complaint_does_not_count_as_drawn_at_random(whole_prompts):
    rows, rng = ab_run(2000), random.Random(4)
    complaints = {at for at, row in enumerate(rows) if truth(row) == "fail" and rng.random() < 0.5}
    drawn = once_each(rows, 400) if whole_prompts else set(rng.sample(range(4000), 600))
    rows = [row | {"source": "complaint" * (at in complaints)} for at, row in enumerate(rows)]
    found = report(labelled(rows, drawn | complaints), picked="source=complaint", target="this-run")
    share = sum(truth(row) == "pass" for row in rows) / len(rows)
    assert found.pass_rate.low < share < found.pass_rate.high


@pytest.mark.parametrize(("column", "named"), [("subset", {"slice": "subset"}), ("question", {})])
def test_ids_that_start_again_in_each_subset_share_no_label_between_them(column, named):
    rows = [
        {"prompt": n, column: f"{subset}", "model": model, "reply": "It is B.", "verdict": verdict}
        | {"label": verdict * (subset == "law" and model == "A")}
        for subset in ("law", "sums")
        for n, verdict in enumerate(["pass", "fail"] * 20)
        for model in "AB"
    ]
    found = report(rows, **named)
    assert (found.rows.labelled, found.rows.shared) == (80, 40)
