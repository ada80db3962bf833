"""The people's columns and the judges', read together, since each says how to read the other."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from judge_calibrator.data.codes import Codes, combine
from judge_calibrator.data.columns import Pick, Rows
from judge_calibrator.data.forms import Written, holds_preferences, labels, pairs, units
from judge_calibrator.data.forms.cell import USUAL_WORDS, stated
from judge_calibrator.data.forms.column import Entries, Entry, Reader
from judge_calibrator.data.forms.summary import forms_of
from judge_calibrator.data.forms.tokens import UNCLEAR_FORMS, Form, verdict_words
from judge_calibrator.data.keys import group_key
from judge_calibrator.data.pairwise import PAIRS
from judge_calibrator.data.roles import Bar, Roles, bar_in
from judge_calibrator.data.vocabulary import Side, named_values, value_targets
from judge_calibrator.spellings import (
    NULLS,
    UNSURE_WORDS,
    Value,
    fold,
    is_a_tie,
    looks_like_a_label,
)

_INSPECT_GRADES = {"c": "correct", "i": "incorrect", "p": "partial"}


def rewritten(rows: Rows, roles: Roles, verdicts: Sequence[Pick], plain: Written) -> Written:
    named = named_values(roles)
    vouched = {value for value in named if isinstance(value, str)}
    pair = next((pair for pair in PAIRS if vouched.intersection(pair)), None)
    if any(_is_a_form(word) for word in vouched.difference(pair or ())):
        return plain
    sides: tuple[Side, Side] = ("human", "judge")
    mapped = {side: value_targets(roles, side).keys() for side in sides}
    common = labels.commonest_cells(plain.people, rows), labels.commonest_cells(plain.judges, rows)
    keys = {key for side in sides for key in mapped[side] if isinstance(key, str)}
    own = {*common[0], *(word for word in common[1] if " " not in word), *vouched, *keys}
    known = verdict_words(frozenset(w for w in own if looks_like_a_label(w) and not _is_a_form(w)))
    whole = {*labels.kept_whole(*common, known, bool(roles.pass_label))}

    def reader(side: Side) -> Reader:
        cells = {key for key in mapped[side] if isinstance(key, str) and not key.isalpha()}
        return Reader(rows, known, frozenset(whole | cells))

    has_scale = bool(roles.bar() or roles.scale)
    people = [
        _unread_as_unclear(reader("human").entries(pick, parts, has_scale), known, common[0])
        for pick, parts in zip(rows.human_side, plain.people, strict=True)
    ]
    graded = any(pairs.numbers_of(one).keys() - {0, 1} for one in people) if people else has_scale
    wants_scores = graded or bool(roles.bar("judge_"))
    judges = [
        _unread_as_unclear(reader("judge").entries(pick, parts, wants_scores), known, Counter())
        for pick, parts in zip(verdicts, plain.judges, strict=True)
    ]
    in_use = vouched.union(keys, *map(pairs.words_of, people))
    judges = [_with_grades(pairs.with_bracketed_ties(one, in_use), in_use) for one in judges]
    columns, found = _with_preferences([*people, *judges], rows, roles, mapped, plain)
    if pair:
        words = dict(zip("ab", pair, strict=True))
        columns = [one.where(lambda entry: _in_words(entry, words)) for one in columns]
    tops = {}
    for at, column in enumerate(columns):
        if any(entry.out_of for entry in column.entries):
            columns[at], own_tops = _on_one_scale(column, rows, roles)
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


def _unread_as_unclear(column: Entries, known: frozenset[str], common: Counter[str]) -> Entries:
    """Among reasoned verdicts, a sentence that gives none must not become a class."""
    unread = {
        entry
        for entry in column.entries
        if entry.form is Form.PLAIN
        and isinstance(entry.value, str)
        and not (word := fold(entry.value)).isidentifier()
        and not (word in known or word in NULLS | UNSURE_WORDS or not word or is_a_tie(word))
        and common[word] < 2
    }
    has_forms = any(
        one.form is not Form.PLAIN and one.form not in UNCLEAR_FORMS for one in column.entries
    )
    formed = sum(count for entry, count in column.counted() if entry.form is not Form.PLAIN)
    plain = sum(
        count
        for entry, count in column.counted()
        if entry.form is Form.PLAIN and entry.cell and entry not in unread
    )
    if has_forms and formed >= plain:
        return column.where(lambda one: one.unclear(Form.NO_VERDICT) if one in unread else None)
    if has_forms:
        return column
    return column.where(lambda one: one._replace(form=Form.PLAIN))


def _with_grades(column: Entries, in_use: Collection[str]) -> Entries:
    """Inspect AI asks for "GRADE: C" or "GRADE: I", and for P where there is partial credit."""
    letters = {word for word in pairs.words_of(column) if len(word) == 1}
    asked = "i" in letters or any("GRADE" in one.cell for one in column.entries)
    if not (asked and letters <= _INSPECT_GRADES.keys() and letters.isdisjoint(in_use)):
        return column

    def graded(entry: Entry) -> Entry | None:
        word = entry.form is not Form.PLAIN and _INSPECT_GRADES.get(str(entry.value).casefold())
        return entry._replace(value=word) if word else None

    return column.where(graded)


def _with_preferences(
    columns: list[Entries],
    rows: Rows,
    roles: Roles,
    mapped: Mapping[Side, Collection[Value]],
    plain: Written,
) -> tuple[list[Entries], Written]:
    """Numbers name responses under the heading "preference", or beside a judge that names them."""
    numbers = [pairs.numbers_of(column) for column in columns]
    every = sum(numbers, Counter())
    are_scores = (
        roles.scale or roles.bar() or roles.bar("judge_") or every.keys() & named_values(roles)
    )
    if are_scores or not pairs.are_codes(every) or max(every, default=0) <= 1:
        return columns, plain
    has_sides = [{"a", "b"} <= pairs.words_of(column) for column in columns]
    is_headed = any(holds_preferences(column.pick.name) for column in columns)
    if not (is_headed or (any(has_sides) and every.keys() <= {1, 2})):
        return columns, plain
    coded = [column for column, own in zip(columns, numbers, strict=True) if own]
    if not (all(0 in mapped[_side(one.pick)] for one in coded) or pairs.zero_is_a_tie(every, rows)):
        # Sides that use the same codes can be compared, whatever the codes mean.
        is_shared = len({_side(one.pick) for one in coded}) > 1
        return columns, plain if is_shared else replace(plain, unsettled_codes=coded[0].pick)
    first = columns[len(plain.people) :][:1]
    found = replace(plain, weights=pairs.weights_of(first[0]) if first else None)
    return [pairs.from_codes(one, mapped[_side(one.pick)]) for one in columns], found


def _on_one_scale(column: Entries, rows: Rows, roles: Roles) -> tuple[Entries, set[float]]:
    is_judge = _side(column.pick) == "judge"
    names = [pick for pick in (rows.criterion, is_judge and rows.judge_name) if pick]
    groups: Codes = np.zeros(rows.size, np.int32)
    groups = combine([groups, *(group_key(rows, pick).codes for pick in names)])
    own = roles.bar("judge_") if is_judge else None
    scoped = (bar_in(label.rpartition(":")[2]) for label in roles.pass_label)
    bars: list[Bar] = [own] if own else [*filter(None, (roles.bar(), *scoped))]
    points = [point for point in roles.scale or () if isinstance(point, float)]
    return units.on_one_scale(column, groups, bars, max(points, default=None))
