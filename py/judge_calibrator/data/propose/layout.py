"""How the rows make up items, once it is known whose labels are where."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from judge_calibrator.answers import Answer
from judge_calibrator.data import cues
from judge_calibrator.data.headings import names_a_source, names_an_item
from judge_calibrator.data.propose import groups
from judge_calibrator.data.propose.candidates import MOST_OFFERED, Sides
from judge_calibrator.data.propose.joins import Joins, Key, Party
from judge_calibrator.data.propose.repeats import Repeats
from judge_calibrator.data.propose.survey import Field, Survey, spelled
from judge_calibrator.options.compound import split_kind
from judge_calibrator.spellings import listing, quote

_GROUPINGS = ("system", "criterion", "stratum", "split")
_IN_WORDS = {
    "criterion": "the criterion",
    "system": "the system",
    "judge_name": "the judge's name",
    "rater_name": "the rater's name",
    "": "mere repeats",
}

Scope = Mapping[str, Field]
"""By role, the columns that sort the rows."""


class _Sorting(NamedTuple):
    scope: Scope
    label: str = ""
    doubt: str = ""
    """What brought it up, beside the plain one."""
    guessed: Collection[str] = ()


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
        for scope, label, _, guesses in sortings:
            matches, unmatched = self._matches(scope)
            for match in matches:
                has_items = bool(match) or "id" in self._survey.given
                own = {role: one for role, one in scope.items() if has_items or role in _GROUPINGS}
                if self._sides.criteria:
                    own.pop("criterion", None)
                keywords = {role: one.name for role, one in own.items()} | match
                keywords |= self._descriptions([*own.values()], match.get("id", ()))
                answer = Answer(_in_turn(label, match.label), **keywords)
                guessed = [*guesses, *(match if unmatched else ())]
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
        found = self._by_repeats(scope) or self._by_place(scope) or [_Sorting(scope)]
        return [one for sorting in found + others for one in self._by_split(sorting)]

    def _is_free(self, column: Field) -> bool:
        return self._taken.isdisjoint(column.where.items())

    @cached_property
    def _repeats(self) -> list[Repeats]:
        survey, taken = self._survey, self._sides.columns
        return [Repeats(survey, party, self._own_id, taken) for party in self._parties]

    def _by_repeats(self, scope: dict[str, Field]) -> list[_Sorting]:
        """What tells an item's rows apart may name criteria, systems, judges or raters."""
        for repeats in self._repeats:
            key, columns = repeats.told_apart([*scope.values()])
            telling = [one for role, one in scope.items() if role not in ("stratum", "split")]
            why = (
                f"rows with the same {listing(one.name for one in key)} differ in "
                f"{listing(one.name for one in columns)}, which may name criteria, systems, "
                "judges or raters, or mere repeats."
            ) * bool(columns)
            roles = {
                one: self._roles(repeats, one, [*key, *telling, *columns], scope) for one in columns
            }
            # Systems differ in their human labels, and judges of the same items do not.
            system = None if "system" in self._survey.given else scope.get("system")
            key = key or (repeats.recurring(system) if system else ())
            others = [*key, *telling, *columns]
            if system and key and self._may_name("judge_name", repeats, system, others, scope):
                roles = {system: ["judge_name", "system"]} | roles
                why += f" {quote(system.name)} may name the judges, or the systems they judged."
            if roles:
                rest = {role: one for role, one in scope.items() if one not in roles}
                return _assigned(rest, roles, why.strip())
        return []

    def _roles(self, repeats: Repeats, column: Field, others: Key, scope: Scope) -> list[str]:
        """The likeliest first. The empty one leaves the rows as items of one cluster."""
        whose = ("judge_name", "rater_name")
        found = [role for role in whose if self._may_name(role, repeats, column, others, scope)]
        rest = ["criterion"] * (not self._sides.criteria) + ["system"]
        found += rest[::-1] if repeats.has_other_replies(column, others) else rest
        found = [role for role in found if role not in scope or len(scope[role].distinct) < 2]
        return ["", *found] if cues.orders_rows(column.heading) else [*found, ""]

    def _may_name(
        self, role: str, repeats: Repeats, column: Field, others: Key, scope: Scope
    ) -> bool:
        """Whether the column may name one side's judges or raters: the other side ignores it."""
        own, theirs = self._sides.verdicts, self._sides.labels
        if role == "rater_name":
            own, theirs = theirs, own
        if role in scope or len(own) != max(len(self._sides.criteria), 1) or not theirs:
            return False
        return all(repeats.is_blind_to(one, column, others) for one in theirs)

    def _by_place(self, scope: dict[str, Field]) -> list[_Sorting]:
        """Files or sheets that no column tells apart may each be a system's."""
        is_sorted = any(
            len(scope[role].distinct) > 1 for role in scope.keys() - {"stratum", "probe"}
        )
        if is_sorted or "system" in self._survey.given or not (place := self._place()):
            return []
        kind, do_recur = place.heading, self._own_id and self._repeats[0].recurring(place)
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

    def _by_split(self, plain: _Sorting) -> list[_Sorting]:
        """A data set has splits of its own, which say nothing of what the judge was tuned on."""
        if not (split := plain.scope.get("split")) or "split" in self._survey.given:
            return [plain]
        kinds = set(map(split_kind, split.distinct))
        if "holdout" in kinds and None not in kinds:
            return [plain]
        name = quote(split.name)
        why = f"{name} may say which labels the judge was tuned on, or be the data set's own."
        found = [
            _Sorting(scope, _in_turn(plain.label, label), plain.doubt or why, plain.guessed)
            for scope, label in (
                (plain.scope, f"{name} as the split"),
                (_without(plain.scope, "split"), "and none was used for tuning"),
            )
        ]
        return found[::-1] if kinds == {None} else found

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
        sides = self._sides
        used, verdicts = [*sides.columns, *scope, *own], sides.judge[:1] or sides.verdicts
        found = groups.descriptions(self._survey, used, verdicts)
        return {role: spelled(role, columns) for role, columns in found if columns}


def _assigned(scope: Scope, roles: Mapping[Field, Sequence[str]], why: str) -> list[_Sorting]:
    """Each column in one of its roles, and no two in the same."""
    found = []
    for chosen in product(*roles.values()):
        own = {role: one for role, one in zip(chosen, roles, strict=True) if role}
        if len(own) + chosen.count("") == len(roles):
            said = (
                f"{quote(one.name)} as {_IN_WORDS[r]}" for one, r in zip(roles, chosen, strict=True)
            )
            # Without its verdicts, the page asks.
            guessed = ("judge", "criteria", *own)
            found.append(_Sorting({**scope, **own}, ", ".join(said), why, guessed))
    return found[: MOST_OFFERED - 1] + found[MOST_OFFERED - 1 :][-1:]


def _in_turn(*labels: str) -> str:
    return ", ".join(filter(None, labels))


def _without(scope: Scope, role: str) -> dict[str, Field]:
    return {name: one for name, one in scope.items() if name != role}
