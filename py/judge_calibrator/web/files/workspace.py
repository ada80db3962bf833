"""What has been read and worked out from the open files, kept so that a click does not redo it."""

import gc
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from judge_calibrator.api.drawn import as_drawn, bring_back, open_file
from judge_calibrator.api.files import Report
from judge_calibrator.api.sources import Sources
from judge_calibrator.data.describe import ValueSummary, describe_values
from judge_calibrator.data.propose import propose_roles
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.options import COLUMNS
from judge_calibrator.read import Progress, Table
from judge_calibrator.study.settings import Settings

_T = TypeVar("_T")
_READING_SHARE = 0.85
_KEPT = 2


@dataclass
class Loaded:
    """The outcome of reading each file, by its path and sheet."""

    outcomes: Mapping[tuple[str, str], Table | DrawRecord | InputError]
    _kept: dict[str, dict[str, Any]] = field(default_factory=dict)

    @cached_property
    def drawn(self) -> tuple[Sequence[Table], dict[str, Any]]:
        """The tables, and the keywords that a draw's record implies."""
        tables = [found for found in self.outcomes.values() if isinstance(found, Table)]
        return bring_back(tables, [f for f in self.outcomes.values() if isinstance(f, DrawRecord)])

    @cached_property
    def _sources(self) -> Sources:
        return Sources.of(self.drawn[0], Roles())

    @property
    def tables(self) -> list[Table]:
        return list(self._sources.tables)

    @property
    def sources(self) -> list[tuple[str, str]]:
        """What tells this data from any other: each file's path, and its sheet if it has some."""
        return [
            (path, (found.sheet or "") if isinstance(found, Table) else "")
            for (path, _), found in self.outcomes.items()
        ]

    @property
    def problems(self) -> dict[str, InputError]:
        return {
            p: found for (p, _), found in self.outcomes.items() if isinstance(found, InputError)
        }

    def proposal(self) -> dict[str, Any]:
        if self.drawn[1]:
            return self.drawn[1]
        plain = [table for table in self.tables if not table.origin]
        proposed = propose_roles(plain) if plain else Roles()
        if len(plain) < len(self.tables):
            # Beside an export, a plain file brings either the verdicts or the labels.
            if self._sources.judged[0].origin:
                proposed = Roles(human=proposed.human, rater=proposed.rater)
            else:
                proposed = Roles(judge=proposed.judge)
            proposed = self._sources.roles(proposed)
        return {role: getattr(proposed, role) for role in COLUMNS}

    def values(self, roles: Roles) -> ValueSummary:
        self._sources.check(roles)
        roles = self._sources.with_passing(roles)
        return self._recall("values", roles, lambda: describe_values(self.tables, roles))

    def asks(self, roles: Roles) -> bool:
        """Whether a question on the values would stand in for any criterion's figures."""
        return any(items.question for items in self._sources.dataset(roles).criteria.values())

    def report(self, roles: Roles, settings: Settings) -> Report:
        dataset = self._recall("dataset", roles, lambda: self._sources.dataset(roles))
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


_open = Loaded({})


def load(files: Mapping[str, str], sheet: str, progress: Progress) -> Loaded:
    """The page never gives one path to two files, so a path stands for its content."""
    global _open
    wanted = [(path, sheet) for path in files]
    if wanted != list(_open.outcomes):
        outcomes = {key: found for key, found in _open.outcomes.items() if key in wanted}
        was_closed = len(outcomes) < len(_open.outcomes)
        _open = Loaded({})
        if was_closed:
            gc.collect()  # A report and its data refer to each other, and may hold a gigabyte.
        for done, key in enumerate(wanted):

            def advance(share: float, done: int = done) -> None:
                progress(_READING_SHARE * (done + share) / len(wanted))

            if key not in outcomes:
                outcomes[key] = _read(key[0], files[key[0]], sheet, advance)
        _open = Loaded({key: outcomes[key] for key in wanted})
    return _open


def _read(path: str, name: str, sheet: str, progress: Progress) -> Table | DrawRecord | InputError:
    try:
        return open_file(path, name, progress, sheet or None)
    except InputError as problem:
        # Without the frames that hold the file.
        return InputError(problem.problem, problem.field, problem.answers)
