"""Pruning by count, as `lmplz --prune` does it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from ngramprob.core.arrays import Array, slabs
from ngramprob.core.errors import require
from ngramprob.corpus.counts import Counts
from ngramprob.lm.language_model import Terms
from ngramprob.lm.linked import filled, nodes_in
from ngramprob.lm.smoothers import KneserNey

_SLAB = 1 << 17


class Pruned(KneserNey):
    """Kneser-Ney without the n-grams whose count is at most their order's threshold.

    What those had goes to their context's back-off weight. Only kept n-grams may be asked about.
    """

    def __init__(self, counts: Counts, order: int, thresholds: Sequence[int]) -> None:
        require(
            len(thresholds) <= order and all(a <= b for a, b in pairwise([0, *thresholds])),
            f"--prune takes up to {order} counts that never decrease, as in 0,1,1.",
        )
        super().__init__(counts, order)
        self._thresholds = [*thresholds, *[thresholds[-1]] * order]
        self.outcomes = int(self.is_stored(1, np.arange(self.trie.sizes[1])).sum()) - 1

    def is_stored(self, k: int, nodes: Array) -> Array:
        vocabulary, threshold = self.vocabulary, self._thresholds[k - 1]
        if threshold == 0:  # a word of a fixed vocabulary stays even if it never occurs
            return nodes >= 0
        kept: Array = self.counts.of(k)[nodes] > threshold
        if k == 1:
            kept |= np.isin(nodes, [vocabulary.bos, vocabulary.eos, vocabulary.unk])
        return kept

    def kept(self) -> dict[int, Array]:
        """The nodes of each level that stay."""
        return {k: self._kept(k) for k in range(1, self.order + 1)}

    def _kept(self, k: int) -> Array:
        stays = filled(self.trie.sizes[k], lambda part: self.is_stored(k, nodes_in(part)), bool)
        return np.flatnonzero(stays)

    @cached_property
    def _freed(self) -> dict[int, Array]:
        """For each pruned order and each of its contexts, the mass of the dropped n-grams."""
        freed = {}
        for k in range(1, self.order + 1):
            if self._thresholds[k - 1]:
                freed[k] = np.zeros(self.trie.sizes.get(k - 1, 1), np.float32)
                for part in slabs(self.trie.sizes[k], _SLAB):
                    nodes = nodes_in(part)
                    contexts = self.trie.parents(k, nodes)
                    own, _ = KneserNey.terms(self, k, contexts, nodes)
                    sums = np.bincount(
                        contexts - contexts[0], np.where(self.is_stored(k, nodes), 0, own)
                    )
                    freed[k][contexts[0] : contexts[-1] + 1] += sums
        return freed

    def terms(self, k: int, contexts: Array, nodes: Array) -> Terms:
        own, rest = super().terms(k, contexts, nodes)
        return own, rest + self._freed[k][contexts] if k in self._freed else rest
