"""Agreement by class, the items left unscored, and the disagreements, in words and charts."""

from judge_calibrator.document.blocks import Block, HeatMap, IntervalChart, Row, Sentence, Table
from judge_calibrator.document.numbers import counted, out_of, percent
from judge_calibrator.questions.agreement.abstention import Abstention
from judge_calibrator.questions.agreement.classes import ByClass
from judge_calibrator.questions.agreement.disagreements import Disagreements
from judge_calibrator.questions.agreement.judge_agreement import THIN_CLASS
from judge_calibrator.questions.agreement.tags import Tags
from judge_calibrator.spellings import listing
from judge_calibrator.study.study import Study

_TAGS_SHOWN = 12


def describe_classes(finding: ByClass, study: Study) -> list[Block]:
    rows = [
        Row(
            name,
            finding.agreement[name],
            out_of(counts[index], sum(counts)),
            flag="dead class" if name in finding.dead else "thin" * (0 < sum(counts) < THIN_CLASS),
        )
        for index, (name, counts) in enumerate(zip(finding.names, finding.confusion, strict=True))
    ]
    blocks: list[Block] = [
        HeatMap("Labels against verdicts; the diagonal agrees", finding.names, finding.confusion),
        IntervalChart("The judge agrees, by human label", rows, study.confidence, span=(0, 1)),
    ]
    if finding.dead:
        warning = (
            f"The judge never gets {listing(finding.dead)} right, which the overall agreement "
            "hides. Do not rely on it there: give its prompt "
            f"{'development ' * study.has_holdout}examples, or merge the class."
        )
        blocks.insert(0, Sentence(warning, "notice"))
    return blocks


def describe_abstention(finding: Abstention, study: Study) -> list[Block]:
    if not finding.unscored:
        return [Sentence("The judge gave a usable verdict on every item.")]
    rows = [
        Row(
            "Items decided",
            finding.decided,
            out_of(study.items.size - finding.unscored, study.items.size),
            "decided",
        ),
        Row(
            "Right, among those", finding.accuracy_among_decided, counted(finding.compared, "label")
        ),
    ]
    return [
        Sentence(
            f"{counted(finding.unscored, 'item has', 'items have')} no usable verdict. Such items "
            "are neither passes nor fails: the pass rate treats them as a group of their own, "
            "and agreement leaves them out. A judge can look accurate by skipping hard cases, "
            "so read these two together."
        ),
        IntervalChart("Deciding, and being right", rows, study.confidence),
    ]


def describe_disagreements(finding: Disagreements, study: Study) -> list[Block]:
    kind = "development item" if study.has_holdout and not study.is_holdout_open else "item"
    study = study.to_read
    said = f"The judge and the humans differ on {counted(finding.total, kind)}"
    if finding.omits_disputes:
        said += " on which the raters agree"
    if study.items.passing is None or not finding.total:
        return [Sentence(f"{said}.")]
    false_passes = counted(study.annotations.counts.fp, "false pass", "false passes")
    false_fails = counted(study.annotations.counts.fn, "false fail")
    return [
        Sentence(
            f"{said}, with {false_passes} and {false_fails}. "
            "A pattern among them points to a gap in the judge's prompt, or in the rubric."
        )
    ]


def describe_tags(finding: Tags, with_text: bool) -> list[Block]:
    found = [one for one in finding.counts if one.errors]
    if not found:
        hint = (
            "To count the ways in which the judge fails, put tags such as #made-up-fact in the "
            "notes on these items, and choose that column as the human's note."
        )
        return [Sentence(hint, "note")] * bool(finding.untagged)
    if not with_text:
        said = f"The notes on these items hold {counted(len(found), 'tag')}."
        return [Sentence(f"{said} To see the counts, include item text.", "note")]
    by_kind = found[0].false_passes is not None
    head = ["Tag", "Share of errors", "Errors", *["False passes", "False fails"] * by_kind]
    rows = [
        [
            f"#{one.tag}",
            percent(one.share),
            *(f"{n:,}" for n in (one.errors, one.false_passes, one.false_fails) if n is not None),
            f"{one.right:,} of {one.labelled:,}",
        ]
        for one in found[:_TAGS_SHOWN]
    ]
    notes = [f"{counted(finding.untagged, 'error has', 'errors have')} no tag."]
    if more := found[_TAGS_SHOWN:]:
        notes.append(f"The JSON has {counted(len(more), 'more tag')}.")
    if finding.is_weighted:
        notes.append(
            "The labels stand for unequal numbers of items, so the shares and the order are "
            "weighted to the whole run, and the counts are not."
        )
    notes.append("An item may have several tags, and the order of close shares may be chance.")
    return [
        Table("How the judge fails, the commonest way first", [*head, "Judged right"], rows),
        Sentence(" ".join(notes), "note"),
    ]
