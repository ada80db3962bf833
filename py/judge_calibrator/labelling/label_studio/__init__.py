"""A draw's items in Label Studio: `project` sends them there, and `exports` brings labels back."""

import re

from judge_calibrator.labelling.record import DrawRecord

SAFE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,59}")
"""Label Studio reads dots, commas and brackets in a name as its own syntax."""


def controls(record: DrawRecord) -> dict[str, tuple[str, str]]:
    """By criterion, the names of the controls for its label and its note."""
    ends = {
        name: f"_{name.lower() if SAFE_NAME.fullmatch(name) else number}"
        for number, name in enumerate(record.criteria, 1)
    }
    return {name: (f"label{end}", f"note{end}") for name, end in (ends or {"": ""}).items()}
