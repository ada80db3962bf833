"""How often the judge gives no verdict, and why that matters."""

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import counted, out_of
from judge_calibrator.questions.agreement.abstention import Abstention
from judge_calibrator.study.study import Study

TITLE = "When the judge gives no verdict"
TOPIC = "Errors"
HINT = ""


def describe(finding: Abstention, study: Study) -> list[Block]:
    if not finding.unscored:
        return [Sentence("The judge gave a usable verdict on every item.")]
    rows = [
        Row(
            "Items decided",
            finding.decided,
            out_of(study.items.size - finding.unscored, study.items.size),
            "decided",
        ),
        Row(
            "Right, among those", finding.accuracy_among_decided, counted(finding.compared, "label")
        ),
    ]
    return [
        Sentence(
            f"{counted(finding.unscored, 'item has', 'items have')} no usable verdict. Such items "
            "are neither passes nor fails: the pass rate treats them as a group of their own, "
            "and agreement leaves them out. A judge can look accurate by skipping hard cases, "
            "so read these two together."
        ),
        IntervalChart("Deciding, and being right", rows, study.confidence),
    ]
