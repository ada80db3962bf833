"""Whether the judge is more generous than the humans, keeps to the middle, or shuns a label."""

from dataclasses import dataclass

import numpy as np

from judge_calibrator.data.spellings import listing
from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import SCORE, counted, percent
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.bias.outcome import compared, not_found, outcome, side, within
from judge_calibrator.stats.effects import FEWEST
from judge_calibrator.study.study import Study

TITLE = "Leniency and range"
_CHOSEN_MIX = Refusal(
    "by_label", "The gap depends on the mix of good and bad responses, and you chose that mix."
)
_NO_SPREAD = Refusal("no_variety", f"This takes {FEWEST} human scores or more, not all the same.")
_NARROW = 0.85
"""Noisy labels spread wider than the truth, so a sound judge may be a little narrower."""
_MOST_CLASSES = 11
"""On a finer scale, nobody is expected to use every point."""


@dataclass(frozen=True)
class Leniency:
    items: int
    gap: Figure | None
    """The judge's pass rate or mean score less the humans'. None for pairs and plain classes."""
    flagged: bool
    spread: Figure | None
    """On a scale, the standard deviation of the judge's scores over that of the humans'."""
    clings_to_middle: bool
    unused_labels: dict[str, int]
    """Those that the humans gave too often for the judge to have missed them by chance."""

    def verdict(self, study: Study) -> str:
        scale, found = outcome(study), []
        if scale and isinstance(self.gap, Estimate) and self.flagged:
            kind = "lenient" if scale.sign * self.gap.value > 0 else "harsh"
            way = "above" if self.gap.value > 0 else "below"
            size = scale.size(self.gap.value)
            found.append(f"it is {kind}, with a {scale.measure} {size} {way} the humans'")
        if self.clings_to_middle and isinstance(self.spread, Estimate):
            width = percent(self.spread.value)
            found.append(f"it clings to the middle, with {width} of the humans' spread")
        if self.unused_labels:
            found.append(f"it never says {listing(self.unused_labels)}")
        if found:
            return f"{'; '.join(found)}."
        if scale and self.gap:
            return not_found("a lenient or harsh judge", self.gap, scale.size)
        return "no sign that it shuns any of the humans' labels."

    def describe(self, study: Study) -> list[Block]:
        scale, items = outcome(study), counted(self.items, "item")
        blocks: list[Block] = []
        if scale and self.gap:
            row = Row("Judge minus humans", self.gap, items, "leniency", scale.unit, "main")
            title = f"Difference in {scale.measure}"
            blocks.append(IntervalChart(title, [row], study.confidence, scale.unit, (0,), 0))
        if self.spread:
            row = Row("Judge against humans", self.spread, f"{items}; 1 is alike", "spread", SCORE)
            chart = IntervalChart("Spread of scores", [row], study.confidence, SCORE, (0, 1), 1)
            blocks.append(chart)
        if self.flagged:
            remedy = (
                "Quote the corrected figure, not the judge's own. To close the gap, add examples "
                "from both sides of the line to the rubric."
            )
            blocks.append(Sentence(remedy))
        if self.clings_to_middle:
            remedy = "Describe what earns each end of the scale, or ask for pass or fail instead."
            blocks.append(Sentence(remedy))
        if self.unused_labels:
            given = " and ".join(f"“{name}” {n:,} times" for name, n in self.unused_labels.items())
            remedy = "Check that the judge's prompt offers that label, with an example."
            blocks.append(Sentence(f"The humans said {given}. {remedy}"))
        return blocks


def needs(study: Study) -> str:
    return "" if study.labels else "human labels (leniency)"


def applies(study: Study) -> bool:
    return bool(study.labels and (study.labelled & (study.judge.level >= 0)).any())


def analyse(study: Study) -> Leniency:
    scale, unused = outcome(study), _unused_labels(study)
    if scale is None or study.items.sides:
        items = int(np.count_nonzero(judge_agreement.compared(study)))
        return Leniency(items, None, False, None, False, unused)
    sample, labels, verdicts = compared(study, scale)
    by_label = study.method.is_case_control
    gap = _CHOSEN_MIX if by_label else scale.gap(sample.mean(verdicts - labels, scale.step))
    spread, clings = None, False
    if points := study.items.classes.points:
        ratio = sample.spread_ratio(verdicts, labels, scale.step)
        spread = _CHOSEN_MIX if by_label else within(ratio, 0, np.inf, _NO_SPREAD)
        # Scores that are squeezed against one end are lenient or harsh, not timid.
        middle = (points[0] + points[-1]) / 2
        nearer = np.abs(verdicts - middle) - np.abs(labels - middle)
        clings = side(spread, _NARROW) < 0 and sample.average(nearer) < 0
    return Leniency(len(sample), gap, side(gap) != 0, spread, clings, unused)


def _unused_labels(study: Study) -> dict[str, int]:
    """Were judge and humans alike, each use of a label would be as likely to be the judge's."""
    names, level, cluster = study.items.classes.names, study.judge.level, study.items.cluster
    if study.items.classes.points and len(names) > _MOST_CLASSES:
        return {}
    unused = {}
    for code in np.flatnonzero(np.bincount(level[level >= 0], minlength=len(names)) == 0).tolist():
        given = (study.items.human.level == code) & (level >= 0)
        count = int(np.count_nonzero(given))
        independent = count if cluster is None else len(np.unique(cluster[given]))
        if len(names) * 0.5**independent < 1 - study.confidence:
            unused[names[code]] = count
    return unused
