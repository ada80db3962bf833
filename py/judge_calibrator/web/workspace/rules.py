"""The policy: its text, and the boxes whose rules add to it as the command's options do."""

from dataclasses import replace
from typing import Any

from judge_calibrator import options
from judge_calibrator.errors import InputError
from judge_calibrator.options import units
from judge_calibrator.release import policy
from judge_calibrator.web.workspace.form import Form, as_keywords

LISTS = {
    "baseline": units.Name(control="system"),
    "trusted_class": units.Name(control="class", repeats=True),
    "critical_slice": units.Name(control="slice", repeats=True),
}
"""The rules that name something in the data."""
# Under names of their own, as one of them is also a goal for the threshold.
BOXES = {
    name: replace(option, name=f"rule-{name}", unit=LISTS.get(name, option.unit))
    for name, option in options.RULES.items()
    if name != "candidate"
}


def written(form: Form) -> dict[str, Any]:
    entered = {name: form.every(box.name) for name, box in BOXES.items() if form.one(box.name)}
    picked = {name: entered.pop(name) for name in LISTS if name in entered}
    try:
        added = options.parse(as_keywords(entered) | picked)
    except InputError as problem:
        box = BOXES[str(problem.field)]
        raise InputError(f"{box.label}: {problem.problem}", box.name) from None
    return policy.combined(policy.parsed(policy.parse(form.one("policy"))), added)[0]


def replaced(form: Form, text: str) -> dict[str, str | None]:
    """Nothing that was typed is lost: it is kept beneath the new policy, as comments."""
    typed = form.one("policy").splitlines()
    boxes = {box.label: "; ".join(form.every(box.name)) for box in BOXES.values()}
    typed += [f"{label}: {entered}" for label, entered in boxes.items() if entered]
    kept = [f"# {line.removeprefix('# ')}\n" for line in typed if line not in text.splitlines()]
    return {box.name: None for box in BOXES.values()} | {"policy": text + "".join(kept)}
