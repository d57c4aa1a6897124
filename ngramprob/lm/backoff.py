"""A language model that holds finished numbers, as an ARPA file does."""

import math
from collections.abc import Sequence

import numpy as np

from ngramprob.core.arrays import Array, either, pick
from ngramprob.corpus.trie import Trie
from ngramprob.corpus.vocabulary import MISSING, Vocabulary
from ngramprob.lm.language_model import Columns, LanguageModel, Number, Terms
from ngramprob.lm.linked import up_to
from ngramprob.store.schema import BackoffArrays, Contents, Manifest

LOG10_OF_ZERO = -99.0  # as ARPA files write it


def _ten_to(power: Number) -> Number:
    """With `**`, an array's last digit would differ from a float's on some processors."""
    return 10.0**power if isinstance(power, float) else np.float_power(10.0, power)


class Backoff(LanguageModel):
    """A stored probability, or else a back-off weight times the lower order.

    A node that is only there as the beginning of longer ones has NaN for its probability.
    """

    name = "arpa"
    formula, backoff_formula = "{own}", "{rest} × {lower}"
    absent = math.nan
    is_mixture = False
    zero = 1e-90  # 10 ** LOG10_OF_ZERO, times any back-off weights

    def __init__(
        self, vocabulary: Vocabulary, trie: Trie, table: BackoffArrays, order: int
    ) -> None:
        super().__init__(vocabulary, trie, order)
        self.table = table
        if trie.order > 1:  # a word that occurred was followed by another
            followers = trie.span(2, vocabulary.unk)
            self.has_seen_unknown = followers.start < followers.stop

    def is_stored(self, k: int, nodes: Array) -> Array:
        return (nodes >= 0) & ~np.isnan(pick(self.table.log10[k], nodes))

    def columns(self, k: int) -> Columns:
        weights = self.table.backoffs[k - 1] if k > 1 else np.array([-np.inf])
        return Columns(self.table.log10[k], [weights])

    def estimate(self, k: int, log10: Number, context: Sequence[Number]) -> Terms:
        (backoff,), is_stored = context, log10 == log10  # NaN alone differs from itself
        value = _ten_to(either(is_stored, log10, backoff))
        own = either(is_stored, value, 0.0)
        return own, value - own

    def log10_along(self, ids: Array, fresh: Array | None = None) -> Array:
        """The stored logarithms are added as they are, with no power taken and undone.

        At order k, `rows` are the places that follow a stored (k − 1)-gram, and `nodes` are those
        (k − 1)-grams. `words` has MISSING where a history begins, and at one place past the end, so
        that no n-gram is found to reach over either.
        """
        stored, weights = self.table
        opens = np.flatnonzero(ids == self.vocabulary.bos)
        fresh = opens[:0] if fresh is None else fresh
        nodes, words = ids, np.concatenate([ids, [MISSING]])
        log10 = stored[1].take(words).astype(float)
        words[opens] = words[fresh] = MISSING
        rows: slice | Array = slice(1, None)
        for k in range(2, self.order + 1):
            log10[rows] += weights[k - 1].take(nodes)
            nodes = self.trie.find(k, nodes, words[rows])
            found = np.flatnonzero(nodes != MISSING)
            rows = found + 1 if isinstance(rows, slice) else rows.take(found)
            nodes = nodes.take(found)
            own = stored[k].take(nodes).astype(float)
            only_prefixes = np.flatnonzero(np.isnan(own))
            own[only_prefixes] = log10[rows[only_prefixes]]
            log10[rows] = own
            rows += 1
        log10[fresh] = stored[1].take(ids.take(fresh))
        log10[opens] = 0
        return log10[:-1]

    def contents(self, name: str, source: Manifest) -> Contents:
        """As a model of its own, which reads text as `source` does."""
        manifest = Manifest(
            source.settings,
            self.order,
            source.modes,
            source.text_rules,
            source.nltk,
            unit=source.unit,
        )
        log10 = {k: self.table.log10[k] for k in range(1, self.order + 1)}
        backoffs = {k: self.table.backoffs[k] for k in range(1, self.order)}
        keys, table = up_to(self.trie, self.order).keys, BackoffArrays(log10, backoffs)
        return Contents.of_backoff(name, manifest, self.vocabulary.arrays, keys, table)
