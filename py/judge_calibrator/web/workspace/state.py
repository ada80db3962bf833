"""Everything that the user has chosen. The controls show it, and never hold it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from judge_calibrator.answers import listed
from judge_calibrator.options import COLUMNS, OF_SHEETS, PARTS
from judge_calibrator.web.workspace.form import Form

Values = dict[str, list[str]]
"""By the name of a keyword or a control."""

RELEASE_TAB = "Release"
_FOR_A_DRAW = ("seed", "allocate", "floor", "rubric", *OF_SHEETS)
FOR_ANY_DATA = ("confidence", "tuned_on", "earlier", *PARTS, "policy", *_FOR_A_DRAW)
_MOST_EARLIER = 8


@dataclass
class Choices:
    """Those for one set of files."""

    sources: list[list[str]] = field(default_factory=list)
    """Each file's name and digest, and the sheet that was read."""
    values: Values = field(default_factory=dict)
    on_arrival: Values = field(default_factory=dict)
    """The values as they were when these files were last turned to."""
    carried: list[str] = field(default_factory=list)
    """The names of those among them that the user had chosen."""
    implied: Values = field(default_factory=dict)
    """The roles that `join` and `criteria` now fill."""
    labels_in: list[str] = field(default_factory=list)
    """What tells these labels from any others."""
    prominent: list[str] = field(default_factory=list)
    """The rarer roles that were proposed or answered, and so are not folded away."""
    answers: list[dict[str, Any]] = field(default_factory=list)
    """Each one's `label`, its keywords `before` and `after`, and any `records` that it is about."""
    lapsed: list[dict[str, Any]] = field(default_factory=list)
    """The answers that are about other records than those now open."""
    aside: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The `values` and `answers` that were given of other columns, by what they were about."""
    first_judge: list[str] = field(default_factory=list)
    ask_about: str = ""
    """The earlier first judge whose settings may hold for its successor too."""
    leads: dict[str, str] = field(default_factory=dict)
    """The first column of each side, whose values the meanings now describe."""
    said_of: dict[str, str] = field(default_factory=dict)
    """The leads whose meanings may hold for the present ones too."""
    unlike: list[list[str]] = field(default_factory=list)
    """Each side, column and source that came after the meanings, with values of its own."""
    is_orphaned: bool = False
    """Whether other files came when these were asked for again."""
    offered: Values = field(default_factory=dict)
    """The choices for such files, which may hold for these too."""
    settings: list[str] = field(default_factory=list)
    """The name and digest of the file of settings that has been applied."""
    tab: str = ""
    start: int = 0
    opened: str = ""

    def is_beside(self, other: "Choices") -> bool:
        """Whether some of these rows are still read there."""
        shared = {*map(tuple, self.sources)}.intersection(map(tuple, other.sources))
        return bool(shared) and not self.is_orphaned

    def chosen(self) -> Values:
        """What the user set or emptied, as opposed to what was proposed."""
        now, then = self.values, self.on_arrival
        changed = [name for name in now | then if now.get(name) != then.get(name)]
        return {name: now.get(name, []) for name in (*self.carried, *changed)}


@dataclass
class State:
    choices: Choices = field(default_factory=Choices)
    earlier: list[Choices] = field(default_factory=list)
    """For other sets of the files, or another sheet: where taking a step back would lead."""
    general: Values = field(default_factory=dict)
    files: list[list[str]] = field(default_factory=list)
    """The name and digest of each file that was added and not removed."""
    settings: dict[str, Any] = field(default_factory=dict)
    """The `file` of settings that was opened, and its `values` for the data."""
    draw: str | None = None
    """The name under which the browser keeps the open draw."""
    runs_seen: list[list[str]] = field(default_factory=list)
    """The files for which it was picked."""
    replacing: list[str] = field(default_factory=list)
    """The name and rater of the sheet whose place the next one takes."""
    told: list[str] = field(default_factory=list)
    """What the last action on the draw did."""
    tuning: list[dict[str, Any]] = field(default_factory=list)
    """What `tuning.Memory` knows of each set of labels."""
    uses_labels: bool | None = None
    """Whether the report is to read the labels that were made in the page, if that was said."""

    @staticmethod
    def load(saved: Mapping[str, Any]) -> "State":
        try:
            now, *earlier = (Choices(**one) for one in (saved["choices"], *saved["earlier"]))
            return State(**{**saved, "choices": now, "earlier": earlier})
        except (KeyError, TypeError):  # There is none, or a reload brought another release.
            return State()

    def dump(self) -> dict[str, Any]:
        earlier = [vars(one) for one in self.earlier]
        return vars(self) | {"choices": vars(self.choices), "earlier": earlier}

    @property
    def form(self) -> Form:
        return Form(self.choices.values | self.general)

    def boxes(self) -> dict[str, str]:
        return {name: values[0] for name, values in self.form.values.items() if values}

    def get(self, name: str) -> list[str]:
        return self._holder(name).get(name, [])

    def put(self, keywords: Mapping[str, Any]) -> None:
        for name, given in keywords.items():
            self._holder(name)[name] = listed(given)
            if not self.get(name):  # The name of a value's control holds the value.
                del self._holder(name)[name]

    def turn_to_draw(self, name: str | None) -> None:
        if name != self.draw:
            self.draw, self.replacing, self.uses_labels = name, [], None

    def start_afresh(self) -> None:
        self.choices = Choices(self.choices.sources, tab=self.choices.tab)

    def turn_to(self, sources: list[list[str]]) -> bool:
        """Takes up the choices for these files, and says whether none were ever made."""
        known = [*self.earlier, self.choices]
        found = next((one for one in known if sorted(one.sources) == sorted(sources)), None)
        if found is not self.choices:
            self.choices.carried = list(self.choices.chosen())
        # Sheets are asked about before their files can be turned to.
        of_sheets = [one for one in self.choices.answers if one["after"].keys() & OF_SHEETS]
        self.choices = found or Choices(sources)
        self.choices.answers += [one for one in of_sheets if one not in self.choices.answers]
        self.choices.sources, self.choices.is_orphaned = sources, False
        self.earlier = [one for one in known if one.sources not in ([], sources)][-_MOST_EARLIER:]
        return found is None

    def forget(self, gone: Collection[tuple[str, ...]]) -> None:
        """Files that are removed take with them the choices that concern no other."""

        def is_over(one: Choices) -> bool:
            keys = {tuple(source[:2]) for source in one.sources}
            return not keys.isdisjoint(gone) and keys.isdisjoint(map(tuple, self.files))

        self.earlier = [one for one in self.earlier if not is_over(one)]
        if is_over(self.choices):
            self.choices = Choices()

    def forget_settings(self) -> None:
        """The columns are then proposed again, wherever it had set them."""
        opened, self.settings = self.settings, {}
        if opened and opened["values"]:
            self.earlier = [one for one in self.earlier if one.settings != opened["file"]]
            self.choices = Choices() if self.choices.settings == opened["file"] else self.choices

    def set_aside(self, subject: str, values: Values, and_go_on: bool = False) -> None:
        """Keeps these values, and the answers that gave them, until their subject is back."""
        choices = self.choices
        answers = [
            one
            for one in choices.answers
            for name, own in values.items()
            if set(own) & set(one["after"].get(name, ())) - set(one["before"].get(name, ()))
        ]
        choices.aside[subject] = {"values": values, "answers": answers}
        if not and_go_on:
            self.put({n: [v for v in self.get(n) if v not in own] for n, own in values.items()})
            choices.answers = [one for one in choices.answers if one not in answers]

    def kept_for(self, subject: str) -> Values:
        kept: Values = self.choices.aside.get(subject, {}).get("values", {})
        return kept

    def recall(self, subject: str, but: Collection[str] = ()) -> None:
        kept = self.kept_for(subject)
        self.put({name: [*self.get(name), *kept[name]] for name in kept if name not in but})
        for one in self.choices.aside.get(subject, {}).get("answers", ()):
            self.choices.answers += [one] * (one not in self.choices.answers)

    def answer(self, label: str, keywords: Mapping[str, Any], records: object) -> None:
        before = self._now(keywords)
        self.put(keywords)
        if (after := self._now(keywords)) != before:
            others = [one for one in self.choices.answers if one["after"] != after]
            given = {"label": label, "before": before, "after": after, "records": records}
            self.choices.answers = [*others, given]
        self.choices.prominent += [name for name in keywords if name in COLUMNS]

    def hold_to(self, records: list[list[str]]) -> None:
        """An answer about records lapses while any others are open, even of the same names."""
        choices = self.choices
        back = [one for one in choices.lapsed if one["records"] == records]
        gone = [one for one in choices.answers if one["records"] not in (None, records)]
        self._undo(gone)
        choices.lapsed = [one for one in (*choices.lapsed, *gone) if one not in back]
        for one in back:
            keywords = dict(one["after"])
            if "confirm" in keywords:
                added = [c for c in keywords["confirm"] if c not in one["before"]["confirm"]]
                keywords["confirm"] = [*self.get("confirm"), *added]
            self.answer(one["label"], keywords, records)

    def answers_in_force(self) -> dict[str, Values]:
        """By label, what each answer added that no control or later answer has since replaced."""
        found: dict[str, Values] = {}
        for one in self.choices.answers:
            for name, after in one["after"].items():
                now, before = self.get(name), one["before"][name]
                added = [value for value in after if value not in before and value in now]
                if added or now == after != before:
                    found.setdefault(one["label"], {}).setdefault(name, []).extend(added or after)
        return found

    def take_back(self, label: str) -> None:
        self._undo([one for one in self.choices.answers if one["label"] == label])

    def _undo(self, answers: Sequence[dict[str, Any]]) -> None:
        self.choices.answers = [one for one in self.choices.answers if one not in answers]
        for one in reversed(answers):
            for name, after in one["after"].items():
                now, before = self.get(name), one["before"][name]
                rest = [value for value in now if value in before or value not in after]
                self.put({name: before if now == after else rest})

    def _now(self, names: Iterable[str]) -> Values:
        return {name: self.get(name) for name in names}

    def _holder(self, name: str) -> Values:
        return (
            self.general
            if name in FOR_ANY_DATA or name.startswith("rule-")
            else self.choices.values
        )
