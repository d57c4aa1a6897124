"""Exact counts of phrases of any length."""

from collections.abc import Callable, Sequence

import numpy as np

from ngramprob.core.arrays import Array, pick, tally
from ngramprob.corpus.counts import Counts, Side
from ngramprob.corpus.stream import Phrases
from ngramprob.corpus.text import Text
from ngramprob.corpus.vocabulary import MISSING


class Occurrences:
    """Found by searching a text."""

    def __init__(self, text: Text) -> None:
        self._text_for: Callable[[str], Text] = lambda _: text
        self.vocabulary, self.tokens = text.vocabulary, text.tokens
        self.of_words = text.stream.word_counts
        """The count of each id."""

    def count(self, phrases: Sequence[Sequence[int]]) -> Array:
        """How often each phrase of ids occurs. The empty one gives N."""
        counts, reach = self._of_beginnings(phrases)
        if long := [row for row, ids in enumerate(phrases) if len(ids) > reach and counts[row]]:
            stream = self._text_for(f"A phrase of more than {reach} token(s)").stream
            counts[long] = 0
            long = [row for row in long if MISSING not in phrases[row]]
            counts[long] = stream.match(Phrases.of([phrases[row] for row in long])).counts()
        return counts

    def count_with_context(self, ids: Sequence[int], split: int) -> tuple[int, int]:
        """How often one phrase occurs, and how often its first so many words do."""
        count, total = self.count([ids, ids[:split]]).tolist()
        return count, total

    def _of_beginnings(self, phrases: Sequence[Sequence[int]]) -> tuple[Array, int]:
        """The counts that need no search: those of the phrases' first so many words."""
        firsts = np.array([ids[0] if ids else MISSING for ids in phrases], np.int64)
        is_empty = np.array([not ids for ids in phrases], bool)
        return np.where(is_empty, self.tokens, pick(self.of_words, firsts)), 1

    def neighbours(self, ids: Sequence[int], side: Side) -> tuple[Array, Array]:
        """The words that stand after a phrase, or before it, in token order, with their counts."""
        stream = self._text_for(f"A context of {len(ids)} token(s)").stream
        return tally(stream.at(stream.find(ids) + (len(ids) if side == "next" else -1)))


class TabledOccurrences(Occurrences):
    """Looked up in the tables as far as they reach."""

    def __init__(self, counts: Counts, text_for: Callable[[str], Text]) -> None:
        """`text_for` is told what the text is needed for, so that it can refuse by name."""
        self._counts, self._text_for = counts, text_for
        self.vocabulary, self.tokens, self.of_words = counts.vocabulary, counts.tokens, counts.of(1)

    def count_with_context(self, ids: Sequence[int], split: int) -> tuple[int, int]:
        if len(ids) > self._counts.order:
            return super().count_with_context(ids, split)
        return self._counts.with_context(ids, split)

    def _of_beginnings(self, phrases: Sequence[Sequence[int]]) -> tuple[Array, int]:
        return self._counts.of_beginnings(phrases), self._counts.order

    def neighbours(self, ids: Sequence[int], side: Side) -> tuple[Array, Array]:
        if MISSING in ids:
            return np.empty(0, np.int64), np.empty(0, np.int64)
        if len(ids) < self._counts.order:
            return self._counts.neighbours(ids, side)
        return super().neighbours(ids, side)
