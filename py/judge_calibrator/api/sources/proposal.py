"""The keywords that the headings make likely."""

from typing import Any

from judge_calibrator.api.sources.roles import Sources
from judge_calibrator.data.propose import propose_roles
from judge_calibrator.data.roles import Roles
from judge_calibrator.options import COLUMNS


def likeliest(sources: Sources) -> dict[str, Any]:
    """A first guess, for the user to correct."""
    plain = [table for table in sources.tables if not table.origin]
    proposed = propose_roles(plain) if plain else Roles()
    if len(plain) < len(sources.tables):
        # Beside an export, a plain file brings either the verdicts or the labels.
        if sources.judged[0].origin:
            proposed = Roles(human=proposed.human, rater=proposed.rater)
        else:
            proposed = Roles(judge=proposed.judge)
        proposed = sources.roles(proposed)
    return {role: getattr(proposed, role) for role in COLUMNS}
