"""Where punctuation ends sentences.

Each distinct chunk (what stands between spaces) is described once by a few flags. Whether a
sentence ends after a chunk then depends only on its flags and those of its near neighbours, which
is an array expression.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from ngramprob.core.arrays import Array, either
from ngramprob.core.settings import EOS
from ngramprob.tokens import addresses
from ngramprob.tokens.cleaning import clean
from ngramprob.tokens.flags import (
    ABBREVIATED,
    AFTER_ORDINAL,
    BEFORE_ORDINAL,
    CLOSER,
    DASH,
    DIGIT,
    ITEM_NUMBER,
    JOINS,
    LETTER,
    LINE_END,
    LOWER,
    MAY_STOP,
    NUMBER,
    NUMBERED,
    PARAGRAPH_END,
    PAUSE,
    QUOTED_CRY,
    SOFT_STOP,
    SPEECH_VERB,
    STARTER,
    STOP,
)
from ngramprob.tokens.marking import BREAK, describe, mark

type Flags = Array | int  # of many chunks, or of one

_BEHIND, _AHEAD = 1, 2  # how many chunks a rule looks at
_EDGE = PARAGRAPH_END | LINE_END  # the flags of what lies beyond a paragraph


def prose_ends(flags: Array) -> Array:
    """Whether prose has a sentence end after each chunk. A document ends with a PARAGRAPH_END."""
    padded = np.pad(flags, (_BEHIND, _AHEAD), constant_values=_EDGE)
    places = np.flatnonzero(flags & MAY_STOP != 0)
    windows = [padded.take(places + offset) for offset in range(_BEHIND + 1 + _AHEAD)]
    ends: Array = flags & PARAGRAPH_END != 0
    ends[places[_ends_sentence(*windows)]] = True
    return ends


def _ends_sentence(before: Flags, own: Flags, after: Flags, second_after: Flags) -> Any:
    """Whether punctuation ends a sentence after a chunk."""
    near = {  # No rule sees into another paragraph.
        -1: either(before & PARAGRAPH_END != 0, _EDGE, before),
        0: own,
        1: after,
        2: either(after & PARAGRAPH_END != 0, 0, second_after),
    }

    def has(wanted: int, step: int = 0) -> Any:
        return near[step] & wanted != 0

    def lacks(wanted: int, step: int = 0) -> Any:
        return near[step] & wanted == 0

    closes_stop = has(CLOSER) & has(STOP | SOFT_STOP, -1)  # « Oui ! »
    stops = has(STOP) | ((has(SOFT_STOP) | closes_stop) & lacks(LOWER, 1))
    stops |= has(ABBREVIATED) & has(STARTER, 1)  # in the U.S. The

    speech_tag = has(QUOTED_CRY) & has(SPEECH_VERB, 2)  # "Is it?" Jane asked.
    speech_tag |= has(DASH, 1) & has(LOWER, 2) & lacks(LINE_END)  # Да! — сказал он.
    ordinal = has(LOWER | AFTER_ORDINAL | NUMBER, 1)  # 4. maj, 4. April, 4. 5. 1990
    ordinal |= has(BEFORE_ORDINAL | NUMBER, -1) & lacks(STARTER, 1)  # am 4. Tag
    shortened = has(LOWER | DIGIT | LETTER | ABBREVIATED, 1)  # p. 12, d. h., v. Chr.
    shortened |= has(LETTER, -1) & lacks(STARTER, 1)  # u. a. Bonn
    goes_on = (
        has(JOINS, 1)
        | speech_tag
        | (has(NUMBER) & ordinal)
        | (has(LETTER) & shortened)
        | (has(LETTER, -1) & has(LOWER, 1))  # p. ex. ici
        | (has(NUMBERED) & has(DIGIT, 1))  # No. 5
        | (has(ITEM_NUMBER) & has(STOP | PAUSE | PARAGRAPH_END, -1) & has(LINE_END, -1))  # 2. Mix
    )
    return either(goes_on, False, stops)


def inner_ends(flags: list[int]) -> list[int]:
    """`prose_ends` for one line: the indices of the chunks, but its last, that end a sentence."""
    padded = (*[_EDGE] * _BEHIND, *flags[:-1], flags[-1] | _EDGE, *[_EDGE] * _AHEAD)
    places = [place for place, own in enumerate(flags[:-1]) if own & MAY_STOP]
    size = _BEHIND + 1 + _AHEAD
    return [place for place in places if _ends_sentence(*padded[place : place + size])]


def ends_after(phrases: list[list[str]], extra_abbreviations: tuple[str, ...]) -> list[list[int]]:
    """For each typed phrase, the indices of the chunks, but its last, that end a sentence."""
    return [inner_ends([_typed(chunk, extra_abbreviations)[0] for chunk in own]) for own in phrases]


def hold_ends(phrases: list[list[str]], extra_abbreviations: tuple[str, ...]) -> list[bool]:
    """Whether each phrase of chunks, none empty, has a sentence end before its last token."""
    return [
        any(_typed(chunk, extra_abbreviations)[1] for chunk in phrase) or bool(ends)
        for phrase, ends in zip(phrases, ends_after(phrases, extra_abbreviations), strict=True)
    ]


@lru_cache(1 << 15)
def _typed(chunk: str, extra_abbreviations: tuple[str, ...]) -> tuple[int, bool]:
    """The flags of a word of a query, and whether a sentence ends inside it."""
    # Typed alone, a closing quote and the end marker close a sentence as a bracket does.
    hidden, _ = addresses.hide(clean(")" if chunk in ("”", EOS) else chunk))
    marked = mark(hidden, extra_abbreviations)
    return describe(marked, extra_abbreviations), BREAK in marked
