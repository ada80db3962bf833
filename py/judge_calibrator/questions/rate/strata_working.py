"""The arithmetic of a pass rate that rests on more than six counts."""

import numpy as np

from judge_calibrator.document.blocks import Section, Sentence, Table
from judge_calibrator.document.numbers import percent
from judge_calibrator.stats.clusters import totals
from judge_calibrator.study import disputes
from judge_calibrator.study.study import Study

_MOST_ROWS = 60
_BANDS = (
    " Large piles are cut into bands, from what the judges liked least to what they liked most. "
    "For that, each judge's scores or verdicts are put in units of their own spread and added up. "
    "The cuts go where they best separate those sums, and never look at what the labels say."
)


def describe(study: Study) -> Section:
    assert study.passing
    design, judge, (least, most) = study.piles.by_size, study.passing[1], disputes.passes(study)
    at, cells = design.label_positions, len(design.cell_items)
    good = totals(design.cell[at], (least[at] + most[at]) / 2, cells)
    verdict = np.zeros(cells, np.int8)
    verdict[design.cell] = judge
    bands, sizes = study.piles.verdicts // study.design.verdicts, _size_classes(design.size_limits)
    cuts = np.count_nonzero(study.piles.cell_items.reshape(-1, bands), axis=1)
    cuts = cuts.repeat(bands * len(sizes))
    weights = design.cell_items * design.item_weight / study.size
    present = np.flatnonzero(design.cell_items)
    rows = [
        (
            (f"{study.groups.names[cell // design.verdicts]}: " if study.groups else "")
            + ("judge failed", "judge passed", "unscored")[verdict[cell]]
            + f", band {cell // len(sizes) % bands + 1} of {cuts[cell]}" * int(cuts[cell] > 1)
            + sizes[cell % len(sizes)],
            f"{design.cell_items[cell]:,.0f}",
            percent(weights[cell]),
            f"{design.cell_labels[cell]:,.0f}",
            f"{good[cell]:,g}",
        )
        for cell in present[:_MOST_ROWS].tolist()
    ]
    title = "The piles" + f" (the first {_MOST_ROWS} of {len(present):,})" * (
        len(present) > len(rows)
    )
    explanation = Sentence(
        "The answer sorts all items into piles, lets the labels say what share of each pile is "
        "really good, and adds those shares up by the piles' weights. Piles of one verdict that "
        "expect under five labels, and weigh little, are taken together. An unsure label counts "
        "half, and a disputed one as the share of raters who passed it." + _BANDS * (bands > 1)
    )
    table = Table(title, ("Pile", "Items", "Weight", "Labels", "Good"), rows)
    return Section(
        "The arithmetic, with your numbers", [explanation, table], "working", folded=True
    )


def _size_classes(limits: tuple[int, ...]) -> list[str]:
    if not limits:
        return [""]
    return [*(f", clusters of up to {n:,}" for n in limits), f", clusters of over {limits[-1]:,}"]
