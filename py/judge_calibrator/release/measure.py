"""The figures that a record keeps, from a report or from the calculator."""

import datetime
import hashlib
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from judge_calibrator.data.model import Dataset
from judge_calibrator.figures import Estimate, Figure, Question, Refusal, to_plain
from judge_calibrator.questions.analyses import Analyses
from judge_calibrator.questions.outcomes import breakdown
from judge_calibrator.questions.outcomes.breakdown import Breakdown, Outcomes
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.release import looks, readiness, redaction, sketch
from judge_calibrator.release.record import VERSIONS, Measures, Parts, Record, SavedQuestion
from judge_calibrator.spellings import TIES, fold, number_in
from judge_calibrator.stats.arrays import Flags
from judge_calibrator.stats.randomness import sketch_hashes
from judge_calibrator.stats.shares import proportion
from judge_calibrator.study.sampling import NO_VERDICTS, Scope
from judge_calibrator.study.settings import Settings
from judge_calibrator.study.study import Study, holdout_opened

_AGREEMENT = ("raw", "kappa", "sensitivity", "specificity", "precision", "false_acceptance")
_OF_SLICES = ("pass_rate", "kappa", "false_acceptance")
_ONLY_THIS_SET = {
    Scope.THIS_SET: (*_AGREEMENT, "classes"),
    Scope.RECALLS_ONLY: ("raw", "kappa", "precision"),
}
_WHOLE_SKETCHES = 4
"""More systems than this share the room, so that a record stays small."""
_FEWEST_BUCKETS = 32
_TELLING_CHANGES = 10
"""Labels that change this often from row to row will not recur in that order by chance."""


def of_report(
    dataset: Dataset,
    settings: Settings,
    criteria: Mapping[str, Analyses],
    across_criteria: Outcomes,
) -> Record:
    options, studies = settings.options, [found.study for found in criteria.values()]
    outcomes = _saved(across_criteria)
    if outcomes and settings.look > 1:
        wide = {name: looks.at_its_level(one.study) for name, one in criteria.items()}
        level = min(one.confidence for one in wide.values())
        outcomes = looks.of_outcomes(_saved(breakdown.across_criteria(wide)), level)
    return Record(
        date=options.get("date"),
        saved_at=_now(),
        confidence=settings.confidence,
        look=settings.look,
        target=settings.target,
        sampling=studies[0].draw.stated.value or None,
        versions={name: options[name] for name in VERSIONS if name in options},
        columns={k: v for k, v in vars(dataset.roles).items() if v not in (None, (), {})},
        data_hash=data_hash(studies),
        labels_hash=labels_hash(studies),
        criteria={
            name: replace(_at_its_look(found), judge_setup=dataset.judge_setups.get(name) or None)
            for name, found in criteria.items()
        },
        order_hash=order_hash(studies),
        run_hash=run_hash(studies),
        shares=settings.shares,
        where=list(settings.where) or None,
        lone_criterion=dataset.lone_criterion,
        caveats=list(dataset.caveats) or None,
        outcomes=outcomes,
        holdout_opened=holdout_opened(studies),
        policy=settings.question or None,
        name=", ".join(dataset.rows_read),
        is_drawn=settings.drawn_here,
    )


def _at_its_look(found: Analyses) -> Measures:
    """Its gaps are at the look's level already."""
    measures = of_study(found)
    if found.study.settings.look == 1 or measures.question:
        return measures
    wide = Analyses(looks.at_its_level(found.study))
    return looks.widened(measures, of_study(wide), wide.confidence)


def of_estimate(found: Calibration) -> Record:
    digest, settings = _digest([to_plain(found.counts)]), found.study.settings
    measures = of_counts(found)
    if settings.look > 1:
        wide = Calibration(looks.at_its_level(found.study))
        measures = looks.widened(measures, of_counts(wide), wide.confidence)
    return Record(
        saved_at=_now(),
        confidence=found.confidence,
        look=settings.look,
        target=settings.target,
        sampling=found.sampling,
        versions={},
        columns={},
        data_hash=digest,
        labels_hash=digest,
        criteria={"": measures},
        order_hash="",
        name="the counts given",
    )


def _now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat()


def of_counts(found: Calibration) -> Measures:
    agreement, counts = found.agreement, found.counts
    return Measures(
        labels=found.study.items.labels_given,
        items=found.study.items.size,
        counts=to_plain(counts),
        figures={
            "pass_rate": found.pass_rate,
            "judge_rate": found.judge_rate,
            **{key: getattr(agreement, key) for key in _AGREEMENT},
        },
        only_this_set=_ONLY_THIS_SET.get(found.agreement_scope, ()),
        classes={"pass": agreement.sensitivity, "fail": agreement.specificity},
        slices={},
        gaps={},
        verdicts={},
        readiness=[],
    )


