"""Whether scores that claim to be probabilities come true as often as they say."""

from collections.abc import Sequence

import numpy as np

from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.agreement.judge_agreement import NO_PAIRS
from judge_calibrator.questions.threshold import refusals
from judge_calibrator.stats.arrays import Codes, Floats
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.mean import mean
from judge_calibrator.stats.multiplicity import bonferroni
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.study.study import Study, estimate_of

CERTAINTY = {"probabilities": 1, "percentages": 100}
"""For each thing that scores may claim to be, the score of a certain pass."""
_TEN_BINS_FROM = 300
_EDGE = 1e-9
"""Keeps a score such as 0.6 in the bin that it opens, however it was rounded."""


@frozen
class Bin:
    """One point of the reliability diagram."""

    claimed: float
    """The mean of the judge's probabilities in the bin."""
    labels: int
    """How many of its items are labelled."""
    observed: Estimate
    """Their pass rate by the humans."""
    differs: bool
    """Whether that contradicts the claim, after Bonferroni's correction for the bins."""


@frozen
class Probabilities:
    brier: Figure
    """The mean squared error of the probabilities (Brier, 1950)."""
    bins: Sequence[Bin]
    """Of equal width, leaving out those with no label."""


def measure(study: Study, score: Floats) -> Probabilities | Refusal | None:
    """On every trusted label, since nothing is tuned here."""
    if not (claim := study.settings.options.get("scores_are")):
        return None
    assert study.items.passing
    chance, human = score / CERTAINTY[claim], study.items.passing[0]
    scored = ~np.isnan(chance)
    if ((chance < 0) | (chance > 1)).any():
        return refusals.not_probabilities(claim, CERTAINTY[claim])
    if study.items.judge.lower_is_better:
        chance = 1 - chance
    if study.audit.leak or not (scored & (human >= 0)).any():
        return study.audit.leak or NO_PAIRS
    design = study.design.subset(scored)
    if not study.audit.scope.is_the_run:
        design = study.draw.unstratified.subset(scored & study.items.labelled)
    squares = np.where(human < 0, np.nan, (chance - human) ** 2)
    brier = mean(design, Outcome.of_scores(squares, 0, 1))
    return Probabilities(
        study.figure(brier, NO_PAIRS),
        _bins(design, np.nan_to_num(chance), human, study.confidence),
    )


def _bins(design: Design, chance: Floats, human: Codes, confidence: float) -> list[Bin]:
    count = 10 if design.labelled_clusters >= _TEN_BINS_FROM else 5
    parts = design.split(np.minimum(chance * count + _EDGE, count - 1).astype(np.intp), count)
    parts = [part for part in parts if (part.take(human) >= 0).any()]
    # A bin with very few passes or fails has a one-sided bound, which would double its share.
    strictness = bonferroni(confidence, 2 * len(parts))
    bins = []
    for part in parts:
        found = mean(part, Outcome.of_passes(human))
        assert found
        strict = found.interval(strictness)
        claimed = float(np.average(part.take(chance), weights=part.row_weights))
        differs = not strict.low - _EDGE <= claimed <= strict.high + _EDGE
        observed = estimate_of(found.interval(confidence))
        bins.append(Bin(claimed, int(part.cell_labels.sum()), observed, differs))
    return bins
