"""A cross-fitted prediction: no item's own fold has any part in the model that predicts it.

The model is kernel ridge regression with a variance for each block of features, found by MacKay's
updates of the marginal likelihood (Neural Computation, 1992), and then a logistic rescaling.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from judge_calibrator.frozen import frozen
from judge_calibrator.stats.arrays import Flags, Floats, Indexes
from judge_calibrator.stats.feature_blocks import Block, Indicators

FOLDS, _GROUPS = 20, 4
"""Tuning is the dear part, so the folds of one group share theirs, done without any of them."""
MOST_TRAINED, _MOST_TUNED = 600, 300
_UPDATES = 3
_FIRST_SHARE = 0.3
_LEAST_GAIN = 2.0
"""In labels' worth of squared error: about what tuning and rescaling flatter the fit by."""
_FEWEST_OWN = 20
_NEWTON_STEPS = 8


class Training(NamedTuple):
    """Labelled rows, those to prefer first."""

    rows: Indexes
    values: Floats
    """From 0 to 1."""
    folds: Indexes
    """Negative for labels from elsewhere, which come last and are never left out."""


class _Tuned(NamedTuple):
    variances: Floats
    noise: float
    rescaling: Floats
    trust: float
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
    """None if, in every fold, the other folds' labels show that the verdict alone does as well.

    The `sure` blocks are hardly shrunk. `parts` is over those and then the `others`.
    """
    some = np.arange(min(len(training.rows), MOST_TRAINED))
    rows, values, folds = training.rows[some], training.values[some], training.folds[some]
    blocks = [Indicators(verdict), *sure, *others]
    grams = np.array([block.gram(rows) for block in blocks])
    duals, parts = np.zeros((len(blocks), FOLDS, len(rows))), np.zeros(len(blocks))
    rescaling, trust = np.zeros((2, FOLDS)), np.zeros(FOLDS)
    for group in range(_GROUPS):
        own = np.arange(group, FOLDS, _GROUPS)
        some = np.flatnonzero(~np.isin(folds, own))[:_MOST_TUNED]
        among = grams.take(some, axis=1).take(some, axis=2)
        if not (tuned := _tune(among, values[some], folds[some] >= 0, 1 + len(sure))):
            continue
        precision = _precision(grams, tuned.variances, tuned.noise)
        dual = precision @ (values - 0.5)
        for fold in own:
            out = np.flatnonzero(folds == fold)
            held = precision[:, out] @ np.linalg.solve(precision[np.ix_(out, out)], dual[out])
            duals[:, fold] = np.outer(tuned.variances, (dual - held) * (folds != fold))
        rescaling[:, own], trust[own] = tuned.rescaling[:, None], tuned.trust
        parts += tuned.parts
    if not trust.any():
        return None
    # Labels from elsewhere count here only until the run has some of its own.
    seen = np.not_equal.outer(np.arange(FOLDS), folds) * np.where(folds < 0, 1e-3, 1)
    has = np.equal.outer(verdict[rows], np.arange(verdict.max() + 1))
    by_verdict = ((seen * values) @ has + 5e-4) / (seen @ has + 1e-3)
    return CrossFit(verdict, blocks, rows, duals, rescaling, by_verdict, trust, parts[1:])


def _tune(grams: Floats, values: Floats, is_own: Flags, sure: int) -> _Tuned | None:
    """None unless it predicts these labels, each left out in turn, better than the verdict."""
    if len(values) < 2 or not (spread := float(values.var())):
        return None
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
    # What held elsewhere may not hold here, so this run's labels decide where there are enough.
    judged = np.flatnonzero(is_own | (is_own.sum() < _FEWEST_OWN))
    left_out, said = (values - 0.5 - dual / diagonal)[judged], values[judged]
    rescaling, alike = _logistic_fit(left_out, said), grams[0][np.ix_(judged, judged)]
    errors = said - _logistic(rescaling[0] + rescaling[1] * left_out)
    plain = said - (alike @ said - said + 0.5) / alike.sum(axis=1)
    gain = float((plain @ plain - errors @ errors) / (plain @ plain)) * len(said)
    if gain <= _LEAST_GAIN:
        return None
    beyond_verdict = parts - parts @ grams[0] / grams[0].sum(axis=1)
    return _Tuned(
        variances, noise, rescaling, 1 - (_LEAST_GAIN / gain) ** 2, beyond_verdict.var(axis=1)
    )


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
