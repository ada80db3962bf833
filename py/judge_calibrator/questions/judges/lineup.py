"""Each judge of a study, and their majority, as a study of its own on the same draw."""

import numpy as np

from judge_calibrator.data.model import Ratings
from judge_calibrator.stats.arrays import Codes
from judge_calibrator.stats.panel import majority
from judge_calibrator.study.parts import with_judge
from judge_calibrator.study.study import Study


def panel_name(study: Study) -> str:
    name = "majority"
    while name in study.items.judges:
        name += " panel"
    return name


def singles(study: Study) -> dict[str, Study]:
    judges = study.items.judges
    if len(judges) < 2:
        return dict.fromkeys(judges, study)
    return {
        name: with_judge(study, name, said, is_first=not place)
        for place, (name, said) in enumerate(judges.items())
    }


def panel(study: Study) -> dict[str, Study]:
    """Empty with one judge."""
    judges, name = study.items.judges.values(), panel_name(study)
    if len(judges) < 2:
        return {}
    votes = [judge.passed for judge in judges if judge.passed is not None]
    passed = majority(votes).astype(np.int8) if len(votes) == len(judges) else None
    ratings = Ratings(majority([judge.level for judge in judges]), passed, None)
    return {name: with_judge(study, name, ratings, is_first=False)}


def comparable(*annotators: Ratings) -> list[Codes]:
    """What each said: pass or fail where all have a notion of passing, else the class."""
    passed: list[Codes] = [one.passed for one in annotators if one.passed is not None]
    return passed if len(passed) == len(annotators) else [one.level for one in annotators]
