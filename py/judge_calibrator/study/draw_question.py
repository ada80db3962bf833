"""The refusal of a draw that is not uniform, with the other draws that would explain it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data.codes import compact
from judge_calibrator.data.headings import suggests
from judge_calibrator.data.model import Groups, Items
from judge_calibrator.data.spellings import quote
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Question, Refusal
from judge_calibrator.stats.design import Flags
from judge_calibrator.study.draw_balance import Balance

_COLUMNS_TRIED = 3
_FEWEST_CLUSTERS = 10
BY_VERDICT = Answer("Drawn at random within each of the judge's verdicts", sampling="by-verdict")


def asking(refusal: Refusal, answers: list[Answer]) -> Refusal:
    if not answers:
        return refusal
    return Question(refusal.refused, f"{refusal.reason} How were they drawn?", tuple(answers))


def column_answers(
    balance: Balance, items: Items, labelled: Flags, fits: Callable[[Items], bool]
) -> Iterator[Answer]:
    """Each column that, as the stratum or the cluster, leaves nothing to refuse."""
    for column in [lean.column for lean in balance.leans if lean.column][:_COLUMNS_TRIED]:
        assert items.background
        try:
            codes, used, _ = compact(items.background.groups(column))
        except InputError:
            continue
        drawn = np.unique(codes[labelled])
        are_whole = len(drawn) >= _FEWEST_CLUSTERS and labelled[np.isin(codes, drawn)].all()
        groups = Groups(codes, list(map(str, used.tolist())))
        if are_whole and items.cluster is None and fits(replace(items, cluster=codes)):
            yield Answer(f"Each {quote(column)} was drawn whole, at random", cluster=column)
        elif not (items.stratum or _holds_text(column)) and fits(replace(items, stratum=groups)):
            yield Answer(f"Drawn at random within each {quote(column)}", stratum=column)


def _holds_text(column: str) -> bool:
    """A report names its strata, and must not hold items' text unasked."""
    return suggests(column, "prompt") or suggests(column, "text")
