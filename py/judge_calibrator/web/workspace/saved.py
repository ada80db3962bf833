"""Choices as a file of settings or a policy, which the command and the library take too."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from judge_calibrator import options, stored
from judge_calibrator.api.drawn import without_labels
from judge_calibrator.api.tuned import EXAMPLES, of_examples
from judge_calibrator.errors import InputError
from judge_calibrator.options import COLUMNS, settings
from judge_calibrator.read.source import unfenced
from judge_calibrator.release.policy import parsed
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web.protocol import Request
from judge_calibrator.web.workspace import rules
from judge_calibrator.web.workspace.file_cache import File, Loaded
from judge_calibrator.web.workspace.form import as_keywords, in_boxes
from judge_calibrator.web.workspace.state import FOR_ANY_DATA, State
from judge_calibrator.web.workspace.tuning import add_fingerprints

NAME = "judge-settings.toml"
_DRAW = options.group("draw")
_LINKED = {"plan": options.group("goals") | options.group("labour"), "draw": ["size"]}
"""What is saved of each group of typed boxes."""


def text(request: Request, state: State, keywords: Mapping[str, Any], loaded: Loaded) -> str:
    """From the report's `keywords`, with the policy and the choices for plans and draws."""
    given = as_keywords({**keywords, **state.form.keywords(_DRAW)})
    if loaded.drawn[1]:  # The record supplied these, and the next run will lack its columns.
        given = without_labels(given)
    for group, names in _LINKED.items():
        typed, problems = options.from_form(request.entries(group), names)
        if problems:
            label = options.OPTIONS[str(problems[0].field)].label
            raise InputError(f"Mend “{label}” first. {problems[0].problem}")
        given |= typed
    return settings.dumps(given | {"policy": rules.written(state.form) or None})


def take(file: File, request: Request, state: State) -> Markup:
    """Returns what to tell the user, where the list of files does not show it."""
    try:
        if stored.kind_of(file.path) == EXAMPLES:
            add_fingerprints(state, of_examples(file.path, "its first line"))
            return join()
        content = unfenced(Path(file.path).read_bytes())
        if file.kind_of_toml == "policy":
            return _take_policy(file, content, state)
        _take_settings(file, settings.loads(content), request, state)
    except OSError:
        raise InputError(f"{file.name} cannot be read. Add it again.") from None
    except InputError as problem:
        named = f"{problem.field}: " * (problem.field in options.RULES)
        raise InputError(f"{file.name} was not opened. {named}{problem.problem}") from None
    return join()


def _take_policy(file: File, content: bytes, state: State) -> Markup:
    """As it was written, with its comments. Any settings that were opened stay."""
    parsed(settings.parse_toml(content, "policy"))
    lines = settings.decoded(content).strip().splitlines()
    state.put(rules.replaced(state.form, "".join(f"{line}\n" for line in lines)))
    said = f"{file.name} is now the policy. A report's “Release” tab checks its rules."
    return tag("p.note", said, role="status")


def _take_settings(file: File, given: dict[str, Any], request: Request, state: State) -> None:
    """What holds for any data takes effect at once. The rest waits for `apply`."""
    policy = given.pop("policy", {})
    if not isinstance(policy, Mapping):
        raise InputError("Its policy is in another file. Delete that line, and add both files.")
    add_fingerprints(state, {"tuned_on": given.pop("tuned_on", None)})
    # Item text leaves the page only for someone who ticks the box.
    boxes = in_boxes({name: given[name] for name in given if name != "include_text"})
    for group, names in _LINKED.items():
        request.enter(group, {name: "".join(boxes.pop(name)) for name in names if name in boxes})
    values = {name: boxes[name] for name in (*options.KEYWORDS["report"], *_DRAW) if name in boxes}
    if policy:
        state.put(rules.replaced(state.form, settings.toml(policy)))
    state.put({name: values.pop(name) for name in FOR_ANY_DATA if name in values})
    state.settings = {"file": file.key, "values": values}
    state.choices.settings = []


def apply(state: State, loaded: Loaded) -> None:
    """Settings that name columns stand alone, as in the command: nothing is left to a proposal."""
    values = state.settings["values"]
    if loaded.drawn[1]:
        values = in_boxes(without_labels(as_keywords(values)) | {"criteria": None, "join": None})
    if values.keys() & COLUMNS:
        state.start_afresh()
        with suppress(InputError):  # The report names the fault, beside its control.
            state.put(in_boxes(loaded.implied({n: values[n] for n in COLUMNS if n in values})))
    state.put(values)
    state.choices.settings = state.settings["file"]
