"""The judges two at a time, on the items that both scored."""

import itertools
from dataclasses import dataclass

import numpy as np

from judge_calibrator.document.blocks import Block, Section, Sentence, Table
from judge_calibrator.document.numbers import out_of
from judge_calibrator.questions.judges.lineup import comparable
from judge_calibrator.stats.binomial import Floats
from judge_calibrator.stats.mcnemar import PairedTest, holm
from judge_calibrator.study import disputes
from judge_calibrator.study.study import Study, once_per_study

TITLE = "Judge against judge"
TOPIC = "Judges"
HINT = ""


@dataclass(frozen=True)
class JudgePair:
    a: str
    b: str
    items: int
    only_a_right: int
    only_b_right: int
    p_value: float
    adjusted_p_value: float
    """Corrected for the number of pairs."""
    better: str | None
    """The one that is clearly right more often, if either is."""


class JudgePairs(list[JudgePair]):
    def describe(self, study: Study) -> list[Block]:
        rows = [
            (
                f"{pair.a} against {pair.b}",
                pair.better or "cannot tell yet",
                f"{pair.only_a_right:,} to {pair.only_b_right:,}, of {pair.items:,}",
                _written(pair.p_value),
                _written(pair.adjusted_p_value),
            )
            for pair in self
        ]
        head = ("Pair", "Right more often", "Alone in being right", "p", "Corrected p")
        method = (
            "Only items on which one judge is right and the other wrong can tell them apart. "
            "p is the chance of so uneven a split between equal judges (McNemar's exact test), "
            "then corrected for the number of pairs (Holm)."
        )
        if study.design.cluster is not None or study.design.reweighted:
            method += " It allows for clusters and the draw's weights; the counts are as labelled."
        clear = sum(pair.better is not None for pair in self)
        said = f"In {out_of(clear, len(self))} pairs, one judge is clearly right more often."
        if not clear:
            said = "No judge is clearly right more often than another."
        detail: list[Block] = [Table("Every pair", head, rows), Sentence(method, "note")]
        return [Sentence(said), Section("Show the tests", detail, folded=True)]


def _written(p_value: float) -> str:
    return f"{p_value:.3g}" if p_value > 1e-300 else "under 1e-300"


def applies(study: Study) -> bool:
    return len(study.items.judges) > 1 and study.labels > 0 and not study.leak


def _siding(study: Study) -> list[Floats]:
    """For each judge and item, the share of raters on its side."""
    human, *said = comparable(study.items.human, *study.items.judges.values())
    votes = disputes.on_classes(study)
    if human is study.items.human.passed:
        human, *said = map(disputes.pass_first, (human, *said))
        votes = disputes.on_passing(study)
    return [disputes.siding_with(human, votes, verdicts) for verdicts in said]


@once_per_study
def analyse(study: Study) -> JudgePairs:
    at, names = study.design.label_positions, list(study.items.judges)
    right = [shares[at] for shares in _siding(study)]
    test, counts, contests = PairedTest(study.design), [], []
    pairs = list(itertools.combinations(range(len(names)), 2))
    for a, b in pairs:
        lead = right[a] - right[b]
        only_a, only_b = np.fmax(lead, 0), np.fmax(-lead, 0)
        counts.append([round(part.sum()) for part in (~np.isnan(lead), only_a, only_b)])
        contests.append(test(only_a, only_b))
    adjusted = holm([contest.p_value for contest in contests])
    return JudgePairs(
        JudgePair(
            names[a],
            names[b],
            items,
            wins,
            losses,
            p_value,
            corrected,
            names[a if lead > 0 else b] if corrected < 1 - study.confidence else None,
        )
        for (a, b), (items, wins, losses), (lead, p_value), corrected in zip(
            pairs, counts, contests, adjusted, strict=True
        )
    )


describe = JudgePairs.describe
