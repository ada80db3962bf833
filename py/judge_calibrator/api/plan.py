"""The planner: from the counts so far, or from guesses, to labels, hours and money."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from judge_calibrator.answers import listed
from judge_calibrator.api.formats import Presentable
from judge_calibrator.document.blocks import Document
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Refusal
from judge_calibrator.questions.judges import judge_options
from judge_calibrator.questions.plan import recalls, wording
from judge_calibrator.questions.plan.costs import Costs, Labour
from judge_calibrator.questions.plan.labels import Forecast, Goal, Labels, forecast
from judge_calibrator.questions.plan.recalls import Recall
from judge_calibrator.questions.plan.start import Start, from_counts, from_guesses
from judge_calibrator.stats.costs import InOut, cost
from judge_calibrator.study.counts import Counts, confidence_level, fraction, whole_number
from judge_calibrator.study.sampling import sampling_method

COUNTS = ("tp", "fp", "fn", "tn", "run_size", "run_passes")
GUESSES = ("pass_rate", "sensitivity", "specificity")
MARGIN, RECALL_MARGIN = 0.03, 0.05
_MARGINS = (0.001, 0.5)

Amount = float | str | None
Pair = tuple[float, float] | str | None


@dataclass(frozen=True)
class Plan(Presentable):
    """What `plan` returns. Totals of labels include the ones so far.

    `labels` and `cautious_labels` are for further labels drawn at random. Each is an int, or a
    `Refusal` where the margin is out of reach or the labels so far cannot be built on. In the
    second case there is no `forecast`, `recalls` or `costs`.
    """

    goal: Goal
    items: int
    labelled: int
    labels: Labels
    cautious_labels: Labels
    forecast: Forecast | None = None
    recalls: Mapping[str, Recall | Refusal] | None = None
    costs: Costs | None = None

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


def plan(
    tp: int | None = None,
    fp: int | None = None,
    fn: int | None = None,
    tn: int | None = None,
    run_size: int | None = None,
    run_passes: int | None = None,
    *,
    sampling: str | None = None,
    pass_rate: float | None = None,
    sensitivity: float | None = None,
    specificity: float | None = None,
    margin: float = MARGIN,
    budget: int | None = None,
    recall_margin: float = RECALL_MARGIN,
    min_change: float | None = None,
    unsure: float = 0,
    confidence: float = 0.95,
    minutes: Amount = None,
    raters: int = 1,
    disputed: float = 0,
    adjudication_minutes: Amount = None,
    hourly_rate: Amount = None,
    tokens: Pair = None,
    prices: Pair = None,
    confirm: str | Sequence[str] | None = None,
) -> Plan:
    """Plan human labels for a run. Rates, shares and margins are fractions.

    Start from the six counts and `sampling`, as `estimate` takes them, or from `run_size` and
    three guesses.

    Args:
        pass_rate: A guess at the true pass rate.
        sensitivity: A guess at the share of good responses that the judge passes.
        specificity: A guess at the share of bad responses that it catches.
        margin: Half the width of the interval that you want.
        budget: A total of labels, to learn the margin that it buys.
        recall_margin: The margin that you want on each of the judge's two recalls.
        min_change: A gap between two systems that you want to resolve.
        unsure: The share of labels that will stay unsure or disputed.
        confidence: The level of every interval, from 0.5 to 0.999.
        minutes: For one rater to label one item. Without it, no hours are given.
        raters: How many label each item.
        disputed: The share of items that go to adjudication.
        adjudication_minutes: To settle one of those. The default is `minutes`.
        hourly_rate: The cost of an hour's labelling.
        tokens: The judge's input and output tokens per verdict.
        prices: Of a million input tokens and a million output tokens.
        confirm: The codes of questions to which the answer is that the counts are as given.

    Raises:
        InputError: For malformed input. A margin that is out of reach gives a `Refusal`.

    Example:
        >>> plan(161, 21, 2, 16, 5000, 4700, sampling="random", margin=0.03).labels
        456
    """
    counts, guesses = (tp, fp, fn, tn, run_size, run_passes), (pass_rate, sensitivity, specificity)
    start = _start(
        dict(zip(COUNTS + GUESSES, counts + guesses, strict=True)), sampling, listed(confirm)
    )
    goal = Goal(
        fraction(margin, "margin", _MARGINS),
        None if budget is None else _at_least(budget, "budget", max(start.labelled, 1)),
        fraction(recall_margin, "recall_margin", _MARGINS),
        None if min_change is None else fraction(min_change, "min_change", (_MARGINS[0], 1)),
        fraction(unsure, "unsure", (0, 0.9)),
        confidence_level(confidence),
    )
    labour = _labour(minutes, raters, disputed, adjudication_minutes, hourly_rate)
    judging = None
    if tokens is not None or prices is not None:
        judging = cost(start.items, _pair(tokens, "tokens"), _pair(prices, "prices"))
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
    pinned = recalls.sample_sizes(start, goal)
    return Plan(goal, start.items, start.labelled, labels, cautious, found, pinned, priced)


def _start(given: Mapping[str, Any], sampling: str | None, confirm: Sequence[str]) -> Start:
    method = sampling_method(sampling)
    is_guessed = any(given[name] is not None for name in GUESSES)
    needed = ("run_size", *GUESSES) if is_guessed else COUNTS
    for name, value in given.items():
        if value is None and name in needed:
            raise InputError(
                "A plan needs the four counts with the run's size and passes, or else the run's "
                "size with guesses at the pass rate, sensitivity and specificity.",
                name,
            )
        if value is not None and name not in needed:
            raise InputError("Give counts or guesses, not both.", name)
    if not is_guessed:
        return from_counts(Counts(*(given[name] for name in COUNTS)), method, confirm)
    items = _at_least(given["run_size"], "run_size", 1)
    return from_guesses(items, *(fraction(given[name], name) for name in GUESSES))


def _at_least(value: object, field: str, least: int) -> int:
    if (count := whole_number(value, field)) < least:
        why = ": it includes the labels so far" if least > 1 else ""
        raise InputError(f"Give at least {least:,}{why}.", field)
    return count


def _labour(
    minutes: Amount, raters: int, disputed: float, settling: Amount, hourly_rate: Amount
) -> Labour | None:
    def amount(given: Amount, field: str) -> float:
        return judge_options.amount(given, field, is_count=False)

    raters, disputed = _at_least(raters, "raters", 1), fraction(disputed, "disputed")
    if minutes is None:
        if (raters, disputed, settling, hourly_rate) != (1, 0, None, None):
            raise InputError("Hours and money need the minutes per label.", "minutes")
        return None
    return Labour(
        raters,
        amount(minutes, "minutes"),
        disputed,
        amount(minutes if settling is None else settling, "adjudication_minutes"),
        None if hourly_rate is None else amount(hourly_rate, "hourly_rate"),
    )


def _pair(given: Pair, field: str) -> InOut:
    by_judge = {} if given is None else judge_options.OPTIONS[field].parse(given, field)
    if not isinstance(by_judge, dict) or len(by_judge) != 1:
        problem = "The judge's cost needs one pair of tokens and one of prices: 1500/300 and 1/5."
        raise InputError(problem, field)
    return InOut(*by_judge.popitem()[1])
