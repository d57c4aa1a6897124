"""A divided text in; the keywords of many of its groups out, each against all the others.

The answers are those of `keyness --where`, which would select and count both sides for each group.
"""

import numpy as np

from ngramprob.analysis.keyness import Frequencies, Keyword, keywords
from ngramprob.analysis.parts import Division
from ngramprob.core.arrays import Array, tally
from ngramprob.core.rows import Rows
from ngramprob.corpus.stop_words import Hiding
from ngramprob.corpus.text import Text


def keywords_of_groups(
    text: Text, division: Division, groups: Array, limit: int
) -> list[Rows[Keyword]]:
    """Without punctuation, and without the numbers of documents."""
    vocabulary, totals = text.vocabulary, text.stream.word_counts
    is_shown = Hiding(True, frozenset()).shown(vocabulary)

    def of_group(group: int) -> Rows[Keyword]:
        ids = text.stream.ids[text.positions_of(np.flatnonzero(division.owners == group))]
        words, counts = tally(ids[is_shown.take(ids)])
        size = int(division.sizes[group])
        ours = Frequencies(vocabulary, words[:, None], counts, size)
        theirs = Frequencies(vocabulary, words[:, None], totals[words] - counts, text.tokens - size)
        return keywords(ours, theirs, False, 1, 1, Hiding(False, frozenset()), limit)

    return list(map(of_group, groups.tolist()))
