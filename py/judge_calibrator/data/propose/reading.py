"""The columns that a person needs in order to judge an item, and none that gives a verdict away."""

import re
from collections.abc import Collection, Sequence

from judge_calibrator.data.headings import leaf_words, plain_words
from judge_calibrator.data.propose import names
from judge_calibrator.data.propose.pairs import pair_in
from judge_calibrator.document.reading.chats import chat
from judge_calibrator.document.reading.values import parsed
from judge_calibrator.read import Table
from judge_calibrator.spellings import ANSWER_PAIRS, VERDICT_PAIRS, value_of

_REPLY = "(response|output|answer|completion|reply|generation)"
_KINDS = {  # in reading order
    "system": r"system( prompt| message| instructions?)?",
    "chat": r"(chat |conversation )?(messages|history)|conversations?|chat|transcript|dialog(ue)?",
    "input": r"(user )?(prompt|question|instructions?|inputs?|query|request|problem)( text)?"
    r"|scenario|user message",
    "passages": r"((retrieved|retrieval|source) )?(contexts?|passages?|documents?|docs|chunks)"
    r"|sources|article|source text|evidence",
    "reference": rf"(reference|expected|ideal) {_REPLY}s?|reference",
    "tools": r"tool calls|tools called",
    "output": rf"((model|llm|ai|bot|assistant|actual|generated|final) )?{_REPLY}s?( text)?"
    r"|text|summary|translation|story",
}
_UNDER = {
    "input": re.compile(r"(data\.)?(inputs?|vars|request)\."),
    "reference": re.compile(r"reference\."),
    "output": re.compile(r"(data\.)?(outputs?|response)\."),
}
_TELLING = re.compile(
    r"\b(labels?|reason(ing)?|rationale|explanation|critique|feedback|notes?|comments?|eval"
    r"|evaluation|assessments?|grading|model$|provider|id$|role$|chosen|rejected|usage|expected$)\b"
)
_A_VERDICT = re.compile(r"""\[\[[^\]]{1,9}\]\]|\b(verdict|rating|score|grade)["'*]* ?[:=]""", re.I)
_VERDICTS = frozenset(word for pair in (*VERDICT_PAIRS, *ANSWER_PAIRS) for word in pair)
_SAMPLED = 40


def to_read(table: Table, hidden: Collection[str], text: Collection[str] = ()) -> list[str]:
    """In reading order. `hidden` are the columns with a role that would unblind.

    `text` is read in any case, so no copy of it is offered.
    """
    size = len(table.row_numbers)
    rows = range(0, size, -(-size // _SAMPLED))
    kinds: dict[str, str] = {}
    # An output that only repeats its input is no copy of it.
    seen = [(True, table.cells(name, rows)) for name in text]
    for name in table.columns:
        if name in hidden or _may_unblind(name) or table.is_within_another(name):
            continue
        cells = table.cells(name, rows)
        kind = _kind(table, name, [*filter(None, cells)])
        if kind and (name in text or (kind == "output", cells) not in seen):
            kinds[name] = kind
            seen.append((kind == "output", cells))
    if table.origin:
        _drop_repeats(kinds, table.origin.tool)
        _drop_quoted(kinds, table, rows)
    return sorted(kinds, key=lambda name: [*_KINDS].index(kinds[name]))


def with_any_pair(table: Table, hidden: Collection[str], text: Collection[str] = ()) -> list[str]:
    """As `to_read`, and then the two responses that were compared, under their own headings."""
    pair = pair_in(name for name in table.columns if name not in hidden)
    return [*to_read(table, hidden, text), *pair]


def is_background(heading: str) -> bool:
    """Whether it is neither what was asked nor what was answered."""
    return _named(leaf_words(heading)) in ("system", "passages", "reference", "tools")


def _named(leaf: str) -> str | None:
    return next((kind for kind, words in _KINDS.items() if re.fullmatch(words, leaf)), None)


def _may_unblind(name: str) -> bool:
    is_telling = _TELLING.search(plain_words(name)) or names.names_a_model(name)
    return bool(is_telling) or names.is_outright(name) or names.is_under_a_judge(name)


def _kind(table: Table, name: str, cells: Sequence[str]) -> str | None:
    if not cells:
        return None
    leaf = leaf_words(name)
    named = _named(leaf)
    if table.origin and name in ("system", "conversation", "input", "output"):
        return None if name == "system" else named
    under = next((kind for kind, start in _UNDER.items() if start.match(name)), None)
    if named in (None, "chat") and chat(parsed(cells[0])):
        return under or ("output" if "output" in plain_words(name) else "chat")
    # A few short words are the names of systems or prompts, or are somebody's verdicts.
    spaces = max(cell.count(" ") for cell in cells)
    few = min(len(cells) // 2, 3 if under == "input" else 0 if named == "passages" else 10)
    is_few = len(set(cells)) <= few
    if table.origin and "input" in (named, under):  # An export names its systems elsewhere.
        is_few &= _VERDICTS.issuperset(map(value_of, cells))
    if spaces < 3 and max(map(len, cells)) < 30 and is_few:
        return None
    if named == "reference" and not any(map(str.isalpha, "".join(cells))):
        return None
    if named == "system" and leaf == "system" and spaces < 5:
        return None
    if 2 * sum(bool(_A_VERDICT.search(cell)) for cell in cells) > len(cells):
        return None
    if under == "output" and not named:
        return under if leaf == "content" else None
    return named or under


def _drop_quoted(kinds: dict[str, str], table: Table, rows: Sequence[int]) -> None:
    """The variables that promptfoo filled into the prompt."""
    prompts = table.cells("prompt", rows) if "prompt" in kinds else []
    for name in [name for name in kinds if prompts and name.startswith("vars.")]:
        if all(map(str.__contains__, prompts, table.cells(name, rows))):
            del kinds[name]


def _drop_repeats(kinds: dict[str, str], tool: str) -> None:
    """An export's `input` and `output` are made from fields that it may also have."""
    inputs = [name for name in kinds if _UNDER["input"].match(name)]
    if inputs or (tool == "Inspect AI" and "conversation" in kinds):
        kinds.pop("input", None)
    if "output" in kinds:
        for name in [name for name in kinds if _UNDER["output"].match(name)]:
            del kinds[name]
