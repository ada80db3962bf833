"""The chosen threshold and its errors, in words and charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from judge_calibrator.data.spellings import spell
from judge_calibrator.document.blocks import (
    Block,
    Bullets,
    Curve,
    IntervalChart,
    LineChart,
    Mark,
    Row,
    Scale,
    Section,
    Sentence,
    Strong,
)
from judge_calibrator.document.numbers import Unit, counted, level, out_of, percent
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.agreement import pass_fail
from judge_calibrator.questions.threshold.probabilities import Probabilities
from judge_calibrator.stats.binomial import Floats
from judge_calibrator.stats.design import Codes, Flags
from judge_calibrator.study.sampling import Sampling
from judge_calibrator.study.study import Study

_BAR = Unit(spell)


class _Wording(NamedTuple):
    key: str
    better: str
    worse: str
    reach: str


_HIGHER = _Wording("judge_pass_from", "above", "below", "from")
_LOWER = _Wording("judge_pass_to", "below", "above", "up to")


@dataclass(frozen=True)
class Labels:
    good: int
    bad: int
    unusable: int
    """Unsure, or on an item with no score. Among development labels, disputed ones too."""

    @staticmethod
    def of(score: Floats, human: Codes, among: Flags) -> "Labels":
        passed, scored = human[among], ~np.isnan(score[among])
        good, bad = (int(np.count_nonzero(scored & (passed == kind))) for kind in (1, 0))
        return Labels(good, bad, len(passed) - good - bad)

    @staticmethod
    def shared(good: Floats, not_bad: Floats, among: Flags, scored: Flags) -> "Labels":
        """With each disputed item shared out among its raters' labels."""
        usable = among & scored
        passes, fails = round(good[usable].sum()), round((1 - not_bad[usable]).sum())
        return Labels(passes, fails, max(0, int(among.sum()) - passes - fails))

    def __str__(self) -> str:
        return f"{self.good:,} good, {self.bad:,} bad"


@dataclass(frozen=True)
class Curves:
    """On the development labels."""

    pass_from: Sequence[float]
    false_acceptance: Sequence[float]
    false_rejection: Sequence[float]


@dataclass(frozen=True)
class Errors:
    """On the holdout labels."""

    false_acceptance: Figure
    false_rejection: Figure
    false_passes: int
    false_fails: int


