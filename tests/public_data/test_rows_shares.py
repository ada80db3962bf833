"""False acceptance on whole questions of NQ301, where a few questions hold most of the errors."""

from itertools import product

import pandas as pd
import pytest

from judge_calibrator.stats.shares import clustered_share
from validity.rows_replay import seeded, setting
from validity.standard import assert_meets_standard

pytestmark = pytest.mark.public_data


def test_false_acceptance_on_few_questions(public_data):
    rows, settings = pd.read_csv(public_data / "nq301_open_qa.csv"), []
    for judge, questions in product(["judge_gpt4", "judge_davinci003"], [20, 30, 60]):
        counted = rows[judge].where(rows.human == 0).groupby(rows.question_id)
        hits, sizes = counted.sum().to_numpy(), counted.count().to_numpy(float)
        draws = seeded(judge, questions).integers(0, len(hits), (3000, questions))
        found = [clustered_share(hits[drawn], sizes[drawn], 0.95) for drawn in draws]
        settings.append(setting(f"{judge}, {questions}", hits.sum() / sizes.sum(), found))
        print(f"{settings[-1].name}: {settings[-1].coverage:.1%}")
    assert_meets_standard("NQ301, false acceptance", settings, 1.25)
