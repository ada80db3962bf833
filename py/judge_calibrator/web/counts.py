"""The calculator's screen."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

from judge_calibrator import options
from judge_calibrator.answers import listed
from judge_calibrator.api.counts import Result, estimate
from judge_calibrator.document import background
from judge_calibrator.document.blocks import Sentence, plain
from judge_calibrator.document.numbers import counted, out_of, percent
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Estimate
from judge_calibrator.questions.rate import headline_wording, run_passes
from judge_calibrator.render import html
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web import cases, fields, pasting
from judge_calibrator.web.controls import button, sampling_choices
from judge_calibrator.web.protocol import Event, Reply, Request, effect

_CELLS = ("tp", "fp", "fn", "tn")
_SECOND_COUNTS = {
    "tp_b": "Good, passed",
    "fp_b": "Bad, let through",
    "fn_b": "Good, rejected",
    "tn_b": "Bad, caught",
    "run_size_b": "Rest of its run: items",
    "run_passes_b": "Passed (count or %)",
}
_NAMES = [*options.COUNTS, *options.group("second"), "min_change", "sampling", "confidence"]
_CHECKED = [name for name in _NAMES if name != "sampling"]


def page_parts() -> dict[str, str]:
    sample, *others = cases.CASES.values()
    return {
        "sample_link": tag("a.chip.primary", sample.title, href=sample.link),
        "case_links": join(tag("a.chip", case.title, href=case.link) for case in others),
        "counts_sampling": sampling_choices(without=["stratified"]),
        "counts_second": _second_system(),
        "counts_answer": _invitation(),
        "counts_ready": _ready_replies(),
        "counts_background": html.fragment(background.SECTIONS),
    }


def _ready_replies() -> Markup:
    """The reply to each case's link, so that it shows before Python has started."""
    replies = {
        case.link: vars(update(Request(Event("change"), case.fields, {}, {}, print)))
        for case in cases.CASES.values()
    }
    inert = Markup(json.dumps(replies).replace("<", "\\u003c"))
    return tag("script", inert, type="application/json", data_ready=True)


def update(request: Request) -> Reply:
    event, entries = request.event, dict(request.fields)
    filled = _answered(event, entries)
    paste = pasting.after(event, request.state.get("paste"), entries, filled)
    entries |= filled
    keywords, problems = options.from_form(entries, _NAMES)
    missing = _missing(keywords, "", "the")
    if any(name in keywords for name in _SECOND_COUNTS):
        missing += _missing(keywords, "_b", "the other system's")
    result = None
    if not problems and not missing:
        try:
            result = estimate(**keywords)
        except InputError as problem:
            problems.append(problem)

    reply = replace(fields.marked(_CHECKED, problems), fields=filled, state={"paste": paste})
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
        reply.regions["answer"] = _waiting(["your answer to the question on the pasted table"])
    elif not problems:
        started = any(text.strip() for name, text in entries.items() if name != "confidence")
        reply.regions["answer"] = _waiting(missing) if started else _invitation()
    return reply


def _answered(event: Event, entries: Mapping[str, str]) -> dict[str, str]:
    """What an answer puts into the boxes. A confirmed count is written with its unit."""
    if event.action != "answer":
        return {}
    keywords = json.loads(event.value)
    confirmed = set(keywords.pop("confirm", ())) - set(
        options.from_form(entries, _NAMES)[0].get("confirm", ())
    )
    boxes = [code.replace(options.PERCENT_OR_COUNT, "run_passes") for code in confirmed]
    with_units = {name: f"{entries[name].strip()} items" for name in boxes}
    return {name: ", ".join(listed(given)) for name, given in keywords.items()} | with_units


def _missing(keywords: Mapping[str, Any], suffix: str, whose: str) -> list[str]:
    missing = []
    blank = sum(cell + suffix not in keywords for cell in _CELLS)
    # A second system may have a run and no labels.
    if blank and not (suffix and blank == len(_CELLS)):
        more = counted(blank, "more count")
        missing.append(f"{more} in {whose} table (type 0 where there are none)")
    size, passes = keywords.get(f"run_size{suffix}"), keywords.get(f"run_passes{suffix}")
    if size and passes is None:
        missing.append(f"how many items of {whose} run the judge passed")
    if passes is not None and size is None:
        missing.append(f"how many items {whose} run has")
    return missing


def _label_total(keywords: Mapping[str, Any]) -> Markup:
    if any(cell not in keywords for cell in _CELLS):
        return join("Type the counts, or paste a 2×2 table.")
    return join(f"{counted(sum(keywords[cell] for cell in _CELLS), 'labelled item')} in all.")


def _run_note(keywords: Mapping[str, Any]) -> Markup:
    size, passes = keywords.get("run_size"), keywords.get("run_passes")
    if not size or passes is None or passes > size:
        return join()
    return join(f"The judge passed {out_of(passes, size)}: {percent(passes / size)}.")


def _result_regions(result: Result, keywords: Mapping[str, Any]) -> dict[str, str]:
    document = result.document()
    case = cases.matching(keywords)
    lesson = case is not None and tag(
        "p.lesson", tag("b", f"{case.title} (made-up counts)."), " ", case.lesson
    )
    actions = tag(
        "div.actions",
        button("Copy summary", "copy-summary"),
        tag("button", "Copy link", type="button", data_command="copy-link"),
        tag("button", "Print", type="button", data_command="print"),
        isinstance(result.pass_rate, Estimate)
        and tag("a.chip", "Plan more labels", href=f"#view=plan&{urlencode(_plan_keys(result))}"),
    )
    first, *rest = document.sections
    own_appendix = [part for part in document.appendix if part not in background.SECTIONS]
    return {
        "answer": join(lesson, html.fragment([first]), actions, html.fragment(rest)),
        "working": html.fragment(own_appendix),
        "spoken": join(plain(headline_wording.sentence(result.headline))),
    }


def _plan_keys(result: Result) -> dict[str, object]:
    other_level = {} if result.confidence == 0.95 else {"confidence": result.confidence}
    counts = result.counts
    was_asked = run_passes.question(counts, counts, result.study.draw.stated, ())
    with_unit = {"run_passes": f"{counts.run_passes} items"} if was_asked else {}
    return {**asdict(counts), **with_unit, "sampling": result.sampling, **other_level}


def _waiting(missing: Sequence[str]) -> Markup:
    needed = Sentence(f"Still needed: {'; '.join(missing)}.")
    return html.fragment([Sentence("Nearly there.", "lead"), needed])


def _second_system() -> Markup:
    entry = partial(fields.box, "counts")

    def group(legend: str, *entries: Markup) -> Markup:
        return fields.group(legend, tag("div.fields", entries))

    return join(
        group(
            "Names",
            entry("name_a", "This system", placeholder="System A", maxlength="80"),
            entry("name_b", "The other system", placeholder="System B", maxlength="80"),
        ),
        group(
            "Its own labels, chosen the same way",
            *(
                entry(
                    name,
                    label,
                    inputmode="text" if "%" in label else "numeric",
                    data_paste=name.removesuffix("_b") in _CELLS,
                )
                for name, label in _SECOND_COUNTS.items()
            ),
        ),
        tag("div.paste", data_region="paste_b"),
        group(
            "Or, if it has no labels",
            entry("judge_rate_b", "Its judged pass rate (%)"),
            entry("min_change", "Gap that matters (points)", inputmode="decimal"),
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
