"""What the names of files, folders and sheets say of whose labels they hold."""

from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from judge_calibrator.data.headings import plain_words
from judge_calibrator.data.propose import names

Source = tuple[str, names.Side | None]
"""A file, folder or sheet as FILE:COL takes it, and what its name says."""


def sources(files: Sequence[str], held: Sequence[set[str]]) -> list[Source]:
    """Names count only where the files part the verdicts from the labels.

    `held` has what each file's own headings speak of: "judge", "human" or a bare "label".
    """
    shared = set.intersection(*(set(plain_words(file).split()) for file in files))
    told = [
        (file, None) if len(files) == 1 or {"judge", "human"} <= own else _source(file, shared)
        for file, own in zip(files, held, strict=True)
    ]
    parties = [(names.party(side), own) for (_, side), own in zip(told, held, strict=True)]
    are_all_runs = all(side == "judge" or (not side and "judge" in own) for side, own in parties)
    if are_all_runs or ("human", {"judge", "label"}) in parties:
        return [(file, None) for file in files]
    rest = _folder_of([file for file, side in told if not side], files)
    return [(name if side else rest or name, side) for name, side in told]


def _source(file: str, shared: Collection[str]) -> Source:
    parts = file.split("/")
    for depth, part in enumerate(parts, 1):
        if side := names.side_of_place(part, shared):
            return "/".join(parts[:depth]), side
    return file, None


def _folder_of(some: list[str], files: Sequence[str]) -> str:
    """The one that holds these files and no others, if there is one."""
    for folder in map(str, PurePosixPath(some[0]).parents) if some else ():
        if [file for file in files if file.startswith(f"{folder}/")] == some:
            return folder
    return ""
