"""The corpus as one array of ids, `<s> … </s> <s> … </s>`, and the searches over it.

It answers what the tables cannot: phrases longer than the order, and where things occur.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import (
    KEY_BITS,
    Array,
    bounds_of,
    factorize,
    locate,
    narrowest,
    ranges,
    slabs,
    sort_with_origins,
    tally,
)
from ngramprob.core.cells import Cells, join
from ngramprob.core.parallel import map_on_threads
from ngramprob.corpus.trie import pack_keys, word_bits
from ngramprob.corpus.vocabulary import Vocabulary, fold_case

_SLAB = 1 << 20


class Phrases(NamedTuple):
    """Phrase i is `ids[bounds[i] : bounds[i + 1]]`."""

    ids: Array
    bounds: Array

    @classmethod
    def of(cls, phrases: Sequence[Sequence[int]] | Array) -> Phrases:
        if isinstance(phrases, np.ndarray):
            return cls(phrases.ravel(), np.arange(len(phrases) + 1) * phrases.shape[1])
        sizes = np.fromiter(map(len, phrases), np.int64, len(phrases))
        return cls(np.fromiter(chain.from_iterable(phrases), np.int64), bounds_of(sizes))


class Matches(NamedTuple):
    """Equal phrases are of one *kind*, a number below `kinds.max() + 1`."""

    kinds: Array
    """The kind of each phrase that was looked for."""
    positions: Array
    found: Array
    """The kind that starts at each of `positions`."""

    def counts(self) -> Array:
        return np.bincount(self.found, minlength=self.kinds.max(initial=-1) + 1)[self.kinds]


class _Starts(NamedTuple):
    """Positions at which the beginning of some phrase stands, and that beginning's node."""

    positions: Array
    nodes: Array


class Groups(NamedTuple):
    """Distinct n-grams, sorted by part and then by token."""

    parts: Array
    ngrams: Array
    counts: Array


