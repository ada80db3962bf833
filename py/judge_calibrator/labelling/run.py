"""A judged run as something to draw from: its units, their strata, and its fingerprint."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.codes import compact, set_apart
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.copies import RELATED_ROWS
from judge_calibrator.data.count_questions import COUNT_COLUMN, NO_DRAW
from judge_calibrator.data.model import Groups
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.record import Batch, DrawRecord
from judge_calibrator.read import Table
from judge_calibrator.read.derived import OWN_ROW
from judge_calibrator.spellings import fold, listing, quote, spell
from judge_calibrator.stats.arrays import Floats, Indexes
from judge_calibrator.stats.clusters import renumber, totals
from judge_calibrator.stats.sizes import size_limits

_SCORE_BANDS = 5
_LONGEST_SCALE = 10
_VERDICTS = ("judge failed", "mixed verdicts", "judge passed", "unscored")


class Run:
    """One file with a row per item. A unit is a named cluster, unless that is large, or an item."""

    def __init__(self, table: Table, record: DrawRecord) -> None:
        self.table, self._pass_fail = table, record.pass_fail
        roles = Roles.parse(**record.columns)
        if not roles.judge:
            raise InputError("Choose the column that holds the judge's verdicts.", "judge")
        # A record's rows and strata must follow from its own columns, whatever else the file shows.
        criteria = build_dataset(
            [table], replace(roles, confirm=(*roles.confirm, RELATED_ROWS))
        ).criteria
        wanted = [n for n in criteria if fold(record.only_criterion or n) == fold(n)]
        if len(wanted) != 1:
            raise InputError(f"Draw for one of {listing(criteria)} at a time.", "only_criterion")
        self.criterion, self.items = wanted[0], criteria[wanted[0]]
        if (asked := self.items.question) and asked.refused == COUNT_COLUMN and not record.batches:
            raise InputError(f"{asked.reason} {NO_DRAW}", answers=asked.answers[1:])
        self.rows = self._places(roles)
        self.judge = next(iter(self.items.judges.values()))
        if self.judge.passed is None:
            problem = "Say which verdicts pass, or give the score from which they do."
            field = "pass_from" if self.items.classes.points else "pass_label"
            answers = self.items.pass_rule.answers if self.items.pass_rule else ()
            raise InputError(problem, field, answers)
        self.passed = self.judge.passed
        cluster = self.items.cluster
        self.unit: Indexes = np.arange(len(self.rows))
        self.largest_whole = record.largest_whole
        if cluster is not None:
            sizes = totals(cluster.astype(np.intp))
            if not record.batches:
                self.largest_whole = next(iter(size_limits(sizes)), None)
            # One large cluster would use up a batch, and a draw could easily miss them all.
            is_large = sizes[cluster] > (self.largest_whole or np.inf)
            self.unit = compact(set_apart(cluster, is_large))[0].astype(np.intp)
        self.unit_sizes = totals(self.unit).astype(np.intp)
        self._choose_columns(roles, record.show)

    def _places(self, roles: Roles) -> Indexes:
        places = np.arange(len(self.table.row_numbers))
        if criterion := Rows([self.table], roles).criterion:
            column = self.table.columns[criterion.name]
            is_ours = np.array([fold(name) == fold(self.criterion) for name in column.values])
            places = places[is_ours[column.codes]]
        if len(places) != len(self.items.row_numbers):
            raise InputError("To draw from it, the run needs one row for each item.")
        return places

    def _choose_columns(self, roles: Roles, show: Sequence[str]) -> None:
        found = Rows([self.table], roles)
        self._ids = [pick.name for pick in found.ids]
        if self.table.origin and not show and "input" in self.table.columns:
            show = ["input"]
        asked = [found.find("show", name).name for name in show]
        telling = [pick.name for pick in (*found.judges, found.system) if pick]
        if revealed := [name for name in asked if name in telling]:
            raise InputError(
                f"Labelling is blind, so {quote(revealed[0])} cannot be shown.", "show"
            )
        text = [found.text.name] if found.text else []
        # An id may name the system, so it is shown only where nothing else points to the item.
        self.shown = list(dict.fromkeys([*asked, *text])) or self._ids

    def to_read(self, rows: Sequence[int]) -> dict[str, list[str]]:
        """What a rater sees of these rows."""
        table = self.table
        if self.shown:
            return {name: table.cells(name, rows) for name in self.shown}
        # With no text and no id, the rater has to find the item in its file, and in its list.
        found = {name: table.cells(name, rows) for name in table.places if OWN_ROW in table.places}
        found["row"] = found.pop(OWN_ROW, []) or [*map(str, table.row_numbers[rows].tolist())]
        lists = (n for n in table.columns if n.endswith((".position", ".key")))
        return found | {name: table.cells(name, rows) for name in lists if table.nesting.parents}

    @property
    def choices(self) -> list[str]:
        """The labels that a rater can give: the judge's scale, or pass and fail."""
        points = self.items.classes.points or ()
        is_graded = 2 < len(points) <= _LONGEST_SCALE and not self._pass_fail
        return list(self.items.classes.names) if is_graded else ["pass", "fail"]

    def code(self, rows: Sequence[int]) -> str:
        """It covers every verdict and the drawn items' words, which survive a re-save."""
        words = [
            " ".join(c.split())
            for n in (*self._ids, *self.shown)
            for c in self.table.cells(n, rows)
        ]
        import hashlib  # slow to load, and every report imports this module

        digest = hashlib.sha256(self.passed.tobytes() + json.dumps([rows, words]).encode())
        return f"d{digest.hexdigest()[:8]}"  # A letter first, or a spreadsheet may see a number.

    def drew(self, batch: Batch) -> bool:
        fits = all(0 <= row < len(self.table.row_numbers) for row in batch.rows)
        return fits and self.code(batch.rows) == batch.code

    def check(self, record: DrawRecord) -> None:
        if not all(map(self.drew, record.batches)):
            raise InputError(
                f"This draw belongs to another run than {quote(self.table.name)}, or the "
                "file's rows or verdicts have changed since. Use the file it was drawn from."
            )

    def score_cuts(self) -> list[float]:
        scores = np.sort(self._scores[~np.isnan(self._scores)])
        cuts = (
            {float(scores[band * len(scores) // _SCORE_BANDS]) for band in range(1, _SCORE_BANDS)}
            if len(scores)
            else set()
        )
        return sorted(cut for cut in cuts if cut > scores[0])

    def strata(self, allocation: str, cuts: Sequence[float]) -> Groups:
        """Each unit's stratum."""
        if allocation == "uniform":
            return Groups(np.zeros(len(self.unit_sizes), np.int32), ["all"])
        share = self._unit_means(self.passed.astype(np.float64))
        verdict = np.where(np.isnan(share), 3, (share > 0).astype(np.intp) + (share == 1))
        within, names = np.zeros(len(verdict), np.intp), [""]
        if allocation == "score":
            within = np.searchsorted(cuts, np.nan_to_num(self._scores, nan=-np.inf), "right")
            names = ["lowest scores, ", *(f"scores from {spell(round(c, 3))}, " for c in cuts)]
        if allocation == "slice":
            if not (groups := next(iter(self.items.slices.values()), None)):
                raise InputError("To draw by slice, choose a slice column.", "slice")
            np.maximum.at(within, self.unit, groups.codes)
            names = [f"{name}, " for name in groups.names]
        codes, kept = renumber(4 * within + verdict, 4 * len(names))
        named = [names[key // 4] + _VERDICTS[key % 4] for key in kept.tolist()]
        return Groups(codes.astype(np.int32), named)

    @cached_property
    def _scores(self) -> Floats:
        if self.judge.score is None:
            raise InputError("To draw by score, the judge must give scores.", "allocate")
        return self._unit_means(self.judge.score)

    def _unit_means(self, values: Floats) -> Floats:
        scored = self.passed >= 0
        counts = totals(self.unit[scored], size=len(self.unit_sizes))
        sums = totals(self.unit[scored], values[scored], len(self.unit_sizes))
        return sums / np.where(counts > 0, counts, np.nan)
