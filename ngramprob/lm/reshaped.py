"""Drawing from a smoothed distribution that is reshaped, or whose scores need normalising.

A context's words are ranked, likeliest first, and weighted by their probability to the power of
1 / temperature. Top-p keeps the ranking's beginning, and a draw is a point among its weights.
"""

import math

import numpy as np

from ngramprob.core.arrays import Array, best_first, owners_of, ranges
from ngramprob.core.hashing import mix
from ngramprob.corpus.vocabulary import MISSING
from ngramprob.lm.growing import Growing
from ngramprob.lm.language_model import Fallback, LanguageModel
from ngramprob.lm.rankings import Followers, Rankings, log_minus
from ngramprob.lm.urns import Shape

_COLDEST = 1e-7  # below it, the logarithms of the weights would have too few digits left
_ROUNDING = 1e-9  # a share that is met exactly must not ask for one more word


class Reshaped:
    def __init__(self, model: LanguageModel, shape: Shape, hidden: Array) -> None:
        """`hidden` is a mask of the words never to draw."""
        self._model, self._hidden = model, hidden
        # Greedy is a top-p so low that it keeps only the likeliest word.
        shape = shape if shape.temperature else Shape(top_p=0)
        self._top_p = shape.top_p
        words = best_first(model.unigrams, None)
        words = words[~hidden[words]]
        self._is_flat = model.fallback is Fallback.UNIFORM and model.order > 1
        lowest = np.full(len(words), 1 / model.outcomes) if self._is_flat else model.unigrams[words]
        self._rankings = Rankings(words, lowest, 1 / max(shape.temperature, _COLDEST))
        # For each order and context, its ranking; 0 until it is first met.
        orders = range(2, model.order + 1)
        self._numbers = {k: np.zeros(model.trie.sizes[k - 1], np.int64) for k in orders}
        self._lasts, self._kept, self._dropped = map(Growing, self._nuclei(np.zeros(1, np.int64)))

    def draw(self, state: list[Array], randoms: Array) -> Array:
        """A word for each walker. `state` has the nodes of its contexts, shortest first."""
        rankings = np.zeros(len(randoms), np.int64)
        contexts = list(enumerate(state, 2))
        for k, nodes in contexts[-1:] if self._is_flat else contexts:
            seen = np.flatnonzero(nodes != MISSING)  # any other leaves the lower order as it is
            rankings[seen] = self._rankings_of(k, nodes[seen], rankings[seen])
        shares = ((mix(randoms) >> np.uint64(11)) + 1) / 2**53  # above 0, and at most 1
        tails = np.logaddexp(self._dropped[rankings], self._kept[rankings] + np.log(shares))
        places = np.minimum(self._rankings.last_with_tail(rankings, tails), self._lasts[rankings])
        return self._rankings.at(places).words.astype(np.int64)

    def _rankings_of(self, k: int, contexts: Array, lowers: Array) -> Array:
        numbers = self._numbers[k]
        if len(unmet := np.flatnonzero(numbers[contexts] == 0)):
            new, examples = np.unique(contexts[unmet], return_index=True)
            numbers[new] = self._rankings.add(lowers[unmet[examples]], *self._terms(k, new))
            lasts, kept, dropped = self._nuclei(numbers[new])
            self._lasts.extend(lasts)
            self._kept.extend(kept)
            self._dropped.extend(dropped)
        return np.asarray(numbers[contexts])

    def _terms(self, k: int, contexts: Array) -> tuple[Array, Followers]:
        """The factor of each context for words that never followed it, and the words that did."""
        model = self._model
        own, rest = model.terms(k, contexts, np.full(len(contexts), MISSING))
        factors = own * model.outcomes if self._is_flat else rest
        starts, sizes = model.trie.children(k, contexts)
        owners, nodes = owners_of(sizes), ranges(starts, sizes)
        words = model.trie.last_words(k, nodes)
        shown = np.flatnonzero(~self._hidden[words])
        terms = model.terms(k, contexts[owners[shown]], nodes[shown])
        return factors, Followers(owners[shown], words[shown], *terms)

    def _nuclei(self, rankings: Array) -> tuple[Array, Array, Array]:
        """For each, the last place that top-p keeps, and the log weights kept and dropped.

        A word stays while the likelier ones hold less than top-p of the weight.
        """
        firsts = rankings * self._rankings.width
        totals = self._rankings.at(firsts).tails
        lasts = firsts + self._rankings.width - 2
        if self._top_p < 1:
            least = totals + math.log(1 - self._top_p + _ROUNDING)
            lasts = np.minimum(self._rankings.last_with_tail(rankings, least), lasts)
        dropped = self._rankings.at(lasts + 1).tails
        return lasts, log_minus(totals, dropped), dropped
