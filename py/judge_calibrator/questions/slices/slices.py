"""The rate and the judge's errors within each slice, flagged only where the data bear it out."""

from collections.abc import Mapping
from dataclasses import replace

from judge_calibrator.data.model import Groups
from judge_calibrator.figures import Estimate, Figure, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.agreement.judge_agreement import THIN_CLASS
from judge_calibrator.questions.estimands import PASS_RATE, Estimand
from judge_calibrator.stats.binomial import Interval
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.slices import SliceFigures, differing_slices
from judge_calibrator.study import draw_checks
from judge_calibrator.study.study import Study

_LOWEST = {"pass_rate": 0.0, "false_acceptance": 0.0, "kappa": -1.0}
_DIRECTIONS = {1: "higher", -1: "lower"}
_RUN_UNSLICED = Refusal(
    "run_ungrouped",
    "Labels drawn within groups must be weighted to each slice's share of the run, and this "
    "column is blank for too much of the run. Fill it in there too.",
)


@frozen
class Slice:
    items: int
    """How many the slice has."""
    labels: int
    """How many of those have a label."""
    bad: int
    """How many scored items the humans failed."""
    thin: bool
    """Whether the labels are too few to say much."""
    pass_rate: Figure
    """The true pass rate within the slice."""
    false_acceptance: Figure
    """The share of its bad responses that the judge passes."""
    kappa: Figure
    """The judge's agreement beyond chance within it."""
    flags: Mapping[str, str]
    """For each figure that differs from the other slices: "higher" or "lower"."""

    def basis(self, key: str) -> int:
        """The count that a figure rests on."""
        return self.bad if key == "false_acceptance" else self.labels


Slices = dict[str, dict[str, Slice]]
"""By column, then by value."""


def analyse(study: Study) -> Slices:
    found = {column: _measure_all(study, groups) for column, groups in study.items.slices.items()}
    tested = [(column, key) for column in found for key in _LOWEST]
    figures = [_figures(list(found[column].values()), key) for column, key in tested]
    for (column, key), flags in zip(
        tested, differing_slices(figures, study.confidence), strict=True
    ):
        for (name, one), flag in zip(list(found[column].items()), flags, strict=True):
            if flag:
                found[column][name] = replace(one, flags={**one.flags, key: _DIRECTIONS[flag]})
    return found


def of_estimand(study: Study, estimand: Estimand, groups: Groups) -> dict[str, Figure]:
    """Its estimate in each slice, from A to Z."""
    fits, why = estimand.by(study, groups), _unweighable(study, groups)
    return {name: why or study.figure(fits[name]) for name in sorted(fits, key=str.casefold)}


def _unweighable(study: Study, groups: Groups) -> Refusal | None:
    blank = draw_checks.blanks(groups) if study.design.reweighted else None
    is_uneven = blank is not None and draw_checks.is_uneven_within_cells(study.design, blank)
    return _RUN_UNSLICED if is_uneven else None


def _measure_all(study: Study, groups: Groups) -> dict[str, Slice]:
    designs = dict(
        zip(groups.names, study.design.split(groups.codes, len(groups.names)), strict=True)
    )
    rates = of_estimand(study, PASS_RATE, groups)
    return {name: _measure(study, designs[name], rate) for name, rate in rates.items()}


def _measure(study: Study, design: Design, pass_rate: Figure) -> Slice:
    why = _RUN_UNSLICED if pass_rate == _RUN_UNSLICED else None
    labels, bad = round(design.tally(design.labelled)), 0
    if study.items.passing:
        scored = design.labelled & (design.take(study.items.passing[1]) >= 0)
        failed = design.tally((1 - design.take(study.annotations.passes.most)) * scored)
        bad = max(round(failed), int(failed > 0))
    return Slice(
        items=design.size,
        labels=labels,
        bad=bad,
        thin=labels < THIN_CLASS,
        pass_rate=pass_rate,
        false_acceptance=why or judge_agreement.false_acceptance(study, design),
        kappa=why or judge_agreement.kappa(study, design),
        flags={},
    )


def _figures(slices: list[Slice], key: str) -> SliceFigures:
    # Kappa says nothing until each class has turned up a few times.
    figures = [None if key == "kappa" and one.thin else getattr(one, key) for one in slices]
    return SliceFigures(
        [Interval(f.value, f.low, f.high) if isinstance(f, Estimate) else None for f in figures],
        [one.items if key == "pass_rate" else one.basis(key) for one in slices],
        _LOWEST[key],
    )
