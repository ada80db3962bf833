"""Items that depend on each other although no column is named as their id or cluster."""

import math
from functools import cached_property

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data import cues
from judge_calibrator.data.account import Account
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import (
    Codes,
    all_differ,
    combine,
    compact,
    connect,
    of_items,
    repeated,
    set_apart,
)
from judge_calibrator.data.copies import RELATED_ROWS, Assumption
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.keys import exact_key
from judge_calibrator.data.layout import Layout
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.vocabulary import BLANK, Vocabulary
from judge_calibrator.figures import Question
from judge_calibrator.read.cells import number
from judge_calibrator.spellings import fold, quote

MANY = 20
_FEWEST_KEYS = 10
_LABELS_READ = 5_000
_ASK_FROM_Z, _ASK_FROM_EFFECT = 3.0, 1.3
_SAME_ITEMS_FROM_Z = 2.0


class Related:
    def __init__(self, cells: Cells, layout: Layout, account: Account) -> None:
        self._cells, self._layout, self._account = cells, layout, account
        rows = cells.rows
        settled = rows.cluster or RELATED_ROWS in cells.roles.confirm
        # One part of an id, such as the question's, may still repeat. An export knows its own.
        whole_id = len(rows.ids) == 1 or any(table.origin for table in rows.tables)
        named = [rows.system, rows.criterion, rows.stratum, rows.split, *rows.ids * whole_id]
        self._columns = [] if settled else rows.columns_besides(named)

    def clusters(self, chosen: Codes | slice, found: Codes | None) -> Codes | None:
        """`found`, joined further by each plain id that repeats and has many values.

        A prompt's own text serves as its id, but is read in full only where that would matter.
        """
        plain = [pick for pick in self._columns if cues.is_plain_id(pick.name)]
        found = self._joined(plain, chosen, found)
        if found is not None:
            return found
        prompts = (pick for pick in self._columns if cues.names_a_prompt(pick.name))
        return self._joined([p for p in prompts if self.go_together(p, chosen)], chosen, None)

    def _joined(
        self, plain: list[Pick], chosen: Codes | slice, found: Codes | None
    ) -> Codes | None:
        repeating = [(p, c) for p in plain if (c := self._repeats(p, chosen)) is not None]
        for pick, codes in sorted(repeating, key=lambda one: -one[1].max()):
            joined, _, sizes = compact(codes if found is None else connect(found, codes))
            are_many = len(sizes) >= min(MANY, math.sqrt(len(joined)))
            adds = found is None or len(sizes) < len(compact(found)[1])
            if adds and are_many and 2 * sizes.max() <= len(joined):
                found = joined
                self._account.readings.append(
                    Assumption(
                        f"Items with the same {quote(pick.name)} were taken as a cluster. If they "
                        f"are independent, confirm {RELATED_ROWS}."
                    )
                )
        return found

    def question(self, chosen: Codes | slice, roles: Roles) -> Question | None:
        """For items that are in no clusters: whether some other column makes them."""
        sliced = [pick.where for pick in self._cells.rows.slices]
        for pick in self._columns:
            is_doubtful = cues.may_relate_items(pick.name) and pick.where not in sliced
            if is_doubtful and self.go_together(pick, chosen):
                name = quote(pick.name)
                return Question(
                    RELATED_ROWS,
                    f"Rows with the same {name} tend to have the same label. If they come from one "
                    "prompt, document or person, they count for less than as many separate items. "
                    "Do they?",
                    (
                        Answer(f"Yes, each {name} is a cluster", cluster=pick.name),
                        roles.confirming(RELATED_ROWS, "No, the rows are independent"),
                    ),
                )
        return None

    def go_together(self, pick: Pick, chosen: Codes | slice) -> bool:
        """Whether labels that share a cell are alike beyond chance, and enough to matter."""
        rows, labels = self._cells.rows, self._labels[chosen]
        labelled = np.flatnonzero(labels != BLANK)[:_LABELS_READ]
        if rows.count is not None:
            ends = np.minimum(
                rows.count[self._layout.home[chosen][labelled]].cumsum(), _LABELS_READ
            )
            labelled = np.repeat(labelled, np.diff(ends, prepend=0).astype(np.intp))
        codes, values = number(
            rows.cells(pick, self._layout.in_files(rows, pick)[chosen][labelled])
        )
        if len(values) < _FEWEST_KEYS and not cues.is_plain_id(pick.name):
            return False
        nothing = np.array([fold(value[:20]) in cues.NOTHING for value in values], np.bool_)
        z, effect = _likeness(set_apart(codes, nothing[codes]), labels[labelled])
        return z > _ASK_FROM_Z and effect > _ASK_FROM_EFFECT

    def _repeats(self, pick: Pick, chosen: Codes | slice) -> Codes | None:
        rows = self._cells.rows
        key, at = exact_key(rows, pick), self._layout.in_files(rows, pick)[chosen]
        if all_differ(of_items(key.codes, at)):
            return None
        codes, used, sizes = compact(key.codes[at] + 1)
        apart = key.empty[at]
        if (commonest := used[sizes.argmax()]) and fold(key.names[commonest - 1]) in cues.NOTHING:
            apart = apart | (codes == sizes.argmax())
        codes, used, _ = compact(set_apart(codes, apart))
        if len(used) == len(at) or self._restarts(pick, codes, at, chosen):
            return None
        return codes

    def _restarts(self, pick: Pick, codes: Codes, at: Codes, chosen: Codes | slice) -> bool:
        """Whether each file only numbers its own rows, so equal numbers share nothing."""
        rows = self._cells.rows
        heads = [rows.tables[index].head[name] for index, name in pick.where.items()]
        if len(heads) < 2 or any(head and {"0", "1"}.isdisjoint(head) for head in heads):
            return False
        if repeated(combine([codes, np.searchsorted(rows.starts, at, "right")])).any():
            return False
        for said in (self._said(self._cells.judges)[chosen], self._labels[chosen]):
            if _likeness(codes[said != BLANK], said[said != BLANK])[0] > _SAME_ITEMS_FROM_Z:
                return False
        self._account.readings.append(
            f"Each file numbers its rows afresh under {quote(pick.name)}, so equal numbers were "
            "taken as different items."
        )
        return True

    @cached_property
    def _labels(self) -> Codes:
        return self._said(self._cells.people)

    def _said(self, side: Vocabulary) -> Codes:
        """What the first of a side's columns to speak of each item says."""
        said = np.full(len(self._layout.home), BLANK, np.intp)
        for codes in side.codes:
            own = side.gist(codes[self._layout.source(side.filled(codes))])
            said = np.where(said == BLANK, own, said)
        return said


def _likeness(groups: Codes, said: Codes) -> tuple[float, float]:
    """How far beyond chance values go together within groups, as a z, and the design effect."""
    if not len(said):
        return 0.0, 1.0
    # Scores are coded in rising order, so this cuts a scale near its middle.
    middle = np.sort(said)[(len(said) - 1) // 2]
    high = said > middle if (said > middle).any() else said == middle
    sizes = np.bincount(groups).astype(np.float64)
    pairs = float(sizes @ (sizes - 1)) / 2
    if not (pairs and high.std()):
        return 0.0, 1.0
    sums = np.bincount(groups, (high - high.mean()) / high.std())
    products = (float(sums @ sums) - len(said)) / 2
    return products / math.sqrt(pairs), 1 + 2 * products / len(said)
