"""The report on files: from rows of verdicts and labels to everything known about the judge."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Unpack

from judge_calibrator import options, stored
from judge_calibrator.api.drawn import as_drawn, bring_back, without_labels
from judge_calibrator.api.findings import Findings
from judge_calibrator.api.formats import FORMAT_VERSION, Presentable
from judge_calibrator.api.sources import Sources, load_tables
from judge_calibrator.data.model import Dataset
from judge_calibrator.data.roles import Roles
from judge_calibrator.data.spellings import fold, listing
from judge_calibrator.document import background
from judge_calibrator.document.blocks import Document, Section
from judge_calibrator.errors import InputError
from judge_calibrator.figures import Refusal, to_plain
from judge_calibrator.labelling.record import KIND as DRAW
from judge_calibrator.labelling.record import DrawRecord
from judge_calibrator.options.declared import ReportKeywords
from judge_calibrator.options.settings import split
from judge_calibrator.options.signatures import documented
from judge_calibrator.questions import account, account_wording
from judge_calibrator.questions.agreement.pass_fail import Agreement
from judge_calibrator.questions.rate import criteria_wording
from judge_calibrator.questions.rate.calibration import RATES
from judge_calibrator.questions.sections import SECTION_KEYS
from judge_calibrator.release import measure
from judge_calibrator.release.record import KIND as RECORD
from judge_calibrator.release.record import Record
from judge_calibrator.render.spreadsheet import spreadsheet
from judge_calibrator.study import whole_file
from judge_calibrator.study.sampling import Sampling
from judge_calibrator.study.settings import Settings

_SEVERAL = Refusal(
    "several_criteria", "Criteria are never blended. Each has its own figures, under `criteria`."
)


class Report(Presentable):
    """What `report` returns.

    It has `rows`, the figures of `estimate`'s result, and an attribute for each section (None where
    the data cannot support it). With several criteria, those are under `criteria[name]`.
    """

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self._dataset, self._settings = dataset, settings
        self.criteria: Mapping[str, Findings] = {
            name: Findings(whole_file.study_of(items, settings))
            for name, items in dataset.criteria.items()
        }

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "criteria":
            raise AttributeError(name)
        if len(self.criteria) == 1:
            return getattr(next(iter(self.criteria.values())), name)
        if name in (*RATES, "agreement"):
            return _SEVERAL if name in RATES else Agreement.refused(_SEVERAL)
        hint = ": it is under criteria[name]" if name in (*SECTION_KEYS, "counts") else ""
        raise AttributeError(f"{name}{hint}")

    @cached_property
    def rows(self) -> account.RowAccount:
        return self.account(self._settings.include_text)

    def account(self, with_text: bool) -> account.RowAccount:
        studies = [findings.study for findings in self.criteria.values()]
        return account.account(self._dataset, studies, with_text)

    def overview(self) -> list[Section]:
        if len(self.criteria) == 1:
            return []
        return [criteria_wording.describe(self.criteria)]

    def document(self) -> Document:
        sections, appendix = [account_wording.describe(self.rows), *self.overview()], []
        if len(self.criteria) == 1:
            (only,) = self.criteria.values()
            sections, appendix = sections + only.sections(), only.arithmetic()
        else:
            sections += [Section(f"Criterion: {k}", f.sections()) for k, f in self.criteria.items()]
        return Document("LLM judge report", sections, [*appendix, *background.SECTIONS])

    def to_dict(self) -> dict[str, Any]:
        opening = {"format_version": FORMAT_VERSION, "rows": to_plain(self.rows)}
        found = {name: findings.to_dict() for name, findings in self.criteria.items()}
        if len(found) == 1:
            return opening | found.popitem()[1]
        return opening | dict.fromkeys(RATES, to_plain(_SEVERAL)) | {"criteria": found}

    @cached_property
    def record(self) -> Record:
        """What a gate checks, and what `record_json` saves."""
        return measure.of_report(self._dataset, self._settings, self.criteria)

    def record_json(self) -> str:
        """A small record for `gate` and `history`. It holds no item text."""
        return self.record.to_json()

    def disagreements_csv(
        self,
        only_criterion: str | None = None,
        only_class: str | None = None,
        only_slice: str | None = None,
    ) -> str:
        """Every item on which the judge and the humans differ, safe to open in a spreadsheet.

        `only_class` is a human label, and `only_slice` a slice's value or COLUMN=VALUE.
        """
        return self.items_csv("disagreements", only_criterion, only_class, only_slice)

    def disputes_csv(
        self,
        only_criterion: str | None = None,
        only_class: str | None = None,
        only_slice: str | None = None,
    ) -> str:
        """Every item that the raters leave to adjudicate, filtered in the same way."""
        return self.items_csv("raters", only_criterion, only_class, only_slice)

    def items_csv(
        self, key: str, criterion: str | None, human_class: str | None, in_slice: str | None
    ) -> str:
        chosen = [name for name in self.criteria if not criterion or fold(name) == fold(criterion)]
        if not chosen:
            raise InputError(f"The criteria are {listing(self.criteria)}.", "only_criterion")
        rows: list[dict[str, str]] = []
        for name in chosen:
            if (items := self.criteria[name].listing(key)) is not None:
                opening = {"criterion": name} if name else {}
                found = items.only(human_class, in_slice).records(slice(None))
                rows += [opening | record for record in found]
        names = dict.fromkeys(name for row in rows for name in row) or ["row"]
        return spreadsheet({name: [row.get(name, "") for row in rows] for name in names})


@documented
def report(data: object, **keywords: Unpack[ReportKeywords]) -> Report:
    """Report on a judge from rows of its verdicts and some human labels.

    Args:
        data: A path, a dict of columns, a list of dicts or a DataFrame; or a list of several.
        **keywords: The columns' roles, what passes, `sampling` and each section's options. A
            tool's export or a draw's record brings its own, and each one given replaces its own.

    Raises:
        InputError: For a file that cannot be read, or keywords that do not fit it. Values that
            could mean two things give a `Question` in place of the figures.

    Example:
        >>> rows = {"verdict": ["pass"] * 8 + ["fail"] * 2, "label": [1, 0] + [None] * 7 + [0]}
        >>> report(rows, human="label", judge="verdict", sampling="random").pass_rate.value
        0.4
    """
    given, saved = split("report", keywords)
    sheet = options.parse(saved | given).get("sheet")  # A slip shows before any file is read.
    draws, rest = stored.among(data, DRAW)
    if stored.among(rest, RECORD)[0]:
        raise InputError("A saved record holds no rows to report on. Give it to history or gate.")
    loaded = load_tables(rest if draws else data, sheet)
    tables, implied = bring_back(loaded, [DrawRecord.read(path) for path in draws])
    if implied and saved.get("human") != implied["human"]:
        saved = without_labels(saved)
    roles, settings = parse_keywords(implied | saved | given)
    sources = Sources.of(tables, roles)
    roles = sources.roles(roles)
    settings = replace(as_drawn(implied, roles, settings), overridden=sources.overridden(roles))
    return Report(sources.dataset(roles), settings)


def parse_keywords(keywords: Mapping[str, Any]) -> tuple[Roles, Settings]:
    given = options.parse(keywords, options.KEYWORDS["report"])
    roles = Roles.parse(**{name: given[name] for name in options.ROLES if name in given})
    return roles, Settings(
        Sampling(given.get("sampling", "")),
        **{name: given[name] for name in ("confidence", "shares", "include_text") if name in given},
        options={name: given[name] for name in options.SECTIONS if name in given},
    )
