"""A plan's start from rows, matched to the intervals that the report gives.

The report's own post-strata say how the margin falls with more labels. Its fits say how much of
the variance is the labels' and how much the run's, with clusters, weights and pairing in both.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from judge_calibrator.figures import Estimate, Refusal
from judge_calibrator.questions.plan import refusals
from judge_calibrator.questions.plan.start import Guesses, Start, from_counts, from_guesses
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.stats import planning
from judge_calibrator.stats.arrays import Floats, Indexes
from judge_calibrator.stats.binomial import Interval, z_value
from judge_calibrator.stats.chance import GapModel
from judge_calibrator.stats.clusters import design_effect, ratio_of_squares, totals
from judge_calibrator.stats.contrast import Joint
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import Fit
from judge_calibrator.stats.mean import mean
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.stats.planning import Effects, PostStrata, PostStratum, Variance
from judge_calibrator.study.study import Study


def from_labels(result: Calibration) -> Start:
    study, fit = result.study, result.fit
    items, level, of_run = study.items, study.confidence, study.is_of_run
    if isinstance(fit, Refusal) or study.draw.method.is_case_control:
        why = fit if isinstance(fit, Refusal) else refusals.BY_LABEL
        return Start(items.size, items.labels, (), (), why)
    margin = study.figure(fit).require().margin
    assert margin is not None
    if result.is_plain:
        # The report has checked the draw, and counts would check it again by their own rules.
        plain = from_counts(result.counts, study.draw.method, (), of_run)
        return replace(plain, refusal=None, margin=margin)
    design = study.post_strata.by_size
    least, most = fit.extremes
    unsure = min(most.value - least.value, 0.9)
    strata = _strata(design, study.annotations.passes, fit.value)
    run_effect = 0.0 if of_run else _run_effect(study, fit.value)
    reported = planning.matching_effect(strata, run_effect, unsure, level, margin)
    return Start(
        items.size,
        items.labels,
        strata,
        _outcomes(result, fit.value),
        effects=Effects(Variance(reported, _label_effect(study)), run_effect),
        unsure=unsure,
        margin=margin,
        is_independent=_is_independent(design),
        is_plain=False,
    )


def from_verdicts(study: Study, guesses: Guesses) -> Start:
    """Before any label, the judge's errors are taken to cluster as much as its verdicts do."""
    start, design = from_guesses(study.items.size, guesses, study.is_of_run), study.draw.census
    if _is_independent(design):
        return start
    effect = float(design.item_weight**2 @ design.cell_items) / design.size
    if design.cluster is not None:
        judged = _judged(study)
        measured = _variance([judged]) / max(_variance([judged], False), 1e-30) if judged else 0
        effect *= _cluster_effect(design, measured, judged, study.confidence)
    effects = Effects(Variance(effect, effect), effect * start.effects.run)
    return replace(start, effects=effects, is_independent=False, is_plain=False)


def gap_from_labels(
    studies: Sequence[Study], starts: Sequence[Start], gap: Interval, level: float
) -> GapModel:
    """Of the first system less the second. `gap` is the report's, at this `level`."""
    unsettled = sum(one.unsure for one in starts) / 2
    reaches = np.array([gap.value - gap.low, gap.high - gap.value]) - unsettled
    reported = (np.maximum(reaches, 0) / z_value(level)) ** 2
    of_labels = [_fit(study, True) for study in studies]
    # Labels that were drawn one by one err together only by chance.
    are_clumped = Joint(of_labels).are_paired or studies[0].post_strata.has_clumped_labels
    measured, run = _variance(of_labels, are_clumped), 0.0
    if not studies[0].is_of_run:
        run = _variance([_fit(study, False) for study in studies]) - _variance(of_labels)
        run = float(np.clip(run, 0, reported.min()))
    labels = Variance(reported - run, measured)
    return GapModel(gap.value, unsettled, run, labels, (starts[0].strata, starts[1].strata))


def gap_from_verdicts(studies: Sequence[Study], starts: Sequence[Start], unsure: float) -> GapModel:
    """Two systems that the guesses hold for, on whatever prompts they share."""
    judged = [fit for study in studies if (fit := _judged(study))]
    apart = sum(_variance([fit]) for fit in judged)
    alike = max(0.0, 1 - _variance(judged) / apart) if len(judged) == 2 and apart > 1e-18 else 0.0
    rate = planning.overall_rate(starts[0].strata)
    run = (1 - alike) * rate * (1 - rate) * sum(one.effects.run / one.items for one in starts)
    # Pairs share less of the judge's errors than of its verdicts, unless the responses are equal.
    effect = (1 - alike**2) * max(one.effects.labels.expected for one in starts)
    labels = Variance(np.full(2, effect), effect)
    return GapModel(0.0, unsure, run, labels, (starts[0].strata, starts[1].strata))


