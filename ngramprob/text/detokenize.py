"""Sentences of tokens in; text spaced like prose, with no orphaned quote or bracket, out."""

import unicodedata

import numpy as np

from ngramprob.arrays import Array, bounds_of, ranges, slabs
from ngramprob.settings import GAP, Settings
from ngramprob.text.scripts import is_unspaced
from ngramprob.text.wordlists import SPEECH_VERBS

_PAIRS = dict(zip("“([{「『（《【", "”)]}」』）》】", strict=True))
_PAIRS |= {'"': '"', "'": "'", "«": "»", "»": "«", "``": "''"}  # German writes »so«
_PAIRED = {*_PAIRS, *_PAIRS.values()}
_CLITICS = {"n't", "'s", "'m", "'d", "'ll", "'re", "'ve", "'ye", "'n"}
_DASHES = {"--", "—", "―"}
_AFTER_SPEECH = {*SPEECH_VERBS.split(), "thought", "added", "continued", "she", "he"}
_DEEPEST = 20
# Treebank cuts `gonna` into `gon na`. A first half has a number, and its second half the negative.
_HALVES = {"gon": 1, "wan": 1, "na": -1, "gim": 2, "lem": 2, "me": -2, "got": 3, "ta": -3}


class Detokenizer:
    """Looks at each of some words once, and then writes sentences of indices into them."""

    def __init__(self, words: list[str], settings: Settings) -> None:
        self._words, self._by_character = words, settings.tokenizer == "chars"
        self._left, self._right = np.array([_attaches(word) for word in words], bool).T.copy()
        paired = _PAIRED - {"'"} if self._by_character else _PAIRED  # there, mostly an apostrophe
        self._is_paired = np.array([word in paired for word in words])
        self._halves = np.array([_HALVES.get(word.lower(), 0) for word in words], np.int8)
        self._halves *= settings.tokenizer == "nltk"
        bare = [word.replace(GAP, " ") for word in words] if self._by_character else words
        spaced = bare if self._by_character else [f" {word}" for word in words]
        forms = [form.encode() for form in (*bare, *spaced, "", "\n")]
        self._data = np.frombuffer(b"".join(forms), np.uint8)
        self._sizes = np.fromiter(map(len, forms), np.int64)
        self._starts = bounds_of(self._sizes)[:-1]

    def sentences(self, ids: Array, sizes: Array) -> list[str]:
        """`ids` hold sentences of the given sizes, none empty, end to end."""
        left, right, stops = self._left.take(ids), self._right.take(ids), np.cumsum(sizes)
        openers, closers, orphans = self._pair_up(ids, stops)
        right[openers] = left[closers] = True
        right[orphans] = right[np.array(orphans, int) - 1]
        seconds = np.flatnonzero(self._halves.take(ids) < 0)
        left[seconds[self._halves[ids[seconds - 1]] == -self._halves[ids[seconds]]]] = True

        left[1:] |= right[:-1]
        forms = np.where(left, ids, ids + len(self._words))
        forms[orphans] = -2
        forms = np.insert(forms, stops[:-1], -1)
        pieces = (forms[part] for part in slabs(len(forms), 1 << 15))
        places = (ranges(self._starts.take(some), self._sizes.take(some)) for some in pieces)
        text = b"".join(self._data.take(some).tobytes() for some in places)
        return [line.strip(" ") for line in text.decode().split("\n")]

    def _pair_up(self, ids: Array, stops: Array) -> tuple[list[int], list[int], list[int]]:
        """The places of the marks that open, of those that attach leftwards, and of the orphans."""
        places = np.flatnonzero(self._is_paired.take(ids))
        firsts = np.append(0, stops)[stops.searchsorted(places, "right")]
        marks = np.array([places, ids[places], firsts])
        openers: list[int] = []
        closers: list[int] = []
        orphans: list[int] = []
        unclosed: list[int] = []
        awaited: list[str] = []
        words, current = self._words, -1
        for place, id_, first in zip(*marks.tolist(), strict=True):
            mark = words[id_]
            if first != current:
                orphans += unclosed
                unclosed, awaited, current = [], [], first
            role = self._role(ids, place, first) if mark == "'" else None
            if role == "closes" and mark not in awaited[-_DEEPEST:]:
                orphans.append(place)
            elif role != "opens" and mark in awaited[-_DEEPEST:]:
                while awaited.pop() != mark:
                    orphans.append(unclosed.pop())
                openers.append(unclosed.pop())
                closers.append(place)
            elif role == "possessive":
                closers.append(place)
            elif mark in _PAIRS:
                unclosed.append(place)
                awaited.append(_PAIRS[mark])
            else:
                orphans.append(place)
        return openers, closers, orphans + unclosed

    def _role(self, ids: Array, place: int, first: int) -> str | None:
        """A single quote is one token whatever it does, so its neighbours must tell."""
        before, after = (self._words[id_] for id_ in ids.take([place - 1, place + 1], mode="clip"))
        if place == first or before in (":", ";"):
            return "opens"
        if before in (".", "!", "?") or after in _AFTER_SPEECH:
            return "closes"
        return "possessive" if before.endswith("s") and len(before) > 3 else None  # the girls' aunt


def _attaches(word: str) -> tuple[bool, bool]:
    """Whether a token takes no space before it, and none after it."""
    if word[0].isalnum() and word[0] < "\u3000":
        return word.lower() in _CLITICS, False
    is_wide = len(word) == 1 and unicodedata.east_asian_width(word) in "WF"
    if word in _DASHES or is_unspaced(word) or (is_wide and unicodedata.category(word)[0] == "P"):
        return True, True
    return word.lower() in _CLITICS or not word.strip(".,;:!?%।॥؟،؛۔։"), word in (
        "$",
        "#",
        "¿",
        "¡",
    )
