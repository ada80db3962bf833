"""The ways to settle a question about the data."""

import shlex
from collections.abc import Iterable, Mapping
from typing import Any


class Answer(dict[str, Any]):
    """Keywords that settle a question, in place of any of the same name. None leaves one out."""

    def __init__(self, label: str, /, **keywords: Any) -> None:
        super().__init__(keywords)
        self.label = label
        """What the user would be saying, in plain words."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Answer, (self.label,), None, None, iter(self.items())

    @property
    def options(self) -> str:
        """The keywords as the command takes them."""
        dropped = [f"(without {option(name)})" for name, given in self.items() if given is None]
        return " ".join(filter(None, [for_the_shell(as_options(self)), *dropped]))


def option(keyword: str) -> str:
    return f"--{keyword.replace('_', '-')}"


def as_options(keywords: Mapping[str, Any]) -> list[str]:
    words = []
    for name, given in keywords.items():
        words += [option(name)] * (given is True)
        for value in () if given is True else listed(given):
            words += [f"{option(name)}={value}"] if value[:1] == "-" else [option(name), value]
    return words


def for_the_shell(words: Iterable[str]) -> str:
    """One line to paste. What a terminal would act on, or hide, is written as $'\\x1b'."""
    return " ".join(shlex.quote(word) if word.isprintable() else _escaped(word) for word in words)


def _escaped(word: str) -> str:
    def spelled(letter: str) -> str:
        if letter.isprintable() and letter not in "\\'!":
            return letter
        errors = "surrogateescape" if "\udc80" <= letter <= "\udcff" else "surrogatepass"
        return "".join(f"\\x{byte:02x}" for byte in letter.encode(errors=errors))

    return f"$'{''.join(map(spelled, word))}'"


def listed(given: object) -> list[str]:
    """A keyword's values, whether it has none, one or several."""
    if isinstance(given, Mapping):
        return [f"{key}={value}" for key, value in given.items()]
    several = given if isinstance(given, list | tuple) else [given]
    return [str(one) for one in several if one not in (None, "")]
