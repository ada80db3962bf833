"""The true pass rate behind an LLM judge's verdicts, from a few human labels."""

from importlib import import_module
from typing import TYPE_CHECKING

from judge_calibrator.answers import Answer
from judge_calibrator.errors import InputError, did_you_mean
from judge_calibrator.figures import Estimate, Figure, Question, Refusal, RefusalError

__all__ = [
    "Answer",
    "Estimate",
    "Figure",
    "Gate",
    "History",
    "InputError",
    "Plan",
    "Question",
    "Refusal",
    "RefusalError",
    "Report",
    "Result",
    "Sample",
    "estimate",
    "gate",
    "history",
    "pass_rate",
    "plan",
    "report",
    "sample",
]

if TYPE_CHECKING:
    from judge_calibrator.api.counts import Result, estimate, pass_rate
    from judge_calibrator.api.files import Report, report
    from judge_calibrator.api.plan import Plan, plan
    from judge_calibrator.api.release import Gate, History, gate, history
    from judge_calibrator.api.sample import Sample, sample
else:
    # Hidden from type checkers, which would otherwise take any name to exist.
    _MODULES = {
        **dict.fromkeys(("Result", "estimate", "pass_rate"), "counts"),
        **dict.fromkeys(("Report", "report"), "files"),
        **dict.fromkeys(("Plan", "plan"), "plan"),
        **dict.fromkeys(("Gate", "History", "gate", "history"), "release"),
        **dict.fromkeys(("Sample", "sample"), "sample"),
    }

    def __getattr__(name: str) -> object:
        """Loads each function on first use, so that nothing waits for what it does not need."""
        if name not in _MODULES:
            hint = did_you_mean(name, __all__) if name[:1] != "_" else ""
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}.{hint}")
        globals()[name] = getattr(import_module(f"{__name__}.api.{_MODULES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, *(name for name in globals() if name.startswith("__"))]
