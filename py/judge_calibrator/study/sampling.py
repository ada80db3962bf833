"""How the labels were chosen decides what may be said."""

from dataclasses import dataclass, field

from judge_calibrator.document.numbers import percent
from judge_calibrator.errors import InputError
from judge_calibrator.figures import PROSE_ONLY, Refusal
from judge_calibrator.stats.binomial import same_rate_p_value
from judge_calibrator.study.counts import Counts

REFUSE_BELOW = 0.0001
MENTION_BELOW = 0.01


@dataclass(frozen=True)
class Method:
    label: str
    meaning: str


METHODS = {
    "random": Method(
        "At random from this run",
        "Every item of this run had the same chance of being labelled.",
    ),
    "by-verdict": Method(
        "At random within each judge verdict",
        "Some of the judge's passes and some of its fails, each drawn at random.",
    ),
    "stratified": Method(
        "At random within known groups",
        "Some from each group, such as a language or a topic, drawn at random. Needs files.",
    ),
    "by-label": Method(
        "At random within each human label",
        "Some of this run's good responses and some of its bad ones, each drawn at random.",
    ),
    "other-run": Method(
        "From another system or period",
        "The labelled responses are not from the run that you want to correct.",
    ),
    "hand-picked": Method(
        "By hand, or used to tune the judge",
        "Hard cases, complaints, a golden set, or any items that shaped the judge's prompt.",
    ),
    "unknown": Method("I don't know", "Nobody can say how these items came to be labelled."),
}
WEIGHTED = ("by-verdict", "stratified", "by-label")

_UNUSABLE = {
    None: Refusal(
        "sampling_not_given",
        "It depends on how the labelled items were chosen, which is not given.",
    ),
    "unknown": Refusal(
        "sampling_unknown",
        "Without knowing how the labelled items were chosen, they cannot stand for the run.",
    ),
    "hand-picked": Refusal(
        "hand_picked",
        "Items that were picked by hand, or used to tune the judge, are harder or easier than "
        "the run by an unknown amount, and no formula can undo that.",
    ),
    "other-run": Refusal(
        "other_run",
        "The labels come from another system or period, and a judge errs differently on "
        "different output.",
    ),
}
NO_LABELS = Refusal("no_labels", "No item has a human label.")
NO_RUN = Refusal("no_run", "This needs a run of items that only the judge scored.")
NOTHING_TO_WEIGHT_BY = Refusal(
    "no_run", "Labels drawn within groups must be weighted back to the run, and there is no run."
)
NEEDS_FILES = Refusal(
    "needs_files", "Four counts do not say which group each label came from; that takes a file."
)


@dataclass(frozen=True)
class DrawCheck:
    """Whether the judge passes labelled items as often as the rest, as a uniform draw implies."""

    labelled_rate: float
    run_rate: float
    p_value: float
    where: str = field(default="", metadata=PROSE_ONLY)
    does: str = field(default="passes", metadata=PROSE_ONLY)

    @property
    def contrast(self) -> str:
        return (
            f"{self.where}the judge {self.does} {percent(self.labelled_rate)} of the labelled "
            f"items but {percent(self.run_rate)} of the rest"
        )


def sampling_method(name: str | None) -> str | None:
    if name is None:
        return None
    spelled = str(name).strip().lower().replace("_", "-")
    if spelled not in METHODS:
        raise InputError(f"Choose one of {', '.join(METHODS)}.", "sampling")
    return spelled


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


def gate(
    sampling: str | None, labels: int, has_run: bool, draw: DrawCheck | None
) -> Refusal | None:
    """Why these labels cannot stand for the run, if they cannot."""
    if not labels:
        return NO_LABELS
    if sampling in _UNUSABLE:
        return _UNUSABLE[sampling]
    if sampling in WEIGHTED and not has_run:
        return NOTHING_TO_WEIGHT_BY
    if draw and draw.p_value < REFUSE_BELOW:
        return not_uniform(draw.contrast)
    return None


def not_uniform(contrast: str) -> Refusal:
    return Refusal(
        "not_uniform",
        f"These labels are not a uniform draw: {contrast}, and chance would give such a gap less "
        "than once in 10,000 draws.",
    )


def agreement_scope(method: str | None, closed: Refusal | None) -> str:
    if method == "by-label":
        return "recalls-only"
    if closed:
        return "this-set"
    return "run" if method == "random" else "reweighted"
