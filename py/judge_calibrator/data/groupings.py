"""What each item belongs to: its criterion, cluster, system, stratum, slices and file."""

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.account import Account
from judge_calibrator.data.background import Background, Columns
from judge_calibrator.data.cells import Cells
from judge_calibrator.data.codes import (
    ABSENT,
    Codes,
    all_differ,
    compact,
    connect,
    of_items,
    set_apart,
)
from judge_calibrator.data.copies import RELATED_ROWS, copied_rater
from judge_calibrator.data.count_questions import unnamed_count
from judge_calibrator.data.counts import are_grouped
from judge_calibrator.data.finding import Pick
from judge_calibrator.data.keys import Key, LazyNames, exact_key, text_key
from judge_calibrator.data.layout import Layout
from judge_calibrator.data.lengths import lengths
from judge_calibrator.data.model import BLANK_NAME, Groups
from judge_calibrator.data.parents import Parents
from judge_calibrator.data.related import Related
from judge_calibrator.data.responses import Responses
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Question
from judge_calibrator.spellings import listing, quote
from judge_calibrator.stats.clusters import counts_at, tally


class Groupings:
    def __init__(self, cells: Cells, layout: Layout, account: Account) -> None:
        self._cells, self._layout, self._account = cells, layout, account
        rows = cells.rows
        self._links: list[tuple[str, Key, Codes]] = []
        """Each column that makes items depend on each other, and the items' rows in it."""
        if rows.cluster:
            key = exact_key(rows, rows.cluster)
            self._links.append((quote(rows.cluster.name), key, self._source(rows.cluster, key)))
        if cells.ids:
            self._links.append((listing(pick.name for pick in rows.ids), cells.ids, layout.home))
        self._sources = {
            (pick.role, pick.name): self._source(pick, cells.group(pick))
            for pick in (rows.criterion, rows.system, rows.stratum, rows.split, *rows.slices)
            if pick
        }
        self._related = Related(cells, layout, account)
        self._parents = Parents(cells, layout, account, self._related)
        self._clustered: Codes | slice | None = None
        """The items last found to be in clusters, of which nothing need be asked."""
        self._totals = None
        if rows.count is None:
            self._of_counts = unnamed_count(rows, cells.roles)
        else:
            from judge_calibrator.data.totals_questions import TotalsQuestions

            self._totals = TotalsQuestions(cells, layout.home)
            self._of_counts = self._totals.of_rows()
        self._of_totals: Question | None = None
        """What must be asked of the clusters last found, where rows stand for many items."""
        items = np.arange(len(layout.home), dtype=np.int32)
        self._background = Background(Columns(rows, layout.home, layout.item_of_row), items)
        self.ids = _lazy_groups(cells.ids, layout.home) if cells.ids else None
        text = text_key(rows, rows.text) if rows.text else None
        self.text = _lazy_groups(text, layout.source(text.codes != ABSENT)) if text else None
        self.responses = Responses(self._background.columns, cells.ids, account)
        self.lengths = lengths(rows, layout, account)
        files = np.arange(len(rows.files), dtype=np.int32)
        self.file = Groups(np.repeat(files, np.diff(rows.starts)), rows.files)
        """Like `row_numbers`, this has an entry for each row, not each item."""
        self.row_numbers = rows.end_to_end(
            dict(enumerate(t.row_numbers for t in rows.tables))
        ).astype(np.int32, copy=False)

    def criteria(self) -> dict[str, Codes | slice]:
        pick = self._cells.rows.criterion
        if not pick:
            return {"": slice(None)}
        return dict(self._cells.split(pick, self._sources[pick.role, pick.name]))

    def groups(self, pick: Pick, chosen: Codes | slice) -> Groups:
        return Groups(*self._cells.named_codes(pick, self._sources[pick.role, pick.name][chosen]))

    def clusters(self, chosen: Codes | slice) -> NDArray[np.int32] | None:
        rows, home = self._cells.rows, self._layout.home[chosen]
        grouped = home[:0] if rows.count is None else home[rows.count[home] > 1]
        self._of_totals = None
        if len(grouped) and not rows.cluster and RELATED_ROWS in self._cells.roles.confirm:
            return None
        found = self._clusters(chosen, bool(len(grouped) and rows.cluster))
        if len(grouped) and self._totals:
            self._of_totals = self._totals.of_clusters(grouped, found is not None)
        return found

    def _clusters(self, chosen: Codes | slice, by_cluster: bool) -> NDArray[np.int32] | None:
        found: Codes | None = None
        for name, key, source in self._links:
            at = source[chosen]
            codes = of_items(key.codes, at)
            # A cluster of one row may still be of several items.
            holds_groups = by_cluster and key is self._links[0][1]
            if all_differ(codes) and not holds_groups:
                continue
            codes, used, _ = compact(set_apart(codes + 1, key.empty[at]))
            if len(used) < len(at) or holds_groups:
                found = codes if found is None else connect(found, codes)
                self._account.readings.append(
                    f"Items with the same {name} were taken as a cluster, not as independent."
                )
        found = self._parents.clusters(chosen, found)
        self._clustered = chosen if found is not None else None
        return None if found is None else compact(found)[0]

    def background(self, chosen: Codes | slice) -> Background:
        return self._background.take(chosen)

    def question(self, chosen: Codes | slice, roles: Roles) -> Question | None:
        """Whether rows that look related are independent, where that is not plain."""
        doubt = self._of_counts or self._of_totals or self._account.doubt
        doubt = doubt or copied_rater(self._cells.rows, roles)
        if doubt or chosen is self._clustered:
            return doubt
        return self._related.question(chosen, roles) or self._parents.question(chosen)

    def _source(self, pick: Pick, key: Key) -> Codes:
        """The row that gives each item its value. Only some roles can do without one."""
        if self._layout.item_of_row is None:
            source = self._layout.home
        else:
            source = self._layout.source(~key.empty)
        rows = self._cells.rows
        lacking = [index for index in range(len(rows.tables)) if index not in pick.where]
        if lacking and (absent := key.codes[source] == ABSENT).any():
            unplaced = round(tally(absent, counts_at(rows.count, source)))
            problem = f"there is no column {quote(pick.name)} in {rows.named(lacking)}"
            # Nothing would show which totals hold the labelled items, or how to weight those.
            is_of_totals = rows.overlap and pick.where.keys() & rows.one("count").where.keys()
            is_needed = are_grouped(rows) and (pick.role == "stratum" or is_of_totals)
            if is_needed or pick.role in ("system", "criterion"):
                raise InputError(
                    f"{problem}, so {unplaced:,} items have no {pick.role}.", pick.role
                )
            self._account.readings.append(f"As {problem}, it is blank for {unplaced:,} items.")
        return source


def _lazy_groups(key: Key, source: Codes) -> Groups:
    names, codes = key.names, of_items(key.codes, source).astype(np.int32, copy=False)
    size = len(names)
    if any_absent := bool((codes == ABSENT).any()):
        codes = np.where(codes == ABSENT, size, codes)

    def name(code: int) -> str:
        return (names[code] if code < size else "") or BLANK_NAME

    return Groups(codes, LazyNames(size + any_absent, name))
