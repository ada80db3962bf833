"""Keeping items' text out of a record, where a cell of it was taken for a label or is quoted."""

import hashlib
from collections.abc import Callable
from typing import Any

from judge_calibrator.answers import Answer, listed
from judge_calibrator.figures import Question
from judge_calibrator.questions.listing import may_be_text
from judge_calibrator.spellings import fold, looks_like_a_label

_NAME_CELLS = ("value_map", "pass_label")
_BY_CLASS = {"classes", "verdicts", "either_verdict"}


def is_text(name: str) -> bool:
    return may_be_text(name) and not looks_like_a_label(fold(name))


def kept_as(name: str) -> str:
    """What a record calls a class. The same sentence gets the same name in every run."""
    if not is_text(name):
        return name
    return f"text-{hashlib.sha256(fold(name).encode(errors='replace')).hexdigest()[:8]}"


def class_key(name: str) -> str:
    """By which a class in a run is matched with one in a record."""
    return fold(kept_as(name))


def measures_without_text(content: dict[str, Any]) -> dict[str, Any]:
    """Of one criterion, as JSON."""
    renamed = {
        key: {kept_as(name): one for name, one in content[key].items()}
        for key in content.keys() & _BY_CLASS
    }
    values = {"values": list(map(kept_as, content["values"]))} if "values" in content else {}
    return {key: _unquoted(part) for key, part in (content | renamed | values).items()}


def _unquoted(content: Any) -> Any:
    if isinstance(content, list):
        return list(map(_unquoted, content))
    if not isinstance(content, dict):
        return content
    if isinstance(content.get("refused"), str):
        return {"refused": content["refused"], "reason": _hidden(content["reason"], is_text)}
    return {
        key: _hidden(part, is_text) if isinstance(part, str) else _unquoted(part)
        for key, part in content.items()
    }


def question_without_text(question: Question) -> Question:
    answers = [
        Answer(_hidden(answer.label, may_be_text), **answer)
        for answer in question.answers
        if not any(may_be_text(cell) for key in _NAME_CELLS for cell in listed(answer.get(key)))
    ]
    return Question(question.refused, _hidden(question.reason, may_be_text), tuple(answers))


def _hidden(words: str, is_private: Callable[[str], bool]) -> str:
    # Up to the last quotation mark, since a cell may hold some of its own.
    parts = words.split('"')
    first = next((at for at in range(1, len(parts) - 1, 2) if is_private(parts[at])), None)
    return words if first is None else '"'.join([*parts[:first], "…", parts[-1]])
