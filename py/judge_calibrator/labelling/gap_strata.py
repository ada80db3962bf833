"""The strata of a draw for the gaps between systems, and what a label is worth in each."""

from functools import cached_property

import numpy as np

from judge_calibrator.data.model import Groups
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.stats.allocation import paired_weights
from judge_calibrator.stats.arrays import Codes, Flags, Indexes
from judge_calibrator.stats.clusters import renumber, totals
from judge_calibrator.stats.twins import distinct_within

_IDENTICAL, _AGREED, _SPLIT, _UNPAIRED = range(4)
_NAMES = ("identical responses", "same verdicts", "different verdicts", "one system only")
_PSEUDO_TIES = np.array([0, 8, 4, 4])
"""Beside one win and one loss. Before any label, systems are taken to differ on a third of the
prompts where their verdicts do, and on a fifth of the others."""


@frozen
class GapStrata:
    """Every array has an entry for each of the run's items."""

    unit: Indexes
    system: Indexes
    twins: Codes
    passed: Codes
    to_label: Flags

    @cached_property
    def groups(self) -> Groups:
        """Each unit's stratum."""
        codes, kept = self._numbered
        return Groups(codes.astype(np.int32), [_NAMES[kind] for kind in kept.tolist()])

    def weights(self, labels: Codes) -> list[float]:
        """For Neyman's allocation. Identical responses say nothing of a gap."""
        codes, kinds = self._numbered
        stratum = codes[self.unit]
        found = paired_weights(
            stratum, self.unit, self.system, self.passed, labels, _PSEUDO_TIES[kinds]
        )
        # A prompt that takes more labels gets more of them, but by the root of its cost.
        cost = totals(stratum[self.to_label]) / totals(codes)
        weights: list[float] = (found * np.sqrt(cost) * (kinds != _IDENTICAL)).tolist()
        return weights

    @cached_property
    def _numbered(self) -> tuple[Indexes, Indexes]:
        systems = distinct_within(self.unit, self.system)
        if systems.max() < 2:
            raise InputError(
                "To draw for a gap, the systems must share prompts. Choose an id that names the "
                "prompt, and is the same for every system.",
                "id",
            )
        is_own = distinct_within(self.twins, self.system)[self.twins] < systems[self.unit]
        verdicts = distinct_within(self.unit, np.maximum(self.passed, -1) + 1)
        kinds = np.select(
            [systems < 2, totals(self.unit[is_own], size=len(systems)) == 0, verdicts > 1],
            [_UNPAIRED, _IDENTICAL, _SPLIT],
            _AGREED,
        )
        return renumber(kinds.astype(np.intp), len(_NAMES))
