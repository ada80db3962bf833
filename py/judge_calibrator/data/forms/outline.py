"""Cells less their sentences that cannot bear on a verdict.

A million reasoned verdicts have few outlines, and only those are then read one by one. A sentence
that is kept in vain costs only time.
"""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum, IntFlag, auto
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from judge_calibrator.data.codes import Mask
from judge_calibrator.data.forms import context, marked, opening, prose, tokens
from judge_calibrator.spellings import RESPONSE_NOUNS

_Bytes = NDArray[np.uint8]
_Cues = NDArray[np.uint16]
_Places = NDArray[np.intp]

_BATCH = 1000
_LONGEST_CELL = 20_000
_GAP, _SUMMING_GAP = 0xFE, 0xFF
"""No UTF-8 has these bytes."""
_STAND_INS = {_GAP: "So the text goes on", _SUMMING_GAP: f"So the {prose.SUMS_UP} text goes on"}
_LETTERS = 8
_OWN_LETTERS = np.array([256**size - 1 for size in range(_LETTERS + 1)], np.uint64)
_HASH_BITS = 18


class _Kind(IntEnum):
    MARK = 0
    LETTER = 1
    SPACE = 2
    PAUSE = 3
    STOP = 4
    END = 5


class _Cue(IntFlag):
    LEADS = auto()
    """To a verdict in the words that follow, wherever it stands."""
    HEADS = auto()
    """As `LEADS`, but only before a break or a link."""
    LINK = auto()
    SUMS_UP = auto()
    FIRM = auto()
    """No hedge weakens it."""
    OPENS = auto()
    """A verdict, if a break soon follows."""
    RIVAL = auto()
    HEDGE = auto()
    NEGATION = auto()
    CONJUNCTION = auto()
    CAUSE = auto()


def _kinds(quote: _Kind) -> bytes:
    own = dict.fromkeys(b",;()'-/$%&+@", _Kind.PAUSE) | dict.fromkeys(b".!", _Kind.STOP)
    own |= dict.fromkeys(b"\0\n:", _Kind.END) | {ord(" "): _Kind.SPACE, ord('"'): quote}
    # Beyond ASCII, dashes, arrows, ticks and wide colons begin with the bytes that are left out.
    wide = set(range(128, 0xEF)) - {0xC2, 0xE2}
    return bytes(own.get(n, bytes([n]).isalnum() or n in wide) for n in range(256))


_IN_PROSE, _IN_OBJECTS = _kinds(_Kind.PAUSE), _kinds(_Kind.END)


def outlines(cells: Iterable[str], known: frozenset[str]) -> Iterator[str]:
    pending, cue_of = iter(cells), _cue_table(known)
    while batch := list(islice(pending, _BATCH)):
        short = [cell if len(cell) < _LONGEST_CELL and "\0" not in cell else "" for cell in batch]
        data = _outlined("\0".join([*short, ""]).encode(errors="surrogatepass"), cue_of)
        found = data.decode(errors="surrogatepass").split("\0")
        yield from [outline or cell for outline, cell in zip(found, batch, strict=False)]


def _cue_table(known: frozenset[str]) -> _Cues:
    """By the hash of a word. A label of several words goes by its first."""
    patterns = {
        _Cue.LEADS: (prose.VERBS, context.REVISIONS, opening.FAILURES),
        _Cue.HEADS: (marked.VERDICT_HEADINGS,),
        _Cue.LINK: (marked.LINKS,),
        _Cue.SUMS_UP: (prose.SUMS_UP,),
        _Cue.FIRM: opening.FIRM,
        _Cue.OPENS: (*known, *RESPONSE_NOUNS, opening.DENIALS),
        _Cue.RIVAL: tokens.POLARITY,
        _Cue.HEDGE: (context.HEDGES, "not"),
        _Cue.NEGATION: (prose.NEGATIONS,),
        _Cue.CONJUNCTION: (tokens.CONJUNCTIONS,),
        _Cue.CAUSE: (tokens.CAUSES,),
    }
    table = np.zeros(2**_HASH_BITS, np.uint16)
    for cue, own in patterns.items():
        data = " ".join(re.findall(r"(?:^|\|)([^\W_]+)", "|".join(own))).encode()
        table[_hashes(data, *_words(np.frombuffer(data, np.uint8) != ord(" ")))] |= cue.value
    return table


