"""Complete sets of keywords: whose labels are where, and how the rows make up items."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from judge_calibrator.answers import Answer
from judge_calibrator.data.propose import groups
from judge_calibrator.data.propose.candidates import MOST_OFFERED, Sides
from judge_calibrator.data.propose.layout import Layout
from judge_calibrator.data.propose.sides import Finder
from judge_calibrator.data.propose.survey import Field, Survey, spelled
from judge_calibrator.data.roles import Roles
from judge_calibrator.frozen import frozen
from judge_calibrator.options import OPTIONS, RUN_COLUMNS
from judge_calibrator.read.table import Table
from judge_calibrator.spellings import joined, listing, quote


@frozen
class Offer:
    """One complete reading. What passes is never proposed: see `describe_values`."""

    answer: Answer
    doubts: Sequence[str]
    """Why it needs the user's word."""
    guessed: Collection[str]
    """The keywords that no name speaks for."""
    blended_judges: str | None
    """A column that names several judges, whom these keywords would take for one."""

    @property
    def why(self) -> str:
        return " ".join(doubt[0].upper() + doubt[1:] for doubt in self.doubts)


def offers(tables: Sequence[Table], given: Roles, for_a_draw: bool = False) -> Iterator[Offer]:
    """The likeliest first. Its doubts are empty only if it is the one reading that is left."""
    survey = Survey(tables, given)
    named = groups.names_of_rows(survey)
    criterion = dict(zip(["criterion"], groups.groupings(survey, "criterion"), strict=False))
    readings = Finder(survey, named | criterion, wants_labels=not for_a_draw).readings()
    wanted = set([*RUN_COLUMNS, "criteria"] if for_a_draw else OPTIONS) - survey.given.keys()
    for place, sides in enumerate(readings):
        ways = Layout(survey, sides, named).ways()
        for way in ways[:1] if place else ways:
            is_known = way.answer.label and _keywords(sides).keys() <= survey.given.keys()
            label = ", ".join(
                filter(None, ["" if is_known else _in_words(sides), way.answer.label])
            )
            keywords = _keywords(sides) | way.answer
            judges = way.judges if for_a_draw or "judge_name" not in keywords else None
            offer = Offer(
                Answer(
                    label[0].upper() + label[1:],
                    **{name: own for name, own in keywords.items() if name in wanted},
                ),
                [*filter(None, [sides.doubt or _rivals(readings), *way.doubts])],
                {*sides.guessed, *way.guessed},
                judges.name if judges else None,
            )
            is_open = not (offer.doubts or given.main_judge or given.judge_name or for_a_draw)
            yield from _for_each(way.judges, offer) if is_open and way.judges else [offer]


def _for_each(judges: Field, offer: Offer) -> Iterator[Offer]:
    """Which judge is reported on, and gated, is as open in rows as it is in columns."""
    why = f"{quote(judges.name)} names several judges, and one of them is reported on."
    for name in judges.distinct[:MOST_OFFERED]:
        label = f"{offer.answer.label}, reporting on {quote(name)}"
        yield replace(offer, answer=Answer(label, **offer.answer, main_judge=name), doubts=[why])


def _keywords(sides: Sides) -> dict[str, Any]:
    if sides.criteria:
        named = {name: [one.name for one in own] for name, own in sides.criteria.items()}
        before = {"before": [one.name for one in sides.before]} if sides.before else {}
        return {"criteria": OPTIONS["criteria"].to_boxes(named), **before}
    found = {
        "judge": sides.judge,
        "human": [sides.human],
        "rater": sides.rater,
        "reviewed": [sides.reviewed],
        "swapped": [sides.swapped],
        "before": sides.before,
    }
    return {role: spelled(role, [*filter(None, own)]) for role, own in found.items() if any(own)}


def _in_words(sides: Sides) -> str:
    if sides.criteria:
        first = next(iter(sides.criteria.values()))
        return f"The criteria {listing(sides.criteria)}, as in {listing(one.name for one in first)}"
    labels = listing([one.name for one in sides.labels], 3)
    if not sides.judge:
        return f"The labels in {labels}, with no judge"
    judge, *rest = (one.name for one in sides.judge)
    compared = f" (and {listing(rest, 2)}, to compare)" * bool(rest)
    swapped = f" (swapped in {quote(sides.swapped.name)})" if sides.swapped else ""
    compared += f" (earlier in {quote(sides.before[0].name)})" if sides.before else ""
    how = "reviewed in" if sides.reviewed else "against the labels in"
    return f"The verdicts in {quote(judge)}{compared}{swapped}" + (
        f" {how} {labels}" if labels else ", with no labels"
    )


def _rivals(readings: Sequence[Sides]) -> str:
    """What the readings differ in, if there are several."""
    said = []
    for what, own in (
        ("the judge's verdicts", [one.verdicts for one in readings]),
        ("the human labels", [one.labels for one in readings]),
    ):
        if len(rivals := dict.fromkeys(columns[0].name for columns in own if columns)) > 1:
            said.append(f"{listing(rivals)} could each hold {what}")
    return f"{joined(said) or 'the headings allow several readings'}." * (len(readings) > 1)
