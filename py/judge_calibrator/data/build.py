"""Tables and roles in, a `Dataset` out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data import checks
from judge_calibrator.data.account import Account
from judge_calibrator.data.alignment import hidden_criteria, unmatched_criteria
from judge_calibrator.data.annotators import (
    Annotator,
    interpret_annotators,
    item_annotators,
    main_judge_first,
)
from judge_calibrator.data.battles import shifting_positions
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import Codes, of_items
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.counts import item_counts
from judge_calibrator.data.groupings import Groupings
from judge_calibrator.data.interpret import Interpretation
from judge_calibrator.data.layout import Layout, lay_out
from judge_calibrator.data.model import MISSING, Dataset, Disputes, Items, Ratings
from judge_calibrator.data.pairwise import as_responses, names_a_position, sides_of
from judge_calibrator.data.probes import set_aside, with_probes
from judge_calibrator.data.ratings import final_labels, nobody, rate
from judge_calibrator.data.readings import check_settings, value_readings
from judge_calibrator.data.reasons import reasons_of
from judge_calibrator.data.reviews import BLANK_REVIEWS, labels_from
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Question
from judge_calibrator.frozen import frozen
from judge_calibrator.read.table import Table
from judge_calibrator.spellings import quote


@frozen
class _Criterion:
    chosen: Codes | slice
    people: Sequence[Annotator]
    judges: Sequence[Annotator]
    meaning: Interpretation

    def narrowed(
        self, chosen: Codes, people: Sequence[Annotator], judges: Sequence[Annotator]
    ) -> Self:
        """The same meaning for some of its items, from the annotators of all."""
        own = (
            [annotator.take(chosen) for annotator in people],
            [annotator.take(chosen) for annotator in judges],
        )
        return replace(self, chosen=chosen, people=own[0], judges=own[1])


def build_dataset(tables: Sequence[Table], roles: Roles) -> Dataset:
    """The items of each criterion, with an account of every row.

    Raises `InputError` where the roles do not fit the files, or a guess could change a number.
    """
    rows = Rows(tables, roles)
    if not rows.size:
        raise InputError(f"there are no data rows in {rows.named(range(len(tables)))}.")
    cells, account = Cells(rows, roles), Account(rows)
    layout = lay_out(cells, account)
    if rows.count is not None:
        from judge_calibrator.data.totals import counted_once

        layout = counted_once(cells, rows.count, layout, account)
    groupings = Groupings(cells, layout, account)
    people = item_annotators(cells, cells.people, layout)
    judges = main_judge_first(item_annotators(cells, cells.judges, layout), roles, account)

    criteria, parts = {}, groupings.criteria()
    for name, chosen in parts.items():
        own = (
            [annotator.take(chosen) for annotator in people],
            [annotator.take(chosen) for annotator in judges],
        )
        criteria[name] = _Criterion(chosen, *own, interpret_annotators(cells, *own, name, parts))
    meanings = {name: criterion.meaning for name, criterion in criteria.items()}
    questions = {name: _questions(cells, name, meanings, one) for name, one in criteria.items()}
    check_settings(meanings, roles, [name for name, (asked, _) in questions.items() if asked])
    items = {}
    for name, criterion in criteria.items():
        if rows.probe:
            found = _with_probes(criterion, (people, judges), cells, layout, groupings, account)
        else:
            found = _items(criterion, cells, layout, groupings, account)
        question, rule = questions[name]
        items[name] = replace(
            found,
            question=question or found.question,
            pass_rule=None if found.sides else rule,
            unmatched=unmatched_criteria(rows, roles, name, parts),
            hidden_criteria=hidden_criteria(rows, roles, name, parts),
        )
    readings = (*dict.fromkeys(account.readings), *value_readings(meanings, roles))
    sheets = {file: t.sheet for file, t in zip(rows.files, tables, strict=True) if t.sheet}
    columns = _columns(cells)
    forms = cells.written.forms
    return Dataset(
        items, account.rows_read(), account.notes(), readings, roles, columns, sheets, forms
    )


def _questions(
    cells: Cells, name: str, meanings: Mapping[str, Interpretation], criterion: _Criterion
) -> tuple[Question | None, Question | None]:
    """The one that every figure waits for, and the one that only rates do."""
    annotators = criterion.people, criterion.judges
    if cells.rows.count is not None:
        from judge_calibrator.data.totals import for_checks

        annotators = for_checks(cells, *annotators)
    reading = checks.Reading.of(cells, name, meanings, annotators)
    return checks.first_question(reading), checks.pass_rule(reading)


def _columns(cells: Cells) -> dict[str, list[str]]:
    rows, failed = cells.rows, cells.failed_calls
    picks = [
        *rows.judges,
        replace(rows.human, role="reviewed" if cells.roles.reviewed else "human"),
        *rows.raters,
        *([failed.column] if failed and failed.certain else ()),
        *rows.ids,
        *(pick for own in rows.picks.values() for pick in own),
        replace(rows.swapped, role="swapped"),
        replace(rows.before, role="before"),
    ]
    columns: dict[str, list[str]] = {}
    for pick in filter(None, picks):
        columns.setdefault(pick.role, []).extend(rows.references(pick))
    return columns


def _with_probes(
    criterion: _Criterion,
    annotators: tuple[Sequence[Annotator], Sequence[Annotator]],
    cells: Cells,
    layout: Layout,
    groupings: Groupings,
    account: Account,
) -> Items:
    parts = set_aside(cells, layout, criterion.chosen)
    production, probes = (criterion.narrowed(part, *annotators) for part in parts)
    found = _items(production, cells, layout, groupings, account)
    # Probes get notes of their own, so those on their values are not kept.
    unheard = Account(cells.rows)
    verdict = _verdicts(probes, cells, unheard)[0]
    label = _people(probes, cells, layout.home[probes.chosen], [verdict], unheard).final
    return with_probes(found, parts, (label, verdict), cells, layout, account)


def _items(
    criterion: _Criterion, cells: Cells, layout: Layout, groupings: Groupings, account: Account
) -> Items:
    meaning, chosen = criterion.meaning, criterion.chosen
    home = layout.home[chosen]
    rows, rated = cells.rows, _verdicts(criterion, cells, account)
    human, raters, disputes, found_at = _people(criterion, cells, home, rated, account)
    verdicts = list(zip(criterion.judges, rated, strict=True))
    judges = {
        annotator.name: said
        for annotator, said in verdicts
        if annotator.column is not rows.swapped and annotator.column is not rows.before
    }
    # In long form every judge has a swapped annotator, and the first judge's goes by its name.
    again = [
        _swapped(annotator, said, cells, meaning, account)
        for annotator, said in verdicts
        if annotator.column is rows.swapped
        and (not rows.judge_name or annotator.name == next(iter(judges)))
    ]
    earlier = (
        said
        for annotator, said in verdicts
        if annotator.column is rows.before
        and (not rows.judge_name or annotator.name == next(iter(judges)))
    )
    first, weights = next(iter(criterion.judges), None), cells.written.weights
    is_pairwise = bool(again) or len(rows.lengths) == 2
    sides = None if meaning.classes.points else sides_of(meaning.classes.names, is_pairwise)
    system = groupings.groups(rows.system, chosen) if rows.system else None
    return Items(
        classes=meaning.classes,
        human=human,
        judges=judges,
        raters=raters,
        count=item_counts(rows, home),
        cluster=groupings.clusters(chosen),
        system=system,
        stratum=groupings.groups(rows.stratum, chosen) if rows.stratum else None,
        split=groupings.groups(rows.split, chosen) if rows.split else None,
        slices={pick.name: groupings.groups(pick, chosen) for pick in rows.slices},
        ids=groupings.ids and groupings.ids.take(chosen),
        text=groupings.text and groupings.text.take(chosen),
        twins=groupings.responses.twins(chosen, system) if rows.response else None,
        copied=groupings.responses.copied(chosen),
        reason=reasons_of(first, cells, layout, chosen) if first else None,
        leaning=None if weights is None or not first else weights[first.rows],
        file=replace(groupings.file, codes=of_items(groupings.file.codes, found_at)),
        row_numbers=of_items(groupings.row_numbers, found_at),
        lengths=tuple(length.take(chosen) for length in groupings.lengths),
        swapped=again[0] if again else None,
        before=next(earlier, None),
        sides=sides,
        positions=shifting_positions(rows) if sides else None,
        disputes=disputes,
        reviewed=bool(cells.roles.reviewed),
        background=groupings.background(chosen),
        question=groupings.question(chosen, cells.roles),
    )


def _verdicts(criterion: _Criterion, cells: Cells, account: Account) -> list[Ratings]:
    rated = [
        rate(
            annotator,
            codebook,
            cells.judges,
            account,
            collapsed=criterion.meaning.on_passing,
            suffix=f" ({annotator.name})" if len(criterion.judges) > 1 else "",
        )
        for annotator, codebook in zip(
            criterion.judges, criterion.meaning.codebooks[1:], strict=True
        )
    ]
    if criterion.meaning.comparable:
        return rated
    # Until the open question is answered, a verdict is only usable or not.
    return [replace(said, level=np.minimum(said.level, 0)) for said in rated]


def _swapped(
    annotator: Annotator, said: Ratings, cells: Cells, meaning: Interpretation, account: Account
) -> NDArray[np.int16]:
    rows, (inverse, used, _) = cells.rows, annotator.distinct
    words = used[used < len(cells.judges.meant)]
    positional = [code for code in words.tolist() if names_a_position(cells.judges.spelling(code))]
    by_position = np.isin(used, positional)[inverse] | rows.swapped_names_position
    if by_position.any():
        as_responses(said.level, by_position, meaning.classes.names)
    account.readings.append(
        f"{quote(rows.swapped.name)} was taken as {quote(rows.judges[0].name)} with the order "
        f"swapped, and as naming the {'seat' if by_position.any() else 'response, not the seat'}."
    )
    return said.level


class _People(NamedTuple):
    final: Ratings
    raters: dict[str, Ratings]
    disputes: Disputes | None
    found_at: Codes
    """The row where each item's label is found."""


