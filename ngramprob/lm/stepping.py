"""The recursion of `language_model`, driven through plain Python one word at a time."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.corpus.vocabulary import MISSING
from ngramprob.lm.language_model import LanguageModel

type State = tuple[int, ...]
"""The nodes of a history's last word, its last two words, and so on, as far as the model looks."""
type _Terms = tuple[int, float, float]
"""A k-gram's node, `own` and `rest`."""

# With 4,096, scoring a novel on 15M tokens takes 17% longer; text that repeats less gains little.
_RECENT = 1 << 16  # n-grams of each order, which take about 15 MB
_FEW = 1 << 18  # n-grams in a level that may be remembered whole, which takes about 60 MB


def log10_of(probability: float) -> float:
    return math.log10(probability) if probability else -math.inf


class Stepper:
    def __init__(self, model: LanguageModel) -> None:
        self.model, self._reach = model, model.order - 1
        self.start: State = (model.vocabulary.bos,)[: self._reach]
        self._unigrams = model.unigrams.data
        self._levels = [_Level(model, k) for k in range(2, model.order + 1)]

    def along(self, state: Sequence[int], words: Iterable[int]) -> tuple[list[float], State]:
        """P(word | all before it) for known words other than <s>, and the state after the last."""
        unigrams, levels, bits = self._unigrams, self._levels, self.model.trie.bits
        probabilities = []
        for word in words:
            probability: float = unigrams[word]
            nodes = [word]
            for context, level in zip(state, levels):  # noqa: B905 - a state may be shorter
                node, own, rest = level.stored(context << bits | word) or level.unstored(context)
                probability = own + rest * probability
                nodes.append(node)
            probabilities.append(probability)
            state = nodes
        return probabilities, tuple(state[: self._reach])

    def after(self, history: Sequence[int], word: int) -> float:
        """P(word | history), for known words."""
        if word == self.model.vocabulary.bos:
            return 0.0
        (probability,), _ = self.along(self.model.contexts(history), [word])
        return probability


class _Level:
    """The terms of one order, remembered as they are asked for."""

    stored: Callable[[int], _Terms | None]
    """Of a k-gram, by its key; None if the model lacks it."""
    unstored: Callable[[int], _Terms]
    """Of any k-gram that the model lacks, by its context, which may be MISSING."""

    def __init__(self, model: LanguageModel, k: int) -> None:
        self._model, self._k = model, k
        self._node_of, self._bits = model.trie.finders[k].node, model.trie.bits
        of_ngrams, of_contexts = model.columns(k)
        self._of_ngrams, self._of_contexts = of_ngrams.data, [each.data for each in of_contexts]
        self._forget()
        size = max(model.trie.sizes[k - 1], model.trie.sizes[k])
        self._is_small = size <= _FEW
        if self._is_small:
            self._searches_left = size // 10 + 100

    def _forget(self) -> None:
        """Start anew. There are never more contexts to remember than searches."""
        self.stored, self.unstored = cache(self._search), cache(self._after)
        self._searches_left = _RECENT

    def _search(self, key: int) -> _Terms | None:
        self._searches_left -= 1
        if self._searches_left == 0 and self._is_small:
            self._remember_all()
        elif self._searches_left == 0:
            self._forget()
        if (node := self._node_of(key)) == MISSING:
            return None
        return self._terms(key >> self._bits, node, self._of_ngrams[node])

    def _after(self, context: int) -> _Terms:
        if context == MISSING:
            return MISSING, *self._model.unseen_context
        return self._terms(context, MISSING, self._model.absent)

    def _terms(self, context: int, node: int, of_ngram: float) -> _Terms:
        of_context = [column[context] for column in self._of_contexts]
        try:
            own, rest = self._model.estimate(self._k, of_ngram, of_context)
        except ZeroDivisionError:
            own, rest = self._model.unseen_context
        return node, own, rest

    def _remember_all(self) -> None:
        """Once searching has cost as much as this does. It saves a fifth of `score` on a novel."""
        model, k, trie = self._model, self._k, self._model.trie

        def listed(contexts: Array, nodes: Array) -> Iterable[_Terms]:
            own, rest = model.terms(k, contexts, nodes)
            return zip(nodes.tolist(), own.tolist(), rest.tolist(), strict=True)

        nodes, contexts = np.arange(trie.sizes[k]), np.arange(trie.sizes[k - 1])
        stored = listed(trie.parents(k, nodes), nodes)
        self.stored = dict(zip(trie.keys[k].tolist(), stored, strict=True)).get
        unstored = listed(contexts, np.full(len(contexts), MISSING))
        self.unstored = [*unstored, self._after(MISSING)].__getitem__  # MISSING is the last place
