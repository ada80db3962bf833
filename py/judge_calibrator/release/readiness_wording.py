"""The checks of readiness, as a section of a report or of a reopened record."""

from collections.abc import Sequence

from judge_calibrator.document.blocks import Block, Sentence, Table
from judge_calibrator.document.numbers import out_of
from judge_calibrator.release.readiness_reasons import Check


def describe_readiness(checks: Sequence[Check], study: object = None) -> list[Block]:
    rows = [(one.check, "yes" if one.met else "not yet", one.evidence) for one in checks]
    met = out_of(sum(one.met for one in checks), len(checks))
    return [
        Sentence(f"{met} checks are met."),
        Table("Readiness", ("Check", "Met", "Evidence"), rows),
    ]
