"""Judges side by side on the same items, with their majority as one more row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Section, Sentence
from judge_calibrator.document.numbers import COEFFICIENT, PERCENT, Unit, counted, out_of
from judge_calibrator.figures import PROSE_ONLY, Estimate, Figure
from judge_calibrator.questions.agreement import judge_agreement, pass_fail
from judge_calibrator.questions.agreement.pass_fail import Agreement
from judge_calibrator.questions.judges import judge_options, judge_pairs, lineup
from judge_calibrator.questions.rate import headline
from judge_calibrator.study import disputes
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.study import Study, once_per_study

TITLE = "Which judge should I use?"
TOPIC = "Judges"
HINT = "A second judge: which is better, and which is the cheapest that will do."
OPTIONS = judge_options.OPTIONS


@dataclass(frozen=True)
class Judge:
    pass_rate: Figure
    """The true rate, corrected through this judge's verdicts."""
    agreement: Agreement
    items: int
    """Those with both its verdict and a settled label."""
    unscored: int
    """Those with a settled label but no verdict."""
    counts: Counts = field(metadata=PROSE_ONLY, repr=False)

    @property
    def basis(self) -> str:
        return counted(self.items, "label") + f", {self.unscored:,} more unscored" * (
            self.unscored > 0
        )


# Each chart's title and unit, and what its figure rests on.
_CHARTS: dict[str, tuple[str, Unit, Callable[[Judge], str]]] = {
    "kappa": ("Agreement beyond chance (kappa)", COEFFICIENT, lambda judge: judge.basis),
    "weighted_kappa": (
        "With credit for near misses (weighted kappa)",
        COEFFICIENT,
        lambda judge: judge.basis,
    ),
    "specificity": (
        "Bad responses caught (specificity)",
        PERCENT,
        lambda judge: out_of(judge.counts.tn, judge.counts.bad),
    ),
    "sensitivity": (
        "Good responses passed (sensitivity)",
        PERCENT,
        lambda judge: out_of(judge.counts.tp, judge.counts.good),
    ),
}


class Judges(dict[str, Judge]):
    """By name. The last is the majority."""

    def describe(self, study: Study) -> list[Block]:
        beaten = {
            pair.b if pair.better == pair.a else pair.a
            for pair in judge_pairs.analyse(study)
            if pair.better is not None
        }
        best = [name for name in study.items.judges if name not in beaten]

        def chart(
            title: str, unit: Unit, cells: Sequence[tuple[Figure | None, str]]
        ) -> list[Block]:
            rows = [
                Row(name, found, basis, "", unit, "main" if beaten and name in best else "plain")
                for name, (found, basis) in zip(self, cells, strict=True)
                if found
            ]
            shown = any(isinstance(row.figure, Estimate) for row in rows)
            return [IntervalChart(title, rows, study.confidence, unit)] if shown else []

        blocks: list[Block] = [
            Sentence(_verdict(study, best), "lead"),
            *self._cautions(study, best),
        ]
        for key, (title, unit, basis) in _CHARTS.items():
            blocks += chart(
                title, unit, [(getattr(one.agreement, key), basis(one)) for one in self.values()]
            )
        blocks.append(Sentence(_closing(study), "note"))
        if rates := chart("True pass rate", PERCENT, [(j.pass_rate, "") for j in self.values()]):
            why = "Each uses one judge alone for the same rate. A better judge pins it down closer."
            title = "The true pass rate, corrected through each judge"
            blocks.append(Section(title, [Sentence(why), *rates], folded=True))
        return blocks

    def _cautions(self, study: Study, best: Sequence[str]) -> list[Block]:
        blocks = pass_fail.scope_notice(study.scope)
        for name, own in lineup.singles(study).items():
            if own.closed and not study.closed:
                said = f"Going by {name}: {own.closed.reason} Check how the labels were chosen."
                blocks.append(Sentence(said, "notice"))
        caught = {
            name: found
            for name in study.items.judges
            if isinstance(found := self[name].agreement.specificity, Estimate)
        }
        if leaders := [caught[name].high or 0 for name in best if name in caught]:
            strictest = max(caught, key=lambda name: caught[name].value)
            if (caught[strictest].low or 0) > max(leaders):
                said = f"But {strictest} catches more bad responses, which may matter more to you."
                blocks.insert(0, Sentence(said))
        return blocks


def named(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _verdict(study: Study, best: Sequence[str]) -> str:
    others = [name for name in study.items.judges if name not in best]
    if not (best and others):
        return "Cannot tell yet which judge is right most often. More labels would tell more."
    if len(best) > 1:
        return (
            f"Choose between {named(best)}: these labels cannot tell them apart. "
            f"{'Each of the rest' if others[1:] else 'The other judge'} is clearly wrong more "
            "often than a rival."
        )
    if sum(pair.better == best[0] for pair in judge_pairs.analyse(study)) < len(others):
        return f"The one judge that no other clearly beats is {best[0]}."
    rivals = "every other judge" if others[1:] else others[0]
    return f"The best judge is {best[0]}: it agrees with the humans more often than {rivals}."


def _closing(study: Study) -> str:
    said = (
        f"The row “{lineup.panel_name(study)}” puts all the judges to a vote. A tied vote is "
        "unscored, and leaving out such hard items flatters any judge."
    )
    if study.settings.options.keys() & OPTIONS.keys():
        return said
    return (
        f"{said} Give tokens, prices and a least kappa or recall to find the cheapest that will do."
    )


applies = judge_pairs.applies


@once_per_study
def analyse(study: Study) -> Judges:
    return Judges({name: _measure(own) for name, own in lineup.with_panel(study).items()})


def _measure(study: Study) -> Judge:
    items = int(np.count_nonzero(judge_agreement.compared(study)))
    return Judge(
        headline.corrected_rate(study, study.design),
        judge_agreement.measure(study),
        items,
        int(np.count_nonzero(disputes.has_label(study))) - items,
        disputes.counts(study),
    )


describe = Judges.describe
