"""Sentences that were written for all three front ends, in the page's own terms."""

import re
from collections.abc import Sequence
from dataclasses import replace

from judge_calibrator.answers import Answer
from judge_calibrator.data.copies import RELATED_ROWS, Assumption
from judge_calibrator.data.roles import bar_in
from judge_calibrator.document.blocks import Section
from judge_calibrator.options import COLUMNS, VALUES
from judge_calibrator.questions import rows_wording
from judge_calibrator.questions.account import RowAccount
from judge_calibrator.spellings import spell

_LABELS = {name: one.label for name, one in (COLUMNS | VALUES).items() if "_" in name}
# What stands in quotes is the user's own, and is matched first so that it is left alone.
_KEYWORD = re.compile(rf'"[^"]*"|\b({"|".join(_LABELS)})\b(?!\.\w)')
_MAPPING = re.compile(r'"[^"]*"|\b(?:(?:human|judge):)?(\w+)=(\w+)')
_CONFIRM = f"confirm {RELATED_ROWS}"


def with_labels(text: str) -> str:
    """Names each keyword as its control does."""
    return _KEYWORD.sub(lambda found: f"“{_LABELS[found[1]]}”" if found[1] else found[0], text)


def without_mappings(text: str) -> str:
    """In the page a value's meaning is picked, and never written as FROM=TO."""
    return _MAPPING.sub(lambda found: f"{found[1]} → {found[2]}" if found[1] else found[0], text)


def pass_label(label: str) -> str:
    """A criterion's own bar in words: "clarity:>=4" is "clarity: 4 or above"."""
    criterion, _, value = label.rpartition(":")
    if criterion and (bar := bar_in(value)):
        value = f"{spell(bar.score)} or {'below' if bar.keyword == 'pass_to' else 'above'}"
    return f"{criterion}: {value.strip()}" if criterion else label


def account(rows: RowAccount, confirmed: Sequence[str]) -> Section:
    """With a button wherever the command would take a confirmation."""
    readings = [with_labels(one.replace(_CONFIRM, "say so below")) for one in rows.readings]
    separate = Answer("Each row is an independent item", confirm=[*confirmed, RELATED_ROWS])
    is_assumed = any(isinstance(one, Assumption) for one in rows.readings)
    return rows_wording.describe_account(replace(rows, readings=readings), [separate] * is_assumed)
