"""Whose each sheet is, so that one given again, or corrected, is no second rater."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePath

from judge_calibrator.answers import Answer
from judge_calibrator.errors import InputError
from judge_calibrator.labelling import log
from judge_calibrator.labelling.filled import Filled
from judge_calibrator.labelling.log import Cell, Changes, Line, Said, Step
from judge_calibrator.labelling.sheets import SECOND_RATER
from judge_calibrator.spellings import fold, listing, quote, value_of

KEYWORD = "labelled_by"


@dataclass
class Merged:
    """Several sheets as one log."""

    steps: list[Step] = field(default_factory=list)
    copies: dict[str, list[int]] = field(default_factory=dict)
    """By sheet, the places of the rows that say nothing new."""
    changes: list[Changes] = field(default_factory=list)
    """What each step did."""
    _said: dict[Cell, Said] = field(default_factory=dict)

    def differences(self, step: Step, rater: str) -> list[Line]:
        """Its lines that contradict what this rater has said, or a final label."""
        nothing = Said()
        return [
            line
            for line in step.lines
            if line.kind != "reason"
            and (was := self._said.get(line[:2], nothing).by(rater, line.kind))
            and value_of(was) != value_of(line.text)
        ]

    def shares_items(self, step: Step, rater: str) -> bool:
        return any(rater in self._said.get(line[:2], Said()).labels for line in step.lines)

    def step_of(self, line: Line, rater: str) -> Step:
        """The one that said otherwise."""
        own = (one for one in self.steps[::-1] if one.rater == rater or line.kind == "final_label")
        return next(one for one in own if any(was[:3] == line[:3] for was in one.lines))

    def add(self, part: Filled, rater: str) -> None:
        step, nothing = part.step._replace(rater=rater), Said()
        news = {
            item
            for item, criterion, kind, text in step.lines
            if value_of(self._said.get((item, criterion), nothing).by(rater, kind))
            != value_of(text)
        }
        known = {line.item for line in step.lines} - news
        if part.step.rater != SECOND_RATER:  # Its rows are the first rater's.
            self.copies.setdefault(step.sheet, []).extend(part.places[item] for item in known)
        self.changes.append(log.changes(self._said, [step]))
        self.steps.append(step)
        log.said([step], self._said)


def merged(parts: Sequence[Filled], labelled_by: Mapping[str, str]) -> Merged:
    """`labelled_by` names the rater of some sheets. Of one rater's, corrections come last."""
    told = _by_sheet(labelled_by, [part.step.sheet for part in parts])
    spelled: dict[str, str] = {}
    found = Merged()

    on_sheet: dict[str, set[str]] = {}
    for part in parts:
        on_sheet.setdefault(part.step.sheet, set()).add(part.step.rater)

    def name_of(part: Filled) -> str:
        is_alone = on_sheet[part.step.sheet] <= {part.step.rater, SECOND_RATER}
        is_told = part.step.rater != SECOND_RATER and (is_alone or not part.step.rater)
        name = (is_told and told.get(part.step.sheet)) or part.step.rater
        return spelled.setdefault(fold(name), name)

    named = [(part, name_of(part)) for part in parts]
    # A sheet without a name comes after all whose work it could be.
    nameless = (sheet for sheet, own in on_sheet.items() if own <= {"", SECOND_RATER})
    order = {sheet: place for place, sheet in enumerate(dict.fromkeys([*told, *nameless]))}
    for part, name in sorted(named, key=lambda one: order.get(one[0].step.sheet, -1)):
        step = part.step
        rater = name or _unnamed(found, part, told, spelled.values())
        for line in {line.kind: line for line in found.differences(step, rater)[::-1]}.values():
            other = found.step_of(line, rater)
            if other.rater != rater:
                raise InputError(
                    f"{quote(other.sheet)} and {quote(step.sheet)} give item {line.item} two "
                    "different final labels. Keep one."
                )
            if other.sheet == step.sheet or step.sheet not in told:
                raise _which_stands(other, step, line, told, spelled.values())
        found.add(part, rater)
    return found


def _by_sheet(labelled_by: Mapping[str, str], sheets: Sequence[str]) -> dict[str, str]:
    found = {}
    for given, rater in labelled_by.items():
        fitting = {sheet for sheet in sheets if fold(sheet) == fold(given)} or {
            sheet for sheet in sheets if fold(PurePath(sheet).name) == fold(PurePath(given).name)
        }
        if len(fitting) != 1:
            known = f" Those are {listing(dict.fromkeys(sheets))}." * bool(sheets)
            raise InputError(f"{quote(given)} does not name one filled sheet.{known}", KEYWORD)
        found[fitting.pop()] = rater
    return found


def _unnamed(found: Merged, part: Filled, told: Mapping[str, str], names: Iterable[str]) -> str:
    """A sheet that contradicts nothing of a rater's is more of their work."""
    step, taken = part.step, {*names}
    raters = [one for one in log.raters(found.steps) if one != SECOND_RATER]
    fitting = [rater for rater in raters if not found.differences(step, rater)]
    sharing = [rater for rater in fitting if found.shares_items(step, rater)]
    if same := sharing or [rater for rater in fitting if rater not in taken]:
        return same[0]
    # Sheets without a place for a name were filled in on the word that any two are two raters'.
    if part.asked_who and (others := [rater for rater in raters if rater not in fitting]):
        line = found.differences(step, others[0])[0]
        other = found.step_of(line, others[0])
        raise _which_stands(other, step, line, told, {*raters, *taken})
    return _another({*raters, *taken})


def _another(taken: Collection[str]) -> str:
    return next(name for n in count(1) if (name := f"sheet rater {n}") not in taken)


def _which_stands(
    earlier: Step, later: Step, line: Line, told: Mapping[str, str], names: Collection[str]
) -> InputError:
    first, second, rater = earlier.sheet, later.sheet, earlier.rater
    if first == second:
        return InputError(
            f"{quote(first)} says two things of item {line.item}. Keep one of its rows, or put "
            "each rater's name in the column “rater”."
        )

    def answer(label: str, *sheets: tuple[str, str]) -> Answer:
        kept = {sheet: name for sheet, name in told.items() if sheet not in (first, second)}
        return Answer(label, labelled_by=[f"{s}={n}" for s, n in (*kept.items(), *sheets)])

    answers = [
        answer("They are two people's", (first, rater), (second, _another({*names, rater}))),
        answer(f"{quote(second)} corrects {quote(first)}", (first, rater), (second, rater)),
        answer(f"{quote(first)} corrects {quote(second)}", (second, rater), (first, rater)),
    ]
    if later.rater:  # Under one name, a correction is likelier.
        answers.append(answers.pop(0))
    problem = (
        f"{quote(first)} and {quote(second)} differ on item {line.item}. Are they two people's "
        "work, or does one correct the other? Two names in their columns “rater” say the first."
    )
    return InputError(problem, KEYWORD, answers)
