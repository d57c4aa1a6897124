"""A history in; its likeliest next words out, without working out the whole distribution."""

from collections.abc import Sequence

import numpy as np

from ngramprob.core.arrays import Array, best_first, run_heads
from ngramprob.lm.language_model import LanguageModel


def likeliest_words(
    model: LanguageModel, contexts: Sequence[int], limit: int | None, among: range | None
) -> tuple[Array, Array, int]:
    """The best words after a history's `contexts`, their probabilities, and how many are possible.

    `among` leaves only those ids, and makes the probabilities conditional on them.
    """
    if among is None and limit:
        words = _candidates(model, contexts, limit)
    else:
        words = (
            np.arange(len(model.unigrams)) if among is None else np.arange(among.start, among.stop)
        )
    unigrams = model.unigrams.take(words)
    # The extra entry stands for every other word, to see whether those are possible.
    probabilities = model.after(contexts, words, np.append(unigrams, 1))
    shares, are_others_possible = probabilities[:-1], probabilities[-1] > model.zero
    shares[words == model.vocabulary.bos] = 0
    possible = int(np.count_nonzero(shares > model.zero))
    best = best_first(shares, limit)[:possible]
    if among is not None:
        return words.take(best), shares.take(best) / shares.sum(), possible
    if are_others_possible:
        possible += model.possible_words - int(np.count_nonzero(unigrams > model.zero))
    return words.take(best), shares.take(best), possible


def _candidates(model: LanguageModel, contexts: Sequence[int], limit: int) -> Array:
    """Sorted words that include the best: those that follow a context, and the best of the rest.

    The rest keep the order that they have as unigrams. In a mixture, following a context only
    helps a word; in other models, each that does may take the place of one of the rest.
    """
    followers = model.continuations(contexts)
    others = limit if model.is_mixture else limit + sum(map(len, followers))
    words = np.concatenate([*followers, model.likeliest_unigrams(others + 1)])  # 1 for <s>
    words.sort()
    return words[run_heads(words)]
