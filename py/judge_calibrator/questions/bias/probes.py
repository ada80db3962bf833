"""What one deliberate change, such as padding, does to the verdict."""

import numpy as np

from judge_calibrator.data.codes import positions_by_code
from judge_calibrator.figures import Figure
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.bias.measure import TOO_FEW, measure_of, side
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.effects import Sample
from judge_calibrator.stats.multiplicity import bonferroni
from judge_calibrator.study.refusals import NO_PASS_RULE
from judge_calibrator.study.study import Study, estimate_of


@frozen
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
    probes, scale = study.items.probes, measure_of(study)
    assert probes
    names, changed = probes.change.names, probes.before.level != probes.after.level
    strict = bonferroni(study.confidence, len(names))
    found = {}
    for name, at in zip(names, positions_by_code(probes.change.codes, len(names)), strict=True):
        effect: Figure = NO_PASS_RULE
        flagged = False
        if scale:
            moves = scale.of(probes.after.take(at)) - scale.of(probes.before.take(at))
            everything = np.ones(len(at), np.bool_)
            design = Design.of(everything, np.zeros(len(at), np.int8), cluster=probes.cluster[at])
            fit = Sample.of(design, everything).mean(moves, scale.step)
            effect = scale.gap(study.figure(fit, TOO_FEW))
            flagged = fit is not None and side(estimate_of(fit.interval(strict))) != 0
        found[name] = Probe(len(at), int(np.count_nonzero(changed[at])), effect, flagged)
    return found
