"""What the browser keeps while someone labels: the record, labels and notes. No item text."""

from dataclasses import asdict, dataclass

from judge_calibrator import stored
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.raters import is_same_work
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.labelling.sheets import FIELDS, UNSURE, Entry
from judge_calibrator.spellings import value_of

_KIND = "labels"
_REMARKS = {"label": "note", "final_label": "reason"}


@dataclass
class Progress:
    record: DrawRecord
    labels: dict[str, dict[str, str]]
    history: list[tuple[str, str]]
    """The item and the field of each entry made in the page, for undoing."""

    def __post_init__(self) -> None:
        can_undo = (k in _REMARKS and k in self.labels.get(name, ()) for name, k in self.history)
        if not (self.record.batches and all(can_undo)):
            raise ValueError("Progress is of a drawn batch, and its history is of its labels.")

    @staticmethod
    def load(text: str) -> "Progress":
        return stored.load(_KIND, text, Progress)

    def dump(self) -> str:
        return stored.dump(_KIND, {**vars(self), "record": asdict(self.record)})

    @property
    def unlabelled(self) -> list[str]:
        return [name for name in self.record.rows if "label" not in self.labels.get(name, ())]

    @property
    def disputed(self) -> list[str]:
        """Items whose two votes differ and that have no final label yet."""
        return [
            name
            for name, said in self.labels.items()
            if "label" in said
            and value_of(said.get("second_label", said["label"])) != value_of(said["label"])
            and "final_label" not in said
        ]

    @property
    def entries(self) -> list[Entry]:
        return [{"item": name, **self.labels.get(name, {})} for name in self.record.rows]

    def enter(self, name: str, kind: str, label: str, remark: str) -> None:
        """A key pressed twice, or in a second tab, cannot overwrite a label."""
        said = self.labels.setdefault(name, {})
        if kind not in said:
            said |= {kind: label} | ({_REMARKS[kind]: remark} if remark else {})
            self.history.append((name, kind))

    def undo(self) -> str:
        """Takes back the last entry, and returns its remark."""
        if not self.history:
            return ""
        name, kind = self.history.pop()
        del self.labels[name][kind]
        return self.labels[name].pop(_REMARKS[kind], "")

    def skip_the_rest(self) -> None:
        for name in self.unlabelled:
            self.enter(name, "label", UNSURE, "skipped")

    def merge(self, sheet: list[Entry]) -> None:
        """A sheet is the first rater's unless it differs from their work, and else the second's."""
        filled = [entry for entry in sheet if "label" in entry]
        if len({entry["item"] for entry in filled}) < len(filled):
            raise InputError("That sheet labels an item twice. Give each rater's sheet alone.")
        if is_same_work(self.labels, filled):
            for entry in filled:
                given = {name: entry[name] for name in FIELDS if name in entry}
                self.labels[entry["item"]] = given | self.labels.get(entry["item"], {})
            return
        second = {
            name: {"label": said["second_label"]}
            for name, said in self.labels.items()
            if "second_label" in said
        }
        if not is_same_work(second, filled):
            raise InputError("Two raters' labels are in already. For more, use “From files”.")
        for entry in filled:
            self.labels.setdefault(entry["item"], {})["second_label"] = entry["label"]

    def columns(self) -> dict[str, list[str]]:
        """As a filled sheet."""
        entries = self.entries
        used = [f for f in FIELDS if f in ("label", "note") or any(f in e for e in entries)]
        return {f: [entry.get(f, "") for entry in entries] for f in ("item", *used)}