def _outlined(data: bytes, cue_of: _Cues) -> bytes:
    """The text is cut into pieces, each closed by the end of a sentence, a line or a heading."""
    text = np.frombuffer(data + b"\0", np.uint8).copy()
    kinds = np.frombuffer(
        text.tobytes().translate(_IN_OBJECTS if b"{" in data else _IN_PROSE), np.uint8
    )
    ends = np.flatnonzero(kinds[:-1] >= _Kind.STOP.value)
    ends = ends[(kinds[ends] == _Kind.END) | np.isin(kinds[ends + 1], (_Kind.SPACE, _Kind.END))]
    is_a_sentence = kinds[ends] == _Kind.STOP
    is_a_field = (text[ends] == ord('"')) & np.isin(text[ends + 1], [*b",}"])
    # What leads up to a colon or to the next line says what stands there.
    quiet = is_a_sentence | is_a_field | (text[ends] == 0)
    quiet[ends.searchsorted(np.flatnonzero(kinds == _Kind.MARK.value))] = False
    opens = kinds[ends[:-1] + 1]
    quiet[1:] &= (opens == _Kind.LETTER) | ((opens == _Kind.SPACE) & (text[ends[:-1]] != ord('"')))
    quiet, sums_up = _without_cues(quiet, text, kinds, ends, cue_of)
    closing = np.flatnonzero(quiet & ~(np.append(quiet[1:], False) & is_a_sentence))
    kept, last = np.repeat(~quiet, np.diff(ends, prepend=-1)), ends[closing]
    text[last - 1], kept[last - 1], kept[last] = _GAP, True, True
    text[last[closing.searchsorted(sums_up[quiet[sums_up]])] - 1] = _SUMMING_GAP
    data = bytes(text[:-1][kept])
    for gap, words in _STAND_INS.items():
        data = data.replace(bytes([gap]), f" {words}".encode())
    return data


def _without_cues(
    quiet: Mask, text: _Bytes, kinds: _Bytes, ends: _Places, cue_of: _Cues
) -> tuple[Mask, _Places]:
    """Of the quiet pieces, those with no word that bears on a verdict; and all that sum up."""
    starts, stops = _words(kinds == _Kind.LETTER.value)
    firsts = starts.searchsorted(np.append(0, ends[:-1]))
    sizes = np.diff(firsts, append=len(starts))
    quiet = quiet & (sizes > tokens.MOST_WORDS)
    cues = cue_of.take(_hashes(text.tobytes(), starts, stops))

    def has(cue: _Cue, at: _Places | slice = slice(None)) -> Mask:
        return cues[at] & cue.value > 0

    initial, second = text.take(starts), text.take(starts + 1)
    is_capital = (second >= ord("A")) & (second <= ord("Z"))
    runs_on = (np.roll(starts, -1) - stops == 1) & (text.take(stops) == ord(" "))
    runs_on &= ~np.roll(has(_Cue.CAUSE), -1)
    opens_a_clause = np.roll(~runs_on | has(_Cue.CONJUNCTION), 1)
    is_a_number = initial <= ord("9")
    is_a_rival = has(_Cue.RIVAL) & (is_capital | (opens_a_clause & ~runs_on))
    is_a_rival |= is_a_number & opens_a_clause & (kinds.take(stops) != _Kind.STOP.value)
    is_a_side = (stops - starts == 1) & ~runs_on
    is_set_off = ~runs_on & (text.take(stops) != ord(","))
    leads = has(_Cue.LEADS) | (has(_Cue.HEADS) & (is_set_off | np.roll(has(_Cue.LINK), -1)))
    is_led = np.roll(leads & (text.take(stops) > 0), 1)

    first = firsts[quiet]
    is_short = ~np.all([(runs_on & ~is_capital)[first + n] for n in range(tokens.MOST_WORDS)], 0)
    may_open = has(_Cue.OPENS, first) | (np.maximum(initial, second)[first] > ord("z"))
    is_negated = has(_Cue.NEGATION, first + sizes[quiet] - 1)
    is_hedged = np.zeros_like(quiet)
    is_hedged[quiet] = has(_Cue.HEDGE, first) & ~has(_Cue.FIRM, first - 1)
    quiet[quiet] = ~((is_short & may_open) | is_a_number[first] | is_negated)
    quiet[ends.searchsorted(starts[is_a_rival | is_a_side | leads | is_led])] = False
    quiet[1:] &= ~is_hedged[1:] | quiet[:-1]
    return quiet, ends.searchsorted(starts[has(_Cue.SUMS_UP)])


def _words(is_letter: Mask) -> tuple[_Places, _Places]:
    edges = np.flatnonzero(np.diff(is_letter, prepend=False, append=False))
    return edges[::2].copy(), edges[1::2].copy()


def _hashes(data: bytes, starts: _Places, stops: _Places) -> _Places:
    """Of each word's first letters, in lower case."""
    spans = np.ndarray(len(data), "<u8", data.lower() + bytes(_LETTERS), 0, (1,))
    words = spans[starts] & _OWN_LETTERS.take(stops - starts, mode="clip")
    return np.asarray(words * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _HASH_BITS), np.intp)
