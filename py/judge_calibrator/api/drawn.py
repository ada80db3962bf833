"""Bringing filled sheets back to the run that they were drawn from."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from judge_calibrator.answers import Answer, listed
from judge_calibrator.api.tuned import check_no_examples
from judge_calibrator.data.arrange import arranged
from judge_calibrator.data.arrange.places import with_places
from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.columns import Rows
from judge_calibrator.data.copies import COPIED_ROW, RELATED_ROWS, without_copied_files
from judge_calibrator.data.roles import Roles
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.options import ARRANGEMENT, OF_SHEETS, OPTIONS, RUN_COLUMNS, RUN_VALUES, parse
from judge_calibrator.read import Column, Table
from judge_calibrator.read.derived import stacked
from judge_calibrator.read.folders import in_order
from judge_calibrator.read.tools import item_column, with_pages_joined
from judge_calibrator.spellings import fold, listing, numbered, quote
from judge_calibrator.study.sampling import Sampling
from judge_calibrator.study.settings import Settings

if TYPE_CHECKING:
    from judge_calibrator.labelling.raters import Merged
    from judge_calibrator.labelling.run import Run

OF_LABELS = ("human", "rater", "reviewed", "rater_name", "stratum", "sampling")
_OF_BOTH_SIDES = ("pass_label", "pass_from", "pass_to", "scale")


def arranged_further(
    tables: Sequence[Table], records: Sequence[DrawRecord], chosen: Mapping[str, Any]
) -> tuple[Sequence[Table], dict[str, Any]]:
    """As `arranged`, less what was done to a draw's run already."""
    done = recorded_layout(records)
    return arranged(tables, {n: chosen.get(n) for n in ARRANGEMENT if chosen.get(n) != done.get(n)})


def placed(tables: Sequence[Table]) -> list[Table]:
    """With the columns that say which file a run's row is in, and an export's pages as one."""
    filled: dict[str, Table] = {}
    for sheet in filter(item_column, tables):
        # Raters all return the sheet under its own name, and questions have to tell them apart.
        name = next(name for name in numbered(sheet.name) if fold(name) not in filled)
        filled[fold(name)] = sheet if name == sheet.name else replace(sheet, name=name)
    if filled:
        tables = [table for table in tables if not item_column(table)]
    return [*with_places(with_pages_joined(tables)), *filled.values()]


def recorded_layout(records: Sequence[DrawRecord]) -> dict[str, Any]:
    return parse(newest(records).layout) if records else {}


def bring_back(
    tables: Sequence[Table], records: Sequence[DrawRecord], chosen: Mapping[str, Any]
) -> tuple[Sequence[Table], dict[str, Any]]:
    """The labelled run and the keywords that its record implies. Other tables pass unchanged."""
    check_no_examples(tables)
    if not records:
        if len(tables) > 1 and (sheet := next(filter(item_column, tables), None)):
            raise InputError(f"{quote(sheet.name)} is a drawn sheet. Add its draw's record too.")
        for name in filter(chosen.get, OF_SHEETS):
            raise InputError("this goes with a draw's record and its sheets.", name)
        return tables, {}
    from judge_calibrator.labelling.filled import unread
    from judge_calibrator.labelling.labelled_run import labelled_run
    from judge_calibrator.labelling.wording import not_read, whose_sheet

    record, filled = newest(records), list(filter(item_column, tables))
    runs, again = without_copied_files([t for t in tables if not item_column(t)])
    run, revised = _drawn_and_revised(runs, record, filled)
    merged = log_of(filled, run, record, chosen)
    labelled, keywords = labelled_run(run, record, merged.steps)
    said = [*map(whose_sheet, merged.steps, merged.changes)] if len(merged.steps) > 1 else []
    said += [not_read(t.name, left) for t in filled if (left := unread(t, record, run))]
    labelled = replace(labelled, readings=(*labelled.readings, *said))
    copies = [(table, list(range(len(table.row_numbers)))) for table in again]
    copies += [(t, own) for t in filled if (own := merged.copies.pop(t.name, None))]
    return [labelled, *revised, *(_left_out(labelled, *copy) for copy in copies)], keywords


def _drawn_and_revised(
    runs: Sequence[Table], record: DrawRecord, filled: Sequence[Table]
) -> tuple["Run", list[Table]]:
    """Where the record fits just one of the files, the others hold its run as judged again."""
    from judge_calibrator.data.arrange.versions import MOST_VERSIONS
    from judge_calibrator.labelling.migration import run_of

    _check_items_named(runs)
    try:
        return run_of(one_run(runs, record.layout)[0], record, filled), []
    except InputError:
        for table in runs if 1 < len(runs) <= MOST_VERSIONS else ():
            with suppress(InputError):
                run = run_of(one_run([table], record.layout)[0], record, filled)
                later = [one_run([one], record.layout)[0] for one in runs if one is not table]
                if all(Rows([one], Roles.parse(judge=record.columns["judge"])) for one in later):
                    return run, [replace(one, origin=None, drawn_from=one.origin) for one in later]
        raise


def _check_items_named(runs: Sequence[Table]) -> None:
    from judge_calibrator.labelling.filled import is_without_items

    if len(runs) > 1 and (sheet := next(filter(is_without_items, runs), None)):
        raise InputError(
            f"{quote(sheet.name)} looks like a filled sheet, but has no column “item” with the "
            "items' codes. Put that column back, under that name."
        )


