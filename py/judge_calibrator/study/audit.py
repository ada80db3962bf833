"""Whether the labels can stand for the run, going by the stated draw and the judges' verdicts."""

from typing import TYPE_CHECKING

from judge_calibrator.figures import Question, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.study import draw_checks, refusals, sampling
from judge_calibrator.study.draw import Draw
from judge_calibrator.study.sampling import DrawCheck, Sampling, Scope

if TYPE_CHECKING:
    from judge_calibrator.study.draw_balance import Balance


@frozen
class Audit:
    refusal: Refusal | None
    """Why the labels cannot stand for the run, if they cannot."""
    scope: Scope
    draw_check: DrawCheck | None = None
    leak: Refusal | None = None
    """Set if tuning has seen the holdout, which spoils agreement too."""
    about_run: Question | None = None
    """An open question that holds back even the judge's own rate."""
    balance: "Balance | None" = None


def audit(draw: Draw, drawn_here: bool, prior: Refusal | None = None) -> Audit:
    """A draw of our own needs no test. A `prior` refusal outranks any that is found."""
    is_tested = draw.stated.is_uniform and not (drawn_here or draw.items.question)
    check = draw_checks.of_uniform_draw(draw) if is_tested else None
    refusal = prior or _refusal(draw, drawn_here, check)
    return Audit(refusal, Scope.of(draw.method, refusal), check)


def _refusal(draw: Draw, drawn_here: bool, check: DrawCheck | None) -> Refusal | None:
    items = draw.items
    is_the_run = drawn_here or (draw.stated.is_uniform and items.labels < items.size)
    can_weigh = draw.has_run or is_the_run or draw.shares_replace_run
    if refusal := sampling.gate(draw.method, items.labels, can_weigh, check):
        return refusal
    if draw.method is Sampling.STRATIFIED and not draw.groups:
        return refusals.NO_STRATA
    blanks = map(draw_checks.blanks, (items.system, items.stratum))
    if any(blank is not None and (blank != items.labelled).all() for blank in blanks):
        return refusals.RUN_UNGROUPED
    # Within its strata, a weighted draw must be as even as a uniform one.
    grades = draw.grades if draw.stated.is_stratified and not drawn_here else None
    if grades is not None and draw_checks.is_uneven_within_cells(draw.design, grades):
        return refusals.NOT_AS_DRAWN
    return None
