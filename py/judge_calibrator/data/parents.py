"""Rows that were elements of one list, and so share whatever held it."""

import math
from collections.abc import Iterator

import numpy as np

from judge_calibrator.answers import Answer
from judge_calibrator.data.account import Account
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import Codes, combine, compact, connect, distinct, set_apart
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.copies import RELATED_ROWS, Assumption
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.keys import exact_key
from judge_calibrator.data.layout import Layout
from judge_calibrator.data.related import MANY, Related
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Question
from judge_calibrator.read.nesting import WHOLE
from judge_calibrator.spellings import listing, quote


class Parents:
    """Many parents are clusters. A few may be conversations or only batches, so they are asked."""

    def __init__(self, cells: Cells, layout: Layout, account: Account, related: Related) -> None:
        self._cells, self._layout, self._account, self._related = cells, layout, account, related
        rows = cells.rows
        _check_labels_vary(rows)
        levels: dict[str, dict[int, str]] = {}
        documents: dict[int, str] = {}
        if not (rows.cluster or RELATED_ROWS in cells.roles.confirm):
            for index, table in enumerate(rows.tables):
                for name in table.nesting.parents:
                    levels.setdefault(name, {})[index] = name
                if table.nesting.wrapped and "file" in table.places:
                    documents[index] = "file"
        self._records = [Pick("cluster", name, where) for name, where in levels.items()]
        self._documents = [Pick("cluster", "file", documents)] if documents else []

    def clusters(self, chosen: Codes | slice, found: Codes | None) -> Codes | None:
        """`found`, joined further by the outermost parents that are many, and by plain ids."""
        for pick, codes, sizes in self._shared(self._records, chosen):
            if len(sizes) >= min(MANY, math.sqrt(len(codes))):
                self._say(pick)
                found = codes if found is None else connect(found, codes)
                break
        found = self._related.clusters(chosen, found)
        # Files may be mere shards, so they never take the place of other clusters.
        for pick, codes, sizes in self._shared(self._documents if found is None else [], chosen):
            if len(sizes) >= MANY:
                self._say(pick)
                return codes
        return found

    def question(self, chosen: Codes | slice) -> Question | None:
        """For items that are in no clusters."""
        alike = [pick for pick in self._documents if self._related.go_together(pick, chosen)]
        slices = self._cells.rows.slices
        for pick, codes, sizes in self._shared([*self._records, *alike], chosen, *slices):
            kind = "file" if pick in alike else "record"
            return Question(
                RELATED_ROWS,
                f"These {len(codes):,} items come from the lists of {len(sizes):,} {kind}s. If "
                f"each {kind} is one prompt, document or conversation, its items count for less "
                "than as many separate ones. Is it?",
                (
                    Answer(f"Yes, each {kind} is a cluster", cluster=pick.name),
                    self._cells.roles.confirming(RELATED_ROWS, "No, the items are independent"),
                ),
            )
        return None

    def _say(self, pick: Pick) -> None:
        self._account.readings.append(
            Assumption(
                f"Items from the same {quote(pick.name)} were taken as a cluster. If they are "
                f"independent, confirm {RELATED_ROWS}."
            )
        )

    def _shared(
        self, picks: list[Pick], chosen: Codes | slice, *further: Pick
    ) -> Iterator[tuple[Pick, Codes, Codes]]:
        """Each level whose parents have several items, and are more than a role's own groups."""
        rows = self._cells.rows
        roles = rows.system, rows.stratum, rows.split, rows.rater_name, rows.judge_name, *further
        for pick in picks:
            key, at = exact_key(rows, pick), self._layout.in_files(rows, pick)[chosen]
            codes, _, sizes = compact(set_apart(key.codes[at] + 1, key.empty[at]))
            if 1 < len(sizes) < len(at):
                groups = (self._cells.group(role).codes[at] for role in roles if role)
                own = [one for one in groups if _count(codes, one) == len(sizes)]
                if not own or _count(*own) < len(sizes):
                    yield pick, codes, sizes


def _count(*columns: Codes) -> int:
    return len(distinct(combine(columns)))


def _check_labels_vary(rows: Rows) -> None:
    """A parent's verdict and label would count once for each of its elements."""
    for index, table in enumerate(rows.tables):
        nesting = table.nesting
        picks = (*rows.judges, *rows.human_side)
        names = [pick.where[index] for pick in picks if index in pick.where]
        if table.headings or not (names and all(map(nesting.inherits, names))):
            continue
        is_documents = nesting.wrapped and all(name in nesting.derived for name in names)
        if not ((np.diff(table.row_numbers) == 0) | is_documents).any():
            continue
        answer = Answer("Read each record as one row", records=None)
        if is_documents:
            answer = Answer("Read the whole file as one row", records=WHOLE)
        raise InputError(
            f"the rows of {quote(rows.files[index])} are a list's elements, but {listing(names)} "
            "would only repeat in each, and count many times. Choose a field of the elements.",
            "records",
            [answer],
        )
