"""The chance that more labels decide a stated question, and how many make that likely."""

from collections.abc import Callable, Sequence
from dataclasses import field
from functools import cache
from typing import Literal

import numpy as np

from judge_calibrator.figures import PROSE_ONLY, Estimate, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.questions.plan import refusals
from judge_calibrator.questions.plan.labels import Goal, Labels
from judge_calibrator.questions.plan.start import Start
from judge_calibrator.stats import chance
from judge_calibrator.stats.chance import Outlook
from judge_calibrator.stats.looks import level_at
from judge_calibrator.stats.planning import POWER

Rule = Literal["min_pass_rate", "max_regression", "min_change"]
Outcome = Literal["pass", "fail", "inconclusive"]
Ahead = Callable[[int, int], Outlook]
"""From a total of labels and the look that is then taken."""


@frozen
class Chance:
    """How the question may stand after more labels. The three add up to 1."""

    passes: float
    """The rule passes. For `min_change`, a gap is shown."""
    fails: float
    """The rule fails. For `min_change`, no gap is shown, and one of that size is ruled out."""
    undecided: float
    """Neither."""


@frozen
class Decision:
    """One question, on one rate or one gap."""

    rule: Rule
    """The keyword that states it."""
    bar: float
    """That keyword's value."""
    system: str | None
    """Whose rate or gap it is. None for the whole run."""
    baseline: str | None
    """The system or record that it is compared with."""
    labels: Labels
    """The total that decides it four times in five, or the labels so far if they do."""
    now: Outcome | None = None
    """How it stands with the labels so far. None without any."""
    look: int | None = None
    """The look that the further labels are taken to be checked at."""
    budget_chance: Chance | None = None
    """At the budget. None without one."""
    is_supposed: bool = field(default=False, metadata=PROSE_ONLY)
    """Whether the truth is taken to be as guessed, for want of labels."""


@frozen
class Asked:
    rule: Rule
    bar: float
    system: str | None = None
    baseline: str | None = None

    def refused(self, why: Refusal) -> Decision:
        return Decision(**vars(self), labels=why)

    def chances(self, outlook: Outlook) -> Chance:
        if self.rule == "min_change":
            passes, fails = outlook.apart_or_within(self.bar)
        else:
            bar = -self.bar if self.rule == "max_regression" else self.bar
            passes, fails = outlook.above(bar), outlook.below(bar)
        return Chance(passes, fails, max(0.0, 1 - passes - fails))


def decide(
    asked: Asked, ahead: Ahead, now: Outlook | None, start: Start, goal: Goal, look: int
) -> Decision:
    """`now` is the interval so far, at this `look`. Without one, the truth is as supposed."""
    next_look = look + (now is not None)
    standing = now and asked.chances(now)

    @cache
    def at(total: int) -> Chance:
        total = min(total, start.items)
        if standing and total <= start.labelled:
            return standing
        return asked.chances(ahead(total, next_look))

    def decided(total: int) -> float:
        # Where the truth is supposed, only one of the two answers is right.
        found = at(total)
        return found.passes + found.fails if now else max(found.passes, found.fails)

    outcome: Outcome | None = None
    if standing:
        outcome = "pass" if standing.passes else "fail" if standing.fails else "inconclusive"
    labels = start.labelled if outcome in ("pass", "fail") else None
    labels = labels or chance.fewest(lambda n: decided(n) >= POWER, start.labelled + 1, start.items)
    return Decision(
        **vars(asked),
        labels=labels
        or refusals.too_close(
            start.items, decided(start.items), goal.unsure, not start.effects.run
        ),
        now=outcome,
        look=next_look,
        budget_chance=at(goal.budget) if goal.budget else None,
        is_supposed=now is None,
    )


def of_rate(
    asked: Asked,
    own: Start,
    now: Outlook | None,
    whole: Start,
    goal: Goal,
    look: int,
    baseline: Estimate | None = None,
) -> Decision:
    """Of the `whole` run's rate or of one system's `own`, less any `baseline` that is fixed."""

    def ahead(total: int, look: int) -> Outlook:
        labels = own.labelled + share_drawn(whole, total) * (own.items - own.labelled)
        level = level_at(goal.confidence, look, labels)
        found = chance.of_rate(own.strata, own.effects, labels, goal.unsure, level)
        return _less(found, baseline)

    return decide(asked, ahead, now and _less(now, baseline), whole, goal, look)


def of_two_runs(asked: Asked, start: Start, goal: Goal, labels: Labels) -> Decision:
    """For two unrelated runs like this one, a true gap of `min_change` apart."""
    found = None
    if goal.budget:
        total, level = min(goal.budget, start.items), goal.confidence
        one = chance.of_rate(start.strata, start.effects, total, goal.unsure, level)
        found = asked.chances(one.gap_to_another(asked.bar, goal.unsure, level))
    return Decision(**vars(asked), labels=labels, look=1, budget_chance=found, is_supposed=True)


def labels_to_decide(decisions: Sequence[Decision]) -> int | None:
    """The most that any question about this run takes. None if one is out of reach."""
    own = [one.labels for one in decisions if one.rule != "min_change" or one.system]
    totals = [total for total in own if isinstance(total, int)]
    return max(totals) if own and len(totals) == len(own) else None


def share_drawn(start: Start, total: int) -> float:
    """Of the items that have no label yet."""
    return (total - start.labelled) / max(start.items - start.labelled, 1)


def _less(rate: Outlook, baseline: Estimate | None) -> Outlook:
    """As `contrast` joins two independent intervals."""
    if baseline is None:
        return rate
    assert baseline.low is not None
    assert baseline.high is not None
    gap = rate.value - baseline.value
    below = np.hypot(rate.value - rate.low, baseline.high - baseline.value)
    above = np.hypot(rate.high - rate.value, baseline.value - baseline.low)
    return Outlook(gap, gap - below, gap + above)
