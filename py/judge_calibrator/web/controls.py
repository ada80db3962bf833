"""Pieces of forms that the views share."""

from collections.abc import Iterable

from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.study.sampling import METHODS


def sampling_choices(without: Iterable[str] = ()) -> Markup:
    """No choice is checked: a default would be a guess that changes the answer."""
    return join(
        tag(
            "label.choice",
            tag("input", type="radio", name="sampling", value=name),
            tag("span", method.label, " ", tag("small", method.meaning)),
        )
        for name, method in METHODS.items()
        if name not in without
    )


def button(
    label: Child, action: str, value: str | None = None, kind: str = "", current: bool = False
) -> Markup:
    return tag(
        f"button.{kind}",
        label,
        type="button",
        data_action=action,
        value=value,
        aria_current=current and "true",
    )


def select(
    name: str, options: Iterable[tuple[str, str]], chosen: str, label: str, kind: str = ""
) -> Markup:
    """`options` are pairs of a value and what to show for it."""
    choices = [tag("option", shown, value=v, selected=v == chosen) for v, shown in options]
    return tag(f"select.{kind}", choices, name=name, aria_label=label)
