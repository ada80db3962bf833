"""Labels on complaints beside a random sample."""

import html
import shlex

import numpy as np
import pytest

import judge_calibrator as jc
from judge_calibrator.cli import main
from viewing import View

COLUMNS = {"judge": "judge", "human": "human"}
PLACE = np.arange(2000)
COMPLAINT = PLACE % 20 == 7
SAMPLED = (PLACE // 20) % 10 == 3
GOOD = np.where(COMPLAINT, (PLACE // 20) % 5 == 0, (PLACE // 20 + PLACE) % 19 != 0)
# The judge cannot see what people complain of, so its verdicts give nothing away.
PASSED = (PLACE * 7 // 3) % 9 != 0


def run(labelled, **columns):
    words = np.array(["fail", "pass"])
    own = {
        "id": PLACE,
        "judge": words[PASSED * 1],
        "human": np.where(labelled, words[GOOD * 1], ""),
    }
    return {name: cells.tolist() for name, cells in (own | columns).items()}


def as_text(columns, rows=PLACE):
    lines = [columns, *([cells[at] for cells in columns.values()] for at in rows)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def by_hand(labelled, picked=COMPLAINT):
    """Each of the four cells' share of the run, times its labels' pass rate."""
    cells = [(picked == side) & (verdict == PASSED) for side in (0, 1) for verdict in (0, 1)]
    return sum(cell.mean() * GOOD[cell & labelled].mean() for cell in cells)


def why(picked=COMPLAINT):
    return np.where(picked, "complaint", np.where(SAMPLED, "random", ""))


MARKS = {
    "complaint": COMPLAINT * 1,
    "flagged": COMPLAINT,
    "thumbs_down": np.where(COMPLAINT, "yes", ""),
    "source": why(),
    "why_labelled": why(),
}


@pytest.mark.parametrize("column", MARKS)
@pytest.mark.parametrize("sampling", [None, "random", "by-verdict", "hand-picked", "unknown"])
def test_the_first_answer_gives_the_stratified_rate(column, sampling):
    rows = run(COMPLAINT | SAMPLED, **{column: MARKS[column]})
    asked = jc.report(rows, **COLUMNS, sampling=sampling).pass_rate
    assert column in asked.reason
    found = jc.report(rows, **COLUMNS, **asked.answers[0]).pass_rate
    assert found.value == pytest.approx(by_hand(COMPLAINT | SAMPLED))
    assert found.low < GOOD.mean() < found.high


def test_a_column_that_says_why_is_no_stratum():
    rows, given = run(COMPLAINT | SAMPLED, source=why()), {"stratum": "source"}
    (answer,) = jc.report(rows, **COLUMNS, **given, sampling="stratified").pass_rate.answers
    found = jc.report(rows, **COLUMNS, **given | answer).pass_rate
    assert found.value == pytest.approx(by_hand(COMPLAINT | SAMPLED))


def test_complaints_that_were_drawn_at_random_are_a_stratum():
    labelled = SAMPLED | (COMPLAINT & (PLACE % 40 == 7))
    rows = run(labelled, thumbs_down=MARKS["thumbs_down"])
    (answer,) = jc.report(rows, **COLUMNS, sampling="by-verdict").pass_rate.answers
    assert answer == {"sampling": "random", "stratum": "thumbs_down"}
    assert jc.report(rows, **COLUMNS, **answer).pass_rate.value == pytest.approx(by_hand(labelled))


def test_no_strata_are_offered_for_complaints_that_were_picked_over():
    judge = np.where(COMPLAINT, GOOD | (PLACE % 3 == 0), PASSED)
    rows = run(SAMPLED | (COMPLAINT & ~judge), complaint=COMPLAINT * 1, judge=judge * 1)
    rows["judge"] = [("fail", "pass")[one] for one in rows["judge"]]
    for given in ({"sampling": "random"}, {"sampling": "random", "picked": "complaint=1"}):
        found = jc.report(rows, **COLUMNS, **given)
        assert found.pass_rate.refused == "picked_unlabelled"
        assert not isinstance(found.pass_rate, jc.Question)
        assert "Label the rest" in " ".join(found.to_text().split())


def test_complaints_alone_are_refused():
    rows = run(COMPLAINT, complaint=COMPLAINT * 1)
    assert jc.report(rows, **COLUMNS).pass_rate.refused == "hand_picked"
    asked = jc.report(rows, **COLUMNS, sampling="random").pass_rate
    assert "No random sample" in asked.reason
    assert not any("picked" in answer or "stratum" in answer for answer in asked.answers)


def test_without_a_run_only_the_random_sample_is_offered():
    kept = np.flatnonzero(COMPLAINT | SAMPLED)
    rows = {name: [cells[at] for at in kept] for name, cells in run(True, source=why()).items()}
    alone, confirmed = jc.report(rows, **COLUMNS, sampling="random").pass_rate.answers
    assert alone == {"sampling": "random", "where": ["source=random"]}
    assert confirmed == {"confirm": ["picked_labels"]}
    exact = jc.report(rows, **COLUMNS, sampling="random", target="this-run").pass_rate
    assert exact.value == pytest.approx(GOOD[kept].mean())


def test_honest_draws_are_answered_whatever_their_columns():
    tagged = np.where(SAMPLED & ~GOOD, "yes", "")
    topics = np.where(SAMPLED, np.array(["complaint", "question"])[PLACE % 2], "")
    for columns in ({"complaint": COMPLAINT * 1}, {"flagged": tagged}, {"kind": topics}):
        found = jc.report(run(SAMPLED, **columns), **COLUMNS, sampling="random").pass_rate
        assert found == jc.report(run(SAMPLED), **COLUMNS, sampling="random").pass_rate


def test_a_flag_that_a_rater_could_have_set_is_mentioned():
    rows = run(COMPLAINT | SAMPLED, flagged=MARKS["thumbs_down"])
    said = " ".join(jc.report(rows, **COLUMNS, sampling="random").to_text().split())
    assert 'stand apart under "flagged"' in said


def test_two_files_of_labels_in_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = run(True)
    labels, judged = ({name: rows[name] for name in ("id", side)} for side in ("human", "judge"))
    (tmp_path / "run.csv").write_text(as_text(judged))
    (tmp_path / "complaints.csv").write_text(as_text(labels, PLACE[COMPLAINT]))
    (tmp_path / "audit.csv").write_text(as_text(labels, PLACE[SAMPLED]))
    files, columns = ["run.csv", "audit.csv", "complaints.csv"], COLUMNS | {"id": "id"}
    answer = jc.report(files, **columns, sampling="random").pass_rate.answers[0]
    words = ["report", *files, *jc.answers.as_options(columns), *shlex.split(answer.options)]
    assert main(words) == 0
    assert f"{by_hand(COMPLAINT | SAMPLED):.1%}" in capsys.readouterr().out


def test_the_answer_can_be_clicked(tmp_path):
    view = View("files", tmp_path).add("run.csv", as_text(run(COMPLAINT | SAMPLED, source=why())))
    view.enter(sampling="hand-picked").press("These were picked")
    assert f"{by_hand(COMPLAINT | SAMPLED):.1%}" in html.unescape(view.html)
    assert view.shows("picked") == ["source=complaint"]


@pytest.mark.parametrize("picked", ["source", "sauce=complaint", "source=complaints", "source=,"])
def test_a_slip_names_the_keyword(picked):
    with pytest.raises(jc.InputError) as raised:
        jc.report(run(COMPLAINT | SAMPLED, source=why()), **COLUMNS, picked=picked)
    assert raised.value.field == "picked"
