"""What the judge was tuned on. Once that is known from any source, no other can take it back."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from judge_calibrator.errors import InputError
from judge_calibrator.options.option import OPTIONS
from judge_calibrator.options.units import Unit, texts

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


def merged(*sources: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords on tuning, from all of these sets of keywords."""
    found: dict[str, Any] = {
        name: True
        for name in ("make_split", "open_holdout")
        if any(OPTIONS[name].parse(source.get(name)) for source in sources)
    }
    marks = Fingerprints().parse([one for s in sources for one in texts(s.get("tuned_on"))])
    return found | ({"tuned_on": list(marks)} if marks else {})
