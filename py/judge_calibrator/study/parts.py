"""Studies that follow from others: of one system, of one judge, or of all criteria at once."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from judge_calibrator.data.alignment import aligned
from judge_calibrator.data.codes import combine, compact
from judge_calibrator.data.model import MISSING, Ratings
from judge_calibrator.figures import Refusal
from judge_calibrator.spellings import fold
from judge_calibrator.stats.clusters import unfolded
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.fit import by
from judge_calibrator.study.audit import Audit, audit
from judge_calibrator.study.draw import Draw
from judge_calibrator.study.learning import MOST_UNFOLDED, Learning, Lent
from judge_calibrator.study.refusals import NOT_ALIGNED, under_criterion
from judge_calibrator.study.sampling import Sampling, Scope
from judge_calibrator.study.settings import Settings
from judge_calibrator.study.study import Study


def by_system(study: Study) -> dict[str, Study]:
    """Each system's rows alone, but for the predictor, which learns from them all."""
    system = study.items.system
    assert system
    parts = by(study.design, system.codes, len(system.names), lambda part: _on(study, part))
    return {system.names[code]: part for code, part in parts.items()}


def _on(study: Study, design: Design) -> Study:
    assert isinstance(design.rows, np.ndarray)
    lean = replace(study.items, raters={}, slices={}, system=None)
    cluster = None if design.cluster is None else design.cluster.astype(np.int32)
    items = replace(lean.take(design.rows), cluster=cluster)
    stated, shares = study.draw.stated, None
    if not items.stratum:
        # The systems were the only groups, so within one the draw is plain.
        stated = Sampling.RANDOM if stated is Sampling.STRATIFIED else stated
    elif given := study.draw.shares:
        present = {fold(items.stratum.names[code]) for code in np.unique(items.stratum.codes)}
        shares = {name: share for name, share in given.items() if fold(name) in present}
    frozen, whole = study.draw.frozen_verdicts, study.audit
    frozen = None if frozen is None else design.take(frozen)
    draw = Draw(
        items, stated, shares, units=design.units, frozen_verdicts=frozen, rates=study.draw.rates
    )
    found = audit(draw, study.settings.drawn_here)
    # A draw that was not as described for one system is not trusted for the others' rates.
    refusal = (whole.refusal if items.labels else whole.leak) or found.refusal
    learning = Lent(study.learning, design.rows) if isinstance(study.learning, Learning) else None
    return Study(
        study.settings, draw, replace(found, refusal=refusal, leak=whole.leak), None, learning
    )


def with_judge(study: Study, name: str, said: Ratings, is_first: bool) -> Study:
    """The same draw, which may have used the first judge's verdicts, with one judge alone."""
    draw, found = study.draw, study.audit
    if draw.method.is_by_verdict and not is_first:
        # Where the first judge gave no verdict, the draw may have passed the items by.
        strata, first = draw.design.strata, study.items.judge
        unseen = (strata.labels[strata.of_cell] == 0)[draw.design.cell] & (first.level < 0)
        passed = None if said.passed is None else np.where(unseen, MISSING, said.passed)
        said = replace(said, level=np.where(unseen, MISSING, said.level), passed=passed)
        draw = replace(draw, frozen_verdicts=draw.verdicts)
    draw = replace(draw, items=replace(study.items, judges={name: said}))
    if draw.method.is_uniform and not (is_first or found.refusal):
        found = audit(draw, study.settings.drawn_here)
    return Study(study.settings, draw, found)


def as_it_was_drawn(draw: Draw, settings: Settings) -> Draw:
    """With the judge's earlier verdicts, if the draw went by those."""
    is_older = draw.items.before and settings.options.get("drawn_by") == "before"
    return replace(draw, items=draw.items.as_before) if is_older else draw


def label_by_label(study: Study) -> Study:
    """With a row for each label, where `can_unfold` allows."""
    items, draw = study.items, study.draw
    if items.count is None:
        return study
    rows = unfolded(np.arange(len(items.count)), np.where(items.labelled, items.count, 1))
    items = replace(items.take(rows), count=np.where(items.labelled, 1, items.count)[rows])
    frozen = None if draw.frozen_verdicts is None else draw.frozen_verdicts[rows]
    return replace(study, draw=replace(draw, items=items, frozen_verdicts=frozen))


def can_unfold(study: Study) -> bool:
    """Splitting labels at random takes them one by one, so those in grouped rows must be few."""
    return study.items.grouped_labels <= MOST_UNFOLDED


def joint(studies: Mapping[str, Study]) -> Study | Refusal:
    """Of whole items, whose labels stand for the run only if those of every criterion do."""
    first = next(iter(studies.values()))
    for name, study in studies.items():
        if why := study.audit.refusal:
            return under_criterion(name, why)
    if not (items := aligned({name: study.items for name, study in studies.items()})):
        return NOT_ALIGNED
    draw = replace(first.draw, items=items, frozen_verdicts=None)
    if draw.method.is_by_verdict:
        # The draw may have gone by any criterion's verdicts, so it is cut by them all.
        strata = [
            as_it_was_drawn(replace(draw, items=part), first.settings).verdicts.astype(np.intp) + 1
            for part in items.criteria.values()
        ]
        draw = replace(draw, frozen_verdicts=compact(combine(strata))[0])
    return Study(first.settings, draw, Audit(None, Scope.of(draw.method, None)))
