"""The exception for malformed input."""

from collections.abc import Iterable, Sequence

from judge_calibrator.answers import Answer


class InputError(ValueError):
    """Malformed input. Data that cannot support a number gives a `Refusal` instead.

    `field` is the keyword at fault, where there is one, so that a form can show the message
    beside it and the command can name the option. `answers` are ways to get past it, the likeliest
    first, and `see` has any other keywords that could, with values that only the user knows.
    """

    def __init__(
        self,
        problem: str,
        field: str | None = None,
        answers: Sequence[Answer] = (),
        *,
        see: Sequence[str] = (),
    ) -> None:
        super().__init__(f"{field}: {problem}" if field else problem)
        self.problem = problem
        self.field = field
        self.answers = tuple(answers)
        self.see = tuple(see)


def did_you_mean(given: object, known: Iterable[str]) -> str:
    """A sentence that names the nearest of `known`, after a space. Empty if none is near."""
    from difflib import get_close_matches

    spelled = {name.replace("-", "_"): name for name in known}
    near = get_close_matches(str(given)[:100].lower().replace("-", "_"), spelled, 1)
    return f" Did you mean {spelled[near[0]]}?" if near else ""
