"""Three intervals for k of n, and the exact coverage of each."""

from collections.abc import Mapping, Sequence

import numpy as np

from judge_calibrator.figures import Estimate
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.learn import CONFIDENCE
from judge_calibrator.stats.binomial import wilson
from judge_calibrator.stats.exact import clopper_pearson, exact_coverage, wald

_STEPS = 500
_METHODS = {"wald": wald, "wilson": wilson, "clopper_pearson": clopper_pearson}
TRUE_RATES = [step / _STEPS for step in range(1, _STEPS)]


@frozen
class Intervals:
    successes: int
    """k."""
    trials: int
    """n."""
    estimates: Mapping[str, Estimate]
    """By method. Wald's bounds are as its formula gives them, however impossible."""
    coverage: Mapping[str, Sequence[float]]
    """By method, at each of `TRUE_RATES`."""


def compare(successes: int, trials: int) -> Intervals:
    # Coverage is the same at p and at 1 − p.
    lower = exact_coverage(trials, np.array(TRUE_RATES[: _STEPS // 2]), CONFIDENCE)
    return Intervals(
        successes,
        trials,
        {key: Estimate(*method(successes, trials, CONFIDENCE)) for key, method in _METHODS.items()},
        {key: np.append(x, x[-2::-1]).tolist() for key, x in zip(_METHODS, lower, strict=True)},
    )
