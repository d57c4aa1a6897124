"""A trie in which every n-gram knows its suffix, and ways to compute over a whole level of one.

The *suffix* of an n-gram is all its words but the first. The recursion takes each n-gram's
probability from its suffix's, so with these links a level follows from the one below in one pass.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, run_heads, slabs
from ngramprob.core.parallel import map_on_threads
from ngramprob.corpus.trie import Trie, pack_keys, word_bits
from ngramprob.corpus.vocabulary import MISSING

_SLAB = 1 << 17

type OfSlab = Callable[[slice], Array]
"""Gives a value for each of some consecutive nodes of a level."""


def filled(size: int, values: OfSlab, kind: type = np.float32) -> Array:
    """A value for each node of a level. Slabs keep the intermediate arrays small and in cache."""
    level: Array = np.empty(size, kind)

    def fill(part: slice) -> None:
        level[part] = values(part)

    list(map_on_threads(fill, slabs(size, _SLAB)))
    return level


def node_type(size: int) -> type:
    """What holds the nodes of a level of this size, and MISSING."""
    return np.int32 if size < 2**31 else np.int64


def nodes_in(part: slice) -> Array:
    return np.arange(part.start, part.stop)


def merged_keys(levels: Iterable[Array]) -> Array:
    """The distinct keys of some levels, sorted. The stable sort merges runs that are in order."""
    keys = np.concatenate(list(levels))
    keys.sort(kind="stable")
    return np.asarray(keys[run_heads(keys)])


def subtrie(trie: Trie, kept: dict[int, Array]) -> Trie:
    """The trie of some sorted nodes of each level, among which are their prefixes and words."""
    keys, bits = {}, word_bits(len(kept[1]))
    ids = _ranks(kept[1], trie.sizes[1])
    for k in range(2, len(kept) + 1):
        parents, words = trie.split(trie.keys[k].take(kept[k]))
        parents = _ranks(kept[k - 1], trie.sizes[k - 1]).take(parents)
        keys[k] = pack_keys(parents, ids.take(words), bits)
    return Trie(keys, len(kept[1]))


def _ranks(nodes: Array, size: int) -> Array:
    """Each node's place among some: 1 3 of 4 → MISSING 0 MISSING 1."""
    ranks: Array = np.full(size, MISSING, node_type(size))
    ranks[nodes] = np.arange(len(nodes))
    return ranks


def up_to(trie: Trie, order: int) -> Trie:
    return Trie({k: trie.keys[k] for k in range(2, order + 1)}, trie.sizes[1])


class Linked(NamedTuple):
    trie: Trie
    suffixes: dict[int, Array]
    """For each node of level k, from 2 up, its suffix's node in level k − 1."""

    def slabs(self, k: int) -> list[slice]:
        return list(slabs(self.trie.sizes[k], _SLAB))

    def parents(self, k: int, part: slice | Array) -> Array:
        """The parent of a word is the empty history, node 0."""
        if k == 1:
            return np.zeros(self.trie.sizes[1], np.int64)[part]
        return np.asarray(self.trie.keys[k][part] >> self.trie.bits)

    def sums_by_parent(self, k: int, values: OfSlab) -> Array:
        """For each (k − 1)-gram h, the sum of the values of the k-grams h w."""

        def add_up(part: slice) -> tuple[int, Array]:
            parents = self.parents(k, part)
            return int(parents[0]), np.bincount(parents - parents[0], values(part))

        sums = np.zeros(self.trie.sizes.get(k - 1, 1))
        for first, some in map_on_threads(add_up, self.slabs(k)):
            sums[first : first + len(some)] += some
        return sums

    def left(self, k: int, probabilities: OfSlab) -> Array:
        """For each (k − 1)-gram h, what the probabilities of the k-grams h w leave of 1."""
        sums = self.sums_by_parent(k, probabilities)
        return np.asarray(np.subtract(1, sums, out=sums), np.float32)

    def sums_by_suffix(self, k: int, values: OfSlab) -> Array:
        """For each (k − 1)-gram h, the sum of the values of the k-grams v h."""
        sums, parts = np.zeros(self.trie.sizes[k - 1]), self.slabs(k)
        for part, some in zip(parts, map_on_threads(values, parts), strict=True):
            np.add.at(sums, self.suffixes[k][part], some.astype(float))
        return sums.astype(np.float32)


def link(trie: Trie) -> Linked:
    """Where another tool's pruning has taken suffixes away, the result's trie has them again."""
    suffixes: dict[int, Array] = {}

    def steps(k: int, nodes: slice | Array) -> tuple[Array, Array]:
        """The parent and the last word of each k-gram's suffix."""
        parents, words = trie.split(trie.keys[k][nodes])
        return suffixes[k - 1].take(parents) if k > 2 else parents, words

    def find(k: int, part: slice) -> Array:
        return trie.find(k - 1, *steps(k, part))

    for k in range(2, trie.order + 1):
        suffixes[k] = filled(trie.sizes[k], partial(find, k), node_type(trie.sizes[k - 1]))
        if len(lacking := np.flatnonzero(suffixes[k] == MISSING)):
            return link(_with_keys(trie, k - 1, pack_keys(*steps(k, lacking), trie.bits)))
    return Linked(trie, suffixes)


def _with_keys(trie: Trie, k: int, more: Array) -> Trie:
    """More k-grams move the nodes of level k, and so change the keys of the level above."""
    level = merged_keys([trie.keys[k], more])
    parents, words = trie.split(trie.keys[k + 1])
    above = pack_keys(level.searchsorted(trie.keys[k]).take(parents), words, trie.bits)
    return Trie(trie.keys | {k: level, k + 1: above}, trie.sizes[1])
