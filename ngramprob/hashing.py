"""Hashing whole arrays of numbers and of byte strings."""

import os

import numpy as np

from ngramprob.arrays import Array, bounds_of, ranges

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)


def mix(values: Array) -> Array:
    """SplitMix64: uint64 in, well-scrambled uint64 out, and never two values to one."""
    values = values + GOLDEN
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values ^= values >> np.uint64(shift)
        values *= np.uint64(factor)
    values ^= values >> np.uint64(31)
    return values


def seed_of(seed: int | None) -> Array:
    """A scrambled seed, as an array of one uint64; a fresh one if none is given."""
    number = int.from_bytes(os.urandom(8)) if seed is None else seed % 2**64
    return mix(np.array([number], np.uint64))


def digests(data: Array, starts: Array, sizes: Array) -> Array:
    """A 64-bit hash of each of some stretches of bytes, read eight bytes at a time."""
    padded = np.concatenate([data, np.zeros(8, np.uint8)])
    eights: Array = np.ndarray(len(data) + 1, "<u8", padded, strides=(1,))  # one at every byte
    hashes = eights[starts] & _MASKS.take(sizes, mode="clip")
    hashes += sizes.astype(np.uint64) * GOLDEN
    hashes = mix(hashes)
    if len(long := np.flatnonzero(sizes > 8)):
        counts = (sizes.take(long) - 1) >> 3
        depths = ranges(np.ones_like(long), counts) << 3
        owners = np.repeat(long, counts)
        rest = eights[starts.take(owners) + depths]
        rest &= _MASKS.take(sizes.take(owners) - depths, mode="clip")
        rest = mix(rest + depths.astype(np.uint64) * GOLDEN + hashes.take(owners))
        hashes[long] = np.add.reduceat(rest, bounds_of(counts)[:-1])
    return hashes


class HashIndex:
    """Finds hashes among distinct ones: sorted, with a directory of where their top bits start."""

    def __init__(self, hashes: Array) -> None:
        bits = len(hashes).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        order = np.argsort(hashes)
        self._hashes = np.append(hashes.take(order), np.uint64(2**64 - 1))
        self._indices = np.append(order, -1).astype(np.int32)
        sizes = np.bincount((hashes >> self._shift).view(np.int64), minlength=1 << bits)
        self._directory = bounds_of(sizes).astype(np.int32)

    def find(self, hashes: Array) -> Array:
        """The index that each hash had among those given at first, or -1."""
        places = self._directory.take((hashes >> self._shift).view(np.int64)).astype(np.int64)
        others = behind = np.flatnonzero(self._hashes.take(places) != hashes)
        while len(behind := behind[self._hashes.take(places[behind]) < hashes[behind]]):
            places[behind] += 1
        places[others[self._hashes.take(places[others]) != hashes[others]]] = -1
        return self._indices.take(places)
