"""Labels from elsewhere, read under the run's own columns. They only ever train the predictor."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from judge_calibrator import stored
from judge_calibrator.answers import Answer, listed
from judge_calibrator.api.drawn import bring_back, placed, recorded_layout
from judge_calibrator.api.sources import Sources, load_tables
from judge_calibrator.api.sources.proposal import likeliest
from judge_calibrator.data.arrange import arranged, with_implied
from judge_calibrator.data.copies import RELATED_ROWS
from judge_calibrator.data.finding import find_column
from judge_calibrator.data.model import Dataset, Items
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.record import KIND, DrawRecord
from judge_calibrator.options import COLUMNS, PARTS, among
from judge_calibrator.options.declared import LabelColumns
from judge_calibrator.read import Table
from judge_calibrator.read.folders import opened
from judge_calibrator.spellings import fold, listing

Elsewhere = Sequence[Table | DrawRecord]
_OF_LABELS = among(LabelColumns)
_OF_THIS_RUN = {"stratum": None, "split": None, "overlap": None}


def read(data: object, chosen: Mapping[str, Any]) -> Elsewhere:
    """`data` is whatever a report takes, and `chosen` has the report's parsed keywords."""
    try:
        paths, others = stored.among(sources := opened(data), KIND)
        records = [DrawRecord.read(path) for path in paths]
        parts = recorded_layout(records) | {n: chosen[n] for n in PARTS if n in chosen}
        return [*load_tables(others if records else sources, parts), *records]
    except InputError as error:
        raise of_earlier(error.problem) from None


def with_earlier(dataset: Dataset, found: Elsewhere, layout: Mapping[str, Any]) -> Dataset:
    if any(items.question for items in dataset.criteria.values()):
        return dataset  # Its answer may settle the earlier labels too.
    return replace(dataset, earlier=labelled_items(found, dataset.roles, layout, dataset.criteria))


def labelled_items(
    found: Elsewhere,
    roles: Roles,
    layout: Mapping[str, Any],
    run: Mapping[str, Items],
) -> dict[str, Items]:
    """For each of the run's criteria that they have labels on."""
    try:
        theirs = {fold(name): one for name, one in _criteria(found, roles, layout).items()}
    except InputError as error:
        raise of_earlier(error.problem) from None
    if len(run) == 1 == len(theirs) and not (next(iter(run)) and next(iter(theirs))):
        theirs = dict(zip(map(fold, run), theirs.values(), strict=True))
    kept = {name: own for name in run if (own := theirs.get(fold(name))) and own.labels}
    if not kept:
        raise of_earlier("it has no human labels" + f" on {listing(run)}" * (len(run) > 1) + ".")
    for name, items in kept.items():
        if items.question:
            raise of_earlier(items.question.reason)
        if run[name].labels and _kind(items) != _kind(run[name]):
            raise of_earlier("its labels are of another kind than this run's.")
    return kept


def _criteria(found: Elsewhere, roles: Roles, layout: Mapping[str, Any]) -> Mapping[str, Items]:
    records = [one for one in found if isinstance(one, DrawRecord)]
    tables, drawn = bring_back(placed([t for t in found if isinstance(t, Table)]), records, {})
    given = vars(roles) | _OF_THIS_RUN | {"confirm": [*roles.confirm, RELATED_ROWS]}
    if layout.get("criteria") and not drawn:
        tables, implied = arranged(tables, {"criteria": layout["criteria"]})
        given = with_implied(given | dict.fromkeys(implied), implied)
    sources = Sources.of(tables, roles)
    own: dict[str, Any] = {role: _present(sources.tables, given[role]) for role in COLUMNS}
    if len(own["judge"]) < len(roles.judge):
        raise InputError(f"it needs the same judges as this run: {listing(roles.judge)}.")
    if drawn or not any(map(own.get, _OF_LABELS)):
        labels = drawn or likeliest(Sources.of(tables, Roles()))
        own |= {role: labels.get(role) for role in _OF_LABELS}
    return sources.dataset(sources.roles(Roles.parse(**given | own))).criteria


def _present(tables: Sequence[Table], references: object) -> list[str]:
    """A column that the run's file is named for goes by its own name here."""
    found = []
    for reference in listed(references):
        for name in dict.fromkeys([reference, reference.rpartition(":")[2]]):
            with suppress(InputError):
                find_column(tables, "", name)
                found.append(name)
                break
    return found


def _kind(items: Items) -> tuple[bool, ...]:
    return bool(items.passing), bool(items.classes.points), bool(items.sides)


def of_earlier(problem: str) -> InputError:
    return InputError(problem, "earlier", [Answer("Leave the earlier labels out", earlier=None)])
