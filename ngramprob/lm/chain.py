"""A language model as a Markov chain that many sentences walk side by side.

Every random number is a hash of the seed, the sentence's number and the step, and every draw is
integer arithmetic. So a sentence depends on nothing else: not on how many are drawn with it, the
machine, or NumPy's version.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ngramprob.arrays import Array, bounds_of, owners_of, ranges, sort_with_order, tally
from ngramprob.counts.trie import Trie, pack_keys
from ngramprob.counts.vocabulary import MISSING
from ngramprob.hashing import GOLDEN, mix
from ngramprob.lm.language_model import LanguageModel

_TICKET_BITS = 31
_TICKETS = 1 << _TICKET_BITS  # how finely a context's distribution is divided
LOWER_ORDER = -1  # drawn in place of a word: draw again, with a shorter context


class Shape(NamedTuple):
    temperature: float = 1.0
    top_p: float = 1.0

    def apply(self, weights: Array, sizes: Array) -> Array:
        """Reshape distributions that lie end to end. They need not sum to 1, before or after."""
        if self == Shape():
            return weights
        starts, owners = bounds_of(sizes)[:-1], owners_of(sizes)
        relative = weights / np.maximum.reduceat(weights, starts)[owners]
        weights = relative ** (1 / self.temperature) if self.temperature else relative // 1
        if self.top_p < 1 or not self.temperature:
            # Keep the likeliest words while those before them hold less than top_p.
            tickets = _tickets(weights, sizes)
            order = sort_with_order(owners * 2 * _TICKETS + (_TICKETS - tickets))[1]
            before = bounds_of(tickets[order])[:-1]
            before -= before[starts][owners]
            share = self.top_p if self.temperature else 0
            needed = max(share * _TICKETS - 1e-7 * _TICKETS, 1)
            weights[order[before >= needed]] = 0
        return weights


def _tickets(weights: Array, sizes: Array) -> Array:
    """Turn each distribution into whole numbers that sum to about _TICKETS."""
    totals = np.repeat(np.add.reduceat(weights, bounds_of(sizes)[:-1]), sizes)
    tickets: Array = np.ceil(weights / totals * (_TICKETS - 1)).astype(np.int64)
    return tickets


def _stops(weights: Array, sizes: Array) -> Array:
    """Each word's tickets end here. Those of a distribution run from 0 to exactly _TICKETS."""
    bounds, sums = bounds_of(sizes), bounds_of(_tickets(weights, sizes))
    edges = sums[bounds]
    stops: Array = (
        (sums[1:] - np.repeat(edges[:-1], sizes)) * _TICKETS // np.repeat(np.diff(edges), sizes)
    )
    return stops


def _ticket(randoms: Array) -> Array:
    return (mix(randoms) >> np.uint64(64 - _TICKET_BITS)).view(np.int64)


class Urns:
    """An urn of tickets for each context of one order, filled when it is first drawn from.

    The urns' entries lie end to end, and their tickets are numbered on from urn to urn. An urn of
    m entries is also cut into m equal cells, and `guide` has the entry at which each cell begins,
    so that most draws need no search (Chen and Asau 1974).
    """

    def __init__(self, contexts: int, contents: Callable[[Array], tuple[Array, Array, Array]]):
        """`contents` gives the words and weights of some contexts, and how many each has."""
        self._contents = contents
        # Each urn's first entry, and how many it has. The last row is for the MISSING context.
        self._spans = np.zeros((contexts + 1, 2), np.int64)
        self.words, self._stops, self._guide = np.empty((3, 0), np.int64)
        self._used = 0

    def draw(self, contexts: Array, randoms: Array) -> Array:
        """The index of one entry from each context's urn."""
        firsts, sizes = self._spans.take(contexts, axis=0).T
        if not sizes.all():
            self._fill(tally(contexts[sizes == 0] + 1)[0] - 1)
            firsts, sizes = self._spans.take(contexts, axis=0).T
        tickets = _ticket(randoms)
        entries = self._guide.take(firsts + (tickets * sizes >> _TICKET_BITS))
        tickets += firsts << _TICKET_BITS
        entries += self._stops.take(entries) <= tickets
        later = np.flatnonzero(self._stops.take(entries) <= tickets)
        entries[later] = self._stops[: self._used].searchsorted(tickets[later], "right")
        return np.asarray(entries)

    def _fill(self, contexts: Array) -> None:
        words, weights, sizes = self._contents(contexts)
        start, self._used = self._used, self._used + len(words)
        firsts = start + bounds_of(sizes)[:-1]
        self._spans[contexts] = np.column_stack([firsts, sizes])
        firsts = np.repeat(firsts, sizes)
        stops = (firsts << _TICKET_BITS) + _stops(weights, sizes)
        cells = (np.arange(start, self._used) - firsts << _TICKET_BITS) // np.repeat(sizes, sizes)
        guide = start + stops.searchsorted((firsts << _TICKET_BITS) + cells, "right")
        self.words = _extended(self.words, start, words)
        self._stops = _extended(self._stops, start, stops)
        self._guide = _extended(self._guide, start, guide)


def _extended(array: Array, used: int, more: Array) -> Array:
    """Append to the used part of an array, which doubles when it is full."""
    if used + len(more) > len(array):
        array, old = np.empty(2 * (used + len(more)), array.dtype), array
        array[:used] = old[:used]
    array[used : used + len(more)] = more
    return array


