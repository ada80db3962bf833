"""The controls that state a question before the first batch."""

from dataclasses import replace
from typing import Any

from judge_calibrator import options
from judge_calibrator.errors import InputError
from judge_calibrator.labelling.question import systems_of
from judge_calibrator.labelling.run import Run
from judge_calibrator.options.declared import TARGETS
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.web.controls import field, select
from judge_calibrator.web.workspace.form import Form, as_keywords

# Under names of their own, as the report and the gate have these keywords too.
_BOXES = {
    name: replace(options.OPTIONS[name], name=f"ask-{name}", label=label, example=example)
    for name, label, example in (
        ("min_pass_rate", "Is the true pass rate at least", "such as 80"),
        ("max_regression", "Is any drop at most", "such as 3"),
    )
}
_BASELINE, _TARGET = "ask-baseline", "ask-target"


def controls(run: Run, form: Form) -> Markup:
    if any(one.sides for one in run.criteria.values()):
        return join()
    rate, drop = (field(box, value=form.one(box.name)) for box in _BOXES.values())
    systems = systems_of(run)
    baselines = [("", "choose one"), *((name, name) for name in systems)]
    targets = [("", TARGETS["system"]), ("this-run", TARGETS["this-run"])]

    def chooser(label: str, name: str, choices: list[tuple[str, str]]) -> Markup:
        own = select(name, choices, form.one(name))
        return tag("div", tag("label.field", tag("span", label), own))

    return tag(
        "details.asking",
        tag("summary", "State a question, and stop once it is clear"),
        tag(
            "p.note",
            "You then label small batches until it is decided. Without one, a batch has 200 items.",
        ),
        tag(
            "div.fields",
            rate,
            chooser("The rate is of", _TARGET, targets),
            bool(systems) and [drop, chooser("From the system", _BASELINE, baselines)],
        ),
        data_key="asking",
        open=any(map(form.one, (_TARGET, *(box.name for box in _BOXES.values())))),
    )


def keywords(run: Run, form: Form) -> dict[str, Any]:
    """From those of the controls that are on show."""
    if any(one.sides for one in run.criteria.values()):
        return {}
    shown = ["min_pass_rate", *["max_regression"] * bool(systems_of(run))]
    entered = {name: text for name in shown if (text := form.one(_BOXES[name].name))}
    try:
        found = options.parse(as_keywords(entered))
    except InputError as problem:
        box = _BOXES[str(problem.field)]
        raise InputError(f"In “{box.label}”: {problem.problem}", box.name) from None
    baseline = form.one(_BASELINE) if form.one(_BASELINE) in systems_of(run) else None
    if baseline and "max_regression" not in found:
        wanted = "Say how large a drop from the baseline is allowed, or choose no baseline."
        raise InputError(wanted, _BOXES["max_regression"].name)
    if "max_regression" in found and not baseline:
        raise InputError("Choose the baseline system, which the others are held to.", _BASELINE)
    return found | {"baseline": baseline, "target": form.one(_TARGET) or None}