class Stream:
    def __init__(self, ids: Array, vocabulary: Vocabulary) -> None:
        self.ids = ids
        self.vocabulary = vocabulary
        self._bits = word_bits(len(vocabulary))

    def at(self, positions: Array) -> Array:
        """The ids at some positions. Past either end stands the marker that is there."""
        return self.ids.take(positions, mode="clip")

    @cached_property
    def word_counts(self) -> Array:
        """How often each id occurs."""
        counts = np.zeros(len(self.vocabulary), np.int64)
        for part in slabs(len(self.ids), _SLAB):
            counts += np.bincount(self.ids[part], minlength=len(counts))
        return counts

    def where(self, wanted: Array) -> Array:
        """The positions of the words that a mask over the vocabulary wants."""
        words, found = np.flatnonzero(wanted), []
        for part in slabs(len(self.ids), _SLAB):
            ids = self.ids[part]
            # Comparing, and not looking up, saves a tenth of `dispersion` for one word.
            is_wanted = ids == int(words[0]) if len(words) == 1 else wanted.take(ids)
            found.append(np.flatnonzero(is_wanted) + part.start)
        return np.concatenate(found)

    def find(self, phrase: Sequence[int]) -> Array:
        """Where a phrase of ids starts."""
        positions = self.where(self.vocabulary.mask(phrase[:1]))
        for distance, word in enumerate(phrase[1:], 1):
            positions = positions[self.at(positions + distance) == word]
        return positions

    def match(self, phrases: Phrases) -> Matches:
        """Find many phrases of known words in one pass.

        The phrases' beginnings of one length are numbered in sorted order, as a trie's nodes are.
        Each step makes them a word longer, and keeps the positions at which one still starts. A
        phrase's kind is its own node, counted on from those of all shorter lengths.
        """
        sizes = np.diff(phrases.bounds)
        kinds, first_kind = np.zeros(len(sizes), np.int64), 0
        hits, hit_kinds = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        growing = np.arange(len(sizes))  # the phrases that have words left
        nodes = np.zeros(len(sizes), np.int64)  # the node of each one's beginning
        starts = _Starts(np.empty(0, np.int64), np.empty(0, np.int64))
        for depth in range(int(sizes.max(initial=0))):
            words = phrases.ids[phrases.bounds[growing] + depth]
            keys, nodes = factorize(pack_keys(nodes, words, self._bits))
            starts = self._first_words(keys) if depth == 0 else self._longer(starts, keys, depth)

            has_ended = sizes[growing] == depth + 1
            kinds[growing[has_ended]] = first_kind + nodes[has_ended]
            is_phrase = np.zeros(len(keys), bool)
            is_phrase[nodes[has_ended]] = True
            is_hit = is_phrase[starts.nodes]
            hits.append(starts.positions[is_hit])
            hit_kinds.append(first_kind + starts.nodes[is_hit])
            growing, nodes = growing[~has_ended], nodes[~has_ended]
            first_kind += len(keys)
        return Matches(kinds, np.concatenate(hits), np.concatenate(hit_kinds))

    def _first_words(self, words: Array) -> _Starts:
        """Where some sorted words stand. A word's node is its rank among them."""
        wanted = self.vocabulary.mask(words)
        positions, ranks = self.where(wanted), np.cumsum(wanted) - 1
        return _Starts(positions, ranks.take(self.ids.take(positions)))

    def _longer(self, starts: _Starts, keys: Array, depth: int) -> _Starts:
        """The starts whose node and next word make one of some sorted keys, with its index."""

        def longer(part: slice) -> Array:
            words = self.at(starts.positions[part] + depth)
            return locate(keys, pack_keys(starts.nodes[part], words, self._bits))

        found = map_on_threads(longer, slabs(len(starts.positions), _SLAB))
        nodes = np.concatenate([starts.nodes[:0], *found])
        return _Starts(starts.positions[nodes >= 0], nodes[nodes >= 0])

    def group(self, positions: Array, n: int, parts: Array | None = None) -> Groups:
        """Count the n-grams that start at some positions, apart for each of the positions' parts.

        Words are packed into a key; when the next would not fit, keys give way to their ranks.
        """
        keys = np.zeros(len(positions), np.int64) if parts is None else parts
        ranked: dict[int, Array] = {}
        for depth in range(n):
            if int(keys.max(initial=0)).bit_length() + self._bits > KEY_BITS:
                ranked[depth], keys = factorize(keys)
            keys = pack_keys(keys, self.ids[depth:].take(positions), self._bits)
        keys, counts = tally(keys)
        ngrams = np.empty((len(keys), n), np.int64, order="F")
        for depth in reversed(range(n)):
            keys, ngrams[:, depth] = keys >> self._bits, keys & ((1 << self._bits) - 1)
            keys = ranked[depth][keys] if depth in ranked else keys
        return Groups(keys, ngrams, counts)

    def kinds_of(self, starts: Array, stops: Array) -> Array:
        """A number for each stretch. Equal stretches get equal ones, and they sort as the words do.

        From the end backwards, a stretch's rank is that of the pair of its first word and the rank
        of its rest, where an empty rest ranks first.
        """
        lengths, longest_last = sort_with_origins(stops - starts)
        starts, ranks = starts[longest_last], np.zeros(len(starts), np.int64)
        for depth in reversed(range(int(lengths.max(initial=0)))):
            alive = slice(lengths.searchsorted(depth, "right"), None)
            words = self.ids.take(starts[alive] + depth).astype(np.int64)
            _, ranks[alive] = factorize(
                words * (int(ranks[alive].max()) + 1) + ranks[alive], first=1
            )
        kinds = np.empty_like(ranks)
        kinds[longest_last] = ranks - 1
        return kinds

    def phrases(self, starts: Array, stops: Array) -> Cells:
        """Each stretch as its words with spaces between them."""
        sizes = stops - starts
        words = self.vocabulary.cells(self.ids.take(ranges(starts, sizes)))
        return join(words, " ").merged(bounds_of(sizes)).stripped()

    def windows(self, n: int, wanted: Array) -> Array:
        """Where an n-gram of wanted words starts that lies within one sentence."""
        is_wanted = wanted.take(self.ids)
        starts = is_wanted[: max(len(self.ids) - n + 1, 0)].copy()
        for depth in range(1, n):
            starts &= is_wanted[depth:][: len(starts)]
            starts &= self.ids[depth:][: len(starts)] != self.vocabulary.bos
        return np.flatnonzero(starts)

    def only(self, is_kept: Array) -> Stream:
        """The positions that a mask keeps, over a vocabulary of just their words."""
        kept, vocabulary = Stream(self.ids[is_kept], self.vocabulary), self.vocabulary
        is_used = (kept.word_counts > 0) | vocabulary.mask([vocabulary.unk])
        ranks = (np.cumsum(is_used) - 1).astype(narrowest(int(is_used.sum())))
        ids = np.empty(len(kept.ids), ranks.dtype)
        for part in slabs(len(ids), _SLAB):
            ids[part] = ranks.take(kept.ids[part])
        stream = Stream(ids, vocabulary.only(np.flatnonzero(is_used)))
        stream.word_counts = kept.word_counts[is_used]
        return stream

    def folded(self) -> Stream:
        """The same text in lower case."""
        words, ids = fold_case(self.vocabulary.all())
        return Stream(ids.astype(self.ids.dtype).take(self.ids), Vocabulary.of(words))
