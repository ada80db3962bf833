"""What an item is known by in any file: the split that follows, and the tuned items' marks."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.codes import compact, connect
from judge_calibrator.data.model import BLANK_NAME, Groups, Items
from judge_calibrator.data.roles import Roles
from judge_calibrator.document.numbers import counted
from judge_calibrator.errors import InputError
from judge_calibrator.spellings import fold
from judge_calibrator.stats.arrays import Flags
from judge_calibrator.stats.randomness import split_hashes

_TUNED_ITEMS, _OTHER_ITEMS = "tuned_items", "untuned_items"
_FEW_REWORDED = 0.1
"""Up to this share of the tuned items are left out unasked, though their text has changed."""


def kinds_of(items: Items, is_drawn: bool) -> list[str]:
    """What names these items, the steadiest first. Only a draw's run keeps its rows in place."""
    cluster = items.background and items.background.columns.rows.cluster
    known = {"cluster": cluster, "id": items.ids, "row": is_drawn, "text": items.text}
    return [kind for kind, is_there in known.items() if is_there]


def names_in(groups: Groups, among: Flags) -> list[str]:
    names = map(groups.names.__getitem__, groups.codes[among].tolist())
    return ["" if name == BLANK_NAME else name for name in names]


def _hashes(items: Items, kind: str, among: Flags) -> NDArray[np.uint32]:
    """0 where the name is blank."""
    if kind == "cluster" and items.background:
        columns = items.background.columns
        source = columns.source(columns.rows.cluster)[items.background.items[among]]
        return split_hashes(columns.rows.cells(columns.rows.cluster, source))
    if kind == "id" and items.ids:
        return split_hashes(names_in(items.ids, among))
    if kind == "text" and items.text:
        return split_hashes(map(fold, names_in(items.text, among)))
    return split_hashes(map(str, items.row_numbers[among].tolist()))


def why_no_split(criteria: Collection[Items], is_drawn: bool) -> str:
    if any(items.grouped_labels for items in criteria):
        return "A split needs a row for each labelled item, and these rows are totals."
    if not all(kinds_of(items, is_drawn) for items in criteria):
        return "A split needs the items' id, cluster or text, to keep each on its side."
    return ""


def keys_of(items: Items, is_drawn: bool) -> NDArray[np.uint32]:
    """A hash of each item's steadiest name. Verdicts and labels play no part."""
    keys = np.zeros(len(items.labelled), np.uint32)
    for kind in (*kinds_of(items, is_drawn), "row"):
        nameless = keys == 0
        keys[nameless] = _hashes(items, kind, nameless)
    return keys


def development_sides(criteria: Sequence[Items], keys: Sequence[NDArray[np.uint32]]) -> list[Flags]:
    """About half of the clusters, the same under every criterion."""
    every, ends = np.concatenate(keys), np.cumsum([len(own) for own in keys])
    if any(items.cluster is not None for items in criteria):
        clusters = [
            end - len(own) + (np.arange(len(own)) if one.cluster is None else one.cluster)
            for one, own, end in zip(criteria, keys, ends, strict=True)
        ]
        unit = connect(
            compact(np.concatenate(clusters))[0], np.unique(every, return_inverse=True)[1]
        )
        least = np.full(len(every), 0xFFFFFFFF, np.uint32)
        np.minimum.at(least, unit, every)
        every = least[unit]
    return np.split(every % 2 == 0, ends[:-1])


def fingerprints(items: Items, is_drawn: bool) -> list[str]:
    """Of the labelled items, as `tuned_on` takes them. They hold no text."""
    kinds = kinds_of(items, is_drawn)
    # A row's number would pick out strangers in any other draw.
    kinds = [kind for kind in kinds if kind != "row" or not items.ids]
    found = {kind: np.setdiff1d(_hashes(items, kind, items.labelled), [0]) for kind in kinds}
    return [f"{k}:{own.astype('>u4').tobytes().hex()}" for k, own in found.items() if len(own)]


def bears_any(items: Items, marks: Mapping[str, Sequence[int]], is_drawn: bool) -> bool | None:
    """Whether a labelled item does, by the most exact name that both know. None without one."""
    kinds = [kind for kind in kinds_of(items, is_drawn) if kind in marks]
    if not (kind := "id" if "id" in kinds else next(iter(kinds), "")):
        return None
    return bool(np.isin(_hashes(items, kind, items.labelled), marks[kind]).any())


def tuned(items: Items, marks: Mapping[str, Sequence[int]], is_drawn: bool, roles: Roles) -> Flags:
    """The labelled items that bear any of these marks, with all of their clusters."""
    kinds = [kind for kind in kinds_of(items, is_drawn) if kind in marks]
    are_others = _OTHER_ITEMS in roles.confirm
    others = roles.confirming(_OTHER_ITEMS, "These are other items, which it was not tuned on")
    if not (kinds or are_others):
        wanted = " or ".join(kind.replace("row", "draw's record") for kind in marks)
        raise InputError(
            f"The items that the judge was tuned on are known by their {wanted}. Give that too, "
            "so that their labels can be left out.",
            "tuned_on",
            [others],
        )
    unit = np.arange(len(items.labelled)) if items.cluster is None else items.cluster
    own = unit[items.labelled]
    hashes = {kind: _hashes(items, kind, items.labelled) for kind in kinds}
    matches = {kind: np.isin(hashes[kind], marks[kind]) for kind in kinds}
    found = np.zeros(len(own), np.bool_)
    has_known_text = np.isin(own, own[matches.get("text", found)])
    for kind in matches.keys() - {"text"}:
        found |= matches[kind] & (has_known_text | (not are_others))
    if "text" not in kinds:
        return np.isin(unit, own[found])
    # Serial ids recur in unrelated data, but a text may also have been cut or laid out anew.
    strangers = int(np.count_nonzero(found & ~has_known_text & (hashes["text"] != 0)))
    if strangers > _FEW_REWORDED * np.count_nonzero(found) and _TUNED_ITEMS not in roles.confirm:
        same = roles.confirming(_TUNED_ITEMS, "It was tuned on them: leave their labels out")
        raise InputError(
            f"{counted(strangers, 'labelled item has', 'labelled items have')} the "
            f"{' or '.join(kinds[:-1])} of one that the judge was tuned on, but another text.",
            "tuned_on",
            [same, others],
        )
    if len(kinds) > 1:
        # Leaving out every stock answer, such as a refusal, would bend the rate.
        texts, clusters = np.unique(np.unique([hashes["text"], own], axis=1)[0], return_counts=True)
        matches["text"] &= np.isin(hashes["text"], texts[clusters == 1])
    return np.isin(unit, own[found | matches["text"]])
