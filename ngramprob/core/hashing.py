"""Hashing whole arrays of numbers and of byte strings."""

import os
from operator import index

import numpy as np

from ngramprob.core.arrays import Array, bounds_of, ranges, windows_of

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_PIECE = 16  # bytes, which is more than nearly all words have
_MASKS = (np.tri(_PIECE + 1, _PIECE, -1, np.uint8) * np.uint8(255)).view("<u8")  # for each size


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
    number = int.from_bytes(os.urandom(8)) if seed is None else index(seed) % 2**64
    return mix(np.array([number], np.uint64))


def digests(data: Array, starts: Array, sizes: Array) -> Array:
    """A 64-bit hash of each of some stretches of bytes.

    A stretch is read in pieces of 16 bytes. With h the digest of its first piece, its hash is h,
    or if it has further pieces, Σ mix(mix(digest of the piece) + h) over those. For each further
    piece, `owners` holds its stretch and `depths` its first byte within that.
    """
    padded = np.concatenate([data, np.zeros(_PIECE, np.uint8)])
    pieces = windows_of(padded, _PIECE)
    hashes = _piece_digests(pieces[starts], sizes)
    if len(long := np.flatnonzero(sizes > _PIECE)):
        counts = (sizes.take(long) - 1) // _PIECE
        depths = ranges(np.ones_like(long), counts) * _PIECE
        owners = np.repeat(long, counts)
        rest = _piece_digests(pieces[starts.take(owners) + depths], sizes.take(owners) - depths)
        hashes[long] = np.add.reduceat(mix(mix(rest) + hashes.take(owners)), bounds_of(counts)[:-1])
    return hashes


def _piece_digests(pieces: Array, sizes: Array) -> Array:
    """`sizes` are how many bytes remain of each stretch, from the start of its piece."""
    halves = pieces.view("<u8").reshape(-1, 2)
    halves &= _MASKS.take(sizes, axis=0, mode="clip")
    hashes = stir(stir(halves[:, 0].copy()))
    hashes += halves[:, 1]
    hashes = stir(hashes)
    hashes += sizes.astype(np.int64, copy=False).view(np.uint64)
    return hashes


def stir(values: Array) -> Array:
    """Scramble in place: more cheaply and less thoroughly than `mix`."""
    values *= GOLDEN
    values ^= values >> np.uint64(32)
    return values
