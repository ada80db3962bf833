"""The key that gives each label, in the workbench and in a rater's own page."""

from collections.abc import Sequence

from judge_calibrator.labelling.log import UNSURE

_BY_INITIAL = ("pass", "fail", "left", "right", "tie")


def label_keys(choices: Sequence[str]) -> dict[str, str]:
    keys = list("1234567890")
    if all(choice in _BY_INITIAL or choice in keys for choice in choices):
        keys = [choice[0] for choice in choices]
    elif any(choice in keys and choice != key for choice, key in zip(choices, keys, strict=False)):
        keys = list("abcdehimoq")  # On a scale of 0, 0.5 and 1, the key 1 must not give 0.
    return dict(zip(choices, keys, strict=False)) | {UNSURE: "u"}
