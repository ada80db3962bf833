"""The split in words: which errors may be read, and what reading the others costs."""

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Section, Sentence
from judge_calibrator.document.numbers import COEFFICIENT, counted, out_of
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.development.development import Development
from judge_calibrator.study.study import Study

_SOURCES = {
    "column": "",
    "made": " Items were dealt out at random by their {}, and land on the same side each time.",
    "examples": " The development items are those of the split that the examples came from.",
}


def describe_development(finding: Development, study: Study) -> list[Block]:
    assert study.splits
    said = (
        f"{counted(finding.labels, 'development label is', 'development labels are')} for reading "
        f"and tuning. All other figures rest on the holdout's {finding.holdout_labels:,}"
    )
    said += ", which was opened." if finding.holdout_opened else ", whose errors are not listed."
    blocks: list[Block] = [Sentence(said + _SOURCES[finding.split].format(study.splits.made_by))]
    if not finding.labels:
        blocks.append(Sentence("To have errors to read, label some development items.", "note"))
    if finding.agreement and study.development:
        agreed, rows = judge_agreement.agreed(study.development), []
        if counts := finding.counts:
            caught, passed = out_of(counts.tn, counts.bad), out_of(counts.tp, counts.good)
            rows += [
                Row("Bad responses caught", finding.agreement.specificity, caught),
                Row("Good responses passed", finding.agreement.sensitivity, passed),
            ]
        rows += [
            Row("Same label as the humans", finding.agreement.raw, out_of(*agreed)),
            Row("Agreement beyond chance", finding.agreement.kappa, "kappa", unit=COEFFICIENT),
        ]
        chart = IntervalChart("On the development labels", rows, study.confidence, span=(0, 1))
        caution = "These describe the tuning set only, and flatter a judge that was tuned on it."
        title = "Agreement on the development labels"
        blocks.append(Section(title, [Sentence(caution, "note"), chart], folded=True))
    return blocks
