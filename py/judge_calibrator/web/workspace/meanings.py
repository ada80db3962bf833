"""What each label and verdict is taken to mean, and the user's corrections to that."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from judge_calibrator.data.describe import SideValues, ValueMeaning, ValueSummary
from judge_calibrator.data.forms import WHOLE_CELLS
from judge_calibrator.data.model import WrittenForm
from judge_calibrator.data.roles import Roles
from judge_calibrator.document.numbers import counted
from judge_calibrator.errors import InputError
from judge_calibrator.options import COLUMNS, VALUES
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.spellings import UNCLEAR, fold, is_prose, shorten, spell, value_of
from judge_calibrator.web.controls import select
from judge_calibrator.web.workspace import wording
from judge_calibrator.web.workspace.file_cache import Loaded
from judge_calibrator.web.workspace.form import Form

KEYWORDS = ("pass_label", "value_map")

_SIDES = ("human:", "judge:")
_HUMAN_ONLY = [("unsure", "unsure"), ("blank", "no label")]
_JUDGE_ONLY = [("blank", "unscored")]
_MOST_LISTED = 12
_FORMS_UNFOLDED = 6
_PAIRWISE = [("A", "A wins"), ("B", "B wins"), ("tie", "a tie")]
_AS_READ = {"class": "a class", "score": "a score", "blank": "no label"}


class Chosen(NamedTuple):
    keywords: dict[str, list[str]]
    controls: Markup
    rows: list[str]
    """The names of those controls."""


def is_row(name: str) -> bool:
    """Whether this is the control for one value, such as "human:N/A"."""
    return name.startswith(_SIDES)


def choose(loaded: Loaded, form: Form) -> Chosen:
    given = form.keywords(name for name in (*COLUMNS, *VALUES) if name in vars(Roles()))
    columns = form.keywords(COLUMNS)
    unaided = _read(loaded, given | dict.fromkeys(KEYWORDS), columns)
    absent = _absent(unaided, form.every("pass_label"))
    of_criteria = [label for label in absent if ":" in label]
    unaided = _with_absent(unaided, [label for label in absent if label not in of_criteria])
    unaided = replace(
        unaided,
        human=_with_unclear(unaided.human, f"human:{UNCLEAR}", form),
        judge=_with_unclear(unaided.judge, f"judge:{UNCLEAR}", form),
    )
    values = (*unaided.human.values, *unaided.judge.values)
    picks = {value: pick for value in values if (pick := form.one(value.key))}
    undirected = all(value.meaning != "pass" for value in unaided.judge.values)
    picked = _as_keywords(picks, unaided.ask_direction or undirected)
    chosen = {name: list(dict.fromkeys([*form.every(name), *picked[name]])) for name in KEYWORDS}
    now = _read(loaded, given | chosen, columns)
    said = {value.key: picks.get(value) or _answered(form, value.key) for value in values}
    rows = [*said, *(f"human:{label}" for label in of_criteria)]
    switch = whole_cells_switch(form, bool(now.human.forms or now.judge.forms))
    controls = join(_controls(unaided, now, said), switch, _by_criterion(of_criteria))
    return Chosen(chosen, controls, rows)


def whole_cells_switch(form: Form, has_forms: bool = False) -> Markup:
    is_on = WHOLE_CELLS in form.every("confirm")
    box = tag("input", type="checkbox", name=WHOLE_CELLS, checked=is_on)
    words = tag(
        "span", "Take each cell whole", " ", tag("small", "No value is picked out of its text.")
    )
    return join((is_on or has_forms) and tag("label.choice", box, words))


def with_whole_cells(form: Form, is_on: bool) -> list[str]:
    """The value of `confirm`."""
    return [code for code in form.every("confirm") if code != WHOLE_CELLS] + [WHOLE_CELLS] * is_on


def as_answered(loaded: Loaded, form: Form) -> dict[str, list[str]]:
    """The picks as keywords, since an answer gives a keyword's whole new value."""
    chosen = choose(loaded, form)
    return {key: [] for key in chosen.rows if form.one(key)} | chosen.keywords


def overruled(form: Form, key: str) -> dict[str, list[str]]:
    """The keywords, less what they say of a value for which the user has now picked a meaning."""
    other = next(side for side in _SIDES if not key.startswith(side))
    mapped = [
        entry if not _is_about(entry, key) else other + entry
        for entry in form.every("value_map")
        if not (_is_about(entry, key) and is_row(entry))
    ]
    named = [label for label in form.every("pass_label") if not _same(label, key)]
    return {"value_map": mapped, "pass_label": named}


def _read(loaded: Loaded, keywords: Mapping[str, Any], columns: Mapping[str, Any]) -> ValueSummary:
    """The values stay in view while a setting is half typed. The report names that fault."""
    try:
        return loaded.values(Roles.parse(**keywords))
    except InputError:
        return loaded.values(Roles.parse(**columns))


def _absent(found: ValueSummary, passing: Sequence[str]) -> list[str]:
    keys = [value.key for value in (*found.human.values, *found.judge.values)]
    return [label for label in passing if not any(_same(label, key) for key in keys)]


def _with_absent(found: ValueSummary, absent: Sequence[str]) -> ValueSummary:
    """A passing label that these columns lack needs a control too, or it could not be undone."""
    more = (ValueMeaning(label, 0, "blank", f"human:{label}") for label in absent)
    return replace(found, human=replace(found.human, values=(*found.human.values, *more)))


