"""Items to read: where each stands in the user's files, and what was said of it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from judge_calibrator.data.model import UNSURE, Groups, Ratings
from judge_calibrator.data.texts import Texts, in_one
from judge_calibrator.errors import InputError
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import fold, listing, quote, spell
from judge_calibrator.stats.arrays import Codes, Flags, Indexes
from judge_calibrator.study.study import Study

SHOWN = 25
_LONGEST_ID = 64
_LONGEST_UNSPACED = 8
"""Beyond ASCII, since Chinese, Japanese and Thai put no spaces between words."""

Column = Callable[[Indexes], list[str]]
"""The cells of the items at these positions."""


def may_be_text(identifier: str) -> bool:
    """People join files on questions and answers too, and those must not slip into an export."""
    longest = _LONGEST_ID if identifier.isascii() else _LONGEST_UNSPACED
    return len(identifier) > longest or len(identifier.split()) > 1


def said_by(study: Study, ratings: Ratings) -> Column:
    names = study.items.classes.names

    def cells(positions: Indexes) -> list[str]:
        levels = ratings.level[positions].tolist()
        spelled = [names[at] if at >= 0 else "unsure" if at == UNSURE else "" for at in levels]
        if ratings.score is None or not (study.items.classes.points and names[0][-1].isdigit()):
            return spelled
        scores = ratings.score[positions].round(4).tolist()
        return [
            spell(s) if at >= 0 else n for s, at, n in zip(scores, levels, spelled, strict=True)
        ]

    return cells


def _named(groups: Groups) -> Column:
    return lambda positions: [groups.names[code] for code in groups.codes[positions].tolist()]


@frozen
class Listing:
    study: Study
    """Whose items they are."""
    positions: Indexes
    """Among those items, in the order for reading."""
    columns: Mapping[str, Column]
    """What was said of them, by heading."""
    kind: Literal["disagreements", "disputes"]
    """Which list it is."""

    def __len__(self) -> int:
        return len(self.positions)

    def __iter__(self) -> Iterator[dict[str, str]]:
        return iter(self.records(slice(None)))

    def only(self, human_class: str | None, in_slice: str | None) -> "Listing":
        """`in_slice` is a value of a slice column, or COLUMN=VALUE."""
        items, kept = self.study.items, self.positions
        if human_class:
            classes = {fold(name): at for at, name in enumerate(items.classes.names)}
            if fold(human_class) not in classes:
                problem = f"The classes are {listing(items.classes.names)}."
                raise InputError(problem, "only_class")
            kept = kept[items.human.level[kept] == classes[fold(human_class)]]
        if in_slice:
            matches = [
                groups.codes[kept] == code
                for column, groups in items.slices.items()
                for code, name in enumerate(groups.names)
                if fold(in_slice) in (fold(name), fold(f"{column}={name}"))
            ]
            if len(matches) != 1:
                problem = f"{quote(in_slice)} does not name one slice. Write it as COLUMN=VALUE."
                raise InputError(problem, "only_slice")
            kept = kept[matches[0]]
        return replace(self, positions=kept)

    def shows_reasons(self, with_text: bool) -> bool:
        """A judge's reasoning quotes the item. Raters' disputes are settled without it."""
        return with_text and self.kind == "disagreements" and bool(self.study.items.reason)

    def cells(self, with_text: bool, part: slice) -> dict[str, list[str]]:
        items, at = self.study.items, self.positions[part]
        cells = {"row": [str(number) for number in items.row_numbers[at].tolist()]}
        if len(items.file.names) > 1:
            cells = {"file": _named(items.file)(at), **cells}
        if items.count is not None and items.grouped_labels:
            cells["items"] = [f"{count:.0f}" for count in items.count[at].tolist()]
        if items.ids:
            ids = _named(items.ids)(at)
            if with_text or not any(map(may_be_text, ids)):
                cells["id"] = ids
        context = {"system": items.system, **items.slices}
        wanted = [*self.columns.items(), *((k, _named(g)) for k, g in context.items() if g)]
        if with_text and items.text:
            wanted.append(("text", _named(items.text)))
        if items.reason and self.shows_reasons(with_text):
            wanted.append(("reason", items.reason.of))
        if with_text and items.background and (texts := Texts(items.background)).has_notes:
            wanted.append(("note", lambda at: list(map(in_one, texts.notes(at)))))
        for name, column in wanted:
            cells[f"{name} (column)" if name in cells else name] = column(at)
        return cells

    def records(self, part: slice = slice(SHOWN)) -> list[dict[str, str]]:
        cells = self.cells(self.study.settings.include_text, part)
        return [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]


def positions_of(mask: Flags, rank: Codes) -> Indexes:
    """The marked items, by rank and then in the order of the file."""
    marked = np.flatnonzero(mask)
    return marked[np.argsort(rank[marked], kind="stable")]
