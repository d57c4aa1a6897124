"""Tables of counts in; the n-grams that they list out, as ids of one vocabulary."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ngramprob.building.completing import Ngrams
from ngramprob.building.resources import Resources
from ngramprob.building.words import VocabularyBuilder
from ngramprob.core import strings
from ngramprob.core.arrays import Array, bounds_of, narrow
from ngramprob.core.errors import require
from ngramprob.core.settings import lowercase
from ngramprob.core.strings import Strings
from ngramprob.corpus.vocabulary import Vocabulary
from ngramprob.reading.contents import CountTable, Entries
from ngramprob.reading.file import File
from ngramprob.reading.reader import Reader

_LARGEST_TOTAL = 2**53  # what a float holds exactly


class Listing(NamedTuple):
    vocabulary: Vocabulary
    levels: dict[int, Ngrams]
    """By length, as they were listed: unsorted, and perhaps repeated. No count is 0."""


class _Split(NamedTuple):
    """Some entries, as ids of their own distinct words; and how often each of those is used."""

    words: Strings
    uses: Array
    levels: dict[int, Ngrams]


class ListingBuilder:
    """Takes every table of counts that the reader comes upon."""

    def __init__(self, reader: Reader, resources: Resources) -> None:
        self._reader, self._resources = reader, resources
        self._words = VocabularyBuilder(resources.scratch)
        self._batches: list[tuple[int, dict[int, Ngrams]]] = []
        self._total = 0.0
        reader.on_counts = self._add_table

    @property
    def is_empty(self) -> bool:
        """No table has been read."""
        return not self._batches

    def _add_table(self, file: File, table: CountTable) -> None:
        reader, too_large = self._reader, f"The counts in {file.shown} are too large to add up."
        for words, uses, levels in self._resources.workers.map(self._split, table.entries):
            self._total += sum(level.counts.sum(dtype=float) for level in levels.values())
            require(self._total < _LARGEST_TOTAL, too_large)
            self._batches.append((self._words.add(words, uses), levels))
            self._resources.progress("reading", reader.report.bytes_read, reader.size)

    def _split(self, entries: Entries) -> _Split:
        ngrams, counts = entries
        split = pc.ascii_split_whitespace(ngrams)
        words, ids = strings.intern(split.flatten())
        if self._reader.settings.lower:
            words, lowered = strings.intern(strings.transform(words, lowercase))
            ids = lowered.take(ids)
        sizes = strings.to_numpy(pc.list_value_length(split))
        starts, is_used = bounds_of(sizes)[:-1], (strings.lengths(ngrams) > 0) & (counts > 0)
        levels, uses = {}, np.zeros(len(words), np.int64)
        for k in np.flatnonzero(np.bincount(sizes[is_used])).tolist():
            rows = np.flatnonzero(is_used & (sizes == k))
            levels[k] = Ngrams(narrow(ids[starts[rows, None] + np.arange(k)]), counts[rows])
            uses += np.bincount(levels[k].ids.ravel(), minlength=len(words))
        return _Split(words, uses, levels)

    def finish(self, more_words: Strings | None = None) -> Listing:
        """The vocabulary has `more_words` too, listed or not."""
        vocabulary, _ = self._words.finish(more_words)
        parts: dict[int, list[Ngrams]] = defaultdict(list)
        while self._batches:
            ticket, levels = self._batches.pop()
            final_ids = self._words.ids(ticket).astype(np.int32)
            for k, (ids, counts) in levels.items():
                parts[k].append(Ngrams(final_ids[ids], counts))
        return Listing(
            vocabulary,
            {
                k: Ngrams._make(map(np.concatenate, zip(*own, strict=True)))
                for k, own in parts.items()
            },
        )
