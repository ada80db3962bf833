"""The question that was stated with a draw, in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from judge_calibrator.document.numbers import level

_KINDS = ("min_pass_rate", "max_regression")


def asked(question: Mapping[str, Any], systems: Sequence[str], target: str | None) -> str:
    claims = (claim(kind, question, systems, target, True) for kind in _KINDS if kind in question)
    return f"The question is whether {', and '.join(claims)}."


def claim(
    kind: str, question: Mapping[str, Any], systems: Sequence[str], target: str | None, is_met: bool
) -> str:
    here, bar = " on this run's items" * (target == "this-run"), level(question[kind])
    baseline = question.get("baseline")
    others = [name for name in systems if name != baseline]
    who = others[0] if len(others) == 1 else "every other system" if is_met else "another system"
    if kind == "min_pass_rate":
        whose = ", over all systems together" * bool(systems)
        if baseline:
            whose = f" overall {'and' if is_met else 'or'} for {who}"
        return f"the true pass rate{here} is {'at least' if is_met else 'below'} {bar}{whose}"
    drop = bar.removesuffix("%")
    if drop == "0":
        return f"{who} is {'no ' * is_met}worse than {baseline}{here}"
    drop += " point" if drop == "1" else " points"
    return f"{who} is {'no ' * is_met}more than {drop} worse than {baseline}{here}"
