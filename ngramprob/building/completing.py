"""The n-grams that tables list in; every order's counts, as some text would have them, out.

Smoothing relies on what holds in any text: an n-gram is as frequent as its continuations together,
and as its predecessors together. So the longest n-grams, with the sentences too short to hold one,
give all the others, and the lower orders that are listed must agree with them.
"""

from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, factorize
from ngramprob.core.errors import InputError, require
from ngramprob.core.escaping import shortened
from ngramprob.corpus.trie import pack_keys, word_bits
from ngramprob.corpus.vocabulary import Vocabulary


class Ngrams(NamedTuple):
    """A row of ids for each, all of one length, and its count."""

    ids: Array
    counts: Array

    @classmethod
    def none(cls, k: int) -> Ngrams:
        return cls(np.empty((0, k), np.int32), np.empty(0, np.int64))

    def only(self, rows: Array) -> Ngrams:
        return Ngrams(self.ids[rows], self.counts[rows])


def totals(ranks: Array, counts: Array, size: int) -> Array:
    """The sum of the counts of each rank, in whole numbers."""
    sums = np.zeros(size, np.int64)
    np.add.at(sums, ranks, counts)
    return sums


def side_by_side(*parts: Ngrams) -> tuple[Array, list[Array]]:
    """The distinct n-grams of all parts, sorted, and each part's total count of each.

    `ranks` has each row's rank by the columns so far, and `examples` one row of each rank.
    """
    ids = np.concatenate([part.ids for part in parts])
    ranks, bits = np.zeros(len(ids), np.int64), word_bits(int(ids.max(initial=0)))
    for column in ids.T:
        _, ranks = factorize(pack_keys(ranks, column, bits))
    examples = np.zeros(ranks.max(initial=-1) + 1, np.int64)
    examples[ranks] = np.arange(len(ranks))
    by_part = zip(np.split(ranks, np.cumsum([len(p.ids) for p in parts])), parts, strict=False)
    return ids[examples], [totals(own, part.counts, len(examples)) for own, part in by_part]


def added_up(*parts: Ngrams) -> Ngrams:
    """Sorted, distinct, and without those whose count is 0."""
    ids, counts = side_by_side(*parts)
    total = np.sum(counts, axis=0)
    return Ngrams(ids, total).only(total > 0)


class Completion:
    """`levels` has all orders, from the `listed` ones up to the same top order."""

    def __init__(self, listed: dict[int, Ngrams], vocabulary: Vocabulary) -> None:
        self._vocabulary, self._bos, self._eos = vocabulary, vocabulary.bos, vocabulary.eos
        self._order = max(listed)
        self._listed = {k: listed.get(k, Ngrams.none(k)) for k in range(1, self._order + 1)}
        self.levels = {self._order: added_up(listed[self._order])}
        for ngrams in listed.values():
            self._check_markers(ngrams)
        self.has_markers = any(
            np.isin(ngrams.ids, [self._bos, self._eos]).any() for ngrams in listed.values()
        )
        if self._order == 1:
            self._mark_words()
        elif self.has_markers:
            self._derive()
        else:
            self._mark_longest()
            self._derive_and_mark()

    def _check_markers(self, ngrams: Ngrams) -> None:
        is_misplaced = (ngrams.ids[:, 1:] == self._bos) | (ngrams.ids[:, :-1] == self._eos)
        if len(rows := np.flatnonzero(is_misplaced.any(axis=1))):
            raise InputError(
                f"The n-gram {self._shown(ngrams.ids[rows[0]])} has a sentence marker inside it. "
                "Count within sentences, with one <s> and one </s> to each."
            )

    def _mark_words(self) -> None:
        """Words alone do not show their sentences. They are one, unless a marker is listed."""
        words, markers = self.levels[1], np.array([[self._bos], [self._eos]])
        is_marker = np.isin(words.ids[:, 0], markers)
        sentences = np.full(2, words.counts[is_marker].max(initial=1))
        self.levels[1] = added_up(words.only(~is_marker), Ngrams(markers, sentences))

    def _derive(self) -> None:
        """Where sentences are marked."""
        for k in range(self._order - 1, 0, -1):
            listed = self._listed[k]
            is_sentence = (listed.ids[:, 0] == self._bos) & (listed.ids[:, -1] == self._eos)
            self.levels[k] = added_up(*self._below(k + 1), listed.only(is_sentence))
            ids, (given, derived) = side_by_side(listed, self.levels[k])
            self._refuse_any((given > 0) & (given != derived), ids, given, derived)
            if k == self._order - 1:
                ids, (followed, preceded) = side_by_side(*self._edges(k + 1))
                is_inner = (ids[:, 0] != self._bos) & (ids[:, -1] != self._eos)
                self._refuse_any(is_inner & (followed != preceded), ids, preceded, followed)

    def _mark_longest(self) -> None:
        """A sentence ends where an (n − 1)-gram has no word after it, and likewise begins."""
        n = self._order
        ids, (given, followed, preceded) = side_by_side(self._listed[n - 1], *self._edges(n))
        least = np.maximum(followed, preceded)
        self._refuse_any((given > 0) & (given < least), ids, given, least)
        counts = np.maximum(given, least)
        self.levels[n] = added_up(
            self.levels[n],
            Ngrams(self._closed(ids), counts - followed),
            Ngrams(self._opened(ids), counts - preceded),
        )

    def _derive_and_mark(self) -> None:
        """What a shorter n-gram has beyond the longer ones' counts, it has as a whole sentence."""
        self.levels[self._order - 1] = added_up(*self._below(self._order))
        for k in range(self._order - 2, 0, -1):
            self.levels[k] = added_up(*self._below(k + 1))
            ids, (given, derived) = side_by_side(self._listed[k], self.levels[k])
            self._refuse_any((given > 0) & (given < derived), ids, given, derived)
            if len(rows := np.flatnonzero(given > derived)):
                sentences = Ngrams(self._opened(self._closed(ids[rows])), (given - derived)[rows])
                self.levels[k + 2] = added_up(self.levels[k + 2], sentences)
                for lower in (k + 1, k):
                    self.levels[lower] = added_up(*self._below(lower + 1))

    def _edges(self, k: int) -> tuple[Ngrams, Ngrams]:
        """The k-grams without their last word, and without their first."""
        ids, counts = self.levels[k]
        return Ngrams(ids[:, :-1], counts), Ngrams(ids[:, 1:], counts)

    def _below(self, k: int) -> tuple[Ngrams, Ngrams]:
        """Each (k − 1)-gram begins a k-gram, unless it ends a sentence, and then it ends one."""
        prefixes, suffixes = self._edges(k)
        return prefixes, suffixes.only(suffixes.ids[:, -1] == self._eos)

    def _opened(self, ids: Array) -> Array:
        return np.insert(ids, 0, self._bos, axis=1)

    def _closed(self, ids: Array) -> Array:
        return np.insert(ids, ids.shape[1], self._eos, axis=1)

    def _refuse_any(self, is_wrong: Array, ids: Array, counts: Array, derived: Array) -> None:
        row, k = int(is_wrong.argmax()), ids.shape[1]
        has_lower = len(self._listed[k].ids) > 0
        require(
            not is_wrong[row],
            f"These counts are pruned, or not of one text: {self._shown(ids[row])} occurs "
            f"{counts[row]:,} time(s), but {derived[row]:,} by the {k + 1}-grams' counts. "
            "Smoothing needs them to agree. Give the whole table"
            + (f", or try -n {k}." if has_lower else "."),
        )

    def _shown(self, ids: Array) -> str:
        return repr(shortened(" ".join(self._vocabulary.decode(ids)), 80))
