"""The mean score that humans would give, for graded labels."""

import numpy as np

from judge_calibrator.data.model import MISSING, Items
from judge_calibrator.figures import Estimate, Figure
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.estimands import Estimand
from judge_calibrator.stats.arrays import Codes
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.study.sampling import NO_VERDICTS
from judge_calibrator.study.study import Study

_LABELS_PER_BAND = 15


@frozen
class MeanScore:
    corrected: Figure
    """The mean score that humans would give."""
    judge: Figure
    """The judge's own, uncorrected."""


def applies(study: Study) -> bool:
    return bool(study.items.classes.points and study.items.labels)


def analyse(study: Study) -> MeanScore:
    judge, design = study.items.judge, study.design
    judged: Figure = NO_VERDICTS
    if judge.score is not None and (scored := judge.level >= 0).any():
        weights = design.row_weights[scored]
        judged = Estimate(float(np.average(judge.score[scored], weights=weights)))
    return MeanScore(study.figure(MEAN_SCORE.fit(study)), judged)


def _scores(items: Items) -> Outcome:
    scores, points = items.human.score, items.classes.points
    assert scores is not None
    assert points
    return Outcome.of_scores(scores, points[0], points[-1])


MEAN_SCORE = Estimand(
    lambda study: study.measured(_scores),
    lambda study: None if study.draw.method.is_by_verdict else _bands(study),
)


def _bands(study: Study) -> Codes:
    """The judge's grades, with neighbours joined until each band expects enough labels."""
    level = study.items.judge.level
    expected = study.items.uses(level, level >= 0, 1) * (study.items.labels / study.items.size)
    bands = max(1, int(expected.sum() / _LABELS_PER_BAND))
    band, filled, of_level = 0, 0.0, []
    for labels, left in zip(expected, expected[::-1].cumsum()[::-1], strict=True):
        if min(filled, left) >= _LABELS_PER_BAND and band + 1 < bands:
            band, filled = band + 1, 0.0
        of_level.append(band)
        filled += labels
    return np.where(level < 0, MISSING, np.array(of_level)[np.maximum(level, 0)])
