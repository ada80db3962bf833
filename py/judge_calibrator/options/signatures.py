"""What `help` and `inspect.signature` show of a function that takes `**keywords`."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from judge_calibrator.options import KEYWORDS

Function = TypeVar("Function", bound=Callable[..., Any])


def documented(function: Function) -> Function:
    """Spells out the keywords that are declared for the function of this name."""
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
