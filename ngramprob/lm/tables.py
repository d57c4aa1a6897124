"""A back-off table while it is being worked out, with plain probabilities and suffix links."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ngramprob.core.arrays import Array
from ngramprob.corpus.vocabulary import MISSING, Vocabulary
from ngramprob.lm.backoff import LOG10_OF_ZERO, Backoff
from ngramprob.lm.language_model import LanguageModel
from ngramprob.lm.linked import Linked, filled, link, nodes_in, subtrie, up_to
from ngramprob.store.schema import BackoffArrays

ROUNDING = 2e-7
"""How far from 1 the sum of a whole distribution can be, in float32."""


@dataclass(frozen=True)
class Table:
    vocabulary: Vocabulary
    linked: Linked
    probabilities: dict[int, Array]
    """P(w | h) for each k-gram h w. It is 0 for <s>."""
    backoffs: dict[int, Array]
    """α(h) for each k-gram h below the top order: P(w | h) = α(h) · P(w | h′) for other words."""

    @property
    def order(self) -> int:
        return self.linked.trie.order

    def backed_off(self, k: int, part: slice | Array) -> Array:
        """α(h) · P(w | h′), which some k-grams h w would get if they were not stored."""
        backoffs = self.backoffs[k - 1].take(self.linked.parents(k, part))
        return np.asarray(backoffs * self.probabilities[k - 1].take(self.linked.suffixes[k][part]))

    def finished(self) -> Backoff:
        """Takes logarithms in place, so this table is of no use afterwards."""
        with np.errstate(divide="ignore"):
            for values in [*self.probabilities.values(), *self.backoffs.values()]:
                np.log10(values, out=values, dtype=float)  # in float32, processors differ
        for log10 in self.probabilities.values():
            log10.clip(LOG10_OF_ZERO, 0, out=log10)
        self.probabilities[1][self.vocabulary.bos] = 0  # as KenLM writes it
        arrays = BackoffArrays(self.probabilities, self.backoffs)
        return Backoff(self.vocabulary, self.linked.trie, arrays, self.order)


def stored_log10(model: LanguageModel, k: int, nodes: Array) -> Array:
    """log10 P(w | h) for some k-grams h w that a model has. It is 0 for <s>, as KenLM writes it."""
    if isinstance(model, Backoff):
        return model.table.log10[k].take(nodes)
    if k == 1:
        return _log10(np.where(nodes == model.vocabulary.bos, 1, model.unigrams[nodes]))
    ngrams = model.trie.ngrams(k, nodes)
    own, rest = model.terms(k, model.trie.parents(k, nodes), nodes)
    return _log10(own + rest * model.conditional(ngrams[:, 1:-1], ngrams[:, -1]))


def backoff_log10(model: LanguageModel, k: int, nodes: Array) -> Array:
    """log10 α(h) for some k-grams h that a model has."""
    if isinstance(model, Backoff):
        return model.table.backoffs[k].take(nodes)
    _, rest = model.terms(k + 1, nodes, np.full(len(nodes), MISSING))
    rest[model.trie.last_words(k, nodes) == model.vocabulary.eos] = 1  # nothing follows </s>
    return _log10(rest)


def _log10(values: Array) -> Array:
    log10 = np.log10(values, out=np.full(len(values), LOG10_OF_ZERO), where=values > 0)
    return np.asarray(log10, np.float32)


def tabulate(model: LanguageModel, kept: dict[int, Array] | None = None) -> Backoff:
    """The finished table of a model, or of the `kept` nodes of it."""
    vocabulary, trie = model.vocabulary, up_to(model.trie, model.order)
    if kept:
        vocabulary = vocabulary.only(kept[1])
        trie = subtrie(trie, kept)

    def level(values: Callable[[LanguageModel, int, Array], Array], k: int) -> Array:
        return filled(
            trie.sizes[k], lambda part: values(model, k, kept[k][part] if kept else nodes_in(part))
        )

    log10 = {k: level(stored_log10, k) for k in trie.sizes}
    backoffs = {k: level(backoff_log10, k) for k in range(1, trie.order)}
    return Backoff(vocabulary, trie, BackoffArrays(log10, backoffs), trie.order)


def reopened(model: Backoff) -> Table:
    """A finished table again. Missing prefixes and suffixes get what backing off gives them."""
    linked = link(up_to(model.trie, model.order))

    def powers(k: int, log10: Array, absent: float) -> Array:
        values = filled(len(log10), lambda part: np.exp(log10[part] * np.log(10)))
        if len(values) == linked.trie.sizes[k]:
            return values
        spread = np.full(linked.trie.sizes[k], absent, np.float32)
        spread[linked.trie.walk(model.trie.ngrams(k, np.arange(len(values))))] = values
        return spread

    def ends_in_bos(k: int, part: slice) -> Array:
        return np.asarray(linked.trie.last_words(k, part) == model.vocabulary.bos)

    probabilities = {k: powers(k, model.table.log10[k], np.nan) for k in linked.trie.sizes}
    for k, level in probabilities.items():
        level[filled(len(level), partial(ends_in_bos, k), bool)] = 0  # IRSTLM predicts <s>
    backoffs = {k: powers(k, model.table.backoffs[k], 1) for k in range(1, model.order)}
    table = Table(model.vocabulary, linked, probabilities, backoffs)
    for k in linked.suffixes:
        lacking = np.flatnonzero(np.isnan(probabilities[k]))
        probabilities[k][lacking] = table.backed_off(k, lacking)
    return table


def normalised(
    vocabulary: Vocabulary, linked: Linked, probabilities: dict[int, Array], least: float = ROUNDING
) -> Table:
    """The table of these probabilities in which every distribution sums to 1:

        α(h) = (1 − Σ P(w | h)) / (1 − Σ P(w | h′))        over the words stored after h

    Where they leave no more than a rounding error, the other words share `least`.
    """

    def backoffs_below(k: int) -> Array:
        suffixes, lower = linked.suffixes[k], probabilities[k - 1]
        left = linked.left(k, probabilities[k].__getitem__)
        left[left < ROUNDING] = least
        left_below = linked.left(k, lambda part: lower.take(suffixes[part]))
        if k == 2:  # other tools' unigrams need not sum to 1
            left_below += lower.sum(dtype=float) - 1
        left /= left_below.clip(min=ROUNDING, out=left_below)
        return left

    backoffs = {k - 1: backoffs_below(k) for k in linked.suffixes}
    return Table(vocabulary, linked, probabilities, backoffs)
