"""What a column that has no role seems to hold, going by its heading."""

import re
from collections.abc import Iterable

from judge_calibrator.data.headings import (
    leaf_words,
    names_a_source,
    names_an_item,
    plain_words,
    side_of,
    suggests,
)
from judge_calibrator.spellings import DASHES, NULLS, name_words

NOTHING = NULLS | DASHES | {"", "none"}
"""Folded cells that say no more than a blank does."""
REASONS = (
    "reason",
    "reasoning",
    "rationale",
    "explanation",
    "critique",
    "justification",
    "feedback",
)

# Not compiled here, as most reports need few of them.
_LABELLING = (
    r"\b(annotat\w*|(un)?labell?(ed|ing|ers?)|(has|is|to|needs) label|raters?|rated|review(ed|ers?)"
    r"|(for|in|needs|to) review|(label|review) (status|state|batch|round|queue|time|date)"
    r"|adjudicat\w*|assign(ed|ee|ment)|split|holdout|sampled|(in|is) sample|drawn"
    r"|updated|modified)\b"
)
_NOTE = r"\b(notes?|comments?|remarks?|tags|failure modes?|error (tag|categor(y|ies)))\b"
_STEP = (
    r"status|state|stage|done|todo|to do|pending|queued|gold|golden|human|manual|holdout"
    r"|(un|not )?(labell?ed|reviewed|annotated|checked|sampled)"
)
_ORDER = (
    r"(row|line|item|sample|seq|sequence|serial|sort)?( ?(no|num|number|index|order))?|position"
    r"|pos|n|i|column 1|unnamed 0|level 0|.*\b(rand|random|shuffle|shuffled|rnd)\b.*|u|r"
    r"|(epoch|repeat|repetition|rep|trial|attempt|seed|fold)( (id|idx|no|num|number|index))?"
)
_ROW_COUNTER = r"column 1|unnamed 0|level 0|index|row( (no|num|number))?"
_KEY = r"(.+) (id|uuid|uid|key|hash|idx|no|num|number)"
_ITEM = (
    r"(item|sample|example|case|test( case)?|task|problem|scenario|instance|document|doc"
    r"|conversation|thread|session|ticket|index|key)( name)?"
)
_SET_UP = (
    r"\b(run|model|system|judge|grader|experiment|exp|eval|evaluation|job|batch|version|config"
    r"|variant|provider|deployment|dataset|project|template|epoch|seed|worker|shard)\b"
)
_SIZE = r"\b(length|len|size|chars?|characters|words?|tokens?)\b"
_TIME = r"\b(time|timestamp|ts|date|datetime|day|week|month|hour|period|created)\b"


def records_labelling(heading: str) -> bool:
    """Whether it says who labelled an item, when or how, or holds further labels."""
    is_peoples = side_of(heading) in ("human", "rater") and not describes_items(heading)
    return is_peoples or bool(re.search(_LABELLING, plain_words(heading)))


def names_a_note(heading: str) -> bool:
    """It may be a rater's, though a "comment" is as often what was judged."""
    return bool(re.search(_NOTE, plain_words(heading))) and not is_a_judges(heading)


def names_reasons(heading: str) -> bool:
    """Not as "finish_reason" does, which says why a model stopped."""
    words = {word.removesuffix("s") for word in name_words(heading)}
    return not words.isdisjoint(REASONS) and words.isdisjoint(("finish", "stop"))


def names_a_judges_reply(heading: str) -> bool:
    endings = ("comment", "response", "output", "raw")
    return "judge" in name_words(heading) and plain_words(heading).endswith(endings)


def names_tags(heading: str) -> bool:
    """Whether its cells are tags, with or without a #."""
    return bool(re.search(r"\b(tags?|failure modes?|error categor(y|ies))\b", plain_words(heading)))


def tracks_work(heading: str, values: Iterable[str]) -> bool:
    """Whether the heading or a folded cell reads like a step of the labelling."""
    return any(re.fullmatch(_STEP, words) for words in (leaf_words(heading), *values))


def is_a_judges(heading: str) -> bool:
    return side_of(heading) == "judge" or "judge" in name_words(heading)


def counts_rows(heading: str) -> bool:
    """As the index does that pandas writes out."""
    return bool(re.fullmatch(_ROW_COUNTER, plain_words(heading)))


def orders_rows(heading: str) -> bool:
    """Whether it numbers rows or repeats, or holds the random numbers of a draw."""
    return bool(re.fullmatch(_ORDER, leaf_words(heading)))


def is_plain_id(heading: str) -> bool:
    """Whether it is the id of an item, or of the prompt, question or document behind it."""
    return names_an_item(heading) or names_a_source(heading)


def names_a_prompt(heading: str) -> bool:
    return suggests(heading, "prompt")


def is_key(heading: str) -> bool:
    return is_plain_id(heading) or bool(re.fullmatch(_KEY, plain_words(heading)))


def may_relate_items(heading: str) -> bool:
    """Whether equal cells may mean a shared origin, as a user's id does and a run's does not."""
    if is_plain_id(heading) or names_a_prompt(heading) or re.fullmatch(_ITEM, leaf_words(heading)):
        return True
    key = re.fullmatch(_KEY, plain_words(heading))
    return key is not None and not (
        re.search(_SET_UP, key[1]) or suggests(key[1], "slice") or records_labelling(heading)
    )


def names_a_time(heading: str) -> bool:
    return bool(re.search(_TIME, leaf_words(heading)))


def describes_items(heading: str) -> bool:
    """Whether it plainly holds something that an item has before anyone labels it."""
    roles = ("slice", "system", "criterion", "stratum")
    is_size = re.search(_SIZE, leaf_words(heading)) is not None
    return is_size or is_a_judges(heading) or any(suggests(heading, role) for role in roles)
