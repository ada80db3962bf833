"""The frame of a form whose answer follows the typing."""

from collections.abc import Iterable, Sequence

from judge_calibrator.document.blocks import Sentence, Text, plain
from judge_calibrator.errors import InputError
from judge_calibrator.render import html
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.web.controls import Attribute, command
from judge_calibrator.web.protocol import Reply


def group(legend: str, *children: Child, kind: str = "", **more: Attribute) -> Markup:
    return tag(f"fieldset.{kind}", tag("legend", legend), children, **more)


def fold(title: str, *children: Child) -> Markup:
    return tag("details", tag("summary", title), children, data_key=title)


def panes(linked: str, form: Child, answer: Child, beneath: Child = None) -> Markup:
    """`linked` is the group in which the workspace keeps the form's values."""
    # The answer's first sentence stays in sight while a narrow screen shows only the form.
    glance = command(None, "go-to-result", "glance", data_region="glance")
    return tag(
        "div.panes",
        tag("form", form, glance, data_linked=linked, autocomplete="off", spellcheck="false"),
        tag(
            "div.results",
            tag("div", answer, data_region="answer", data_result=True),
            beneath,
            tag("p.spoken", role="status", data_region="spoken"),
            tabindex=-1,
        ),
    )


def headline(text: Text) -> dict[str, str]:
    return dict.fromkeys(("spoken", "glance"), join(plain(text)))


def waiting(missing: str) -> Markup:
    return html.fragment([Sentence("Nearly there.", "lead"), Sentence(f"Still needed: {missing}.")])


def marked(boxes: Iterable[str], problems: Sequence[InputError]) -> Reply:
    """Each problem beside its box, and in place of the answer."""
    beside = {problem.field: problem.problem for problem in problems}
    regions: dict[str, str] = {f"problem-{name}": join(beside.get(name)) for name in boxes}
    if problems:
        notices = [Sentence(problem.problem, "notice") for problem in problems]
        lead = Sentence("No answer until the marked entry is fixed.", "lead")
        regions["answer"] = html.fragment([lead, *notices])
    return Reply(regions | headline(""), invalid=[field or "" for field in beside])
