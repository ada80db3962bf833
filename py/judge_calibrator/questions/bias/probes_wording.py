"""The check of probes as a one-line verdict, and in charts with a remedy."""

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import counted, out_of
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.bias.measure_wording import terms
from judge_calibrator.questions.bias.probes import Probes
from judge_calibrator.study.study import Study

TITLE = "Matched probes"


def verdict(finding: Probes, study: Study) -> str:
    scale = terms(study)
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


def describe(finding: Probes, study: Study) -> list[Block]:
    scale = terms(study)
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
    blocks: list[Block] = [IntervalChart(title, rows, study.confidence, scale.unit, (0,), 0)]
    if any(one.flagged for one in finding.values()):
        remedy = (
            "If that change should not matter, say so in the rubric or strip it out before "
            "judging, then run the probes again."
        )
        blocks.append(Sentence(remedy))
    return blocks
