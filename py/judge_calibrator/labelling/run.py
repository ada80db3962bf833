"""A judged run as something to draw from: its units, their strata, and its fingerprint."""

import json
import re
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.codes import bound, compact, first_of
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.copies import RELATED_ROWS
from judge_calibrator.data.count_questions import COUNT_COLUMN, NO_DRAW
from judge_calibrator.data.headings import names_a_verdict, plain_words, side_of
from judge_calibrator.data.model import MISSING, Groups, Items
from judge_calibrator.data.propose.pairs import of_one_side, pair_in
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.labelling import criteria
from judge_calibrator.labelling.criteria import Criterion
from judge_calibrator.labelling.gap_strata import GapStrata
from judge_calibrator.labelling.record import Batch, DrawRecord
from judge_calibrator.read import Table
from judge_calibrator.read.derived import OWN_ROW
from judge_calibrator.spellings import fold, quote, spell
from judge_calibrator.stats.arrays import Codes, Flags, Floats, Indexes
from judge_calibrator.stats.clusters import renumber, totals
from judge_calibrator.stats.sizes import size_limits

SIDES = ("Left", "Right")
_SCORE_BANDS = 5
_MAY_NAME_THE_SYSTEM = re.compile(r"\b(id|model|provider)( name)?$")
_VERDICTS = ("judge failed", "mixed verdicts", "judge passed", "unscored")
_CHOICES = ("judge chose B", "mixed verdicts", "judge chose A", "tied or unscored")


