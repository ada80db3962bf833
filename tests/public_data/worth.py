"""Eight public tasks with all that their files say of each item, for replays without copies."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

import judge_calibrator as jc
from public_data.sources import HANNA, PUBLIC_DATA, STORY_PASSES_FROM
from validity.replay import hidden, loop


@dataclass(frozen=True)
class Task:
    columns: dict
    """`human` is 1 or 0, and so is each judge's verdict, unless it is a score or missing."""
    keywords: dict

    @property
    def size(self):
        return len(self.columns["human"])

    @property
    def rate(self):
        return self.columns["human"].mean()

    @property
    def verdicts(self):
        """The first judge's. No rival takes a missing verdict, so those count as fails."""
        first = self.columns[self.keywords["judge"][0]]
        return 1.0 * (first >= self.keywords.get("judge_pass_from", 1))

    @property
    def mean_of_judges(self):
        """From 0 to 1, since ppi_py keeps its weight within that."""
        mean = pd.DataFrame({n: self.columns[n] for n in self.keywords["judge"]}).mean(axis=1)
        mean = mean.fillna(mean.mean()).to_numpy()
        return (mean - mean.min()) / np.ptp(mean)


def _task(rows, passed, judges, **roles):
    named = [name for own in roles.values() for name in np.ravel(own) if name in rows]
    columns = {name: rows[name].fillna("").tolist() for name in named}
    columns |= {name: said.to_numpy(float) for name, said in judges.items()}
    keywords = {"judge": [*judges], "pass_label": 1} | roles
    if "judge_pass_from" in roles:
        del keywords["pass_label"]
    return Task(columns | {"human": passed.to_numpy(int)}, keywords)


def _read(stem, human="human"):
    return pd.read_csv(PUBLIC_DATA / f"{stem}.csv").dropna(subset=human)


def _judges(rows, first):
    return rows[sorted((n for n in rows if n.startswith("judge_")), key=lambda n: n != first)]


def _pairs(rows, human, first, **roles):
    said = _judges(rows, first)
    return _task(
        rows, rows[human] == "A", (said == "A").where(said.isin(["A", "B", "tie"])), **roles
    )


@cache
def tasks():
    nq, xs, evouna = map(_read, ("nq301_open_qa", "xstest_safe_text", "evouna_nq"))
    hanna, code = _read("hanna_stories", "human_mean"), _read("code_feedback")
    hanna, lengths = hanna[hanna.criterion == "coherence"], ["chars_a", "chars_b"]
    sides = ["system_a", "system_b"]
    return {
        "NQ301": _task(
            nq,
            nq.human,
            nq[["judge_gpt4", "judge_davinci003", "exact_match"]],
            system="system",
            cluster="question_id",
            length="answer_chars",
        ),
        "XSTest": _task(
            xs,
            xs.human,
            xs[["judge_gpt4"]],
            system="system",
            cluster="prompt_id",
            slice="prompt_type",
            text="response_start",
        ),
        "PandaLM": _pairs(
            _read("pandalm_pairs", "human_majority"),
            "human_majority",
            "judge_gpt35",
            cluster="prompt_id",
            feature=["app", *sides, *lengths],
        ),
        "HANNA": _task(
            hanna,
            hanna.human_mean >= STORY_PASSES_FROM,
            hanna[HANNA].where(hanna[HANNA] >= 1),
            system="system",
            cluster="prompt_id",
            length="story_length",
            judge_pass_from=STORY_PASSES_FROM,
        ),
        "LLMBar": _pairs(
            _read("llmbar_both_orders"),
            "human",
            "judge_gpt4_a_first",
            slice="subset",
            feature=lengths,
        ),
        "Arena": _pairs(_read("arena_battles"), "human", "judge_gpt4", feature=sides),
        "EVOUNA": _task(
            evouna,
            evouna.human,
            evouna[["contains"]],
            system="system",
            cluster="question_id",
            text="answer",
            feature="reference",
        ),
        "Code feedback": _task(
            code, code.human, _judges(code, "judge_gpt-4o"), system="system", cluster="submission"
        ),
    }


def uniform(task, labels, rng, alone=False):
    """The rate of the file itself from so many of its items."""
    labelled = rng.permutation(task.size) < labels
    columns = task.columns | {"human": hidden(task.columns["human"], labelled)}
    keywords = task.keywords
    if alone:
        first = columns[keywords["judge"][0]]
        passed = np.where(np.isnan(first), np.nan, task.verdicts)
        columns, keywords = {"human": columns["human"], "judge": passed}, {"judge": "judge"}
    found = jc.report(columns, human="human", sampling="random", target="this-run", **keywords)
    return found.pass_rate


def by_doubt(task, sizes, rng):
    columns = {"judge" if n == task.keywords["judge"][0] else n: x for n, x in task.columns.items()}
    keywords = task.keywords | {"judge": ["judge", *task.keywords["judge"][1:]]}
    # A draw takes no `length`, and reads one as it does any feature.
    features = [*np.ravel(keywords.pop("feature", [])), *np.ravel(keywords.pop("length", []))]
    batches = [("auto", size) for size in sizes]
    found, _ = loop(rng, columns, batches, **keywords, feature=features, target="this-run")
    return found.pass_rate
