"""A cross-fitted prediction: no item's own fold has any part in the model that predicts it.

The model is kernel ridge regression with a variance for each block of features, found by MacKay's
updates of the marginal likelihood (Neural Computation, 1992), and then a logistic rescaling.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Codes, Floats, Indexes
from judge_calibrator.stats.feature_blocks import Block, Indicators

FOLDS, _GROUPS = 20, 4
"""Tuning is the dear part, so the folds of one group share theirs, done without any of them."""
MOST_TRAINED, _MOST_TUNED = 600, 300
_UPDATES = 3
_FIRST_SHARE = 0.3
_FLATTERY = 2.0
"""In labels' worth of squared error: about what tuning and rescaling flatter the fit by."""
_LEAST_EVIDENCE, _LENT_EVIDENCE = 1.6, 1.0
"""In standard errors. Features that tell nothing reach the first in about 3% of draws. Labels
from elsewhere may bring the second."""
_FEWEST_OWN = 20
_NEWTON_STEPS = 8


class Training(NamedTuple):
    """Labelled rows, those to prefer first."""

    rows: Indexes
    values: Floats
    """From 0 to 1."""
    folds: Indexes
    """Negative for labels from elsewhere, which come last and are never left out."""
    units: Codes
    """Equal for rows that were labelled together."""
    strata: Codes


class _Tuned(NamedTuple):
    variances: Floats
    noise: float
    rescaling: Floats
    trust: float
    evidence: float
    parts: Floats
    """By block, the variance that it adds to the prediction."""


@frozen
class CrossFit:
    verdict: Indexes
    blocks: Sequence[Block]
    trained: Indexes
    duals: Floats
    """Blocks × folds × trained rows."""
    rescaling: Floats
    """By fold, an intercept and a slope."""
    by_verdict: Floats
    """Folds × verdicts: the prediction from the verdict alone."""
    trust: Floats
    """By fold, how far to go from that towards the model's."""
    parts: Floats

    def departures(self, rows: Indexes, folds: Indexes) -> Floats:
        """Each row's prediction in its fold, less that from the verdict alone."""
        linear = np.zeros(len(rows))
        for block, duals in zip(self.blocks, self.duals, strict=True):
            linear += block.scores(self.trained, duals, rows, folds)
        plain = self.by_verdict[folds, self.verdict[rows]]
        rescaled = _logistic(self.rescaling[0, folds] + self.rescaling[1, folds] * linear)
        return self.trust[folds] * (rescaled - plain)


def cross_fit(
    verdict: Indexes, sure: Sequence[Block], others: Sequence[Block], training: Training
) -> CrossFit | None:
    """None unless the training folds show that it beats both the verdict and the strata.

    The `sure` blocks are hardly shrunk. `parts` is over those and then the `others`.
    """
    first = np.arange(min(len(training.rows), MOST_TRAINED))
    rows, values, folds = training.rows[first], training.values[first], training.folds[first]
    blocks = [Indicators(verdict), *sure, *others]
    groups = [np.arange(group, FOLDS, _GROUPS) for group in range(_GROUPS)]
    seen = [np.flatnonzero(~np.isin(folds, own))[:_MOST_TUNED] for own in groups]
    if min(np.ptp(values[some]) if len(some) else 0 for some in seen) == 0:
        return None
    grams = np.array([block.gram(rows) for block in blocks])
    tunings: list[_Tuned] = []
    for some in seen:
        part = Training._make(column[some] for column in training)
        tunings.append(_tune(grams.take(some, 1).take(some, 2), part, 1 + len(sure)))
        # The groups share most of their labels, so a poor start spares tuning the rest.
        if np.mean([one.evidence for one in tunings]) < _LEAST_EVIDENCE * len(tunings) / _GROUPS:
            return None
    duals = np.zeros((len(blocks), FOLDS, len(rows)))
    rescaling, trust = np.zeros((2, FOLDS)), np.zeros(FOLDS)
    for own, tuned in zip(groups, tunings, strict=True):
        precision = _precision(grams, tuned.variances, tuned.noise)
        dual = precision @ (values - 0.5)
        for fold in own:  # Leaving a fold out of a solved system takes only its own small one.
            out = np.flatnonzero(folds == fold)
            held = precision[:, out] @ np.linalg.solve(precision[np.ix_(out, out)], dual[out])
            duals[:, fold] = np.outer(tuned.variances, (dual - held) * (folds != fold))
        rescaling[:, own], trust[own] = tuned.rescaling[:, None], tuned.trust
    # Labels from elsewhere count here only until the run has some of its own.
    weights = np.not_equal.outer(np.arange(FOLDS), folds) * np.where(folds < 0, 1e-3, 1)
    has = np.equal.outer(verdict[rows], np.arange(verdict.max() + 1))
    by_verdict = ((weights * values) @ has + 5e-4) / (weights @ has + 1e-3)
    parts = np.sum([one.parts[1:] for one in tunings], axis=0)
    return CrossFit(verdict, blocks, rows, duals, rescaling, by_verdict, trust, parts)


