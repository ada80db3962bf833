"""Around the judge's errors: the offer of a split, the examples, and opening the holdout."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from judge_calibrator.api.examples import MOST_UNCHOSEN, errors_of, place_of
from judge_calibrator.api.files import Report, parse_keywords
from judge_calibrator.document.numbers import counted, points
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Estimate
from judge_calibrator.options import ROLES
from judge_calibrator.questions.listing import Listing
from judge_calibrator.questions.listing_wording import COST_OF_A_SPLIT
from judge_calibrator.render.markup import Child, Markup, join, tag
from judge_calibrator.web.controls import button
from judge_calibrator.web.protocol import effect
from judge_calibrator.web.workspace import Workspace, tuning
from judge_calibrator.web.workspace.form import as_keywords

_CHOICES = {"make-split": "make_split", "read-all": "open_holdout", "open-now": "open_holdout"}
_ASKING = {
    "open-holdout": (
        "Once you have read the holdout's errors, it can no longer measure a revised judge "
        "fairly. The report and its record will say that it was opened. This cannot be undone.",
        ("Keep it closed", "Yes, open the holdout", "open-now"),
    ),
    "undo-split": (
        "All labels would count again. If you have changed the judge after reading the "
        "development errors, they will flatter it.",
        ("Keep the split", "The judge is unchanged: undo it", "undo-now"),
    ),
}


def act(space: Workspace, keywords: dict[str, Any]) -> tuning.Memory:
    """Before the report is made."""
    action = space.request.event.action
    roles = parse_keywords(as_keywords({n: keywords[n] for n in keywords if n in ROLES}))[0]
    memory = tuning.Memory(space, roles)
    if action == "undo-now":
        memory.undo_split()
        keywords.pop("make_split", None)
    elif action in _CHOICES:
        memory.choose(_CHOICES[action])
    if action in (*_CHOICES, "undo-now"):
        space.reply.reveal = "report"
    return memory


class Tuning:
    def __init__(
        self, space: Workspace, memory: tuning.Memory, report: Report, criterion: str
    ) -> None:
        self._space, self._report, self._criterion = space, report, criterion
        self._study = report.criteria[criterion].study
        self._memory = memory

    def _note_reading(self) -> None:
        """Errors are on screen, or in a download."""
        if self._study.has_holdout:
            self._memory.note_reading(self._report)
            tuning.keep_in_draw(self._space, self._report.tuning)
        else:
            self._memory.choose("open_holdout")

    def around(self, listing: Listing, drawn: Callable[[], Markup]) -> Markup:
        if listing.kind == "disputes":
            return drawn()
        if not (self._study.has_holdout or self._report.tuning.get("open_holdout")):
            if not (why := self._memory.why_no_split):
                return self._offer()
            if self._memory.was_split:
                said = f"These labels had a holdout, and reading on would open it. {why}"
                go_on = button("Read all errors", "read-all", data_once=True)
                return tag("div.tuning.offer", tag("p", said), tag("div.actions", go_on))
        self._note_reading()
        return join(listing.kind == "disagreements" and self._examples(), drawn())

    def _offer(self) -> Markup:
        rate, now = self._report.criteria[self._criterion].pass_rate, ""
        if isinstance(rate, Estimate) and rate.margin:
            now = (
                f" Here, ±{points(rate.margin)} would become about ±{points(rate.margin * 2**0.5)}."
            )
        return tag(
            "div.tuning.offer",
            tag("h3", "Will you change the judge after reading its errors?"),
            tag("p", "Then keep a holdout first: labels that you tune on will flatter it."),
            tag("p", COST_OF_A_SPLIT, now),
            tag(
                "div.actions",
                button("Keep half as a holdout", "make-split", None, "primary", data_once=True),
                button("Read all errors", "read-all", data_once=True),
            ),
        )

    @cached_property
    def _errors(self) -> set[str]:
        own = self._study.development
        return {place_of(own.items, at) for at in errors_of(self._study).tolist()} if own else set()

    def _box(self, place: str) -> str:
        return f"{tuning.TICK}{self._criterion} {place}"

    @cached_property
    def _ticked(self) -> list[str]:
        return [place for place in self._errors if self._space.state.get(self._box(place))]

    def tick(self, listing: Listing, position: int) -> Child:
        place = place_of(listing.study.items, position)
        if listing.kind != "disagreements" or place not in self._errors:
            return None
        label = f"Use row {listing.study.items.row_numbers[position]} as an example"
        is_on = place in self._ticked
        box = tag("input", type="checkbox", name=self._box(place), checked=is_on, aria_label=label)
        return tag("label.tick", box, title=label)

    def _examples(self) -> Markup:
        title = tag("b", "Examples for the judge's prompt")
        if not self._study.has_holdout:
            said = self._memory.why_no_split or (
                "These errors have been shown, so a holdout made now is marked as opened."
            )
            make = not self._memory.why_no_split and button("Make a split", "make-split")
            need = tag("p.note", f"Examples come from the development half of a split. {said}")
            return tag("div.tuning", tag("div.actions", title, make), need)
        if not self._errors:
            return join()
        if self._ticked:
            which = counted(len(self._ticked), "ticked error")
        else:
            most = min(len(self._errors), MOST_UNCHOSEN)
            which = f"{counted(most, 'development error')}, or those that you tick"
        formats = [button("Markdown", "examples", "md"), button("JSON Lines", "examples", "jsonl")]
        said = (
            f"Saves {which}, with the text. Add the file with any later data, and the development "
            "labels stay out of the figures there too."
        )
        return tag("div.tuning", tag("div.actions", title, formats), tag("p.note", said))

    def take_action(self) -> None:
        """Those that need the report."""
        action = self._space.request.event.action
        if action == "examples":
            self._export()
        elif action == "export" and self._report.rows.labelled:
            self._note_reading()
        elif action == "save-choices" and self._study.is_holdout_open:
            said = (
                "That the holdout was opened holds of these labels alone, so it is not saved. "
                "For these same labels, add --open-holdout."
            )
            self._space.notice = tag("p.note", said, role="status")

    def _export(self) -> None:
        space, suffix = self._space, self._space.request.event.value
        make = self._report.examples_markdown if suffix == "md" else self._report.examples_jsonl
        try:
            text = make(self._ticked, self._criterion)
        except InputError as problem:
            space.notice = tag("p.notice", f"Nothing was saved. {problem.problem}", role="alert")
            return
        tuning.add_fingerprints(space.state, marks := self._report.fingerprints())
        tuning.keep_in_draw(space, marks)
        space.reply.effects.append(effect("download", name=f"judge-examples.{suffix}", text=text))

    def ways_out(self) -> Markup:
        """Each asks first."""
        given, action = self._report.tuning, self._space.request.event.action
        if action in _ASKING:
            warning, (keep, go_on, then) = _ASKING[action]
            self._space.reply.reveal = "holdout"
            buttons = button(keep, "change"), button(go_on, then, data_once=True)
            inside = join(tag("p.notice", warning, role="alert"), tag("div.actions", buttons))
        else:
            is_in_a_file = any(one.get("make_split") for one in self._space.own.tuning)
            can_undo = given.get("make_split") and not (given.get("tuned_on") or is_in_a_file)
            inside = tag(
                "div.actions",
                not self._study.is_holdout_open
                and button("Open the holdout…", "open-holdout", None, "quiet"),
                bool(can_undo) and button("Undo the split…", "undo-split", None, "quiet"),
            )
        return tag("div", inside, data_region="holdout")

    @property
    def is_closed(self) -> bool:
        return self._report.rows.holdout_opened is False
