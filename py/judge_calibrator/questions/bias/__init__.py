"""Is the judge biased? One module for each check."""

from dataclasses import dataclass

from judge_calibrator.document.blocks import Block, Bullets, Section, Sentence, Strong
from judge_calibrator.questions.bias import length, leniency, position, probes, self_preference
from judge_calibrator.questions.bias.length import Length
from judge_calibrator.questions.bias.leniency import Leniency
from judge_calibrator.questions.bias.position import Position
from judge_calibrator.questions.bias.probes import Probes
from judge_calibrator.questions.bias.self_preference import SelfPreference
from judge_calibrator.study.study import Study

TITLE = "Is it biased?"
TOPIC = "Bias"
HINT = "Lengths, swapped verdicts or matched probes: whether the judge is biased."
OPTIONS = {"judge_family": self_preference.JUDGE_FAMILY}

_CHECKS = {
    "position": position,
    "length": length,
    "probes": probes,
    "self_preference": self_preference,
    "leniency": leniency,
}
_SCOPES = {
    "reweighted": "The labels were drawn within groups, so these figures are reweighted to the "
    "run. The counts beside them are as labelled.",
    "recalls-only": "You chose this set's mix of good and bad, so figures that blend the two "
    "describe this set only.",
    "this-set": "These checks describe these items only. The judge may do otherwise on the run.",
}


@dataclass(frozen=True)
class Bias:
    """A check that the data cannot support is None."""

    position: Position | None
    length: Length | None
    probes: Probes | None
    self_preference: SelfPreference | None
    leniency: Leniency | None

    def describe(self, study: Study) -> list[Block]:
        found = [(key, check, one) for key, check in _CHECKS.items() if (one := getattr(self, key))]
        blocks: list[Block] = [
            Bullets([(Strong(f"{check.TITLE}: "), one.verdict(study)) for _, check, one in found])
        ]
        if study.labels and study.scope in _SCOPES:
            blocks.append(Sentence(_SCOPES[study.scope], "notice"))
        sections = [Section(check.TITLE, one.describe(study), key) for key, check, one in found]
        blocks += [section for section in sections if section.blocks]
        absent = [check for key, check in _CHECKS.items() if not getattr(self, key)]
        if wanted := [needs for check in absent if (needs := check.needs(study))]:
            blocks.append(Sentence(f"For more checks, give {'; '.join(wanted)}.", "note"))
        return blocks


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


describe = Bias.describe
