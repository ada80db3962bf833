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
from judge_calibrator.api.drawn import (
    arranged_further,
    as_drawn,
    bring_back,
    is_revision_of,
    one_run,
    placed,
)
from judge_calibrator.api.earlier import Elsewhere, with_earlier
from judge_calibrator.api.files import Report
from judge_calibrator.api.sources import Sources, check_parts
from judge_calibrator.api.sources.proposal import likeliest
from judge_calibrator.api.tuned import EXAMPLES
from judge_calibrator.data.copies import without_copied_files
from judge_calibrator.data.describe import ValueSummary, describe_values
from judge_calibrator.data.finding import find_column
from judge_calibrator.data.model import Dataset
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.migration import run_of
from judge_calibrator.labelling.record import KIND as DRAW
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.options import COLUMNS, OF_SHEETS, OPTIONS, PARTS, among, declared
from judge_calibrator.options.settings import decoded
from judge_calibrator.read import Column, Table, no_table, read_columns, read_tables
from judge_calibrator.read.source import unfenced
from judge_calibrator.read.tools import item_column
from judge_calibrator.release.record import KIND as RECORD
from judge_calibrator.spellings import fold
from judge_calibrator.study.settings import Settings
from judge_calibrator.web.workspace.progress import Progress

Outcome = Sequence[Table] | DrawRecord | InputError
"""A workbook may give several tables."""
SETTINGS = "settings"
LABEL_COLUMNS = list(among(declared.LabelColumns))
_MOST_NAMES = 200
_T = TypeVar("_T")
_READING_SHARE = 0.85
_KEPT = 2
_MOST_APART = 20
_MOST_STEPS = 100
_BLOCK = 2**20


@dataclass(eq=False)
class File:
    """The page never gives one path to two files, so a path stands for its content."""

    path: str
    name: str
    _read: tuple[Mapping[str, Any], Outcome] | None = None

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
        if self.name.lower().endswith(".toml") or self.kind_of_toml:
            return SETTINGS
        kind = stored.kind_of(self.path)
        if kind == EXAMPLES:  # Like settings, they are read once and not kept.
            return SETTINGS
        return kind if kind in (DRAW, RECORD) else None

    @cached_property
    def kind_of_toml(self) -> str | None:
        with suppress(OSError), Path(self.path).open("rb") as file:
            return no_table.kind_of_toml(
                unfenced(decoded(file.read(no_table.SETTINGS_GLANCE)).encode())
            )
        return None

    @property
    def tables(self) -> Sequence[Table]:
        """Once it has been read."""
        found = self._read and self._read[1]
        return found if isinstance(found, Sequence) else ()

    @property
    def asks(self) -> InputError | None:
        found = self._read and self._read[1]
        return found if isinstance(found, InputError) else None

    @cached_property
    def sheets(self) -> list[str]:
        """Those of a workbook, once it has been read."""
        if any(table.sheet for table in self.tables) or (self.asks and self.asks.field == "sheet"):
            from judge_calibrator.read import xlsx  # Its reader comes with the first file.

            return xlsx.sheet_names(self.path)
        return []

    def read(self, parts: Mapping[str, Any], progress: Callable[[float], None]) -> Outcome:
        if not self._read or self._read[0] != parts:
            self._read = None
            try:
                if self.kind == DRAW:
                    self._read = parts, DrawRecord.read(self.path, self.name)
                else:
                    self._read = parts, read_tables(self.path, self.name, progress, **parts)
            except InputError as problem:
                # Without the frames that hold the file.
                self._read = parts, InputError(problem.problem, problem.field, problem.answers)
        return self._read[1]


