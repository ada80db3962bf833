"""What has been read and worked out from the open files, kept so that a click does not redo it."""

import gc
import json
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from judge_calibrator import stored
from judge_calibrator.api.drawn import as_drawn, bring_back, open_file
from judge_calibrator.api.files import Report
from judge_calibrator.api.sources import Sources
from judge_calibrator.api.sources.proposal import likeliest
from judge_calibrator.data.describe import ValueSummary, describe_values
from judge_calibrator.data.model import Dataset
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.labelling import sheets
from judge_calibrator.labelling.migration import run_of
from judge_calibrator.labelling.record import KIND as DRAW
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.options import COLUMNS, among, declared
from judge_calibrator.read import Column, Table, read_columns
from judge_calibrator.release.record import KIND as RECORD
from judge_calibrator.spellings import fold
from judge_calibrator.study.settings import Settings
from judge_calibrator.web.workspace.progress import Progress

Outcome = Table | DrawRecord | InputError
SETTINGS = "settings"
LABEL_COLUMNS = list(among(declared.LabelColumns))
_MOST_NAMES = 200
_T = TypeVar("_T")
_READING_SHARE = 0.85
_KEPT = 2
_BLOCK = 2**20


@dataclass(eq=False)
class File:
    """The page never gives one path to two files, so a path stands for its content."""

    path: str
    name: str
    _read: tuple[str, Outcome] | None = None

    @cached_property
    def key(self) -> list[str]:
        """Its name and a digest, by which it is known again after a reload."""
        size = checksum = 0
        with suppress(OSError), Path(self.path).open("rb") as file:
            while block := file.read(_BLOCK):
                size, checksum = size + len(block), zlib.adler32(block, checksum)
        return [self.name, f"{size}-{checksum:08x}"]

    @cached_property
    def kind(self) -> str | None:
        """What it holds, unless that is rows."""
        if self.name.lower().endswith(".toml"):
            return SETTINGS
        kind = stored.kind_of(self.path)
        return kind if kind in (DRAW, RECORD) else None

    @cached_property
    def sheets(self) -> list[str]:
        """Those of a workbook, once it has been read."""
        found = self._read and self._read[1]
        if getattr(found, "sheet", None) or getattr(found, "field", None) == "sheet":
            from judge_calibrator.read import xlsx  # Its reader comes with the first file.

            return xlsx.sheet_names(self.path)
        return []

    def read(self, sheet: str, progress: Callable[[float], None]) -> Outcome:
        if not self._read or self._read[0] != sheet:
            self._read = None
            try:
                self._read = sheet, open_file(self.path, self.name, progress, sheet or None)
            except InputError as problem:
                # Without the frames that hold the file.
                self._read = sheet, InputError(problem.problem, problem.field, problem.answers)
        return self._read[1]


