"""Labels that only their name tells from a judge's scores, or from the user's other fields."""

import re
from collections.abc import Collection
from functools import cache

from judge_calibrator.read.tools.export import OTHER_SCORES, Export, Label
from judge_calibrator.spellings import fold, name_words

_PEOPLE = frozenset({"human", "humans", "manual", "annotator"})
_NOT_PEOPLE = frozenset({"like", "likeness", "readable", "llm", "ai", "model", "auto"})
_FILLERS = frozenset(
    {"label", "score", "rating", "review", "verdict", "grade", "eval", "evaluation", "is", "by"}
)
_ABOUT_A_LABEL = re.compile(r"(reason(ing)?|comments?|notes?|explanation|critique|name|id)$", re.I)


def is_by_people(name: str) -> bool:
    """As "human_tone" and "Tone (manual)" are, and "human_likeness" is not."""
    words = name_words(name)
    return not _PEOPLE.isdisjoint(words) and _NOT_PEOPLE.isdisjoint(words)


def criterion_of(name: str, criteria: Collection[str]) -> str | None:
    """The judge's criterion that people's scores of this name are on."""
    subject = _subject(name)
    fitting = [one for one in criteria if _subject(one) == subject] if subject else [*criteria]
    return fitting[0] if len(fitting) == 1 else None


def _subject(name: str) -> list[str]:
    return [word for word in name_words(name) if word not in _PEOPLE | _FILLERS]


def pair_labels(export: Export) -> None:
    """Put labels under the judge's names, and make labels of fields such as "human_tone"."""
    _spell_alike(export)
    criteria = {verdict.criterion for output in export.outputs for verdict in output.verdicts}
    given = {label.criterion for output in export.outputs for label in output.labels}
    renamed = {name: criterion_of(name, criteria) for name in given if is_by_people(name)}
    fields = {} if given or len(criteria) < 2 else _fields_of_people(export, criteria)
    for output in export.outputs:
        output.labels = [
            label._replace(criterion=renamed.get(label.criterion) or label.criterion)
            for label in output.labels
        ]
        output.labels += [
            Label(criterion, output.fields.pop(name))
            for name, criterion in fields.items()
            if criterion and name in output.fields
        ]
    export.unpaired |= bool(fields) and not any(fields.values())


def _spell_alike(export: Export) -> None:
    """Letter case does not split a criterion."""
    spellings: dict[str, str] = {}
    usual = cache(lambda name: spellings.setdefault(fold(name), name))
    for output in export.outputs:
        output.verdicts = [one._replace(criterion=usual(one.criterion)) for one in output.verdicts]
        output.labels = [one._replace(criterion=usual(one.criterion)) for one in output.labels]


def _fields_of_people(export: Export, criteria: Collection[str]) -> dict[str, str | None]:
    names = dict.fromkeys(name for output in export.outputs for name in output.fields)
    return {
        name: criterion_of(name.removeprefix("metadata."), criteria)
        for name in names
        if "human" in name_words(name) and is_by_people(name)
        if not (name.startswith(OTHER_SCORES) or _ABOUT_A_LABEL.search(name))
    }
