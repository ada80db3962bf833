"""Noticing picked items among the labels, and asking for the strata that make them count."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from judge_calibrator.answers import Answer
from judge_calibrator.data.model import Items
from judge_calibrator.data.roles import Roles
from judge_calibrator.figures import Question, Refusal
from judge_calibrator.spellings import fold
from judge_calibrator.study import picked, refusals
from judge_calibrator.study.audit import Audit
from judge_calibrator.study.draw import Draw
from judge_calibrator.study.draw_balance import Balance
from judge_calibrator.study.draw_checks import is_uneven_within_cells
from judge_calibrator.study.picked import Mark
from judge_calibrator.study.sampling import MENTION_BELOW, Sampling, Scope

_LIFTED = (
    *("sampling_not_given", "sampling_unknown", "hand_picked"),
    *(refusals.NOT_UNIFORM, "not_as_drawn", "run_ungrouped", "no_strata"),
)
"""The refusals that the right strata may get past."""
_NEARLY_ALL = 0.9


def checked(draw: Draw, found: Audit, roles: Roles, audit: Callable[[Draw], Audit]) -> Audit:
    """A draw that would be answered is held back only where nothing else explains the mark."""
    why, items = found.refusal, draw.items
    is_open = why.refused in _LIFTED if why else not draw.stated.is_case_control
    if not is_open or draw.shares or (refusals.PICKED in roles.confirm and not why):
        return found
    mark = min(
        (one for one in picked.marks(items) if _stands_out(one, draw)),
        key=lambda one: one.may_be_a_raters,
        default=None,
    )
    if not mark:
        return found
    labels, size = items.tally(mark.marked & items.labelled), items.tally(mark.marked)
    may_follow_labels = labels >= _NEARLY_ALL * size
    if mark.may_be_a_raters and may_follow_labels and not why:
        balance = found.balance or Balance()
        markers = tuple(dict.fromkeys([*balance.markers, mark.column]))
        return replace(found, balance=replace(balance, markers=markers))
    answers = [*_answers(mark, draw, roles, audit)]
    said = refusals.picked_in_words(mark.column, labels, size, items.labels)
    refusal = Refusal(refusals.PICKED, said)
    if not answers:
        is_partial = labels < min(size, items.labels)
        if isinstance(why, Question) and not is_partial:
            return found  # As a stratum, the rest has no label, and the interval says so.
        refusal = refusals.partly_picked(said) if is_partial else refusals.only_picked(said)
    if may_follow_labels and not why:
        answers.append(roles.confirming(refusals.PICKED, refusals.NOT_PICKED))
    elif may_follow_labels and mark.may_be_a_raters and isinstance(why, Question):
        answers += [one for one in why.answers if one.get("stratum") != mark.column]
    if answers:
        refusal = Refusal(why.refused if why else refusals.PICKED, refusal.reason)
    return replace(found, refusal=refusals.asking(refusal, answers), scope=Scope.THIS_SET)


def _stands_out(mark: Mark, draw: Draw) -> bool:
    """Whether the marked items have labels more often than their strata allow for."""
    items, marked = draw.items, mark.marked
    if not (marked & items.labelled).any():
        return False
    if _names_the_sample(mark, items):
        return True
    labels, size = items.tally(marked & items.labelled), items.tally(marked)
    is_denser = labels * items.size > items.labels * size
    return is_denser and is_uneven_within_cells(draw.design, marked)


def _names_the_sample(mark: Mark, items: Items) -> bool:
    """Whether the column says why each item was labelled, and so cannot be the stratum."""
    if not mark.sampled:
        return False
    sampled = picked.rows_with(items, mark.column, mark.sampled)
    return items.tally(sampled & items.labelled) >= max(1, _NEARLY_ALL * items.tally(sampled))


def _answers(
    mark: Mark, draw: Draw, roles: Roles, audit: Callable[[Draw], Audit]
) -> Iterator[Answer]:
    """Only those that the data bears out."""
    items, is_own = draw.items, fold(roles.stratum or "") == fold(mark.column)
    if items.labels == items.size:
        if len(mark.sampled) == 1:
            yield refusals.random_sample_alone(mark.column, mark.sampled[0], is_own)
        return
    if not (items.labelled & ~mark.marked).any():
        return
    apart = picked.as_stratum(replace(items, stratum=None) if is_own else items, mark.marked)
    are_all = bool(items.labelled[mark.marked].all())
    if not are_all and (items.stratum or mark.sampled or mark.column == picked.FILE):
        return
    for method in (Sampling.RANDOM, Sampling.BY_VERDICT)[: 1 + are_all]:
        found = audit(replace(draw, items=apart, stated=method, frozen_verdicts=None))
        # Picking among the marked items shows only as a lean, so a weak one is enough.
        leans = found.draw_check and found.draw_check.p_value < MENTION_BELOW and not are_all
        if found.refusal or leans:
            continue
        if are_all:
            yield refusals.all_picked(mark.keyword, method.value, is_own)
        else:
            yield refusals.drawn_among_picked(mark.column)
        if not draw.stated.is_by_verdict:
            return
