"""Whether the judge is more generous than the humans, keeps to the middle, or shuns a label."""

import numpy as np

from judge_calibrator.figures import Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.bias.measure import TOO_FEW, compared, measure_of, side
from judge_calibrator.stats.effects import FEWEST
from judge_calibrator.study.study import Study

_CHOSEN_MIX = Refusal(
    "by_label", "The gap depends on the mix of good and bad responses, and you chose that mix."
)
_NO_SPREAD = Refusal("no_variety", f"This takes {FEWEST} human scores or more, not all the same.")
_NARROW = 0.85
"""Noisy labels spread wider than the truth, so a sound judge may be a little narrower."""
_MOST_CLASSES = 11
"""On a finer scale, nobody is expected to use every point."""


@frozen
class Leniency:
    items: int
    """Those with both a label and a verdict."""
    gap: Figure | None
    """The judge's pass rate or mean score less the humans'. None for pairs and plain classes."""
    flagged: bool
    """Whether the gap's interval excludes zero."""
    spread: Figure | None
    """On a scale, the standard deviation of the judge's scores over that of the humans'."""
    clings_to_middle: bool
    """Central tendency: clearly less spread than the humans, and nearer the scale's middle."""
    unused_labels: dict[str, int]
    """Those that the humans gave too often for the judge to have missed them by chance."""


def applies(study: Study) -> bool:
    return bool((study.items.labelled & (study.items.judge.level >= 0)).any())


def analyse(study: Study) -> Leniency:
    scale, unused = measure_of(study), _unused_labels(study)
    if scale is None or study.items.sides:
        items = study.items.tally(judge_agreement.compared(study))
        return Leniency(items, None, False, None, False, unused)
    sample, labels, verdicts = compared(study, scale)
    by_label = study.draw.method.is_case_control
    fit = _CHOSEN_MIX if by_label else sample.mean(verdicts - labels, scale.step)
    gap = scale.gap(study.figure(fit, TOO_FEW))
    spread, clings = None, False
    if points := study.items.classes.points:
        ratio = sample.spread_ratio(verdicts, labels, scale.step)
        spread = _CHOSEN_MIX if by_label else study.figure(ratio, _NO_SPREAD)
        # Scores that are squeezed against one end are lenient or harsh, not timid.
        middle = (points[0] + points[-1]) / 2
        nearer = np.abs(verdicts - middle) - np.abs(labels - middle)
        clings = side(spread, _NARROW) < 0 and sample.average(nearer) < 0
    return Leniency(sample.size, gap, side(gap) != 0, spread, clings, unused)


def _unused_labels(study: Study) -> dict[str, int]:
    """Were judge and humans alike, each use of a label would be as likely to be the judge's."""
    names, level, cluster = study.items.classes.names, study.items.judge.level, study.items.cluster
    if study.items.classes.points and len(names) > _MOST_CLASSES:
        return {}
    unused = {}
    for code in np.flatnonzero(np.bincount(level[level >= 0], minlength=len(names)) == 0).tolist():
        given = (study.items.human.level == code) & (level >= 0)
        count = study.items.tally(given)
        independent = count if cluster is None else len(np.unique(cluster[given]))
        if len(names) * 0.5**independent < 1 - study.confidence:
            unused[names[code]] = count
    return unused
