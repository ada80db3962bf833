"""The study of a whole file, whose draw is also held against its splits and its other columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data.alignment import have_same_counts, places_like, verdict_of
from judge_calibrator.data.codes import combine, compact
from judge_calibrator.data.features import check_features
from judge_calibrator.data.headings import suggests
from judge_calibrator.data.model import MISSING, Dataset, Groups, Items
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Refusal
from judge_calibrator.study import picked, picked_checks, refusals
from judge_calibrator.study.audit import Audit, audit
from judge_calibrator.study.draw import Draw
from judge_calibrator.study.draw_balance import Balance, Covariates
from judge_calibrator.study.learning import Learning
from judge_calibrator.study.parts import as_it_was_drawn
from judge_calibrator.study.sampling import MENTION_BELOW, REFUSE_BELOW, Sampling, Scope
from judge_calibrator.study.settings import Settings
from judge_calibrator.study.shared_labels import with_shared_labels
from judge_calibrator.study.splits import Splits, splits_of
from judge_calibrator.study.study import Study

_COLUMNS_TRIED = 3
_FEWEST_CLUSTERS = 10
_BETTER_FIT = 2
"""Akaike's penalty for two more strata."""
_FEWEST_EDGES, _SAME_EDGES = 20, 0.8
"""Where stretches of labelled rows begin and end. By chance, up to a third of these are shared."""


def check_target(settings: Settings) -> None:
    if settings.shares and settings.target == "this-run":
        answers = Answer("Weight by the shares", target=None), Answer("These items", shares=None)
        raise InputError(
            "Shares weight the items to production, not to this run.", "target", answers
        )


def studies_of(dataset: Dataset, settings: Settings) -> dict[str, Study]:
    """Raises `InputError` for settings that do not fit the items."""
    check_target(settings)
    stated = Sampling.HAND_PICKED if settings.overridden else settings.sampling
    for items in dataset.criteria.values():
        check_features(items)
    dataset = with_shared_labels(dataset, settings)
    draws, splits = {}, splits_of(dataset, settings)
    doubts: dict[str, Refusal | None] = {}
    for name, items in dataset.criteria.items():
        if own := splits[name]:
            items = own.trusted(Draw(own.run, stated, settings.shares).method.is_weighted)
        if keyword := settings.options.get("picked"):
            marked = picked.marked_by(items, keyword)
            items, left = picked.as_stratum(items, marked), items.tally(marked & ~items.labelled)
            doubts[name] = refusals.picked_unlabelled(left) if left and items.labels else None
        draws[name] = Draw(items, stated, settings.shares, rates=settings.rates)
    if stated.is_by_verdict and not settings.drawn_here:
        own_draws = {name: as_it_was_drawn(draw, settings) for name, draw in draws.items()}
        for name, draw in own_draws.items():
            others = [one for other, one in own_draws.items() if other != name]
            found, doubt = _by_whose_verdicts(draw, others)
            doubts[name] = doubts.get(name) or doubt
            if draw is not draws[name]:
                found = replace(draws[name], frozen_verdicts=found.verdicts)
            elif draw.items.before and "drawn_by" not in settings.options:
                doubts[name] = refusals.WHOSE_VERDICTS
            draws[name] = found
    return {
        name: _study(draw, splits[name], settings, doubts.get(name), dataset, name)
        for name, draw in draws.items()
    }


def _by_whose_verdicts(draw: Draw, others: Sequence[Draw]) -> tuple[Draw, Refusal | None]:
    """Items drawn by one criterion's verdicts may be labelled on all. Those strata are kept.

    The rule looks only at which items have a label, so it biases nothing.
    """
    items, theirs = draw.items, []
    doubt = items.hidden_criteria if 0 < items.labels < items.size else None
    for other in others:
        if (places := places_like(other.items, items)) is not None:
            theirs.append(np.where(places < 0, MISSING, other.verdicts[places]))
            continue
        if may_match := _may_be_in_one_order(other.items, items):
            theirs.append(other.verdicts)
        if 0 < items.labels < items.size and not (
            may_match and _are_labelled_alike(other.items, items)
        ):
            doubt = items.unmatched
    if doubt or not theirs:
        return draw, doubt
    fails_any = np.any([verdict_of(draw.items) == 0, *(v == 0 for v in theirs)], axis=0)
    crossed = [
        compact(combine([draw.verdicts.astype(np.intp), verdicts.astype(np.intp)]))[0]
        for verdicts in (*theirs, fails_any)
    ]
    fits = [draw.design_on(strata).log_likelihood for strata in crossed]
    best = int(np.argmax(fits))
    if fits[best] < draw.design.log_likelihood + _BETTER_FIT:
        return draw, None
    return replace(draw, frozen_verdicts=crossed[best]), None


def _may_be_in_one_order(one: Items, other: Items) -> bool:
    """If they are not, each one's verdicts just explain nothing of the other's labels."""
    every = slice(None)
    return len(one.labelled) == len(other.labelled) and have_same_counts(one, every, other, every)


