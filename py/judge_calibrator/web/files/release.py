"""The gate and the history, under the report's Release tab or for records alone."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from judge_calibrator.api.evidence import Named, read
from judge_calibrator.api.files import Report
from judge_calibrator.api.release import Gate, History, gate, history
from judge_calibrator.errors import InputError
from judge_calibrator.options import RULES
from judge_calibrator.release import policy
from judge_calibrator.release.record import VERSIONS
from judge_calibrator.render import html
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.spellings import numbered
from judge_calibrator.web import forms
from judge_calibrator.web.controls import button, fields, row
from judge_calibrator.web.files.results import question, slices_of
from judge_calibrator.web.workspace import Workspace, rules
from judge_calibrator.web.workspace.form import Form


def policy_box() -> Markup:
    """It stays put while typing."""
    hint = "min_pass_rate = 0.8\nmin_kappa = 0.6"
    boxes = dict(rules.BOXES)
    return tag(
        "div.options.policy",
        tag(
            "label.field",
            tag("span", "Your bar for release, a rule a line (TOML). Set it before you look."),
            tag("textarea", name="policy", rows=3, placeholder=hint),
        ),
        button("Use the starter policy", "starter", kind="quiet"),
        fields([boxes.pop("baseline")]),
        forms.fold("Or set rules one by one", fields(boxes.values())),
        data_when="policy",
        hidden=True,
    )


def verdicts(report: Report | None, space: Workspace) -> Markup:
    records, form = space.records, space.state.form
    evidence, keywords = _given(report, records, form)
    parts = []
    for name, offered in _names(report, records).items():
        box = rules.BOXES[name]
        chosen = form.every(box.name)
        listed = bool(offered or chosen) and row(box, chosen, offered)
        space.reply.regions[f"option-{box.name}"] = join(listed)
    try:
        written = rules.written(form) or None
        if written:
            policy.Policy.of(written)
            parts.append(_shown(lambda: gate(evidence, written, **keywords)))
        elif (report and report.decision) or (
            not report and len(records) == 1 and read(_named(records)[0]).policy
        ):
            parts.append(_shown(lambda: gate(evidence, **keywords)))
        if records:
            parts.append(_shown(lambda: history(evidence, written, **keywords)))
    except InputError as problem:
        parts.append(_asked(problem))
        space.reply.invalid = [problem.field or ""]
    save = (
        button("Save record", "save-record"),
        tag("small", "Figures, policy and outcome. Drop it here later to reopen or compare."),
    )
    shown = list(dict.fromkeys(parts))
    return join(tag("div.topic", shown), report is not None and tag("div.actions", save))


def _names(report: Report | None, records: Mapping[str, str]) -> dict[str, list[str]]:
    """What each of `rules.LISTS` can name: in the run, or without one, in the records."""
    names: dict[str, list[str]] = {name: [] for name in rules.LISTS}
    for findings in report.criteria.values() if report else ():
        items = findings.study.items
        names["baseline"] += items.system.names if items.system else ()
        names["trusted_class"] += items.classes.names
        names["critical_slice"] += slices_of(items)
    for file in [] if report else _named(records):
        with suppress(InputError):
            for found in read(file).criteria.values():
                names["baseline"] += found.systems or ()
                names["trusted_class"] += found.classes
                names["critical_slice"] += found.slices
    return names


def record_json(report: Report, records: Mapping[str, str], form: Form) -> str:
    """A gate that cannot run, as for want of a first baseline, does not stop the saving."""
    evidence, keywords = _given(report, records, form)
    record = report.record
    with suppress(InputError):
        written = rules.written(form) or record.policy or {}
        record = replace(record, policy=policy.Policy.of(written).written())
        return gate(evidence, written, **keywords).record_json()
    return record.to_json()


def _given(
    report: Report | None, records: Mapping[str, str], form: Form
) -> tuple[object, dict[str, Any]]:
    files = _named(records)
    keywords = form.keywords([*VERSIONS, "date", "confirm"])
    # A choice lapses with the file that it names.
    for key in ("baseline",) if report else policy.CHOICES:
        if form.one(key) in map(str, files):
            keywords[key] = form.one(key)
    return [report, *files] if report and files else report or files, keywords


def _named(records: Mapping[str, str]) -> list[Named]:
    """Every download is called the same, so namesakes are numbered."""
    names: dict[str, str] = {}
    for path, name in records.items():
        names[next(one for one in numbered(name) if one not in names)] = path
    return [Named(path, name) for name, path in names.items()]


def _shown(work: Callable[[], Gate | History]) -> Markup:
    try:
        return html.fragment(work().document().sections)
    except InputError as problem:
        return _asked(problem)


def _asked(problem: InputError) -> Markup:
    """A rule has no control of its own to point to, so the message names it."""
    if problem.field in RULES:
        problem = InputError(f"In {problem}", problem.field, problem.answers)
    return question(problem)
