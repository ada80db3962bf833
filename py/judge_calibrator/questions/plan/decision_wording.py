"""In words: whether more labels will decide a question, and what a plan from rows assumes."""

from collections.abc import Iterator, Sequence

from judge_calibrator.document.blocks import Block, Section, Sentence, Strong, Table, Text, refusal
from judge_calibrator.document.numbers import counted, level, percent
from judge_calibrator.figures import Estimate, Refusal
from judge_calibrator.questions.plan.decisions import Decision
from judge_calibrator.questions.plan.labels import Goal
from judge_calibrator.questions.plan.start import Basis
from judge_calibrator.questions.plan.wording import in_points
from judge_calibrator.spellings import joined, quote

_OUTCOMES = {
    "min_change": ("Question", "They differ", "Too small to matter", "Undecided"),
    "gate": ("Rule", "Passes", "Fails", "Undecided"),
}
_GUESSES_OFF = 0.05


def describe(decisions: Sequence[Decision], labelled: int, items: int, goal: Goal) -> Section:
    blocks: list[Block] = []
    explained = set()
    for one in decisions:
        blocks.append(Sentence(_answer(one, labelled), "plain" if blocks else "lead"))
        if isinstance(one.labels, Refusal) and one.labels.refused not in explained:
            explained.add(one.labels.refused)
            blocks += refusal(one.labels)
    tables: dict[tuple[str, tuple[str, ...]], list[list[str]]] = {}
    for one in decisions:
        if one.budget_chance and goal.budget and one.now not in ("pass", "fail"):
            title = f"The chances with {counted(min(goal.budget, items), 'label')} {_whose(one)}"
            head = _OUTCOMES.get(one.rule, _OUTCOMES["gate"])
            chances = map(_chance, vars(one.budget_chance).values())
            tables.setdefault((title, head), []).append([_subject(one), *chances])
    blocks += [Table(title, head, rows) for (title, head), rows in tables.items()]
    if said := " ".join(_assumptions(decisions)):
        blocks.append(Sentence(said, "note"))
    return Section("To decide the question", blocks, "decisions")


def _subject(one: Decision) -> str:
    if one.rule == "min_pass_rate":
        return f"Rate of {quote(one.system)}" if one.system else "Rate overall"
    kind = "Drop" if one.rule == "max_regression" else "Gap"
    return f"{kind} of {quote(one.system)}" if one.system else kind


def _question(one: Decision) -> str:
    system, baseline = (quote(name or "") for name in (one.system, one.baseline))
    if one.rule == "min_pass_rate":
        whose = f" of {system}" if one.system else ""
        return f"Is the true pass rate{whose} at least {level(one.bar)}?"
    if one.rule == "max_regression":
        subject, other = (
            system if one.system else "this run",
            baseline if one.baseline else "its baseline",
        )
        return f"Is {subject} at most {in_points(one.bar)} below {other}?"
    pair = f"{system} and {baseline}" if one.system else "two runs like this one"
    return f"Do {pair} differ, where {in_points(one.bar)} would matter?"


def _whose(one: Decision) -> str:
    return "for each run" if one.rule == "min_change" and not one.system else "in all"


def _answer(one: Decision, labelled: int) -> Text:
    asked = _question(one) + " "
    if isinstance(one.labels, Refusal):
        unlikely = "No number of labels is likely to say." if one.look else "This has no plan."
        return asked, Strong(unlikely, "decision_labels")
    total = Strong(counted(one.labels, "label"), "decision_labels")
    if one.now in ("pass", "fail"):
        return f"{asked}Your ", total, f" already say {'yes' if one.now == 'pass' else 'no'}."
    more = f": {one.labels - labelled:,} more than you have" * bool(one.now)
    return f"{asked}For an 80% chance to find out, plan on ", total, f" {_whose(one)}{more}."


def _chance(share: float) -> str:
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"


def _assumptions(decisions: Sequence[Decision]) -> Iterator[str]:
    open_ones = [one for one in decisions if one.look and one.now not in ("pass", "fail")]
    if any(not one.is_supposed for one in open_ones):
        yield "The chances allow for the doubt that the labels so far leave about the truth."
    supposed = {(one.rule, bool(one.system)) for one in open_ones if one.is_supposed}
    if supposed & {("min_pass_rate", False), ("min_pass_rate", True), ("max_regression", False)}:
        yield "The guessed pass rate is taken as the truth."
    if ("max_regression", True) in supposed:
        yield "For the drop, the systems are taken to be truly level."
    if any(rule == "min_change" for rule, _ in supposed):
        yield "For the gap, the truth is taken to be just the size that matters."
    if (look := max((one.look or 1 for one in open_ones), default=1)) > 1:
        yield (
            f"The next check is taken to be look {look}, whose interval is wider, so that looking "
            f"again cannot pass a rule by luck. Check once, at the end, with look set to {look}."
        )
    if sum(one.rule != "min_change" for one in decisions) > 1:
        yield "Each rule is planned alone, and a gate passes only if all of them do."


def basis(found: Basis) -> list[Block]:
    """What a plan from rows rests on."""
    assert found.result
    start, study = found.start, found.result.study
    is_clustered = study.design.cluster is not None
    parts = ["clusters"] * is_clustered + ["weights"] * bool(study.draw.shares)
    said = []
    if found.guesses and is_clustered:
        said.append(
            "Items that share a prompt or a cluster are taken to be labelled together, as a draw "
            "here takes them. The judge's verdicts show how alike they are: each label counts as "
            f"{1 / start.effects.labels.expected:.2f} of an independent one."
        )
    elif not (found.guesses or start.is_plain):
        parts += ["unsure labels"] * (start.unsure > 0)
        said.append(
            f"It builds on the report's own interval, with its {joined(['strata', *parts])}."
        )
        if is_clustered and study.design.has_clumped_labels:
            said.append("Further items are taken to be drawn as these were, a cluster at a time.")
    if found.ranking:
        said.append("Totals are over all systems, and the margin is that of their pooled rate.")
    if study.has_holdout:
        said.append("Only holdout labels count, so draw development labels on top of these.")
    blocks: list[Block] = [Sentence(" ".join([*said, *found.notes]), "note")] * bool(
        said or found.notes
    )
    implied, judged = start.outcomes[0] + start.outcomes[1], found.result.judge_rate
    if (
        found.guesses
        and isinstance(judged, Estimate)
        and abs(judged.value - implied) > _GUESSES_OFF
    ):
        off = f"By your guesses the judge would pass {percent(implied)} of the items, but it passes"
        blocks.insert(0, Sentence(f"{off} {percent(judged.value)}. Check them.", "notice"))
    return blocks
