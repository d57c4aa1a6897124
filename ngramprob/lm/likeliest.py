"""A history in; its likeliest next words out, without working out the whole distribution."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, best_first, run_heads
from ngramprob.corpus.vocabulary import MISSING
from ngramprob.lm.language_model import Fallback, LanguageModel

_REMEMBERED = 1024  # contexts, which saves about a quarter of a call on 15M tokens


class _Followers(NamedTuple):
    """The sorted words that follow a context, with their terms; and the terms of all others."""

    words: Array
    own: Array
    rest: Array
    others: tuple[float, float]

    def among(self, ids: range) -> "_Followers":
        part = slice(*self.words.searchsorted([ids.start, ids.stop]).tolist())
        return _Followers(self.words[part], self.own[part], self.rest[part], self.others)


class Predictor:
    def __init__(self, model: LanguageModel) -> None:
        self.model = model
        self._possible_words = int(np.count_nonzero(model.unigrams > model.zero))
        self._ranked: Array = np.empty(0, np.int64)
        self._followers = lru_cache(_REMEMBERED)(self._followers_of)

    def likeliest(
        self, contexts: Sequence[int], limit: int | None, among: range | None
    ) -> tuple[Array, Array, int]:
        """The best words after a history's `contexts`, their probabilities, and how many can come.

        `among` leaves only those ids, and makes the probabilities conditional on them.
        """
        model = self.model
        levels = [self._followers(k, context) for k, context in enumerate(contexts, 2)]
        if among is not None:
            words, levels = np.arange(among.start, among.stop), [own.among(among) for own in levels]
        else:
            words = self._candidates(levels, limit) if limit else np.arange(len(model.unigrams))
        shares = unigrams = model.unigrams.take(words)
        other = 1.0  # stands for every other word, to see whether those are possible
        for followers, own, rest, (others_own, others_rest) in levels:
            places = words.searchsorted(followers)
            seen = own + rest * shares.take(places)
            shares, other = others_own + others_rest * shares, others_own + others_rest * other
            shares[places] = seen
        shares[words == model.vocabulary.bos] = 0
        possible = int(np.count_nonzero(shares > model.zero))
        best = best_first(shares, limit)[:possible]
        if among is not None:
            return words.take(best), shares.take(best) / shares.sum(), possible
        if other > model.zero:
            possible += self._possible_words - int(np.count_nonzero(unigrams > model.zero))
        return words.take(best), shares.take(best), possible

    def _followers_of(self, k: int, context: int) -> _Followers:
        model = self.model
        if context == MISSING:
            return _Followers(np.empty(0, np.int64), np.empty(0), np.empty(0), model.unseen_context)
        span = model.trie.span(k, context)
        nodes = np.arange(span.start, span.stop + 1)
        nodes[-1] = MISSING
        own, rest = model.terms(k, context, nodes)
        others = float(own[-1]), float(rest[-1])
        return _Followers(model.trie.last_words(k, span), own[:-1], rest[:-1], others)

    def _candidates(self, levels: list[_Followers], limit: int) -> Array:
        """Sorted words that include the best: those that follow a context, and the best others.

        The others keep the order that they have as unigrams. In a mixture, following a context only
        helps a word; in other models, each that does may take the place of one of the others.
        """
        followers = [level.words for level in levels]
        others = limit if self.model.is_mixture else limit + sum(map(len, followers))
        words = np.concatenate([*followers, self._likeliest_unigrams(others + 1)])  # 1 for <s>
        words.sort()
        return words[run_heads(words)]

    def _likeliest_unigrams(self, limit: int) -> Array:
        """The words that are likeliest after a context that they never followed."""
        unigrams = self.model.unigrams
        if self.model.fallback is Fallback.UNIFORM and self.model.order > 1:
            return np.arange(min(limit, len(unigrams)))
        ranked = self._ranked  # another thread may replace it
        if len(ranked) < min(limit, len(unigrams)):
            ranked = self._ranked = best_first(unigrams, 4 * limit)
        return ranked[:limit]
