"""A back-off table and a size in; a table of that size that is close to it in relative entropy.

N-grams are ranked as by Stolcke (1998), but by how often they are expected in text. What one is
worth depends on which others stay, so they are ranked again in the light of a first choice.
"""

from functools import partial

import numpy as np

from ngramprob.core.arrays import Array, slabs
from ngramprob.core.errors import require
from ngramprob.core.paging import trim_heaps
from ngramprob.corpus.counts import Counts
from ngramprob.lm.frequencies import Frequencies, counted_frequencies, modelled_frequencies
from ngramprob.lm.linked import Linked, filled
from ngramprob.lm.refitting import Remnant
from ngramprob.lm.tables import ROUNDING, Table

# Multiples of the median frequency of the longest n-grams: see `_trust` and `_familiarity`.
_DOUBTFUL_NGRAM, _RARE_WORD = 2, 12
_LONGER = 0.7  # an n-gram beyond the bigrams brings so much of what the model expects of it
_TINY = 1e-30  # keeps the logarithm of a probability of 0 finite


def prune(table: Table, size: int, counts: Counts | None) -> Table:
    """At most `size` n-grams, with every word. `counts` are those of the table's own n-grams."""
    sizes = table.linked.trie.sizes
    require(
        size >= sizes[1],
        f"Pruning keeps every word, so --max-ngrams must be at least {sizes[1]:,}.",
    )
    if size >= sum(sizes.values()):
        return table
    frequencies = counted_frequencies(table, counts) if counts else modelled_frequencies(table)

    def chosen(stays: dict[int, Array], unigrams: Array) -> dict[int, Array]:
        trim_heaps()
        return _best(table.linked, _losses(table, frequencies, stays, unigrams), size)

    words = frequencies.ngrams[1]
    stays = chosen({k: np.ones(sizes[k], bool) for k in sizes}, words / max(words.sum(), _TINY))
    # This lowers the perplexity by 0.5%, and a third ranking would by under 0.1%.
    stays = chosen(stays, Remnant(table, frequencies, stays).unigrams())
    return Remnant(table, frequencies, stays).table()


def _losses(
    table: Table, frequencies: Frequencies, stays: dict[int, Array], unigrams: Array
) -> dict[int, Array]:
    """For each n-gram from the bigrams up, what is lost without it beside those that stay."""
    linked, histories = table.linked, frequencies.histories
    top = max(k for k, size in linked.trie.sizes.items() if size)
    some = np.arange(0, linked.trie.sizes[top], linked.trie.sizes[top] // 100_000 + 1)
    median = max(float(np.median(frequencies.of(table, top, some))), _TINY)
    familiar = _familiarity(frequencies.ngrams[1], _RARE_WORD * median)
    familiar[table.vocabulary.bos] = 1  # it occurs, though no history expects it

    def shares(k: int, part: slice | Array) -> Array:
        """q(w | h) = f(h w) / f(h ·)."""
        if k == 1:
            return np.asarray(unigrams[part] + _TINY)
        if k == table.order:
            return np.asarray(table.probabilities[k][part] + _TINY)
        totals = histories[k - 1].take(linked.parents(k, part))
        return np.asarray(frequencies.ngrams[k][part] / np.maximum(totals, _TINY) + _TINY)

    def of_level(k: int) -> Array:
        below = filled(linked.trie.sizes[k - 1], partial(shares, k - 1))

        def lower(part: slice) -> Array:
            return below.take(linked.suffixes[k][part])

        left = linked.left(k, lambda part: shares(k, part) * stays[k][part])
        left_below = linked.left(k, lambda part: lower(part) * stays[k][part])

        def loss(part: slice) -> Array:
            parents, is_added = linked.parents(k, part), ~stays[k][part]
            own, shorter = shares(k, part).astype(float), lower(part).astype(float)
            entropy = _relative_entropy(
                own,
                shorter,
                np.maximum(left.take(parents) - own * is_added, ROUNDING),
                np.maximum(left_below.take(parents) - shorter * is_added, ROUNDING),
            )
            totals = histories[k - 1].take(parents)
            trust = _trust(totals * own, _DOUBTFUL_NGRAM * median)
            if k == 2:
                trust *= familiar.take(parents) * familiar.take(linked.suffixes[k][part])
            else:
                trust *= _LONGER
            return np.asarray(totals * entropy * trust)

        return filled(linked.trie.sizes[k], loss)

    return {k: of_level(k) for k in reversed(linked.suffixes)}


def _relative_entropy(own: Array, lower: Array, left: Array, left_below: Array) -> Array:
    """Between the distributions after h, with the n-gram h w and without it.

    `own` is q(w | h) and `lower` is q(w | h′). The words stored after h leave `left` to the others,
    which have `left_below` after h′.
    """
    before, after = left / left_below, (left + own) / (left_below + lower)  # back-off weights
    return np.asarray(own * np.log(own / (after * lower)) + left * np.log(before / after))


def _trust(frequencies: Array, doubtful: float) -> Array:
    """From 0 to 1, and a half at the `doubtful` frequency.

    Most of a model's longest n-grams were seen once. On new text, n-grams as rare as those bring
    far less than the model expects of them.
    """
    return np.asarray(frequencies**2 / (frequencies**2 + doubtful**2))


def _familiarity(frequencies: Array, rare: float) -> Array:
    """From 0 to 1, and a half for a word of the `rare` frequency.

    A bigram seen once comes again a quarter as often if its words are rare as if they are common.
    """
    return np.asarray(frequencies / (frequencies + rare))


def _best(linked: Linked, losses: dict[int, Array], size: int) -> dict[int, Array]:
    """Whether each node stays: all words, and up to `size` those whose loss would be greatest.

    A prefix or suffix is worth as much as the n-grams that need it, and wins a tie with them.
    """
    room = size - linked.trie.sizes[1]
    least = _greatest(list(losses.values()), room + 1).min()  # one that is worth less needs none
    for k in range(linked.trie.order, 2, -1):
        nodes = np.flatnonzero(losses[k] >= least)
        np.maximum.at(losses[k - 1], linked.parents(k, nodes), losses[k].take(nodes))
        np.maximum.at(losses[k - 1], linked.suffixes[k].take(nodes), losses[k].take(nodes))
    greatest = _greatest(list(losses.values()), room + 1)
    best_dropped = greatest.min()
    spare = room - np.count_nonzero(greatest > best_dropped)
    stays = {1: np.ones(linked.trie.sizes[1], bool)}
    for k in sorted(losses):
        stays[k] = losses[k] > best_dropped
        tied = np.flatnonzero(losses[k] == best_dropped)[:spare]
        stays[k][tied] = True
        spare -= len(tied)
    return stays


def _greatest(levels: list[Array], count: int) -> Array:
    """So many of their values, in no order, with no copy of them all."""
    greatest = levels[0][:0]
    for level in levels:
        for part in slabs(len(level), max(count, 1 << 20)):
            greatest = np.append(greatest, level[part])
            greatest.partition(max(len(greatest) - count, 0))
            greatest = greatest[-count:]
    return greatest
