"""The lessons' screen. Only the lesson in view is computed."""

from collections.abc import Mapping

from judge_calibrator.document.blocks import Block, Section, Sentence
from judge_calibrator.document.numbers import percent
from judge_calibrator.errors import InputError
from judge_calibrator.options import Option
from judge_calibrator.options.numbers import Count, Rate
from judge_calibrator.questions.learn import lessons, wording
from judge_calibrator.render import html
from judge_calibrator.render.markup import Markup, tag
from judge_calibrator.web import forms
from judge_calibrator.web.controls import button, field, radios
from judge_calibrator.web.protocol import Reply, Request

_LESSONS = {
    "judge": "Why the judge's rate is off",
    "intervals": "Three intervals for one rate",
    "promise": "Does 95% mean 95% here?",
}
_SLIDERS = {
    "pass_rate": ("True pass rate", "80"),
    "sensitivity": ("Good responses passed (sensitivity)", "95"),
    "specificity": ("Bad responses caught (specificity)", "50"),
}
_BOXES = {
    name: Option(label, "", default, name=name, unit=Count(least))
    for name, label, default, least in (
        ("labels", "Human labels", 200, 2),
        ("run_size", "Further judged items", 5000, 2),
        ("k", "Passes (k)", 91, 0),
        ("n", "Out of (n)", 241, 1),
    )
}
_MOST_LABELS, _LARGEST_RUN = 100_000, 100_000_000


def page_parts() -> dict[str, str]:
    def boxes(*names: str) -> Markup:
        own = [_BOXES[name] for name in names]
        return tag("div.fields", [field(one, "learn", value=f"{one.default:,}") for one in own])

    presets = [button(name, "preset", name) for name in lessons.GSM8K_JUDGES]
    form = (
        forms.group("Lesson", radios("lesson", _LESSONS.items(), "judge")),
        forms.group(
            "Suppose that you knew the truth",
            [_slider(name, *rest) for name, rest in _SLIDERS.items()],
            boxes("labels", "run_size"),
            kind="world",
        ),
        forms.group(
            "Or try a real judge",
            tag("div.presets", presets),
            html.fragment([wording.CREDIT]),
            kind="world",
        ),
        forms.group("What you counted", boxes("k", "n"), kind="tally"),
    )
    return {"learn_view": forms.panes("learn", form, None)}


def _slider(name: str, label: str, value: str) -> Markup:
    # The slider speaks its own value, so the one written beside it is for the eye alone.
    shown = tag("b", data_region=f"value-{name}", aria_hidden="true")
    slider = tag("input", type="range", name=name, min=0, max=100, step=0.1, value=value)
    return tag("label.slider", tag("span", label), shown, slider)


def update(request: Request) -> Reply:
    if request.event.action == "preset":
        rates = zip(_SLIDERS, lessons.GSM8K_JUDGES[request.event.value], strict=True)
        request.enter("learn", {name: f"{100 * rate:.1f}" for name, rate in rates})
    entries = {name: value for name, (_, value) in _SLIDERS.items()} | request.entries("learn")
    slid: dict[str, float] = {}
    lesson = entries.get("lesson") or "judge"
    try:
        slid = {name: Rate().parse(f"{entries[name]}%") for name in _SLIDERS}
        blocks = _lesson(lesson, entries, slid)
    except InputError as problem:
        reply = forms.marked(_BOXES, [problem])
    else:
        assert isinstance(blocks[0], Sentence)
        reply = forms.marked(_BOXES, [])
        reply.regions["answer"] = html.fragment([Section(_LESSONS[lesson], blocks, "answer")])
        reply.regions |= forms.headline(blocks[0].text)
    reply.regions |= {f"value-{name}": percent(rate) for name, rate in slid.items()}
    reply.reveal = "answer" * (request.event.action == "preset")
    return reply


def _lesson(lesson: str, entries: Mapping[str, str], slid: Mapping[str, float]) -> list[Block]:
    def count(name: str, most: int) -> int:
        number: int | None = _BOXES[name].parse(entries.get(name, _BOXES[name].default))
        if number is None or number > most:
            raise InputError(f"Give a whole number, of at most {most:,}.", name)
        return number

    if lesson == "intervals":
        trials = count("n", _MOST_LABELS)
        return wording.intervals(lessons.compare(count("k", trials), trials))
    scenario = lessons.Scenario(
        **slid, labels=count("labels", _MOST_LABELS), run_size=count("run_size", _LARGEST_RUN)
    )
    if lesson == "promise":
        return wording.coverage(lessons.simulate(scenario), scenario)
    return wording.judge(lessons.expect(scenario), scenario)
