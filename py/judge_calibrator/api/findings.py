"""The report on one criterion. Each part is computed when first asked for."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from judge_calibrator.document.blocks import Block, Section, Sentence
from judge_calibrator.figures import Estimate, MaybeNone, brief, to_plain
from judge_calibrator.questions import listing_wording
from judge_calibrator.questions.agreement import judge_agreement, pass_fail_wording
from judge_calibrator.questions.analyses import Analyses
from judge_calibrator.questions.listing import Listing
from judge_calibrator.questions.rate import wording as answer
from judge_calibrator.questions.rate import working_wording
from judge_calibrator.questions.sections import CONTENTS, analysis, applies, check_options, section
from judge_calibrator.release import readiness
from judge_calibrator.release.readiness_reasons import Check
from judge_calibrator.study.identity import why_no_split
from judge_calibrator.study.study import Study

ANSWER, AGREEMENT = "answer", "instrument"


def topic(key: str) -> str:
    return {ANSWER: "Answer", AGREEMENT: "Errors"}.get(key) or CONTENTS[key].topic


def _hint(study: Study) -> list[Sentence]:
    is_possible = not why_no_split([study.items], study.settings.drawn_here)
    return [Sentence(listing_wording.SPLIT_FIRST, "note")] * (is_possible and not study.has_holdout)


class Findings(Analyses):
    """The figures and sections of one criterion."""

    def __init__(self, study: Study) -> None:
        check_options(study)
        super().__init__(study)

    def __repr__(self) -> str:
        return brief(self, ("pass_rate", "judge_rate", "sampling"))

    @cached_property
    def readiness(self) -> list[Check] | MaybeNone:
        """What a calibration should have before a gate relies on it."""
        return readiness.analyse(self) if applies(self.study, "readiness") else None

    @cached_property
    def keys(self) -> list[str]:
        """The sections that these items support, in order."""
        if self.study.items.question:
            return [ANSWER]
        has_pairs = judge_agreement.compared(self.study).any()
        # Between two responses there is a winner, and no pass rate to ask for.
        has_rate = self.study.items.passing or not analysis("win_rate").applies(self.study)
        own = [ANSWER] * bool(has_rate) + [AGREEMENT] * bool(has_pairs)
        found = [key for key in CONTENTS if applies(self.study, key)]
        return sorted(own + found, key=lambda key: topic(key) != topic(ANSWER))

    def listing(self, key: str) -> Listing | None:
        return getattr(getattr(self, key, None), "listing", None)

    def tags(self, key: str, with_text: bool) -> list[Block]:
        """What stands above a section's list. Tags are item text, so they are apart from it."""
        from judge_calibrator.questions.agreement.wording import describe_tags

        found = getattr(getattr(self, key, None), "tagging", None)
        return describe_tags(found, with_text) if found else []

    def section(self, key: str) -> Section:
        """Without its list of items, which the page shows in its own way."""
        if key == ANSWER:
            return answer.describe(self)
        if key == AGREEMENT:
            return pass_fail_wording.describe(self.agreement, self.study)
        found = self.ranking if key in ("systems", "gaps") else getattr(self, key)
        return section(key, found, self.study)

    def sections(self) -> list[Section]:
        def with_items(section: Section) -> Section:
            listing = self.listing(section.key)
            with_text = self.study.settings.include_text
            items = listing_wording.describe_listing(listing, with_text) if listing else []
            hint = _hint(self.study) if items and section.key == "disagreements" else []
            tags = self.tags(section.key, with_text)
            return replace(section, blocks=[*section.blocks, *hint, *tags, *items])

        return [with_items(self.section(key)) for key in self.keys]

    def arithmetic(self) -> list[Section]:
        if self.study.items.question:
            return []
        if self.is_plain and len(self.study.items.classes.names) == 2:
            return [working_wording.describe_counts(self)]
        has_rate = (
            isinstance(self.pass_rate, Estimate) and not self.study.draw.method.is_case_control
        )
        return [working_wording.describe_strata(self)] if has_rate else []

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {**super().to_dict(), "gaps": []}
        if self.outcomes:
            found["outcomes"] = to_plain(self.outcomes)
        if self.study.items.passing is None:
            del found["counts"]
        rest = (key for key in self.keys if key in CONTENTS and key != "outcomes")
        return found | {key: to_plain(getattr(self, key)) for key in rest}
