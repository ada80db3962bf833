"""All that is known of every item before anyone labels it, from which to predict its label."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.answers import Answer
from judge_calibrator.data import cues
from judge_calibrator.data.background import Background
from judge_calibrator.data.codes import ABSENT, bound, compact, first_of
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.keys import LazyNames, exact_key
from judge_calibrator.data.model import Groups, Items, Ratings
from judge_calibrator.errors import InputError
from judge_calibrator.read.cells import number
from judge_calibrator.spellings import fold, number_in, quote

MOST_TEXTS = 100_000
"""In a larger run, no text is read."""
JUDGES, SYSTEM, PROMPT = "the judges' further verdicts", "the system", "the prompt that items share"
_FEW_NAMES, _LONGEST_NAME = 50, 60
_MOSTLY = 0.9
_REPEATS = 4
Measurements = NDArray[np.floating]


class Feature(NamedTuple):
    source: str
    """What a sentence calls it."""
    values: Groups | Measurements
    """NaN is an unknown number."""
    is_text: bool = False


def verdicts_of(items: Items) -> Groups:
    """The first judge's, under names that hold in any file."""
    if items.judge.passed is not None:
        return Groups(np.maximum(items.judge.passed, -1).astype(np.int32) + 1, ("", "0", "1"))
    return _classes(items, items.judge)


def features_of(items: Items, with_ids: bool) -> dict[str, Feature]:
    """By keys that are the same in any file with the same columns. The prompt comes first."""
    said = {f"judge {at}": one for at, one in enumerate(items.judges.values())}
    if items.before:
        said["before"] = items.before
    if items.swapped is not None:
        said["swapped"] = Ratings(items.swapped, None, None)
    prompts = _prompts(items) if with_ids or items.cluster is not None else None
    found = {PROMPT: Feature(PROMPT, prompts)} if prompts else {}
    for key, one in said.items():
        is_first = one is items.judge
        source = "the judge's grades" if is_first else JUDGES
        if one.score is not None or not is_first:
            found[key] = Feature(source, _opinion(items, one))
        if one.score is None and len(items.classes.names) > 2:
            found[f"{key}, class"] = Feature(source, _classes(items, one))
    if items.system:
        found["system"] = Feature(SYSTEM, items.system)
    found |= {f"slice {name}": Feature(quote(name), own) for name, own in items.slices.items()}
    if items.background:
        found |= _from_columns(items, items.background)
    return found


def _prompts(items: Items) -> Groups | None:
    """The clusters, or else the ids, under names that hold in any file."""
    if items.cluster is None or not items.background:
        return items.ids
    rows, cluster = items.background.columns.rows, items.cluster
    first = first_of(cluster, np.arange(len(cluster)), bound(cluster))
    picks = rows.cluster, *rows.ids, *(p for p in rows.every_column if cues.is_plain_id(p.name))
    if not (pick := next(filter(None, picks), None)):
        return Groups(cluster, LazyNames(len(first), str))
    named = _column(items.background, pick)
    return Groups(cluster, LazyNames(len(first), lambda at: named.names[named.codes[first[at]]]))


def check_features(items: Items) -> None:
    """Refuses a `feature` that is the label in disguise."""
    if not items.background:
        return
    rows = items.background.columns.rows
    of_people = [*rows.human_side, *rows.picks["note"], rows.rater_name]
    for pick in rows.picks["feature"]:
        if any(pick.where.items() & one.where.items() for one in of_people):
            why = "holds what people said"
        elif _is_of_labelled_items(items, _column(items.background, pick)):
            why = "is filled in for labelled items only"
        elif cues.records_labelling(pick.name):
            why = "is headed like a rater's column, or a record of the labelling"
        else:
            continue
        others = [one.name for one in rows.picks["feature"] if one is not pick]
        raise InputError(
            f"{quote(pick.name)} {why}. A feature must be known for every item before anyone "
            "labels it.",
            "feature",
            [Answer(f"Leave out {quote(pick.name)}", feature=others or None)],
        )


def _is_of_labelled_items(items: Items, column: Groups) -> bool:
    if len(column.names) > MOST_TEXTS:
        return False
    blanks = np.array([fold(name[:20]) in cues.NOTHING for name in column.names])
    filled = ~blanks[column.codes]
    ours, others = items.tally(filled & items.labelled), items.tally(filled & ~items.labelled)
    return ours > 1 and others * items.labels < ours * (items.size - items.labels) * (1 - _MOSTLY)


def _from_columns(items: Items, background: Background) -> Iterator[tuple[str, Feature]]:
    rows, every = background.columns.rows, np.arange(len(items.labelled))
    for length in items.lengths if rows.lengths else ():
        yield f"length {length.column}", Feature("the length", np.log1p(length.of(every)))
    for pick in rows.picks["feature"]:
        comma = any(rows.tables[index].decimal_comma for index in pick.where)
        for one in _readings(pick.name, _column(background, pick), comma):
            if not one.is_text or len(every) <= MOST_TEXTS:
                yield f"feature {fold(pick.name)} {isinstance(one.values, Groups)}", one
    if len(every) > MOST_TEXTS:
        return
    for pick in (*rows.picks["text"], *rows.picks["response"]):
        cells = rows.cells(pick, background.columns.source(pick)[background.items])
        yield pick.role, Feature(quote(pick.name), Groups(*number(cells)), True)
    if items.reason:
        yield "reason", Feature("the judge's reason", Groups(*number(items.reason.of(every))), True)


def _readings(name: str, column: Groups, decimal_comma: bool) -> Iterator[Feature]:
    """Whole numbers that repeat may be amounts or names, so they are taken as both."""
    some, source = [cell for cell in column.names[:2000] if cell], quote(name)
    are_numbers = np.isfinite([number_in(cell, decimal_comma) for cell in some])
    if cues.is_key(name) or are_numbers.sum() < _MOSTLY * len(some):
        is_wordy = len(some) > _FEW_NAMES and 4 * sum(" " in cell for cell in some) > len(some)
        yield Feature(source, column, is_wordy or max(map(len, some), default=0) > _LONGEST_NAME)
        return
    values = np.array([number_in(cell, decimal_comma) for cell in column.names])
    if _REPEATS * len(values) <= len(column.codes) and not np.nansum(values % 1):
        yield Feature(source, replace(column, names=[*map(str, values.tolist())]))
    # Amounts such as costs and times have long tails.
    yield Feature(source, np.arcsinh(np.where(np.isfinite(values), values, np.nan))[column.codes])


def _column(background: Background, pick: Pick) -> Groups:
    columns = background.columns
    key, source = exact_key(columns.rows, pick), columns.source(pick)[background.items]
    codes, used, _ = compact(np.where(source == ABSENT, ABSENT, key.codes[source]) + 1)
    names: Sequence[str] = key.names
    return Groups(codes, LazyNames(len(used), lambda at: names[used[at] - 1] if used[at] else ""))


def _classes(items: Items, said: Ratings) -> Groups:
    return Groups(np.maximum(said.level, -1).astype(np.int32) + 1, ("", *items.classes.names))


def _opinion(items: Items, said: Ratings) -> Measurements:
    """Higher where it favours a pass, or the response A."""
    if said.merit is not None:
        return said.merit
    opinion = np.zeros(len(said.level)) if said.passed is None else said.passed.astype(np.float64)
    if items.sides and said.passed is None:
        opinion = 1.0 * (said.level == items.sides[0]) - (said.level == items.sides[1])
    return np.where(said.level < 0, np.nan, opinion).astype(np.float32)
