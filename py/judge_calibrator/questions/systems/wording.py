"""A ranking in words: which system is better, by what gaps, and where the judge misleads."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from judge_calibrator.document import looks
from judge_calibrator.document.blocks import (
    Block,
    Bullets,
    IntervalChart,
    Row,
    Section,
    Sentence,
    Strong,
    Table,
    Text,
    differences,
)
from judge_calibrator.document.numbers import (
    PERCENT,
    POINTS,
    Unit,
    level,
    out_of,
    percent,
    points,
    roughly_more,
)
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.agreement import pass_fail_wording
from judge_calibrator.questions.agreement.judge_agreement import THIN_CLASS
from judge_calibrator.questions.rate.wording import with_remedy
from judge_calibrator.questions.systems import attenuation_wording
from judge_calibrator.questions.systems.gaps import LEVEL_WITHIN, Gap, RefusedGap, standing
from judge_calibrator.questions.systems.ranking import Ranking, System
from judge_calibrator.stats.looks import level_at
from judge_calibrator.study import sampling
from judge_calibrator.study.refusals import check_in_words
from judge_calibrator.study.settings import Settings
from judge_calibrator.study.study import Study

_MOST_NAMED = 3
FEW = 4
"""Up to this many systems, everything is shown unfolded."""
_MOST_RIVALS = 5
_MOST_PAIRS_LISTED = 300


def describe_systems(ranking: Ranking, study: Study) -> list[Block]:
    gaps, systems = forward_gaps(ranking.rates, ranking.gaps), ranking.systems
    order = standing(ranking.rates, ranking.gaps)
    judged = in_order({name: system.judge_rate for name, system in systems.items()})
    blocks = [*_verdict(ranking, order, gaps, study), *_reversals(judged, gaps), *_doubts(ranking)]
    shown = [*order, *(name for name in systems if name not in order)]
    if order:
        blocks.append(_rate_chart(ranking, order, judged, gaps, shown))
    elif judged:
        rows = [Row(name, systems[name].judge_rate, emphasis="faint") for name in judged]
        blocks.append(IntervalChart("What the judge reports", rows, ranking.confidence))
    blocks += _false_acceptance(ranking, shown)
    if ceilings := [system.attenuation for system in systems.values() if system.attenuation]:
        blocks.append(
            attenuation_wording.describe_unlabelled(ceilings, ranking.results[ceilings[0].a])
        )
    return blocks


def gap_level(settings: Settings, labels: int) -> float:
    """At which all the gaps hold at once."""
    level = level_at(settings.confidence, settings.look, labels)
    return level if settings.look == 1 else looks.as_shown(level)


def _gap_level(ranking: Ranking, study: Study) -> float:
    return gap_level(study.settings, sum(one.labels for one in ranking.systems.values()))


def _verdict(
    ranking: Ranking, order: Mapping[str, float], gaps: Sequence[Gap], study: Study
) -> list[Block]:
    def lead(verdict: str, rest: str = "") -> Sentence:
        return Sentence((Strong(verdict, "better_system"), rest), "lead")

    if not gaps:
        why = next(gap for gap in ranking.gaps if isinstance(gap, Refusal))
        return [lead("Cannot tell yet."), *with_remedy(why)]
    nearest, leads = gaps[0], gaps[: len(order) - 1]
    look, interval = study.settings.look, POINTS.interval(nearest, _gap_level(ranking, study))
    size = f"{points(nearest.value)} ({interval}{f', as this is look {look:,}' * (look > 1)})"
    among = " of those with a corrected rate" * (len(order) < len(ranking.systems))
    rivals = [gap for gap in leads if gap.low <= 0]
    if not rivals:
        best = "better" if len(ranking.systems) == 2 else f"the best{among}"
        return [lead(f"{nearest.a} is {best}.", f" It leads {nearest.b} by {size}.")]
    standing = f" {nearest.a} leads {nearest.b} by {size}."
    if nearest.value < LEVEL_WITHIN:
        standing = f" {nearest.a} and {nearest.b} are level."
    if len(leads) > 1:
        names = _named([nearest.a, *(gap.b for gap in rivals)])
        standing = f" The best{among} could be {names}."
    remedy = f"{rivals[0].a} against {rivals[0].b}: " * (len(gaps) > 1) + _advice(rivals[0])
    if isinstance(rivals[0].more_labels, Estimate):
        remedy += f" {looks.next_look(look, study.settings.drawn_here)}"
    return [lead("Cannot tell yet.", standing), Sentence(remedy)]


def _named(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"one of {len(names) - _MOST_NAMED} more"]
    return f"{', '.join(names[:-1])} or {names[-1]}"


def _reversals(judged: Mapping[str, float], gaps: Sequence[Gap]) -> list[Block]:
    """Only clear gaps can show the judge to be wrong."""
    turned = [gap for gap in gaps if judged.get(gap.a, 1) < judged.get(gap.b, 0)]
    wrong = [gap for gap in turned if gap.low > 0]
    if not wrong and turned and turned[0] is gaps[0]:
        a, b = gaps[0].a, gaps[0].b
        lead = f"The judge puts {b} {points(judged[b] - judged[a])} above {a}"
        return [Sentence(f"{lead}. That lead is gone once its errors are corrected.", "notice")]
    said: list[Text] = [
        f"It puts {gap.b} {points(judged[gap.b] - judged[gap.a])} above {gap.a}, "
        f"but {gap.b} is really about {points(gap.value)} below."
        for gap in sorted(wrong, key=lambda gap: -gap.value)[:_MOST_NAMED]
    ]
    remedy = "Do not rank these systems by the judge's rates alone."
    if len(wrong) > 1:
        warning = f"The judge has {len(wrong):,} pairs of systems the wrong way round. {remedy}"
        return [Sentence(warning, "notice"), Bullets(said)]
    warning = "The judge has two systems the wrong way round."
    return [Sentence(f"{warning} {only} {remedy}", "notice") for only in said]


def _doubts(ranking: Ranking) -> list[Block]:
    return [
        Sentence(f"Check that the draw for {name} was random: {check_in_words(draw)}.", "notice")
        for name, result in ranking.results.items()
        if (draw := result.draw_check)
        and isinstance(ranking.systems[name].pass_rate, Estimate)
        and draw.p_value * len(ranking.results) < sampling.MENTION_BELOW
    ]


def _rate_chart(
    ranking: Ranking,
    order: Mapping[str, float],
    judged: Mapping[str, float],
    gaps: Sequence[Gap],
    shown: list[str],
) -> IntervalChart:

    leads = gaps[: len(order) - 1]

    def place(name: str, values: Mapping[str, float]) -> int:
        return 1 + sum(value > values[name] + 1e-12 for value in values.values())

    def row(name: str, system: System) -> Row:
        details = [f"{out_of(system.labels, system.items)} labelled"]
        if name in judged:
            details.insert(0, f"judge {percent(judged[name])} (#{place(name, judged)})")
        label = f"{place(name, order)}. {name}" if name in order else name
        is_best = name == shown[0] and all(gap.low > 0 for gap in leads)
        detail = " · ".join(details)
        return Row(label, system.pass_rate, detail, emphasis="main" if is_best else "plain")

    rows = [row(name, ranking.systems[name]) for name in shown]
    return IntervalChart("True pass rate, from each system's own labels", rows, ranking.confidence)


def _false_acceptance(ranking: Ranking, shown: list[str]) -> list[Block]:
    rows = [
        Row(
            name,
            system.agreement.false_acceptance,
            out_of(system.counts.fp, system.counts.bad),
            flag="thin" * (0 < system.counts.bad < THIN_CLASS),
        )
        for name in shown
        if (system := ranking.systems[name]).counts.labels
    ]
    if not rows:
        return []
    scope = next(one.agreement_scope for one in ranking.results.values() if one.counts.labels)
    chart = IntervalChart("False acceptance", rows, ranking.confidence, PERCENT, span=(0, 1))
    blocks = [*pass_fail_wording.scope_notice(scope), chart]
    return [Section("Bad responses that the judge lets through", blocks, folded=len(rows) > 6)]


def describe_gaps(ranking: Ranking, study: Study) -> list[Block]:
    gaps = forward_gaps(ranking.rates, ranking.gaps)
    if not gaps:
        return [Sentence("A gap needs two systems that each have a corrected rate.", "note")]
    rows = gap_rows(gaps, POINTS)
    if len(gaps) == 1:
        rows = [replace(rows[0], key="gap")]
    title = "Gap in true pass rate, in points"
    look, confidence = study.settings.look, _gap_level(ranking, study)
    blocks: list[Block] = [differences(title, rows, confidence, POINTS)]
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
    if look > 1:
        notes.append(looks.why_wider(look, ranking.confidence))
    if len(gaps) > 1 and any(isinstance(gap.more_labels, Estimate) for gap in gaps):
        counted = looks.next_look(look, study.settings.drawn_here)
        notes.append(f"More labels may settle the rest. {counted}")
    if len(gaps) > _MOST_PAIRS_LISTED:
        notes.append("The JSON report lists every pair.")
    blocks.append(Sentence(" ".join(notes), "note"))
    if len(rows) < len(gaps) <= _MOST_PAIRS_LISTED:
        head = ("Pair", "Gap", f"{level(confidence)} interval", "")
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
    order = standing(figures, pairs)
    place = {name: index for index, name in enumerate(order)}
    gaps = [
        gap
        if place[gap.a] < place[gap.b]
        else replace(gap, a=gap.b, b=gap.a, value=-gap.value, low=-gap.high, high=-gap.low)
        for gap in pairs
        if isinstance(gap, Gap)
    ]
    return sorted(gaps, key=lambda gap: (place[gap.a], place[gap.b]))


def _advice(gap: Gap) -> str:
    if isinstance(gap.more_labels, Estimate):
        more = roughly_more(gap.more_labels.value, "label")
        advice = f"If the gap holds, {more} between the two would show it."
        return f"{advice} {gap.more_labels.note}".strip()
    return gap.more_labels.reason if gap.more_labels else ""


def _need(gap: Gap) -> str:
    """The advice in a few words, for a row."""
    if not isinstance(gap.more_labels, Estimate):
        return _advice(gap)
    if gap.more_labels.note:
        return "needs larger runs"
    return f"needs {roughly_more(gap.more_labels.value, 'label')}"
