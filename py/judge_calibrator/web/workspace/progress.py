"""What the browser keeps of a draw: its record and the log of labels. No item text."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from itertools import filterfalse
from typing import Literal, NamedTuple

from judge_calibrator import stored
from judge_calibrator.errors import InputError
from judge_calibrator.labelling import log, sheets
from judge_calibrator.labelling.log import Cell, Changes, Kind, Line, Said, Step
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.spellings import fold

_KIND = "labels"
_PAGE = 200
_YOU = "you"
REMARKS: dict[Kind, Kind] = {"label": "note", "final_label": "reason"}
_SUMMARY = re.compile(r'\{"judge_calibrator": "labels", "format_version": \d+, "summary": ')


@dataclass
class Summary:
    """It opens the stored text, so that draws are listed and told apart without reading them."""

    number: int
    files: list[tuple[str, str]]
    rows: int
    codes: list[str]
    items: int
    labelled: int
    criteria: list[str]

    @staticmethod
    @lru_cache(maxsize=4)
    def _of_whole(text: str) -> "Summary | None":
        with suppress(InputError):
            return Progress.load(text).summary
        return None

    @staticmethod
    def read(text: str) -> "Summary | None":
        """None if the text is damaged."""
        import msgspec

        if opening := _SUMMARY.match(text):
            with suppress(ValueError, RecursionError):
                content = json.JSONDecoder().raw_decode(text, opening.end())[0]
                return msgspec.convert(content, Summary)
        return Summary._of_whole(text)


class Waiting(NamedTuple):
    """One rater's part of a sheet, which counts for nothing until a question on it is answered."""

    step: Step
    is_named: bool
    replaces: tuple[str, str] | None
    """The name and rater of an earlier sheet."""


