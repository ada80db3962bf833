"""Files that hold one run as versions of the judge scored it, and which came first."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from judge_calibrator.answers import Answer, listed
from judge_calibrator.data.arrange.matching import Match, named
from judge_calibrator.data.copies import RELATED_ROWS
from judge_calibrator.data.finding import file_names, files_called, find_column
from judge_calibrator.data.headings import in_order_of_versions
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.options import COLUMNS
from judge_calibrator.read import Table
from judge_calibrator.read.derived import stacked
from judge_calibrator.spellings import fold, quote

MOST_VERSIONS = 6
_FEWEST_ALIKE, _ALIKE = 20, 0.4
"""Without text, files that share ids are one run only if so many verdicts have this kappa."""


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
        judged = [] if roles.before else _in_order(tables, alike(tables, judged, roles), roles)
    if not judged:
        return None
    earlier, *others, revised = (tables[at] for at in judged)
    return Versions(earlier, holders[judged[0]], revised, others, judged)


def alike(tables: Sequence[Table], judged: Sequence[int], roles: Roles) -> Sequence[int]:
    """These tables, if each is the first one judged again, and no role tells them apart."""
    if not 1 < len(judged) <= MOST_VERSIONS or RELATED_ROWS in roles.confirm:
        return ()
    first, *rest = (tables[at] for at in judged)
    given = {fold(name) for role in COLUMNS for name in listed(getattr(roles, role))}
    sizes = [len(table.row_numbers) for table in (first, *rest)]
    if given & {*first.places} or 2 * min(sizes) <= max(sizes):
        return ()
    return judged if all(is_judged_again(first, table, roles) for table in rest) else ()


def is_judged_again(first: Table, other: Table, roles: Roles) -> bool:
    match = Match(first, other, roles)
    verdicts = [name for name in named(first, roles, "judge") if name in match.shared]
    if not (verdicts and match.is_one_run):
        return False
    ours, theirs = match.side_by_side(verdicts[0])
    if np.array_equal(ours, theirs):
        return False
    if match.texts or in_order_of_versions([first.name, other.name]):
        return True
    size = int(max(ours.max(), theirs.max())) + 1
    shares = [np.bincount(codes, minlength=size) / len(codes) for codes in (ours, theirs)]
    chance = float(shares[0] @ shares[1])
    return len(ours) >= _FEWEST_ALIKE and (ours == theirs).mean() - chance > _ALIKE * (1 - chance)


def _in_order(tables: Sequence[Table], judged: Sequence[int], roles: Roles) -> list[int]:
    """By their names, or else as given where only the first has labels."""
    names = file_names(tables)
    if order := in_order_of_versions([names[at] for at in judged]):
        return [judged[at] for at in order]
    has_labels = [labels_in(tables[at], roles) > 0 for at in judged]
    if not judged or (has_labels[0] and not any(has_labels[1:])):
        return [*judged]
    answers = [
        Answer(f"{quote(names[at])} is the earlier judge's", before=f"{names[at]}:{column}")
        for at in judged
        for column in named(tables[at], roles, "judge")[:1]
    ]
    if "file" in tables[judged[0]].places and not roles.system:
        answers.append(Answer("Each file is another system's", system="file"))
    raise InputError(
        f"{quote(names[judged[0]])} and {quote(names[judged[1]])} hold the same items with "
        "different verdicts. If the judge was revised, say which came first.",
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
        if not where:
            raise
    if not (later := [at for at in judged if at not in where]):
        return None
    if len(roles.before) > 1:
        raise InputError("give one file or folder.", "before")
    earlier, rest = stacked([tables[at] for at in where]), [tables[at] for at in later]
    # The others are either parts of one run, or versions of which the last is the newest.
    if not all(Match(rest[0], other, roles).is_one_run for other in rest[1:]):
        rest = [stacked(rest)]
    elif order := in_order_of_versions([table.name for table in rest]):
        rest = [rest[at] for at in order]
    return Versions(earlier, where[min(where)], rest[-1], rest[:-1], sorted([*where, *later]))
