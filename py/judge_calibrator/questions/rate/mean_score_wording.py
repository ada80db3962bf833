"""The mean score in words."""

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import SCORE, counted
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.rate.mean_score import MeanScore
from judge_calibrator.study.study import Study

TITLE = "The mean score"
TOPIC = "Answer"
HINT = ""


def describe(found: MeanScore, study: Study) -> list[Block]:
    rows = [
        Row("What the judge gives", found.judge, "uncorrected", unit=SCORE, emphasis="faint"),
        Row(
            "What humans would give",
            found.corrected,
            f"the judge, corrected by {counted(study.items.labels, 'label')}",
            "mean_score",
            SCORE,
            "main",
        ),
    ]
    chart = IntervalChart("Mean score", rows, study.confidence, SCORE)
    if not isinstance(found.corrected, Estimate):
        return [chart]
    said = f"Humans would give a mean score of about {SCORE.write(found.corrected.value)}"
    if isinstance(found.judge, Estimate):
        said += f", where the judge gives {SCORE.write(found.judge.value)}"
    return [Sentence(f"{said}."), chart]
