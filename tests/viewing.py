"""Drives a view as the page's script does, without a browser."""

import itertools
import json
from functools import cache
from html.parser import HTMLParser
from importlib import import_module

from judge_calibrator.web import respond

_file_numbers = itertools.count()


class _Controls(HTMLParser):
    """The values that a region's selects and checkboxes would submit, and its buttons."""

    def __init__(self, markup):
        super().__init__()
        self.fields, self.buttons, self._button = [], [], None
        self.groups, self._within = {}, [None]
        self.leads_to, self.choices = {}, {}
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        if "name" in found:
            self.groups[found["name"]] = self._within[-1]
        if tag != "input":
            self._within.append(found.get("data-linked", self._within[-1]))
        if tag == "select":
            self.name = found["name"]
        elif tag == "option" and "selected" in found:
            self.fields.append((self.name, found["value"]))
        elif tag == "input" and "checked" in found:
            self.fields.append((found["name"], found.get("value", "on")))
        elif tag == "button" and "data-action" in found and "disabled" not in found:
            self._button = (found["data-action"], found.get("value", ""))
            self.leads_to[self._button] = found.get("data-show")
            if self._button[0] == "label" and "aria-keyshortcuts" in found:
                self.choices[json.loads(found["value"])[2]] = found["value"]
        elif tag == "button" and "data-show" in found:
            self._button = ("show", found["data-show"])

    def handle_endtag(self, tag):
        self._within.pop()

    def handle_data(self, text):
        if self._button:
            self.buttons.append((text, *self._button))
        self._button = None


class View:
    """One tab of the page. `go` changes the view in it, and `reload` keeps what a browser would."""

    def __init__(self, name, folder):
        self.name, self.folder = name, folder
        self.linked, self.state, self.kept, self.can_store = {}, {}, {}, True
        self.files, self.regions, self.fields = {}, {}, {}
        self.effects, self.invalid, self.shown, self.reveal = [], [], [], ""

    @property
    def html(self):
        return "".join(self.regions.values())

    @property
    def stored(self):
        """The text of the only draw that is kept. Tabs of one browser share `kept`."""
        (text,) = self.kept.values() or [""]
        return text

    @stored.setter
    def stored(self, text):
        (name,) = self.kept or ["label"]
        self.kept[name] = text

    @property
    def typed(self):
        """What the boxes outside the regions show."""
        own = {name: self.linked.get(key) for name, key in _links(self.name).items()}
        return self.fields | {name: text for name, text in own.items() if text is not None}

    def go(self, name):
        self.name, self.regions = name, {}
        return self.send()

    def reload(self):
        self.files = {}
        return self.go(self.name)

    def add(self, name, text):
        path = self.folder / str(next(_file_numbers))
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        self.files[str(path)] = name
        return self.send(added=[str(path)])

    def enter(self, **values):
        """A list fills several controls of one name."""
        links = _links(self.name)
        self.linked |= {links[name]: text for name, text in values.items() if name in links}
        edits = {name: given for name, given in values.items() if name not in links}
        return self.send(edits={n: v if isinstance(v, list) else [v] for n, v in edits.items()})

    def type(self, name, text):
        for end in range(1, len(text) + 1):
            self.enter(**{name: text[:end]})
        return self

    def press(self, words):
        """The first button whose text holds these words."""
        text, action, value = next(b for b in self.buttons() if words in b[0])
        if action == "show":
            return self.go(value)
        onward = _Controls(self.html).leads_to[action, value]
        self.send(action, value, name=text)
        return self.go(onward) if onward else self

    def choices(self):
        """On the workbench, the value of each label's button for the active criterion."""
        return _Controls(self.html).choices

    def label(self, word):
        return self.send("label", self.choices()[word])

    def buttons(self):
        """The text, action and value of each."""
        return _Controls(self.html).buttons

    def answers(self):
        return [(b[0], b[2]) for b in self.buttons() if b[1] == "answer"]

    def shows(self, name):
        """What the controls of this name display."""
        drawn = [value for field, value in _Controls(self.html).fields if field == name]
        return list(filter(None, drawn or [self.typed.get(name)] * (name in _fixed(self.name))))

    def send(self, action="change", value="", name="", **more):
        request = {
            "view": self.name,
            "event": {"action": action, "name": name, "value": value},
            "typed": self.linked,
            "files": self.files,
            "state": self.state,
            "stored": self.kept,
            "can_store": self.can_store,
        }
        reply = json.loads(respond(json.dumps(request | more), lambda share: None))
        self.linked = reply.pop("typed")
        self.regions |= reply.pop("regions")
        vars(self).update(reply)
        for effect in reply["effects"]:
            if effect["kind"] == "drop-file":
                del self.files[effect["path"]]
            elif effect["kind"] == "store":
                self.kept[effect["name"]] = effect["text"]
                if not effect["text"]:
                    del self.kept[effect["name"]]
            elif effect["kind"] == "add-file":
                self.add(effect["name"], effect["text"])
        return self


@cache
def _fixed(view):
    """The controls that are never redrawn, each with the group under which links carry it."""
    parts = import_module(f"judge_calibrator.web.{view}").page_parts()
    return _Controls("".join(parts.values())).groups


def _links(view):
    return {name: f"{group}.{name}" for name, group in _fixed(view).items() if group}
