"""What is proposed and asked, and labels to try that on."""

import pytest

import judge_calibrator as jc
from judge_calibrator.api.sources import Sources
from judge_calibrator.api.sources.proposal import likeliest
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.options import COLUMNS

# Made up. By hand: 32 of 40 agree, and chance gives a half, so kappa is 0.6.
HUMAN = ["pass"] * 20 + ["fail"] * 20
JUDGE = ["pass"] * 16 + ["fail"] * 20 + ["pass"] * 4
IDS = [f"k{at}" for at in range(40)]
KAPPA = pytest.approx(0.6)


def as_csv(columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


def added(data, **keywords):
    (said,) = jc.report(data, **keywords).proposed
    return said.partition("added: ")[2]


def asked(data, function=jc.report, **keywords):
    with pytest.raises(InputError) as caught:
        function(data, **keywords)
    for answer in caught.value.answers:
        function(data, **keywords | answer)
    return caught.value.answers


def proposed_roles(tables):
    found = likeliest(Sources(tables))
    return Roles.parse(**{role: found[role] for role in COLUMNS})
