"""Cleaned chunks in; the shape of each, and the words that were taken out of it, out.

The text rules treat nearly all words alike, and look only at how one starts and ends. So each such
word is swapped for a stand-in: `"Netherfield,` and `"Longbourn,` have the shape `"Xﬁx,`, and
`os.path.join(a,b)` has `xﬁx(xﬁx,xﬁx)`. Only distinct shapes go through the rules, which are Python.
That saves most of a count's time: 20 MB of manuals have 29,000 shapes for 255,000 distinct chunks.

A rule that looks into a word needs a line in `_must_stay`, so that the word stays in the shape.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
import regex

from ngramprob.core import strings
from ngramprob.core.arrays import Array, factorize
from ngramprob.core.scripts import UNSPACED
from ngramprob.core.settings import Settings
from ngramprob.core.strings import Strings
from ngramprob.tokens import roles
from ngramprob.tokens.cleaning import FI

# The kinds of character. Those up to _MARK make up words, and the first four may start a stand-in.
_LOWER, _UPPER, _DIGIT, _CASELESS, _MARK, _OTHER = range(6)
_KIND = regex.compile(
    rf"""(?V1)(?![{UNSPACED}\p{{Extended_Pictographic}}])
         (?: (\p{{Ll}}) | (\p{{Lu}}) | (\d) | (\p{{Lo}}) | (\pM) )""",
    regex.VERBOSE,
)
_STAND_INS = [first + FI + last for first in "xX0ก" for last in "x0"]


class Shapes(NamedTuple):
    shapes: Strings
    words: Strings
    """What each stand-in stands for, through all the chunks in order."""


def shapes_of(chunks: Strings, settings: Settings) -> Shapes:
    if settings.tokenizer in ("chars", "whitespace") or len(chunks) == 0:
        return Shapes(chunks, chunks[:0])
    runs = _Runs(strings.to_lines(chunks))
    starts, stops = _joined(runs, ~_must_stay(runs, settings), settings)
    pieces = _alternating(runs.data, starts, stops)
    shapes = _with_words(pieces, strings.from_list(_STAND_INS), _stand_ins(runs, starts, stops))
    return Shapes(shapes, _words_among(pieces))


def _stand_ins(runs: _Runs, starts: Array, stops: Array) -> Array:
    """For each word, an index into _STAND_INS. It shows no more than a rule can ask."""
    before, after = runs.data.take(starts - 1), runs.data.take(stops)
    firsts = runs.kinds.take(starts).astype(np.int64)
    firsts[_is_one_of(before, "<>{}=/\\|$%*+`")] = _LOWER
    ends_in_digit = runs.kinds.take(stops - 1) == _DIGIT
    ends_in_digit &= _is_one_of(after, ",:") | (before == ord("#"))
    indices: Array = 2 * firsts + ends_in_digit
    return indices


def _is_one_of(data: Array, marks: str) -> Array:
    found: Array = np.logical_or.reduce([data == ord(mark) for mark in marks])
    return found


def filled(lines: Array, words: Strings) -> Strings:
    """The lines of some UTF-8, with the words, in order, in place of their stand-ins."""
    if len(words) == 0:
        return strings.from_lines(lines)
    first, second, third = FI.encode()
    middles = np.flatnonzero((lines[:-2] == first) & (lines[1:-1] == second) & (lines[2:] == third))
    starts = middles - np.where(lines.take(middles - 1) < 0x80, 1, len("ก".encode()))
    pieces = _alternating(lines, starts, middles + len(f"{FI}x".encode()))
    return _with_words(pieces, words, np.arange(len(words)))


def _alternating(data: Array, starts: Array, stops: Array) -> Strings:
    """A text cut into gap, word, gap, … gap, where the words are the given stretches."""
    cuts = np.column_stack([starts, stops]).ravel()
    return strings.cut(data, np.concatenate([[0], cuts, [len(data)]]))


def _words_among(pieces: Strings) -> Strings:
    return strings.take(pieces, np.arange(1, len(pieces), 2))


def _with_words(pieces: Strings, words: Strings, chosen: Array) -> Strings:
    """The lines that a text's pieces make, with the `chosen` words in place of their own."""
    choices = np.arange(len(pieces))
    choices[1::2] = len(pieces) + chosen
    rejoined = strings.take(strings.concatenate([pieces, words]), choices)
    return strings.from_lines(strings.uncut(rejoined)[0])


class _Runs:
    """The runs of letters and digits in some lines. Run i is `data[starts[i] : stops[i]]`."""

    def __init__(self, data: Array) -> None:
        self.data, self.kinds = data, _kinds_of_bytes(data)
        edges = np.flatnonzero(np.diff(self.kinds < _OTHER, prepend=False))
        self.starts, self.stops = edges[::2], edges[1::2]
        self.words = _words_among(_alternating(data, self.starts, self.stops))
        self.first_kinds = self.kinds.take(self.starts)
        self.previous, self.next = data.take(self.starts - 1), data.take(self.stops)
        self.is_linked = np.roll(self.starts, -1) == self.stops + 1
        """Whether there is only one ASCII mark between each run and the next."""
        self.is_linked &= self.next != ord("\n")

    def before(self, marks: str) -> Array:
        """Which runs stand directly before one of these marks."""
        return _is_one_of(self.next, marks)

    def after(self, marks: str) -> Array:
        return _is_one_of(self.previous, marks)