def of_study(found: Analyses) -> Measures:
    study = found.study
    basic = replace(of_counts(found), judge=next(iter(study.items.judges), None))
    if isinstance(study.audit.refusal, Question):
        asked = redaction.question_without_text(study.audit.refusal)
        question = SavedQuestion(**vars(asked), labels=[one.label for one in asked.answers])
        unanswered = basic.withholding(Refusal(question.refused, question.reason), but=())
        return replace(unanswered, question=question, withheld=study.audit.refusal)
    of_verdicts, usable = {}, _usable(study)
    if found.abstention:
        of_verdicts["decided"] = _share(study, usable)
    if found.bias and found.bias.position:
        of_verdicts["flip_rate"] = found.bias.position.flip_rate
    # These two need no labels, but a chosen set with no run beside it is all that they describe.
    is_chosen = study.audit.scope in _ONLY_THIS_SET and study.items.labels == study.items.size
    gaps: dict[str, dict[str, Figure]] = {}
    for gap in found.gaps or ():
        gaps.setdefault(gap.b, {})[gap.a] = _signed(gap, 1)
        gaps.setdefault(gap.a, {})[gap.b] = _signed(gap, -1)
    return replace(
        basic,
        figures={**basic.figures, **of_verdicts},
        only_this_set=[*basic.only_this_set, *(of_verdicts if is_chosen else ())],
        classes=found.classes.agreement if found.classes else basic.classes,
        slices={
            f"{column}={name}": {key: getattr(one, key) for key in _OF_SLICES}
            for column, values in (found.slices or {}).items()
            for name, one in values.items()
        },
        gaps=gaps,
        verdicts=_verdicts(study, usable),
        readiness=readiness.analyse(found) if readiness.applies(study) else [],
        values=_values(study, usable),
        scores=_scores(study),
        systems={name: one.pass_rate for name, one in (found.systems or {}).items()} or None,
        outcomes=_saved(found.outcomes),
        lone_system=_lone_system(study),
        sketches=_sketches(study) or None,
        either_verdict=_either_verdict(study, usable),
    )


def _saved(outcomes: Outcomes) -> dict[str, Parts] | None:
    def parts(found: Breakdown) -> Parts:
        slices = {f"{c}={name}": f for c, of in found.slices.items() for name, f in of.items()}
        return Parts(found.overall, slices, found.systems, found.span, found.lower_is_better)

    return {key: parts(found) for key, found in outcomes.items()} or None


def _lone_system(study: Study) -> str | None:
    system = study.items.system
    if system and study.items.size and system.codes.min() == system.codes.max():
        return system.names[int(system.codes[0])]
    return None


def _signed(gap: Figure, sign: int) -> Figure:
    if isinstance(gap, Refusal):
        return Refusal(gap.refused, gap.reason)
    low, high = sorted(sign * (end or 0.0) for end in (gap.low, gap.high))
    return Estimate(sign * gap.value, low, high)


def _usable(study: Study) -> Flags:
    """With no labels to go by, a message such as "ERROR: 429" may have been taken for a class."""
    judge = study.items.judge
    usable: Flags = judge.level >= 0
    if not study.items.labels and judge.score is None:
        for level, name in enumerate(study.items.classes.names):
            if redaction.is_text(name):
                usable &= (judge.level != level) | (judge.passed == 1)
    return usable


def _verdicts(study: Study, usable: Flags) -> dict[str, Figure]:
    """By pass and fail where that is known, since a run without labels may list other classes."""
    if (passed := study.items.judge.passed) is None:
        return _by_class(study, usable)
    kinds = {"pass": passed == 1, "fail": (passed == 0) & usable, "unscored": ~usable}
    return {name: _share(study, hits) for name, hits in kinds.items()}


def _by_class(study: Study, usable: Flags) -> dict[str, Figure]:
    kinds = {name: study.items.judge.level == at for at, name in _classes(study, usable).items()}
    return {name: _share(study, hits) for name, hits in {**kinds, "unscored": ~usable}.items()}


def _either_verdict(study: Study, usable: Flags) -> dict[str, Figure] | None:
    is_binary = study.items.judge.passed is not None and len(_classes(study, usable)) <= 2
    return _by_class(study, usable) if is_binary and not study.items.labels else None


def _share(study: Study, hits: Flags) -> Figure:
    return study.figure(proportion(study.design, hits), NO_VERDICTS)


def _classes(study: Study, usable: Flags) -> dict[int, str]:
    messages = np.unique(study.items.judge.level[~usable]).tolist()
    return {at: name for at, name in enumerate(study.items.classes.names) if at not in messages}


