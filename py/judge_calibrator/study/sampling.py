"""How the labels were chosen decides what may be said."""

from dataclasses import field
from enum import StrEnum

from judge_calibrator.figures import PROSE_ONLY, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.stats.binomial import same_rate_p_value
from judge_calibrator.study import refusals
from judge_calibrator.study.counts import Counts

REFUSE_BELOW = 0.0001
MENTION_BELOW = 0.01


class Sampling(StrEnum):
    """The design by which items were chosen for labelling."""

    RANDOM = "random"
    BY_VERDICT = "by-verdict"
    STRATIFIED = "stratified"
    BY_LABEL = "by-label"
    OTHER_RUN = "other-run"
    HAND_PICKED = "hand-picked"
    UNKNOWN = "unknown"
    NOT_GIVEN = ""

    @property
    def is_uniform(self) -> bool:
        """Every item had the same inclusion probability."""
        return self is Sampling.RANDOM

    @property
    def is_stratified(self) -> bool:
        """Uniform within strata that are known for every item."""
        return self in (Sampling.BY_VERDICT, Sampling.STRATIFIED)

    @property
    def is_by_verdict(self) -> bool:
        """The judge's verdicts at the time of the draw are strata, which nothing may replace."""
        return self is Sampling.BY_VERDICT

    @property
    def is_case_control(self) -> bool:
        """Uniform within each human label, so that only the two recalls are identified."""
        return self is Sampling.BY_LABEL

    @property
    def is_weighted(self) -> bool:
        """The labels stand for the run only once they are weighted back to it."""
        return self.is_stratified or self.is_case_control

    @property
    def lends_recalls(self) -> bool:
        """Rogan–Gladen applies, though the labels' own pass rate means nothing."""
        return self in (Sampling.BY_LABEL, Sampling.OTHER_RUN)


class Scope(StrEnum):
    """What the figures of agreement describe."""

    RUN = "run"
    REWEIGHTED = "reweighted"
    RECALLS_ONLY = "recalls-only"
    THIS_SET = "this-set"

    @staticmethod
    def of(sampling: Sampling, refusal: Refusal | None) -> "Scope":
        if sampling.is_case_control:
            return Scope.RECALLS_ONLY
        if refusal:
            return Scope.THIS_SET
        return Scope.RUN if sampling.is_uniform else Scope.REWEIGHTED

    @property
    def is_the_run(self) -> bool:
        return self in (Scope.RUN, Scope.REWEIGHTED)


@frozen
class Method:
    label: str
    meaning: str


METHODS = {
    Sampling.RANDOM: Method(
        "At random from this run",
        "Every item of this run had the same chance of being labelled.",
    ),
    Sampling.BY_VERDICT: Method(
        "At random within each judge verdict",
        "Some of the judge's passes and some of its fails, each drawn at random.",
    ),
    Sampling.STRATIFIED: Method(
        "At random within known groups",
        "Some from each group, such as a language or a topic, drawn at random. Needs files.",
    ),
    Sampling.BY_LABEL: Method(
        "At random within each human label",
        "Some of this run's good responses and some of its bad ones, each drawn at random.",
    ),
    Sampling.OTHER_RUN: Method(
        "From another system or period",
        "The labelled responses are not from the run that you want to correct.",
    ),
    Sampling.HAND_PICKED: Method(
        "By hand, or used to tune the judge",
        "Hard cases, complaints, a golden set, or any items that shaped the judge's prompt.",
    ),
    Sampling.UNKNOWN: Method("I don't know", "Nobody can say how these items came to be labelled."),
}

_UNUSABLE = {
    Sampling.NOT_GIVEN: Refusal(
        "sampling_not_given",
        "It depends on how the labelled items were chosen, which is not given.",
    ),
    Sampling.UNKNOWN: Refusal(
        "sampling_unknown",
        "Without knowing how the labelled items were chosen, they cannot stand for the run.",
    ),
    Sampling.HAND_PICKED: Refusal(
        "hand_picked",
        "Items that were picked by hand, or used to tune the judge, are harder or easier than "
        "the run by an unknown amount, and no formula can undo that.",
    ),
    Sampling.OTHER_RUN: Refusal(
        "other_run",
        "The labels come from another system or period, and a judge errs differently on "
        "different output.",
    ),
}
NO_LABELS = Refusal("no_labels", "No item has a human label.")
NO_VERDICTS = Refusal("no_verdicts", "The judge has scored no item.")
NO_RUN = Refusal("no_run", "This needs a run of items that only the judge scored.")
NOTHING_TO_WEIGHT_BY = Refusal(
    "no_run", "Labels drawn within groups must be weighted back to the run, and there is no run."
)
NEEDS_FILES = Refusal(
    "needs_files", "Four counts do not say which group each label came from; that takes a file."
)


@frozen
class DrawCheck:
    """Whether the judge passes labelled items as often as the rest, as a uniform draw implies."""

    labelled_rate: float
    """The judge's pass rate on the labelled items."""
    run_rate: float
    """Its pass rate on the rest of the run."""
    p_value: float
    """How often a uniform draw would differ at least this much."""
    group: str = field(default="", metadata=PROSE_ONLY)
    """Where they differ most, if that is within one system or stratum."""
    verdict: str | None = field(default=None, metadata=PROSE_ONLY)
    """The class whose rates these are, if not passes. With `is_bar`, all the grades above it."""
    is_bar: bool = field(default=False, metadata=PROSE_ONLY)


def check_draw(counts: Counts) -> DrawCheck | None:
    if not (counts.labels and counts.run_size):
        return None
    return DrawCheck(
        counts.labelled_passes / counts.labels,
        counts.run_passes / counts.run_size,
        same_rate_p_value(
            counts.labelled_passes, counts.labels, counts.run_passes, counts.run_size
        ),
    )


def gate(sampling: Sampling, labels: int, has_run: bool, draw: DrawCheck | None) -> Refusal | None:
    """Why these labels cannot stand for the run, if they cannot."""
    if not labels:
        return NO_LABELS
    if sampling in _UNUSABLE:
        return _UNUSABLE[sampling]
    if sampling.is_weighted and not has_run:
        return NOTHING_TO_WEIGHT_BY
    if draw and draw.p_value < REFUSE_BELOW:
        return refusals.not_uniform(refusals.check_in_words(draw))
    return None


def gate_counts(counts: Counts, sampling: Sampling) -> Refusal | None:
    check = check_draw(counts) if sampling.is_uniform else None
    refusal = gate(sampling, counts.labels, counts.run_size > 0, check)
    return refusal or (NEEDS_FILES if sampling is Sampling.STRATIFIED else None)
