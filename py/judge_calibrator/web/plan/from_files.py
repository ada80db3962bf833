"""A plan's start, from the report on the open files."""

from dataclasses import replace

from judge_calibrator.document.blocks import Sentence
from judge_calibrator.document.numbers import counted
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Refusal
from judge_calibrator.options import GUESSES
from judge_calibrator.render import html
from judge_calibrator.render.markup import join, tag
from judge_calibrator.spellings import listing, quote
from judge_calibrator.web.controls import go_to
from judge_calibrator.web.files.results import Screen
from judge_calibrator.web.plan.starts import Start
from judge_calibrator.web.protocol import Reply, Request
from judge_calibrator.web.workspace import Workspace, questions

_AS_REPORTED = "The target, confidence and look are as set under “From files”."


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
    findings, items = screen.findings, screen.findings.study.items
    if (items.labels or items.question) and isinstance(findings.pass_rate, Refusal):
        return _blocked(f"The report gives no pass rate to build on. {findings.pass_rate.reason}")
    names = listing(file.name for file in space.loaded.files)
    criterion = f", for {quote(screen.criterion)}" * (len(screen.report.criteria) > 1)
    found = Start(
        f"From the report on {names}{criterion}.",
        f"{counted(items.labels, 'label')} among {counted(items.size, 'item')}. {_AS_REPORTED}",
        data=findings,
        systems=[*(findings.systems or ())],
        is_linked=False,
        draw_continues=bool(space.loaded.drawn[1]),
    )
    if items.labels:
        return found
    size = counted(items.size, "item")
    return replace(
        found,
        title=f"From your guesses, for the {size} of {names}{criterion}.",
        said=f"{size} in {names}, with no labels yet. Guess the rest. {_AS_REPORTED}",
        entries=request.entries("guesses"),
        needed=GUESSES,
        parts=["guesses"],
    )


def _blocked(reason: str) -> Start:
    words = html.fragment([Sentence("No plan from the files.", "lead"), Sentence(reason)])
    return Start("", obstacle=join(words, tag("div.actions", go_to("files", "Go to the files"))))
