"""How hard each item's label is to predict, from the labels so far."""

from collections.abc import Mapping

import numpy as np

from judge_calibrator.data.features import verdicts_of
from judge_calibrator.data.model import MISSING, Items
from judge_calibrator.labelling.criteria import Criterion
from judge_calibrator.labelling.run import Run
from judge_calibrator.stats.arrays import Codes, Floats
from judge_calibrator.stats.clusters import totals
from judge_calibrator.stats.outcome import Outcome
from judge_calibrator.study.draw import Draw
from judge_calibrator.study.learning import FEWEST_LABELS, Learning
from judge_calibrator.study.sampling import Sampling


def passed_by_people(criterion: Criterion, items: Items) -> Codes:
    passed = criterion.passes(items, items.human)
    return np.full(len(items.labelled), MISSING, np.int8) if passed is None else passed


def variances(
    run: Run,
    labelled: Mapping[str, Items],
    rates: Mapping[str, float],
    earlier: Mapping[str, Items],
) -> Floats | None:
    """For each unit, averaged over its items and criteria. None while there is too little to go by.

    `labelled` and `earlier` are by the criteria's own names.
    """
    units, found = [], []
    for criterion in run.criteria.values():
        items = labelled[criterion.name]
        draw = Draw(items, Sampling.RANDOM, rates=rates)
        if (chance := _chance_of_a_pass(criterion, draw, earlier.get(criterion.name))) is None:
            return None
        units.append(run.unit[criterion.item])
        found.append((chance * (1 - chance)).clip(0))
    unit = np.concatenate(units)
    return totals(unit, np.concatenate(found)) / totals(unit)


def _chance_of_a_pass(criterion: Criterion, draw: Draw, earlier: Items | None) -> Floats | None:
    def measure(items: Items) -> Outcome:
        return Outcome.of_passes(passed_by_people(criterion, items))

    learning, items = Learning(draw, earlier), draw.items
    if learning.applies and (found := learning.predictor.predict_for_a_draw(measure)) is not None:
        return found
    if items.labels < FEWEST_LABELS:
        return None
    # Add-one smoothing, as raw counts would starve a verdict that got lucky.
    verdict, passed = verdicts_of(items).codes.astype(np.intp), passed_by_people(criterion, items)
    passes, labels = (
        totals(verdict, seen.astype(np.float64)) for seen in (passed == 1, passed >= 0)
    )
    return ((passes + 1) / (labels + 2))[verdict]
