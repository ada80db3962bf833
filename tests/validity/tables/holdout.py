"""A made split, and a judge that is tuned on its development half."""

import numpy as np

from validity.harness import simulation, spread
from validity.made_up import SINGLE, World
from validity.replay import report
from validity.standard import Interval, Labels

DESIGNS = [
    (SINGLE, "units"),
    ((0.5, 4), "units"),
    ((0.5, -4), "rows"),
    (SINGLE, "by-verdict"),
    ((0.5, 4), "by-verdict"),
    (SINGLE, "by-group"),
]


def tuned(rng, file, design, labels, items):
    """Columns whose judge is right on each development label, and on the rest of its cluster."""
    (_, size), how = design
    columns = file.run(rng, items // abs(size))
    labelled = file.choose(rng, columns, how, labels // size if how == "units" else labels)
    truth, names = columns["human"], rng.integers(2**40) + np.arange(len(labelled))
    unit = columns.get("cluster", np.arange(len(labelled)))
    columns |= {"id": names, "human": np.where(labelled, truth, np.nan)}
    if "cluster" in columns:
        columns["cluster"] = names[unit]
    keywords = {"make_split": True} | file.drawn(columns, how)
    read = report(columns, **keywords).study.development.items.row_numbers - 1
    if how == "by-verdict":  # The draw's strata stay, as a draw's record keeps them.
        columns["stratum"], keywords["sampling"] = columns["judge"], "stratified"
    columns["judge"] = np.where(np.isin(unit, unit[read]), truth, columns["judge"])
    held = np.setdiff1d(unit[labelled], unit[read])
    return (
        columns,
        keywords,
        Labels(labelled.sum() - len(read), len(held) * min(file.rate, 1 - file.rate)),
    )


@simulation(
    spread(18, DESIGNS, [(0.7, 0.9), (0.92, 0.9), (0.6, 0.3)], [120, 400], [800, 4000]),
    300,
    [(DESIGNS[1], (0.7, 0.9), 400, 800), (DESIGNS[3], (0.6, 0.3), 400, 800)],
    100,
)
def tuned_on_the_development_half(rng, draws, design, judge, labels, items):
    file = World(judge, design[0], 1 + 2 * (design[1] == "by-group")).pass_fail("stratum")
    for _ in range(draws):
        columns, keywords, held = tuned(rng, file, design, labels, items)
        rate = report(columns, **keywords).pass_rate
        yield Interval("Pass rate, after tuning on the other half", rate, file.rate, held)
