"""The humans themselves: how far they agree, and what is left to adjudicate."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import field

import numpy as np

from judge_calibrator.data.model import UNSURE
from judge_calibrator.figures import PROSE_ONLY, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.agreement.judge_agreement import ONE_CLASS
from judge_calibrator.questions.listing import Listing, positions_of, said_by
from judge_calibrator.stats import raters as stats
from judge_calibrator.stats.arrays import Flags, Indexes
from judge_calibrator.stats.shares import proportion
from judge_calibrator.study.study import Study

MOST_PAIRED = 6
_MOST_VOTE_COLUMNS = 8
_NO_OVERLAP = Refusal("no_overlap", "No item was labelled by two people.")


@frozen
class Pair:
    a: str
    """One rater's name."""
    b: str
    """The other's."""
    items: int
    """Those that both rated."""
    raw: Figure
    """The share on which they agree."""
    kappa: Figure
    """Cohen's kappa."""


@frozen
class Raters:
    items: int
    """Those with two or more ratings."""
    unanimous: Figure
    """The share of those on which all agree."""
    pairs: Sequence[Pair]
    """Among the busiest raters."""
    fleiss_kappa: Figure
    """Of the regular raters, with as many ratings of each item."""
    alpha: Figure
    """Krippendorff's, of all ratings: ordinal on a scale, else nominal."""
    judge_kappa: Figure
    """Cohen's kappa between the judge and the humans."""
    disputed: int
    """Items on which raters differ."""
    unsettled: int
    """Items that have no final label, disputed or unsure. With a split, on either side."""
    first_disputes: Sequence[Mapping[str, str]]
    """The first records of `listing`."""
    fleiss: stats.Fleiss | None = field(metadata=PROSE_ONLY, repr=False)
    """What `fleiss_kappa` rests on."""
    listing: Listing = field(metadata=PROSE_ONLY, repr=False)
    """The items to adjudicate, unsettled first."""


def applies(study: Study) -> bool:
    return len(study.items.raters) > 1


def disputes(study: Study) -> tuple[Flags, Flags]:
    """The items on which raters differ, and those that two or more rated."""
    levels = np.stack([said.level for said in study.items.raters.values()])
    rated = levels >= 0
    differs = (rated & (levels != levels.max(axis=0))).any(axis=0)
    return differs, rated.sum(axis=0, dtype=np.int16) > 1


def analyse(study: Study) -> Raters:
    design = study.design
    classes = len(study.items.classes.names)
    levels = {name: said.level for name, said in study.items.raters.items()}
    is_disputed, is_shared = disputes(study)
    listing, shared = _to_adjudicate(study), study.items.tally(is_shared)
    undefined = ONE_CLASS if shared else _NO_OVERLAP
    busiest = sorted(levels, key=lambda name: -study.items.tally(levels[name] >= 0))[:MOST_PAIRED]
    pairs = [
        Pair(
            a,
            b,
            pair.items,
            study.figure(pair.raw(), _NO_OVERLAP),
            study.figure(pair.kappa(), ONE_CLASS),
        )
        for a, b in itertools.combinations([name for name in levels if name in busiest], 2)
        if (pair := stats.rater_pair(design, levels[a], levels[b], classes))
    ]
    ratings, ordinal = list(levels.values()), study.items.classes.points is not None
    fleiss = stats.fleiss_kappa(design, ratings, classes)
    alpha = stats.krippendorff_alpha(design, ratings, classes, ordinal=ordinal)
    return Raters(
        items=shared,
        unanimous=study.figure(proportion(design.subset(is_shared), ~is_disputed), _NO_OVERLAP),
        pairs=pairs,
        fleiss_kappa=study.figure(fleiss.kappa if fleiss else None, undefined),
        alpha=study.figure(alpha, undefined),
        judge_kappa=judge_agreement.kappa(study, design),
        disputed=study.items.tally(is_disputed),
        unsettled=listing.study.items.tally(listing.study.items.human.level == UNSURE),
        first_disputes=listing.records(),
        fleiss=fleiss,
        listing=listing,
    )


def _to_adjudicate(whole: Study) -> Listing:
    study = whole.both_sides if whole.has_holdout else whole
    disputed = disputes(study)[0]
    if whole.splits and whole.has_holdout and not whole.is_holdout_open:
        # One that is settled may be among the judge's errors.
        disputed &= whole.splits.development[whole.splits.run.labelled]
    votes = {name: said_by(study, said) for name, said in study.items.raters.items()}

    def together(at: Indexes) -> list[str]:
        return [
            "; ".join(f"{name}: {vote}" for name, vote in zip(votes, row, strict=True) if vote)
            for row in zip(*(column(at) for column in votes.values()), strict=True)
        ]

    columns = votes if len(votes) <= _MOST_VOTE_COLUMNS else {"votes": together}
    columns = {**columns, "final": said_by(study, study.items.human)}
    unsettled = study.items.human.level == UNSURE
    positions = positions_of(disputed | unsettled, 1 - unsettled.astype(np.int8))
    return Listing(study, positions, columns, "disputes")
