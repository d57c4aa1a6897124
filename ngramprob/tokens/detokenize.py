"""Sentences of tokens in; text spaced like prose, with no orphaned quote or bracket, out."""

import unicodedata

import numpy as np

from ngramprob.core.arrays import Array, bounds_of, ranges, run_heads, run_lengths
from ngramprob.core.cells import Cells
from ngramprob.core.hashing import digests
from ngramprob.core.scripts import is_unspaced
from ngramprob.core.settings import GAP, Settings
from ngramprob.tokens.wordlists import ELIDED, SPEECH_VERBS

_PAIRS = dict(zip("“([{「『（《【", "”)]}」』）》】", strict=True))
_PAIRS |= {'"': '"', "'": "'", "«": "»", "»": "«", "``": "''"}  # German writes »so«
_PAIRED = {*_PAIRS, *_PAIRS.values()}
_CLITICS = {"n't", "'s", "'m", "'d", "'ll", "'re", "'ve", "'ye", "'n"}
_ELIDED = {f"{word}'" for word in ELIDED.split()}
_DASHES = {"--", "—", "―"}
_AFTER_SPEECH = {*SPEECH_VERBS.split(), "thought", "added", "continued", "she", "he"}
_DEEPEST = 20
# A mark's role, as its neighbours suggest it, or its fate. The possessive is in `the girls' aunt`.
_UNCLEAR, _OPENS, _CLOSES, _POSSESSIVE, _ORPHAN = range(5)
# Treebank cuts `gonna` into `gon na`. A first half has a number, and its second half the negative.
_HALVES = {"gon": 1, "wan": 1, "na": -1, "gim": 2, "lem": 2, "me": -2, "got": 3, "ta": -3}


class Detokenizer:
    """Looks at each of some words once, and then writes sentences of indices into them."""

    def __init__(self, words: list[str], settings: Settings) -> None:
        self._words, self._by_character = words, settings.tokenizer == "chars"
        self._left, self._right = np.array([_attaches(word) for word in words], bool).T.copy()
        paired = _PAIRED - {"'"} if self._by_character else _PAIRED  # there, mostly an apostrophe
        self._is_paired = np.array([word in paired for word in words])
        self._is_single_quote = np.array([word == "'" for word in words])
        halves = _HALVES if settings.tokenizer == "nltk" else {}
        self._halves = np.array([halves.get(word.lower(), 0) for word in words], np.int8)
        bare = [word.replace(GAP, " ") for word in words] if self._by_character else words
        spaced = bare if self._by_character else [f" {word}" for word in words]
        self._forms = Cells.of([*bare, *spaced, ""])

    def sentences(self, ids: Array, sizes: Array) -> Cells:
        """`ids` hold sentences of the given sizes, none empty, end to end."""
        left, right, bounds = self._left.take(ids), self._right.take(ids), bounds_of(sizes)
        marks = np.flatnonzero(self._is_paired.take(ids))
        fates = self._fates(ids, marks, bounds)
        orphans = marks[fates == _ORPHAN]
        right[marks[fates == _OPENS]] = left[marks[fates == _CLOSES]] = True
        right[orphans] = right[orphans - 1]
        seconds = np.flatnonzero(self._halves.take(ids) < 0)
        left[seconds[self._halves[ids[seconds - 1]] == -self._halves[ids[seconds]]]] = True

        left[1:] |= right[:-1]
        forms = np.where(left, ids, ids + len(self._words))
        forms[orphans] = -1
        return self._forms[forms].merged(bounds).stripped()

    def _fates(self, ids: Array, marks: Array, bounds: Array) -> Array:
        """What becomes of each quote or bracket. Sentences with the same ones are paired once.

        `marks` are their places in `ids`. For each sentence that has some, `firsts` and `sizes` say
        which of the marks are its own, and `patterns` is a hash of their ids and roles.
        """
        sentences = bounds.searchsorted(marks, "right") - 1
        kinds = np.column_stack([ids[marks], np.full_like(marks, _UNCLEAR)])  # id and role
        for row in np.flatnonzero(self._is_single_quote.take(kinds[:, 0])).tolist():
            kinds[row, 1] = self._role(ids, marks[row], *bounds[sentences[row] :][:2])
        firsts = np.flatnonzero(run_heads(sentences))
        sizes = run_lengths(firsts, len(marks))
        row_size = 2 * kinds.itemsize
        patterns = digests(kinds.view(np.uint8).ravel(), firsts * row_size, sizes * row_size)
        _, examples, places = np.unique(patterns, return_index=True, return_inverse=True)
        fates = np.empty(len(marks), np.int8)
        for first, size in zip(firsts[examples].tolist(), sizes[examples].tolist(), strict=True):
            own = kinds[first : first + size].tolist()
            fates[first : first + size] = _pair_up([(self._words[id_], role) for id_, role in own])
        return fates.take(ranges(firsts[examples][places], sizes))

    def _role(self, ids: Array, place: int, first: int, stop: int) -> int:
        """A single quote is one token whatever it does, so its neighbours must tell."""
        before, after = (self._words[id_] for id_ in ids.take([place - 1, place + 1], mode="clip"))
        if place == first or before in (":", ";"):
            return _OPENS
        if before in (".", "!", "?") or (after in _AFTER_SPEECH and place + 1 < stop):
            return _CLOSES
        return _POSSESSIVE if before.endswith("s") and len(before) > 3 else _UNCLEAR


def _pair_up(marks: list[tuple[str, int]]) -> list[int]:
    """The fate of each of a sentence's marks, which come with their roles."""
    fates = [_ORPHAN] * len(marks)
    unclosed: list[int] = []
    awaited: list[str] = []
    for place, (mark, role) in enumerate(marks):
        if role != _OPENS and mark in awaited[-_DEEPEST:]:
            while awaited.pop() != mark:
                unclosed.pop()
            fates[unclosed.pop()], fates[place] = _OPENS, _CLOSES
        elif role == _POSSESSIVE:
            fates[place] = _CLOSES
        elif role != _CLOSES and mark in _PAIRS:
            unclosed.append(place)
            awaited.append(_PAIRS[mark])
    return fates


def _attaches(word: str) -> tuple[bool, bool]:
    """Whether a token takes no space before it, and none after it."""
    if word[0].isalnum() and word[0] < "\u3000":
        return word.lower() in _CLITICS, word.lower() in _ELIDED
    is_wide = len(word) == 1 and unicodedata.east_asian_width(word) in "WF"
    if word in _DASHES or is_unspaced(word) or (is_wide and unicodedata.category(word)[0] == "P"):
        return True, True
    closes = word.lower() in _CLITICS or not word.strip(".,;:!?%।॥؟،؛۔։")
    return closes, word in ("$", "#", "¿", "¡")
