"""Drives a view as the page's script does, without a browser."""

import itertools
import json
from html.parser import HTMLParser

from judge_calibrator.web import respond

_file_numbers = itertools.count()


class _Controls(HTMLParser):
    """The values that a region's selects and checkboxes would submit, and its buttons."""

    def __init__(self, markup):
        super().__init__()
        self.fields, self.buttons, self._button = [], [], None
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        if tag == "select":
            self.name = found["name"]
        elif tag == "option" and "selected" in found:
            self.fields.append((self.name, found["value"]))
        elif tag == "input" and "checked" in found:
            self.fields.append((found["name"], found.get("value", "on")))
        elif tag == "input" and found.get("type") == "hidden":
            self.fields.append((found["name"], ""))
        elif tag == "button" and "data-action" in found:
            self._button = (found["data-action"], found.get("value", ""))

    def handle_data(self, text):
        if self._button:
            self.buttons.append((text, *self._button))
        self._button = None


class View:
    def __init__(self, name, folder):
        self.name, self.folder = name, folder
        self.files, self.state, self.regions, self.typed = {}, {}, {}, {}
        self.effects, self.invalid, self.stored, self.can_store = [], [], "", True

    @property
    def html(self):
        return "".join(self.regions.values())

    def add(self, name, text):
        path = self.folder / str(next(_file_numbers))
        path.write_bytes(text.encode())
        self.files[str(path)] = name
        return self.send()

    def enter(self, **values):
        """Typed values stay as they are; a select holds its choice only if Python redraws it so."""
        drawn = {name for name, _ in _Controls(self.html).fields}
        self.typed |= {name: value for name, value in values.items() if name not in drawn}
        return self.send(chosen={name: value for name, value in values.items() if name in drawn})

    def type(self, name, text):
        for end in range(1, len(text) + 1):
            self.enter(**{name: text[:end]})
        return self

    def press(self, words):
        """The first button whose text holds these words."""
        text, action, value = next(b for b in _Controls(self.html).buttons if words in b[0])
        return self.send(action, value, name=text)

    def hand_over(self):
        """The view that the last reply opened."""
        (handed,) = (dict(one) for one in self.effects if one["kind"] == "hand-over")
        del handed["kind"]
        other, events = View(handed.pop("to"), self.folder), json.loads(handed.pop("events"))
        other.files = dict(self.files)
        other.send()
        for name, text in handed.items():
            other.add(name, text)
        for event in events:
            other.send(**event)
        return other

    def answers(self):
        return [(b[0], b[2]) for b in _Controls(self.html).buttons if b[1] == "answer"]

    def shows(self, name):
        """What the controls of this name display."""
        fields = [*_Controls(self.html).fields, *self.typed.items()]
        return [value for field, value in fields if field == name and value]

    def send(self, action="change", value="", chosen=(), name=""):
        """A list in `chosen` fills several controls of one name."""
        drawn = [field for field in _Controls(self.html).fields if field[0] not in chosen]
        for field, given in dict(chosen).items():
            drawn += [(field, one) for one in (given if isinstance(given, list) else [given])]
        request = {
            "view": self.name,
            "event": {"action": action, "name": name, "value": value},
            "fields": [*drawn, *self.typed.items()],
            "files": self.files,
            "state": self.state,
            "stored": self.stored,
            "can_store": self.can_store,
        }
        reply = json.loads(respond(json.dumps(request), lambda share: None))
        self.state, self.effects, self.invalid = reply["state"], reply["effects"], reply["invalid"]
        self.regions |= reply["regions"]
        drawn = {name for name, _ in _Controls(self.html).fields}
        self.typed |= {name: v for name, v in reply["fields"].items() if name not in drawn}
        for effect in reply["effects"]:
            if effect["kind"] == "drop-file":
                del self.files[effect["path"]]
            elif effect["kind"] == "store":
                self.stored = effect["text"]
            elif effect["kind"] == "add-file":
                self.add(effect["name"], effect["text"])
        return self
