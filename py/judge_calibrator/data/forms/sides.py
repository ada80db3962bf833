"""The people's columns and the judges', read together, since each says how to read the other."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from judge_calibrator.data.codes import Codes, combine
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.forms import (
    Written,
    holds_preferences,
    labels,
    letters,
    pairs,
    unclear,
    units,
)
from judge_calibrator.data.forms.cell import USUAL_WORDS, stated
from judge_calibrator.data.forms.column import Entries, Entry, Reader
from judge_calibrator.data.forms.summary import forms_of
from judge_calibrator.data.forms.tokens import Form, verdict_words
from judge_calibrator.data.keys import group_key
from judge_calibrator.data.pairwise import PAIRS
from judge_calibrator.data.roles import Bar, Roles, bar_in
from judge_calibrator.data.spelled import Parts
from judge_calibrator.data.vocabulary import Side, named_values, value_targets
from judge_calibrator.spellings import (
    Value,
    fold,
    looks_like_a_label,
)


def rewritten(rows: Rows, roles: Roles, verdicts: Sequence[Pick], plain: Written) -> Written:
    vouched = {value for value in named_values(roles) if isinstance(value, str)}
    pair = next((pair for pair in PAIRS if vouched.intersection(pair)), None)
    if any(_is_a_form(word) for word in vouched.difference(pair or ())):
        return plain
    mapped = {side: value_targets(roles, side).keys() for side in get_args(Side)}
    keys = {key for own in mapped.values() for key in own if isinstance(key, str)}
    theirs, ours = (labels.commonest_cells(side, rows) for side in (plain.people, plain.judges))
    used = {*theirs, *(word for word in ours if " " not in word), *vouched, *keys}
    known = verdict_words(frozenset(w for w in used if looks_like_a_label(w) and not _is_a_form(w)))
    whole = {*labels.kept_whole(theirs, ours, known, bool(roles.pass_label))}
    classes = known.union(whole, (cell for cell, count in theirs.items() if count > 1))

    def read(pick: Pick, parts: Parts, wants_scores: bool) -> Entries:
        cells = {key for key in mapped[_side(pick)] if isinstance(key, str) and not key.isalpha()}
        column = Reader(rows, known, frozenset(whole | cells)).entries(pick, parts, wants_scores)
        return unclear.without_bare_flags(unclear.with_unread_text(column, classes))

    has_scale = bool(roles.bar() or roles.scale)
    people = [read(*one, has_scale) for one in zip(rows.human_side, plain.people, strict=True)]
    graded = any(one.numbers.keys() - {0, 1} for one in people) if people else has_scale
    wants_scores = graded or bool(roles.bar("judge_"))
    in_use = vouched.union(keys, *(one.words for one in people))
    judges = [
        letters.spelled_out(read(*one, wants_scores), in_use)
        for one in zip(verdicts, plain.judges, strict=True)
    ]
    columns, found = _with_preferences([*people, *judges], rows, roles, mapped, plain)
    if pair:
        words = dict(zip("ab", pair, strict=True))
        columns = [one.where(lambda entry: _in_words(entry, words)) for one in columns]
    tops = {}
    for at, column in enumerate(columns):
        if any(entry.out_of for entry in column.entries):
            columns[at], own_tops = _on_one_scale(column, rows, roles, bool(people) and graded)
            if len(own_tops) == 1:
                tops[column.pick.name] = own_tops.pop()
    forms = [form for column in columns for form in forms_of(column, known)]
    if not forms:
        return found
    parts = [column.parts(rows) for column in columns]
    people_parts, judge_parts = parts[: len(people)], parts[len(people) :]
    return replace(
        found, people=people_parts, judges=judge_parts, forms=forms, known=known, tops=tops
    )


def _is_a_form(word: str) -> bool:
    return any(token and token.value != word for token in stated(word, USUAL_WORDS))


def _side(pick: Pick) -> Side:
    return "judge" if pick.role == "judge" else "human"


def _in_words(entry: Entry, words: dict[str, Value]) -> Entry | None:
    word = words.get(str(entry.value).casefold()) if entry.form is not Form.PLAIN else None
    if not word:
        return None
    return entry._replace(value=word, form=Form.PLAIN if fold(entry.cell) == word else entry.form)


def _with_preferences(
    columns: list[Entries],
    rows: Rows,
    roles: Roles,
    mapped: Mapping[Side, Collection[Value]],
    plain: Written,
) -> tuple[list[Entries], Written]:
    """Numbers name responses under the heading "preference", or beside a judge that names them."""
    every = sum((column.numbers for column in columns), Counter())
    are_scores = (
        roles.scale or roles.bar() or roles.bar("judge_") or every.keys() & named_values(roles)
    )
    if are_scores or not pairs.are_codes(every) or max(every, default=0) <= 1:
        return columns, plain
    has_sides = [{"a", "b"} <= column.words for column in columns]
    is_headed = any(holds_preferences(column.pick.name) for column in columns)
    if not (is_headed or (any(has_sides) and every.keys() <= {1, 2})):
        return columns, plain
    coded = [column for column in columns if column.numbers]
    if not (all(0 in mapped[_side(one.pick)] for one in coded) or pairs.zero_is_a_tie(every, rows)):
        # Sides that use the same codes can be compared, whatever the codes mean.
        is_shared = len({_side(one.pick) for one in coded}) > 1
        return columns, plain if is_shared else replace(plain, unsettled_codes=coded[0].pick)
    first = columns[len(plain.people) :][:1]
    found = replace(plain, weights=pairs.weights_of(first[0]) if first else None)
    return [pairs.from_codes(one, mapped[_side(one.pick)]) for one in columns], found


def _on_one_scale(
    column: Entries, rows: Rows, roles: Roles, people_score: bool
) -> tuple[Entries, set[float]]:
    is_judge = _side(column.pick) == "judge"
    names = [pick for pick in (rows.criterion, is_judge and rows.judge_name) if pick]
    groups: Codes = np.zeros(rows.size, np.int32)
    groups = combine([groups, *(group_key(rows, pick).codes for pick in names)])
    own = roles.bar("judge_") if is_judge else None
    scoped = (bar_in(label.rpartition(":")[2]) for label in roles.pass_label)
    bars: list[Bar] = [own] if own else [*filter(None, (roles.bar(), *scoped))]
    points = [point for point in roles.scale or () if isinstance(point, float)]
    column, tops = units.on_one_scale(column, groups, bars, max(points, default=None))
    # Where the people's bar does not suit the judge, the judge's own is asked for.
    if len(bars) == len(tops) == 1 and (own or not (is_judge and people_score)):
        units.check_bar(column, bars[0], *tops)
    return column, tops
