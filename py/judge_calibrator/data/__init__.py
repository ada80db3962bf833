"""Tables and column roles in, typed arrays out, with an account of every row."""

from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.model import (
    MISSING,
    UNSURE,
    Classes,
    Dataset,
    Groups,
    Items,
    Ratings,
    RowNote,
)
from judge_calibrator.data.roles import Roles

__all__ = [
    "MISSING",
    "UNSURE",
    "Classes",
    "Dataset",
    "Groups",
    "Items",
    "Ratings",
    "Roles",
    "RowNote",
    "build_dataset",
]
