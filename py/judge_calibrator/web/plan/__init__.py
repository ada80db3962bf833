"""The planner's screen. Its boxes for counts have the calculator's names, so links carry over."""

from collections.abc import Mapping

from judge_calibrator import options
from judge_calibrator.api.plan import Plan, plan
from judge_calibrator.document.blocks import Sentence, plain
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Question
from judge_calibrator.options import COUNTS, GUESSES, OPTIONS, Option, group
from judge_calibrator.render import html
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.web import cases, fields
from judge_calibrator.web.controls import button, sampling_choices
from judge_calibrator.web.protocol import Reply, Request, effect

_CELLS = {name: OPTIONS[name] for name in COUNTS[:4]}
_RUN = {name: OPTIONS[name] for name in COUNTS[4:]}
_WANTED = {name: one for name, one in group("goals").items() if one.common}
_FURTHER = {n: OPTIONS[n] for n in (*group("goals"), "confidence") if n not in _WANTED}
_PRICED = group("labour") | {name: OPTIONS[name] for name in ("tokens", "prices")}
_BOXES = _CELLS | _RUN | group("guesses") | _WANTED | _FURTHER | _PRICED
_FROM_GUESSES = "#view=plan&start=guesses&run_size=5000&pass_rate=80&sensitivity=90&specificity=80"


def page_parts() -> dict[str, str]:
    def boxes(keywords: Mapping[str, Option]) -> Markup:
        made = [
            fields.box(
                "plan", name, f"{one.label} {one.unit.suffix}", placeholder=one.placeholder or None
            )
            for name, one in keywords.items()
        ]
        return tag("div.fields", made)

    def fold(title: str, content: Child) -> Markup:
        return tag("details", tag("summary", title), content, data_key=title)

    starts = {"counts": "The labels so far", "guesses": "Guesses"}
    form = (
        fields.group("Start from", fields.choices("start", starts), kind="start"),
        fields.group("The judge against the humans", boxes(_CELLS), kind="counted"),
        fields.group("Your guesses", boxes(group("guesses")), kind="guessed"),
        fields.group(
            "How were the labelled items chosen?",
            sampling_choices(without=["stratified"]),
            kind="counted",
        ),
        fields.group("The run", boxes(_RUN)),
        fields.group("What you want", boxes(_WANTED)),
        fold("Hours and money", boxes(_PRICED)),
        fold("Other goals and settings", boxes(_FURTHER)),
    )
    return {"plan_view": fields.panes(form, _invitation())}


def update(request: Request) -> Reply:
    entries = dict(request.fields)
    needed = ("run_size", *GUESSES) if entries.get("start") == "guesses" else COUNTS
    hidden = {*COUNTS, *GUESSES} - set(needed)
    in_view = {name: text for name, text in entries.items() if name not in hidden}
    keywords, problems = options.from_form(in_view, [*_BOXES, "sampling"])
    missing = [f"“{_BOXES[name].label}”" for name in needed if name not in keywords]
    try:
        result = None if problems or missing else plan(**keywords)
        if result and isinstance(result.labels, Question):
            passes = keywords["run_passes"]
            how = f"Type {passes}% or {passes} items."
            raise InputError(f"{result.labels.reason} {how}", "run_passes")
    except InputError as problem:
        return fields.marked(_BOXES, [problem])
    reply = fields.marked(_BOXES, problems)
    if result:
        reply.regions |= _result_regions(result)
        if request.event.action == "copy-plan":
            markdown = result.to_markdown()
            reply.effects.append(effect("copy", text=markdown, done="Plan copied as Markdown."))
    elif not problems:
        waiting = [
            Sentence("Nearly there.", "lead"),
            Sentence(f"Still needed: {', '.join(missing)}."),
        ]
        started = len(missing) < len(needed)
        reply.regions["answer"] = html.fragment(waiting) if started else _invitation()
    return reply


def _result_regions(result: Plan) -> dict[str, str]:
    first, *rest = result.document().sections
    lead = first.blocks[0]
    assert isinstance(lead, Sentence)
    size = f"&size={result.labels - result.labelled}" if isinstance(result.labels, int) else ""
    actions = tag(
        "div.actions",
        result.labels != result.labelled
        and tag("a.chip.primary", "Next: draw and label", href=f"#view=label{size}"),
        button("Copy plan", "copy-plan"),
        tag("button", "Copy link", type="button", data_command="copy-link"),
    )
    return {
        "answer": join(html.fragment([first]), actions, html.fragment(rest)),
        "spoken": join(plain(lead.text)),
    }


def _invitation() -> Markup:
    sample = f"#view=plan&{cases.CASES['sample'].link.removeprefix('#')}"
    return tag(
        "div.invitation",
        tag("h2", "How many labels will it take?"),
        tag(
            "p",
            "Give the labels that you have so far, or rough guesses if you have none. You get the "
            "labels that a margin takes, the margin that a budget buys, the hours and money, and "
            "whether a better judge would be the better buy.",
        ),
        tag("a.chip.primary", "Start from guesses", href=_FROM_GUESSES),
        " ",
        tag("a.chip", "Use made-up counts", href=sample),
    )
