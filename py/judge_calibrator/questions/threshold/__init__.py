"""Where a judge's scores should start to pass: chosen on some labels, measured on the others."""

import math
from dataclasses import replace

import numpy as np

from judge_calibrator.data.model import MISSING
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.agreement.pass_fail import UNLABELLED_VERDICT
from judge_calibrator.questions.rate import comparison
from judge_calibrator.questions.rate.calibration import NO_VERDICTS
from judge_calibrator.questions.threshold import probabilities, refusals
from judge_calibrator.questions.threshold.finding import Curves, Errors, Labels, Threshold
from judge_calibrator.questions.threshold.goal import goal_of
from judge_calibrator.stats import agreement, rates
from judge_calibrator.stats.binomial import Floats
from judge_calibrator.stats.design import Codes, Design, Flags
from judge_calibrator.stats.thresholds import Goal, Sweep
from judge_calibrator.study import disputes
from judge_calibrator.study.sampling import Scope
from judge_calibrator.study.splits import development_half
from judge_calibrator.study.study import Study, figure

_CURVE_POINTS = 101


def check(study: Study) -> None:
    if study.settings.options.get("max_false_acceptance") == 0:
        raise InputError("Give a share above 0, such as 5%.", "max_false_acceptance")


def applies(study: Study) -> bool:
    has_labels = study.labels or (study.splits and study.splits.tuning_labels.any())
    return bool(has_labels and study.passing and study.judge.score is not None)


def analyse(study: Study) -> Threshold:
    splits = study.splits
    if splits and (splits.development.any() or splits.holdout.any()):
        source, whole = "column", Study(splits.run, study.settings)
        tuning, held = splits.tuning_labels, study.labelled
    else:
        source, whole = "hash", study
        tuning = development_half(study.items, study.labelled)
        held = study.labelled & ~tuning
    score = _scored_labels(study)[0]
    scored = ~np.isnan(score)
    sign = -1 if study.judge.lower_is_better else 1
    sweep = _sweep(whole, tuning)
    goal = goal_of(study.settings.options)
    choice = _choose(study, sweep, goal) if sweep else refusals.ONE_KIND
    bar = choice if isinstance(choice, Refusal) else Estimate(sign * choice[1])
    tuning_score, tuning_labels = _scored_labels(whole)
    found = Threshold(
        split=source,
        development=_count(tuning_labels == 1, tuning_labels != 0, tuning, ~np.isnan(tuning_score)),
        holdout=_count(*disputes.passes(study), held, scored),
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
    assert study.passing
    found = replace(
        found,
        chosen=_errors(study, design, passed, kept),
        current=_errors(study, design, study.passing[1], study.passing[1]),
    )
    if low == high:
        return found
    share = _share_of_run(study, passed != kept, scored)
    return replace(found, review_from=Estimate(sign * low), review_share=share)


def _scored_labels(study: Study) -> tuple[Floats, Codes]:
    assert study.passing
    merit = study.judge.merit
    assert merit is not None
    return merit, study.passing[0]


def _count(good: Floats | Flags, not_bad: Floats | Flags, among: Flags, scored: Flags) -> Labels:
    """A disputed item may be shared out among its raters' labels."""
    usable = among & scored
    passes, fails = round(float(good[usable].sum())), round(float((1 - not_bad[usable]).sum()))
    return Labels(passes, fails, max(0, int(among.sum()) - passes - fails))


def _design(study: Study, labelled: Flags) -> Design:
    """Either side of the split, in the strata of the draw, whatever the threshold becomes."""
    design = study.design_on(study.verdict_strata, labelled)
    return replace(design, reweighted=study.scope is Scope.REWEIGHTED)


def _sweep(study: Study, tuning: Flags) -> Sweep | None:
    score, human = _scored_labels(study)
    usable = tuning & (human >= 0) & ~np.isnan(score)
    good = human[usable] == 1
    if good.all() or not good.any():
        return None
    weight = np.ones(len(good))
    if study.method.is_stratified:
        design = _design(study, tuning)
        weight = design.strata.label_weight[design.cell[usable]]
    return Sweep.of(score[usable], good, weight)


def _choose(study: Study, sweep: Sweep, goal: Goal | Refusal) -> tuple[float, float] | Refusal:
    """The scores from which items go to review, and pass."""
    if isinstance(goal, Refusal):
        return goal
    if goal.false_pass_cost and study.method.is_case_control:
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
    assert study.passing
    human = np.where(design.labelled, study.passing[0], MISSING)
    votes, tested = disputes.on_passing(study), design.labelled & (passed >= 0)
    good, not_bad = (shares[tested] for shares in disputes.passes(study))
    counts = round((1 - not_bad)[passed[tested] == 1].sum()), round(good[kept[tested] == 0].sum())
    passing, keeping = (
        agreement.pass_fail(design, human, verdict, study.confidence, votes)
        for verdict in (passed, kept)
    )
    if study.leak or not (passing and keeping):
        why = study.leak or (
            UNLABELLED_VERDICT if (not_bad - good < 1).any() else refusals.NO_HOLDOUT
        )
        return Errors(why, why, *counts)
    rejected: Figure = comparison.NO_GOOD
    if spared := keeping.sensitivity():
        rejected = Estimate(1 - float(spared.value), 1 - float(spared.high), 1 - float(spared.low))
    return Errors(figure(passing.false_acceptance(), comparison.NO_BAD), rejected, *counts)


def _share_of_run(study: Study, hits: Flags, among: Flags) -> Figure:
    """Scores alone show this, so every item counts as labelled."""
    everything = study.design_on(np.zeros(study.size, np.int8), np.ones(study.size, np.bool_))
    design = everything.subset(among)
    found = rates.corrected_rate(design, hits.astype(np.int8), study.confidence)
    return study.leak or figure(found.interval if found else None, NO_VERDICTS)
