"""What every result offers: its formats, and its collections as flat records for a DataFrame."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar

from judge_calibrator.api import remedies
from judge_calibrator.document.blocks import Document
from judge_calibrator.errors import InputError, did_you_mean
from judge_calibrator.figures import Estimate, Refusal, brief, parts_of, to_plain
from judge_calibrator.render.text import text

FORMAT_VERSION = 1
_Name = TypeVar("_Name", bound=str)
Row = dict[str, Any]


class Presentable(ABC, Generic[_Name]):
    TABLES: ClassVar[Mapping[str, str]]
    """Each table's path of attributes. `{column}` goes through a mapping and keeps its keys, and
    `a,b` ends it with those attributes alone. Spaces part the paths of a table that has several."""
    _IN_BRIEF: ClassVar[Sequence[str]]
    """The attributes that its repr shows."""
    _TAKES_FILES: ClassVar = False
    """If so, its text ends with the options that its refusals call for."""

    @abstractmethod
    def document(self) -> Document:
        """The result in blocks, from which every format but JSON follows."""

    def table(self, name: _Name) -> list[Row]:
        """One of the result's tables, as a list of flat dicts with the same keys.

        A figure `x` gives the columns `x`, `x_low`, `x_high` and `x_refused`. A refused one has
        None for its numbers, its code in `x_refused`, and a further column `x_reason`. Nested
        names are joined, as in `agreement_kappa`. A table that the data does not support is empty.

        Example:
            >>> from judge_calibrator import plan
            >>> plan(161, 21, 2, 16, 5000, 4700, sampling="random").table("forecast")[0]["labels"]
            456
        """
        if name not in self.TABLES:
            known = f"The tables are {', '.join(self.TABLES)}."
            raise InputError(f"{known}{did_you_mean(name, self.TABLES)}", "name")
        rows = [row for path in self.TABLES[name].split() for row in _rows(self, path.split("."))]
        blank = dict.fromkeys(column for row in rows for column in row)
        return [blank | row for row in rows]

    def to_dict(self) -> dict[str, Any]:
        """The same as `--format json`."""
        return {"format_version": FORMAT_VERSION, **to_plain(self)}

    def to_json(self) -> str:
        """`to_dict` as text."""
        return json.dumps(self.to_dict(), indent=2, allow_nan=False) + "\n"

    def to_text(self) -> str:
        """Sentences and tables, as `print` shows them."""
        return text(self._in_print())

    def to_markdown(self) -> str:
        """The same, for a pull request or a job summary."""
        from judge_calibrator.render.markdown import markdown

        return markdown(self._in_print())

    def _in_print(self) -> Document:
        document = self.document()
        if not self._TAKES_FILES:
            return document
        return replace(document, sections=[*document.sections, *remedies.describe(self.to_dict())])

    def to_html(self) -> str:
        """A self-contained file."""
        from judge_calibrator.render import html

        return str(html.standalone(self.document()))

    def __repr__(self) -> str:
        return brief(self, self._IN_BRIEF)

    def __str__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        from judge_calibrator.render import html

        return str(html.notebook(self.document()))


def _rows(found: Any, path: Sequence[str]) -> Iterator[Row]:
    if found is None:
        return
    if path and not isinstance(found, Refusal):
        step, *rest = path
        if "," in step:
            yield dict(_cells({name: getattr(found, name) for name in step.split(",")}, ""))
        elif not step.startswith("{"):
            yield from _rows(getattr(found, step), rest)
        else:
            for key, part in found.items():
                # An only criterion has no name, and so needs no column.
                opening = {step.strip("{}"): key} if key else {}
                yield from (_beside(opening, row) for row in _rows(part, rest))
    elif isinstance(found, Iterable) and not isinstance(found, Mapping):
        yield from (dict(_cells(part, "")) for part in found)
    else:
        yield dict(_cells(found, ""))


def _beside(opening: Row, row: Row) -> Row:
    """A column of the user's may have the name of one of ours."""
    return opening | {f"{n} (column)" if n in opening else n: cell for n, cell in row.items()}


def _cells(found: Any, name: str) -> Iterator[tuple[str, Any]]:
    if is_dataclass(found):
        parts = parts_of(found)
        if isinstance(found, Estimate | Refusal):
            parts = dict.fromkeys(("value", "low", "high", "refused")) | parts
            parts.pop("answers", None)
            yield name or "value", parts.pop("value")
        found = parts
    if isinstance(found, Mapping):
        for key, part in found.items():
            yield from _cells(part, f"{name}_{key}" if name and key else name or key)
    elif isinstance(found, list | tuple):
        yield name, ", ".join(map(str, found))
    else:
        yield name or "value", to_plain(found)
