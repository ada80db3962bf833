"""The roles that exports bring, the questions that they leave, and the account of both."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from judge_calibrator.answers import Answer
from judge_calibrator.api.sources.codes import check_numeric_codes, with_codes
from judge_calibrator.api.sources.columns import (
    beside_verdicts,
    by_output,
    called_human,
    column_meant,
    columns_named,
    for_joining,
    holders,
    is_numeric,
    other_scores,
    people_of,
    values_in,
    with_columns_named,
)
from judge_calibrator.api.sources.passing import (
    check_peoples_answers,
    says_what_passes,
    with_passing,
)
from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.finding import file_names
from judge_calibrator.data.headings import names_an_item
from judge_calibrator.data.model import Dataset
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.read import Table
from judge_calibrator.read.table import REVIEWER_NOTE
from judge_calibrator.read.tools import with_pages_joined
from judge_calibrator.spellings import fold, listing, quote

if TYPE_CHECKING:
    from judge_calibrator.data.arrange.revised import Revised

_USERS_OWN = ("metadata.", "vars.", "data.")
_ASKED = ("user_input", "question", "input")
"""Files without ids join on what the system was asked."""
_MOST_CHOICES = 20


@frozen
class Sources:
    """Tables laid out to go together. Without an export among them, nothing is added or changed."""

    tables: Sequence[Table]
    judged: Sequence[Table] = ()
    """The tables that bring the verdicts. Any others bring the labels."""
    revision: "Revised | None" = None
    """The account of any files that were taken in as versions of the judge."""

    @staticmethod
    def of(tables: Sequence[Table], given: Roles) -> "Sources":
        if any(table.origin for table in tables):
            tables = with_columns_named(with_pages_joined(tables), given)
        if not any(table.origin for table in tables):
            return Sources(tables)
        chosen = given.judge and holders(tables, column_meant(tables, "judge", given.judge[0]))
        judges = [t for t in tables if t.origin and (t.origin.judges or other_scores(t))]
        judged = chosen or [t for t in judges if t.origin and not t.origin.for_labelling]
        judged = judged or [t for t in tables if not t.origin] or judges or list(tables)
        places = [place for place, table in enumerate(tables) if any(table is t for t in judged)]
        if len(places) < len(tables):
            tables = for_joining(tables, places)
        return Sources(tables, [tables[place] for place in places])

    def revised(self, given: Roles, is_drawn: bool) -> tuple["Sources", Roles]:
        """With the files of a run that was judged again as one, and the roles that follow."""
        if not (given.before or len(self.tables) > 1):
            return self, given
        if not (roles := self.roles(given)).judge:
            return self, given
        from judge_calibrator.data.arrange.revised import revised

        found = revised(self.tables, roles, is_drawn)
        if found.roles is roles:
            return self, given
        labelling = [*map(id, self._labelling)]
        judged = [table for table in found.tables if self.judged and id(table) not in labelling]
        return Sources(found.tables, judged, found), found.roles

    @property
    def _exports(self) -> list[Table]:
        return [table for table in self.judged if table.origin]

    @property
    def _labelling(self) -> list[Table]:
        return [table for table in self.tables if not any(table is t for t in self.judged)]

    def has_columns(self, given: Roles) -> bool:
        """Whether these roles need no other layout. Plain tables have no other."""
        names = (name for own in columns_named(given).values() for name in own)
        return not self.judged or all(holders(self.tables, name) for name in names)

    def roles(self, given: Roles) -> Roles:
        """The given roles, and the exports' own for the rest, where they leave no doubt."""
        if not self.judged:
            return given
        found = {
            role: [column_meant(self.tables, role, name) or name for name in names]
            for role, names in columns_named(given).items()
        }
        origins = [table.origin for table in self.judged if table.origin]
        judges = self._judge_columns()
        if len(judges) == 1 and all(origin.judges and not origin.doubt for origin in origins):
            found.setdefault("judge", [self._within(self.judged, judges[0])])
        if not found.keys() & {"human", "rater", "reviewed"}:
            found |= self._people(found.get("judge", []))
        found["id"] = self._ids(found.get("id", []))
        for role in ("system", "criterion"):
            if (
                all(role in t.columns for t in self.judged)
                and len(values_in(self.tables, role)) > 1
            ):
                found.setdefault(role, [role])
        shared = [origin.cluster for origin in origins] + [o.id for o in origins if self._repeats]
        for role, names in (("cluster", shared), ("text", ["output", "input"])):
            if held := [n for n in names if n and all(n in t.columns for t in self.judged)]:
                found.setdefault(role, [self._within(self.judged, held[0])])
        if reason := self._reason(found.get("judge", [])):
            found.setdefault("reason", [reason])
        if notes := self._notes([*found.get("human", []), *found.get("rater", [])]):
            found.setdefault("note", notes)
        parsed = vars(Roles.parse(**found))
        return replace(given, **{role: parsed[role] for role in found})

    def _reason(self, judges: Sequence[str]) -> str | None:
        """The column beside the first judge's verdicts or scores."""
        name = beside_verdicts(judges[0], "judge_reason") if judges else None
        is_held = name and any(name in table.columns for table in self._exports)
        return self._within(self.judged, name) if name and is_held else None

    def _notes(self, people: Sequence[str]) -> list[str]:
        """The columns beside these people's labels."""
        said = [f"{name.rpartition(':')[2].partition('.')[2]}." for name in people]
        return [
            name
            for name in dict.fromkeys(n for t in self.tables if t.origin for n in t.columns)
            for kind, _, criterion in [name.partition(".")]
            if kind == REVIEWER_NOTE
            and any(not criterion or one.startswith(f"{criterion}.") for one in said)
        ]

    def check(self, roles: Roles) -> None:
        """Ask for what the exports leave open."""
        origins = [table.origin for table in self.judged if table.origin]
        others = [name for table in self.judged for name in other_scores(table)]
        if not roles.judge and (options := self._judge_columns() or others):
            doubt = "".join({f" {origin.doubt}" for origin in origins if origin.doubt})
            choices = listing(options, most=_MOST_CHOICES)
            answers = _choices("judge", options)
            if len(options) > 1 and all(origin.by_output for origin in origins):
                label = f"{quote(options[-1])}, compared with the rest"
                answers.append(Answer(label, judge=options[::-1]))
            problem = f"choose the verdicts to report on, from {choices}.{doubt}"
            raise InputError(problem, "judge", answers)
        if not roles.judge and self.judged and self._labelling:
            raise InputError("choose the column that holds the judge's verdicts.", "judge")
        if not _has_labels(roles) and (field := self._unplaced_labels):
            wide = (by_output(table).origin for table in self._exports)
            names = list({name: 0 for origin in wide if origin for name in origin.judges})
            own = {"human": field, "criterion": "", "reason": ""}  # the last two are then columns
            answers = [Answer(quote(one), judge=one, **own) for one in names[:_MOST_CHOICES]]
            problem = f"say which criterion the labels in {quote(field)} are on."
            raise InputError(problem, "human", [*answers, Answer("Every one", human=field)])
        unpaired = any(o.unpaired and (o.people or o.for_labelling) for o in origins)
        if self.judged and (unpaired or self._labelling) and not _has_labels(roles):
            side = self._labelling or self.judged
            options = [name for table in side if table.origin for name in table.origin.people]
            options = options or [name for table in side for name in table.columns]
            choices = listing(options, most=_MOST_CHOICES)
            problem = f"choose the labels that go with the verdicts, from {choices}."
            raise InputError(problem, "human", _choices("human", options))

    def dataset(self, roles: Roles) -> Dataset:
        self.check(roles)
        check_peoples_answers(self.judged, self.tables, roles)
        check_numeric_codes(self._exports, self.tables, roles)
        dataset = self._build(self.with_passing(roles))
        dataset = self.revision.told(dataset) if self.revision else dataset
        origins = [origin for t in self.tables if (origin := t.origin or t.drawn_from)]
        if not origins:
            return dataset
        named = zip(file_names(self.tables), self.tables, strict=True)
        records = {file: table.origin.records for file, table in named if table.origin}
        readings = (*dict.fromkeys(self._readings(roles) if self.judged else ()), *dataset.readings)
        caveats = (one for origin in origins for one in origin.caveats)
        return replace(
            dataset,
            judge_setups={name: self._judge_setup(roles, name) for name in dataset.criteria},
            rows_read={**dataset.rows_read, **records},
            readings=readings,
            caveats=tuple(dict.fromkeys([*caveats, *dataset.caveats])),
            lone_criterion=None if roles.criterion else self._lone_criterion,
        )

    def _judge_setup(self, roles: Roles, criterion: str) -> dict[str, list[str]]:
        found: dict[str, set[str]] = {}
        judges = Rows(self.tables, roles).judges
        for place, column in judges[0].where.items() if judges else ():
            origin = self.tables[place].origin or self.tables[place].drawn_from
            # A judge's scores stand in a column beside its verdicts.
            verdicts = column.replace("judge_score", "judge", 1)
            for (name, on), setup in origin.judge_setups.items() if origin else ():
                if name == verdicts and fold(criterion) in ("", fold(on)):
                    for kind in setup if name == column else ["model"]:
                        found.setdefault(kind, set()).update(setup[kind])
        return {kind: sorted(named) for kind, named in found.items() if named}

    @property
    def _lone_criterion(self) -> str | None:
        if not (self.judged and all(t.origin and "criterion" in t.columns for t in self.judged)):
            return None
        columns = (t.columns["criterion"] for t in self.tables if "criterion" in t.columns)
        names = {name for column in columns for name in column.values}
        return names.pop() if len(names) == 1 else None

    def _build(self, roles: Roles) -> Dataset:
        """A lone criterion is not reported by name, but its name tells which way is good."""
        if not self._lone_criterion or roles.criterion or says_what_passes(self.judged, roles):
            return build_dataset(self.tables, roles)
        named = build_dataset(self.tables, replace(roles, criterion="criterion"))
        (items,) = named.criteria.values()
        used = {role: names for role, names in named.columns.items() if role != "criterion"}
        return replace(named, criteria={"": items}, roles=roles, columns=used)

    def with_passing(self, roles: Roles) -> Roles:
        return with_passing(self._exports, with_codes(self._exports, self.tables, roles))

    def overridden(self, roles: Roles) -> bool:
        """Whether any label in use was given by overriding the judge."""
        return bool(self.judged and _has_labels(roles)) and any(
            (origin := self.tables[place].origin) and name in origin.overrides
            for pick in Rows(self.tables, roles).human_side
            for place, name in pick.where.items()
        )

    def _readings(self, roles: Roles) -> Iterator[str]:
        for file, table in zip(file_names(self.tables), self.tables, strict=True):
            if table.origin:
                criteria = sorted(values_in([table], "criterion"))
                on = f", on {listing(criteria)}" * bool(criteria)
                yield f"{file} was recognised as an export of {table.origin.tool}{on}."
                yield from table.origin.notes
        people = people_of(roles)
        if people:
            yield f"The human labels are those in {listing(people)}."
        for name in called_human(self.tables) if people else ():
            if not any(one.endswith(name) for one in people):
                yield f"{quote(name)} may hold human labels too. It is used if you choose it."
        if self._repeats and self._labelling:
            if "repeat" in roles.id and values_in(self._labelling, "repeat") == {"1"}:
                yield (
                    "Each label was taken to be about its item's first repeat. If it is about "
                    'another, give the labels a column "repeat".'
                )
        elif self._repeats and any(name.startswith(_USERS_OWN) for name in people):
            yield "A label kept with the test stands on each repeat, though their outputs differ."

    @property
    def _repeats(self) -> bool:
        return len(values_in(self._exports, "repeat")) > 1

    @property
    def _unplaced_labels(self) -> str | None:
        """A field of people's labels that stands beside every one of several criteria."""
        if self._labelling or any(t.origin.people for t in self.judged if t.origin):
            return None
        called = called_human(self._exports)
        is_spread = len(called) == 1 and len(values_in(self._exports, "criterion")) > 1
        return called[0] if is_spread else None

    def _judge_columns(self) -> list[str]:
        return list({name: 0 for t in self.judged if t.origin for name in t.origin.judges})

    def _within(self, side: Sequence[Table], name: str) -> str:
        """FILE:COL, where a file on the other side has a column of this name too."""
        if len(side) > 1 or len(holders(self.tables, name)) < 2:
            return name
        named = zip(file_names(self.tables), self.tables, strict=True)
        return next(f"{file}:{name}" for file, table in named if table is side[0])

    def _people(self, judge: Sequence[str]) -> dict[str, list[str]]:
        side = self._labelling or self.judged
        origins = [table.origin for table in side if table.origin]
        questions: dict[str, dict[str, None]] = {}
        for origin in origins:
            for question, names in origin.people.items():
                questions.setdefault(question, {}).update(dict.fromkeys(names))
        if not questions:
            called = called_human(side)
            is_plain = len(called) == 1 and not self._unplaced_labels
            return {"human": [self._within(side, called[0])]} if is_plain else {}
        criteria = values_in(self.judged, "criterion") | {name.partition(".")[2] for name in judge}
        fitting = [name for name in questions if name.partition(".")[2] in criteria]
        if not fitting and (self._labelling or "human" in questions or not self._judge_columns()):
            fitting = list(questions)
        if len(fitting) > 1 and judge:  # a judge that says pass or fail gives no rating
            numeric = is_numeric(self.judged, judge[:1])
            fitting = [name for name in fitting if is_numeric(side, questions[name]) == numeric]
        if len(fitting) != 1:
            return {}
        found: dict[str, list[str]] = {}
        for name in questions[fitting[0]]:
            found.setdefault(name.partition(".")[0], []).append(self._within(side, name))
        return found

    def _ids(self, given: Sequence[str]) -> list[str]:
        """A file that has none of the given ids keeps its own, so one name is enough for a join."""
        own: dict[str, list[str]] = {}
        for file, table in zip(file_names(self.tables), self.tables, strict=True):
            if not any(table is t for name in given for t in holders(self.tables, name)):
                names = [table.origin.id] if table.origin else _keys(table)
                counter = table.origin and table.origin.id != "id" and self._labelling
                own[file] = names if len(names) == 1 and not counter else []
        if not all(own.values()):
            shared = [name for name in _ASKED if all(name in t.columns for t in self.tables)]
            if given or not (shared and self._labelling):
                return list(given)
            return [shared[0], *["repeat"] * self._repeats]
        names = list({name: 0 for names in own.values() for name in names})
        ids = [*given, *(f"{file}:{name}" for file, (name,) in own.items())]
        if not given and len(names) == 1:
            ids = names
        by_own_id = any(name.rpartition(":")[2] == "id" for name in ids)
        if self._labelling and self._repeats and by_own_id:
            ids.append("repeat")
        elif not self._labelling and len(values_in(self.tables, "task")) > 1 and not given:
            ids.append("task")  # each of Inspect's tasks numbers its samples from 1
        return ids


def _keys(plain: Table) -> list[str]:
    of_traces = [name for name in ("gen_ai.response.id", "span_id") if name in plain.columns]
    return list(filter(names_an_item, plain.columns)) or of_traces[:1]


def _choices(role: str, columns: Sequence[str]) -> list[Answer]:
    return [Answer(quote(name), **{role: name}) for name in columns[:_MOST_CHOICES]]


def _has_labels(roles: Roles) -> bool:
    return bool(roles.human or roles.rater or roles.reviewed)
