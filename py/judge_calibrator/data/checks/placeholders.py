"""A value that fills the rows that nobody labelled.

Every row then has a label, and the other labels are too few for the verdicts. A weak judge looks
the same in kind, so the limits here are set where honest judges hardly ever go.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from judge_calibrator.data.checks.reading import Reading, Said, correlation
from judge_calibrator.data.codes import Codes, Mask
from judge_calibrator.figures import Question
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import ANSWER_PAIRS, MIDDLE_WORDS, Value, quote, value_of
from judge_calibrator.stats.binomial import same_rate_p_value

CODE = "placeholder"
_EVERY_ROW = 0.9
_FEWEST_CLASHES = 20
# The other labels, as a share of the verdicts that call for one, below which a value is doubted:
_LEFT_BY_A_FAIL = 0.25
_LEFT_BY_A_FAIL_IF_JUDGE_IS_APT = 0.3
_LEFT_BY_A_PASS_IF_JUDGE_IS_APT = 0.2
_APT_CORRELATION = 0.5
_NOES = {no for _, no in ANSWER_PAIRS}


@frozen
class _Suspect:
    """One value among some labelled items, and the judges' verdicts on those."""

    said: Said
    judges: Sequence[Said]
    code: int
    count: int

    @property
    def labels(self) -> int:
        return int(self.said.annotator.distinct[2].sum())

    @property
    def share(self) -> float:
        return self.count / self.labels

    @property
    def written(self) -> str:
        return self.said.vocabulary.spelling(self.code)

    @property
    def value(self) -> Value:
        return value_of(self.written)

    @cached_property
    def rows(self) -> Mask:
        return np.asarray(self.said.annotator.codes == self.code)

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
        for at, is_full in _labelled_parts(reading, said):
            part, judges = said.take(at), [judge.take(at) for judge in reading.judges]
            _, used, counts = part.annotator.distinct
            for place in np.argsort(-counts, stable=True)[:3].tolist():
                suspect = _Suspect(part, judges, int(used[place]), int(counts[place]))
                if suspect.count >= _FEWEST_CLASHES and _is_doubtful(suspect, reading, is_full):
                    return _question(suspect, reading)
    return None


def _labelled_parts(reading: Reading, said: Said) -> Iterator[tuple[Codes | slice, bool]]:
    """The labelled items and whether they fill their file, then each system that they fill."""
    cells, filled = reading.cells, said.vocabulary.filled(said.annotator.codes)
    shares = said.vocabulary.filled_shares[said.vocabulary.picks.index(said.annotator.column)]
    is_full = filled.mean() >= _EVERY_ROW or (
        not cells.rows.rater_name and max(shares) >= _EVERY_ROW
    )
    yield slice(None) if filled.all() else np.flatnonzero(filled), bool(is_full)
    if cells.rows.system and not is_full:
        systems, names = cells.named_codes(cells.rows.system, said.annotator.rows)
        labels, items = np.bincount(systems[filled], minlength=len(names)), np.bincount(systems)
        for system in np.flatnonzero(labels / items >= _EVERY_ROW).tolist():
            yield np.flatnonzero(filled & (systems == system)), True


def _is_doubtful(suspect: _Suspect, reading: Reading, is_full: bool) -> bool:
    hints, value, is_most = reading.meaning.hints, suspect.value, is_full and suspect.share > 0.5
    # Mapping 0 to "fail" only gives a direction. Any other mapping says what the value is.
    if suspect.said.vocabulary.is_mapped(value) and (suspect.level < 0 or value not in hints.poles):
        return False
    if suspect.level < 0:
        return is_most
    if reading.roles.reviewed:
        return is_most and suspect.level == 1
    if not reading.meaning.comparable:
        return False
    judge = suspect.judges[0]
    is_foreign = value not in hints.named | MIDDLE_WORDS and _is_spare(suspect, judge)
    if is_foreign and (is_most or _is_beside_the_point(suspect, judge)):
        return True
    is_common = is_full and suspect.share >= 1 / 3
    if not (is_common and (_crowds_out(suspect, judge) or _spans_the_scale(suspect, judge))):
        return False
    return not any(_bears_out(suspect, other) for other in suspect.judges[1:])


