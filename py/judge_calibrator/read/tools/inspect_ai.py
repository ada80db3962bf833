"""Inspect AI's logs, as .eval or .json."""

import json
import re
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

from msgspec import to_builtins

from judge_calibrator.read import limits
from judge_calibrator.read.source import Source
from judge_calibrator.read.tools.codes import IN_WORDS
from judge_calibrator.read.tools.export import (
    OTHER_SCORES,
    SYSTEM_FAILED,
    Export,
    Label,
    Output,
    Verdict,
    flat,
)
from judge_calibrator.read.tools.inspect_log import Log, Marks, Sample, Score, read_log

TOOL = "Inspect AI"
EXCLUDED = "an edit excluded the sample from scoring"

_GRADES = IN_WORDS[TOOL]
_CODE_SCORER = re.compile(r"(includes|match|pattern|answer|exact|f1|choice|math)\d*")
_NO_VERDICT = ("grader_failed", "scoring_failed", "excluded", "zeroed")
_UNCHANGED = "UNCHANGED"
_LONGEST_TEXT = 5_000
_ROOM_FOR_TRANSCRIPTS = 50 * limits.MB


def from_document(source: Source) -> Export:
    log, samples = read_log(source)
    export, row, invalidated, excluded, failed = Export(TOOL), 0, 0, 0, 0
    unedited: list[Output] = []
    transcripts = _Transcripts()
    for row, sample in enumerate(samples, 1):
        invalidated += bool(sample.invalidation)
        scores = sample.scores or {}
        gone = {name: score for name, score in scores.items() if _is_excluded(score)}
        output = _output(row, sample, log, gone)
        unedited.append(_output(row, sample, log, ()) if gone else output)
        of_judges = [score for name, score in gone.items() if not _CODE_SCORER.fullmatch(name)]
        is_gone = bool(gone) and len(gone) == len(scores)
        excluded += is_gone or bool(of_judges)
        failed += any(map(_was_failed, of_judges))
        if is_gone:
            export.leave_out(row, EXCLUDED)
        else:
            export.outputs.append(output)
            transcripts.add(output, sample)
    if not row:
        raise limits.Unreadable("this Inspect log has no samples. Run it with samples logged.")
    criteria = dict.fromkeys(v.criterion for output in export.outputs for v in output.verdicts)
    for output in export.outputs:
        scored = {verdict.criterion for verdict in output.verdicts}
        error = None if output.unjudged else "No score was made."
        missing = [criterion for criterion in criteria if criterion not in scored]
        output.verdicts += [Verdict(criterion, error=error) for criterion in missing]
        output.unjudged = output.unjudged if missing else None
    transcripts.finish(export)
    export.caveats += _unfinished(log, row)
    if invalidated:
        export.caveats.append(f"Samples marked invalid are still counted: {invalidated:,}.")
    if excluded:
        export.earlier = partial(Export, TOOL, unedited, caveats=list(export.caveats))
        export.caveats.append(
            f"Edits excluded {excluded:,} of {row:,} samples, here as in Inspect's own figures. "
            f"The judge had failed {failed:,} of them."
        )
    return export


class _Transcripts:
    """Kept where the input and output do not say it all, as far as there is room."""

    def __init__(self) -> None:
        self._size = self._dropped = 0

    def add(self, output: Output, sample: Sample) -> None:
        said = [message.content for message in sample.messages or ()]
        if not said or said in ([output.input], [output.input, output.output]):
            return
        if self._size < _ROOM_FOR_TRANSCRIPTS:
            text = json.dumps(to_builtins(sample.messages), ensure_ascii=False)
            self._size += len(text)
        else:
            self._dropped += 1
            text = f"(The log is too large to keep this transcript.)\n\n{output.input or ''}"
        output.background["conversation"] = text

    def finish(self, export: Export) -> None:
        for output in export.outputs if self._size else ():
            output.background.setdefault("conversation", output.input)
        if self._dropped:
            export.notes.append(
                f"Only the first {_ROOM_FOR_TRANSCRIPTS // limits.MB} MB of transcripts are kept "
                f"for reading. Samples without theirs: {self._dropped:,}."
            )