def as_drawn(
    records: Sequence[DrawRecord], implied: Mapping[str, Any], roles: Roles, settings: Settings
) -> Settings:
    """A draw of our own goes untested, so nothing may replace what its record says of it."""
    if not implied:
        return settings
    for role in ("human", "stratum", "cluster"):
        if (own := implied.get(role)) and fold(getattr(roles, role) or "") != fold(own):
            raise InputError(f"The draw's record sets this to {quote(own)}. Leave it out.", role)
    record = newest(records)
    if record.target not in (None, settings.target):
        problem = f"The draw's record sets this to {record.target}. Leave it out."
        raise InputError(problem, "target", [Answer("Keep to the record", target=record.target)])
    is_a_draw = settings.sampling.is_uniform or settings.sampling.is_weighted
    sampling = Sampling(implied["sampling"]) if is_a_draw else settings.sampling
    look = max(settings.look, len(record.batches))
    return replace(
        settings,
        sampling=sampling,
        drawn_here=True,
        look=look,
        question=record.question,
        rates=record.rates,
    )


def without_labels(saved: Mapping[str, Any]) -> dict[str, Any]:
    """Saved settings, less what they say of other labels than a draw's."""
    kept = {name: value for name, value in saved.items() if name not in OF_LABELS}
    if meanings := OPTIONS["value_map"].parse(saved.get("value_map")):
        kept["value_map"] = {k: to for k, to in meanings.items() if fold(k)[:6] != "human:"}
    return kept


def for_verdicts(tables: Sequence[Table], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """A report's keywords, less those that only its human labels have a use for."""
    kept = without_labels(keywords)
    while kept.get("judge") and any(listed(kept.get(name)) for name in _OF_BOTH_SIDES):
        try:
            own = {name: kept.get(name) for name in (*RUN_COLUMNS, *RUN_VALUES)}
            build_dataset(tables, Roles.parse(**own))
            break
        except InputError as unused:
            name, rest = unused.field or "", []
            if name == "pass_label":
                said = listed(kept.get(name))
                rest = [one for one in said if not unused.problem.startswith(quote(one))]
            if name not in _OF_BOTH_SIDES or rest == listed(kept.get(name)):
                break
            kept[name] = rest or None
    return kept


def newest(records: Sequence[DrawRecord]) -> DrawRecord:
    latest = max(records, key=lambda record: len(record.batches))
    if any(record.batches != latest.batches[: len(record.batches)] for record in records):
        raise InputError("These records are of different draws. Give one.")
    return latest


def log_of(
    filled: Sequence[Table], run: "Run", record: DrawRecord, chosen: Mapping[str, Any]
) -> "Merged":
    """Of the filled sheets. Words to which `chosen` gives a meaning stay as they were written."""
    from judge_calibrator.labelling.filled import parts, unknown_words
    from judge_calibrator.labelling.raters import merged
    from judge_calibrator.labelling.words import Wording

    found = [part for sheet in filled for part in parts(sheet, record, run, chosen)]
    for part in found:
        for key, left in unknown_words([part.step], run).items():
            Wording(run, record, key, chosen).check(left, part.step.sheet)
    return merged(found, chosen.get("labelled_by", {}))


def one_run(runs: Sequence[Table], layout: Mapping[str, Any]) -> tuple[Table, dict[str, Any]]:
    """The table to draw from, and the roles that its arrangement implies."""
    if not runs or (len(runs) > 1 and not all(run.places and not run.origin for run in runs)):
        which = f": {listing([run.name for run in runs])}" * bool(runs)
        raise InputError(
            f"A draw goes with one run, and {len(runs)} are given{which}. A run may be a file, "
            "or several files or sheets with the same columns."
        )
    (table,), implied = arranged(
        [stacked(sorted(runs, key=lambda run: in_order(run.name)))], parse(layout)
    )
    return table, implied


def check_files(tables: Sequence[Table], record: DrawRecord) -> None:
    """Before a first draw. Once they are one table, a stray or repeated file no longer shows."""
    if len(tables) < 2:
        return
    from judge_calibrator.data.arrange.versions import alike

    roles = Roles.parse(**record.columns)
    runs = arranged(without_copied_files(tables)[0], parse(record.layout))[0]
    if versions := [runs[at] for at in alike(runs, range(len(runs)), roles)]:
        raise InputError(
            f"{quote(versions[0].name)} and {quote(versions[1].name)} hold the same items with "
            "different verdicts. Draw from one, and add the other once the labels are in.",
            answers=[roles.confirming(RELATED_ROWS, "They are different items")],
        )
    for note in build_dataset(runs, roles).notes:
        if note.left_out and note.reason == COPIED_ROW:
            raise InputError(
                f"Rows of {quote(note.file)} are in the run twice, and could be drawn twice. Leave "
                "out the file that repeats others, as with where file!=NAME.",
                answers=[roles.confirming(RELATED_ROWS, "They are different items")],
            )


def is_revision_of(run: Table, other: Table, record: DrawRecord) -> bool:
    """Whether a file beside a draw's run holds it as judged again, or only its order could tell."""
    from judge_calibrator.data.arrange.matching import Match
    from judge_calibrator.data.arrange.versions import is_judged_again

    roles = Roles.parse(**record.columns)
    with suppress(InputError):
        other = one_run([other], record.layout)[0]
        if Match(run, other, roles).is_possible:
            return is_judged_again(run, other, roles)
        columns = run.columns.keys() - run.places
        return len(run.row_numbers) == len(other.row_numbers) and columns == other.columns.keys()
    return False


def _left_out(run: Table, copy: Table, places: Sequence[int]) -> Table:
    """A file with the run's columns and no rows, which brings its copies to the account."""
    nothing = np.empty(0, np.int32)
    return Table(
        copy.name,
        dict.fromkeys(run.columns, Column(nothing, ())),
        nothing,
        dict.fromkeys(run.columns, ()),
        {COPIED_ROW: np.unique(copy.row_numbers[places])},
    )
