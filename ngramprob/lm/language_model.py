"""The one recursion behind every smoother and every ARPA model:

    P(w | h) = own(h w) + rest(h w) · P(w | h without its first word)

which ends in the uniform distribution. A model says what `own` and `rest` are.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ngramprob.arrays import Array, factorize, search
from ngramprob.counts.corpus import Corpus
from ngramprob.counts.trie import pack_keys
from ngramprob.counts.vocabulary import MISSING

Terms = tuple[Array, Array]


class Level(NamedTuple):
    """One step of the recursion for many words: the k-grams' nodes, and the terms."""

    nodes: Array
    own: Array
    rest: Array


class LanguageModel(ABC):
    name: str
    unseen_context = (0.0, 1.0)
    """`own` and `rest` where the context does not occur: by default, ask the next lower order."""
    is_mixture = True
    """Whether `rest` is the same for every word after a context, and all of it sums to 1."""
    is_proper = True

    def __init__(self, corpus: Corpus, order: int) -> None:
        self.corpus, self.trie, self.order = corpus, corpus.trie, order
        self.outcomes = len(corpus.vocabulary) - 1
        """V: the word types, </s> and <unk>."""

    @abstractmethod
    def terms(self, k: int, contexts: Array, nodes: Array) -> Terms:
        """`own` and `rest` for k-grams, which may be MISSING, after contexts that are not."""

    def is_stored(self, k: int, nodes: Array) -> Array:
        """Which nodes are k-grams that the model has seen."""
        return nodes >= 0 if k > 1 else self.corpus.counts(1)[nodes] > 0

    def known(self, ids: Array) -> Array:
        return np.where(ids == MISSING, self.corpus.vocabulary.unk, ids)

    @cached_property
    def unigrams(self) -> Array:
        """P(w) for every id."""
        words = np.arange(self.trie.sizes[1])
        own, rest = self.terms(1, np.zeros(1, np.int64), words)
        probabilities: Array = own + rest / self.outcomes
        probabilities[self.corpus.vocabulary.bos] = 0
        return probabilities

    def level(self, k: int, contexts: Array, words: Array) -> Level:
        """The step at order k > 1. Each distinct k-gram is looked up once, in sorted order."""
        # All unseen contexts get the key 0, which comes first.
        keys, places = factorize(np.maximum(pack_keys(contexts, words, self.trie.bits), -1) + 1)
        unseen = int(len(keys) > 0 and keys[0] == 0)
        keys = keys[unseen:] - 1
        nodes = search(self.trie.keys[k], keys)
        own, rest = self.terms(k, keys >> self.trie.bits, nodes)
        columns = zip((nodes, own, rest), (MISSING, *self.unseen_context), strict=True)
        return Level._make(
            (np.append(first, values) if unseen else values).take(places)
            for values, first in columns
        )

    def levels(self, histories: Array, words: Array) -> Iterator[Level]:
        """The steps above the unigram for each word after its row of history."""
        width = histories.shape[1]
        for k in range(2, min(width + 1, self.order) + 1):
            yield self.level(k, self.trie.walk(histories[:, width - k + 1 :]), words)

    def conditional(self, histories: Array, words: Array) -> Array:
        """P(word | its row of history)."""
        probabilities = self.unigrams[words]
        for _, own, rest in self.levels(histories, words):
            probabilities = own + rest * probabilities
        probabilities[words == self.corpus.vocabulary.bos] = 0
        return probabilities

    def levels_along(self, ids: Array) -> Iterator[Level]:
        """The steps above the unigram for each id of a stream after the ids before it."""
        opens = ids == self.corpus.vocabulary.bos
        nodes, too_early = ids, opens
        for k in range(2, self.order + 1):
            level = self.level(k, np.append(MISSING, nodes[:-1]), ids)
            # Near a sentence's start there is no k-gram, and the lower order's answer stands.
            level.own[too_early], level.rest[too_early], level.nodes[too_early] = 0, 1, MISSING
            yield level
            nodes, too_early = level.nodes, opens | np.append(False, too_early[:-1])

    def along(self, ids: Array) -> Array:
        """P(id | the ids before it in its sentence), for a stream. It is 0 at each <s>."""
        probabilities = self.unigrams.take(ids)
        for _, own, rest in self.levels_along(ids):
            probabilities *= rest
            probabilities += own
        return probabilities

    def contexts(self, history: Array) -> list[int]:
        """The nodes of a history's last word, its last two words, and so on."""
        lengths = range(1, min(len(history), self.order - 1) + 1)
        return [int(self.trie.walk(history[None, -length:])[0]) for length in lengths]

    def distribution(self, contexts: Sequence[int]) -> Array:
        """P(w | history) for every id, from the history's `contexts`."""
        probabilities = self.unigrams
        for k, context in enumerate(np.array(contexts, np.int64)[:, None], 2):
            if context[0] == MISSING:
                probabilities = self.unseen_context[0] + self.unseen_context[1] * probabilities
                continue
            (start,), (size,) = self.trie.children(k, context)
            nodes = np.append(np.arange(start, start + size), MISSING)
            own, rest = self.terms(k, np.repeat(context, len(nodes)), nodes)
            words = self.trie.last_words(k, nodes[:-1])
            seen = own[:-1] + rest[:-1] * probabilities[words]
            probabilities = own[-1] + rest[-1] * probabilities
            probabilities[words] = seen
        probabilities[self.corpus.vocabulary.bos] = 0
        return probabilities