def _people(
    criterion: _Criterion, cells: Cells, home: Codes, verdicts: Sequence[Ratings], account: Account
) -> _People:
    meaning = criterion.meaning
    if not criterion.people:
        return _People(nobody(len(home), meaning.codebooks[0]), {}, None, home)
    said = [
        rate(
            annotator,
            meaning.codebooks[0],
            cells.people,
            account,
            collapsed=meaning.on_passing,
            suffix=f" ({annotator.column.name})" if len(cells.people.picks) > 1 else "",
        )
        for annotator in criterion.people
    ]
    found_at = home.copy()
    for annotator, ratings in zip(criterion.people[::-1], said[::-1], strict=True):
        np.copyto(found_at, annotator.rows, where=ratings.level != MISSING)
    if cells.roles.reviewed:
        unscored = (said[0].level >= 0) & (verdicts[0].level < 0)
        account.note(found_at[unscored], "review is of an unscored verdict, and counts as unsure")
        return _People(
            labels_from(said[0], verdicts[0], BLANK_REVIEWS in cells.roles.confirm),
            {},
            None,
            found_at,
        )
    final = said[0] if cells.rows.human else None
    first = 1 if final else 0
    raters = {v.name: r for v, r in zip(criterion.people[first:], said[first:], strict=True)}
    human, disputes = final_labels(final, list(raters.values()), criterion.people[0].count)
    if disputes:
        account.note(
            found_at[disputes.row >= 0], "raters do not agree, and there is no final label"
        )
    return _People(human, raters, disputes, found_at)
