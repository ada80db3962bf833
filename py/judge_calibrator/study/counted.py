"""Four counts and a run, as a study of six rows that each stand for many items."""

import numpy as np

from judge_calibrator.data.model import MISSING, Classes, Groups, Items, Ratings, pass_first
from judge_calibrator.figures import Question
from judge_calibrator.study import sampling
from judge_calibrator.study.audit import Audit, audit
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.draw import Draw
from judge_calibrator.study.sampling import Scope
from judge_calibrator.study.settings import Settings
from judge_calibrator.study.study import Study

_JUDGE_PASSED = np.array([1, 1, 0, 0, 1, 0], np.int8)
_HUMAN_PASSED = np.array([1, 0, 1, 0, MISSING, MISSING], np.int8)


def study_of(counts: Counts, settings: Settings, about_run: Question | None = None) -> Study:
    method = settings.sampling
    count = np.array([*counts.cells, counts.run_passes, counts.run_fails], np.float64)
    human, judge = (
        Ratings(pass_first(passed).astype(np.int16), passed, None)
        for passed in (_HUMAN_PASSED, _JUDGE_PASSED)
    )
    rows = np.arange(len(count), dtype=np.int32)
    file = Groups(np.zeros_like(rows), [""])
    items = Items(Classes(("pass", "fail"), None), human, {"": judge}, file, rows, count=count)
    draw = Draw(items.take(count > 0), method, run_is_stated=True)
    if about_run:
        found = Audit(about_run, Scope.of(method, about_run), about_run=about_run)
    else:
        found = audit(draw, False, sampling.gate_counts(counts, method))
    return Study(settings, draw, found)
