"""Repeated passages and a division of the corpus in; what its parts share, out."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ngramprob.analysis.overlap.repeats import Repeated
from ngramprob.analysis.parts import Division
from ngramprob.core.arrays import (
    Array,
    factorize,
    owners_of,
    ranges,
    run_heads,
    slabs,
    sort_with_origins,
    tally,
)
from ngramprob.corpus.running import Running

MOST_SHARERS = 100  # a passage that more parts have would add to 5,000 pairs or more
_SLAB = 1 << 14


class Parting:
    """Which part of a division has each place."""

    def __init__(self, corpus: Running, division: Division) -> None:
        self.division, self._starts = division, corpus.places(division.starts)

    def holding(self, places: Array) -> Array:
        return np.asarray(self.division.owners[self._starts.searchsorted(places, "right") - 1])

    def elsewhere(self, passages: Repeated) -> Array:
        """The first start of each passage in another part than its very first; -1 if none."""
        groups, parts = passages.starts, self.holding(passages.starts.places)
        others = np.flatnonzero(parts != groups.spread(parts[groups.heads]))
        owners = owners_of(groups.sizes)[others]
        is_first = run_heads(owners)
        found = np.full(len(groups.sizes), -1)
        found[owners[is_first]] = groups.places[others[is_first]]
        return found


class Sums(NamedTuple):
    """A row for each pair of parts that share anything, the earlier part first."""

    parts: Array
    partners: Array
    tokens: Array
    """Those of the part that lie in a passage that the partner has too."""
    passages: Array
    left_out: int
    """How many passages stand in too many parts to be summed."""


class _Occurrences(NamedTuple):
    starts: Array
    stops: Array
    parts: Array
    is_first: Array
    """Whether it is its passage's first in this part."""
    later: Array
    """Where the later parts that have its passage start, in a list of such parts."""
    later_sizes: Array


def summed(partitions: Iterable[Repeated], parting: Parting) -> Sums:
    size = len(parting.division.sizes)
    found, sharers, listed, left_out = [], [], 0, 0
    for passages in partitions:
        own, parts, too_common = _occurrences(passages, parting)
        found.append(own._replace(later=own.later + listed))
        sharers.append(parts)
        listed, left_out = listed + len(parts), left_out + too_common
    occurrences = _Occurrences._make(map(np.concatenate, zip(*found, strict=True)))
    found.clear()
    pairs, tokens, counts = _by_pair(*np.hstack(list(_shares(occurrences, sharers, size))))
    return Sums(pairs // size, pairs % size, tokens, counts, left_out)


def _occurrences(passages: Repeated, parting: Parting) -> tuple[_Occurrences, Array, int]:
    """Those that a later part shares; the parts of each passage in turn; how many had too many.

    An *entry* is a passage and a part that has it, and they are sorted so. `own` has each
    occurrence's entry, `firsts` each entry's first occurrence, and `sharers` how many entries each
    passage has.
    """
    (starts, counts), size = passages.starts, len(parting.division.sizes)
    owners, parts = owners_of(counts), parting.holding(starts)
    entries, firsts, own = np.unique(owners * size + parts, return_index=True, return_inverse=True)
    _, sharers = tally(entries // size)
    is_first = np.zeros(len(starts), bool)
    is_first[firsts] = True
    later_sizes = np.cumsum(sharers)[owners] - (own + 1)
    is_kept = (later_sizes > 0) & (sharers[owners] <= MOST_SHARERS)
    columns = starts, starts + passages.tokens[owners], parts, is_first, own + 1, later_sizes
    kept = _Occurrences._make(column[is_kept] for column in columns)
    return kept, entries % size, int(np.count_nonzero(sharers > MOST_SHARERS))


def _shares(occurrences: _Occurrences, sharers: list[Array], size: int) -> Iterator[Array]:
    """For some occurrences at a time, in text order: pairs, and what they add to their sums.

    Passages may overlap, so each adds only what lies past all earlier ones with that partner.
    """
    listed, in_order = np.concatenate(sharers), sort_with_origins(occurrences.starts)[1]
    span = int(occurrences.stops.max(initial=0)) + 1
    reached = np.zeros(size, np.int64)  # for each partner
    yield np.empty((3, 0), np.int64)
    for part in slabs(len(in_order), _SLAB):
        some = in_order[part]
        sizes = occurrences.later_sizes[some]
        partners, origins = sort_with_origins(listed[ranges(occurrences.later[some], sizes)])
        rows = np.repeat(some, sizes)[origins]
        starts, stops = occurrences.starts[rows], occurrences.stops[rows]
        # Adding partner · span keeps the running maximum of one partner from the next one's.
        so_far = np.maximum.accumulate(partners * span + stops)
        earlier = np.maximum(np.append(0, so_far[:-1]) - partners * span, reached[partners])
        np.maximum.at(reached, partners, stops)
        added = np.maximum(stops - np.maximum(starts, earlier), 0)
        yield _by_pair(occurrences.parts[rows] * size + partners, added, occurrences.is_first[rows])


def _by_pair(pairs: Array, *columns: Array) -> Array:
    """The distinct pairs, and under them each column's sum for each."""
    distinct, ranks = factorize(pairs)
    return np.array([distinct, *(np.bincount(ranks, column) for column in columns)], np.int64)
