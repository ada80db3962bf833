"""The role that a column's heading suggests."""

import re
from collections.abc import Sequence
from functools import lru_cache

from judge_calibrator.spellings import name_words

_PERSON = "(rater|annotator|labell?er|reviewer|worker|coder|expert)"
_MACHINE = "(judge|grader|evaluator|scorer|autorater)"
_ITEM_ID = re.compile(
    r"id|idx|uid|uuid|(item|sample|example|row|record|case|test case|test|instance|trace|pair"
    r"|story|task|response|output) (id|idx|uuid)"
)
_SOURCE_ID = re.compile(
    r"(prompt|question|query|document|doc|conversation|thread|session|problem|cluster) id|qid"
    r"|cluster"
)
_RESPONSE = "(response|answer|output|completion|summary|story|text)"
_SIZE = "(length|len|chars|characters|words|(char|word) count)"
_SWAPPED = re.compile(r"\b(b first|swapped|reversed|ba)\b")
_UNSWAPPED = re.compile(r"\b(a first|original|ab)\b")
_VERSION = re.compile(
    r"\b(?:(old|before|previous|prev|earlier|original)|(new|after|revised|updated)"
    r"|(?:v|version|rev) ?(\d{1,6}))\b"
)
_OUTPUT = re.compile(
    rf"\b({_RESPONSE}|reply|generation|translation|message|conversation|chat|transcript)s?\b"
)
_GIVEN = re.compile(
    r"\b(prompt|question|inputs?|vars|user|system|source|history|reference|expected|ideal|gold)\b"
)
_ROLES = {
    "rater_name": rf"{_PERSON}( name| id)?|labell?ed by",
    "judge_name": rf"{_MACHINE}( name| model| id)?",
    "system": r"system|system name|model|model name|candidate model",
    "criterion": r"criterion|criteria|metric|dimension|aspect|rubric|rubric item",
    "stratum": r"stratum|strata|sampling group",
    "slice": r"(\w+ )?(category|topic|subset|type|domain|language|lang|locale|difficulty|segment"
    r"|slice|app|channel|intent|region)",
    "text": r"text|(model )?(response|output|answer|completion)|summary",
    "length": rf"({_RESPONSE} )?(n |num )?{_SIZE}|{_RESPONSE} tokens",
    "length_a": rf"({_RESPONSE} )?((n |num )?({_SIZE}|tokens) a|a ({_SIZE}|tokens))",
    "length_b": rf"({_RESPONSE} )?((n |num )?({_SIZE}|tokens) b|b ({_SIZE}|tokens))",
    "split": r"(data )?split",
    "probe": r"probe|perturbation",
    "prompt": r"prompt|question|instruction|input|query",
}
_SIDES = {
    "rater": rf"\b({_PERSON}|human) (\d+|[a-e])\b|^{_PERSON} ",
    "human": r"\b(human|gold|truth|manual|expert|adjudicated)\b|^(final |true )?label$",
    "judge": rf"\b({_MACHINE}|verdict|llm|gpt|claude|gemini|auto|pred|predicted|prediction)\b",
}
_NOT_A_VERDICT = re.compile(
    r"\b(reason|reasons|reasoning|rationale|explanation|comments?|notes?|critique|confidence|tokens|cost|latency"
    r"|time|date|version|prompt|name|id|model|length|chars|reference|answer|output|response)$"
)
_PLAIN_VERDICT = re.compile(r"label|score|rating|grade|result|value|verdict|pass|passed|correct")


@lru_cache(4096)
def plain_words(heading: str) -> str:
    return " ".join(name_words(heading))


def leaf_words(heading: str) -> str:
    """A nested field goes by its last part: "metadata.topic" is a topic."""
    return plain_words(heading.rpartition(".")[2])


def names_an_item(heading: str) -> bool:
    return bool(_ITEM_ID.fullmatch(plain_words(heading)))


def names_a_source(heading: str) -> bool:
    """Whether it identifies what several items may come from, such as a prompt."""
    return bool(_SOURCE_ID.fullmatch(leaf_words(heading)))


def names_an_output(heading: str) -> bool:
    """Whether it holds what a system wrote, and not what it was given."""
    return bool(_OUTPUT.search(words := plain_words(heading))) and not _GIVEN.search(words)


def suggests(heading: str, role: str) -> bool:
    return bool(re.fullmatch(_ROLES[role], leaf_words(heading)))


def is_swapped(heading: str) -> bool:
    return bool(_SWAPPED.search(plain_words(heading)))


def is_swap_of(heading: str, judge: str) -> bool:
    """As "verdict_swapped" is of "verdict", and "gpt_b_first" of "gpt_a_first"."""
    stem, marks = _SWAPPED.subn("", plain_words(heading))
    return bool(marks) and stem.split() in ([], _UNSWAPPED.sub("", plain_words(judge)).split())


def in_order_of_versions(names: Sequence[str]) -> list[int]:
    """Their places from the oldest on, if they differ only as old and new, or v1 and v2, do."""
    ranks, stems, numbers = [], set(), []
    for words in map(plain_words, names):
        old, new, number = found.groups() if (found := _VERSION.search(words)) else [None] * 3
        ranks.append(-1.0 if old else float("inf") if new else float(number or 0))
        stems.add(tuple(_VERSION.sub("", words, count=1).split()))
        numbers += [int(number)] if number else []
    # Beside "v1" a bare name is as likely the later one, and "new" is as old as any number.
    is_mixed = 0 < len(numbers) < len(ranks) and (min(numbers) < 2 or float("inf") in ranks)
    is_plain = len(stems) == 1 and len(set(ranks)) == len(ranks) > 1 and not is_mixed
    return sorted(range(len(names)), key=ranks.__getitem__) if is_plain else []


def holds_no_verdicts(heading: str) -> bool:
    """As "judge_reasoning" and "gpt_cost" do not."""
    return bool(_NOT_A_VERDICT.search(plain_words(heading)))


def side_of(heading: str) -> str | None:
    """ "rater", "human" or "judge", where the heading says whose labels these are."""
    if holds_no_verdicts(heading):
        return None
    plain = plain_words(heading)
    sides = [side for side, pattern in _SIDES.items() if re.search(pattern, plain)]
    return None if len(sides) > 1 and "judge" in sides else next(iter(sides), None)


def names_a_person(heading: str) -> bool:
    return bool(re.search(rf"\b({_PERSON}|human)s?\b", plain_words(heading)))


def names_a_verdict(heading: str) -> bool:
    """Whether it holds labels, without saying whose."""
    return bool(_PLAIN_VERDICT.fullmatch(leaf_words(heading))) or heading.endswith("?")
