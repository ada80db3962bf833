"""Comparisons of judges: frozen strata, McNemar's test and the judge in a rater's place."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from judge_calibrator.stats.rates import corrected_rate

from judge_calibrator.questions.judges.lineup import weights_only
from judge_calibrator.stats.agreement import pass_fail
from judge_calibrator.stats.leave_one_rater_out import LeaveOneRaterOut
from judge_calibrator.stats.mcnemar import PairedTest
from judge_calibrator.stats.post_strata import cut_by_grade
from validity.rows_replay import draw, made_up, seeded, setting, thinned
from validity.standard import assert_meets_standard


def with_second_judge(rows):
    """The middle rater is as skilled as the judge, and errs independently of it."""
    return (rows.ratings[:, 1] >= 2).astype(int)


def test_a_second_judge_under_the_first_judges_draw(full):
    grid = product((0.6, 0.9), (0.5, 0.8, 0.95), (60, 300), (1, 4))
    found = {"rate": [], "kappa": [], "specificity": [], "sensitivity": []}
    for rate, skill, labels, size in thinned(grid, full, 5):
        name = f"{rate} {skill} {labels} {size}"
        file = made_up(rate, skill, 0.4 * (size > 1), size, groups=2)
        whole = draw(seeded(), file, "all", 0, clustered=False)
        truth = pass_fail(whole, file.human, with_second_judge(file), 0.95)
        rng, seen = seeded(name), {key: [] for key in found}
        for rows in file.replays(rng, 2400 // size, 500 if full else 120):
            second = with_second_judge(rows)
            design = draw(rng, rows, "by-verdict", labels)
            crossed = cut_by_grade(design, second.astype(np.uint8))
            seen["rate"].append(corrected_rate(crossed, rows.human, 0.95).interval)
            table = pass_fail(weights_only(design), rows.human, second, 0.95)
            for key in list(found)[1:]:
                seen[key].append(table and getattr(table, key)())
        for key, intervals in seen.items():
            true = file.human.mean() if key == "rate" else getattr(truth, key)().value
            found[key].append(setting(name, true, intervals))
    for key, settings in found.items():
        assert_meets_standard(f"Second judge, by-verdict: {key}", settings, 1.4)


def flag_rate(rng, make, draws):
    flags = []
    for _ in range(draws):
        design, first, second = make(rng)
        first, second = first[design.labelled], second[design.labelled]
        flags.append(PairedTest(design)(first & ~second, second & ~first).p_value < 0.05)
    return np.mean(flags)


def design_of(rng, verdict, cluster, how, labels):
    rows = replace(
        made_up(0.6, 0.9).at(slice(len(verdict))), judge=verdict.astype(int), cluster=cluster
    )
    return draw(rng, rows, how, labels)


def clustered(count, size, errors, together):
    """`together` says of each judge whether its errors come in whole clusters."""

    def make(rng):
        cluster = np.repeat(np.arange(count), size)
        luck = [rng.random(count)[cluster] if t else rng.random(len(cluster)) for t in together]
        right = [chance > error for chance, error in zip(luck, errors, strict=True)]
        return design_of(rng, right[0], cluster, "all", 0), *right

    return make


def by_verdict(labels, errors, passes=0.9):
    """The first judge errs only among its few fails, the second only among the first's passes."""

    def make(rng):
        verdict, luck = rng.random(2000) < passes, rng.random(2000)
        first = verdict | (luck > errors[0] / (1 - passes))
        second = ~verdict | (luck > errors[1] / passes)
        return design_of(rng, verdict, np.arange(2000), "by-verdict", labels), first, second

    return make


def test_equal_judges_are_seldom_flagged(full):
    cases = [
        clustered(count, size, (error, error), together)
        for (count, size), error, together in product(
            ((200, 1), (8, 12), (30, 12), (150, 4)), (0.03, 0.1, 0.3), ((0, 0), (1, 0), (1, 1))
        )
    ]
    cases += [by_verdict(n, (e, e)) for n, e in product((40, 120, 300), (0.02, 0.04, 0.08))]
    draws = 2000 if full else 300
    rates = [flag_rate(seeded(i), make, draws) for i, make in enumerate(thinned(cases, full, 2))]
    print(f"\nFalse flags over {len(rates)}: worst {max(rates):.1%}, mean {np.mean(rates):.1%}")
    assert max(rates) <= 0.05 + 3 * (0.05 * 0.95 / draws) ** 0.5


@pytest.mark.parametrize(
    "make",
    [
        clustered(200, 1, (0.05, 0.15), (0, 0)),
        clustered(30, 12, (0.05, 0.2), (0, 0)),
        clustered(150, 4, (0.05, 0.15), (1, 0)),
        by_verdict(300, (0.02, 0.12)),
    ],
)
def test_a_better_judge_is_found(make):
    power = flag_rate(seeded("planted"), make, 300)
    print(f"\nFound in {power:.0%}")
    assert power >= 0.8


def compare(design, rows):
    return LeaveOneRaterOut(design, rows.ratings.T[:2]).compare(rows.ratings[:, 2])


def test_the_judge_in_a_raters_place(full):
    draws = (("rows", 40, 1), ("rows", 300, 1), ("clusters", 30, 8), ("by-verdict", 120, 1))
    settings = []
    grid = product((0.6, 0.9), (0.5, 0.95), (2, 5), draws)
    for rate, skill, classes, (how, count, size) in thinned(grid, full, 5):
        name = f"{rate} {skill} {classes} {how} {count}"
        file, rng = made_up(rate, skill, 0.4 * (size > 1), size, classes=classes), seeded(name)
        first, second, judge = file.ratings.T
        truth = np.mean([judge == first, judge == second]) - np.mean(first == second)
        intervals = [
            compare(draw(rng, rows, how, count), rows).difference(0.95)
            for rows in file.replays(rng, 1200 // size, 600 if full else 150)
        ]
        settings.append(setting(name, truth, intervals))
    assert_meets_standard("The judge in a rater's place", settings, 1.3)