def _tune(grams: Floats, training: Training, sure: int) -> _Tuned:
    values, is_own = training.values, training.folds >= 0
    together, spread = np.equal.outer(training.units, training.units), float(values.var())
    variances = np.full(len(grams), _FIRST_SHARE * spread / max(1, len(grams) - sure) ** 0.5)
    variances[:sure], variances[0], noise = spread / 4, 0.25, spread / 2
    for _ in range(_UPDATES):
        precision = _precision(grams, variances, noise)
        dual = precision @ (values - 0.5)
        fitted, diagonal = grams @ dual, precision.diagonal()
        parts = variances[:, None] * (fitted - grams.diagonal(axis1=1, axis2=2) * dual)
        room = grams.reshape(len(grams), -1) @ precision.ravel()
        growth = (fitted @ dual + 1e-9) / (room + 1e-9)
        variances = np.concatenate([variances[:sure], (variances * growth)[sure:]])
        noise = max(noise * float(dual @ dual / diagonal.sum()), spread / 50)
    are_single = together.sum() == len(values)
    errors = dual / diagonal if are_single else np.linalg.solve(precision * together, dual)
    left_out = values - 0.5 - errors
    beyond_verdict = (parts - parts @ grams[0] / grams[0].sum(axis=1)).var(axis=1)
    # What held elsewhere may not hold here, so this run's labels decide where there are enough.
    here = np.flatnonzero(is_own | (is_own.sum() < _FEWEST_OWN))
    same_stratum = np.equal.outer(training.strata, training.strata)
    pairs = np.stack([together, grams[0] * ~together, same_stratum * ~together])
    rescaling, gain, evidence = _tried(left_out[here], values[here], pairs[:, here][:, :, here])
    if len(here) < len(values) and evidence > 0:
        evidence += min(_LENT_EVIDENCE, max(0, _tried(left_out, values, pairs)[2]) / 2)
    trust = 1 - (_FLATTERY / max(gain, _FLATTERY)) ** 2
    return _Tuned(variances, noise, rescaling, trust, evidence, beyond_verdict)


def _tried(scores: Floats, values: Floats, pairs: Floats) -> tuple[Floats, float, float]:
    """Of scores that each left their own unit out: their rescaling, and what they gain.

    `pairs` marks the rows of one unit and then, for each rival, the other rows whose mean it
    predicts. The gain is on the first rival, in labels' worth of squared error. The evidence is
    the least on any, in standard errors.
    """
    rescaling, together, rivals = _logistic_fit(scores, values), pairs[0], pairs[1:]
    if rescaling[1] <= 0:  # Leaving out a high label lowers the rest, which only seems to predict.
        return rescaling, 0, 0
    errors = values - _logistic(rescaling[0] + rescaling[1] * scores)
    plain = (values - (rivals @ values + 0.5) / (rivals.sum(axis=2) + 1)) ** 2
    gains = plain - errors**2
    # A gain that is steady but no more than flattery is no evidence.
    doubt = (gains @ together * gains).sum(axis=1) + (_FLATTERY * plain.mean(axis=1)) ** 2
    evidence = gains.sum(axis=1) / np.sqrt(doubt)
    return rescaling, float(gains[0].sum() / plain[0].mean()), float(evidence.min())


def _precision(grams: Floats, variances: Floats, noise: float) -> Floats:
    covariance = np.tensordot(variances, grams, 1)
    return np.asarray(np.linalg.inv(covariance + noise * np.eye(len(covariance))), np.float64)


def _logistic(values: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-values.clip(-30, 30)))
    return chances


def _logistic_fit(scores: Floats, values: Floats) -> Floats:
    """Platt's scaling. The labels are drawn in a little, or a clean split would have no fit."""
    columns, found = np.stack([np.ones(len(scores)), scores]), np.zeros(2)
    targets = (values * len(values) + 0.5) / (len(values) + 1)
    for _ in range(_NEWTON_STEPS):
        fitted = _logistic(found @ columns)
        curvature = (columns * fitted * (1 - fitted)) @ columns.T + 1e-6 * np.eye(2)
        found += np.linalg.solve(curvature, columns @ (targets - fitted))
    return found
