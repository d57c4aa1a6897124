"""The one recursion behind every smoother and every ARPA model:

    P(w | h) = own(h w) + rest(h w) · P(w | h without its first word)

which ends in the uniform distribution. A model says what `own` and `rest` are, in a formula that
takes floats or arrays. Here it is driven over many words at once, and in `stepping` over one.
"""

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, factorize, search
from ngramprob.corpus.trie import Trie, pack_keys
from ngramprob.corpus.vocabulary import MISSING, Vocabulary

type Number = Any  # a float, or an array of them
type Terms = tuple[Number, Number]

TOO_EARLY = MISSING - 1  # near a sentence's start there is no k-gram, and order k − 1 stands


class Fallback(Enum):
    """Where a word that never followed a context gets its probability."""

    NOWHERE = auto()
    UNIFORM = auto()
    LOWER_ORDER = auto()


class Columns(NamedTuple):
    """The stored numbers that a formula takes at order k."""

    of_ngrams: Array
    """A number for each k-gram."""
    of_contexts: Sequence[Array]
    """Some numbers for each (k − 1)-gram."""


class Stage(NamedTuple):
    """The recursion at one order, for many words."""

    contexts: Array
    nodes: Array
    probabilities: Array
    """The next stage overwrites these."""


class LanguageModel(ABC):
    name: str
    fallback = Fallback.LOWER_ORDER
    unseen_context = (0.0, 1.0)
    """`own` and `rest` where the context does not occur."""
    absent = 0.0
    """What the formula is given for a k-gram that is not stored."""
    is_mixture = True
    """Whether `rest` is the same for every word after a context, and all of it sums to 1."""
    is_proper = True
    """Whether it gives probabilities, and not scores."""
    formula: str
    """For showing the working. Its fields are own, rest, lower, and those of `figures`."""
    backoff_formula: str | None = None
    """Takes its place where a model that is no mixture backs off."""
    has_seen_unknown = False
    """Whether <unk> stood in the corpus as a word."""
    zero = 0.0
    """A probability up to this stands for 0."""
    sentence_length = math.inf
    """The mean, where it is known."""

    def __init__(self, vocabulary: Vocabulary, trie: Trie, order: int) -> None:
        self.vocabulary, self.trie, self.order = vocabulary, trie, order
        self.outcomes = len(vocabulary) - 1
        """V: the word types, </s> and <unk>."""

    @abstractmethod
    def columns(self, k: int) -> Columns: ...

    @abstractmethod
    def estimate(self, k: int, of_ngram: Number, of_context: Sequence[Number], /) -> Terms:
        """`own` and `rest`, from the `columns`. Dividing by 0 means that the context is unseen."""

    def terms(self, k: int, contexts: Array, nodes: Array) -> tuple[Array, Array]:
        """`own` and `rest` for k-grams, which may be MISSING, after contexts that are not."""
        of_ngrams, of_contexts = self.columns(k)
        values = np.full(len(nodes), self.absent)
        stored = np.flatnonzero(nodes >= 0)
        values[stored] = of_ngrams.take(nodes.take(stored))
        return self._terms(k, values, [c[contexts].astype(float) for c in of_contexts])

    def terms_after(self, k: int, context: int, nodes: slice) -> tuple[Array, Array]:
        """The same for some k-grams of one context, and last for any that is MISSING."""
        of_ngrams, of_contexts = self.columns(k)
        values = np.concatenate([of_ngrams[nodes], [self.absent]])
        return self._terms(k, values, [np.float64(c.item(context)) for c in of_contexts])

    def _terms(self, k: int, values: Array, of_contexts: list[Number]) -> tuple[Array, Array]:
        with np.errstate(divide="ignore", invalid="ignore"):
            own, rest = self.estimate(k, values, of_contexts)
        if np.shape(rest) != own.shape:
            rest = np.full(own.shape, rest)
        if np.count_nonzero(is_unseen := np.isnan(own)):
            own[is_unseen], rest[is_unseen] = self.unseen_context
        return own, rest

    @abstractmethod
    def is_stored(self, k: int, nodes: Array) -> Array:
        """Which nodes are k-grams that the model has seen."""

    def observed(self, k: int, contexts: Array, nodes: Array) -> tuple[Array, Array]:
        """c(h w) and c(h), as floats: NaN from a model that holds no counts."""
        return np.full(len(nodes), np.nan), np.full(len(nodes), np.nan)

    def figures(self, k: int, contexts: Array, nodes: Array) -> dict[str, Array | float]:
        """The numbers for the fields of `formula`."""
        return {}

    def symbols(self, context: list[str], word: str) -> dict[str, str]:
        """The fields of `formula` as a textbook writes them, where that is not their name."""
        return {"own": "stored", "rest": "γ"}

    def known(self, ids: Array) -> Array:
        return np.where(ids == MISSING, self.vocabulary.unk, ids)

    @cached_property
    def unigrams(self) -> Array:
        """P(w) for every id."""
        words = np.arange(self.trie.sizes[1])
        own, rest = self.terms(1, np.zeros(1, np.int64), words)
        probabilities: Array = own + rest / self.outcomes
        probabilities[self.vocabulary.bos] = 0
        return probabilities

    def raise_order(self, k: int, contexts: Array, words: Array, probabilities: Array) -> Array:
        """Take words' probabilities from order k − 1 to k, in place. Returns the k-grams' nodes.

        Each distinct k-gram is a *case*, worked out once and in sorted order, which saves 13% of
        `perplexity`. Before those come case 0, for TOO_EARLY contexts, and 1, for MISSING ones.
        """
        rows = np.flatnonzero(contexts >= 0)
        keys, ranks = factorize(pack_keys(contexts, words, self.trie.bits).take(rows), first=2)
        cases = (contexts == MISSING).astype(np.int64)
        cases[rows] = ranks
        found = search(self.trie.keys[k], keys)
        own, rest = self.terms(k, keys >> self.trie.bits, found)
        unseen_own, unseen_rest = self.unseen_context
        probabilities *= np.append([1, unseen_rest], rest).take(cases)
        probabilities += np.append([0, unseen_own], own).take(cases)
        nodes: Array = np.append([TOO_EARLY, MISSING], found).take(cases)
        return nodes

    def conditional(self, histories: Array, words: Array) -> Array:
        """P(word | its row of history)."""
        probabilities, width = self.unigrams[words], histories.shape[1]
        for k in range(2, min(width + 1, self.order) + 1):
            self.raise_order(k, self.trie.walk(histories[:, width - k + 1 :]), words, probabilities)
        probabilities[words == self.vocabulary.bos] = 0
        return probabilities

    def stages_along(self, ids: Array, fresh: Array | None = None) -> Iterator[Stage]:
        """Each order in turn, for each id of a stream after the ids before it in its sentence.

        No history reaches back beyond one of the `fresh` places.
        """
        opens = np.flatnonzero(ids == self.vocabulary.bos)
        if fresh is not None:
            opens = np.append(opens, fresh)
        nodes = ids = ids.astype(np.int64, copy=False)
        probabilities = self.unigrams.take(ids)
        yield Stage(np.broadcast_to(0, len(ids)), nodes, probabilities)
        for k in range(2, self.order + 1):
            contexts = np.roll(nodes, 1)
            contexts[opens] = contexts[:1] = TOO_EARLY
            nodes = self.raise_order(k, contexts, ids, probabilities)
            yield Stage(contexts, nodes, probabilities)

    def along(self, ids: Array, fresh: Array | None = None) -> Array:
        """P(id | the ids before it in its sentence), for a stream. It is 0 at each <s>."""
        return deque(self.stages_along(ids, fresh), maxlen=1)[0].probabilities

    def log10_along(self, ids: Array, fresh: Array | None = None) -> Array:
        """The logarithm of `along`, but 0 at each <s>."""
        probabilities = self.along(ids, fresh)
        probabilities[ids == self.vocabulary.bos] = 1
        with np.errstate(divide="ignore"):
            return np.log10(probabilities, out=probabilities)

    def contexts(self, history: Sequence[int]) -> list[int]:
        """The nodes of a history's last word, its last two words, and so on."""
        lengths = range(1, min(len(history), self.order - 1) + 1)
        return [self.trie.node_of(history[-length:]) for length in lengths]
