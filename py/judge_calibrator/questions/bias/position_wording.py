"""The check of position as a one-line verdict, and in charts with a remedy."""

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import counted, out_of, percent
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.bias.measure import side
from judge_calibrator.questions.bias.position import Position
from judge_calibrator.study.study import Study

TITLE = "Position"
_FLIPS_MATTER = 0.05


def verdict(finding: Position, study: Study) -> str:
    if not isinstance(finding.flip_rate, Estimate):
        return "cannot tell yet."
    flips = f"{percent(finding.flip_rate.value)} of verdicts change when the order is swapped"
    if finding.flagged:
        return f"it favours the response shown {finding.favoured_seat}, and {flips}."
    tested = isinstance(finding.first_seat_wins, Estimate)
    return f"{flips}{', with no seat clearly favoured' * tested}."


def describe(finding: Position, study: Study) -> list[Block]:
    flips = f"{out_of(finding.flips, finding.pairs)} pairs · flip rate"
    rows = [
        Row("Verdicts that change", finding.flip_rate, flips, "flip_rate", emphasis="main"),
        Row(
            "Wins for the first seat",
            finding.first_seat_wins,
            f"{counted(2 * finding.pairs, 'verdict')}; 50% is fair",
            "first_seat_wins",
        ),
    ]
    if finding.labelled:
        rows += [
            Row(
                "Agrees with humans, one order",
                finding.agreement,
                counted(finding.labelled, "pair"),
            ),
            Row(
                "Agrees, if it survives the swap",
                finding.surviving_agreement,
                f"{out_of(finding.surviving, finding.labelled)} pairs",
                "surviving_agreement",
            ),
        ]
    title = "With the order swapped"
    blocks: list[Block] = [IntervalChart(title, rows, study.confidence, span=(0, 1), reference=0.5)]
    if side(finding.flip_rate, 0.5) > 0:
        doubt = (
            "Most verdicts change. Check what the swapped ones name: if “A” there means "
            "whichever came first, say that they name the seat."
        )
        blocks.append(Sentence(doubt, "notice"))
    if finding.flagged or side(finding.flip_rate, _FLIPS_MATTER) > 0:
        remedy = (
            "Judge every pair in both orders. Count a win only where both agree, and call the "
            "rest ties or send them to a person."
        )
        blocks.append(Sentence(remedy))
    return blocks
