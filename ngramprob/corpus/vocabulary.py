"""Strings as a model holds them: one buffer, decoded only where it is read."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import count
from typing import TYPE_CHECKING, Self

import numpy as np

from ngramprob.core.arrays import Array, bounds_of
from ngramprob.core.cells import Cells, join, separated
from ngramprob.core.hash_index import HashIndex
from ngramprob.core.hashing import digests
from ngramprob.core.settings import BOS, EOS, UNK, lowercase
from ngramprob.store.schema import StringArrays

if TYPE_CHECKING:
    from ngramprob.core.strings import Strings

MISSING = -1  # the id of a word, or the node of an n-gram, that does not occur


class StringTable:
    """String i is the UTF-8 in `data[bounds[i] : bounds[i + 1]]`."""

    def __init__(self, data: Array, bounds: Array) -> None:
        self.data, self.bounds = data, bounds
        self._data, self._bounds = data.data, bounds.astype(np.int64, copy=False).data

    @classmethod
    def of(cls, strings: Sequence[str]) -> Self:
        cells = join(Cells.of(strings))
        return cls(cells.data, bounds_of(cells.sizes))

    @property
    def arrays(self) -> StringArrays:
        return StringArrays(self.data, self.bounds)

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __getitem__(self, index: int) -> str:
        return self._bytes(index).decode()

    def _bytes(self, index: int) -> bytes:
        return self._data[self._bounds[index] : self._bounds[index + 1]].tobytes()

    def only(self, indices: Array) -> Self:
        cells = join(self.cells(indices))
        return type(self)(cells.data, bounds_of(cells.sizes))

    def all(self) -> list[str]:
        return self.cells().tolist()

    def cells(self, ids: Array | slice = slice(None)) -> Cells:
        starts = self.bounds[:-1][ids]
        return Cells(self.data, starts, self.bounds[1:][ids] - starts)


class Vocabulary(StringTable):
    """The tokens in code-point order, with the three markers among them. An id is a rank."""

    def __init__(self, data: Array, bounds: Array, index: HashIndex | None = None) -> None:
        super().__init__(data, bounds)
        self._index = index
        self._last_listed: tuple[frozenset[str], Array] | None = None
        self.id_of = _Ids(self).__getitem__
        self.starting = lru_cache(1024)(self._starting)
        self.bos, self.eos, self.unk = map(self.id_of, (BOS, EOS, UNK))

    def place_of(self, word: str) -> int:
        """Where a word is, or would be."""
        return self._place_of(word.encode(errors="replace"))

    def _place_of(self, data: bytes) -> int:
        return bisect_left(range(len(self)), data, key=self._bytes)

    def _starting(self, letters: str) -> range:
        """The ids of the words that begin with some letters."""
        data = letters.encode(errors="replace")
        return range(self._place_of(data), self._place_of(data + b"\xff"))  # a byte not in UTF-8

    def search(self, word: str) -> int:
        place = self.place_of(word)
        return place if place < len(self) and self[place] == word else MISSING

    def _is_worth_an_index(self, lookups: int) -> bool:
        """Hashing all words saves 26% of 100,000 queries through `cond -`."""
        return lookups * 200 >= len(self)

    def ids_of_all(self, words: Sequence[str]) -> list[int]:
        if not self._is_worth_an_index(len(words)):
            return list(map(self.id_of, words))
        cells = Cells.of(words)
        ids = self.ids_at(cells.data, cells.starts, cells.sizes)
        found = zip(words, self.decode(ids), ids.tolist(), strict=True)
        return [id_ if word == own else MISSING for word, own, id_ in found]

    def ids_of(self, words: Strings) -> Array:
        """The ids of a block's words."""
        from ngramprob.core import strings

        data, bounds = strings.uncut(words)
        return self.ids_at(data, bounds[:-1], np.diff(bounds))

    def ids_at(self, data: Array, starts: Array, sizes: Array) -> Array:
        """The ids of words that lie in a buffer, found by their 64-bit hashes as KenLM does."""
        if not self._is_worth_an_index(len(starts)):
            words = Cells(data, starts, sizes).tolist("surrogateescape")
            return np.array(list(map(self.id_of, words)), np.int32)
        self._index = self._index or self.arrays.hash_index()
        return self._index.find(digests(data, starts, sizes)).astype(np.int32)

    @cached_property
    def strings(self) -> Strings:
        """The words as an Arrow array over the same memory."""
        from ngramprob.core import strings

        return strings.cut(self.data, self.bounds)

    def mask(self, ids: Sequence[int] | Array) -> Array:
        """A mask over the vocabulary that wants these ids."""
        wanted = np.zeros(len(self) + 1, bool)  # MISSING falls on the extra place
        wanted[np.asarray(ids, np.int64)] = True
        return wanted[:-1]

    @cached_property
    def is_wordlike(self) -> Array:
        """A mask of the tokens with a letter or a digit."""
        return np.fromiter(map(bool, map(re.compile(r"[^\W_]").search, self.all())), bool)

    def is_listed(self, words: frozenset[str]) -> Array:
        """A mask of the tokens that a list has in lower case.

        Keeping the last, and `is_wordlike`, saves a tenth of a report on 15M tokens.
        """
        last = self._last_listed
        if last is None or last[0] != words:
            mask = np.fromiter(map(words.__contains__, lowercase_all(self.all())), bool)
            last = self._last_listed = words, mask
        return last[1]

    def non_markers(self) -> Array:
        return ~self.mask([self.bos, self.eos])

    def decode(self, ids: Array) -> list[str]:
        return self.cells(ids).tolist()

    def phrases(self, ngrams: Array) -> Cells:
        """Each row of ids as its words with spaces between them."""
        return join(*separated(list(map(self.cells, ngrams.T)), " "))


class _Ids(dict[str, int]):
    """Words are searched for until that has cost as much as listing them all would."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._searches_left = vocabulary, len(vocabulary) // 40 + 100
        self._is_whole = False

    def __missing__(self, word: str) -> int:
        if self._searches_left > 0:
            self._searches_left -= 1
            self[word] = self._vocabulary.search(word)
        elif not self._is_whole:
            self.update(zip(self._vocabulary.all(), count(), strict=False))
            self._is_whole = True
        return self.get(word, MISSING)


def lowercase_all(words: list[str]) -> list[str]:
    """In one call, since no token holds a newline."""
    return lowercase("\n".join(words)).split("\n")[: len(words)]


def fold_case(words: list[str]) -> tuple[list[str], Array]:
    """The distinct lower-case forms of some words, sorted, and each word's index among them."""
    lowered = lowercase_all(words)
    for token in ("<S>", "</S>"):  # these must not become markers
        if token in words:
            lowered[words.index(token)] = token
    ranks = {word: rank for rank, word in enumerate(sorted(dict.fromkeys(lowered)))}
    return list(ranks), np.fromiter(map(ranks.__getitem__, lowered), np.int64, len(lowered))
