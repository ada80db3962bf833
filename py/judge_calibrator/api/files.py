"""The report on files: from rows of verdicts and labels to everything known about the judge."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Unpack

from judge_calibrator import options, stored
from judge_calibrator.answers import listed
from judge_calibrator.api import earlier
from judge_calibrator.api.drawn import (
    arranged_further,
    as_drawn,
    bring_back,
    placed,
    recorded_layout,
    without_labels,
)
from judge_calibrator.api.findings import Findings
from judge_calibrator.api.formats import FORMAT_VERSION, Presentable
from judge_calibrator.api.sources import Sources, load_tables, with_earlier_file
from judge_calibrator.api.sources.proposal import Settled, carried_on, settled
from judge_calibrator.api.tuned import save_examples, with_tuning, without_examples
from judge_calibrator.data.arrange import with_implied
from judge_calibrator.data.model import Dataset
from judge_calibrator.data.roles import Roles
from judge_calibrator.document import background
from judge_calibrator.document.blocks import Document, Section
from judge_calibrator.errors import InputError
from judge_calibrator.figures import MaybeNone, Refusal, to_plain
from judge_calibrator.labelling.record import KIND as DRAW
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.options import documented, tuning, units
from judge_calibrator.options.declared import ReportKeywords
from judge_calibrator.options.settings import split
from judge_calibrator.questions import account, rows_wording
from judge_calibrator.questions.agreement.judge_agreement import Agreement
from judge_calibrator.questions.listing import check_tag
from judge_calibrator.questions.outcomes import breakdown
from judge_calibrator.questions.outcomes.breakdown import Outcomes
from judge_calibrator.questions.rate.calibration import RATES
from judge_calibrator.read import Table
from judge_calibrator.read.folders import Member, opened
from judge_calibrator.spellings import fold, listing
from judge_calibrator.study import identity, whole_file
from judge_calibrator.study.sampling import Sampling
from judge_calibrator.study.settings import Settings
from judge_calibrator.study.study import Study

if TYPE_CHECKING:
    from judge_calibrator.release.decision import Decision
    from judge_calibrator.release.record import Record

Chosen = str | int | Collection[str | int] | None
_Read = dict[str, list[Table]]
"""By the parts chosen, the tables, so that trying an answer reads no file again."""
_SEVERAL = Refusal(
    "several_criteria", "Criteria are never blended. Each has its own figures, under `criteria`."
)


ReportTable = Literal[
    "criteria",
    "systems",
    "gaps",
    "slices",
    "classes",
    "raters",
    "disputes",
    "disagreements",
    "tags",
    "revision",
    "revised_items",
    "judges",
    "judge_pairs",
    "as_a_rater",
    "out_of_sample",
    "readiness",
    "outcomes",
    "outcome_gaps",
]
_OF_A_CRITERION = {
    "criteria": "pass_rate,judge_rate,human_only,agreement,agreement_scope",
    "systems": "systems.{system}",
    "gaps": "gaps",
    "slices": "slices.{column}.{slice}",
    "classes": "classes.agreement.{class}",
    "raters": "raters.pairs",
    "disputes": "raters.listing",
    "disagreements": "disagreements.listing",
    "tags": "disagreements.tags",
    "revision": "revision.fixed,broken,still_wrong,change,beyond_chance,specificity,sensitivity",
    "revised_items": "revision.listing",
    "judges": "judges.{judge}",
    "judge_pairs": "judge_pairs",
    "as_a_rater": "as_a_rater.{name}",
    "out_of_sample": "out_of_sample.{judge}",
    "readiness": "readiness",
}


def _of_outcomes(*parts: str) -> str:
    holders = ("criteria.{criterion}.outcomes", "_across_criteria")
    return " ".join(f"{holder}.{{outcome}}.{part}" for holder in holders for part in parts)


class Report(Findings, Presentable[ReportTable]):
    """What `report` returns. A section is None where the data cannot support it.

    With several criteria, everything but `rows` is under `criteria[name]`, and each table has a
    column `criterion`.
    """

    _TAKES_FILES: ClassVar = True
    TABLES: ClassVar = {
        **{name: f"criteria.{{criterion}}.{path}" for name, path in _OF_A_CRITERION.items()},
        "outcomes": _of_outcomes("overall", "systems.{system}", "slices.{column}.{slice}"),
        "outcome_gaps": _of_outcomes("gaps"),
    }

    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        proposed: Sequence[str] = (),
        draws: Sequence[str | PathLike[str]] = (),
    ) -> None:
        self._dataset, self._settings, self._draws = dataset, settings, draws
        self.proposed = proposed
        studies = whole_file.studies_of(dataset, settings)
        self._several: dict[str, Findings] = {}
        if len(studies) == 1:
            super().__init__(*studies.values())
        else:
            self._several = {name: Findings(study) for name, study in studies.items()}
            self.pass_rate = self.judge_rate = self.human_only = _SEVERAL
            self.plain_ppi = self.rogan_gladen = _SEVERAL
            self.agreement = Agreement.refused(_SEVERAL)

    @property
    def study(self) -> Study:
        if self._several:
            raise AttributeError("With several criteria, this is under criteria[name].")
        return self._study

    @property
    def criteria(self) -> Mapping[str, Findings]:
        """By name, each with the figures and sections above. Without a column for it, it is ""."""
        return self._several or dict.fromkeys(self._dataset.criteria, self)

    def __repr__(self) -> str:
        if self._several:
            return f"Report(criteria={list(self._several)})"
        return super().__repr__()

    def at_look(self, look: int) -> "Report":
        settings = replace(self._settings, look=look)
        return Report(self._dataset, settings, self.proposed, self._draws)

    @cached_property
    def decision(self) -> "Decision | MaybeNone":
        """For a draw that was made to decide a question: whether it is clear yet, and how."""
        if not self._settings.question:
            return None
        from judge_calibrator.release.decision import decide

        return decide(self._settings.question, self.record)

    def opening(self) -> list[Section]:
        if not self.decision:
            return []
        from judge_calibrator.release import decision_wording

        return [decision_wording.describe(self.decision)]

    @cached_property
    def rows(self) -> account.RowAccount:
        """What became of every row, and how the values were read."""
        return self.account(self._settings.include_text)

    @cached_property
    def outcomes(self) -> Outcomes:
        """Besides passing, each overall, by system, between systems and by slice.

        With one criterion, "mean_score". With several, "all_pass": the share of items that pass
        every one.
        """
        if not self._several:
            return super().outcomes
        return breakdown.across_criteria({name: one.study for name, one in self.criteria.items()})

    @property
    def _across_criteria(self) -> Outcomes:
        return self.outcomes if self._several else {}

    def account(self, with_text: bool) -> account.RowAccount:
        studies = [findings.study for findings in self.criteria.values()]
        return account.account(self._dataset, studies, with_text)

    def overview(self) -> list[Section]:
        if not self._several:
            return []
        from judge_calibrator.questions.outcomes import wording as outcomes_wording
        from judge_calibrator.questions.rate import criteria_wording

        spanning = outcomes_wording.across_criteria(self.outcomes, self._settings)
        return [criteria_wording.describe(self.criteria), *spanning]

    def document(self) -> Document:
        sections = [*self.opening(), rows_wording.describe_account(self.rows), *self.overview()]
        appendix = []
        if not self._several:
            sections, appendix = sections + self.sections(), self.arithmetic()
        else:
            sections += [Section(f"Criterion: {k}", f.sections()) for k, f in self.criteria.items()]
        return Document("LLM judge report", sections, [*appendix, *background.SECTIONS])

    def to_dict(self) -> dict[str, Any]:
        """The same as `--format json`."""
        decision = {"decision": to_plain(self.decision)} if self.decision else {}
        opening = {"format_version": FORMAT_VERSION, **decision, "rows": to_plain(self.rows)}
        found = {name: Findings.to_dict(findings) for name, findings in self.criteria.items()}
        if len(found) == 1:
            return opening | found.popitem()[1]
        return (
            opening
            | dict.fromkeys(RATES, to_plain(_SEVERAL))
            | {"criteria": found, "outcomes": to_plain(self.outcomes)}
        )

    @cached_property
    def record(self) -> "Record":
        """What a gate checks, and what `record_json` saves."""
        from judge_calibrator.release import measure

        return measure.of_report(
            self._dataset, self._settings, self.criteria, self._across_criteria
        )

    def record_json(self) -> str:
        """A small record for `gate` and `history`. It holds no item text."""
        return self.record.to_json()

    @property
    def tuning(self) -> dict[str, Any]:
        """The keywords in force on what the judge was tuned on, to give to later reports."""
        return tuning.merged(self._settings.options)

    def examples_markdown(self, example: Chosen = None, only_criterion: str | None = None) -> str:
        """Development errors, with their text, to paste into the judge's prompt.

        `example` has ids, "row=12" or "#tag"; without it, up to 20 of each criterion are taken.
        Give the saved file with the data of later reports, which then leave its split out.
        """
        from judge_calibrator.api import examples

        return examples.as_markdown(*self._examples(example, only_criterion))

    def examples_jsonl(self, example: Chosen = None, only_criterion: str | None = None) -> str:
        """The same as JSON Lines."""
        from judge_calibrator.api import examples

        return examples.as_jsonl(*self._examples(example, only_criterion))

    def save_examples(
        self, path: str | PathLike[str], example: Chosen = None, only_criterion: str | None = None
    ) -> list[Path]:
        """As .md or .jsonl. Returns the draw's records among the data that now note it too."""
        makers = {".md": self.examples_markdown, ".jsonl": self.examples_jsonl}
        if not (make := makers.get(Path(path).suffix.lower())):
            raise InputError("Give a path that ends in .md or .jsonl.", "examples")
        text = make(example, only_criterion)
        return save_examples(Path(path), text, self._draws, self.tuning | self.fingerprints())

    def _examples(
        self, example: Chosen, criterion: str | None
    ) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        from judge_calibrator.api import examples

        studies = {name: self.criteria[name].study for name in self._criteria_named(criterion)}
        return examples.chosen(studies, units.texts(example)), self.fingerprints()

    def fingerprints(self) -> dict[str, Any]:
        """`tuned_on` for all development labels: leaving out errors alone would flatter a judge."""
        marks = [
            mark
            for one in self.criteria.values()
            if (own := one.study.development)
            for mark in identity.fingerprints(own.items, self._settings.drawn_here)
        ]
        return tuning.merged({"tuned_on": [*marks, *self.tuning.get("tuned_on", ())]})

    def _criteria_named(self, criterion: str | None) -> list[str]:
        chosen = [name for name in self.criteria if not criterion or fold(name) == fold(criterion)]
        if not chosen:
            raise InputError(f"The criteria are {listing(self.criteria)}.", "only_criterion")
        return chosen

    def disagreements_csv(
        self,
        only_criterion: str | None = None,
        only_class: str | None = None,
        only_slice: str | None = None,
        only_tag: str | None = None,
    ) -> str:
        """Every item on which the judge and the humans differ, safe to open in a spreadsheet.

        `only_class` is a human label, `only_slice` a slice's value or COLUMN=VALUE, and `only_tag`
        a tag in the notes.
        """
        return self.items_csv("disagreements", only_criterion, only_class, only_slice, only_tag)

    def disputes_csv(
        self,
        only_criterion: str | None = None,
        only_class: str | None = None,
        only_slice: str | None = None,
        only_tag: str | None = None,
    ) -> str:
        """Every item that the raters leave to adjudicate, filtered in the same way."""
        return self.items_csv("raters", only_criterion, only_class, only_slice, only_tag)

    def revision_csv(
        self,
        only_criterion: str | None = None,
        only_class: str | None = None,
        only_slice: str | None = None,
        only_tag: str | None = None,
    ) -> str:
        """Every item that a revision broke, left wrong or fixed, filtered in the same way."""
        if not any(one.study.items.before for one in self.criteria.values()):
            raise InputError("this needs the judge's earlier verdicts.", "revision", see=["before"])
        return self.items_csv("revision", only_criterion, only_class, only_slice, only_tag)

    def items_csv(
        self,
        key: str,
        criterion: str | None,
        human_class: str | None,
        in_slice: str | None,
        tag: str | None = None,
        kind: str | None = None,
    ) -> str:
        """The list of any section that has one."""
        from judge_calibrator.render.spreadsheet import spreadsheet

        chosen = self._criteria_named(criterion)
        if tag:
            studies = (one.study.to_read for one in self.criteria.values())
            lists = (self.criteria[name].listing(key) for name in chosen)
            check_tag(tag, [*studies, *(one.study for one in lists if one)])
        rows: list[dict[str, str]] = []
        for name in chosen:
            if (items := self.criteria[name].listing(key)) is not None:
                opening = {"criterion": name} if name else {}
                rows += [
                    opening | record for record in items.only(human_class, in_slice, tag, kind)
                ]
        names = dict.fromkeys(name for row in rows for name in row) or ["row"]
        return spreadsheet({name: [row.get(name, "") for row in rows] for name in names})


