"""The post-strata behind a pass rate, for showing its arithmetic and its weak spots."""

from typing import NamedTuple

import numpy as np

from judge_calibrator.stats.clusters import totals
from judge_calibrator.study.study import Study


class PostStratum(NamedTuple):
    group: str | None
    passed: int
    """The judge's verdict: 1, 0, or negative for unscored."""
    size_class: int
    items: float
    weight: float
    labels: float
    good: float


def post_strata(study: Study, most: int) -> tuple[list[PostStratum], int]:
    """The first few, and how many there are."""
    assert study.items.passing
    design, passes = study.post_strata.by_size, study.annotations.passes
    groups = study.items.stratum if study.pools_systems(study.passes) else study.draw.groups
    at = design.label_positions
    good = design.label_totals((passes.least[at] + passes.most[at]) / 2)
    verdict = np.zeros(len(design.cell_items), np.int8)
    verdict[design.cell] = study.items.passing[1]
    sizes = len(design.size_limits) + 1
    weights = design.cell_items * design.item_weight / design.size
    present = np.flatnonzero(design.cell_items)
    return [
        PostStratum(
            groups.names[cell // design.verdicts] if groups else None,
            int(verdict[cell]),
            cell % sizes,
            *(column[cell] for column in (design.cell_items, weights, design.cell_labels, good)),
        )
        for cell in present[:most].tolist()
    ], len(present)


def unseen_items(study: Study) -> int:
    """Those in strata with no label."""
    strata = study.post_strata.strata
    return int(strata.items[strata.labels == 0].sum())


def unseen_by_size(study: Study) -> int:
    """The items in classes of cluster size with no label."""
    sized = study.design.by_size
    items, labels = (totals(sized.size_class, n) for n in (sized.cell_items, sized.cell_labels))
    return int(items[labels == 0].sum())
