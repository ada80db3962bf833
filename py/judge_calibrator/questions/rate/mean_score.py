"""The mean score that humans would give, for graded labels."""

from dataclasses import dataclass

import numpy as np

from judge_calibrator.data.model import MISSING
from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import SCORE, counted
from judge_calibrator.figures import Estimate, Figure
from judge_calibrator.questions.rate.calibration import NO_VERDICTS
from judge_calibrator.questions.rate.headline import ALL_UNSURE, BY_LABEL_ONLY_PLAIN
from judge_calibrator.stats import rates
from judge_calibrator.stats.design import Codes
from judge_calibrator.study.sampling import Sampling
from judge_calibrator.study.study import Study, figure

TITLE = "The mean score"
TOPIC = "Answer"
HINT = ""
_LABELS_PER_BAND = 15


@dataclass(frozen=True)
class MeanScore:
    corrected: Figure
    judge: Figure

    def describe(self, study: Study) -> list[Block]:
        rows = [
            Row("What the judge gives", self.judge, "uncorrected", unit=SCORE, emphasis="faint"),
            Row(
                "What humans would give",
                self.corrected,
                f"the judge, corrected by {counted(study.labels, 'label')}",
                "mean_score",
                SCORE,
                "main",
            ),
        ]
        chart = IntervalChart("Mean score", rows, study.confidence, SCORE)
        if not isinstance(self.corrected, Estimate):
            return [chart]
        said = f"Humans would give a mean score of about {SCORE.write(self.corrected.value)}"
        if isinstance(self.judge, Estimate):
            said += f", where the judge gives {SCORE.write(self.judge.value)}"
        return [Sentence(f"{said}."), chart]


def applies(study: Study) -> bool:
    return bool(study.items.classes.points and study.labels)


def analyse(study: Study) -> MeanScore:
    scores, points = study.items.human.score, study.items.classes.points
    assert scores is not None
    assert points
    judged: Figure = NO_VERDICTS
    if study.judge.score is not None and (scored := study.judge.level >= 0).any():
        weights = study.design.item_weight[study.design.cell[scored]]
        judged = Estimate(float(np.average(study.judge.score[scored], weights=weights)))
    if study.closed or study.method.is_case_control:
        return MeanScore(study.closed or BY_LABEL_ONLY_PLAIN, judged)
    frozen = study.method is Sampling.BY_VERDICT
    design = study.piles if frozen else study.piles_of(study.design_on(_bands(study)))
    found = rates.corrected_mean(design, scores, points[0], points[-1], study.confidence)
    return MeanScore(figure(found.interval if found else None, ALL_UNSURE), judged)


def _bands(study: Study) -> Codes:
    """The judge's grades, with neighbours joined until each band expects enough labels."""
    level = study.judge.level
    expected = np.bincount(level[level >= 0], minlength=1) * (study.labels / study.size)
    bands = max(1, int(expected.sum() / _LABELS_PER_BAND))
    band, filled, of_level = 0, 0.0, []
    for labels, left in zip(expected, expected[::-1].cumsum()[::-1], strict=True):
        if min(filled, left) >= _LABELS_PER_BAND and band + 1 < bands:
            band, filled = band + 1, 0.0
        of_level.append(band)
        filled += labels
    return np.where(level < 0, MISSING, np.array(of_level)[np.maximum(level, 0)])


describe = MeanScore.describe
