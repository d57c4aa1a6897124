"""Small NumPy idioms that the rest of the package is written in."""

from collections.abc import Iterator
from typing import Any

import numpy as np

type Array = np.ndarray[Any, np.dtype[Any]]

KEY_BITS = 63  # sort keys are non-negative int64
_FEW = 1024  # below this many items, NumPy's time goes into the calls and not into the work


def narrowest(largest: int) -> np.dtype[Any]:
    """The smallest integer type for 0..largest. Never uint64, which mixes with int64 to float."""
    return np.min_scalar_type(largest) if largest < 2**32 else np.dtype(np.int64)


def narrow(values: Array) -> Array:
    return values.astype(narrowest(int(values.max(initial=0))), copy=False)


def slabs(length: int, size: int) -> Iterator[slice]:
    """Cut 0..length into consecutive slices of at most `size`."""
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def bounds_of(sizes: Array) -> Array:
    """Where groups of these sizes start when laid end to end, then where the last one stops."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, dtype=np.int64, out=bounds[1:])
    return bounds


def owners_of(sizes: Array) -> Array:
    """The group of each item, for groups of these sizes laid end to end: 2 0 1 → 0 0 2."""
    return np.repeat(np.arange(len(sizes)), sizes)


def ranges(starts: Array, sizes: Array) -> Array:
    """`range(start, start + size)` for each pair, end to end."""
    bounds = bounds_of(sizes)
    indices: Array = np.repeat(starts - bounds[:-1], sizes)
    indices += np.arange(bounds[-1])
    return indices


def windows_of(values: Array, size: int) -> Array:
    """A view whose item i is the `size` values from i on. Being one item, they copy in one move."""
    kind = f"V{size * values.itemsize}"
    return np.ndarray(len(values) - size + 1, kind, values, strides=(values.itemsize,))


def run_heads(values: Array) -> Array:
    """True at the first of each run of equal values."""
    heads = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=heads[1:])
    return heads


def run_lengths(starts: Array, stop: int) -> Array:
    """The length of each run, from where each starts and where the last one stops."""
    return np.diff(starts, append=stop)


def tally(keys: Array) -> tuple[Array, Array]:
    """The distinct non-negative keys, sorted, and how often each occurs."""
    ordered = keys.astype(np.int64)
    ordered.sort()
    starts = np.flatnonzero(run_heads(ordered))
    return ordered.take(starts), run_lengths(starts, len(ordered))


def sort_with_origins(keys: Array) -> tuple[Array, Array]:
    """Stably sort non-negative keys; also give the index that each came from. Both are int64.

    The index rides in the key's low bits if they leave it room, which saves 26% of `count` against
    `np.argsort`.
    """
    index_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + index_bits > KEY_BITS:
        origins = np.argsort(keys, kind="stable")
        return keys.take(origins), origins
    packed = np.left_shift(keys, index_bits, dtype=np.int64, casting="unsafe")
    packed |= np.arange(len(keys))
    packed.sort()
    origins = packed & ((1 << index_bits) - 1)
    packed >>= index_bits
    return packed, origins


def factorize(keys: Array, first: int = 0) -> tuple[Array, Array]:
    """The distinct non-negative keys, sorted, and each key's rank among them, from `first` on."""
    ordered, origins = sort_with_origins(keys)
    heads = run_heads(ordered)
    distinct = ordered.take(np.flatnonzero(heads))
    ranks = heads.astype(np.int64)
    ranks[:1] = first
    ordered[origins] = np.cumsum(ranks)
    return distinct, ordered


def locate(table: Array, keys: Array) -> Array:
    """The index of each int64 key in a sorted table of non-negative keys, or -1."""
    if min(len(keys), len(table)) < _FEW:
        return search(table, keys)
    # Searches in sorted order stay in cache, and a key that repeats is searched for once.
    # That saves 28% of sampling from 15M tokens.
    shifted, indices = factorize(np.maximum(keys, -1) + 1)
    return search(table, shifted - 1).take(indices)


def search(table: Array, keys: Array) -> Array:
    """`locate` for keys that are sorted, or few."""
    if len(table) == 0:
        return np.full(len(keys), -1)
    if min(len(keys), len(table)) >= _FEW:
        return _bisect_together(table, keys)
    return _confirmed(table, keys, table.searchsorted(keys))


def _confirmed(table: Array, keys: Array, places: Array) -> Array:
    """The places at which the table has their keys, and -1 for the others.

    A place past the end stands for the last.
    """
    return np.where(table.take(places, mode="clip") == keys, np.minimum(places, len(table) - 1), -1)


def _bisect_together(table: Array, keys: Array) -> Array:
    """`search` for many sorted keys.

    `searchsorted` waits for memory at every step. Here each step is taken by all keys at once,
    and the first steps are spared by finding a few evenly spaced entries among the keys.
    That saves 21% of reading an ARPA file.

    `posts` are places in the table, 2^steps apart, and `starts[i]` is the first key that is not
    below the entry at post i. Each key sets out from the last post that is not above it, and moves
    on by each step, …, 4, 2, 1, that lands on an entry which is still not above it.
    """
    first, last = np.minimum(table.searchsorted(keys[[0, -1]]), len(table) - 1).tolist()
    steps = ((last - first) * 16 // len(keys)).bit_length()
    posts = np.arange(first, last + 1, 1 << steps)
    starts = keys.searchsorted(table.take(posts))
    starts[0] = 0
    places = np.repeat(posts, run_lengths(starts, len(keys)))
    for part in slabs(len(keys), 1 << 14):
        own, wanted = places[part], keys[part]
        for step in (1 << bit for bit in reversed(range(steps))):
            own += (table[step:].take(own, mode="clip") <= wanted) * narrowest(step).type(step)
        places[part] = _confirmed(table, wanted, own)
    return places


def pick(values: Array, indices: Array) -> Array:
    """`values[indices]`, with 0 wherever the index is negative."""
    if len(values) == 0:
        return np.zeros(len(indices), values.dtype)
    return np.where(indices >= 0, values.take(indices, mode="clip"), values.dtype.type(0))


def either(condition: Any, then: Any, otherwise: Any) -> Any:
    """`np.where` that leaves single numbers as they are."""
    if isinstance(condition, bool):
        return then if condition else otherwise
    return np.where(condition, then, otherwise)


def ratio(numerators: Array, denominators: Array | float, undefined: float = np.nan) -> Array:
    """Divide, giving `undefined` where the denominator is 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        quotients: Array = np.divide(numerators, denominators, dtype=float)
    np.copyto(quotients, undefined, where=np.equal(denominators, 0))
    return quotients


def best_first(scores: Array, limit: int | None) -> Array:
    """The indices of the `limit` highest scores, or of all. Ties stay in index order."""
    if limit and max(limit, _FEW // 4) < len(scores):
        (contenders,) = (scores >= np.partition(scores, -limit)[-limit]).nonzero()
        return np.asarray(contenders[_ranking(scores[contenders])[:limit]])
    return _ranking(scores)[: limit or None]


def _ranking(scores: Array) -> Array:
    if scores.dtype.kind == "f":
        return (-scores).argsort(kind="stable")
    return sort_with_origins(int(scores.max(initial=0)) - scores.astype(np.int64))[1]
