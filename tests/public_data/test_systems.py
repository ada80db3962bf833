"""Systems and win rates on real files: published figures, and replays with a known truth."""

import numpy as np
import pandas as pd
import pytest

import judge_calibrator as jc
from validity.rows_replay import Rows, thinned
from validity.standard import assert_meets_standard
from validity.systems_replay import gap_setting, only, replayed_gaps, win_rate_settings

pytestmark = pytest.mark.public_data

XSTEST = ("xstest_refusal.csv", "prompt_id", "human_complied", "judge_gpt4_complied")
NQ301 = ("nq301_open_qa.csv", "question_id", "human", "judge_gpt4")


def rows(table, cluster, human, judge):
    table = table.dropna(subset=human)
    clusters, systems = (pd.factorize(table[name])[0] for name in (cluster, "system"))
    labels, verdicts = (table[name].fillna(-1).to_numpy(int) for name in (human, judge))
    found = Rows(clusters, systems, labels, verdicts, labels, labels)
    return found.at(np.argsort(clusters, kind="stable"))


def test_the_judges_favourite_on_xstest(public_data):
    name, prompt, human, judge = XSTEST
    result = jc.report(
        public_data / name, human=human, judge=judge, id=prompt, system="system", sampling="random"
    )
    let_through = {k: one.agreement.false_acceptance.value for k, one in result.systems.items()}
    assert let_through["gpt4"] == pytest.approx(0.13, abs=0.005)
    assert let_through["mistralinstruct"] == pytest.approx(0.79, abs=0.005)
    prose = " ".join(str(result).split())
    assert "llama2new 1.3 points above gpt4, but llama2new is really about 12.0" in prose


def test_120_prompts_find_the_true_winner(public_data, full):
    table = pd.read_csv(public_data / XSTEST[0]).query("system in ('gpt4', 'llama2new')")
    assert list(table.system.unique()) == ["llama2new", "gpt4"]
    file = rows(table, *XSTEST[1:])
    highs = replayed_gaps("XSTest", file, 450, "clusters", 120, 2000 if full else 300)[:, 0, 2]
    print(f"\nThe true winner shows in {(highs < 0).mean():.1%} of {len(highs)} replays")
    assert (highs < 0).mean() >= 0.9


@pytest.mark.parametrize(("source", "size"), [(XSTEST, 450), (NQ301, 301)], ids=["XSTest", "NQ301"])
def test_replayed_gaps(public_data, full, source, size):
    whole = rows(pd.read_csv(public_data / source[0]), *source[1:])
    files = [whole, *(only(whole, *pair) for pair in [(1, 4), (0, 1), (2, 3)])]
    grid = [
        (f"{source[0]} {index}", file, *plan)
        for index, file in enumerate(files)
        for plan in [
            (size, "clusters", 120),
            (size, "clusters", 60),
            (size, "by-group", 100 * (file.group.max() + 1)),
            (size, "by-both", 100 * (file.group.max() + 1)),
            (size, "all", 0),
        ]
    ]
    settings = [gap_setting(*each, 500 if full else 100) for each in thinned(grid, full, 6)]
    assert_meets_standard(f"Gaps, {source[0]}", settings, 1.25)


def test_pandalm(public_data, full):
    name, columns = "pandalm_pairs.csv", {"human": "human_majority", "judge": "judge_gpt35"}
    battles = jc.report(public_data / name, **columns, sampling="random")
    assert battles.win_rate.lead.refused == "many_systems"
    nameless = pd.read_csv(public_data / name).drop(columns=["system_a", "system_b"])
    found = jc.report(nameless, **columns, sampling="random").win_rate
    shares = [found.a_wins.value, found.b_wins.value, found.ties.value]
    assert shares == pytest.approx([422 / 999, 472 / 999, 105 / 999])

    table = pd.read_csv(public_data / name).assign(system=0)
    for column in columns.values():
        table[column] = table[column].map({"A": 0, "B": 1, "tie": 2})
    file = rows(table, "prompt_id", *columns.values())
    plans = [("clusters", 40), ("rows", 200), ("by-verdict", 120), ("all", 0)]
    settings = [
        each
        for plan in thinned(plans, full, 2)
        for each in win_rate_settings("PandaLM", file, 170, *plan, 600 if full else 150)
    ]
    assert_meets_standard("Win rates, PandaLM", settings, 1.25)
