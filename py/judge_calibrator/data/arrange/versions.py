"""Files that hold one run as versions of the judge scored it, and which came first."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from judge_calibrator.answers import Answer, listed
from judge_calibrator.data.arrange.matching import Match, as_versions, named
from judge_calibrator.data.copies import RELATED_ROWS
from judge_calibrator.data.finding import file_names, files_called, find_column
from judge_calibrator.data.headings import in_order_of_versions, names_a_verdict, side_of
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.options import COLUMNS
from judge_calibrator.read import Table
from judge_calibrator.read.derived import stacked
from judge_calibrator.spellings import fold, quote

MOST_VERSIONS = 6
_FEWEST_ALIKE, _ALIKE = 20, 0.4
"""Without outputs, files that share ids may be one run only if so many verdicts have this kappa."""
_MOST_REWRITTEN = 0.1
"""Of the rows. Where more have other text under the same id, it is the system that changed."""


class Versions(NamedTuple):
    earlier: Table
    column: str
    """Its verdicts."""
    revised: Table
    others: Sequence[Table]
    places: Sequence[int]
    """Where they all stood among the tables."""


def labels_in(table: Table, roles: Roles) -> int:
    columns = (table.columns[name] for name in named(table, roles, "human", "rater"))
    return sum(int(np.array([*map(bool, own)], np.bool_)[codes].sum()) for codes, own in columns)


def versions_in(tables: Sequence[Table], roles: Roles, is_drawn: bool) -> Versions | None:
    """With `is_drawn`, the first table is the run of a draw. Raises if their order is not plain."""
    holders = find_column(tables, "judge", roles.judge[0]).where
    judged = [at for at in holders if len(tables[at].row_numbers)]
    if roles.before and (found := _as_named(tables, judged, roles)):
        return found
    if not (is_drawn and len(judged) > 1):
        judged = [] if roles.before else _in_order(tables, judged, roles)
    elif _by_names(*(tables[at] for at in judged))[-1:] == [0]:  # The draw came after the revision.
        *older, before, drawn = (judged[at] for at in _by_names(*(tables[at] for at in judged)))
        judged = [before, *older, drawn]
    if not judged:
        return None if roles.before else _in_two_folders(tables, [*holders], roles)
    *others, revised = _oldest_first([tables[at] for at in judged[1:]])
    return Versions(tables[judged[0]], holders[judged[0]], revised, others, judged)


def _in_two_folders(
    tables: Sequence[Table], judged: Sequence[int], roles: Roles
) -> Versions | None:
    folders: dict[str, list[Table]] = {}
    for at in judged:
        folders.setdefault(tables[at].name.rpartition("/")[0], []).append(tables[at])
    if len(folders) != 2 or len(judged) == 2 or "" in folders:
        return None
    whole = [replace(stacked(own), name=folder) for folder, own in folders.items()]
    if not (order := _in_order(whole, (0, 1), roles)):
        return None
    return _as_named(tables, judged, replace(roles, before=(whole[order[0]].name,)))


def _by_names(*tables: Table) -> list[int]:
    return in_order_of_versions(
        [one.name.removesuffix(PurePath(one.name).suffix) for one in tables]
    )


def _oldest_first(tables: Sequence[Table]) -> Sequence[Table]:
    """By their names, or else as given."""
    return [tables[at] for at in _by_names(*tables)] or tables


def with_one_version(tables: Sequence[Table], given: Roles) -> tuple[Sequence[Table], Roles]:
    """To propose columns from: of a run that was judged again, the file with the most labels."""
    if not 1 < len(tables) <= MOST_VERSIONS + 1:
        return tables, given
    sides = {name: side_of(name) for table in tables for name in table.columns}
    verdicts = [name for name, side in sides.items() if side == "judge"]
    verdicts = verdicts or [*filter(names_a_verdict, sides)]
    people = [name for name, side in sides.items() if side in ("human", "rater")]
    roles = replace(given, judge=given.judge or (*verdicts,), rater=given.rater or (*people,))
    judged = [at for at, table in enumerate(tables) if named(table, roles, "judge")]
    is_named = any(files_called(tables, name.partition(":")[0]) for name in given.before)
    versions = judged if is_named else alike(tables, judged, roles)
    own = [tables[at] for at in versions]
    if own and not (is_named or _by_names(*own) or Match(own[0], own[1], roles).outputs):
        versions = ()  # Ids alone may as well be shared by systems, or by a file of labels.
    kept = max(versions, key=lambda at: labels_in(tables[at], roles), default=None)
    left = [table for at, table in enumerate(tables) if at == kept or at not in versions]
    return left, replace(given, before=()) if versions else given


def alike(tables: Sequence[Table], judged: Sequence[int], roles: Roles) -> Sequence[int]:
    """These tables, if each is the first one judged again, and no role tells them apart."""
    return judged if _matches(tables, judged, roles) else ()


def _matches(tables: Sequence[Table], judged: Sequence[int], roles: Roles) -> Sequence[Match]:
    if not 1 < len(judged) <= MOST_VERSIONS or RELATED_ROWS in roles.confirm:
        return ()
    first, *rest = (tables[at] for at in judged)
    given = {fold(name) for role in COLUMNS for name in listed(getattr(roles, role))}
    if given & {*first.places}:
        return ()
    small, *_, large = sorted((first, *rest), key=lambda table: len(table.row_numbers))
    size, labels = len(small.row_numbers), labels_in(small, roles)
    is_a_part = size * (1 if labels >= size else 2) < len(large.row_numbers)
    if labels and is_a_part and not _by_names(first, *rest):
        return ()  # A labelled file beside its run.
    matches = (_match(first, other, roles) for other in rest)
    found = [*takewhile(lambda match: _may_be_versions(match, roles), matches)]
    return found if len(found) == len(rest) else ()


def is_judged_again(first: Table, other: Table, roles: Roles) -> bool:
    return _may_be_versions(_match(first, other, roles), roles)


def _may_be_versions(match: Match, roles: Roles) -> bool:
    """Only the same outputs make that certain."""
    first, other = match.ours, match.theirs
    verdicts = [name for name in named(match.ours, roles, "judge") if name in match.shared]
    pairs = map(match.side_by_side, verdicts if verdicts and match.is_one_run else ())
    # A verdict that one file merely lacks is no other verdict.
    changed = next(((a, b) for a, b in pairs if ((a != b) & (a > 0) & (b > 0)).any()), None)
    if not changed or match.rewritten > _MOST_REWRITTEN:
        return False
    if match.outputs:
        return True
    if labels_in(first, roles) and labels_in(other, roles):
        people = (n for n in named(match.ours, roles, "human", "rater") if n in match.shared)
        if not all(np.array_equal(*match.side_by_side(name)) for name in people):
            return False  # Each was labelled by itself, as systems or periods are.
    if _by_names(first, other):
        return True
    ours, theirs = changed
    size = int(max(ours.max(), theirs.max())) + 1
    shares = [np.bincount(codes, minlength=size) / len(codes) for codes in (ours, theirs)]
    chance = float(shares[0] @ shares[1])
    return len(ours) >= _FEWEST_ALIKE and (ours == theirs).mean() - chance > _ALIKE * (1 - chance)


def _match(first: Table, other: Table, roles: Roles) -> Match:
    """The smaller file's rows among the larger's."""
    large, small = sorted((first, other), key=lambda table: -len(table.row_numbers))
    match = Match(large, small, roles)
    return as_versions(large, small, roles) if _by_names(first, other) and match.outputs else match


def _in_order(tables: Sequence[Table], judged: Sequence[int], roles: Roles) -> list[int]:
    """Where the outputs are the same: by name, or else as given if only the first has labels."""
    if not (matches := _matches(tables, judged, roles)):
        return []
    names, (first, *rest) = file_names(tables), [tables[at] for at in judged]
    if is_certain := all(one.outputs and not one.rewritten for one in matches):
        if order := _by_names(first, *rest):
            return [judged[at] for at in order]
        if labels_in(first, roles) and not any(labels_in(other, roles) for other in rest):
            return [*judged]
    answers = [
        Answer(f"{quote(names[at])} is the earlier judge's", before=f"{names[at]}:{column}")
        for at in judged
        for column in named(tables[at], roles, "judge")[:1]
    ]
    places = [place for place in ("folder", "file") if place in tables[judged[0]].places]
    if places and not roles.system:
        answers.append(Answer(f"Each {places[0]} is another system's", system=places[0]))
    raise InputError(
        f"{quote(names[judged[0]])} and {quote(names[judged[1]])} hold the same "
        f"{'items' if is_certain else 'ids'} with different verdicts. If the judge was revised and "
        "run on the same outputs, say which came first.",
        "before",
        [*answers, roles.confirming(RELATED_ROWS, "They hold different items")],
    )


def _as_named(tables: Sequence[Table], judged: Sequence[int], roles: Roles) -> Versions | None:
    """None where `before` is a column beside the judge's own."""
    reference, where = roles.before[0], {}
    try:
        where = dict(find_column(tables, "before", reference).where)
    except InputError:
        for at in files_called(tables, reference):
            with suppress(IndexError):
                where[at] = named(tables[at], roles, "judge")[0]
        if not (files := files_called(tables, reference)):
            raise
        if not where:
            problem = f"no column there is {quote(roles.judge[0])}. Name its verdicts as FILE:COL."
            raise InputError(problem, "before") from None
        if where.keys() >= {*judged}:
            heading = ", and name its verdicts as the judge's" * (len(files) < len(tables))
            raise InputError(f"add the revised judge's file too{heading}.", "before") from None
    if not (later := [at for at in judged if at not in where]):
        return None
    if len(roles.before) > 1:
        raise InputError("give one file or folder.", "before")
    earlier, rest = stacked([tables[at] for at in where]), [tables[at] for at in later]
    # The others are either parts of one run, or versions of which the last is the newest.
    are_versions = all(Match(rest[0], other, roles).is_one_run for other in rest[1:])
    *others, revised = _oldest_first(rest) if are_versions else [stacked(rest)]
    return Versions(earlier, where[min(where)], revised, others, sorted([*where, *later]))
