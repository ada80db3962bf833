"""The gate and the history, in blocks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from judge_calibrator.document import looks
from judge_calibrator.document.blocks import (
    Block,
    Bullets,
    IntervalChart,
    Row,
    Section,
    Sentence,
    Strong,
    Table,
    Text,
    refusal,
)
from judge_calibrator.document.numbers import (
    COEFFICIENT,
    PERCENT,
    POINTS,
    Unit,
    counted,
    level,
    percent,
)
from judge_calibrator.figures import Estimate, Question
from judge_calibrator.questions.outcomes.declared import FURTHER
from judge_calibrator.questions.outcomes.wording import unit_of
from judge_calibrator.release.gate import Source, Verdict
from judge_calibrator.release.history import PASSES_ON_ONE_SET, PLATEAU, Passes
from judge_calibrator.release.policy import spelled
from judge_calibrator.release.readiness_wording import describe_readiness
from judge_calibrator.release.reasons import rows_kept
from judge_calibrator.release.record import NOT_MEASURED, VERSIONS, Record
from judge_calibrator.release.rules import Rule, is_floor
from judge_calibrator.spellings import listing
from judge_calibrator.study.refusals import OPENED

_MEANINGS = {
    "pass": "The bar is met.",
    "fail": "Do not release: the bar is not met.",
    "inconclusive": "Do not release yet: nothing shows that the bar is met.",
}
_UNITS = {
    "min_kappa": COEFFICIENT,
    "max_regression": POINTS,
    "max_age_days": Unit(lambda days: f"{days:,.0f}", " days"),
}
_BARS_FROM = {
    "given": "The bar",
    "record": "No policy was given, so the bar is the one that the newest record keeps",
    "starter": "No policy was given or kept, so the bar is the starter policy's",
}
_NO_BAR = "The policy has rules only on change or age, which the history does not use."
_STOPS = {
    "same_labels": f"Stop: this is round {PASSES_ON_ONE_SET} or later on the same labels, so the "
    "judge is being fitted to them. Draw a fresh sample.",
    "cleared_twice": "Stop: the bar has been cleared twice running.",
    "plateau": f"Stop: two revisions in a row moved kappa by under {PLATEAU}. More of the same "
    "will not help; look at the rubric, or try another judge.",
}
_SHOWN = {
    "pass_rate": "True pass rate",
    "judge_rate": "What the judge reported",
    "specificity": "Bad responses caught",
    "sensitivity": "Good responses passed",
    "kappa": "Agreement beyond chance",
}


def gate(found: Verdict) -> Section:
    tally = {o: sum(rule.outcome == o for rule in found.rules) for o in _MEANINGS}
    lead = (
        Strong(f"{found.outcome.capitalize()}.", "gate"),
        f" {_MEANINGS[found.outcome]} Of {counted(len(found.rules), 'rule')}, {tally['pass']} "
        f"passed, {tally['fail']} failed and {tally['inconclusive']} could not be decided.",
    )
    interval = f"{level(found.confidence)} interval"
    wider = []
    if found.look > 1:
        interval = f"interval at look {found.look:,}"
        wider = [Sentence(looks.why_wider(found.look, found.confidence), "note")]
    head = ("Rule", "Result", "Bar", f"Measured ({interval})", "Why")
    worst_first = sorted(found.rules, key=lambda r: (r.outcome == "pass", r.outcome != "fail"))
    blocks = [
        Sentence(lead, "lead"),
        Bullets(list(_sources(found))),
        *(block for question in found.questions for block in refusal(question)),
        *(Sentence(note, "note") for note in found.notes),
        *wider,
        Table("Each rule, judged by its interval", head, [_row(r) for r in worst_first]),
    ]
    return Section("The gate", blocks, "gate")


def _sources(found: Verdict) -> Iterator[str]:
    yield f"Judged: {_source(found.judged) if found.judged else 'nothing yet'}."
    yield f"Baseline: {_source(found.baseline) if found.baseline else 'none'}."
    if found.vouched_by:
        yield f"For the judge's agreement with humans: {_source(found.vouched_by)}."


def _source(one: Source) -> str:
    if one.kind == "system":
        return f"the system {one.name}"
    facts = [
        f"judge {listing(one.judges)}" if one.judges else "",
        f"{counted(one.labels or 0, 'label')} in {counted(one.items or 0, 'item')}",
        rows_kept(one.where) if one.where else "",
        f"labelled on {one.date}" if one.date else "",
        *_versions(one.versions or {}, " "),
    ]
    return "the record " * (one.kind == "record") + f"{one.name} ({', '.join(filter(None, facts))})"


def _versions(versions: Mapping[str, str], gap: str) -> list[str]:
    return [f"{VERSIONS.get(name, name)}{gap}{version}" for name, version in versions.items()]


def _row(rule: Rule) -> tuple[Text, ...]:
    key = rule.rule.removeprefix("min_")
    unit = unit_of(key) if key in FURTHER else _UNITS.get(rule.rule, PERCENT)
    bar = f"{'at least' if is_floor(rule.rule) else 'at most'} {unit.write(rule.bar)}"
    outcome = rule.outcome if rule.outcome == "pass" else Strong(rule.outcome)
    why = "It waits on the question above." if isinstance(rule.figure, Question) else rule.reason
    return rule.subject, outcome, bar, unit.in_full(rule.figure), why


def history(found: Passes) -> list[Section]:
    record = _reopened(found.newest_record, found.expired)
    repeats: list[Block] = []
    if found.repeats:
        said = f"One measurement counts once, so these add no round: {', '.join(found.repeats)}."
        repeats.append(Sentence(said, "note"))
    if len(found.passes) == 1:
        return [replace(record, blocks=[*record.blocks, *repeats])]
    advice = _STOPS[found.stop[0]] if found.stop else "No stopping rule is met yet."
    bar = f"{_BARS_FROM[found.bar_from]}: {spelled(found.bar)}." if found.bar else _NO_BAR
    blocks: list[Block] = [Sentence(advice, "lead"), Sentence(bar, "note"), *repeats]
    blocks += [Sentence(said, "notice") for said in (*found.notes, *found.setbacks)]
    for criterion in found.passes[-1].kappa:
        blocks += _over_passes(found, criterion)
    return [Section("History", blocks, "history"), record]


def _over_passes(found: Passes, criterion: str) -> list[Block]:
    of = f" ({criterion})" * bool(criterion)
    names = list(dict.fromkeys(n for one in found.passes for n in one.classes.get(criterion, ())))
    rows, cells = [], []
    for number, one in enumerate(found.passes, 1):
        kappa, classes = one.kappa.get(criterion, NOT_MEASURED), one.classes.get(criterion, {})
        label = f"Round {number}" + ", cleared the bar" * one.cleared
        gated = [f"its gate: {one.outcome}"] if one.outcome else []
        gated += ["holdout opened"] * bool(one.holdout_opened)
        gated += [f"look {one.look:,}, so a wider interval"] * (one.look > 1)
        gated += [rows_kept(one.where)] * bool(one.where)
        detail = " · ".join([one.name, one.date, *one.versions.values(), *gated])
        rows.append(Row(label, kappa, detail, unit=COEFFICIENT))
        shares = (classes.get(name) for name in names)
        cells.append(
            (
                f"Round {number}",
                *(percent(f.value) if isinstance(f, Estimate) else "–" for f in shares),
            )
        )
    rows[-1] = replace(rows[-1], emphasis="main")
    chart = IntervalChart(f"Kappa{of}", rows, found.newest_record.confidence, COEFFICIENT)
    return [chart, Table(f"Agreement by human label{of}", ("When", *names), cells)]


def _reopened(record: Record, expired: Sequence[str]) -> Section:
    status = "This record has not expired."
    if expired:
        status = f"This record has expired. {' '.join(expired)} Calibrate again, on a fresh sample."
    blocks: list[Block] = [Sentence(status, "notice")]
    blocks += [Sentence(OPENED, "notice")] * bool(record.holdout_opened)
    if record.policy:
        outcome = f" Its outcome was {record.outcome}." if record.outcome else ""
        against = f" It went by {record.against.name}." if record.against else ""
        blocks.append(Sentence(f"Its policy: {spelled(record.policy)}.{outcome}{against}"))
    if record.look > 1:
        blocks.append(Sentence(looks.why_wider(record.look, record.confidence), "note"))
    if record.target == "this-run":
        blocks.append(Sentence("Its true rates are of that run's items only."))
    if record.where:
        blocks.append(Sentence(f"It is of {rows_kept(record.where)}."))
    if record.versions:
        blocks.append(Bullets(_versions(record.versions, ": ")))
    for criterion, found in record.criteria.items():
        if found.question:
            blocks += [Sentence(f"{criterion or 'It'} has a question, to answer with the rows.")]
            blocks += refusal(found.question)
            continue
        rows = [
            Row(
                label,
                found.figure(key),
                "of that set only" * (key in found.only_this_set),
                unit=COEFFICIENT if key == "kappa" else PERCENT,
            )
            for key, label in _SHOWN.items()
        ]
        title = f"{criterion or 'As measured then'}, on {counted(found.labels, 'label')}"
        blocks.append(IntervalChart(title, rows, record.confidence, span=(0, 1)))
        if found.readiness:
            blocks.append(
                Section(
                    f"Readiness then {criterion}".strip(),
                    describe_readiness(found.readiness),
                    folded=True,
                )
            )
    when = f"of {record.date}" if record.date else f"saved on {record.saved_on}"
    return Section(f"The record {record.name}, {when}", blocks, "record")
