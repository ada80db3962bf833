"""The plan in words: one sentence, the curves, and what to do next."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence

from judge_calibrator.document.blocks import (
    Block,
    Choices,
    Curve,
    LineChart,
    Mark,
    Scale,
    Section,
    Sentence,
    Strong,
    Table,
    Text,
    next_steps,
)
from judge_calibrator.document.numbers import (
    COUNT,
    PERCENT,
    Unit,
    counted,
    decimal,
    level,
    percent,
    points,
)
from judge_calibrator.figures import Question, Refusal
from judge_calibrator.questions.plan.costs import Costs, Labour
from judge_calibrator.questions.plan.labels import GOOD_RECALL, Draw, Forecast, Goal, Labels, Recall

_MARGIN = Unit(lambda margin: f"±{PERCENT.bare(margin)}", scale=100)
_NAMES = {"random": "At random", "allocated": "Best allocation", "humans_alone": "Humans alone"}
_TOTALS = {
    "median": "The plan",
    "cautious": "The cautious plan",
    "budget": "Your budget",
    "decision": "To decide",
}
_RECALLS = {"sensitivity": "Good responses passed", "specificity": "Bad responses caught"}
_WORTH_THE_TROUBLE = 0.95


def refused(refusal: Refusal, remedy: str = "") -> Section:
    remedy = remedy or (
        "Say how the labelled items were chosen: “random” if every item had the same chance, "
        "“by-verdict” if you drew some of the judge's passes and some of its fails."
        if refusal.refused in ("sampling_not_given", "not_uniform")
        else "Plan from guesses instead, or label 100 items drawn at random and plan from those."
    )
    is_open = isinstance(refusal, Question)
    said = "One thing to settle first." if is_open else "No plan can be built on these labels yet."
    verdict = Strong(said, "labels")
    then = Choices(refusal.answers) if isinstance(refusal, Question) else Sentence(remedy)
    blocks = [Sentence(verdict, "lead"), Sentence(refusal.reason, "notice"), then]
    return Section("The plan", blocks, "answer")


def describe(
    found: Forecast, labelled: int, items: int, goal: Goal, basis: Sequence[Block], leads: bool
) -> Section:
    """Unless it `leads`, a stated question has already said how many to draw."""
    random = found.draws["random"]
    blocks: list[Block] = [Sentence(_headline(found, labelled, goal), "lead" if leads else "plain")]
    if isinstance(random.labels, Refusal):
        blocks.append(Sentence(random.labels.reason, "notice"))
    elif random.labels > labelled:
        blocks.append(Sentence(_caution(random, labelled)))
    if goal.budget and random.budget_margin is not None:
        about = "about" if random.budget_margin else "the exact rate,"
        buys = f"Your budget of {counted(goal.budget, 'label')} buys {about} "
        spare = f" The run has only {items:,} to label." if goal.budget > items else ""
        margin = Strong(f"±{points(random.budget_margin)}", "budget_margin")
        blocks.append(Sentence((buys, margin, f".{spare}")))
    blocks += basis
    if labelled < items:
        blocks.append(_chart(found, labelled, items, goal))
    if not leads:
        return Section("To reach a margin", blocks, "margin")
    if steps := _next_steps(found, labelled, goal):
        blocks.append(next_steps(steps))
    return Section("The plan", blocks, "answer")


def _headline(found: Forecast, labelled: int, goal: Goal) -> Text:
    labels, asked = found.draws["random"].labels, in_points(goal.margin)
    if isinstance(labels, Refusal):
        return Strong(f"±{asked} is out of reach.", "labels")
    total = Strong(counted(labels, "label"), "labels")
    if found.current_margin is None:
        whose = "these items'" if goal.target == "this-run" else "the"
        return f"To know {whose} true pass rate to ±{asked}, plan on ", total, "."
    now = f"±{points(found.current_margin)}"
    if labels == labelled:
        return f"You need no more for ±{asked}: your ", total, f" already give {now}."
    more = f" in all: {labels - labelled:,} more than your {labelled:,}, which give {now}."
    return f"For ±{asked}, plan on ", total, more


def ways(found: Forecast, goal: Goal, knows_items: bool) -> Section:
    def row(name: str, draw: Draw) -> list[str]:
        margins = (draw.budget_margin, draw.cautious_budget_margin)
        totals = (_total(draw.labels), _total(draw.cautious_labels))
        return [_NAMES[name], *totals, *(_MARGIN.write(m) for m in margins if m is not None)]

    head = ["Further labels drawn", "Labels in all", "Cautious"]
    if goal.budget:
        head += [f"Margin at {goal.budget:,}", "Cautious"]
    title = f"For ±{in_points(goal.margin)} at {level(goal.confidence)} confidence"
    note = "The best allocation draws more from the verdict on which the judge is less reliable."
    if not knows_items:
        note += (
            " All three treat items as independent. Those that share a prompt or a document take "
            "more, which a plan from your files allows for."
        )
    rows = [row(name, draw) for name, draw in found.draws.items()]
    if "allocated" not in found.draws:
        return Section("With the judge, and without", [Table(title, head, rows)])
    return Section("Three ways to get there", [Table(title, head, rows), Sentence(note, "note")])


def gap(labels: Labels, change: float, knows_systems: bool) -> Section:
    if isinstance(labels, Refusal):
        verdict = Strong(f"A gap of {in_points(change)} cannot be resolved.", "gap_labels")
        sentence = Sentence((verdict, f" {labels.reason}"))
    else:
        sentence = Sentence(
            (
                f"To show a true gap of {in_points(change)} four times in five, plan on ",
                Strong(f"{counted(labels, 'label')} for each system", "gap_labels"),
                ". That allows for the prompts that they share."
                if knows_systems
                else ". That is for two unrelated runs like this one. Labelling the same prompts "
                "in both usually takes fewer, which a plan from a file of both allows for.",
            )
        )
    return Section("To compare two systems", [sentence], "gap")


def in_points(margin: float) -> str:
    return f"{100 * margin:.3g} point{'s' * (margin != 0.01)}"


def _total(labels: Labels) -> str:
    return "out of reach" if isinstance(labels, Refusal) else f"{labels:,}"


def _caution(random: Draw, labelled: int) -> Text:
    luck = (
        "Your labels so far may have been lucky"
        if labelled
        else "Even if your guesses are right, the draw may be unlucky"
    )
    opening = f"That is enough about half the time. {luck}"
    if isinstance(random.cautious_labels, Refusal):
        return f"{opening}, and then even the whole run would not do."
    cautious = Strong(f"{random.cautious_labels:,}", "cautious_labels")
    return f"{opening}: a cautious ", cautious, " is enough at least nine times in ten."


def _chart(found: Forecast, labelled: int, items: int, goal: Goal) -> LineChart:
    random, marks = found.draws["random"], []
    if isinstance(random.labels, int):
        margin = min(goal.margin, found.current_margin or goal.margin)
        marks.append(Mark("Plan" if random.labels > labelled else "Now", random.labels, margin))
    if goal.budget and random.budget_margin is not None:
        marks.append(Mark("Budget", min(goal.budget, items), random.budget_margin))
    places = [mark.x for mark in marks] or [items]
    alone = found.draws.get("humans_alone", random).labels
    totals = random.curve.totals.tolist()
    last = max(2 * max(places), items if isinstance(alone, Refusal) else alone)
    # Ending on 1, 2 or 5 times a power of ten lets the curves fill their axis.
    ticks = [step * 10**power for power in range(14) for step in (1, 2, 5)]
    first = max(tick for tick in ticks if tick <= max(1, min(places) / 2))
    end = next(tick for tick in ticks if tick >= last)
    shown = slice(bisect_left(totals, first), bisect_right(totals, end))
    curves = [
        Curve(
            _NAMES[name],
            totals[shown],
            draw.curve.margins[shown].tolist(),
            "main" if draw is random else "faint" if name == "humans_alone" else "plain",
        )
        for name, draw in found.draws.items()
    ]
    return LineChart(
        "What more labels buy",
        Scale("Labels in all", COUNT, log=True),
        Scale("Margin in points", _MARGIN, span=(0,)),
        curves,
        marks,
    )


def _next_steps(found: Forecast, labelled: int, goal: Goal) -> list[Text]:
    labels = found.draws["random"].labels
    allocated = found.draws["allocated"].labels if found.split else None
    if isinstance(labels, Refusal) or labels == labelled:
        return []
    draw = f"Draw {counted(labels - labelled, 'more item' if labelled else 'item')} at random"
    steps: list[Text] = [f"{draw}, and have people label them without seeing the verdicts."]
    if found.split and isinstance(allocated, int) and allocated < _WORTH_THE_TROUBLE * labels:
        steps = [
            f"{draw}. Or save {labels - allocated:,} by drawing within each verdict: "
            f"{found.split.judge_passes:,} of the judge's passes and "
            f"{found.split.judge_fails:,} of its fails. Label them without seeing the verdicts."
        ]
    if not labelled:
        steps.append("Plan again after the first hundred labels: counts beat guesses.")
    if (better := found.better_judge) and isinstance(better.labels, int):
        judge = f"right on at least {level(GOOD_RECALL)} of both good and bad responses"
        if better.beats_more_labels:
            advice = (
                f" With one that is {judge}, the same {labels:,} would give "
                f"±{points(better.margin)}; twice as many with this one give "
                f"±{PERCENT.bare(better.doubled_margin)}. Labels that you tune it on stop counting."
            )
            steps.insert(0, (Strong("A better judge would buy more than more labels."), advice))
        elif better.labels < _WORTH_THE_TROUBLE * labels:
            steps.append(f"A judge that is {judge} would need {better.labels:,} in all.")
        else:
            steps.append("Spend on labels: a better judge would save few of them.")
    return steps


def hours_and_money(costs: Costs, items: int) -> Section:
    blocks: list[Block] = []
    if (labour := costs.labour) and costs.labelling:
        head = ("Plan", "Further labels", "Hours", "Cost")[: 3 + (labour.hourly_rate is not None)]
        rows = [
            (
                _TOTALS[name],
                f"{effort.further_labels:,}",
                decimal(effort.hours, 1),
                decimal(effort.money or 0, 2),
            )[: len(head)]
            for name, effort in costs.labelling.items()
        ]
        blocks.append(Table(_assumptions(labour), head, rows))
    if costs.judging is not None:
        money = decimal(costs.judging, 2 if costs.judging >= 0.1 else 4)
        opening = f"Judging all {counted(items, 'item')} once costs "
        blocks.append(Sentence((opening, Strong(money, "judging"), ", in your prices' currency.")))
    return Section("Hours and money", blocks, "costs")


def _assumptions(labour: Labour) -> str:
    words = f"With {counted(labour.raters, 'rater')} an item and {labour.minutes:g} min a label"
    if not labour.disputed:
        return words
    return f"{words}, and {labour.adjudication_minutes:g} min to settle {level(labour.disputed)}"


def for_recalls(recalls: Mapping[str, Recall | Refusal], items: int, goal: Goal) -> Section:
    rows = [
        (
            _RECALLS[name],
            percent(recall.expected),
            f"{recall.class_items:,} ({recall.textbook_class_items:,})",
            f"{recall.items_to_draw:,}"
            + ", more than the run has" * (recall.items_to_draw > items),
        )
        for name, recall in recalls.items()
        if isinstance(recall, Recall)
    ]
    head = ("Recall", "Expected", "Items of that class", "Items to draw at random")
    blocks: list[Block] = [
        Table(f"Labels to know each recall to ±{points(goal.recall_margin)}", head, rows),
        *(
            Sentence(f"{_RECALLS[name]}: with no such response expected, this cannot be planned.")
            for name, recall in recalls.items()
            if isinstance(recall, Refusal)
        ),
        Sentence(
            "Only bad responses test whether the judge catches them, so the rarer class sets the "
            "size of the draw. In brackets is the textbook z²·p(1 − p)/m², which is too hopeful "
            "near 100%. Both are for independent items.",
            "note",
        ),
    ]
    return Section("To measure the judge itself", blocks, "recalls")
