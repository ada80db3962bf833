"""The planner: from files, counts or guesses to labels, chances, hours and money."""

from collections.abc import Mapping, Sequence
from dataclasses import field, fields, replace
from numbers import Number
from typing import Any, ClassVar, Literal, Unpack

from judge_calibrator import options
from judge_calibrator.api.formats import Presentable
from judge_calibrator.document.blocks import Block, Document, Section
from judge_calibrator.errors import InputError
from judge_calibrator.figures import PROSE_ONLY, MaybeNone, Refusal
from judge_calibrator.frozen import frozen
from judge_calibrator.options import COUNTS, GUESSES, OF_ANY_PLAN, documented, settings
from judge_calibrator.options.declared import LEAST_MARGIN, Count, PlanKeywords
from judge_calibrator.questions.plan import decision_wording, wording
from judge_calibrator.questions.plan.costs import Costs, Labour
from judge_calibrator.questions.plan.decisions import Decision, labels_to_decide
from judge_calibrator.questions.plan.labels import (
    Forecast,
    Goal,
    Labels,
    Recall,
    for_recalls,
    forecast,
)
from judge_calibrator.questions.plan.start import Basis, from_counts, from_guesses
from judge_calibrator.stats.costs import InOut, cost
from judge_calibrator.study.counts import Counts
from judge_calibrator.study.sampling import Sampling
from judge_calibrator.study.settings import Settings

_QUESTIONS = ("min_pass_rate", "max_regression", "min_change")


@frozen
class Plan(Presentable[Literal["forecast", "recalls", "costs", "decisions"]]):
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
    decisions: Sequence[Decision] | MaybeNone = None
    """For `min_pass_rate`, `max_regression` and `min_change`, on each rate or gap that they are
    about: the labels that are likely to decide it, and the chances at the budget."""
    basis: Sequence[Block] | None = field(default=None, metadata=PROSE_ONLY, repr=False)
    """For a plan from rows, what it rests on."""

    TABLES: ClassVar = {
        "forecast": "forecast.draws.{draw}",
        "recalls": "recalls.{recall}",
        "costs": "costs.labelling.{total}",
        "decisions": "decisions",
    }
    _IN_BRIEF = ("labels", "cautious_labels", "labelled", "items")

    def document(self) -> Document:
        title, found, goal = "A plan for human labels", self.forecast, self.goal
        if not (found and self.recalls):
            assert isinstance(self.labels, Refusal)
            return Document(title, [self._refused(self.labels)])
        basis, decisions = self.basis, self.decisions or ()
        # Two runs like this one have a section of their own, which only a budget adds to.
        asked = [d for d in decisions if d.rule != "min_change" or d.system or goal.budget]
        sections = [
            wording.describe(found, self.labelled, self.items, goal, basis or (), not asked)
        ]
        if asked:
            sections.insert(0, decision_wording.describe(asked, self.labelled, self.items, goal))
        if len(found.draws) > 1 and (isinstance(self.labels, int) or goal.budget):
            sections.append(wording.ways(found, goal, basis is not None))
        if self.costs:
            sections.append(wording.hours_and_money(self.costs, self.items))
        if found.gap_labels and goal.min_change:
            knows_systems = any(one.system for one in decisions)
            sections.append(wording.gap(found.gap_labels, goal.min_change, knows_systems))
        return Document(title, [*sections, wording.for_recalls(self.recalls, self.items, goal)])

    def _refused(self, why: Refusal) -> Section:
        if self.basis is None:
            return wording.refused(why)
        from judge_calibrator.questions.rate.wording import remedy

        return wording.refused(why, remedy(why))


