"""What the judge was tuned on. Once that is known from any source, no other can take it back."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, TypedDict

from judge_calibrator import stored
from judge_calibrator.errors import InputError
from judge_calibrator.options.option import OPTIONS
from judge_calibrator.options.units import Unit, texts

EXAMPLES = "examples"
"""The kind of stored file."""
_WRITTEN = re.compile(r"(cluster|id|row|text):((?:[0-9a-f]{8})+)")


class Fingerprints(Unit):
    """Each value is KIND:HASHES, with eight hexadecimal digits for an item."""

    metavar = "FINGERPRINTS"
    accepts = "fingerprints"
    repeats = True

    def parse(self, given: object) -> tuple[str, ...]:
        found = marks_in(texts(given)).items()
        return tuple(f"{kind}:{''.join(f'{one:08x}' for one in own)}" for kind, own in found)


def marks_in(written: Iterable[str]) -> dict[str, list[int]]:
    found: dict[str, set[int]] = {}
    for one in written:
        if not (match := _WRITTEN.fullmatch(one)):
            raise InputError("These are no fingerprints. Give the file of examples with the data.")
        hashes = (int(digits, 16) for digits in re.findall(".{8}", match[2]))
        found.setdefault(match[1], set()).update(hashes)
    return {kind: sorted(found[kind]) for kind in sorted(found)}


class _Stamp(TypedDict):
    tuned_on: list[str]


def of_examples(path: str | PathLike[str], name: str = "") -> dict[str, Any]:
    """The keyword that a file of examples implies, from its first line."""
    line = stored.read(path).partition(b"\n")[0]
    try:
        stamp = stored.load(EXAMPLES, line[line.find(b"{") : line.rfind(b"}") + 1], _Stamp)
        if found := merged(stamp):
            return found
        raise stored.damaged(EXAMPLES)
    except InputError as error:
        raise InputError(f"{name or path}: {error.problem}") from None


def merged(*sources: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords on tuning, from all of these sets of keywords."""
    found: dict[str, Any] = {
        name: True
        for name in ("make_split", "open_holdout")
        if any(OPTIONS[name].parse(source.get(name)) for source in sources)
    }
    marks = Fingerprints().parse([one for s in sources for one in texts(s.get("tuned_on"))])
    return found | ({"tuned_on": list(marks)} if marks else {})