def _with_unclear(side: SideValues, key: str, form: Form) -> SideValues:
    """An answer may have given unclear text a meaning, which needs a control to undo it."""
    if not _answered(form, key) or any(value.key == key for value in side.values):
        return side
    count = sum(value.count for value in side.values if is_prose(fold(value.value)))
    more = ValueMeaning(UNCLEAR, count, "unsure" if key.startswith("human") else "unscored", key)
    return replace(side, values=(more, *side.values))


def _same(value: str, key: str) -> bool:
    return value_of(value) == value_of(key.partition(":")[2])


def _is_about(entry: str, key: str) -> bool:
    """Whether a `value_map` entry, for one side or for both, covers this control's value."""
    source = entry.rpartition("=")[0]
    if not is_row(source):
        return _same(source, key)
    side, _, value = source.partition(":")
    return key.startswith(side) and _same(value, key)


def _answered(form: Form, key: str) -> str:
    entries = [entry for entry in form.every("value_map") if _is_about(entry, key)]
    if entries:
        return max(entries, key=is_row).rpartition("=")[2].strip() or "blank"
    return "pass" * any(_same(label, key) for label in form.every("pass_label"))


def _as_keywords(picks: Mapping[ValueMeaning, str], undirected: bool) -> dict[str, list[str]]:
    """Naming the passing labels keeps the classes apart, where mapping them would merge them."""
    passing = {fold(value.value): value.value for value, pick in picks.items() if pick == "pass"}
    sides_differ = any(fold(v.value) in passing and pick != "pass" for v, pick in picks.items())
    by_name = undirected and passing and not sides_differ
    mapped = [
        f"{value.key}={pick}"
        for value, pick in picks.items()
        if not (by_name and pick in ("pass", "fail"))
    ]
    return {"pass_label": list(passing.values()) if by_name else [], "value_map": mapped}


def _controls(unaided: ValueSummary, now: ValueSummary, said: Mapping[str, str]) -> Markup:
    return join(
        _side("Human labels", unaided.human, now.human, unaided.judge, _HUMAN_ONLY, said),
        _side("Judge's verdicts", unaided.judge, now.judge, unaided.human, _JUDGE_ONLY, said),
    )


def _by_criterion(labels: Sequence[str]) -> Markup:
    title, options = "On one criterion", [("pass", "pass"), ("", "take this back")]
    said = {label: wording.pass_label(label) for label in labels}
    rows = [
        tag(
            "div.role",
            tag("span", shorten(words)),
            select(f"human:{label}", options, "pass", aria_label=f"{title}: {words}"),
        )
        for label, words in said.items()
    ]
    return join(bool(rows) and tag("p.side", title), rows)


def _side(
    title: str,
    side: SideValues,
    now: SideValues,
    other: SideValues,
    neither: Sequence[tuple[str, str]],
    said: Mapping[str, str],
) -> Markup:
    values = {value.key: value for value in side.values if value.value}
    if not values:
        return join()
    heading = title
    if side.score_range:
        heading += ": scores from {} to {}".format(*map(spell, side.score_range))
        if len(values) > _MOST_LISTED:
            values = {
                k: v for k, v in values.items() if said[k] or v.meaning in ("unsure", "unscored")
            }
    meaning_now: dict[str, str] = {}
    for one in now.values:
        meaning_now[one.key] = "by criterion" if one.key in meaning_now else one.meaning
    classes = [v.value for v in other.values[:_MOST_LISTED] if v.meaning == "class" and v.value]
    choices = [("pass", "pass"), ("fail", "fail"), *neither]
    if all(value.meaning != "pass" for value in values.values()) and len(values) <= _MOST_LISTED:
        choices += _PAIRWISE
    counts: Counter[str] = Counter()
    for one in side.values:
        counts[one.key] += one.count
    rows = []
    for place, (key, value) in enumerate(values.items()):
        if not (pick := said[key]) and place >= 4 * _MOST_LISTED:
            continue
        meaning: str = value.meaning if pick else meaning_now.get(key, value.meaning)
        same = [(name, f"same as {shorten(name)}") for name in classes if name != value.value]
        options = [("", f"{_AS_READ.get(meaning, meaning)} (as read)"), *choices, *same]
        if _could_be_a_class(value) and value.value not in dict(options):
            options.append((value.value, "a class of its own"))
        if pick not in dict(options):
            options.append((pick, f"same as {shorten(pick)}"))
        label = tag("span", shorten(value.value), " ", tag("small", f"×{counts[key]:,}"))
        rows.append(
            tag("div.role", label, select(key, options, pick, aria_label=f"{title}: {value.value}"))
        )
    rest = side.omitted + len(values) - len(rows)
    more = (
        bool(rest) and not side.score_range and tag("p.note", f"And {counted(rest, 'more value')}.")
    )
    return join(tag("p.side", heading), rows, more, _forms(now.forms))


def _could_be_a_class(value: ValueMeaning) -> bool:
    is_a_word = value.value != UNCLEAR and not is_prose(fold(value.value))
    return is_a_word and value.meaning in ("unsure", "unscored")


def _forms(forms: Sequence[WrittenForm]) -> Markup:
    """How cells that are not plain became the values above."""
    several = len({form.column for form in forms}) > 1
    lines = [
        tag(
            "li",
            tag("strong", form.value or "Unclear"),
            f" in {form.column}" * several,
            f": {form.form} ×{form.count:,}",
            tag("br"),
            tag("small", form.example),
        )
        for form in forms
    ]
    summary = tag("summary", f"How they were written: {counted(len(forms), 'form')}")
    is_open = len(forms) <= _FORMS_UNFOLDED
    return join(bool(lines) and tag("details.forms", summary, tag("ul", lines), open=is_open))
