"""The columns of the two responses that a pairwise judge chose between."""

from collections.abc import Iterable, Sequence

from judge_calibrator.spellings import name_words

_RESPONSES = {"response", "answer", "output", "completion", "conversation", "text", "summary"}


def pair_in(headings: Iterable[str]) -> list[str]:
    """A's and B's, where the headings leave one reading, as "response_a" and "response_b" do."""
    columns = {tuple(name_words(name)): name for name in headings}
    found = [
        [name, other]
        for words, name in columns.items()
        for first, second in ("ab", "12")
        if len(words) > 1 and {*words[-2:]} - _RESPONSES == {first} and words[-1] != words[-2]
        if (other := columns.get(tuple(second if word == first else word for word in words)))
    ]
    return found[0] if len(found) == 1 else []


def of_one_side(headings: Iterable[str], pair: Sequence[str]) -> set[str]:
    """Those that are marked as the pair's are, as "model_a" is beside "answer_a"."""
    columns = {tuple(name_words(name)): name for name in headings}
    marks = [(a, b) for a, b in zip(*map(name_words, pair or ("", "")), strict=False) if a != b]
    return {
        name
        for words, first in columns.items()
        for a, b in marks
        if a in words and (second := columns.get(tuple(b if w == a else w for w in words)))
        for name in (first, second)
    }
