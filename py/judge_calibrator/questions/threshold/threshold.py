"""Where a judge's scores should start to pass: chosen on some labels, measured on the others."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from judge_calibrator.data.model import MISSING
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.agreement.judge_agreement import UNLABELLED_VERDICT
from judge_calibrator.questions.rate import comparison
from judge_calibrator.questions.threshold import probabilities, refusals
from judge_calibrator.questions.threshold.probabilities import Probabilities
from judge_calibrator.stats import agreement
from judge_calibrator.stats.arrays import Codes, Flags, Floats
from judge_calibrator.stats.clusters import counts_at
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.mean import mean
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.stats.thresholds import Goal, Sweep
from judge_calibrator.study import parts
from judge_calibrator.study.sampling import NO_VERDICTS, Scope
from judge_calibrator.study.splits import development_half
from judge_calibrator.study.study import Study

_CURVE_POINTS = 101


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
    """Where the split came from: a "column", one that was "made", or a "hash" for this alone."""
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


def check(study: Study) -> None:
    if study.settings.options.get("max_false_acceptance") == 0:
        raise InputError("Give a share above 0, such as 5%.", "max_false_acceptance")


def analyse(study: Study) -> Threshold:
    splits, unsplit = study.splits, refusals.ONE_KIND
    if splits and study.has_holdout:
        source = "column" if splits.source == "column" else "made"
        whole = replace(study, draw=replace(study.draw, items=splits.run))
        tuning, held = splits.tuning_labels, study.items.labelled
    else:
        if parts.can_unfold(study):
            study = parts.label_by_label(study)
            tuning = development_half(study.items, study.items.labelled)
        else:
            tuning, unsplit = np.zeros_like(study.items.labelled), refusals.TOO_MANY_GROUPED
        source, whole = "hash", study
        held = study.items.labelled & ~tuning
    score = _scored_labels(study)[0]
    scored = ~np.isnan(score)
    sign = -1 if study.items.judge.lower_is_better else 1
    sweep = _sweep(whole, tuning)
    goal = _goal(study.settings.options)
    choice = _choose(study, sweep, goal) if sweep else unsplit
    bar = choice if isinstance(choice, Refusal) else Estimate(sign * choice[1])
    tuning_score, tuning_labels = _scored_labels(whole)
    found = Threshold(
        split=source,
        development=_count(
            whole, tuning_labels == 1, tuning_labels != 0, tuning, ~np.isnan(tuning_score)
        ),
        holdout=_count(study, *study.annotations.passes[:2], held, scored),
        curves=_curves(sweep, choice, sign) if sweep else None,
        judge_pass_from=bar if sign > 0 else None,
        judge_pass_to=bar if sign < 0 else None,
        probabilities=probabilities.measure(study, sign * score),
    )
    if isinstance(choice, Refusal):
        return found
    low, high = choice
    design = _design(study, held)
    passed, kept = (np.where(scored, score >= bar, MISSING) for bar in (high, low))
    assert study.items.passing
    found = replace(
        found,
        chosen=_errors(study, design, passed, kept),
        current=_errors(study, design, study.items.passing[1], study.items.passing[1]),
    )
    if low == high:
        return found
    share = _share_of_run(study, passed != kept, scored)
    return replace(found, review_from=Estimate(sign * low), review_share=share)


def _scored_labels(study: Study) -> tuple[Floats, Codes]:
    assert study.items.passing
    merit = study.items.judge.merit
    assert merit is not None
    return merit, study.items.passing[0]


def _count(
    study: Study, good: Floats | Flags, not_bad: Floats | Flags, among: Flags, scored: Flags
) -> Labels:
    """A disputed item may be shared out among its raters' labels."""
    usable, tally = among & scored, study.items.tally
    passes, fails = tally(good, usable), tally(1 - not_bad, usable)
    return Labels(passes, fails, max(0, tally(among) - passes - fails))


