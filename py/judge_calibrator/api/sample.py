"""Drawing the items to label."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Any, ClassVar, Literal, Unpack

from judge_calibrator import options, stored
from judge_calibrator.api.drawn import (
    check_files,
    for_verdicts,
    newest,
    one_run,
    placed,
    recorded_layout,
    run_and_entries,
    without_labels,
)
from judge_calibrator.api.formats import Presentable
from judge_calibrator.api.sources import Sources, load_tables
from judge_calibrator.api.sources.proposal import Settled, settled
from judge_calibrator.data.arrange import with_implied
from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.copies import RELATED_ROWS
from judge_calibrator.data.roles import Roles
from judge_calibrator.document.blocks import Document, Sentence
from judge_calibrator.figures import PROSE_ONLY, to_plain
from judge_calibrator.frozen import frozen
from judge_calibrator.labelling import sheets, wording
from judge_calibrator.labelling.batch import Draw, draw_batch
from judge_calibrator.labelling.migration import run_of
from judge_calibrator.labelling.record import KIND, DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.options import LAYOUT, RUN_COLUMNS, RUN_VALUES, documented, settings
from judge_calibrator.options.declared import SampleKeywords
from judge_calibrator.read import Table as Rows
from judge_calibrator.read.folders import opened
from judge_calibrator.render.spreadsheet import spreadsheet


@frozen
class Sample(Presentable[Literal["strata"]], Draw):
    """What `sample` returns: the newest batch of a draw."""

    notes: Sequence[str] = field(default=(), metadata=PROSE_ONLY)
    """Which columns were taken from the headings, if any."""

    TABLES: ClassVar = {"strata": "strata.{stratum}"}
    _IN_BRIEF = ("batch", "size", "allocation", "seed")

    def sheet_csv(self) -> str:
        """The batch to label: shuffled, blind, and safe to open in a spreadsheet."""
        blank = [""] * len(self.record.batches[-1].rows)
        return spreadsheet({**self._blind(), "label": blank, "note": blank})

    def record_json(self) -> str:
        """The design of all batches so far. A report needs it beside the filled sheets."""
        return self.record.to_json()

    def label_studio_json(self) -> str:
        """The sheet as tasks to import into Label Studio."""
        cells = self._blind()
        rows = zip(*cells.values(), strict=True)
        return json.dumps([{"data": dict(zip(cells, row, strict=True))} for row in rows], indent=1)

    def files(self) -> dict[str, str]:
        """The sheet, the record and the tasks, by the names under which the command saves them."""
        contents = self.sheet_csv(), self.record_json(), self.label_studio_json()
        return dict(zip(self.file_names, contents, strict=True))

    def _blind(self) -> dict[str, list[str]]:
        batch, taken = self.record.batches[-1], ("item", *sheets.FIELDS)
        shown = self.run.to_read(batch.rows).items()
        renamed = {f"{n} (run)" if n.casefold() in taken else n: cells for n, cells in shown}
        return {"item": batch.names, **renamed}

    def to_dict(self) -> dict[str, Any]:
        keys = ("batch", "size", "seed", "allocation", "strata")
        return super().to_dict() | {key: to_plain(getattr(self, key)) for key in keys}

    def document(self) -> Document:
        section = wording.describe(self)
        blocks = [*section.blocks, *map(Sentence, self.notes)]
        return Document("Items to label", [replace(section, blocks=blocks)])


@documented
def sample(data: object, **keywords: Unpack[SampleKeywords]) -> Sample:
    """Draw items from a judged run for people to label.

    Args:
        data: The run, as for `report`. For a further batch, a list of the run, the draw's record
            and the sheets filled so far; the columns then come from the record.
        **keywords: The draw, the run's columns, and what passes.
    """
    given, saved = settings.split("sample", keywords)
    chosen = options.parse(without_labels(saved) | given)
    data = opened(data)
    paths, others = stored.among(data, KIND)
    records = [DrawRecord.read(path) for path in paths]
    record = newest(records) if records else new_record(chosen)
    tables = placed(load_tables(others if records else data, recorded_layout(records) | chosen))
    table, entries, _ = run_and_entries(tables, record)
    proposed = Settled()
    if not (records or chosen.get("criteria")):
        proposed = settled([table], Roles.parse(**record.columns), for_a_draw=True)
    with proposed.explaining():
        if not records:
            chosen = options.parse(proposed.keywords) | chosen
            record = _first_record(tables, table, chosen, given if saved else None)
            check_files(tables, record)
        run = run_of(table, record, list(filter(sheets.item_column, tables)))
        drawn = next_batch(run, record, entries, chosen)
    return Sample(drawn.run, drawn.record, proposed.notes)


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
    layout = json.loads(json.dumps({name: given[name] for name in LAYOUT if name in given}))
    return DrawRecord(columns, shown, criterion, rubric, "uniform", [], [], None, pass_fail, layout)


def next_batch(
    run: Run, record: DrawRecord, entries: Sequence[sheets.Entry], chosen: Mapping[str, Any]
) -> Sample:
    """`chosen` holds keywords of `sample`."""
    given = options.defaults(options.group("draw")) | options.parse(chosen)
    labels = None
    if entries:
        table, keywords = sheets.labelled_run(run, record, entries)
        del keywords["sampling"]
        keywords["confirm"] = [RELATED_ROWS]
        labels = (
            build_dataset([table], Roles.parse(**keywords)).criteria[run.criterion].human.passed
        )
    how = given["size"], given["seed"], given["allocate"] or record.allocation, given["floor"]
    return Sample(run, draw_batch(run, record, labels, *how))
