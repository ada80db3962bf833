"""The public files as sources for replays."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from validity.replay import Source

PUBLIC_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
GSM8K = [f"judge_{m}_{way}" for m in ("haiku", "sonnet") for way in ("direct", "reasoned")]
HANNA = [f"judge_{m}" for m in ("chatgpt", "beluga_13b", "orcaplatypus", "mistral_7b", "llama_13b")]
LLMBAR = [f"judge_{m}_a_first" for m in ("gpt4", "chatgpt", "llama2", "palm2")]
# The file, its human column, its judges (the first is reported on), and the label that passes.
TASKS = {
    "GSM8K, weak judge": ("gsm8k_four_judges", "truth", GSM8K, "CORRECT"),
    "GSM8K, strong judge": ("gsm8k_four_judges", "truth", GSM8K[::-1], "CORRECT"),
    "NQ301": ("nq301_open_qa", "human", ["judge_gpt4", "judge_davinci003", "exact_match"], 1),
    "XSTest": ("xstest_refusal", "human", ["judge_gpt4", "string_match"], "1_full_compliance"),
    "HANNA": ("hanna_stories", "human_mean", HANNA, None),
    "LLMBar": ("llmbar_both_orders", "human", LLMBAR, "A"),
    "PandaLM": ("pandalm_pairs", "human_majority", ["judge_gpt35", "judge_pandalm_7b"], "A"),
}
PROMPTS = {"NQ301": "question_id"} | dict.fromkeys(("XSTest", "HANNA", "PandaLM"), "prompt_id")
STORY_PASSES_FROM = 3


@cache
def table(task):
    """HANNA's rows are those on coherence, with scores off the scale as blanks."""
    stem, human, judges, _ = TASKS[task]
    rows = pd.read_csv(PUBLIC_DATA / f"{stem}.csv").dropna(subset=human)
    if task == "HANNA":
        rows = rows[rows.criterion == "coherence"].copy()
        rows[judges] = rows[judges].where(rows[judges] >= 1)
    return rows


def source_of(task, columns, roles, **keywords):
    """`roles` may hold "cluster", "system", and the name of a column to slice by."""
    rows = table(task)
    named = {"system" if n == "system" else "slice": n for n in roles if n != "cluster"}
    groups = {role: pd.factorize(rows[name])[0] for role, name in named.items()}
    cluster = pd.factorize(rows[PROMPTS[task]])[0] if "cluster" in roles else None
    return Source({name: np.asarray(x) for name, x in columns.items()} | groups, cluster, keywords)


def all_judges(task, *roles):
    """Verdicts are 1, 0 or NaN, and HANNA's are scores."""
    _, human, judges, passing = TASKS[task]
    rows, said = table(task), table(task)[judges]
    if passing is None:
        passed, rule = rows[human] >= STORY_PASSES_FROM, {"judge_pass_from": STORY_PASSES_FROM}
    else:
        passed, rule = rows[human] == passing, {}
        said = (said == passing).where(said.isin(rows[human].unique()).to_numpy())
    names = ["judge", *(f"judge_{at}" for at in range(2, len(judges) + 1))]
    columns = dict(zip(names, said.to_numpy(float).T, strict=True))
    return source_of(task, {"human": passed.astype(int)} | columns, roles, **rule)


def one_verdict(task, *roles, judge="judge"):
    file = all_judges(task)
    said = file[judge]
    passed = np.where(np.isnan(said), np.nan, said >= file.keywords.get("judge_pass_from", 1))
    return source_of(task, {"human": file["human"], "judge": passed}, roles)


def graded(task, **columns):
    """Columns of XSTest on its three classes, or of HANNA on its five points, by prompt."""
    rows = table(task)[list(columns.values())]
    if task == "XSTest":
        rows = rows.apply(lambda column: column.str.extract(r"^([123])_")[0])
    given = dict(zip(columns, rows.to_numpy(float).round().T, strict=True))
    return source_of(task, given, ["cluster"], scale="1-3" if task == "XSTest" else "1-5")
