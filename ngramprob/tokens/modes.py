"""What `--sentences auto` came to: `lines` for a document that is mostly a sentence a line."""

import numpy as np

from ngramprob.core.arrays import Array


class ModeTally:
    """Adds up the votes of each document over its blocks."""

    def __init__(self) -> None:
        self._carried = np.zeros(2, np.int64)

    def finished(self, votes: Array | None) -> frozenset[str]:
        """The modes of the documents that end in the next block.

        `votes` has a row for each of the block's documents, of which the first began earlier and
        the last goes on. It counts the line and sentence ends that speak for lines, and for prose.
        """
        if votes is None:
            return frozenset()
        totals = np.vstack([votes[0] + self._carried, votes[1:]])
        self._carried = totals[-1]
        return modes_of(totals[:-1])


def modes_of(votes: Array) -> frozenset[str]:
    """The modes of whole documents, from a row of votes for each."""
    for_lines, for_prose = votes.T
    found = {"lines": (for_lines > 0) & (for_lines >= for_prose), "prose": for_prose > for_lines}
    return frozenset(mode for mode, documents in found.items() if documents.any())
