"""From counts to the corrected pass rate and everything that stands beside it."""

from dataclasses import dataclass, field

from judge_calibrator.figures import PROSE_ONLY, Estimate, Figure, Lazy, Question, Refusal, later
from judge_calibrator.questions.agreement import pass_fail
from judge_calibrator.questions.agreement.pass_fail import Agreement
from judge_calibrator.questions.rate import comparison
from judge_calibrator.stats.binomial import wilson_trials
from judge_calibrator.stats.corrections import by_label_rate
from judge_calibrator.stats.stratified import two_by_two_rate
from judge_calibrator.study import sampling
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.sampling import DrawCheck, Sampling, Scope

ROWS = {
    "human_only": comparison.human_only,
    "plain_ppi": comparison.plain_ppi,
    "rogan_gladen": comparison.rogan_gladen,
}
NO_VERDICTS = Refusal("no_verdicts", "The judge has scored no item.")
NEEDS_UNIFORM = Refusal(
    "needs_uniform_draw", "It needs a uniform draw, and these labels were drawn within groups."
)


@dataclass(frozen=True)
class Basis(Lazy):
    """What the wording needs to know beyond the figures."""

    labels: int
    judge_passes: int
    judged: int
    doubled_margin: float | None = None
    """The margin to expect from twice the labels, where the run has that many left."""
    first_step: str = ""
    """Advice that outranks the usual, such as settling disputed labels."""
    cautions: tuple[str, ...] = ()
    shared: Counts | None = None
    """The counts with disputed items shared out among their raters' labels, if they differ."""


@dataclass(frozen=True)
class Calibration(Lazy):
    sampling: Sampling
    confidence: float
    counts: Counts
    pass_rate: Figure
    judge_rate: Figure
    human_only: Figure
    plain_ppi: Figure
    rogan_gladen: Figure
    equivalent_labels: Figure
    """How many random labels would be as precise as the headline with no judge at all."""
    agreement: Agreement
    agreement_scope: Scope
    draw_check: DrawCheck | None
    basis: Basis = field(metadata=PROSE_ONLY, repr=False)


def calibrate(
    counts: Counts, method: Sampling, confidence: float, about_run: Question | None = None
) -> Calibration:
    """A question `about_run` holds back every figure that uses the run."""
    draw = sampling.check_draw(counts) if method.is_uniform and not about_run else None
    closed = about_run or sampling.gate(method, counts.labels, counts.run_size > 0, draw)
    if method is Sampling.STRATIFIED:
        closed = closed or sampling.NEEDS_FILES
    headline = closed or headline_from_counts(counts, method, confidence)
    scope = Scope.of(method, closed)
    measure = pass_fail.reweighted if scope is Scope.REWEIGHTED else pass_fail.as_counted
    judged = (counts.run_passes, counts.run_size)
    if not counts.run_size:
        judged = (counts.labelled_passes, counts.labels)
    unseen = counts.run_passes * (not counts.labelled_passes)
    unseen += counts.run_fails * (not counts.labelled_fails)
    can_grow = not closed and not method.is_case_control
    return Calibration(
        sampling=method,
        confidence=confidence,
        counts=counts,
        pass_rate=headline,
        judge_rate=about_run or comparison.proportion(*judged, confidence, NO_VERDICTS),
        **{
            key: about_run or later(comparison_row, key, counts, method, closed, confidence)
            for key in ROWS
        },
        equivalent_labels=equivalent_labels(headline, confidence),
        agreement=later(measure, counts, confidence),
        agreement_scope=scope,
        draw_check=draw,
        basis=Basis(
            counts.labels,
            *judged,
            later(doubled_margin, counts, confidence) if can_grow else None,
            cautions=(comparison.no_labels_among(unseen),) if unseen else (),
        ),
    )


def headline_from_counts(counts: Counts, method: Sampling, confidence: float) -> Figure:
    if not method.is_case_control:
        return Estimate(*two_by_two_rate(*counts.cells, *counts.run, confidence))
    corrected = comparison.rogan_gladen(counts, confidence)
    if isinstance(corrected, Refusal):
        return Refusal(
            corrected.refused,
            "Labels drawn by human label can only be corrected with Rogan–Gladen, which fails "
            f"here. {corrected.reason}",
        )
    return Estimate(*by_label_rate(*counts.cells, *counts.run, confidence))


def comparison_row(
    key: str, counts: Counts, method: Sampling, closed: Refusal | None, confidence: float
) -> Figure:
    recalls_hold = key == "rogan_gladen" and method.lends_recalls
    if not recalls_hold and (closed or not method.is_uniform):
        return closed or NEEDS_UNIFORM
    return ROWS[key](counts, confidence)


def equivalent_labels(headline: Figure, confidence: float) -> Figure:
    if isinstance(headline, Refusal):
        return headline
    assert headline.margin
    return Estimate(max(1, round(wilson_trials(headline.value, 2 * headline.margin, confidence))))


def doubled_margin(counts: Counts, confidence: float) -> float | None:
    size, passes = counts.run_size, counts.run_passes
    if size:
        size, passes = size - counts.labels, passes - counts.labelled_passes
    if not 0 <= passes <= size:
        return None
    tp, fp, fn, tn = (2.0 * cell for cell in counts.cells)
    return Estimate(*two_by_two_rate(tp, fp, fn, tn, size, passes, confidence)).margin
