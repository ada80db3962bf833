"""The calculator's screen."""

import json
from collections.abc import Mapping
from typing import Any

from judge_calibrator import options
from judge_calibrator.answers import listed
from judge_calibrator.api.counts import Result, estimate
from judge_calibrator.document import background
from judge_calibrator.document.numbers import counted, out_of, percent
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.rate import headline_wording
from judge_calibrator.render import html
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web import cases, forms, pasting
from judge_calibrator.web.controls import button, command, field, sampling_choices
from judge_calibrator.web.counts_entry import CELLS, OPTIONS, SECOND_COUNTS, opening, read
from judge_calibrator.web.protocol import Event, Reply, Request, effect

_CHECKED = [name for name in OPTIONS if name != "sampling"]


def page_parts() -> dict[str, str]:
    sample, *others = cases.CASES.values()
    working = tag("div", data_region="working", data_result=True)
    beneath = tag("div.reading-matter", working, html.fragment(background.SECTIONS))
    return {
        "sample_link": tag("a.chip.primary", sample.title, href=sample.link),
        "case_links": join(tag("a.chip", case.title, href=case.link) for case in others),
        "counts_ready": _ready_replies(),
        "counts_view": forms.panes("counts", _form(), _invitation(), beneath),
    }


def _ready_replies() -> Markup:
    """The reply to each case's link, so that it shows before Python has started."""
    replies = {
        case.link: update(Request("counts", typed=case.typed)).regions
        for case in cases.CASES.values()
    }
    inert = Markup(json.dumps(replies).replace("<", "\\u003c"))
    return tag("script", inert, type="application/json", data_ready=True)


def update(request: Request) -> Reply:
    event, entries = request.event, request.entries("counts")
    filled = _answered(event, entries)
    paste = pasting.after(event, request.state.get("paste"), entries, filled)
    entries |= filled
    request.enter("counts", filled)
    request.state["paste"] = paste
    if any(entries.get(cell) for cell in CELLS):
        request.work_on("counts", entries)
    request.state["link seen"] = request.typed.get("link.counts")
    keywords, problems, missing = read(entries)
    result = None
    if not problems and not missing:
        try:
            result = estimate(**keywords)
        except InputError as problem:
            problems.append(problem)

    reply = forms.marked(_CHECKED, problems)
    reply.reveal = "answer" * (event.action == "answer")
    reply.regions |= {
        "working": "",
        "table-note": _label_total(keywords),
        "paste": pasting.note(paste, ""),
        "paste_b": pasting.note(paste, "_b"),
        "run-note": _run_note(keywords),
    }
    if result:
        reply.regions |= _result_regions(result, keywords)
        if request.event.action == "copy-summary":
            reply.effects.append(
                effect("copy", text=result.to_markdown(), done="Summary copied as Markdown.")
            )
    elif paste and paste["answers"] and not problems:
        reply.regions["answer"] = forms.waiting("your answer to the question on the pasted table")
    elif not problems:
        started = any(text.strip() for name, text in entries.items() if name != "confidence")
        reply.regions["answer"] = forms.waiting("; ".join(missing)) if started else _invitation()
    return reply


def _answered(event: Event, entries: Mapping[str, str]) -> dict[str, str]:
    """What an answer puts into the boxes. A confirmed count is written with its unit."""
    if event.action != "answer":
        return {}
    keywords = json.loads(event.value)
    settled, _ = options.from_form(entries, OPTIONS)
    confirmed = set(keywords.pop("confirm", ())) - set(settled.get("confirm", ()))
    boxes = [code.replace(options.PERCENT_OR_COUNT, "run_passes") for code in confirmed]
    with_units = {name: f"{entries.get(name, '').strip()} items" for name in boxes}
    return {name: ", ".join(listed(given)) for name, given in keywords.items()} | with_units


def _label_total(keywords: Mapping[str, Any]) -> Markup:
    if any(cell not in keywords for cell in CELLS):
        return join("Type the counts, or paste a 2×2 table.")
    return join(f"{counted(sum(keywords[cell] for cell in CELLS), 'labelled item')} in all.")


def _run_note(keywords: Mapping[str, Any]) -> Markup:
    size, passes = keywords.get("run_size"), keywords.get("run_passes")
    if not size or passes is None or passes > size:
        return join()
    return join(f"The judge passed {out_of(passes, size)}: {percent(passes / size)}.")


def _result_regions(result: Result, keywords: Mapping[str, Any]) -> dict[str, str]:
    document = result.document()
    actions = tag(
        "div.actions",
        button("Copy summary", "copy-summary"),
        command("Copy link", "copy-link"),
        command("Print", "print"),
        isinstance(result.pass_rate, Estimate)
        and tag("a.chip", "Plan more labels", href="#view=plan&start=counts"),
    )
    first, *rest = document.sections
    own_appendix = [part for part in document.appendix if part not in background.SECTIONS]
    return {
        "answer": join(opening(keywords, first), actions, html.fragment(rest)),
        "working": html.fragment(own_appendix),
        **forms.headline(headline_wording.sentence(result.headline)),
    }


def _form() -> Markup:
    def boxes(*names: str, **more: str) -> Markup:
        return tag("div.fields", [box(name, **more) for name in names])

    def box(name: str, **more: str) -> Markup:
        return field(OPTIONS[name], "counts", data_paste=name.removesuffix("_b") in CELLS, **more)

    def verdict(heading: str, *cells: str) -> Markup:
        own = [tag("td", box(name, aria_description=OPTIONS[name].help)) for name in cells]
        return tag("tr", tag("th", heading, scope="row"), own)

    humans = [tag("th", heading, scope="col") for heading in ("Human passed", "Human failed")]
    table = tag(
        "table.two-by-two",
        tag("tr", tag("td"), humans),
        verdict("Judge passed", "tp", "fp"),
        verdict("Judge failed", "fn", "tn"),
    )
    return join(
        forms.group(
            "Items that a human labelled too",
            table,
            tag("p.note", _label_total({}), data_region="table-note"),
            tag("div.paste", data_region="paste"),
        ),
        forms.group("How were those items chosen?", sampling_choices(without=["stratified"])),
        forms.group(
            "The rest of the run",
            tag("p.note", "Judged only: leave out the labelled items."),
            tag(
                "div.fields.run", box("run_size"), box("run_passes"), box("confidence", value="95%")
            ),
            tag("p.note", data_region="run-note"),
        ),
        forms.fold("A fixed test set, or a repeated look", boxes("target", "look")),
        forms.fold(
            "Compare with a second system",
            forms.group("Names", boxes("name_a", "name_b", maxlength="80")),
            forms.group("Its own labels, chosen the same way", boxes(*SECOND_COUNTS)),
            tag("div.paste", data_region="paste_b"),
            forms.group("Or, if it has no labels", boxes("judge_rate_b", "min_change")),
        ),
    )


def _invitation() -> Markup:
    return tag(
        "div.invitation",
        tag("h2", "Your judge's pass rate is not your pass rate."),
        tag(
            "p",
            "An LLM judge lets some bad responses through and rejects some good ones. Have people "
            "label a random hundred or two, count how they compare, and you get:",
        ),
        tag(
            "ul",
            tag("li", "the true pass rate, with an interval that keeps its promise;"),
            tag("li", "where the judge goes wrong, and how many labels it saves you;"),
            tag("li", "what to do next, or a plain reason why the data cannot say."),
        ),
        tag("a.chip.primary", "See it on a sample", href=cases.CASES["sample"].link),
    )
