"""An export as a table with plain column names.

Judges and raters get columns, never rows, so no choice of roles can count an output twice.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from judge_calibrator.read.assemble import assemble
from judge_calibrator.read.cells import spell_value
from judge_calibrator.read.nesting import Nesting
from judge_calibrator.read.records import Record, RecordColumns
from judge_calibrator.read.table import REVIEWER_NOTE, Origin, Table
from judge_calibrator.read.tools.export import OTHER_SCORES, Export, Label, Output, Verdict

NOT_JUDGED = "no judge or person has scored it"

_Said = TypeVar("_Said", Verdict, Label)
_BATCH = 4096
# A model may be named by its address, where these parts can hold a key.
_SECRETS = re.compile(r"(?<=//)[^/]*@|\?.*")
_RESERVED = frozenset(
    {"id", "repeat", "system", "criterion", "input", "output", "human", "rater"}
    | {"judge", "judge_score", "judge_reason", "judge_error", "unjudged", REVIEWER_NOTE}
)


def tabulate(export: Export, name: str, by_output: bool = False) -> Table:
    """A row per output and criterion; or per output, with the criterion in the columns' names.

    The second is also the layout where the user must say which scores to compare.
    """
    cast = _Cast(export, by_output)
    left_out = {reason: list(rows) for reason, rows in export.left_out.items()}
    numbers: list[int] = []

    def records() -> Iterator[Record]:
        turns: Counter[tuple[str, str]] = Counter()
        for output in export.outputs:
            turns[output.id, output.system] += 1
            if not (parts := cast.cells(output)):
                left_out.setdefault(NOT_JUDGED, []).extend(output.rows)
            own = {
                export.id_column: output.id,
                "repeat": output.repeat or turns[output.id, output.system],
                "system": output.system,
            }
            text = {"input": output.input, "output": output.output, "unjudged": output.unjudged}
            for part in parts:
                numbers.append(output.rows[0])
                yield _filled(own) | part | _filled(text) | _own_fields(output) | output.background

    columns, pending = RecordColumns(), records()
    while batch := list(islice(pending, _BATCH)):
        columns.add_records(batch)
    stored, earlier = columns.finish(), export.earlier
    places = {row for output in export.outputs for row in output.rows}
    origin = Origin(
        tool=export.tool,
        records=len(places.union(*left_out.values())),
        id=export.id_column,
        cluster=export.cluster,
        judges=list(cast.judge_columns),
        people={criterion: list(names) for criterion, names in cast.people_columns.items()},
        overrides=cast.override_columns,
        doubt=export.doubt,
        unpaired=cast.unpaired,
        for_labelling=export.for_labelling,
        notes=[*_errors(export), *_unjudged(export), *export.notes],
        caveats=export.caveats,
        passing=export.passing,
        inverted=export.inverted,
        pages=export.pages,
        by_output=None if cast.by_output else partial(tabulate, export, name, True),
        earlier_reading=(lambda: tabulate(earlier(), name)) if earlier else None,
        judge_setups={key: _setup(said) for key, said in cast.setups.items()},
    )
    unreadable = {reason: np.array(rows, np.int32) for reason, rows in left_out.items()}
    table = assemble(name, stored, np.array(numbers, np.int32), unreadable, origin=origin)
    background = {name for output in export.outputs for name in output.background}
    return replace(table, nesting=Nesting(derived=background & table.columns.keys()))


class _Cast:
    """Who speaks on which criterion, and so which columns there are."""

    def __init__(self, export: Export, by_output: bool) -> None:
        verdicts = [verdict for output in export.outputs for verdict in output.verdicts]
        labels = [label for output in export.outputs for label in output.labels]
        judges = {name: {v.judge for v in own} - {""} for name, own in _by_criterion(verdicts)}
        labelled = dict(_by_criterion(labels))
        others = any(n.startswith(OTHER_SCORES) for out in export.outputs for n in out.fields)
        apart = bool(labelled and judges.keys().isdisjoint(labelled)) if judges else others
        self.unpaired = export.unpaired or apart
        self.by_output = by_output or self.unpaired or not (judges or labelled)
        self._criteria = list(judges | labelled)
        self._several_judges = any(len(names) > 1 for names in judges.values())
        self._several_raters = len({label.rater for label in labels if label.value is not None}) > 1
        self.judge_columns: dict[str, None] = {}
        self.people_columns: dict[str, dict[str, None]] = {}
        self.override_columns: set[str] = set()
        self.setups: dict[tuple[str, str], set[tuple[str, str]]] = {}

    def cells(self, output: Output) -> list[Record]:
        """What is said of an output, as one record for each of its rows."""
        parts: dict[str, Record] = {}
        for criterion, verdicts in _by_criterion(output.verdicts):
            parts[criterion] = self._verdicts(criterion, verdicts)
        for criterion, labels in _by_criterion(output.labels):
            part = parts.setdefault(criterion, {})
            if given := [label for label in labels if label.value is not None]:
                part |= self._labels(criterion, given)
            part |= _filled({self._name(REVIEWER_NOTE, criterion): self._notes(labels)})
        if self.by_output:
            return [{name: cell for part in parts.values() for name, cell in part.items()}]
        if not parts and len(self._criteria) == 1:
            parts[self._criteria[0]] = {}
        return [{"criterion": criterion} | part for criterion, part in parts.items()]

    def _name(self, kind: str, criterion: str, who: str = "") -> str:
        name = ".".join(filter(None, (kind, criterion * self.by_output, who)))
        return " ".join(name.split())

    def _verdicts(self, criterion: str, verdicts: Sequence[Verdict]) -> Record:
        by_judge: dict[str, list[Verdict]] = {}
        for verdict in verdicts:
            by_judge.setdefault(verdict.judge * self._several_judges, []).append(verdict)
        cells: Record = {}
        for judge, own in by_judge.items():
            verdict, column = _settled(own), self._name("judge", criterion, judge)
            self.judge_columns[column] = None
            self.setups.setdefault((column, criterion), set()).update(
                (one.model or one.judge, spell_value(one.threshold)) for one in own
            )
            cells[column] = None if verdict.error else verdict.value
            more = {
                "judge_score": None if verdict.error else verdict.score,
                "judge_reason": verdict.reason,
                "judge_error": verdict.error,
            }
            cells |= {self._name(kind, criterion, judge): v for kind, v in _filled(more).items()}
        return cells

    def _notes(self, labels: Sequence[Label]) -> str:
        notes = (
            f"{one.rater}: " * bool(self._several_raters and one.rater) + spell_value(one.note)
            for one in labels
            if one.note
        )
        return "\n".join(dict.fromkeys(notes))

    def _labels(self, criterion: str, labels: Sequence[Label]) -> Record:
        said: dict[str, list[Label]] = {}
        for label in labels:
            if self._several_raters:
                rater = self._name("rater", criterion, label.rater or "unnamed")
                said.setdefault(rater, []).append(label)
        in_use = list(said)
        finals = [label for label in labels if label.final]
        if finals or self.by_output or not self._several_raters:
            human = self._name("human", criterion)
            said[human] = finals or list(labels)
            if finals or not self._several_raters:
                in_use.append(human)
        people = self.people_columns.setdefault(self._name("human", criterion), {})
        people.update(dict.fromkeys(in_use))
        self.override_columns.update(n for n, own in said.items() if any(x.override for x in own))
        return {
            name: own[0].value if _alike(label.value for label in own) else "disputed"
            for name, own in said.items()
        }


def _setup(said: set[tuple[str, str]]) -> dict[str, set[str]]:
    return {
        "model": {_SECRETS.sub("", model) for model, _ in said if model},
        "threshold": {threshold for _, threshold in said if threshold},
    }


def _by_criterion(said: Iterable[_Said]) -> Iterable[tuple[str, list[_Said]]]:
    found: dict[str, list[_Said]] = {}
    for one in said:
        found.setdefault(one.criterion, []).append(one)
    return found.items()


def _settled(verdicts: Sequence[Verdict]) -> Verdict:
    """A judge that was run again on an output counts once, unless it contradicts itself."""
    given = [verdict for verdict in verdicts if not verdict.error] or verdicts[-1:]
    if len(given) == 1 or _alike(verdict.value for verdict in given):
        return given[-1]
    return given[-1]._replace(error="The judge gave several different verdicts.")


def _alike(values: Iterable[Any]) -> bool:
    return len({spell_value(value).casefold() for value in values}) == 1


def _filled(cells: Record) -> Record:
    return {name: cell for name, cell in cells.items() if cell is not None and cell != ""}


def _own_fields(output: Output) -> Record:
    """A field of the user's never takes the place of one of ours."""
    return {
        f"data.{name}" if name.partition(".")[0].casefold() in _RESERVED else name: value
        for name, value in output.fields.items()
    }


def _errors(export: Export) -> list[str]:
    count = sum(bool(verdict.error) for output in export.outputs for verdict in output.verdicts)
    calls = "1 call" if count == 1 else f"{count:,} calls"
    return [f"{calls} of the judge ended in an error, which is neither pass nor fail."][:count]


def _unjudged(export: Export) -> Iterator[str]:
    reasons = Counter(output.unjudged for output in export.outputs if output.unjudged)
    for reason, count in reasons.items():
        outputs = "1 output has" if count == 1 else f"{count:,} outputs have"
        yield f"{outputs} no verdict because {reason}, which is no error of the judge."
