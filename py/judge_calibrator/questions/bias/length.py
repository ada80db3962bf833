"""Whether longer responses do better with the judge than their human labels warrant."""

import numpy as np

from judge_calibrator.figures import Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.bias.measure import GROUPED, compared, measure_of, side
from judge_calibrator.stats.effects import FEWEST, bands, noisy_label_slope
from judge_calibrator.study.study import Study

_NO_CONTRAST = Refusal(
    "too_few", f"This takes at least {FEWEST} items that share a human label and differ in length."
)
_NO_VARIETY = Refusal("no_variety", f"This takes {FEWEST} items or more, and both must vary.")


@frozen
class Length:
    items: int
    """Those with a label, a verdict and a length."""
    effect: Figure
    """Given the human label: a long response (75th percentile) less a short one (25th).

    For pairs, how much more often a response wins as the longer one than as the shorter.
    """
    judge_correlation: Figure
    """Of the verdicts with length, by Pearson on its ranks (for pairs, on which is longer)."""
    human_correlation: Figure
    """The same for the labels."""
    quality_could_explain: bool
    """Whether a clear effect is within what error in the labels could produce."""
    flagged: bool
    """Whether it is clearly beyond that."""

    @property
    def humans_agree(self) -> bool:
        """Whether the humans clearly lean the same way as the judge."""
        return side(self.human_correlation) == side(self.effect) != 0


def applies(study: Study) -> bool:
    wanted = 2 if study.items.sides else 1
    return bool(study.items.labels and len(study.items.lengths) == wanted and measure_of(study))


def analyse(study: Study) -> Length:
    scale = measure_of(study)
    assert scale
    sample, labels, verdicts = compared(study, scale)
    lengths = [length.of(sample.rows) for length in study.items.lengths]
    known = ~np.isnan(np.sum(lengths, axis=0))
    sample, labels, verdicts = sample.where(known), labels[known], verdicts[known]
    if sample.is_grouped:
        return Length(sample.size, GROUPED, GROUPED, GROUPED, False, False)
    if sample.size < FEWEST:
        return Length(sample.size, _NO_CONTRAST, _NO_VARIETY, _NO_VARIETY, False, False)
    # Scaled so that one unit is the contrast that `effect` reports.
    if study.items.sides:
        longer = np.sign(lengths[0] - lengths[1])[known] / 2
    else:
        longer = 2 * sample.ranks(lengths[0][known])
    found = sample.slope(verdicts, longer, bands(labels), scale.step)
    effect = scale.gap(study.figure(found, _NO_CONTRAST))
    direction = side(effect)
    flagged = direction != 0 and direction == side(
        effect, noisy_label_slope(sample, verdicts, labels, longer)
    )
    return Length(
        items=sample.size,
        effect=effect,
        judge_correlation=study.figure(sample.correlation(longer, verdicts), _NO_VARIETY),
        human_correlation=study.figure(sample.correlation(longer, labels), _NO_VARIETY),
        quality_could_explain=direction != 0 and not flagged,
        flagged=flagged,
    )
