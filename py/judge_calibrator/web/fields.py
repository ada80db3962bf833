"""Boxes that show their own problems, and the forms made of them."""

from collections.abc import Iterable, Mapping, Sequence

from judge_calibrator.document.blocks import Sentence
from judge_calibrator.errors import InputError
from judge_calibrator.render import html
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.web.protocol import Reply


def box(view: str, name: str, label: Child, **attributes: str | bool | None) -> Markup:
    problem = f"{view}-problem-{name}"
    entry = tag("input", name=name, aria_describedby=problem, **attributes)
    return tag(
        "div",
        tag("label.field", tag("span", label), entry),
        tag("p.problem", id=problem, data_region=f"problem-{name}"),
    )


def choices(name: str, labels: Mapping[str, str]) -> Markup:
    """The first is chosen."""
    return join(
        tag(
            "label.choice",
            tag("input", type="radio", name=name, value=value, checked=not place),
            tag("span", label),
        )
        for place, (value, label) in enumerate(labels.items())
    )


def group(legend: str, *children: Child, kind: str = "") -> Markup:
    return tag(f"fieldset.{kind}", tag("legend", legend), children)


def panes(form: Child, answer: Child) -> Markup:
    return tag(
        "div.panes",
        tag("form", form, data_linked=True, autocomplete="off", spellcheck="false"),
        tag(
            "div.results",
            tag("div", answer, data_region="answer", data_result=True),
            tag("p.spoken", role="status", data_region="spoken"),
            tabindex=-1,
        ),
    )


def marked(boxes: Iterable[str], problems: Sequence[InputError]) -> Reply:
    """Each problem beside its box, and in place of the answer."""
    beside = {problem.field: problem.problem for problem in problems}
    regions: dict[str, str] = {f"problem-{name}": join(beside.get(name)) for name in boxes}
    if problems:
        notices = [Sentence(problem.problem, "notice") for problem in problems]
        lead = Sentence("No answer until the marked entry is fixed.", "lead")
        regions["answer"] = html.fragment([lead, *notices])
    return Reply(regions | {"spoken": ""}, invalid=[field or "" for field in beside])
