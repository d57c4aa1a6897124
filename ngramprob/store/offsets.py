"""The byte at which each token's chunk starts, stored in little more than a byte a token.

The text is cut into *pages* of 256 bytes. Offsets never fall, so each page has a run of positions,
and a position's offset is its page's first byte plus its place in the page.

    offsets  0 3 250 260 260 800   →   places  0 3 250 4 4 32   pages  0 3 5 5
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ngramprob.core.arrays import Array, narrow, narrowest

_PAGE = 256


class Offsets(NamedTuple):
    places: Array
    """For each position, its byte within its page. The last page may have any length."""
    pages: Array
    """For each page, the first position that lies in it or after it."""

    def at(self, positions: Array) -> Array:
        """The offsets of some positions, as int64. One past either end is taken for that end."""
        positions = positions.clip(0, len(self.places) - 1)
        # In the table's own type, or NumPy would convert the whole table to that of the positions.
        pages = self.pages.searchsorted(positions.astype(self.pages.dtype), "right") - 1
        offsets: Array = pages * _PAGE + self.places.take(positions)
        return offsets

    def first_from(self, offsets: Array) -> Array:
        """For each of some bytes, the first position whose offset is that or more.

        `low` and `high` begin as the bounds of the positions in each one's page, whose places
        never fall, and close in on the first place that is at least `wanted`.
        """
        last = len(self.pages) - 1
        pages = np.minimum(offsets // _PAGE, last)
        wanted = offsets - pages * _PAGE
        low: Array = self.pages.take(pages).astype(np.int64)
        high = self.pages.take(pages + 1, mode="clip").astype(np.int64)
        high[pages == last] = len(self.places)
        while (is_open := low < high).any():  # bisect each one's page
            middle = (low + high) // 2
            is_before = is_open & (self.places.take(middle, mode="clip") < wanted)
            low, high = np.where(is_before, middle + 1, low), np.where(is_before, high, middle)
        return low


def write_places(pieces: Iterable[Array], append: Callable[[Array], None]) -> Array:
    """Give `append` the places of consecutive pieces of int64 offsets. Returns the pages."""
    pages, next_page, written = [], 0, 0
    for offsets in filter(len, pieces):
        append(offsets.astype(np.uint8))  # the low byte is the offset modulo `_PAGE`
        stop = int(offsets[-1]) // _PAGE + 1
        pages.append(narrow(written + offsets.searchsorted(np.arange(next_page, stop) * _PAGE)))
        next_page, written = stop, written + len(offsets)
    return np.concatenate(pages, dtype=narrowest(written))
