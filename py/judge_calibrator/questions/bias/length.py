"""Whether longer responses do better with the judge than their human labels warrant."""

from dataclasses import dataclass

import numpy as np

from judge_calibrator.data.spellings import listing
from judge_calibrator.document.blocks import Block, IntervalChart, Row, Sentence
from judge_calibrator.document.numbers import COEFFICIENT, counted
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.bias.outcome import compared, not_found, outcome, side, within
from judge_calibrator.stats.effects import FEWEST, bands, noisy_label_slope
from judge_calibrator.study.study import Study

TITLE = "Length"
_NO_CONTRAST = Refusal(
    "too_few", f"This takes at least {FEWEST} items that share a human label and differ in length."
)
_NO_VARIETY = Refusal("no_variety", f"This takes {FEWEST} items or more, and both must vary.")


@dataclass(frozen=True)
class Length:
    items: int
    effect: Figure
    """Given the human label: a long response (75th percentile) less a short one (25th).

    For pairs, how much more often a response wins as the longer one than as the shorter.
    """
    judge_correlation: Figure
    human_correlation: Figure
    quality_could_explain: bool
    flagged: bool

    def verdict(self, study: Study) -> str:
        scale = outcome(study)
        assert scale
        if not (isinstance(self.effect, Estimate) and side(self.effect)):
            return not_found("a taste for long or short", self.effect, scale.size)
        kind = "longer" if scale.sign * self.effect.value > 0 else "shorter"
        size = scale.size(self.effect.value)
        better = f"score {size} better" if scale.graded else f"pass {size} more often"
        if study.items.sides:
            better = f"win {size} more often"
        if self.flagged:
            return f"it favours {kind} responses, which {better} given the same human label."
        doubt = "a few wrong human labels could account for that"
        if self._humans_agree:
            doubt = "humans prefer them too"
        return f"possibly, as {kind} responses {better} given the same human label, but {doubt}."

    @property
    def _humans_agree(self) -> bool:
        """Whether the humans clearly lean the same way as the judge."""
        return side(self.human_correlation) == side(self.effect) != 0

    def describe(self, study: Study) -> list[Block]:
        scale, confidence = outcome(study), study.confidence
        assert scale
        pairwise = study.items.sides is not None
        columns = listing(length.column for length in study.items.lengths)
        gain = Row(
            "Being the longer of the two" if pairwise else "Long over short",
            self.effect,
            counted(self.items, "pair")
            if pairwise
            else f"75th against 25th percentile of {counted(self.items, 'item')}",
            "length_effect",
            scale.unit,
            "main",
        )
        plain = [
            Row("The judge", self.judge_correlation, unit=COEFFICIENT),
            Row("The humans", self.human_correlation, unit=COEFFICIENT),
        ]
        title = (
            f"Gain in {'win rate' if pairwise else scale.measure}, where humans gave the same label"
        )
        blocks: list[Block] = [
            IntervalChart(title, [gain], confidence, scale.unit, (0,), 0),
            IntervalChart(
                f"Plain correlation with length, from {columns}",
                plain,
                confidence,
                COEFFICIENT,
                (0,),
                0,
            ),
        ]
        if self.quality_could_explain:
            cause = (
                "Length goes with quality here, so the judge may be seeing real differences that "
                "the labels are too coarse to show."
                if self._humans_agree
                else "The humans show no clear taste of the same kind, but the effect is too small "
                "to be sure of once their labels are allowed some error."
            )
            remedy = "pad some responses without improving them, and add those as probes"
            blocks.append(Sentence(f"{cause} To settle it, {remedy}."))
        elif self.flagged:
            blocks.append(
                Sentence(
                    "Say in the rubric that length earns nothing by itself, and test that with "
                    "padded probes. Until then, compare systems only on their own human labels."
                )
            )
        return blocks


def needs(study: Study) -> str:
    if not outcome(study):
        return "what passes (length, leniency)"
    lengths = "the lengths of A and B" if study.items.sides else "a length or text column"
    return f"{lengths}{' and human labels' * (not study.labels)} (length)"


def applies(study: Study) -> bool:
    wanted = 2 if study.items.sides else 1
    return bool(study.labels and len(study.items.lengths) == wanted and outcome(study))


def analyse(study: Study) -> Length:
    scale = outcome(study)
    assert scale
    sample, labels, verdicts = compared(study, scale)
    lengths = [length.of(sample.rows) for length in study.items.lengths]
    known = ~np.isnan(np.sum(lengths, axis=0))
    sample, labels, verdicts = sample.where(known), labels[known], verdicts[known]
    if len(sample) < FEWEST:
        return Length(len(sample), _NO_CONTRAST, _NO_VARIETY, _NO_VARIETY, False, False)
    # Scaled so that one unit is the contrast that `effect` reports.
    if study.items.sides:
        longer = np.sign(lengths[0] - lengths[1])[known] / 2
    else:
        longer = 2 * sample.ranks(lengths[0][known])
    found = sample.slope(verdicts, longer, bands(labels), scale.step)
    effect = within(found, -scale.span, scale.span, _NO_CONTRAST)
    direction = side(effect)
    flagged = direction != 0 and direction == side(
        effect, noisy_label_slope(sample, verdicts, labels, longer)
    )
    return Length(
        items=len(sample),
        effect=effect,
        judge_correlation=within(sample.correlation(longer, verdicts), -1, 1, _NO_VARIETY),
        human_correlation=within(sample.correlation(longer, labels), -1, 1, _NO_VARIETY),
        quality_could_explain=direction != 0 and not flagged,
        flagged=flagged,
    )
