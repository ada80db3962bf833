"""Each system's corrected rate, beside the judge's ranking."""

from judge_calibrator.document.blocks import Block
from judge_calibrator.questions.systems import by_system, standings
from judge_calibrator.questions.systems.ranking import System
from judge_calibrator.study.study import Study

TITLE = standings.SYSTEMS_TITLE
TOPIC = "Systems"
HINT = "The system that produced each item: which system is better."
applies = by_system.has_several


class Systems(dict[str, System]):
    def describe(self, study: Study) -> list[Block]:
        return standings.describe_systems(by_system.ranking(study))


def analyse(study: Study) -> Systems:
    return Systems(by_system.ranking(study).systems)


describe = Systems.describe
