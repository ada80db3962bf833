"""Items that are alike in all that is known of them, and the units that they were drawn in.

Items are known by hashes of what they hold, so nothing depends on the order of the rows, or on
whether equal rows were grouped.
"""

from collections.abc import Mapping

import numpy as np

from judge_calibrator.data.codes import bound, compact, connect, distinct, first_of, set_apart
from judge_calibrator.data.features import PROMPT, Feature, Measurements
from judge_calibrator.data.model import BLANK_NAME, Groups
from judge_calibrator.data.traits import length_of
from judge_calibrator.frozen import frozen
from judge_calibrator.read.cells import group_keys, number
from judge_calibrator.spellings import fold
from judge_calibrator.stats.arrays import Codes, Flags, Floats, Indexes, Keys
from judge_calibrator.stats.clusters import are_clumped
from judge_calibrator.stats.feature_blocks import Matrix, standardised
from judge_calibrator.stats.randomness import mixed, sketch_hashes
from judge_calibrator.stats.words import Words, words_of

_FEW_NAMES = 1000
_STEPS = 256
_FEWEST_UNITS = 20
"""A column with fewer values describes items, and is nothing that they were drawn by whole."""
_CHARACTERS_READ = 6_000_000
"""Of all texts together. Each keeps its start and its end."""
_SHORTEST, _LONGEST = 80, 1200


@frozen
class Rows:
    """The run's, and then any from elsewhere."""

    verdict: Codes
    features: Mapping[str, Feature]
    count: Floats
    labelled: Flags
    inclusion: Floats
    """The chance of a label. It is 1 for rows from elsewhere."""
    own: int
    """How many are the run's."""
    twins: Codes | None = None
    """Shared by the rows that have one label between them."""


class Patterns:
    """`numbers`, `names` and `texts` each list a source, and its value in each row."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.units = rows.twins
        """For each row, what it was drawn together with. None if items were drawn one by one."""
        self.numbers: list[tuple[str, Matrix, Flags]] = []
        """Standardised, with where they are unknown."""
        self.names: list[tuple[str, Codes, bool]] = []
        """With whether they are few."""
        self.texts: list[tuple[str, Codes, Words]] = []
        is_elsewhere = np.arange(len(rows.verdict)) >= rows.own
        self._keys = mixed(2 * rows.verdict.astype(np.uint64) + is_elsewhere + np.uint64(1))
        texts = sum(one.is_text for one in rows.features.values())
        for key, (source, values, is_text) in rows.features.items():
            keys: Keys | None
            if not isinstance(values, Groups):
                keys = self._add_numbers(source, values)
            elif is_text:
                room = _CHARACTERS_READ // (texts * len(values.codes))
                keys = self._add_texts(source, values, room)
            else:
                keys = self._add_names(source, values)
            if keys is not None and keys.min() < keys.max():
                self._keys += mixed(keys + (sketch_hashes([fold(key)]) << np.uint64(32)))
        of_row, self.first = group_keys(self._keys)
        self.of_row: Indexes = of_row.astype(np.intp)
        self.keys: Keys = self._keys[self.first]
        self.verdict: Indexes = rows.verdict[self.first].astype(np.intp)

    def _add_numbers(self, source: str, values: Measurements) -> Keys:
        """On a grid, which no change of units and no platform's last digit can move."""
        steps = np.rint(standardised(values, self.rows.count) * _STEPS)
        unknown = np.isnan(values)
        self.numbers.append((source, (steps / _STEPS).astype(np.float32), unknown))
        keys: Keys = 2 * steps.astype(np.int64).view(np.uint64) + unknown
        return keys

    def _add_names(self, source: str, groups: Groups) -> Keys | None:
        """Of very many names, only those that have a label can teach anything."""
        size = len(groups.names)
        read = np.arange(size) if size <= _FEW_NAMES else distinct(groups.codes[self.rows.labelled])
        folded = [fold(groups.names[at]) for at in read.tolist()]
        keys, codes, blank = np.zeros(size, np.uint64), np.arange(size), np.zeros(size, np.bool_)
        keys[read] = sketch_hashes(folded) + np.uint64(1)
        blank[read] = [name in ("", BLANK_NAME) for name in folded]
        if source != PROMPT:  # Ids keep their letter case.
            merged = number(folded)[0]
            codes[read] = first_of(merged, read, len(read))[merged]
        is_unit = source == PROMPT or size >= _FEWEST_UNITS
        if is_unit and self._take_for_units(codes[groups.codes], blank[groups.codes]):
            return None
        self.names.append((source, codes[groups.codes], size <= _FEW_NAMES))
        return keys[groups.codes]

    def _add_texts(self, source: str, groups: Groups, room: int) -> Keys:
        texts = [text.replace("\r", "") for text in groups.names]
        room = min(max(room, _SHORTEST), _LONGEST)
        ends = (t if len(t) <= room else f"{t[: room * 3 // 4]} {t[-room // 4 :]}" for t in texts)
        words = words_of([*ends])
        sums = np.cumsum(np.append(np.uint64(0), mixed(words.whole.tokens.astype(np.uint64))))
        keys = np.diff(sums[np.append(0, words.whole.sizes.cumsum())])
        if len(keys) >= _FEWEST_UNITS:
            self._take_for_units(group_keys(keys)[0][groups.codes], (keys == 0)[groups.codes])
        self.texts.append((source, groups.codes, words))
        sizes = np.array([length_of(text) or np.nan for text in texts], np.float32)
        both: Keys = keys[groups.codes] + self._add_numbers(source, np.log(sizes)[groups.codes])
        return both

    def _take_for_units(self, codes: Codes, blank: Flags) -> bool:
        """Whether items that share a value were labelled together, and so must share a fold."""
        rows, units = self.rows, compact(set_apart(codes, blank))[0].astype(np.intp)
        at: Codes | slice = slice(None)
        if self.units is not None:  # What is already known to go together shows nothing more.
            at = distinct(
                first_of(self.units, np.arange(len(units)), bound(self.units))[self.units]
            )
        count = rows.count if self.units is None else None
        if are_units := are_clumped(units[at], rows.labelled[at], rows.inclusion[at], count):
            self.units = units if self.units is None else connect(self.units, units)
        return are_units
