"""A back-off table and the n-grams of it that are to stay in; a table of those alone out.

They are estimated anew, since they answer for the longer ones that went.
"""

import numpy as np

from ngramprob.core.arrays import Array, ratio
from ngramprob.lm.frequencies import Frequencies
from ngramprob.lm.linked import Linked, filled, link, subtrie
from ngramprob.lm.tables import ROUNDING, Table, normalised

_ROUNDS = 4  # more lower a pruned model's perplexity by under 0.2%
_INERTIA = 0.005  # the share of its old probability that an n-gram keeps, so that none falls to 0
_OVERRATED = 0.8  # of what <unk> gets: see `_without_floor`
_SHARPENING = 0.05  # new text backs off to rare words less often than the fit expects
_TINY = 1e-30


class Remnant:
    """The n-grams of a table for which `stays` holds, with their frequencies."""

    def __init__(self, full: Table, frequencies: Frequencies, stays: dict[int, Array]) -> None:
        # An empty order goes, but other tools want bigrams.
        kept = {k: np.flatnonzero(level) for k, level in stays.items() if k <= 2 or level.any()}
        self._full, self._linked = full, link(subtrie(full.linked.trie, kept))
        self._old = {k: full.probabilities[k].take(nodes) for k, nodes in kept.items()}
        self._frequencies = Frequencies(
            {k - 1: frequencies.histories[k - 1][kept.get(k - 1, [0])] for k in kept},
            {k: frequencies.of(full, k, nodes) for k, nodes in kept.items()},
        )

    def table(self) -> Table:
        longer = {k: self._probabilities(k) for k in self._linked.suffixes}
        return normalised(self._full.vocabulary, self._linked, {1: self.unigrams()} | longer)

    def unigrams(self) -> Array:
        """New text has more unknown words than a model expects, so <unk> is to lose nothing."""
        unigrams = self._probabilities(1) * _without_floor(self._full, self._frequencies.ngrams[1])
        kept, full = (sum(each.trie.sizes.values()) for each in (self._linked, self._full.linked))
        unigrams **= 1 + _SHARPENING * (1 - kept / full)
        unk = self._full.vocabulary.unk
        unknown, unigrams[unk] = max(unigrams[unk] / unigrams.sum(), self._old[1][unk]), 0
        unigrams *= (1 - unknown) / unigrams.sum()
        unigrams[unk] = unknown
        return unigrams.astype(np.float32)

    def _probabilities(self, k: int) -> Array:
        if k == self._full.order:
            return self._old[k]
        return _reestimated(self._linked, k, self._frequencies, self._old[k])


def _reestimated(linked: Linked, k: int, frequencies: Frequencies, probabilities: Array) -> Array:
    """The probabilities of the k-grams that make the full model's text most likely.

    A k-gram h w is *used* where no v h w is left. Backing off from v h draws from P(· | h) until
    it gets a word that v h has no entry for, so the words that it has were drawn too, unseen.
    Expectation maximisation fills in those draws.
    """
    histories, ngrams = frequencies

    def passing(k: int) -> Array:
        """How often each history of the k-grams is followed by a word without an entry."""
        stored = linked.sums_by_parent(k, ngrams[k].__getitem__)
        return np.asarray(np.maximum(histories[k - 1] - stored, 0))

    def shares(draws: Array) -> Array:
        by_parent = linked.sums_by_parent(k, draws.__getitem__) + passed_on

        def share(part: slice) -> Array:
            totals, old = by_parent.take(linked.parents(k, part)), probabilities[part]
            fitted = np.where(totals > 0, ratio(draws[part], totals), old)
            return np.asarray((1 - _INERTIA) * fitted + _INERTIA * old)

        return filled(len(draws), share)

    passed_on = passing(k) if k > 1 else 0
    if k == linked.trie.order:
        return shares(ngrams[k])
    suffixes, longer = linked.suffixes[k + 1], linked.parents(k + 1, slice(None))
    used = np.maximum(ngrams[k] - linked.sums_by_suffix(k + 1, ngrams[k + 1].__getitem__), 0)
    arriving = passing(k + 1)

    def improved(estimates: Array) -> Array:
        left = linked.left(k + 1, lambda part: estimates.take(suffixes[part]))
        tries = arriving / np.maximum(left, ROUNDING)
        unseen = estimates * linked.sums_by_suffix(k + 1, lambda part: tries.take(longer[part]))
        return shares(used + unseen)

    estimates = probabilities
    for _ in range(_ROUNDS):
        estimates = improved(estimates)
    return estimates


def _without_floor(full: Table, frequencies: Array) -> Array:
    """The share of its probability that each word is to keep.

    Smoothing gives all words as much as <unk>, on top of their own. That stands for new words, so
    the model expects a word seen once over twice as often as new text has it. Where <unk> has more
    than that floor, or a word has no more, the vocabulary is not simply the words that were seen.
    """
    vocabulary, unigrams = full.vocabulary, full.probabilities[1]
    is_seen = ~vocabulary.mask([vocabulary.bos, vocabulary.unk])
    if (unigrams[is_seen] <= unigrams[vocabulary.unk]).any():
        return np.ones(len(unigrams))
    floor = (frequencies[vocabulary.unk] / np.maximum(frequencies, _TINY)).clip(max=1)
    return np.asarray(np.where(is_seen, 1 - _OVERRATED * floor, 1))
