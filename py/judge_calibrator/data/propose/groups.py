"""The columns that group or describe the items."""

from collections.abc import Iterator, Sequence
from functools import partial

from judge_calibrator.data import cues
from judge_calibrator.data.headings import leaf_words, names_a_source, plain_words
from judge_calibrator.data.keys import MAX_GROUPS
from judge_calibrator.data.propose import names
from judge_calibrator.data.propose.survey import Field, Survey
from judge_calibrator.data.vocabulary import MAX_CLASSES
from judge_calibrator.spellings import UNCHANGED, fold, name_words, tags_in

_MOST_SLICES = 3
_MOST_SETTINGS = 6
_MOST_NOTES = 24


def called(survey: Survey, role: str) -> list[Field]:
    return survey.headed(partial(names.may_be, role=role))


def groupings(survey: Survey, role: str) -> list[Field]:
    """The columns that could sort the rows for this role. Those that vary come first."""
    if role in survey.given:
        return survey.given[role]
    found = [one for one in called(survey, role) if _groups(one, role) and not one.headed]
    # A lone criterion says which way is good. A lone "model" is as often the judge.
    return [one for one in found if len(one.distinct) > 1] or found[: role != "system"]


def _groups(column: Field, role: str) -> bool:
    """A long "system" is a prompt. A "rubric" with a value for each item is no criterion."""
    few = len(set(column.cells))
    is_named = column.is_short or (role != "split" and 5 * few <= len(column.cells))
    are_few = few <= MAX_CLASSES or 5 * few <= len(column.cells)
    return is_named and are_few and len(column.distinct) <= MAX_GROUPS[role]


def names_of_rows(survey: Survey) -> dict[str, Field]:
    """In long form. A column called "judge" may hold verdicts, or the names of judges or people."""
    found: dict[str, Field] = {}
    for role in ("rater_name", "judge_name"):
        for column in (one for one in survey.by_source if names.may_be(one.heading, role)):
            is_bare = " " not in plain_words(column.heading)
            if len(column.distinct) > 1 and (not is_bare or _holds_names(survey, column)):
                is_peoples = column.source[1] in ("human", "rater")
                found.setdefault("rater_name" if is_peoples else role, column)
    return found | {
        role: survey.given[role][0] for role in survey.given.keys() & ("rater_name", "judge_name")
    }


def _holds_names(survey: Survey, column: Field) -> bool:
    """Whether another column holds the labels, and shares no value with this one."""
    others = [
        one
        for one in survey.columns
        if (one.headed or one.is_plain) and one.heading != column.heading
    ]
    is_apart = all(column.values.keys().isdisjoint(one.values) for one in others)
    is_person = not column.headed and column.kind == "numbers"
    return bool(others) and (is_person or (column.kind == "names" and is_apart))


def probe(survey: Survey) -> Field | None:
    """Only beside originals: a column that marks every row is some other kind of probe."""
    for column in groupings(survey, "probe"):
        cells = (cell for table in survey.tables for cell in table.head.get(column.heading, [""]))
        if not UNCHANGED.isdisjoint(map(fold, cells)):
            return column
    return None


def descriptions(
    survey: Survey, used: Sequence[Field], verdicts: Sequence[Field]
) -> Iterator[tuple[str, list[Field]]]:
    """The roles that are taken as they come."""
    taken = {place for one in used for place in one.where.items()}

    def free(columns: Sequence[Field]) -> list[Field]:
        return [one for one in columns if taken.isdisjoint(one.where.items())]

    notes = free([one for one in survey.columns if _is_a_note(one, used)])
    taken |= {
        place for one in (*notes, *survey.given.get("note", ())) for place in one.where.items()
    }
    yield "note", [one for one in notes if _is_about(one, verdicts, survey)][:_MOST_NOTES]
    yield "cluster", free(survey.headed(names_a_source))[:1]
    slices = [one for one in free(called(survey, "slice")) if _slices(one)]
    yield "slice", slices[:_MOST_SLICES]
    # A "prompt" with a few short values is a version of the prompt.
    prompts = [one for one in called(survey, "prompt") if not _is_a_setting(one)]
    texts = called(survey, "text") + prompts
    yield "text", [one for one in texts if not names.is_under_a_judge(one.heading)][:1]
    reasons = [one for one in survey.by_source if names.is_a_judges_reason(one.heading)]
    reasons = [
        one for one in reasons if all(names.explains(one.heading, v.heading) for v in verdicts)
    ]
    yield "reason", [one for one in free(reasons) if one.source[1] in ("judge", None)][:1]
    for roles in (("length_a", "length_b"), ("length",)):
        found = [free(called(survey, role))[:1] for role in roles]
        if all(own and own[0].kind == "numbers" and not _is_usage(own[0]) for own in found):
            yield "length", [own[0] for own in found]
            break


def _is_a_note(column: Field, used: Sequence[Field]) -> bool:
    """Under a bare heading, only if some rows lack one: what is judged may be a comment too."""
    if column.is_structure or column.is_derived or not column.cells or column.kind == "numbers":
        return False
    if names.is_a_persons_note(column.heading):
        return True
    if not cues.names_a_note(column.heading):
        return False
    index, name = next(iter(column.where.items()))
    table = column.tables[index]
    labels = [
        table.head[one.where[index]]
        for one in used
        if index in one.where and names.party(one.headed or one.source[1]) != "judge"
        if one.headed or one.source[1] or one.is_plain
    ]
    rows = zip(table.head[name], *labels, strict=True)
    on_labels_only = bool(labels) and all(any(said) for note, *said in rows if note)
    is_tagged = "note" in name_words(name) and any(map(tags_in, column.cells))
    return on_labels_only and (is_tagged or bool(column.source[1]) or "" in table.head[name])


def _is_about(note: Field, verdicts: Sequence[Field], survey: Survey) -> bool:
    """Unless it names a criterion that is not reported on, as "tone_note" may."""
    words = {*map(names.stem, name_words(note.heading))}
    subjects = {names.stem(one.subject) for one in survey.columns if one.headed == "judge"}
    return words.isdisjoint(subjects - {names.stem(one.subject) for one in verdicts})


def _is_a_setting(column: Field) -> bool:
    return column.is_short and len(set(column.cells)) <= min(_MOST_SETTINGS, len(column.cells) / 2)


def _is_usage(column: Field) -> bool:
    """What a call used, which may be the judge's."""
    return leaf_words(column.heading) in ("output tokens", "completion tokens")


def _slices(column: Field) -> bool:
    is_few = 1 < len(set(column.cells)) <= min(MAX_CLASSES, len(column.cells) / 2)
    return column.is_short and is_few and len(column.distinct) <= MAX_GROUPS["slice"]
