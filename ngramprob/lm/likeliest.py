"""A history in; its likeliest next words out, without working out the whole distribution."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from operator import index

import numpy as np

from ngramprob.core.arrays import Array, best_first, locate, search
from ngramprob.corpus.vocabulary import MISSING
from ngramprob.lm.language_model import LanguageModel

_REMEMBERED = 1024  # contexts, which saves a third of the median call on 15M tokens


class Predictor:
    def __init__(self, model: LanguageModel) -> None:
        self.model = model
        self._unigrams = _Unigrams(model)
        self._after = lru_cache(_REMEMBERED)(self._distribution_after)

    def likeliest(
        self, contexts: Sequence[int], limit: int | None, among: range | None
    ) -> tuple[Array, Array, int]:
        """The best words after a history's `contexts`, their probabilities, and how many can come.

        `among` leaves only those ids, and makes the probabilities conditional on them.
        """
        if limit and among is None:
            distribution = self._after(*contexts)
            words, shares = distribution.best(limit)
            can_come = shares > self.model.zero
            found = int(np.count_nonzero(can_come))
            possible = found if found < limit else max(found, distribution.possible)
            return words[can_come], shares[can_come], possible
        ids = range(len(self.model.unigrams)) if among is None else among
        shares = _shares_among(self.model, contexts, ids)
        possible = int(np.count_nonzero(shares > self.model.zero))
        best = best_first(shares, limit)[:possible]
        return (
            best + ids.start,
            shares.take(best) / (1 if among is None else shares.sum()),
            possible,
        )

    def _distribution_after(self, *contexts: int) -> _Distribution:
        if not contexts:
            return self._unigrams
        return _AfterContext(
            self.model, len(contexts) + 1, contexts[-1], self._after(*contexts[:-1])
        )


def _followers(
    model: LanguageModel, k: int, context: int, ids: range
) -> tuple[Array, Array, Array]:
    """Those of some ids that follow a context; `own` and `rest` for each, and last for others."""
    if context == MISSING:
        own, rest = np.array([model.unseen_context]).T
        return np.empty(0, np.int64), own, rest
    span = model.trie.span(k, context, ids.start, ids.stop)
    return model.trie.last_words(k, span), *model.terms_after(k, context, span)


def _shares_among(model: LanguageModel, contexts: Sequence[int], ids: range) -> Array:
    """P(w | a history) for each of some ids, raised from one order to the next."""
    shares = model.unigrams[ids.start : ids.stop]
    for k, context in enumerate(contexts, 2):
        followers, own, rest = _followers(model, k, context, ids)
        lower, places = shares, followers - ids.start
        shares = own[-1] + rest[-1] * lower
        shares[places] = own[:-1] + rest[:-1] * lower.take(places)
        if model.vocabulary.bos in ids:
            shares[model.vocabulary.bos - ids.start] = 0
    return shares


class _Distribution(ABC):
    """P(w | some history), which is 0 for <s>."""

    possible: int
    """How many words can come, unless a product of weights is too small for a float."""
    _room = math.inf
    """The longest ranking that is kept."""
    _ranked = (0, np.empty(0, np.int64), np.empty(0))
    """How many words were last asked for, and the answer."""

    @abstractmethod
    def at(self, words: Array) -> Array:
        """For some sorted ids. What it gives for <s> is of no use."""

    @abstractmethod
    def _best(self, limit: int) -> tuple[Array, Array]: ...

    def best(self, limit: int) -> tuple[Array, Array]:
        """The likeliest words and their probabilities, which may be 0. Ties go by id."""
        asked, words, shares = self._ranked  # another thread may replace it
        if asked < limit:
            asked = 1 << index(limit).bit_length()  # so that a rising limit seldom ranks anew
            words, shares = self._best(asked)
            if asked <= self._room:
                self._ranked = asked, words, shares
        return words[:limit], shares[:limit]


class _Unigrams(_Distribution):
    def __init__(self, model: LanguageModel) -> None:
        self._shares = model.unigrams
        self.possible = int(np.count_nonzero(self._shares > model.zero))

    def at(self, words: Array) -> Array:
        return self._shares.take(words)

    def _best(self, limit: int) -> tuple[Array, Array]:
        words = best_first(self._shares, limit)
        return words, self._shares.take(words)


class _AfterContext(_Distribution):
    """The words that follow a context have their own shares. All others have one pair of terms."""

    def __init__(self, model: LanguageModel, k: int, context: int, lower: _Distribution) -> None:
        self._model, self._lower = model, lower
        self._followers, own, rest = _followers(model, k, context, range(len(model.unigrams)))
        self._room = 2 * len(self._followers) + 256
        self._own, self._rest = float(own[-1]), float(rest[-1])
        below = lower.at(self._followers)
        self._shares = own[:-1] + rest[:-1] * below
        self._shares[self._followers == model.vocabulary.bos] = 0
        self.possible = int(np.count_nonzero(self._shares > model.zero))
        if self._own + self._rest > model.zero:
            self.possible += lower.possible - int(np.count_nonzero(below > model.zero))

    def at(self, words: Array) -> Array:
        shares: Array = self._own + self._rest * self._lower.at(words)
        places = search(self._followers, words)
        follows = places >= 0
        shares[follows] = self._shares.take(places[follows])
        return shares

    def _best(self, limit: int) -> tuple[Array, Array]:
        """They are among the best followers and the best others, which keep their order from below.

        In a mixture, following a context only helps a word. In other models, each that does may
        take the place of one of the others.
        """
        enough = limit if self._model.is_mixture else limit + len(self._followers)
        if self._rest:
            others, below = self._lower.best(enough)
            of_others = self._own + self._rest * below
        else:  # they tie; one more stands in for <s>
            others = np.arange(min(enough + 1, len(self._model.unigrams)))
            of_others = np.where(others == self._model.vocabulary.bos, 0, self._own)
        is_other, chosen = locate(self._followers, others) < 0, best_first(self._shares, limit)
        words = np.concatenate([self._followers[chosen], others[is_other]])
        shares = np.concatenate([self._shares[chosen], of_others[is_other]])
        best = np.lexsort((words, -shares))[:limit]
        return words[best], shares[best]
