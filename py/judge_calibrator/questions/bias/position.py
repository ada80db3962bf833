"""Whether the order of a pair changes the verdict."""

from dataclasses import dataclass, replace

import numpy as np

from judge_calibrator.data.model import MISSING, Ratings
from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import counted, out_of, percent
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.agreement.judge_agreement import NO_PAIRS
from judge_calibrator.questions.bias.outcome import side, wins, within
from judge_calibrator.stats import rates
from judge_calibrator.stats.agreement import agreement
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.design import Codes, Design, Flags
from judge_calibrator.stats.effects import Sample
from judge_calibrator.study.sampling import Scope
from judge_calibrator.study.study import Study, figure

TITLE = "Position"
_NO_SIDES = Refusal("no_sides", "Nothing says which verdicts mean A and B: map them to those.")
_NO_SWAPS = Refusal("no_swaps", "No pair has a usable verdict in both orders.")
_MATTERS = 0.05


@dataclass(frozen=True)
class Position:
    pairs: int
    flips: int
    flip_rate: Figure
    first_seat_wins: Figure
    """Over both orders, with ties as half: a half for a judge that favours no seat."""
    favoured_seat: str
    """"first", "second" or "neither"."""
    flagged: bool
    labelled: int
    agreement: Figure
    surviving: int
    surviving_agreement: Figure

    def verdict(self, study: Study) -> str:
        if not isinstance(self.flip_rate, Estimate):
            return "cannot tell yet."
        flips = f"{percent(self.flip_rate.value)} of verdicts change when the order is swapped"
        if self.flagged:
            return f"it favours the response shown {self.favoured_seat}, and {flips}."
        tested = isinstance(self.first_seat_wins, Estimate)
        return f"{flips}{', with no seat clearly favoured' * tested}."

    def describe(self, study: Study) -> list[Block]:
        flips = f"{out_of(self.flips, self.pairs)} pairs · flip rate"
        rows = [
            Row("Verdicts that change", self.flip_rate, flips, "flip_rate", emphasis="main"),
            Row(
                "Wins for the first seat",
                self.first_seat_wins,
                f"{counted(2 * self.pairs, 'verdict')}; 50% is fair",
                "first_seat_wins",
            ),
        ]
        if self.labelled:
            rows += [
                Row(
                    "Agrees with humans, one order", self.agreement, counted(self.labelled, "pair")
                ),
                Row(
                    "Agrees, if it survives the swap",
                    self.surviving_agreement,
                    f"{out_of(self.surviving, self.labelled)} pairs",
                    "surviving_agreement",
                ),
            ]
        title = "With the order swapped"
        blocks: list[Block] = [
            IntervalChart(title, rows, study.confidence, span=(0, 1), reference=0.5)
        ]
        if side(self.flip_rate, 0.5) > 0:
            doubt = (
                "Most verdicts change. Check what the swapped ones name: if “A” there means "
                "whichever came first, say that they name the seat."
            )
            blocks.append(Sentence(doubt, "notice"))
        if self.flagged or side(self.flip_rate, _MATTERS) > 0:
            remedy = (
                "Judge every pair in both orders. Count a win only where both agree, and call the "
                "rest ties or send them to a person."
            )
            blocks.append(Sentence(remedy))
        return blocks


def needs(study: Study) -> str:
    return "the verdict with the order swapped (position)" if study.items.sides else ""


def applies(study: Study) -> bool:
    return study.items.swapped is not None


def analyse(study: Study) -> Position:
    first, second, sides = study.judge.level, study.items.swapped, study.items.sides
    assert second is not None
    both = (first >= 0) & (second >= 0)
    flipped = both & (first != second)
    design = _swapped_design(study, both)
    seat: Figure = _NO_SIDES
    if sides:
        sample = Sample.of(design, both, study.confidence)
        lean = wins(first[sample.rows], sides) - wins(second[sample.rows], sides)
        seat = within(sample.mean((1 + lean) / 2, step=0.5), 0, 1)
    labelled, agreed = _agreement(study, first)
    surviving, agreed_twice = _agreement(study, np.where(both & ~flipped, first, MISSING))
    return Position(
        pairs=int(np.count_nonzero(both)),
        flips=int(np.count_nonzero(flipped)),
        flip_rate=figure(_flip_rate(study, design, flipped), _NO_SWAPS),
        first_seat_wins=seat,
        favoured_seat=("neither", "first", "second")[side(seat, 0.5)],
        flagged=side(seat, 0.5) != 0,
        labelled=labelled,
        agreement=agreed,
        surviving=surviving,
        surviving_agreement=agreed_twice,
    )


def _swapped_design(study: Study, both: Flags) -> Design:
    """The swapped pairs may be just those drawn for labels, and then they too need weights."""
    if study.scope is not Scope.REWEIGHTED:
        return replace(study.design, labelled=both)
    drawn = Ratings(np.where(both, 0, MISSING).astype(np.int16), None, None)
    as_labels = Study(replace(study.items, human=drawn), study.settings)
    return replace(as_labels.design_on(study.verdict_strata), reweighted=True)


def _flip_rate(study: Study, design: Design, flipped: Flags) -> Interval | None:
    if not (design.reweighted and design.labelled.any()):
        return rates.proportion(design.subset(design.labelled), flipped, study.confidence)
    scored = design.subset(study.judge.level >= 0)
    found = rates.corrected_rate(scored, flipped.astype(np.int8), study.confidence)
    return found.interval if found else None


def _agreement(study: Study, verdicts: Codes) -> tuple[int, Figure]:
    human, classes = study.items.human.level, len(study.items.classes.names)
    found = agreement(study.design, human, verdicts, classes, study.confidence)
    count = int(np.count_nonzero((human >= 0) & (verdicts >= 0)))
    return count, figure(found.raw() if found else None, NO_PAIRS)
