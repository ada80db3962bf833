"""The lessons' screen. Only the lesson in view is computed."""

from collections.abc import Mapping

from judge_calibrator import options
from judge_calibrator.document.blocks import Block, Section, Sentence, plain
from judge_calibrator.document.numbers import percent
from judge_calibrator.errors import InputError
from judge_calibrator.options.numbers import Count, Rate
from judge_calibrator.questions.learn import Scenario, coverage, intervals, judge, wording
from judge_calibrator.render import html
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web import fields
from judge_calibrator.web.controls import button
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
    "labels": ("Human labels", "200"),
    "run_size": ("Further judged items", "5,000"),
    "k": ("Passes (k)", "91"),
    "n": ("Out of (n)", "241"),
}
_MOST_LABELS, _LARGEST_RUN = 100_000, 100_000_000


def page_parts() -> dict[str, str]:
    def boxes(*names: str) -> Markup:
        made = [fields.box("learn", name, _BOXES[name][0], value=_BOXES[name][1]) for name in names]
        return tag("div.fields", made)

    presets = [button(name, "preset", name) for name in judge.GSM8K_JUDGES]
    form = (
        fields.group("Lesson", fields.choices("lesson", _LESSONS)),
        fields.group(
            "Suppose that you knew the truth",
            [_slider(name, *rest) for name, rest in _SLIDERS.items()],
            boxes("labels", "run_size"),
            kind="world",
        ),
        fields.group(
            "Or try a real judge",
            tag("div.presets", presets),
            html.fragment([wording.CREDIT]),
            kind="world",
        ),
        fields.group("What you counted", boxes("k", "n"), kind="tally"),
    )
    return {"learn_view": fields.panes(form, None)}


def _slider(name: str, label: str, value: str) -> Markup:
    # The slider speaks its own value, so the one written beside it is for the eye alone.
    shown = tag("b", data_region=f"value-{name}", aria_hidden="true")
    slider = tag("input", type="range", name=name, min=0, max=100, step=0.1, value=value)
    return tag("label.slider", tag("span", label), shown, slider)


def update(request: Request) -> Reply:
    preset = {}
    if request.event.action == "preset":
        rates = judge.GSM8K_JUDGES[request.event.value]
        preset = {name: f"{100 * rate:.1f}" for name, rate in zip(_SLIDERS, rates, strict=True)}
    defaults = {name: value for name, (_, value) in (_SLIDERS | _BOXES).items()}
    entries = defaults | dict(request.fields) | preset
    slid = {name: Rate().parse(f"{entries[name]}%") for name in _SLIDERS}
    lesson = entries.get("lesson", "judge")
    try:
        blocks = _lesson(lesson, entries, slid)
    except InputError as problem:
        reply = fields.marked(_BOXES, [problem])
    else:
        assert isinstance(blocks[0], Sentence)
        reply = fields.marked(_BOXES, [])
        reply.regions["answer"] = html.fragment([Section(_LESSONS[lesson], blocks, "answer")])
        reply.regions["spoken"] = join(plain(blocks[0].text))
    reply.regions |= {f"value-{name}": percent(rate) for name, rate in slid.items()}
    reply.fields = preset
    return reply


def _lesson(lesson: str, entries: Mapping[str, str], slid: Mapping[str, float]) -> list[Block]:
    def count(name: str, least: int, most: int) -> int:
        text = entries[name].strip()
        if (
            not text
            or not least
            <= (number := options.Option("", "", name=name, unit=Count()).parse(text))
            <= most
        ):
            raise InputError(f"Give a whole number from {least} to {most:,}.", name)
        return int(number)

    if lesson == "intervals":
        trials = count("n", 1, _MOST_LABELS)
        return wording.intervals(intervals.compare(count("k", 0, trials), trials))
    scenario = Scenario(
        **slid, labels=count("labels", 2, _MOST_LABELS), run_size=count("run_size", 2, _LARGEST_RUN)
    )
    if lesson == "promise":
        return wording.coverage(coverage.simulate(scenario), scenario)
    return wording.judge(judge.expect(scenario), scenario)
