"""The corpus's codes in; the places of each window that it repeats, out, a partition at a time.

As in counting, blocks are dealt into partitions, and each of those is sorted alone. What is sorted
is a 63-bit key for each window: its hash, and below that its place.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ngramprob.building.resources import Resources
from ngramprob.building.scratch import Parts, Stored, discard, joined, load
from ngramprob.core.arrays import (
    KEY_BITS,
    Array,
    bounds_of,
    run_heads,
    run_lengths,
    slabs,
    sort_with_origins,
)
from ngramprob.corpus.windows import first_alike, unbroken, window_hashes


class Groups(NamedTuple):
    """Groups of two or more places, end to end, and each in rising order."""

    places: Array
    sizes: Array

    @classmethod
    def by(cls, keys: Array, places: Array) -> Groups:
        """The places that share their key with another. Those of a key are in rising order."""
        keys, origins = sort_with_origins(keys)
        sizes = run_lengths(np.flatnonzero(run_heads(keys)), len(keys))
        return cls(places[origins], sizes).only(sizes > 1)

    @property
    def heads(self) -> Array:
        """Where each group starts in `places`."""
        return bounds_of(self.sizes)[:-1]

    @property
    def firsts(self) -> Array:
        return np.asarray(self.places[self.heads])

    @property
    def seconds(self) -> Array:
        return np.asarray(self.places[self.heads + 1])

    def spread(self, values: Array) -> Array:
        """From a value for each group to one for each place."""
        return np.repeat(values, self.sizes, axis=0)

    def only(self, is_kept: Array) -> Groups:
        return Groups(self.places[self.spread(is_kept)], self.sizes[is_kept])


def repeated_windows(codes: Array, n: int, resources: Resources) -> Iterator[Groups]:
    place_bits = len(codes).bit_length()
    hash_bits = KEY_BITS - place_bits
    count = (len(codes) >> resources.partition_bits(len(codes), order=1)) + 1
    lowest_keys = np.array([(i << hash_bits) // count << place_bits for i in range(count)])

    def scatter(part: slice) -> Parts:
        block = codes[part.start : part.stop + n - 1]
        places = unbroken(block, n)
        keys = window_hashes(block, n, hash_bits).take(places)
        keys <<= place_bits
        keys += places
        keys += part.start
        keys.sort()
        bounds = np.append(keys.searchsorted(lowest_keys), len(keys))
        return resources.scratch.keep_parts(keys[:, None], bounds)

    def group(parts: list[Stored]) -> Groups:
        keys = joined(parts).ravel() if parts else np.empty(0, np.int64)
        parts.clear()
        keys.sort()
        is_first = run_heads(keys >> place_bits)
        is_last = np.roll(is_first, -1)
        keys = keys[~(is_first & is_last)]
        places = keys & ((1 << place_bits) - 1)
        return Groups.by(first_alike(codes, n, places, keys >> place_bits), places)

    scattered = []
    for part, parts in resources.workers.pairs(
        scatter, slabs(len(codes), resources.block_size // 2)
    ):
        resources.progress("sorting", part.stop, len(codes))
        scattered.append(parts)

    def partitions() -> Iterator[list[Stored]]:
        for index in range(count):
            resources.progress("matching", index * len(codes) // count, len(codes))
            taken = (parts.take(index) for parts in scattered)
            yield [part for part in taken if part is not None]

    yield from resources.workers.map(group, partitions())
    for parts in scattered:
        parts.discard()


class Shelf:
    """Groups that wait in Scratch, partition by partition, for one pass after another."""

    def __init__(self, partitions: Iterable[Groups], resources: Resources) -> None:
        keep, self._workers = resources.scratch.keep, resources.workers
        self._partitions = [(keep(places), keep(sizes)) for places, sizes in partitions]

    def map[Result](self, stage: Callable[..., Result], *columns: Array) -> Iterator[Result]:
        """The stage gets each partition and its part of some columns, with a value a group."""
        bounds = bounds_of(np.array([sizes.shape[0] for _, sizes in self._partitions]))

        def call(index: int) -> Result:
            groups = Groups._make(map(load, self._partitions[index]))
            return stage(groups, *(column[bounds[index] : bounds[index + 1]] for column in columns))

        return self._workers.map(call, range(len(self._partitions)))

    def gather(self, stage: Callable[..., ArrayLike], *columns: Array) -> Array:
        """The same with the results end to end, where each is an array or a tuple of them."""
        return np.hstack(list(self.map(stage, *columns)))

    def clear(self) -> None:
        while self._partitions:
            for stored in self._partitions.pop():
                discard(stored)
