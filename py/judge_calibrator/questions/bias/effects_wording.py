"""The checks that measure a difference in the outcome: length, probes and leniency.

Each has a one-line verdict, and charts with a remedy.
"""

from typing import NamedTuple

from judge_calibrator.document.blocks import (
    Block,
    IntervalChart,
    Row,
    Sentence,
    differences,
)
from judge_calibrator.document.numbers import (
    COEFFICIENT,
    POINTS,
    SCORE,
    Unit,
    counted,
    decimal,
    out_of,
    percent,
    points,
)
from judge_calibrator.figures import Estimate, Figure
from judge_calibrator.questions.bias.length import Length
from judge_calibrator.questions.bias.leniency import Leniency
from judge_calibrator.questions.bias.measure import measure_of, side
from judge_calibrator.questions.bias.probes import Probes
from judge_calibrator.spellings import listing
from judge_calibrator.study.study import Study

_SCORE_GAP = Unit(lambda gap: "+" * (gap >= 0.005) + decimal(gap, 2))


class _Terms(NamedTuple):
    measure: str = "pass rate"
    graded: bool = False
    sign: int = 1

    @property
    def unit(self) -> Unit:
        return _SCORE_GAP if self.graded else POINTS

    def size(self, gap: float) -> str:
        return SCORE.write(abs(gap)) if self.graded else points(gap)


def _terms(study: Study) -> _Terms:
    if (scale := measure_of(study)) and scale.graded:
        return _Terms("mean score", True, scale.sign)
    return _Terms("win rate of A") if study.items.sides else _Terms()


def _no_sign(what: str, found: Figure, scale: _Terms) -> str:
    """No sign is not proof of none, so say how much could still be there."""
    if not isinstance(found, Estimate) or found.low is None or found.high is None:
        return "cannot tell yet."
    return f"no sign of {what}; up to {scale.size(max(found.high, -found.low))} could be missed."


def length_verdict(finding: Length, study: Study) -> str:
    scale = _terms(study)
    if not (isinstance(finding.effect, Estimate) and side(finding.effect)):
        return _no_sign("a taste for long or short", finding.effect, scale)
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


def describe_length(finding: Length, study: Study) -> list[Block]:
    scale, confidence = _terms(study), study.confidence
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
        differences(title, [gain], confidence, scale.unit),
        differences(
            f"Plain correlation with length, from {columns}", plain, confidence, COEFFICIENT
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


def probes_verdict(finding: Probes, study: Study) -> str:
    scale = _terms(study)
    found = {name: one.effect for name, one in finding.items() if isinstance(one.effect, Estimate)}
    if not found:
        return "cannot tell yet."
    moved = [
        f"“{name}” {'raises' if effect.value > 0 else 'lowers'} the {scale.measure} by "
        f"{scale.size(effect.value)}"
        for name, effect in found.items()
        if finding[name].flagged
    ]
    tested = counted(len(found), "kind")
    return f"{'; '.join(moved)}." if moved else f"no clear effect from {tested} of change."


def describe_probes(finding: Probes, study: Study) -> list[Block]:
    scale = _terms(study)
    rows = [
        Row(
            name,
            one.effect,
            f"{out_of(one.changed, one.pairs)} verdicts changed",
            unit=scale.unit,
            emphasis="main" if one.flagged else "plain",
            flag="moves the judge" * one.flagged,
        )
        for name, one in finding.items()
    ]
    title = f"Change in {scale.measure}, from the original"
    blocks: list[Block] = [differences(title, rows, study.confidence, scale.unit)]
    if any(one.flagged for one in finding.values()):
        remedy = (
            "If that change should not matter, say so in the rubric or strip it out before "
            "judging, then run the probes again."
        )
        blocks.append(Sentence(remedy))
    return blocks


def leniency_verdict(finding: Leniency, study: Study) -> str:
    scale, found = _terms(study), []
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
        return _no_sign("a lenient or harsh judge", finding.gap, scale)
    return "no sign that it shuns any of the humans' labels."


def describe_leniency(finding: Leniency, study: Study) -> list[Block]:
    scale, items = _terms(study), counted(finding.items, "item")
    blocks: list[Block] = []
    if finding.gap:
        row = Row("Judge minus humans", finding.gap, items, "leniency", scale.unit, "main")
        title = f"Difference in {scale.measure}"
        blocks.append(differences(title, [row], study.confidence, scale.unit))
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
