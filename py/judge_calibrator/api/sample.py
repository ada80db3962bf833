"""Drawing the items to label."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Unpack

from judge_calibrator import options, stored
from judge_calibrator.api import earlier
from judge_calibrator.api.drawn import (
    check_files,
    for_verdicts,
    log_of,
    newest,
    one_run,
    placed,
    recorded_layout,
    without_labels,
)
from judge_calibrator.api.formats import Presentable
from judge_calibrator.api.sources import Sources, load_tables
from judge_calibrator.api.sources.proposal import Settled, settled
from judge_calibrator.api.tuned import without_examples
from judge_calibrator.data.arrange import with_implied
from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.copies import RELATED_ROWS, without_copied_files
from judge_calibrator.data.model import Items
from judge_calibrator.data.roles import Roles
from judge_calibrator.document.blocks import Document, Sentence
from judge_calibrator.errors import InputError
from judge_calibrator.figures import PROSE_ONLY, to_plain
from judge_calibrator.frozen import frozen
from judge_calibrator.labelling import predicted, question, sheets, wording
from judge_calibrator.labelling.batch import Draw, Known, draw_batch
from judge_calibrator.labelling.labelled_run import labelled_run
from judge_calibrator.labelling.log import Step
from judge_calibrator.labelling.migration import run_of
from judge_calibrator.labelling.record import KIND, DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.options import (
    ARRANGEMENT,
    OF_SHEETS,
    PARTS,
    RUN_COLUMNS,
    RUN_VALUES,
    documented,
    settings,
)
from judge_calibrator.options.declared import SampleKeywords
from judge_calibrator.read import Table as Rows
from judge_calibrator.read.folders import opened
from judge_calibrator.read.tools import item_column
from judge_calibrator.render.spreadsheet import spreadsheet
from judge_calibrator.spellings import fold
from judge_calibrator.stats.arrays import Floats

if TYPE_CHECKING:
    from judge_calibrator.release.decision import Decision

_COMPARISON = ("max_regression", "baseline")
_OF_LABELS = (*OF_SHEETS, *options.group("tuning"), "value_map", "earlier")
"""What a further batch may be told that its record does not keep, and a report would need."""


@frozen
class Sample(Presentable[Literal["strata"]], Draw):
    """What `sample` returns: the newest batch of a draw."""

    notes: Sequence[str] = field(default=(), metadata=PROSE_ONLY)
    """Which columns were taken from the headings, if any."""
    decision: "Decision | None" = None
    """For a draw with a question: what the batches before this one say of it."""

    TABLES: ClassVar = {"strata": "strata.{stratum}"}
    _IN_BRIEF = ("batch", "size", "allocation", "seed")

    def sheet_csv(self, batches: Collection[int] | None = None) -> str:
        """The newest batch, or these: shuffled, blind, and safe to open in a spreadsheet."""
        return self.sheet_of(self._names(batches))

    def sheet_of(self, names: Sequence[str]) -> str:
        """For these items alone."""
        about = self.run, self.record, names
        read = {name: [*map(wording.in_a_cell, own)] for name, own in sheets.blind(*about).items()}
        return spreadsheet(read | sheets.blank(*about))

    def record_json(self) -> str:
        """The design of all batches so far. A report needs it beside the filled sheets."""
        return self.record.to_json()

    def page_html(self, batches: Collection[int] | None = None) -> str:
        """An offline page that holds these items' text, and gives back a rater's filled sheet."""
        return self.page_of(self._names(batches))

    def page_of(self, names: Sequence[str]) -> str:
        """For these items alone."""
        from judge_calibrator.api.rater_page import rater_page

        return rater_page(self.run, self.record, names)

    def label_studio_json(self, batches: Collection[int] | None = None) -> str:
        """The sheet as tasks to import into Label Studio."""
        return self.tasks_of(self._names(batches))

    def tasks_of(self, names: Sequence[str]) -> str:
        """For these items alone."""
        from judge_calibrator.labelling.label_studio.project import tasks

        return tasks(self.run, self.record, names)

    def label_studio_xml(self) -> str:
        """The labelling config for those tasks, with each criterion's rubric and choices."""
        from judge_calibrator.labelling.label_studio.project import config

        return config(self.run, self.record)

    def files(self, *, label_studio: bool = True, page: bool = False) -> dict[str, str]:
        """The sheet, the record and more, by the names under which the command saves them."""
        sheet, record, tasks = self.file_names
        found = {sheet: self.sheet_csv(), record: self.record_json()}
        if label_studio:
            found[tasks] = self.label_studio_json()
            found[tasks.replace(".json", ".xml")] = self.label_studio_xml()
        if page:
            found[sheet.replace(".csv", ".html")] = self.page_html()
        return found

    def _names(self, batches: Collection[int] | None) -> list[str]:
        if unknown := {*(batches or ())} - {*range(1, self.batch + 1)}:
            raise InputError(f"This draw has no batch {unknown.pop()!r}. Its last is {self.batch}.")
        return self.record.names_in(batches or [self.batch])

    def to_dict(self) -> dict[str, Any]:
        keys = ("batch", "size", "seed", "allocation", "strata")
        return super().to_dict() | {key: to_plain(getattr(self, key)) for key in keys}

    def document(self) -> Document:
        section = wording.describe(self)
        blocks = [*self._if_clear(), *section.blocks, *self.asked(), *map(Sentence, self.notes)]
        return Document("Items to label", [replace(section, blocks=blocks)])

    def asked(self) -> list[Sentence]:
        if not self.record.question:
            return []
        from judge_calibrator.release.question_wording import asked

        said = asked(self.record.question, question.systems_of(self.run), self.record.target)
        return [Sentence(f"{said} After each batch, the result says whether to stop.")]

    def _if_clear(self) -> list[Sentence]:
        if not (self.decision and self.decision.is_clear):
            return []
        from judge_calibrator.release.decision_wording import answer

        said = f"It is clear already: {answer(self.decision)}. The question needs no more labels."
        return [Sentence(said, "notice")]