@documented
def report(data: object, **keywords: Unpack[ReportKeywords]) -> Report:
    """Report on a judge from rows of its verdicts and some human labels.

    Args:
        data: A file, a folder, a dict of columns, a list of dicts or a DataFrame; or several.
        **keywords: The columns' roles, what passes, `sampling` and each section's options. A
            tool's export or a draw's record brings its own, and each one given replaces its own.
            If neither side is named, the columns are taken from the headings.

    Raises:
        InputError: For a file that cannot be read, or keywords that do not fit it, or headings
            that leave several readings; its `answers` then hold each. Values that could mean
            two things give a `Question` in place of the figures.

    Example:
        >>> rows = {"verdict": ["pass"] * 8 + ["fail"] * 2, "label": [1, 0] + [None] * 7 + [0]}
        >>> report(rows, human="label", judge="verdict", sampling="random").pass_rate.value
        0.4
    """
    given, saved = split("report", keywords)
    options.parse(saved | given)  # A slip shows before any file is read.
    data = opened(with_earlier_file(data, listed((saved | given).get("before"))))
    read: _Read = {}
    try:
        return _report(data, given, saved, read)
    except InputError as error:
        raise carried_on(error, lambda one: _report(data, {**given, **one}, saved, read)) from None


def _report(data: object, given: dict[str, Any], saved: dict[str, Any], read: _Read) -> Report:
    chosen = options.parse(saved | given)
    data, tuned = without_examples(data)
    paths, rest = stored.among(data, DRAW)
    records, others = stored.among(rest, "record")
    if records and not (others and all(isinstance(one, Member) for one in records)):
        raise InputError("A saved record holds no rows to report on. Give it to history or gate.")
    draws = [DrawRecord.read(path) for path in paths]
    if (parts := repr([chosen.get(name) for name in options.PARTS])) not in read:
        read[parts] = load_tables(
            others if records else rest if draws else data, recorded_layout(draws) | chosen
        )
    tables, drawn = bring_back(placed(read[parts]), draws, chosen)
    tables, implied = arranged_further(tables, draws, chosen)
    if drawn and saved.get("human") != drawn["human"]:
        saved = without_labels(saved)
    roles, settings = parse_keywords(drawn | with_implied(saved | given, implied))
    where = dict.fromkeys([*recorded_layout(draws).get("where", ()), *settings.where])
    settings = with_tuning(replace(settings, where=[*where]), *tuned, *(d.tuning for d in draws))
    proposed = Settled() if drawn else settled(tables, roles)
    with proposed.explaining():
        tables, roles = proposed.applied(tables, roles)
        sources = Sources.of(tables, roles)
        sources, roles = sources.revised(sources.roles(roles), bool(drawn))
        settings = as_drawn(draws, drawn, roles, settings)
        settings = replace(settings, overridden=sources.overridden(roles))
        dataset = proposed.told(sources.dataset(roles))
        if "earlier" in chosen:
            dataset = earlier.with_earlier(dataset, earlier.read(chosen["earlier"], chosen), chosen)
        return Report(dataset, settings, proposed.notes, paths)


def parse_keywords(keywords: Mapping[str, Any]) -> tuple[Roles, Settings]:
    given = options.parse(keywords, options.KEYWORDS["report"])
    roles = Roles.parse(**{name: given[name] for name in options.ROLES if name in given})
    return roles, Settings(
        Sampling(given.get("sampling", "")),
        **{
            name: given[name]
            for name in ("confidence", "target", "look", "shares", "include_text", "where")
            if name in given
        },
        options={name: given[name] for name in options.SECTIONS if name in given},
    )
