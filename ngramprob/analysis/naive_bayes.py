"""Naive Bayes over a corpus's labels, trained from its token stream when it is asked for.

For every event model the log joint probability of a text and a label is a sum

    base[label] + features(text) · unseen[label] + Σ bonus(feature, label)

where only the pairs of a feature and a label that occur in training have a bonus.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import (
    KEY_BITS,
    Array,
    best_first,
    bounds_of,
    locate,
    narrow,
    owners_of,
    ranges,
    ratio,
    run_heads,
    run_lengths,
    slabs,
    sort_with_origins,
    tally,
)
from ngramprob.core.errors import ModelError, require, require_choice
from ngramprob.core.parallel import map_on_threads
from ngramprob.core.settings import EVENTS
from ngramprob.corpus.text import Text
from ngramprob.corpus.trie import pack_keys, word_bits
from ngramprob.corpus.vocabulary import MISSING

_SLAB = 1 << 18
_SLAB_DOCUMENTS = 1 << 12


class Batch(NamedTuple):
    """Documents as a stream of ids, MISSING for unknown words, and where each starts."""

    ids: Array
    starts: Array

    @property
    def sizes(self) -> Array:
        """How many ids each document has, markers included."""
        return run_lengths(self.starts, len(self.ids))

    def slabs(self, most: int = _SLAB_DOCUMENTS) -> Iterator[tuple[int, Batch]]:
        """Runs of at most so many whole documents, each with the index of its first."""
        by_size = self.starts.searchsorted(np.arange(0, len(self.ids), _SLAB))
        cuts = {
            *by_size.tolist(),
            *range(0, len(self.starts), min(most, _SLAB_DOCUMENTS)),
            len(self.starts),
        }
        bounds = np.append(self.starts, len(self.ids))
        for first, stop in pairwise(sorted(cuts)):
            ids = self.ids[bounds[first] : bounds[stop]]
            yield first, Batch(ids, bounds[first:stop] - bounds[first])


def labelled(text: Text) -> tuple[list[str], Array]:
    """The labels, and each document's index among them. It is -1 where the label is empty."""
    labels, owners = text.documents.labels
    if labels[0] == "":
        labels, owners = labels[1:], owners - 1
    if len(labels) < 2:
        raise ModelError(
            f"{text.name} has only one label, and a classifier needs two. Count a file or a "
            "folder for each class, or a table of records with --label-field."
        )
    return labels, owners


def _log(probabilities: Array) -> Array:
    """Logarithms as a pair of rows: the finite part, and how many factors are 0.

    Such pairs can be added and subtracted, which -inf cannot, so alpha may be 0.
    """
    is_zero = probabilities == 0
    return np.stack([np.log(np.where(is_zero, 1, probabilities)), is_zero])


