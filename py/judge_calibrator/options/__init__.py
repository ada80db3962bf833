"""The options by group and by function, and their parsing. Nothing here imports NumPy."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from judge_calibrator.errors import InputError, did_you_mean
from judge_calibrator.options import declared
from judge_calibrator.options.numbers import Passes
from judge_calibrator.options.option import OPTIONS, TITLES, Option
from judge_calibrator.spellings import joined

__all__ = ["OPTIONS", "TITLES", "Option"]

Table = dict[str, Option]
Function = TypeVar("Function", bound=Callable[..., Any])
PERCENT_OR_COUNT = "percent_or_count"
"""The question that a run's passes settle by having a unit. With "_b" for a second system."""


def among(*classes: type) -> Table:
    """The options of these classes of keywords, in the order of the declarations."""
    # Since Python 3.14, asking for the annotations would evaluate them all again.
    names = {name for one in classes for name in vars(one)["__optional_keys__"]}
    return {name: option for name, option in OPTIONS.items() if name in names}


def group(key: str) -> Table:
    return {name: option for name, option in OPTIONS.items() if option.group == key}


def by_title(table: Table) -> dict[str, Table]:
    """A function's options in their groups. Where there are rules, those come together."""
    found: dict[str, Table] = {title: {} for title in TITLES.values()}
    for name, option in table.items():
        key = "rules" if name in RULES and "policy" in table else option.group
        # Without a policy, a rule is the question that a plan is to decide.
        found[TITLES["goals" if key == "rules" and "policy" not in table else key]][name] = option
    return {title: own for title, own in found.items() if own}


KEYWORDS = {
    "estimate": among(declared.Counts, declared.EstimateKeywords),
    "report": among(declared.ReportKeywords),
    "plan": among(declared.Counts, declared.PlanKeywords),
    "sample": among(declared.SampleKeywords),
    **dict.fromkeys(("gate", "history"), among(declared.Policy, declared.GateKeywords)),
}
"""What each function takes."""
COUNTS = tuple(group("counts"))
GUESSES = tuple(group("guesses"))
OF_ANY_PLAN = among(declared.Counts, declared.PlanOptions)
"""A plan's other keywords say how to read its files."""
COLUMNS = group("columns")
VALUES = group("values") | {"confirm": OPTIONS["confirm"]}
LAYOUT = group("layout")
PARTS = among(declared.Parts)
ARRANGEMENT = among(declared.Arrangement)
OF_SHEETS = among(declared.FilledSheets)
INFERENCE = among(declared.Inference, declared.Population, declared.Looks)
SECTIONS = among(declared.Sections)
RULES = among(declared.Rules)
ROLES = among(declared.Rows) | {"confirm": OPTIONS["confirm"]}
RUN_COLUMNS = tuple(among(declared.JudgeColumns, declared.ItemColumns))
RUN_VALUES = (*among(declared.Passing), "confirm")


def check_names(names: Iterable[str], known: Iterable[str], what: str = "keyword") -> None:
    known = list(known)
    for name in names:
        if name not in known:
            takers = [function for function, table in KEYWORDS.items() if name in table]
            hint = f" It is for {joined(takers)}." * bool(takers) + did_you_mean(name, known)
            raise InputError(f"There is no such {what} here.{hint}", str(name))


def parse(given: Mapping[str, Any], known: Mapping[str, Option] = OPTIONS) -> dict[str, Any]:
    """The value of each keyword that is not blank. Raises `InputError` for the first fault."""
    check_names(given, known)
    found, problems = _parse_each(given, lambda option, value: value)
    if problems:
        raise problems[0]
    return found


def from_form(
    entries: Mapping[str, object], names: Iterable[str]
) -> tuple[dict[str, Any], list[InputError]]:
    """Keywords from what the page's controls of these names hold, and every fault in them."""
    return _parse_each({n: entries[n] for n in names if n in entries}, Option.from_boxes)


def defaults(known: Mapping[str, Option]) -> dict[str, Any]:
    return {name: option.default for name, option in known.items()}


def documented(function: Function) -> Function:
    """Spells out its `**keywords` for `help` and `inspect.signature`, going by its name."""
    own, table = inspect.signature(function), KEYWORDS[function.__name__]
    named = {n: one for n, one in own.parameters.items() if one.kind is not one.VAR_KEYWORD}
    further = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
        for name, option in table.items()
        if name not in named
    ]
    vars(function)["__signature__"] = own.replace(parameters=[*named.values(), *further])
    lines = [f"    {name} ({one.unit.accepts}): {one.described}" for name, one in table.items()]
    function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Keywords:", *lines])
    return function


def _parse_each(
    given: Mapping[str, Any], prepare: Callable[[Option, Any], object]
) -> tuple[dict[str, Any], list[InputError]]:
    found: dict[str, Any] = {}
    problems = []
    # A run's passes come last, as they may be a share of its size.
    for name in sorted(given, key=lambda name: isinstance(OPTIONS[name].unit, Passes)):
        option = OPTIONS[name]
        try:
            value = prepare(option, given[name])
            if not isinstance(option.unit, Passes):
                value = option.parse(value)
            else:
                if option.unit.has_unit(value):
                    code = name.replace("run_passes", PERCENT_OR_COUNT)
                    found["confirm"] = (*found.get("confirm", ()), code)
                value = option.parse(value, found.get(name.replace("passes", "size"), 0))
        except InputError as problem:
            problems.append(problem)
        else:
            found |= {} if value is None else {name: value}
    return found, problems
