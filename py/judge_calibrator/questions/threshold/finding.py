"""The chosen threshold and its errors."""

from collections.abc import Sequence

from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.threshold.probabilities import Probabilities


@frozen
class Labels:
    """One side of the split."""

    good: int
    """Those that humans passed."""
    bad: int
    """Those that humans failed."""
    unusable: int
    """Unsure, or on an item with no score. Among development labels, disputed ones too."""


@frozen
class Curves:
    """On the development labels."""

    pass_from: Sequence[float]
    """The candidate thresholds, rising."""
    false_acceptance: Sequence[float]
    """The share of bad responses that each lets through."""
    false_rejection: Sequence[float]
    """The share of good responses that each rejects."""


@frozen
class Errors:
    """On the holdout labels."""

    false_acceptance: Figure
    """The share of bad responses that pass."""
    false_rejection: Figure
    """The share of good responses that fail, with those sent to review spared."""
    false_passes: int
    """How many bad responses pass, as labelled."""
    false_fails: int
    """How many good responses fail, as labelled."""


@frozen
class Threshold:
    split: str
    """Where the split came from: "column" or "hash"."""
    development: Labels
    """The labels that it is chosen on."""
    holdout: Labels
    """The labels that it is measured on."""
    curves: Curves | None
    """None unless the development labels hold both good and bad responses."""
    judge_pass_from: Figure | None
    """The lowest score that should pass."""
    judge_pass_to: Figure | None
    """Stands in place of `judge_pass_from` where lower scores are better."""
    probabilities: Probabilities | Refusal | None
    """The calibration of the scores, if they claim to be probabilities."""
    chosen: Errors | None = None
    """At the chosen threshold."""
    current: Errors | None = None
    """At the threshold that was given."""
    review_from: Estimate | None = None
    """Scores from here to the threshold go to review. None without a review band."""
    review_share: Figure | None = None
    """The share of scored items in that band."""
