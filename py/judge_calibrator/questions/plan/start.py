"""What a plan starts from: the labels so far, or guesses."""

from collections.abc import Sequence

from judge_calibrator.figures import Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.rate import run_passes
from judge_calibrator.stats.planning import PostStrata, PostStratum, guessed_strata, outcome_shares
from judge_calibrator.study import sampling
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.sampling import Sampling

_BY_LABEL = Refusal(
    "by_label", "Labels drawn within each human label cannot be joined with a further random draw."
)


@frozen
class Start:
    items: int
    labelled: int
    strata: PostStrata
    outcomes: tuple[float, ...]
    """In proportion to the run's tp, fp, fn and tn."""
    refusal: Refusal | None = None
    """Why the labels so far cannot be built on, if they cannot."""


def from_guesses(items: int, rate: float, sensitivity: float, specificity: float) -> Start:
    guesses = rate, sensitivity, specificity
    return Start(items, 0, guessed_strata(items, *guesses), outcome_shares(*guesses))


def from_counts(counts: Counts, method: Sampling, confirm: Sequence[str]) -> Start:
    asked = run_passes.question(counts, counts, method, confirm)
    refusal = asked or sampling.gate_counts(counts, method)
    strata = (
        PostStratum.from_labels(counts.tp, counts.fp, counts.run_passes),
        PostStratum.from_labels(counts.fn, counts.tn, counts.run_fails),
    )
    weights = [1.0 if method.is_uniform else one.size / max(one.labelled, 1) for one in strata]
    return Start(
        counts.labels + counts.run_size,
        counts.labels,
        strata,
        tuple(count * weights[cell // 2] for cell, count in enumerate(counts.cells)),
        refusal or (_BY_LABEL if method.is_case_control else None),
    )
