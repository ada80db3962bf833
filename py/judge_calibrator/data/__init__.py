"""Tables and column roles in, typed arrays out, with an account of every row."""

from judge_calibrator.data.build import build_dataset
from judge_calibrator.data.describe import SideValues, ValueMeaning, ValueSummary, describe_values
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
from judge_calibrator.data.propose import propose_roles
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
    "SideValues",
    "ValueMeaning",
    "ValueSummary",
    "build_dataset",
    "describe_values",
    "propose_roles",
]
