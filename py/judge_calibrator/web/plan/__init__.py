"""The planner's screen. It starts from the calculator's counts, the files' report or guesses."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from judge_calibrator import options
from judge_calibrator.api.plan import Plan, plan
from judge_calibrator.document.blocks import Sentence
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Question
from judge_calibrator.options import COUNTS, GUESSES, group
from judge_calibrator.questions.plan.decisions import labels_to_decide
from judge_calibrator.render import html
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.web import cases, forms
from judge_calibrator.web.controls import button, command, fields, radios, sampling_choices
from judge_calibrator.web.plan import starts
from judge_calibrator.web.protocol import Reply, Request, effect

_OPTIONS = {n: one for n, one in options.OF_ANY_PLAN.items() if n not in ("settings", "confirm")}
_BOXES = {name: one for name, one in _OPTIONS.items() if name != "sampling"}
_BOXES["items"] = replace(_OPTIONS["run_size"], name="items", label="Items in the run", help="")
# A plan knows one judge, and none by name.
_BOXES["tokens"] = replace(_BOXES["tokens"], example="such as 1500/300")
_BOXES["prices"] = replace(_BOXES["prices"], example="such as 1/5")
_BOXES |= {
    name: replace(_BOXES[name], label=label)
    for name, label in (
        ("min_pass_rate", "Least pass rate"),
        ("min_change", "Least gap"),
        ("max_regression", "Most drop"),
        ("baseline", "Baseline system"),
    )
}
_BOXES["target"] = replace(_BOXES["target"], default="system")
_OF_SYSTEMS = ("max_regression", "baseline")
_STARTS = {"counts": "Counts", "files": "Files", "guesses": "Guesses"}
_FROM_GUESSES = "#view=plan&start=guesses&items=5000&pass_rate=80&sensitivity=90&specificity=80"


def page_parts() -> dict[str, str]:
    def boxes(names: Iterable[str]) -> Markup:
        return fields([_BOXES[name] for name in names], "plan")

    def part(when: str, linked: str, *children: Child) -> Markup:
        return tag("div", children, data_when=when, data_linked=linked, hidden=when != "counts")

    wanted = [name for name, one in group("goals").items() if one.common]
    chosen = "How were the labelled items chosen?"
    form = (
        forms.group("What you want", boxes(wanted)),
        forms.group("A question to decide", boxes(["min_pass_rate", "min_change"])),
        part("systems", "plan", forms.group("No worse than a baseline", boxes(_OF_SYSTEMS))),
        forms.group(
            "Start from",
            radios("start", _STARTS.items(), "counts"),
            kind="start",
            data_linked="start",
        ),
        tag("p.note.source", data_region="source"),
        part(
            "counts",
            "counts",
            forms.group("The judge against the humans", boxes(COUNTS[:4])),
            forms.group(chosen, sampling_choices(without=["stratified"])),
            forms.group("The rest of the run", boxes(COUNTS[4:])),
        ),
        part("guesses", "guesses", forms.group("Your guesses", boxes(GUESSES), kind="guessed")),
        part("items", "guesses", forms.group("The run", boxes(["items"]))),
        forms.fold("Hours and money", boxes([*group("labour"), "tokens", "prices"])),
        forms.fold(
            "Other goals and settings",
            boxes(name for name in group("goals") if name not in (*wanted, "min_change")),
            part("level", "counts", boxes(["target", "confidence"])),
            part("look", "counts", boxes(["look"])),
        ),
    )
    return {"plan_view": forms.panes("plan", form, _invitation())}


def update(request: Request) -> Reply:
    name = starts.chosen(request)
    start = starts.of(name, request)
    unseen = () if start.systems else _OF_SYSTEMS
    entries = start.entries | {n: v for n, v in request.entries("plan").items() if n not in unseen}
    keywords, problems = options.from_form(entries, _OPTIONS)
    missing = [start.box(name) for name in start.needed if name not in keywords]
    result = None
    if not (problems or missing or start.obstacle):
        try:
            result = _planned(start.data, keywords)
        except InputError as problem:
            problems.append(problem)
    reply = forms.marked(_BOXES, [InputError(p.problem, start.box(p.field)) for p in problems])
    reply.fields, reply.shown = {"start": name, **start.boxes}, [*start.parts]
    reply.shown += ["systems"] * bool(start.systems)
    reply.effects += start.effects
    reply.regions["source"] = join(start.said)
    if result:
        reply.regions |= _result_regions(result, start)
        if request.event.action == "copy-plan":
            markdown = result.to_markdown()
            reply.effects.append(effect("copy", text=markdown, done="Plan copied as Markdown."))
    elif start.obstacle:
        reply.regions["answer"] = start.obstacle
    elif not problems:
        labels = ", ".join(f"“{_BOXES[name].label}”" for name in missing if name)
        started = len(missing) < len(start.needed)
        reply.regions["answer"] = forms.waiting(labels) if started else _invitation()
    return reply


def _planned(data: object, keywords: Mapping[str, Any]) -> Plan:
    result = plan(data, **keywords)
    if isinstance(result.labels, Question):
        passes = keywords["run_passes"]
        how = f"Type {passes}% or {passes} items."
        raise InputError(f"{result.labels.reason} {how}", "run_passes")
    return result


def _result_regions(result: Plan, start: starts.Start) -> dict[str, str]:
    first, *rest = result.document().sections
    lead = first.blocks[0]
    assert isinstance(lead, Sentence)
    kept = result.labelled * start.draw_continues
    total = labels_to_decide(result.decisions or ()) or result.labels
    size = f"&size={total - kept}" if isinstance(total, int) else ""
    actions = tag(
        "div.actions",
        result.labelled not in (total, result.items)
        and tag("a.chip.primary", "Next: draw and label", href=f"#view=label{size}"),
        button("Copy plan", "copy-plan"),
        start.is_linked and command("Copy link", "copy-link"),
    )
    shown = join(tag("p.lesson", start.title), html.fragment([first]), actions, html.fragment(rest))
    # A form without boxes to start from is short, and leaves the answer in sight.
    return {"answer": shown, **forms.headline(lead.text)} | ({} if start.parts else {"glance": ""})


def _invitation() -> Markup:
    sample = f"#view=plan&start=counts&{cases.CASES['sample'].link.removeprefix('#')}"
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
