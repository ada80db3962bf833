"""A study for each system, and their ranking, which the sections on systems and gaps share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from judge_calibrator.data.spellings import fold
from judge_calibrator.questions.agreement.pass_fail import Agreement
from judge_calibrator.questions.rate import headline
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.questions.systems.ranking import Ranking, rank
from judge_calibrator.stats import rates
from judge_calibrator.stats.binomial import Floats, Interval
from judge_calibrator.stats.design import Design
from judge_calibrator.stats.gaps import Extremes, Pairing
from judge_calibrator.stats.pairing import Sample, pairing
from judge_calibrator.study import disputes
from judge_calibrator.study.sampling import Sampling
from judge_calibrator.study.study import Study, once_per_study


def has_several(study: Study) -> bool:
    system = study.items.system
    return bool(system and (system.codes != system.codes[:1]).any())


@once_per_study
def ranking(study: Study) -> Ranking:
    system, cluster = study.items.system, study.design.cluster
    assert system
    designs = zip(system.names, study.design.split(system.codes, len(system.names)), strict=True)
    places = {name: design for name, design in designs if len(design.cell)}
    parts = {name: _own_study(study, design) for name, design in places.items()}
    paired = False
    if cluster is not None and not study.method.is_case_control:
        # Each cluster keeps one of its systems, so any other in it shows as a difference.
        owner = np.zeros(len(cluster), system.codes.dtype)
        owner[cluster] = system.codes
        paired = bool((owner[cluster] != system.codes).any())

    def measure(names: Sequence[str], level: float) -> Extremes:
        settled = [(parts[name].piles, *disputes.passes(parts[name])) for name in names]
        together = Pairing()
        if paired and cluster is not None:
            samples = [
                Sample(design, places[name].take(cluster), worst, best)
                for name, (design, worst, best) in zip(names, settled, strict=True)
            ]
            together = pairing(samples, level)
        lows = [_rate(design, worst, level) for design, worst, _ in settled]
        highs = [
            low if np.array_equal(worst, best) else _rate(design, best, level)
            for low, (design, worst, best) in zip(lows, settled, strict=True)
        ]
        return Extremes(lows, highs, together)

    return rank(
        {name: _calibrate(study, part) for name, part in parts.items()},
        {name: part.size for name, part in parts.items()},
        None if study.method.is_case_control else measure,
        paired,
    )


def _own_study(study: Study, design: Design) -> Study:
    """What a report on this system's rows alone would be given."""
    assert isinstance(design.rows, np.ndarray)
    lean = replace(study.items, raters={}, slices={}, system=None)
    cluster = None if design.cluster is None else design.cluster.astype(np.int32)
    items = replace(lean.take(design.rows), cluster=cluster)
    sampling, shares = study.sampling, None
    if not items.stratum:
        # The systems were the only groups, so within one the draw is plain.
        sampling = Sampling.RANDOM if sampling is Sampling.STRATIFIED else sampling
    elif given := study.settings.shares:
        present = {fold(items.stratum.names[code]) for code in np.unique(items.stratum.codes)}
        shares = {name: share for name, share in given.items() if fold(name) in present}
    return Study(items, replace(study.settings, sampling=sampling, shares=shares))


def _calibrate(study: Study, part: Study) -> Calibration:
    """A draw that was not as described for one system is not trusted for the others."""
    result = headline.calibrate(part)
    if study.leak:
        return replace(result, pass_rate=study.leak, agreement=Agreement.refused(study.leak))
    if study.closed and part.labels and part.passing:
        return replace(result, pass_rate=study.closed)
    return result


def _rate(design: Design, passed: Floats, level: float) -> Interval:
    found = rates.corrected_mean(design, passed, 0, 1, level)
    assert found
    return found.interval
