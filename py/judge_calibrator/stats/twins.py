"""How labels were drawn, where sets of identical items can share one."""

import numpy as np

from judge_calibrator.stats.arrays import Codes, Flags, Floats, Indexes
from judge_calibrator.stats.clusters import renumber, totals

_NEARLY_ALL = 0.9
_SURE = 1 - 1e-9


def leaders(sets: Codes) -> Flags:
    """The first item of each set."""
    found = np.zeros(len(sets), np.bool_)
    found[np.unique(sets, return_index=True)[1]] = True
    return found


def distinct_within(groups: Codes, values: Codes) -> Indexes:
    """For each group, how many different values it holds."""
    span = int(values.max()) + 1
    pairs = np.unique(groups.astype(np.int64) * span + values, return_counts=True)[0]
    return np.bincount((pairs // span).astype(np.intp))


def are_whole(prompts: Codes, sets: Indexes, labelled: Flags) -> bool:
    """Whether a prompt with a label has one in each of its sets, but for a few slips."""
    first = leaders(sets)
    prompt, has_label = prompts[first].astype(np.intp), _have_label(sets, labelled)[sets[first]]
    size, seen = totals(prompt), totals(prompt, has_label)
    telling = (size > 1) & (seen > 0)
    return bool(telling.any() and (seen == size)[telling].mean() >= _NEARLY_ALL)


def expected_unseen(sets: Indexes, labelled: Flags, cells: Indexes, classes: Indexes) -> float:
    """If rows are drawn singly: the share of items whose cell and class would get no label.

    A cell that has no label of its own loses nothing by being divided.
    """
    span = int(classes.max()) + 1
    group = renumber(cells * span + classes, (int(cells.max()) + 1) * span)[0]
    expected = totals(group, _chance_by_row(sets, labelled, cells)[sets])
    return float(np.mean(np.exp(-expected)[group] * (_rates(cells, labelled) > 0)))


def are_drawn_by_row(sets: Indexes, labelled: Flags, cells: Indexes, kinds: Indexes) -> bool:
    """Whether single rows, at each cell's rate, are likelier than single sets at each kind's."""
    has_label, first = _have_label(sets, labelled), leaders(sets)
    kind = np.zeros(len(has_label), np.intp)
    kind[sets[first]] = kinds[first]

    def log_likelihood(chance: Floats) -> float:
        return float(np.log(np.where(has_label, chance, 1 - chance).clip(1 - _SURE)).sum())

    by_row = _chance_by_row(sets, labelled, cells)
    return log_likelihood(by_row) > log_likelihood(_rates(kind, has_label))


def _have_label(sets: Indexes, labelled: Flags) -> Floats:
    return np.minimum(totals(sets[labelled], size=int(sets.max()) + 1), 1)


def _rates(cells: Indexes, labelled: Flags | Floats) -> Floats:
    """For each entry, the share of its cell that has a label."""
    return (totals(cells, labelled.astype(np.float64)) / np.maximum(totals(cells), 1))[cells]


def _chance_by_row(sets: Indexes, labelled: Flags, cells: Indexes) -> Floats:
    """For each set, that any of its rows is drawn."""
    return -np.expm1(totals(sets, np.log1p(-_SURE * _rates(cells, labelled))))
