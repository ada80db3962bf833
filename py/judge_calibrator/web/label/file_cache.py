"""The files that are open for drawing and labelling, read once."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from judge_calibrator.api.drawn import open_file
from judge_calibrator.labelling.migration import run_of
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.read import Progress, Table


@dataclass
class Desk:
    opened: dict[str, Table | DrawRecord] = field(default_factory=dict)
    sheet: str = ""
    _last: tuple[Table, DrawRecord, Run] | None = None

    def keep_only(self, files: Mapping[str, str], sheet: str) -> None:
        if sheet != self.sheet:
            self.opened, self.sheet = {}, sheet
        self.opened = {path: found for path, found in self.opened.items() if path in files}
        if not self.opened:
            self._last = None

    def open(self, path: str, name: str, progress: Progress) -> Table | DrawRecord:
        if path not in self.opened:
            self.opened[path] = open_file(path, name, progress, self.sheet or None)
        return self.opened[path]

    def run(self, table: Table, record: DrawRecord) -> Run:
        """The run that this record was drawn from. Raises if the table is another."""
        if not self._last or self._last[0] is not table or self._last[1] != record:
            self._last = table, record, run_of(table, record)
        return self._last[2]


desk = Desk()
