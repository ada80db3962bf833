"""The textbook rows that stand beside the headline, and when each is refused."""

from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.rate import refusals
from judge_calibrator.stats import corrections
from judge_calibrator.stats.binomial import wilson, z_value
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.sampling import NO_LABELS, NO_RUN

FEWEST_DISAGREEMENTS = 5

NO_GOOD = Refusal("no_human_passes", "Humans passed none of the labelled items.")
NO_BAD = Refusal("no_human_fails", "Humans failed none of the labelled items.")
J_ZERO = Refusal("j_zero", "The judge passes good and bad responses equally often (J = 0).")
J_NEGATIVE = Refusal(
    "j_negative", "The judge passes bad responses more often than good ones (J < 0)."
)


def proportion(part: int, whole: int, confidence: float, empty: Refusal) -> Figure:
    return Estimate(*wilson(part, whole, confidence)) if whole else empty


def plain_ppi(counts: Counts, confidence: float) -> Figure:
    if not counts.run_size:
        return NO_RUN
    if counts.run_size < 2 or counts.labels < 2:
        return refusals.TOO_FEW
    result = corrections.plain_ppi(*counts.cells, *counts.run)
    if result.value < 0:
        return refusals.BELOW_ZERO
    if result.value > 1:
        return refusals.ABOVE_ONE
    return _with_textbook_interval(result, counts, confidence)


def rogan_gladen(counts: Counts, confidence: float) -> Figure:
    if refusal := rogan_gladen_obstacle(counts):
        return refusal
    result = corrections.rogan_gladen(*counts.cells, *counts.run)
    return _with_textbook_interval(result, counts, confidence)


def rogan_gladen_obstacle(counts: Counts) -> Refusal | None:
    if not counts.labels:
        return NO_LABELS
    if not counts.run_size:
        return NO_RUN
    if why := missing_class(counts) or uninformative(counts):
        return why
    rate = corrections.rogan_gladen(*counts.cells, *counts.run).value
    return None if 0 <= rate <= 1 else refusals.out_of_range(counts, rate < 0)


def missing_class(counts: Counts) -> Refusal | None:
    return NO_GOOD if not counts.good else NO_BAD if not counts.bad else None


def uninformative(counts: Counts) -> Refusal | None:
    """J's sign, in whole numbers. Drawing within verdicts or labels does not change it."""
    cross = counts.tp * counts.tn - counts.fp * counts.fn
    return J_ZERO if cross == 0 else J_NEGATIVE if cross < 0 else None


def _with_textbook_interval(
    result: corrections.Correction, counts: Counts, confidence: float
) -> Estimate:
    value, disagreements = float(result.value), counts.fp + counts.fn
    if disagreements < FEWEST_DISAGREEMENTS:
        return Estimate(value, note=refusals.too_sure(disagreements))
    reach = z_value(confidence) * result.standard_error
    if not reach:
        return Estimate(value, note=refusals.NO_WIDTH)
    return Estimate(value, max(0.0, value - reach), min(1.0, value + reach))
