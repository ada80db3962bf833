"""Whether the order of a pair changes the verdict."""

from dataclasses import replace

import numpy as np

from judge_calibrator.data.model import MISSING, Ratings
from judge_calibrator.figures import Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.agreement.judge_agreement import NO_PAIRS
from judge_calibrator.questions.bias.measure import TOO_FEW, cut_to, side, wins
from judge_calibrator.stats.agreement import agreement
from judge_calibrator.stats.arrays import Codes, Flags
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.effects import Sample
from judge_calibrator.stats.fit import Fit
from judge_calibrator.stats.mean import mean
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.stats.shares import proportion
from judge_calibrator.study.sampling import Scope
from judge_calibrator.study.study import Study

_NO_SIDES = Refusal("no_sides", "Nothing says which verdicts mean A and B: map them to those.")
_NO_SWAPS = Refusal("no_swaps", "No pair has a usable verdict in both orders.")


@frozen
class Position:
    pairs: int
    """Those with a verdict in both orders."""
    flips: int
    """Those whose verdict changes with the order."""
    flip_rate: Figure
    """Their share."""
    first_seat_wins: Figure
    """The first position's win rate over both orders, with ties as half."""
    favoured_seat: str
    """The position that is clearly favoured: "first", "second" or "neither"."""
    flagged: bool
    """Whether one is."""
    labelled: int
    """The pairs with both a label and a verdict."""
    agreement: Figure
    """Raw agreement with the humans on those, in the order given."""
    surviving: int
    """The labelled pairs whose verdict is the same in both orders."""
    surviving_agreement: Figure
    """Raw agreement on those."""


def applies(study: Study) -> bool:
    return study.items.swapped is not None


def analyse(study: Study) -> Position:
    first, second, sides = study.items.judge.level, study.items.swapped, study.items.sides
    assert second is not None
    both = (first >= 0) & (second >= 0)
    flipped = both & (first != second)
    design = _swapped_design(study, both)
    first_wins: Figure = _NO_SIDES
    if sides:
        sample = Sample.of(design, both)
        lean = wins(first[sample.rows], sides) - wins(second[sample.rows], sides)
        first_wins = cut_to(study.figure(sample.mean((1 + lean) / 2, step=0.5), TOO_FEW), 0, 1)
    labelled, agreed = _agreement(study, first)
    surviving, agreed_twice = _agreement(study, np.where(both & ~flipped, first, MISSING))
    return Position(
        pairs=study.items.tally(both),
        flips=study.items.tally(flipped),
        flip_rate=study.figure(_flip_rate(study, design, flipped), _NO_SWAPS),
        first_seat_wins=first_wins,
        favoured_seat=("neither", "first", "second")[side(first_wins, 0.5)],
        flagged=side(first_wins, 0.5) != 0,
        labelled=labelled,
        agreement=agreed,
        surviving=surviving,
        surviving_agreement=agreed_twice,
    )


def _swapped_design(study: Study, both: Flags) -> Design:
    """The swapped pairs may be just those drawn for labels, and then they too need weights."""
    if study.audit.scope is not Scope.REWEIGHTED:
        return replace(study.design, labelled=both)
    drawn = Ratings(np.where(both, 0, MISSING).astype(np.int16), None, None)
    draw = replace(study.draw, items=replace(study.items, human=drawn))
    return replace(draw.design_on(study.draw.verdicts), reweighted=True)


def _flip_rate(study: Study, design: Design, flipped: Flags) -> Fit | None:
    if not (design.reweighted and design.labelled.any()):
        return proportion(design.subset(design.labelled), flipped)
    scored = design.subset(study.items.judge.level >= 0)
    return mean(scored, Outcome(flipped, flipped))


def _agreement(study: Study, verdicts: Codes) -> tuple[int, Figure]:
    human, classes = study.items.human.level, len(study.items.classes.names)
    found = agreement(study.design, human, verdicts, classes)
    count = study.items.tally((human >= 0) & (verdicts >= 0))
    return count, study.figure(found.raw() if found else None, NO_PAIRS)
