"""Outcomes besides passing in words: the mean score, the win rate, and any one's breakdown."""

from collections.abc import Mapping

from judge_calibrator.document import looks
from judge_calibrator.document.blocks import (
    Block,
    IntervalChart,
    Row,
    Section,
    Sentence,
    Strong,
    differences,
)
from judge_calibrator.document.numbers import (
    PERCENT,
    POINTS,
    SCORE,
    Unit,
    counted,
    out_of,
    percent,
    points,
)
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.outcomes.breakdown import Breakdown, Outcomes
from judge_calibrator.questions.outcomes.declared import FURTHER
from judge_calibrator.questions.outcomes.mean_score import MeanScore
from judge_calibrator.questions.outcomes.win_rate import WinRate
from judge_calibrator.questions.rate.refusals import MANY_SYSTEMS
from judge_calibrator.questions.rate.wording import with_remedy
from judge_calibrator.questions.systems.wording import (
    FEW,
    forward_gaps,
    gap_level,
    gap_rows,
    in_order,
)
from judge_calibrator.study.settings import Settings
from judge_calibrator.study.study import Study

_WINS = {"a_wins": "A wins", "b_wins": "B wins", "ties": "Ties"}


def describe_mean_score(found: MeanScore, study: Study) -> list[Block]:
    rows = [
        Row("What the judge gives", found.judge, "uncorrected", unit=SCORE, emphasis="faint"),
        Row(
            "What humans would give",
            found.corrected,
            f"the judge, corrected by {counted(study.items.labels_given, 'label')}",
            "mean_score",
            SCORE,
            "main",
        ),
    ]
    chart = IntervalChart("Mean score", rows, study.confidence, SCORE)
    if not isinstance(found.corrected, Estimate):
        return [chart]
    said = f"Humans would give a mean score of about {SCORE.write(found.corrected.value)}"
    if isinstance(found.judge, Estimate):
        said += f", where the judge gives {SCORE.write(found.judge.value)}"
    return [Sentence(f"{said}."), chart]


def describe_win_rate(found: WinRate, study: Study) -> list[Block]:
    scored = study.items.tally(study.items.judge.level >= 0)
    corrected = f"corrected by {counted(study.items.labels_given, 'label')}"
    rows = []
    for key, judged in found.judge.items():
        if isinstance(rate := getattr(found, key), Estimate):
            rows.append(Row(_WINS[key], rate, corrected, key, emphasis="main"))
        if isinstance(judged, Estimate):
            detail = f"{out_of(judged.value * scored, scored)}, uncorrected"
            rows.append(Row(f"{_WINS[key]}, by the judge", judged, detail, emphasis="faint"))
    chart = IntervalChart("Share of all comparisons", rows, study.confidence)
    return [*_preference(found, study), *([chart] if rows else [])]


def _by_the_judge(found: WinRate, study: Study) -> str:
    if not isinstance(rate := found.judge_b_rate, Estimate):
        return ""
    how = ", with ties counting half" * ("ties" in found.judge)
    if study.items.leaning is not None:
        how = ", with each preference counting by its weight"
    return f"Your judge has A winning {percent(1 - rate.value)} and B {percent(rate.value)}{how}. "


