"""A back-off table and a size in; a table of that size that is close to it in relative entropy.

N-grams are ranked as by Stolcke (1998), but by how often they are expected in text. Those that stay
are then estimated anew, since they answer for the longer ones that went.
"""

from functools import partial

import numpy as np

from ngramprob.core.arrays import Array, ratio
from ngramprob.core.errors import require
from ngramprob.corpus.counts import Counts
from ngramprob.lm.frequencies import Frequencies, counted_frequencies, modelled_frequencies
from ngramprob.lm.linked import Linked, filled, link, subtrie
from ngramprob.lm.tables import ROUNDING, Table, normalised

_ROUNDS = 4  # more lower a pruned model's perplexity by under 0.2%
_INERTIA = 0.02  # the share of its old probability that an n-gram keeps, so that none falls to 0
# Multiples of the median frequency of the longest n-grams: see `_trust` and `_familiarity`.
_DOUBTFUL_NGRAM, _RARE_WORD = 2, 12
_OVERRATED = 0.8  # of what <unk> gets: see `_without_floor`
_TINY = 1e-30  # keeps the logarithm of a probability of 0 finite


def prune(table: Table, size: int, counts: Counts | None) -> Table:
    """At most `size` n-grams, with every word. `counts` are those of the table's own n-grams."""
    trie = table.linked.trie
    require(
        size >= trie.sizes[1],
        f"Pruning keeps every word, so --max-ngrams must be at least {trie.sizes[1]:,}.",
    )
    if size >= sum(trie.sizes.values()):
        return table
    frequencies = counted_frequencies(table, counts) if counts else modelled_frequencies(table)
    kept = _best(table.linked, _losses(table, frequencies), size - trie.sizes[1])
    linked = link(subtrie(trie, kept))
    frequencies = Frequencies(
        {k - 1: frequencies.histories[k - 1][kept.get(k - 1, [0])] for k in kept},
        {k: frequencies.ngrams[k].take(nodes) for k, nodes in kept.items()},
    )
    probabilities = {k: table.probabilities[k].take(nodes) for k, nodes in kept.items()}
    for k in range(len(kept), 0, -1):
        if k < table.order:
            probabilities[k] = _reestimated(linked, k, frequencies, probabilities[k])
    probabilities[1] *= _without_floor(table, frequencies.ngrams[1])
    _keep_unknown(probabilities[1], table)
    return normalised(table.vocabulary, linked, probabilities)


def _losses(table: Table, frequencies: Frequencies) -> dict[int, Array]:
    """For each n-gram from the bigrams up, what the model loses if it alone is removed."""
    linked, (histories, ngrams) = table.linked, frequencies
    top = next(level for level in reversed(ngrams.values()) if len(level))
    median = max(float(np.median(top[:: len(top) // 100_000 + 1])), _TINY)
    familiar = _familiarity(ngrams[1], _RARE_WORD * median)
    familiar[table.vocabulary.bos] = 1  # it occurs, though no history expects it

    def shares(k: int, part: slice) -> Array:
        """q(w | h) = f(h w) / f(h ·)."""
        totals = histories[k - 1].take(linked.parents(k, part))
        return np.asarray(ngrams[k][part] / np.maximum(totals, _TINY) + _TINY)

    def of_level(k: int) -> Array:
        below = filled(linked.trie.sizes[k - 1], partial(shares, k - 1))

        def lower(part: slice) -> Array:
            return below.take(linked.suffixes[k][part])

        left, left_below = linked.left(k, partial(shares, k)), linked.left(k, lower)

        def loss(part: slice) -> Array:
            parents = linked.parents(k, part)
            entropy = _relative_entropy(
                shares(k, part).astype(float),
                lower(part),
                np.maximum(left.take(parents), ROUNDING, dtype=float),
                np.maximum(left_below.take(parents), ROUNDING, dtype=float),
            )
            trust = _trust(ngrams[k][part].astype(float), _DOUBTFUL_NGRAM * median)
            if k == 2:
                trust *= familiar.take(parents) * familiar.take(linked.suffixes[k][part])
            return np.asarray(histories[k - 1].take(parents) * entropy * trust)

        return filled(linked.trie.sizes[k], loss)

    return {k: of_level(k) for k in linked.suffixes}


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


def _best(linked: Linked, losses: dict[int, Array], room: int) -> dict[int, Array]:
    """The nodes to keep: all words, and the `room` longer n-grams whose loss would be greatest.

    A prefix or suffix is worth as much as the n-grams that need it, and wins a tie with them.
    """
    for k in range(linked.trie.order, 2, -1):
        for part in linked.slabs(k):
            np.maximum.at(losses[k - 1], linked.parents(k, part), losses[k][part])
            np.maximum.at(losses[k - 1], linked.suffixes[k][part], losses[k][part])
    ranked = np.concatenate(list(losses.values()))
    ranked.partition(-room - 1)
    best_dropped = ranked[-room - 1]
    spare = room - np.count_nonzero(ranked[-room - 1 :] > best_dropped)
    del ranked
    kept = {1: np.arange(linked.trie.sizes[1])}
    for k, level in losses.items():
        stays, tied = level > best_dropped, np.flatnonzero(level == best_dropped)[:spare]
        stays[tied] = True
        spare -= len(tied)
        if k == 2 or stays.any():  # an empty order goes, but other tools want bigrams
            kept[k] = np.flatnonzero(stays)
    return kept


def _reestimated(linked: Linked, k: int, frequencies: Frequencies, probabilities: Array) -> Array:
    """The probabilities of the k-grams that make the full model's text most likely.

    A k-gram h w is *used* where no v h w is left. Backing off from v h draws from P(· | h) until
    it gets a word that v h has no entry for, so the words that it has were drawn too, unseen.
    Expectation maximisation fills in those draws.
    """
    histories, ngrams = frequencies
    parents = linked.parents(k, slice(None))

    def passing(k: int) -> Array:
        """How often each history of the k-grams is followed by a word without an entry."""
        stored = linked.sums_by_parent(k, ngrams[k].__getitem__)
        return np.asarray(np.maximum(histories[k - 1] - stored, 0))

    def shares(draws: Array) -> Array:
        totals = (linked.sums_by_parent(k, draws.__getitem__) + passed_on).take(parents)
        fitted = np.where(totals > 0, ratio(draws, totals), probabilities)
        return np.asarray((1 - _INERTIA) * fitted + _INERTIA * probabilities)

    passed_on = passing(k) if k > 1 else 0
    if k == linked.trie.order:
        return shares(ngrams[k]).astype(np.float32)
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
    return estimates.astype(np.float32)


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
    return np.where(is_seen, 1 - _OVERRATED * floor, 1)


def _keep_unknown(unigrams: Array, full: Table) -> None:
    """New text has more unknown words than a model expects, so <unk> is to lose nothing."""
    unk = full.vocabulary.unk
    unigrams[unk] = max(unigrams[unk], full.probabilities[1][unk])
    unigrams /= unigrams.sum(dtype=float)
