"""The gaps between systems in words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from judge_calibrator.document.blocks import (
    Block,
    IntervalChart,
    Row,
    Section,
    Sentence,
    Table,
)
from judge_calibrator.document.numbers import (
    POINTS,
    Unit,
    level,
    out_of,
    roughly,
)
from judge_calibrator.figures import Estimate, Figure
from judge_calibrator.questions.systems.gaps import Gap, RefusedGap
from judge_calibrator.questions.systems.ranking import Ranking
from judge_calibrator.study.study import Study

TITLE = "The gaps"
TOPIC = "Systems"
HINT = ""
FEW = 4
"""Up to this many systems, everything is shown unfolded."""
_MOST_RIVALS = 5
_MOST_PAIRS_LISTED = 300


def describe(ranking: Ranking, study: Study) -> list[Block]:
    gaps = forward_gaps(ranking.rates, ranking.gaps)
    if not gaps:
        return [Sentence("A gap needs two systems that each have a corrected rate.", "note")]
    rows = gap_rows(gaps, POINTS)
    if len(gaps) == 1:
        rows = [replace(rows[0], key="gap")]
    title = "Gap in true pass rate, in points"
    blocks: list[Block] = [IntervalChart(title, rows, ranking.confidence, POINTS, (0,), 0)]
    notes = [
        "Systems are compared on the items that they share, as pairs."
        if ranking.paired
        else "The systems' items are taken as unrelated. If they answered the same prompts, "
        "a file with each prompt's id usually gives narrower intervals."
    ]
    if len(gaps) > 1:
        clear = out_of(sum(gap.low > 0 for gap in gaps), len(gaps))
        blocks.insert(0, Sentence(f"{clear} gaps between systems are clear."))
        notes.append(f"The intervals are widened so that all {len(gaps):,} hold at once.")
    if len(gaps) > _MOST_PAIRS_LISTED:
        notes.append("The JSON report lists every pair.")
    blocks.append(Sentence(" ".join(notes), "note"))
    if len(rows) < len(gaps) <= _MOST_PAIRS_LISTED:
        head = ("Pair", "Gap", f"{level(ranking.confidence)} interval", "")
        cells = [
            (f"{gap.a} over {gap.b}", POINTS.bare(gap.value), POINTS.bounds(gap), _need(gap))
            for gap in gaps
        ]
        blocks.append(Section("Every pair", [Table(title, head, cells)], folded=True))
    return blocks


def gap_rows(gaps: Sequence[Gap], unit: Unit) -> list[Row]:
    """Every gap among a few systems; among many, those of the first to its nearest rivals."""
    rated = {name for gap in gaps for name in (gap.a, gap.b)}
    shown = gaps if len(rated) <= FEW else gaps[: min(len(rated) - 1, _MOST_RIVALS)]
    return [
        Row(
            f"{gap.a} over {gap.b}",
            gap,
            _need(gap) if len(gaps) > 1 else "",
            unit=unit,
            emphasis="main" if gap.low > 0 else "plain",
            flag="" if gap.low > 0 else "cannot tell yet",
        )
        for gap in shown
    ]


def in_order(figures: Mapping[str, Figure]) -> dict[str, float]:
    """The values that there are, highest first."""
    values = {name: one.value for name, one in figures.items() if isinstance(one, Estimate)}
    return dict(sorted(values.items(), key=lambda pair: -pair[1]))


def forward_gaps(figures: Mapping[str, Figure], pairs: Sequence[Gap | RefusedGap]) -> list[Gap]:
    """Each with the higher system first, from the top of the ranking down."""
    order = in_order(figures)
    place = {name: index for index, name in enumerate(order)}
    gaps = [
        gap
        if place[gap.a] < place[gap.b]
        else replace(gap, a=gap.b, b=gap.a, value=-gap.value, low=-gap.high, high=-gap.low)
        for gap in pairs
        if isinstance(gap, Gap)
    ]
    return sorted(gaps, key=lambda gap: (place[gap.a], place[gap.b]))


def advice(gap: Gap) -> str:
    if isinstance(gap.more_labels, Estimate):
        more = roughly(gap.more_labels.value)
        advice = f"If the gap holds, about {more} more labels between the two would show it."
        return f"{advice} {gap.more_labels.note}".strip()
    return gap.more_labels.reason if gap.more_labels else ""


def _need(gap: Gap) -> str:
    """The advice in a few words, for a row."""
    if not isinstance(gap.more_labels, Estimate):
        return advice(gap)
    if gap.more_labels.note:
        return "needs larger runs"
    return f"needs about {roughly(gap.more_labels.value)} more labels"
