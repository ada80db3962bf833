"""The columns that a person needs in order to judge an item, and none that gives a verdict away."""

from collections.abc import Collection

from judge_calibrator.data.propose import names
from judge_calibrator.read import Table


def to_read(table: Table, hidden: Collection[str]) -> list[str]:
    """In reading order. `hidden` are the columns with a role that would unblind."""
    blind = [n for n in table.columns if n not in hidden and not names.is_under_a_judge(n)]
    return [n for n in blind if names.may_be(n, "prompt")] + [*filter(names.is_a_reply, blind)]
