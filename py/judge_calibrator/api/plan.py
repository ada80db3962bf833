"""The planner: from the counts so far, or from guesses, to labels, hours and money."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, ClassVar, Literal, Unpack

from judge_calibrator import options
from judge_calibrator.api.formats import Presentable
from judge_calibrator.document.blocks import Document
from judge_calibrator.errors import InputError
from judge_calibrator.figures import MaybeNone, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.options import COUNTS, GUESSES, documented, settings
from judge_calibrator.options.declared import LEAST_MARGIN, Count, PlanKeywords
from judge_calibrator.questions.plan import wording
from judge_calibrator.questions.plan.costs import Costs, Labour
from judge_calibrator.questions.plan.labels import (
    Forecast,
    Goal,
    Labels,
    Recall,
    Start,
    for_recalls,
    forecast,
    from_counts,
    from_guesses,
)
from judge_calibrator.stats.costs import InOut, cost
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.sampling import Sampling


@frozen
class Plan(Presentable[Literal["forecast", "recalls", "costs"]]):
    """What `plan` returns. Totals of labels include the ones so far."""

    goal: Goal
    """What was asked for."""
    items: int
    """The size of the whole run."""
    labelled: int
    """How many of those have labels so far."""
    labels: Labels
    """The total that reaches the margin about half the time, if the rest are drawn at random. A
    `Refusal` where the margin is out of reach, or the labels so far cannot be built on."""
    cautious_labels: Labels
    """The total that reaches it at least nine times in ten."""
    forecast: Forecast | MaybeNone = None
    """The totals for each way of drawing. None if the labels so far cannot be built on."""
    recalls: Mapping[str, Recall | Refusal] | MaybeNone = None
    """What it takes to measure "sensitivity" and "specificity". None when `forecast` is."""
    costs: Costs | MaybeNone = None
    """Hours and money. None without `minutes`, or `tokens` and `prices`."""

    TABLES: ClassVar = {
        "forecast": "forecast.draws.{draw}",
        "recalls": "recalls.{recall}",
        "costs": "costs.labelling.{total}",
    }
    _IN_BRIEF = ("labels", "cautious_labels", "labelled", "items")

    def document(self) -> Document:
        title, found, goal = "A plan for human labels", self.forecast, self.goal
        if not (found and self.recalls):
            assert isinstance(self.labels, Refusal)
            return Document(title, [wording.refused(self.labels)])
        sections = [wording.describe(found, self.labelled, self.items, goal)]
        if isinstance(self.labels, int) or goal.budget:
            sections.append(wording.ways(found, goal))
        if self.costs:
            sections.append(wording.hours_and_money(self.costs, self.items))
        if found.gap_labels and goal.min_change:
            sections.append(wording.gap(found.gap_labels, goal.min_change))
        return Document(title, [*sections, wording.for_recalls(self.recalls, self.items, goal)])


@documented
def plan(
    tp: Count = None,
    fp: Count = None,
    fn: Count = None,
    tn: Count = None,
    run_size: Count = None,
    run_passes: Count = None,
    **keywords: Unpack[PlanKeywords],
) -> Plan:
    """Plan human labels for a run.

    Start from the six counts and `sampling`, as `estimate` takes them, or from `run_size` and
    three guesses.

    Raises:
        InputError: For malformed input. A margin that is out of reach gives a `Refusal`.

    Example:
        >>> plan(161, 21, 2, 16, 5000, 4700, sampling="random", margin=0.03).labels
        456
    """
    given = settings.resolve("plan", keywords, tp, fp, fn, tn, run_size, run_passes)
    start = _start(given)
    goal, labour, judging = _goal(given, start), _labour(given), None
    if given["tokens"] or given["prices"]:
        judging = cost(start.items, _pair(given, "tokens"), _pair(given, "prices"))
    if start.refusal:
        return Plan(goal, start.items, start.labelled, start.refusal, start.refusal)

    found = forecast(start, goal)
    labels, cautious = found.draws["random"].labels, found.draws["random"].cautious_labels
    efforts = {
        name: labour.effort(min(total, start.items) - start.labelled)
        for name, total in {"median": labels, "cautious": cautious, "budget": goal.budget}.items()
        if labour and isinstance(total, int)
    }
    priced = Costs(labour, efforts, judging) if efforts or judging is not None else None
    pinned = for_recalls(start, goal)
    return Plan(goal, start.items, start.labelled, labels, cautious, found, pinned, priced)


def _start(given: Mapping[str, Any]) -> Start:
    is_guessed = any(given[name] is not None for name in GUESSES)
    needed = ("run_size", *GUESSES) if is_guessed else COUNTS
    for name in COUNTS + GUESSES:
        if given[name] is None and name in needed:
            raise InputError(
                "A plan needs the four counts with the run's size and passes, or else the run's "
                "size with guesses at the pass rate, sensitivity and specificity.",
                name,
            )
        if given[name] is not None and name not in needed:
            raise InputError("Give counts or guesses, not both.", name)
    if not is_guessed:
        counts = Counts(*(given[name] for name in COUNTS))
        return from_counts(counts, Sampling(given["sampling"] or ""), given["confirm"] or ())
    if not given["run_size"]:
        raise InputError("Give at least 1.", "run_size")
    return from_guesses(given["run_size"], *(given[name] for name in GUESSES))


def _goal(given: Mapping[str, Any], start: Start) -> Goal:
    goal = Goal(**{part.name: given[part.name] for part in fields(Goal)})
    if goal.budget is not None and goal.budget < start.labelled:
        problem = f"Give at least {start.labelled:,}: it includes the labels so far."
        raise InputError(problem, "budget")
    if goal.min_change is not None and goal.min_change < LEAST_MARGIN:
        raise InputError(f"Give at least {100 * LEAST_MARGIN:g} points.", "min_change")
    return goal


def _labour(given: Mapping[str, Any]) -> Labour | None:
    labour = {name: given[name] for name in options.group("labour")}
    if labour["minutes"] is None:
        if labour != options.defaults(options.group("labour")):
            raise InputError("Hours and money need the minutes per label.", "minutes")
        return None
    if labour["adjudication_minutes"] is None:
        labour["adjudication_minutes"] = labour["minutes"]
    return Labour(**labour)


def _pair(given: Mapping[str, Any], name: str) -> InOut:
    if len(by_judge := given[name] or {}) != 1:
        problem = "The judge's cost needs one pair of tokens and one of prices: 1500/300 and 1/5."
        raise InputError(problem, name)
    return InOut(*by_judge.popitem()[1])