@documented
def sample(data: object, **keywords: Unpack[SampleKeywords]) -> Sample:
    """Draw items from a judged run for people to label.

    Args:
        data: The run, as for `report`. For a further batch, a list of the run, the draw's record
            and the sheets filled so far; the columns then come from the record. With `size=0`,
            nothing is drawn, and the result has the sheets of that record again.
        **keywords: The draw, the run's columns, and what passes. `min_pass_rate`, or
            `max_regression` with `baseline`, states a question before the first batch: the
            report then says after each one whether it is clear.
    """
    given, saved = settings.split("sample", keywords)
    chosen = options.parse(without_labels(saved) | given)
    sources = opened(data)
    data, tuned = without_examples(sources)
    paths, others = stored.among(data, KIND)
    records = [DrawRecord.read(path) for path in paths]
    record = newest(records) if records else new_record(chosen)
    tables = placed(load_tables(others if records else data, recorded_layout(records) | chosen))
    filled = list(filter(item_column, tables))
    runs = without_copied_files([one for one in tables if not item_column(one)])[0]
    table = one_run(runs, record.layout)[0]
    proposed = Settled()
    if not (records or chosen.get("criteria")):
        proposed = settled([table], Roles.parse(**record.columns), for_a_draw=True)
    with proposed.explaining():
        if not records:
            chosen = options.parse(proposed.keywords) | chosen
            record = _first_record(tables, table, chosen, given if saved else None)
            check_files(tables, record)
        run = run_of(table, record, filled)
        record = record.with_tuning(chosen, *tuned, *(one.tuning for one in records))
        if records:
            question.check_unchanged(record, options.parse(given))
            record = _restated(run, record, options.parse(given))
            if chosen.get("size") == 0:
                return Sample(run, record)
        elif "max_regression" not in given and not question.systems_of(run):
            # In saved settings this is the gate's rule against a record, and none of the draw's.
            chosen = {n: v for n, v in chosen.items() if n in given or n not in _COMPARISON}
        steps = log_of(filled, run, record, chosen).steps
        elsewhere = earlier.read(chosen["earlier"], chosen) if "earlier" in chosen else ()
        drawn = next_batch(run, record, steps, chosen, elsewhere)
    decision = _decision(sources, chosen) if record.question and steps else None
    return Sample(drawn.run, drawn.record, proposed.notes, decision)


def _decision(data: object, chosen: Mapping[str, Any]) -> "Decision":
    from judge_calibrator.api.files import report

    own = {name: chosen[name] for name in _OF_LABELS if name in chosen}
    found: Decision = report(data, **own).decision
    return found