def _unfinished(log: Log, logged: int) -> Iterator[str]:
    if (planned := log.planned) and logged < planned:
        ended = "The log has only" if log.status == "success" else "The run stopped after"
        yield f"{ended} {logged:,} of {planned:,} samples. The others may well differ."
    elif log.status != "success":
        yield f'The run did not finish: its status is "{log.status}".'


def _was_failed(score: Score) -> bool:
    original = _story(score)[0]
    return bool(original and original.value in ("I", "N", 0) and not _error(original))


def _output(row: int, sample: Sample, log: Log, excluded: Collection[str]) -> Output:
    own = {name: _short(cell) for name, cell in flat(sample.metadata or {}, "metadata.").items()}
    texts = _short(_question(sample.input)), _short(sample.output.completion)
    fields = {"task": log.eval.task} | own
    output = Output([row], str(sample.id), log.eval.model, sample.epoch, *texts, fields)
    output.unjudged = _why_unjudged(sample)
    for scorer, score in (sample.scores or {}).items():
        if scorer in excluded:
            output.unjudged = "an edit excluded the score"
        else:
            _add_score(output, scorer, score, log.eval.grader(scorer))
    return output


def _why_unjudged(sample: Sample) -> str | None:
    """An error is the judge's only if a scorer had begun."""
    if not sample.error:
        return None
    if sample.error.message.startswith("CancelledError"):
        return "the run was stopped"
    was_scoring = any(event.type == "scorer" for event in sample.events)
    return (
        None if was_scoring or (not sample.events and sample.output.completion) else SYSTEM_FAILED
    )


def _add_score(output: Output, scorer: str, score: Score, model: str) -> None:
    original, edits = _story(score)
    if original and _CODE_SCORER.fullmatch(scorer):
        output.fields |= {OTHER_SCORES + name: value for name, value in _values(scorer, original)}
    elif original:
        said = None, _short(original.explanation), _error(original), model
        output.verdicts += [Verdict(n, value, "", *said) for n, value in _values(scorer, original)]
    if edits:
        by = edits[-1].provenance
        author, note = (by.author, by.reason) if by else ("", None)
        # Inspect counts a 1 or a True as it counts a C.
        is_graded = original and str(original.value) in _GRADES
        for name, value in _values(scorer, edits[-1]):
            meant = _GRADES["C" if value else "I"] if is_graded and value in (0, 1) else value
            output.labels.append(Label(name, meant, author, override=True, note=note))


def _story(score: Score) -> tuple[Score | None, list[Score]]:
    """The scorer's own score, unless an edit added this one, and the edits that set a value."""
    if not score.history:
        return score, []
    first, *later = score.history
    # An edit need not name its author, but only an edit leaves fields unchanged.
    was_added = first.provenance or not later or _UNCHANGED in (first.metadata, first.explanation)
    edits = score.history if was_added else later
    return None if was_added else first, [edit for edit in edits if edit.value != _UNCHANGED]


def _is_excluded(score: Score) -> bool:
    edits = _story(score)[1]
    return bool(edits) and edits[-1].value is None


def _values(scorer: str, score: Score) -> Iterator[tuple[str, Any]]:
    """A score that is a dict has a criterion for each key."""
    for name, value in flat({scorer: score.value}).items():
        yield name, _GRADES.get(value, value) if isinstance(value, str) else value


def _error(score: Score) -> str | None:
    # Older versions store an unreadable reply as incorrect, and only this wording tells.
    if (score.explanation or "").startswith("Grade not found"):
        return "Grade not found."
    if score.reason in _NO_VERDICT:
        return score.reason
    if isinstance(score.metadata, Marks) and score.metadata.unscored_reason:
        return str(score.metadata.unscored_reason)
    return "The score is empty." if score.value is None else None


def _question(given: Any) -> Any:
    """Of a list of messages, the last."""
    content = given[-1].get("content") if isinstance(given, list) and given else given
    if isinstance(content, list):
        return " ".join(part.get("text", "") for part in content)
    return content


def _short(value: Any) -> Any:
    """Fixtures can be most of a log. The codes of saved draws cover the text as it is cut here."""
    if isinstance(value, list | dict):
        value = str(value)
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        return value[:_LONGEST_TEXT] + "…"
    return value
