"""Telling which drawn sentences copy a long run of tokens from the corpus."""

import numpy as np

from ngramprob.core.arrays import Array, bounds_of, owners_of
from ngramprob.core.errors import require
from ngramprob.core.parallel import map_on_threads
from ngramprob.corpus.running import BREAK, Likeness, running
from ngramprob.corpus.text import Text
from ngramprob.corpus.vocabulary import MISSING
from ngramprob.corpus.windows import LONGEST_WINDOW, WindowIndex


class CopyLimit:
    """No run of more than `most` tokens may stand in the corpus, as `overlap` finds them."""

    def __init__(self, corpus: Text, most: int) -> None:
        require(1 <= most < LONGEST_WINDOW, f"--max-copy can be 1 to {LONGEST_WINDOW - 1} tokens.")
        self.most, self._corpus = most, running(corpus, Likeness())

    def is_exceeded(self, ids: Array, sizes: Array) -> Array:
        """For each of some sentences, which lie end to end without their markers."""
        codes = np.where(ids == MISSING, BREAK, self._corpus.codes.take(ids))
        index = WindowIndex(np.insert(codes, bounds_of(sizes)[:-1], BREAK), self.most + 1)
        is_found = np.zeros(len(index.codes), bool)  # by a window's name
        blocks = (block for _, block in self._corpus.blocks(index.n))
        for _, names in map_on_threads(index.find, blocks if len(index.places) else ()):
            is_found[names] = True
        copying = owners_of(sizes + 1)[index.places[is_found[index.names]]]
        return np.bincount(copying, minlength=len(sizes)) > 0