@dataclass(eq=False)
class Loaded:
    """The outcome of reading each file, and then any labels that were made in the page."""

    files: Sequence[File]
    outcomes: Sequence[Outcome]
    layout: Mapping[str, Any]
    """The keywords of that group, parsed."""
    _kept: dict[str, dict[str, Any]] = field(default_factory=dict)
    _held: dict[str, dict[tuple[str, ...], Column]] = field(default_factory=dict)

    @cached_property
    def as_read(self) -> list[Table]:
        return placed([t for found in self.outcomes if isinstance(found, Sequence) for t in found])

    @cached_property
    def _records(self) -> list[DrawRecord]:
        return [one for one in self.outcomes if isinstance(one, DrawRecord)]

    @property
    def tuning(self) -> list[Mapping[str, Any]]:
        return [record.tuning for record in self._records]

    @property
    def drawn_layout(self) -> Mapping[str, Any] | None:
        """How the run was laid out for its draw, if there is one."""
        return self._records[0].layout if self._records else None

    @cached_property
    def drawn(self) -> tuple[Sequence[Table], dict[str, Any]]:
        """The tables, and the keywords that a draw's record implies."""
        return bring_back(self.as_read, self._records, self.layout)

    @cached_property
    def arranged(self) -> tuple[Sequence[Table], dict[str, Any]]:
        """The tables, and the roles that their arrangement implies."""
        check_parts(self.as_read, self.layout)
        return arranged_further(self.drawn[0], self._records, self.layout)

    @cached_property
    def _sources(self) -> Sources:
        return Sources.of(self.arranged[0], Roles())

    @property
    def tables(self) -> list[Table]:
        return list(self._sources.tables)

    @cached_property
    def sources(self) -> list[list[str]]:
        """What tells this data from any other: each file and its part, and a draw's design."""
        own = [source for source, _ in self._by_source]
        can_vary = len(self.outcomes) > len(self.files) or "labelled_by" in self.layout
        return [*own, [json.dumps(self.drawn[1])]] if can_vary else own

    @cached_property
    def _by_source(self) -> list[tuple[list[str], Table | None]]:
        header = {None: "", True: " with a header", False: " with no header"}
        said = header[self.layout.get("header")]
        return [
            ([*file.key, f"{(table and (table.sheet or table.records)) or ''}{said}"], table)
            for file, found in self._by_file.items()
            for table in (found if isinstance(found, Sequence) else [None])
        ]

    @cached_property
    def _by_file(self) -> dict[File, Outcome]:
        return dict(zip(self.files, self.outcomes, strict=False))

    @property
    def problems(self) -> dict[str, InputError]:
        return {f.path: one for f, one in self._by_file.items() if isinstance(one, InputError)}

    @cached_property
    def runs(self) -> dict[File, Sequence[Table]]:
        """The files whose tables are no sheets of a draw."""
        read = {f: one for f, one in self._by_file.items() if isinstance(one, Sequence)}
        return {file: own for file, own in read.items() if not any(map(item_column, own))}

    @property
    def of_a_draw(self) -> dict[File, Sequence[Table] | DrawRecord]:
        """Records and sheets."""
        read = {f: one for f, one in self._by_file.items() if not isinstance(one, InputError)}
        return {file: found for file, found in read.items() if file not in self.runs}

    @cached_property
    def drawable(self) -> list[Sequence[Table]]:
        """What could be a draw's run: files or sheets with the same columns together, or one."""
        alike: dict[object, list[Table]] = {}
        for table in (one for one in self.as_read if not item_column(one)):
            together = table.places and not table.origin
            alike.setdefault(
                frozenset(map(fold, table.columns)) if together else id(table), []
            ).append(table)
        whole = [without_copied_files(tables)[0] for tables in alike.values()]
        # A draw may be older than the file's companions.
        return [*whole, *([t] for own in whole if 1 < len(own) <= _MOST_APART for t in own)]

    @property
    def layout_of_a_run(self) -> dict[str, Any]:
        """A run stands alone, without the files of labels that it was joined to."""
        found = {name: chosen for name, chosen in self.layout.items() if name != "join"}
        if criteria := found.get("criteria"):
            found["criteria"] = {name: columns[:1] for name, columns in criteria.items()}
        return found

    @cached_property
    def to_draw_from(self) -> list[tuple[Table, Sequence[Table]]]:
        """Each of `drawable` that the arrangement fits, whole and in its parts. Raises if none."""
        found, problems = [], []
        for tables in self.drawable:
            try:
                found.append((one_run(tables, self.layout_of_a_run)[0], tables))
            except InputError as problem:
                problems.append(problem)
        if not found:
            raise problems[0]
        return found

    @cached_property
    def has_labels(self) -> bool:
        """Going by the files as read, since a draw brings an arrangement of its own."""
        with suppress(InputError):
            is_plain = self.layout.keys() <= PARTS.keys()
            found = self.proposal if is_plain else likeliest(Sources.of(self.as_read, Roles()))
            criteria = OPTIONS["criteria"].parse(found.get("criteria")) or {}
            return any(map(found.get, LABEL_COLUMNS)) or any(own[1:] for own in criteria.values())
        return True

    def run_of(self, record: DrawRecord) -> Run:
        """The run that this record was drawn from. Raises if none of the files is."""
        return self._drawn_from(record)[0]

    def files_of(self, record: DrawRecord) -> list[File]:
        """Those that make up that run."""
        names = {table.name for table in self._drawn_from(record)[1]}
        found = [file for file, read in self.runs.items() if names & {t.name for t in read}]
        return found or [*self.runs]

    def revisions_of(self, record: DrawRecord) -> list[File]:
        """Those that hold that run as a revised judge scored it."""
        own, run = self.files_of(record), self.run_of(record).table
        others = (f for f, read in self.runs.items() if f not in own and len(read) == 1)
        return self.recall(
            "revisions",
            (record.key, record.columns),
            lambda: [f for f in others if is_revision_of(run, self.runs[f][0], record)],
        )

    def _drawn_from(self, record: DrawRecord) -> tuple[Run, Sequence[Table]]:
        def find() -> tuple[Run, Sequence[Table]]:
            *others, last = self.drawable
            for tables in others:
                with suppress(InputError):
                    return run_of(one_run(tables, record.layout)[0], record), tables
            return run_of(one_run(last, record.layout)[0], record), last

        return self.recall("run", replace(record, rubric=None, reads=[], tuning={}), find)

    def run_to_draw_from(self, table: Table, record: DrawRecord) -> Run:
        """`table` is one of `to_draw_from`."""
        return self.recall("first run", (id(table), record), lambda: Run(table, record))

    def with_labels(self, progress: Progress) -> "Loaded | None":
        """The run and its revisions, as if the labels and their record had been added as files."""

        def join() -> Loaded | None:
            made = [read_columns(progress.columns(), "labels.csv")], progress.record
            with suppress(InputError):
                files = [*self.files_of(progress.record), *self.revisions_of(progress.record)]
                own = [self.runs[file] for file in files]
                layout = {name: v for name, v in self.layout.items() if name not in OF_SHEETS}
                if (joined := Loaded(files, [*own, *made], layout)).drawn:
                    return joined
            return None

        return self.recall("labels", progress, join) if self.drawable else None

    @cached_property
    def proposal(self) -> dict[str, Any]:
        if self.drawn[1]:
            first = self._records[0]
            return {**self.drawn[1], **first.layout, "only_criterion": first.only_criterion}
        return likeliest(self._sources)

    def implied(self, roles: Mapping[str, Any]) -> dict[str, Any]:
        """What a draw's record or an export adds to these roles, as in the command."""
        given = Roles.parse(**roles)
        found = self._laid_out(given)[0].roles(given)
        return self.drawn[1] | {role: named for role in COLUMNS if (named := getattr(found, role))}

    def holders(self, column: str) -> dict[tuple[str, ...], Column]:
        """This column in each of `sources` that has it."""
        if column not in self._held:
            self._held[column] = self._find(column) if column else {}
        return self._held[column]

    def _find(self, column: str) -> dict[tuple[str, ...], Column]:
        try:
            tables = self.arranged[0] if not self._records else self.as_read
        except InputError:
            tables = self.as_read
        sources = {table.name: tuple(source) for source, table in self._by_source if table}
        tables = [table for table in tables if table.name in sources]
        with suppress(InputError):
            found = find_column(tables, "", column).where.items()
            return {sources[tables[at].name]: tables[at].columns[name] for at, name in found}
        return {}

    def values_in(self, column: str) -> list[str]:
        """The names that a column holds, as far as a list can offer them."""
        found = [v for cells in self.holders(column).values() for v in cells.values[:_MOST_NAMES]]
        return sorted(filter(None, set(found)))

    def _laid_out(self, roles: Roles) -> tuple[Sources, Roles]:
        """Saved settings may name an export's criteria, or its columns as they were written."""
        if self._sources.has_columns(roles):
            return self._sources, roles
        sources = self.recall("sources", roles, lambda: Sources.of(self.arranged[0], roles))
        return sources, sources.roles(roles)

    def _merged(self, roles: Roles) -> tuple[Sources, Roles]:
        """With the files of a run that was judged again as one."""
        sources, meant = self._laid_out(roles)
        if not (roles.before or len(sources.tables) > 1):
            return sources, meant
        return self.recall("merged", roles, lambda: sources.revised(meant, bool(self.drawn[1])))

    def values(self, roles: Roles) -> ValueSummary:
        sources, roles = self._merged(roles)
        sources.check(roles)
        roles = sources.with_passing(roles)
        return self.recall("values", roles, lambda: describe_values(sources.tables, roles))

    def asks(self, roles: Roles) -> bool:
        """Whether a question on the values would stand in for any criterion's figures."""
        sources, roles = self._merged(roles)
        return any(items.question for items in sources.dataset(roles).criteria.values())

    def dataset(self, roles: Roles) -> Dataset:
        sources, meant = self._merged(roles)
        return self.recall("dataset", roles, lambda: sources.dataset(meant))

    def report(self, roles: Roles, settings: Settings, earlier: Elsewhere = ()) -> Report:
        dataset, (sources, meant) = self.dataset(roles), self._merged(roles)
        known = as_drawn(self._records, self.drawn[1], roles, settings)
        known = replace(known, overridden=sources.overridden(meant))

        def make() -> Report:
            return Report(
                with_earlier(dataset, earlier, self.layout) if earlier else dataset, known
            )

        return self.recall("report", (roles, known, [*map(id, earlier)]), make)

    def recall(self, kind: str, inputs: object, work: Callable[[], _T]) -> _T:
        kept, key = self._kept.setdefault(kind, {}), repr(inputs)
        if key not in kept:
            if len(kept) == _KEPT:
                del kept[next(iter(kept))]
            kept[key] = work()
        found: _T = kept.pop(key)
        kept[key] = found
        return found


_files: dict[str, File] = {}
_loaded = Loaded([], [], {})


def open_only(names: Mapping[str, str]) -> list[File]:
    """The files at these paths. All that was read from any other is let go."""
    global _files, _loaded
    was_closed = not _files.keys() <= names.keys()
    _files = {path: _files.get(path) or File(path, name) for path, name in names.items()}
    if was_closed:
        _loaded = Loaded([], [], {})
        gc.collect()  # A question leaves its dataset in a cycle, which may hold a gigabyte.
    return list(_files.values())


def load(
    files: Sequence[File], layout: Mapping[str, Any], progress: Callable[[float], None]
) -> Loaded:
    global _loaded
    parts = {name: layout[name] for name in PARTS if name in layout}

    def advance(done: int) -> Callable[[float], None]:
        is_told = done % (1 + len(files) // _MOST_STEPS) == 0
        return lambda share: (
            progress(_READING_SHARE * (done + share) / len(files)) if is_told else None
        )

    outcomes = [file.read(parts, advance(done)) for done, file in enumerate(files)]
    if list(map(id, outcomes)) != list(map(id, _loaded.outcomes)) or layout != _loaded.layout:
        _loaded = Loaded(files, outcomes, layout)
    return _loaded
