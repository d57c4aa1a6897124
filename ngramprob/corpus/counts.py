"""`Counts`: a vocabulary, and how often each n-gram up to some order occurs."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal

import numpy as np

from ngramprob.core.arrays import Array, pick
from ngramprob.corpus.trie import Trie
from ngramprob.corpus.vocabulary import MISSING, Vocabulary
from ngramprob.store.schema import Contents, CountArrays

type Side = Literal["next", "prev"]


class Counts:
    def __init__(
        self, vocabulary: Vocabulary, trie: Trie, arrays: CountArrays, tokens: int
    ) -> None:
        self.vocabulary, self.trie, self.order = vocabulary, trie, trie.order
        self.raw, self.adjusted, self.adjusted_totals = arrays
        self.tokens = tokens
        """N, the size of the sample space. Markers are not in it."""
        self.sentences = int(self.of(1)[vocabulary.bos])
        self._counts = {k: level.counts.data for k, level in self.raw.items()}
        """The raw counts, for reading one at a time."""

    @classmethod
    def stored_in(cls, contents: Contents, vocabulary: Vocabulary) -> Counts:
        assert contents.counts and contents.manifest.tokens
        trie = Trie(contents.keys, len(vocabulary))
        return cls(vocabulary, trie, contents.counts, contents.manifest.tokens)

    def of(self, k: int) -> Array:
        """How often each node of level k occurs."""
        return self.raw[k].counts

    def with_context(self, ids: Iterable[int], split: int) -> tuple[int, int]:
        """The counts of one n-gram and of its first `split` words. No words at all give N."""
        finders, bits = self.trie.finders, self.trie.bits
        total, node, k = self.tokens, 0, 0
        for k, word in enumerate(ids, 1):
            node = finders[k].node(node << bits | word) if k > 1 else word
            if node == MISSING:
                return 0, total if k > split else 0
            if k == split:
                total = self._counts[k][node]
        count = self._counts[k][node] if k else self.tokens
        return count, total

    def of_beginnings(self, phrases: Sequence[Sequence[int]]) -> Array:
        """How often each phrase of ids occurs, cut to the order. The empty one gives N."""
        counts = np.full(len(phrases), self.tokens)
        sizes = np.fromiter(map(len, phrases), np.int64, len(phrases))
        for size in set(sizes.tolist()) - {0}:
            rows, k = np.flatnonzero(sizes == size), min(size, self.order)
            ids = np.fromiter(chain.from_iterable(phrases[row] for row in rows.tolist()), np.int64)
            counts[rows] = pick(self.of(k), self.trie.walk(ids.reshape(-1, size)[:, :k]))
        return counts

    def neighbours(self, ids: Sequence[int], side: Side) -> tuple[Array, Array]:
        """The words beside a phrase that is shorter than the order, and how often each is there."""
        k, trie = len(ids) + 1, self.trie
        if side == "next":
            span = trie.span(k, trie.node_of(ids))
            return trie.last_words(k, span), self.of(k)[span].astype(np.int64)
        # Start from every word, and keep those that the phrase follows.
        words = nodes = np.arange(trie.sizes[1])
        for level, word in enumerate(ids, 2):
            nodes = trie.find(level, nodes, np.array(word))
            words, nodes = words[nodes != MISSING], nodes[nodes != MISSING]
        return words, self.of(k)[nodes].astype(np.int64)

    def made_of(self, n: int, wanted: Array, min_count: int = 1) -> tuple[Array, Array]:
        """The nodes and counts of the n-grams of wanted words that are frequent enough."""
        nodes = np.flatnonzero((self.of(n) >= max(min_count, 1)) & self.trie.all_of(n, wanted))
        return nodes, self.of(n)[nodes]
