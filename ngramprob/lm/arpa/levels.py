"""An ARPA file's n-grams in, in any order; the sorted levels of a trie out.

An *entry* is a row of int32: an n-gram's ids, then the bits of its log probability and, below the
top order, of its back-off weight. Entries are dealt into partitions by their first word as they
are read, so that each partition sorts by itself, in cache and on any thread.
"""

import mmap
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, bounds_of, run_heads, sort_with_origins
from ngramprob.core.errors import ModelError
from ngramprob.core.parallel import map_on_threads
from ngramprob.corpus.trie import Trie, pack_keys, require_room
from ngramprob.corpus.vocabulary import MISSING, Vocabulary
from ngramprob.store.schema import BackoffArrays

_PARTITIONS = 128  # sorting them apart saves 25% of reading a file


class Dealt(NamedTuple):
    """Some entries of one order. Partition p has `entries[bounds[p] : bounds[p + 1]]`."""

    entries: Array
    bounds: list[int]


def deal(ids: Array, numbers: list[Array], vocabulary_size: int) -> Dealt:
    """`ids` has a row for each word of the n-grams."""
    partitions = (ids[0] // (vocabulary_size // _PARTITIONS + 1)).astype(np.uint8)
    origins = np.argsort(partitions, kind="stable")
    entries = np.stack([*ids, *(column.view(np.int32) for column in numbers)], 1, dtype=np.int32)
    bounds = bounds_of(np.bincount(partitions, minlength=_PARTITIONS))
    dealt = entries.take(origins, axis=0, out=_outside_the_heap(entries), mode="clip")
    return Dealt(dealt, bounds.tolist())


def _outside_the_heap(like: Array) -> Array:
    """An empty array whose memory goes back to the system when it is freed.

    The heap would keep it, and the large arrays that follow could not use it: a sixth of the
    peak memory of mixing.
    """
    memory = mmap.mmap(-1, like.nbytes + 1, access=mmap.ACCESS_COPY)
    return np.ndarray(like.shape, like.dtype, memory)


class _LacksPrefixesError(Exception):
    """Pruning can leave an n-gram without its beginning."""


class Levels:
    """A trie and its back-off table, which have the unigrams at first and grow order by order."""

    def __init__(self, vocabulary: Vocabulary, unigrams: BackoffArrays, name: str) -> None:
        self._vocabulary, self._name = vocabulary, name
        self.keys: dict[int, Array] = {}
        self.table = unigrams

    def add(self, k: int, level: list[Dealt]) -> None:
        try:
            keys, numbers = _sorted(self._trie(k - 1), level)
        except _LacksPrefixesError:
            self.add(k - 1, self._with_prefixes(k - 1, level))
            keys, numbers = _sorted(self._trie(k - 1), level)
        self.keys[k] = keys
        for by_order, values in zip(self.table, numbers, strict=False):  # the top has no back-offs
            by_order[k] = values
        if not (is_first := run_heads(keys)).all():
            (ngram,) = self._trie(k).ngrams(k, np.flatnonzero(~is_first)[:1])
            twice = " ".join(self._vocabulary.decode(ngram))
            raise ModelError(
                f"{self._name} lists the {k}-gram {twice!r} twice. Remove one of them."
            )

    def _trie(self, order: int) -> Trie:
        return Trie({k: self.keys[k] for k in range(2, order + 1)}, len(self._vocabulary))

    def _with_prefixes(self, k: int, above: list[Dealt]) -> list[Dealt]:
        """Level k as entries again, and entries with no probability for the k-grams it lacks."""
        trie = self._trie(k)
        prefixes = (entries[:, :k] for entries, _ in above)
        lacking = np.concatenate([some[trie.walk(some) == MISSING] for some in prefixes])
        lacking = np.unique(lacking, axis=0)
        zeros = np.zeros(len(lacking), np.float32)
        numbers = [self.table.log10[k], self.table.backoffs[k]]
        return [
            deal(trie.ngrams(k, np.arange(trie.sizes[k])).T, numbers, trie.sizes[1]),
            deal(lacking.T, [zeros + np.nan, zeros], trie.sizes[1]),
        ]


def _sorted(trie: Trie, level: list[Dealt]) -> tuple[Array, Array]:
    """The keys of the level above the trie's, and a row for each kind of its numbers."""
    k = trie.order + 1
    require_room(trie.sizes[k - 1], trie.bits)
    places = np.sum([bounds for _, bounds in level], axis=0)
    keys = np.empty(places[-1], np.int64)
    numbers = np.empty((level[0].entries.shape[1] - k, places[-1]), np.float32)

    def sort_partition(p: int) -> None:
        entries = np.concatenate([rows[bounds[p] : bounds[p + 1]] for rows, bounds in level])
        parents = trie.walk(entries[:, : k - 1])
        if (first := int(parents.min())) == MISSING:
            raise _LacksPrefixesError
        own, origins = sort_with_origins(pack_keys(parents - first, entries[:, k - 1], trie.bits))
        part = slice(places[p], places[p + 1])
        np.add(own, first << trie.bits, out=keys[part])
        for column, values in zip(numbers, entries.view(np.float32).T[k:], strict=True):
            column[part] = values[origins]

    list(map_on_threads(sort_partition, np.flatnonzero(np.diff(places)).tolist()))
    return keys, numbers
