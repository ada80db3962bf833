"""How the rows make up items, once it is known whose labels are where."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from judge_calibrator.answers import Answer
from judge_calibrator.data.codes import Codes, bound, combine, distinct, first_of
from judge_calibrator.data.headings import names_a_source, names_an_item
from judge_calibrator.data.keys import exact_key
from judge_calibrator.data.propose import groups
from judge_calibrator.data.propose.candidates import MOST_OFFERED, Sides
from judge_calibrator.data.propose.joins import Joins, Party
from judge_calibrator.data.propose.survey import Field, Survey, spelled
from judge_calibrator.options.compound import split_kind
from judge_calibrator.spellings import listing, quote

_GROUPINGS = ("system", "criterion", "stratum", "split")
_FEWEST_ALIKE = 10

Scope = Mapping[str, Field]
"""By role, the columns that sort the rows."""


class _Sorting(NamedTuple):
    scope: Scope
    label: str = ""
    doubt: str = ""
    """What brought it up, beside the plain one."""


class Way(NamedTuple):
    answer: Answer
    doubts: Sequence[str]
    guessed: Collection[str]
    judges: Field | None
    """The column that names each row's judge."""


class Layout:
    def __init__(self, survey: Survey, sides: Sides, named: Scope) -> None:
        self._survey, self._sides = survey, sides
        self._taken = {place for one in sides.columns for place in one.where.items()}
        sizes = {"rater_name": len(sides.labels), "judge_name": len(sides.verdicts)}
        each = max(len(sides.criteria), 1)
        self._named = {role: one for role, one in named.items() if sizes[role] == each}

    def ways(self) -> list[Way]:
        """The likeliest first."""
        found, sortings = [], self._sortings()[:MOST_OFFERED]
        doubt = next(filter(None, (one.doubt for one in sortings)), "")
        for scope, label, _ in sortings:
            matches, unmatched = self._matches(scope)
            for match in matches:
                has_items = bool(match) or "id" in self._survey.given
                own = {role: one for role, one in scope.items() if has_items or role in _GROUPINGS}
                if self._sides.criteria:
                    own.pop("criterion", None)
                keywords = {role: one.name for role, one in own.items()} | match
                keywords |= self._descriptions([*own.values()], match.get("id", ()))
                answer = Answer(", ".join(filter(None, [label, match.label])), **keywords)
                guessed = [*match] if unmatched else []
                found.append(Way(answer, [doubt, unmatched], guessed, scope.get("judge_name")))
        return found

    @cached_property
    def _parties(self) -> list[Party]:
        """One, if every file has the verdicts. Otherwise files go by whose columns they have."""
        sides, every = self._sides, range(len(self._survey.tables))
        if sides.verdicts and len(sides.verdicts[0].where) == len(every):
            return [every]
        found: dict[tuple[bool, ...], list[int]] = {}
        columns = sides.columns
        for index in every:
            found.setdefault(tuple(index in one.where for one in columns), []).append(index)
        return [found[holds] for holds in sorted(found, reverse=True)]

    @cached_property
    def _own_id(self) -> list[Field]:
        survey = self._survey
        called = survey.headed(names_an_item) + survey.headed(names_a_source)
        return survey.given.get("id") or called[:1]

    def _sortings(self) -> list[_Sorting]:
        scope, others = dict(self._named), []
        candidates = {
            role: [one for one in groups.groupings(self._survey, role) if self._is_free(one)]
            for role in _GROUPINGS
        }
        scope |= {role: own[0] for role, own in candidates.items() if own}
        if self._sides.verdicts and (probe := groups.probe(self._survey)):
            scope["probe"] = probe
        for role, own in candidates.items():
            why = f"{listing(one.name for one in own)} could each name the {role}."
            others += [
                _Sorting(scope | {role: one}, f"{quote(one.name)} as the {role}", why)
                for one in own[1:]
            ]
        doubted = self._by_judge(scope) or self._by_place(scope) or self._by_split(scope)
        return (doubted or [_Sorting(scope)]) + others

    def _is_free(self, column: Field) -> bool:
        return self._taken.isdisjoint(column.where.items())

    def _by_judge(self, scope: dict[str, Field]) -> list[_Sorting]:
        """Systems differ in their human labels, and judges of the same items do not."""
        system, sides = scope.get("system"), self._sides
        if not system or "system" in self._survey.given or "judge_name" in scope:
            return []
        if len(sides.judge) != 1 or not sides.labels or not self._recur(system):
            return []
        is_beside = not sides.labels[0].where.keys().isdisjoint(system.where)
        if is_beside and not self._go_with_ids(sides.labels[0]):
            return []
        name = quote(system.name)
        why = f"{name} may name the systems that were judged, or the judges."
        as_judge = _without(scope, "system") | {"judge_name": system}
        return [
            _Sorting(as_judge, f"{name} as the judge's name", why),
            _Sorting(scope, f"{name} as the system"),
        ]

    def _by_place(self, scope: dict[str, Field]) -> list[_Sorting]:
        """Files or sheets that no column tells apart may each be a system's."""
        is_sorted = any(
            len(scope[role].distinct) > 1 for role in scope.keys() - {"stratum", "probe"}
        )
        if is_sorted or "system" in self._survey.given or not (place := self._place()):
            return []
        kind, do_recur = place.heading, self._recur(place)
        are_parts = len(self._parties) > 1 or (self._own_id and kind != "sheet")
        if are_parts and not do_recur:
            return []
        why = f"each {kind} may hold a system of its own."
        found = [
            _Sorting(scope | {"system": place}, f"a system in each {kind}", why),
            _Sorting(scope, "as one run"),
        ]
        if kind == "sheet" and not self._sides.criteria:
            found.append(_Sorting(scope | {"criterion": place}, "a criterion in each sheet"))
        return found if do_recur or kind == "sheet" else found[::-1]

    def _place(self) -> Field | None:
        """The file, folder or sheet, if the verdicts are in several and the labels in the same."""
        survey, judged = self._survey, self._parties[0]
        if len(self._parties) == 1 and any(
            len(one.where) < len(judged) for one in self._sides.labels
        ):
            return None
        for column in (
            one for one in survey.columns if survey.is_place(one) and survey.is_free(one)
        ):
            ours, *theirs = (set(column.within(party).distinct) for party in self._parties)
            if len(ours) > 1 and all(own <= ours for own in theirs):
                return column
        return None

    def _by_split(self, scope: dict[str, Field]) -> list[_Sorting]:
        """A data set has splits of its own, which say nothing of what the judge was tuned on."""
        if not (split := scope.get("split")) or "split" in self._survey.given:
            return []
        kinds = set(map(split_kind, split.distinct))
        if "holdout" in kinds and None not in kinds:
            return []
        name = quote(split.name)
        why = f"{name} may say which labels the judge was tuned on, or be the data set's own."
        found = [
            _Sorting(scope, f"{name} as the split", why),
            _Sorting(_without(scope, "split"), "and none was used for tuning"),
        ]
        return found[::-1] if kinds == {None} else found

    def _codes(self, column: Field, at: Codes) -> Codes:
        return exact_key(self._survey.rows, column.pick).codes[at]

    def _recur(self, column: Field) -> bool:
        """Whether many of the verdicts' ids come up under several of this column's values."""
        if not self._own_id or len(column.distinct) < 2:
            return False
        at = self._survey.rows.of_tables(self._parties[0])
        ids, under = (
            combine([self._codes(one, at) for one in self._own_id]),
            self._codes(column, at),
        )
        return bool(4 * (first_of(ids, under, bound(ids))[ids] != under).sum() >= len(at))

    def _go_with_ids(self, labels: Field) -> bool:
        """Whether rows with one id always have one label."""
        at = (~exact_key(self._survey.rows, labels.pick).empty).nonzero()[0]
        if len(at) < _FEWEST_ALIKE or len(labels.values) < 2:
            return False
        items = combine([self._codes(one, at) for one in self._own_id])
        count = len(distinct(items))
        are_alike = len(distinct(combine([items, self._codes(labels, at)]))) == count
        return are_alike and len(at) - count >= _FEWEST_ALIKE

    def _matches(self, scope: Scope) -> tuple[list[Answer], str]:
        """The ways to say which rows are one item, and any reason to ask."""
        if "id" in self._survey.given:
            return [Answer("")], ""
        telling = [one for role, one in scope.items() if role not in ("stratum", "split")]
        joins = Joins(self._survey, self._parties, telling, self._sides.columns)
        if len(self._parties) > 1:
            found, doubt = joins.offers()
            return found or [Answer("")], doubt
        is_long = scope.keys() & {"judge_name", "rater_name"}
        ids = (is_long and joins.within_one()) or self._own_id
        return [Answer("", id=spelled("id", ids)) if ids else Answer("")], ""

    def _descriptions(self, scope: Sequence[Field], ids: Collection[str]) -> dict[str, Any]:
        own = [one for one in self._survey.columns if one.name in ids]
        found = groups.descriptions(self._survey, [*self._sides.columns, *scope, *own])
        return {role: spelled(role, columns) for role, columns in found if columns}


def _without(scope: Scope, role: str) -> dict[str, Field]:
    return {name: one for name, one in scope.items() if name != role}