class Run:
    """One file with a row for each item and criterion.

    A unit is a named cluster, unless that is large, or an item with its twins.
    """

    def __init__(self, table: Table, record: DrawRecord) -> None:
        self.table, self._roles = table, Roles.parse(**record.columns)
        if not self._roles.judge:
            raise InputError("Choose the column that holds the judge's verdicts.", "judge")
        self._found = Rows([table], self._roles)
        judged = self._judged(record)
        self.criterion, self.items = next(iter(judged.items()))
        if (asked := self.items.question) and asked.refused == COUNT_COLUMN and not record.batches:
            raise InputError(f"{asked.reason} {NO_DRAW}", answers=asked.answers[1:])
        self.pair = self._pair(record, judged)
        self.criteria = self._criteria(record, judged)
        """By their names in the log."""
        every = list(self.criteria.values())
        self.rows = criteria.first_rows(every)
        self.passed = every[0].passed
        cluster: Codes | None = self.items.cluster
        if len(every) > 1:
            self.passed = self.all_passed([one.passed for one in every])
            cluster = criteria.clusters(every, len(self.rows))
        self.twins = criteria.twins(every, len(self.rows))
        items = np.arange(len(self.rows))
        self._leader = first_of(self.twins, items, bound(self.twins))[self.twins]
        self.to_label: Flags = self._leader == items
        """The items that can go on a sheet: of identical responses, the first."""
        self.has_clusters, self._cluster = cluster is not None, cluster
        largest = record.largest_whole
        if cluster is not None and not record.batches:
            largest = next(iter(size_limits(totals(cluster.astype(np.intp)))), None)
        self._choose_units(largest)
        self._choose_columns(record.show)

    def _choose_units(self, largest_whole: int | None) -> None:
        self.largest_whole = largest_whole
        self.unit: Indexes = np.arange(len(self.rows))
        if (cluster := self._cluster) is not None:
            # One large cluster would use up a batch, and a draw could easily miss them all.
            is_large = np.bincount(cluster)[cluster] > (largest_whole or np.inf)
            unit = np.where(is_large, bound(cluster) + self._leader, cluster)
            self.unit = compact(unit)[0].astype(np.intp)
        self.unit_sizes = totals(self.unit).astype(np.intp)
        self.unit_labels = totals(self.unit[self.to_label]).astype(np.intp)

    def singly(self) -> "Run":
        """For a first batch that takes items across clusters, so that each speaks for its own."""
        run = copy(self)
        run._choose_units(1 if self.has_clusters else None)
        return run

    def _judged(self, record: DrawRecord) -> dict[str, Items]:
        # A record's rows and strata must follow from its own columns, whatever else the file shows.
        roles = replace(self._roles, confirm=(*self._roles.confirm, RELATED_ROWS))
        judged = build_dataset([self.table], roles).criteria
        by_fold = {fold(name): name for name in judged}
        names = record.criteria or ([record.only_criterion] if record.only_criterion else [*judged])
        if not all(fold(name) in by_fold for name in names):
            if record.batches:
                lacking = f"criteria that {quote(self.table.name)} lacks"
                raise InputError(f"The draw file is for {lacking}. It may be another run's.")
            raise criteria.one_at_a_time([*judged], "")
        if len(names) > 1:
            return {name: judged[by_fold[fold(name)]] for name in names}
        return {(name := by_fold[fold(names[0])]): judged[name]}

    def _pair(self, record: DrawRecord, judged: Mapping[str, Items]) -> list[str]:
        has_sides = any(items.sides for items in judged.values())
        if record.pair and not (has_sides and len(record.pair) == 2):
            problem = "give two columns, A's and then B's, for a judge that chooses between them."
            raise InputError(problem, "pair")
        if not (record.pair or record.batches) and has_sides:
            return pair_in(self.table.columns)
        return [self._found.find("pair", name).name for name in record.pair]

    def _criteria(self, record: DrawRecord, judged: Mapping[str, Items]) -> dict[str, Criterion]:
        rows = {name: self._places(name, items) for name, items in judged.items()}
        found = {}
        for name, item in criteria.item_numbers(judged).items():
            headings = self._found.headings(self._found.judges[0], name)
            is_a_pair = bool(self.pair and judged[name].sides)
            if self.pair and not is_a_pair:
                raise criteria.one_at_a_time([*judged], "Only some criteria compare a pair.")
            own = Criterion(
                name, judged[name], rows[name], item, headings, is_a_pair, record.pass_fail
            )
            found[name * (len(judged) > 1)] = own
        return found

    def _places(self, criterion: str, items: Items) -> Indexes:
        places = np.arange(len(self.table.row_numbers))
        if pick := self._found.criterion:
            column = self.table.columns[pick.name]
            is_ours = np.array([fold(name) == fold(criterion) for name in column.values])
            places = places[is_ours[column.codes]]
        if len(places) != len(items.row_numbers):
            raise InputError("To draw from it, the run needs one row for each item.")
        return places

    def _choose_columns(self, show: Sequence[str]) -> None:
        found = self._found
        self._ids = [pick.name for pick in found.ids]
        if self.table.origin and not show and "input" in self.table.columns:
            show = ["input"]
        self.text = [*dict.fromkeys(pick.name for pick in (found.text, found.response) if pick)]
        # An id may name the system, so it is shown only where nothing else points to the item.
        self.shown = list(dict.fromkeys([*self.named(show), *self.text])) or self._ids

    def named(self, columns: Sequence[str]) -> list[str]:
        """As the table spells them."""
        return [self._found.find("show", name).name for name in columns]

    @cached_property
    def telling(self) -> set[str]:
        """The columns that would give away the verdict or the system."""
        found = self._found
        roles = found.system, found.one("reason"), found.find("error", self._roles.error)
        names = {pick.name for pick in (*found.judges, *roles) if pick}
        # A path into a cell is not among the listed columns, and the cell gives it away.
        within = names - ({*self.table.columns} - {*self.table.nesting.derived})
        return names | {n for n in self.table.columns for own in within if own.startswith(f"{n}.")}

    @property
    def readable(self) -> list[str]:
        """The columns to offer for reading."""
        hidden = {*self.telling, *self.pair, self._found.criterion.name}
        hidden |= of_one_side(self.table.columns, self.pair)
        chosen = () if self.shown == self._ids else self.shown
        return [
            name
            for name in self.table.columns
            if name not in hidden
            and (name in chosen or not _MAY_NAME_THE_SYSTEM.search(plain_words(name)))
            and (name in self.shown or not (side_of(name) or names_a_verdict(name)))
            and (name in self.shown or not self.table.is_within_another(name))
        ]

    def check_blind(self, columns: Sequence[str]) -> None:
        if revealed := [name for name in self.named(columns) if name in self.telling]:
            raise InputError(
                f"Labelling is blind, so {quote(revealed[0])} cannot be shown.", "show"
            )

    def reads(self, record: DrawRecord) -> list[str]:
        """The columns that raters read, besides a pair."""
        names = [name for name in record.reads if name in self.table.columns]
        if not (names or record.batches or record.show):
            from judge_calibrator.data.propose.reading import to_read

            offered = to_read(self.table, self.table.columns.keys() - set(self.readable), self.text)
            names = [*dict.fromkeys([*offered, *self.text])]
        # Beside a pair, an id is of no use.
        names = names or ([] if self.pair and self.shown == self._ids else self.shown)
        return [name for name in names if name not in (*self.pair, *self.telling)]

    def to_read(self, record: DrawRecord, names: Sequence[str]) -> dict[str, list[str]]:
        """What a rater sees of these items, by heading."""
        table, rows = self.table, [record.rows[name] for name in names]
        found = {name: table.cells(name, rows) for name in self.reads(record)}
        if self.pair:
            both = zip(names, *(table.cells(name, rows) for name in self.pair), strict=True)
            sides = [(b, a) if name in record.flipped else (a, b) for name, a, b in both]
            found = {f"(run) {name}" if name in SIDES else name: own for name, own in found.items()}
            found |= {side: [own[at] for own in sides] for at, side in enumerate(SIDES)}
        if found:
            return found
        # With no text and no id, the rater has to find the item in its file, and in its list.
        found = {name: table.cells(name, rows) for name in table.places if OWN_ROW in table.places}
        found["row"] = found.pop(OWN_ROW, []) or [*map(str, table.row_numbers[rows].tolist())]
        lists = (n for n in table.columns if n.endswith((".position", ".key")))
        return found | {name: table.cells(name, rows) for name in lists if table.nesting.parents}

    def choices(self, criterion: str) -> list[str]:
        return self.criteria[criterion].choices

    def all_passed(self, passed: Sequence[Codes]) -> NDArray[np.int8]:
        """For each item, from an array for each criterion."""
        return criteria.all_passed([*self.criteria.values()], passed, len(self.rows))

    def rows_under(self, criterion: str, rows: Sequence[int]) -> list[int]:
        """Where the items that stand in these rows have this criterion, or MISSING."""
        own, found = self.criteria[criterion], np.full(len(self.table.row_numbers), MISSING)
        found[self.rows[own.item]] = own.rows
        places: list[int] = found[np.asarray(rows, np.intp)].tolist()
        return places

    def with_twins(self, rows: Sequence[int]) -> Flags:
        """The items in these rows, and those that take their labels."""
        return np.isin(self.rows, rows)[self._leader]

    def takers(self, criterion: str, rows: Sequence[int]) -> dict[int, int]:
        """For the items in these rows: each twin's row under this criterion, and its giver's."""
        at = np.flatnonzero(self.with_twins(rows) & ~self.to_label)
        takers, givers = (
            self.rows_under(criterion, self.rows[one].tolist()) for one in (at, self._leader[at])
        )
        return {taker: giver for taker, giver in zip(takers, givers, strict=True) if taker >= 0}

    def code(self, rows: Sequence[int]) -> str:
        """It covers every verdict and the drawn items' words, which survive a re-save."""
        words = [
            " ".join(c.split())
            for n in (*self._ids, *self.shown, *self.pair)
            for c in self.table.cells(n, rows)
        ]
        each = [one.passed for one in self.criteria.values() if len(self.criteria) > 1]
        verdicts = b"".join(passed.tobytes() for passed in (self.passed, *each))
        if not self.to_label.all():
            verdicts += self._leader.astype("<i4").tobytes()
        import hashlib  # slow to load, and every report imports this module

        digest = hashlib.sha256(verdicts + json.dumps([rows, words]).encode())
        return f"d{digest.hexdigest()[:8]}"  # A letter first, or a spreadsheet may see a number.

    def drew(self, batch: Batch) -> bool:
        fits = all(0 <= row < len(self.table.row_numbers) for row in batch.rows)
        return fits and self.code(batch.rows) == batch.code

    def check(self, record: DrawRecord) -> None:
        if not all(map(self.drew, record.batches)):
            raise InputError(
                f"This draw belongs to another run than {quote(self.table.name)}, or the "
                "file's rows, their order or its verdicts have changed since. Use the file it was "
                "drawn from."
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
        if allocation == "gap":
            return self.for_gap.groups
        share = self._unit_means(self.passed.astype(np.float64))
        verdict = np.where(np.isnan(share), 3, (share > 0).astype(np.intp) + (share == 1))
        within, names = np.zeros(len(verdict), np.intp), [""]
        if allocation == "score":
            within = np.searchsorted(cuts, np.nan_to_num(self._scores, nan=-np.inf), "right")
            names = ["lowest scores, ", *(f"scores from {spell(round(c, 3))}, " for c in cuts)]
        if allocation == "slice":
            if not self.items.slices:
                raise InputError("To draw by slice, choose a slice column.", "slice")
            known: dict[str, int] = {}
            for one in self.criteria.values():
                groups = next(iter(one.items.slices.values()))
                places = np.array([known.setdefault(name, len(known)) for name in groups.names])
                np.maximum.at(within, self.unit[one.item], places[groups.codes])
            names = [f"{name}, " for name in known]
        codes, kept = renumber(4 * within + verdict, 4 * len(names))
        verdicts = _CHOICES if next(iter(self.criteria.values())).sides else _VERDICTS
        named = [names[key // 4] + verdicts[key % 4] for key in kept.tolist()]
        return Groups(codes.astype(np.int32), named)

    @cached_property
    def for_gap(self) -> GapStrata:
        system = criteria.systems([*self.criteria.values()], len(self.rows))
        if not system.any():
            problem = "To draw for a gap, choose a column that names two or more systems."
            raise InputError(problem, "system")
        return GapStrata(self.unit, system, self.twins, self.passed, self.to_label)

    @cached_property
    def _scores(self) -> Floats:
        if len(self.criteria) > 1:
            raise criteria.one_at_a_time([*self.criteria], "Each criterion has its own scores.")
        if self.items.judge.score is None:
            raise InputError("To draw by score, the judge must give scores.", "allocate")
        return self._unit_means(self.items.judge.score)

    def _unit_means(self, values: Floats) -> Floats:
        scored = self.passed >= 0
        counts = totals(self.unit[scored], size=len(self.unit_sizes))
        sums = totals(self.unit[scored], values[scored], len(self.unit_sizes))
        return sums / np.where(counts > 0, counts, np.nan)