def _design(study: Study, labelled: Flags) -> Design:
    """Either side of the split, in the strata of the draw, whatever the threshold becomes."""
    design = study.draw.design_on(study.draw.verdicts, labelled)
    return replace(design, reweighted=study.audit.scope is Scope.REWEIGHTED)


def _sweep(study: Study, tuning: Flags) -> Sweep | None:
    score, human = _scored_labels(study)
    usable = tuning & (human >= 0) & ~np.isnan(score)
    good = human[usable] == 1
    if good.all() or not good.any():
        return None
    weight = np.ones(len(good))
    if study.draw.method.is_stratified:
        design = _design(study, tuning)
        weight = design.strata.label_weight[design.cell[usable]]
    return Sweep.of(score[usable], good, weight, counts_at(study.items.count, usable))


def _choose(study: Study, sweep: Sweep, goal: Goal | Refusal) -> tuple[float, float] | Refusal:
    """The scores from which items go to review, and pass."""
    if isinstance(goal, Refusal):
        return goal
    if goal.false_pass_cost and study.draw.method.is_case_control:
        return refusals.MIX_UNKNOWN
    entries = sweep.choose(goal)
    if entries is None:
        assert goal.max_false_acceptance
        needed = math.ceil(1 / goal.max_false_acceptance - 1 - 1e-9)
        return refusals.too_few_for(goal.max_false_acceptance, needed)
    low, high = entries
    if high == len(sweep.scores):
        return refusals.PASS_NOTHING
    return sweep.threshold(low), sweep.threshold(high)


def _curves(sweep: Sweep, choice: tuple[float, float] | Refusal, sign: int) -> Curves:
    bars = sweep.scores
    if len(bars) > _CURVE_POINTS:
        bars = bars[np.arange(_CURVE_POINTS) * (len(bars) - 1) // (_CURVE_POINTS - 1)]
    bars = np.unique(np.append(bars, () if isinstance(choice, Refusal) else choice))
    at = np.searchsorted(sweep.scores, bars)[::sign]
    return Curves(
        (sign * bars[::sign] + 0.0).tolist(),
        sweep.false_acceptance[at].tolist(),
        sweep.false_rejection[at].tolist(),
    )


def _errors(study: Study, design: Design, passed: Codes, kept: Codes) -> Errors:
    """`kept` items pass or go to review, where people are taken to decide rightly."""
    assert study.items.passing
    human = np.where(design.labelled, study.items.passing[0], MISSING)
    votes, tested = study.annotations.on_passing, design.labelled & (passed >= 0)
    (good, not_bad), tally = study.annotations.passes[:2], study.items.tally
    counts = tally(1 - not_bad, tested & (passed == 1)), tally(good, tested & (kept == 0))
    passing, keeping = (
        agreement.pass_fail(design, human, verdict, votes) for verdict in (passed, kept)
    )
    if study.audit.leak or not (passing and keeping):
        why = study.audit.leak or (
            UNLABELLED_VERDICT if (not_bad - good < 1)[tested].any() else refusals.NO_HOLDOUT
        )
        return Errors(why, why, *counts)
    rejected: Figure = comparison.NO_GOOD
    if spared := keeping.sensitivity():
        value, low, high = map(float, spared.interval(study.confidence))
        rejected = Estimate(1 - value, 1 - high, 1 - low)
    return Errors(study.figure(passing.false_acceptance(), comparison.NO_BAD), rejected, *counts)


def _share_of_run(study: Study, hits: Flags, among: Flags) -> Figure:
    found = mean(study.draw.census.subset(among), Outcome(hits, hits))
    return study.audit.leak or study.figure(found, NO_VERDICTS)


def _goal(options: Mapping[str, Any]) -> Goal | Refusal:
    goal = Goal(*map(options.get, Goal._fields))
    if goal.false_pass_cost and goal.false_fail_cost:
        return goal
    if goal.false_pass_cost or goal.false_fail_cost or goal.review_cost:
        return refusals.HALF_THE_COSTS
    return goal if goal.max_false_acceptance else refusals.NO_GOAL
