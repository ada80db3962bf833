"""The check of length as a one-line verdict, and in charts with a remedy."""

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import COEFFICIENT, counted
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.bias.length import Length
from judge_calibrator.questions.bias.measure import side
from judge_calibrator.questions.bias.measure_wording import no_sign, terms
from judge_calibrator.spellings import listing
from judge_calibrator.study.study import Study

TITLE = "Length"


def verdict(finding: Length, study: Study) -> str:
    scale = terms(study)
    if not (isinstance(finding.effect, Estimate) and side(finding.effect)):
        return no_sign("a taste for long or short", finding.effect, scale)
    kind = "longer" if scale.sign * finding.effect.value > 0 else "shorter"
    size = scale.size(finding.effect.value)
    better = f"score {size} better" if scale.graded else f"pass {size} more often"
    if study.items.sides:
        better = f"win {size} more often"
    if finding.flagged:
        return f"it favours {kind} responses, which {better} given the same human label."
    doubt = "a few wrong human labels could account for that"
    if finding.humans_agree:
        doubt = "humans prefer them too"
    return f"possibly, as {kind} responses {better} given the same human label, but {doubt}."


def describe(finding: Length, study: Study) -> list[Block]:
    scale, confidence = terms(study), study.confidence
    pairwise = study.items.sides is not None
    columns = listing(length.column for length in study.items.lengths)
    gain = Row(
        "Being the longer of the two" if pairwise else "Long over short",
        finding.effect,
        counted(finding.items, "pair")
        if pairwise
        else f"75th against 25th percentile of {counted(finding.items, 'item')}",
        "length_effect",
        scale.unit,
        "main",
    )
    plain = [
        Row("The judge", finding.judge_correlation, unit=COEFFICIENT),
        Row("The humans", finding.human_correlation, unit=COEFFICIENT),
    ]
    title = f"Gain in {'win rate' if pairwise else scale.measure}, where humans gave the same label"
    blocks: list[Block] = [
        IntervalChart(title, [gain], confidence, scale.unit, (0,), 0),
        IntervalChart(
            f"Plain correlation with length, from {columns}",
            plain,
            confidence,
            COEFFICIENT,
            (0,),
            0,
        ),
    ]
    if finding.quality_could_explain:
        cause = (
            "Length goes with quality here, so the judge may be seeing real differences that "
            "the labels are too coarse to show."
            if finding.humans_agree
            else "The humans show no clear taste of the same kind, but the effect is too small "
            "to be sure of once their labels are allowed some error."
        )
        remedy = "pad some responses without improving them, and add those as probes"
        blocks.append(Sentence(f"{cause} To settle it, {remedy}."))
    elif finding.flagged:
        blocks.append(
            Sentence(
                "Say in the rubric that length earns nothing by itself, and test that with "
                "padded probes. Until then, compare systems only on their own human labels."
            )
        )
    return blocks
