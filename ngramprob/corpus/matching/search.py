"""A pattern's tree and a text in; the spans that match out.

The text is taken a window at a time, and each step is taken at all of a window's positions at
once. So time and memory do not depend on how many matches begin and then fail.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import count
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, narrowest, slabs
from ngramprob.core.errors import require
from ngramprob.core.settings import WORD
from ngramprob.corpus.matching.tree import (
    Choice,
    Node,
    Repeat,
    Series,
    Test,
    is_fixed,
    least_length,
)
from ngramprob.corpus.matching.values import Layers, Tester
from ngramprob.corpus.stream import Stream

_WINDOW = 60_000  # with the rest of a sentence, its positions fit in 16 bits and in the cache
_MAX_STEPS = 10**9  # the positions of a window, times the rounds that groups take over it
_LEAST_ROUNDS = 100


class Spans(NamedTuple):
    """Match i is the tokens from `starts[i]` up to, not including, `stops[i]`. Both rise."""

    starts: Array
    stops: Array

    def only(self, chosen: Array | slice) -> Spans:
        return Spans(self.starts[chosen], self.stops[chosen])


def find_spans(node: Node, layers: Layers) -> Spans:
    """The shortest match from each start, unless it lies inside an earlier one."""
    tester, words = Tester(layers), layers[WORD]
    starts: list[Array] = []
    if is_fixed(node):  # then no match is shorter than another, or inside one
        length, parts = least_length(node), list(slabs(len(words.ids), _WINDOW))
        for part in parts:
            window = _Window(tester, slice(part.start, part.stop + length - 1))
            starts.append(np.flatnonzero(window.begins(node)).astype(narrowest(_WINDOW)))
        all_starts = _in_text(parts, starts)
        return Spans(all_starts, all_starts + length)

    stops: list[Array] = []
    parts = list(_whole_sentences(words))
    for part in parts:
        size = part.stop - part.start
        positions = np.arange(size + 1, dtype=narrowest(size + 1))
        own_starts, own_stops = _outermost(_Window(tester, part).stops(node, positions))
        starts.append(own_starts)
        stops.append(own_stops)
    return Spans(_in_text(parts, starts), _in_text(parts, stops))


def _in_text(parts: list[slice], positions: list[Array]) -> Array:
    """Positions that count from the start of each part, as positions in the whole text."""
    joined, done = np.empty(sum(map(len, positions)), np.int64), 0
    for part, own in zip(parts, positions, strict=True):
        np.add(own, part.start, out=joined[done : done + len(own)], dtype=np.int64)
        done += len(own)
    return joined


def _whole_sentences(stream: Stream) -> Iterator[slice]:
    """Cut a text after the last sentence end in each slab that has one."""
    start = 0
    for part in slabs(len(stream.ids), _WINDOW):
        ends = np.flatnonzero(stream.ids[part] == stream.vocabulary.eos)
        if len(ends):
            stop = part.start + int(ends[-1]) + 1
            yield slice(start, stop)
            start = stop


def _outermost(stops_from: Array) -> tuple[Array, Array]:
    """The starts and stops of the matches that reach further than all that start before them."""
    starts = np.flatnonzero(stops_from != _never(stops_from))
    stops = stops_from.take(starts)
    is_kept = np.ones(len(starts), bool)
    is_kept[1:] = stops[1:] > np.maximum.accumulate(stops)[:-1]
    kept = np.flatnonzero(is_kept)
    return starts.take(kept).astype(stops.dtype), stops.take(kept)


class _Window:
    """A stretch of the text. Positions count from its start, and two kinds of array run over them.

    *Begins* is true where a match of some part of fixed length begins.

    *Stops* holds, for each position and for the one past the last, where the shortest match from
    there stops, or `_never`. A pattern is worked through from its end. With nothing left to match,
    position i stops at i; each part turns the stops of what follows it into its own.
    """

    def __init__(self, tester: Tester, part: slice) -> None:
        self._tester, self._part = tester, part
        self._known: dict[Node, Array] = {}
        self._rounds = 0

    def begins(self, node: Node) -> Array:
        """Where a node of fixed length matches."""
        if (found := self._known.get(node)) is None:
            found = self._known[node] = self._begins(node)
        return found

    def _begins(self, node: Node) -> Array:
        match node:
            case Series(parts):
                found, length = self.begins(parts[0]), least_length(parts[0])
                for part in parts[1:]:
                    if not found.any():
                        break
                    found = _followed_by(found, length, self.begins(part))
                    length += least_length(part)
                return found
            case Choice(parts):
                return reduce(np.logical_or, map(self.begins, parts))
            case Repeat(body, times):
                return _in_a_row(self.begins(body), least_length(body), times)
        return self._tester.passes(node, self._part)

    def stops(self, node: Node, rest: Array) -> Array:
        """The stops of a node and then the rest of the pattern, from the stops of that rest."""
        if isinstance(node, Test) or is_fixed(node):
            return _step(self.begins(node), least_length(node), rest)
        match node:
            case Series(parts):
                for part in reversed(parts):
                    rest = self.stops(part, rest)
                return rest
            case Choice(parts):
                return reduce(np.minimum, (self.stops(part, rest) for part in parts))
            case Repeat(body) if is_fixed(body):
                return self._repeat_fixed(node, rest)
        return self._repeat_varying(node, rest)

    def _repeat_fixed(self, node: Repeat, rest: Array) -> Array:
        """The optional repeats go in blocks of 1, 2, 4, … and a remainder, each taken or not.

        So {0,10} is blocks of 1, 2, 4 and 3, and some choice of them makes every count up to 10.
        """
        once, length = self.begins(node.body), least_length(node.body)
        left = len(once) if node.most is None else node.most - node.least
        block, times = once, 1  # `block` is where the body begins `times` times in a row
        while times <= left and block.any():
            rest = np.minimum(rest, _step(block, times * length, rest))
            block = _followed_by(block, times * length, block)
            left, times = left - times, 2 * times
        if 0 < left < times:
            rest = np.minimum(rest, _step(_in_a_row(once, length, left), left * length, rest))
        if node.least:
            rest = _step(_in_a_row(once, length, node.least), node.least * length, rest)
        return rest

    def _repeat_varying(self, node: Repeat, rest: Array) -> Array:
        """One repeat at a time, until another changes nothing."""
        for done in count() if node.most is None else range(node.most):
            self._rounds += 1
            require(
                self._rounds <= max(_MAX_STEPS // len(rest), _LEAST_ROUNDS),
                "A group of varying length repeats too often in a very long sentence of this "
                "text. Give it a low bound, such as {1,10}.",
            )
            stops = self.stops(node.body, rest)
            if done >= node.least:
                stops = np.minimum(rest, stops)
            if np.array_equal(stops, rest):
                break
            rest = stops
        return rest


def _followed_by(first: Array, length: int, second: Array) -> Array:
    """Where a part of some length begins and then another: first[i] & second[i + length]."""
    both = np.zeros(len(first), bool)
    np.logical_and(first[:-length], second[length:], out=both[:-length])
    return both


def _in_a_row(once: Array, length: int, times: int) -> Array:
    """Where a part of some length begins so many times in a row."""
    if times == 1:
        return once
    half = _in_a_row(once, length, times // 2)
    even = _followed_by(half, times // 2 * length, half)
    return _followed_by(once, length, even) if times % 2 else even


def _step(begins: Array, length: int, rest: Array) -> Array:
    """The stops of a part of some length and then the rest: rest[i + length] if begins[i]."""
    stops = np.full_like(rest, _never(rest))
    after = rest[length:]
    # True - 1 is 0, and False - 1 wraps round to `_never`. `np.where` is 4 to 25 times slower.
    barred = np.subtract(begins[: len(after)], 1, dtype=rest.dtype)
    np.maximum(after, barred, out=stops[:-length])
    return stops


def _never(stops: Array) -> int:
    """The stop of no match: the largest number of an unsigned type."""
    return (1 << 8 * stops.itemsize) - 1
