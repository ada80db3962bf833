"""Statistics of the judge-against-human table, whose last axis is (tp, fp, fn, tn)."""

import numpy as np

from judge_calibrator.stats.arrays import Floats

TP, FP, FN, TN = range(4)


def youden_j(cells: Floats) -> Floats:
    tp, fp, fn, tn = np.moveaxis(cells, -1, 0)
    return np.asarray((tp * tn - fp * fn) / ((tp + fn) * (tn + fp)))


def kappa(cells: Floats) -> Floats:
    tp, fp, fn, tn = np.moveaxis(cells, -1, 0)
    return np.asarray(2 * (tp * tn - fp * fn) / ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)))
