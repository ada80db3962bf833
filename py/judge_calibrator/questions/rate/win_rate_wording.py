"""The win rate in words."""

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence, Strong
from judge_calibrator.document.numbers import POINTS, counted, level, out_of, percent, points
from judge_calibrator.figures import Estimate, Refusal
from judge_calibrator.questions.rate.refusals import MANY_SYSTEMS
from judge_calibrator.questions.rate.win_rate import WinRate
from judge_calibrator.questions.rate.wording import with_remedy
from judge_calibrator.study.study import Study

TITLE = "The win rate"
TOPIC = "Answer"
HINT = ""
_OUTCOMES = {"a_wins": "A wins", "b_wins": "B wins", "ties": "Ties"}


def describe(found: WinRate, study: Study) -> list[Block]:
    scored = study.items.tally(study.items.judge.level >= 0)
    corrected = f"corrected by {counted(study.items.labels, 'label')}"
    rows = []
    for key, judged in found.judge.items():
        if isinstance(rate := getattr(found, key), Estimate):
            rows.append(Row(_OUTCOMES[key], rate, corrected, key, emphasis="main"))
        if isinstance(judged, Estimate):
            detail = f"{out_of(judged.value * scored, scored)}, uncorrected"
            rows.append(Row(f"{_OUTCOMES[key]}, by the judge", judged, detail, emphasis="faint"))
    chart = IntervalChart("Share of all comparisons", rows, study.confidence)
    return [*_verdict(found, study), *([chart] if rows else [])]


def _verdict(found: WinRate, study: Study) -> list[Block]:
    lead, a, b = found.lead, found.a_wins, found.b_wins
    if isinstance(lead, Refusal) and lead.refused == MANY_SYSTEMS:
        opening = Strong("These battles have no single win rate.", "win_rate")
        return [Sentence(opening, "lead"), Sentence(lead.reason, "notice")]
    if isinstance(lead, Refusal):
        return [
            Sentence(Strong("The true win rate cannot be given yet.", "win_rate"), "lead"),
            *with_remedy(lead),
        ]
    assert isinstance(a, Estimate)
    assert isinstance(b, Estimate)
    assert lead.low is not None
    assert lead.high is not None
    winner = "A" if lead.low > 0 else "B" if lead.high < 0 else ""
    verdict = f"Humans prefer {winner}." if winner else "Cannot tell yet which humans prefer."
    shares = f" A wins about {percent(a.value)} of comparisons and B {percent(b.value)}"
    if isinstance(found.ties, Estimate):
        shares += f", with {percent(found.ties.value)} tied"
    interval = f"{level(study.confidence)} interval {POINTS.bounds(lead)}"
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
    judged_a, judged_b = found.judge["a_wins"], found.judge["b_wins"]
    if winner and isinstance(judged_a, Estimate) and isinstance(judged_b, Estimate):
        judged_lead = judged_a.value - judged_b.value
        if judged_lead * lead.value < 0:
            wrong = f"The judge has it the wrong way round: it puts {winner} "
            blocks.append(Sentence(f"{wrong}{points(judged_lead)} behind.", "notice"))
    return blocks