def _values(study: Study, usable: Flags) -> list[str]:
    classes, judge = _classes(study, usable), study.items.judge
    if study.items.labels or judge.passed is not None or judge.score is not None:
        return list(classes.values())
    sides = study.items.sides or ()
    are_codes = len(classes) > 1 and not any(math.isnan(number_in(n)) for n in classes.values())
    return [name for at, name in classes.items() if are_codes or at in sides or fold(name) in TIES]


def _scores(study: Study) -> tuple[float, float] | None:
    score = study.items.judge.score
    if score is None or np.isnan(score).all():
        return None
    return float(np.nanmin(score)), float(np.nanmax(score))


def data_hash(studies: Iterable[Study]) -> str:
    """Of the labelled items and the count of each verdict, whatever the rows' order or spelling."""
    parts = []
    for study in studies:
        at, said = np.flatnonzero(study.items.labelled), study.items.judge.level
        names = _class_names(study)
        verdicts = map(names.__getitem__, said[at].tolist())
        uses = study.items.uses(said, said >= 0, len(names)).tolist()
        counts = sorted(zip(names, uses, strict=True))
        parts.append((sorted(zip(_labels(study), verdicts, strict=True)), counts, study.items.size))
    return _digest(parts)


def labels_hash(studies: Iterable[Study]) -> str:
    """Of the human labels alone, so that it shows when a judge is tried on them again."""
    # Without ids, only their order tells these labels from a fresh sample with the same counts.
    return _digest(
        sorted(_labels(s)) if s.items.ids or s.items.grouped_labels else _labels(s) for s in studies
    )


def order_hash(studies: Sequence[Study]) -> str:
    """What `labels_hash` would be without ids, so that naming them or not hides nothing."""
    if sum(map(_changes, studies)) < _TELLING_CHANGES:
        return ""
    return _digest(map(_in_order, studies))


def run_hash(studies: Iterable[Study]) -> str | None:
    """Of the verdicts in their order, which stays as it is while labels are added."""
    digests, changes = [], 0
    for study in studies:
        if study.items.count is not None:  # Totals have no order.
            return None
        # Classes are numbered as they come up, among the labels too.
        said = sketch_hashes(_class_names(study))[study.items.judge.level]
        changes += int(np.count_nonzero(np.diff(said)))
        digests.append(hashlib.sha256(said.astype("<u8").tobytes()).hexdigest())
    return _digest(digests) if changes >= _TELLING_CHANGES else None


def _changes(study: Study) -> int:
    if study.items.grouped_labels:  # The order of groups says nothing of their labels.
        return 0
    return int(np.count_nonzero(np.diff(study.items.human.level[study.items.labelled])))


def _sketches(study: Study) -> dict[str, sketch.Sketch]:
    """Of what people wrote, which for a review is whether the verdict was right."""
    items, human = study.items, study.items.human
    at = np.flatnonzero(study.items.labelled & (human.level >= 0))
    if not len(at) or not (items.ids or _changes(study) >= _TELLING_CHANGES):
        return {}
    if items.ids:
        keys = sketch_hashes([items.ids.names[code] for code in items.ids.codes[at].tolist()])
    else:
        keys = sketch_hashes([f"#{place}" for place in range(len(at))])
    passed = np.full(len(at), -1, np.int8) if human.passed is None else human.passed[at]
    said = sketch_hashes(_class_names(study))[human.level[at]]
    if items.reviewed and study.items.judge.passed is not None:
        said = (passed == study.items.judge.passed[at]).astype(np.uint64)
    system = items.system.codes[at] if items.system else np.zeros(len(at), np.int32)
    order = np.argsort(system, kind="stable")
    parts = np.split(order, np.flatnonzero(np.diff(system[order])) + 1)
    kept = max(_FEWEST_BUCKETS, sketch.BUCKETS * _WHOLE_SKETCHES // len(parts))
    names = items.system.names if items.system else [""]
    return {
        names[system[part[0]]]: sketch.Sketch.of(keys[part], said[part], passed[part], kept)
        for part in parts
    }


def _class_names(study: Study) -> list[str]:
    return [*(name.casefold() for name in study.items.classes.names), "unsure", ""]


def _in_order(study: Study) -> list[str]:
    names = _class_names(study)
    items = study.items
    labels = [names[level] for level in items.human.level[items.labelled].tolist()]
    if items.count is None or not items.grouped_labels:
        return labels
    return list(map("{} × {:.0f}".format, labels, items.count[items.labelled].tolist()))


def _labels(study: Study) -> list[str]:
    items, labels = study.items, _in_order(study)
    if not items.ids:
        return labels
    ids = map(items.ids.names.__getitem__, items.ids.codes[study.items.labelled].tolist())
    return list(map("{} {}".format, ids, labels))


def _digest(criteria: Iterable[object]) -> str:
    return hashlib.sha256("".join(sorted(map(json.dumps, criteria))).encode()).hexdigest()
