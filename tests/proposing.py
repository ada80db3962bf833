"""What the page would propose, as roles."""

from judge_calibrator.api.sources import Sources
from judge_calibrator.api.sources.proposal import likeliest
from judge_calibrator.data.roles import Roles
from judge_calibrator.options import COLUMNS


def proposed_roles(tables):
    found = likeliest(Sources(tables))
    return Roles.parse(**{role: found[role] for role in COLUMNS})
