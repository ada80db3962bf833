"""The items on which the judge and the humans differ, false passes and wide gaps first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from judge_calibrator.document.blocks import Block, Sentence
from judge_calibrator.document.numbers import counted
from judge_calibrator.figures import PROSE_ONLY
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.listing import Listing, positions_of, said_by
from judge_calibrator.study.study import Study

TITLE = "Disagreements"
TOPIC = "Disagreements"
HINT = ""
_ROUNDING = 1e-6
_KINDS = ("false pass", "false fail", "other class")


@dataclass(frozen=True)
class Disagreements:
    total: int
    first: Sequence[Mapping[str, str]]
    listing: Listing = field(metadata=PROSE_ONLY, repr=False)

    def describe(self, study: Study) -> list[Block]:
        said = f"The judge and the humans differ on {counted(self.total, 'item')}"
        if study.items.disputes and (study.items.disputes.row >= 0).any():
            said += " on which the raters agree"
        if study.passing is None or not self.total:
            return [Sentence(f"{said}.")]
        false_passes = counted(study.counts.fp, "false pass", "false passes")
        return [
            Sentence(
                f"{said}, with {false_passes} and {counted(study.counts.fn, 'false fail')}. "
                "A pattern among them points to a gap in the judge's prompt, or in the rubric."
            )
        ]


def applies(study: Study) -> bool:
    return bool(judge_agreement.compared(study).any())


def analyse(study: Study) -> Disagreements:
    human, judge = study.items.human, study.judge
    both = (human.level >= 0) & (judge.level >= 0)
    differs, gap = both & (human.level != judge.level), np.zeros(study.size)
    if study.items.classes.points and human.score is not None and judge.score is not None:
        gap = np.where(both, np.abs(human.score - judge.score), 0)
        differs = gap > _ROUNDING
    kind = np.full(study.size, 2, np.int8)
    columns = {"human": said_by(study, human), "judge": said_by(study, study.judge)}
    if study.passing:
        good, passed = study.passing
        kind[(passed == 1) & (good == 0)] = 0
        kind[(passed == 0) & (good == 1)] = 1
        columns = {"kind": lambda at: [_KINDS[code] for code in kind[at].tolist()], **columns}
    positions = positions_of(differs | (kind < 2), kind)
    positions = positions[np.lexsort((-gap[positions].round(9), kind[positions]))]
    listing = Listing(study, positions, columns, "Items to read")
    return Disagreements(len(listing), listing.records(), listing)


describe = Disagreements.describe
