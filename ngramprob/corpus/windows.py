"""Finding equal windows of n codes. Hashes find the candidates, and the codes confirm them."""

from functools import cache

import numpy as np

from ngramprob.core.arrays import Array, ranges, run_heads, slabs, sort_with_origins, windows_of
from ngramprob.core.hashing import GOLDEN
from ngramprob.corpus.running import BREAK

LONGEST_WINDOW = 1000

_SLAB = 1 << 15
_COMPARED = 1 << 18  # codes at a time
_INDEX_BITS = 36


@cache
def _powers(base: int) -> Array:
    """base¹, base², … modulo 2⁶⁴."""
    return np.cumprod(np.full(_SLAB + LONGEST_WINDOW, base, np.uint64))


def window_hashes(codes: Array, n: int, bits: int) -> Array:
    """For each window c₁ … cₙ, the top bits of Σ cⱼ · Bʲ modulo 2⁶⁴ (Karp and Rabin 1987).

    With sums[i] = Σ codes[j] · Bʲ⁺¹ over j < i, the window at i has (sums[i + n] − sums[i]) / Bⁱ.
    """
    powers, inverses = _powers(int(GOLDEN)), _powers(pow(int(GOLDEN), -1, 2**64)) * GOLDEN
    hashes = np.empty(max(len(codes) - n + 1, 0), np.uint64)
    for part in slabs(len(hashes), _SLAB):
        size = part.stop - part.start
        sums = np.zeros(size + n, np.uint64)
        sums[1:] = codes[part.start : part.stop + n - 1]
        sums[1:] *= powers[: size + n - 1]
        np.cumsum(sums, out=sums)
        hashes[part] = (sums[n:] - sums[:size]) * inverses[:size] >> np.uint64(64 - bits)
    return hashes.view(np.int64)


def unbroken(codes: Array, n: int) -> Array:
    """The places of the windows that hold no BREAK."""
    edges = np.concatenate([[-1], np.flatnonzero(codes == BREAK), [len(codes)]])
    return ranges(edges[:-1] + 1, np.maximum(np.diff(edges) - n, 0))


def _are_equal(codes: Array, places: Array, others: Array, other_places: Array, n: int) -> Array:
    """Whether each window of `codes` equals its partner in `others`."""
    are_equal = np.empty(len(places), bool)
    for part in slabs(len(places), _COMPARED // n):
        ours, theirs = windows_of(codes, n)[places[part]], windows_of(others, n)[other_places[part]]
        are_equal[part] = ours == theirs
    return are_equal


def first_alike(codes: Array, n: int, places: Array, hashes: Array) -> Array:
    """For each of some windows, the place of the first of them that has the same codes.

    They are sorted by hash and then by place. Each is compared with the first of its hash, and
    the few that differ from it go round again.
    """
    firsts, pending = places.copy(), np.arange(len(places))
    while len(pending):
        is_first = run_heads(hashes[pending])
        leaders = pending[is_first][np.cumsum(is_first) - 1][~is_first]
        pending = pending[~is_first]
        firsts[pending] = places[leaders]
        pending = pending[~_are_equal(codes, places[pending], codes, places[leaders], n)]
        firsts[pending] = places[pending]
    return firsts


class WindowIndex:
    """The unbroken windows of a text that fits in memory. Each is named by its first place."""

    def __init__(self, codes: Array, n: int) -> None:
        self.codes, self.n = codes, n
        self.places = unbroken(codes, n)
        hashes, origins = sort_with_origins(window_hashes(codes, n, _INDEX_BITS)[self.places])
        firsts = first_alike(codes, n, self.places[origins], hashes)
        self.names = np.empty_like(self.places)
        """Of the window at each of `places`."""
        self.names[origins] = firsts

        # The distinct windows by hash, and last an entry that no hash equals.
        is_distinct = firsts == self.places[origins]
        self._hashes, self._names = np.append(hashes[is_distinct], -1), firsts[is_distinct]
        sieve_bits = min(len(self._names).bit_length() + 4, _INDEX_BITS)
        self._shift, self._sieve = _INDEX_BITS - sieve_bits, np.zeros(1 << sieve_bits, bool)
        self._sieve[hashes >> self._shift] = True

    def find(self, block: Array) -> tuple[Array, Array]:
        """The places in a block of the windows that are in the index, and their names.

        `pending` are the indices of `places` that have no name yet, and `entries` the distinct
        window that each is compared with next. One that differs tries the next of the same hash.
        """
        hashes = window_hashes(block, self.n, _INDEX_BITS)
        # The sieve spares 15 of 16 absent windows the search, which would be most of the time.
        places = np.flatnonzero(self._sieve.take(hashes >> self._shift))
        hashes, pending = sort_with_origins(hashes[places])
        entries, names = self._hashes[:-1].searchsorted(hashes), np.full(len(places), -1)
        while len(alike := np.flatnonzero(self._hashes[entries] == hashes)):
            hashes, pending, entries = hashes[alike], pending[alike], entries[alike]
            is_found = _are_equal(block, places[pending], self.codes, self._names[entries], self.n)
            names[pending[is_found]] = self._names[entries[is_found]]
            hashes, pending, entries = hashes[~is_found], pending[~is_found], entries[~is_found] + 1
        return places[names >= 0], names[names >= 0]
