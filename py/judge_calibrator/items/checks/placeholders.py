"""A value that fills the rows that nobody labelled.

Every row then has a label, and the other labels are too few for the verdicts. A weak judge looks
the same in kind, so the limits here are set where honest judges hardly ever go.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from judge_calibrator.figures import Question
from judge_calibrator.items.checks.reading import Reading, Said
from judge_calibrator.items.codes import Codes, Mask
from judge_calibrator.items.spellings import ANSWER_PAIRS, MIDDLE_WORDS, Value, quote, value_of
from judge_calibrator.stats.binomial import same_rate_p_value

CODE = "placeholder"
_EVERY_ROW = 0.9
_FEWEST_CLASHES = 20
# The other labels, as a share of the verdicts that call for one, below which a value is doubted:
_LEFT_BY_A_FAIL = 0.25
_LEFT_BY_A_FAIL_IF_JUDGE_IS_APT = 0.35
_LEFT_BY_A_PASS_IF_JUDGE_IS_APT = 0.2
_NOES = {no for _, no in ANSWER_PAIRS}


@dataclass(frozen=True)
class _Commonest:
    said: Said
    code: int
    count: int
    labels: int

    @property
    def written(self) -> str:
        return self.said.vocabulary.spelling(self.code)

    @property
    def value(self) -> Value:
        return value_of(self.written)

    @cached_property
    def rows(self) -> Mask:
        return np.asarray(self.said.voice.codes == self.code)

    @cached_property
    def first(self) -> int:
        return int(self.rows.argmax())

    @property
    def level(self) -> int:
        return int(self.said.ratings.level[self.first])

    @cached_property
    def other_levels(self) -> set[int]:
        return _in_use(self.said.ratings.level[~self.rows])


def filled_in(reading: Reading) -> Question | None:
    for said in reading.people if reading.judges else ():
        _, used, counts = said.voice.distinct
        counts = counts * said.vocabulary.filled(used)
        top = _Commonest(said, int(used[counts.argmax()]), int(counts.max()), int(counts.sum()))
        is_common = top.count >= max(_FEWEST_CLASHES, top.labels / 3)
        is_full = top.labels >= _EVERY_ROW * len(said.voice.codes)
        if is_common and is_full and _is_doubtful(top, reading):
            return _question(top, reading)
    return None


def _is_doubtful(top: _Commonest, reading: Reading) -> bool:
    hints, is_most = reading.meaning.hints, 2 * top.count > top.labels
    # Mapping 0 to "fail" only gives a direction. Any other mapping says what the value is.
    if top.said.vocabulary.is_mapped(top.value) and (top.level < 0 or top.value not in hints.poles):
        return False
    if top.level < 0:
        return is_most
    if reading.roles.reviewed:
        return is_most and top.level == 1
    if not reading.meaning.comparable:
        return False
    may_be_foreign = top.value not in hints.named | MIDDLE_WORDS and (
        is_most or not hints.poles.keys().isdisjoint(top.said.legend.level_of)
    )
    return all(
        (may_be_foreign and _is_foreign(top, judge)) or _crowds_out(top, judge)
        for judge in reading.judges
    )


def _question(top: _Commonest, reading: Reading) -> Question:
    roles, said, size = reading.roles, top.said, len(top.rows)
    value = quote(top.written)
    is_a_score = said.legend.span and top.level >= 0 and top.value != 0
    if top.level < 0 or (len(top.other_levels) > 1 and not is_a_score):
        label, meant, remedy = f"{value} means that nobody labelled the item", "blank", ""
    else:
        # Blanking a value that is also a real label would take the real ones with it.
        label, meant = f"Only some are real: count every {value} as unsure for now", "unsure"
        remedy = " If it also fills the rows that nobody labelled, empty those cells."
    return Question(
        CODE,
        f"Is every {value} in {quote(said.name)} a real label, not a placeholder? "
        f"It stands in {top.count:,} of {size:,} rows, far more than the judge would suggest, and "
        f"{'no' if top.labels == size else 'hardly a'} row is unlabelled.{remedy}",
        (
            roles.mapping(label, "human", {top.written: meant}),
            roles.confirming(CODE, f"Every {value} is a real label"),
        ),
    )


def _in_use(levels: Codes) -> set[int]:
    return set(np.flatnonzero(np.bincount(levels[levels >= 0])).tolist())


def _is_foreign(top: _Commonest, judge: Said) -> bool:
    """The other labels are a full set of the judge's own, as "pass" and "fail" are beside 0."""
    said, verdicts = top.said, _in_use(judge.ratings.level)
    if said.collapsed or said.legend.classes.points or len(verdicts) < 2:
        return False
    spellings = np.count_nonzero(said.vocabulary.filled(said.voice.distinct[1]))
    twins = np.count_nonzero(~top.rows & (said.ratings.level == top.level))
    is_spare = top.level not in verdicts or (spellings == len(verdicts) + 1 and twins > 2)
    return bool(is_spare and verdicts <= top.other_levels)


def _crowds_out(top: _Commonest, judge: Said) -> bool:
    labels, verdicts, span = top.said.ratings, judge.ratings, top.said.legend.span
    is_a_fail = top.value in _NOES or (labels.passed is not None and labels.passed[top.first] == 0)
    if span and labels.score is not None and verdicts.score is not None and not judge.collapsed:
        clashes = np.abs(verdicts.score - labels.score[top.first]) > (span[1] - span[0]) / 4
        is_a_fail = labels.score[top.first] == span[0]
    else:
        clashes = (verdicts.level >= 0) & (verdicts.level != top.level)
    ours, others = (
        part & (verdicts.level >= 0) for part in (top.rows, ~top.rows & (labels.level >= 0))
    )
    table = [
        int(np.count_nonzero(part)) for part in (others & clashes, others, ours & clashes, ours)
    ]
    if table[2] < _FEWEST_CLASHES:
        return False
    left = table[1] / (table[0] + table[2])
    if not left or (is_a_fail and left < _LEFT_BY_A_FAIL) or _fills_the_rest(top.rows, clashes):
        return True
    if left >= (_LEFT_BY_A_FAIL_IF_JUDGE_IS_APT if is_a_fail else _LEFT_BY_A_PASS_IF_JUDGE_IS_APT):
        return False
    return table[0] * table[3] > table[2] * table[1] and same_rate_p_value(*table) < 0.01


def _fills_the_rest(rows: Mask, clashes: Mask) -> bool:
    """Someone labelled one stretch and stopped: labels vary there, and verdicts everywhere."""
    start, stop = int(rows.argmin()), len(rows) - int(rows[::-1].argmin())
    inside, outside = clashes[start:stop], np.concatenate([clashes[:start], clashes[stop:]])
    changes = min(np.count_nonzero(np.diff(part)) for part in (rows[start:stop], outside))
    upheld = (inside & ~rows[start:stop]).sum() / max(1, inside.sum())
    return bool(changes >= _FEWEST_CLASHES and upheld * outside.sum() >= _FEWEST_CLASHES)
