"""The gate and the history, under the report's Release tab or for records alone."""

from collections.abc import Mapping

from judge_calibrator.analysis.release import policy
from judge_calibrator.analysis.report.readiness import VERSIONS
from judge_calibrator.api.files import Report
from judge_calibrator.api.release import gate, history
from judge_calibrator.errors import InputError
from judge_calibrator.render import html
from judge_calibrator.render.markup import Markup, join, tag
from judge_calibrator.views.controls import button
from judge_calibrator.views.files.form import Form
from judge_calibrator.views.files.results import question

TAB = "Release"


def policy_box() -> Markup:
    """It stays put while typing, and shows when marked."""
    hint = "min_pass_rate = 0.8\nmin_kappa = 0.6"
    return tag(
        "div.options.policy",
        tag(
            "label.field",
            tag("span", "Your bar for release, a rule a line (TOML). Set it before you look."),
            tag("textarea", name="policy", rows=3, placeholder=hint),
        ),
        button("Use the starter policy", "starter", kind="quiet"),
        tag("i", data_region="options-policy", hidden=True),
    )


def starter(form: Form) -> str:
    """Nothing typed is lost: it is kept beneath, as comments."""
    typed = [line for line in form.one("policy").splitlines() if line not in policy.STARTER]
    return policy.STARTER + "".join(f"# {line}\n" for line in typed)


def verdicts(report: Report | None, records: Mapping[str, str], form: Form) -> Markup:
    evidence = [report, *records] if report and records else report or list(records)
    versions = form.keywords(VERSIONS)
    parts, rules = [], {}
    try:
        if written := policy.parse(form.one("policy")):
            parts.append(html.fragment(gate(evidence, written, **versions).document().sections))
            rules = written
    except InputError as problem:
        parts.append(question(problem))
    if records:
        parts.append(html.fragment(history(evidence, rules, **versions).document().sections))
    save = (
        button("Save record", "save-record"),
        tag("small", "Figures only. Drop it here later to reopen or compare."),
    )
    return join(tag("div.topic", parts), report is not None and tag("div.actions", save))
