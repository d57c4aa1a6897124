"""Distinct keys in; a table out that finds most of them with one read from memory.

The table is a series of *tiers*, which are arrays of slots. In a tier, a key's hash chooses one
slot. Of the keys that want a slot one gets it, and the others, about a fifth of all, go on to the
next tier. From its top bit down, a slot holds

    whether other keys wanted it too | the hash's low bits, or *tag* | the key's index + 1

and a free one is 0. A key is known by its slot and its tag, which hold 63 bits of its hash between
them. So keys must be hashes themselves, or have at most WIDEST_KEY bits.

Model files hold these tables, so the hashing is part of their format.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np

from ngramprob.core.arrays import Array, slabs
from ngramprob.core.hashing import GOLDEN, stir

WIDEST_KEY = 58
_CROWDED = np.uint64(1 << 63)


class HashIndex:
    def __init__(self, tiers: Sequence[Array], size: int) -> None:
        """`size` is the number of keys."""
        self.tiers = [tier.view(np.uint64) for tier in tiers]
        self._bits = size.bit_length()

    @classmethod
    def of(cls, keys: Array) -> Self:
        index, numbers = cls([], len(keys)), np.arange(1, len(keys) + 1, dtype=np.uint64)
        spare = len(keys) // 32 + 2  # slots, which keep the tiers few
        while True:
            index.tiers.append(np.zeros(2 * len(keys) + spare, np.uint64))
            is_left = np.empty(len(keys), bool)
            for part in slabs(len(keys), 1 << 16):
                is_left[part] = index._enter(keys[part], numbers[part])
            if not is_left.any():
                return index
            keys, numbers = stir(keys[is_left].view(np.uint64)), numbers[is_left]

    def _enter(self, keys: Array, numbers: Array) -> Array:
        """Put keys into the last tier, and say which got no slot."""
        tier = self.tiers[-1]
        places, tags = self._split(keys, tier)
        entries, free = tags | numbers, np.flatnonzero(tier.take(places) == 0)
        tier[places.take(free)] = entries.take(free)
        is_left: Array = tier.take(places) != entries
        tier[places[is_left]] |= _CROWDED
        return is_left

    def _split(self, keys: Array, tier: Array) -> tuple[Array, Array]:
        """Each key's slot in a tier, and its tag, shifted to where a slot has it."""
        hashes = keys.view(np.uint64) * GOLDEN
        places = hashes // np.uint64(2**64 // len(tier) + 1)
        hashes <<= np.uint64(self._bits)
        hashes &= ~_CROWDED
        return places.view(np.int64), hashes

    def find(self, keys: Array, depth: int = 0) -> Array:
        """The index that each key had among those given at first, or -1."""
        tier, lowest_tag = self.tiers[depth], np.uint64(1 << self._bits)
        places, tags = self._split(keys, tier)
        slots = tier.take(places, mode="wrap")
        slots ^= tags  # which leaves no tag where it was the key's own
        pending = np.flatnonzero(slots >= _CROWDED + lowest_tag)
        slots &= ~_CROWDED
        slots *= slots < lowest_tag  # another key's slot is as good as a free one
        indices: Array = slots.view(np.int64)
        indices -= 1
        if len(pending):
            indices[pending] = self.find(stir(keys.take(pending).view(np.uint64)), depth + 1)
        return indices
