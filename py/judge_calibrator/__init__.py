"""The true pass rate behind an LLM judge's verdicts, from a few human labels."""

from importlib import import_module
from typing import TYPE_CHECKING

from judge_calibrator.answers import Answer
from judge_calibrator.api.counts import Result, estimate, pass_rate
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Estimate, Figure, Question, Refusal

if TYPE_CHECKING:
    from judge_calibrator.api.files import Report, report
    from judge_calibrator.api.plan import Plan, plan
    from judge_calibrator.api.release import Gate, History, gate, history
    from judge_calibrator.api.sample import Sample, sample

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

_LOADED_LATER = {
    "report": "files",
    "plan": "plan",
    "sample": "sample",
    "gate": "release",
    "history": "release",
}


def __getattr__(name: str) -> object:
    """Loads the rest on first use, so that the calculator starts without it."""
    if name in __all__:
        return getattr(import_module(f"{__name__}.api.{_LOADED_LATER[name.lower()]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
