"""Complete sets of keywords: whose labels are where, and how the rows make up items."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from judge_calibrator.answers import Answer
from judge_calibrator.data.codes import bound, combine, compact, first_of
from judge_calibrator.data.headings import names_a_source, names_an_item
from judge_calibrator.data.keys import exact_key
from judge_calibrator.data.propose import groups
from judge_calibrator.data.propose.joins import Joins, Party
from judge_calibrator.data.propose.sides import MOST_OFFERED, Finder, Sides
from judge_calibrator.data.propose.survey import Field, Survey
from judge_calibrator.data.roles import Roles
from judge_calibrator.frozen import frozen
from judge_calibrator.options import OPTIONS
from judge_calibrator.options.compound import split_kind
from judge_calibrator.read.table import Table
from judge_calibrator.spellings import joined, listing, quote

_GROUPINGS = ("system", "criterion", "stratum", "split")
_FEWEST_ALIKE = 10

Scope = Mapping[str, Field]
"""By role, the columns that sort the rows."""


@frozen
class Offer:
    """One complete reading. What passes is never proposed: see `describe_values`."""

    answer: Answer
    doubts: Sequence[str]
    """Why it needs the user's word."""
    guessed: Collection[str]
    """The keywords that no name speaks for."""


def offers(tables: Sequence[Table], given: Roles, wants_labels: bool = True) -> Iterator[Offer]:
    """The likeliest first. Its doubts are empty only if it is the one reading that is left."""
    survey = Survey(tables, given)
    named = groups.names_of_rows(survey)
    criterion = dict(zip(["criterion"], groups.groupings(survey, "criterion"), strict=False))
    readings = Finder(survey, named | criterion, wants_labels).readings()
    for place, sides in enumerate(readings):
        ways = _Layout(survey, sides, named).ways()
        for way in ways if not place else ways[:1]:
            doubts = [sides.doubt or _rivals(readings), *way.doubts]
            label = ", ".join(filter(None, [_in_words(sides), way.answer.label]))
            keywords = _keywords(sides) | way.answer
            answer = Answer(label, **{k: v for k, v in keywords.items() if k not in survey.given})
            yield Offer(answer, [*filter(None, doubts)], {*sides.guessed, *way.guessed})


