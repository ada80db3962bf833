"""The tasks to import into Label Studio, and the labelling config that shows them."""

import json
import re
from collections.abc import Collection, Sequence
from html import escape

from judge_calibrator.document.reading import as_text
from judge_calibrator.labelling.label_studio import SAFE_NAME, controls
from judge_calibrator.labelling.log import UNSURE
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.run import SIDES, Run

# Flat exports put the data, the answers and Label Studio's own fields side by side.
_TAKEN = re.compile(
    r"item|rater|annotator|((final_|second_)?label|note|column)(_.*)?", re.IGNORECASE
)
_NOT_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
# "$" would name a field of the task, and its checks look for `name="` in the raw text.
_LITERALLY = str.maketrans({"$": "$&#8288;", "=": "&#61;", "\n": "&#10;"})
_STYLE = ".htx-text { white-space: pre-wrap; overflow-wrap: anywhere; }"
_ROW = "display: flex; flex-wrap: wrap; gap: 0 24px"
_RUBRIC = "white-space: pre-wrap; font-size: 14px; font-weight: normal"


def tasks(run: Run, record: DrawRecord, names: Sequence[str]) -> str:
    read = run.to_read(record, names)
    cells = {"item": names} | {key: [*map(as_text, read[n])] for n, key in _keys(read).items()}
    rows = zip(*cells.values(), strict=True)
    return json.dumps([{"data": dict(zip(cells, row, strict=True))} for row in rows], indent=1)


def config(run: Run, record: DrawRecord) -> str:
    shown = {
        heading: [
            _element("Header", value=heading, size="5"),
            # Unlike HyperText, Text shows markup as it is written.
            f'<Text name="column_{number}" value="${key}" valueType="text"/>',
        ]
        for number, (heading, key) in enumerate(_keys(run.to_read(record, [])).items(), 1)
    }
    sides = [_view("flex: 1 1 240px", shown.pop(side)) for side in SIDES if run.pair]
    reading = [*shown.values(), *([_view(_ROW, *sides)] if sides else [])]
    asking = (_question(run, record, name, *own) for name, own in controls(record).items())
    panes = _view("flex: 3 1 420px; min-width: 0", *reading), _view("flex: 1 1 280px", *asking)
    return "\n".join([*_view(_ROW, [f"<Style>{_STYLE}</Style>"], *panes), ""])


def _keys(headings: Collection[str]) -> dict[str, str]:
    """Each column's field in a task."""
    return {
        name: name if SAFE_NAME.fullmatch(name) and not _TAKEN.fullmatch(name) else f"column_{at}"
        for at, name in enumerate(headings, 1)
    }


def _question(run: Run, record: DrawRecord, criterion: str, label: str, note: str) -> list[str]:
    rubric, about = record.rubric_of(criterion), "column_1"
    return [
        _element("Header", value=criterion or "Label", size="4"),
        *[_element("Header", value=rubric, size="5", style=_RUBRIC)] * bool(rubric),
        f'<Choices name="{label}" toName="{about}" choice="single-radio" showInline="true" '
        'required="true">',
        *(f"  {_element('Choice', value=word)}" for word in (*run.choices(criterion), UNSURE)),
        "</Choices>",
        f'<TextArea name="{note}" toName="{about}" placeholder="Note, with #tags" '
        'maxSubmissions="1" editable="true"/>',
    ]


def _view(style: str, *parts: Sequence[str]) -> list[str]:
    return [f'<View style="{style}">', *(f"  {line}" for part in parts for line in part), "</View>"]


def _element(name: str, **attributes: str) -> str:
    written = (
        f'{key}="{escape(re.sub(_NOT_XML, " ", text)).translate(_LITERALLY)}"'
        for key, text in attributes.items()
    )
    return f"<{name} {' '.join(written)}/>"
