"""The parts of an Inspect AI log that are read, from .eval or .json."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from judge_calibrator.read import limits
from judge_calibrator.read.source import Source
from judge_calibrator.read.tools.parsing import decode


class Marks(Struct):
    unscored_reason: Any = None


class _Author(Struct):
    author: str = ""
    reason: str | None = None


class Score(Struct):
    """A score, or an entry of its history."""

    value: Any = None
    explanation: str | None = None
    reason: str | None = None
    metadata: Marks | str | None = None
    provenance: _Author | None = None
    history: list["Score"] = []


class _Reply(Struct):
    completion: str = ""


class Message(Struct, omit_defaults=True, gc=False):
    """Without the model's name, which a rater must not see."""

    role: Any = None
    content: Any = None
    tool_calls: Any = None
    tool_call_id: Any = None
    function: Any = None
    error: Any = None


class _Error(Struct):
    message: str = ""


class _Event(Struct, gc=False):
    type: str | None = None


class Sample(Struct):
    id: int | str
    epoch: int = 1
    input: Any = None
    messages: list[Message] | None = None
    output: _Reply = field(default_factory=_Reply)
    scores: dict[str, Score] | None = None
    metadata: dict[str, Any] | None = None
    error: _Error | None = None
    events: list[_Event] = []
    invalidation: _Author | None = None


class _Dataset(Struct):
    samples: int | None = None
    sample_ids: list[Any] | None = None


class _Config(Struct):
    epochs: int | None = None
    limit: Any = None
    sample_id: Any = None


class _Run(Struct):
    task: str = ""
    model: str = ""
    dataset: _Dataset = field(default_factory=_Dataset)
    config: _Config = field(default_factory=_Config)
    scorers: list[dict[str, Any]] | None = None
    model_roles: dict[str, Any] | None = None

    def grader(self, scorer: str) -> str:
        """Inspect's own graders use the model given, or that of their role, or the one tested."""
        named = (
            one.get("options") or {} for one in self.scorers or () if one.get("name") == scorer
        )
        if (options := next(named, None)) is None:
            return ""
        given = options.get("model")
        if not given and scorer.startswith("model_graded"):
            given = (self.model_roles or {}).get(options.get("model_role", "grader")) or self.model
        models = given if isinstance(given, list) else [given or ""]
        return ", ".join(str(m.get("model", "") if isinstance(m, dict) else m) for m in models)


class _Results(Struct):
    total_samples: int | None = None


class Log(Struct):
    eval: _Run
    status: str = "started"
    total_samples: int | None = None
    results: _Results | None = None
    samples: list[Sample] | None = None

    @property
    def planned(self) -> int | None:
        """How many samples the run was to have, counting each epoch."""
        dataset, config = self.eval.dataset, self.eval.config
        whole = None if config.limit or config.sample_id else dataset.samples
        items = len(dataset.sample_ids or ()) or whole
        counted = self.total_samples or (self.results.total_samples if self.results else None)
        return counted or (items and items * (config.epochs or 1))


def read_log(source: Source) -> tuple[Log, Iterator[Sample]]:
    if source.data.startswith(b"PK"):
        return _from_archive(source)
    source.progress(0.2)
    log = decode(source.data, Log)
    source.progress(0.9)
    return log, iter(log.samples or ())


def _from_archive(source: Source) -> tuple[Log, Iterator[Sample]]:
    from judge_calibrator.read.tools.eval_archive import Archive

    archive = Archive(source.data)
    # Only the samples' own members show edits: the summaries pass them off as verdicts.
    names = [name for name in archive.members if re.fullmatch(r"samples/.+_epoch_\d+\.json", name)]
    if not names and any(name.endswith("/sample.json") for name in archive.members):
        raise limits.Unreadable("this Inspect log is in chunks. Give the log it was made from.")
    limits.check_rows(len(names))

    def samples() -> Iterator[Sample]:
        for done, name in enumerate(names):
            if done % (len(names) // 100 + 1) == 0:
                source.progress(done / len(names))
            yield decode(archive.read(name), Sample)

    header = "header.json" if "header.json" in archive.members else "_journal/start.json"
    return decode(archive.read(header), Log), samples()
