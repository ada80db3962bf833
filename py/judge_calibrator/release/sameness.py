"""Whether two records hold one measurement, or rest on the same labels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from judge_calibrator.release import sketch
from judge_calibrator.release.record import Measures, Record, bounds
from judge_calibrator.spellings import fold

_CELLS = ("tp", "fp", "fn", "tn")


def is_copy(one: Record, other: Record) -> bool:
    """Whether no rule could tell them apart."""
    return replace(one, saved_at=other.saved_at) == other


def share_labels(one: Record, other: Record) -> bool:
    if not one.labels or one.labels != other.labels:
        return False
    if _have_ids(one, other) and one.labels_hash == other.labels_hash:
        return True
    return bool(_order(one)) and _order(one) == _order(other)


def reuse_labels(one: Record, other: Record, criterion: str | None = None) -> bool:
    """Whether they share their labels, or nearly all of one criterion's and system's."""
    pairs = _sketches(one, other, criterion)
    return share_labels(one, other) or any(sketch.are_alike(*pair) for pair in pairs)


def review_other_verdicts(one: Record, other: Record) -> bool:
    """Whether the same reviews stand beside different verdicts."""
    are_reviews = all(record.columns.get("reviewed") for record in (one, other))
    return are_reviews and any(sketch.pass_otherwise(*pair) for pair in _sketches(one, other))


def _sketches(
    one: Record, other: Record, criterion: str | None = None
) -> Iterator[tuple[sketch.Sketch, sketch.Sketch]]:
    """A criterion that has no name may be any of the other's, and so may a lone system."""
    for (name, ours), (its, theirs) in product(one.criteria.items(), other.criteria.items()):
        if criterion in (None, name) and (fold(name) == fold(its) or not (name and its)):
            a, b = ours.sketches or {}, theirs.sketches or {}
            if 1 in (len(a), len(b)):
                yield from product(a.values(), b.values())
            else:
                yield from ((a[system], b[system]) for system in a if system in b)


def is_same_measurement(one: Record, other: Record) -> bool:
    """The same verdicts against the same labels, whatever else was said when each was saved."""
    if one.criteria.keys() != other.criteria.keys():
        return False
    pairs = [(found, other.criteria[name]) for name, found in one.criteria.items()]
    if share_labels(one, other) and all(_table(a) == _table(b) for a, b in pairs):
        return True
    if any(a.counts != b.counts for a, b in pairs):
        return False
    # Naming the ids changes the hash, as may a release that reads the values in another way.
    hashed_alike = _have_ids(one, other) and None not in (one.order_hash, other.order_hash)
    by_counts = not hashed_alike and all(any(a.counts.values()) for a, _ in pairs)
    return by_counts or one.data_hash == other.data_hash


def is_same_run(one: Record, other: Record) -> bool:
    return one.data_hash == other.data_hash or is_same_measurement(one, other)


def judge_one_run(one: Record, other: Record, by_totals: bool) -> bool:
    """Whether they have the same items and verdicts, and `other` may have more of them labelled.

    Counts, and early records, have only their totals to show it, which two runs may share.
    """
    versions = {record.versions.get("system_version") for record in (one, other)} - {None}
    if len(versions) > 1 or one.criteria.keys() != other.criteria.keys():
        return False
    pairs = [(found, other.criteria[name]) for name, found in one.criteria.items()]
    if any(_totals(a) != _totals(b) for a, b in pairs):
        return False
    if (one.run_hash and one.run_hash == other.run_hash) or reuse_labels(one, other):
        return True
    has_grown = all(a.counts.get(c, 0) <= b.counts.get(c, 0) for a, b in pairs for c in _CELLS)
    return by_totals and has_grown and not (one.run_hash and other.run_hash)


def _totals(found: Measures) -> object:
    """A calculator's judge rate leaves out the labelled items, so its counts speak for it."""
    if found.verdicts:
        shares = {name: bounds(one) for name, one in found.verdicts.items()}
        return found.items, {name: round(ends[0], 12) for name, ends in shares.items() if ends}
    return found.items, sum(found.counts.get(name, 0) for name in ("tp", "fp", "run_passes"))


def distinct(records: Sequence[Record], same: Callable[[Record, Record], bool]) -> list[Record]:
    """The last of each kind."""
    return [
        record
        for after, record in enumerate(records, 1)
        if not any(same(record, later) for later in records[after:])
    ]


def _have_ids(*records: Record) -> bool:
    return all(record.columns.get("id") for record in records)


def _order(record: Record) -> str:
    if record.order_hash is None:
        return "" if _have_ids(record) else record.labels_hash
    return record.order_hash


def _table(found: Measures) -> object:
    cells = [found.counts.get(cell) for cell in _CELLS]
    return cells if any(cells) else found.figures.get("kappa")
