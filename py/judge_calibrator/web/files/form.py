"""What the user has entered in the files form."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from judge_calibrator import options
from judge_calibrator.answers import listed


@dataclass(frozen=True)
class Form:
    fields: Sequence[tuple[str, str]]

    @staticmethod
    def of(keywords: Mapping[str, Any]) -> "Form":
        return Form([(name, value) for name, given in keywords.items() for value in listed(given)])

    def every(self, name: str) -> list[str]:
        return list(dict.fromkeys(v for field, v in self.fields if field == name and v.strip()))

    def one(self, name: str) -> str:
        return next(iter(self.every(name)), "")

    def count(self, name: str) -> int:
        """How many controls of this name are filled, repeats included."""
        return sum(field == name and bool(value.strip()) for field, value in self.fields)

    def keywords(self, names: Iterable[str]) -> dict[str, Any]:
        found = {name: self.every(name) for name in names}
        return {name: got if len(got) > 1 else got[0] for name, got in found.items() if got}

    def confidence(self) -> dict[str, float]:
        given = self.one("confidence")
        return {"confidence": options.OPTIONS["confidence"].parse(given)} if given else {}