def _first_record(
    tables: Sequence[Rows], run: Rows, chosen: Mapping[str, Any], given: Mapping[str, Any] | None
) -> DrawRecord:
    """`given` is the part of `chosen` that is not from saved settings, if there are any."""
    if chosen.get("criteria"):
        chosen = with_implied(chosen, one_run(tables[:1], {"criteria": chosen["criteria"]})[1])
    if given is not None:
        # Saved settings also speak of labels. What is given is for the draw, and has to fit.
        chosen = options.parse({**for_verdicts([run], chosen), **given})
    record = new_record(chosen)
    if run.origin:
        return new_record({**chosen, **proposal(run, Roles.parse(**record.columns))})
    return record


def _restated(run: Run, record: DrawRecord, given: Mapping[str, Any]) -> DrawRecord:
    """What raters read, and their rubric, may change after the draw."""
    if show := given.get("show"):
        run.check_blind(show)
        record = replace(record, reads=[*dict.fromkeys([*run.named(show), *run.text])])
    return replace(record, rubric=given.get("rubric", record.rubric))


def proposal(export: Rows, given: Roles) -> dict[str, Any]:
    """The keywords of a draw from a tool's export, which knows its own columns."""
    sources = Sources.of([export], given)
    own = vars(sources.with_passing(sources.roles(given)))
    return {name: own[name] for name in (*RUN_COLUMNS, *RUN_VALUES)}


def new_record(keywords: Mapping[str, Any]) -> DrawRecord:
    """From the keywords of `sample`."""
    given = options.parse(keywords)
    names = [name for name in given if name in (*RUN_COLUMNS, *RUN_VALUES)]
    roles = Roles.parse(**{name: given[name] for name in names})
    columns = json.loads(json.dumps({name: vars(roles)[name] for name in names}))
    shown, criterion = [*given.get("show", ())], given.get("only_criterion")
    rubric = given.get("rubric", "")
    pass_fail = bool(roles.bar("judge_") and not (roles.bar() or roles.pass_label))
    kept = {name: given[name] for name in (*PARTS, *ARRANGEMENT) if name in given}
    record = DrawRecord(columns, shown, criterion, rubric, "uniform", [], [], None, pass_fail)
    return replace(record, layout=json.loads(json.dumps(kept)), pair=[*given.get("pair", ())])


def next_batch(
    run: Run,
    record: DrawRecord,
    steps: Sequence[Step],
    chosen: Mapping[str, Any],
    elsewhere: earlier.Elsewhere = (),
) -> Sample:
    """`chosen` holds keywords of `sample`, and `elsewhere` what was read of `earlier`."""
    given = options.defaults(options.group("draw")) | options.parse(chosen)
    if not record.batches:
        run.check_blind(record.show)
        record = question.stated(
            run, replace(record, reads=run.reads(record)), options.parse(chosen)
        )
    allocation = given["allocate"] or record.allocation
    if allocation == "auto" and not record.batches:
        run = run.singly()
    criteria = run.criteria.values()
    own = _labelled(run, record, steps) if steps else {one.name: one.items for one in criteria}
    passed = [predicted.passed_by_people(one, own[one.name]) for one in criteria]

    def variances() -> Floats | None:
        roles = Roles.parse(**record.columns)
        more = earlier.labelled_items(elsewhere, roles, record.layout, own) if elsewhere else {}
        return predicted.variances(run, own, record.rates, more)

    size = question.default_size(run, record) if given["size"] is None else given["size"]
    known, how = Known(run.all_passed(passed), variances), (given["seed"], allocation)
    return Sample(run, draw_batch(run, record, known, size, *how, given["floor"]))


def _labelled(run: Run, record: DrawRecord, steps: Sequence[Step]) -> dict[str, Items]:
    """The run's items with their labels so far, by criterion."""
    table, keywords = labelled_run(run, record, steps)
    keywords = {name: keywords[name] for name in keywords if name in options.ROLES}
    judged = build_dataset([table], Roles.parse(**keywords | {"confirm": [RELATED_ROWS]})).criteria
    by_name = {fold(name): items for name, items in judged.items()}
    return {one.name: by_name[fold(one.name)] for one in run.criteria.values()}