class _Layout:
    """How the rows make up items, once it is known whose labels are where."""

    def __init__(self, survey: Survey, sides: Sides, named: Scope) -> None:
        self._survey, self._sides = survey, sides
        self._taken = {place for one in sides.columns for place in one.where.items()}
        sizes = {"rater_name": len(sides.labels), "judge_name": len(sides.verdicts)}
        each = max(len(sides.criteria), 1)
        self._named = {role: one for role, one in named.items() if sizes[role] == each}

    def ways(self) -> list[Offer]:
        found = []
        scopes = [*self._scopes()][:MOST_OFFERED]
        doubt = next(filter(None, (why for _, _, why in scopes)), "")
        for label, scope, _ in scopes:
            matches, unmatched = self._matches(scope)
            for match in matches:
                is_long = "id" in match or "join" in match or "id" in self._survey.given
                own = {r: f for r, f in scope.items() if is_long or r in _GROUPINGS}
                if self._sides.criteria:
                    own.pop("criterion", None)
                keywords = {role: one.name for role, one in own.items()} | match
                keywords |= self._descriptions([*own.values()], match.get("id", ()))
                answer = Answer(", ".join(filter(None, [label, match.label])), **keywords)
                found.append(Offer(answer, [doubt, unmatched], [*match] if unmatched else ()))
        return found

    @cached_property
    def _parties(self) -> list[Party]:
        """One, if every file has the verdicts. Otherwise files go by whose columns they have."""
        sides, every = self._sides, range(len(self._survey.tables))
        if (
            all(index in one.where for one in sides.verdicts[:1] for index in every)
            and sides.verdicts
        ):
            return [every]
        found: dict[tuple[bool, ...], list[int]] = {}
        for index in every:
            found.setdefault(tuple(index in one.where for one in sides.columns), []).append(index)
        return [found[holds] for holds in sorted(found, reverse=True)]

    def _scopes(self) -> Iterator[tuple[str, Scope, str]]:
        """Each with its words, and with the doubt that brought it up."""
        survey = self._survey
        candidates = {
            role: [one for one in groups.groupings(survey, role) if self._is_free(one)]
            for role in _GROUPINGS
        }
        if "split" not in survey.given:  # A data set's own parts say nothing of tuning.
            candidates["split"] = [
                one for one in candidates["split"] if any(map(split_kind, set(one.cells)))
            ]
        scope = {role: own[0] for role, own in candidates.items() if own} | self._named
        if self._sides.verdicts and (probe := groups.probe(survey)):
            scope["probe"] = probe
        others = []
        for role, own in candidates.items():
            why = f"{listing(one.name for one in own)} could each name the {role}."
            others += [
                (f"{quote(one.name)} as the {role}", scope | {role: one}, why) for one in own[1:]
            ]
        first = ""
        if (system := scope.get("system")) and self._may_name_judges(system, scope):
            why = f"{quote(system.name)} may name the systems that were judged, or the judges."
            rest = {role: one for role, one in scope.items() if one is not system}
            yield f"{quote(system.name)} as the judge's name", rest | {"judge_name": system}, why
            first = f"{quote(system.name)} as the system"
        if place := self._place(scope):
            why = f"each {place.heading} may hold a system of its own."
            apart = f"a system in each {place.heading}", scope | {"system": place}, why
            is_likely = place.heading == "sheet" or self._items_recur(place)
            yield from [apart] * is_likely
            others += [apart] * (not is_likely)
            if place.heading == "sheet" and "criterion" not in scope and not self._sides.criteria:
                others.append(("a criterion in each sheet", scope | {"criterion": place}, why))
            first = "as one run"
        yield first, scope, ""
        yield from others

    def _is_free(self, column: Field) -> bool:
        return self._taken.isdisjoint(column.where.items())

    def _may_name_judges(self, system: Field, scope: Scope) -> bool:
        """Systems differ in their human labels, and judges of the same items do not."""
        labels, survey = self._sides.labels, self._survey
        is_settled = (
            "system" in survey.given or "judge_name" in scope or len(self._sides.judge) != 1
        )
        if is_settled or not labels or groups.count_of(system) < 2:
            return False
        if labels[0].where.keys().isdisjoint(system.where):
            verdicts = self._sides.judge[0]
            return self._ids_recur(system, verdicts.where)
        if not self._own_id or not labels[0].values:
            return False
        rows = survey.rows
        said = exact_key(rows, labels[0].pick)
        at = (~said.empty).nonzero()[0]
        items = combine([exact_key(rows, one.pick).codes[at] for one in self._own_id])
        count = len(compact(items)[1])
        are_alike = len(compact(combine([items, said.codes[at]]))[1]) == count
        return are_alike and len(at) - count >= _FEWEST_ALIKE and len(labels[0].values) > 1

    def _ids_recur(self, column: Field, tables: Collection[int]) -> bool:
        """Whether an id comes up under several of this column's values."""
        if not self._own_id:
            return False
        rows = self._survey.rows
        at = rows.of_tables([*tables])
        ids, under = (exact_key(rows, one.pick).codes[at] for one in (self._own_id[0], column))
        ids = compact(ids + 1)[0]
        return bool(2 * (first_of(ids, under, bound(ids))[ids] != under).sum() >= len(at) / 2 > 0)

    def _place(self, scope: Scope) -> Field | None:
        """The file, folder or sheet, where it may be what tells systems apart."""
        survey, sides = self._survey, self._sides
        if "system" in survey.given or any(
            groups.count_of(scope[role]) > 1 for role in scope.keys() - {"stratum", "probe"}
        ):
            return None
        judged = self._parties[0]
        is_run_apart = len(self._parties) == 1 and any(
            len(one.where) < len(judged) for one in sides.labels
        )
        if len(judged) < 2 or is_run_apart:
            return None
        for column in filter(survey.is_place, survey.columns):
            values = [
                {
                    survey.tables[at].head[column.heading][0]
                    for at in party
                    if at in column.where and len(survey.tables[at].row_numbers)
                }
                for party in self._parties
            ]
            if (
                len(values[0]) > 1
                and all(own <= values[0] for own in values)
                and survey.is_free(column)
            ):
                if len(self._parties) > 1:
                    return column if self._items_recur(column) else None
                are_parts = (
                    column.heading != "sheet" and self._own_id and not self._items_recur(column)
                )
                return None if are_parts else column
        return None

    def _items_recur(self, place: Field) -> bool:
        return self._ids_recur(place, self._parties[0])

    @cached_property
    def _own_id(self) -> list[Field]:
        survey = self._survey
        return (
            survey.given.get("id")
            or (survey.headed(names_an_item) + survey.headed(names_a_source))[:1]
        )

    def _matches(self, scope: Scope) -> tuple[list[Answer], str]:
        """The ways to say which rows are one item, and any reason to ask."""
        if "id" in self._survey.given:
            return [Answer("")], ""
        telling = [one for role, one in scope.items() if role not in ("stratum", "split")]
        joins = Joins(self._survey, self._parties, telling, self._sides.columns)
        if len(self._parties) > 1:
            found, doubt = joins.offers()
            return found or [Answer("")], doubt
        ids = self._own_id
        if named := [scope[role] for role in ("judge_name", "rater_name") if role in scope]:
            ids = [*joins.within_one()] or ids
            if not ids and "judge_name" in scope:
                return (
                    [Answer("")],
                    f"{quote(named[0].name)} names several judges, and there is no id.",
                )
        return [Answer("", **({"id": [one.name for one in ids]} if ids else {}))], ""

    def _descriptions(self, scope: Sequence[Field], ids: Collection[str]) -> dict[str, Any]:
        own = [one for one in self._survey.columns if one.name in ids]
        found = groups.descriptions(self._survey, [*self._sides.columns, *scope, *own])
        return {role: _spelled(role, columns) for role, columns in found if columns}


def _keywords(sides: Sides) -> dict[str, Any]:
    if sides.criteria:
        named = {name: [one.name for one in own] for name, own in sides.criteria.items()}
        return {"criteria": OPTIONS["criteria"].to_boxes(named)}
    found = {
        "judge": sides.judge,
        "human": [sides.human],
        "rater": sides.rater,
        "reviewed": [sides.reviewed],
        "swapped": [sides.swapped],
    }
    return {role: _spelled(role, [*filter(None, own)]) for role, own in found.items() if any(own)}


def _spelled(role: str, columns: Sequence[Field]) -> str | list[str]:
    return [one.name for one in columns] if OPTIONS[role].unit.repeats else columns[0].name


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
