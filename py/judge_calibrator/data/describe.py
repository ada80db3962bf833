"""Each distinct label and verdict with the meaning now given to it, for the user to correct."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from judge_calibrator.data.annotators import Annotator, interpret_annotators, rows_by_name
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codebook import Codebook
from judge_calibrator.data.codes import ABSENT, Codes, Mask
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.interpret import Interpretation
from judge_calibrator.data.model import MISSING, UNSURE, WrittenForm
from judge_calibrator.data.pairwise import sides_of
from judge_calibrator.data.readings import check_settings
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.vocabulary import Side, Vocabulary
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.read.table import Table
from judge_calibrator.spellings import UNCLEAR
from judge_calibrator.stats.clusters import counts_at

Meaning = Literal["pass", "fail", "class", "score", "unsure", "unscored", "blank"]

_MEANINGS: tuple[Meaning, ...] = get_args(Meaning)
_MOST_SHOWN = 60
_UNCLEAR_SHOWN = 3


@frozen
class ValueMeaning:
    value: str
    """As spelled in the file; "" for an empty cell."""
    count: int
    meaning: Meaning
    key: str
    """The `value_map` key that sets this value's meaning on this side alone."""


@frozen
class SideValues:
    values: tuple[ValueMeaning, ...]
    """The commonest values. One that criteria read differently is listed once per meaning."""
    omitted: int
    """How many more distinct values there are."""
    score_range: tuple[float, float] | None
    """The lowest and highest score, where values are read as scores."""
    forms: tuple[WrittenForm, ...]
    """How cells that are not plain became these values."""


@frozen
class ValueSummary:
    human: SideValues
    judge: SideValues
    ask_direction: bool
    """Whether the user must still say what passes."""
    question: InputError | None
    """What `build_dataset` would ask about these values."""


def describe_values(tables: Sequence[Table], roles: Roles) -> ValueSummary:
    """Counts are of rows, before any join, so this works while `build_dataset` still has questions.

    Raises `InputError` only for a column that does not exist or that cannot hold labels.
    """
    cells = Cells(Rows(tables, roles), roles)
    everything = np.arange(cells.rows.size)
    criterion = cells.rows.criterion
    criteria = cells.split(criterion, everything) if cells.shared(criterion) else {"": everything}
    human, judge = _Counts(cells.people, "human"), _Counts(cells.judges, "judge")
    found: dict[str, Interpretation] = {}
    questions: list[InputError] = []
    for name, at in criteria.items():
        people, judges = _annotators(cells, cells.people, at), _annotators(cells, cells.judges, at)
        codebooks: Sequence[Codebook | None] = [None] * (1 + len(judges))
        try:
            found[name] = interpret_annotators(cells, people, judges, name, criteria)
            codebooks = found[name].codebooks
        except InputError as question:
            questions.append(question)
        for annotator in people:
            human.add(annotator, codebooks[0])
        for annotator, codebook in zip(judges, codebooks[1:], strict=True):
            judge.add(annotator, codebook)
    try:
        check_settings(found, roles)
    except InputError as question:
        questions.append(question)
    settled = all(
        sides_of(one.classes.names, bool(roles.swapped)) or codebook.knows_passing
        for one in found.values()
        for codebook in one.codebooks
    )
    ask_direction = len(found) < len(criteria) or not settled
    forms = [replace(form, example=full) for form, full in cells.written.forms]
    return ValueSummary(
        human.summary(forms), judge.summary(forms), ask_direction, next(iter(questions), None)
    )


def _annotators(cells: Cells, vocabulary: Vocabulary, at: Codes) -> list[Annotator]:
    annotators = []
    for index, (pick, codes) in enumerate(zip(vocabulary.picks, vocabulary.codes, strict=True)):
        own = at[codes[at] != ABSENT]
        rows_of = rows_by_name(cells, vocabulary, index, own) or {pick.name: own}
        annotators += [
            Annotator(name, pick, codes[rows], rows, counts_at(cells.rows.count, rows))
            for name, rows in rows_of.items()
        ]
    return annotators


class _Counts:
    """How often each value of a side has each meaning."""

    def __init__(self, vocabulary: Vocabulary, side: Side) -> None:
        self._vocabulary = vocabulary
        self._side: Side = side
        self._counts = np.zeros((len(vocabulary.number), len(_MEANINGS)), np.int64)
        self._is_score = np.zeros(len(vocabulary.number), np.bool_)

    def add(self, annotator: Annotator, codebook: Codebook | None) -> None:
        """Without a codebook, which awaits an answer, each value simply stands for itself."""
        _, used, counts = annotator.distinct
        is_number = ~np.isnan(self._vocabulary.number[used])
        cases: dict[Meaning, Mask]
        if codebook is None:
            blank, is_score = ~self._vocabulary.filled(used), is_number
            cases = {"blank" if self._side == "human" else "unscored": blank}
        else:
            ratings, _ = codebook.rate(self._vocabulary, used, self._side)
            is_score = is_number & (ratings.level >= 0) & bool(codebook.span)
            cases = {"blank" if self._side == "human" else "unscored": ratings.level == MISSING}
            cases["unsure"] = ratings.level == UNSURE
            if ratings.passed is not None:
                cases |= {"pass": ratings.passed == 1, "fail": ratings.passed == 0}
        cases["score"] = is_score
        order = list(map(_MEANINGS.index, cases))
        self._counts[used, np.select(list(cases.values()), order, _MEANINGS.index("class"))] += (
            counts
        )
        self._is_score[used] |= is_score

    def _set_unclear_apart(self) -> list[ValueMeaning]:
        """Unclear cells may all differ, so only the commonest are listed one by one."""
        codes = np.flatnonzero([meant == UNCLEAR for meant in self._vocabulary.meant])
        rest = codes[np.argsort(-self._counts[codes].sum(axis=1), stable=True)[_UNCLEAR_SHOWN:]]
        count, self._counts[rest] = int(self._counts[rest].sum()), 0
        meaning: Meaning = "unsure" if self._side == "human" else "unscored"
        return [ValueMeaning(UNCLEAR, count, meaning, f"{self._side}:{UNCLEAR}")] * bool(count)

    def summary(self, forms: Sequence[WrittenForm]) -> SideValues:
        unclear = self._set_unclear_apart()
        codes, meanings = np.nonzero(self._counts)
        counts = self._counts[codes, meanings]
        # In a continuous column, the values that are no scores are the ones worth seeing.
        shown = np.lexsort((-counts, self._is_score[codes] & (len(codes) > _MOST_SHOWN)))
        values = []
        for at in shown[:_MOST_SHOWN].tolist():
            spelled = self._vocabulary.spelling(codes[at])
            meaning = _MEANINGS[meanings[at]]
            values.append(
                ValueMeaning(spelled, int(counts[at]), meaning, f"{self._side}:{spelled}")
            )
        scores = self._vocabulary.number[self._is_score]
        score_range = (float(scores.min()), float(scores.max())) if len(scores) else None
        names = {pick.name for pick in self._vocabulary.picks}
        own = tuple(form for form in forms if form.column in names)
        return SideValues((*values, *unclear), len(codes) - len(values), score_range, own)
