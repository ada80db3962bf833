"""What one deliberate change, such as padding, does to the verdict."""

from dataclasses import dataclass, replace

import numpy as np

from judge_calibrator.data.codes import positions_by_code, repeated
from judge_calibrator.figures import Figure
from judge_calibrator.questions.bias.outcome import outcome, side
from judge_calibrator.stats.effects import Sample
from judge_calibrator.stats.multiplicity import bonferroni
from judge_calibrator.study.refusals import NO_PASS_RULE
from judge_calibrator.study.study import Study


@dataclass(frozen=True)
class Probe:
    pairs: int
    """How many probes have an original to compare with."""
    changed: int
    """How many verdicts differ from the original's."""
    effect: Figure
    """The probes less their originals."""
    flagged: bool
    """Whether that is clearly not zero, after Bonferroni's correction for the changes tried."""


Probes = dict[str, Probe]
"""By the thing changed."""


def applies(study: Study) -> bool:
    return study.items.probes is not None


def analyse(study: Study) -> Probes:
    probes, scale = study.items.probes, outcome(study)
    assert probes
    names, changed = probes.change.names, probes.before.level != probes.after.level
    strict = bonferroni(study.confidence, len(names))
    found = {}
    for name, at in zip(names, positions_by_code(probes.change.codes, len(names)), strict=True):
        effect: Figure = NO_PASS_RULE
        flagged = False
        if scale:
            moves = scale.of(probes.after.take(at)) - scale.of(probes.before.take(at))
            cluster = probes.cluster[at].astype(np.intp)
            linked = cluster if repeated(cluster).any() else None
            sample = Sample(at.astype(np.intp), np.ones(len(at)), linked, study.confidence)
            effect = scale.gap(sample.mean(moves, scale.step))
            flagged = (
                side(scale.gap(replace(sample, confidence=strict).mean(moves, scale.step))) != 0
            )
        found[name] = Probe(len(at), int(np.count_nonzero(changed[at])), effect, flagged)
    return found
