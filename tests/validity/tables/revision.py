"""A judge against its earlier version: the paired change, and whether it is beyond chance."""

import numpy as np

from validity.harness import simulation, spread
from validity.replay import Source, hidden, is_set, read, report
from validity.standard import Interval, Labels, false_alarm, found

GOOD = 0.7
SLIP = 0.1
"""How often each of three raters gives the other label."""
DESIGNS = [("rows", 20), ("rows", 60), ("rows", 300), ("by-verdict", 120), ("units", 30)]


def revised(rng, how, labels, fixed, broken):
    """A tenth of the items stay wrong. In clusters of 6, half of the changes come together."""
    cluster = np.arange(1500) // 6
    luck, human = rng.random(1500), rng.random(1500) < GOOD
    if how == "units":
        luck = np.where(rng.random(1500) < 0.5, rng.random(250)[cluster], luck)
    wrong = luck > 0.9
    then = human ^ (wrong | (luck < fixed))
    now = human ^ (wrong | ((luck >= fixed) & (luck < fixed + broken)))
    drawn_from = {"judge": then} | ({"cluster": cluster} if how == "units" else {})
    labelled = Source(drawn_from).choose(rng, drawn_from, how, labels)
    columns = drawn_from | {"judge": now, "old": then, "human": np.where(labelled, human, np.nan)}
    by_verdict = {"sampling": "by-verdict", "drawn_by": "before"} if how == "by-verdict" else {}
    return report(columns, before="old", **by_verdict)


CHANGES = [(0.01, 0.01), (0.03, 0), (0.1, 0.02), (0.05, 0.2), (0.15, 0.15)]


@simulation(spread(15, DESIGNS, CHANGES), 200, [(DESIGNS[3], CHANGES[2])], 60)
def the_change_from_a_revision(rng, draws, design, changes):
    labels, change = Labels(design[1], design[1] * sum(changes)), changes[0] - changes[1]
    for _ in range(draws):
        result = revised(rng, *design, *changes)
        yield Interval("Revision: agreement", read(result, "revision", "change"), change, labels)
        if labels.rarer >= 10:
            title = "Revision: agreement, with 10 or more changes expected"
            yield Interval(title, read(result, "revision", "change"), change, labels)
        for name, key, share in (
            ("bad caught", "specificity", 1 - GOOD),
            ("good passed", "sensitivity", GOOD),
        ):
            own = Labels(share * labels.count, share * labels.rarer)
            yield Interval(
                f"Revision: {name}", read(result, "revision", key, "change"), change, own
            )
        if design[0] == "by-verdict":
            title = "Revised judge's pass rate, `by-verdict` on the earlier one"
            yield Interval(title, result.pass_rate, GOOD, Labels.at(design[1], GOOD))


def on_other_labels(rng, kind, labels, fixed, broken):
    """The report and the true change. Items are disputed, graded, or drawn in a record's strata."""
    luck, human = rng.random(1500), rng.random(1500) < GOOD
    then, now = human ^ (luck < fixed), human ^ (luck > 1 - broken)
    labelled = Source({}).choose(
        rng, {"judge": then}, "by-verdict" if kind == "strata" else "rows", labels
    )
    if kind == "disputed":
        slips = {f"rater_{n}": hidden(human ^ (rng.random(1500) < SLIP), labelled) for n in "abc"}
        columns = {"judge": now, "old": then} | slips
        return report(columns, before="old"), (fixed - broken) * (1 - 2 * SLIP)
    columns, keywords = {"judge": now, "old": then, "human": hidden(human, labelled)}, {}
    if kind == "strata":
        columns["stratum"], keywords = then, {"sampling": "stratified"}
    else:
        grade = rng.integers(1, 6, 1500)
        wrong = np.where(grade > 3, grade - 2, grade + 2 + (grade == 1) - (grade == 3))
        then, now = (np.where(one == human, grade, wrong) for one in (then, now))
        columns = {"judge": now, "old": then, "human": hidden(grade, labelled)}
        keywords = {"scale": "1-5"} | ({"pass_from": 4} if kind == "graded, passing" else {})
    return report(columns, before="old", **keywords), fixed - broken


KINDS = ("disputed", "graded", "graded, passing", "strata")
OTHERS = [(kind, *rest) for kind in KINDS for rest in [(40, 0.05, 0.2), (200, 0.1, 0.02)]]
OTHERS += [(kind, 100, 0.15, 0.15) for kind in KINDS]


@simulation(OTHERS, 300, OTHERS[:1], 40)
def the_change_on_other_labels(rng, draws, kind, labels, fixed, broken):
    for _ in range(draws):
        result, change = on_other_labels(rng, kind, labels, fixed, broken)
        expected = Labels(labels, labels * (fixed + broken))
        yield Interval(f"Revision, {kind}", read(result, "revision", "change"), change, expected)


EQUAL = [(design, share) for design in DESIGNS for share in (0.02, 0.15)]


@simulation(EQUAL, 200, [(DESIGNS[1], 0.15), (DESIGNS[4], 0.15)], 60)
def a_revision_that_changes_nothing(rng, draws, design, share):
    for _ in range(draws):
        flagged = is_set(revised(rng, *design, share, share), "revision", "beyond_chance")
        yield false_alarm("a revision that breaks as much as it fixes", flagged)


BETTER = [(("rows", 200), 0.12), (("by-verdict", 200), 0.13), (("units", 60), 0.12)]


@simulation(BETTER, 100, BETTER[:1], 30)
def a_revision_that_helps(rng, draws, design, fixed):
    for _ in range(draws):
        flagged = is_set(revised(rng, *design, fixed, 0.02), "revision", "beyond_chance")
        yield found("a revision with about 10 points fewer errors", flagged)