@dataclass(frozen=True)
class Threshold:
    split: str
    """Where the split came from: "column" or "hash"."""
    development: Labels
    holdout: Labels
    curves: Curves | None
    judge_pass_from: Figure | None
    judge_pass_to: Figure | None
    """Stands in place of `judge_pass_from` where lower scores are better."""
    probabilities: Probabilities | Refusal | None
    chosen: Errors | None = None
    current: Errors | None = None
    review_from: Estimate | None = None
    review_share: Figure | None = None

    @property
    def _bar(self) -> Figure:
        bar = self.judge_pass_from or self.judge_pass_to
        assert bar
        return bar

    @property
    def _wording(self) -> _Wording:
        return _LOWER if self.judge_pass_to else _HIGHER

    def describe(self, study: Study) -> list[Block]:
        blocks = [*self._verdict(), *pass_fail.scope_notice(study.scope)[: not study.leak]]
        if self.curves:
            blocks.append(self._curve_chart(self.curves))
        if self.chosen and self.current:
            blocks.append(self._holdout_chart(study, self.chosen, self.current))
        blocks.append(Sentence(self._split_note(), "note"))
        if isinstance(self._bar, Estimate):
            steps = self._next_steps(study, spell(self._bar.value))
            blocks.append(Section("What to do next", [Bullets(steps, numbered=True)]))
        if (claim := self.probabilities) is not None:
            said = [Sentence(claim.reason)] if isinstance(claim, Refusal) else claim.describe(study)
            blocks.append(Section("Are the scores true probabilities?", said))
        return blocks

    def _verdict(self) -> list[Block]:
        bar, words = self._bar, self._wording
        if isinstance(bar, Refusal):
            opening = Strong("No threshold is chosen yet.", words.key)
            return [Sentence(opening, "lead"), Sentence(bar.reason)]
        rest = "."
        if self.review_from:
            low = spell(self.review_from.value)
            rest = f", fail those {words.worse} {low}, and have people review the rest"
            share = self.review_share
            rest += f" ({percent(share.value)} of items)." if isinstance(share, Estimate) else "."
        assert self.chosen
        accepted, rejected = self.chosen.false_acceptance, self.chosen.false_rejection
        if isinstance(accepted, Estimate) and isinstance(rejected, Estimate):
            rest += (
                f" On the holdout, that lets through {percent(accepted.value)} of bad responses "
                f"and rejects {percent(rejected.value)} of good ones."
            )
        passing = Strong(f"{spell(bar.value)} or {words.better}", words.key)
        return [Sentence(("Pass scores of ", passing, rest), "lead")]

    def _curve_chart(self, curves: Curves) -> LineChart:
        bars = {"Review": self.review_from, "Pass": self._bar}
        return LineChart(
            "The two errors at each threshold, on the development labels",
            Scale(f"Judge passes {self._wording.reach}", _BAR),
            Scale("Share of each kind", span=(0, 1)),
            [
                Curve("Bad let through", curves.pass_from, curves.false_acceptance, "main"),
                Curve("Good rejected", curves.pass_from, curves.false_rejection),
            ],
            [Mark(name, bar.value) for name, bar in bars.items() if isinstance(bar, Estimate)],
        )

    def _holdout_chart(self, study: Study, chosen: Errors, current: Errors) -> IntervalChart:
        rows = []
        for label, name, count, whole in (
            ("Bad responses let through", "false_acceptance", "false_passes", self.holdout.bad),
            ("Good responses rejected", "false_rejection", "false_fails", self.holdout.good),
        ):
            new, old = (out_of(getattr(errors, count), whole) for errors in (chosen, current))
            detail, key = f"{new} · {name.replace('_', ' ')}", f"threshold_{name}"
            thin = "too few to tell" * (0 < whole < pass_fail.THIN_CLASS)
            rows.append(Row(label, getattr(chosen, name), detail, key, emphasis="main", flag=thin))
            if chosen != current and not study.leak:
                before = getattr(current, name)
                rows.append(Row("At your present threshold", before, old, emphasis="faint"))
        if self.review_share:
            rows.append(Row("Sent to review", self.review_share, "of scored items", "review_share"))
        return IntervalChart("On the holdout", rows, study.confidence, span=(0,))

    def _split_note(self) -> str:
        said = (
            f"A threshold is chosen on the development labels ({self.development}), then frozen "
            f"and measured on the holdout ({self.holdout})."
        )
        if self.split == "hash":
            said += (
                " No column sets them apart, so the labels were split in a way that is the same "
                "every time, with clusters and identical texts kept whole."
            )
        if unusable := self.development.unusable + self.holdout.unusable:
            said += f" {counted(unusable, 'label is', 'labels are')} unsettled or without a score."
        return said

    def _next_steps(self, study: Study, bar: str) -> list[str]:
        steps = [f"From the next run on, let the judge pass {self._wording.reach} {bar}."]
        if study.method is Sampling.BY_VERDICT:
            steps[0] += (
                " These labels were drawn within the old verdicts. To use them with it, name a "
                "column of those verdicts as the stratum, with the sampling “stratified”."
            )
        cap = study.settings.options.get("max_false_acceptance")
        found = self.chosen and self.chosen.false_acceptance
        if cap and isinstance(found, Estimate) and found.low is not None and found.high:
            if found.low > cap:
                steps.insert(0, f"Hold off: the holdout breaks your cap of {level(cap)}.")
            elif found.high > cap:
                steps.append(
                    f"Do not promise {level(cap)} yet: the holdout allows up to "
                    f"{percent(found.high)}. A stricter cap or more labels would bring that down."
                )
        return [
            *steps,
            "Quote the holdout's figures. If you try goals until they look good, they will "
            "flatter the judge, and only fresh labels can mend that.",
        ]
