"""promptfoo's results as JSON or JSON Lines, and the table that its viewer saves."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from judge_calibrator.read import limits
from judge_calibrator.read.cells import spell_value
from judge_calibrator.read.records import Record
from judge_calibrator.read.source import Source
from judge_calibrator.read.table import Table
from judge_calibrator.read.tools.export import ITEM_KEY, Export, Output, digest, flat, under
from judge_calibrator.read.tools.parsing import decode, nested, rows_of
from judge_calibrator.read.tools.promptfoo_checks import (
    ASSERTIONS,
    COMPONENTS,
    Check,
    add_checks,
    checks_of,
)

TOOL = "promptfoo"

_NEEDED = (
    r"(vars|provider|testCase)\..+|prompt\.(label|raw)|response\.output|(test|prompt)Idx|repeatGroupId"
    r"|gradingResult\.(componentResults|comment)"
)


def from_document(source: Source) -> Export:
    limits.check_document_size(len(source.data), "one JSON document")
    document = decode(source.data, dict[str, Any])
    results = _from_viewer(document) if "head" in document else document["results"]["results"]
    return _export(Export(TOOL), enumerate(map(flat, results), 1))


def from_table(table: Table) -> Export:
    rows = (
        (row, cells | {name: nested(cells.get(name)) for name in (COMPONENTS, ASSERTIONS)})
        for row, cells in rows_of(table, _NEEDED)
    )
    return _export(Export.of(TOOL, table), rows)


def _from_viewer(table: Record) -> Iterator[Record]:
    for index, row in enumerate(table["body"]):
        cells = zip(table["head"]["prompts"], row["outputs"], strict=True)
        for place, (prompt, cell) in enumerate(cells):
            graded = (cell or {}).get("gradingResult")
            yield {
                "testIdx": index,
                "promptIdx": place,
                "testCase": {"description": row.get("description")} | (row.get("test") or {}),
                "vars": dict(zip(table["head"]["vars"], row["vars"], strict=True)),
                "provider": {"id": prompt.get("provider")},
                "prompt": {"label": prompt.get("label"), "raw": (cell or {}).get("prompt")},
                # The text of a result that ended in an error is that error.
                "response": {"output": cell.get("text")}
                if graded
                else cell and cell.get("response"),
                "gradingResult": graded,
            }


def _export(export: Export, results: Iterable[tuple[int, Record]]) -> Export:
    checks, places, prompts, templates = [], [], [], set()
    for row, result in results:
        provider = result.get("provider.label") or result.get("provider.id")
        fields = under(result, "vars.") | {"description": result.get("testCase.description")}
        fields |= {n.partition(".")[2]: v for n, v in under(result, "testCase.metadata.").items()}
        # Each repeat has a test number of its own, so that is the last resort.
        test = result.get("repeatGroupId") or what_is_tested(fields) or str(result["testIdx"])
        system = f"[{provider}] {result.get('prompt.label', '')}"
        text = result.get("response.output")
        export.outputs.append(Output([row], test, system, output=text, fields=fields))
        checks.append(list(checks_of(result)))
        places.append(int(result.get("promptIdx") or 0))
        prompts.append(result.get("prompt.raw"))
        templates.add(result.get("prompt.label"))
    # Where prompts are compared, the prompt would tell a rater whose output it is.
    for output, prompt in zip(export.outputs, prompts, strict=True):
        if prompt and len(templates) == 1 and "prompt" not in output.fields:
            output.background["prompt"] = prompt
    _number_namesakes(export.outputs, places)
    add_checks(export, checks)
    if any(check != check.as_first_read() for own in checks for check in own):
        export.earlier = partial(_as_first_read, export, checks)
    return finish(export)


def _as_first_read(export: Export, checks: Sequence[Sequence[Check]]) -> Export:
    """Sets named no criterion, and fewer assertions were a judge's."""
    outputs = [replace(o, fields=dict(o.fields), verdicts=[], labels=[]) for o in export.outputs]
    earlier = Export(TOOL, outputs)
    add_checks(earlier, [[check.as_first_read() for check in own] for own in checks])
    return finish(earlier)


def _number_namesakes(outputs: list[Output], places: list[int]) -> None:
    """One provider in two configurations is two systems, which only their places tell apart."""
    namesakes: dict[str, list[int]] = {}
    for system, place in sorted(
        {(out.system, at) for out, at in zip(outputs, places, strict=True)}
    ):
        namesakes.setdefault(system, []).append(place)
    for output, place in zip(outputs, places, strict=True):
        if len(own := namesakes[output.system]) > 1:
            output.system += f" ({own.index(place) + 1})"


def what_is_tested(fields: Record) -> str:
    own = under(fields, "vars.", "description")
    cells = [f"{name}={text}" for name in sorted(own) if (text := spell_value(own[name]))]
    return "\n".join(cells)


def finish(export: Export) -> Export:
    """Give tests the ids that their user knows them by, and ratings the criterion, if only one."""
    outputs = export.outputs
    tests = {output.id: output.fields for output in outputs}
    names = dict.fromkeys(name for fields in tests.values() for name in fields)
    for name in [*(n for n in names if ITEM_KEY.fullmatch(n.partition(".")[2])), "description"]:
        ids = {test: spell_value(fields.get(name)) for test, fields in tests.items()}
        if len(set(ids.values()) - {""}) == len(tests):
            break
    else:  # the same test gets the same id in another run
        ids = {test: f"test-{digest(what_is_tested(own) or test)}" for test, own in tests.items()}
    criteria = {verdict.criterion for output in outputs for verdict in output.verdicts}
    for output in outputs:
        output.id = ids[output.id]
        if len(criteria) == 1:
            output.labels = [label._replace(criterion=min(criteria)) for label in output.labels]
    if any(output.labels for output in outputs):
        export.notes.append("A person's rating covers the whole result, code checks included.")
    return export
