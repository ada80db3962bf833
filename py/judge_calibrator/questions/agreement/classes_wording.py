"""The confusion matrix, and agreement by class, in charts."""

from judge_calibrator.document.blocks import Block, HeatMap, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import out_of
from judge_calibrator.questions.agreement.classes import ByClass
from judge_calibrator.questions.agreement.pass_fail import THIN_CLASS
from judge_calibrator.spellings import listing
from judge_calibrator.study.study import Study

TITLE = "Class by class"
TOPIC = "Errors"
HINT = ""


def describe(finding: ByClass, study: Study) -> list[Block]:
    rows = [
        Row(
            name,
            finding.agreement[name],
            out_of(counts[index], sum(counts)),
            flag="dead class" if name in finding.dead else "thin" * (0 < sum(counts) < THIN_CLASS),
        )
        for index, (name, counts) in enumerate(zip(finding.names, finding.confusion, strict=True))
    ]
    blocks: list[Block] = [
        HeatMap("Labels against verdicts; the diagonal agrees", finding.names, finding.confusion),
        IntervalChart("The judge agrees, by human label", rows, study.confidence, span=(0, 1)),
    ]
    if finding.dead:
        warning = (
            f"The judge never gets {listing(finding.dead)} right, which the overall agreement "
            "hides. Do not rely on it there: give its prompt examples, or merge the class."
        )
        blocks.insert(0, Sentence(warning, "notice"))
    return blocks
