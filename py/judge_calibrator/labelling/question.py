"""The question that a draw is to decide. It is stated before any label is seen, and then stays."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from judge_calibrator.answers import Answer
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.batch import MAX_BATCH
from judge_calibrator.labelling.record import STATED, DrawRecord
from judge_calibrator.labelling.run import Run
from judge_calibrator.spellings import fold, listing, quote

_WITHOUT_QUESTION, _FOR_EACH_SYSTEM, _FEWEST_CLUSTERS = 200, 25, 10


def systems_of(run: Run) -> list[str]:
    """Those that a question may compare. Empty if there are not several."""
    system = run.items.system
    names = [system.names[code] for code in sorted({*system.codes.tolist()})] if system else []
    return names if len(names) > 1 else []


def stated(run: Run, record: DrawRecord, chosen: Mapping[str, Any]) -> DrawRecord:
    """The record of a first batch, with what these parsed keywords ask."""
    question = {name: chosen[name] for name in STATED if name in chosen}
    if question and any(one.sides for one in run.criteria.values()):
        raise InputError("A choice between two responses has no pass rate.", next(iter(question)))
    if "baseline" in question and "max_regression" not in question:
        raise InputError("This does nothing without max_regression.", "baseline")
    if "max_regression" in question:
        question["baseline"] = _baseline(run, question.get("baseline"))
    target = chosen.get("target", "system" if question else None)
    return replace(record, question=question, target=target)


def _baseline(run: Run, name: str | None) -> str:
    if not (systems := systems_of(run)):
        problem = "A draw can compare only systems that are both in the run."
        raise InputError(problem, "max_regression", see=["system"])
    same = [one for one in systems if one == name]
    if same := same or [one for one in systems if name and fold(one) == fold(name)]:
        return same[0]
    problem = f"{quote(name)} is no system in the run. " if name else ""
    answers = [Answer(f"Compare with {quote(one)}", baseline=one) for one in systems[:8]]
    raise InputError(f"{problem}Name one of {listing(systems)}.", "baseline", answers)


def check_unchanged(record: DrawRecord, given: Mapping[str, Any]) -> None:
    """A question that is picked after seeing labels can be picked to be clear."""
    kept = {**record.question, "target": record.target or "system"}
    for name in (*STATED, "target"):
        if name in given and fold(str(given[name])) != fold(str(kept.get(name))):
            was = f"is {kept[name]}" if name in kept else "was not stated"
            raise InputError(
                f"This {was} in the draw's record, and a draw's question is fixed with its first "
                "batch. Leave it out, or start another draw.",
                name,
                [Answer("Keep to the draw's record", **{name: None})],
            )


def default_size(run: Run, record: DrawRecord) -> int:
    """A question may be clear after any batch, so its batches are small."""
    if not record.question:
        return _WITHOUT_QUESTION
    items = _FOR_EACH_SYSTEM * max(1, len(systems_of(run)))
    return min(MAX_BATCH, max(items, math.ceil(_FEWEST_CLUSTERS * run.unit_sizes.mean())))
