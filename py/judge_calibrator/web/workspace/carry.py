"""What was chosen for a file stands while it is open, whichever others come and go."""

import json
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from judge_calibrator.answers import listed
from judge_calibrator.api.drawn import OF_LABELS, for_verdicts
from judge_calibrator.data.forms import WHOLE_CELLS
from judge_calibrator.options import ARRANGEMENT, COLUMNS, OPTIONS, RUN_COLUMNS, RUN_VALUES
from judge_calibrator.release.record import VERSIONS
from judge_calibrator.spellings import fold
from judge_calibrator.web.workspace import subject
from judge_calibrator.web.workspace.file_cache import LABEL_COLUMNS, Loaded
from judge_calibrator.web.workspace.form import Form
from judge_calibrator.web.workspace.meanings import is_row, with_whole_cells
from judge_calibrator.web.workspace.questions import SETTLED
from judge_calibrator.web.workspace.state import Choices, State, Values

_DRAWN = "drawn"
_MOST_VALUES = 200
_OF_THE_WHOLE = ("confirm", "include_text", "join")
"""These are asked again whenever the data changes."""


def labels_in(state: State, loaded: Loaded) -> list[str]:
    """The digest and sheet of each file that holds the labels."""
    if loaded.drawn[1]:
        return [_DRAWN]
    columns = [column for role in LABEL_COLUMNS for column in state.get(role)]
    return sorted({" ".join(source[1:]) for one in columns for source in loaded.holders(one)})


def over(state: State, last: Choices, loaded: Loaded) -> None:
    """Puts what the user chose among the `last` files over what was proposed for these."""
    chosen = last.chosen()
    if any(name in RUN_VALUES or is_row(name) for name in chosen):
        # Whoever says what a column's values mean has accepted that column.
        chosen |= {n: last.values[n] for n in ("judge", *LABEL_COLUMNS) if n in last.values}
    chosen = {
        name: own
        for name, own in chosen.items()
        if (name in OPTIONS or is_row(name)) and name not in _OF_THE_WHOLE
    }
    if is_drawn := bool(loaded.drawn[1] or _DRAWN in last.labels_in):
        fixed = (*OF_LABELS, "cluster") if loaded.drawn[1] else OF_LABELS
        chosen = {name: own for name, own in chosen.items() if name not in (*fixed, *ARRANGEMENT)}
    else:
        is_whole = WHOLE_CELLS in last.values.get("confirm", ())
        state.put({"confirm": with_whole_cells(state.form, is_whole)})
    if loaded.drawn[1] and loaded.of_a_draw and _DRAWN not in last.labels_in:
        # A record that is opened says how its run is read.
        recorded = (*loaded.drawn[1], *RUN_VALUES)
        chosen = {n: own for n, own in chosen.items() if not (n in recorded or is_row(n))}
    roles = _roles(state, {n: chosen.pop(n) for n in COLUMNS if n in chosen}, last, loaded)
    labels = labels_in(state, loaded)
    if last.labels_in not in ([], labels):
        chosen = {name: own for name, own in chosen.items() if name not in ("sampling", "date")}
    if not set(last.labels_in) <= set(labels):
        chosen = _of_the_judge(state, chosen, loaded)
    if any([*source] not in last.sources for source in loaded.holders(state.form.one("judge"))):
        chosen = {name: own for name, own in chosen.items() if name not in VERSIONS}
    choices, carried = state.choices, [*roles, *chosen]
    if any(own != state.get(n) for n, own in chosen.items() if n in RUN_VALUES or is_row(n)):
        unsettled = [u for u in last.unlike if json.dumps(u) not in last.values.get(SETTLED, ())]
        choices.unlike = [u for u in unsettled if u[2:] in loaded.sources]
        choices.unlike += _unlike(state, last, loaded)
        state.put({SETTLED: None})
    state.put(chosen)
    choices.carried = list(dict.fromkeys([*choices.carried, *carried]))
    choices.prominent += [name for name in roles if name in last.prominent]
    choices.answers += [
        one for one in last.answers if one not in choices.answers and one["after"].keys() & carried
    ]
    choices.tab, choices.first_judge = last.tab, []
    names_passes = any(n == "pass_label" or is_row(n) for n, own in chosen.items() if own)
    if names_passes and labels and not (last.labels_in or is_drawn or choices.leads):
        # A word that passes for the judge may fail under the new labels' heading.
        alone = {n: own for n, own in state.form.values.items() if n not in LABEL_COLUMNS}
        subject.follow(state, Form(alone), loaded)


def _roles(state: State, chosen: Values, last: Choices, loaded: Loaded) -> Collection[str]:
    """Puts those that stand. A role that was left empty may be filled from a new file."""
    known = [tuple(source[:2]) for source in last.sources]

    def were_open(columns: Sequence[str]) -> bool:
        return all(any(source[:2] in known for source in loaded.holders(one)) for one in columns)

    kept = {role: own for role, own in chosen.items() if were_open(own or state.get(role))}
    sides = ("judge", *LABEL_COLUMNS)
    taken = {column for role in sides for column in kept.get(role, ())}
    state.put({role: [one for one in state.get(role) if one not in taken] for role in sides})
    state.put(kept)
    return kept


def _unlike(state: State, last: Choices, loaded: Loaded) -> Iterator[list[str]]:
    """New verdicts, and labels under an old heading, unless they hold the values that were seen."""
    for side, roles in {"judge": ["judge"], "human": LABEL_COLUMNS}.items():
        before = [column for role in roles for column in last.values.get(role, ())]
        for column in (column for role in roles for column in state.get(role)):
            held = {
                source: set(map(fold, filter(None, cells.values[:_MOST_VALUES])))
                for source, cells in loaded.holders(column).items()
            }
            seen = [held[one] for one in held if [*one] in last.sources and column in before]
            if seen or side == "judge":
                yield from ([side, column, *one] for one in held if not _fits(held[one], seen))


def _fits(values: set[str], seen: Sequence[set[str]]) -> bool:
    """Fewer words mean the same, but fewer numbers may be a shorter scale."""
    are_words = not any(value[:1].isdigit() for value in values)
    return not values or any(values <= one if are_words else values == one for one in seen)


def _of_the_judge(state: State, chosen: Values, loaded: Loaded) -> Values:
    """Less what was said of labels that have gone, and leaving alone what was said of these."""

    def of_verdicts(values: Values) -> dict[str, Any]:
        meant = {name: values.get(name) for name in RUN_VALUES}
        return for_verdicts(loaded.tables, state.form.keywords(RUN_COLUMNS) | meant)

    here, there = of_verdicts(state.choices.values), of_verdicts(state.choices.values | chosen)
    kept = {name: own for name, own in chosen.items() if not name.startswith("human:")}
    for name in kept.keys() & RUN_VALUES:
        if (own := listed(there.get(name))) == listed(here.get(name)):
            del kept[name]
        else:
            kept[name] = own
    return kept
