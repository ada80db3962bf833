import pytest

from validity.harness import REAL, cases, hold_to_the_standard

pytestmark = [pytest.mark.public_data, pytest.mark.usefixtures("public_data")]


@pytest.mark.parametrize(("simulation", "whole_grid"), cases(*REAL.values()))
def test_real_files(simulation, whole_grid):
    hold_to_the_standard(simulation, whole_grid)
