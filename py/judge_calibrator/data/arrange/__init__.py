"""Rearranging tables, before any column is given a role."""

from collections.abc import Mapping, Sequence
from typing import Any

from judge_calibrator.answers import Answer, listed
from judge_calibrator.errors import InputError
from judge_calibrator.read import Table


def arranged(
    tables: Sequence[Table], chosen: Mapping[str, Any]
) -> tuple[Sequence[Table], dict[str, Any]]:
    """The tables after `join`, `where` and `criteria` (parsed), and the roles that those imply."""
    implied: dict[str, Any] = {}
    if chosen.get("join"):  # First, as a filter would shift the rows.
        from judge_calibrator.data.arrange.position import numbered

        tables, implied["id"] = numbered(tables)
    if chosen.get("where"):
        from judge_calibrator.data.arrange.where import filtered

        tables = filtered(tables, chosen["where"])
    if chosen.get("criteria"):
        from judge_calibrator.data.arrange.criteria import in_rows

        tables, roles = in_rows(tables, chosen["criteria"])
        implied |= roles
    return tables, implied


def with_implied(keywords: Mapping[str, Any], implied: Mapping[str, Any]) -> dict[str, Any]:
    """An arrangement's own roles may be given too, but no others in their place."""
    for role, columns in implied.items():
        if (given := listed(keywords.get(role))) and given != listed(columns):
            keyword = "join" if role == "id" else "criteria"
            answers = (
                Answer(f"Go by {keyword}", **{role: None}),
                Answer(f"Go by {role}", **{keyword: None}),
            )
            raise InputError(f"{keyword} takes the place of this. Leave one out.", role, answers)
    return {**keywords, **implied}