def _added_up(tallies: list[tuple[Array, Array]], unit: int) -> Iterator[tuple[Array, Array]]:
    """Sorted keys with counts, from many slabs in; each key once with its sum out, range by range.

    The ranges begin at multiples of `unit`.
    """
    sample = np.sort(np.concatenate([keys[::1024] for keys, _ in tallies])).astype(np.int64)
    cuts = sorted({0, *(sample[::512] // unit * unit).tolist()})
    places = [[*keys.astype(np.int64).searchsorted(cuts), len(keys)] for keys, _ in tallies]
    for index in range(len(cuts)):
        parts = [slice(own[index], own[index + 1]) for own in places]
        pieces = [(keys[p], counts[p]) for (keys, counts), p in zip(tallies, parts, strict=True)]
        keys, counts = (np.concatenate(own, dtype=np.int64) for own in zip(*pieces, strict=True))
        keys, origins = sort_with_origins(keys)
        firsts = np.flatnonzero(run_heads(keys))
        yield keys[firsts], np.diff(bounds_of(counts[origins])[np.append(firsts, len(keys))])


class NaiveBayes:
    def __init__(self, text: Text, event: str, alpha: float, order: int, most: int | None) -> None:
        """`most` keeps only so many features: those that occur most often."""
        require(most is None or most > 0, "--features must be at least 1.")
        require_choice("event model", event, EVENTS)
        require(0 <= alpha < 1e100, "--alpha must be 0 or more.")
        require(order in (1, 2), "Features are words (-n 1), or words and bigrams (-n 2).")
        self.event, self._alpha, self._order = event, alpha, order
        self._vocabulary, self._word_bits = text.vocabulary, word_bits(len(text.vocabulary))
        self.labels, owners = labelled(text)
        self._feature_bits = order * self._word_bits
        room = KEY_BITS - self._feature_bits
        require(
            max(len(self.labels), _SLAB_DOCUMENTS).bit_length() <= room,
            "Too many features: use -n 1.",
        )
        self.documents = np.bincount(owners[owners >= 0])
        self.likelihood_formula = "Π P(word | {0})"
        if event == "bernoulli":
            self.likelihood_formula += " × Π (1 − P(absent word | {0}))"
        self._train(Batch(text.stream.ids, text.documents.starts), owners)
        if most:
            self._keep_commonest(most)
        self._weigh()

    def _occurrences(self, texts: Batch) -> tuple[Array, Array]:
        """The document and the feature of each word, and of each bigram of known words.

        A word's feature is its id. A bigram's has the first id + 1 in the bits above the second.
        """
        vocabulary, ids = self._vocabulary, texts.ids
        holders = owners_of(texts.sizes)
        is_word = (ids != vocabulary.bos) & (ids != vocabulary.eos) & (ids != MISSING)
        words = np.flatnonzero(is_word)
        documents, features = holders.take(words), ids.take(words).astype(np.int64)
        if self._order == 2:
            pairs = np.flatnonzero(is_word[:-1] & is_word[1:])
            bigrams = pack_keys(ids[pairs].astype(np.int64) + 1, ids[pairs + 1], self._word_bits)
            documents, features = np.append(documents, holders[pairs]), np.append(features, bigrams)
        return documents, features

    def features(self, texts: Batch) -> tuple[Array, Array, Array]:
        """Each distinct document and feature, and what the event model makes of its count."""
        keys, counts = tally(pack_keys(*self._occurrences(texts), self._feature_bits))
        documents, features = keys >> self._feature_bits, keys & ((1 << self._feature_bits) - 1)
        return documents, features, counts if self.event == "multinomial" else np.ones_like(counts)

    def _train(self, texts: Batch, owners: Array) -> None:
        """An *entry* is a feature and a label that occur together. They are sorted by feature.

        `_known` has the sorted features, and `_entry_bounds` where the entries of each start, in
        `_entry_labels` and `_entry_counts`. `owners` has each document's label, or -1.
        """
        size = len(self.labels)

        def count(slab: tuple[int, Batch]) -> tuple[Array, Array]:
            first, some = slab
            if self.event == "multinomial":
                documents, features = self._occurrences(some)
            else:
                documents, features, _ = self.features(some)
            labels = owners[first:].take(documents)
            keys, counts = tally((features * size + labels)[labels >= 0])
            return narrow(keys), narrow(counts)

        known, sizes, labels, counts = [], [], [], []
        for keys, sums in _added_up(list(map_on_threads(count, texts.slabs())), size):
            features, entries = tally(keys // size)
            known.append(features)
            sizes.append(entries)
            labels.append(narrow(keys % size))
            counts.append(narrow(sums))
        self._known, self._entry_bounds = np.concatenate(known), bounds_of(np.concatenate(sizes))
        self._entry_labels, self._entry_counts = np.concatenate(labels), np.concatenate(counts)

    def _keep_commonest(self, most: int) -> None:
        totals = np.diff(bounds_of(self._entry_counts)[self._entry_bounds])
        kept = np.sort(best_first(totals, most))
        entries, _ = self._entries(kept)
        self._known, self._entry_bounds = (
            self._known[kept],
            bounds_of(np.diff(self._entry_bounds)[kept]),
        )
        self._entry_labels, self._entry_counts = (
            self._entry_labels[entries],
            self._entry_counts[entries],
        )

    def _weigh(self) -> None:
        """The terms of the sum at the top of this file, each as a pair of rows from `_log`.

        P(feature | label) = (count + alpha) / totals[label], and `_never` has it for a count of 0.
        """
        alpha, size, features = self._alpha, len(self.labels), len(self._known)
        parts = list(slabs(len(self._entry_labels), _SLAB))
        if self.event == "bernoulli":
            self._totals = self.documents + 2 * alpha
        else:
            sums = (np.bincount(self._entry_labels[p], self._entry_counts[p], size) for p in parts)
            self._totals = sum(sums, np.zeros(size)) + alpha * features
        self._never = ratio(np.array(alpha), self._totals, 0)

        def of_having(probabilities: Array) -> Array:
            """What it adds to have a feature. Bernoulli starts from a text that lacks them all."""
            lacking = _log(1 - probabilities) if self.event == "bernoulli" else 0
            return _log(probabilities) - lacking

        self._unseen, self._base = of_having(self._never), np.zeros((2, size))
        self._bonus: list[Array] = [
            np.empty(len(self._entry_labels), kind) for kind in ("f8", "i1")
        ]
        for part in parts:
            labels, seen = self._entry_labels[part], self._seen(part)
            self._bonus[0][part], self._bonus[1][part] = of_having(seen) - self._unseen[:, labels]
            if self.event == "bernoulli":
                beyond_unseen = _log(1 - seen) - _log(1 - self._never[labels])
                self._base += [np.bincount(labels, row, size) for row in beyond_unseen]
        if self.event == "bernoulli":
            self._base += features * _log(1 - self._never)

    def _seen(self, entries: Array | slice) -> Array:
        """P(feature | label) for some entries."""
        counts, labels = self._entry_counts[entries], self._entry_labels[entries]
        return np.asarray((counts + float(self._alpha)) / self._totals[labels])

    def _entries(self, known: Array) -> tuple[Array, Array]:
        """The training entries of some known features, and which of those each belongs to."""
        sizes = self._entry_bounds[known + 1] - self._entry_bounds[known]
        return ranges(self._entry_bounds[known], sizes), owners_of(sizes)

    def log_likelihoods(self, texts: Batch) -> Array:
        """ln P(text | label), a row for each text. Features that training never saw are dropped."""
        documents, features, counts = self.features(texts)
        known = locate(self._known, features)
        rows = np.flatnonzero(known != MISSING)
        documents, counts, known = documents.take(rows), counts.take(rows), known.take(rows)
        shape = (len(texts.starts), len(self.labels))
        lengths = np.bincount(documents, counts, shape[0])
        sums = self._base[:, None] + lengths[:, None] * self._unseen[:, None]
        for part in slabs(len(known), max((1 << 20) // shape[1], 1)):
            entries, owners = self._entries(known[part])
            cells = documents[part][owners] * shape[1] + self._entry_labels[entries]
            weights = counts[part][owners].astype(float)
            for total, bonus in zip(sums, self._bonus, strict=True):
                np.add.at(total.reshape(-1), cells, weights * bonus[entries])
        return np.asarray(np.where(sums[1] > 0.5, -np.inf, sums[0]))

    def feature_probabilities(self, texts: Batch) -> tuple[list[str], Array, Array]:
        """One text's known features: their names, their counts, and P(feature | label) in rows."""
        _, features, counts = self.features(texts)
        known = locate(self._known, features)
        features, counts, known = (values[known != MISSING] for values in (features, counts, known))
        probabilities = np.tile(self._never, (len(known), 1))
        entries, owners = self._entries(known)
        probabilities[owners, self._entry_labels[entries]] = self._seen(entries)
        firsts, lasts = np.divmod(features, 1 << self._word_bits)
        word = self._vocabulary.__getitem__
        pairs = zip(firsts.tolist(), lasts.tolist(), strict=True)
        return (
            [f"{word(a - 1)} {word(b)}" if a else word(b) for a, b in pairs],
            counts,
            probabilities,
        )

    def fraction(self, probability: float, label: int) -> str:
        """P(feature | label) with the counts put in."""
        total, alpha = float(self._totals[label]), self._alpha
        cells = 2 if self.event == "bernoulli" else len(self._known)
        count, size = round(probability * total - alpha), round(total - alpha * cells)
        return (
            f"({count:,} + {alpha:g}) / ({size:,} + {alpha:g} × {cells:,})"
            if alpha
            else f"{count:,} / {size:,}"
        )
