"""Lines of tab-separated cells in; whole columns out, with no Python call for each line."""

import numpy as np
import pyarrow.compute as pc

from ngramprob.core import strings
from ngramprob.core.arrays import Array
from ngramprob.core.strings import Strings


class Grid:
    """Of a text that ends in a line end. Lines are asked for by their indices, in order."""

    def __init__(self, text: str) -> None:
        self._data = np.frombuffer(text.encode(errors="replace"), np.uint8)
        stops = np.flatnonzero(self._data - np.uint8(ord("\t")) < 2)  # tabs and line ends
        # Cell i lies between the bytes `_edges[i]` and `_edges[i + 1]`.
        self._edges = np.append(-1, stops)
        # Line i has the cells from `_firsts[i]` up to `_firsts[i + 1]`.
        self._firsts = np.append(0, np.flatnonzero(self._data.take(stops) == ord("\n")) + 1)
        self.widths = np.diff(self._firsts)
        self.first_bytes = self._data.take(self._edges.take(self._firsts[:-1]) + 1)

    def __len__(self) -> int:
        return len(self.widths)

    def column(self, lines: Array, index: int) -> Strings:
        cells = self._firsts.take(lines) + index
        return self._between(cells, cells + 1)

    def lines(self, lines: Array) -> Strings:
        return self._between(self._firsts.take(lines), self._firsts.take(lines + 1))

    def _between(self, firsts: Array, stops: Array) -> Strings:
        """The text of the cells from each of `firsts` up to its stop.

        The bytes are cut at both ends of each, so every other piece is a wanted one.
        """
        bounds = np.empty(2 * len(firsts) + 1, np.int64)
        bounds[:-1:2], bounds[1::2] = self._edges.take(firsts) + 1, self._edges.take(stops)
        bounds[-1] = len(self._data)
        return strings.take(strings.cut(self._data, bounds), np.arange(0, len(bounds) - 1, 2))


def matching(texts: Strings, pattern: str) -> Array:
    """Which of some texts hold a regular expression. It runs once for each distinct one."""
    distinct, indices = strings.intern(texts)
    return strings.to_numpy(pc.match_substring_regex(distinct, pattern)).take(indices)
