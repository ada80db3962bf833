"""From annotators and codebooks to ratings, with a note for each value not taken as it stands."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.account import Account
from judge_calibrator.data.annotators import Annotator
from judge_calibrator.data.codebook import Codebook, Flaw, as_pass_fail
from judge_calibrator.data.codes import Mask, first_of
from judge_calibrator.data.model import MISSING, UNSURE, Disputes, Ratings
from judge_calibrator.data.vocabulary import Side, Vocabulary
from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.clusters import counts_at, share, tally

_MOSTLY = 0.8
_REASONS = {
    "human": {
        Flaw.UNSURE: "human label is unsure or skipped",
        Flaw.UNKNOWN: "human label could not be read, and counts as unsure",
        Flaw.UNCLEAR: "human label is unclear, and counts as unsure",
        Flaw.OFF_SCALE: "human label is off the {scale} scale, and counts as unsure",
        Flaw.CONFLICT: "human label differs between the item's rows, and counts as unsure",
    },
    "judge": {
        Flaw.BLANK: "verdict is blank",
        Flaw.UNSURE: "judge abstained",
        Flaw.UNKNOWN: "verdict is not one of the labels",
        Flaw.UNCLEAR: "verdict is unclear",
        Flaw.OFF_SCALE: "verdict is off the {scale} scale",
        Flaw.CONFLICT: "verdict differs between the item's rows",
        Flaw.FAILED: "judge's call failed",
    },
}


def rate(
    annotator: Annotator,
    codebook: Codebook,
    vocabulary: Vocabulary,
    account: Account,
    *,
    collapsed: bool,
    suffix: str,
) -> Ratings:
    """`suffix` follows each reason, to say whose value it was where that is not obvious."""
    side: Side = "judge" if annotator.column.role == "judge" else "human"
    inverse, used, _ = annotator.distinct
    ratings, flaws = codebook.rate(vocabulary, used, side)
    for flaw, reason in _REASONS[side].items():
        if (flawed := flaws == flaw).any():
            at = np.flatnonzero(flawed[inverse])
            why = reason.format(scale=codebook.scale_name) + suffix
            account.note(annotator.rows[at], why, vocabulary.spelling, annotator.codes[at])
    return (as_pass_fail(ratings) if collapsed else ratings).take(inverse)


def nobody(size: int, codebook: Codebook) -> Ratings:
    """The ratings of items that no person has labelled."""
    return Ratings(
        np.full(size, MISSING, np.int16),
        np.full(size, MISSING, np.int8) if codebook.knows_passing else None,
        np.full(size, np.nan) if codebook.classes.points else None,
    )


def final_labels(
    final: Ratings | None, raters: Sequence[Ratings], count: Floats | None
) -> tuple[Ratings, Disputes | None]:
    """The final label where there is one, else what every rater of the item agrees on."""
    if final and not raters:
        return final, None
    raters = _without_tie_breakers(raters, count)
    passes = [rater.passed for rater in raters if rater.passed is not None]
    scores = [rater.score for rater in raters if rater.score is not None]
    agreed = replace(
        raters[0],
        level=_unanimous([rater.level for rater in raters]),
        passed=_unanimous(passes) if passes else None,
        score=_mean(scores) if scores else None,
    )
    differ = (agreed.level == UNSURE) & np.logical_or.reduce([one.level >= 0 for one in raters])
    if final:
        given = final.level != MISSING
        differ &= ~given
        for part in ("level", "passed", "score"):
            if (into := getattr(agreed, part)) is not None:
                np.copyto(into, getattr(final, part), where=given)
    if not len(at := np.flatnonzero(differ)):
        return agreed, None
    row = first_of(at, np.arange(len(at)), len(differ))
    return agreed, Disputes(row, [rater.take(at) for rater in raters])


def _without_tie_breakers(raters: Sequence[Ratings], count: Floats | None) -> Sequence[Ratings]:
    """Averaging in a rater who sees only disputes would bias those towards the majority."""
    if len(raters) < 3:
        return raters
    levels = np.stack([rater.level for rater in raters])
    shared = np.flatnonzero((levels != MISSING).sum(axis=0, dtype=np.int16) > 1)
    levels, count = levels[:, shared], counts_at(count, shared)
    voters, is_split = (levels != MISSING).sum(axis=0), _differ(levels)
    kept = []
    for index, rater in enumerate(raters):
        saw = levels[index] != MISSING
        joined = np.flatnonzero(saw & (voters > 2))
        if len(joined) and not saw.all():
            split_before = _differ(np.delete(levels[:, joined], index, axis=0))
            own, others = counts_at(count, joined), counts_at(count, ~saw)
            only_disputes = tally(split_before, own) >= _MOSTLY * tally(saw, count)
            if only_disputes and share(is_split[~saw], others) < share(split_before, own) / 2:
                rater = rater.hiding(np.isin(np.arange(len(rater.level)), shared[joined]))
        kept.append(rater)
    return kept


def _differ(levels: NDArray[np.int16]) -> Mask:
    """Raters × items: where those who rated an item did not all choose one class."""
    top = levels.max(axis=0)
    return np.asarray(((levels != MISSING) & (levels != top)).any(axis=0))


def _unanimous(columns: Sequence[NDArray[Any]]) -> NDArray[Any]:
    agreed = columns[0].copy()
    for said in columns[1:]:
        np.copyto(agreed, said, where=agreed == MISSING)
        agreed[(said != MISSING) & (said != agreed)] = UNSURE
    return agreed


def _mean(columns: Sequence[NDArray[np.float64]]) -> NDArray[np.float64]:
    total, count = np.zeros(len(columns[0])), np.zeros(len(columns[0]))
    for scores in columns:
        given = ~np.isnan(scores)
        np.add(total, scores, out=total, where=given)
        count += given
    return total / np.where(count > 0, count, np.nan)