class Finder:
    """`Trie.find` for one level, behind a cache, since walkers keep taking the same steps."""

    _BITS = 19

    def __init__(self, trie: Trie, k: int) -> None:
        self._trie, self._k = trie, k
        self._cache = np.zeros((1 << self._BITS, 2), np.int64)  # a key plus 2, and its node

    def find(self, parents: Array, words: Array) -> Array:
        keys = np.maximum(pack_keys(parents, words, self._trie.bits), MISSING) + 2
        slots = ((keys.view(np.uint64) * GOLDEN) >> np.uint64(64 - self._BITS)).view(np.int64)
        cached, nodes = self._cache.take(slots, axis=0).T
        new = np.flatnonzero(cached != keys)
        nodes[new] = self._trie.find(self._k, parents[new], words[new])
        # As one item of 16 bytes, so that a key and its node are never from different walkers.
        self._cache.view("V16")[slots[new]] = np.column_stack([keys[new], nodes[new]]).view("V16")
        return np.asarray(nodes)


class Chain:
    """A walker's state is, for each length up to order − 1, the node of its last so many words."""

    def __init__(self, model: LanguageModel, shape: Shape) -> None:
        self.model, self._shape, self._trie = model, shape, model.trie
        vocabulary = model.corpus.vocabulary
        self._hidden = [vocabulary.bos, vocabulary.unk]
        if model.corpus.has_counts and model.corpus.counts(1)[vocabulary.unk]:
            self._hidden.pop()  # the corpus has it as a word
        self._urns = {
            k: Urns(self._trie.sizes.get(k - 1, 1), partial(self._step, k))
            for k in range(1, model.order + 1)
        }
        self._finders = {k: Finder(self._trie, k) for k in range(2, model.order)}
        self._whole = lru_cache(maxsize=max(1, (1 << 24) // len(vocabulary)))(self._whole_urn)
        self._by_steps = model.name == "mle" or (model.is_mixture and shape == Shape())
        self.effort = 1 if self._by_steps else 100
        """Roughly how much slower a draw is than the fastest kind."""

    def start(self, context: list[int], walkers: int) -> list[Array]:
        nodes = self.model.contexts(self.model.known(np.array(context)))
        return [np.full(walkers, node) for node in nodes]

    def step(self, state: list[Array], randoms: Array) -> tuple[Array, list[Array]]:
        """The next word of each walker, and its state after that."""
        words = (self._draw_by_steps if self._by_steps else self._draw_whole)(state, randoms)
        shorter = enumerate(state[: max(self.model.order - 2, 0)], 2)
        longer = [self._finders[k].find(nodes, words) for k, nodes in shorter]
        return words, [words, *longer][: self.model.order - 1]

    def _draw_by_steps(self, state: list[Array], randoms: Array) -> Array:
        """Follow the recursion: draw a seen word by `own`, or by `rest` go to the order below."""
        k = len(state) + 1
        urns, contexts = self._urns[k], state[-1] if state else np.zeros(len(randoms), np.int64)
        entries = urns.draw(contexts, randoms + np.uint64(k))
        words = urns.words.take(entries)
        if len(lower := np.flatnonzero(words == LOWER_ORDER)):
            words[lower] = self._draw_by_steps(
                [nodes[lower] for nodes in state[:-1]], randoms[lower]
            )
        return words

    def _step(self, k: int, contexts: Array) -> tuple[Array, Array, Array]:
        """The contents of some urns: each context's continuations, then LOWER_ORDER."""
        if k == 1:
            weights = self._visible(self.model.unigrams)
            sizes = np.array([len(weights)])
            return np.arange(len(weights)), self._shape.apply(weights, sizes), sizes
        starts, sizes = self._trie.children(k, contexts)
        sizes += 1
        nodes, lasts = ranges(starts, sizes), np.cumsum(sizes) - 1
        nodes[lasts] = MISSING
        weights, rest = self.model.terms(k, np.repeat(np.maximum(contexts, 0), sizes), nodes)
        weights[lasts] = np.where(sizes > 1, rest[lasts], 1)
        words = np.full(len(nodes), LOWER_ORDER)
        words[nodes != MISSING] = self._trie.last_words(k, nodes[nodes != MISSING])
        return words, self._shape.apply(weights, sizes), sizes

    def _visible(self, probabilities: Array) -> Array:
        weights = probabilities.copy()
        weights[self._hidden] = 0
        return weights

    def _draw_whole(self, state: list[Array], randoms: Array) -> Array:
        """Draw from the whole distribution, where it is reshaped or is no mixture."""
        words = np.empty(len(randoms), np.int64)
        walkers_by_state = defaultdict(list)
        for walker, nodes in enumerate(np.array([*state, words]).T[:, :-1].tolist()):
            walkers_by_state[tuple(nodes)].append(walker)
        for contexts, walkers in walkers_by_state.items():
            stops = self._whole(contexts)
            words[walkers] = stops.searchsorted(_ticket(randoms[walkers]), "right")
        return words

    def _whole_urn(self, contexts: tuple[int, ...]) -> Array:
        weights = self._visible(self.model.distribution(contexts))
        sizes = np.array([len(weights)])
        return _stops(self._shape.apply(weights, sizes), sizes)
