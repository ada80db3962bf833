"""Systems side by side, each corrected from its own labels."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property

from judge_calibrator.figures import Estimate, Figure, MaybeNone, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.agreement.judge_agreement import Agreement
from judge_calibrator.questions.estimands import PASS_RATE
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.questions.systems import gaps, refusals
from judge_calibrator.questions.systems.attenuation import Attenuation, attenuate
from judge_calibrator.questions.systems.gaps import Gap, RefusedGap
from judge_calibrator.stats.fit import Fit
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.study import Study


@frozen
class System:
    items: int
    """How many it produced."""
    labels: int
    """How many of those have a label."""
    counts: Counts
    """The judge against its settled labels, and the rest of its run."""
    pass_rate: Figure
    """Its true pass rate."""
    judge_rate: Figure
    """The judge's rate on it, uncorrected."""
    agreement: Agreement
    """The judge against the humans, on its output."""
    attenuation: Attenuation | None
    """Only without labels: the ceiling on its gap to the system that has most."""


@frozen
class Ranking:
    systems: dict[str, System]
    gaps: list[Gap | RefusedGap]
    confidence: float
    paired: bool
    results: Mapping[str, Calibration]

    @property
    def rates(self) -> dict[str, Figure]:
        return {name: system.pass_rate for name, system in self.systems.items()}


class Ranked(Calibration, ABC):
    """A calibration that may be of several systems."""

    @cached_property
    @abstractmethod
    def ranking(self) -> Ranking | None: ...

    @property
    def systems(self) -> dict[str, System] | MaybeNone:
        """With several systems: each one's corrected rate, by name."""
        return self.ranking.systems if self.ranking else None

    @property
    def gaps(self) -> list[Gap | RefusedGap]:
        """The gap between every two systems. With one system it is empty."""
        return self.ranking.gaps if self.ranking else []


def applies(study: Study) -> bool:
    system = study.items.system
    return bool(system and (system.codes != system.codes[:1]).any())


def rank(results: Mapping[str, Calibration]) -> Ranking:
    reference = max(results, key=lambda name: results[name].counts.labels)
    has_labels, confidence = results[reference].counts.labels > 0, results[reference].confidence
    items = {name: result.study.items for name, result in results.items()}
    fits: dict[str, Fit | Refusal] = {}
    systems = {}
    for name, result in results.items():
        lacks_labels, judged = has_labels and not items[name].labels, result.judge_rate
        fits[name] = refusals.UNLABELLED if lacks_labels else result.fit
        systems[name] = System(
            items[name].size,
            items[name].labels,
            result.counts,
            result.study.figure(fits[name]),
            judged,
            result.agreement,
            attenuate(results[reference], reference, name, judged.value, None)
            if lacks_labels and isinstance(judged, Estimate)
            else None,
        )
    studies = {name: result.study for name, result in results.items()}
    found, paired = gaps.between(fits, studies, PASS_RATE)
    return Ranking(systems, found, confidence, paired, results)
