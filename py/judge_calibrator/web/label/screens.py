"""What the labelling screen shows at each stage. No estimate appears until the batch is done."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from judge_calibrator.api.files import Report, parse_keywords
from judge_calibrator.api.sample import Sample
from judge_calibrator.data.build import build_dataset
from judge_calibrator.document.blocks import Sentence
from judge_calibrator.document.numbers import counted, out_of
from judge_calibrator.labelling import sheets
from judge_calibrator.labelling.run import Run
from judge_calibrator.read import Table
from judge_calibrator.render import html
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.web.controls import button
from judge_calibrator.web.label.file_cache import desk
from judge_calibrator.web.label.progress import Progress

_NO_STORAGE = (
    "This browser will not keep your labels: closing or reloading the page loses them. Download "
    "the labels and the record often; adding both again brings your work back."
)


@dataclass(frozen=True)
class Screen:
    table: Table | None
    progress: Progress | None
    state: Mapping[str, Any]
    can_store: bool

    def stage(self) -> Markup:
        warning = not self.can_store and tag("p.notice", _NO_STORAGE, role="alert")
        return join(warning, self._stage())

    def _stage(self) -> Markup:
        progress = self.progress
        if not self.table:
            again = "Your labels are safe, but item text is never kept. Choose the run file again."
            return html.fragment([Sentence(again, "lead")]) if progress else invitation()
        if not progress:
            steps = "Check the columns, write down what makes an item pass, and press Draw."
            return join(
                html.fragment(
                    [
                        Sentence(
                            f"{counted(len(self.table.row_numbers), 'row')} to draw from.", "lead"
                        ),
                        Sentence(steps),
                    ]
                ),
                tag(
                    "p",
                    "Not sure how many to label? ",
                    tag("a", "Plan it first", href="#view=plan"),
                    ".",
                ),
            )
        run = desk.run(self.table, progress.record)
        if progress.unlabelled:
            return (
                _labelling(run, progress) if self.state.get("labelling") else _drawn(run, progress)
            )
        return _adjudicating(run, progress) if progress.disputed else _finished(run, progress)

    def draw_button(self) -> Markup:
        progress = self.progress
        if not self.table or (progress and (progress.unlabelled or progress.disputed)):
            return join()
        return button("Draw another batch" if progress else "Draw", "draw", kind="primary")

    def kept(self, unreadable: bool) -> Markup:
        if not (self.progress or unreadable):
            return join()
        erase = button("Erase", "erase")
        if self.state.get("erasing"):
            erase = join(
                button("Yes, erase the draw and its labels", "erase-now"),
                button("Keep them", "change"),
            )
        if not self.progress:
            return tag("div.actions", erase)
        drawn = len(self.progress.record.rows)
        done = out_of(drawn - len(self.progress.unlabelled), drawn)
        where = "Kept in this browser" if self.can_store else "Held until this page closes"
        return join(
            tag(
                "p.note", f"{where}: {done} labels, your notes and the draw's record. No item text."
            ),
            tag(
                "div.actions",
                button("Download labels", "download", "labels.csv"),
                button("Download record", "download", "draw.json"),
                erase,
            ),
        )


def _drawn(run: Run, progress: Progress) -> Markup:
    drawn = Sample(run, progress.record)
    sheet, record, tasks = drawn.file_names
    left = len(progress.unlabelled)
    begun = left < len(progress.record.batches[-1].rows)
    return join(
        html.fragment(drawn.document().sections),
        tag(
            "div.actions",
            button(
                f"Carry on: {left:,} to go" if begun else "Label them here", "start", kind="primary"
            ),
            begun and button("Count the rest as unsure", "skip-rest"),
        ),
        tag("p", "Or hand the batch to someone else, and add their filled sheet here afterwards."),
        tag(
            "div.actions",
            button("Download the sheet", "download", sheet),
            button("Download the record", "download", record),
            button("Download Label Studio tasks", "download", tasks),
        ),
    )


def _labelling(run: Run, progress: Progress) -> Markup:
    size = max(len(progress.record.batches[-1].rows), len(progress.unlabelled))
    done = size - len(progress.unlabelled)
    heading = (
        tag("b", f"Item {out_of(done + 1, size)}"),
        tag("progress", value=done, max=size, aria_label="Labelled"),
    )
    return _item(run, progress, progress.unlabelled[0], "label", heading)


def _adjudicating(run: Run, progress: Progress) -> Markup:
    name = progress.disputed[0]
    said = progress.labels[name]
    note = f" (“{said['note']}”)" if "note" in said else ""
    heading = (
        tag("b", f"{counted(len(progress.disputed), 'dispute')} to settle."),
        tag("span", f"First rater: {said['label']}{note}. Second rater: {said['second_label']}."),
    )
    return _item(run, progress, name, "final_label", heading)


def _item(run: Run, progress: Progress, name: str, action: str, heading: Child) -> Markup:
    def key(label: str, shortcut: str, action: str, value: str | None = None) -> Markup:
        return tag(
            "button",
            label,
            " ",
            tag("kbd", shortcut.upper()),
            type="button",
            data_action=action,
            value=value,
            aria_keyshortcuts=shortcut,
        )

    choices = [
        key(choice, shortcut, action, f"{name} {choice}")
        for choice, shortcut in zip(
            [*run.choices, sheets.UNSURE], [*_shortcuts(run.choices), "u"], strict=True
        )
    ]
    cells = run.to_read([progress.record.rows[name]])
    rubric = progress.record.rubric
    return tag(
        "div.labelling",
        tag("div.heading", heading, role="status"),
        rubric and tag("p.rubric", tag("b", "Rubric. "), rubric),
        tag(
            "article",
            [(tag("h2", column), tag("p", text or "(empty)")) for column, (text,) in cells.items()],
            tabindex=0,
            aria_label="The item",
        ),
        tag(
            "div.actions",
            tag("div.choices", choices),
            bool(progress.history) and key("Undo", "z", "undo"),
            button("Download labels", "download", "labels.csv"),
            action == "label" and button("Pause", "pause"),
        ),
    )


def _shortcuts(choices: list[str]) -> list[str]:
    if choices == ["pass", "fail"]:
        return ["p", "f"]
    if all(len(choice) == 1 and choice.isdigit() for choice in choices):
        return choices
    return list("1234567890"[: len(choices)])


def _finished(run: Run, progress: Progress) -> Markup:
    table, keywords = sheets.labelled_run(run, progress.record, progress.entries)
    roles, settings = parse_keywords(keywords)
    whole = Report(build_dataset([table], roles), replace(settings, drawn_here=True))
    findings = whole.criteria[run.criterion]
    return join(
        html.fragment([findings.section("answer")]),
        tag(
            "div.actions",
            button("Open the full report", "report", kind="primary"),
            button(
                "Download the sheet for a second rater",
                "download",
                Sample(run, progress.record).file_names[0],
            ),
            bool(progress.history) and button("Undo the last label", "undo"),
        ),
    )


def invitation() -> Markup:
    return tag(
        "div.invitation",
        tag("h2", "No labels yet? Leave with an answer."),
        tag("p", "Bring a run that your judge has scored. This page will:"),
        tag(
            "ol",
            tag("li", "draw a fair sample, so that nobody hand-picks;"),
            tag("li", "show you each item blind, to pass or fail with one key;"),
            tag("li", "give the true pass rate when the batch is done."),
        ),
        button("Try it on a made-up run", "sample", kind="primary"),
    )
