"""Every check of bias that the data supports."""

from judge_calibrator.frozen import frozen
from judge_calibrator.questions.bias import length, leniency, position, probes, self_preference
from judge_calibrator.questions.bias.length import Length
from judge_calibrator.questions.bias.leniency import Leniency
from judge_calibrator.questions.bias.position import Position
from judge_calibrator.questions.bias.probes import Probes
from judge_calibrator.questions.bias.self_preference import SelfPreference
from judge_calibrator.study.study import Study

_CHECKS = {
    "position": position,
    "length": length,
    "probes": probes,
    "self_preference": self_preference,
    "leniency": leniency,
}


@frozen
class Bias:
    """A check that the data cannot support is None."""

    position: Position | None
    """Whether the order of a pair changes the verdict."""
    length: Length | None
    """Whether length earns more than the human labels warrant."""
    probes: Probes | None
    """What each deliberate change does to the verdict."""
    self_preference: SelfPreference | None
    """Whether the judge goes easier on its own family."""
    leniency: Leniency | None
    """Whether it is more generous than the humans, or uses less of the scale."""


def check(study: Study) -> None:
    if study.settings.options.get("judge_family"):
        self_preference.own_family(study)


def applies(study: Study) -> bool:
    return bool(study.items.judges) and any(check.applies(study) for check in _CHECKS.values())


def analyse(study: Study) -> Bias:
    return Bias(
        **{
            k: check.analyse(study) if check.applies(study) else None
            for k, check in _CHECKS.items()
        }
    )
