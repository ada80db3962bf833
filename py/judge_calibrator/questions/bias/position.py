"""Whether the order of a pair changes the verdict."""

from dataclasses import dataclass, replace

import numpy as np

from judge_calibrator.data.model import MISSING, Ratings
from judge_calibrator.figures import Figure, Refusal
from judge_calibrator.questions.agreement.judge_agreement import NO_PAIRS
from judge_calibrator.questions.bias.outcome import side, wins, within
from judge_calibrator.stats import rates
from judge_calibrator.stats.agreement import agreement
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.design import Codes, Design, Flags
from judge_calibrator.stats.effects import Sample
from judge_calibrator.study.sampling import Scope
from judge_calibrator.study.study import Study, figure

_NO_SIDES = Refusal("no_sides", "Nothing says which verdicts mean A and B: map them to those.")
_NO_SWAPS = Refusal("no_swaps", "No pair has a usable verdict in both orders.")


@dataclass(frozen=True)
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
    first, second, sides = study.judge.level, study.items.swapped, study.items.sides
    assert second is not None
    both = (first >= 0) & (second >= 0)
    flipped = both & (first != second)
    design = _swapped_design(study, both)
    first_wins: Figure = _NO_SIDES
    if sides:
        sample = Sample.of(design, both, study.confidence)
        lean = wins(first[sample.rows], sides) - wins(second[sample.rows], sides)
        first_wins = within(sample.mean((1 + lean) / 2, step=0.5), 0, 1)
    labelled, agreed = _agreement(study, first)
    surviving, agreed_twice = _agreement(study, np.where(both & ~flipped, first, MISSING))
    return Position(
        pairs=int(np.count_nonzero(both)),
        flips=int(np.count_nonzero(flipped)),
        flip_rate=figure(_flip_rate(study, design, flipped), _NO_SWAPS),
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
