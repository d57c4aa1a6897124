"""The vocabularies of many blocks in; one sorted vocabulary, and each block's way into it, out."""

import numpy as np
import pyarrow.compute as pc

from ngramprob.building.scratch import Scratch, Stored, consume
from ngramprob.core import strings
from ngramprob.core.arrays import Array, narrowest
from ngramprob.core.settings import BOS, EOS, UNK
from ngramprob.core.strings import Strings
from ngramprob.corpus.vocabulary import Vocabulary


def sort_words(words: Strings, kept: Array) -> tuple[Vocabulary, Array]:
    """The vocabulary of the distinct words at the indices `kept`, and every word's id in it."""
    ranked = kept[strings.to_numpy(pc.sort_indices(strings.take(words, kept)))]
    ids = np.zeros(len(words), narrowest(len(ranked)))
    ids[ranked] = np.arange(len(ranked))
    return Vocabulary(*strings.uncut(strings.take(words, ranked))), ids


class VocabularyBuilder:
    """Words get provisional numbers in order of arrival, and their ids once all are known."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._words = strings.from_list([BOS, EOS, UNK])
        self._counts = np.zeros(len(self._words), np.int64)
        self._waiting: list[tuple[Strings, Array]] = []
        self._numbers: list[Stored] = []

    def add(self, words: Strings, counts: Array) -> int:
        """Take a block's distinct words and their counts. Returns a ticket for `ids`."""
        self._waiting.append((words, counts))
        # Folding hashes all earlier words again, so it waits for several times as many new ones.
        if sum(len(words) for words, _ in self._waiting) > max(2 * len(self._words), 1 << 20):
            self._fold()
        return len(self._numbers) + len(self._waiting) - 1

    def _fold(self) -> None:
        groups = [(self._words, self._counts), *self._waiting]
        self._words, numbers = strings.intern(strings.concatenate([words for words, _ in groups]))
        self._counts = np.zeros(len(self._words), np.int64)
        by_group = np.split(numbers, np.cumsum([len(words) for words, _ in groups])[:-1])
        for own, (_, counts) in zip(by_group, groups, strict=True):
            self._counts[own] += counts
        self._numbers += [self._scratch.keep(own.copy()) for own in by_group[1:]]
        self._waiting = []

    def finish(self, listed: Strings | None = None) -> tuple[Vocabulary, Array]:
        """The vocabulary and each word's count. It has the `listed` words, used or not."""
        ticket = self.add(listed, np.zeros(len(listed), np.int64)) if listed else None
        self._fold()
        used = self._counts > 0
        if ticket is not None:
            used[consume(self._numbers[ticket])] = True
        used[:3] = True  # the markers, which came first
        vocabulary, self._ids = sort_words(self._words, np.flatnonzero(used))
        counts = np.zeros(len(vocabulary), np.int64)
        counts[self._ids[used]] = self._counts[used]
        del self._words, self._counts
        return vocabulary, counts

    def renumber(self, new_ids: Array) -> None:
        """After `finish`: from now on `ids` gives these in place of the vocabulary's."""
        self._ids = new_ids.take(self._ids)

    def ids(self, ticket: int) -> Array:
        """The final id of each of a block's words. Each ticket serves once."""
        numbers, self._numbers[ticket] = self._numbers[ticket], np.empty(0)
        return self._ids.take(consume(numbers))
