"""The recursion of `language_model`, driven through plain Python one word at a time."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

from ngramprob.corpus.vocabulary import MISSING
from ngramprob.lm.language_model import LanguageModel

type State = tuple[int, ...]
"""The nodes of a history's last word, its last two words, and so on, as far as the model looks."""

_REMEMBERED = 1 << 16  # n-grams of each order, which take about 20 MB


def log10_of(probability: float) -> float:
    return math.log10(probability) if probability else -math.inf


class Stepper:
    def __init__(self, model: LanguageModel) -> None:
        self.model, self._reach = model, model.order - 1
        self.start: State = (model.vocabulary.bos,)[: self._reach]
        self._unigrams = model.unigrams.data
        self._orders = [_terms_at(model, k) for k in range(2, model.order + 1)]
        self._unseen = (MISSING, *model.unseen_context)

    def step(self, state: Sequence[int], word: int) -> tuple[float, State]:
        """P(word | state), and the state after the word. The word is a known one, and not <s>."""
        probability: float = self._unigrams[word]
        nodes: State = (word,)
        for context, terms in zip(state, self._orders):  # noqa: B905 - a state may be shorter
            node, own, rest = terms(context, word) if context != MISSING else self._unseen
            probability = own + rest * probability
            nodes += (node,)
        return probability, nodes[: self._reach]

    def after(self, history: Sequence[int], word: int) -> float:
        """P(word | history), for known words."""
        if word == self.model.vocabulary.bos:
            return 0.0
        return self.step(self.model.contexts(history), word)[0]


def _terms_at(model: LanguageModel, k: int) -> Callable[[int, int], tuple[int, float, float]]:
    columns = model.columns(k)
    of_ngrams, of_contexts = columns.of_ngrams.data, [column.data for column in columns.of_contexts]
    child, estimate, absent = model.trie.child, model.estimate, model.absent

    @lru_cache(_REMEMBERED)
    def terms(context: int, word: int) -> tuple[int, float, float]:
        """The k-gram's node, `own` and `rest`."""
        node = child(k, context, word)
        of_ngram = absent if node == MISSING else of_ngrams[node]
        try:
            own, rest = estimate(k, of_ngram, [column[context] for column in of_contexts])
        except ZeroDivisionError:
            own, rest = model.unseen_context
        return node, own, rest

    return terms
