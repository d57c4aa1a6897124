"""The token stream in, block by block; the n-gram tables out, written to the model."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from ngramprob.building import counting
from ngramprob.building.counting import Level, Plan
from ngramprob.building.resources import Resources
from ngramprob.building.scratch import Parts, Stored, consume, consume_all, discard
from ngramprob.core.arrays import Array, narrow
from ngramprob.corpus.trie import require_room, word_bits
from ngramprob.corpus.vocabulary import Vocabulary
from ngramprob.store.container import Writer
from ngramprob.store.schema import Name

_OF_CONTEXTS = (Name.FOLLOWERS, Name.ADJUSTED_FOLLOWERS, Name.ADJUSTED_TOTALS)

type Tallies = dict[str, list[int]]


class Tables:
    """Call `scatter` with the stream, then `write`."""

    def __init__(
        self, vocabulary: Vocabulary, counts: Array, order: int, resources: Resources
    ) -> None:
        self._counts, self._resources = counts, resources
        self._size = int(counts.sum())
        bits = resources.partition_bits(self._size, order)
        self._plan = Plan(
            order,
            vocabulary.bos,
            vocabulary.eos,
            word_bits(len(vocabulary)),
            bits,
            (self._size >> bits) + 1,
            resources.scratch.keep(counting.partition_marks(counts)),
            resources.scratch,
        )
        self._scattered: list[Parts] = []

    def scatter(self, stream: Iterable[Array]) -> None:
        stage = partial(counting.scatter, self._plan)
        for block, parts in self._resources.workers.pairs(stage, self._overlapping(stream)):
            discard(block)
            self._scattered.append(parts)

    def _overlapping(self, stream: Iterable[Array]) -> Iterator[Stored]:
        """Blocks that overlap so that each window of the stream lies whole in exactly one."""
        order, done = self._plan.order, 0
        carried = None
        for ids in stream:
            done += len(ids)
            self._resources.progress("sorting", done, self._size)
            before = np.array([self._plan.eos], ids.dtype) if carried is None else carried
            after = np.full(order - 1 if done == self._size else 0, self._plan.eos, ids.dtype)
            block = np.concatenate([before, ids, after])
            carried = block[-order:].copy()
            if len(block) > order > 1 and len(ids):
                yield self._plan.scratch.keep(block)

    def _partitions(self) -> Iterator[list[Stored]]:
        done = 0
        for index in range(self._plan.partitions):
            taken = (parts.take(index) for parts in self._scattered)
            if partition := [part for part in taken if part is not None]:
                done += sum(part.shape[0] for part in partition)
                self._resources.progress("counting", done, self._size)
                yield partition

    def write(self, writer: Writer) -> Tallies:
        """Count the partitions and write every level. Returns the counts of counts.

        At order k, `contexts` is the size of level k − 1, and `offsets` has the node of that level
        from which each partition counts its parents.
        """
        plan, tallies = self._plan, {}
        stage = partial(counting.count_partition, plan)
        counted = list(self._resources.workers.map(stage, self._partitions()))
        for parts in self._scattered:
            parts.discard()

        predecessors = np.zeros(len(self._counts), np.int64)
        offsets = [levels[2].first_parent for levels in counted]
        contexts = len(self._counts)
        for k in range(2, plan.order + 1):
            pieces = [levels[k] for levels in counted]
            require_room(contexts, plan.word_bits)
            self._write_keys(writer, k, pieces, offsets, predecessors)
            for name in list(pieces[0].arrays):
                stored = [piece.arrays.pop(name) for piece in pieces]
                if k == 2 and name in _OF_CONTEXTS:
                    writer.add(name.at(2), _add_up(stored, offsets, contexts))
                else:
                    _write_joined(writer, name.at(k), stored)
            for name in pieces[0].tallies:
                tallies[name.at(k)] = np.sum([p.tallies[name] for p in pieces], 0).tolist()
            *offsets, contexts = np.cumsum([0, *(piece.size for piece in pieces)]).tolist()
        adjusted = predecessors if plan.order > 1 else None
        return tallies | write_unigrams(writer, self._counts, plan.bos, adjusted)

    def _write_keys(
        self, writer: Writer, k: int, pieces: list[Level], offsets: list[int], predecessors: Array
    ) -> None:
        """Make parents count from the level's start. The bigrams show each word's predecessors."""
        bits = self._plan.word_bits
        with writer.appending(Name.KEYS.at(k), np.dtype(np.int64)) as append:
            stored = [piece.arrays.pop(Name.KEYS) for piece in pieces]
            for keys, offset in zip(consume_all(stored), offsets, strict=True):
                if k == 2:
                    np.add.at(predecessors, keys & ((1 << bits) - 1), 1)
                keys += offset << bits
                append(keys)


def write_unigrams(writer: Writer, counts: Array, bos: int, adjusted: Array | None) -> Tallies:
    predicted = counts.copy()
    predicted[bos] = 0
    arrays, tallies = counting.describe_level(np.zeros_like(predicted), 1, predicted, adjusted)
    for name, array in (arrays | {Name.COUNTS: narrow(counts)}).items():
        writer.add(name.at(1), array)
    return {name.at(1): tally for name, tally in tallies.items()}


def _write_joined(writer: Writer, name: str, pieces: list[Stored]) -> None:
    dtype = np.result_type(*{piece.dtype for piece in pieces})
    with writer.appending(name, dtype, pieces[0].shape[1:]) as append:
        for piece in consume_all(pieces):
            append(piece)


def _add_up(pieces: list[Stored], offsets: list[int], size: int) -> Array:
    """Figures about one-word contexts, whose followers may lie in several partitions."""
    total = np.zeros((size, *pieces[0].shape[1:]), np.int64)
    for piece, offset in zip(pieces, offsets, strict=True):
        total[offset : offset + piece.shape[0]] += consume(piece)
    return narrow(total)
