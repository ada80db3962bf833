"""Run a simulation over its settings, and judge it beside the shortfalls that are known."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module

import pytest

from validity.replay import seeded
from validity.shortfalls import SHORTFALLS

MADE_UP = {
    name: f"validity.tables.{name}"
    for name in (
        *("counts", "rates", "draws", "agreement", "systems", "judges", "bias", "threshold"),
        *("outcomes", "labelling", "plan", "release", "questions", "holdout", "revision"),
        *("looks", "predictor"),
    )
}
REAL = {"real": "public_data.replays"}
CI_SHARE = 2
"""CI runs every setting, with one in this many of the draws."""


@dataclass(frozen=True)
class Simulation:
    """`observe(rng, draws, *setting)` yields what each draw shows, in the terms of standard.py."""

    observe: Callable
    grid: list
    draws: int
    quick: list
    """The settings of the quick run."""
    quick_draws: int

    @property
    def name(self):
        return self.observe.__name__

    def tally(self, setting, draws):
        seen = defaultdict(list)
        for one in self.observe(seeded(self.name, setting), draws, *setting):
            seen[one.title].append(one)
        return {title: each[0].tally(each) for title, each in seen.items()}

    def run(self, settings, draws):
        return rows_of({setting: self.tally(setting, draws) for setting in settings})


def simulation(grid, draws, quick=(), quick_draws=0):
    return partial(Simulation, grid=list(grid), draws=draws, quick=quick, quick_draws=quick_draws)


def simulations(*modules):
    members = (one for module in modules for one in vars(import_module(module)).values())
    return [one for one in members if isinstance(one, Simulation)]


def spread(count, *factors):
    """`count` different settings, in which each level of each factor comes about equally often."""
    rng = seeded(count, factors)
    while True:
        levels = [[f[at % len(f)] for at in rng.permutation(count)] for f in factors]
        if len(set(settings := list(zip(*levels, strict=True)))) == count:
            return settings


def rows_of(tallies):
    """From the tallies by setting and then by title."""
    by_title = defaultdict(dict)
    for setting, each in tallies.items():
        for title, tally in each.items():
            by_title[title][setting] = tally
    return [next(iter(each.values())).row(title, each) for title, each in by_title.items()]


def surprises(rows, known, whole_grid):
    """Failures that are not known; and on the whole grid, known ones mended, worse or gone."""
    checks = {(row.title, check.name): check for row in rows for check in row.checks}
    found = [f"{key}: {check}" for key, check in checks.items() if check.fails and key not in known]
    for key, (measured, _) in known.items() if whole_grid else ():
        if not (check := checks.get(key)) or check.excess <= 0:
            found.append(f"{key} no longer falls short, so take it out of shortfalls.py: {check}")
        elif check.sign * (check.value - measured) > 2 * check.allowance:
            found.append(f"{key} is worse than its {measured} in shortfalls.py: {check}")
    return found if rows else ["Nothing was observed."]


def cases(*modules):
    """The parameters of `hold_to_the_standard`."""
    return [
        pytest.param(one, whole_grid, id=f"{one.name}-{size}", marks=marks)
        for one in simulations(*modules)
        for size, whole_grid, marks in [("quick", False, ()), ("grid", True, pytest.mark.slow)]
        if whole_grid or one.quick
    ]


def hold_to_the_standard(one, whole_grid):
    """A known shortfall is an expected failure of that check alone. All others must pass."""
    size = (one.grid, one.draws // CI_SHARE) if whole_grid else (one.quick, one.quick_draws)
    rows, known = one.run(*size), SHORTFALLS.get(one.name, {})
    if found := surprises(rows, known, whole_grid):
        pytest.fail("\n".join(found), pytrace=False)
    if known and (whole_grid or any(check.fails for row in rows for check in row.checks)):
        pytest.xfail("; ".join(f"{title}: {check}" for title, check in known))


def tally_in_worker(module, name, setting, draws):
    """A simulation cannot be pickled, so another process finds it by name."""
    return getattr(import_module(module), name).tally(setting, draws)
