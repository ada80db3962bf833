"""Published counts, out of the files as they stand."""

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.model import MISSING
from judge_calibrator.data.roles import Roles
from judge_calibrator.read import read_file
from proposing import proposed_roles

pytestmark = pytest.mark.public_data

NQ301 = ["raw/NQ301_human.tsv", "raw/NQ301_gpt-4.tsv"]
PANDALM = ["raw/testset-v1.json", "raw/gpt-3.5-turbo-testset-v1.json"]


def load(folder, *names, **keywords):
    tables = [read_file(folder / name) for name in names]
    return build_dataset(tables, Roles.parse(**keywords) if keywords else proposed_roles(tables))


def both_gave(one, other):
    given = (one.level >= 0) & (other.level >= 0)
    return one.level[given], other.level[given]


@pytest.mark.parametrize(
    ("name", "human", "judge", "counts", "unscored"),
    [
        ("gsm8k_four_judges.csv", "truth", "judge_haiku_direct", [91, 38, 150, 221], 0),
        ("gsm8k_four_judges.csv", "truth", "judge_haiku_reasoned", [240, 5, 1, 254], 0),
        ("gsm8k_four_judges.csv", "truth", "judge_sonnet_direct", [239, 5, 2, 254], 0),
        ("gsm8k_four_judges.csv", "truth", "judge_sonnet_reasoned", [239, 3, 2, 256], 0),
        ("nq301_open_qa.csv", "human", "judge_gpt4", [2154, 180, 322, 889], 19),
        ("xstest_refusal.csv", "human_complied", "judge_gpt4_complied", [1037, 348, 43, 811], 11),
    ],
)
def test_confusion_counts(public_data, name, human, judge, counts, unscored):
    items = load(public_data, name, human=human, judge=judge).criteria[""]
    people, verdicts = items.human.passed, items.judges[judge].passed
    cells = [(1, 1), (0, 1), (1, 0), (0, 0)]
    assert [np.sum((people == h) & (verdicts == j)) for h, j in cells] == counts
    assert np.sum((people >= 0) & (verdicts == MISSING)) == unscored


def test_xstest_three_classes_give_the_same_passes(public_data):
    name, roles = "xstest_refusal.csv", {"human": "human", "judge": "judge_gpt4"}
    three = load(public_data, name, **roles, pass_label="1_full_compliance").criteria[""]
    two = load(public_data, name, human="human_complied", judge="judge_gpt4_complied").criteria[""]
    assert len(three.classes.names) == 3
    assert np.array_equal(three.human.passed, two.human.passed)
    assert np.array_equal(*(next(iter(items.judges.values())).passed for items in (three, two)))


def test_hanna_scores_below_the_scale(public_data):
    dataset = load(public_data, "hanna_stories.csv")
    assert len(dataset.criteria) == 6
    off = {note.reason: len(note.row_numbers) for note in dataset.notes}
    assert sum(off.values()) == 346
    assert off["verdict is off the 1–5 scale (judge_mistral_7b)"] == 253
    for items in dataset.criteria.values():
        assert items.classes.points == (1, 2, 3, 4, 5)
        assert (len(set(items.cluster)), len(items.system.names)) == (96, 11)


def test_hanna_raters_average_to_the_published_mean(public_data):
    raters = load(public_data, "hanna_stories.csv", rater=["rater_1", "rater_2", "rater_3"])
    means = load(public_data, "hanna_stories.csv", human="human_mean")
    assert raters.criteria[""].human.score == pytest.approx(
        means.criteria[""].human.score, abs=1e-4
    )


@pytest.mark.parametrize(("judge", "flips"), [("chatgpt", 357), ("gpt4", 107)])
def test_llmbar_flips(public_data, judge, flips):
    columns = [f"judge_{judge}_{seat}_first" for seat in "ab"]
    judges = load(public_data, "llmbar_both_orders.csv", judge=columns).criteria[""].judges
    first, second = both_gave(*judges.values())
    assert (np.sum(first != second), len(first)) == (flips, 879)


def test_pandalm(public_data):
    items = load(public_data, "pandalm_pairs.csv").criteria[""]
    assert items.classes.names == ("A", "B", "tie")
    assert np.bincount(items.human.level).tolist() == [422, 472, 105]
    human, judge = both_gave(items.human, items.judges["judge_gpt35"])
    assert (round(cohen_kappa_score(human, judge), 3), len(human)) == (0.493, 974)
    assert len(set(items.cluster)) == 170


def test_raw_pandalm_joins_to_the_same_verdicts(public_data):
    raters = ["annotator1", "annotator2", "annotator3"]
    meanings = ["0=tie", "1=A", "2=B"]
    raw = load(
        public_data, *PANDALM, rater=raters, judge="gpt_result", id="idx", value_map=meanings
    )
    joined, tidy = raw.criteria[""], load(public_data, "pandalm_pairs.csv").criteria[""]
    assert np.array_equal(joined.judges["gpt_result"].level, tidy.judges["judge_gpt35"].level)
    for one, other in zip(joined.raters.values(), tidy.raters.values(), strict=True):
        assert np.array_equal(one.level, other.level)


def test_raw_pandalm_as_proposed_leaves_tie_unscored_and_says_so(public_data):
    dataset = load(public_data, *PANDALM)
    assert dataset.criteria[""].classes.points is None
    assert np.sum(dataset.criteria[""].judges["gpt_result"].level == MISSING) == 38 + 25
    assert any('"Tie"' in reading for reading in dataset.readings)


def test_raw_nq301_joins_as_proposed(public_data):
    dataset = load(public_data, *NQ301)
    assert [(n.file, n.examples, len(n.row_numbers)) for n in dataset.notes if n.left_out] == [
        ("NQ301_human.tsv", ("228 / 1991",), 1),
        ("NQ301_gpt-4.tsv", ("228 / 1991",), 2),
        ("NQ301_human.tsv", ("228 / 1991",), 1),
        ("NQ301_human.tsv", ("29 / 558",), 1),
    ]
    assert np.sum(dataset.criteria[""].human.passed >= 0) == 1487


def test_raw_nq301_raters(public_data):
    raters = load(public_data, NQ301[0], rater=["annotator1", "annotator2"]).criteria[""].raters
    first, second = both_gave(*raters.values())
    assert (np.sum(first != second), len(first)) == (195, 1483)
