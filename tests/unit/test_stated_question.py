"""A question that is stated with a draw, and decided batch by batch."""

import csv
import io

import pytest

import judge_calibrator as jc
from gating import Folder
from viewing import View

SIZE = 600
RUN = {
    "response": [f"{'good' if n % 10 else 'bad'} {n}" for n in range(SIZE)],
    "verdict": ["pass" if n % 20 else "fail" for n in range(SIZE)],
}
PAIRED = {name: column * 2 for name, column in RUN.items()}
PAIRED |= {"case": [*range(SIZE)] * 2, "model": ["A"] * SIZE + ["B"] * SIZE}
ROLES = {"judge": "verdict", "text": "response"}
SYSTEMS = ROLES | {"id": "case", "system": "model"}


@pytest.fixture
def labelled(tmp_path):
    def files_of(drawn):
        rows = csv.DictReader(io.StringIO(drawn.sheet_csv().removeprefix("\ufeff")))
        said = {row["item"]: "pass" if "good" in row["response"] else "fail" for row in rows}
        folder, sheet = Folder(tmp_path), {"item": [*said], "label": [*said.values()]}
        record = folder.write(f"{drawn.batch}.json", drawn.record_json())
        return [folder.csv(f"{drawn.batch}.csv", sheet), record]

    return files_of


@pytest.mark.parametrize(
    ("bar", "outcome", "said"), [(0.78, "pass", "at least 78%"), (0.96, "fail", "below 96%")]
)
def test_batches_until_it_is_clear(labelled, bar, outcome, said):
    files = [RUN, *labelled(jc.sample(RUN, min_pass_rate=bar, **ROLES))]
    while not (found := jc.report(files)).decision.is_clear:
        assert "Not clear yet: label the next batch" in found.to_text()[:200]
        further = jc.sample(files)
        assert (further.size, further.decision.outcome) == (25, "inconclusive")
        files += labelled(further)
    decision, gate = found.to_dict()["decision"], jc.gate(files)
    assert decision["outcome"] == gate.outcome == outcome
    assert decision["look"] == gate.look == len(files) // 2 == decision["labels"] / 25
    assert f"Stop, it is clear: the true pass rate is {said}." in found.to_text()[:200]
    assert "It is clear already" in jc.sample(files).to_text()


def test_a_draw_counts_its_looks_and_a_given_one_only_raises_that(labelled):
    files = [RUN, *labelled(jc.sample(RUN, size=20, **ROLES))]
    files += labelled(jc.sample(files, size=20))
    gates = [jc.gate(files, min_pass_rate=0.8, look=look) for look in (None, 1, 5)]
    assert [one.look for one in gates] == [2, 2, 5]
    assert "will count that as look 3" in gates[0].rules[0].reason
    assert "look 2, not 1" in gates[1].notes[0]
    assert "decision" not in jc.report(files).to_dict()


def test_the_question_and_the_target_stay(labelled):
    files = [RUN, *labelled(jc.sample(RUN, min_pass_rate=0.8, target="this-run", **ROLES))]
    assert jc.report(files).target == "this-run"
    assert jc.sample(files, min_pass_rate="80%", target="this-run").batch == 2
    for change in ({"min_pass_rate": 0.7}, {"target": "system"}, {"max_regression": 0.1}):
        with pytest.raises(jc.InputError, match="fixed with its first batch"):
            jc.sample(files, **change)
    with pytest.raises(jc.InputError, match="record sets this"):
        jc.report(files, target="system")


def test_a_comparison_draws_enough_pairs(labelled):
    drawn = jc.sample(PAIRED, max_regression=0.4, baseline="a", **SYSTEMS)
    assert drawn.size == 50
    said = jc.report([PAIRED, *labelled(drawn)]).to_text()
    assert "Stop, it is clear: B is no more than 40 points worse than A." in said


@pytest.mark.parametrize(
    ("data", "keywords", "field"),
    [
        (RUN, ROLES | {"max_regression": 0.03, "baseline": "A"}, "max_regression"),
        (PAIRED, SYSTEMS | {"max_regression": 0.03}, "baseline"),
        (PAIRED, SYSTEMS | {"max_regression": 0.03, "baseline": "C"}, "baseline"),
        (PAIRED, SYSTEMS | {"baseline": "A"}, "baseline"),
    ],
)
def test_a_question_that_does_not_fit_is_refused(data, keywords, field):
    with pytest.raises(jc.InputError) as refused:
        jc.sample(data, **keywords)
    assert refused.value.field == field


def test_the_page_decides_in_every_view(tmp_path):
    def label_a_batch():
        for _ in range(25):
            view.label("pass" if "good " in view.regions["stage"] else "fail")

    view = View("label", tmp_path).add("run.csv", Folder(tmp_path).csv("run", RUN).read_text())
    view.enter(**{"ask-min_pass_rate": "88", "ask-target": "this-run"}).send("draw").send("start")
    label_a_batch()
    assert "Not clear yet" in view.html
    view.press("Label the next batch")
    label_a_batch()
    assert "50 labelled items, at look 2" in view.html
    assert "on these 600 items" in view.html
    assert "50 labelled items, at look 2" in view.press("Open the full report").html
    assert "interval at look 2" in view.send("tab", "Release").html
