"""What every importer returns: the judged outputs, and who said what of each."""

import re
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from judge_calibrator.read.table import Table

OTHER_SCORES = "scores."
"""Begins the name of a field with a code check's score, or one that nobody is credited with."""
SYSTEM_FAILED = "the system under test failed"
ITEM_KEY = re.compile(r"(?:(?:item|sample|example|case|test|trace|question)_?)?id", re.IGNORECASE)

_ZERO_OR_ONE = re.compile(r"[01]([.,]0*)?")


class Verdict(NamedTuple):
    """With an `error` it is unscored, whatever value the tool stored."""

    criterion: str
    value: Any = None
    judge: str = ""
    score: Any = None
    reason: str | None = None
    error: str | None = None
    model: str = ""
    """Where `judge` does not name it. Unlike that, it makes no column of its own."""
    threshold: Any = None


class Label(NamedTuple):
    criterion: str
    value: Any
    rater: str = ""
    override: bool = False
    final: bool = False
    note: str | None = None


@dataclass(slots=True)
class Output:
    """One response of one system. Repeats share an `id`, and are numbered in order by default."""

    rows: list[int]
    """Its places in the file."""
    id: str
    system: str = ""
    repeat: Any = None
    input: Any = None
    output: Any = None
    fields: dict[str, Any] = field(default_factory=dict)
    """The user's own, by column name."""
    verdicts: list[Verdict] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    unjudged: str | None = None
    """Why a verdict is missing through no fault of the judge."""
    background: dict[str, Any] = field(default_factory=dict)
    """What else a rater needs to read, by column name. No figure or draw depends on it."""


@dataclass
class Export:
    tool: str
    outputs: list[Output] = field(default_factory=list)
    left_out: dict[str, list[int]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """Sentences for the account of rows."""
    caveats: list[str] = field(default_factory=list)
    """Why the figures may not speak for the whole run."""
    passing: dict[str, set[str]] = field(default_factory=dict)
    """By criterion, the verdicts that the tool scores as good."""
    inverted: list[str] = field(default_factory=list)
    """The criteria on which the judge's yes or 1 was read as a fail."""
    pages: Sequence[Any] = ()
    """The responses of the tool's API, where the file holds only some of them."""
    earlier: "Callable[[], Export] | None" = None
    """As the release that made a draw may have read it, where that differs."""
    id_column: str = "id"
    """Another name for ids that mean nothing outside the file, so that no join rests on them."""
    cluster: str | None = None
    """A column that dependent outputs share, besides their id."""
    doubt: str | None = None
    """Why the user must confirm that the verdicts are the judge's own."""
    unpaired: bool = False
    """Whether the file has labels, but does not say in which column."""
    for_labelling: bool = False
    """Whether, beside another file, this one brings the labels and that one the verdicts."""

    @classmethod
    def of(cls, tool: str, table: Table) -> "Export":
        return cls(tool, left_out={why: rows.tolist() for why, rows in table.unreadable.items()})

    def leave_out(self, row: int, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(row)

    def add_unjudged(self) -> None:
        """An output that the system failed to make is an unscored item on every criterion."""
        criteria = dict.fromkeys(v.criterion for output in self.outputs for v in output.verdicts)
        for output in self.outputs:
            if output.unjudged:
                output.verdicts += map(Verdict, criteria)

    def let_one_pass(self, criteria: Iterable[str]) -> None:
        """Where high is good and every score is 0 or 1, no bar need be asked for."""
        verdicts = (v for output in self.outputs for v in output.verdicts if not v.error)
        graded = {v.criterion for v in verdicts if not _ZERO_OR_ONE.fullmatch(v.value or "0")}
        self.passing |= {name: {"1"} for name in criteria if name not in graded}


def pass_or_fail(passed: object) -> str | None:
    return None if passed is None else "pass" if passed else "fail"


def digest(text: str) -> str:
    """A short name that the same text gets in every run."""
    content = text.encode(errors="replace")
    return f"{zlib.crc32(content):08x}{zlib.adler32(content):08x}"


def flat(record: Mapping[str, Any], prefix: str = "", depth: int = 3) -> dict[str, Any]:
    """Nested fields by dotted path. What lies deeper stays one cell."""
    found: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict) and depth > 1:
            found |= flat(value, f"{prefix}{key}.", depth - 1)
        else:
            found[f"{prefix}{key}"] = value
    return found


def under(record: Mapping[str, Any], *prefixes: str) -> dict[str, Any]:
    return {name: value for name, value in record.items() if name.startswith(prefixes)}
