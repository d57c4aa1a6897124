"""A language model as a Markov chain that many sentences walk side by side.

Every random number is a hash of the seed, the sentence's number and the step, and every draw is
integer arithmetic. So a sentence depends on nothing else: not on how many are drawn with it, the
machine, or NumPy's version.
"""

import os
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ngramprob.arrays import Array, bounds_of, factorize, owners_of, ranges, sort_with_order
from ngramprob.counts.vocabulary import MISSING
from ngramprob.lm.language_model import LanguageModel

_TICKETS = 1 << 32  # how finely a context's distribution is divided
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


def mix(values: Array) -> Array:
    """The SplitMix64 finaliser: uint64 in, well-scrambled uint64 out."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values ^= values >> np.uint64(shift)
        values *= np.uint64(factor)
    scrambled: Array = values ^ (values >> np.uint64(31))
    return scrambled


def seed_of(seed: int | None) -> Array:
    """A scrambled seed, as an array of one uint64; a fresh one if none is given."""
    return mix(
        np.array([int.from_bytes(os.urandom(8)) if seed is None else seed % 2**64], np.uint64)
    )


def _below(limits: Array | int, randoms: Array) -> Array:
    return (randoms >> np.uint64(1)).view(np.int64) % limits


class Urns:
    """An urn of tickets for each context of one order, filled when it is first drawn from."""

    def __init__(self, contexts: int, contents: Callable[[Array], tuple[Array, Array, Array]]):
        """`contents` gives the words and weights of some contexts, and how many each has."""
        self._contents = contents
        self._spans = np.zeros((contexts, 2), np.int64)  # the first ticket, and how many
        self._words = np.empty(0, np.int32)
        self._stops = np.empty(0, np.int64)  # the ticket after each word's last
        self._used = 0

    def draw(self, contexts: Array, randoms: Array) -> Array:
        contexts, order = sort_with_order(contexts)  # so that the searches stay in cache
        spans = self._spans.take(contexts, axis=0)
        if not spans[:, 1].all():
            self._fill(factorize(contexts[spans[:, 1] == 0])[0])
            spans = self._spans.take(contexts, axis=0)
        tickets = spans[:, 0] + _below(spans[:, 1], randoms.take(order))
        drawn = np.empty(len(contexts), np.int64)
        drawn[order] = self._words.take(self._stops[: self._used].searchsorted(tickets, "right"))
        return drawn

    def _fill(self, contexts: Array) -> None:
        words, weights, sizes = self._contents(contexts)
        first = self._stops[self._used - 1] if self._used else 0
        bounds = first + bounds_of(_tickets(weights, sizes))
        edges = bounds[bounds_of(sizes)]
        self._spans[contexts] = np.column_stack([edges[:-1], np.diff(edges)])
        start, self._used = self._used, self._used + len(words)
        if self._used > len(self._words):
            self._words = np.append(self._words[:start], np.empty(self._used, np.int32))
            self._stops = np.append(self._stops[:start], np.empty(self._used, np.int64))
        self._words[start : self._used], self._stops[start : self._used] = words, bounds[1:]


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
        self._whole = lru_cache(maxsize=max(1, (1 << 24) // len(vocabulary)))(self._whole_urn)
        self._by_steps = model.name == "mle" or (model.is_mixture and shape == Shape())
        self.effort = 1 if self._by_steps else 100
        """Roughly how much slower a draw is than the fastest kind."""

    def start(self, context: list[int], walkers: int) -> list[Array]:
        nodes = self.model.contexts(self.model.known(np.array(context)))
        return [np.full(walkers, node) for node in nodes]

    def advance(self, state: list[Array], words: Array) -> list[Array]:
        shorter = enumerate(state[: max(self.model.order - 2, 0)], 2)
        longer = [self._trie.find(k, nodes, words) for k, nodes in shorter]
        return [words, *longer][: self.model.order - 1]

    def draw(self, state: list[Array], randoms: Array) -> Array:
        """The next word of each walker."""
        return (self._draw_by_steps if self._by_steps else self._draw_whole)(state, randoms)

    def _draw_by_steps(self, state: list[Array], randoms: Array) -> Array:
        """Follow the recursion: draw a seen word by `own`, or by `rest` go to the order below."""
        words = np.full(len(randoms), LOWER_ORDER)
        for k in range(len(state) + 1, 0, -1):
            contexts = state[k - 2] if k > 1 else np.zeros_like(words)
            waiting = np.flatnonzero((words == LOWER_ORDER) & (contexts != MISSING))
            if len(waiting):
                own_randoms = mix(randoms.take(waiting) + np.uint64(k))
                words[waiting] = self._urns[k].draw(contexts.take(waiting), own_randoms)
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
        weights, rest = self.model.terms(k, np.repeat(contexts, sizes), nodes)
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
            words[walkers] = stops.searchsorted(_below(int(stops[-1]), randoms[walkers]), "right")
        return words

    def _whole_urn(self, contexts: tuple[int, ...]) -> Array:
        weights = self._visible(self.model.distribution(contexts))
        sizes = np.array([len(weights)])
        return np.cumsum(_tickets(self._shape.apply(weights, sizes), sizes))
