"""Everything that the user has chosen. The controls show it, and never hold it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from judge_calibrator.answers import listed
from judge_calibrator.options import COLUMNS
from judge_calibrator.web.files.form import Form
from judge_calibrator.web.files.setup import TYPED

Values = dict[str, list[str]]
"""By the name of a keyword or a control."""

_FOR_ANY_DATA = ("confidence", "sheet", "policy")


@dataclass
class Choices:
    """Those that were made for one set of files, and hold for no other."""

    sources: list[list[str]] = field(default_factory=list)
    """Each file's path, and the sheet that was read."""
    values: Values = field(default_factory=dict)
    prominent: list[str] = field(default_factory=list)
    """The rarer roles that were proposed or answered, and so are not folded away."""
    answers: list[dict[str, Any]] = field(default_factory=list)
    """Each one's `label`, its keywords `before` and `after`, and any `records` that it is about."""
    lapsed: list[dict[str, Any]] = field(default_factory=list)
    """The answers that are about other records than those now open."""
    first_judge: list[str] = field(default_factory=list)
    set_aside: dict[str, Values] = field(default_factory=dict)
    """What was given for each judge that is no longer the first."""
    ask_about: str = ""
    """The judge among those whose settings may hold for its successor too."""
    leads: dict[str, str] = field(default_factory=dict)
    """The first column of each side, whose values the meanings now describe."""
    said: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The `values` and `answers` that were given of earlier leads."""
    said_of: dict[str, str] = field(default_factory=dict)
    """The leads whose meanings may hold for the present ones too."""
    tab: str = ""
    start: int = 0


@dataclass
class State:
    choices: Choices
    earlier: list[Choices]
    """For fewer of the open files, or another sheet: where taking a step back would lead."""
    general: Values
    shown: Values
    """What a control displays in place of a choice, such as one that it cannot offer just now."""

    @staticmethod
    def load(saved: Mapping[str, Any]) -> "State":
        return State(
            Choices(**saved.get("choices", {})),
            [Choices(**one) for one in saved.get("earlier", [])],
            saved.get("general", {}),
            saved.get("shown", {}),
        )

    def dump(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def form(self) -> Form:
        return Form.of(self.choices.values | self.general)

    def get(self, name: str) -> list[str]:
        return self._holder(name).get(name, [])

    def put(self, keywords: Mapping[str, Any]) -> None:
        for name, given in keywords.items():
            values = listed(given)
            # One box shows all of a typed keyword's values.
            self._holder(name)[name] = [", ".join(values)] if name in TYPED and values else values

    def edits(self, controls: Form) -> Values:
        """What the user has changed. A control that is not on the screen changes nothing."""
        shown, self.shown = self.shown, {}
        entered = {name: controls.every(name) for name in dict(controls.fields)}
        return {n: got for n, got in entered.items() if got != shown.get(n, self.get(n))}

    def turn_to(self, sources: Sequence[Sequence[str]]) -> bool:
        """Takes up the choices for these files, and says whether none were ever made."""
        wanted, paths = [list(source) for source in sources], {path for path, _ in sources}
        known = [*self.earlier, self.choices]
        found = next((one for one in known if one.sources == wanted), None)
        if not wanted and self.choices.sources:
            found, self.general["sheet"] = None, []
        self.choices = found or Choices(wanted)
        self.earlier = [
            one
            for one in known
            if one.sources not in ([], wanted) and paths.issuperset(p for p, _ in one.sources)
        ]
        return found is None

    def answer(self, label: str, keywords: Mapping[str, Any], records: list[str] | None) -> None:
        before = self._now(keywords)
        self.put(keywords)
        if (after := self._now(keywords)) != before:
            others = [one for one in self.choices.answers if one["after"] != after]
            given = {"label": label, "before": before, "after": after, "records": records}
            self.choices.answers = [*others, given]
        self.choices.prominent += [name for name in keywords if name in COLUMNS]

    def hold_to(self, records: list[str]) -> None:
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
        return self.general if name in _FOR_ANY_DATA else self.choices.values
