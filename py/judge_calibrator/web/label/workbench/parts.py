"""What the workbench shows. No verdict, and the labels of others only where they are settled."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from judge_calibrator.document.numbers import out_of
from judge_calibrator.labelling.keys import label_keys
from judge_calibrator.labelling.log import UNSURE, Cell, Said
from judge_calibrator.labelling.run import Run
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.spellings import tags_in
from judge_calibrator.web.controls import Attribute, button
from judge_calibrator.web.label.workbench.reading import reading
from judge_calibrator.web.label.workbench.sitting import Sitting
from judge_calibrator.web.workspace.progress import REMARKS

NOTE, READS = "bench-note ", "bench-reads"
_STRIP = 50
_MOST_TAGS = 200
_WORDS = {
    "unlabelled": ("Item", "to label", "Next unlabelled"),
    "all": ("Item", "to label", "Next unlabelled"),
    "unsure": ("Unsure item", "unsure", "Next unsure"),
    "settled": ("Settled item", "settled", "Next settled"),
    "disputed": ("Dispute", "to settle", "Next dispute"),
}
_KEY_CAPS = {"arrowleft": "←", "arrowright": "→"}


def workbench(sitting: Sitting, run: Run) -> Markup:
    place, record, item = sitting.place, sitting.progress.record, sitting.item
    names, reads = sitting.criteria(item), run.reads(record)
    noun, state, _ = _WORDS[place.queue]
    left = sitting.open_items()
    # No criterion has this name, so it gets what holds for all.
    for_all = record.rubric_of("") if record.criteria else ""
    return tag(
        "div.bench",
        tag(
            "div.bench-head",
            tag("h2", f"{noun} {out_of(place.at + 1, len(sitting.items))}", aria_live="polite"),
            _strip(sitting, left),
            tag("span.left", f"{len(left):,} {state}", place.rater and f", as {place.rater}"),
            _keyed(
                "Unfold",
                "bench-unfold",
                "close" if place.is_unfolded else "open",
                "x",
                aria_pressed=str(place.is_unfolded).lower(),
            ),
            _columns(run, reads),
            _keys(run.choices(place.criterion), len(names) > 1),
            button("Pause" if left else "Done", "bench-close"),
        ),
        tag(
            "article",
            reading(run, record, item),
            data_fixed=json.dumps([item, reads]),
            tabindex=0,
            aria_label="The item",
        ),
        tag(
            "div.bench-side",
            tag(
                "div.criteria",
                for_all and tag("p.rubric", for_all),
                [_criterion(sitting, run, (item, name), for_all) for name in names],
                data_subject=item,
            ),
            tag("div.tags", _tags(sitting), data_completions=True),
            tag("p.bench-message", place.message, role="status"),
            _last_label(sitting),
            _moves(sitting),
        ),
        tag("p.spoken", len(names) > 1 and place.criterion, aria_live="polite"),
        data_steady=True,
    )


def afterthought(sitting: Sitting) -> Markup:
    return _last_label(sitting, _undo(sitting))


def _last_label(sitting: Sitting, undo: Child = None) -> Markup:
    given, line = sitting.place.given, sitting.last_label()
    cell = (given[0], given[1]) if given else line[:2] if line else None
    if not (cell and sitting.label(cell)):
        return tag("p.last-label")
    about = ", ".join(filter(None, [f"Item {sitting.items.index(cell[0]) + 1:,}", cell[1]]))
    return tag(
        "p.last-label",
        tag("span", f"{about}:"),
        tag("b", sitting.label(cell)),
        _keyed("Say why", "bench-note", cell, "n", bool(given), data_writes=_box(sitting, cell)),
        undo,
    )


def _box(sitting: Sitting, cell: Cell) -> str:
    return NOTE + json.dumps([sitting.place.rater, *cell, sitting.kind(cell)])


def _undo(sitting: Sitting) -> Markup:
    line = sitting.last_label()
    return _keyed("Undo", "bench-undo", line and [line.item, line.criterion, line.text], "z")


def _criterion(sitting: Sitting, run: Run, cell: Cell, for_all: str) -> Markup:
    (item, name), rater = cell, sitting.place.rater
    said, kind, given = sitting.said(cell), sitting.kind(cell), sitting.label(cell)
    is_active, is_final = name == sitting.place.criterion, kind == "final_label"
    rubric = sitting.progress.record.rubric_of(name).removeprefix(for_all).strip()
    title = name or run.criterion or "Your label"
    choices = [
        _keyed(
            choice,
            "label",
            [item, name, choice, given],
            key,
            is_active,
            aria_pressed=str(choice == given).lower(),
        )
        for choice, key in label_keys(run.choices(name)).items()
    ]
    is_taken = not (is_final or given or sitting.is_open(cell))
    standing = "needs no label from you" if is_taken else tag("b", given)
    remark, has_key = "Reason" if is_final else "Note", is_active and not sitting.place.given
    return tag(
        "div.criterion",
        tag(
            "h3",
            button((title, tag("small", standing)), "bench-go", json.dumps(cell), tabindex="-1"),
        ),
        tag("div", rubric and tag("p.rubric", rubric), is_final and _votes(said, rater)),
        tag("div.choices", choices),
        tag(
            "textarea",
            said.by(rater, REMARKS[kind]),
            name=_box(sitting, cell),
            rows=1,
            placeholder=f"{remark}, with #tags{' (N)' * has_key}",
            aria_label=f"{remark}: {title}",
            aria_keyshortcuts=has_key and "n",
            enterkeyhint="done",
            spellcheck="true",
        ),
        role="group",
        aria_label=title,
        aria_current=is_active and "true",
    )


def _votes(said: Said, own: str) -> Markup:
    return tag(
        "ul.votes",
        [
            tag(
                "li",
                f"{rater or ('You' if rater == own else 'Unnamed rater')}: ",
                tag("b", said.labels.get(rater, "no label")),
                rater in said.notes and tag("q", said.notes[rater]),
            )
            for rater in said.labels | said.notes
        ],
    )


def _keyed(
    text: str, action: str, value: object, key: str, is_live: bool = True, **more: Attribute
) -> Markup:
    """Without a `value` there is nothing to do."""
    cap = text != key and tag("kbd", _KEY_CAPS.get(key, key.upper()), aria_hidden="true")
    return button(
        (text, cap),
        action,
        json.dumps(value),
        "",
        aria_keyshortcuts=is_live and key,
        disabled=not value,
        **more,
    )


def _moves(sitting: Sitting) -> Markup:
    items, at = sitting.items, sitting.place.at
    onward = _WORDS[sitting.place.queue][2]
    return tag(
        "div.moves",
        _keyed("Back", "bench-go", items[max(at - 1, 0) : at], "arrowleft"),
        _keyed("Next", "bench-go", items[at + 1 : at + 2], "arrowright"),
        _keyed(onward, "bench-go", sitting.next_open(), "g"),
        _undo(sitting),
        # A pointer needs neither, as it reaches any criterion.
        _keyed("Previous criterion", "bench-go", sitting.beside(-1), "k", hidden=True),
        _keyed("Next criterion", "bench-go", sitting.beside(1), "j", hidden=True),
    )


def _strip(sitting: Sitting, left: set[str]) -> Markup:
    """A mark for each of the items around this one."""
    first = sitting.place.at // _STRIP * _STRIP
    marks = []
    for at, item in enumerate(sitting.items[first : first + _STRIP], first):
        is_unsure = any(sitting.label((item, name)) == UNSURE for name in sitting.criteria(item))
        state = "open" if item in left else "unsure" if is_unsure else "done"
        marks.append(_mark(item, at, state, at == sitting.place.at))
    return tag("div.strip", marks, aria_hidden="true")


@lru_cache(maxsize=4 * _STRIP)
def _mark(item: str, at: int, state: str, is_here: bool) -> Markup:
    kind, title = state + ".here" * is_here, f"{at + 1:,}: {state}"
    return button("", "bench-go", json.dumps([item]), kind, title=title, tabindex="-1")


def _tags(sitting: Sitting) -> Child:
    """The commonest first. Those of others stay unseen, like their labels, until settling."""
    rater, sees_all = sitting.place.rater, bool(sitting.place.only)
    typed_in = sitting.item, sitting.place.criterion
    notes = [
        note
        for cell, said in sitting.progress.said.items()
        if (said.notes or said.reason) and cell != typed_in
        for note in ([*said.notes.values(), said.reason] if sees_all else [said.by(rater, "note")])
    ]
    counts = Counter(name for note in notes for name in _tags_in(note))
    return [
        tag("button", f"#{name}", type="button", tabindex="-1")
        for name, _ in counts.most_common(_MOST_TAGS)
    ]


_tags_in = lru_cache(maxsize=20_000)(tags_in)


def _columns(run: Run, reads: Sequence[str]) -> Markup:
    """Those in view come first, so that they keep their order."""
    boxes = [
        tag(
            "label.choice",
            tag("input", type="checkbox", name=READS, value=name, checked=name in reads),
            tag("span", name),
        )
        for name in dict.fromkeys([*reads, *run.readable])
    ]
    blind = tag("p.note", "Verdicts and systems stay hidden.")
    return _menu(tag("summary", "Show"), boxes, blind)


def _keys(choices: Sequence[str], has_several: bool) -> Markup:
    shortcuts = label_keys(choices)
    keys = {
        " ".join(shortcuts.values()).upper(): f"Label and move on: {', '.join(shortcuts)}",
        "J K": has_several and "Next and previous criterion",
        "← →": "Previous and next item",
        "G": "Next that is still open",
        "Z": "Undo the last label",
        "N": "Write a note on the label just given, or else on this criterion. Tab completes a "
        "#tag, and Enter ends it",
        "X": "Unfold or fold tool calls and prompts, here and in later items",
        "↑ ↓ Space": "Scroll the item",
        "?": "Show or hide these keys",
    }
    rows = [
        (tag("dt", [tag("kbd", cap) for cap in caps.split()]), tag("dd", does))
        for caps, does in keys.items()
        if does
    ]
    return _menu(tag("summary.keys", "Keys", aria_keyshortcuts="?"), tag("dl", rows))


def _menu(summary: Markup, *content: Child) -> Markup:
    return tag("details.menu", summary, tag("div", join(content)), name="bench-menu")
