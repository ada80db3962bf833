"""The rate and the judge's errors within each slice, flagged only where the data bear it out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from judge_calibrator.data.model import Groups
from judge_calibrator.document.blocks import Block, Bullets, IntervalChart, Row, Section, Sentence
from judge_calibrator.document.numbers import COEFFICIENT, PERCENT, counted
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.questions.agreement import judge_agreement, pass_fail
from judge_calibrator.questions.agreement.pass_fail import THIN_CLASS
from judge_calibrator.questions.rate import comparison, headline
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.slices import SliceFigures, differing_slices
from judge_calibrator.study import disputes, draw_checks
from judge_calibrator.study.sampling import Scope
from judge_calibrator.study.study import Study, figure

TITLE = "Slices"
TOPIC = "Slices"
HINT = "A slice, such as a topic or a language: where the judge is weakest."
_MOST_UNFOLDED = 8
# The title, unit and least value of each figure, and the count that it rests on.
_MEASURES = {
    "pass_rate": ("True pass rate", PERCENT, 0.0, "labels"),
    "false_acceptance": ("Bad responses let through", PERCENT, 0.0, "bad"),
    "kappa": ("Agreement beyond chance (kappa)", COEFFICIENT, -1.0, "labels"),
}
_FINDINGS = {
    ("false_acceptance", "higher"): "the judge lets more bad responses through",
    ("kappa", "lower"): "the judge agrees less with the humans",
    ("pass_rate", "lower"): "fewer responses really pass",
}
_DIRECTIONS = {1: "higher", -1: "lower"}
_RUN_UNSLICED = Refusal(
    "run_ungrouped",
    "Labels drawn within groups must be weighted to each slice's share of the run, and this "
    "column is blank for too much of the run. Fill it in there too.",
)


@dataclass(frozen=True)
class Slice:
    items: int
    labels: int
    bad: int
    thin: bool
    pass_rate: Figure
    false_acceptance: Figure
    kappa: Figure
    flags: Mapping[str, str]
    """For each figure that differs from the other slices: "higher" or "lower"."""


class Slices(dict[str, Mapping[str, Slice]]):
    """By column, then by value."""

    def describe(self, study: Study) -> list[Block]:
        flagged = [
            f"{column} “{name}”: {said} ({_MEASURES[key][1].write(getattr(found, key).value)})."
            for (key, direction), said in _FINDINGS.items()
            for column, slices in self.items()
            for name, found in slices.items()
            if found.flags.get(key) == direction
        ]
        allowing = "allowing for the number of comparisons"
        verdict: list[Block] = [Sentence(f"No slice is clearly worse than the rest, {allowing}.")]
        if flagged:
            verdict = [
                Sentence(f"These are worse than the rest, even {allowing}:"),
                Bullets(flagged),
            ]
        sections = [_section(study, column, slices) for column, slices in self.items()]
        thin = f"“Thin” marks a figure with under {THIN_CLASS} labels behind it."
        return [*pass_fail.scope_notice(study.scope), *verdict, Sentence(thin, "note"), *sections]


def _section(study: Study, column: str, slices: Mapping[str, Slice]) -> Section:
    blocks: list[Block] = []
    for key, (title, unit, _, basis) in _MEASURES.items():
        rows = [
            Row(
                name,
                getattr(found, key),
                counted(found.bad, "bad response")
                if basis == "bad"
                else f"{counted(found.labels, 'label')} in {counted(found.items, 'item')}",
                unit=unit,
                emphasis="main" if key in found.flags else "plain",
                flag=found.flags.get(key, "thin" * (getattr(found, basis) < THIN_CLASS)),
            )
            for name, found in slices.items()
        ]
        refusals = {row.figure for row in rows}
        if len(refusals) == 1 and isinstance(only := refusals.pop(), Refusal):
            blocks.append(Sentence(f"{title}: refused. {only.reason}", "note"))
        else:
            chart = IntervalChart(title, rows, study.confidence, unit)
            folded = key != "pass_rate" and len(rows) > _MOST_UNFOLDED
            blocks.append(Section(title, [chart], f"{column} {key}", True) if folded else chart)
    return Section(f"By {column}", blocks)


def applies(study: Study) -> bool:
    return bool(study.items.slices and study.labels)


def analyse(study: Study) -> Slices:
    found = {column: _measure_all(study, groups) for column, groups in study.items.slices.items()}
    tested = [(column, key) for column in found for key in _MEASURES]
    figures = [_figures(list(found[column].values()), key) for column, key in tested]
    for (column, key), flags in zip(
        tested, differing_slices(figures, study.confidence), strict=True
    ):
        for (name, one), flag in zip(list(found[column].items()), flags, strict=True):
            if flag:
                found[column][name] = replace(one, flags={**one.flags, key: _DIRECTIONS[flag]})
    return Slices(found)


def _measure_all(study: Study, groups: Groups) -> dict[str, Slice]:
    designs = study.design.split(groups.codes, len(groups.names))
    named = sorted(zip(groups.names, designs, strict=True), key=lambda pair: pair[0].casefold())
    found = {name: _measure(study, design) for name, design in named if len(design.labelled)}
    blank = draw_checks.blanks(groups) if study.scope is Scope.REWEIGHTED else None
    if blank is not None and draw_checks.is_uneven_within_cells(study.design, blank):
        refused: dict[str, Any] = dict.fromkeys(_MEASURES, _RUN_UNSLICED)
        return {name: replace(one, **refused) for name, one in found.items()}
    return found


def _measure(study: Study, design: Design) -> Slice:
    passing = judge_agreement.on_passing(study, design)
    classes = judge_agreement.over_classes(study, design)
    labels, bad = int(np.count_nonzero(design.labelled)), 0
    if study.passing:
        scored = design.labelled & (design.take(study.passing[1]) >= 0)
        failed = (1 - design.take(disputes.passes(study)[1])[scored]).sum()
        bad = max(round(failed), int(failed > 0))
    return Slice(
        items=len(design.labelled),
        labels=labels,
        bad=bad,
        thin=labels < THIN_CLASS,
        pass_rate=headline.corrected_rate(study, design),
        false_acceptance=passing
        if isinstance(passing, Refusal)
        else figure(passing.false_acceptance(), comparison.NO_BAD),
        kappa=classes
        if isinstance(classes, Refusal)
        else figure(classes.kappa(), pass_fail.ONE_CLASS),
        flags={},
    )


def _figures(slices: list[Slice], key: str) -> SliceFigures:
    _, _, lowest, basis = _MEASURES[key]
    # Kappa says nothing until each class has turned up a few times.
    figures = [None if key == "kappa" and one.thin else getattr(one, key) for one in slices]
    return SliceFigures(
        [Interval(f.value, f.low, f.high) if isinstance(f, Estimate) else None for f in figures],
        [getattr(one, "items" if key == "pass_rate" else basis) for one in slices],
        lowest,
    )


describe = Slices.describe
