"""Items to read: where each stands in the user's files, and what was said of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from functools import cache

import numpy as np

from judge_calibrator.data.model import UNSURE, Groups, Ratings
from judge_calibrator.errors import InputError, did_you_mean
from judge_calibrator.frozen import frozen
from judge_calibrator.spellings import fold, listing, quote, spell, tags_in
from judge_calibrator.stats.arrays import Codes, Flags, Indexes
from judge_calibrator.study.study import Study

SHOWN = 25
TITLES = {
    "disagreements": "Items to read",
    "revision": "What the revision changed or left wrong",
    "disputes": "Items on which raters differ, unsettled first",
}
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
    kind: str
    """Which of `TITLES` it is."""
    kinds: Mapping[str, Flags] = field(default_factory=dict)
    """The lists that it is made of, each over all the study's items."""

    def __len__(self) -> int:
        return len(self.positions)

    def __iter__(self) -> Iterator[dict[str, str]]:
        return iter(self.records(slice(None)))

    def only(
        self,
        human_class: str | None,
        in_slice: str | None,
        tag: str | None = None,
        kind: str | None = None,
    ) -> "Listing":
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
        if kind:
            kept = kept[self.kinds[kind][kept]]
        if tag:
            kept = tagged(self.study, kept).get(tag_named(tag), kept[:0])
        return replace(self, positions=kept)

    @property
    def is_blind(self) -> bool:
        """Raters' disputes are settled without the judge's verdict or its reason."""
        return self.kind == "disputes"

    @property
    def tags(self) -> list[str]:
        """Those in the notes on these items, the commonest first."""
        places = tagged(self.study, self.positions)
        return sorted(places, key=lambda name: (-len(places[name]), name))

    def shown(self, part: slice) -> dict[str, list[str]]:
        """The items themselves, by heading."""
        texts = self.study.items.texts
        return texts.shown(self.positions[part], self.is_blind) if texts else {}

    def pair(self, headings: Sequence[str]) -> tuple[str, str] | None:
        """Among those headings, the responses that the labels choose between."""
        from judge_calibrator.data.propose.pairs import pair_in

        found = pair_in(headings) if self.study.items.sides else []
        return (found[0], found[1]) if found else None

    def remarks(self, part: slice) -> dict[str, list[str]]:
        """The "note" and the "reason", where the files have them. Both may quote the item."""
        items, at, found = self.study.items, self.positions[part], {}
        if items.texts and items.texts.has_notes:
            found["note"] = items.texts.joined_notes(at)
        if items.reason and not self.is_blind:
            found["reason"] = items.reason.of(at)
        return found

    def facts(self, with_text: bool, part: slice) -> dict[str, list[str]]:
        """Where the items stand, and their labels."""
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
        return _with(cells, [(name, column(at)) for name, column in wanted])

    def records(self, part: slice = slice(SHOWN)) -> list[dict[str, str]]:
        items, with_text = self.study.items, self.study.settings.include_text
        cells = self.facts(with_text, part)
        if with_text and items.texts:
            shown = self.shown(part)
            text = [("text", shown.pop(name)) for name in [*shown] if name == items.texts.heading]
            cells = _with(cells, [*text, *self.remarks(part).items(), *shown.items()])
        return [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]


def _with(
    cells: dict[str, list[str]], more: Sequence[tuple[str, list[str]]]
) -> dict[str, list[str]]:
    for name, column in more:
        cells[f"{name} (column)" if name in cells else name] = column
    return cells


def tag_named(given: str) -> str:
    """As it is counted, whether or not it was typed with its #."""
    return next(iter(tags_in(f"#{given.strip().lstrip('#').replace(' ', '-')}")), given)


def check_tag(given: str, studies: Sequence[Study]) -> None:
    """A slip of the keys would otherwise read as a tag that no error has."""
    known = {name for one in studies for name in tagged(one, np.flatnonzero(one.items.labelled))}
    if tag_named(given) not in known:
        hint = did_you_mean(tag_named(given), sorted(known))
        raise InputError(f"No note has the tag {quote(given)}.{hint}", "only_tag")


def tagged(study: Study, positions: Indexes) -> dict[str, Indexes]:
    """By tag, those of these items whose notes carry it, in the same order."""
    texts = study.items.texts
    if not (texts and texts.has_notes):
        return {}
    found: dict[str, list[int]] = {}
    read = cache(tags_in)
    for position, notes in zip(positions.tolist(), texts.notes(positions), strict=True):
        for name in {name for note in notes if "#" in note.text for name in read(note.text)}:
            found.setdefault(name, []).append(position)
    return {name: np.array(own, np.intp) for name, own in found.items()}


def positions_of(mask: Flags, rank: Codes) -> Indexes:
    """The marked items, by rank and then in the order of the file."""
    marked = np.flatnonzero(mask)
    return marked[np.argsort(rank[marked], kind="stable")]
