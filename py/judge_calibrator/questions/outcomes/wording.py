"""Any outcome's breakdown in words."""

from collections.abc import Mapping

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Section, Sentence
from judge_calibrator.document.numbers import PERCENT, POINTS, SCORE, Unit, level
from judge_calibrator.figures import Figure, Refusal
from judge_calibrator.questions.outcomes.breakdown import Breakdown, Outcomes
from judge_calibrator.questions.outcomes.declared import FURTHER
from judge_calibrator.questions.systems.gaps_wording import FEW, forward_gaps, gap_rows, in_order
from judge_calibrator.study.study import Study

TITLE = "By system and slice"
TOPIC = "Answer"
HINT = ""


def unit_of(key: str) -> Unit:
    return PERCENT if FURTHER[key].is_share else SCORE


def describe(outcomes: Outcomes, study: Study) -> list[Block]:
    return [b for key, found in outcomes.items() for b in _charts(key, found, study.confidence)]


def across_criteria(outcomes: Outcomes, confidence: float) -> list[Section]:
    return [
        Section(
            FURTHER[key].title,
            [_overall(key, found, confidence), *_charts(key, found, confidence)],
            key,
        )
        for key, found in outcomes.items()
    ]


def _overall(key: str, found: Breakdown, confidence: float) -> Block:
    if isinstance(figure := found.overall, Refusal):
        return Sentence(f"This cannot be given. {figure.reason}", "note")
    unit = unit_of(key)
    interval = f"{level(confidence)} interval {unit.bounds(figure)}"
    return Sentence(f"By the humans' standard, about {unit.write(figure.value)} ({interval}).")


def _charts(key: str, found: Breakdown, confidence: float) -> list[Block]:
    title, unit = FURTHER[key].title, unit_of(key)

    def chart(by: str, figures: Mapping[str, Figure]) -> list[Block]:
        rows = [Row(name, figure, unit=unit) for name, figure in figures.items()]
        shown = IntervalChart(f"{title}, by {by}", rows, confidence, unit)
        return [shown if len(rows) <= 2 * FEW else Section(shown.title, [shown], folded=True)]

    if isinstance(found.overall, Refusal):
        return []
    blocks: list[Block] = []
    if systems := found.systems:
        blocks += chart("system", {name: systems[name] for name in (*in_order(systems), *systems)})
    if gaps := forward_gaps(systems, found.gaps):
        apart = POINTS if FURTHER[key].is_share else SCORE
        rows = gap_rows(gaps, apart)
        blocks.append(IntervalChart(f"{title}: the gaps", rows, confidence, apart, (0,), 0))
    return blocks + [b for column, figures in found.slices.items() for b in chart(column, figures)]