def _are_labelled_alike(one: Items, other: Items) -> bool:
    """Whether the labels lie in the same places, and not just because each list has them first."""
    ours, theirs = np.diff(one.labelled), np.diff(other.labelled)
    shared, edges = np.count_nonzero(ours & theirs), np.count_nonzero(ours | theirs)
    apart, steps = np.abs(one.row_numbers - other.row_numbers), np.diff(one.row_numbers)
    take_turns = (
        np.array_equal(one.file.codes, other.file.codes)
        and ((apart[1:] < steps) | (np.diff(one.file.codes) > 0)).all()
    )
    is_telling = take_turns or shared >= _FEWEST_EDGES
    return bool(one.count is None and is_telling and shared >= _SAME_EDGES * edges)


def _study(
    draw: Draw,
    splits: Splits | None,
    settings: Settings,
    doubt: Refusal | None,
    dataset: Dataset,
    name: str,
) -> Study:
    items, leak = draw.items, splits.leak if splits else None
    draw.design  # noqa: B018
    prior = items.question or leak or (refusals.OVERRIDES if settings.overridden else None)
    if splits and not items.labels and splits.set_aside:
        prior = prior or refusals.ONLY_SET_ASIDE
    if splits and settings.target == "this-run" and splits.tuning_labels.any():
        prior = prior or refusals.RUN_SPLIT
    found = _audit(draw, settings.drawn_here, prior or doubt)
    if found.refusal and found.refusal.refused == refusals.NOT_UNIFORM:
        found = replace(found, refusal=refusals.asking(found.refusal, [*_other_draws(draw, found)]))
    is_exact = settings.target == "this-run" and items.labels == items.size
    if not (settings.drawn_here or settings.overridden or is_exact or "picked" in settings.options):
        found = picked_checks.checked(
            draw, found, dataset.roles, lambda other: _audit(other, False)
        )
    learning = Learning(draw, dataset.earlier.get(name))
    return Study(settings, draw, replace(found, leak=leak), splits, learning)


def _audit(draw: Draw, drawn_here: bool, prior: Refusal | None = None) -> Audit:
    found, items = audit(draw, drawn_here, prior), draw.items
    is_settled = found.refusal and found.refusal.refused != refusals.NOT_UNIFORM
    if is_settled or drawn_here or items.labels == items.size:
        return found
    if draw.stated.is_stratified:
        balance = Covariates(items, draw.verdicts, draw.design.cell).balance()
        if _is_refused(balance, draw):
            return replace(
                found, refusal=refusals.not_as_drawn(balance.leans[0]), scope=Scope.THIS_SET
            )
    elif draw.stated.is_uniform:
        group = draw.groups.codes if draw.groups else np.zeros(len(items.labelled), np.int8)
        balance = Covariates(items, draw.verdicts, group).balance()
        found = replace(found, balance=balance)
        if not found.refusal and _is_refused(balance, draw):
            why = refusals.not_uniform(refusals.lean_in_words(balance.leans[0]))
            return replace(found, refusal=why, scope=Scope.THIS_SET)
    return found


def _is_refused(balance: Balance, draw: Draw) -> bool:
    """However they differ, a few unlabelled items cannot move the rate beyond its margin."""
    if balance.p_value >= REFUSE_BELOW:
        return False
    return bool(1 - draw.items.labels / draw.items.size > draw.design.labelled_clusters**-0.5)


def _other_draws(draw: Draw, found: Audit) -> Iterator[Answer]:
    """Each that would leave nothing to refuse."""
    items = draw.items

    def fits(other: Items) -> bool:
        try:
            return not (draw.shares or _audit(replace(draw, items=other), False).refusal)
        except InputError:
            return False

    leans = found.balance.leans if found.balance else ()
    for column in [lean.column for lean in leans if lean.column][:_COLUMNS_TRIED]:
        assert items.background
        try:
            codes, used, _ = compact(items.background.groups(column))
        except InputError:
            continue
        drawn = np.unique(codes[items.labelled])
        are_whole = len(drawn) >= _FEWEST_CLUSTERS and items.labelled[np.isin(codes, drawn)].all()
        groups = Groups(codes, list(map(str, used.tolist())))
        if are_whole and items.cluster is None and fits(replace(items, cluster=codes)):
            yield refusals.drawn_whole(column)
        elif not (items.stratum or _holds_text(column)) and fits(replace(items, stratum=groups)):
            yield refusals.drawn_within(column)
    leans_by_verdict = found.draw_check and found.draw_check.p_value < MENTION_BELOW
    if leans_by_verdict and not _audit(replace(draw, stated=Sampling.BY_VERDICT), False).refusal:
        yield refusals.BY_VERDICT


def _holds_text(column: str) -> bool:
    """A report names its strata, and must not hold items' text unasked."""
    return suggests(column, "prompt") or suggests(column, "text")
