"""The n-grams of a model, as one sorted array of keys for each order.

A *node* of level k is the index of a k-gram in its level; a word's node is its id. The key of a
k-gram packs the node of its first k − 1 words above the id of its last word. So a level is sorted
by token, and the continuations of a context lie together.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

import numpy as np

from ngramprob.core.arrays import KEY_BITS, Array, locate, narrowest, slabs
from ngramprob.core.errors import require
from ngramprob.core.hash_index import HashIndex
from ngramprob.corpus.vocabulary import MISSING


def word_bits(vocabulary_size: int) -> int:
    return vocabulary_size.bit_length()


def pack_keys(parents: Array, words: Array, bits: int) -> Array:
    """A missing parent or word gives a negative key, which no level holds."""
    keys: Array = np.left_shift(parents, bits, dtype=np.int64)
    keys |= words
    return keys


def require_room(parents: int, bits: int) -> None:
    require(
        parents.bit_length() + bits <= KEY_BITS,
        f"Too many distinct n-grams: {parents:,} contexts over a {bits}-bit vocabulary do not fit "
        f"in {KEY_BITS}-bit keys. Count at a lower order.",
    )


class Finder:
    """Finds single keys in a level.

    It bisects all of the level, until that has cost as much as listing where each parent's
    continuations start. Bisecting only those saves a quarter of `cond` on 15M tokens.
    """

    def __init__(self, level: Array, bits: int, parents: int) -> None:
        self._level, self._keys, self._bits, self._parents = level, level.data, bits, parents
        self._bounds: memoryview | None = None
        self._searches_left = len(level) // 400 + 100

    def node(self, key: int) -> int:
        keys, bounds = self._keys, self._bounds
        if bounds is None:
            node = bisect_left(keys, key)
            self._searches_left -= 1
            if self._searches_left == 0:
                self._list_bounds()
        else:
            parent = key >> self._bits
            node = bisect_left(keys, key, bounds[parent], bounds[parent + 1])
        return node if node < len(keys) and keys[node] == key else MISSING

    def _list_bounds(self) -> None:
        """A parent's bound is the number of keys of all parents before it."""
        bounds = np.zeros(self._parents + 1, narrowest(len(self._level)))
        for part in slabs(len(self._level), 1 << 16):
            parents = self._level[part] >> self._bits
            sizes = np.bincount(parents - parents[0]).astype(bounds.dtype)
            bounds[parents[0] + 1 : parents[-1] + 2] += sizes
        self._bounds = np.cumsum(bounds, dtype=bounds.dtype).data

    def span(self, parent: int, first: int, stop: int) -> slice:
        keys, bounds, base = self._keys, self._bounds, parent << self._bits
        low, high = (0, len(keys)) if bounds is None else (bounds[parent], bounds[parent + 1])
        start = bisect_left(keys, base + first, low, high)
        return slice(start, bisect_left(keys, base + stop, start, high))


class Trie:
    def __init__(
        self, keys: dict[int, Array], vocabulary_size: int, indexes: Mapping[int, HashIndex] = {}
    ) -> None:
        self.keys, self.order, self._indexes = keys, len(keys) + 1, indexes
        self.bits = word_bits(vocabulary_size)
        self.sizes = {1: vocabulary_size} | {k: len(level) for k, level in keys.items()}
        self.finders = {k: Finder(keys[k], self.bits, self.sizes[k - 1]) for k in keys}

    def node_of(self, ids: Sequence[int]) -> int:
        """`walk` for one n-gram."""
        node = ids[0] if ids else 0
        for k in range(2, len(ids) + 1):
            node = self.finders[k].node(node << self.bits | ids[k - 1])
        return node

    def span(self, k: int, parent: int, first: int = 0, stop: int | None = None) -> slice:
        """The nodes of level k that continue one parent, by the words from `first` up to `stop`."""
        first, stop = int(first), self.sizes[1] if stop is None else int(stop)
        if k == 1:
            return slice(first, stop)
        return self.finders[k].span(int(parent), first, stop)

    def split(self, keys: Array) -> tuple[Array, Array]:
        """The parent node and the last word of each key."""
        return keys >> self.bits, keys & ((1 << self.bits) - 1)

    def find(self, k: int, parents: Array, words: Array) -> Array:
        """The node at level k of each parent followed by its word, or MISSING."""
        if k == 1:
            return words
        keys, index = pack_keys(parents, words, self.bits), self._indexes.get(k)
        return index.find(keys) if index else locate(self.keys[k], keys)

    def walk(self, ngrams: Array) -> Array:
        """The node of each row of ids. The empty n-gram is node 0."""
        nodes = np.zeros(len(ngrams), np.int64)
        for k in range(1, ngrams.shape[1] + 1):
            nodes = self.find(k, nodes, ngrams[:, k - 1])
        return nodes

    def children(self, k: int, parents: Array) -> tuple[Array, Array]:
        """Where the continuations of each parent start in level k, and how many there are."""
        if k == 1:
            return np.zeros_like(parents), np.full_like(parents, self.sizes[1])
        first_keys = np.left_shift(parents, self.bits, dtype=np.int64)
        starts = self.keys[k].searchsorted(first_keys)
        return starts, self.keys[k].searchsorted(first_keys + (1 << self.bits)) - starts

    def parents(self, k: int, nodes: Array) -> Array:
        return np.zeros_like(nodes) if k == 1 else self.keys[k][nodes] >> self.bits

    def last_words(self, k: int, nodes: Array | slice) -> Array:
        if k == 1:
            return np.arange(nodes.start, nodes.stop) if isinstance(nodes, slice) else nodes
        return self.keys[k][nodes] & ((1 << self.bits) - 1)

    def ngrams(self, k: int, nodes: Array) -> Array:
        """The ids of some nodes of level k, a row for each: the inverse of `walk`."""
        ngrams = np.empty((len(nodes), k), np.int64, order="F")
        for level in range(k, 1, -1):
            nodes, ngrams[:, level - 1] = self.split(self.keys[level][nodes])
        ngrams[:, 0] = nodes
        return ngrams

    def all_of(self, k: int, wanted: Array) -> Array:
        """For each node of level k, whether `wanted` holds for the id of every word in it."""
        holds = wanted
        for level in range(2, k + 1):
            parents, words = self.split(self.keys[level])
            holds = holds.take(parents) & wanted.take(words)
        return holds
