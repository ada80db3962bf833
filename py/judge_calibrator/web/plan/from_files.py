"""A plan's start, from the report on the open files."""

from dataclasses import asdict, replace
from typing import Any

from judge_calibrator.api.counts import estimate
from judge_calibrator.api.findings import Findings
from judge_calibrator.data.codes import combine, distinct
from judge_calibrator.data.model import UNSURE
from judge_calibrator.document.blocks import Sentence
from judge_calibrator.document.numbers import counted, points
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Estimate, Refusal
from judge_calibrator.options import COUNTS, PERCENT_OR_COUNT
from judge_calibrator.render import html
from judge_calibrator.render.markup import join, tag
from judge_calibrator.spellings import listing, quote
from judge_calibrator.web.controls import go_to
from judge_calibrator.web.files.results import Screen
from judge_calibrator.web.plan.starts import GUESSED, Start
from judge_calibrator.web.protocol import Reply, Request
from judge_calibrator.web.workspace import Workspace, questions

_MOST_WIDENING = 1.05
"""How much wider than its counts' interval a report's may be, for the counts to stand for it."""


def start(request: Request) -> Start:
    # Without a file, the page has not unpacked what decodes the stored labels.
    space = Workspace(request if request.files else replace(request, stored={}), Reply())
    try:
        if not space.settle() or not space.own.outcomes:
            awaited = [name for name, _ in space.files.awaited]
            reason = f"Add {listing(awaited)} again." if awaited else "No data has been read."
            return replace(_blocked(reason), effects=space.reply.effects)
        questions.check_judge(space.loaded, space.state.form)
        screen = Screen(space.state.form, space.report(space.keywords()))
    except InputError:
        return _blocked("The report has something to settle first.")
    findings, counts = screen.findings, screen.findings.counts
    names = listing(file.name for file in space.loaded.files)
    criterion = f", for {quote(screen.criterion)}" * (len(screen.report.criteria) > 1)
    title = f"From the report on {names}{criterion}."
    entries = {"confidence": str(findings.confidence)}
    rate, study = findings.pass_rate, findings.study
    if not study.items.labels:
        entries |= request.entries("guesses") | {"run_size": str(study.items.size)}
        said = (
            f"{counted(study.items.size, 'item')} in {names}, with no labels yet. Guess the rest."
        )
        title = f"From your guesses, for the {counted(study.items.size, 'item')} of {names}."
        return Start(title, said, entries, GUESSED, ["guesses"], is_linked=False)
    if isinstance(rate, Refusal):
        return _blocked(f"The report gives no pass rate to build on. {rate.reason}")
    if screen.report.tuning.get("make_split"):
        title += " It counts holdout labels only, so draw about twice as many as it says."
    sampling = "by-verdict" if _strata_are_verdicts(findings) else str(findings.sampling)
    if caveat := _beyond_counts(findings, rate, sampling):
        agreement = findings.agreement
        rates = rate, agreement.sensitivity, agreement.specificity
        guesses = [f"{one.value:.1%}" for one in rates if isinstance(one, Estimate)]
        if len(guesses) < len(rates):
            return _blocked("A plan from these labels needs the judge's two recalls.")
        entries |= dict(zip(GUESSED, (str(study.items.size), *guesses), strict=True))
        said = "Pass rate {}, sensitivity {} and specificity {}, as guesses.".format(*guesses)
        return Start(title, said, entries, GUESSED, caveat=caveat, is_linked=False)
    entries |= {name: str(count) for name, count in asdict(counts).items()}
    entries |= {"run_passes": f"{counts.run_passes} items", "sampling": sampling}
    said = f"{counted(counts.labels, 'label')} among {counts.labels + counts.run_size:,} items."
    return Start(
        title, said, entries, COUNTS, is_linked=False, draw_continues=bool(space.loaded.drawn[1])
    )


def _strata_are_verdicts(findings: Findings) -> bool:
    items = findings.study.items
    if findings.sampling != "stratified" or not items.stratum or items.judge.passed is None:
        return False
    sides = items.stratum.codes, items.judge.passed - UNSURE
    pairs = len(distinct(combine(sides)))
    return all(len(distinct(side)) == pairs for side in sides)


def _beyond_counts(findings: Findings, rate: Estimate, sampling: str) -> str:
    """A plan knows six counts, and cannot build on those where they flatter the report."""
    afresh = "This plan is for a new random draw of independent items, at the report's rates."
    if sampling == "stratified":
        return f"A plan cannot build on labels that were drawn within groups. {afresh}"
    given: dict[str, Any] = {"sampling": sampling, "confidence": findings.confidence}
    plain = estimate(**asdict(findings.counts), **given, confirm=PERCENT_OR_COUNT).pass_rate
    if isinstance(plain, Refusal):
        return f"{plain.reason} {afresh}"
    if (rate.margin or 0) <= _MOST_WIDENING * (plain.margin or 0):
        return ""
    return (
        f"Optimistic: expect to need more. {afresh} Clusters, weights or unsure labels make the "
        f"report's margin ±{points(rate.margin or 0)}, where as many independent, settled labels "
        f"would give ±{points(plain.margin or 0)}."
    )


def _blocked(reason: str) -> Start:
    words = html.fragment([Sentence("No plan from the files.", "lead"), Sentence(reason)])
    return Start("", obstacle=join(words, tag("div.actions", go_to("files", "Go to the files"))))