@documented
def plan(
    data: object = None,
    fp: Count = None,
    fn: Count = None,
    tn: Count = None,
    run_size: Count = None,
    run_passes: Count = None,
    *,
    tp: Count = None,
    **keywords: Unpack[PlanKeywords],
) -> Plan:
    """Plan human labels for a run.

    Args:
        data: What `report` takes, with its keywords, or a report. A run without labels needs the
            three guesses too. Or `tp`, as the first of the six counts that `estimate` takes.
            With neither, give `run_size` and the guesses.
        **keywords: What is wanted: a `margin`, a `budget`, or a question to decide.

    Raises:
        InputError: For malformed input. A margin that is out of reach gives a `Refusal`.

    Example:
        >>> plan(161, 21, 2, 16, 5000, 4700, sampling="random", margin=0.03).labels
        456
    """
    counts: tuple[object, ...] = tp, fp, fn, tn, run_size, run_passes
    is_count = isinstance(data, Number) or (isinstance(data, str) and fp is not None)
    if is_count and tp is None:
        data, counts = None, (data, *counts[1:])
    named = {name: one for name, one in zip(COUNTS, counts, strict=True) if one is not None}
    given, saved = settings.split("plan", {**named, **keywords})
    chosen = options.defaults(options.KEYWORDS["plan"]) | options.parse(saved | given)
    labour = _labour(chosen)
    if data is None:
        basis = _without_rows(given, chosen)
    elif named:
        raise InputError("Give files or counts, not both.", next(iter(named)))
    else:
        from judge_calibrator.api import plan_files

        basis = plan_files.basis(data, given, saved, chosen)
    start, judging = basis.start, None
    goal = _goal(chosen, basis, "unsure" in saved | given)
    if chosen["tokens"] or chosen["prices"]:
        judging = cost(start.items, _pair(chosen, "tokens"), _pair(chosen, "prices"))
    if start.refusal:
        about = None if data is None else ()
        return Plan(goal, start.items, start.labelled, start.refusal, start.refusal, basis=about)

    found, decisions = _with_questions(forecast(start, goal), basis, goal, chosen)
    labels, cautious = found.draws["random"].labels, found.draws["random"].cautious_labels
    totals = {"median": labels, "cautious": cautious, "budget": goal.budget}
    efforts = {
        name: labour.effort(min(total, start.items) - start.labelled)
        for name, total in (totals | {"decision": labels_to_decide(decisions)}).items()
        if labour and isinstance(total, int)
    }
    priced = Costs(labour, efforts, judging) if efforts or judging is not None else None
    return Plan(
        *(goal, start.items, start.labelled, labels, cautious, found, for_recalls(start, goal)),
        costs=priced,
        decisions=decisions or None,
        basis=None if data is None else decision_wording.basis(basis),
    )


def _without_rows(given: Mapping[str, Any], chosen: Mapping[str, Any]) -> Basis:
    if of_files := next((name for name in given if name not in OF_ANY_PLAN), None):
        raise InputError("This is for a plan from files, and none is given.", of_files)
    is_guessed = any(chosen[name] is not None for name in GUESSES)
    needed = ("run_size", *GUESSES) if is_guessed else COUNTS
    for name in COUNTS + GUESSES:
        if chosen[name] is None and name in needed:
            raise InputError(
                "A plan needs files, or the four counts with the run's size and passes, or else "
                "the run's size with guesses at the pass rate, sensitivity and specificity.",
                name,
            )
        if chosen[name] is not None and name not in needed:
            raise InputError("Give counts or guesses, not both.", name)
    method, level = Sampling(chosen["sampling"] or ""), chosen["confidence"]
    own = Settings(method, level, chosen["target"] or "system", chosen["look"] or 1)
    if not is_guessed:
        basis = _of_counts(Counts(*(chosen[name] for name in COUNTS)), own, chosen)
    elif chosen["run_size"]:
        guesses = chosen["pass_rate"], chosen["sensitivity"], chosen["specificity"]
        basis = Basis(from_guesses(chosen["run_size"], guesses, own.target == "this-run"), own)
    else:
        raise InputError("Give at least 1.", "run_size")
    if not (chosen["baseline"] and chosen["max_regression"] is not None):
        return basis
    from judge_calibrator.api.plan_files import recorded_rate

    recorded = recorded_rate(chosen["baseline"], "", chosen)
    return replace(basis, baseline=chosen["baseline"], recorded=recorded)


def _of_counts(counts: Counts, own: Settings, chosen: Mapping[str, Any]) -> Basis:
    of_run = own.target == "this-run"
    start = from_counts(counts, own.sampling, chosen["confirm"] or (), of_run)
    if start.refusal or not (of_run or any(chosen[name] is not None for name in _QUESTIONS)):
        return Basis(start, own)
    from judge_calibrator.questions.rate.calibration import Calibration
    from judge_calibrator.study.counted import study_of

    result = Calibration(study_of(counts, own))
    return Basis(replace(start, margin=result.pass_rate.require().margin), own, result)


def _goal(chosen: Mapping[str, Any], basis: Basis, is_unsure_given: bool) -> Goal:
    start, own = basis.start, basis.settings
    goal = Goal(**{part.name: chosen[part.name] for part in fields(Goal)})
    goal = replace(goal, confidence=own.confidence, target=own.target)
    if goal.budget is not None and goal.budget < start.labelled:
        problem = f"Give at least {start.labelled:,}: it includes the labels so far."
        raise InputError(problem, "budget")
    if goal.min_change is not None and goal.min_change < LEAST_MARGIN:
        raise InputError(f"Give at least {100 * LEAST_MARGIN:g} points.", "min_change")
    return goal if is_unsure_given else replace(goal, unsure=start.unsure)


def _with_questions(
    found: Forecast, basis: Basis, goal: Goal, chosen: Mapping[str, Any]
) -> tuple[Forecast, list[Decision]]:
    if all(chosen[name] is None for name in _QUESTIONS):
        return found, []
    from judge_calibrator.questions.plan.stated import Questions

    asked = Questions(basis, goal, chosen["min_pass_rate"], chosen["max_regression"])
    if basis.ranking and goal.min_change:
        found = replace(found, gap_labels=asked.gap_labels(goal.min_change))
    return found, [*asked.decisions(found.gap_labels)]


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
