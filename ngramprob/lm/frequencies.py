"""A back-off table in; how often its text is expected to have each of its n-grams out.

The lower orders of a smoothed model do not say that, least of all Kneser-Ney's (Chelba and others,
2010). So the words are followed from the longest histories down, as the model backs off.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.corpus.counts import Counts
from ngramprob.lm.linked import filled
from ngramprob.lm.tables import Table

# A step that moves less than this share of the words is the last. For a model as it was estimated,
# that is often the first; one that was mixed or pruned takes three or four.
_SETTLED, _MOST_STEPS = 0.075, 8
_LEAST_BACKOFF = 1e-3  # an unsmoothed model has 0


class Frequencies(NamedTuple):
    """On any one scale. Each is keyed by the length of its n-grams."""

    histories: dict[int, Array]
    """f(h ·): how often a word comes after h. The empty history has one entry, under 0."""
    ngrams: dict[int, Array]
    """f(h w): how often that word is w. A table's longest n-grams are left to `of`."""

    def of(self, table: Table, k: int, part: slice | Array) -> Array:
        """f(h w) for some k-grams. For the longest, it is f(h ·) · P(w | h)."""
        if k in self.ngrams:
            return self.ngrams[k][part]
        totals = self.histories[k - 1].take(table.linked.parents(k, part))
        return np.asarray(totals * table.probabilities[k][part])


def counted_frequencies(table: Table, counts: Counts) -> Frequencies:
    """For the table of all these counts' n-grams, whose histories are as frequent as counted."""
    occurrences = {k: counts.of(k).astype(np.float32) for k in range(1, table.order)}
    return _step(table, _gains(table), occurrences)


def modelled_frequencies(table: Table) -> Frequencies:
    """Without counts: the model's Markov chain improves on a guess at them."""
    gains, occurrences = _gains(table), _guessed_counts(table)
    bos, eos = table.vocabulary.bos, table.vocabulary.eos
    for _ in range(_MOST_STEPS):
        before, occurrences = occurrences[1], _step(table, gains, occurrences).ngrams
        words = occurrences[1]
        words[bos], words[eos] = words[eos], 0  # a sentence begins wherever one ends
        if np.abs(words - before).sum() / 2 <= _SETTLED * words.sum():
            break
    return _step(table, gains, occurrences)


def _guessed_counts(table: Table) -> dict[int, Array]:
    """Smoothing takes about one count from each word after h, so α(h) ≈ those words / c(h).

    That gives the longest histories, and each shorter one is as frequent as its continuations.
    """
    linked, top = table.linked, table.order
    followers = linked.sums_by_parent(top, lambda part: np.ones(part.stop - part.start))
    counts = {top - 1: followers.astype(np.float32) / table.backoffs[top - 1].clip(_LEAST_BACKOFF)}
    for k in range(top - 1, 1, -1):
        counts[k - 1] = linked.sums_by_parent(k, counts[k].__getitem__).astype(np.float32)
    return counts


def _gains(table: Table) -> dict[int, Array]:
    """gain(h w) = P(w | h) − α(h) · P(w | h′): what each n-gram gives beyond backing off."""

    def gain(k: int, part: slice) -> Array:
        return np.asarray(table.probabilities[k][part] - table.backed_off(k, part))

    return {k: filled(table.linked.trie.sizes[k], partial(gain, k)) for k in table.linked.suffixes}


def _step(table: Table, gains: dict[int, Array], occurrences: dict[int, Array]) -> Frequencies:
    """What follows histories that occur so often.

        f(h w) = reach(h) · P(w | h) + extra(h w)
        extra(h w) = Σ_v extra(v h w) + reach(v h) · gain(v h w)

    The *extra* is what longer n-grams give w beyond what backing off to h would.
    """
    linked, probabilities = table.linked, table.probabilities
    reach = _reach(table, occurrences)
    extra: dict[int, Array] = {}

    def extra_passed_down(k: int, part: slice) -> Array:
        passed: Array = reach[k - 1].take(linked.parents(k, part)) * gains[k][part]
        return passed + extra[k][part] if k in extra else passed

    def frequency(k: int, part: slice) -> Array:
        direct: Array = reach[k - 1].take(linked.parents(k, part)) * probabilities[k][part]
        return np.asarray(np.maximum(direct + extra[k][part], 0))

    for k in range(table.order, 1, -1):
        extra[k - 1] = linked.sums_by_suffix(k, partial(extra_passed_down, k))
    ngrams = {k: filled(linked.trie.sizes[k], partial(frequency, k)) for k in extra}
    for k, values in extra.items():
        reach[k - 1] += linked.sums_by_parent(k, values.__getitem__)
    return Frequencies(reach, ngrams)


def _reach(table: Table, occurrences: dict[int, Array]) -> dict[int, Array]:
    """The weight that each history's distribution has in the text.

        reach(h) = c(h) − Σ_v c(v h) + Σ_v α(v h) · reach(v h)

    That is where h is the longest history that the model has, and where longer ones back off.
    """
    linked = table.linked
    reach: dict[int, Array] = {}

    def followed(k: int, part: slice) -> Array:
        ends = linked.trie.last_words(k, part) == table.vocabulary.eos
        return np.where(ends, 0, occurrences[k][part])

    def backing_off(k: int, part: slice) -> Array:
        return np.asarray(table.backoffs[k][part] * reach[k][part])

    for k in range(table.order - 1, 0, -1):
        reach[k] = filled(linked.trie.sizes[k], partial(followed, k))
        if k + 1 in reach:
            reach[k] -= linked.sums_by_suffix(k + 1, partial(followed, k + 1))
            reach[k].clip(min=0, out=reach[k])
            reach[k] += linked.sums_by_suffix(k + 1, partial(backing_off, k + 1))
    reach[0] = backing_off(1, slice(None)).sum(keepdims=True)
    return reach
