"""OpenTelemetry's `gen_ai.evaluation.result` events, in logs or on spans."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from judge_calibrator.read.source import Source
from judge_calibrator.read.tools.export import (
    ITEM_KEY,
    OTHER_SCORES,
    Export,
    Label,
    Output,
    Verdict,
)
from judge_calibrator.read.tools.people import is_by_people, pair_labels
from judge_calibrator.read.tools.pydantic_evals import CODE_CHECK
from judge_calibrator.read.tools.telemetry import Signal, signals

TOOL = "OpenTelemetry"
CUT_SHORT = "the batch is cut short or damaged"

_OWN = "gen_ai.evaluation."
_NAME, _RESPONSE = f"{_OWN}name", "gen_ai.response.id"
_CONVERSATION = ("gen_ai.conversation.id", "session.id")
# The conventions do not say who evaluated, so each emitter has attributes of its own for it.
_KIND = re.compile(r"((evaluator|annotator|actor)([._](type|kind))?|evaluation\.source)$")
_WHO = re.compile(r"(evaluator|annotator|reviewer)([._](name|id))?$")
_OF_THE_EVENT = re.compile(
    rf"gen_ai\.(human_)?evaluation\.|^(gen_ai\.response\.id|error\.type)$"
    rf"|{_KIND.pattern}|{_WHO.pattern}"
)
_CODE = re.compile(r"code|rule|heuristic|deterministic|regex", re.IGNORECASE)
_MODEL = re.compile(r"llm|model|ai\b", re.IGNORECASE)
_END_USER = re.compile(r"(end.?)?user(.feedback)?", re.IGNORECASE)
_EVALUATOR_CLASS = re.compile(r'"name":\s*"(\w+)"')


def from_document(source: Source) -> Export:
    export = Export(TOOL)
    events: list[tuple[int, Signal]] = []
    responses: dict[str, set[str]] = {}
    row = others = 0
    for signal in signals(source.data):
        if signal is None:
            export.leave_out(row := row + 1, CUT_SHORT)
            continue
        if signal.span and _RESPONSE in signal.attributes:
            responses.setdefault(signal.span, set()).add(signal.attributes[_RESPONSE])
        if _NAME in signal.attributes:
            events.append((row := row + 1, signal))
        else:
            others += 1
    outputs: dict[str, Output] = {}
    batches = _batches(event for _, event in events)
    for row, event in events:
        of_span = responses.get(event.span, ())
        target = event.attributes.get(_RESPONSE) or (min(of_span) if len(of_span) == 1 else "")
        target = target or (_item_id(event) if event.span in batches else event.span)
        target = target or f"event {row}"
        _add(outputs.setdefault(target, Output([], target)), row, event)
    export.outputs += outputs.values()
    held = (key for key in _CONVERSATION if any(key in out.fields for out in export.outputs))
    export.cluster = next(held, None)
    if others:
        export.notes.append(f"Spans and log records that are no evaluations: {others:,}.")
    if CUT_SHORT in export.left_out:
        export.caveats.append("Some batches cannot be read, so their evaluations are missing.")
    pair_labels(export)
    return export


def _batches(events: Iterable[Signal]) -> set[str]:
    """The spans that are no call of a model, and in which an evaluator speaks more than once."""
    turns = Counter(
        (
            one.span,
            one.attributes[_NAME],
            *_values(one.attributes, _KIND),
            *_values(one.attributes, _WHO),
        )
        for one in events
        if _RESPONSE not in one.attributes and "gen_ai.request.model" not in one.context
    )
    return {span for (span, *_), count in turns.items() if count > 1}


def _item_id(event: Signal) -> str:
    own = (key for key in sorted(event.attributes) if ITEM_KEY.fullmatch(key.replace(".", "_")))
    return next((event.attributes[key] for key in own), "")


def _add(output: Output, row: int, event: Signal) -> None:
    said = event.attributes
    name, score = said[_NAME], said.get(f"{_OWN}score.value") or said.get(f"{_OWN}score")
    value, error = said.get(f"{_OWN}score.label") or score, said.get("error.type")
    kinds, who = _values(said, _KIND), next(iter(_values(said, _WHO)), "")
    output.rows.append(row)
    output.fields |= event.context | {k: v for k, v in said.items() if not _OF_THE_EVENT.search(k)}
    evaluator = _EVALUATOR_CLASS.search(said.get(f"{_OWN}evaluator.source", ""))
    is_code = any(map(_CODE.fullmatch, kinds)) or (evaluator and CODE_CHECK.fullmatch(evaluator[1]))
    if any(map(_END_USER.fullmatch, kinds)):  # who rate what they please, so are no sample
        output.fields[f"{OTHER_SCORES}{name} (end user)"] = value
    elif is_code:
        output.fields[OTHER_SCORES + name] = None if error else value
    elif any(map(is_by_people, kinds if any(map(_MODEL.match, kinds)) else (name, who, *kinds))):
        output.labels.append(
            Label(name, None if error else value, who, note=said.get(f"{_OWN}explanation"))
        )
    else:
        # An evaluator that is named after its criterion is no judge among others.
        judge = "" if who == name else who
        output.verdicts.append(
            Verdict(name, value, judge, score, said.get(f"{_OWN}explanation"), error)
        )


def _values(attributes: dict[str, str], keys: re.Pattern[str]) -> Sequence[str]:
    return [value for key, value in sorted(attributes.items()) if keys.search(key)]
