"""Replays for the gaps: draw clusters from a file of several systems, whose own gaps are true."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
from scipy.stats import studentized_range

from judge_calibrator.data.model import Classes, Groups, Items, Ratings
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.rate import win_rate
from judge_calibrator.questions.systems import gaps
from judge_calibrator.study.settings import Settings
from judge_calibrator.study.study import Study
from validity.rows_replay import draw, made_up, seeded, setting
from validity.standard import Setting


def study_of(rows, labelled, how, classes=("pass", "fail")):
    """The items that a file of these rows gives, without the cost of reading it."""

    def ratings(codes):
        if classes != ("pass", "fail"):
            return Ratings(codes.astype(np.int16), None, None)
        level = np.where(codes < 0, codes, 1 - codes)
        return Ratings(level.astype(np.int16), codes.astype(np.int8), None)

    names = [str(code) for code in range(rows.group.max() + 1)]
    size = len(rows.group)
    items = Items(
        Classes(classes, None),
        ratings(np.where(labelled, rows.human, -1)),
        {"judge": ratings(rows.judge)},
        {},
        cluster=rows.cluster.astype(np.int32),
        system=Groups(rows.group.astype(np.int32), names),
        stratum=None,
        split=None,
        slices={},
        ids=None,
        text=None,
        file=Groups(np.zeros(size, np.int32), ["file"]),
        row_numbers=np.arange(size, dtype=np.int32),
        sides=(0, 1) if classes[0] == "A" else None,
    )
    return Study(items, Settings("by-verdict" if how in ("by-both", "by-verdict") else "random"))


def only(file, *systems):
    kept = file.at(np.isin(file.group, systems))
    cluster, group = (np.unique(x, return_inverse=True)[1] for x in (kept.cluster, kept.group))
    return replace(kept, cluster=cluster, group=group)


def patched(skill, fixed):
    """Two systems with the same responses and verdicts, but for a few failures that one fixes."""
    one = made_up(0.7, skill)
    both = one.at(np.repeat(np.arange(len(one.human)), 2))
    group = np.arange(len(both.human)) % 2
    is_fixed = (group == 1) & (np.random.default_rng(1).random(len(group)) < fixed / 0.3)
    return replace(both, group=group, human=both.human | is_fixed)


# Each system's agreement takes most of the time, and no gap depends on it.
@patch.object(judge_agreement, "measure", lambda study: None)
def replayed_gaps(name, file, clusters, how, count, draws):
    """Draws × pairs × (value, low, high), less the rare draws that are refused."""
    rng, found = seeded(name, clusters, how, count), []
    for rows in file.replays(rng, clusters, draws):
        each = gaps.analyse(study_of(rows, draw(rng, rows, how, count).labelled, how))
        if all(isinstance(gap, Estimate) for gap in each):
            found.append([(gap.value, gap.low, gap.high) for gap in each])
    assert len(found) >= 0.97 * draws
    return np.array(found)


def gap_setting(name, file, clusters, how, count, draws):
    rates = np.bincount(file.group, file.human) / np.bincount(file.group)
    truth = (rates[:, None] - rates)[np.triu_indices(len(rates), 1)]
    found = replayed_gaps(name, file, clusters, how, count, draws)
    return all_pairs_setting(f"{name}, {count} {how} of {clusters}", found, truth, len(rates))


def all_pairs_setting(title, found, truth, systems):
    """Covered means every pair at once. The baseline is Tukey's interval on the true errors."""
    value, low, high = found.transpose(2, 0, 1)
    covered = ((low <= truth) & (truth <= high)).all(axis=1)
    reach = studentized_range.ppf(0.95, systems, np.inf) / 2**0.5
    baseline = 2 * reach * np.sqrt(((value - truth) ** 2).mean(axis=0)).mean()
    return Setting(title, covered.mean(), len(covered), (high - low).mean(), baseline)


def win_rate_settings(name, file, clusters, how, count, draws):
    """`file` has classes 0 (A), 1 (B) and 2 (tie)."""
    a, b, tie = np.bincount(file.human) / len(file.human)
    truths = {"a_wins": a, "b_wins": b, "ties": tie, "lead": a - b}
    rng = seeded(name, clusters, how, count)
    found = [
        win_rate.analyse(
            study_of(rows, draw(rng, rows, how, count).labelled, how, ("A", "B", "tie"))
        )
        for rows in file.replays(rng, clusters, draws)
    ]
    return [
        setting(
            f"{key}: {name}, {count} {how} of {clusters}",
            truth,
            [
                (f.value, f.low, f.high)
                for one in found
                if isinstance(f := getattr(one, key), Estimate)
            ],
        )
        for key, truth in truths.items()
    ]
