"""The gap between every two systems."""

from judge_calibrator.document.blocks import Block
from judge_calibrator.questions.systems import by_system, standings
from judge_calibrator.questions.systems.ranking import Gap, RefusedGap
from judge_calibrator.study.study import Study

TITLE = standings.GAPS_TITLE
TOPIC = "Systems"
HINT = ""
applies = by_system.has_several


class Gaps(list[Gap | RefusedGap]):
    def describe(self, study: Study) -> list[Block]:
        return standings.describe_gaps(by_system.ranking(study))


def analyse(study: Study) -> Gaps:
    return Gaps(by_system.ranking(study).gaps)


describe = Gaps.describe
