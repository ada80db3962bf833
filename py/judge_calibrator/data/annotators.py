"""An annotator is one judge or one person: a column in wide form, or a name in long form."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from judge_calibrator.data.account import Account
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import ABSENT, Codes, Mask, compact
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.interpret import Interpretation, Subject, interpret
from judge_calibrator.data.layout import Layout
from judge_calibrator.data.model import BLANK_NAME
from judge_calibrator.data.roles import Roles, pass_rule_of
from judge_calibrator.data.subjects import is_open, shared_subject, yes_is_good
from judge_calibrator.data.vocabulary import BLANK, CONFLICT, Vocabulary
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import fold, listing, quote
from judge_calibrator.stats.arrays import Floats
from judge_calibrator.stats.clusters import counts_at, tally

MAX_RATINGS = 25_000_000
"""In long form, items times names: every name gets a place for every item."""


@frozen
class Annotator:
    name: str
    column: Pick
    codes: Codes
    """Into the side's vocabulary."""
    rows: Codes
    """Where each value stands."""
    count: Floats | None = None
    """How many items each value stands for, if not one."""

    def take(self, chosen: Codes | slice) -> "Annotator":
        count = counts_at(self.count, chosen)
        return Annotator(self.name, self.column, self.codes[chosen], self.rows[chosen], count)

    def tally(self, chosen: Mask) -> int:
        return round(tally(chosen, self.count))

    @cached_property
    def distinct(self) -> tuple[Codes, Codes, Codes]:
        """As `compact` gives them, counting items."""
        inverse, used, counts = compact(self.codes)
        if self.count is not None:
            counts = np.bincount(inverse, self.count).round().astype(np.int64)
        return inverse, used, counts


def rows_by_name(
    cells: Cells, vocabulary: Vocabulary, index: int, at: Codes
) -> dict[str, Codes] | None:
    """In long form, which of these rows each name has, for one of the side's columns."""
    rows, pick = cells.rows, vocabulary.picks[index]
    names = rows.judge_name if pick.role == "judge" else rows.rater_name
    if not names or pick is rows.human:
        return None
    found = {name: at[positions] for name, positions in cells.split(names, at).items()}
    if not vocabulary.filled(vocabulary.codes[index][found.get(BLANK_NAME, at[:0])]).any():
        found.pop(BLANK_NAME, None)
    return found or None


def item_annotators(cells: Cells, vocabulary: Vocabulary, layout: Layout) -> list[Annotator]:
    """The side's annotators, each with one value for every item."""
    annotators, count = [], counts_at(cells.rows.count, layout.home)
    for index, (pick, codes) in enumerate(zip(vocabulary.picks, vocabulary.codes, strict=True)):
        if layout.item_of_row is None:
            annotators.append(
                Annotator(pick.name, pick, np.maximum(codes, BLANK), layout.home, count)
            )
            continue
        at = np.flatnonzero((codes != ABSENT) & (layout.item_of_row != ABSENT))
        rows_of = rows_by_name(cells, vocabulary, index, at) or {pick.name: at}
        if len(rows_of) > 1 and len(rows_of) * len(layout.home) > MAX_RATINGS:
            raise InputError(
                f"{len(rows_of):,} names on {len(layout.home):,} items is too many: names "
                f"times items may be at most {MAX_RATINGS:,}.",
                "judge_name" if pick.role == "judge" else "rater_name",
            )
        gist = vocabulary.gist(codes)
        for name, own in rows_of.items():
            item, filled = layout.item_of_row[own], gist[own] != BLANK
            said, rows = np.full(len(layout.home), BLANK, np.int32), layout.home.copy()
            # Of the rows assigned to an item the last stays, so filled ones go last, reversed.
            rows[item[::-1]] = own[::-1]
            rows[item[filled][::-1]] = own[filled][::-1]
            said[item] = codes[rows[item]]
            said[item[filled & (gist[own] != gist[rows[item]])]] = CONFLICT
            annotators.append(Annotator(name, pick, said, rows, count))
    return annotators


def main_judge_first(
    judges: Sequence[Annotator], roles: Roles, account: Account
) -> list[Annotator]:
    """In long form the judges go by name, so that the order of the rows decides nothing."""
    if not roles.judge_name:
        if roles.main_judge:
            problem = "this goes with a column of judges' names. Otherwise give that judge first."
            raise InputError(problem, "main_judge")
        return list(judges)
    wanted = fold(roles.main_judge or "")
    ordered = sorted(
        judges, key=lambda annotator: (fold(annotator.name) != wanted, fold(annotator.name))
    )
    names = list(dict.fromkeys(annotator.name for annotator in ordered))
    if wanted and fold(names[0]) != wanted:
        problem = f"no judge has that name. The judges are {listing(names, most=20)}."
        raise InputError(problem, "main_judge")
    if not wanted and len(names) > 1:
        account.readings.append(
            f"The judge reported on is {quote(names[0])}, the first from A to Z. "
            "Give main_judge to choose another."
        )
    return ordered


def interpret_annotators(
    cells: Cells,
    people: Sequence[Annotator],
    judges: Sequence[Annotator],
    criterion: str,
    criteria: Collection[str],
) -> Interpretation:
    """The people share one codebook, so they are counted together."""
    nothing = np.empty(0, np.intp)
    used, counts = (np.concatenate([nothing, *(v.distinct[i] for v in people)]) for i in (1, 2))
    first = people[0].column if people else cells.rows.human
    tallies = [
        cells.people.tally(first.name, first.role, used, counts),
        *(cells.judges.tally(judge.name, "judge", *judge.distinct[1:]) for judge in judges),
    ]
    for at, column in enumerate((first, *(judge.column for judge in judges))):
        tallies[at] = replace(tallies[at], top=cells.written.tops.get(column.name, 0.0))
    headings = partial(cells.rows.headings, criterion=criterion)
    names = [
        [criterion, *(name for annotator in people for name in headings(annotator.column))],
        *([criterion, *headings(judge.column), judge.name.split(":")[-1]] for judge in judges),
    ]
    labels, bar, own = pass_rule_of(criterion, cells.roles.pass_label, criteria)
    subject = Subject(names, _is_open(cells, criterion), labels, own)
    roles = cells.roles.on(criterion, criteria)
    return interpret(tallies, subject, roles.with_bar(bar) if own else roles)


def _is_open(cells: Cells, criterion: str) -> bool:
    """A heading that is known to be good, such as "correct", settles it for any criterion."""
    rows = cells.rows
    headings = rows.headings(rows.human, criterion)
    if len(rows.raters) > bool(rows.human):
        headings.append(shared_subject([rows.headings(one, criterion)[0] for one in rows.raters]))
    if any(map(is_open, headings)):
        return True
    return is_open(criterion) and not any(map(yes_is_good, headings))
