"""The calculator's boxes, and the sentence that they give. It is shown before NumPy is loaded."""

from collections.abc import Mapping
from typing import Any

from judge_calibrator.api.counted import read_counts
from judge_calibrator.document.blocks import Section
from judge_calibrator.document.numbers import counted
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Estimate
from judge_calibrator.options import COUNTS, KEYWORDS, from_form
from judge_calibrator.options import OPTIONS as DECLARED
from judge_calibrator.questions.rate import headline_wording
from judge_calibrator.questions.rate.headline import of_counts
from judge_calibrator.render import html
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web import cases
from judge_calibrator.web.protocol import Request

OPTIONS = {
    name: DECLARED[name]
    for name in (*COUNTS, *KEYWORDS["estimate"])
    if name not in ("settings", "confirm")
}
CELLS = COUNTS[:4]
SECOND_COUNTS = [f"{name}_b" for name in COUNTS]


def read(entries: Mapping[str, str]) -> tuple[dict[str, Any], list[InputError], list[str]]:
    """The keywords of `estimate`, what is wrong with them, and what is still needed."""
    keywords, problems = from_form(entries, OPTIONS)
    missing = _missing(keywords, "", "the")
    if any(name in keywords for name in SECOND_COUNTS):
        missing += _missing(keywords, "_b", "the other system's")
    return keywords, problems, missing


def preview(request: Request) -> dict[str, str]:
    """How the answer will begin. Anything but a rate waits for the words that explain it."""
    keywords, problems, missing = read(request.entries("counts"))
    if problems or missing or keywords.get("target") == "this-run":
        return {}
    try:
        headline = of_counts(read_counts(keywords)[0])
    except InputError:
        return {}
    if not isinstance(headline.pass_rate, Estimate):
        return {}
    return {"answer": opening(keywords, headline_wording.section(headline)), "working": ""}


def opening(keywords: Mapping[str, Any], answer: Section) -> Markup:
    case = cases.matching(keywords)
    lesson = case is not None and tag(
        "p.lesson", tag("b", f"{case.title} (made-up counts)."), " ", case.lesson
    )
    return join(lesson, html.fragment([answer]))


def _missing(keywords: Mapping[str, Any], suffix: str, whose: str) -> list[str]:
    missing = []
    blank = sum(cell + suffix not in keywords for cell in CELLS)
    # A second system may have a run and no labels.
    if blank and not (suffix and blank == len(CELLS)):
        more = counted(blank, "more count")
        missing.append(f"{more} in {whose} table (type 0 where there are none)")
    size, passes = keywords.get(f"run_size{suffix}"), keywords.get(f"run_passes{suffix}")
    if size and passes is None:
        missing.append(f"how many items of {whose} run the judge passed")
    if passes is not None and size is None:
        missing.append(f"how many items {whose} run has")
    return missing