def _preference(found: WinRate, study: Study) -> list[Block]:
    lead, a, b = found.lead, found.a_wins, found.b_wins
    if isinstance(lead, Refusal) and lead.refused == MANY_SYSTEMS:
        opening = Strong("These battles have no single win rate.", "win_rate")
        return [Sentence(opening, "lead"), Sentence(lead.reason, "notice")]
    if isinstance(lead, Refusal):
        waiting = Strong("The true win rate cannot be given yet.", "win_rate")
        return [Sentence((_by_the_judge(found, study), waiting), "lead"), *with_remedy(lead)]
    assert isinstance(a, Estimate)
    assert isinstance(b, Estimate)
    assert lead.low is not None
    assert lead.high is not None
    winner = "A" if lead.low > 0 else "B" if lead.high < 0 else ""
    verdict = f"Humans prefer {winner}." if winner else "Cannot tell yet which humans prefer."
    shares = f" A wins about {percent(a.value)} of comparisons and B {percent(b.value)}"
    if isinstance(found.ties, Estimate):
        shares += f", with {percent(found.ties.value)} tied"
    interval = POINTS.interval(lead, study.confidence)
    said = f"A's share minus B's is {POINTS.write(lead.value)} ({interval})."
    has_label = study.annotations.has_label
    if split := study.items.tally(has_label & (study.items.human.level < 0)):
        said += f" The {counted(split, 'disputed item')} count by the raters' shares."
    if unsure := study.items.tally(study.items.labelled & ~has_label):
        said += f" The intervals allow for settling {counted(unsure, 'unsure label')} any way."
    if not winner:
        more = "labels" if study.items.labels < study.items.size else "comparisons"
        said += f" More {more} would narrow it."
    blocks: list[Block] = [
        Sentence((Strong(verdict, "win_rate"), f"{shares}."), "lead"),
        Sentence(said),
    ]
    if study.items.leaning is not None:
        blocks.append(Sentence(_by_the_judge(found, study).strip()))
    judged_a, judged_b = found.judge["a_wins"], found.judge["b_wins"]
    if winner and isinstance(judged_a, Estimate) and isinstance(judged_b, Estimate):
        judged_lead = judged_a.value - judged_b.value
        if judged_lead * lead.value < 0:
            wrong = f"The judge has it the wrong way round: it puts {winner} "
            blocks.append(Sentence(f"{wrong}{points(judged_lead)} behind.", "notice"))
    return blocks


def unit_of(key: str) -> Unit:
    return PERCENT if FURTHER[key].is_share else SCORE


def describe_outcomes(outcomes: Outcomes, study: Study) -> list[Block]:
    return [b for key, found in outcomes.items() for b in _charts(key, found, study.settings)]


def across_criteria(outcomes: Outcomes, settings: Settings) -> list[Section]:
    return [
        Section(
            FURTHER[key].title,
            [_overall(key, found, settings.confidence), *_charts(key, found, settings)],
            key,
        )
        for key, found in outcomes.items()
    ]


def _overall(key: str, found: Breakdown, confidence: float) -> Block:
    if isinstance(figure := found.overall, Refusal):
        return Sentence(f"This cannot be given. {figure.reason}", "note")
    unit = unit_of(key)
    interval = unit.interval(figure, confidence)
    return Sentence(f"By the humans' standard, about {unit.write(figure.value)} ({interval}).")


def _charts(key: str, found: Breakdown, settings: Settings) -> list[Block]:
    title, unit, confidence = FURTHER[key].title, unit_of(key), settings.confidence

    def chart(by: str, figures: Mapping[str, Figure], may_fold: bool = True) -> list[Block]:
        rows = [Row(name, figure, unit=unit) for name, figure in figures.items()]
        shown = IntervalChart(f"{title}, by {by}", rows, confidence, unit)
        return [
            Section(shown.title, [shown], folded=True)
            if may_fold and len(rows) > 2 * FEW
            else shown
        ]

    if isinstance(found.overall, Refusal):
        return []
    blocks: list[Block] = []
    if systems := found.systems:
        ranked = {name: systems[name] for name in (*in_order(systems), *systems)}
        blocks += chart("system", ranked, may_fold=False)
    if gaps := forward_gaps(systems, found.gaps):
        apart = POINTS if FURTHER[key].is_share else SCORE
        rows = gap_rows(gaps, apart)
        blocks.append(
            differences(f"{title}: the gaps", rows, gap_level(settings, found.labels), apart)
        )
        notes = [looks.why_wider(settings.look, confidence)] * (settings.look > 1)
        if any(isinstance(gap.more_labels, Estimate) for gap in gaps):
            notes.append(looks.next_look(settings.look, settings.drawn_here))
        blocks += [Sentence(" ".join(notes), "note")] * bool(notes)
    return blocks + [b for column, figures in found.slices.items() for b in chart(column, figures)]
