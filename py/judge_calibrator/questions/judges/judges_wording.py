"""Which judge to use, and the charts that compare them."""

from collections.abc import Callable, Sequence

from judge_calibrator.document.blocks import Block, IntervalChart, Row, Section, Sentence
from judge_calibrator.document.numbers import COEFFICIENT, PERCENT, Unit, counted, out_of
from judge_calibrator.figures import Estimate, Figure
from judge_calibrator.options import group
from judge_calibrator.questions.agreement import pass_fail_wording
from judge_calibrator.questions.judges import lineup
from judge_calibrator.questions.judges.judges import Judge, Judges
from judge_calibrator.spellings import joined
from judge_calibrator.study.study import Study

TITLE = "Which judge should I use?"
TOPIC = "Judges"
HINT = "A second judge: which is better, and which is the cheapest that will do."


def _basis(judge: Judge) -> str:
    unscored = f", {judge.unscored:,} more unscored"
    return counted(judge.items, "label") + unscored * (judge.unscored > 0)


# Each chart's title and unit, and what its figure rests on.
_CHARTS: dict[str, tuple[str, Unit, Callable[[Judge], str]]] = {
    "kappa": ("Agreement beyond chance (kappa)", COEFFICIENT, _basis),
    "weighted_kappa": ("With credit for near misses (weighted kappa)", COEFFICIENT, _basis),
    "specificity": (
        "Bad responses caught (specificity)",
        PERCENT,
        lambda judge: out_of(judge.counts.tn, judge.counts.bad),
    ),
    "sensitivity": (
        "Good responses passed (sensitivity)",
        PERCENT,
        lambda judge: out_of(judge.counts.tp, judge.counts.good),
    ),
}


def describe(finding: Judges, study: Study) -> list[Block]:
    best = [name for name in study.items.judges if not finding[name].losses]
    beaten = len(best) < len(study.items.judges)

    def chart(title: str, unit: Unit, cells: Sequence[tuple[Figure | None, str]]) -> list[Block]:
        rows = [
            Row(name, found, basis, "", unit, "main" if beaten and name in best else "plain")
            for name, (found, basis) in zip(finding, cells, strict=True)
            if found
        ]
        shown = any(isinstance(row.figure, Estimate) for row in rows)
        return [IntervalChart(title, rows, study.confidence, unit)] if shown else []

    blocks: list[Block] = [
        Sentence(_verdict(finding, study, best), "lead"),
        *_cautions(finding, study, best),
    ]
    for key, (title, unit, basis) in _CHARTS.items():
        blocks += chart(
            title, unit, [(getattr(one.agreement, key), basis(one)) for one in finding.values()]
        )
    blocks.append(Sentence(_closing(study), "note"))
    if rates := chart("True pass rate", PERCENT, [(j.pass_rate, "") for j in finding.values()]):
        why = "Each uses one judge alone for the same rate. A better judge pins it down closer."
        title = "The true pass rate, corrected through each judge"
        blocks.append(Section(title, [Sentence(why), *rates], folded=True))
    return blocks


def _cautions(finding: Judges, study: Study, best: Sequence[str]) -> list[Block]:
    blocks = pass_fail_wording.scope_notice(study.audit.scope)
    for name in study.items.judges:
        if (why := finding[name].refusal) and not study.audit.refusal:
            said = f"Going by {name}: {why.reason} Check how the labels were chosen."
            blocks.append(Sentence(said, "notice"))
    caught = {
        name: found
        for name in study.items.judges
        if isinstance(found := finding[name].agreement.specificity, Estimate)
    }
    if leaders := [caught[name].high or 0 for name in best if name in caught]:
        strictest = max(caught, key=lambda name: caught[name].value)
        if (caught[strictest].low or 0) > max(leaders):
            said = f"But {strictest} catches more bad responses, which may matter more to you."
            blocks.insert(0, Sentence(said))
    return blocks


def _verdict(finding: Judges, study: Study, best: Sequence[str]) -> str:
    others = [name for name in study.items.judges if name not in best]
    if not (best and others):
        return "Cannot tell yet which judge is right most often. More labels would tell more."
    if len(best) > 1:
        return (
            f"Choose between {joined(best)}: these labels cannot tell them apart. "
            f"{'Each of the rest' if others[1:] else 'The other judge'} is clearly wrong more "
            "often than a rival."
        )
    if finding[best[0]].wins < len(others):
        return f"The one judge that no other clearly beats is {best[0]}."
    rivals = "every other judge" if others[1:] else others[0]
    return f"The best judge is {best[0]}: it agrees with the humans more often than {rivals}."


def _closing(study: Study) -> str:
    said = (
        f"The row “{lineup.panel_name(study)}” puts all the judges to a vote. A tied vote is "
        "unscored, and leaving out such hard items flatters any judge."
    )
    if study.settings.options.keys() & group("judges"):
        return said
    return (
        f"{said} Give tokens, prices and a least kappa or recall to find the cheapest that will do."
    )
