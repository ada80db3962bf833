"""How many items the judge and the humans differ on."""

from judge_calibrator.document.blocks import Block, Sentence
from judge_calibrator.document.numbers import counted
from judge_calibrator.questions.agreement.disagreements import Disagreements
from judge_calibrator.study.study import Study

TITLE = "Disagreements"
TOPIC = "Disagreements"
HINT = ""


def describe(finding: Disagreements, study: Study) -> list[Block]:
    said = f"The judge and the humans differ on {counted(finding.total, 'item')}"
    if finding.omits_disputes:
        said += " on which the raters agree"
    if study.items.passing is None or not finding.total:
        return [Sentence(f"{said}.")]
    false_passes = counted(study.annotations.counts.fp, "false pass", "false passes")
    false_fails = counted(study.annotations.counts.fn, "false fail")
    return [
        Sentence(
            f"{said}, with {false_passes} and {false_fails}. "
            "A pattern among them points to a gap in the judge's prompt, or in the rubric."
        )
    ]
