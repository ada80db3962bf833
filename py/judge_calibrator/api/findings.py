"""The report on one criterion. Each part is computed when first asked for."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from judge_calibrator.document.blocks import Section
from judge_calibrator.figures import Estimate, to_plain
from judge_calibrator.questions import listing_wording
from judge_calibrator.questions.agreement import judge_agreement
from judge_calibrator.questions.listing import Listing
from judge_calibrator.questions.rate import answer, headline, working
from judge_calibrator.questions.rate import strata_working as piles
from judge_calibrator.questions.rate.calibration import Calibration
from judge_calibrator.questions.sections import (
    SECTION_KEYS,
    analysis,
    applies,
    check_options,
    finding,
    wording,
)
from judge_calibrator.study.study import Study

ANSWER, INSTRUMENT = "answer", "instrument"


def topic(key: str) -> str:
    return {ANSWER: "Answer", INSTRUMENT: "Errors"}.get(key) or wording(key).TOPIC


class Findings:
    """Has the attributes of `estimate`'s result, and one for each section: None if unsupported."""

    def __init__(self, study: Study) -> None:
        check_options(study)
        self.study = study

    def __getattr__(self, name: str) -> Any:
        if name in SECTION_KEYS:
            return finding(self.study, name)
        if name in Calibration.__dataclass_fields__:
            return getattr(self.calibration, name)
        raise AttributeError(name)

    @property
    def gaps(self) -> Any:
        """Always a list, so that a loop over it also runs on one system."""
        return finding(self.study, "gaps") or []

    @cached_property
    def calibration(self) -> Calibration:
        return headline.calibrate(self.study)

    @cached_property
    def keys(self) -> list[str]:
        """The sections that these items support, in order."""
        if self.study.items.question:
            return [ANSWER]
        has_pairs = judge_agreement.compared(self.study).any()
        # Between two responses there is a winner, and no pass rate to ask for.
        has_rate = self.study.passing or not analysis("win_rate").applies(self.study)
        own = [ANSWER] * bool(has_rate) + [INSTRUMENT] * bool(has_pairs)
        found = [key for key in SECTION_KEYS if applies(self.study, key)]
        return sorted(own + found, key=lambda key: topic(key) != topic(ANSWER))

    def listing(self, key: str) -> Listing | None:
        return getattr(getattr(self, key, None), "listing", None)

    def section(self, key: str) -> Section:
        """Without its list of items, which the page shows in its own way."""
        if key == ANSWER:
            return answer.describe(self.calibration)
        if key == INSTRUMENT:
            blocks = judge_agreement.describe(self.study, self.calibration.agreement)
            return Section("The judge as an instrument", blocks, key)
        words = wording(key)
        return Section(words.TITLE, words.describe(getattr(self, key), self.study), key)

    def sections(self) -> list[Section]:
        def with_items(section: Section) -> Section:
            listing = self.listing(section.key)
            with_text = self.study.settings.include_text
            items = listing_wording.describe(listing, with_text) if listing else []
            return replace(section, blocks=[*section.blocks, *items])

        return [with_items(self.section(key)) for key in self.keys]

    def arithmetic(self) -> list[Section]:
        if self.study.items.question:
            return []
        if headline.is_plain(self.study) and len(self.study.items.classes.names) == 2:
            return [working.describe(self.calibration)]
        has_rate = isinstance(self.calibration.pass_rate, Estimate)
        return (
            [piles.describe(self.study)]
            if has_rate and not self.study.method.is_case_control
            else []
        )

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {**to_plain(self.calibration), "gaps": []}
        if self.study.passing is None:
            del found["counts"]
        return found | {k: to_plain(getattr(self, k)) for k in self.keys if k in SECTION_KEYS}
