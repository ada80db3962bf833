"""Made-up runs, the totals that a warehouse would make of them, and a comparison of the reports."""

import math
from collections import Counter

ITEM_LEVEL = {"first", "first_disputes", "saved_at", "columns", "files", "read", "readings"}
"""What lists rows or names columns, and so differs between two forms of the same items."""


def grouped(rows, name="n"):
    """GROUP BY every column, in the order met."""
    uses = Counter(tuple(row.items()) for row in rows)
    return [dict(cells) | {name: count} for cells, count in uses.items()]


def expanded(rows, name="n"):
    return [
        {column: cell for column, cell in row.items() if column != name}
        for row in rows
        for _ in range(row.get(name) or 1)
    ]


def differences(one, other, skipped=ITEM_LEVEL, path=""):
    """Where two results differ by more than the order of a sum could make them."""
    if isinstance(one, dict) and isinstance(other, dict):
        for key in sorted((one.keys() | other.keys()) - skipped):
            yield from differences(one.get(key), other.get(key), skipped, f"{path}.{key}")
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for place, pair in enumerate(zip(one, other, strict=True)):
            yield from differences(*pair, skipped, f"{path}.{place}")
    elif isinstance(one, float) and isinstance(other, float):
        if not math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-7):
            yield path, one, other
    elif one != other:
        yield path, one, other
