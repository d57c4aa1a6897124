"""The two stages that count n-grams: a distribution sort of the corpus's windows.

A *window* is the row (word before, w1, …, wn) at one position of the stream. `scatter` deals a
block's windows into partitions, which are ranges of (w1, w2). `count_partition` sorts one of them
into its stretch of every table, so the tables are the partitions' results end to end.
"""

from typing import NamedTuple

import numpy as np

from ngramprob.building.scratch import Parts, Scratch, Stored, joined, load, mapped
from ngramprob.core.arrays import (
    Array,
    bounds_of,
    narrow,
    narrowest,
    run_heads,
    run_lengths,
    sort_with_origins,
    windows_of,
)
from ngramprob.corpus.trie import pack_keys
from ngramprob.store.schema import Name


class Plan(NamedTuple):
    """What every task needs to know."""

    order: int
    bos: int
    eos: int
    word_bits: int
    partition_bits: int
    partitions: int
    marks: Stored
    scratch: Scratch


def partition_marks(counts: Array) -> Array:
    """A row for each word: its count, and how many tokens sort before it."""
    return np.column_stack([counts, bounds_of(counts)[:-1]]).astype(float)


def partitions_of(words: Array, marks: Array, partition_bits: int) -> Array:
    """Estimate the sorted place of each bigram along some words, as if words were independent.

    That is before(w1) + count(w1) · before(w2) / tokens. The estimate never falls as the bigram
    rises, so it cuts the sort into ranges of similar size, and it cuts through a very frequent
    first word, which whole words could not.
    """
    tokens = int(marks[-1].sum())
    counts, before = marks.take(words, axis=0).T
    places: Array = before[1:] / tokens
    places *= counts[:-1]
    places += before[:-1]
    places /= 1 << partition_bits
    return places.astype(narrowest((tokens >> partition_bits) + 1))


def scatter(plan: Plan, stored_ids: Stored) -> Parts:
    """Deal out all whole windows of some consecutive ids."""
    ids = load(stored_ids)
    size = len(ids) - plan.order
    words = ids[1 : size + 2]
    partitions = partitions_of(words, mapped(plan.marks), plan.partition_bits)
    partitions[words[:-1] == plan.eos] = plan.partitions  # no n-gram starts with </s>
    origins = np.argsort(partitions, kind="stable")
    bounds = partitions.searchsorted(
        np.arange(plan.partitions + 1, dtype=partitions.dtype), sorter=origins
    )
    dealt = np.ascontiguousarray(windows_of(ids, plan.order + 1)).take(origins[: bounds[-1]])
    windows = dealt.view(ids.dtype).reshape(-1, plan.order + 1)
    return plan.scratch.keep_parts(windows, bounds)


class Level(NamedTuple):
    """A partition's k-grams. Parents in the keys count from `first_parent`."""

    size: int
    first_parent: int
    arrays: dict[Name, Stored]
    tallies: dict[Name, list[int]]


def count_partition(plan: Plan, parts: list[Stored]) -> dict[int, Level]:
    """Sort a partition's windows one word further for each order, from the bigrams up.

    At order k, `nodes` has the (k − 1)-gram that each window begins with, counted from the
    partition's first, and `parents` is how many of those there can be. `starts` has the first
    sorted window of each distinct k-gram. Windows whose sentence has ended are dropped.
    """
    windows = joined(parts)
    parts.clear()
    first_parent = int(windows[:, 1].min())
    nodes = windows[:, 1] - np.int64(first_parent)
    parents = int(nodes.max()) + 1
    levels = {}
    for k in range(2, plan.order + 1):
        keys = pack_keys(nodes, windows[:, k], plan.word_bits)
        ended = windows[:, k - 1] == plan.eos
        keys[ended] = parents << plan.word_bits  # past every real key, to be cut off
        keys, origins = sort_with_origins(keys)
        size = len(keys) - int(np.count_nonzero(ended))
        heads = run_heads(keys[:size])
        starts = np.flatnonzero(heads)
        keys, counts, adjusted = keys.take(starts), run_lengths(starts, size), None
        if k < plan.order:
            windows = windows.take(origins[:size], axis=0)
            nodes = np.cumsum(heads) - 1
            adjusted = _distinct_predecessors(nodes, windows[:, 0], plan.word_bits)
            opens_sentence = windows[starts, 1] == plan.bos
            adjusted[opens_sentence] = counts[opens_sentence]
        arrays, tallies = describe_level(keys >> plan.word_bits, parents, counts, adjusted)
        stored = {
            name: plan.scratch.keep(array) for name, array in {Name.KEYS: keys, **arrays}.items()
        }
        levels[k] = Level(len(keys), first_parent, stored, tallies)
        parents, first_parent = len(keys), 0
    return levels


def _distinct_predecessors(nodes: Array, predecessors: Array, bits: int) -> Array:
    """Kneser-Ney's adjusted count: how many different words stand before each node."""
    pairs = pack_keys(nodes, predecessors, bits)
    pairs.sort()
    return np.bincount(nodes[run_heads(pairs)])


def describe_level(
    parents: Array, contexts: int, counts: Array, adjusted: Array | None
) -> tuple[dict[Name, Array], dict[Name, list[int]]]:
    """Everything that smoothing needs of a level, for its raw and its adjusted counts.

    `followers` has a row for each context: how many words follow it once, twice, and more often.
    `tallies` are how many n-grams have the count 1, 2, 3 and 4, from which discounts come.
    """
    arrays, tallies = {}, {}
    kinds = (
        (Name.COUNTS, Name.FOLLOWERS, counts),
        (Name.ADJUSTED, Name.ADJUSTED_FOLLOWERS, adjusted),
    )
    for name, followers_name, values in kinds:
        if values is not None:
            arrays[name] = small = narrow(values)
            classes = np.minimum(values, 3)
            classes += parents << 2
            followers = np.bincount(classes, minlength=4 * contexts).reshape(contexts, 4)
            arrays[followers_name] = np.ascontiguousarray(narrow(followers)[:, 1:])
            tallies[name] = [int(np.count_nonzero(small == count)) for count in (1, 2, 3, 4)]
    if adjusted is not None:
        arrays[Name.ADJUSTED_TOTALS] = narrow(np.bincount(parents, adjusted, contexts))
    return arrays, tallies
