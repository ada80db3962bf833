"""Changing the judge that is reported on, and what hung on the one before."""

from collections.abc import Collection, Sequence

from judge_calibrator.answers import Answer
from judge_calibrator.data.headings import is_swap_of
from judge_calibrator.figures import Question
from judge_calibrator.options import OPTIONS
from judge_calibrator.spellings import fold, listing, quote
from judge_calibrator.web.workspace.state import State

_ITS_COLUMNS = ("swapped", "error", "reviewed", "before")
_ITS_SETTINGS = ("judge_family", "judge_version", "prompt_version", "scores_are")


def reordered(before: Sequence[str], boxes: Sequence[str]) -> list[str]:
    """A new first judge pushes the old one along, though a lone judge is replaced.

    Fewer filled `boxes` than before, repeats included, mean that one was removed.
    """
    entered = list(filter(None, boxes))
    if len(entered) >= len(before) > 1 and before[0] not in entered:
        entered.insert(1, before[0])
    return list(dict.fromkeys(entered))


def follow(state: State, columns: Sequence[str], settled: Collection[str]) -> None:
    """What was given for one judge is never read as another's. `settled` keywords stay."""
    choices = state.choices
    old, new = choices.first_judge, [*state.get("judge")[:1], *state.get("main_judge")]
    if not state.get("judge"):
        return
    choices.first_judge = new
    if not old or list(map(fold, old)) == list(map(fold, new)):
        return
    # In long form, each row's other columns are about that row's judge.
    own = [*_ITS_COLUMNS * (old[0] != new[0]), *_ITS_SETTINGS]
    own += ["sampling"] * (state.get("sampling") == ["by-verdict"])
    given = {name: state.get(name) for name in own if name not in settled and state.get(name)}
    if "sampling" in given:  # There was one draw, so only the last word on it counts.
        for earlier in choices.aside:
            state.kept_for(earlier).pop("sampling", None)
    state.set_aside(old[-1], given)
    if given or choices.ask_about == new[-1]:
        choices.ask_about = old[-1]
    state.recall(new[-1], but=[*settled, *filter(state.get, state.kept_for(new[-1]))])
    if (swapped := given.get("swapped")) and not state.get("swapped"):
        twins = [name for name in columns if name not in (*swapped, new[0])]
        state.put({"swapped": [name for name in twins if is_swap_of(name, new[0])][:1]})


def question(state: State) -> Question | None:
    """Whether what could not follow the new judge holds for it too."""
    old, new = state.choices.ask_about, "".join(state.choices.first_judge[-1:])
    given = state.kept_for(old)
    unset = {name: values for name, values in given.items() if not state.get(name)}
    if unset.pop("sampling", None):
        answers = [Answer(f"Within the verdicts of {quote(new)}", sampling="by-verdict")]
        if old in state.get("judge") and not (state.get("stratum") or state.get("judge_name")):
            kept = Answer(f"Within those of {quote(old)}", sampling="stratified", stratum=old)
            answers.append(kept)
        return Question(
            "drawn_by_other_judge",
            f"You said that the labelled items were drawn within the verdicts of {quote(old)}, "
            f"and the report is now on {quote(new)}. How were they drawn?",
            tuple(answers),
        )
    labels = {name: one.label for name, one in OPTIONS.items() if name in unset}
    if not labels:
        return None
    return Question(
        "given_for_other_judge",
        f"The report is now on {quote(new)}, so what you gave for {quote(old)} is set aside: "
        f"{listing(labels.values())}.",
        (
            Answer(f"That holds for {quote(new)} too", **{name: unset[name] for name in labels}),
            Answer("Go on without it", **dict.fromkeys(labels)),
        ),
    )


def note_answer(state: State, keywords: Collection[str]) -> None:
    if set(keywords) & {*_ITS_COLUMNS, *_ITS_SETTINGS}:
        state.choices.ask_about = ""
