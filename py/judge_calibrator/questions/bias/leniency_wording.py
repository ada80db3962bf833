"""The check of leniency as a one-line verdict, and in charts with a remedy."""

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import SCORE, counted, percent
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.bias.leniency import Leniency
from judge_calibrator.questions.bias.measure_wording import no_sign, terms
from judge_calibrator.spellings import listing
from judge_calibrator.study.study import Study

TITLE = "Leniency and range"


def verdict(finding: Leniency, study: Study) -> str:
    scale, found = terms(study), []
    if isinstance(finding.gap, Estimate) and finding.flagged:
        kind = "lenient" if scale.sign * finding.gap.value > 0 else "harsh"
        way = "above" if finding.gap.value > 0 else "below"
        size = scale.size(finding.gap.value)
        found.append(f"it is {kind}, with a {scale.measure} {size} {way} the humans'")
    if finding.clings_to_middle and isinstance(finding.spread, Estimate):
        width = percent(finding.spread.value)
        found.append(f"it clings to the middle, with {width} of the humans' spread")
    if finding.unused_labels:
        found.append(f"it never says {listing(finding.unused_labels)}")
    if found:
        return f"{'; '.join(found)}."
    if finding.gap:
        return no_sign("a lenient or harsh judge", finding.gap, scale)
    return "no sign that it shuns any of the humans' labels."


def describe(finding: Leniency, study: Study) -> list[Block]:
    scale, items = terms(study), counted(finding.items, "item")
    blocks: list[Block] = []
    if finding.gap:
        row = Row("Judge minus humans", finding.gap, items, "leniency", scale.unit, "main")
        title = f"Difference in {scale.measure}"
        blocks.append(IntervalChart(title, [row], study.confidence, scale.unit, (0,), 0))
    if finding.spread:
        row = Row("Judge against humans", finding.spread, f"{items}; 1 is alike", "spread", SCORE)
        chart = IntervalChart("Spread of scores", [row], study.confidence, SCORE, (0, 1), 1)
        blocks.append(chart)
    if finding.flagged:
        remedy = (
            "Quote the corrected figure, not the judge's own. To close the gap, add examples "
            "from both sides of the line to the rubric."
        )
        blocks.append(Sentence(remedy))
    if finding.clings_to_middle:
        remedy = "Describe what earns each end of the scale, or ask for pass or fail instead."
        blocks.append(Sentence(remedy))
    if finding.unused_labels:
        given = " and ".join(f"“{name}” {n:,} times" for name, n in finding.unused_labels.items())
        remedy = "Check that the judge's prompt offers that label, with an example."
        blocks.append(Sentence(f"The humans said {given}. {remedy}"))
    return blocks
