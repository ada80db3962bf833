import pytest

from validity.harness import MADE_UP, cases, hold_to_the_standard


@pytest.mark.parametrize(("simulation", "whole_grid"), cases(*MADE_UP.values()))
def test_made_up_runs(simulation, whole_grid):
    hold_to_the_standard(simulation, whole_grid)
