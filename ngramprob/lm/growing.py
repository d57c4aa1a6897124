"""An array that is added to as contexts are first met."""

import numpy as np
from numpy.typing import ArrayLike

from ngramprob.core.arrays import Array


class Growing:
    """Its room doubles when it is full."""

    def __init__(self, first: ArrayLike) -> None:
        self._room = self.values = np.asarray(first)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, indices: Array) -> Array:
        return np.asarray(self.values.take(indices))

    def extend(self, more: Array) -> None:
        used, size = len(self), len(self) + len(more)
        if size > len(self._room):
            self._room = np.empty(2 * size, self.values.dtype)
            self._room[:used] = self.values
        self._room[used:size] = more
        self.values = self._room[:size]
