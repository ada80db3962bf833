"""Each judge of a study, and their majority, as a study of its own on the same draw."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from judge_calibrator.data.model import MISSING, Ratings
from judge_calibrator.figures import Refusal
from judge_calibrator.stats.design import Codes, Design
from judge_calibrator.stats.panel import majority
from judge_calibrator.stats.post_strata import cut_by_grade, grades
from judge_calibrator.study.sampling import Sampling
from judge_calibrator.study.study import Study


@dataclass(frozen=True)
class _OneJudge(Study):
    whole: Study
    """With every judge. The draw may have used the first one's verdicts."""

    @cached_property
    def method(self) -> Sampling:
        return self.whole.method

    @cached_property
    def closed(self) -> Refusal | None:
        if self.whole.closed or not self.method.is_uniform or self.judge is self.whole.judge:
            return self.whole.closed
        return super().closed

    @cached_property
    def design(self) -> Design:
        if self.judge is self.whole.judge:
            return self.whole.design
        return (
            weights_only(self.whole.design)
            if self.method is Sampling.BY_VERDICT
            else super().design
        )

    @cached_property
    def piles(self) -> Design:
        """The strata of a draw by verdict are cut by this judge's opinion, never replaced."""
        if self.method is not Sampling.BY_VERDICT or self.judge is self.whole.judge:
            return super().piles
        graded = grades([self._opinion(self.judge)], self.labelled)
        return self.whole.design if graded is None else cut_by_grade(self.whole.design, graded)


def weights_only(design: Design) -> Design:
    """Each cell as a group: the draw's weights stay, but no cell rules out a verdict."""
    return replace(design, verdicts=1)


def _with_judge(study: Study, name: str, said: Ratings) -> Study:
    if study.method is Sampling.BY_VERDICT and said is not study.judge:
        # Where the first judge gave no verdict, the draw may have passed the items by.
        design = study.design
        unseen = (design.strata.labels[design.strata.of_cell] == 0)[design.cell]
        unseen &= study.judge.level < 0
        passed = None if said.passed is None else np.where(unseen, MISSING, said.passed)
        said = replace(said, level=np.where(unseen, MISSING, said.level), passed=passed)
    return _OneJudge(replace(study.items, judges={name: said}), study.settings, study)


def panel_name(study: Study) -> str:
    name = "majority"
    while name in study.items.judges:
        name += " panel"
    return name


def with_panel(study: Study) -> dict[str, Study]:
    judges = study.items.judges.values()
    if len(judges) < 2:
        return dict.fromkeys(study.items.judges, study)
    votes = [judge.passed for judge in judges if judge.passed is not None]
    passed = majority(votes).astype(np.int8) if len(votes) == len(judges) else None
    ratings = Ratings(majority([judge.level for judge in judges]), passed, None)
    everyone = {**study.items.judges, panel_name(study): ratings}
    return {name: _with_judge(study, name, said) for name, said in everyone.items()}


def comparable(*annotators: Ratings) -> list[Codes]:
    """What each said: pass or fail where all have a notion of passing, else the class."""
    passed: list[Codes] = [one.passed for one in annotators if one.passed is not None]
    return passed if len(passed) == len(annotators) else [one.level for one in annotators]
