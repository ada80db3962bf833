"""What there is to read of an item: its own columns, and people's notes on it."""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np

from judge_calibrator.data import cues
from judge_calibrator.data.background import Background
from judge_calibrator.data.codes import ABSENT, Codes
from judge_calibrator.data.finding import Pick
from judge_calibrator.spellings import fold, name_words

_READ = ("text", "response")
_TELLING = ("reason", "judge_name")
_OF_A_LABEL = ("label", "score", "rating", "grade", "verdict")
_BETWEEN_TAGS = re.compile(r"[,;|#\n]")


class Note(NamedTuple):
    by: str
    """Which rater's, where there are several and the file says."""
    text: str


class Texts:
    """Cells are read only for the items asked about."""

    def __init__(self, background: Background) -> None:
        self._columns, self._items = background.columns, background.items
        self._rows = background.columns.rows

    @property
    def has_notes(self) -> bool:
        return bool(self._rows.picks["note"])

    @property
    def heading(self) -> str:
        """That of `text`, or else of `response`."""
        return (self._rows.text or self._rows.response).name

    def shown(self, at: Codes, blind: bool) -> dict[str, list[str]]:
        """By heading, in reading order, with `text` among them. If `blind`, none is the judge's."""
        rows, items = self._rows, self._items[at]
        return {
            pick.name: rows.cells(pick, self._columns.source(pick)[items])
            for pick in self._to_read
            if not (blind and self._is_the_judges(pick))
        }

    def notes(self, at: Codes) -> list[list[Note]]:
        """From all of each item's rows, as each rater may have one."""
        found: list[list[Note]] = [[] for _ in at]
        if not self.has_notes:
            return found
        rows, (own, places) = self._rows, self._rows_of(self._items[at])
        for pick in rows.picks["note"]:
            cells, holds_tags = rows.cells(pick, own), cues.names_tags(pick.name)
            filled = [n for n, cell in enumerate(cells) if cell and fold(cell) not in cues.NOTHING]
            authors = self._authors(pick, own[filled])
            for n, place, by in zip(filled, places[filled].tolist(), authors, strict=True):
                text = _as_tags(cells[n]) if holds_tags else cells[n]
                if text and Note(by, text) not in found[place]:
                    found[place].append(Note(by, text))
        return found

    def joined_notes(self, at: Codes) -> list[str]:
        """One text for each item."""
        notes = self.notes(at)
        return ["\n".join(f"{by}: {text}" if by else text for by, text in own) for own in notes]

    def _rows_of(self, items: Codes) -> tuple[Codes, Codes]:
        """Every row of these items, and which of them it belongs to."""
        home, item_of_row = self._columns.home, self._columns.item_of_row
        if item_of_row is None:
            return home[items], np.arange(len(items))
        place = np.full(len(home) + 1, ABSENT, np.int32)  # The last is for rows left out.
        place[items] = np.arange(len(items))
        own = np.flatnonzero(place[item_of_row] != ABSENT)
        return own, place[item_of_row[own]]

    def _authors(self, pick: Pick, at: Codes) -> list[str]:
        rows = self._rows
        if rows.rater_name:
            return rows.cells(rows.rater_name, at)
        by, words = np.full(len(at), "", object), {*name_words(pick.name), *_OF_A_LABEL}
        for index, own, _ in rows.by_table(at) if len(rows.raters) > 1 else ():
            raters = [one.name for one in rows.raters if index in one.where]
            if len(raters) > 1:
                raters = [name for name in raters if words.issuperset(name_words(name))]
            by[own] = raters[0] if len(raters) == 1 else ""
        return list(by)

    @cached_property
    def _to_read(self) -> list[Pick]:
        rows = self._rows
        picks = [*(rows.picks["show"] or self._by_default()), *self._named]
        return list({pick.name: pick for pick in picks}.values())

    @property
    def _named(self) -> list[Pick]:
        return [pick for role in _READ for pick in self._rows.picks[role]]

    def _by_default(self) -> list[Pick]:
        from judge_calibrator.data.propose.reading import with_any_pair

        rows = self._rows
        others = [one for role, own in rows.picks.items() if role not in _READ for one in own]
        # A prompt may well be the cluster.
        taken = [*rows.judge_side, *rows.human_side, *others]
        taken = [one for one in taken if one.role != "cluster"]
        where: dict[str, dict[int, str]] = {}
        for index, table in enumerate(rows.tables):
            hidden = [one.where[index] for one in taken if index in one.where]
            text = [one.where[index] for one in self._named if index in one.where]
            for name in with_any_pair(table, hidden, text) if len(table.row_numbers) else ():
                where.setdefault(name, {})[index] = name
        return [Pick("show", name, own) for name, own in where.items()]

    def _is_the_judges(self, pick: Pick) -> bool:
        rows = self._rows
        named = (one for role in _TELLING for one in rows.picks.get(role, ()))
        return (pick.role == "show" and cues.is_a_judges(pick.name)) or any(
            pick.where.items() & one.where.items() for one in (*rows.judge_side, *named)
        )


def _as_tags(cell: str) -> str:
    """As a note would have them, from "too long, tone" or from a list in JSON."""
    names = ("-".join(re.findall(r"[\w-]+", part)) for part in _BETWEEN_TAGS.split(cell))
    return " ".join(f"#{name}" for name in names if name)