def _strata(design: Design, outcome: Outcome, overall: float) -> PostStrata:
    """Unsure labels are shared out as the settled ones of their stratum fell."""
    strata, at = design.strata, design.label_positions

    def by_stratum(values: Floats) -> Floats:
        weighted = design.label_totals(values) * strata.label_weight
        return totals(strata.of_cell, weighted, len(strata.mass))

    good = by_stratum(1.0 * design.take(outcome.least)[at])
    settled = good + by_stratum(1.0 - design.take(outcome.most)[at])
    rates = np.where(settled > 1e-9, good / np.maximum(settled, 1e-9), overall)
    passes = (rates * strata.labels).round(9)
    rows = np.stack([passes, strata.labels, strata.items, strata.mass], axis=1).tolist()
    return tuple(
        PostStratum.from_labels(k, n - k, size - n, len(rows))._replace(weight=mass / size)
        for k, n, size, mass in rows
    )


def _outcomes(result: Calibration, rate: float) -> tuple[float, ...]:
    """A class whose recall is refused has no items to plan on."""
    classes = (rate, result.agreement.sensitivity), (1 - rate, result.agreement.specificity)
    (tp, fn), (tn, fp) = (
        (share * recall.value, share * (1 - recall.value))
        if isinstance(recall, Estimate)
        else (0, 0)
        for share, recall in classes
    )
    return tp, fp, fn, tn


def _is_independent(design: Design) -> bool:
    return design.cluster is None and design.share_weight is None


def _fit(study: Study, of_run: bool, predicted: bool = True) -> Fit:
    """With the unsure labels as halves, as in the reported point."""
    passes = study.passes if predicted else study.annotations.passes
    halves = (1.0 * passes.least + passes.most) / 2
    found = mean(study.post_strata, passes._replace(least=halves, most=halves), of_run)
    assert found
    return found


def _judged(study: Study) -> Fit | None:
    """The judge's own rate, with unscored items as halves."""
    if (passed := study.items.judge.passed) is None:
        return None
    halves = np.where(passed < 0, 0.5, passed)
    return mean(study.draw.census, Outcome(halves, halves))


def _label_effect(study: Study) -> float:
    """Of the predictor and of clusters, as measured, without the allowance for few of them."""
    fits = [_fit(study, True)]
    apart, plain = _variance(fits, False), _variance([_fit(study, True, False)], False)
    together = max(apart, _variance(fits)) if study.post_strata.has_clumped_labels else apart
    return together / plain if min(plain, together) > 1e-30 else 1.0


def _run_effect(study: Study, rate: float) -> float:
    """On the variance that is left once every item has a label."""
    design = study.post_strata
    if _is_independent(design):
        return 1.0
    whole, labels = [_fit(study, False)], [_fit(study, True)]
    apart = _variance(whole, False) - _variance(labels, False)
    effect = 1.0
    if design.share_weight is not None and 0 < rate < 1:
        effect = max(1e-3, apart * design.size / (rate * (1 - rate)))
    if design.cluster is not None:
        together = _variance(whole) - _variance(labels, design.has_clumped_labels)
        measured = together / apart if apart > 1e-18 else 0
        effect *= _cluster_effect(design, measured, whole[0], study.confidence)
    return effect


def _cluster_effect(design: Design, measured: float, fit: Fit | None, level: float) -> float:
    """Where nothing varies, a cluster's items are taken to be identical."""
    assert design.cluster is not None
    sizes = totals(design.cluster, design.count)
    errors = totals(design.cluster, fit.influence.values) if fit and fit.influence else 0 * sizes
    return design_effect(measured, errors, sizes, ratio_of_squares(sizes, design.size), level)


def _variance(fits: Sequence[Fit], by_cluster: bool = True) -> float:
    """Linearised, of one fit or of the first less the second."""
    apart, units, errors = 0.0, list[Indexes](), list[Floats]()
    for sign, fit in zip((1, -1), fits, strict=False):
        assert fit.influence
        design, values = fit.influence.design, fit.influence.values
        if by_cluster and design.units is not None:
            units.append(design.units)
            errors.append(sign * values)
        else:
            apart += float(values @ (values if design.count is None else values / design.count))
    sums = totals(np.concatenate(units), np.concatenate(errors)) if units else np.zeros(0)
    return apart + float(sums @ sums)
