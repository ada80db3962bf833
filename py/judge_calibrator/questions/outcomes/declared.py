"""The outcomes besides passing. Each is gated by the option `min_` and its key."""

from collections.abc import Callable

import numpy as np

from judge_calibrator.figures import Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.estimands import Estimand
from judge_calibrator.questions.outcomes import mean_score
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.study.annotations import Annotations
from judge_calibrator.study.refusals import NO_PASS_RULE, under_criterion
from judge_calibrator.study.study import Study


@frozen
class Further:
    title: str
    estimand: Estimand
    applies: Callable[[Study], bool]
    is_share: bool = True
    across_criteria: bool = False
    """Whether it is measured once, on `Items.criteria`, and not under each criterion."""


def _passes_all(study: Study) -> Outcome | Refusal:
    """Fréchet's bounds, which meet where every label is settled. A missing label is unsure."""
    criteria = study.items.criteria.values()
    if lacking := [name for name, items in study.items.criteria.items() if not items.passing]:
        return under_criterion(lacking[0], NO_PASS_RULE)
    passes = [Annotations(items).passes for items in criteria]
    least = 1 - np.sum([1.0 - one.least for one in passes], axis=0)
    most = [np.where(c.labelled, one.most, 1) for c, one in zip(criteria, passes, strict=True)]
    return Outcome(np.maximum(least, 0), np.min(most, axis=0))


FURTHER = {
    "mean_score": Further("Mean score", mean_score.MEAN_SCORE, mean_score.applies, is_share=False),
    "all_pass": Further(
        "Passes every criterion",
        Estimand(_passes_all),
        lambda study: bool(study.items.passing and study.items.labels),
        across_criteria=True,
    ),
}
