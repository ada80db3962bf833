"""Which sheets are one rater's work, so that a sheet given again is no second rater."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from judge_calibrator.labelling.sheets import Entry
from judge_calibrator.spellings import value_of


def is_same_work(work: Mapping[str, Entry], sheet: Iterable[Entry]) -> bool:
    """Whether no label or note of the sheet differs from the one already there."""
    return all(
        value_of(known.get(name, said)) == value_of(said)
        for entry in sheet
        if (known := work.get(entry["item"]))
        for name, said in entry.items()
    )


@dataclass
class Raters:
    _work: list[dict[str, Entry]] = field(default_factory=list)
    """Each rater's entries, by item."""

    @property
    def entries(self) -> list[Entry]:
        return [entry for work in self._work for entry in work.values()]

    def add(self, sheet: Sequence[Entry]) -> list[int]:
        """Takes in a sheet, and returns the places of its rows that were there already."""
        copies = []
        for turn in _turns(sheet):
            entries = [_without(sheet[at], "second_label") for at in turn]
            first, known = self._take(entries, None)
            copies += [at for at, is_known in zip(turn, known, strict=True) if is_known]
            # A column of second labels says outright that they are another person's.
            if second := [
                {"item": sheet[at]["item"], "label": sheet[at]["second_label"]}
                for at in turn
                if "second_label" in sheet[at]
            ]:
                self._take(second, first)
        return sorted(copies)

    def _take(self, entries: Sequence[Entry], besides: object) -> tuple[object, list[bool]]:
        fitting = (one for one in self._work if one is not besides and is_same_work(one, entries))
        if (work := next(fitting, None)) is None:
            self._work.append(work := {})
        known = ["label" in entry and "label" in work.get(entry["item"], ()) for entry in entries]
        work.update({entry["item"]: {**entry, **work.get(entry["item"], {})} for entry in entries})
        return work, known


def _turns(sheet: Sequence[Entry]) -> list[list[int]]:
    """The places of each item's first row, then of its second, and so on."""
    turns: list[list[int]] = []
    seen: dict[str, int] = {}
    for at, entry in enumerate(sheet):
        turn = seen[entry["item"]] = seen.get(entry["item"], -1) + 1
        if turn == len(turns):
            turns.append([])
        turns[turn].append(at)
    return turns


def _without(entry: Entry, name: str) -> Entry:
    return {key: said for key, said in entry.items() if key != name}
