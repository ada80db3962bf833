"""No number moves unnoticed. After a deliberate change, run cases.py and read the difference."""

import json

import pytest

from frozen.cases import ANSWERS, CASES, answer

FROZEN = dict(map(json.loads, ANSWERS.read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("name", CASES)
def test_the_answer_is_the_frozen_one(name):
    found, frozen = answer(name), FROZEN[name]
    assert {path: found.get(path, "absent") for path in frozen} == pytest.approx(frozen, abs=1e-6)