def _kinds_of_bytes(data: Array) -> Array:
    """For each byte of UTF-8, the kind of its character."""
    kinds = _ascii_kinds().take(data, mode="clip")
    places = np.flatnonzero(data >= 0x80)
    if len(places):
        wide = data.take(places)
        codes = np.frombuffer(wide.tobytes().decode().encode("utf-32-le"), "<u4")
        distinct, indices = factorize(codes)
        wide_kinds = np.array([_kind_of(code) for code in distinct.tolist()], np.uint8)
        kinds[places] = wide_kinds.take(indices).take(np.cumsum(wide >= 0xC0) - 1)
    return kinds


@cache
def _ascii_kinds() -> Array:
    return np.array([_kind_of(code) for code in range(128)], np.uint8)


@cache
def _kind_of(code: int) -> int:
    found = _KIND.match(chr(code), concurrent=False)
    return found.lastindex - 1 if found and found.lastindex else _OTHER


def _must_stay(runs: _Runs, settings: Settings) -> Array:
    """Which runs some rule might treat otherwise than a stand-in."""
    lists = _listed_words(settings.abbreviations)
    listed = lists.roles.take(strings.indices_in(pc.utf8_lower(runs.words), lists.words))

    def has(role: int) -> Array:
        found: Array = listed & role != 0
        return found

    def next_is(condition: Array) -> Array:
        """Whether it holds of a run that follows after one mark."""
        found: Array = runs.is_linked & np.roll(condition, -1)
        return found

    is_number, is_capital = runs.first_kinds == _DIGIT, runs.first_kinds == _UPPER
    length = strings.to_numpy(pc.utf8_length(runs.words))
    is_short = length <= np.where(is_number, 3, 2)
    is_first = runs.after("\n \"'([") | (runs.previous >= 0x80)
    is_dotted = runs.before(".") & (~runs.is_linked | next_is(runs.before(".:")))

    stays: Array = has(roles.ANYWHERE) | (runs.first_kinds == _MARK)
    stays |= is_first & (has(roles.FIRST) | (has(roles.FIRST_CAPITALIZED) & is_capital))
    stays |= is_dotted & (is_short | has(roles.DOTTED))  # J.  4.  etc.
    stays |= runs.after("'</") & has(roles.CLITIC)  # 'll  </s>
    stays |= runs.before("'") & has(roles.ELIDED)
    stays |= runs.before("/") & runs.after(".") & has(roles.DOMAIN)
    stays |= runs.before(":") & (runs.data.take(runs.stops + 1, mode="clip") == ord("/"))
    stays |= runs.before(";") & (runs.data.take(runs.stops - 1) >= 0x80)  # Greek's ?

    # Of these pairs, both runs stay. First l'école and don't.
    starts_pair = runs.before("'") & (has(roles.ELIDED) | next_is(has(roles.NEGATION)))
    starts_pair |= runs.before('"') & (runs.data.take(runs.stops - 1) >= 0x80)  # Hebrew acronyms
    starts_pair |= is_number & is_short & runs.before("-/") & next_is(is_dotted & is_short)  # 4-5.
    # cold.We
    is_last = runs.before("\n,.!?'")
    starts_pair |= runs.before(".") & (is_first | runs.after("-")) & next_is(is_capital & is_last)
    starts_pair &= runs.is_linked
    stays |= starts_pair | np.roll(starts_pair, 1)
    return stays


def _joined(runs: _Runs, is_plain: Array, settings: Settings) -> tuple[Array, Array]:
    """Where the plain words start and stop. One may be several runs, as a path or `well-bred`."""
    marks = "-_./" if settings.tokenizer == "nltk" else "-_."
    joins = runs.before(marks) & runs.is_linked & is_plain & np.roll(is_plain, -1)
    # An @name or a #tag ends at the first of those marks, and an e-mail address at a slash.
    signs = np.flatnonzero((runs.data == ord("@")) | (runs.data == ord("#")))
    line_ends, candidates = np.flatnonzero(runs.data == ord("\n")), np.flatnonzero(joins)
    has_sign = np.zeros(len(line_ends), bool)
    has_sign[line_ends.searchsorted(signs)] = True
    joins[candidates] = ~has_sign.take(line_ends.searchsorted(runs.stops.take(candidates)))
    return runs.starts[is_plain & ~np.roll(joins, 1)], runs.stops[is_plain & ~joins]


class _Lists(NamedTuple):
    words: Strings
    roles: Array
    """Of each word; and at the end none, for the words that are not listed."""


@lru_cache(maxsize=1)
def _listed_words(extra_abbreviations: tuple[str, ...]) -> _Lists:
    named = roles.word_roles(extra_abbreviations)
    return _Lists(strings.from_list(list(named)), np.array([*named.values(), 0], np.uint8))
