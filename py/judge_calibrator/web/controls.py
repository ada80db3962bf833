"""The control for each kind of option, and the buttons."""

from collections.abc import Iterable, Sequence
from typing import get_args

from judge_calibrator.options import Option, units
from judge_calibrator.options.numbers import Count
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.study.sampling import METHODS

Attribute = str | bool | None
FROM_THE_DATA = get_args(units.FromTheData)
"""The kinds of control whose choices come with the files, and which are therefore redrawn."""


def control(
    option: Option, chosen: Sequence[str] = (), offered: Iterable[str] = (), **more: Attribute
) -> Markup:
    """A control that is redrawn displays `chosen`. The page's script fills in the others."""
    unit, name = option.unit, option.name
    if unit.control in FROM_THE_DATA:
        return _slots(option, chosen, offered)
    if isinstance(unit, units.Flag):
        return tag("input", type="checkbox", name=name, checked=bool(chosen), **more)
    if unit.control == "choice":
        choices = {"": "not stated"} | dict(unit.choices)
        if option.default is not None:
            choices[""] = choices.pop(str(option.default))
        return select(name, choices.items(), "", **more)
    if unit.control == "lines":
        return tag("textarea", name=name, rows=3, **more)
    own: dict[str, Attribute] = {"placeholder": option.placeholder or None}
    if unit.control == "date":
        own = {"type": "date"}
    elif type(unit) is Count:  # A phone's keys for numbers lack the % sign.
        own["inputmode"] = "numeric"
    return tag("input", name=name, **own | more)


def caption(option: Option) -> str:
    """The label, with the unit of a bare number."""
    label, suffix = option.label, option.unit.suffix
    if suffix and label.endswith(")"):
        return f"{label[:-1]} {suffix})"
    return f"{label} ({suffix})" if suffix else label


def field(option: Option, view: str = "", **more: Attribute) -> Markup:
    """With a `view`, its problem has a place beneath it."""
    problem = f"{view}-problem-{option.name}".removeprefix("counts-")
    entry = control(option, (), (), aria_describedby=bool(view) and problem, **more)
    return tag(
        "div",
        tag("label.field", tag("span", caption(option), title=option.help), entry),
        bool(view) and tag("p.problem", id=problem, data_region=f"problem-{option.name}"),
    )


def fields(options: Iterable[Option], view: str = "") -> Markup:
    """Those whose choices come with the files get a region, which `row` fills."""
    return tag(
        "div.fields",
        [
            tag("div.wide", data_region=f"option-{one.name}")
            if one.unit.control in FROM_THE_DATA
            else field(one, view)
            for one in options
        ],
    )


def row(option: Option, chosen: Sequence[str], offered: Iterable[str]) -> Markup:
    named = tag("span", option.label, title=option.help)
    return tag("div.role", named, control(option, chosen, offered))


def _slots(option: Option, chosen: Sequence[str], offered: Iterable[str]) -> Markup:
    """A list for each value, and for an option that repeats, a spare one."""
    names = [(name, name) for name in dict.fromkeys([*offered, *chosen])]
    lists = [
        select(option.name, [("", "none"), *names], value, aria_label=option.label)
        for value in chosen or [""]
    ]
    if chosen and option.unit.repeats:
        label = f"{option.label}: add another"
        lists.append(select(option.name, [("", "+"), *names], "", aria_label=label, class_="spare"))
    return tag("div.slots", lists)


def select(name: str, choices: Iterable[tuple[str, str]], chosen: str, **more: Attribute) -> Markup:
    """`choices` are pairs of a value and what to show for it."""
    entries = [tag("option", shown, value=v, selected=v == chosen) for v, shown in choices]
    return tag("select", entries, name=name, **more)


def radios(name: str, labels: Iterable[tuple[str, Child]], default: str = "") -> Markup:
    return join(
        tag(
            "label.choice",
            tag("input", type="radio", name=name, value=value, checked=value == default),
            tag("span", label),
        )
        for value, label in labels
    )


def sampling_choices(without: Iterable[str] = ()) -> Markup:
    """No choice is checked: a default would be a guess that changes the answer."""
    methods = ((name, one) for name, one in METHODS.items() if name not in without)
    return radios("sampling", [(n, (m.label, " ", tag("small", m.meaning))) for n, m in methods])


def button(
    label: Child, action: str, value: str | None = None, kind: str = "", **more: Attribute
) -> Markup:
    """`action` goes to the view."""
    return tag(f"button.{kind}", label, type="button", data_action=action, value=value, **more)


def name_box(label: str, name: str, typed: str, submit: Markup) -> Markup:
    """A short text with the button that takes it, in a region."""
    entry = tag("input", name=name, value=typed, maxlength=60)
    return tag("div.name-box", tag("label.field", tag("span", label), entry), submit)


def command(label: Child, name: str, kind: str = "", **more: Attribute) -> Markup:
    """For what the browser does by itself. js/main.js lists the names."""
    return tag(f"button.{kind}", label, type="button", data_command=name, **more)


def go_to(view: str, label: str, kind: str = "") -> Markup:
    return tag(f"button.{kind}", label, type="button", data_show=view)
