"""Development errors as examples for the judge's prompt, in a file that later reports know."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from judge_calibrator import stored
from judge_calibrator.answers import Answer
from judge_calibrator.api.tuned import EXAMPLES
from judge_calibrator.data.model import Items
from judge_calibrator.document.reading import as_text
from judge_calibrator.errors import InputError
from judge_calibrator.questions.agreement import disagreements
from judge_calibrator.questions.listing import said_by
from judge_calibrator.spellings import quote, tags_in
from judge_calibrator.stats.arrays import Indexes
from judge_calibrator.study.study import Study

MOST_UNCHOSEN = 20
"""Of each criterion, where none are chosen. A prompt has room for few."""
_FIELDS = {
    "criterion": "Criterion",
    "label": "The right label",
    "note": "The human's note",
    "verdict": "The judge's wrong verdict",
    "reason": "The judge's reason",
}


def errors_of(study: Study) -> Indexes:
    """Among the development items, with the humans' classes taking turns."""
    own = study.development
    if not own or own.items.question or not disagreements.applies(own):
        return np.empty(0, np.intp)
    at = disagreements.errors(own).positions
    level, turn = own.items.human.level[at], np.zeros(len(at), np.intp)
    for one in np.unique(level):
        turn[level == one] = np.arange(np.count_nonzero(level == one))
    return at[np.argsort(turn, kind="stable")]


def chosen(studies: Mapping[str, Study], only: Collection[str]) -> list[dict[str, Any]]:
    """`only` has ids, row=NUMBER or row=FILE:NUMBER, and #tags."""
    if not any(study.has_holdout for study in studies.values()):
        raise InputError(
            "Examples flatter the judge on their own labels, so they must come from a development "
            "split. Make one first.",
            answers=[Answer("Keep half of the labels as a holdout", make_split=True)],
        )
    wanted = {one.lower() if one.startswith("#") else one for one in only}
    found, unmet = [], set(wanted)
    for criterion, study in studies.items():
        at = errors_of(study)
        for example, names in _examples(study, at if wanted else at[:MOST_UNCHOSEN]):
            unmet -= names
            if not wanted or wanted & names:
                found.append({"criterion": criterion, **example} if criterion else example)
    if unmet:
        # The same words for any other item, so that asking tells nothing about the holdout.
        problem = f"{quote(min(unmet))} names no error among the development items."
        raise InputError(f"{problem} Give an id, row=NUMBER or #tag.", "example")
    if not found:
        raise InputError("The judge makes no error on the development labels.")
    return found


def place_of(items: Items, at: int) -> str:
    return f"row={items.file.names[items.file.codes[at]]}:{items.row_numbers[at]}"


def _examples(study: Study, at: Indexes) -> Iterator[tuple[dict[str, Any], set[str]]]:
    """Each with the names by which it may be chosen."""
    if not (len(at) and (own := study.development) and (texts := own.items.texts)):
        return
    items = own.items
    if not (shown := texts.shown(at, blind=False)):
        raise InputError("Examples need the items' text. Name its column.", "text")
    said = {
        "label": said_by(own, items.human)(at),
        "note": texts.joined_notes(at),
        "verdict": said_by(own, items.judge)(at),
        "reason": items.reason.of(at) if items.reason else [""] * len(at),
    }
    for n, place in enumerate(at.tolist()):
        named = {"id": items.ids.names[items.ids.codes[place]]} if items.ids else {}
        item = {heading: cells[n] for heading, cells in shown.items() if cells[n]}
        tags = (f"#{tag}" for tag in tags_in(said["note"][n]))
        example = {**named, "item": item, **{key: cells[n] for key, cells in said.items()}}
        yield (
            example,
            {f"row={items.row_numbers[place]}", place_of(items, place), *named.values(), *tags},
        )


def as_jsonl(examples: Sequence[Mapping[str, Any]], stamp: Mapping[str, Any]) -> str:
    """The first example carries the stamp, so that every line is an example."""
    rest = (json.dumps(one) + "\n" for one in examples[1:])
    return "".join([stored.dump(EXAMPLES, {**stamp, **examples[0]}), *rest])


def as_markdown(examples: Sequence[Mapping[str, Any]], stamp: Mapping[str, Any]) -> str:
    parts = [
        f"<!-- {stored.dump(EXAMPLES, stamp).strip()} Paste what follows. -->",
        "# Examples that the judge got wrong",
    ]
    for number, one in enumerate(examples, 1):
        read = "\n\n".join(f"[{name}]\n{as_text(cell)}" for name, cell in one["item"].items())
        fields = {"The item": read} | {title: one.get(key) for key, title in _FIELDS.items()}
        parts.append(f"## Example {number}")
        parts += [f"{title}:\n{_fenced(text)}" for title, text in fields.items() if text]
    return "\n\n".join(parts) + "\n"


def _fenced(text: str) -> str:
    """Word for word, with no escapes for a model to read, and yet never markup."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text.encode(errors='replace').decode()}\n{fence}"
