"""The judges two at a time, on the items that both scored."""

import itertools

import numpy as np

from judge_calibrator.data.model import Ratings, pass_first
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.judges.lineup import comparable
from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.clusters import counts_at, tally
from judge_calibrator.stats.mcnemar import PairedTest
from judge_calibrator.stats.multiplicity import holm
from judge_calibrator.study import annotations
from judge_calibrator.study.study import Study


@frozen
class JudgePair:
    a: str
    """One judge's name."""
    b: str
    """The other's."""
    items: int
    """Those with a label and both verdicts."""
    only_a_right: int
    """The discordant items on which `a` sides with the humans."""
    only_b_right: int
    """Those on which `b` does."""
    p_value: float
    """Of McNemar's exact test, two-sided."""
    adjusted_p_value: float
    """After Holm's correction for the number of pairs."""
    better: str | None
    """The one that is clearly right more often, if either is."""


JudgePairs = list[JudgePair]


def siding(study: Study, *judges: Ratings) -> list[Floats]:
    """For each judge and item, the share of raters on its side."""
    human, *said = comparable(study.items.human, *judges)
    votes = study.annotations.on_classes
    if human is study.items.human.passed:
        human, *said = map(pass_first, (human, *said))
        votes = study.annotations.on_passing
    return [annotations.siding_with(human, votes, verdicts) for verdicts in said]


def analyse(study: Study) -> JudgePairs:
    at, names = study.design.label_positions, list(study.items.judges)
    right = [shares[at] for shares in siding(study, *study.items.judges.values())]
    test, counts, tests = PairedTest(study.design), [], []
    count = counts_at(study.items.count, at)
    pairs = list(itertools.combinations(range(len(names)), 2))
    for a, b in pairs:
        lead = right[a] - right[b]
        only_a, only_b = np.fmax(lead, 0), np.fmax(-lead, 0)
        counts.append([round(tally(part, count)) for part in (~np.isnan(lead), only_a, only_b)])
        tests.append(test(only_a, only_b))
    adjusted = holm([one.p_value for one in tests])
    return [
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
            pairs, counts, tests, adjusted, strict=True
        )
    ]
