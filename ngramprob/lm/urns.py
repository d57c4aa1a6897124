"""Distributions as urns of whole-numbered tickets, so that a draw is integer arithmetic."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, bounds_of, owners_of, sort_with_origins, tally
from ngramprob.core.hashing import mix
from ngramprob.lm.growing import Growing

TICKET_BITS = 31
_TICKETS = 1 << TICKET_BITS  # how finely a context's distribution is divided


class Shape(NamedTuple):
    temperature: float = 1.0
    top_p: float = 1.0

    def apply(self, weights: Array, sizes: Array) -> Array:
        """Reshape distributions that lie end to end. They need not sum to 1, before or after."""
        if self == Shape():
            return weights
        starts, owners = bounds_of(sizes)[:-1], owners_of(sizes)
        relative = weights / np.maximum.reduceat(weights, starts)[owners]
        if self.temperature == 0:  # only the first of the likeliest words
            return _nucleus(np.where(relative == 1, 1.0, 0.0), sizes, 0)
        weights = relative ** (1 / self.temperature)
        return _nucleus(weights, sizes, self.top_p) if self.top_p < 1 else weights


def _nucleus(weights: Array, sizes: Array, share: float) -> Array:
    """A word keeps its weight while likelier ones hold less than `share`. The others get 0."""
    starts, owners = bounds_of(sizes)[:-1], owners_of(sizes)
    tickets = _tickets(weights, sizes)
    _, likeliest_first = sort_with_origins(owners * 2 * _TICKETS + (_TICKETS - tickets))
    running = bounds_of(tickets[likeliest_first])
    held_before = np.empty_like(tickets)  # by the likelier entries of the same distribution
    held_before[likeliest_first] = running[:-1] - running[starts][owners]
    # Tickets are rounded, so a share that is met exactly must not ask for one more word.
    return np.where(held_before < max(share * _TICKETS - 1e-7 * _TICKETS, 1), weights, 0)


def _tickets(weights: Array, sizes: Array) -> Array:
    """Turn each distribution into whole numbers that sum to about _TICKETS."""
    totals = np.repeat(np.add.reduceat(weights, bounds_of(sizes)[:-1]), sizes)
    tickets: Array = np.ceil(weights / totals * (_TICKETS - 1)).astype(np.int64)
    return tickets


def _ticket_stops(weights: Array, sizes: Array) -> Array:
    """Each word's tickets end here. Those of a distribution run from 0 to exactly _TICKETS."""
    bounds, sums = bounds_of(sizes), bounds_of(_tickets(weights, sizes))
    edges = sums[bounds]
    stops: Array = (
        (sums[1:] - np.repeat(edges[:-1], sizes)) * _TICKETS // np.repeat(np.diff(edges), sizes)
    )
    return stops


def ticket(randoms: Array) -> Array:
    return (mix(randoms) >> np.uint64(64 - TICKET_BITS)).view(np.int64)


class Contents(NamedTuple):
    """The entries of some urns, end to end."""

    words: Array
    weights: Array
    sizes: Array
    """How many entries each urn has."""


class Urns:
    """An urn of tickets for each context of one order, filled when it is first drawn from.

    The urns' entries lie end to end, and their tickets are numbered on from urn to urn. An urn of
    m entries is also cut into m equal cells, and `guide` has the entry at which each cell begins,
    so that most draws need no search (Chen and Asau 1974).
    """

    def __init__(self, contexts: int, contents: Callable[[Array], Contents]) -> None:
        self._contents = contents
        # Each urn's first entry, and how many it has. The last row is for the MISSING context.
        self._spans = np.zeros((contexts + 1, 2), np.int64)
        # For each entry: its word, and where its tickets stop. Those of an urn start at
        # its first entry · _TICKETS, so that the stops of all urns are sorted.
        self._words, self._stops, self._guide = map(Growing, np.empty((3, 0), np.int64))

    def draw(self, contexts: Array, randoms: Array) -> Array:
        """One word from each context's urn."""
        firsts, sizes = self._spans.take(contexts, axis=0).T
        if not sizes.all():
            self._fill(tally(contexts[sizes == 0] + 1)[0] - 1)  # shifted, since MISSING is -1
            firsts, sizes = self._spans.take(contexts, axis=0).T
        tickets = ticket(randoms)
        # A guide to the first entry of each cell of tickets saves 40% of sampling.
        entries = self._guide[firsts + (tickets * sizes >> TICKET_BITS)]
        tickets += firsts << TICKET_BITS
        entries += self._stops[entries] <= tickets  # most cells span at most two entries
        later = np.flatnonzero(self._stops[entries] <= tickets)
        entries[later] = self._stops.values.searchsorted(tickets[later], "right")
        return self._words[entries]

    def _fill(self, contexts: Array) -> None:
        words, weights, sizes = self._contents(contexts)
        start, stop = len(self._words), len(self._words) + len(words)
        firsts = start + bounds_of(sizes)[:-1]
        self._spans[contexts] = np.column_stack([firsts, sizes])
        firsts = np.repeat(firsts, sizes)
        stops = (firsts << TICKET_BITS) + _ticket_stops(weights, sizes)
        cells = ((np.arange(start, stop) - firsts) << TICKET_BITS) // np.repeat(sizes, sizes)
        guide = start + stops.searchsorted((firsts << TICKET_BITS) + cells, "right")
        self._words.extend(words)
        self._stops.extend(stops)
        self._guide.extend(guide)
