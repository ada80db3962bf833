"""Coverage of gaps between systems where scores, or several judges, cut the strata finer."""

from itertools import product
from unittest.mock import patch

import numpy as np

import judge_calibrator as jc
from judge_calibrator.questions.agreement import judge_agreement
from validity.rows_replay import seeded, thinned
from validity.scored_replay import made_up, replay
from validity.standard import assert_meets_standard
from validity.systems_replay import all_pairs_setting


# Each system's agreement takes most of the time, and no gap depends on it.
@patch.object(judge_agreement, "measure", lambda study: None)
def test_gaps_with_graded_and_several_judges(full):
    # Items in a cluster, judges, and systems. A cluster may span systems, which pairs them.
    layouts = [(1, 1, 2), (4, 3, 2), (1, 3, 3)]
    grid = product([(0.7, 0.9), (0.85, 0.6)], layouts, ["random", "by-verdict"], [300, 600])
    settings, draws = [], 500 if full else 100
    for judge, layout, sampling, labels in thinned(grid, full, 7):
        file, name = made_up(*judge, *layout), f"{judge} {layout} {labels} {sampling}"
        system, rng = file.items.system, seeded(name)
        rates = np.bincount(system.codes, file.items.human.passed) / np.bincount(system.codes)
        rate_of = dict(zip(system.names, rates, strict=True))
        errors = []
        for _ in range(draws):
            gaps = replay(rng, file, labels, 3000, sampling, layout[0]).gaps
            if all(isinstance(gap, jc.Estimate) for gap in gaps):
                truths = [[rate_of[gap.a] - rate_of[gap.b]] for gap in gaps]
                errors.append(np.array([(gap.value, gap.low, gap.high) for gap in gaps]) - truths)
        assert len(errors) >= 0.98 * draws, "Honest draws are refused"
        settings.append(all_pairs_setting(name, np.array(errors), 0, len(rates)))
    assert_meets_standard("Gaps, graded and several judges", settings, 1.25)
