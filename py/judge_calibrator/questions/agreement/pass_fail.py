"""The figures of agreement between a judge and the humans."""

from collections.abc import Sequence
from dataclasses import field

from judge_calibrator.figures import PROSE_ONLY, Figure, Refusal
from judge_calibrator.frozen import frozen

THIN_CLASS = 20
ONE_CLASS = Refusal("one_class", "Undefined, one class: every label is the same.")
NO_JUDGE_PASSES = Refusal("no_judge_passes", "The judge passed none of the labelled items.")
UNLABELLED_VERDICT = Refusal(
    "unlabelled_verdict",
    "One of the judge's verdicts has no labels, so agreement cannot be weighted to the run.",
)


@frozen
class Agreement:
    """`raw` and `kappa` are over all classes; the rest are of pass against fail."""

    raw: Figure
    """The share of items on which the judge gives the humans' label."""
    kappa: Figure
    """Cohen's kappa: agreement beyond chance."""
    sensitivity: Figure
    """The share of good responses that the judge passes."""
    specificity: Figure
    """The share of bad responses that it fails."""
    precision: Figure
    """The share of its passes that are good."""
    false_acceptance: Figure
    """The share of bad responses that it passes."""
    youden_j: Figure
    """Sensitivity plus specificity minus one."""
    weighted_kappa: Figure | None = None
    """For scores: kappa with quadratic weights."""
    alpha: Figure | None = None
    """For scores: Krippendorff's ordinal alpha."""
    rank_correlation: Figure | None = None
    """For scores: Spearman's correlation."""
    between_points: bool = field(default=False, metadata=PROSE_ONLY, repr=False)
    """Whether those three rest on scores that lie between the scale's points."""
    shares: Sequence[float] = field(default=(), metadata=PROSE_ONLY, repr=False)
    """Of tp, fp, fn and tn, weighted as the figures are."""

    @classmethod
    def refused(cls, refusal: Refusal) -> "Agreement":
        return cls(refusal, refusal, refusal, refusal, refusal, refusal, refusal)