def _question(suspect: _Suspect, reading: Reading) -> Question:
    roles, said, value = reading.roles, suspect.said, quote(suspect.written)
    is_a_score = said.codebook.span and suspect.level >= 0 and suspect.value != 0
    if suspect.level < 0 or (len(suspect.other_levels) > 1 and not is_a_score):
        meanings, remedy = {"blank": f"{value} means that nobody labelled the item"}, ""
    else:
        # Blanking a value that is also a real label would take the real ones with it.
        unsure = f"Only some are real: count every {value} as unsure for now"
        meanings = {"unsure": unsure} if len(reading.people) == 1 else {}
        remedy = " If it also fills the rows that nobody labelled, empty those cells."
    if reading.is_a_label_elsewhere(suspect.value):
        meanings = {}
    return Question(
        CODE,
        f"Is every {value} in {quote(said.name)} a real label, not a placeholder? It makes up "
        f"{suspect.count:,} of {suspect.labels:,} labels, far more than the judge would "
        f"suggest.{remedy}",
        (
            *(
                roles.mapping(label, "human", {suspect.written: to})
                for to, label in meanings.items()
            ),
            reading.confirming(CODE, f"Every {value} is a real label"),
        ),
    )


def _in_use(levels: Codes) -> set[int]:
    return set(np.flatnonzero(np.bincount(levels[levels >= 0])).tolist())


def _is_spare(suspect: _Suspect, judge: Said) -> bool:
    """The other labels are a full set of the judge's own, as "pass" and "fail" are beside 0."""
    said = suspect.said
    if said.collapsed or said.codebook.classes.points:
        return False
    verdicts, spellings = _in_use(judge.ratings.level), len(said.annotator.distinct[1])
    if len(verdicts) < 2 or (suspect.level in verdicts and spellings != len(verdicts) + 1):
        return False
    twins = np.count_nonzero(~suspect.rows & (said.ratings.level == suspect.level))
    return bool(suspect.level not in verdicts or twins > 2) and verdicts <= suspect.other_levels


def _is_beside_the_point(suspect: _Suspect, judge: Said) -> bool:
    """Beside pass and fail, it would count as a fail, but the judge treats it as any item."""
    passing, failing = map(suspect.said.codebook.level_of.get, ("pass", "fail"))
    if passing in (failing, suspect.level):
        return False
    labels, verdicts = suspect.said.ratings.level, judge.ratings.level
    others = ~suspect.rows & (verdicts >= 0)
    parts = suspect.rows & (verdicts >= 0), others, others & (labels != passing)
    if not all(part.any() for part in parts):
        return False
    own, overall, failed = (np.mean(verdicts[part] == passing) for part in parts)
    return bool(overall > failed and own > (overall + failed) / 2)


def _clashes(suspect: _Suspect, judge: Said) -> Mask:
    """The items on which the judge says something else."""
    labels, verdicts, span = suspect.said.ratings, judge.ratings, suspect.said.codebook.span
    if span and labels.score is not None and verdicts.score is not None and not judge.collapsed:
        far: Mask = np.abs(verdicts.score - labels.score[suspect.first]) > (span[1] - span[0]) / 4
        return far
    return np.asarray((verdicts.level >= 0) & (verdicts.level != suspect.level))


def _crowds_out(suspect: _Suspect, judge: Said) -> bool:
    labels, clashes, scored = (
        suspect.said.ratings,
        _clashes(suspect, judge),
        judge.ratings.level >= 0,
    )
    is_lowest = suspect.said.codebook.span and suspect.value == suspect.said.codebook.span[0]
    fails = labels.passed is not None and labels.passed[suspect.first] == 0
    is_a_fail = suspect.value in _NOES or is_lowest or (fails and not suspect.said.codebook.span)
    ours, others = suspect.rows & scored, ~suspect.rows & (labels.level >= 0) & scored
    table = [
        int(np.count_nonzero(part)) for part in (others & clashes, others, ours & clashes, ours)
    ]
    if table[2] < _FEWEST_CLASHES:
        return False
    left = table[1] / (table[0] + table[2])
    if not left or (is_a_fail and left < _LEFT_BY_A_FAIL) or _fills_the_rest(suspect.rows, clashes):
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


def _spans_the_scale(suspect: _Suspect, judge: Said) -> bool:
    """A default score: a judge that follows the other scores is all over the scale on this one."""
    labels, verdicts = suspect.said.ratings.score, judge.ratings.score
    if labels is None or verdicts is None or suspect.share <= 0.5:
        return False
    known = ~np.isnan(labels + verdicts)
    ours, others = verdicts[known & suspect.rows], known & ~suspect.rows
    if min(len(ours), int(others.sum())) < _FEWEST_CLASHES:
        return False
    follows = abs(correlation(labels[others], verdicts[others])) > _APT_CORRELATION
    spread = np.std(verdicts[others])
    alike = abs(ours.mean() - verdicts[others].mean()) < spread / 2 and ours.std() > 0.85 * spread
    return bool(follows and alike and _clashes(suspect, judge)[suspect.rows].mean() > 0.25)


def _bears_out(suspect: _Suspect, judge: Said) -> bool:
    return correlation(~suspect.rows, _clashes(suspect, judge)) > _APT_CORRELATION
