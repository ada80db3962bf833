"""Criteria that have columns of their own."""

from collections.abc import Iterator, Sequence

from judge_calibrator.data.headings import plain_words
from judge_calibrator.data.propose import doubts, names
from judge_calibrator.data.propose.candidates import MOST_OFFERED, Candidates, Sides
from judge_calibrator.data.propose.survey import Field
from judge_calibrator.spellings import listing


def in_columns(
    columns: Candidates, judges: Sequence[Field], people: Sequence[Sides]
) -> list[Sides]:
    """Pairs of columns about the same thing, if there are several: a reading for each judge."""
    labels: dict[str, list[Sequence[Field]]] = {}
    for side in people:
        theirs: Sequence[Field] = [side.human] if side.human else side.labels
        labels.setdefault(names.stem(theirs[0].subject), []).append(theirs)
    about = {one: names.stem(one.subject) for one in judges}
    subjects, doubt, guessed = {*about.values()} - {""}, "", []
    if sum(not one.subject for one in judges) != 1 or any(one.rater for one in people):
        labels.pop("", None)  # No one column is the verdict on the whole.
    for one, own in about.items():
        shorter = [name for name in labels.keys() - subjects if own.startswith(f"{name}_")]
        if own not in labels and len(shorter) == 1:
            about[one], theirs = shorter[0], labels[shorter[0]][0]
            doubt = f"{listing([one.name, theirs[0].name])} may be about different things."
    if len(labels.keys() & about.values()) < 2:  # "tone" beside "tone_gpt4" may be the people's.
        nobodys = (one for one in columns.unnamed if one.subject and one not in about)
        labels = {names.stem(one.subject): [[one]] for one in nobodys}
        doubt, guessed = "no heading says which columns hold the human labels.", ["criteria"]
    paired = [one for one in judges if about[one] in labels]
    is_one_judge = len({about[one] for one in paired}) == len(paired)
    by_judge: dict[object, dict[str, Sequence[Field]]] = {}
    for judge in paired:
        who = is_one_judge or (judge.source, names.without_subject(judge.heading))
        theirs = labels[about[judge]][0]
        by_judge.setdefault(who, {}).setdefault(theirs[0].subject or "overall", [judge, *theirs])
    found = [own for own in by_judge.values() if len(own) > 1][:MOST_OFFERED]
    if len(found) == 1:
        used = {one for own in found[0].values() for one in own}
        others = [*paired, *(own[0] for one in paired for own in labels[about[one]])]
        if left := [one.name for one in dict.fromkeys(others) if one not in used]:
            doubt = doubt or f"{listing(left)} may hold verdicts or labels too."
    pairs = [own for own in found[0].values() if len(own) == 2] if found else []
    doubt = doubt or next(
        (why for own in pairs for why in doubts.about_the_task(columns, *own)), ""
    )
    return [Sides(criteria=own, doubt=doubt, guessed=guessed) for own in found]


def in_rows(
    columns: Candidates, criterion: Field, judges: Sequence[Field], people: Sequence[Sides]
) -> Iterator[Sides]:
    """One file has a row for each criterion, and another a column named after each."""

    def about(name: str) -> str:
        return names.subject(name) or plain_words(name)

    apart = [one for one in columns.free if one.where.keys().isdisjoint(criterion.where)]
    wide = {about(one.heading): one for one in reversed(apart)}
    named = {cell: wide[about(cell)] for cell in criterion.distinct if about(cell) in wide}
    named = {cell: one for cell, one in named.items() if one.holds_labels}
    if not named:
        return
    first = next(iter(named.values()))
    other = first.headed or first.source[1]
    long = dict.fromkeys([*judges, *(side.labels[0] for side in people), *columns.plain])
    for one in [one for one in long if one.where.keys() <= criterion.where.keys()][:MOST_OFFERED]:
        side = one.headed or one.source[1]
        is_judge = side == "judge" or (not side and other != "judge")
        pairs = {cell: [one, own] if is_judge else [own, one] for cell, own in named.items()}
        yield Sides(
            criteria=pairs, doubt="" if side or other else "no name says which is the judge."
        )