@dataclass
class Progress:
    record: DrawRecord
    steps: list[Step]
    rater: str = ""
    """Who labels here."""
    number: int = 0
    """Its place among the draws that this browser has kept."""
    files: list[tuple[str, str]] = field(default_factory=list)
    """The name and digest of each of the run's files, once they have been seen."""
    rows: int = 0
    """How many those files have."""
    uniform_batches: int = 0
    """How many were drawn before the draw had strata, where that is known."""
    is_unseen: bool = False
    """Whether nobody can have read the newest batch's items yet."""
    taken_back: DrawRecord | None = None
    """The record with a batch that was seen and then taken back. No other may take its place."""
    waiting: list[Waiting] = field(default_factory=list)
    blind: list[str] = field(default_factory=list)
    """The raters who are part of the way through items that others have labelled."""

    def __post_init__(self) -> None:
        asked = self.record.asked
        lines = (line for step in self._every_step for line in step.lines)
        if not (asked and all(line.criterion in asked.get(line.item, ()) for line in lines)):
            raise ValueError("Progress is of a drawn batch, and its log is of the drawn items.")

    @staticmethod
    def load(text: str) -> "Progress":
        return stored.load(_KIND, text, Progress, earlier={1: _Version1})

    def dump(self) -> str:
        content = {one.name: getattr(self, one.name) for one in fields(self) if one.name != "steps"}
        records = {name: v.content for name, v in content.items() if isinstance(v, DrawRecord)}
        text = stored.dump(_KIND, {"summary": vars(self.summary), **content, **records})
        return f'{text.rstrip().removesuffix("}")}, "steps": [{self._steps_as_json()}]}}\n'

    def _steps_as_json(self) -> str:
        """Every key press saves the log, so only its changed pages are written out again."""
        pages = [self.steps[at : at + _PAGE] for at in range(0, len(self.steps), _PAGE)]
        known = [*vars(self).get("_pages", ()), *[((), "")] * len(pages)]
        self._pages = [
            (page, text if page == was else json.dumps(page)[1:-1])
            for page, (was, text) in zip(pages, known, strict=False)
        ]
        return ", ".join(text for _, text in self._pages)

    @property
    def summary(self) -> Summary:
        record, items = self.record, len(self.record.rows)
        codes = [batch.code for batch in (self.taken_back or record).batches]
        criteria = record.criteria or [*filter(None, [record.only_criterion])]
        labelled = items - len(self.unlabelled)
        return Summary(self.number, self.files, self.rows, codes, items, labelled, criteria)

    @property
    def _every_step(self) -> list[Step]:
        return [*self.steps, *(one.step for one in self.waiting)]

    @property
    def finished_batches(self) -> int:
        """How many come before the first that has an unlabelled item."""
        left, batches = set(self.unlabelled), self.record.batches
        return next((at for at, one in enumerate(batches) if left & {*one.names}), len(batches))

    def finished(self) -> "Progress | None":
        """Those batches and their log alone, as the page's reports read and name them."""
        if not (done := self.finished_batches):
            return None
        part = self._up_to(done)
        you = "" if self.spelled(_YOU) in self.raters else _YOU
        steps = [step._replace(rater=step.rater or you) for step in part.steps]
        return Progress(replace(part.record, rubric=None), steps)

    def _up_to(self, batches: int) -> "Progress":
        record = replace(self.record, batches=self.record.batches[:batches])
        if batches <= self.uniform_batches:
            record = replace(record, allocation="uniform", cuts=[])
        steps = (
            step._replace(lines=[line for line in step.lines if line.item in record.rows])
            for step in self.steps
        )
        return Progress(record, [step for step in steps if step.lines])

    def extend(self, record: DrawRecord) -> None:
        """Takes on the further batches of this record of the same draw."""
        if len(record.batches) > len(self.record.batches):
            if self.record.allocation == "uniform":
                self.uniform_batches = len(self.record.batches)
            design = {name: getattr(record, name) for name in ("batches", "allocation", "cuts")}
            self.record = replace(self.record, **design)
            self.taken_back, self.is_unseen = None, False

    @property
    def can_take_back(self) -> bool:
        """Whether nothing stands of the newest batch. A first one that was seen has to stay."""
        names = {*self.record.batches[-1].names}
        said = (one for (item, _), one in log.said(self._every_step).items() if item in names)
        is_blank = not any(one.has_label or one.notes for one in said)
        return is_blank and (self.is_unseen or len(self.record.batches) > 1)

    def take_back(self) -> None:
        """The newest of several batches."""
        earlier = self._up_to(len(self.record.batches) - 1)
        self.taken_back = self.taken_back or (None if self.is_unseen else self.record)
        self.record, self.is_unseen = earlier.record, False
        self.set_steps(earlier.steps)

    @cached_property
    def said(self) -> dict[Cell, Said]:
        """Only of the cells of which anything was said."""
        return log.said(self.steps)

    @property
    def raters(self) -> list[str]:
        return log.raters(self.steps)

    @cached_property
    def labelled(self) -> set[Cell]:
        return {cell for cell, one in self.said.items() if one.is_labelled}

    @property
    def unlabelled(self) -> list[str]:
        """The items on which some criterion has no label from anyone."""
        return [
            *{item: None for item, _ in filterfalse(self.labelled.__contains__, self.record.cells)}
        ]

    @property
    def disputed(self) -> list[str]:
        found = {item for (item, _), one in self.said.items() if one.is_disputed}
        return [item for item in self.record.asked if item in found]

    @property
    def unsure(self) -> list[str]:
        found = {item for (item, _), one in self.said.items() if one.is_unsure}
        return [item for item in self.record.asked if item in found]

    def enter(self, lines: Sequence[Line], rater: str | None = None) -> None:
        """One step. A note that is typed on takes the place of its start."""
        step = Step(self.rater if rater is None else rater, lines)
        if self.steps and _is_same_note(self.steps[-1], step):
            self.steps.pop()
        self.steps.append(step)
        log.said([step], self.said)
        for cell in (line[:2] for line in lines):
            (self.labelled.add if self.said[cell].is_labelled else self.labelled.discard)(cell)

    def skip_the_rest(self) -> None:
        left = [cell for cell in self.record.cells if cell not in self.labelled]
        self.enter([Line(*cell, "skipped", "yes") for cell in left])

    @property
    def last_step(self) -> Step | None:
        """The last that this rater made here, other than a note."""
        own = (one for one in reversed(self.steps) if one.rater == self.rater and not one.sheet)
        remarks = REMARKS.values()
        return next((one for one in own if any(n.kind not in remarks for n in one.lines)), None)

    def undo(self) -> Step | None:
        if step := self.last_step:
            self.set_steps([one for one in self.steps if one is not step])
        return step

    def changes(self, steps: Sequence[Step]) -> Changes:
        return log.changes(self.said, self._by_known_names(steps))

    def add_sheet(self, steps: Sequence[Step]) -> None:
        self.set_steps([*self.steps, *self._by_known_names(steps)])

    def remove_sheet(self, name: str, rater: str) -> None:
        self.set_steps([step for step in self.steps if (step.sheet, step.rater) != (name, rater)])

    def set_steps(self, steps: list[Step]) -> None:
        self.steps = steps
        for derived in ("said", "labelled"):
            vars(self).pop(derived, None)

    def columns(self) -> dict[str, list[str]]:
        """As a filled sheet."""
        return sheets.of_log(self.record, self.steps)

    def spelled(self, rater: str) -> str:
        """As the log has this name."""
        return next((one for one in (*self.raters, self.rater) if fold(one) == fold(rater)), rater)

    def _by_known_names(self, steps: Sequence[Step]) -> list[Step]:
        return [step._replace(rater=self.spelled(step.rater)) for step in steps]


def _is_same_note(earlier: Step, step: Step) -> bool:
    about = [(one.rater, one.sheet, [line[:3] for line in one.lines]) for one in (earlier, step)]
    return about[0] == about[1] and all(line.kind in REMARKS.values() for line in step.lines)


@dataclass
class _Version1:
    """A first and a second label for each item, and the order of those that were given here."""

    record: DrawRecord
    labels: dict[str, dict[Literal["label", "note", "second_label", "final_label", "reason"], str]]
    history: list[tuple[str, Literal["label", "final_label"]]]

    def migrated(self) -> Progress:
        left = {
            (item, str(k)): text for item, own in self.labels.items() for k, text in own.items()
        }
        if not left.keys() >= {*self.history}:
            raise ValueError("The history is of the labels.")
        here = []
        for item, kind in self.history:
            line = Line(item, "", kind, left.pop((item, kind)))
            remark = Line(item, "", REMARKS[kind], left.pop((item, REMARKS[kind]), ""))
            if (line.text, remark.text) == (log.UNSURE, "skipped"):
                line, remark = Line(item, "", "skipped", "yes"), remark._replace(text="")
            here += [Step("", [one]) for one in (remark, line) if one.text]
        kinds = {str(kind): kind for pair in REMARKS.items() for kind in pair}
        first = [Line(i, "", kinds[k], text) for (i, k), text in left.items() if k in kinds]
        second = [Line(i, "", "label", text) for (i, k), text in left.items() if k not in kinds]
        added = Step("", first, "a sheet"), Step(sheets.SECOND_RATER, second, "a second sheet")
        return Progress(self.record, [*(step for step in added if step.lines), *here])
