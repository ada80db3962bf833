"""Sentences on what the values were taken to mean, and checks that each setting found a use."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from judge_calibrator.data.codebook import Codebook
from judge_calibrator.data.interpret import Interpretation
from judge_calibrator.data.labels import unknown_labels
from judge_calibrator.data.roles import Bar, Roles, bar_in, scope_of
from judge_calibrator.data.scores import passing_of_zero_one
from judge_calibrator.data.vocabulary import Tally
from judge_calibrator.errors import InputError
from judge_calibrator.spellings import Value, listing, quote, spell, value_of


def value_readings(by_criterion: Mapping[str, Interpretation], roles: Roles) -> list[str]:
    criteria: dict[str, list[str]] = {}
    for criterion, interpretation in by_criterion.items():
        for sentence in dict.fromkeys(_sentences(interpretation, roles)):
            criteria.setdefault(sentence, []).append(criterion)
    return [
        sentence if len(names) == len(by_criterion) else f"On {listing(names)}: {sentence}"
        for sentence, names in criteria.items()
    ]


def _sentences(found: Interpretation, roles: Roles) -> Iterator[str]:
    for index, (tally, codebook) in enumerate(zip(found.tallies, found.codebooks, strict=True)):
        if not index and (blanks := _blanks(tally, codebook)):
            yield f"Taken to mean no label: {blanks}."
        if not tally.size:
            continue
        if not index and roles.reviewed:
            yield (
                f"{quote(tally.name)} says whether each verdict was right, so a label is the "
                "verdict or its opposite. Such labels were not blind."
            )
            continue
        whose = "Verdicts" if index else "Human labels"
        if codebook.span and not codebook.declared:
            span = " to ".join(map(spell, codebook.span))
            yield (
                f"Going by the values used, scores run from {span}."
                " Give the scale if that is wrong."
            )
        if codebook.threshold is not None:
            names = codebook.classes.names
            bar = (
                spell(codebook.threshold)
                if codebook.span
                else quote(names[int(codebook.threshold) - 1])
            )
            yield f"{whose} of {bar} or {'below' if codebook.lower_passes else 'above'} pass."
        elif codebook.passing:
            yield f"{whose}: {_verdicts(tally, codebook, codebook.passing)}."
        elif index == found.reference and not codebook.classes.points:
            yield f"{listing(codebook.classes.names)} were taken as classes in no order."
        if index > found.reference and not codebook.span:
            strangers = [
                w for w in unknown_labels(tally, codebook, found.hints) if tally.words[w] > 1
            ]
            if strangers:
                yield (
                    f"{quote(tally.name)} also says {listing(_spelled(tally, strangers))}, which "
                    "no label matches, so those verdicts are unscored. If one stands for a "
                    "label, say which."
                )
    if found.on_passing and not roles.reviewed:
        yield "The columns use different classes or scales, so they are compared on pass and fail."


def _blanks(tally: Tally, codebook: Codebook) -> str:
    counts = tally.blanks + Counter({"None": tally.nones * ("none" not in codebook.level_of)})
    return ", ".join(f"{quote(word)} ({count:,})" for word, count in counts.most_common(6))


def _spelled(tally: Tally, values: list[str] | list[Value]) -> list[Value]:
    return [tally.spelled.get(value, value) for value in values]


def _verdicts(tally: Tally, codebook: Codebook, passing: tuple[bool, ...]) -> str:
    level_of = {
        value: level for value, level in codebook.level_of.items() if tally.count(value)
    } or {name: level for level, name in enumerate(codebook.classes.names)}
    parts = []
    for passes, verb in ((True, "pass"), (False, "fail")):
        if values := [value for value, level in level_of.items() if passing[level] == passes]:
            parts.append(f"{verb} is {listing(_spelled(tally, values))}")
    return "; ".join(parts)


def check_settings(
    by_criterion: Mapping[str, Interpretation], roles: Roles, asked: Collection[str] = ()
) -> None:
    """A setting that finds no use is a slip that numbers would hide.

    `asked` names the criteria with an open question, whose answer may yet give it one.
    """
    read = [
        (tally, codebook)
        for found in by_criterion.values()
        for tally, codebook in zip(found.tallies, found.codebooks, strict=True)
        if tally.size
    ]
    if not read:
        return
    classes = listing(
        dict.fromkeys(name for _, codebook in read for name in codebook.classes.names)
    )
    known = {value for _, codebook in read for value in codebook.level_of}
    known.update(point for _, codebook in read for point in codebook.classes.points or ())
    for label in roles.pass_label if not asked else ():
        scope, value = scope_of(label, by_criterion)
        if value_of(value) not in known and not (scope and bar_in(value)):
            raise InputError(f"{quote(label)} is not among the labels, {classes}.", "pass_label")
    for criterion, found in by_criterion.items():
        if criterion not in asked and (mismatch := found.mismatch(roles)):
            where = f"on {quote(criterion)}, " if criterion else ""
            raise InputError(where + mismatch.problem, mismatch.field, mismatch.answers)
    if asked:
        return
    zero_one = any(tally.count(0) or tally.count(1) for tally, _ in read)
    for bar, role in filter(None, (roles.bar(), roles.bar("judge_"))):
        applied = any(codebook.threshold == bar for _, codebook in read) or any(
            codebook.passing and codebook.passing[codebook.level_of[number]]
            for number in passing_of_zero_one(Bar(bar, role))
            for _, codebook in read
            if zero_one and number in codebook.level_of
        )
        if not applied:
            raise InputError(
                f"there are no scores for {spell(bar)} to apply to: the labels are {classes}. "
                "If they lie on a scale, give it.",
                role,
                see=["scale"],
            )
    on_scale = any(codebook.declared for _, codebook in read) or (
        zero_one and roles.scale == (0, 1)
    )
    if roles.scale and not on_scale:
        raise InputError(f"most values are not on this scale: they are {classes}.", "scale")
    _check_understood(read)


def _check_understood(read: list[tuple[Tally, Codebook]]) -> None:
    understood = {
        (tally.role, tally.name)
        for tally, codebook in read
        if any(map(tally.count, codebook.level_of))
        or (codebook.span and tally.between(*codebook.span))
    }
    has_labels = any(tally.side == "human" for tally, _ in read)
    for tally, _ in read:
        # A run on which every call failed is still a run, and a gate must be able to fail it.
        if tally.only_failures and not has_labels:
            continue
        if (tally.role, tally.name) not in understood and tally.size > 3:
            values = _spelled(tally, [word for word, _ in tally.words.most_common(3)])
            raise InputError(
                f"nothing in {quote(tally.name)} can be read as a label or a score. It holds "
                f"values such as {listing(values or tally.numbers[:3].tolist())}.",
                tally.role,
                see=["value_map"],
            )
