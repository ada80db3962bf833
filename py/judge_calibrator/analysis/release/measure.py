"""The figures that a record keeps, from a report or from the calculator."""

import datetime
import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from judge_calibrator.analysis.calibration import NO_VERDICTS, Calibration
from judge_calibrator.analysis.release.record import Measures, Record
from judge_calibrator.analysis.report import finding
from judge_calibrator.analysis.report.readiness import VERSIONS
from judge_calibrator.analysis.report.settings import Settings
from judge_calibrator.analysis.report.study import Study, figure
from judge_calibrator.figures import Estimate, Figure, Refusal, to_plain
from judge_calibrator.items import Dataset
from judge_calibrator.stats import rates

_AGREEMENT = ("raw", "kappa", "sensitivity", "specificity", "precision", "false_acceptance")
_OF_SLICES = ("pass_rate", "kappa", "false_acceptance")
_ONLY_THIS_SET = {
    "this-set": (*_AGREEMENT, "classes"),
    "recalls-only": ("raw", "kappa", "precision"),
}


def of_report(
    dataset: Dataset, settings: Settings, criteria: Mapping[str, tuple[Study, Calibration]]
) -> Record:
    options, studies = settings.options, [study for study, _ in criteria.values()]
    return Record(
        date=options.get("date"),
        saved_at=datetime.datetime.now(datetime.UTC).isoformat(),
        confidence=settings.confidence,
        sampling=studies[0].sampling,
        versions={name: options[name] for name in VERSIONS if name in options},
        columns={k: v for k, v in vars(dataset.roles).items() if v not in (None, (), {})},
        data_hash=data_hash(studies),
        labels_hash=labels_hash(studies),
        criteria={name: of_study(*found) for name, found in criteria.items()},
    )


def of_counts(found: Calibration) -> Measures:
    agreement, counts = found.agreement, found.counts
    return Measures(
        labels=found.basis.labels,
        items=counts.labels + counts.run_size,
        counts=to_plain(counts),
        figures={
            "pass_rate": found.pass_rate,
            "judge_rate": found.judge_rate,
            **{key: getattr(agreement, key) for key in _AGREEMENT},
        },
        only_this_set=_ONLY_THIS_SET.get(found.agreement_scope, ()),
        classes={"pass": agreement.sensitivity, "fail": agreement.specificity},
    )


def of_study(study: Study, found: Calibration) -> Measures:
    basic = of_counts(found)
    sections: dict[str, Any] = {
        key: finding(study, key)
        for key in ("abstention", "bias", "classes", "slices", "gaps", "readiness")
    }
    of_verdicts = {}
    if sections["abstention"]:
        of_verdicts["decided"] = sections["abstention"].decided
    if sections["bias"] and sections["bias"].position:
        of_verdicts["flip_rate"] = sections["bias"].position.flip_rate
    # These two need no labels, but a chosen set with no run beside it is all that they describe.
    is_chosen = study.scope in _ONLY_THIS_SET and study.labels == study.size
    gaps: dict[str, dict[str, Figure]] = {}
    for gap in sections["gaps"] or ():
        gaps.setdefault(gap.b, {})[gap.a] = _signed(gap, 1)
        gaps.setdefault(gap.a, {})[gap.b] = _signed(gap, -1)
    return replace(
        basic,
        items=study.size,
        figures={**basic.figures, **of_verdicts},
        only_this_set=[*basic.only_this_set, *(of_verdicts if is_chosen else ())],
        classes=sections["classes"].agreement if sections["classes"] else basic.classes,
        slices={
            f"{column}={name}": {key: getattr(one, key) for key in _OF_SLICES}
            for column, values in (sections["slices"] or {}).items()
            for name, one in values.items()
        },
        gaps=gaps,
        verdicts=_verdicts(study),
        readiness=sections["readiness"] or basic.readiness,
    )


def _signed(gap: Figure, sign: int) -> Figure:
    if isinstance(gap, Refusal):
        return Refusal(gap.refused, gap.reason)
    low, high = sorted(sign * (end or 0.0) for end in (gap.low, gap.high))
    return Estimate(sign * gap.value, low, high)


def _verdicts(study: Study) -> dict[str, Figure]:
    """By pass and fail where that is known, since a run without labels may list other classes."""
    passed, level = study.judge.passed, study.judge.level
    if passed is None:
        kinds = {name: level == at for at, name in enumerate(study.items.classes.names)}
    else:
        kinds = {"pass": passed == 1, "fail": passed == 0}
    return {
        name: figure(rates.proportion(study.design, hits, study.confidence), NO_VERDICTS)
        for name, hits in {**kinds, "unscored": level < 0}.items()
    }


def data_hash(studies: Iterable[Study]) -> str:
    """Of the labelled items and the count of each verdict, whatever the rows' order or spelling."""
    parts = []
    for study in studies:
        at, said = np.flatnonzero(study.labelled), study.judge.level
        names = _class_names(study)
        verdicts = map(names.__getitem__, said[at].tolist())
        uses = np.bincount(said[said >= 0], minlength=len(names)).tolist()
        counts = sorted(zip(names, uses, strict=True))
        parts.append((sorted(zip(_labels(study), verdicts, strict=True)), counts, study.size))
    return _digest(parts)


def labels_hash(studies: Iterable[Study]) -> str:
    """Of the human labels alone, so that it shows when a judge is tried on them again."""
    # Without ids, only their order tells these labels from a fresh sample with the same counts.
    return _digest(sorted(_labels(s)) if s.items.ids else _labels(s) for s in studies)


def _class_names(study: Study) -> list[str]:
    return [*(name.casefold() for name in study.items.classes.names), "unsure", ""]


def _labels(study: Study) -> list[str]:
    items, at, names = study.items, np.flatnonzero(study.labelled), _class_names(study)
    labels = [names[level] for level in items.human.level[at].tolist()]
    if not items.ids:
        return labels
    ids = map(items.ids.names.__getitem__, items.ids.codes[at].tolist())
    return list(map("{} {}".format, ids, labels))


def _digest(criteria: Iterable[object]) -> str:
    return hashlib.sha256("".join(sorted(map(json.dumps, criteria))).encode()).hexdigest()
