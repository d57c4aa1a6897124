"""Words that are broken at a line end: `infor-` and `mation`.

The two chunks give one token. It keeps its hyphen unless its document has the word without one
elsewhere, in any letter case. A block settles that for the documents that it holds whole, and
leaves `LooseEnds` for those that reach into other blocks.
"""

import re
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
import regex

from ngramprob.core import strings
from ngramprob.core.arrays import Array, locate, ranges
from ngramprob.core.scripts import UNSPACED
from ngramprob.core.strings import Strings
from ngramprob.tokens import wordlists
from ngramprob.tokens.cleaning import HYPHENS, SOFT_HYPHEN
from ngramprob.tokens.lexicon import Lexicon
from ngramprob.tokens.mending import LooseEnds, Part

_FIRST_HALF = regex.compile(rf"(?r)[\pL\pM][{HYPHENS}][ \t]*\n[ \t\f]*")  # matched from the end
_SOFT_HALF = regex.compile(rf"(?r){SOFT_HYPHEN}\s*")
_SECOND_HALF = regex.compile(rf"(?V1)[\pL\pN--[{UNSPACED}]]")
_CONJUNCTION = regex.compile(
    rf"(?a)(?:{'|'.join(map(re.escape, wordlists.CONJUNCTIONS.split()))})\s"
)


class Breaks(NamedTuple):
    """Pairs of chunks that are one word."""

    places: Array
    """The index of each first half among a block's chunks."""
    chunks: Strings
    """Each pair as one chunk with its hyphen; then each again without it."""
    suspended: Array
    """The chunks that are no first half, though their sentence goes on: `pre-` before `and`."""


NONE = Breaks(np.zeros(0, np.int64), strings.from_list([]), np.zeros(0, np.int64))


def find_breaks(distinct: Strings, chunks: Array, lasts: Array) -> Breaks:
    """`chunks` are indices of `distinct`, and those at `lasts` end a document."""
    trimmed = pc.ascii_rtrim_whitespace(distinct)
    is_first_half = np.any([strings.to_numpy(pc.ends_with(trimmed, end)) for end in HYPHENS], 0)
    rows = np.flatnonzero(is_first_half)
    is_first_half[rows] = _matches(strings.take(distinct, rows), _FIRST_HALF)
    if not is_first_half.any():
        return NONE
    places = np.flatnonzero(is_first_half.take(chunks))
    places = places[locate(lasts, places) < 0]
    seconds = strings.take(distinct, chunks.take(places + 1))
    is_soft = _matches(strings.take(distinct, chunks.take(places)), _SOFT_HALF)
    is_suspended = _matches(seconds, _CONJUNCTION) & ~is_soft
    is_word = _matches(seconds, _SECOND_HALF)
    suspended, places = places[is_suspended], places[is_word & ~is_suspended]
    places = places[locate(places, places - 1) < 0]  # a second half is not also a first
    firsts = strings.take(trimmed, chunks.take(places))
    seconds = strings.take(distinct, chunks.take(places + 1))
    wholes = [strings.join(first, seconds) for first in (firsts, pc.utf8_rtrim(firsts, HYPHENS))]
    return Breaks(places, strings.concatenate(wholes), suspended)


def _matches(texts: Strings, pattern: regex.Pattern[str]) -> Array:
    return np.array(
        [bool(pattern.match(text, concurrent=False)) for text in texts.to_pylist()], bool
    )


def differences(
    lexicon: Lexicon, hyphenated: Array, closed: Array, token_starts: Array
) -> tuple[Array, Array]:
    """Compare pairs of chunks with equally many tokens, which start at `token_starts` in a text.

    Gives the place in that text of each token that differs, and the closed chunk's token there.
    """
    sizes = lexicon.sizes.take(hyphenated)
    now, otherwise = (
        lexicon.tokens.take(ranges(lexicon.firsts.take(chunks), sizes))
        for chunks in (hyphenated, closed)
    )
    return ranges(token_starts, sizes)[now != otherwise], otherwise[now != otherwise]


def close_up(
    words: Strings, ids: Array, parts: Array, places: Array, closed: Array, numbers: Array
) -> tuple[Array, LooseEnds]:
    """Give the tokens at `places` the ids `closed`, where their part of `ids` has that word.

    `parts` are the bounds of documents in `ids`, as `Block.parts` has them in bytes. The ids that
    come back are `numbers[ids]`.
    """
    is_found = _occur_in_own_part(words, ids, parts, places, closed)
    numbered = numbers.take(ids)
    numbered[places[is_found]] = numbers.take(closed[is_found])

    def part(start: int, stop: int) -> Part:
        is_used = np.zeros(len(words), bool)
        is_used[ids[start:stop]] = True
        is_open = ~is_found & (places >= start) & (places < stop)
        return Part(
            strings.take(words, np.flatnonzero(is_used)),
            places[is_open],
            strings.take(words, closed[is_open]),
            numbers.take(closed[is_open]),
        )

    return numbered, LooseEnds(part(*parts[:2]), part(*parts[-2:]) if len(parts) > 2 else None)


def _occur_in_own_part(
    words: Strings, ids: Array, parts: Array, places: Array, wanted: Array
) -> Array:
    if len(places) == 0:
        return np.zeros(0, bool)
    lowered = pc.utf8_lower(words)
    # Only the few wanted words are told apart; all others are -1.
    caseless = strings.indices_in(lowered, strings.take(lowered, wanted))
    hits = np.flatnonzero((caseless >= 0).take(ids))

    def keys(at: Array, word_ids: Array) -> Array:
        """One number for a part and a word."""
        keyed: Array = parts.searchsorted(at, "right") * len(wanted) + caseless.take(word_ids)
        return keyed

    return locate(np.sort(keys(hits, ids.take(hits))), keys(places, wanted)) >= 0