@dataclass
class Loaded:
    """The outcome of reading each file, and then any labels that were made in the page."""

    files: Sequence[File]
    outcomes: Sequence[Outcome]
    _kept: dict[str, dict[str, Any]] = field(default_factory=dict)

    @cached_property
    def drawn(self) -> tuple[Sequence[Table], dict[str, Any]]:
        """The tables, and the keywords that a draw's record implies."""
        tables = [found for found in self.outcomes if isinstance(found, Table)]
        return bring_back(tables, [one for one in self.outcomes if isinstance(one, DrawRecord)])

    @cached_property
    def _sources(self) -> Sources:
        return Sources.of(self.drawn[0], Roles())

    @property
    def tables(self) -> list[Table]:
        return list(self._sources.tables)

    @cached_property
    def sources(self) -> list[list[str]]:
        """What tells this data from any other: each file and its sheet, and a draw's design."""
        sheets_read = [getattr(found, "sheet", None) or "" for found in self.outcomes]
        own = [[*file.key, sheet] for file, sheet in zip(self.files, sheets_read, strict=False)]
        return [*own, [json.dumps(self.drawn[1])]] if len(self.outcomes) > len(own) else own

    @cached_property
    def _by_file(self) -> dict[File, Outcome]:
        return dict(zip(self.files, self.outcomes, strict=False))

    @property
    def problems(self) -> dict[str, InputError]:
        return {f.path: one for f, one in self._by_file.items() if isinstance(one, InputError)}

    @cached_property
    def runs(self) -> dict[File, Table]:
        """The tables that are no sheets of a draw."""
        tables = {f: one for f, one in self._by_file.items() if isinstance(one, Table)}
        return {file: table for file, table in tables.items() if not sheets.item_column(table)}

    @property
    def of_a_draw(self) -> dict[File, Table | DrawRecord]:
        """Records and sheets."""
        read = {f: one for f, one in self._by_file.items() if not isinstance(one, InputError)}
        return {file: found for file, found in read.items() if file not in self.runs}

    @property
    def has_labels(self) -> bool:
        with suppress(InputError):
            return any(self.proposal.get(role) for role in LABEL_COLUMNS)
        return True

    def run_of(self, record: DrawRecord) -> Run:
        """The run that this record was drawn from. Raises if none of the files is."""

        def find() -> Run:
            *others, last = self.runs.values()
            for table in others:
                with suppress(InputError):
                    return run_of(table, record)
            return run_of(last, record)

        return self._recall("run", record, find)

    def with_labels(self, progress: Progress) -> "Loaded | None":
        """The run alone, as if the labels and their record had been downloaded and added."""

        def join() -> Loaded | None:
            made = read_columns(progress.columns(), "labels.csv"), progress.record
            for file, table in self.runs.items():
                with suppress(InputError):
                    if (joined := Loaded([file], [table, *made])).drawn:
                        return joined
            return None

        return self._recall("labels", progress, join)

    @cached_property
    def proposal(self) -> dict[str, Any]:
        if self.drawn[1]:
            records = [one for one in self.outcomes if isinstance(one, DrawRecord)]
            return {**self.drawn[1], "only_criterion": records[0].only_criterion}
        return likeliest(self._sources)

    def implied(self, roles: Mapping[str, Any]) -> dict[str, Any]:
        """What a draw's record or an export adds to these roles, as in the command."""
        found = self._sources.roles(Roles.parse(**roles))
        return self.drawn[1] | {role: named for role in COLUMNS if (named := getattr(found, role))}

    def holders(self, column: str) -> dict[tuple[str, ...], Column]:
        """This column in each of `sources` that has it."""
        return {
            (*file.key, table.sheet or ""): cells
            for file, table in self.runs.items()
            for name, cells in table.columns.items()
            if fold(name) == fold(column.removeprefix(f"{table.name}:"))
        }

    def values_in(self, column: str) -> list[str]:
        """The names that a column holds, as far as a list can offer them."""
        own = [(t, column.removeprefix(f"{t.name}:")) for t in self.tables]
        found = [
            v for t, name in own if name in t.columns for v in t.columns[name].values[:_MOST_NAMES]
        ]
        return sorted(filter(None, set(found)))

    def values(self, roles: Roles) -> ValueSummary:
        self._sources.check(roles)
        roles = self._sources.with_passing(roles)
        return self._recall("values", roles, lambda: describe_values(self.tables, roles))

    def asks(self, roles: Roles) -> bool:
        """Whether a question on the values would stand in for any criterion's figures."""
        return any(items.question for items in self._sources.dataset(roles).criteria.values())

    def dataset(self, roles: Roles) -> Dataset:
        return self._recall("dataset", roles, lambda: self._sources.dataset(roles))

    def report(self, roles: Roles, settings: Settings) -> Report:
        dataset = self.dataset(roles)
        known = replace(
            as_drawn(self.drawn[1], roles, settings), overridden=self._sources.overridden(roles)
        )
        return self._recall("report", (roles, known), lambda: Report(dataset, known))

    def _recall(self, kind: str, inputs: object, work: Callable[[], _T]) -> _T:
        kept, key = self._kept.setdefault(kind, {}), repr(inputs)
        if key not in kept:
            if len(kept) == _KEPT:
                del kept[next(iter(kept))]
            kept[key] = work()
        found: _T = kept.pop(key)
        kept[key] = found
        return found


_files: dict[str, File] = {}
_loaded = Loaded([], [])


def open_only(names: Mapping[str, str]) -> list[File]:
    """The files at these paths. All that was read from any other is let go."""
    global _files, _loaded
    was_closed = not _files.keys() <= names.keys()
    _files = {path: _files.get(path) or File(path, name) for path, name in names.items()}
    if was_closed:
        _loaded = Loaded([], [])
        gc.collect()  # A question leaves its dataset in a cycle, which may hold a gigabyte.
    return list(_files.values())


def load(files: Sequence[File], sheet: str, progress: Callable[[float], None]) -> Loaded:
    global _loaded

    def advance(done: int) -> Callable[[float], None]:
        return lambda share: progress(_READING_SHARE * (done + share) / len(files))

    outcomes = [file.read(sheet, advance(done)) for done, file in enumerate(files)]
    if list(map(id, outcomes)) != list(map(id, _loaded.outcomes)):
        _loaded = Loaded(files, outcomes)
    return _loaded
